/* Whether the event of one row has different results on the two sides, and why. */
#pragma once

#include "model/compare/ds-first-difference.h"

/* Sets `output`, `n_pixels` and the pixel, and returns true, if the row's results differ.
 * Sets `damaged` if some of its pixels could not be read. */
gboolean ds_outputs_differ(DsComparison *comparison, const DsComparisonRow *row,
                           DsFirstDifference *result, gboolean *damaged);

/* Sets the cause and the explanation of a result that has a row. */
void ds_first_difference_explain(DsFirstDifference *self, DsComparison *comparison);

/* Whether a pixel of A's image differs from the one at the same place in B's. False if either
 * cannot be read. */
gboolean ds_pixels_differ(DsComparison *comparison, const DsImageRef images[2], guint x, guint y);
