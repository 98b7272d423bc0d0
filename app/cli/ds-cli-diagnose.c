/* drawscope-cli diagnose, and drawscope-cli diagnoses */
#include "app/cli/ds-cli-recording.h"

#include <glib/gstdio.h>

#include "app/cli/ds-cli-plan.h"
#include "model/profile/ds-diagnoser.h"

#define MAX_SECONDS 3600

typedef struct {
  DsRecordingJob recording;
  gboolean json, is_kept;
  guint64 first_frame, seconds;

  DsTarget *target;
  DsDiagnoser *diagnoser;
  gboolean is_finished, has_verdict;
  GError *error;
  DsDiagnosis verdict;
} Job;

static void
print_sentences(const char *prefix, GStrv sentences)
{
  for (GStrv sentence = sentences; *sentence; sentence++)
    ds_cli_print("%s%s", prefix, *sentence);
  ds_cli_print("%s", "");
  g_strfreev(sentences);
}

static void
add_estimate(DsTable *table, const char *title, const DsEstimate *estimate)
{
  ds_table_add(table, "%s", title);
  ds_table_take(table, ds_format_percent(estimate->value));
  ds_table_take(table, ds_format_percent_range(estimate));
}

static void
print_evidence(const DsDiagnosis *diagnosis)
{
  /* xgettext:no-c-format */
  const char *interval = _(">95 % interval");
  g_autoptr(DsTable) gains = ds_table_new(_("Experiment"), _(">Gain"), interval, _(">Before (ms)"),
                                          _(">With it (ms)"), NULL);
  g_autoptr(DsTable) shares = ds_table_new(_("Stage"), _(">Share"), interval, NULL);

  for (DsTrial trial = 0; trial < DS_N_TRIALS; trial++) {
    if (!ds_trial_is_evidence(trial))
      continue;
    add_estimate(gains, ds_trial_get_title(trial), &diagnosis->gains[trial]);
    ds_table_add(gains, "%.2f", diagnosis->baseline_ms[trial]);
    ds_table_add(gains, "%.2f", diagnosis->trial_ms[trial]);
  }
  for (DsBottleneck stage = 0; stage < DS_N_SHARES; stage++)
    add_estimate(shares, ds_bottleneck_get_name(stage), &diagnosis->shares[stage]);
  ds_table_print(gains);
  ds_cli_print("%s", "");
  ds_table_print(shares);
  ds_cli_print("%s", "");
}

static void
print_diagnosis(const DsDiagnosis *diagnosis)
{
  if (diagnosis->bottleneck == DS_BOTTLENECK_UNCLEAR)
    ds_cli_print(_("Bottleneck: %s"), ds_bottleneck_get_name(diagnosis->bottleneck));
  else
    ds_cli_print(_("Bottleneck: %s (%s)"), ds_bottleneck_get_name(diagnosis->bottleneck),
                 ds_bottleneck_get_title(diagnosis->bottleneck));
  print_sentences("", ds_diagnosis_get_reasoning(diagnosis));
  if (diagnosis->rounds)
    print_evidence(diagnosis);
  ds_cli_print("%s", _("What to try next:"));
  print_sentences("- ", ds_diagnosis_get_advice(diagnosis));
  ds_cli_print(ngettext("Run %u, frames %llu to %llu: %u round in %.1f s",
                        "Run %u, frames %llu to %llu: %u rounds in %.1f s", diagnosis->rounds),
               diagnosis->run, (unsigned long long)diagnosis->first_frame,
               (unsigned long long)diagnosis->last_frame, diagnosis->rounds, diagnosis->seconds);
}

static void
on_finished(Job *job, const GError *error)
{
  job->is_finished = TRUE;
  job->has_verdict = !error;
  if (error)
    job->error = g_error_copy(error);
  else
    job->verdict = *ds_diagnoser_get_diagnosis(job->diagnoser);
  if (ds_target_get_state(job->target) < DS_TARGET_ENDING)
    ds_target_end(job->target);
}

static void
begin(DsRecordingJob *recording, DsTarget *target, DsSession *session)
{
  Job *job = (Job *)recording;

  job->target = target;
  job->diagnoser = ds_diagnoser_new(target, session, job->first_frame, (double)job->seconds);
  g_signal_connect_swapped(job->diagnoser, "finished", G_CALLBACK(on_finished), job);
}

static char *
describe(DsRecordingJob *recording, const DsRunInfo *run)
{
  const DsDiagnosis *so_far = ds_diagnoser_get_diagnosis(((Job *)recording)->diagnoser);

  return so_far ? g_strdup_printf(_("Diagnosing: round %u (Ctrl+C stops)"), so_far->rounds + 1)
                : g_strdup(_("Waiting for the program to stop loading…"));
}

static void
end(DsRecordingJob *recording, DsSession *session, GError **verdict)
{
  Job *job = (Job *)recording;

  while (job->diagnoser && !job->is_finished)
    g_main_context_iteration(NULL, TRUE);
  g_clear_object(&job->diagnoser);
  if (!*verdict)
    *verdict = g_steal_pointer(&job->error);
  g_clear_error(&job->error);
}

static gboolean
print(DsRecordingJob *recording, const char *path, const GError *verdict, GError **error)
{
  const Job *job = (Job *)recording;
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (job->has_verdict && job->json) {
    ds_json_begin_object(json, NULL);
    ds_diagnosis_to_json(&job->verdict, json);
    ds_json_string(json, "file", job->is_kept ? path : NULL);
    ds_json_print(json_builder_end_object(json));
  } else if (job->has_verdict) {
    print_diagnosis(&job->verdict);
    if (job->is_kept)
      ds_cli_print(_("Saved in %s"), path);
  }
  return TRUE;
}

/* The rounds reach the host through a session, whether or not the user wants it. */
static DsExit
run_without_output(DsCli *cli, Job *job, DsTargetOptions *target, const DsTargetPlan *plan,
                   GError **error)
{
  g_autofree char *folder = g_dir_make_tmp("drawscope-XXXXXX", error);

  if (!folder)
    return DS_EXIT_ERROR;

  g_autofree char *path = g_build_filename(folder, "diagnosis.drawscope", NULL);
  job->recording.path = path;
  DsExit status = ds_cli_run_job(cli, &job->recording, target, plan, error);
  ds_database_delete(path);
  g_rmdir(folder);
  return status;
}

DsExit
ds_cli_diagnose(DsCli *cli, GError **error)
{
  g_auto(DsPlanOptions) options = {0};
  g_auto(DsTargetOptions) target = {0};
  g_autofree char *path = NULL, *from = NULL, *seconds = NULL;
  Job job = {.recording = {.began = begin, .describe = describe, .ended = end, .print = print},
             .seconds = (guint64)DS_DIAGNOSIS_SECONDS};
  DsTargetPlan plan;
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path,
     N_("Keep the run and its diagnosis in this session"), N_("FILE")},
    DS_JOB_OPTION_ENTRIES(job.recording),
    DS_TARGET_OPTION_ENTRIES(target),
    {"from-frame", 0, 0, G_OPTION_ARG_STRING, (void *)&from,
     N_("Begin no sooner than frame N, to get past menus and loading screens"), "N"},
    {"seconds", 0, 0, G_OPTION_ARG_STRING, (void *)&seconds,
     N_("Experiment for at most S seconds, or for the three rounds that a verdict takes (default: 24)"), "S"},
    DS_CONFIG_OPTION_ENTRIES(options),
    DS_FIXED_STEP_OPTION(options.conditions),
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  if (!ds_cli_parse(cli, entries, 0, DS_CLI_PROGRAM, error) ||
      !ds_cli_parse_number("--from-frame", from, 1, G_MAXINT32, &job.first_frame, error) ||
      !ds_cli_parse_number("--seconds", seconds, 1, MAX_SECONDS, &job.seconds, error) ||
      !ds_condition_options_parse(&options.conditions, cli->n_arguments > 0, error) ||
      !ds_plan_options_parse(&options, &plan, error))
    return DS_EXIT_ERROR;
  if (path ? !*path : job.recording.append || job.recording.force)
    return ds_cli_fail(error, _("Name the session to write with -o FILE"));

  target.added_environment = options.conditions.environment;
  job.json = cli->json;
  job.is_kept = path != NULL;
  job.recording.path = path;
  return path ? ds_cli_run_job(cli, &job.recording, &target, &plan, error)
              : run_without_output(cli, &job, &target, &plan, error);
}

DsExit
ds_cli_diagnoses(DsCli *cli, GError **error)
{
  g_autoptr(DsDatabase) database = ds_cli_open(cli, NULL, error);
  g_autoptr(GArray) all = database ? ds_diagnosis_read_all(DS_SESSION(database), error) : NULL;
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!all)
    return DS_EXIT_ERROR;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < all->len; i++) {
    ds_json_begin_object(json, NULL);
    ds_diagnosis_to_json(&g_array_index(all, DsDiagnosis, i), json);
    json_builder_end_object(json);
    if (!cli->json && i > 0)
      ds_cli_print("%s", "");
    if (!cli->json)
      print_diagnosis(&g_array_index(all, DsDiagnosis, i));
  }
  if (cli->json)
    ds_json_print(json_builder_end_array(json));
  else if (all->len == 0)
    ds_cli_print("%s", _("The session has no diagnosis; “diagnose -o FILE” stores one"));
  return DS_EXIT_SUCCESS;
}
