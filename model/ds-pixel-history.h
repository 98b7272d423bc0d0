/* The events that changed one pixel. */
#pragma once

#include "model/ds-image.h"

G_BEGIN_DECLS

typedef struct {
  guint event;
  DsPixel before, after; /* `before` has no channels if it was not recorded */
  /* Less than `event` if the pixel was not read after each event: any from here on may be why. */
  guint first_event;
} DsPixelChange;

/* Returns the DsPixelChanges up to and including the moment of `ref`, in order. For the whole
 * frame, pass the last event. Blocks. */
GArray *ds_pixel_history(DsCapture *capture, const DsImageRef *ref, guint x, guint y,
                         GError **error);

/* An image of that one pixel, read from its tile alone. Blocks. */
DsImage *ds_pixel_read(DsCapture *capture, const DsImageRef *ref, guint x, guint y, GError **error);

G_END_DECLS
