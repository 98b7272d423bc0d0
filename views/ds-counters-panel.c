#include "config.h"

#include "views/ds-counters-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-graph-sets.h"
#include "views/ds-graph.h"
#include "views/ds-inspector-util.h"
#include "views/ds-trigger-button.h"

#define SCROLL_LAG_SECONDS 0.4
#define SCROLL_STEP_SECONDS 0.06
#define COMPACT_HEIGHT 290

typedef struct {
  DsTimeline *lines[DS_MAX_GRAPHS][DS_MAX_GRAPH_LINES];
} Timelines;

struct _DsCountersPanel {
  DsRunPanel parent_instance;
  GtkWidget *toolbar, *strip, *follow_button, *hud_button, *graphs;
  GtkLabel *rate, *triangles, *draws, *elapsed, *source_label;
  DsTriggerButton *trigger_button;
  GtkMenuButton *menu_button;
  GMenu *sets_menu, *sources_menu;
  GActionMap *actions; /* the widget's */
  DsGraph *shown[DS_MAX_GRAPHS];
  guint n_shown;
  gboolean compact; /* too low for more than the graphs, side by side */
  double length;
  gint64 grown; /* when the run's length last changed */
  double shown_to;
  guint tick;
};

G_DEFINE_FINAL_TYPE(DsCountersPanel, ds_counters_panel, DS_TYPE_RUN_PANEL)

static DsDashboard *
get_dashboard(gpointer self)
{
  return ds_run_panel_get_dashboard(self);
}

static void
timelines_free(gpointer data)
{
  Timelines *timelines = data;

  for (guint i = 0; i < DS_MAX_GRAPHS; i++)
    for (guint j = 0; j < DS_MAX_GRAPH_LINES; j++)
      g_clear_pointer(&timelines->lines[i][j], ds_timeline_free);
  g_free(timelines);
}

/* A margin on each side is there for scrolling and panning to move into. */
static gpointer
read_timelines(const DsRunQuery *query, GCancellable *cancellable, GError **error)
{
  Timelines *timelines = g_new0(Timelines, 1);
  double margin = (query->to - query->from) / 10;

  for (guint i = 0; i < query->graphs.n_graphs; i++) {
    const DsGraphSpec *graph = &query->graphs.graphs[i];

    for (guint j = 0; j < graph->n_lines; j++) {
      timelines->lines[i][j] = ds_run_snapshot_read_line(
          query->snapshot, graph->lines[j].counter, graph->percent, query->from - margin,
          query->to + margin, MAX(query->width, 600), error);
      if (timelines->lines[i][j] == NULL) {
        timelines_free(timelines);
        return NULL;
      }
    }
  }
  return timelines;
}

static void
show_span(DsCountersPanel *self, double from, double to)
{
  self->shown_to = to;
  for (guint i = 0; i < self->n_shown; i++)
    ds_chart_set_span(ds_graph_get_chart(self->shown[i]), from, to);
}

/* Runs a little behind the newest sample, and moves by whole pixels: the picture stays sharp, and
 * the program being measured keeps the CPU. */
static gboolean
scroll(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DsCountersPanel *self = data;
  double age = (double)(g_get_monotonic_time() - self->grown) / G_USEC_PER_SEC;
  double from, to, seconds;

  ds_dashboard_get_span(get_dashboard(self), &from, &to);
  seconds = to - from;
  to += MIN(age, 2 * SCROLL_LAG_SECONDS) - SCROLL_LAG_SECONDS;
  if (to - self->shown_to >=
      fmax(seconds / MAX(gtk_widget_get_width(widget), 1), SCROLL_STEP_SECONDS))
    show_span(self, to - seconds, to);
  return G_SOURCE_CONTINUE;
}

static void
set_scrolling(DsCountersPanel *self, gboolean scrolling)
{
  if (scrolling && self->tick == 0) {
    self->tick = gtk_widget_add_tick_callback(self->graphs, scroll, self, NULL);
  } else if (!scrolling && self->tick != 0) {
    gtk_widget_remove_tick_callback(self->graphs, self->tick);
    self->tick = 0;
  }
}

static GSimpleAction *
find_action(DsCountersPanel *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(self->actions, name));
}

static void
follow_span(DsCountersPanel *self, gboolean jumped)
{
  gboolean following = ds_dashboard_is_following(get_dashboard(self));
  double from, to, end;

  ds_dashboard_get_span(get_dashboard(self), &from, &to);
  set_scrolling(self, following && from > SCROLL_LAG_SECONDS &&
                          to - from > 10 * SCROLL_LAG_SECONDS &&
                          gtk_widget_get_mapped(GTK_WIDGET(self)));
  end = self->tick == 0 ? to
                        : fmax(to - SCROLL_LAG_SECONDS, jumped ? 0 : fmin(self->shown_to, to + 1));
  show_span(self, end - (to - from), end);
  g_simple_action_set_state(find_action(self, "follow"), g_variant_new_boolean(following));
}

static char *
describe_source(const DsRunSnapshot *snapshot, const DsRunSource *source)
{
  const DsRunInfo *run = snapshot->runs->pdata[source->run - 1];
  const char *name = ds_value_get_string(run->process, "name");

  return g_strdup_printf(_("Run %u (%s), surface %u"), source->run, name ? name : _("unknown"),
                         source->surface);
}

static void
show_strip(DsCountersPanel *self, const DsRunSnapshot *snapshot)
{
  g_autofree char *rate = ds_series_format(snapshot->rate, "");
  g_autofree char *triangles = ds_series_format(round(snapshot->triangles), "");
  g_autofree char *draws = ds_series_format(round(snapshot->draws), "");
  g_autofree char *elapsed = ds_timeline_format_time(snapshot->run->seconds, 1);
  g_autofree char *source = describe_source(snapshot, &snapshot->source);

  gtk_label_set_text(self->rate, rate);
  gtk_label_set_text(self->triangles, triangles);
  gtk_label_set_text(self->draws, draws);
  gtk_label_set_text(self->elapsed, elapsed);
  gtk_label_set_text(self->source_label, snapshot->sources->len > 1 ? source : "");
  if (gtk_widget_get_visible(self->follow_button) != snapshot->run->live ||
      !gtk_widget_get_has_tooltip(self->strip))
    gtk_widget_set_tooltip_text(self->strip, snapshot->run->live
                                                 ? _("Means per frame over the last two seconds")
                                                 : _("Means per frame over the whole run"));
  gtk_widget_set_visible(self->follow_button, snapshot->run->live);
  g_simple_action_set_state(find_action(self, "source"),
                            g_variant_new("(uu)", snapshot->source.run, snapshot->source.surface));
}

static gboolean
shows_hud(DsCountersPanel *self)
{
  DsTarget *target = ds_dashboard_get_target(get_dashboard(self));

  return target != NULL && ds_target_get_watch(target)->hud == DS_SWITCH_ON;
}

static void
show_target(DsCountersPanel *self)
{
  ds_trigger_button_show(self->trigger_button, get_dashboard(self));
  gtk_widget_set_visible(self->hud_button, ds_dashboard_get_target(get_dashboard(self)) != NULL);
  g_simple_action_set_state(find_action(self, "hud"), g_variant_new_boolean(shows_hud(self)));
}

static void
set_graph_count(DsCountersPanel *self, guint count)
{
  while (self->n_shown > count)
    gtk_box_remove(GTK_BOX(self->graphs), GTK_WIDGET(self->shown[--self->n_shown]));
  for (; self->n_shown < count; self->n_shown++) {
    self->shown[self->n_shown] = ds_graph_new(get_dashboard(self), self->n_shown);
    gtk_box_append(GTK_BOX(self->graphs), GTK_WIDGET(self->shown[self->n_shown]));
  }
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer result)
{
  DsCountersPanel *self = DS_COUNTERS_PANEL(panel);
  Timelines *timelines = result;
  gboolean beside = self->compact && query->graphs.n_graphs <= 4;

  set_graph_count(self, query->graphs.n_graphs);
  for (guint i = 0; i < self->n_shown; i++)
    ds_graph_show(self->shown[i], &query->graphs.graphs[i], query->snapshot->run,
                  timelines->lines[i], beside);
  gtk_widget_set_visible(self->toolbar, !self->compact || self->n_shown == 0);
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self->graphs),
                                 beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
  gtk_box_set_homogeneous(GTK_BOX(self->graphs), beside);
  show_target(self);
  show_strip(self, query->snapshot);
  follow_span(self, FALSE);
}

static void
clear(DsRunPanel *panel)
{
  set_scrolling(DS_COUNTERS_PANEL(panel), FALSE);
  set_graph_count(DS_COUNTERS_PANEL(panel), 0);
}

static void
changed(DsRunPanel *panel, guint changes)
{
  DsCountersPanel *self = DS_COUNTERS_PANEL(panel);
  const DsRunSnapshot *snapshot = ds_dashboard_get_frames(get_dashboard(self));
  double from, to;

  if (snapshot != NULL && snapshot->run->seconds != self->length) {
    self->length = snapshot->run->seconds;
    self->grown = g_get_monotonic_time();
  }
  if (changes & DS_DASHBOARD_SPAN)
    follow_span(self, TRUE);
  for (guint i = 0; i < self->n_shown; i++)
    if (changes & (DS_DASHBOARD_CURSOR | DS_DASHBOARD_RANGE | DS_DASHBOARD_MARKS))
      ds_graph_follow_cursor(self->shown[i]);
  g_simple_action_set_enabled(find_action(self, "zoom-range"),
                              ds_dashboard_get_range(get_dashboard(self), &from, &to));
}

static void
fill_menu(GtkMenuButton *button, gpointer data)
{
  DsCountersPanel *self = data;
  const DsRunSnapshot *snapshot = ds_dashboard_get_frames(get_dashboard(self));

  ds_graph_sets_fill_menu(self->sets_menu, GTK_WIDGET(self), get_dashboard(self));
  g_menu_remove_all(self->sources_menu);
  for (guint i = 0; snapshot != NULL && snapshot->sources->len > 1 && i < snapshot->sources->len;
       i++) {
    const DsRunSource *source = &g_array_index(snapshot->sources, DsRunSource, i);
    g_autofree char *text = describe_source(snapshot, source);

    ds_menu_append_text(self->sources_menu, text, "counters.source",
                        g_variant_new("(uu)", source->run, source->surface));
  }
}

static void
add_graph(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ds_dashboard_set_current_graph(get_dashboard(self), G_MAXUINT);
  ds_panel_present(self, "catalogue");
  ds_panel_toast(self, _("Tick a counter in the catalogue to start a new graph"));
}

static void
toggle_following(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  double from, to;

  ds_dashboard_get_span(get_dashboard(self), &from, &to);
  if (ds_dashboard_is_following(get_dashboard(self)))
    ds_dashboard_set_span(get_dashboard(self), from, to);
  else
    ds_dashboard_follow(get_dashboard(self), to - from);
}

static void
toggle_hud(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_auto(DsWatch) change = {
      .hud = shows_hud(self) ? DS_SWITCH_OFF : DS_SWITCH_ON,
      .hud_counters = ds_graph_set_list_counters(ds_dashboard_get_graphs(get_dashboard(self))),
  };

  ds_dashboard_watch(get_dashboard(self), &change);
}

static void
choose_source(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  DsRunSource source;

  g_variant_get(parameter, "(uu)", &source.run, &source.surface);
  ds_dashboard_set_source(get_dashboard(self), source);
}

static void
choose_span(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ds_dashboard_follow(get_dashboard(self), g_variant_get_double(parameter));
}

static void
zoom(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ds_dashboard_zoom(get_dashboard(self), g_variant_get_double(parameter), NAN);
}

static void
zoom_to_range(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  double from, to;

  ds_dashboard_get_range(get_dashboard(self), &from, &to);
  ds_dashboard_set_span(get_dashboard(self), from, to);
}

static void
ds_counters_panel_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsCountersPanel *self = DS_COUNTERS_PANEL(widget);

  gtk_widget_allocate(gtk_widget_get_first_child(widget), width, height, baseline, NULL);
  if (self->compact != (height < COMPACT_HEIGHT)) {
    self->compact = !self->compact;
    ds_run_panel_refresh(DS_RUN_PANEL(self));
  }
}

static void
ds_counters_panel_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure(gtk_widget_get_first_child(widget), orientation, -1, minimum, natural, NULL,
                     NULL);
}

static void
ds_counters_panel_unmap(GtkWidget *widget)
{
  set_scrolling(DS_COUNTERS_PANEL(widget), FALSE);
  GTK_WIDGET_CLASS(ds_counters_panel_parent_class)->unmap(widget);
}

static void
ds_counters_panel_class_init(DsCountersPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_SPAN | DS_DASHBOARD_GRAPHS | DS_DASHBOARD_TARGET;
  run_class->read = read_timelines;
  run_class->free_result = timelines_free;
  run_class->show = show;
  run_class->clear = clear;
  run_class->changed = changed;
  widget_class->measure = ds_counters_panel_measure;
  widget_class->size_allocate = ds_counters_panel_size_allocate;
  widget_class->unmap = ds_counters_panel_unmap;
  g_type_ensure(DS_TYPE_TRIGGER_BUTTON);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-counters-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, draws);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, elapsed);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, follow_button);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, graphs);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, hud_button);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, menu_button);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, rate);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, sets_menu);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, source_label);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, sources_menu);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, strip);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, toolbar);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, triangles);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, trigger_button);
}

static void
ds_counters_panel_init(DsCountersPanel *self)
{
  static const GActionEntry entries[] = {
      {"add", .activate = add_graph},
      {"follow", toggle_following, .state = "false"},
      {"hud", toggle_hud, .state = "false"},
      {"source", choose_source, "(uu)", .state = "(uint32 0, uint32 0)"},
      {"span", choose_span, .parameter_type = "d"},
      {"zoom", zoom, .parameter_type = "d"},
      {"zoom-range", .activate = zoom_to_range},
  };
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_layout_manager(GTK_WIDGET(self), NULL);
  gtk_menu_button_set_create_popup_func(self->menu_button, fill_menu, self, NULL);
  self->actions = G_ACTION_MAP(actions);
  g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "counters", G_ACTION_GROUP(actions));
}
