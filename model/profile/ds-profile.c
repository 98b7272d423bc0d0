#include "config.h"

#include "model/profile/ds-profile.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A session may claim any number of either. */
#define MAX_FRAMES 256
#define MAX_COUNTERS 300

static const DsEstimate unmeasured = {NAN, NAN, NAN, 0};

static const struct {
  const char *id, *title;
} statistics[] = {
    {"vertices_submitted", N_("Vertices")},
    {"primitives_submitted", N_("Primitives submitted")},
    {"vertex_invocations", N_("Vertices shaded")},
    {"clipping_input", N_("Before clipping")},
    {"clipping_output", N_("After clipping")},
    {"fragment_invocations", N_("Fragments shaded")},
    {"samples_passed", N_("Samples passed")},
};

struct _DsProfile {
  DsCapture *capture;
  GPtrArray *reports;
  DsProfileInfo info;
  GPtrArray *draw_frames, *pass_frames; /* DsValue: the costs of one frame, by event */
  DsEstimate *events, *passes;          /* by number */
  GArray *counters;
};

static void
profile_clear(gpointer data)
{
  DsProfile *self = data;

  for (guint i = 0; i < self->counters->len; i++)
    g_free(g_array_index(self->counters, DsDrawCounter, i).values);
  g_array_unref(self->counters);
  g_ptr_array_unref(self->draw_frames);
  g_ptr_array_unref(self->pass_frames);
  g_ptr_array_unref(self->reports);
  g_free(self->events);
  g_free(self->passes);
  g_object_unref(self->capture);
}

DsProfile *
ds_profile_ref(DsProfile *self)
{
  return g_atomic_rc_box_acquire(self);
}

void
ds_profile_unref(DsProfile *self)
{
  g_atomic_rc_box_release_full(self, profile_clear);
}

GBytes *
ds_profile_new_control(const char *captures)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, "profile");

  ds_tree_string(&out, "captures", captures);
  return ds_topic_end(&out, mark);
}

static DsValue *
record_at(DsProfile *self, guint index)
{
  return ((DsReport *)self->reports->pdata[index])->record;
}

static double
value_of(DsValue *array, guint event)
{
  double value =
      event <= ds_value_get_n_numbers(array) ? ds_value_get_number(array, event - 1) : NAN;
  return isfinite(value) && value >= 0 ? value : NAN;
}

/* Times of two methods are never mixed: the method that more frames have is taken. */
static GPtrArray *
choose_frames(DsProfile *self, const char *measured, DsTiming *timing)
{
  g_autoptr(GPtrArray) timed = g_ptr_array_new();
  g_autoptr(GPtrArray) fenced = g_ptr_array_new();

  for (guint i = 0; i < self->reports->len && i < MAX_FRAMES; i++) {
    DsValue *record = record_at(self, i);
    if (!ds_value_has_string(record, "measured", measured))
      continue;
    g_ptr_array_add(ds_value_has_string(record, "method", "timer") ? timed : fenced,
                    ds_value_lookup(record, "costs"));
    timing->reason = ds_value_get_string(record, "method_reason") ?: timing->reason;
  }
  timing->by_timer = timed->len > fenced->len;
  timing->frames = MAX(timed->len, fenced->len);
  timing->total_ms = timing->frames ? 0 : NAN;
  if (timing->by_timer)
    timing->reason = NULL;
  return g_ptr_array_ref(timing->by_timer ? timed : fenced);
}

static DsEstimate
sum_range(GPtrArray *frames, guint first, guint last)
{
  double sums[MAX_FRAMES];

  for (guint frame = 0; frame < frames->len; frame++) {
    sums[frame] = NAN;
    for (guint event = first; event <= last; event++) {
      double cost = value_of(frames->pdata[frame], event);
      if (!isnan(cost))
        sums[frame] = isnan(sums[frame]) ? cost : sums[frame] + cost;
    }
  }
  return ds_estimate_quartiles(sums, frames->len);
}

gboolean
ds_profile_counts_event(const DsEvent *event)
{
  return event->kind != DS_EVENT_PRESENT;
}

static void
work_out_costs(DsProfile *self)
{
  guint n_events = ds_capture_get_n_events(self->capture);
  guint n_passes = ds_capture_get_n_passes(self->capture);
  DsProfileInfo *info = &self->info;
  double joined = 0;

  self->events = g_new(DsEstimate, n_events + 1);
  for (guint number = 1; number <= n_events; number++) {
    const DsEvent *event = ds_capture_get_event(self->capture, number);
    DsEstimate cost = self->events[number] = sum_range(self->draw_frames, number, number);
    /* What stands for the end of a frame is no work, and is not timed. */
    gboolean is_work = !g_str_equal(event->kind_name, "delimiter");
    joined += is_work ? cost.count : info->draws.frames;
    info->unjoined += is_work && cost.count == 0;
    if (cost.count && ds_profile_counts_event(event)) {
      info->draws.total_ms += cost.value;
      info->most_ms = MAX(info->most_ms, cost.value);
    }
  }
  info->joined_share = joined / n_events / info->draws.frames;

  self->passes = g_new(DsEstimate, n_passes + 1);
  for (guint number = 1; number <= n_passes; number++) {
    const DsPass *pass = ds_capture_get_pass(self->capture, number);
    self->passes[number] = sum_range(self->pass_frames, pass->first_event, pass->last_event);
    if (self->passes[number].count &&
        ds_profile_counts_event(ds_capture_get_event(self->capture, pass->first_event)))
      info->passes.total_ms += self->passes[number].value;
  }
}

/* The captured frame's own figure is exact, where the capture has one. */
static void
add_counter(DsProfile *self, DsDrawCounter counter, DsValue *measured)
{
  guint n_events = ds_capture_get_n_events(self->capture);
  gboolean any = FALSE;

  counter.values = g_new0(double, n_events + 1);
  for (guint event = 1; event <= n_events; event++) {
    const gint64 captured =
        ds_event_get_statistic(ds_capture_get_event(self->capture, event), counter.id);
    counter.values[event] =
        captured >= 0 ? (double)captured : value_of(ds_value_lookup(measured, "values"), event);
    any |= !isnan(counter.values[event]);
  }
  if (any)
    g_array_append_val(self->counters, counter);
  else
    g_free(counter.values);
}

static void
gather_counters(DsProfile *self)
{
  DsValue *list = NULL;

  for (guint i = 0; i < self->reports->len && !list; i++)
    list = ds_value_lookup(record_at(self, i), "counters");
  for (guint i = 0; i < G_N_ELEMENTS(statistics); i++) {
    DsValue *measured = NULL;
    for (guint j = 0; j < ds_value_get_n_children(list); j++)
      if (ds_value_has_string(ds_value_get_child(list, j), "id", statistics[i].id))
        measured = ds_value_get_child(list, j);
    add_counter(self, (DsDrawCounter){statistics[i].id, _(statistics[i].title), "count", NULL},
                measured);
  }
  for (guint i = 0; i < ds_value_get_n_children(list) && i < MAX_COUNTERS; i++) {
    DsValue *measured = ds_value_get_child(list, i);
    DsDrawCounter counter = {ds_value_get_string(measured, "id"),
                             ds_value_get_string(measured, "name"),
                             ds_value_get_string(measured, "unit") ?: "", NULL};
    if (counter.id && counter.title)
      add_counter(self, counter, measured);
  }
}

DsProfile *
ds_profile_load(DsCapture *capture, GError **error)
{
  const DsCaptureInfo *info = ds_capture_get_info(capture);
  g_autoptr(GPtrArray) reports =
      ds_session_read_reports(ds_capture_get_session(capture), info->run, "profile", 0, error);

  for (guint i = reports ? reports->len : 0; i-- > 0;)
    if ((guint64)ds_value_get_int(((DsReport *)reports->pdata[i])->record, "captured_frame", 0) !=
        info->frame)
      g_ptr_array_remove_index(reports, i);
  if (reports && reports->len == 0)
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                _("Capture %u was not profiled; “record --profile” times the frames after it"),
                info->number);
  if (!reports || reports->len == 0)
    return NULL;

  DsProfile *self = g_atomic_rc_box_new0(DsProfile);
  self->capture = g_object_ref(capture);
  self->reports = g_steal_pointer(&reports);
  self->counters = g_array_new(FALSE, FALSE, sizeof(DsDrawCounter));
  self->draw_frames = choose_frames(self, "draws", &self->info.draws);
  self->pass_frames = choose_frames(self, "passes", &self->info.passes);

  gint64 pending = ds_value_get_int(record_at(self, self->reports->len - 1), "pending", 0);
  self->info.pending = CLAMP(pending, 0, MAX_FRAMES);
  work_out_costs(self);
  gather_counters(self);
  return self;
}

DsCapture *
ds_profile_get_capture(DsProfile *self)
{
  return self->capture;
}

const DsProfileInfo *
ds_profile_get_info(DsProfile *self)
{
  return &self->info;
}

DsEstimate
ds_profile_get_event_cost(DsProfile *self, guint event)
{
  return self && ds_capture_get_event(self->capture, event) ? self->events[event] : unmeasured;
}

DsEstimate
ds_profile_get_pass_cost(DsProfile *self, guint pass)
{
  return self && ds_capture_get_pass(self->capture, pass) ? self->passes[pass] : unmeasured;
}

/* The value is the sum of the medians, so that the parts of a frame add up to its total. The spread
 * is that of the sums, in which an event that a frame lacks stands at its median. */
DsEstimate
ds_profile_sum_events(DsProfile *self, const guint *events, guint count)
{
  double sums[MAX_FRAMES] = {0}, total = 0;
  gboolean any = FALSE;

  for (guint i = 0; i < count; i++) {
    DsEstimate cost = ds_profile_get_event_cost(self, events[i]);
    if (cost.count == 0)
      continue;
    any = TRUE;
    total += cost.value;
    for (guint frame = 0; frame < self->draw_frames->len; frame++) {
      double value = value_of(self->draw_frames->pdata[frame], events[i]);
      sums[frame] += isnan(value) ? cost.value : value;
    }
  }
  if (!any)
    return unmeasured;

  DsEstimate sum = ds_estimate_quartiles(sums, self->draw_frames->len);
  double shift = total - sum.value;
  return (DsEstimate){total, MAX(sum.low + shift, 0), sum.high + shift, sum.count};
}

guint
ds_profile_get_n_counters(DsProfile *self)
{
  return self->counters->len;
}

const DsDrawCounter *
ds_profile_get_counter(DsProfile *self, guint index)
{
  return &g_array_index(self->counters, DsDrawCounter, index);
}

const char *
ds_timing_get_method(const DsTiming *timing)
{
  return timing->by_timer ? "timer" : "fenced";
}

char *
ds_format_cost(double ms)
{
  return isfinite(ms) ? g_strdup_printf("%.*f", ms < 1 ? 3 : ms < 10 ? 2 : 1, ms) : g_strdup("–");
}

char *
ds_describe_cost(DsEstimate cost)
{
  g_autofree char *median = ds_format_cost(cost.value);
  g_autofree char *low = ds_format_cost(cost.low), *high = ds_format_cost(cost.high);

  if (cost.count == 0)
    return NULL;
  return g_strdup_printf(
      ngettext("%s ms (%s to %s, over %u frame)", "%s ms (%s to %s, over %u frames)", cost.count),
      median, low, high, cost.count);
}

void
ds_cost_to_json(const DsEstimate *cost, JsonBuilder *json)
{
  ds_json_figure(json, "cost_ms", cost->value);
  ds_json_figure(json, "cost_low_ms", cost->low);
  ds_json_figure(json, "cost_high_ms", cost->high);
  ds_json_int(json, "cost_frames", cost->count);
}

static const char *
describe_method(const DsTiming *timing)
{
  return timing->by_timer ? _("GPU timers") : _("fenced wall time");
}

char *
ds_profile_describe(DsProfile *self)
{
  const DsProfileInfo *info = &self->info;
  g_autofree char *draws = ds_format_cost(info->draws.total_ms);
  g_autofree char *passes = ds_format_cost(info->passes.total_ms);
  const char *reason = info->draws.reason ?: info->passes.reason;
  GString *text = g_string_new(NULL);

  if (info->draws.frames == 0)
    g_string_append(text, _("No frame was timed event by event."));
  else
    g_string_append_printf(text,
                           ngettext("Events, each alone: %s ms in all, by %s over %u frame.",
                                    "Events, each alone: %s ms in all, by %s over %u frames.",
                                    info->draws.frames),
                           draws, describe_method(&info->draws), info->draws.frames);
  if (info->passes.frames)
    g_string_append_printf(g_string_append_c(text, ' '),
                           ngettext("Whole passes: %s ms, by %s over %u frame.",
                                    "Whole passes: %s ms, by %s over %u frames.",
                                    info->passes.frames),
                           passes, describe_method(&info->passes), info->passes.frames);
  if (reason && *reason)
    g_string_append_printf(text, " %s", _(reason));
  if (info->joined_share < 1)
    g_string_append_printf(g_string_append_c(text, ' '),
                           _("The scene moved: a timed frame had %.0f %% of the capture’s events."),
                           floor(info->joined_share * 100));
  if (info->unjoined && info->draws.frames)
    g_string_append_printf(g_string_append_c(text, ' '),
                           ngettext("%u event was in none, and has no cost.",
                                    "%u events were in none, and have no cost.", info->unjoined),
                           info->unjoined);
  return g_string_free(text, FALSE);
}
