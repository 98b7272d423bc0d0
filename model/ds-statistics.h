/* What counters did over a span of time. Every function blocks. */
#pragma once

#include "model/ds-catalogue.h"
#include "model/ds-series.h"

G_BEGIN_DECLS

/* The frames of one surface that ended between two times, inclusive. They may be infinite. */
typedef struct {
  DsSession *session;
  const DsRunInfo *run;
  const DsSurfaceInfo *surface;
  double from, to;
} DsSpan;

typedef void (*DsSampleFunc)(const DsSample *sample, gpointer data);

/* Visits the measured samples in order, a few thousand at a time, so that neither memory nor the
 * session is tied up by a long run. */
gboolean ds_span_visit(const DsSpan *span, guint counter, DsSampleFunc func, gpointer data,
                       GCancellable *cancellable, GError **error);

#define DS_STATISTICS_BINS 24

/* Figures are NaN if nothing was measured. */
typedef struct {
  DsSeriesSummary summary;
  /* Bins of one width from the minimum. The last also holds any outliers beyond it. */
  double bin_width;
  guint64 bins[DS_STATISTICS_BINS];
  /* Of `frame_time` alone: frames per second, over all frames and over the slowest 1 %. */
  double rate, low_rate;
} DsStatistics;

/* Times leave out the surface's first frame, which includes the program's start-up. */
gboolean ds_statistics_read(DsStatistics *self, const DsSpan *span, const DsCounterInfo *counter,
                            GCancellable *cancellable, GError **error);

typedef struct {
  DsCounterInfo counter;
  DsSummary summary;
} DsTotal;

/* A DsTotal for each counter of a category, at a cost that does not grow with the span. Those of
 * "batches" are the batch-size histogram. */
GArray *ds_totals_read(const DsSpan *span, const char *category, GError **error);

G_END_DECLS
