/* A session's runs at one moment, with one surface chosen to be shown. */
#pragma once

#include "model/ds-statistics.h"
#include "model/ds-timeline.h"

G_BEGIN_DECLS

typedef struct {
  guint run, surface; /* a run of 0 leaves the choice open */
} DsRunSource;

/* Reference counted and immutable, so it may be shared between threads. */
typedef struct {
  DsSession *session;
  GPtrArray *runs;
  GPtrArray *captures;
  GArray *sources; /* DsRunSource: every surface that has frames */

  /* Set only if there are any sources. */
  DsRunSource source;
  const DsRunInfo *run;
  const DsSurfaceInfo *surface;
  /* Means of the last two seconds of a live run, or else of all of it; NaN if not measured. */
  double rate, triangles, draws;
} DsRunSnapshot;

/* Chooses `wanted`, or else the surface of `capture` (if that is not 0), or else a live run, or
 * else the longest. Blocks. */
DsRunSnapshot *ds_run_snapshot_read(DsSession *session, DsRunSource wanted, guint capture,
                                    GError **error);
DsRunSnapshot *ds_run_snapshot_ref(DsRunSnapshot *self);
void ds_run_snapshot_unref(DsRunSnapshot *self);

/* Borrows from the snapshot. */
DsSpan ds_run_snapshot_get_span(const DsRunSnapshot *self, double from, double to);

/* One line of a graph; it has no points if the run has no such counter. As a percentage, a time is
 * its share of the frame time, and any other value its share of its peak in the run. Blocks. */
DsTimeline *ds_run_snapshot_read_line(const DsRunSnapshot *self, const char *id, gboolean percent,
                                      double from, double to, guint columns, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsRunSnapshot, ds_run_snapshot_unref)

G_END_DECLS
