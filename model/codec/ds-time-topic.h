/* The names that a host and an agent share for time control. */
#pragma once

#define DS_TOPIC_TIME "time"

/* The milliseconds that pass in each frame, from the program's start. */
#define DS_ENV_FIXED_STEP "DRAWSCOPE_FIXED_STEP"
