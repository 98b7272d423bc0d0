/* The options that say which program to work on and where it runs, which `record` and `diagnose`
 * share, and those that reach a machine, which `ps` has too. */
#pragma once

#include "app/cli/ds-cli.h"
#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* The text of each option as given, or NULL. */
typedef struct {
  char *target, *pid, *ssh_config, *timeout, *reconnect, *folder, *display;
  GStrv environment;
  GStrv added_environment; /* borrowed: what other options set for a launch */
  DsMachine *machine;      /* these two are set by connecting */
  int process;             /* 0 for a launch */
} DsTargetOptions;

/* clang-format off */
#define DS_MACHINE_OPTION_ENTRIES(options) \
  {"ssh-config", 0, 0, G_OPTION_ARG_FILENAME, (void *)&(options).ssh_config, \
   N_("Read this in place of your SSH configuration"), N_("FILE")}, \
  {"timeout", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).timeout, \
   N_("Take the link for lost after S seconds of silence (default: 15)"), "S"}

#define DS_TARGET_OPTION_ENTRIES(options) \
  {"pid", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).pid, \
   N_("Attach to a program that has the agent, and leave it running"), "PID"}, \
  {"target", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).target, \
   N_("Where the program runs: local, tcp://HOST[:PORT], ssh://[USER@]HOST[:PORT] or adb://[SERIAL]"), \
   N_("TARGET")}, \
  DS_MACHINE_OPTION_ENTRIES(options), \
  {"reconnect", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).reconnect, \
   N_("Try for S seconds to restore a lost link (default: 20)"), "S"}, \
  {"directory", 0, 0, G_OPTION_ARG_FILENAME, (void *)&(options).folder, \
   N_("Launch the program in this folder"), N_("FOLDER")}, \
  {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&(options).environment, \
   N_("Set a variable for the program"), N_("NAME=VALUE")}, \
  {"display", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).display, \
   N_("Show the program on this display, such as :0 or wayland-0"), N_("NAME")}
/* clang-format on */

/* Reaches the machine, with any questions put on the terminal. */
gboolean ds_target_options_reach(DsTargetOptions *options, GError **error);

/* The same, once it has checked that the arguments are a program or there is a --pid. On another
 * machine, neither stands for its only program. */
gboolean ds_target_options_connect(DsTargetOptions *options, const DsCli *cli, GError **error);

/* Launches or attaches. */
DsTarget *ds_target_options_start(const DsTargetOptions *options, const DsCli *cli,
                                  const DsTargetPlan *plan, DsRecorder *recorder, GError **error);
void ds_target_options_clear(DsTargetOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsTargetOptions, ds_target_options_clear)

G_END_DECLS
