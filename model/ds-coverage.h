/* Where a draw's primitives fall, worked out from its recorded vertices. */
#pragma once

#include "model/ds-capture.h"

typedef struct {
  guint n_primitives;
  guint n_outside; /* wholly beyond one side of the view volume */
  guint n_culled;  /* of the rest */
  /* A pixel that the draw certainly covers, with the nearest depth that it has there. */
  gboolean has_pixel;
  guint x, y;
  double depth;
} DsCoverage;

/* Looks for the pixel within `area` of a target `height` pixels high. False if the positions cannot
 * be worked out for certain, or there are too many. Blocks. */
gboolean ds_coverage_find(DsCapture *capture, DsValue *state, const DsRect *area, guint height,
                          DsCoverage *coverage);
