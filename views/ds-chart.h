/* A plot of values against time: axes, a cursor, and a stack of layers that draw the rest. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The part of time and value that is on view, and where it lies in the widget. */
typedef struct {
  double from, to;
  double bottom, top;
  double cursor;               /* a time, or NaN */
  double range_from, range_to; /* selected; the first is NaN if nothing is */
  graphene_rect_t plot;
} DsChartView;

double ds_chart_view_get_x(const DsChartView *view, double time);
double ds_chart_view_get_y(const DsChartView *view, double value);

/* A layer's own struct starts with this. */
typedef struct _DsChartLayer DsChartLayer;
struct _DsChartLayer {
  void (*snapshot)(DsChartLayer *self, GtkWidget *chart, GtkSnapshot *snapshot,
                   const DsChartView *view);
  void (*free)(DsChartLayer *self);
};

#define DS_TYPE_CHART (ds_chart_get_type())
G_DECLARE_FINAL_TYPE(DsChart, ds_chart, DS, CHART, GtkWidget)

/* Takes `layer`. Later layers are drawn over earlier ones. */
void ds_chart_add_layer(DsChart *self, DsChartLayer *layer);

const DsChartView *ds_chart_get_view(DsChart *self);
void ds_chart_set_span(DsChart *self, double from, double to);
void ds_chart_set_range(DsChart *self, double bottom, double top, const char *unit);
void ds_chart_set_cursor(DsChart *self, double time, double range_from, double range_to);

G_END_DECLS
