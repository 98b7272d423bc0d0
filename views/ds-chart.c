#include "views/ds-chart.h"

#include <math.h>

#include "model/ds-series.h"
#include "model/ds-timeline.h"
#include "views/ds-paint.h"

#define VALUE_AXIS_WIDTH 54
#define TIME_AXIS_HEIGHT 17
#define TOP_MARGIN 8
#define TIME_TICK_SPACING 80

struct _DsChart {
  GtkWidget parent_instance;
  GPtrArray *layers;
  DsChartView view;
  char *unit;
};

G_DEFINE_FINAL_TYPE(DsChart, ds_chart, GTK_TYPE_WIDGET)

double
ds_chart_view_get_x(const DsChartView *view, double time)
{
  return view->plot.origin.x +
         (time - view->from) / (view->to - view->from) * view->plot.size.width;
}

double
ds_chart_view_get_y(const DsChartView *view, double value)
{
  double share = (value - view->bottom) / (view->top - view->bottom);

  return view->plot.origin.y + (1 - CLAMP(share, 0, 1)) * view->plot.size.height;
}

static double
get_seconds_per_pixel(DsChart *self)
{
  return (self->view.to - self->view.from) / MAX(self->view.plot.size.width, 1);
}

static void
draw_line(DsChart *self, GtkSnapshot *snapshot, float alpha, const graphene_rect_t *line)
{
  GdkRGBA color = ds_paint_foreground(GTK_WIDGET(self), alpha);

  gtk_snapshot_append_color(snapshot, &color, line);
}

/* `align` is the share of the text's width that lies left of `x`; `y` is its middle. */
static void
draw_label(DsChart *self, GtkSnapshot *snapshot, const char *text, double x, double y, double align)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), text);
  GdkRGBA color = ds_paint_foreground(GTK_WIDGET(self), 0.65F);
  int width = 0;
  int height = 0;

  pango_layout_get_pixel_size(layout, &width, &height);
  x -= width * align;
  if (x + width > gtk_widget_get_width(GTK_WIDGET(self)))
    return;
  ds_paint_layout(snapshot, layout, round(MAX(x, 0)), round(y - height / 2.0), &color);
}

static void
draw_value_axis(DsChart *self, GtkSnapshot *snapshot)
{
  const DsChartView *view = &self->view;
  double step = ds_series_round_up((view->top - view->bottom) /
                                   CLAMP(floorf(view->plot.size.height / 16), 2, 6));
  double first = ceil(view->bottom / step);

  for (int i = 0; i <= 10 && (first + i) * step <= view->top + step / 100; i++) {
    double value = (first + i) * step;
    double y = round(ds_chart_view_get_y(view, value));
    g_autofree char *text = value == 0 ? g_strdup("0") : ds_series_format(value, self->unit);

    draw_line(self, snapshot, value == 0 ? 0.35F : 0.1F,
              &GRAPHENE_RECT_INIT(view->plot.origin.x, y, view->plot.size.width, 1));
    draw_label(self, snapshot, text, view->plot.origin.x - 6, y, 1);
  }
}

static double
choose_time_step(double least)
{
  static const double steps[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800};

  if (least <= 5)
    return ds_series_round_up(least);
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
    if (steps[i] >= least)
      return steps[i];
  return ds_series_round_up(least / 3600) * 3600;
}

static void
draw_time_axis(DsChart *self, GtkSnapshot *snapshot)
{
  const DsChartView *view = &self->view;
  double step = choose_time_step(get_seconds_per_pixel(self) * TIME_TICK_SPACING);
  double first = ceil(MAX(view->from, 0) / step);
  double base = view->plot.origin.y + view->plot.size.height;

  for (int i = 0; i < 200 && (first + i) * step <= view->to; i++) {
    double x = round(ds_chart_view_get_x(view, (first + i) * step));
    g_autofree char *text = ds_timeline_format_time((first + i) * step, step);

    draw_line(self, snapshot, 0.35F, &GRAPHENE_RECT_INIT(x, base + 1, 1, 3));
    draw_label(self, snapshot, text, x, base + TIME_AXIS_HEIGHT / 2.0 + 2, 0.5);
  }
}

static void
ds_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsChart *self = DS_CHART(widget);
  const DsChartView *view = &self->view;

  if (view->plot.size.width < 1 || view->plot.size.height < 1)
    return;
  draw_value_axis(self, snapshot);
  draw_time_axis(self, snapshot);

  gtk_snapshot_push_clip(snapshot,
                         &GRAPHENE_RECT_INIT(view->plot.origin.x, 0, view->plot.size.width,
                                             TOP_MARGIN + view->plot.size.height + 2));
  if (!isnan(view->range_from) && view->range_from < view->to && view->range_to > view->from) {
    GdkRGBA color = ds_paint_named_color(widget, "accent_color", 0.18F);
    double left = ds_chart_view_get_x(view, fmax(view->range_from, view->from));
    double right = ds_chart_view_get_x(view, fmin(view->range_to, view->to));

    gtk_snapshot_append_color(
        snapshot, &color,
        &GRAPHENE_RECT_INIT(left, TOP_MARGIN, right - left + 1, view->plot.size.height));
  }
  if (!isnan(view->cursor))
    draw_line(self, snapshot, 0.5F,
              &GRAPHENE_RECT_INIT(round(ds_chart_view_get_x(view, view->cursor)), TOP_MARGIN, 1,
                                  view->plot.size.height));
  for (guint i = 0; i < self->layers->len; i++) {
    DsChartLayer *layer = self->layers->pdata[i];

    layer->snapshot(layer, widget, snapshot, view);
  }
  gtk_snapshot_pop(snapshot);
}

static void
ds_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DS_CHART(widget)->view.plot =
      GRAPHENE_RECT_INIT(VALUE_AXIS_WIDTH, TOP_MARGIN, MAX(width - VALUE_AXIS_WIDTH, 0),
                         MAX(height - TOP_MARGIN - TIME_AXIS_HEIGHT, 0));
}

const DsChartView *
ds_chart_get_view(DsChart *self)
{
  return &self->view;
}

void
ds_chart_add_layer(DsChart *self, DsChartLayer *layer)
{
  g_ptr_array_add(self->layers, layer);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_chart_set_span(DsChart *self, double from, double to)
{
  if (!(to > from) || !isfinite(to - from))
    return;
  self->view.from = from;
  self->view.to = to;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_chart_set_range(DsChart *self, double bottom, double top, const char *unit)
{
  gboolean usable = top > bottom && isfinite(top - bottom);

  self->view.bottom = usable ? bottom : 0;
  self->view.top = usable ? top : 1;
  g_free(self->unit);
  self->unit = g_strdup(unit);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_chart_set_cursor(DsChart *self, double time, double range_from, double range_to)
{
  self->view.cursor = time;
  self->view.range_from = range_from;
  self->view.range_to = range_to;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
free_layer(gpointer layer)
{
  ((DsChartLayer *)layer)->free(layer);
}

static void
ds_chart_finalize(GObject *object)
{
  g_ptr_array_unref(DS_CHART(object)->layers);
  g_free(DS_CHART(object)->unit);
  G_OBJECT_CLASS(ds_chart_parent_class)->finalize(object);
}

static void
ds_chart_class_init(DsChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_chart_finalize;
  widget_class->snapshot = ds_chart_snapshot;
  widget_class->size_allocate = ds_chart_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "chart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_chart_init(DsChart *self)
{
  self->layers = g_ptr_array_new_with_free_func(free_layer);
  self->view = (DsChartView){.to = 1, .top = 1, .cursor = NAN, .range_from = NAN};
  self->unit = g_strdup("");
}
