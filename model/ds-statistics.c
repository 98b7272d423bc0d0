#include "model/ds-statistics.h"

#include <math.h>

#define SLICE_FRAMES 4096
#define MAX_SLICES 100000

static DsSpan
clamp_span(const DsSpan *span)
{
  DsSpan clamped = *span;

  clamped.from = fmax(span->from, span->surface->first_time);
  clamped.to = fmin(span->to, span->surface->last_time);
  return clamped;
}

gboolean
ds_span_visit(const DsSpan *span, guint counter, DsSampleFunc func, gpointer data,
              GCancellable *cancellable, GError **error)
{
  const DsSurfaceInfo *surface = span->surface;
  DsSeries series = {span->run->number, surface->surface, counter};
  DsSpan rest = clamp_span(span);
  double slices = CLAMP((double)surface->frames / SLICE_FRAMES, 1, MAX_SLICES);
  double step = fmax((surface->last_time - surface->first_time) / slices, 0.001);

  for (guint slice = 0; rest.from <= rest.to; slice++) {
    double end = slice < MAX_SLICES ? fmin(rest.from + step, rest.to) : rest.to;
    g_autoptr(GArray) samples = NULL;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    samples = ds_session_read_samples(span->session, &series, rest.from, end, error);
    if (samples == NULL)
      return FALSE;
    for (guint i = 0; i < samples->len; i++)
      if (isfinite(g_array_index(samples, DsSample, i).value))
        func(&g_array_index(samples, DsSample, i), data);
    if (end >= rest.to)
      break;
    rest.from = nextafter(end, INFINITY);
  }
  return TRUE;
}

static void
collect(const DsSample *sample, gpointer values)
{
  g_array_append_vals(values, &sample->value, 1);
}

static void
fill_bins(DsStatistics *self, GArray *values)
{
  const DsSeriesSummary *summary = &self->summary;
  double reach = summary->maximum - summary->minimum;

  if (summary->p99 > summary->minimum)
    reach = fmin(reach, 2 * (summary->p99 - summary->minimum));
  self->bin_width = reach / DS_STATISTICS_BINS;
  for (guint i = 0; i < values->len; i++) {
    double bin =
        reach > 0 ? (g_array_index(values, double, i) - summary->minimum) / self->bin_width : 0;

    self->bins[(guint)fmin(bin, DS_STATISTICS_BINS - 1)]++;
  }
}

gboolean
ds_statistics_read(DsStatistics *self, const DsSpan *span, const DsCounterInfo *counter,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
  gboolean is_frame_time = g_str_equal(counter->id, "frame_time");
  DsSpan counted = *span;

  if (is_frame_time || g_str_equal(counter->category, "time"))
    counted.from = fmax(span->from, nextafter(span->surface->first_time, INFINITY));
  if (!ds_span_visit(&counted, counter->position, collect, values, cancellable, error))
    return FALSE;
  *self = (DsStatistics){.summary = ds_series_summarize((double *)values->data, values->len)};
  self->rate = is_frame_time ? 1000 / self->summary.mean : NAN;
  self->low_rate = is_frame_time ? 1000 / self->summary.highest_percent : NAN;
  fill_bins(self, values);
  return TRUE;
}

GArray *
ds_totals_read(const DsSpan *span, const char *category, GError **error)
{
  g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(DsTotal));
  DsSpan clamped = clamp_span(span);

  for (guint i = 0; i < ds_catalogue_get_length(span->run); i++) {
    DsTotal total = {.counter = ds_catalogue_get(span->run, i)};
    DsSeries series = {span->run->number, span->surface->surface, i};

    if (!g_str_equal(total.counter.category, category))
      continue;
    if (!ds_session_summarize(span->session, &series, clamped.from, clamped.to, &total.summary, 1,
                              error))
      return NULL;
    g_array_append_val(totals, total);
  }
  return g_steal_pointer(&totals);
}
