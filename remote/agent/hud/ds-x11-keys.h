/* Offers the display the keys that a program reads through Xlib. */
#pragma once

#include "remote/agent/platform/ds-platform.h"

extern const DsHook ds_x11_key_hooks[];

/* Whether the program has asked Xlib for events, so that the display's keys can work. */
bool ds_x11_reads_events(void);
