#include "config.h"

#include "views/ds-graph.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-series.h"
#include "views/ds-optional.h"

struct _DsGraph {
  GtkBox parent_instance;
  GtkLabel *title;
  GtkLabel *value;
  GtkLabel *details;
  DsChart *chart;
  DsChartLayer *series;
  DsChartLayer *marks;
  guint position;
  DsValue *counter;
  DsTimeline *timeline;
  double cursor;
};

G_DEFINE_FINAL_TYPE(DsGraph, ds_graph, GTK_TYPE_BOX)

const char *
ds_counter_get_title(DsValue *counter)
{
  const char *name = ds_value_get_string(counter, "name");

  if (name == NULL || name[0] == '\0')
    name = ds_value_get_string(counter, "id");
  return name != NULL ? name : _("Counter");
}

/* A count is clear from the counter's name. */
static const char *
get_unit(DsGraph *self)
{
  const char *unit = ds_value_get_string(self->counter, "unit");

  return unit != NULL && !g_str_equal(unit, "count") ? unit : "";
}

static char *
describe_summary(DsGraph *self)
{
  const DsSummary *summary = &self->timeline->summary;
  const char *reason = ds_value_get_string(self->counter, "unavailable");
  g_autofree char *mean = NULL;
  g_autofree char *least = NULL;
  g_autofree char *most = NULL;

  if (summary->count == 0)
    return reason != NULL ? g_strdup_printf(_("Unavailable: %s"), reason)
                          : g_strdup(_("Not measured"));
  mean = ds_series_format(summary->sum / (double)summary->count, get_unit(self));
  least = ds_series_format(summary->min, get_unit(self));
  most = ds_series_format(summary->max, get_unit(self));
  return g_strdup_printf(_("mean %s · min %s · max %s"), mean, least, most);
}

static char *
describe_point(DsGraph *self, const DsTimelinePoint *point)
{
  g_autofree char *time = ds_timeline_format_time(point->time, 0.01);
  g_autofree char *frame = g_strdup_printf("%" G_GUINT64_FORMAT, point->frame);
  g_autofree char *least = ds_series_format(point->min, get_unit(self));
  g_autofree char *most = ds_series_format(point->max, get_unit(self));

  if (isnan(point->mean))
    return g_strdup_printf(_("not measured at %s"), time);
  if (point->frame != 0)
    return g_strdup_printf(_("frame %s at %s"), frame, time);
  return g_strdup_printf(_("%s to %s at %s"), least, most, time);
}

static void
update_heading(DsGraph *self)
{
  gboolean has_cursor = !isnan(self->cursor);
  const DsTimelinePoint *point = has_cursor ? ds_timeline_find(self->timeline, self->cursor)
                                            : ds_timeline_get_last(self->timeline);
  g_autofree char *value = ds_series_format(point != NULL ? point->mean : NAN, get_unit(self));
  g_autofree char *details =
      has_cursor && point != NULL ? describe_point(self, point) : describe_summary(self);

  gtk_label_set_text(self->value, value);
  gtk_label_set_text(self->details, details);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->value), details);
}

/* One stall, such as a program's first frame, is cut off so that it does not flatten the rest. */
static double
choose_top(const DsTimeline *timeline)
{
  g_autofree double *values = g_new(double, timeline->points->len);
  DsSeriesSummary summary;

  for (guint i = 0; i < timeline->points->len; i++)
    values[i] = g_array_index(timeline->points, DsTimelinePoint, i).max;
  summary = ds_series_summarize(values, timeline->points->len);
  if (!(summary.maximum > 0))
    return 1;
  return ds_series_round_up(summary.p95 > 0 ? fmin(summary.maximum * 1.05, summary.p95 * 4)
                                            : summary.maximum);
}

void
ds_graph_set_data(DsGraph *self, DsValue *counter, DsTimeline *timeline, GArray *marks)
{
  const DsSummary *summary = &timeline->summary;

  if (!ds_value_equal(self->counter, counter)) {
    g_clear_pointer(&self->counter, ds_value_unref);
    self->counter = ds_value_ref(counter);
    gtk_label_set_text(self->title, ds_counter_get_title(counter));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title),
                                ds_value_get_string(counter, "description"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->chart), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   ds_counter_get_title(counter), -1);
  }
  g_clear_pointer(&self->timeline, ds_timeline_free);
  self->timeline = timeline;
  ds_series_layer_set_timeline(self->series, timeline);
  ds_marks_layer_set_marks(self->marks, marks);
  ds_chart_set_range(
      self->chart, summary->count > 0 && summary->min < 0 ? -ds_series_round_up(-summary->min) : 0,
      choose_top(timeline), get_unit(self));
  update_heading(self);
}

void
ds_graph_set_cursor(DsGraph *self, double time)
{
  self->cursor = time;
  ds_chart_set_cursor(self->chart, time);
  if (self->timeline != NULL)
    update_heading(self);
}

guint
ds_graph_get_position(DsGraph *self)
{
  return self->position;
}

DsChart *
ds_graph_get_chart(DsGraph *self)
{
  return self->chart;
}

DsGraph *
ds_graph_new(guint position)
{
  static const char *const palette[] = {"#3584e4", "#26a269", "#ff7800",
                                        "#c061cb", "#e5a50a", "#ed333b"};
  DsGraph *self = g_object_new(DS_TYPE_GRAPH, NULL);
  GdkRGBA color;

  gdk_rgba_parse(&color, palette[position % G_N_ELEMENTS(palette)]);
  self->position = position;
  self->series = ds_series_layer_new(&color);
  self->marks = ds_marks_layer_new();
  ds_chart_add_layer(self->chart, self->series);
  ds_chart_add_layer(self->chart, self->marks);
  return self;
}

static void
ds_graph_finalize(GObject *object)
{
  g_clear_pointer(&DS_GRAPH(object)->counter, ds_value_unref);
  g_clear_pointer(&DS_GRAPH(object)->timeline, ds_timeline_free);
  G_OBJECT_CLASS(ds_graph_parent_class)->finalize(object);
}

static void
ds_graph_class_init(DsGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_graph_finalize;
  g_type_ensure(DS_TYPE_CHART);
  g_type_ensure(DS_TYPE_OPTIONAL);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/views/ds-graph.ui");
  gtk_widget_class_bind_template_child(widget_class, DsGraph, chart);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, details);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, title);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, value);
}

static void
ds_graph_init(DsGraph *self)
{
  self->cursor = NAN;
  gtk_widget_init_template(GTK_WIDGET(self));
}
