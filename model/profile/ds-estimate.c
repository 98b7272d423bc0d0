#include "model/profile/ds-estimate.h"

#include <math.h>

#define TRIMMED_PART 5

static int
compare_doubles(gconstpointer a, gconstpointer b)
{
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static GArray *
sort_finite(const double *samples, guint count)
{
  GArray *sorted = g_array_sized_new(FALSE, FALSE, sizeof(double), count);

  for (guint i = 0; i < count; i++)
    if (isfinite(samples[i]))
      g_array_append_val(sorted, samples[i]);
  g_array_sort(sorted, compare_doubles);
  return sorted;
}

/* Student's t. Past the table, the first two terms of its expansion in 1 / freedom are within 1 %.
 */
static double
critical_value(guint freedom, DsConfidence confidence)
{
  static const double table[][6] = {
      [DS_CONFIDENCE_95] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447},
      [DS_CONFIDENCE_99] = {63.657, 9.925, 5.841, 4.604, 4.032, 3.707},
  };
  double z = confidence == DS_CONFIDENCE_95 ? 1.95996 : 2.57583;

  if (freedom <= G_N_ELEMENTS(table[0]))
    return table[confidence][freedom - 1];
  return z + (pow(z, 3) + z) / (4.0 * freedom) +
         (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96.0 * freedom * freedom);
}

DsEstimate
ds_estimate_mean(const double *samples, guint count, DsConfidence confidence)
{
  g_autoptr(GArray) sorted = sort_finite(samples, count);
  const double *values = (const double *)sorted->data;
  guint n = sorted->len, cut = n / TRIMMED_PART, kept = n - 2 * cut;
  double sum = 0, squares = 0;

  if (n < 2)
    return n ? (DsEstimate){values[0], -INFINITY, INFINITY, 1} : (DsEstimate){NAN, NAN, NAN, 0};
  for (guint i = cut; i < n - cut; i++)
    sum += values[i];

  double winsorized_mean = (sum + cut * (values[cut] + values[n - cut - 1])) / n;
  for (guint i = 0; i < n; i++)
    squares += pow(values[CLAMP(i, cut, n - cut - 1)] - winsorized_mean, 2);

  double margin = critical_value(kept - 1, confidence) * sqrt(squares / kept / (kept - 1));
  return (DsEstimate){sum / kept, sum / kept - margin, sum / kept + margin, n};
}

static double
quantile(GArray *sorted, double fraction)
{
  if (sorted->len == 0)
    return NAN;

  double position = fraction * (sorted->len - 1);
  double below = g_array_index(sorted, double, (guint)floor(position));
  double above = g_array_index(sorted, double, (guint)ceil(position));
  return below + (above - below) * (position - floor(position));
}

DsEstimate
ds_estimate_quartiles(const double *samples, guint count)
{
  g_autoptr(GArray) sorted = sort_finite(samples, count);
  return (DsEstimate){quantile(sorted, 0.5), quantile(sorted, 0.25), quantile(sorted, 0.75),
                      sorted->len};
}
