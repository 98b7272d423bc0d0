/* drawscope-cli diff */
#include "app/cli/ds-cli-diff.h"

#include <math.h>

#include "db/review/ds-database-review.h"
#include "model/ds-image-export.h"

static const char *const parts[] = {"events", "pixels", "counters", NULL};

typedef struct {
  char *tolerance, *float_tolerance, *max_pixels, *min_psnr, *only, *at, *heat_map;
  GStrv budgets;
  gboolean all;
} Options;

typedef struct {
  Options options;
  DsTolerance tolerance;
  double max_pixels, min_psnr; /* NaN if not given */
  gboolean max_is_percent;
  GStrv checked;
  guint x, y;
  DsDatabase *sessions[2];
  guint captures[2];
  DsDiff diff;
} Job;

static void
job_clear(Job *job)
{
  Options *options = &job->options;
  char *texts[] = {options->tolerance,  options->float_tolerance,
                   options->max_pixels, options->min_psnr,
                   options->only,       options->at,
                   options->heat_map,   job->diff.image_failure};

  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_strfreev(options->budgets);
  g_strfreev(job->checked);
  g_free(job->diff.image);
  g_clear_pointer(&job->diff.first, ds_first_difference_free);
  g_clear_pointer(&job->diff.comparison, ds_comparison_unref);
  g_clear_pointer(&job->diff.budgets, g_ptr_array_unref);
  g_clear_pointer(&job->diff.failed, g_ptr_array_unref);
  g_clear_pointer(&job->diff.runs, ds_run_comparison_unref);
  g_clear_object(&job->sessions[DS_SIDE_A]);
  g_clear_object(&job->sessions[DS_SIDE_B]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static gboolean
is_checked(const Job *job, const char *part)
{
  return !job->checked || g_strv_contains((const char *const *)job->checked, part);
}

static gboolean
has_allowance(const Job *job)
{
  return job->options.max_pixels || job->options.min_psnr;
}

static gboolean
parse_checks(Job *job, GError **error)
{
  const Options *options = &job->options;

  job->checked = options->only ? ds_cli_split_lists((char *[]){options->only, NULL}) : NULL;
  for (guint i = 0; job->checked && job->checked[i]; i++)
    if (!ds_cli_parse_choice("--only", job->checked[i], parts, error))
      return FALSE;
  for (guint i = 0; options->budgets && options->budgets[i]; i++) {
    DsBudget *budget = ds_budget_parse(options->budgets[i], error);
    if (!budget)
      return FALSE;
    g_ptr_array_add(job->diff.budgets, budget);
  }

  if (options->budgets && !is_checked(job, "counters"))
    ds_cli_fail(error, _("--budget has no effect unless --only includes “counters”"));
  else if (!is_checked(job, "pixels") && (has_allowance(job) || options->heat_map || options->at))
    ds_cli_fail(error,
                _("The options about pixels have no effect unless --only includes “pixels”"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
parse(Job *job, DsCli *cli, GError **error)
{
  Options *options = &job->options;
  const GOptionEntry entries[] = {
      {"tolerance", 0, 0, G_OPTION_ARG_STRING, &options->tolerance,
       N_("Let each channel of a pixel differ by this much, such as 2/255"), N_("AMOUNT")},
      {"float-tolerance", 0, 0, G_OPTION_ARG_STRING, &options->float_tolerance,
       N_("Let floats in constants, state and vertices differ by this much"), N_("AMOUNT")},
      {"max-pixels", 0, 0, G_OPTION_ARG_STRING, &options->max_pixels,
       N_("Let this many pixels of the final image differ, such as 50 or 0.1%"), N_("COUNT")},
      {"min-psnr", 0, 0, G_OPTION_ARG_STRING, &options->min_psnr,
       N_("Let the final image differ while its PSNR is at least this"), N_("DB")},
      {"budget", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->budgets,
       N_("Fail if a counter is higher in B, such as frame_time:p95=+10%"),
       N_("ID[:FIGURE]=LIMIT")},
      {"only", 0, 0, G_OPTION_ARG_STRING, &options->only,
       N_("Check only these of events, pixels and counters"), N_("PART[,PART…]")},
      {"at", 0, 0, G_OPTION_ARG_STRING, &options->at,
       N_("Find the first difference at this pixel of the final image"), "X,Y"},
      {"heat-map", 0, 0, G_OPTION_ARG_FILENAME, &options->heat_map,
       N_("Write a picture of where the final images differ"), N_("OUT.png")},
      {"all", 0, 0, G_OPTION_ARG_NONE, &options->all,
       N_("List common differences with each event, and every counter"), NULL},
      G_OPTION_ENTRY_NULL,
  };

  job->max_pixels = job->min_psnr = NAN;
  return ds_cli_parse(cli, entries, 2, 2, error) &&
         ds_cli_parse_amount("--tolerance", options->tolerance, &job->tolerance.pixel, NULL,
                             error) &&
         ds_cli_parse_amount("--float-tolerance", options->float_tolerance, &job->tolerance.number,
                             NULL, error) &&
         ds_cli_parse_amount("--max-pixels", options->max_pixels, &job->max_pixels,
                             &job->max_is_percent, error) &&
         ds_cli_parse_amount("--min-psnr", options->min_psnr, &job->min_psnr, NULL, error) &&
         ds_cli_parse_pixel(options->at, &job->x, &job->y, error) && parse_checks(job, error);
}

static gboolean
save_heat_map(const Job *job, DsBitmap *bitmap, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(job->options.heat_map);

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    if (!ds_database_check_output(job->sessions[side], job->options.heat_map, error))
      return FALSE;
  return ds_bitmap_save(bitmap, file, error);
}

static gboolean
compare_pixels(Job *job, GError **error)
{
  DsDiff *diff = &job->diff;
  const Options *options = &job->options;
  g_autoptr(GError) failure = NULL;
  g_autoptr(DsBitmap) heat_map = NULL;
  DsImage *images[2];

  if (!ds_comparison_read_final_images(diff->comparison, images, &failure)) {
    /* Captures of state alone can still be compared, unless pixels were asked about. */
    if (!g_error_matches(failure, DS_ERROR, DS_ERROR_UNAVAILABLE) || options->only ||
        has_allowance(job) || options->heat_map || options->at) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    diff->image_failure = g_strdup(failure->message);
  } else {
    g_autoptr(DsImage) a = images[DS_SIDE_A];
    g_autoptr(DsImage) b = images[DS_SIDE_B];

    diff->image = g_new(DsImageDifference, 1);
    ds_image_difference_measure(diff->image, a, b, job->tolerance.pixel,
                                options->heat_map ? &heat_map : NULL);
    if (heat_map && !save_heat_map(job, heat_map, error))
      return FALSE;
    if (options->at) {
      diff->first = ds_first_difference_find_at(diff->comparison, (DsImageRef[]){a->ref, b->ref},
                                                job->x, job->y, error);
      return diff->first != NULL;
    }
  }
  diff->first = ds_first_difference_find(diff->comparison, NULL, error);
  return diff->first != NULL;
}

static gboolean
compare_captures(Job *job, GError **error)
{
  DsCapture *captures[2] = {NULL};

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B && (side == DS_SIDE_A || captures[0]); side++) {
    captures[side] = ds_capture_load(DS_SESSION(job->sessions[side]), job->captures[side], error);
    if (captures[side])
      job->captures[side] = ds_capture_get_number(captures[side]);
    else
      g_prefix_error(error, "%s: ", ds_database_get_path(job->sessions[side]));
  }
  if (captures[DS_SIDE_B])
    job->diff.comparison =
        ds_comparison_new(captures[DS_SIDE_A], captures[DS_SIDE_B], &job->tolerance, NULL, error);
  g_clear_object(&captures[DS_SIDE_A]);
  g_clear_object(&captures[DS_SIDE_B]);
  return job->diff.comparison && (!is_checked(job, "pixels") || compare_pixels(job, error));
}

static gboolean
compare_counters(Job *job, GError **error)
{
  DsDiff *diff = &job->diff;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    if (job->captures[side] == 0)
      continue;
    g_autoptr(DsCaptureInfo) info =
        ds_session_get_capture(DS_SESSION(job->sessions[side]), job->captures[side], error);
    if (!info)
      return FALSE;
  }
  diff->runs = ds_run_comparison_new(DS_SESSION(job->sessions[DS_SIDE_A]), job->captures[DS_SIDE_A],
                                     DS_SESSION(job->sessions[DS_SIDE_B]), job->captures[DS_SIDE_B],
                                     NULL, error);
  for (guint i = 0; diff->runs && i < diff->budgets->len; i++)
    if (!ds_budget_check(diff->budgets->pdata[i], diff->runs, error))
      return FALSE;
  return diff->runs != NULL;
}

static gboolean
pixels_fail(const Job *job)
{
  const DsImageDifference *image = job->diff.image;
  const DsFirstDifference *first = job->diff.first;

  if (image && has_allowance(job)) {
    const double scale = job->max_is_percent ? (double)image->width * image->height / 100 : 1;
    return (double)image->n_differing > job->max_pixels * scale || image->psnr < job->min_psnr;
  }
  if (image && (image->n_differing > 0 || image->resized))
    return TRUE;
  /* What an earlier frame left behind is no difference between these two, if it does not show. */
  return !job->options.only && first && first->cause != DS_CAUSE_NONE &&
         first->cause != DS_CAUSE_INHERITED;
}

static void
judge(Job *job)
{
  DsDiff *diff = &job->diff;
  gboolean exceeded = FALSE;

  if (diff->comparison && is_checked(job, "events") &&
      ds_comparison_get_counts(diff->comparison)->events[DS_MATCH_SAME] !=
          ds_comparison_get_n_rows(diff->comparison))
    g_ptr_array_add(diff->failed, "events");
  if (pixels_fail(job))
    g_ptr_array_add(diff->failed, "pixels");
  for (guint i = 0; i < diff->budgets->len; i++)
    exceeded |= ((const DsBudget *)diff->budgets->pdata[i])->exceeded;
  if (exceeded)
    g_ptr_array_add(diff->failed, "counters");
}

static gboolean
has_captures(DsDatabase *session)
{
  g_autoptr(GPtrArray) captures = ds_session_list_captures(DS_SESSION(session), NULL);
  return !captures || captures->len > 0;
}

/* Two runs with no captures at all can still be held to a budget. */
static gboolean
wants_captures(const Job *job)
{
  if (job->checked)
    return is_checked(job, "events") || is_checked(job, "pixels");
  return !job->options.budgets || has_allowance(job) || job->options.heat_map || job->options.at ||
         has_captures(job->sessions[DS_SIDE_A]) || has_captures(job->sessions[DS_SIDE_B]);
}

DsExit
ds_cli_diff(DsCli *cli, GError **error)
{
  g_auto(Job) job = {0};

  job.diff.budgets = g_ptr_array_new_with_free_func((GDestroyNotify)ds_budget_free);
  job.diff.failed = g_ptr_array_new();
  if (!parse(&job, cli, error))
    return DS_EXIT_ERROR;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    job.sessions[side] = ds_cli_open_side(cli->arguments[side], &job.captures[side], error);
    if (!job.sessions[side])
      return DS_EXIT_ERROR;
  }
  if ((wants_captures(&job) && !compare_captures(&job, error)) ||
      (is_checked(&job, "counters") && !compare_counters(&job, error)))
    return DS_EXIT_ERROR;

  judge(&job);
  if (cli->json)
    ds_diff_print_json(&job.diff);
  else
    ds_diff_print(&job.diff, job.options.all);
  return job.diff.failed->len > 0 ? DS_EXIT_DIFFERENT : DS_EXIT_SUCCESS;
}
