#include "config.h"

#include "model/ds-image.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-plane.h"
#include "model/ds-tile-update.h"

#define MAX_IMAGE_BYTES ((gsize)1 << 30)
/* What a reader keeps besides the image that it read last. */
#define KEPT_BYTES ((gsize)24 << 20)
#define KEPT_IMAGES 16
/* Decoding a tile takes about as long as copying this many. */
#define COPIES_PER_DECODE 5

/* Shared between a reader and the images that it hands out, and copied before a write. */
typedef struct {
  gatomicrefcount references;
  gsize size;
  _Alignas(16) guint8 bytes[];
} Storage;

typedef struct {
  DsImage image;
  Storage *storage;
} SharedImage;

/* The pixels of a plane, and which version of each tile they hold. */
typedef struct {
  const DsPlane *plane;
  DsTileVersion *versions;
  Storage *storage;
} Canvas;

struct _DsImageReader {
  DsCapture *capture;
  GMutex lock;
  GQueue canvases; /* the most recently used first */
  DsTileDecoder decoder;
};

static Storage *
storage_new(guint width, guint height, const DsPixelFormat *format, const Storage *source,
            GError **error)
{
  guint64 size = (guint64)width * height * ds_pixel_format_size(format);
  Storage *storage = NULL;

  if (size <= MAX_IMAGE_BYTES)
    storage = (source ? g_try_malloc : g_try_malloc0)(sizeof *storage + size);
  if (!storage) {
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
                size > MAX_IMAGE_BYTES ? _("An image of %u×%u is too large: the limit is 1 GiB")
                                       : _("An image of %u×%u is too large to hold"),
                width, height);
    return NULL;
  }
  g_atomic_ref_count_init(&storage->references);
  storage->size = size;
  if (source)
    memcpy(storage->bytes, source->bytes, size);
  return storage;
}

static void
storage_unref(Storage *storage)
{
  if (g_atomic_ref_count_dec(&storage->references))
    g_free(storage);
}

/* Takes the caller's reference to `storage`. */
static DsImage *
wrap_storage(Storage *storage, guint width, guint height, const DsPixelFormat *format)
{
  SharedImage *shared = g_atomic_rc_box_new0(SharedImage);

  shared->storage = storage;
  shared->image = (DsImage){
      .width = width,
      .height = height,
      .format = *format,
      .stride = width * ds_pixel_format_size(format),
      .pixels = storage->bytes,
  };
  return &shared->image;
}

DsImage *
ds_image_new(guint width, guint height, const DsPixelFormat *format, GError **error)
{
  Storage *storage = storage_new(width, height, format, NULL, error);
  return storage ? wrap_storage(storage, width, height, format) : NULL;
}

DsImage *
ds_image_ref(DsImage *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_image(gpointer data)
{
  SharedImage *shared = data;
  storage_unref(shared->storage);
  g_free(shared->image.note);
}

void
ds_image_unref(DsImage *self)
{
  g_atomic_rc_box_release_full(self, clear_image);
}

gboolean
ds_image_get_pixel(const DsImage *self, guint x, guint y, DsPixel *pixel)
{
  if (x >= self->width || y >= self->height)
    return FALSE;
  *pixel = ds_pixel_decode(&self->format, self->pixels + y * self->stride +
                                              x * ds_pixel_format_size(&self->format));
  return TRUE;
}

double
ds_srgb_to_linear(double value)
{
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

DsPixel
ds_pixel_to_linear(const DsPixel *pixel)
{
  DsPixel linear = *pixel;
  for (guint i = 0; i < MIN(pixel->n_channels, 3); i++)
    linear.value[i] = ds_srgb_to_linear(pixel->value[i]);
  return linear;
}

char *
ds_pixel_to_string(const DsPixel *pixel, const DsPixelFormat *format)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < pixel->n_channels; i++) {
    g_string_append(text, i ? ", " : "");
    if (format->normalized && format->scalar < DS_SCALAR_F16) {
      double scale = pow(10, ceil(MAX(format->bits[i], 8) * log10(2)));
      ds_number_append(text, round(pixel->value[i] * scale) / scale, DS_SCALAR_F64);
    } else {
      ds_number_append(text, pixel->value[i], format->scalar);
    }
  }
  return g_string_free(text, FALSE);
}

static void
canvas_free(gpointer data)
{
  Canvas *canvas = data;
  storage_unref(canvas->storage);
  g_free(canvas->versions);
  g_free(canvas);
}

DsImageReader *
ds_image_reader_new(DsCapture *capture)
{
  DsImageReader *self = g_atomic_rc_box_new0(DsImageReader);
  self->capture = g_object_ref(capture);
  g_mutex_init(&self->lock);
  return self;
}

DsImageReader *
ds_image_reader_ref(DsImageReader *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_reader(gpointer data)
{
  DsImageReader *self = data;
  g_queue_clear_full(&self->canvases, canvas_free);
  ds_tile_decoder_clear(&self->decoder);
  g_mutex_clear(&self->lock);
  g_object_unref(self->capture);
}

void
ds_image_reader_unref(DsImageReader *self)
{
  g_atomic_rc_box_release_full(self, clear_reader);
}

DsCapture *
ds_image_reader_get_capture(DsImageReader *self)
{
  return self->capture;
}

static void
trim_canvases(DsImageReader *self)
{
  gsize kept = 0;
  guint count = 1;

  for (GList *link = self->canvases.head->next; link && count <= KEPT_IMAGES; link = link->next) {
    kept += ((Canvas *)link->data)->storage->size;
    if (kept > KEPT_BYTES)
      break;
    count++;
  }
  while (self->canvases.length > count)
    canvas_free(g_queue_pop_tail(&self->canvases));
}

static guint
count_differences(const Canvas *canvas, const DsTileVersion *wanted, guint n_tiles)
{
  guint count = 0;
  for (guint tile = 0; tile < n_tiles; tile++)
    count += canvas->versions[tile] != wanted[tile];
  return count;
}

/* The canvas of the plane that is cheapest to bring to those versions, or NULL. One that an image
 * still shares has to be copied first; a view that steps therefore alternates between two. */
static Canvas *
find_nearest(DsImageReader *self, const DsPlaneView *view, const DsTileVersion *wanted,
             gboolean *must_copy)
{
  const guint n_tiles = view->history->n_tiles;
  guint64 lowest = G_MAXUINT64;
  Canvas *nearest = NULL;

  for (GList *link = self->canvases.head; link; link = link->next) {
    Canvas *canvas = link->data;
    if (canvas->plane != view->plane)
      continue;
    guint64 count = count_differences(canvas, wanted, n_tiles);
    gboolean copy = count > 0 && !g_atomic_ref_count_compare(&canvas->storage->references, 1);
    guint64 cost = count * COPIES_PER_DECODE + (copy ? n_tiles : 0);
    if (cost < lowest) {
      lowest = cost;
      nearest = canvas;
      *must_copy = copy;
    }
  }
  return nearest;
}

static Canvas *
canvas_new(const DsPlaneView *view, const Canvas *source, GError **error)
{
  const DsPlane *plane = view->plane;
  Storage *storage = storage_new(plane->width, plane->height, &plane->format,
                                 source ? source->storage : NULL, error);
  if (!storage)
    return NULL;

  Canvas *canvas = g_new(Canvas, 1);
  *canvas = (Canvas){plane, g_new(DsTileVersion, view->history->n_tiles), storage};
  for (guint tile = 0; tile < view->history->n_tiles; tile++)
    canvas->versions[tile] = source ? source->versions[tile] : DS_NO_TILE;
  return canvas;
}

static Canvas *
draw_canvas(DsImageReader *self, const DsPlaneView *view, guint *n_absent, GError **error)
{
  g_autofree DsTileVersion *wanted = g_new(DsTileVersion, view->history->n_tiles);
  gboolean must_copy = FALSE;

  for (guint tile = 0; tile < view->history->n_tiles; tile++) {
    wanted[tile] = ds_tile_history_find(view->history, tile, view->moment);
    *n_absent += wanted[tile] == DS_NO_TILE;
  }

  Canvas *canvas = find_nearest(self, view, wanted, &must_copy);
  if (canvas && !must_copy)
    g_queue_remove(&self->canvases, canvas);
  else if (!(canvas = canvas_new(view, canvas, error)))
    return NULL;
  g_queue_push_head(&self->canvases, canvas);
  trim_canvases(self);

  if (!ds_tiles_update(&self->decoder, self->capture, view, canvas->storage->bytes,
                       canvas->versions, wanted, error))
    return NULL;
  return canvas;
}

DsImage *
ds_image_reader_read(DsImageReader *self, const DsImageRef *ref, GError **error)
{
  g_auto(DsPlaneView) view = {0};
  DsImage *image = NULL;
  guint n_absent = 0;

  if (!ds_plane_view_init(&view, self->capture, ref, error))
    return NULL;

  g_mutex_lock(&self->lock);
  Canvas *canvas = draw_canvas(self, &view, &n_absent, error);
  if (canvas) {
    g_atomic_ref_count_inc(&canvas->storage->references);
    image =
        wrap_storage(canvas->storage, view.plane->width, view.plane->height, &view.plane->format);
  }
  g_mutex_unlock(&self->lock);
  if (!image)
    return NULL;

  image->ref = *ref;
  image->stale = view.stale;
  image->undefined = view.undefined;
  image->note = n_absent && !view.stale
                    ? g_strdup(_("Part of this image was not recorded, and is shown as zero"))
                    : g_steal_pointer(&view.note);
  return image;
}

DsImage *
ds_image_read(DsCapture *capture, const DsImageRef *ref, GError **error)
{
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  return ds_image_reader_read(reader, ref, error);
}

gboolean
ds_image_query(DsCapture *capture, const DsImageRef *ref, guint *width, guint *height,
               DsPixelFormat *format, GError **error)
{
  const DsPlane *plane = ds_plane_find(capture, ref, error);

  if (plane && width)
    *width = plane->width;
  if (plane && height)
    *height = plane->height;
  if (plane && format)
    *format = plane->format;
  return plane != NULL;
}

guint64
ds_image_get_version(DsCapture *capture, const DsImageRef *ref)
{
  g_auto(DsPlaneView) view = {0};

  if (!ds_plane_view_init(&view, capture, ref, NULL))
    return 0;
  return ((guint64)view.plane->id + 1) << 32 |
         ds_tile_history_count_rows(view.history, view.moment);
}
