/* Counters over time, reduced to what a graph or a status line can show. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

/* One frame, or the frames of one column of a graph. A point whose `mean` is NaN is a gap. */
typedef struct {
  double time;
  guint64 frame; /* 0 if it stands for several */
  double min, max, mean;
} DsTimelinePoint;

typedef struct {
  GArray *points;    /* DsTimelinePoint, by time */
  DsSummary summary; /* of all the points */
} DsTimeline;

DsTimeline *ds_timeline_new(void);

/* Gives about `columns` points at most for a span of time, so its cost does not grow with the span.
 * Columns keep their place in time as the span slides. Blocks. */
DsTimeline *ds_timeline_read(DsSession *session, const DsRunInfo *run, const DsSeries *series,
                             double from, double to, guint columns, GError **error);
void ds_timeline_free(DsTimeline *self);

/* The point nearest in time, and the last that was measured; NULL if there is none. */
const DsTimelinePoint *ds_timeline_find(const DsTimeline *self, double time);
const DsTimelinePoint *ds_timeline_get_last(const DsTimeline *self);

/* Such as "1:05" or "1:02:03", with as many decimals as tell apart times that are `step` apart. */
char *ds_timeline_format_time(double seconds, double step);

/* A counter's mean, and the frames per second: over the last two seconds of a live run, and
 * otherwise over all of it. NaN if it was not measured. They block. */
double ds_surface_read_mean(DsSession *session, const DsRunInfo *run, const DsSurfaceInfo *surface,
                            const char *id);
double ds_surface_read_rate(DsSession *session, const DsRunInfo *run, const DsSurfaceInfo *surface);

/* The main surface of the run that is being recorded, or else of the session's main run. Figures
 * are NaN where they were not measured. */
typedef struct {
  guint64 frames;
  double seconds;
  gboolean recent; /* the means are of the last two seconds, and not of the whole run */
  double rate, draws, primitives;
  char *renderer; /* may be NULL */
} DsRunOverview;

/* Blocks. */
DsRunOverview *ds_run_overview_read(DsSession *session, GError **error);
void ds_run_overview_free(DsRunOverview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsTimeline, ds_timeline_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsRunOverview, ds_run_overview_free)

G_END_DECLS
