#include "config.h"

#include "model/compare/ds-run-comparison.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-error.h"

static const char *const figure_ids[DS_N_FIGURES] = {"median", "p95", "p99", "mean", "max"};

const char *
ds_figure_get_id(DsFigure figure)
{
  return figure_ids[figure];
}

static gboolean
measure(DsCounterChange *change, guint side, const DsRunSnapshot *run, GCancellable *cancellable,
        GError **error)
{
  const DsSpan span = ds_run_snapshot_get_span(run, -INFINITY, INFINITY);
  DsStatistics statistics = {.summary = ds_series_summarize(NULL, 0)};
  const DsSeriesSummary *summary = &statistics.summary;
  DsCounterInfo counter;

  if (run->run && ds_catalogue_find(run->run, change->counter.id, &counter) &&
      !ds_statistics_read(&statistics, &span, &counter, cancellable, error))
    return FALSE;
  change->frames[side] = summary->count;
  change->figures[side][DS_FIGURE_MEDIAN] = summary->median;
  change->figures[side][DS_FIGURE_P95] = summary->p95;
  change->figures[side][DS_FIGURE_P99] = summary->p99;
  change->figures[side][DS_FIGURE_MEAN] = summary->mean;
  change->figures[side][DS_FIGURE_MAXIMUM] = summary->maximum;
  return TRUE;
}

static gboolean
add_counters(DsRunComparison *self, guint side, GCancellable *cancellable, GError **error)
{
  const DsRunInfo *run = self->runs[side]->run, *first = self->runs[0]->run;

  for (guint i = 0; run && i < ds_catalogue_get_length(run); i++) {
    DsCounterChange change = {.counter = ds_catalogue_get(run, i)};

    if (side > 0 && first && ds_run_info_find_counter(first, change.counter.id) >= 0)
      continue;
    if (!measure(&change, 0, self->runs[0], cancellable, error) ||
        !measure(&change, 1, self->runs[1], cancellable, error))
      return FALSE;
    if (change.frames[0] > 0 || change.frames[1] > 0)
      g_array_append_val(self->counters, change);
  }
  return TRUE;
}

DsRunComparison *
ds_run_comparison_new_for_runs(DsRunSnapshot *a, DsRunSnapshot *b, GCancellable *cancellable,
                               GError **error)
{
  g_autoptr(DsRunComparison) self = g_atomic_rc_box_new0(DsRunComparison);

  self->counters = g_array_new(FALSE, FALSE, sizeof(DsCounterChange));
  self->runs[0] = ds_run_snapshot_ref(a);
  self->runs[1] = ds_run_snapshot_ref(b);
  if (!add_counters(self, 0, cancellable, error) || !add_counters(self, 1, cancellable, error))
    return NULL;
  return g_steal_pointer(&self);
}

DsRunComparison *
ds_run_comparison_new(DsSession *a, guint capture_a, DsSession *b, guint capture_b,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr(DsRunSnapshot) first = ds_run_snapshot_read(a, (DsRunSource){0}, capture_a, error);
  g_autoptr(DsRunSnapshot) second =
      first ? ds_run_snapshot_read(b, (DsRunSource){0}, capture_b, error) : NULL;

  return second ? ds_run_comparison_new_for_runs(first, second, cancellable, error) : NULL;
}

gboolean
ds_run_comparison_is_one_run(const DsRunComparison *self)
{
  const DsRunSnapshot *a = self->runs[0], *b = self->runs[1];
  return a->run && b->run && g_strcmp0(a->run->uuid, b->run->uuid) == 0 &&
         a->source.surface == b->source.surface;
}

DsRunComparison *
ds_run_comparison_ref(DsRunComparison *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_comparison(gpointer data)
{
  DsRunComparison *self = data;

  g_array_unref(self->counters);
  g_clear_pointer(&self->runs[0], ds_run_snapshot_unref);
  g_clear_pointer(&self->runs[1], ds_run_snapshot_unref);
}

void
ds_run_comparison_unref(DsRunComparison *self)
{
  g_atomic_rc_box_release_full(self, clear_comparison);
}

const DsCounterChange *
ds_run_comparison_find(const DsRunComparison *self, const char *id)
{
  for (guint i = 0; i < self->counters->len; i++)
    if (g_str_equal(g_array_index(self->counters, DsCounterChange, i).counter.id, id))
      return &g_array_index(self->counters, DsCounterChange, i);
  return NULL;
}

DsTimeline *
ds_run_comparison_read_line(const DsRunComparison *self, guint side, const DsCounterChange *change,
                            guint columns, GError **error)
{
  const DsRunSnapshot *run = self->runs[side];

  if (change->frames[side] == 0)
    return ds_timeline_new();

  const double start = run->surface->first_time;
  const gboolean is_time = g_str_equal(change->counter.category, "time");
  DsTimeline *line = ds_run_snapshot_read_line(run, change->counter.id, FALSE, start,
                                               run->surface->last_time, columns, error);
  if (!line)
    return NULL;

  line->summary = (DsSummary){0};
  for (guint i = 0; i < line->points->len; i++) {
    DsTimelinePoint *point = &g_array_index(line->points, DsTimelinePoint, i);

    point->time -= start;
    if (is_time && i == 0)
      point->mean = NAN;
    if (!isnan(point->mean))
      ds_summary_merge(&line->summary, &(DsSummary){1, point->min, point->max, point->mean});
  }
  return line;
}

char *
ds_counter_change_format(const DsCounterChange *self, DsFigure figure)
{
  const double a = self->figures[0][figure], b = self->figures[1][figure];
  const char *sign = b > a ? "+" : "−";

  if (isnan(a) || isnan(b))
    return g_strdup("—");
  if (a == b)
    return g_strdup("0 %");
  if (a != 0)
    return g_strdup_printf("%s%.1f %%", sign, 100 * fabs((b - a) / a));

  g_autofree char *amount = ds_series_format(fabs(b), self->counter.unit);
  return g_strconcat(sign, amount, NULL);
}

DsBudget *
ds_budget_parse(const char *text, GError **error)
{
  g_autoptr(DsBudget) self = g_new0(DsBudget, 1);
  const char *limit = strrchr(text, '=');
  char *end = NULL;

  if (limit && limit > text) {
    self->id = g_strndup(text, (gsize)(limit++ - text));
    self->growth = *limit == '+' || *limit == '-';
    self->amount = g_ascii_strtod(limit, &end);
    self->percent = self->growth && end > limit && *end == '%';
  }
  if (!end || end == limit || end[self->percent ? 1 : 0] != '\0' || !isfinite(self->amount)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("“%s” is not a budget such as frame_time:p95=+10%%, draw_calls=+0 or "
                  "frame_time=16.7"),
                text);
    return NULL;
  }

  /* A program's own counter may have a colon in its id. */
  char *colon = strrchr(self->id, ':');
  for (DsFigure figure = 0; colon && figure < DS_N_FIGURES; figure++) {
    if (g_str_equal(colon + 1, figure_ids[figure])) {
      self->figure = figure;
      *colon = '\0';
    }
  }
  return g_steal_pointer(&self);
}

gboolean
ds_budget_check(DsBudget *self, const DsRunComparison *runs, GError **error)
{
  self->change = ds_run_comparison_find(runs, self->id);
  if (!self->change && strchr(self->id, ':')) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("“%s” is neither a counter, nor one followed by :median, :p95, :p99, :mean or "
                  ":max"),
                self->id);
    return FALSE;
  }
  if (!self->change || self->change->frames[1] == 0 ||
      (self->growth && self->change->frames[0] == 0)) {
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                _("The counter “%s” was not measured in %s, so its budget cannot be checked"),
                self->id, self->change && self->change->frames[1] ? "A" : "B");
    return FALSE;
  }

  const double base = self->growth ? self->change->figures[0][self->figure] : 0;
  self->limit = base + (self->percent ? fabs(base) * self->amount / 100 : self->amount);
  self->exceeded = self->change->figures[1][self->figure] > self->limit;
  return TRUE;
}

void
ds_budget_free(DsBudget *self)
{
  g_free(self->id);
  g_free(self);
}
