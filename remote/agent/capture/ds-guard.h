/* Keeps the agent's own GL calls from showing: no error, debug message or changed state remains. */
#pragma once

#include "remote/agent/ds-context.h"

/* Returns the error of the program's last call, and holds it for the program's glGetError. */
GLenum ds_guard_take_error(void);
/* The same, but a call that is being recorded still finds the error at its end. */
GLenum ds_guard_peek_error(void);

/* Around the agent's own calls. They may nest. */
void ds_guard_enter(void);
void ds_guard_leave(void);

/* Until the guard is left, pixels are read unchanged and tightly packed into client memory. */
void ds_guard_plain_reads(void);

/* Discards the agent's own errors, and returns whether there were any. */
bool ds_guard_failed(void);

/* Disables a capability, and returns what ds_restore_capability() takes. */
bool ds_suspend_capability(DsFeature feature, GLenum capability);
void ds_restore_capability(GLenum capability, bool enabled);
