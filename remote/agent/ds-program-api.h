/* The agent's side of drawscope.h. */
#pragma once

/* Sends a new host the build information that the program has given so far. */
void ds_program_api_announce(void);
