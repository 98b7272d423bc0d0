/* The C library's functions that read a clock, sleep or take a deadline, on the virtual clock. */
#pragma once

#include "remote/agent/util/ds-util.h"

/* Whether the library at `path` talks to a device or a server, and so must keep real time. */
bool ds_time_library_is_real(const char *path);

/* What stands in for the function `name` in the program's code, or in code that keeps real time.
 * NULL if the function is to be left alone. */
DsProc ds_time_hook(const char *name, bool keeps_real_time);
