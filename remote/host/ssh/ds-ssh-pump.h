/* Carries the channels of a session to and from local sockets. For the session's thread. */
#pragma once

#include "remote/host/ssh/ds-ssh-session.h"

G_BEGIN_DECLS

typedef struct _DsSshPump DsSshPump;

/* `wake` is an eventfd that ends a wait. The pump is freed before its session. */
DsSshPump *ds_ssh_pump_new(DsSshSession *session, int wake);
void ds_ssh_pump_free(DsSshPump *self);

/* Takes both. With an `fd` of -1, it only closes the channel. */
void ds_ssh_pump_add(DsSshPump *self, LIBSSH2_CHANNEL *channel, int fd);

/* Moves what can be moved, or else waits a moment. FALSE once the session is broken. */
gboolean ds_ssh_pump_turn(DsSshPump *self);

/* Whether a call with this result is to be made again, having taken a turn. */
gboolean ds_ssh_pump_again(DsSshPump *self, gssize result);

/* NULL if the server refuses. */
LIBSSH2_CHANNEL *ds_ssh_pump_open_session(DsSshPump *self);

G_END_DECLS
