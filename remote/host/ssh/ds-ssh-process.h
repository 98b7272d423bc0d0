/* A run of the system's `ssh` that logs in: its questions go to the prompter, and it ends when this
 * is freed or this process dies. */
#pragma once

#include "remote/host/ssh/ds-ssh-config.h"

G_BEGIN_DECLS

/* As sshd's: a security key may await a touch, and a server an approval on the user's phone. */
#define DS_SSH_LOGIN_TIMEOUT (120 * G_TIME_SPAN_SECOND)

#define DS_SSH_KEEPALIVES_PER_TIMEOUT 3

typedef struct _DsSshProcess DsSshProcess;

DsSshProcess *ds_ssh_process_new(DsSshConfig *config, GError **error);
void ds_ssh_process_free(DsSshProcess *self);

/* A private folder, which goes with the process. */
const char *ds_ssh_process_get_folder(const DsSshProcess *self);

/* Adds "ssh" and the options that every such run has. */
void ds_ssh_process_add_program(const DsSshProcess *self, GStrvBuilder *argv);

/* Takes `fd`, which becomes its standard input and output; -1 for none. */
gboolean ds_ssh_process_start(DsSshProcess *self, const char *const *argv, int fd, GError **error);

/* Answers its questions until `is_ready` says so. If it ends first, the error has its reason. */
gboolean ds_ssh_process_await(DsSshProcess *self, gboolean (*is_ready)(gpointer data),
                              gpointer data, GCancellable *cancellable, GError **error);

gboolean ds_ssh_process_is_running(DsSshProcess *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsSshProcess, ds_ssh_process_free)

G_END_DECLS
