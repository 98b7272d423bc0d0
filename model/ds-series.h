/* Arithmetic for graphs of counters. NaN is a sample that was not measured, and is left out. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* All but `count` are NaN if nothing was measured. */
typedef struct {
  gsize count;
  double minimum, maximum, mean, median, p95, p99;
  double last;
  double highest_percent; /* the mean of the greatest 1 %, which is at least one value */
} DsSeriesSummary;

DsSeriesSummary ds_series_summarize(const double *values, gsize n_values);

/* The least of 1, 2 or 5 times a power of ten that is not below `value`: the top of an axis. */
double ds_series_round_up(double value);

/* Such as "16.7 ms", "1.20 M", "34.2 MB" (for the unit "bytes"), or "—" for NaN. A unit that only
 * names what is counted is left out. */
char *ds_series_format(double value, const char *unit);

G_END_DECLS
