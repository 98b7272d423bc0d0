/* drawscope-cli: finds the subcommand, runs it and reports its error. */
#include "app/cli/ds-cli.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "remote/host/ds-paths.h"

typedef struct {
  const char *name;
  DsCommand *run;
  const char *usage;
  const char *summary;
} Subcommand;

/* clang-format off */
static const Subcommand subcommands[] = {
  {"advise", ds_cli_advise, N_("FILE"), N_("List what is wrong or wasteful in a frame")},
  {"batches", ds_cli_batches, N_("FILE"), N_("Count draws by their number of primitives")},
  {"blob", ds_cli_blob, N_("FILE HASH -o OUT"), N_("Write out bulk data that the state refers to")},
  {"buffer", ds_cli_buffer, N_("FILE --event N"), N_("Show the buffer data that an event used")},
  {"calls", ds_cli_calls, N_("FILE"), N_("List the calls of a captured frame")},
  {"catalogue", ds_cli_catalogue, N_("[FILE] [--search WORDS]"), N_("List the counters that can be measured")},
  {"check", ds_cli_check, N_("FILE"), N_("Verify a session and all its data")},
  {"constant", ds_cli_constant, N_("FILE [--event N] [--name NAME]"), N_("Show an event’s uniforms, or one across the frame")},
  {"counters", ds_cli_counters, N_("FILE"), N_("Show the counters of each frame")},
  {"diagnose", ds_cli_diagnose, N_("[-o FILE] -- PROGRAM [ARGUMENT…]"), N_("Run the experiments on a program, and name its bottleneck")},
  {"diagnoses", ds_cli_diagnoses, N_("FILE"), N_("Show the diagnoses that a session holds")},
  {"diff", ds_cli_diff, N_("A[:K] B[:K]"), N_("Compare two captures, and hold counters to budgets")},
  {"edits", ds_cli_edits, N_("FILE"), N_("List the live edits that were active in each capture")},
  {"events", ds_cli_events, N_("FILE"), N_("List the draws and other events of a capture")},
  {"experiments", ds_cli_experiments, N_("[--json]"), N_("List the experiments that “record” and “run” take")},
  {"export", ds_cli_export, N_("FILE --format FORMAT -o OUT"), N_("Write the counters as CSV, JSON or a trace")},
  {"extract", ds_cli_extract, N_("FILE -o OUT"), N_("Copy chosen captures into a small session to send")},
  {"geometry", ds_cli_geometry, N_("FILE --event N"), N_("Show the indices and vertices of a draw")},
  {"history", ds_cli_history, N_("FILE --event N --at X,Y"), N_("List the events that changed a pixel")},
  {"hitches", ds_cli_hitches, N_("FILE"), N_("List the slow frames, and what happened in each")},
  {"image", ds_cli_image, N_("FILE --event N -o OUT.png"), N_("Export or measure an attachment or a texture")},
  {"info", ds_cli_info, N_("FILE"), N_("List the runs and captures of a session")},
  {"link", ds_cli_link, N_("FILE [--event N]"), N_("Print a reference to a place, which the workbench opens")},
  {"log", ds_cli_log, N_("FILE"), N_("Show the messages and the output of a program")},
  {"merge", ds_cli_merge, N_("INTO FROM"), N_("Add to a session the runs, captures and notes of another")},
  {"note", ds_cli_note, N_("add|list|reply|edit|resolve|reopen FILE"), N_("Write and read notes")},
  {"passes", ds_cli_passes, N_("FILE"), N_("List the passes of a capture, and which feed which")},
  {"pixel", ds_cli_pixel, N_("FILE --event N --at X,Y"), N_("Show the value of a pixel")},
  {"profile", ds_cli_profile, N_("FILE [--by WHAT]"), N_("Rank the draws or passes of a capture by their cost")},
  {"ps", ds_cli_ps, N_("[TARGET]"), N_("List the programs that have the agent")},
  {"record", ds_cli_record, N_("-o FILE -- PROGRAM [ARGUMENT…]"), N_("Record a program, and capture its frames")},
  {"report", ds_cli_report, N_("FILE[:K] [OTHER[:K]] -o OUT.html"), N_("Write one page about a capture or a comparison")},
  {"resources", ds_cli_resources, N_("FILE"), N_("List the textures, buffers and programs of a capture")},
  {"run", ds_cli_run, N_("-- PROGRAM [ARGUMENT…]"), N_("Run a program with the agent, to attach to it later")},
  {"state", ds_cli_state, N_("FILE --event N"), N_("Show the state going into an event")},
  {"statistics", ds_cli_statistics, N_("FILE"), N_("Show the mean, percentiles and lows of counters")},
  {"why", ds_cli_why, N_("FILE [--event N]"), N_("Explain why a draw cannot be seen")},
};
/* clang-format on */

static void
print_help(void)
{
  printf("%s\n  drawscope-cli %s\n\n%s\n\n%s\n", _("Usage:"), _("COMMAND [OPTION…]"),
         _("Records OpenGL and OpenGL ES programs, and reads the sessions that hold them."),
         _("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS(subcommands); i++)
    printf("  %-13s%s\n", subcommands[i].name, _(subcommands[i].summary));
  printf(
      "\n%s\n",
      _("“drawscope-cli COMMAND --help” lists a command’s options; --version shows the version."));
}

static const Subcommand *
find_subcommand(const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(subcommands); i++)
    if (g_str_equal(subcommands[i].name, name))
      return &subcommands[i];
  return NULL;
}

static DsExit
dispatch(char **arguments, GError **error)
{
  static const char *const help[] = {"--help", "-h", "help", NULL};
  char *ask_for_help[4] = {NULL};
  DsCli cli = {0};

  if (arguments[0] && g_str_equal(arguments[0], "--json")) {
    cli.json = TRUE;
    arguments++;
  }
  if (!arguments[0])
    return ds_cli_fail(error, _("No command was given; “drawscope-cli --help” lists them"));
  if (g_str_equal(arguments[0], "--version")) {
    printf("drawscope-cli %s\n", DS_VERSION);
    return DS_EXIT_SUCCESS;
  }
  if (g_strv_contains(help, arguments[0])) {
    if (!arguments[1]) {
      print_help();
      return DS_EXIT_SUCCESS;
    }
    const gboolean has_verb = g_str_equal(arguments[1], "note") && arguments[2];
    ask_for_help[0] = arguments[1];
    ask_for_help[1] = arguments[2];
    ask_for_help[1 + has_verb] = "--help";
    arguments = ask_for_help;
  }

  const Subcommand *subcommand = find_subcommand(arguments[0]);
  if (!subcommand)
    return ds_cli_fail(error, _("There is no command “%s”; “drawscope-cli --help” lists them"),
                       arguments[0]);
  cli.name = subcommand->name;
  cli.usage = _(subcommand->usage);
  cli.summary = _(subcommand->summary);
  cli.arguments = g_strdupv(arguments + 1);
  DsExit status = subcommand->run(&cli, error);
  g_strfreev(cli.arguments);
  return status;
}

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *locale_folder = ds_path_find(DS_PATH_LOCALE, NULL);

  /* Scripts read the numbers, so those never follow the locale. Text is always UTF-8. */
  (void)setlocale(LC_ALL, "");
  (void)setlocale(LC_NUMERIC, "C");
  if (!g_get_charset(NULL))
    (void)setlocale(LC_CTYPE, "C.UTF-8");
  if (locale_folder)
    bindtextdomain(GETTEXT_PACKAGE, locale_folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  DsExit status = dispatch(argv + (argc > 0), &error);
  if ((fflush(stdout) != 0 || ferror(stdout)) && !error && errno != EPIPE)
    status = ds_cli_fail(&error, _("Cannot write the output: %s"), g_strerror(errno));
  if (error)
    ds_cli_warn("%s", error->message);
  return error ? DS_EXIT_ERROR : (int)status;
}
