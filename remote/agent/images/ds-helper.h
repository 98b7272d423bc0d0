/* A private context that shares the program's objects. The agent draws only there, since in the
 * program's own context a draw would count in its queries and could free its deleted programs. */
#pragma once

#include <stdbool.h>

/* Makes it current, after finishing the program's work. They may nest. */
bool ds_helper_enter(void);
void ds_helper_leave(void);

/* Destroys the current context's helper, if it has one, with all that was made in it. */
void ds_helper_release(void);
