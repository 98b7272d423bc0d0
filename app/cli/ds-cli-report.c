/* drawscope-cli report */
#include "app/cli/ds-cli-reading.h"
#include "db/review/ds-database-review.h"
#include "model/review/ds-html-report.h"

typedef struct {
  char *output, *capture, *tolerance, *float_tolerance;
  DsDatabase *sessions[2];
  guint captures[2];
  char *names[2];
} Job;

static void
job_clear(Job *job)
{
  char *texts[] = {job->output,          job->capture,  job->tolerance,
                   job->float_tolerance, job->names[0], job->names[1]};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_clear_object(&job->sessions[0]);
  g_clear_object(&job->sessions[1]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static gboolean
open_side(Job *job, DsSide side, const char *argument, GError **error)
{
  DsDatabase *session = job->sessions[side] =
      ds_cli_open_side(argument, &job->captures[side], error);

  if (!session)
    return FALSE;
  job->names[side] = g_filename_display_basename(ds_database_get_path(session));
  return ds_database_check_output(session, job->output, error);
}

static GBytes *
report_capture(Job *job, GError **error)
{
  guint64 number = job->captures[0];

  if (job->tolerance || job->float_tolerance) {
    ds_cli_fail(error, _("A tolerance needs two captures to compare"));
    return NULL;
  }
  if (!ds_cli_parse_number("--capture", job->capture, 1, G_MAXUINT, &number, error))
    return NULL;
  return ds_html_report_capture(DS_SESSION(job->sessions[0]), (guint)number, job->names[0], NULL,
                                error);
}

static GBytes *
report_comparison(Job *job, GError **error)
{
  DsTolerance tolerance = {0};

  if (job->capture) {
    ds_cli_fail(error, _("Name the captures of a comparison as FILE:K, not with --capture"));
    return NULL;
  }
  if (!ds_cli_parse_amount("--tolerance", job->tolerance, &tolerance.pixel, NULL, error) ||
      !ds_cli_parse_amount("--float-tolerance", job->float_tolerance, &tolerance.number, NULL,
                           error))
    return NULL;

  g_autoptr(DsCapture) a = ds_capture_load(DS_SESSION(job->sessions[0]), job->captures[0], error);
  g_autoptr(DsCapture) b =
      a ? ds_capture_load(DS_SESSION(job->sessions[1]), job->captures[1], error) : NULL;
  g_autoptr(DsComparison) comparison = b ? ds_comparison_new(a, b, &tolerance, NULL, error) : NULL;
  return comparison
             ? ds_html_report_comparison(comparison, (const char *const *)job->names, NULL, error)
             : NULL;
}

DsExit
ds_cli_report(DsCli *cli, GError **error)
{
  g_auto(Job) job = {0};
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &job.output, N_("The page to write"), N_("OUT.html")},
    {"capture", 0, 0, G_OPTION_ARG_STRING, &job.capture, N_("The capture (default: the last)"), "K"},
    {"tolerance", 0, 0, G_OPTION_ARG_STRING, &job.tolerance, N_("For pixels, as “diff” takes it"), "T"},
    {"float-tolerance", 0, 0, G_OPTION_ARG_STRING, &job.float_tolerance, N_("For floats, as “diff” takes it"), "T"},
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  if (!ds_cli_parse(cli, entries, 1, 2, error))
    return DS_EXIT_ERROR;
  if (!job.output)
    return ds_cli_fail(error, _("-o OUT.html is needed"));
  for (guint side = 0; side < cli->n_arguments; side++)
    if (!open_side(&job, side, cli->arguments[side], error))
      return DS_EXIT_ERROR;

  g_autoptr(GBytes) page = (job.sessions[1] ? report_comparison : report_capture)(&job, error);
  if (!page || !ds_cli_save_bytes(DS_SESSION(job.sessions[0]), page, job.output, error))
    return DS_EXIT_ERROR;
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    g_autofree char *file = g_filename_display_name(job.output);

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "file", file);
    ds_json_int(json, "bytes", (gint64)g_bytes_get_size(page));
    ds_json_print(json_builder_end_object(json));
  }
  return DS_EXIT_SUCCESS;
}
