/* drawscope-cli record */
#include "app/cli/ds-cli-info.h"
#include "app/cli/ds-cli-plan.h"
#include "app/cli/ds-cli-recording.h"

typedef struct {
  DsRecordingJob recording;
  const DsEditOptions *edits;
  gboolean json;
} Job;

static char *
describe(DsRecordingJob *recording, const DsRunInfo *run)
{
  return g_strdup_printf(_("Recording: frame %llu, %.1f s (Ctrl+C stops)"),
                         (unsigned long long)run->frames, run->seconds);
}

static void
end(DsRecordingJob *recording, DsSession *session, GError **verdict)
{
  if (!*verdict)
    ds_edit_options_check(((Job *)recording)->edits, session, recording->first_run, verdict);
}

static gboolean
print(DsRecordingJob *recording, const char *path, const GError *verdict, GError **error)
{
  g_autoptr(DsDatabase) database = ds_database_open(path, error);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!database)
    return FALSE;
  if (!((Job *)recording)->json) {
    gboolean printed = ds_cli_print_summary(database, recording->first_run, error);
    ds_cli_print(_("Saved in %s"), path);
    return printed;
  }
  ds_json_begin_object(json, NULL);
  ds_json_string(json, "file", path);
  ds_json_string(json, "error", verdict ? verdict->message : NULL);
  if (!ds_cli_add_summary(json, database, recording->first_run, error))
    return FALSE;
  ds_json_print(json_builder_end_object(json));
  return TRUE;
}

DsExit
ds_cli_record(DsCli *cli, GError **error)
{
  g_auto(DsPlanOptions) options = {0};
  g_autofree char *path = NULL;
  g_auto(DsTargetOptions) target = {0};
  Job job = {{.describe = describe, .ended = end, .print = print}, .edits = &options.edits};
  DsTargetPlan plan;
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, N_("The session to write"), N_("FILE")},
    DS_JOB_OPTION_ENTRIES(job.recording),
    DS_TARGET_OPTION_ENTRIES(target),
    {"frame", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.frame,
     N_("Capture these frames, counted from 1"), "N[,N…]"},
    {"burst", 0, 0, G_OPTION_ARG_STRING, (void *)&options.burst,
     N_("Capture N consecutive frames from each of them"), "N"},
    {"level", 0, 0, G_OPTION_ARG_STRING, (void *)&options.level,
     N_("How much to capture: state, pass or draw (the default)"), N_("LEVEL")},
    {"events", 0, 0, G_OPTION_ARG_STRING, (void *)&options.events,
     N_("Keep state and images for these events only"), "A-B"},
    {"budget", 0, 0, G_OPTION_ARG_STRING, (void *)&options.budget,
     N_("Lower the level once a capture has this size, such as 64M"), N_("SIZE")},
    {"profile", 0, 0, G_OPTION_ARG_NONE, &options.profile,
     N_("Time the draws and passes of each capture, over the 15 frames after it"), NULL},
    {"counter", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.counter,
     N_("Measure these costly counters too; “catalogue” lists them"), "ID[,ID…]"},
    {"trigger", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.trigger,
     N_("Capture a frame when a counter rises above (>) or falls below (<) a value"), N_("ID>VALUE")},
    {"trigger-limit", 0, 0, G_OPTION_ARG_STRING, (void *)&options.trigger_limit,
     N_("Let each trigger take up to N captures (default: 1)"), "N"},
    {"frames", 0, 0, G_OPTION_ARG_STRING, (void *)&options.frames, N_("Stop after N frames"), "N"},
    {"seconds", 0, 0, G_OPTION_ARG_STRING, (void *)&options.seconds, N_("Stop after S seconds"), "S"},
    DS_CONFIG_OPTION_ENTRIES(options),
    DS_CONDITION_OPTION_ENTRIES(options.conditions),
    DS_EDIT_OPTION_ENTRIES(options.edits),
    DS_HUD_OPTION_ENTRIES(options.hud),
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  if (!ds_cli_parse(cli, entries, 0, DS_CLI_PROGRAM, error) ||
      !ds_hud_options_apply(&options.hud, cli->n_arguments > 0, error) ||
      !ds_condition_options_parse(&options.conditions, cli->n_arguments > 0, error) ||
      !ds_edit_options_parse(&options.edits, options.conditions.controls, &options.frame, error) ||
      !ds_plan_options_parse(&options, &plan, error))
    return DS_EXIT_ERROR;
  if (!path || !*path)
    return ds_cli_fail(error, _("Name the session to write with -o FILE"));

  job.json = cli->json;
  job.recording.path = path;
  job.recording.shares_stdout = !cli->json;
  target.added_environment = options.conditions.environment;
  return ds_cli_run_job(cli, &job.recording, &target, &plan, error);
}
