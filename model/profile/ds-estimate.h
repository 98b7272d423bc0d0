/* What a few noisy samples say about a quantity. Samples that are not finite are ignored. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* With no samples all three are NaN, and with one the interval is infinite. */
typedef struct {
  double value, low, high;
  guint count;
} DsEstimate;

typedef enum {
  DS_CONFIDENCE_95,
  DS_CONFIDENCE_99,
} DsConfidence;

/* The 20 % trimmed mean, with Tukey and McLaughlin's two-sided interval. From five samples up, an
 * outlier at either end moves neither. */
DsEstimate ds_estimate_mean(const double *samples, guint count, DsConfidence confidence);

/* The median, between the lower and the upper quartile. */
DsEstimate ds_estimate_quartiles(const double *samples, guint count);

G_END_DECLS
