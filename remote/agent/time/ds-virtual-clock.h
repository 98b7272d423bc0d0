/* The clocks as the program sees them. All times are nanoseconds, and none ever goes backwards. */
#pragma once

#include "remote/agent/util/ds-util.h"

#include <time.h>

#define DS_SECOND INT64_C(1000000000)
#define DS_MILLISECOND INT64_C(1000000)

/* Whether the clock follows the virtual one. That of the process's CPU time stands for clock(). */
bool ds_virtual_clock_covers(clockid_t clock);

int64_t ds_real_clock_read(clockid_t clock);

/* Safe in a signal handler. */
int64_t ds_virtual_clock_read(clockid_t clock);

/* At a rate of 1 the clocks are the real ones again, plus what they have gained or lost. */
void ds_virtual_clock_set_rate(double rate);

/* Has no effect at a rate of 1. Safe in a signal handler. */
void ds_virtual_clock_advance(int64_t time);

/* Stops the clocks at readings that are the same in every run. Only before the first is read. */
void ds_virtual_clock_start_fixed(void);

void ds_virtual_clock_after_fork(void);
