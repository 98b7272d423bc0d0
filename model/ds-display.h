/* Turns stored pixels of any format into 8-bit colour for a screen, and measures their range. */
#pragma once

#include "model/ds-image.h"

G_BEGIN_DECLS

typedef enum {
  DS_CHANNEL_RED = 1 << 0,
  DS_CHANNEL_GREEN = 1 << 1,
  DS_CHANNEL_BLUE = 1 << 2,
  DS_CHANNEL_ALPHA = 1 << 3,
  DS_CHANNELS_RGB = 7,
  DS_CHANNELS_RGBA = 15,
} DsChannels;

typedef enum {
  DS_TRANSFER_STORED, /* the numbers as stored, which for sRGB is how a monitor shows them */
  DS_TRANSFER_DECODE, /* sRGB to linear: the numbers that a shader samples */
  DS_TRANSFER_ENCODE, /* linear to sRGB: how linear light looks */
} DsTransfer;

/* One channel alone is shown as grey. Alpha among others makes the result translucent. */
typedef struct {
  DsChannels channels;
  double black, white; /* the values shown as black and as white */
  gboolean auto_fit;   /* ignore those two, and fit the range to the image */
  DsTransfer transfer;
} DsDisplay;

/* RGBA, 8 bits each, not premultiplied, with no padding between rows. Reference counted. */
typedef struct {
  guint width, height;
  GBytes *pixels;
  double black, white; /* the range that was used */
} DsBitmap;

/* Takes `pixels`, which came from g_malloc(). */
DsBitmap *ds_bitmap_new_take(guint width, guint height, guint8 *pixels);
DsBitmap *ds_bitmap_ref(DsBitmap *self);
void ds_bitmap_unref(DsBitmap *self);

/* Opaque colour from 0 to 1, with floats taken to be linear light. An only channel is grey. Depth,
 * stencil, integers and lone floats (distances, mostly) are fitted, so that they can be read. */
DsDisplay ds_display_default(DsAspect aspect, const DsPixelFormat *format);

gboolean ds_display_equal(const DsDisplay *a, const DsDisplay *b);

/* NULL for `display` is the default for the image. */
DsBitmap *ds_display_convert(const DsImage *image, const DsDisplay *display);

/* The least and greatest finite values of those channels. For depth, the far and near planes that
 * it was cleared to are left out if anything lies between. `white` is always above `black`. */
void ds_display_fit(const DsImage *image, DsChannels channels, double *black, double *white);

#define DS_HISTOGRAM_BINS 256

typedef struct {
  guint n_channels;
  double minimum[4], maximum[4], mean[4]; /* of finite values; NaN if there are none */
  guint64 n_nan, n_infinite;              /* pixels */
  double low, high;                       /* what the bins span; the rest count in the end bins */
  guint32 bins[4][DS_HISTOGRAM_BINS];
} DsImageStatistics;

/* With `low` not below `high`, the bins span 0 to 1 if the image is normalised colour, and its own
 * range if not. */
void ds_image_get_statistics(const DsImage *image, double low, double high,
                             DsImageStatistics *statistics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsBitmap, ds_bitmap_unref)

G_END_DECLS
