#include "config.h"

#include "model/ds-overlay.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-tile-walk.h"

static gboolean
count_change(const DsTileChange *change, gpointer data)
{
  DsOverlay *self = data;

  for (gsize y = 0; change->after && y < change->rect.height; y++) {
    guint16 *row = self->values + (change->rect.y + y) * self->width + change->rect.x;
    for (gsize x = 0; x < change->rect.width; x++)
      row[x] += change->changed[y * DS_TILE_SIDE + x] && row[x] < G_MAXUINT16;
  }
  return TRUE;
}

/* When the picture was last cleared all over, or 0. */
static DsMoment
find_last_clear(DsCapture *capture, const DsImageRef *ref, guint width, guint height)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, ref->resource);

  for (guint i = resource ? ds_resource_find_use(resource, ref->event + !!ref->after) : 0; i > 0;
       i--) {
    const DsEvent *event = ds_capture_get_event(capture, resource->uses[i - 1].event);
    const DsOutput *output = ds_event_find_covering_output(event, ref);
    if (event->kind != DS_EVENT_CLEAR || !output || !output->written)
      continue;

    g_autoptr(DsValue) state = ds_capture_read_state(capture, event->number, NULL);
    DsRect box;
    if (!ds_overlay_get_scissor(state, height, &box) ||
        (box.x <= 0 && box.y <= 0 && box.x + box.width >= (int)width &&
         box.y + box.height >= (int)height))
      return DS_MOMENT(event->number, TRUE);
  }
  return 0;
}

static gboolean
count_changes(DsOverlay *self, DsCapture *capture, const DsImageRef *ref, GError **error)
{
  g_auto(DsPlaneView) view = {0};
  g_auto(DsTileWalk) walk = {.capture = capture, .view = &view};
  DsImageRef last = *ref;

  last.after |= self->kind == DS_OVERLAY_CHANGED;
  if (!ds_plane_view_init(&view, capture, &last, error))
    return FALSE;
  if (view.stale) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE, view.note);
    return FALSE;
  }

  DsMoment from = self->kind == DS_OVERLAY_CHANGED
                      ? DS_MOMENT(ref->event, FALSE)
                      : find_last_clear(capture, ref, self->width, self->height);
  for (guint tile = 0; tile < view.history->n_tiles; tile++)
    if (!ds_tile_walk(&walk, tile, from, DS_MOMENT(last.event, last.after), count_change, self,
                      error))
      return FALSE;
  return TRUE;
}

static gboolean
find_non_finite(DsOverlay *self, DsImageReader *reader, const DsImageRef *ref, GError **error)
{
  g_autoptr(DsImage) image = ds_image_reader_read(reader, ref, error);
  if (!image)
    return FALSE;

  const guint channels = image->format.channels;
  const gsize count = (gsize)self->width * self->height * channels;
  for (gsize i = 0; image->format.scalar >= DS_SCALAR_F16 && i < count; i++) {
    double value = ds_scalar_read(image->format.scalar, image->pixels, i);
    if (isfinite(value))
      continue;
    guint16 *mark = &self->values[i / channels];
    if (isnan(value))
      *mark = DS_NON_FINITE_NAN;
    else if (*mark == DS_FINITE)
      *mark = value > 0 ? DS_NON_FINITE_POSITIVE : DS_NON_FINITE_NEGATIVE;
  }
  return TRUE;
}

DsOverlay *
ds_overlay_new(DsImageReader *reader, const DsImageRef *ref, DsOverlayKind kind, GError **error)
{
  DsCapture *capture = ds_image_reader_get_capture(reader);
  g_autoptr(DsOverlay) self = g_new0(DsOverlay, 1);

  self->kind = kind;
  if (!ds_image_query(capture, ref, &self->width, &self->height, NULL, error))
    return NULL;
  const gsize count = (gsize)self->width * self->height;
  self->values = g_try_new0(guint16, count);
  if (!self->values) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_FAILED, _("Not enough memory for the overlay"));
    return NULL;
  }

  if (kind == DS_OVERLAY_NON_FINITE ? !find_non_finite(self, reader, ref, error)
                                    : !count_changes(self, capture, ref, error))
    return NULL;
  for (gsize i = 0; i < count; i++) {
    self->maximum = MAX(self->maximum, self->values[i]);
    self->n_pixels += self->values[i] != 0;
    if (kind == DS_OVERLAY_NON_FINITE)
      self->n_non_finite[self->values[i]]++;
  }
  return g_steal_pointer(&self);
}

void
ds_overlay_free(DsOverlay *self)
{
  g_free(self->values);
  g_free(self);
}

void
ds_overlay_get_color(const DsOverlay *self, guint value, guint8 rgba[4])
{
  static const guint8 changed[][4] = {{0, 0, 0, 150}, {255, 0, 200, 130}};
  static const guint8 non_finite[][4] = {
      {0, 0, 0, 170}, {255, 40, 40, 255}, {40, 255, 80, 255}, {60, 120, 255, 255}};
  /* The same count has the same colour at every event, so that scrubbing shows the build-up. */
  static const guint8 heat[][4] = {
      {0, 0, 0, 230},      {40, 50, 140, 230},  {30, 130, 190, 230},
      {40, 180, 130, 230}, {160, 210, 60, 230}, {250, 210, 40, 230},
      {250, 140, 30, 230}, {225, 50, 40, 230},  {255, 255, 255, 230},
  };

  if (self->kind == DS_OVERLAY_CHANGED)
    memcpy(rgba, changed[value != 0], 4);
  else if (self->kind == DS_OVERLAY_NON_FINITE)
    memcpy(rgba, non_finite[MIN(value, G_N_ELEMENTS(non_finite) - 1)], 4);
  else
    memcpy(rgba, heat[MIN(value, G_N_ELEMENTS(heat) - 1)], 4);
}

DsBitmap *
ds_overlay_paint(const DsOverlay *self, const DsBitmap *base)
{
  const gsize count = (gsize)self->width * self->height;
  const guint8 *under = base && base->width == self->width && base->height == self->height
                            ? g_bytes_get_data(base->pixels, NULL)
                            : NULL;
  guint8 *pixels = g_malloc_n(count, 4);

  for (gsize i = 0; i < count; i++) {
    guint8 *out = pixels + 4 * i;
    ds_overlay_get_color(self, self->values[i], out);
    if (!under)
      continue;
    for (guint c = 0; c < 3; c++)
      out[c] = (guint8)((out[c] * out[3] + under[4 * i + c] * (255 - out[3])) / 255);
    out[3] = 255;
  }
  return ds_bitmap_new_take(self->width, self->height, pixels);
}

static gboolean
get_rect(DsValue *array, guint height, DsRect *rect)
{
  int numbers[4];

  if (ds_value_get_n_numbers(array) < 4)
    return FALSE;
  for (guint i = 0; i < 4; i++) {
    double number = ds_value_get_number(array, i);
    numbers[i] = isnan(number) ? 0 : (int)CLAMP(number, -(1 << 28), 1 << 28);
  }
  *rect = (DsRect){numbers[0], (int)height - numbers[1] - numbers[3], numbers[2], numbers[3]};
  return TRUE;
}

gboolean
ds_overlay_get_viewport(DsValue *state, guint height, DsRect *rect)
{
  return get_rect(ds_value_lookup(state, "rasterizer.viewport"), height, rect);
}

gboolean
ds_overlay_get_scissor(DsValue *state, guint height, DsRect *rect)
{
  return ds_value_get_boolean(state, "rasterizer.scissor_test", FALSE) &&
         get_rect(ds_value_lookup(state, "rasterizer.scissor_box"), height, rect);
}
