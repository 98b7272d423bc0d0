/* The pointer, touch and keys of the image canvas. */
#include <math.h>

#include "views/ds-image-canvas-private.h"

#define DRAG_THRESHOLD 4
#define PAN_STEP 48

static void
on_motion(DsImageCanvas *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  ds_image_canvas_update_hovered(self);
}

static void
on_leave(DsImageCanvas *self)
{
  self->has_pointer = FALSE;
  ds_image_canvas_update_hovered(self);
}

static gboolean
on_scroll(DsImageCanvas *self, double dx, double dy)
{
  /* A touchpad sends fractions of a wheel's click. */
  self->scrolled += dy;
  if (fabs(self->scrolled) >= 1) {
    ds_image_canvas_zoom_about(
        self, ds_image_canvas_next_zoom(self->view.zoom, self->scrolled < 0 ? 1 : -1),
        self->pointer_x, self->pointer_y);
    self->scrolled = 0;
  }
  return GDK_EVENT_STOP;
}

static void
on_gesture_begin(DsImageCanvas *self)
{
  self->gesture_start = self->view;
  self->dragged = FALSE;
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_pinch(DsImageCanvas *self, double scale, GtkGesture *gesture)
{
  double x, y;

  self->dragged = TRUE;
  if (gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    ds_image_canvas_zoom_about(self, self->gesture_start.zoom * scale, x, y);
}

static void
pick_under_drag(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;
  int texel_x, texel_y;

  if (gtk_gesture_drag_get_start_point(gesture, &x, &y) &&
      ds_image_canvas_find_texel(self, x + dx, y + dy, &texel_x, &texel_y))
    g_signal_emit_by_name(self, "picked", texel_x, texel_y);
}

/* Dragging pans, except with the secondary button, which keeps picking. */
static void
on_drag_update(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY) {
    pick_under_drag(self, dx, dy, gesture);
  } else if (self->dragged || hypot(dx, dy) >= DRAG_THRESHOLD) {
    self->dragged = TRUE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
    ds_image_canvas_pan_to(self, self->gesture_start.x + dx * ds_image_canvas_device_scale(self),
                           self->gesture_start.y + dy * ds_image_canvas_device_scale(self));
  }
}

static void
on_drag_end(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "crosshair");
  if (!self->dragged)
    pick_under_drag(self, dx, dy, gesture);
}

/* With no pixel picked yet, the keys start from the middle of the view. */
static void
move_marker(DsImageCanvas *self, int dx, int dy)
{
  GtkWidget *widget = GTK_WIDGET(self);
  graphene_point_t point;
  int x, y;

  if (ds_image_canvas_has_marker(self)) {
    x = CLAMP(self->marker_x + dx, 0, self->image_width - 1);
    y = CLAMP(self->marker_y + (self->view.flipped ? -dy : dy), 0, self->image_height - 1);
  } else if (!ds_image_canvas_find_texel(self, gtk_widget_get_width(widget) / 2.0,
                                         gtk_widget_get_height(widget) / 2.0, &x, &y)) {
    return;
  }
  ds_image_canvas_set_marker(self, x, y);
  if (!ds_image_canvas_find_marker(self, &point))
    ds_image_canvas_centre_on(self, &(DsRect){x, y, 1, 1});
  g_signal_emit_by_name(self, "picked", x, y);
}

/* Arrows without Shift are left to the window, where they step through the events. */
static gboolean
on_key_pressed(DsImageCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  int pan_x = (key == GDK_KEY_l) - (key == GDK_KEY_j);
  int pan_y = (key == GDK_KEY_k) - (key == GDK_KEY_i);
  int stride = modifiers & GDK_CONTROL_MASK ? 10 : 1;

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    move_marker(self, 0, 0);
  else if ((dx || dy) && modifiers & GDK_SHIFT_MASK)
    move_marker(self, dx * stride, dy * stride);
  else if ((pan_x || pan_y) && !(modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    ds_image_canvas_pan_to(self, self->view.x - pan_x * PAN_STEP, self->view.y - pan_y * PAN_STEP);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gpointer
add_controller(DsImageCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

void
ds_image_canvas_init_input(DsImageCanvas *self)
{
  gpointer motion =
      add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

  gpointer drag =
      add_controller(self, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_gesture_begin));
  gtk_gesture_single_set_button(drag, 0);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);

  gpointer pinch =
      add_controller(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(on_gesture_begin));
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);

  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                 "scroll", G_CALLBACK(on_scroll));
  add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key_pressed));
}
