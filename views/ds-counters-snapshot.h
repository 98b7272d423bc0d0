/* All that the counters panel shows at one moment, read from the session in one go. */
#pragma once

#include "views/ds-chart-layers.h"

G_BEGIN_DECLS

#define DS_MAX_GRAPHS 12

typedef struct {
  guint run, surface; /* a run of 0 leaves the choice open */
} DsCounterSource;

typedef struct {
  DsSession *session;
  DsCounterSource source;
  guint capture;  /* the one on view, or 0; its run is shown if the choice is open */
  double seconds; /* how far back from the end; 0 for all; negative to suit the run */
  guint columns;
  guint n_counters;
  guint counters[DS_MAX_GRAPHS]; /* positions */
} DsCountersQuery;

typedef struct {
  GPtrArray *runs;
  GArray *sources;      /* DsCounterSource: every surface that has frames */
  guint chosen;         /* among `sources`; the rest is set only if there are any */
  const DsRunInfo *run; /* one of `runs` */
  double from, to;
  gboolean scrolls;                     /* the span follows a live run */
  GArray *marks;                        /* DsChartMark: the run's captures */
  DsTimeline *timelines[DS_MAX_GRAPHS]; /* NULL for a position that the run does not have */
} DsCountersSnapshot;

/* Blocks. */
DsCountersSnapshot *ds_counters_snapshot_read(const DsCountersQuery *query, GError **error);
void ds_counters_snapshot_free(DsCountersSnapshot *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsCountersSnapshot, ds_counters_snapshot_free)

G_END_DECLS
