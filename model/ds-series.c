#include "model/ds-series.h"

#include <math.h>
#include <stdlib.h>

static int
compare_doubles(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Interpolates between the two nearest ranks. */
static double
percentile(const double *sorted, gsize count, double fraction)
{
  double rank = fraction * (double)(count - 1);
  gsize below = (gsize)rank;
  return below + 1 < count
             ? sorted[below] + (sorted[below + 1] - sorted[below]) * (rank - (double)below)
             : sorted[below];
}

DsSeriesSummary
ds_series_summarize(const double *values, gsize n_values)
{
  g_autofree double *sorted = g_new(double, n_values + 1);
  gsize count = 0;
  double sum = 0;

  for (gsize i = 0; i < n_values; i++) {
    if (!isnan(values[i])) {
      sorted[count++] = values[i];
      sum += values[i];
    }
  }
  if (count == 0)
    return (DsSeriesSummary){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};

  double last = sorted[count - 1];
  qsort(sorted, count, sizeof *sorted, compare_doubles);

  gsize n_highest = MAX(count / 100, 1);
  double highest = 0;
  for (gsize i = count - n_highest; i < count; i++)
    highest += sorted[i];
  return (DsSeriesSummary){
      .count = count,
      .minimum = sorted[0],
      .maximum = sorted[count - 1],
      .mean = sum / (double)count,
      .median = percentile(sorted, count, 0.5),
      .p95 = percentile(sorted, count, 0.95),
      .p99 = percentile(sorted, count, 0.99),
      .last = last,
      .highest_percent = highest / (double)n_highest,
  };
}

double
ds_series_round_up(double value)
{
  if (!(value > 0) || !isfinite(value))
    return 1;
  double power = pow(10, floor(log10(value)));
  return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

char *
ds_series_format(double value, const char *unit)
{
  static const char *const prefixes[] = {"", "k", "M", "G", "T"};
  static const char *const measures[] = {"ms", "s", "%", "Hz", "fps", NULL};
  const gboolean bytes = g_strcmp0(unit, "bytes") == 0,
                 measure = unit && g_strv_contains(measures, unit);
  guint prefix = 0;

  if (!isfinite(value))
    return g_strdup("—");
  if (g_strcmp0(unit, "ms") == 0 && fabs(value) >= 10000)
    return ds_series_format(value / 1000, "s");
  if (!measure && (bytes || fabs(value) >= 10000))
    for (; fabs(value) >= 999.5 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
      value /= 1000;

  int decimals = value == round(value) || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
  const char *suffix = bytes ? "B" : measure ? unit : "";
  return g_strdup_printf("%.*f%s%s%s", decimals, value, prefix || *suffix ? " " : "",
                         prefixes[prefix], suffix);
}
