/* Writes pictures as PNG and OpenEXR files. */
#pragma once

#include "model/ds-display.h"

G_BEGIN_DECLS

/* The stored values: 8-bit formats byte for byte, and others in 16 bits, held to 0 to 1. */
GBytes *ds_image_encode_png(const DsImage *image, GError **error);
/* The stored values as 32-bit floats. */
GBytes *ds_image_encode_exr(const DsImage *image, GError **error);
/* What the screen shows. */
GBytes *ds_bitmap_encode_png(const DsBitmap *bitmap, GError **error);

/* OpenEXR if the name ends in ".exr", and else PNG. A failure leaves an old file whole. Blocks. */
gboolean ds_image_save(const DsImage *image, GFile *file, GError **error);
gboolean ds_bitmap_save(const DsBitmap *bitmap, GFile *file, GError **error);

G_END_DECLS
