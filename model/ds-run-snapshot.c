#include "model/ds-run-snapshot.h"

#include <math.h>

static void
choose_source(DsRunSnapshot *self, DsRunSource wanted)
{
  gboolean found = FALSE;

  for (guint i = 0; i < self->runs->len; i++) {
    const DsRunInfo *run = self->runs->pdata[i];

    for (guint j = 0; j < run->surfaces->len; j++) {
      const DsSurfaceInfo *surface = &g_array_index(run->surfaces, DsSurfaceInfo, j);
      DsRunSource source = {run->number, surface->surface};
      const DsRunInfo *best = self->run;
      gboolean is_wanted = source.run == wanted.run && source.surface == wanted.surface;

      g_array_append_val(self->sources, source);
      if (is_wanted || best == NULL ||
          (!found &&
           (run->live > best->live || (run->live == best->live && run->frames > best->frames)))) {
        self->source = source;
        self->run = run;
        self->surface = surface;
      }
      found = found || is_wanted;
    }
  }
}

DsRunSnapshot *
ds_run_snapshot_read(DsSession *session, DsRunSource wanted, guint capture, GError **error)
{
  g_autoptr(DsRunSnapshot) self = g_atomic_rc_box_new0(DsRunSnapshot);

  self->session = g_object_ref(session);
  self->sources = g_array_new(FALSE, FALSE, sizeof(DsRunSource));
  self->runs = ds_session_list_runs(session, error);
  self->captures = self->runs != NULL ? ds_session_list_captures(session, error) : NULL;
  if (self->captures == NULL)
    return NULL;
  if (wanted.run == 0 && capture > 0 && capture <= self->captures->len) {
    const DsCaptureInfo *info = self->captures->pdata[capture - 1];

    wanted = (DsRunSource){info->run, info->surface};
  }
  choose_source(self, wanted);
  if (self->run != NULL) {
    self->rate = ds_surface_read_rate(session, self->run, self->surface);
    self->triangles = ds_surface_read_mean(session, self->run, self->surface, "triangles");
    self->draws = ds_surface_read_mean(session, self->run, self->surface, "draw_calls");
  }
  return g_steal_pointer(&self);
}

DsRunSnapshot *
ds_run_snapshot_ref(DsRunSnapshot *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_snapshot(gpointer data)
{
  DsRunSnapshot *self = data;

  g_clear_pointer(&self->runs, g_ptr_array_unref);
  g_clear_pointer(&self->captures, g_ptr_array_unref);
  g_array_unref(self->sources);
  g_object_unref(self->session);
}

void
ds_run_snapshot_unref(DsRunSnapshot *self)
{
  g_atomic_rc_box_release_full(self, clear_snapshot);
}

DsSpan
ds_run_snapshot_get_span(const DsRunSnapshot *self, double from, double to)
{
  return (DsSpan){self->session, self->run, self->surface, from, to};
}

/* Each point becomes its share of the point of `wholes` at its time, or else of `whole`. */
static void
take_shares(DsTimeline *line, const DsTimeline *wholes, double whole)
{
  guint next = 0;

  line->summary = (DsSummary){0};
  for (guint i = 0; i < line->points->len; i++) {
    DsTimelinePoint *point = &g_array_index(line->points, DsTimelinePoint, i);
    double factor;

    for (; wholes != NULL && next < wholes->points->len &&
           g_array_index(wholes->points, DsTimelinePoint, next).time <= point->time;
         next++)
      whole = g_array_index(wholes->points, DsTimelinePoint, next).mean;
    factor = whole > 0 ? 100 / whole : whole == 0 && wholes == NULL ? 0 : NAN;
    point->mean *= factor;

    /* The extremes of several frames' times say nothing about the extremes of their shares. */
    point->min = wholes != NULL ? point->mean : point->min * factor;
    point->max = wholes != NULL ? point->mean : point->max * factor;
    if (!isnan(point->mean))
      ds_summary_merge(&line->summary, &(DsSummary){1, point->min, point->max, point->mean});
  }
}

DsTimeline *
ds_run_snapshot_read_line(const DsRunSnapshot *self, const char *id, gboolean percent, double from,
                          double to, guint columns, GError **error)
{
  DsSeries series = {self->source.run, self->source.surface, 0};
  g_autoptr(DsTimeline) line = NULL;
  g_autoptr(DsTimeline) wholes = NULL;
  DsSummary run = {0};
  DsCounterInfo counter;

  if (!ds_catalogue_find(self->run, id, &counter))
    return ds_timeline_new();
  series.counter = counter.position;
  line = ds_timeline_read(self->session, self->run, &series, from, to, columns, error);
  if (line == NULL || !percent || g_str_equal(counter.unit, "%"))
    return g_steal_pointer(&line);

  if (g_str_equal(counter.unit, "ms")) {
    wholes = ds_run_snapshot_read_line(self, "frame_time", FALSE, from, to, columns, error);
    if (wholes == NULL)
      return NULL;
  } else if (!ds_session_summarize(self->session, &series, 0, self->surface->last_time, &run, 1,
                                   error)) {
    return NULL;
  }
  take_shares(line, wholes, run.count > 0 ? run.max : NAN);
  return g_steal_pointer(&line);
}
