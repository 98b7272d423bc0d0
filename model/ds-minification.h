/* Estimates whether a draw shrinks a texture, from its coordinates and the area that it changed. */
#pragma once

#include "model/ds-capture.h"

/* Whether an entry of the state's `textures` is sampled without mipmaps, although the draw clearly
 * packs many of its texels into each pixel. Render targets are never reported. Blocks. */
gboolean ds_minification_lacks_mipmaps(DsCapture *capture, const DsEvent *event, DsValue *state,
                                       DsValue *texture);
