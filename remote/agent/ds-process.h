/* The agent's life within the process: its start, forks, exit and crashes. */
#pragma once

#include <stdbool.h>

/* Starts listening, if this process does not yet, and waits for the host that launched it. Nothing
 * before this takes a port or a thread, so launchers and scripts stay as they are. */
void ds_process_start(void);

const char *ds_process_name(void);

/* Sends the PROCESS record. */
void ds_process_describe(void);

/* Sends GOODBYE and waits until it has gone. */
void ds_process_say_goodbye(const char *reason);

/* While this is on, a crash waits for the capture so far to be sent. A signal that the program
 * handles itself is left alone. */
void ds_process_watch_crashes(bool watch);

/* Called by the listener's thread whenever it wakes. */
void ds_process_tend(void);
