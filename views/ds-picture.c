#include "views/ds-picture.h"

DsPictureRequest *
ds_picture_request_copy(const DsPictureRequest *request)
{
  ds_image_reader_ref(request->reader);
  if (request->last_bitmap)
    ds_bitmap_ref(request->last_bitmap);
  return g_memdup2(request, sizeof *request);
}

void
ds_picture_request_free(gpointer request)
{
  DsPictureRequest *self = request;

  ds_image_reader_unref(self->reader);
  g_clear_pointer(&self->last_bitmap, ds_bitmap_unref);
  g_free(request);
}

static void
add_overlay(DsPicture *self, const DsPictureRequest *request)
{
  g_autoptr(GError) error = NULL;

  self->overlay = ds_overlay_new(request->reader, &request->image, request->overlay, &error);
  if (!self->overlay) {
    self->overlay_failure = g_utf8_make_valid(error->message, -1);
    return;
  }

  g_autoptr(DsBitmap) plain = self->bitmap;
  self->bitmap = ds_overlay_paint(self->overlay, plain);
}

static void
add_boxes(DsPicture *self, const DsPictureRequest *request)
{
  DsCapture *capture = ds_image_reader_get_capture(request->reader);
  g_autoptr(DsValue) state = ds_capture_read_state(capture, request->image.event, NULL);

  self->has_viewport = ds_overlay_get_viewport(state, self->image->height, &self->viewport);
  self->has_scissor = ds_overlay_get_scissor(state, self->image->height, &self->scissor);
}

static void
add_statistics(DsPicture *self)
{
  double low = 0, high = 0;

  /* Most of a depth buffer is often the far plane, which would squeeze the rest into one bin. */
  if (self->image->ref.aspect == DS_ASPECT_DEPTH)
    ds_display_fit(self->image, DS_CHANNEL_RED, &low, &high);
  self->statistics = g_new(DsImageStatistics, 1);
  ds_image_get_statistics(self->image, low, high, self->statistics);
}

gpointer
ds_picture_prepare(gpointer request, GCancellable *cancellable, GError **error)
{
  const DsPictureRequest *wanted = request;
  DsImage *image = ds_image_reader_read(wanted->reader, &wanted->image, error);

  if (!image)
    return NULL;

  DsPicture *self = g_new0(DsPicture, 1);
  self->image = image;
  self->display = wanted->display;
  self->version = ds_image_get_version(ds_image_reader_get_capture(wanted->reader), &wanted->image);
  self->bitmap = wanted->last_bitmap && wanted->last_version == self->version
                     ? ds_bitmap_ref(wanted->last_bitmap)
                     : ds_display_convert(image, &wanted->display);
  self->black = self->bitmap->black;
  self->white = self->bitmap->white;
  if (wanted->with_overlay)
    add_overlay(self, wanted);
  if (wanted->with_statistics)
    add_statistics(self);
  if (wanted->with_boxes)
    add_boxes(self, wanted);
  return self;
}

void
ds_picture_free(gpointer picture)
{
  DsPicture *self = picture;

  ds_image_unref(self->image);
  ds_bitmap_unref(self->bitmap);
  g_clear_pointer(&self->overlay, ds_overlay_free);
  g_free(self->overlay_failure);
  g_free(self->statistics);
  g_free(self);
}
