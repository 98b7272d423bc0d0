#include "app/cli/ds-cli-plan.h"

#include "model/profile/ds-profile.h"

#define MAX_FRAME G_MAXINT32
#define MAX_BURST 10000
#define MAX_SECONDS 1e9

void
ds_plan_options_clear(DsPlanOptions *options)
{
  g_strfreev(options->frame);
  g_strfreev(options->counter);
  g_strfreev(options->trigger);
  g_free(options->trigger_limit);
  ds_edit_options_clear(&options->edits);
  ds_hud_options_clear(&options->hud);
  ds_condition_options_clear(&options->conditions);
  ds_watch_clear(&options->watch);
  g_free(options->frames);
  g_free(options->seconds);
  g_free(options->level);
  g_free(options->burst);
  g_free(options->events);
  g_free(options->budget);
  g_free(options->delimiter);
  g_clear_pointer(&options->captures, g_array_unref);
}

static gboolean
parse_seconds(const char *text, double *seconds, GError **error)
{
  char *end;
  if (!text)
    return TRUE;
  *seconds = g_ascii_strtod(text, &end);
  if (!*end && *seconds > 0 && *seconds <= MAX_SECONDS)
    return TRUE;
  ds_cli_fail(error, _("--seconds takes a number above 0, not “%s”"), text);
  return FALSE;
}

static gboolean
parse_budget(const char *text, guint64 *bytes, GError **error)
{
  static const char prefixes[] = "KMG";
  static const char *const suffixes[] = {"", "B", "IB", NULL};
  char *unit;

  if (!text)
    return TRUE;
  g_autofree char *upper = g_ascii_strup(text, -1);
  double size = g_ascii_strtod(upper, &unit);
  const char *prefix = *g_strchug(unit) ? strchr(prefixes, *unit) : NULL;
  if (prefix)
    size *= (double)(1 << (10 * (prefix - prefixes + 1)));
  if (g_strv_contains(suffixes, unit + (prefix != NULL)) && size >= 1 && size < 0x1p62) {
    *bytes = (guint64)size;
    return TRUE;
  }
  ds_cli_fail(error, _("--budget takes a size such as 500K, 64M or 2G, not “%s”"), text);
  return FALSE;
}

static gboolean
parse_events(const char *text, DsCaptureRequest *request, GError **error)
{
  guint64 first = 0, last = 0;

  if (!text)
    return TRUE;
  g_auto(GStrv) ends = g_strsplit(text, "-", 2);
  const char *last_text = ends[0] && ends[1] ? ends[1] : text;
  if (ends[0] && g_ascii_string_to_unsigned(ends[0], 10, 1, G_MAXINT32, &first, NULL) &&
      (!*last_text || g_ascii_string_to_unsigned(last_text, 10, first, G_MAXINT32, &last, NULL))) {
    request->first_event = (guint)first;
    request->last_event = (guint)last;
    return TRUE;
  }
  ds_cli_fail(error, _("--events takes a range such as 10-20, counted from 1, not “%s”"), text);
  return FALSE;
}

static int
compare_frames(gconstpointer a, gconstpointer b)
{
  guint64 first = ((const DsCaptureRequest *)a)->frame,
          second = ((const DsCaptureRequest *)b)->frame;
  return (first > second) - (first < second);
}

/* Gives one request for each run of frames, in order, so that no frame is asked for twice. */
static gboolean
parse_frames(GStrv lists, DsCaptureRequest request, GArray *captures, GError **error)
{
  g_auto(GStrv) numbers = ds_cli_split_lists(lists);

  for (GStrv number = numbers; number && *number; number++) {
    if (!ds_cli_parse_number("--frame", *number, 1, MAX_FRAME, &request.frame, error))
      return FALSE;
    g_array_append_val(captures, request);
  }

  g_array_sort(captures, compare_frames);
  for (guint i = captures->len; i-- > 1;) {
    DsCaptureRequest *later = &g_array_index(captures, DsCaptureRequest, i), *earlier = later - 1;
    if (later->frame < earlier->frame + earlier->count) {
      earlier->count = (guint)(later->frame + later->count - earlier->frame);
      g_array_remove_index(captures, i);
    }
  }
  return TRUE;
}

static gboolean
parse_watch(DsPlanOptions *options, const DsCaptureRequest *request, GError **error)
{
  guint64 limit = 1;

  options->watch.counters = ds_cli_split_lists(options->counter);
  options->watch.hud = options->hud.on ? DS_SWITCH_ON : DS_SWITCH_KEEP;
  options->watch.hud_counters = ds_cli_split_lists(options->hud.counters);
  if (options->trigger_limit && !options->trigger) {
    ds_cli_fail(error, _("--trigger-limit needs --trigger"));
    return FALSE;
  }
  if (!ds_cli_parse_number("--trigger-limit", options->trigger_limit, 1, MAX_BURST, &limit, error))
    return FALSE;
  if (options->trigger)
    options->watch.triggers = g_array_new(FALSE, FALSE, sizeof(DsTrigger));
  for (GStrv text = options->trigger; text && *text; text++) {
    DsTrigger trigger;
    if (!ds_trigger_parse(&trigger, *text, error))
      return FALSE;
    trigger.limit = (guint)limit;
    trigger.level = g_intern_string(request->level);
    trigger.budget = request->budget;
    g_array_append_val(options->watch.triggers, trigger);
  }
  return TRUE;
}

gboolean
ds_plan_options_parse(DsPlanOptions *options, DsTargetPlan *plan, GError **error)
{
  DsCaptureRequest request = {.level = options->level};
  guint64 burst = 1;

  *plan = (DsTargetPlan){.config = {options->delimiter, options->force_source}};
  if (!ds_cli_parse_choice("--level", options->level, ds_capture_levels, error) ||
      !ds_cli_parse_choice("--delimiter", options->delimiter, ds_frame_delimiters, error) ||
      !ds_cli_parse_number("--frames", options->frames, 1, MAX_FRAME, &plan->frame_limit, error) ||
      !ds_cli_parse_number("--burst", options->burst, 1, MAX_BURST, &burst, error) ||
      !parse_seconds(options->seconds, &plan->time_limit, error) ||
      !parse_budget(options->budget, &request.budget, error) ||
      !parse_events(options->events, &request, error) || !parse_watch(options, &request, error))
    return FALSE;
  plan->watch = options->watch;
  plan->controls = options->conditions.controls;
  if (options->profile)
    g_ptr_array_add(plan->controls, ds_profile_new_control("all"));

  request.count = (guint)burst;
  options->captures = g_array_new(FALSE, FALSE, sizeof request);
  if (!parse_frames(options->frame, request, options->captures, error))
    return FALSE;
  plan->captures = (const DsCaptureRequest *)options->captures->data;
  plan->n_captures = options->captures->len;

  if (plan->n_captures == 0) {
    const char *idle = options->burst                                              ? "--burst"
                       : options->events                                           ? "--events"
                       : options->budget && !options->trigger                      ? "--budget"
                       : options->profile && !options->trigger && !options->hud.on ? "--profile"
                                                                                   : NULL;
    if (idle)
      ds_cli_fail(error, _("%s needs --frame, which says what to capture"), idle);
    return !idle;
  }
  const DsCaptureRequest *last = &plan->captures[plan->n_captures - 1];
  if (plan->frame_limit && last->frame + last->count - 1 > plan->frame_limit) {
    ds_cli_fail(
        error, _("Frame %llu cannot be captured, as --frames ends the recording at frame %llu"),
        (unsigned long long)(last->frame + last->count - 1), (unsigned long long)plan->frame_limit);
    return FALSE;
  }
  return TRUE;
}
