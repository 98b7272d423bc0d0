/* How two pictures differ, whatever their sizes and formats. */
#pragma once

#include "model/compare/ds-comparison.h"
#include "model/ds-display.h"

G_BEGIN_DECLS

/* Pictures of different sizes are compared at the size of the larger, to which the other is
 * stretched without filtering. Only channels that both have are compared. */
typedef struct {
  guint width, height;
  gboolean resized;
  guint64 n_differing; /* pixels with a channel beyond the tolerance */
  DsRect bounds;       /* of those */
  double largest;      /* difference of a channel; infinite where only one is finite */
  /* In dB, whatever the tolerance, and infinite for equal pictures. Alpha counts if it differs. The
   * peak is 1, or the largest value if that is more. */
  double psnr;
} DsImageDifference;

/* `heat_map`, if not NULL, is set to a dim grey A with the differing pixels from blue (slightly)
 * through red to yellow (most). Takes time in proportion to the pixels. */
void ds_image_difference_measure(DsImageDifference *self, const DsImage *a, const DsImage *b,
                                 double tolerance, DsBitmap **heat_map);

/* Such as "1,204 of 921,600 pixels differ (0.13 %), PSNR 41.2 dB". */
char *ds_image_difference_describe(const DsImageDifference *self);

/* What the two frames show in the end. The caller owns both. Blocks. */
gboolean ds_comparison_read_final_images(DsComparison *comparison, DsImage *images[2],
                                         GError **error);

/* The same picture at another size, unfiltered. */
DsBitmap *ds_bitmap_stretch(DsBitmap *bitmap, guint width, guint height);
/* The texel of a side of `size` that covers texel `position` of a side of `from`. */
guint ds_stretch_position(guint position, guint from, guint size);

/* Compares pixels of two formats. Where one has fewer bits, half its step is tolerated; where one
 * is sRGB and the other is of floats, both are taken as linear light. */
typedef struct {
  DsPixelFormat formats[2];
  guint n_channels;
  gboolean decode[2];
  gboolean alike;    /* equal bytes are equal pixels */
  gboolean relative; /* the tolerance grows with values above 1 */
  double tolerance[4];
} DsPixelRule;

void ds_pixel_rule_init(DsPixelRule *self, const DsPixelFormat *a, const DsPixelFormat *b,
                        double tolerance);
gboolean ds_pixel_rule_differs(const DsPixelRule *self, const DsPixel *a, const DsPixel *b);

G_END_DECLS
