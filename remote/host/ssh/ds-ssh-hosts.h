/* Checking a server's key against the known_hosts files. `ssh-keygen -F` reads them, since libssh2
 * misses wildcards and revocations; they are only ever appended to. */
#pragma once

#include "remote/host/ssh/ds-ssh-config.h"

G_BEGIN_DECLS

typedef struct _DsKnownHost DsKnownHost;

/* This and the check fail with G_IO_ERROR_NOT_SUPPORTED where only `ssh` can judge. */
DsKnownHost *ds_known_host_look_up(const DsSshConfig *config, GCancellable *cancellable,
                                   GError **error);
void ds_known_host_free(DsKnownHost *self);

/* The key types to ask the server for, those that are known first; separated by commas. */
char *ds_known_host_list_types(const DsKnownHost *self);

/* Asks about a key that is unknown, and remembers it if it is accepted. */
gboolean ds_known_host_check(const DsKnownHost *self, const guint8 *key, gsize size,
                             GCancellable *cancellable, GError **error);

/* Takes a string of SSH's binary encoding from the front of `data`. NULL if it is cut short. */
GBytes *ds_ssh_take_string(const guint8 **data, gsize *size);

/* The type that opens a public key, such as "ssh-ed25519"; empty if it is malformed. */
char *ds_ssh_key_type(const guint8 *key, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsKnownHost, ds_known_host_free)

G_END_DECLS
