#include "views/ds-histogram.h"

#include <math.h>

#include "views/ds-paint.h"

/* Room at each side for half a handle. */
#define INSET 4

struct _DsHistogram {
  GtkWidget parent_instance;

  DsImageStatistics statistics;
  DsChannels channels;
  double black, white;
  gboolean dragging_white;
};

static guint range_dragged_signal;

G_DEFINE_FINAL_TYPE(DsHistogram, ds_histogram, GTK_TYPE_WIDGET)

static gboolean
has_bins(DsHistogram *self)
{
  return self->statistics.n_channels > 0 && self->statistics.high > self->statistics.low;
}

static double
plot_width(DsHistogram *self)
{
  return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * INSET, 1);
}

static double
value_to_x(DsHistogram *self, double value)
{
  double fraction = (value - self->statistics.low) / (self->statistics.high - self->statistics.low);

  return INSET + round(fmin(fmax(fraction, 0), 1) * plot_width(self));
}

/* Heights follow the square root, so that a flat background does not hide all the rest. */
static void
draw_bins(DsHistogram *self, cairo_t *cr, double height)
{
  static const GdkRGBA colors[] = {
      {0.93F, 0.2F, 0.23F, 0.55F}, {0.18F, 0.76F, 0.4F, 0.55F}, {0.21F, 0.52F, 0.95F, 0.55F}};
  const DsImageStatistics *statistics = &self->statistics;
  guint shown = statistics->n_channels == 1 ? 1 : self->channels;
  GdkRGBA neutral = ds_paint_foreground(GTK_WIDGET(self), 0.5F);
  double step = plot_width(self) / DS_HISTOGRAM_BINS;
  guint32 tallest = 1;

  for (guint channel = 0; channel < statistics->n_channels; channel++)
    for (guint bin = 1; bin + 1 < DS_HISTOGRAM_BINS && shown & 1U << channel; bin++)
      tallest = MAX(tallest, statistics->bins[channel][bin]);

  for (guint channel = 0; channel < statistics->n_channels; channel++) {
    if (!(shown & 1U << channel))
      continue;
    for (guint bin = 0; bin < DS_HISTOGRAM_BINS; bin++) {
      guint32 count = statistics->bins[channel][bin];
      double bar = CLAMP(sqrt((double)count / tallest) * height, 1, height);

      if (count > 0)
        cairo_rectangle(cr, INSET + bin * step, height - bar, step, bar);
    }
    gdk_cairo_set_source_rgba(cr, statistics->n_channels == 1 || channel == 3 ? &neutral
                                                                              : &colors[channel]);
    cairo_fill(cr);
  }
}

static void
ds_histogram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsHistogram *self = DS_HISTOGRAM(widget);
  float height = gtk_widget_get_height(widget);

  if (!has_bins(self))
    return;

  float ends[] = {value_to_x(self, self->black), value_to_x(self, self->white)};
  GdkRGBA chosen = ds_paint_named_color(widget, "accent_bg_color", 0.12F);
  GdkRGBA line = ds_paint_foreground(widget, 0.8F);

  gtk_snapshot_append_color(snapshot, &chosen,
                            &GRAPHENE_RECT_INIT(ends[0], 0, ends[1] - ends[0], height));
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), height));
  draw_bins(self, cr, height);
  cairo_destroy(cr);

  for (int i = 0; i < 2; i++) {
    graphene_rect_t grip = GRAPHENE_RECT_INIT(ends[i] - INSET, 0, 2 * INSET, 12);

    gtk_snapshot_append_color(snapshot, &line, &GRAPHENE_RECT_INIT(ends[i] - 1, 0, 2, height));
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){i, i, i, 1}, &grip);
    ds_paint_frame(snapshot, &grip, 1, &(GdkRGBA){0.5F, 0.5F, 0.5F, 1});
  }
}

static void
on_drag_update(DsHistogram *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double span = self->statistics.high - self->statistics.low;
  double gap = span / plot_width(self);
  double x;

  if (!has_bins(self) || !gtk_gesture_drag_get_start_point(gesture, &x, NULL))
    return;

  double value = self->statistics.low + CLAMP((x + dx - INSET) / plot_width(self), 0, 1) * span;
  if (self->dragging_white)
    self->white = MAX(value, self->black + gap);
  else
    self->black = MIN(value, self->white - gap);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit(self, range_dragged_signal, 0, self->black, self->white);
}

static void
on_drag_begin(DsHistogram *self, double x, double y, GtkGestureDrag *gesture)
{
  self->dragging_white = x > (value_to_x(self, self->black) + value_to_x(self, self->white)) / 2;
  on_drag_update(self, 0, 0, gesture);
}

static void
ds_histogram_class_init(DsHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->snapshot = ds_histogram_snapshot;
  range_dragged_signal =
      g_signal_new("range-dragged", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                   NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  gtk_widget_class_set_css_name(widget_class, "histogram");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_histogram_init(DsHistogram *self)
{
  GtkGesture *drag = gtk_gesture_drag_new();

  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "col-resize");
}

void
ds_histogram_set(DsHistogram *self, const DsImageStatistics *statistics, DsChannels channels,
                 double black, double white)
{
  if (statistics)
    self->statistics = *statistics;
  else
    self->statistics.n_channels = 0;
  self->channels = channels;
  self->black = black;
  self->white = white;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
