#include "model/ds-display.h"

#include <math.h>

/* Reads one channel of any format as a double, without deciding how for each pixel. */
typedef struct {
  const DsImage *image;
  gsize pixel_size, scalar_size;
  double scale;
} Sampler;

static Sampler
sampler_for(const DsImage *image)
{
  const DsPixelFormat *format = &image->format;
  const gsize size = ds_scalar_size(format->scalar);
  double scale = 1;

  if (format->normalized && format->scalar <= DS_SCALAR_I32)
    scale = 1 / (ldexp(1, (int)(8 * size) - (int)(format->scalar & 1)) - 1);
  return (Sampler){image, ds_pixel_format_size(format), size, scale};
}

/* Within half a step of the stored value, which is all that a display or a histogram needs. */
static void
sample_row(const Sampler *sampler, guint y, guint channel, double *values)
{
  const DsImage *image = sampler->image;
  const guint8 *at = image->pixels + y * image->stride + channel * sampler->scalar_size;

#define READ_ROW(type)                                                                             \
  for (guint x = 0; x < image->width; x++, at += sampler->pixel_size) {                            \
    type value;                                                                                    \
    memcpy(&value, at, sizeof value);                                                              \
    values[x] = (double)value * sampler->scale;                                                    \
  }
  switch (image->format.scalar) {
  case DS_SCALAR_U8:
    READ_ROW(guint8)
    break;
  case DS_SCALAR_U32:
    READ_ROW(guint32)
    break;
  case DS_SCALAR_F32:
    READ_ROW(float)
    break;
  default:
    for (guint x = 0; x < image->width; x++, at += sampler->pixel_size)
      values[x] = ds_scalar_read(image->format.scalar, at, 0) * sampler->scale;
  }
#undef READ_ROW
}

/* How many values one channel can hold, if that is few enough to look each up; else 0. */
static guint
count_codes(const Sampler *sampler)
{
  const guint n_codes = sampler->scalar_size <= 2 ? 1U << (8 * sampler->scalar_size) : 0;
  return (gsize)sampler->image->width * sampler->image->height >= n_codes ? n_codes : 0;
}

static double
decode(const Sampler *sampler, guint code)
{
  return ds_scalar_read(sampler->image->format.scalar, &code, 0) * sampler->scale;
}

/* How often a channel holds each of those. */
static guint32 *
tally_codes(const Sampler *sampler, guint channel)
{
  const DsImage *image = sampler->image;
  const guint8 *at = image->pixels + channel * sampler->scalar_size;
  guint32 *times = g_new0(guint32, count_codes(sampler));

  for (gsize left = (gsize)image->width * image->height; left > 0;
       left--, at += sampler->pixel_size)
    times[sampler->scalar_size == 2 ? at[0] | at[1] << 8 : at[0]]++;
  return times;
}

DsBitmap *
ds_bitmap_new_take(guint width, guint height, guint8 *pixels)
{
  DsBitmap *self = g_atomic_rc_box_new(DsBitmap);
  *self = (DsBitmap){width, height, g_bytes_new_take(pixels, (gsize)width * height * 4), 0, 1};
  return self;
}

DsBitmap *
ds_bitmap_ref(DsBitmap *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_bitmap(gpointer bitmap)
{
  g_bytes_unref(((DsBitmap *)bitmap)->pixels);
}

void
ds_bitmap_unref(DsBitmap *self)
{
  g_atomic_rc_box_release_full(self, clear_bitmap);
}

DsDisplay
ds_display_default(DsAspect aspect, const DsPixelFormat *format)
{
  gboolean integer = !format->normalized && format->scalar < DS_SCALAR_F16;
  gboolean alpha_only = format->channels == 4 && format->bits[3] && !format->bits[0];
  gboolean single = aspect != DS_ASPECT_COLOR || format->channels == 1;
  gboolean real = format->scalar >= DS_SCALAR_F16;

  return (DsDisplay){
      .channels = single       ? DS_CHANNEL_RED
                  : alpha_only ? DS_CHANNEL_ALPHA
                               : DS_CHANNELS_RGB,
      .white = 1,
      .auto_fit = aspect != DS_ASPECT_COLOR || integer || (single && real),
      .transfer = real && !single ? DS_TRANSFER_ENCODE : DS_TRANSFER_STORED,
  };
}

typedef struct {
  double floor, ceiling, least, most;
} Range;

static inline void
widen(Range *range, double value)
{
  if (value > range->floor && value < range->ceiling) {
    range->least = MIN(range->least, value);
    range->most = MAX(range->most, value);
  }
}

/* The range of the values above `floor` and below `ceiling`. */
static gboolean
find_range(const DsImage *image, DsChannels channels, double floor, double ceiling, double *low,
           double *high)
{
  const Sampler sampler = sampler_for(image);
  g_autofree double *row = g_new(double, image->width);
  const guint n_codes = count_codes(&sampler);
  Range range = {floor, ceiling, INFINITY, -INFINITY};

  for (guint c = 0; c < image->format.channels; c++) {
    if (!(channels & 1U << c))
      continue;
    g_autofree guint32 *times = n_codes ? tally_codes(&sampler, c) : NULL;
    for (guint code = 0; code < n_codes; code++)
      if (times[code])
        widen(&range, decode(&sampler, code));
    for (guint y = 0; n_codes == 0 && y < image->height; y++) {
      sample_row(&sampler, y, c, row);
      for (guint x = 0; x < image->width; x++)
        widen(&range, row[x]);
    }
  }
  *low = range.least;
  *high = range.most;
  return range.least <= range.most;
}

void
ds_display_fit(const DsImage *image, DsChannels channels, double *black, double *white)
{
  gboolean found;

  if (image->ref.aspect == DS_ASPECT_DEPTH) {
    /* A cleared 24-bit depth can fall just short of 1 once it is widened to 32 bits. */
    found = find_range(image, DS_CHANNEL_RED, 0, 1 - 0x1p-25, black, white) && *black < *white;
  } else {
    found = find_range(image, image->format.channels == 1 ? DS_CHANNEL_RED : channels, -INFINITY,
                       INFINITY, black, white);
  }

  if (!found) {
    *black = 0;
    *white = 1;
  } else if (*black == *white) { /* a flat image is black if it is zero, and else white */
    *black = MIN(*black, 0);
    *white = *white == 0 ? 1 : MAX(*white, 0);
  }
}

typedef struct {
  double black, gain;
  DsTransfer transfer;
} Curve;

static inline guint8
apply_curve(const Curve *curve, double value)
{
  if (curve->transfer == DS_TRANSFER_DECODE)
    value = ds_srgb_to_linear(value);
  value = (value - curve->black) * curve->gain;
  if (!(value > 0))
    return 0;
  if (value >= 1)
    return 255;
  if (curve->transfer == DS_TRANSFER_ENCODE)
    value = value <= 0.0031308 ? value * 12.92 : 1.055 * powf((float)value, 1 / 2.4F) - 0.055;
  return (guint8)(value * 255 + 0.5);
}

static guint8 *
tabulate(const Sampler *sampler, const Curve *curve)
{
  guint8 *table = g_malloc(count_codes(sampler));
  for (guint code = 0, n_codes = count_codes(sampler); code < n_codes; code++)
    table[code] = apply_curve(curve, decode(sampler, code));
  return table;
}

/* Writes one stored channel to every fourth byte of `out`. */
static void
convert_channel(const DsImage *image, guint channel, const Curve *curve, guint8 *out)
{
  const Sampler sampler = sampler_for(image);
  const gsize count = (gsize)image->width * image->height, step = sampler.pixel_size;

  if (count_codes(&sampler) == 0) {
    g_autofree double *row = g_new(double, image->width);
    for (guint y = 0; y < image->height; y++) {
      sample_row(&sampler, y, channel, row);
      for (guint x = 0; x < image->width; x++, out += 4)
        *out = apply_curve(curve, row[x]);
    }
    return;
  }

  g_autofree guint8 *table = tabulate(&sampler, curve);
  const guint8 *in = image->pixels + channel * sampler.scalar_size;
  if (sampler.scalar_size == 1)
    for (gsize i = 0; i < count; i++)
      out[4 * i] = table[in[i * step]];
  else
    for (gsize i = 0; i < count; i++)
      out[4 * i] = table[in[i * step] | in[i * step + 1] << 8];
}

/* Half floats are the usual format of a scene, and so worth doing in one sweep. */
static gboolean
try_convert_rgb16(const DsImage *image, const Curve *curve, DsChannels channels, guint32 *pixels)
{
  const Sampler sampler = sampler_for(image);

  if (channels != DS_CHANNELS_RGB || image->format.channels != 4 ||
      count_codes(&sampler) != 1U << 16)
    return FALSE;
  g_autofree guint8 *table = tabulate(&sampler, curve);
  const guint16 *in = (const guint16 *)image->pixels;
  for (gsize i = 0, count = (gsize)image->width * image->height; i < count; i++, in += 4)
    pixels[i] = table[in[0]] | table[in[1]] << 8 | table[in[2]] << 16 | 0xff000000;
  return TRUE;
}

static gboolean
needs_no_conversion(const DsImage *image, const Curve *curve, DsChannels channels)
{
  return image->format.scalar == DS_SCALAR_U8 && image->format.channels == 4 &&
         image->format.normalized && curve->black == 0 && curve->gain == 1 &&
         curve->transfer == DS_TRANSFER_STORED && (channels & DS_CHANNELS_RGB) == DS_CHANNELS_RGB;
}

static void
convert(const DsImage *image, const Curve *curve, DsChannels channels, guint32 *pixels)
{
  const Curve alpha_curve = {0, 1, DS_TRANSFER_STORED};
  const gsize count = (gsize)image->width * image->height;
  const guint32 opaque = 0xff000000;
  guint8 *bytes = (guint8 *)pixels;

  if (needs_no_conversion(image, curve, channels)) {
    const guint32 *in = (const guint32 *)image->pixels,
                  mask = channels & DS_CHANNEL_ALPHA ? 0 : opaque;
    for (gsize i = 0; i < count; i++)
      pixels[i] = in[i] | mask;
    return;
  }

  if (try_convert_rgb16(image, curve, channels, pixels))
    return;

  if (channels && !(channels & (channels - 1))) {
    guint channel = (guint)g_bit_nth_lsf(channels, -1);
    Curve linear = {curve->black, curve->gain, DS_TRANSFER_STORED};
    if (channel < image->format.channels)
      convert_channel(image, channel, channel == 3 ? &linear : curve, bytes);
    else
      memset(pixels, channel == 3 ? 255 : 0, count * 4);
    for (gsize i = 0; i < count; i++)
      pixels[i] = bytes[4 * i] * 0x010101U | opaque;
    return;
  }

  for (gsize i = 0; i < count; i++)
    pixels[i] = opaque;
  for (guint c = 0; c < image->format.channels; c++)
    if (channels & 1U << c)
      convert_channel(image, c, c == 3 ? &alpha_curve : curve, bytes + c);
}

DsBitmap *
ds_display_convert(const DsImage *image, const DsDisplay *display)
{
  DsDisplay used = display ? *display : ds_display_default(image->ref.aspect, &image->format);
  guint32 *pixels = g_new0(guint32, (gsize)image->width * image->height);

  if (image->ref.aspect != DS_ASPECT_COLOR)
    used.channels = DS_CHANNEL_RED;
  if (used.auto_fit)
    ds_display_fit(
        image, used.channels == DS_CHANNEL_ALPHA ? used.channels : used.channels & DS_CHANNELS_RGB,
        &used.black, &used.white);

  double span = used.white - used.black;
  convert(image, &(Curve){used.black, span != 0 ? 1 / span : G_MAXFLOAT, used.transfer},
          used.channels, pixels);

  DsBitmap *bitmap = ds_bitmap_new_take(image->width, image->height, (guint8 *)pixels);
  bitmap->black = used.black;
  bitmap->white = used.white;
  return bitmap;
}

typedef struct {
  DsImageStatistics *statistics;
  double gain; /* bins for each unit of value */
  double sums[4];
  guint64 counts[4];
} Tally;

static inline void
tally_value(Tally *tally, guint channel, double value, guint32 times)
{
  DsImageStatistics *statistics = tally->statistics;
  const double bin = (value - statistics->low) * tally->gain;

  if (times == 0 || !isfinite(value))
    return;
  statistics->bins[channel][bin > 0 ? (guint)MIN(bin, DS_HISTOGRAM_BINS - 1) : 0] += times;
  statistics->minimum[channel] = MIN(statistics->minimum[channel], value);
  statistics->maximum[channel] = MAX(statistics->maximum[channel], value);
  tally->sums[channel] += value * times;
  tally->counts[channel] += times;
}

static void
tally_channel(Tally *tally, const Sampler *sampler, guint channel)
{
  const DsImage *image = sampler->image;
  const guint n_codes = count_codes(sampler);

  if (n_codes == 0) {
    g_autofree double *row = g_new(double, image->width);
    for (guint y = 0; y < image->height; y++) {
      sample_row(sampler, y, channel, row);
      for (guint x = 0; x < image->width; x++)
        tally_value(tally, channel, row[x], 1);
    }
    return;
  }

  g_autofree guint32 *times = tally_codes(sampler, channel);
  for (guint code = 0; code < n_codes; code++)
    if (times[code])
      tally_value(tally, channel, decode(sampler, code), times[code]);
}

static void
count_non_finite(const DsImage *image, DsImageStatistics *statistics)
{
  const guint channels = image->format.channels;

  for (gsize i = 0; i < (gsize)image->width * image->height; i++) {
    gboolean has_nan = FALSE, has_infinity = FALSE;
    for (guint c = 0; c < channels; c++) {
      const double value = ds_scalar_read(image->format.scalar, image->pixels, i * channels + c);
      has_nan |= isnan(value) != 0;
      has_infinity |= isinf(value) != 0;
    }
    statistics->n_nan += has_nan;
    statistics->n_infinite += has_infinity;
  }
}

void
ds_image_get_statistics(const DsImage *image, double low, double high,
                        DsImageStatistics *statistics)
{
  const Sampler sampler = sampler_for(image);
  const DsPixelFormat *format = &image->format;
  gboolean all_finite = TRUE;

  if (!(low < high)) {
    low = 0;
    high = 1;
    if (!format->normalized || format->scalar & 1 || image->ref.aspect != DS_ASPECT_COLOR)
      ds_display_fit(image, DS_CHANNELS_RGBA, &low, &high);
  }
  *statistics = (DsImageStatistics){.n_channels = format->channels, .low = low, .high = high};

  Tally tally = {.statistics = statistics, .gain = DS_HISTOGRAM_BINS / (high - low)};
  for (guint c = 0; c < 4; c++) {
    statistics->minimum[c] = INFINITY;
    statistics->maximum[c] = -INFINITY;
    if (c < format->channels) {
      tally_channel(&tally, &sampler, c);
      all_finite &= tally.counts[c] == (guint64)image->width * image->height;
    }
    if (tally.counts[c] == 0)
      statistics->minimum[c] = statistics->maximum[c] = NAN;
    statistics->mean[c] = tally.counts[c] ? tally.sums[c] / (double)tally.counts[c] : NAN;
  }
  if (!all_finite)
    count_non_finite(image, statistics);
}

gboolean
ds_display_equal(const DsDisplay *a, const DsDisplay *b)
{
  return a->channels == b->channels && a->black == b->black && a->white == b->white &&
         a->auto_fit == b->auto_fit && a->transfer == b->transfer;
}
