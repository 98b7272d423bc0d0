#include "config.h"

#include "views/ds-graph.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-chart-input.h"
#include "views/ds-graph-editor.h"
#include "views/ds-panel.h"
#include "views/review/ds-note-marks.h"

#define SHARED_HEIGHT 102
#define HEIGHT_STEP 40
#define VALUE_CHARACTERS 8
#define DOT_MARKUP "<span foreground='#%06x'>●</span>"

struct _DsGraph {
  GtkBox parent_instance;
  GtkLabel *title, *legend, *details;
  GtkWidget *grip;
  DsChart *chart;
  GSimpleActionGroup *actions;
  DsChartLayer *layers[DS_MAX_GRAPH_LINES];

  DsDashboard *dashboard;
  guint index;
  DsGraphSpec spec;
  gboolean compact;
  int legend_width; /* that its entries were fitted to */
  DsCounterInfo counters[DS_MAX_GRAPH_LINES];
  const DsTimeline *timelines[DS_MAX_GRAPH_LINES];
};

G_DEFINE_FINAL_TYPE(DsGraph, ds_graph, GTK_TYPE_BOX)

static const char *
get_unit(DsGraph *self, guint line)
{
  return self->spec.percent ? "%" : self->counters[line].unit;
}

static const char *
get_label(DsGraph *self, guint line)
{
  return *self->spec.lines[line].label ? self->spec.lines[line].label : self->counters[line].name;
}

/* The one under the cursor, or else the last. May be NULL. */
static const DsTimelinePoint *
get_point(DsGraph *self, guint line)
{
  double cursor = ds_chart_get_view(self->chart)->cursor;

  return isnan(cursor) ? ds_timeline_get_last(self->timelines[line])
                       : ds_timeline_find(self->timelines[line], cursor);
}

static char *
format_value(DsGraph *self, guint line)
{
  const DsTimelinePoint *point = get_point(self, line);

  if (self->counters[line].unavailable != NULL)
    return g_strdup(_("unavailable"));
  return ds_series_format(point != NULL ? point->mean : NAN, get_unit(self, line));
}

/* Its spaces do not break, and its padding keeps the next entry still as the value changes. */
static void
append_entry(DsGraph *self, GString *markup, guint line, gboolean padded)
{
  g_autofree char *text = format_value(self, line);
  g_autofree char *escaped = g_markup_printf_escaped("%s <b>%s</b>", get_label(self, line), text);
  g_autoptr(GString) entry = g_string_new(escaped);

  for (glong i = g_utf8_strlen(text, -1); padded && i < VALUE_CHARACTERS; i++)
    g_string_append(entry, "\u2007");
  g_string_replace(entry, " ", "\u00a0", 0);
  g_string_append_printf(markup, DOT_MARKUP "\u00a0%s ", self->spec.lines[line].color, entry->str);
}

static void
write_legend(DsGraph *self, GString *markup, guint n_entries)
{
  g_string_truncate(markup, 0);
  for (guint i = 0; i < n_entries; i++)
    append_entry(self, markup, i, n_entries > 1);
  for (guint i = n_entries; i < self->spec.n_lines; i++)
    g_string_append_printf(markup, DOT_MARKUP, self->spec.lines[i].color);
}

static gboolean
fits_legend(DsGraph *self, const char *markup)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->legend), NULL);
  int width;

  pango_layout_set_markup(layout, markup, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width <= self->legend_width;
}

/* A compact legend has one line. An entry that does not fit is a dot; the tooltip has the rest. */
static void
update_legend(DsGraph *self)
{
  g_autoptr(GString) markup = g_string_new(NULL);
  guint n_entries = self->spec.n_lines;

  self->legend_width = gtk_widget_get_width(GTK_WIDGET(self->legend));
  write_legend(self, markup, n_entries);
  while (self->compact && n_entries > 1 && !fits_legend(self, markup->str))
    write_legend(self, markup, --n_entries);
  if (n_entries == 0)
    gtk_label_set_text(self->legend, _("No counters yet"));
  else if (!g_str_equal(gtk_label_get_label(self->legend), markup->str))
    gtk_label_set_markup(self->legend, markup->str);
}

static void
update_details(DsGraph *self)
{
  const DsTimelinePoint *shown = NULL;
  g_autofree char *details = NULL;

  for (guint i = 0; i < self->spec.n_lines && shown == NULL; i++)
    shown = get_point(self, i);
  if (!isnan(ds_chart_get_view(self->chart)->cursor) && shown != NULL) {
    g_autofree char *time = ds_timeline_format_time(shown->time, 0.01);

    details = shown->frame != 0
                  ? g_strdup_printf(_("frame %llu at %s"), (unsigned long long)shown->frame, time)
                  : g_strdup_printf(_("means at %s"), time);
  }
  gtk_label_set_text(self->details, details != NULL ? details : "");
}

static gboolean
describe_lines(DsGraph *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < self->spec.n_lines; i++) {
    const DsCounterInfo *counter = &self->counters[i];
    g_autofree char *status = ds_counter_info_dup_status(counter);
    g_autofree char *value = format_value(self, i);

    g_string_append_printf(text, "%s%s: %s (%s)\n%s", i > 0 ? "\n\n" : "", get_label(self, i),
                           value, status,
                           counter->unavailable ? counter->unavailable : counter->description);
    if (!g_str_equal(get_unit(self, i), get_unit(self, 0)))
      g_string_append_printf(text, " %s",
                             _("Its unit is not the axis’s, so it has its own scale."));
  }
  gtk_tooltip_set_text(tooltip, text->str);
  return text->len > 0;
}

/* One stall, such as a program's first frame, is cut off so that it does not flatten the rest. */
static double
choose_top(DsGraph *self, const char *unit)
{
  double top = 0;

  for (guint line = 0; line < self->spec.n_lines; line++) {
    GArray *points = self->timelines[line]->points;
    g_autofree double *values = g_new(double, points->len);
    DsSeriesSummary summary;

    if (!g_str_equal(get_unit(self, line), unit))
      continue;
    for (guint i = 0; i < points->len; i++)
      values[i] = g_array_index(points, DsTimelinePoint, i).max;
    summary = ds_series_summarize(values, points->len);
    top = fmax(top, summary.p95 > 0 ? fmin(summary.maximum, summary.p95 * 3) : summary.maximum);
  }
  if (g_str_equal(unit, "%") && top <= 100)
    return 100;

  /* Finer than 1, 2 and 5, which would leave over half of the height unused. */
  double step = ds_series_round_up(top / 8);
  return top > 0 ? ceil(top * 1.05 / step) * step : 1;
}

static void
show_lines(DsGraph *self)
{
  const char *unit = self->spec.n_lines > 0 ? get_unit(self, 0) : "";
  double top = choose_top(self, unit);
  double least = 0;

  for (guint i = 0; i < DS_MAX_GRAPH_LINES; i++) {
    DsSeriesStyle style = {self->spec.lines[i].color, 1, i == 0};
    const DsTimeline *timeline = i < self->spec.n_lines ? self->timelines[i] : NULL;

    if (timeline != NULL && !g_str_equal(get_unit(self, i), unit))
      style.scale = top / choose_top(self, get_unit(self, i));
    if (timeline != NULL && timeline->summary.count > 0)
      least = fmin(least, timeline->summary.min * style.scale);
    ds_series_layer_set_timeline(self->layers[i], timeline, style);
  }
  ds_chart_set_range(self->chart, least < 0 ? -ds_series_round_up(-least) : 0, top, unit);
}

static GSimpleAction *
find_action(DsGraph *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

void
ds_graph_show(DsGraph *self, const DsGraphSpec *spec, const DsRunInfo *run,
              DsTimeline *const *timelines, gboolean compact)
{
  self->spec = *spec;
  self->compact = compact;
  for (guint i = 0; i < spec->n_lines; i++) {
    const char *id = spec->lines[i].counter;

    self->timelines[i] = timelines[i];
    if (!ds_catalogue_find(run, id, &self->counters[i]))
      self->counters[i] = (DsCounterInfo){
          .id = id, .name = id, .unit = "", .unavailable = _("This run has no such counter.")};
  }
  if (!g_str_equal(gtk_label_get_text(self->title), spec->title)) {
    gtk_label_set_text(self->title, spec->title);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->chart), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   spec->title, -1);
  }
  gtk_widget_set_size_request(GTK_WIDGET(self), -1,
                              compact        ? -1
                              : spec->height ? spec->height
                                             : SHARED_HEIGHT);
  gtk_widget_set_vexpand(GTK_WIDGET(self), compact || spec->height == 0);
  gtk_widget_set_visible(self->grip, !compact);
  gtk_label_set_wrap(self->legend, !compact);
  gtk_label_set_max_width_chars(self->legend, compact ? 1 : -1);
  gtk_label_set_ellipsize(self->legend, compact ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
  g_simple_action_set_state(find_action(self, "percent"), g_variant_new_boolean(spec->percent));
  g_simple_action_set_enabled(find_action(self, "up"), self->index > 0);
  g_simple_action_set_enabled(find_action(self, "down"),
                              self->index + 1 < ds_dashboard_get_graphs(self->dashboard)->n_graphs);
  show_lines(self);
  ds_graph_follow_cursor(self);
}

void
ds_graph_follow_cursor(DsGraph *self)
{
  double from, to;
  gboolean selected = ds_dashboard_get_range(self->dashboard, &from, &to);

  ds_chart_set_cursor(self->chart, ds_dashboard_get_cursor(self->dashboard), selected ? from : NAN,
                      to);
  update_legend(self);
  update_details(self);
}

DsChart *
ds_graph_get_chart(DsGraph *self)
{
  return self->chart;
}

static int
add_height(DsGraph *self, double pixels)
{
  int height = gtk_widget_get_allocated_height(GTK_WIDGET(self)) + (int)pixels;

  return CLAMP(height, DS_MIN_GRAPH_HEIGHT, DS_MAX_GRAPH_HEIGHT);
}

/* The grip moves with the edge, so an offset from it is what the height still lacks. */
static void
on_grip_moved(DsGraph *self, double across, double down)
{
  DsGraphSet *set = ds_dashboard_get_graphs(self->dashboard);

  if (self->index >= set->n_graphs)
    return;
  set->graphs[self->index].height = add_height(self, down);
  gtk_widget_set_vexpand(GTK_WIDGET(self), FALSE);
  gtk_widget_set_size_request(GTK_WIDGET(self), -1, set->graphs[self->index].height);
}

static void
on_grip_released(DsGraph *self)
{
  ds_dashboard_graphs_changed(self->dashboard);
}

static void
edit(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsGraph *self = data;
  DsGraphSet *set = ds_dashboard_get_graphs(self->dashboard);
  DsGraphSpec *spec = &set->graphs[self->index];
  const char *name = g_action_get_name(G_ACTION(action));

  if (self->index >= set->n_graphs)
    return;
  if (g_str_equal(name, "percent"))
    spec->percent = !spec->percent;
  else if (g_str_equal(name, "resize"))
    spec->height = g_variant_get_int32(parameter) == 0
                       ? 0
                       : add_height(self, g_variant_get_int32(parameter) * HEIGHT_STEP);
  else if (g_str_equal(name, "remove"))
    ds_graph_set_remove(set, self->index);
  else if (g_str_equal(name, "up"))
    ds_graph_set_swap(set, self->index, self->index - 1);
  else if (self->index + 1 < set->n_graphs)
    ds_graph_set_swap(set, self->index, self->index + 1);
  ds_dashboard_graphs_changed(self->dashboard);
}

static void
choose_counters(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_dashboard_set_current_graph(DS_GRAPH(data)->dashboard, DS_GRAPH(data)->index);
  ds_panel_present(data, "catalogue");
}

static void
open_editor(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_graph_editor_present(data, DS_GRAPH(data)->dashboard, DS_GRAPH(data)->index);
}

DsGraph *
ds_graph_new(DsDashboard *dashboard, guint index)
{
  DsGraph *self = g_object_new(DS_TYPE_GRAPH, NULL);

  self->dashboard = g_object_ref(dashboard);
  self->index = index;
  for (guint i = 0; i < DS_MAX_GRAPH_LINES; i++) {
    self->layers[i] = ds_series_layer_new();
    ds_chart_add_layer(self->chart, self->layers[i]);
  }
  ds_chart_add_layer(self->chart, ds_marks_layer_new(dashboard));
  ds_chart_add_layer(self->chart, ds_note_layer_new());
  ds_chart_control_dashboard(self->chart, dashboard);
  return self;
}

static gboolean
refit_legend(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  update_legend(DS_GRAPH(widget));
  return G_SOURCE_REMOVE;
}

/* A box is not told of its size, and a label may not change while it is laid out or drawn. */
static void
ds_graph_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsGraph *self = DS_GRAPH(widget);

  if (self->compact && self->legend_width != gtk_widget_get_width(GTK_WIDGET(self->legend)))
    gtk_widget_add_tick_callback(widget, refit_legend, NULL, NULL);
  GTK_WIDGET_CLASS(ds_graph_parent_class)->snapshot(widget, snapshot);
}

static void
ds_graph_finalize(GObject *object)
{
  g_clear_object(&DS_GRAPH(object)->actions);
  g_clear_object(&DS_GRAPH(object)->dashboard);
  G_OBJECT_CLASS(ds_graph_parent_class)->finalize(object);
}

static void
ds_graph_class_init(DsGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_graph_finalize;
  widget_class->snapshot = ds_graph_snapshot;
  g_type_ensure(DS_TYPE_CHART);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/views/ds-graph.ui");
  gtk_widget_class_bind_template_child(widget_class, DsGraph, chart);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, details);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, grip);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, legend);
  gtk_widget_class_bind_template_child(widget_class, DsGraph, title);
  gtk_widget_class_bind_template_callback(widget_class, describe_lines);
  gtk_widget_class_bind_template_callback(widget_class, on_grip_moved);
  gtk_widget_class_bind_template_callback(widget_class, on_grip_released);
}

static void
ds_graph_init(DsGraph *self)
{
  static const GActionEntry actions[] = {
      {"choose", .activate = choose_counters},
      {"down", .activate = edit},
      {"edit", .activate = open_editor},
      {"percent", edit, .state = "false"},
      {"remove", .activate = edit},
      {"resize", edit, .parameter_type = "i"},
      {"up", .activate = edit},
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_cursor_from_name(self->grip, "ns-resize");
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), actions, G_N_ELEMENTS(actions),
                                  self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "graph", G_ACTION_GROUP(self->actions));
}
