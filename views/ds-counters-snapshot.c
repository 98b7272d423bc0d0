#include "views/ds-counters-snapshot.h"

#define LIVE_SECONDS 30

static void
list_sources(DsCountersSnapshot *self)
{
  for (guint i = 0; i < self->runs->len; i++) {
    const DsRunInfo *run = self->runs->pdata[i];

    for (guint j = 0; j < run->surfaces->len; j++) {
      DsCounterSource source = {i + 1, g_array_index(run->surfaces, DsSurfaceInfo, j).surface};

      g_array_append_val(self->sources, source);
    }
  }
}

/* The user's choice, else the capture's surface, else a live run, else the longest. */
static guint
choose_source(DsCountersSnapshot *self, DsCounterSource wanted)
{
  guint chosen = 0;
  const DsRunInfo *best = NULL;

  for (guint i = 0; i < self->sources->len; i++) {
    const DsCounterSource *source = &g_array_index(self->sources, DsCounterSource, i);
    const DsRunInfo *run = self->runs->pdata[source->run - 1];

    if (source->run == wanted.run && source->surface == wanted.surface)
      return i;
    if (best == NULL || run->live > best->live ||
        (run->live == best->live && run->frames > best->frames)) {
      best = run;
      chosen = i;
    }
  }
  return chosen;
}

static void
choose_span(DsCountersSnapshot *self, double seconds)
{
  if (seconds < 0)
    seconds = self->run->live ? LIVE_SECONDS : 0;
  self->scrolls = self->run->live && seconds > 0;
  self->to = MAX(self->run->seconds, 0.001);
  self->from = seconds > 0 ? MAX(self->to - seconds, 0) : 0;
  if (self->scrolls)
    self->to = self->from + seconds;
}

static void
list_marks(DsCountersSnapshot *self, GPtrArray *captures, guint current)
{
  for (guint i = 0; i < captures->len; i++) {
    const DsCaptureInfo *capture = captures->pdata[i];
    DsChartMark mark = {capture->time, capture->number, capture->number == current};

    if (capture->run == self->run->number && !capture->live)
      g_array_append_val(self->marks, mark);
  }
}

static gboolean
read_timelines(DsCountersSnapshot *self, const DsCountersQuery *query, GError **error)
{
  const DsCounterSource *source = &g_array_index(self->sources, DsCounterSource, self->chosen);

  /* A scrolling graph runs a little behind the newest sample. */
  double from = self->from - (self->scrolls ? (self->to - self->from) / 10 : 0);

  for (guint i = 0; i < query->n_counters; i++) {
    DsSeries series = {source->run, source->surface, query->counters[i]};

    if (series.counter >= ds_value_get_n_children(self->run->counters))
      continue;
    self->timelines[i] =
        ds_timeline_read(query->session, self->run, &series, from, self->to, query->columns, error);
    if (self->timelines[i] == NULL)
      return FALSE;
  }
  return TRUE;
}

DsCountersSnapshot *
ds_counters_snapshot_read(const DsCountersQuery *query, GError **error)
{
  g_autoptr(DsCountersSnapshot) self = g_new0(DsCountersSnapshot, 1);
  g_autoptr(GPtrArray) captures = NULL;
  DsCounterSource wanted = query->source;

  self->sources = g_array_new(FALSE, FALSE, sizeof(DsCounterSource));
  self->marks = g_array_new(FALSE, FALSE, sizeof(DsChartMark));
  self->runs = ds_session_list_runs(query->session, error);
  captures = self->runs != NULL ? ds_session_list_captures(query->session, error) : NULL;
  if (captures == NULL)
    return NULL;
  list_sources(self);
  if (self->sources->len == 0)
    return g_steal_pointer(&self);

  if (wanted.run == 0 && query->capture > 0 && query->capture <= captures->len) {
    const DsCaptureInfo *capture = captures->pdata[query->capture - 1];

    wanted = (DsCounterSource){capture->run, capture->surface};
  }
  self->chosen = choose_source(self, wanted);
  self->run =
      self->runs->pdata[g_array_index(self->sources, DsCounterSource, self->chosen).run - 1];
  choose_span(self, query->seconds);
  list_marks(self, captures, query->capture);
  return read_timelines(self, query, error) ? g_steal_pointer(&self) : NULL;
}

void
ds_counters_snapshot_free(DsCountersSnapshot *self)
{
  for (guint i = 0; i < DS_MAX_GRAPHS; i++)
    g_clear_pointer(&self->timelines[i], ds_timeline_free);
  g_clear_pointer(&self->runs, g_ptr_array_unref);
  g_array_unref(self->sources);
  g_array_unref(self->marks);
  g_free(self);
}
