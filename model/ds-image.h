/* The stored pixels of one picture, and the reader that builds them from a capture's tiles. */
#pragma once

#include "model/codec/ds-pixel-format.h"
#include "model/ds-capture.h"

G_BEGIN_DECLS

/* Reference counted and immutable. Rows run from the top. */
typedef struct {
  DsImageRef ref;
  guint width, height;
  DsPixelFormat format;
  gsize stride;
  guint8 *pixels;
  /* Why these are not exactly the device's pixels at that moment (approximate, undefined after an
   * invalidation, read only at the end of the pass…), or NULL. */
  char *note;
  gboolean stale;     /* it was written since these pixels were read */
  gboolean undefined; /* the program has invalidated it */
} DsImage;

/* As stored: 0 to 1 if normalised, and sRGB left encoded. */
typedef struct {
  guint n_channels;
  double value[4];
} DsPixel;

/* A black image for the caller to fill before sharing it. NULL if it is too large to hold. */
DsImage *ds_image_new(guint width, guint height, const DsPixelFormat *format, GError **error);
DsImage *ds_image_ref(DsImage *self);
void ds_image_unref(DsImage *self);

/* False outside the image. */
gboolean ds_image_get_pixel(const DsImage *self, guint x, guint y, DsPixel *pixel);
/* What a shader samples from a pixel of an sRGB format. */
DsPixel ds_pixel_to_linear(const DsPixel *pixel);
double ds_srgb_to_linear(double value);
/* Such as "0.502, 0.251, 0, 1", with enough digits to tell the format's values apart. */
char *ds_pixel_to_string(const DsPixel *pixel, const DsPixelFormat *format);

/* Keeps the last few images that it read, and decodes only the tiles that differ from them. It is
 * reference counted and may be shared between threads, which take turns. */
typedef struct _DsImageReader DsImageReader;

DsImageReader *ds_image_reader_new(DsCapture *capture);
DsImageReader *ds_image_reader_ref(DsImageReader *self);
void ds_image_reader_unref(DsImageReader *self);
DsCapture *ds_image_reader_get_capture(DsImageReader *self);

/* Fails with the reason if the picture is missing or damaged. Blocks. */
DsImage *ds_image_reader_read(DsImageReader *self, const DsImageRef *ref, GError **error);

/* The same, for a single use. Blocks. */
DsImage *ds_image_read(DsCapture *capture, const DsImageRef *ref, GError **error);

/* The size and format of a picture, without reading it. Each result may be NULL. */
gboolean ds_image_query(DsCapture *capture, const DsImageRef *ref, guint *width, guint *height,
                        DsPixelFormat *format, GError **error);

/* The number of samples that were stored one by one; 0 if there is only a resolved picture. */
guint ds_image_count_samples(DsCapture *capture, const DsImageRef *ref);

/* Equal for two references exactly when they are built from the same tiles of the same plane, so
 * it tells a view when it need not read again. 0 if it cannot be read. Blocks. */
guint64 ds_image_get_version(DsCapture *capture, const DsImageRef *ref);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsImage, ds_image_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsImageReader, ds_image_reader_unref)

G_END_DECLS
