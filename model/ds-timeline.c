#include "model/ds-timeline.h"

#include <math.h>

#define RECENT_SECONDS 2.0
#define MAX_SECONDS 1e9

static void
add_gap(DsTimeline *self, double time, guint64 frame)
{
  DsTimelinePoint gap = {time, frame, NAN, NAN, NAN};

  g_array_append_val(self->points, gap);
}

static void
add_point(DsTimeline *self, double time, guint64 frame, const DsSummary *summary)
{
  DsTimelinePoint point = {time, frame, summary->min, summary->max,
                           summary->sum / (double)summary->count};

  if (!isfinite(point.mean) || !isfinite(point.min) || !isfinite(point.max)) {
    add_gap(self, time, frame);
    return;
  }
  g_array_append_val(self->points, point);
  ds_summary_merge(&self->summary, summary);
}

/* With several surfaces, the frames of one are not numbered consecutively. */
static void
add_samples(DsTimeline *self, GArray *samples, gboolean consecutive)
{
  for (guint i = 0; i < samples->len; i++) {
    const DsSample *sample = &g_array_index(samples, DsSample, i);

    if (consecutive && i > 0 && sample->frame != sample[-1].frame + 1)
      add_gap(self, (sample[-1].time + sample->time) / 2, 0);
    add_point(self, sample->time, sample->frame,
              &(DsSummary){1, sample->value, sample->value, sample->value});
  }
}

static double
estimate_frames(const DsRunInfo *run, guint surface, double span)
{
  for (guint i = 0; i < run->surfaces->len; i++) {
    const DsSurfaceInfo *info = &g_array_index(run->surfaces, DsSurfaceInfo, i);

    if (info->surface == surface)
      return fmin((double)info->frames, ds_surface_info_get_rate(info) * span);
  }
  return 0;
}

DsTimeline *
ds_timeline_new(void)
{
  DsTimeline *self = g_new0(DsTimeline, 1);

  self->points = g_array_new(FALSE, FALSE, sizeof(DsTimelinePoint));
  return self;
}

DsTimeline *
ds_timeline_read(DsSession *session, const DsRunInfo *run, const DsSeries *series, double from,
                 double to, guint columns, GError **error)
{
  g_autoptr(DsTimeline) self = ds_timeline_new();
  double width = exp2(ceil(log2((to - from) / MAX(columns, 1))));
  double start = floor(from / width) * width;
  guint count = MAX(columns, 1) + 2;
  g_autofree DsSummary *buckets = g_new0(DsSummary, count);
  guint64 measured = 0;

  if (!isfinite(start) || !isfinite(start + width * count) || !(width > 0))
    return g_steal_pointer(&self);
  if (!ds_session_summarize(session, series, start, start + width * count, buckets, count, error))
    return NULL;
  for (guint i = 0; i < count && start + width * i <= to; i++)
    measured += buckets[i].count;

  /* A counter that was seldom measured has few values among very many frames. */
  if (measured <= 2ULL * count && estimate_frames(run, series->surface, to - from) <= 8.0 * count) {
    g_autoptr(GArray) samples = ds_session_read_samples(session, series, from, to, error);

    if (samples == NULL)
      return NULL;
    add_samples(self, samples, run->surfaces->len == 1);
  } else {
    for (guint i = 0; i < count && start + width * i <= to; i++)
      add_point(self, start + width * (i + 0.5), 0, &buckets[i]);
  }
  return g_steal_pointer(&self);
}

void
ds_timeline_free(DsTimeline *self)
{
  g_clear_pointer(&self->points, g_array_unref);
  g_free(self);
}

const DsTimelinePoint *
ds_timeline_find(const DsTimeline *self, double time)
{
  const DsTimelinePoint *best = NULL;

  for (guint i = 0; i < self->points->len; i++) {
    const DsTimelinePoint *point = &g_array_index(self->points, DsTimelinePoint, i);

    if (best == NULL || fabs(point->time - time) < fabs(best->time - time))
      best = point;
  }
  return best;
}

const DsTimelinePoint *
ds_timeline_get_last(const DsTimeline *self)
{
  for (guint i = self->points->len; i-- > 0;)
    if (!isnan(g_array_index(self->points, DsTimelinePoint, i).mean))
      return &g_array_index(self->points, DsTimelinePoint, i);
  return NULL;
}

char *
ds_timeline_format_time(double seconds, double step)
{
  int decimals = (int)fmin(fmax(ceil(-log10(step) - 1e-9), 0), 3);
  double scale = pow(10, decimals);
  double rounded = round(fmin(fmax(seconds, 0), MAX_SECONDS) * scale) / scale;
  int minutes = (int)(rounded / 60);
  int width = decimals > 0 ? decimals + 3 : 2;

  if (minutes >= 60)
    return g_strdup_printf("%d:%02d:%0*.*f", minutes / 60, minutes % 60, width, decimals,
                           fmod(rounded, 60));
  return g_strdup_printf("%d:%0*.*f", minutes, width, decimals, fmod(rounded, 60));
}

double
ds_surface_read_mean(DsSession *session, const DsRunInfo *run, const DsSurfaceInfo *surface,
                     const char *id)
{
  double from = run->live ? surface->last_time - RECENT_SECONDS : 0;
  int counter = ds_run_info_find_counter(run, id);
  DsSeries series = {run->number, surface->surface, (guint)counter};
  DsSummary summary = {0};

  if (counter < 0 ||
      !ds_session_summarize(session, &series, from, surface->last_time + 1, &summary, 1, NULL) ||
      summary.count == 0)
    return NAN;
  return summary.sum / (double)summary.count;
}

double
ds_surface_read_rate(DsSession *session, const DsRunInfo *run, const DsSurfaceInfo *surface)
{
  return run->live ? 1000 / ds_surface_read_mean(session, run, surface, "frame_time")
                   : ds_surface_info_get_rate(surface);
}

static DsRunInfo *
read_main_run(DsSession *session, GError **error)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(session, error);

  if (runs == NULL)
    return NULL;
  for (guint i = runs->len; i-- > 0;) {
    const DsRunInfo *run = runs->pdata[i];

    if (run->live && run->frames > 0)
      return g_ptr_array_steal_index(runs, i);
  }
  return ds_session_get_run(session, 0, error);
}

DsRunOverview *
ds_run_overview_read(DsSession *session, GError **error)
{
  g_autoptr(DsRunInfo) run = read_main_run(session, error);
  DsRunOverview *self;

  if (run == NULL)
    return NULL;
  self = g_new(DsRunOverview, 1);
  *self = (DsRunOverview){run->frames, run->seconds, run->live, NAN, NAN, NAN, NULL};
  if (run->contexts->len > 0)
    self->renderer =
        g_strdup(ds_value_get_string(run->contexts->pdata[run->contexts->len - 1], "renderer"));
  if (run->surfaces->len > 0) {
    const DsSurfaceInfo *surface = &g_array_index(run->surfaces, DsSurfaceInfo, 0);

    self->rate = ds_surface_read_rate(session, run, surface);
    self->draws = ds_surface_read_mean(session, run, surface, "draw_calls");
    self->primitives = ds_surface_read_mean(session, run, surface, "primitives");
  }
  return self;
}

void
ds_run_overview_free(DsRunOverview *self)
{
  g_free(self->renderer);
  g_free(self);
}
