/* A libssh2 session that never blocks, over a socket or a jump host. It belongs to one thread at a
 * time. G_IO_ERROR_NOT_SUPPORTED means that the system's `ssh` may do better. */
#pragma once

#include <libssh2.h>

#include "remote/host/ssh/ds-ssh-process.h"

G_BEGIN_DECLS

typedef struct {
  LIBSSH2_SESSION *ssh;
  DsSshConfig *config;
  GCancellable *cancellable; /* not owned; it breaks the session */
  GError *error;             /* once set, the session is broken */
  gboolean stirred;          /* set whenever libssh2 takes something in */
  gboolean asked;            /* the server has put a question to the user */

  DsSshProcess *jump;
  GSocketConnection *connection;
  int fd;
  GByteArray *outgoing; /* libssh2 is told that all is sent: it cannot interleave partial packets */
  gint64 silence, patience;
  guint empty_reads;
} DsSshSession;

/* Connects, and checks the host's key. */
DsSshSession *ds_ssh_session_open(DsSshConfig *config, GCancellable *cancellable, GError **error);
void ds_ssh_session_free(DsSshSession *self);

gboolean ds_ssh_session_log_in(DsSshSession *self, GError **error);

/* Waits a moment, or not at all unless `block`, for the server or for `others`. FALSE once the
 * session is broken. */
gboolean ds_ssh_session_wait(DsSshSession *self, GArray *others, gboolean block);

/* Whether a call with this result is to be made again, having waited. */
gboolean ds_ssh_session_again(DsSshSession *self, gssize result);

/* The result of the latest call, for those that return a pointer. */
int ds_ssh_session_result(DsSshSession *self, const void *pointer);

/* Gives the reason for which the session broke, if `ssh` would fare no better. Returns FALSE. */
gboolean ds_ssh_session_give_up(DsSshSession *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsSshSession, ds_ssh_session_free)

G_END_DECLS
