/* The socket on which hosts find this process, and the thread that admits and listens to them. */
#pragma once

#include <stdbool.h>

/* Takes a port and announces it. On failure, says why and returns false. */
bool ds_listener_start(void);

/* Withdraws the announcement, at exit. */
void ds_listener_withdraw(void);

/* From now on every host is refused. */
void ds_listener_forbid(void);
bool ds_listener_is_forbidden(void);

/* Whether a host has been told so. */
bool ds_listener_has_refused(void);

/* After ds_listener_forbid(), drops the host that is attached. */
void ds_listener_hang_up(void);

/* Makes the thread look at once for work that is not a host's. Safe in a signal handler. */
void ds_listener_wake(void);

void ds_listener_after_fork(void);
