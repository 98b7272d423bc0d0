/* The user's SSH configuration for one host, as the system's `ssh -G` resolves it. */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* It does not change once it has been read. */
typedef struct {
  DsAddress *address;
  char *file; /* NULL for the user's own */
  DsPrompter *prompter;
  int timeout;

  const char *host, *user;
  int port;
  GHashTable *values; /* lower-case keyword to a GPtrArray of strings */
} DsSshConfig;

DsSshConfig *ds_ssh_config_read(const DsAddress *address, const DsConnectOptions *options,
                                GCancellable *cancellable, GError **error);
DsSshConfig *ds_ssh_config_ref(DsSshConfig *self);
void ds_ssh_config_unref(DsSshConfig *self);

/* The first value of a keyword; NULL if it has none, or "none". */
const char *ds_ssh_config_get(const DsSshConfig *self, const char *keyword);

/* FALSE if the keyword is absent, "no" or "false". */
gboolean ds_ssh_config_is_on(const DsSshConfig *self, const char *keyword);

/* The files that a keyword names, with ~, ${VARIABLE} and the % tokens replaced. NULL if one has a
 * token that only `ssh` knows. */
GStrv ds_ssh_config_get_paths(const DsSshConfig *self, const char *keyword);

/* Adds "ssh" and the choice of configuration; then the options and operand that name the host. */
void ds_ssh_config_add_program(const DsSshConfig *self, GStrvBuilder *argv);
void ds_ssh_add_host(const DsAddress *address, GStrvBuilder *argv);

/* NULL if the user declines or cannot be asked, with DS_ERROR_REFUSED. */
DsSecret *ds_ssh_ask(const DsSshConfig *self, DsQuestionKind kind, const char *details,
                     const char *prompt, GCancellable *cancellable, GError **error);

/* Runs one of OpenSSH's tools. Returns its standard output, or fails with the last line of its
 * standard error if it exits with a status above `worst`. */
char *ds_ssh_run_tool(const char *const *argv, int worst, GCancellable *cancellable,
                      GError **error);

/* The last line that says something, as UTF-8. */
char *ds_ssh_last_line(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsSshConfig, ds_ssh_config_unref)

G_END_DECLS
