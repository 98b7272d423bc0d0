/* Sends GL errors and KHR_debug messages to the host's console, unknown to the program. */
#pragma once

#include "remote/agent/ds-context.h"

/* Installs the agent's callback in the current context while there is a host, or removes it. */
void ds_debug_output_follow_host(void);

/* Around a call of the program's that reads or sets the callback or GL_DEBUG_OUTPUT: it meets the
 * state that the program itself made. */
void ds_debug_output_step_aside(void);
void ds_debug_output_step_in(void);

/* An error code that was taken from GL, and was not the agent's own. */
void ds_debug_output_note_error(GLenum error);

/* The errors since this was last asked. */
unsigned ds_debug_output_take_error_count(void);
