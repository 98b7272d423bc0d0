#include "config.h"

#include "views/compare/ds-picture-pair.h"

#include <glib/gi18n.h>

DsPicturePairRequest *
ds_picture_pair_request_copy(const DsPicturePairRequest *request)
{
  ds_image_reader_ref(request->readers[DS_SIDE_A]);
  ds_image_reader_ref(request->readers[DS_SIDE_B]);
  return g_memdup2(request, sizeof *request);
}

void
ds_picture_pair_request_free(gpointer request)
{
  ds_image_reader_unref(((DsPicturePairRequest *)request)->readers[DS_SIDE_A]);
  ds_image_reader_unref(((DsPicturePairRequest *)request)->readers[DS_SIDE_B]);
  g_free(request);
}

/* Ranges fitted one by one would make equal values look different. */
static void
choose_displays(const DsPicturePair *self, DsDisplay displays[2])
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    if (self->images[side])
      displays[side] =
          ds_display_default(self->images[side]->ref.aspect, &self->images[side]->format);
  if (!displays[DS_SIDE_A].auto_fit || !displays[DS_SIDE_B].auto_fit)
    return;

  double black[2], white[2];
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    ds_display_fit(self->images[side], displays[side].channels, &black[side], &white[side]);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    displays[side].auto_fit = FALSE;
    displays[side].black = MIN(black[DS_SIDE_A], black[DS_SIDE_B]);
    displays[side].white = MAX(white[DS_SIDE_A], white[DS_SIDE_B]);
  }
}

gpointer
ds_picture_pair_prepare(gpointer request, GCancellable *cancellable, GError **error)
{
  const DsPicturePairRequest *wanted = request;
  DsPicturePair *self = g_new0(DsPicturePair, 1);
  DsDisplay displays[2] = {0};

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_autoptr(GError) failure = NULL;
    DsImage *image =
        wanted->images[side].resource
            ? ds_image_reader_read(wanted->readers[side], &wanted->images[side], &failure)
            : NULL;

    self->images[side] = image;
    if (!image) {
      self->failures[side] =
          g_utf8_make_valid(failure ? failure->message : _("No image so far"), -1);
    } else if ((gsize)image->width * image->height > (gsize)self->width * self->height) {
      self->width = image->width;
      self->height = image->height;
    }
  }

  choose_displays(self, displays);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_autoptr(DsBitmap) bitmap =
        self->images[side] ? ds_display_convert(self->images[side], &displays[side]) : NULL;
    self->bitmaps[side] = bitmap ? ds_bitmap_stretch(bitmap, self->width, self->height) : NULL;
  }
  if (self->images[DS_SIDE_A] && self->images[DS_SIDE_B])
    ds_image_difference_measure(&self->difference, self->images[DS_SIDE_A], self->images[DS_SIDE_B],
                                wanted->tolerance, wanted->with_heat_map ? &self->heat_map : NULL);
  return self;
}

void
ds_picture_pair_free(gpointer pair)
{
  DsPicturePair *self = pair;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_clear_pointer(&self->images[side], ds_image_unref);
    g_clear_pointer(&self->bitmaps[side], ds_bitmap_unref);
    g_free(self->failures[side]);
  }
  g_clear_pointer(&self->heat_map, ds_bitmap_unref);
  g_free(self);
}

gboolean
ds_picture_pair_get_pixel(const DsPicturePair *self, DsSide side, guint x, guint y, DsPixel *pixel)
{
  const DsImage *image = self->images[side];

  return image && ds_image_get_pixel(image, ds_stretch_position(x, self->width, image->width),
                                     ds_stretch_position(y, self->height, image->height), pixel);
}
