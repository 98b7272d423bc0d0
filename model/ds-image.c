#include "config.h"

#include "model/ds-image.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-plane.h"

#define MAX_IMAGE_BYTES ((gsize)1 << 30)
/* What a reader keeps besides the image that it read last. */
#define KEPT_BYTES ((gsize)24 << 20)
#define KEPT_IMAGES 16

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
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("An image of %u×%u is too large to hold"),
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

static Canvas *
take_canvas(DsImageReader *self, const DsPlaneView *view, GError **error)
{
  const DsPlane *plane = view->plane;

  for (GList *link = self->canvases.head; link; link = link->next) {
    if (((Canvas *)link->data)->plane == plane) {
      g_queue_unlink(&self->canvases, link);
      g_queue_push_head_link(&self->canvases, link);
      return link->data;
    }
  }

  Storage *storage = storage_new(plane->width, plane->height, &plane->format, NULL, error);
  if (!storage)
    return NULL;
  Canvas *canvas = g_new(Canvas, 1);
  *canvas = (Canvas){plane, g_new(DsTileVersion, view->history->n_tiles), storage};
  memset(canvas->versions, 0xff, view->history->n_tiles * sizeof(DsTileVersion));
  g_queue_push_head(&self->canvases, canvas);
  trim_canvases(self);
  return canvas;
}

typedef struct {
  DsTileVersion version;
  guint tile;
} TileUpdate;

static int
compare_updates(gconstpointer a, gconstpointer b)
{
  DsTileVersion first = ((const TileUpdate *)a)->version, second = ((const TileUpdate *)b)->version;
  return (first > second) - (first < second);
}

static gboolean
update_tile(DsImageReader *self, Canvas *canvas, const DsPlaneView *view, const TileUpdate *update,
            GError **error)
{
  const DsPlane *plane = view->plane;
  const gsize pixel_size = ds_pixel_format_size(&plane->format), stride = plane->width * pixel_size;
  DsTileRect rect = {0};

  ds_tile_rect(plane->width, plane->height, update->tile, &rect);
  guint8 *corner = canvas->storage->bytes + rect.y * stride + rect.x * pixel_size;
  if (update->version == DS_NO_TILE) {
    for (guint y = 0; y < rect.height; y++)
      memset(corner + y * stride, 0, rect.width * pixel_size);
  } else if (!ds_tile_decoder_read(&self->decoder, self->capture, view, update->version, corner,
                                   stride, error)) {
    return FALSE; /* a failed decode writes nothing, so the canvas still holds its old version */
  }
  canvas->versions[update->tile] = update->version;
  return TRUE;
}

static gboolean
update_canvas(DsImageReader *self, Canvas *canvas, const DsPlaneView *view, guint *n_absent,
              GError **error)
{
  g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(TileUpdate));
  const DsPlane *plane = view->plane;

  for (guint tile = 0; tile < view->history->n_tiles; tile++) {
    TileUpdate update = {ds_tile_history_find(view->history, tile, view->moment), tile};
    *n_absent += update.version == DS_NO_TILE;
    if (update.version != canvas->versions[tile])
      g_array_append_val(updates, update);
  }

  if (updates->len > 0 && !g_atomic_ref_count_compare(&canvas->storage->references, 1)) {
    Storage *copy =
        storage_new(plane->width, plane->height, &plane->format, canvas->storage, error);
    if (!copy)
      return FALSE;
    storage_unref(canvas->storage);
    canvas->storage = copy;
  }

  g_array_sort(updates, compare_updates); /* so that each pack is fetched once */
  for (guint i = 0; i < updates->len; i++)
    if (!update_tile(self, canvas, view, &g_array_index(updates, TileUpdate, i), error))
      return FALSE;
  return TRUE;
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
  Canvas *canvas = take_canvas(self, &view, error);
  if (canvas && update_canvas(self, canvas, &view, &n_absent, error)) {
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
