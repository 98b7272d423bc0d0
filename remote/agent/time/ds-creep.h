/* Lets a stopped clock creep for a program that draws nothing until time has passed. */
#pragma once

#include "remote/agent/time/ds-virtual-clock.h"

typedef enum {
  DS_CREEP_NEVER,      /* the clock runs by itself */
  DS_CREEP_PAUSED,     /* as late as will keep the program alive */
  DS_CREEP_REPEATABLY, /* by amounts that follow from the program's calls alone */
} DsCreepMode;

void ds_creep_set_mode(DsCreepMode mode);

/* From the program's threads: before each reading of a clock, and after each wait that ran out.
 * Both are safe in a signal handler. */
void ds_creep_note_reading(void);
void ds_creep_note_sleep(int64_t time);

/* Somebody is waiting for the next frame. */
void ds_creep_hurry(void);

/* Adds to the clock between two frames, or as soon as the program waits for it. */
void ds_creep_owe(int64_t time);

typedef struct {
  int64_t crept;
  bool by_real_time; /* and so by another amount in the next run */
  bool stepped;      /* what was owed has been added, in this frame or at its end */
} DsCreep;

/* From the thread that ended a frame. Tells how that frame went. */
DsCreep ds_creep_end_frame(void);

/* Whether the program has read a clock through the agent. */
bool ds_creep_has_readings(void);

void ds_creep_after_fork(void);
