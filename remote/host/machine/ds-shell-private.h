/* What attaching and launching share on a machine that is reached through its shell. */
#pragma once

#include "remote/host/ds-live-target.h"
#include "remote/host/machine/ds-script.h"

G_BEGIN_DECLS

#define DS_TYPE_SHELL_MACHINE (ds_shell_machine_get_type())
G_DECLARE_FINAL_TYPE(DsShellMachine, ds_shell_machine, DS, SHELL_MACHINE, DsMachine)

DsShell *ds_shell_machine_get_shell(DsShellMachine *self);

/* A conversation in which $ds_registry names the registry's folder, which is private. */
DsScript *ds_shell_machine_open_script(DsShellMachine *self, GCancellable *cancellable,
                                       GError **error);

/* In such a conversation, this prints the entries of living processes for the parser, which returns
 * DsRegistryEntry. It starts no process. */
#define DS_PRINT_REGISTRY "ds_print_registry"
GArray *ds_shell_parse_registry(const char *text);

void ds_shell_machine_link(DsShellMachine *self, DsLiveTarget *target,
                           const DsRegistryEntry *entry);

/* Checks the program, and uploads the agent that suits it unless it is there. Returns commands that
 * become the program with that agent. */
char *ds_shell_prepare_launch(DsShellMachine *machine, const DsCommandLine *command,
                              GCancellable *cancellable, GError **error);

DsTarget *ds_shell_launch(DsMachine *machine, const DsCommandLine *command,
                          const DsTargetPlan *plan, DsRecorder *recorder, GError **error);

G_END_DECLS
