/* What a frame shows in the end, read without loading its capture. */
#pragma once

#include "model/ds-image.h"

G_BEGIN_DECLS

/* The picture that ds_capture_get_final_image() names, from the last event alone and the newest
 * version of each tile, so the number of draws before them does not matter. Capture 0 is the last.
 *
 * NULL if that does not settle it, as when the event was not read back, or if it cannot be read.
 * The loaded capture then has the picture or the reason. Blocks. */
DsImage *ds_final_image_peek(DsSession *session, guint number);

G_END_DECLS
