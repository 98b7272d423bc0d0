#include "config.h"

#include "views/compare/ds-canvas-pair.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-paint.h"

#define BLINK_MS 500
#define GAP 2
#define MARGIN 6
#define GRIP_REACH 10

struct _DsCanvasPair {
  GtkWidget parent_instance;

  DsImageCanvas *canvases[2];
  char *captions[2];
  graphene_rect_t places[2];
  DsArrangement arrangement;
  double aspect; /* of the images */
  double split;
  DsSide blinking;
  guint blink_source;
  gboolean following;
};

G_DEFINE_FINAL_TYPE(DsCanvasPair, ds_canvas_pair, GTK_TYPE_WIDGET)

static DsImageCanvas *
get_twin(DsCanvasPair *self, DsImageCanvas *canvas)
{
  return self->canvases[canvas == self->canvases[DS_SIDE_A]];
}

static void
on_moved(DsCanvasPair *self, DsImageCanvas *canvas)
{
  if (self->following)
    return;
  self->following = TRUE;
  ds_image_canvas_follow(get_twin(self, canvas), canvas);
  self->following = FALSE;
}

static void
on_hovered(DsCanvasPair *self, int x, int y, DsImageCanvas *canvas)
{
  ds_image_canvas_set_outline(
      get_twin(self, canvas), DS_OUTLINE_CHANGES,
      x >= 0 && self->arrangement == DS_ARRANGE_APART ? &(DsRect){x, y, 1, 1} : NULL);
}

/* Apart, they stand whichever way shows more of the images. */
static void
ds_canvas_pair_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsCanvasPair *self = DS_CANVAS_PAIR(widget);
  const gboolean apart = self->arrangement == DS_ARRANGE_APART;
  const gboolean across =
      MIN(width / 2.0, height * self->aspect) >= 0.85 * MIN(width, height / 2.0 * self->aspect);
  GtkAllocation place = {0, 0, apart && across ? MAX(width - GAP, 0) / 2 : width,
                         apart && !across ? MAX(height - GAP, 0) / 2 : height};

  self->following = TRUE;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    gtk_widget_measure(GTK_WIDGET(self->canvases[side]), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL,
                       NULL, NULL);
    gtk_widget_size_allocate(GTK_WIDGET(self->canvases[side]), &place, -1);
    self->places[side] = GRAPHENE_RECT_INIT(place.x, place.y, place.width, place.height);
    place.x = width - place.width;
    place.y = height - place.height;
  }
  self->following = FALSE;
}

static void
paint_caption(DsCanvasPair *self, GtkSnapshot *snapshot, DsSide side, gboolean at_end)
{
  const graphene_rect_t *place = &self->places[side];
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(GTK_WIDGET(self), 12);
  GskRoundedRect pill;
  int width, height;

  if (!self->captions[side])
    return;
  pango_layout_set_text(layout, self->captions[side], -1);
  pango_layout_set_width(layout, MAX((int)place->size.width - 6 * MARGIN, 40) * PANGO_SCALE);
  pango_layout_get_pixel_size(layout, &width, &height);

  graphene_rect_t tag = GRAPHENE_RECT_INIT(place->origin.x + MARGIN, place->origin.y + MARGIN,
                                           width + 2 * MARGIN, height + MARGIN);
  if (at_end)
    tag.origin.x += place->size.width - tag.size.width - 2 * MARGIN;
  gtk_snapshot_push_rounded_clip(snapshot, gsk_rounded_rect_init_from_rect(&pill, &tag, MARGIN));
  gtk_snapshot_append_color(snapshot, &(GdkRGBA){0, 0, 0, 0.7F}, &tag);
  gtk_snapshot_pop(snapshot);
  ds_paint_centred_text(snapshot, layout, NULL, &tag, &(GdkRGBA){1, 1, 1, 1});
}

static void
paint_side(DsCanvasPair *self, GtkSnapshot *snapshot, DsSide side, gboolean caption_at_end)
{
  gtk_widget_snapshot_child(GTK_WIDGET(self), GTK_WIDGET(self->canvases[side]), snapshot);
  paint_caption(self, snapshot, side, caption_at_end);
}

static void
paint_wipe(DsCanvasPair *self, GtkSnapshot *snapshot)
{
  const graphene_size_t size = self->places[DS_SIDE_A].size;
  const float x = roundf((float)self->split * size.width);
  const GdkRGBA white = {1, 1, 1, 1}, shadow = {0, 0, 0, 0.5F};
  const graphene_rect_t grip = GRAPHENE_RECT_INIT(x - 4, floorf(size.height / 2) - 18, 8, 36);
  GskRoundedRect rounded;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    gtk_snapshot_push_clip(
        snapshot, &GRAPHENE_RECT_INIT(side ? x : 0, 0, side ? size.width - x : x, size.height));
    paint_side(self, snapshot, side, side == DS_SIDE_B);
    gtk_snapshot_pop(snapshot);
  }
  gtk_snapshot_append_color(snapshot, &shadow, &GRAPHENE_RECT_INIT(x - 2, 0, 4, size.height));
  gtk_snapshot_append_color(snapshot, &white, &GRAPHENE_RECT_INIT(x - 1, 0, 2, size.height));
  gsk_rounded_rect_init_from_rect(&rounded, &grip, 4);
  gtk_snapshot_append_outset_shadow(snapshot, &rounded, &shadow, 0, 0, 1, 0);
  gtk_snapshot_push_rounded_clip(snapshot, &rounded);
  gtk_snapshot_append_color(snapshot, &white, &grip);
  gtk_snapshot_pop(snapshot);
}

static void
ds_canvas_pair_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsCanvasPair *self = DS_CANVAS_PAIR(widget);

  if (self->arrangement == DS_ARRANGE_WIPE) {
    paint_wipe(self, snapshot);
    return;
  }
  paint_side(self, snapshot, self->arrangement == DS_ARRANGE_BLINK ? self->blinking : DS_SIDE_A,
             FALSE);
  if (self->arrangement == DS_ARRANGE_APART)
    paint_side(self, snapshot, DS_SIDE_B, FALSE);
}

static gboolean
blink(gpointer data)
{
  DsCanvasPair *self = data;

  self->blinking = 1 - self->blinking;
  gtk_widget_queue_draw(data);
  return G_SOURCE_CONTINUE;
}

static void
sync_blinking(DsCanvasPair *self)
{
  if (self->arrangement != DS_ARRANGE_BLINK || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    g_clear_handle_id(&self->blink_source, g_source_remove);
  else if (self->blink_source == 0)
    self->blink_source = g_timeout_add(BLINK_MS, blink, self);
}

static void
on_drag_begin(DsCanvasPair *self, double x, double y, GtkGesture *gesture)
{
  const gboolean grips =
      self->arrangement == DS_ARRANGE_WIPE &&
      fabs(x - self->split * gtk_widget_get_width(GTK_WIDGET(self))) <= GRIP_REACH;

  gtk_gesture_set_state(gesture, grips ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_drag_update(DsCanvasPair *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (gtk_gesture_drag_get_start_point(gesture, &x, NULL))
    g_object_set(self, "split",
                 CLAMP((x + dx) / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1), 0, 1), NULL);
}

static void
ds_canvas_pair_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_double(value, DS_CANVAS_PAIR(object)->split);
}

static void
ds_canvas_pair_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DS_CANVAS_PAIR(object)->split = g_value_get_double(value);
  gtk_widget_queue_draw(GTK_WIDGET(object));
}

static void
ds_canvas_pair_dispose(GObject *object)
{
  DsCanvasPair *self = DS_CANVAS_PAIR(object);

  self->following = TRUE;
  g_clear_handle_id(&self->blink_source, g_source_remove);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_clear_pointer(&self->captions[side], g_free);
    if (self->canvases[side])
      gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->canvases[side])));
  }
  G_OBJECT_CLASS(ds_canvas_pair_parent_class)->dispose(object);
}

static void
ds_canvas_pair_class_init(DsCanvasPairClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->get_property = ds_canvas_pair_get_property;
  object_class->set_property = ds_canvas_pair_set_property;
  object_class->dispose = ds_canvas_pair_dispose;
  GTK_WIDGET_CLASS(klass)->size_allocate = ds_canvas_pair_size_allocate;
  GTK_WIDGET_CLASS(klass)->snapshot = ds_canvas_pair_snapshot;
  g_object_class_install_property(object_class, 1,
                                  g_param_spec_double("split", NULL, NULL, 0, 1, 0.5,
                                                      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
ds_canvas_pair_init(DsCanvasPair *self)
{
  const char *const names[2] = {_("Image of A"), _("Image of B")};
  GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());

  self->split = 0.5;
  self->aspect = 1;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    self->canvases[side] = g_object_new(DS_TYPE_IMAGE_CANVAS, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->canvases[side]), GTK_WIDGET(self));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvases[side]),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, names[side], -1);
    g_object_connect(self->canvases[side], "swapped-signal::moved", on_moved, self,
                     "swapped-signal::hovered", on_hovered, self, NULL);
  }
  gtk_event_controller_set_propagation_phase(drag, GTK_PHASE_CAPTURE);
  g_object_connect(drag, "swapped-signal::drag-begin", on_drag_begin, self,
                   "swapped-signal::drag-update", on_drag_update, self, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self), drag);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
  g_object_connect(self, "signal-after::map", sync_blinking, NULL, "signal-after::unmap",
                   sync_blinking, NULL, NULL);
}

DsImageCanvas *
ds_canvas_pair_get_canvas(DsCanvasPair *self, DsSide side)
{
  return self->canvases[side];
}

void
ds_canvas_pair_show(DsCanvasPair *self, DsArrangement arrangement, DsBitmap *const bitmaps[2],
                    const char *const captions[2])
{
  const DsBitmap *any = bitmaps[DS_SIDE_A] ?: bitmaps[DS_SIDE_B];
  const double aspect = any ? (double)any->width / any->height : self->aspect;

  if (arrangement != self->arrangement || aspect != self->aspect)
    gtk_widget_queue_allocate(GTK_WIDGET(self));
  self->arrangement = arrangement;
  self->aspect = aspect;
  self->following = TRUE;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_free(self->captions[side]);
    self->captions[side] = g_strdup(captions[side]);
    ds_image_canvas_set_bitmap(self->canvases[side], bitmaps[side]);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvases[side]),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, captions[side] ?: "", -1);
  }
  self->following = FALSE;
  on_moved(self, self->canvases[bitmaps[DS_SIDE_A] ? DS_SIDE_A : DS_SIDE_B]);

  /* Of two that overlap, the first takes the pointer and the keys. */
  g_object_set(self->canvases[DS_SIDE_B], "can-target", arrangement == DS_ARRANGE_APART,
               "focusable", arrangement == DS_ARRANGE_APART, NULL);
  sync_blinking(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
