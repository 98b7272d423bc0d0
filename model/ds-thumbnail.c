#include "config.h"

#include "model/ds-thumbnail.h"

#include <glib/gi18n-lib.h>

#include "model/ds-final-image.h"

/* Each pixel of a thumbnail is the mean of this many samples a side. */
#define SAMPLES 3
/* A change smaller than this is shown with some of its surroundings. */
#define MIN_CROP 48

typedef struct {
  guint width, height;
} Size;

static Size
fit(guint width, guint height, Size limit)
{
  double scale = MIN(1, MIN((double)limit.width / width, (double)limit.height / height));
  return (Size){MAX((guint)(width * scale + 0.5), 1), MAX((guint)(height * scale + 0.5), 1)};
}

static Size
sample_grid(const DsRect *area, Size size)
{
  return (Size){MIN(size.width * SAMPLES, (guint)area->width),
                MIN(size.height * SAMPLES, (guint)area->height)};
}

/* Picks pixels on a grid, so that the cost does not grow with the image. */
static DsImage *
pick_pixels(const DsImage *image, const DsRect *area, Size grid, GError **error)
{
  DsImage *picked = ds_image_new(grid.width, grid.height, &image->format, error);
  const gsize size = ds_pixel_format_size(&image->format);

  if (!picked)
    return NULL;
  picked->ref = image->ref;
  for (gsize y = 0; y < grid.height; y++) {
    const guint8 *row =
        image->pixels + (area->y + (2 * y + 1) * area->height / (2 * grid.height)) * image->stride;
    for (gsize x = 0; x < grid.width; x++)
      memcpy(picked->pixels + y * picked->stride + x * size,
             row + (area->x + (2 * x + 1) * area->width / (2 * grid.width)) * size, size);
  }
  return picked;
}

static DsBitmap *
shrink(const guint8 *pixels, Size from, Size to)
{
  guint8 *out = g_malloc_n((gsize)to.width * to.height, 4);

  for (gsize y = 0; y < to.height; y++) {
    const gsize top = y * from.height / to.height, bottom = (y + 1) * from.height / to.height;
    for (gsize x = 0; x < to.width; x++) {
      const gsize left = x * from.width / to.width, right = (x + 1) * from.width / to.width;
      gsize sums[4] = {0}, count = MAX((bottom - top) * (right - left), 1);
      for (gsize row = top; row < bottom; row++)
        for (gsize i = 4 * (row * from.width + left); i < 4 * (row * from.width + right); i++)
          sums[i % 4] += pixels[i];
      for (gsize c = 0; c < 4; c++)
        out[4 * (y * to.width + x) + c] = (guint8)((sums[c] + count / 2) / count);
    }
  }
  return ds_bitmap_new_take(to.width, to.height, out);
}

static gboolean
is_never_written(const DsResource *resource)
{
  for (guint i = 0; resource && i < resource->n_uses; i++)
    if (resource->uses[i].written)
      return FALSE;
  return resource && resource->kind == DS_RESOURCE_TEXTURE;
}

/* Only a texture that the frame never writes is sure to look the same at every level. */
static DsImageRef
choose_level(DsCapture *capture, const DsImageRef *ref, Size limit)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, ref->resource);
  DsImageRef chosen = *ref, next = *ref;
  guint width, height;

  if (!is_never_written(resource) ||
      ds_resource_get_n_layers(resource, 1) != ds_resource_get_n_layers(resource, 0))
    return chosen;
  for (next.level++; ds_image_query(capture, &next, &width, &height, NULL, NULL) &&
                     (width >= limit.width || height >= limit.height);
       next.level++)
    chosen = next;
  return chosen;
}

/* Text and masks are often one colour, with all of their shape in alpha. */
static gboolean
varies_only_in_alpha(const DsImage *image)
{
  DsPixel first, pixel;
  gboolean varies = FALSE;

  if (image->format.channels != 4 || !ds_image_get_pixel(image, 0, 0, &first))
    return FALSE;
  for (guint i = 0; i < image->width * image->height; i++) {
    ds_image_get_pixel(image, i % image->width, i / image->width, &pixel);
    for (guint channel = 0; channel < 3; channel++)
      if (pixel.value[channel] != first.value[channel])
        return FALSE;
    varies |= pixel.value[3] != first.value[3];
  }
  return varies;
}

static DsBitmap *
reduce(const DsImage *image, Size limit, gboolean may_be_mask, GError **error)
{
  const DsRect area = {0, 0, (int)image->width, (int)image->height};
  const Size size = fit(image->width, image->height, limit), grid = sample_grid(&area, size);
  g_autoptr(DsImage) picked = pick_pixels(image, &area, grid, error);
  if (!picked)
    return NULL;

  DsDisplay display = ds_display_default(image->ref.aspect, &picked->format);
  if (may_be_mask && varies_only_in_alpha(picked))
    display.channels = DS_CHANNEL_ALPHA;
  g_autoptr(DsBitmap) bitmap = ds_display_convert(picked, &display);
  return shrink(g_bytes_get_data(bitmap->pixels, NULL), grid, size);
}

DsBitmap *
ds_thumbnail_of_image(DsImageReader *reader, const DsImageRef *ref, guint width, guint height,
                      GError **error)
{
  DsCapture *capture = ds_image_reader_get_capture(reader);
  const DsImageRef level = choose_level(capture, ref, (Size){width, height});
  g_autoptr(DsImage) image = ds_image_reader_read(reader, &level, error);
  if (!image)
    return NULL;
  return reduce(image, (Size){width, height},
                is_never_written(ds_capture_lookup_resource(capture, ref->resource)), error);
}

DsBitmap *
ds_thumbnail_of_capture(DsSession *session, guint number, guint width, guint height, GError **error)
{
  Size stored = {0};
  g_autoptr(GBytes) pixels =
      ds_session_read_thumbnail(session, number, &stored.width, &stored.height, NULL);
  if (pixels && stored.width && stored.height &&
      g_bytes_get_size(pixels) == (gsize)stored.width * stored.height * 4)
    return shrink(g_bytes_get_data(pixels, NULL), stored,
                  fit(stored.width, stored.height, (Size){width, height}));

  g_autoptr(DsImage) image = ds_final_image_peek(session, number);
  if (image)
    return reduce(image, (Size){width, height}, FALSE, error);

  g_autoptr(DsCapture) capture = ds_capture_load(session, number, error);
  DsImageRef final;
  if (!capture)
    return NULL;
  if (!ds_capture_get_final_image(capture, &final)) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("The capture holds no images"));
    return NULL;
  }
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  return ds_thumbnail_of_image(reader, &final, width, height, error);
}

static const DsOutput *
find_changed_output(const DsEvent *event)
{
  const DsOutput *found = NULL;

  for (guint i = 0; i < event->n_outputs; i++) {
    const DsOutput *output = &event->outputs[i];
    gint64 changed = output->pixels_changed >= 0 ? output->pixels_changed : event->pixels_changed;
    if (output->written && changed > 0 && (!found || output->aspect < found->aspect))
      found = output;
  }
  return found;
}

/* Widens the changed area to the thumbnail's shape, within the image. */
static DsRect
frame_change(const DsRect *changed, const DsImage *image, Size limit)
{
  const int image_width = (int)image->width, image_height = (int)image->height;
  if (changed->width <= 0 || changed->height <= 0)
    return (DsRect){0, 0, image_width, image_height};

  double scale = 1.2 * MAX((double)MAX(changed->width, MIN_CROP) / limit.width,
                           (double)changed->height / limit.height);
  DsRect area = {
      .width = CLAMP((int)(limit.width * scale), 1, image_width),
      .height = CLAMP((int)(limit.height * scale), 1, image_height),
  };
  area.x = CLAMP(changed->x + (changed->width - area.width) / 2, 0, image_width - area.width);
  area.y = CLAMP(changed->y + (changed->height - area.height) / 2, 0, image_height - area.height);
  return area;
}

/* Returns the picked pixels at one moment. The reader's image is let go at once, so that the next
 * read need not copy it. */
static DsImage *
pick_change(DsImageReader *reader, const DsEvent *event, const DsImageRef *ref, Size limit,
            Size *size, GError **error)
{
  g_autoptr(DsImage) image = ds_image_reader_read(reader, ref, error);
  if (!image)
    return NULL;
  const DsRect area = frame_change(&event->changed_bounds, image, limit);
  *size = fit((guint)area.width, (guint)area.height, limit);
  return pick_pixels(image, &area, sample_grid(&area, *size), error);
}

/* Dims what stayed the same and lifts what changed, so that even a black shape stands out. */
static void
pick_out_change(guint8 *pixels, const DsImage *before, const DsImage *after)
{
  const gsize size = ds_pixel_format_size(&after->format);

  for (gsize i = 0; i < (gsize)after->width * after->height; i++) {
    const gboolean same = memcmp(before->pixels + i * size, after->pixels + i * size, size) == 0;
    for (guint8 *value = pixels + 4 * i; value < pixels + 4 * i + 3; value++)
      *value = (guint8)(same ? *value / 7 + 8 : 64 + *value * 3 / 4);
  }
}

DsBitmap *
ds_thumbnail_of_change(DsImageReader *reader, guint event, guint width, guint height,
                       GError **error)
{
  const DsEvent *info = ds_capture_require_event(ds_image_reader_get_capture(reader), event, error);
  const DsOutput *output = info ? find_changed_output(info) : NULL;
  const Size limit = {MAX(width, 1), MAX(height, 1)};
  Size size = {0};

  if (!output) {
    if (info)
      g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Event %u has no recorded change"), event);
    return NULL;
  }

  DsImageRef ref = ds_output_get_image(output, event), earlier = ref;
  earlier.after = FALSE;
  g_autoptr(DsImage) before = pick_change(reader, info, &earlier, limit, &size, NULL);
  g_autoptr(DsImage) after = pick_change(reader, info, &ref, limit, &size, error);
  if (!after)
    return NULL;

  g_autoptr(DsBitmap) bitmap = ds_display_convert(after, NULL);
  g_autofree guint8 *pixels =
      g_memdup2(g_bytes_get_data(bitmap->pixels, NULL), g_bytes_get_size(bitmap->pixels));
  if (before && before->stride == after->stride && before->height == after->height)
    pick_out_change(pixels, before, after);
  return shrink(pixels, (Size){after->width, after->height}, size);
}
