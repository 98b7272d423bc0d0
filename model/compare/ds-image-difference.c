#include "config.h"

#include "model/compare/ds-image-difference.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/compare/ds-comparison-private.h"
#include "model/ds-plane.h"

/* Tolerances such as 1 / 255 must cover a difference of just that. */
#define ROUNDING 1e-9

static gboolean
is_integer(const DsPixelFormat *format)
{
  return !format->normalized && format->scalar < DS_SCALAR_F16;
}

static double
get_step(const DsPixelFormat *format, guint channel)
{
  const guint bits = format->bits[channel];
  return format->normalized && bits > 0 && bits < 32 ? 1 / (double)((1U << bits) - 1) : 0;
}

void
ds_pixel_rule_init(DsPixelRule *self, const DsPixelFormat *a, const DsPixelFormat *b,
                   double tolerance)
{
  *self = (DsPixelRule){
      .formats = {*a, *b},
      .n_channels = MIN(a->channels, b->channels),
      .decode = {a->srgb && b->scalar >= DS_SCALAR_F16, b->srgb && a->scalar >= DS_SCALAR_F16},
      .alike = a->scalar == b->scalar && a->channels == b->channels &&
               a->normalized == b->normalized && memcmp(a->bits, b->bits, a->channels) == 0,
      .relative = !is_integer(a) && !is_integer(b),
  };
  while (!self->alike && self->n_channels > 1 &&
         (!a->bits[self->n_channels - 1] || !b->bits[self->n_channels - 1]))
    self->n_channels--;

  for (guint i = 0; i < self->n_channels; i++) {
    /* The steps of sRGB are up to this much wider in linear light. */
    const double widening = self->decode[0] || self->decode[1] ? 2.3 : 1;
    const double rounding = self->alike ? 0 : widening * (get_step(a, i) + get_step(b, i)) / 2;
    const double allowed = MAX(tolerance, a->bits[i] == b->bits[i] ? 0 : rounding);
    self->tolerance[i] = allowed > 0 ? allowed + ROUNDING : 0;
  }
}

static double
get_channel(const DsPixelRule *self, const DsPixel *pixel, DsSide side, guint channel)
{
  const double value = pixel->value[channel];
  return self->decode[side] && channel < 3 ? ds_srgb_to_linear(value) : value;
}

gboolean
ds_pixel_rule_differs(const DsPixelRule *self, const DsPixel *a, const DsPixel *b)
{
  for (guint i = 0; i < self->n_channels; i++)
    if (ds_numbers_differ(get_channel(self, a, DS_SIDE_A, i), get_channel(self, b, DS_SIDE_B, i),
                          self->tolerance[i], self->relative))
      return TRUE;
  return FALSE;
}

guint
ds_stretch_position(guint position, guint from, guint size)
{
  return from == size ? position
                      : (guint)(((guint64)position * 2 + 1) * size / ((guint64)from * 2));
}

typedef struct {
  DsPixelRule rule;
  gboolean bytes; /* both are of the same 8-bit format, which is worth a quicker way */
  double squares[4];
  double peak, largest;
} Meter;

/* Returns the largest difference of a channel if the pixel differs, and else 0. */
static double
measure_bytes(Meter *meter, const guint8 *a, const guint8 *b)
{
  int largest = 0;

  for (guint i = 0; i < meter->rule.n_channels; i++) {
    const int distance = abs(a[i] - b[i]);
    meter->squares[i] += distance * distance * (1.0 / (255 * 255));
    largest = MAX(largest, distance);
  }

  const double size = largest * (1.0 / 255);
  meter->largest = MAX(meter->largest, size);
  return size > meter->rule.tolerance[0] ? size : 0;
}

static double
measure_pixel(Meter *meter, const guint8 *a, const guint8 *b)
{
  const DsPixelRule *rule = &meter->rule;
  const DsPixel pixels[2] = {ds_pixel_decode(&rule->formats[0], a),
                             ds_pixel_decode(&rule->formats[1], b)};
  gboolean differs = FALSE;
  double largest = 0;

  for (guint i = 0; i < rule->n_channels; i++) {
    const double first = get_channel(rule, &pixels[0], DS_SIDE_A, i);
    const double second = get_channel(rule, &pixels[1], DS_SIDE_B, i);

    differs |= ds_numbers_differ(first, second, rule->tolerance[i], rule->relative);
    if (isfinite(first) && isfinite(second)) {
      meter->squares[i] += (first - second) * (first - second);
      meter->peak = MAX(meter->peak, MAX(fabs(first), fabs(second)));
      largest = MAX(largest, fabs(first - second));
    } else if (ds_numbers_differ(first, second, 0, FALSE)) {
      meter->squares[i] += 1;
      largest = INFINITY;
    }
  }
  meter->largest = MAX(meter->largest, largest);
  return differs ? largest : 0;
}

static DsBitmap *
paint_heat(const DsImage *a, const DsImageDifference *self, const float *sizes)
{
  static const guint8 ramp[][3] = {
      {53, 132, 228}, {192, 97, 203}, {237, 51, 59}, {255, 163, 72}, {255, 250, 140}};
  g_autoptr(DsBitmap) plain = ds_display_convert(a, NULL);
  g_autoptr(DsBitmap) ground = ds_bitmap_stretch(plain, self->width, self->height);
  const gsize count = (gsize)self->width * self->height;
  const guint8 *below = g_bytes_get_data(ground->pixels, NULL);
  guint8 *pixels = g_malloc(count * 4);
  float top = 0;

  for (gsize i = 0; i < count; i++)
    top = isfinite(sizes[i]) ? MAX(top, sizes[i]) : top;
  for (gsize i = 0; i < count; i++) {
    guint8 *pixel = pixels + 4 * i;

    pixel[3] = 255;
    if (sizes[i] == 0) {
      memset(pixel, (below[4 * i] + 2 * below[4 * i + 1] + below[4 * i + 2]) / 14, 3);
      continue;
    }
    const float place = (sizes[i] < top ? sqrtf(sizes[i] / top) : 1) * 4;
    const guint stop = MIN((guint)place, 3);
    for (guint c = 0; c < 3; c++)
      pixel[c] = (guint8)((float)ramp[stop][c] +
                          (place - (float)stop) * (float)(ramp[stop + 1][c] - ramp[stop][c]));
  }
  return ds_bitmap_new_take(self->width, self->height, pixels);
}

static double
find_psnr(const Meter *meter, double n_pixels)
{
  const guint channels =
      meter->rule.n_channels - (meter->rule.n_channels == 4 && !meter->squares[3]);
  const double sum = meter->squares[0] + meter->squares[1] + meter->squares[2] + meter->squares[3];

  return sum > 0 ? 10 * log10(meter->peak * meter->peak * n_pixels * channels / sum) : INFINITY;
}

void
ds_image_difference_measure(DsImageDifference *self, const DsImage *a, const DsImage *b,
                            double tolerance, DsBitmap **heat_map)
{
  const DsImage *larger = (gsize)a->width * a->height >= (gsize)b->width * b->height ? a : b;
  const guint width = larger->width, height = larger->height;
  const gsize size_a = ds_pixel_format_size(&a->format), size_b = ds_pixel_format_size(&b->format);
  g_autofree float *sizes = heat_map ? g_new0(float, (gsize)width *height) : NULL;
  guint left = width, right = 0, top = height, bottom = 0;
  Meter meter = {.peak = 1};

  ds_pixel_rule_init(&meter.rule, &a->format, &b->format, tolerance);
  meter.bytes = meter.rule.alike && a->format.scalar == DS_SCALAR_U8 && a->format.normalized &&
                a->format.bits[0] == 8;
  *self = (DsImageDifference){
      .width = width, .height = height, .resized = a->width != b->width || a->height != b->height};

  for (guint y = 0; y < height; y++) {
    const guint8 *row_a = a->pixels + ds_stretch_position(y, height, a->height) * a->stride;
    const guint8 *row_b = b->pixels + ds_stretch_position(y, height, b->height) * b->stride;

    if (meter.rule.alike && !self->resized && memcmp(row_a, row_b, width * size_a) == 0)
      continue;
    for (guint x = 0; x < width; x++) {
      const guint8 *first = row_a + ds_stretch_position(x, width, a->width) * size_a;
      const guint8 *second = row_b + ds_stretch_position(x, width, b->width) * size_b;

      if (!meter.bytes && meter.rule.alike && memcmp(first, second, size_a) == 0)
        continue;
      const double size = (meter.bytes ? measure_bytes : measure_pixel)(&meter, first, second);
      if (size == 0)
        continue;
      self->n_differing++;
      left = MIN(left, x);
      right = MAX(right, x + 1);
      top = MIN(top, y);
      bottom = y + 1;
      if (sizes)
        sizes[(gsize)y * width + x] = MAX((float)size, G_MINFLOAT);
    }
  }

  if (self->n_differing > 0)
    self->bounds = (DsRect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
  self->largest = meter.largest;
  self->psnr = find_psnr(&meter, (double)width * height);
  if (heat_map)
    *heat_map = paint_heat(a, self, sizes);
}

char *
ds_image_difference_describe(const DsImageDifference *self)
{
  const guint total = self->width * self->height, count = (guint)self->n_differing;
  const double percent = 100.0 * count / total;
  GString *text = g_string_new(NULL);

  if (count == 0)
    g_string_append(text, isinf(self->psnr) ? _("No pixel differs")
                                            : _("No pixel differs beyond the tolerance"));
  else
    g_string_printf(text,
                    ngettext("%'u of %'u pixels differs (%.*f %%)",
                             "%'u of %'u pixels differ (%.*f %%)", count),
                    count, total,
                    percent < 0.01 ? 4
                    : percent < 1  ? 2
                                   : 1,
                    percent);
  if (isfinite(self->psnr))
    g_string_append_printf(text, _(", PSNR %.1f dB"), self->psnr);
  if (self->resized)
    g_string_append_printf(text, _(", compared at %u×%u"), self->width, self->height);
  return g_string_free(text, FALSE);
}

gboolean
ds_comparison_read_final_images(DsComparison *comparison, DsImage *images[2], GError **error)
{
  images[DS_SIDE_A] = images[DS_SIDE_B] = NULL;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    DsCapture *capture = ds_comparison_get_capture(comparison, side);
    DsImageRef ref;

    if (ds_capture_get_final_image(capture, &ref))
      images[side] = ds_image_read(capture, &ref, error);
    else
      g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("Capture %u drew to no image"),
                  ds_capture_get_number(capture));
    if (!images[side]) {
      g_clear_pointer(&images[DS_SIDE_A], ds_image_unref);
      return FALSE;
    }
  }
  return TRUE;
}

DsBitmap *
ds_bitmap_stretch(DsBitmap *bitmap, guint width, guint height)
{
  if (bitmap->width == width && bitmap->height == height)
    return ds_bitmap_ref(bitmap);

  const guint32 *source = g_bytes_get_data(bitmap->pixels, NULL);
  guint32 *pixels = g_new(guint32, (gsize)width * height);
  for (guint y = 0; y < height; y++) {
    const guint32 *row =
        source + (gsize)ds_stretch_position(y, height, bitmap->height) * bitmap->width;
    for (guint x = 0; x < width; x++)
      pixels[(gsize)y * width + x] = row[ds_stretch_position(x, width, bitmap->width)];
  }
  return ds_bitmap_new_take(width, height, (guint8 *)pixels);
}
