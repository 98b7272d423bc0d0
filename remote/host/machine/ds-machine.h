/* A machine on which programs run, whatever the transport: listing them, attaching, launching. */
#pragma once

#include "model/ds-recorder.h"
#include "model/ds-target.h"
#include "remote/host/machine/ds-address.h"
#include "remote/host/machine/ds-prompter.h"

G_BEGIN_DECLS

#define DS_DEFAULT_TIMEOUT 15
#define DS_DEFAULT_RECONNECT 20
#define DS_RECONNECT_NEVER (-1)
#define DS_RECONNECT_ALWAYS G_MAXINT

/* All zeroes is the default. */
typedef struct {
  DsPrompter *prompter;   /* with none, a question fails the connection */
  const char *ssh_config; /* stands in for the user's own */
  const char *token;      /* for tcp://, in place of DRAWSCOPE_TOKEN */
  int timeout;            /* seconds of silence after which a link counts as lost */
  int reconnect;          /* seconds for which a target tries to restore a lost link */
} DsConnectOptions;

typedef struct {
  int pid;
  int port;
  char *name;
  char *api;          /* such as "OpenGL ES 3.2"; empty if it has no context now */
  gboolean busy;      /* another host is attached */
  gboolean forbidden; /* it has forbidden inspection */
  char *problem;      /* NULL, or why else it cannot be attached to, such as its version */
} DsProgram;

void ds_program_free(DsProgram *self);

typedef struct {
  const char *const *argv;
  const char *folder; /* NULL for the current one, or the home folder of another machine; a relative
                         program is found from it */
  const char *const *environment; /* "NAME=VALUE" on top of the machine's own; may be NULL */
  gboolean inherit_stdin;         /* on this machine only */
} DsCommandLine;

/* Fails unless it names a program, and its variables are well formed. */
gboolean ds_command_line_check(const DsCommandLine *command, GError **error);

#define DS_TYPE_MACHINE (ds_machine_get_type())
G_DECLARE_DERIVABLE_TYPE(DsMachine, ds_machine, DS, MACHINE, GObject)

struct _DsMachineClass {
  GObjectClass parent;

  GPtrArray *(*list_programs)(DsMachine *self, GCancellable *cancellable, GError **error);
  DsTarget *(*attach)(DsMachine *self, int pid, const DsTargetPlan *plan, DsRecorder *recorder,
                      GError **error);
  /* NULL where nothing can be launched. */
  DsTarget *(*launch)(DsMachine *self, const DsCommandLine *command, const DsTargetPlan *plan,
                      DsRecorder *recorder, GError **error);
};

/* Reaches the machine and logs in. It blocks, so the window calls it off the main thread. `options`
 * is copied, and may be NULL. The connection lasts while the machine or any of its targets does, is
 * restored when needed, and may be dropped from any thread. */
DsMachine *ds_machine_connect(const DsAddress *address, const DsConnectOptions *options,
                              GCancellable *cancellable, GError **error);

const DsAddress *ds_machine_get_address(DsMachine *self);

/* With the defaults filled in. */
const DsConnectOptions *ds_machine_get_options(DsMachine *self);
gboolean ds_machine_can_launch(DsMachine *self);

/* DsProgram, by pid. Blocks; for any thread. */
GPtrArray *ds_machine_list_programs(DsMachine *self, GCancellable *cancellable, GError **error);

/* For the main thread. Both return at once, and later failures come with the target's "ended"
 * signal. `plan` and `command` are copied; `plan` may be NULL. Each process of a launch that uses
 * GL becomes a run of its own. */
DsTarget *ds_machine_attach(DsMachine *self, int pid, const DsTargetPlan *plan,
                            DsRecorder *recorder, GError **error);
DsTarget *ds_machine_launch(DsMachine *self, const DsCommandLine *command, const DsTargetPlan *plan,
                            DsRecorder *recorder, GError **error);

/* For a transport: makes an instance of its subclass. */
gpointer ds_machine_new(GType type, const DsAddress *address, const DsConnectOptions *options);

G_END_DECLS
