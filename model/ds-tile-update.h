/* Brings the pixels of a plane from one moment to another, on several threads if that is far. */
#pragma once

#include "model/ds-plane.h"

/* Decodes each tile whose entry in `versions` is not the one `wanted`. Even after a failure,
 * `versions` says what `pixels` holds. Blocks. */
gboolean ds_tiles_update(DsTileDecoder *decoder, DsCapture *capture, const DsPlaneView *view,
                         guint8 *pixels, DsTileVersion *versions, const DsTileVersion *wanted,
                         GError **error);
