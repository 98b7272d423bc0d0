/* The two pictures of a row and how they differ, prepared in one go off the main thread. */
#pragma once

#include "model/compare/ds-image-difference.h"

G_BEGIN_DECLS

typedef struct {
  DsImageReader *readers[2];
  DsImageRef images[2];
  double tolerance;
  gboolean with_heat_map;
} DsPicturePairRequest;

/* A side has either an image and a bitmap, or a failure. The bitmaps are of one size, and show
 * equal values alike. */
typedef struct {
  DsImage *images[2];
  DsBitmap *bitmaps[2];
  char *failures[2];
  guint width, height;
  /* Only with both images. */
  DsImageDifference difference;
  DsBitmap *heat_map; /* if asked for */
} DsPicturePair;

/* Takes references to the readers. */
DsPicturePairRequest *ds_picture_pair_request_copy(const DsPicturePairRequest *request);
void ds_picture_pair_request_free(gpointer request);

/* A DsWorkFunc from a DsPicturePairRequest to a DsPicturePair. */
gpointer ds_picture_pair_prepare(gpointer request, GCancellable *cancellable, GError **error);
void ds_picture_pair_free(gpointer pair);

/* `x` and `y` are in the bitmaps. False if that side has no such pixel. */
gboolean ds_picture_pair_get_pixel(const DsPicturePair *self, DsSide side, guint x, guint y,
                                   DsPixel *pixel);

G_END_DECLS
