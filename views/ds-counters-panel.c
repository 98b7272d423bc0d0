#include "config.h"

#include "views/ds-counters-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-counters-snapshot.h"
#include "views/ds-graph.h"

#define REFRESH_MS 250
#define SCROLL_LAG_SECONDS 0.4
#define DEFAULT_GRAPHS 6
#define MAX_LISTED_COUNTERS 512
#define ROW_HEIGHT 130
#define GAP 6

struct _DsCountersPanel {
  DsPanel parent_instance;
  GtkWidget *graphs;
  GtkMenuButton *menu_button;
  GMenu *sources_menu;
  GMenu *counters_menu;
  GtkLabel *source_label;
  GSimpleActionGroup *actions;
  GSignalGroup *session_signals;
  DsWorker *reader;
  DsCountersQuery query; /* but for its session */
  DsCountersSnapshot *snapshot;
  gint64 snapshot_time; /* when the run last grew */
  double shown_to;
  guint refresh_source;
  guint tick;
};

G_DEFINE_FINAL_TYPE(DsCountersPanel, ds_counters_panel, DS_TYPE_PANEL)

#define FOR_EACH_CHILD(child, parent)                                                              \
  for (GtkWidget * (child) = gtk_widget_get_first_child(parent); (child) != NULL;                  \
       (child) = gtk_widget_get_next_sibling(child))

static void
measure_graphs(GtkWidget *graphs, GtkOrientation orientation, int for_size, int *minimum,
               int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = 0;
  FOR_EACH_CHILD(graph, graphs)
  {
    int size = 0;

    gtk_widget_measure(graph, orientation, -1, &size, NULL, NULL, NULL);
    *minimum =
        orientation == GTK_ORIENTATION_HORIZONTAL ? *minimum + size + GAP : MAX(*minimum, size);
  }
  *natural = *minimum;
}

/* Stacks the graphs where there is room, and otherwise sets them side by side. */
static void
allocate_graphs(GtkWidget *graphs, int width, int height, int baseline)
{
  int count = 0;
  int index = 0;
  int rows;
  int columns;

  FOR_EACH_CHILD(graph, graphs)
  {
    count++;
  }
  if (count == 0)
    return;
  rows = CLAMP(height / ROW_HEIGHT, 1, count);
  columns = (count + rows - 1) / rows;
  rows = (count + columns - 1) / columns;
  FOR_EACH_CHILD(graph, graphs)
  {
    int cell_width = (width + GAP) / columns;
    int cell_height = (height + GAP) / rows;
    GtkAllocation cell = {index % columns * cell_width, index / columns * cell_height,
                          cell_width - GAP, cell_height - GAP};
    int least = 0;

    if (++index == count)
      cell.width = width - cell.x;
    gtk_widget_measure(graph, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
    cell.width = MAX(cell.width, least);
    gtk_widget_size_allocate(graph, &cell, -1);
  }
}

static void
show_span(DsCountersPanel *self, double to)
{
  double span = self->snapshot->to - self->snapshot->from;

  self->shown_to = to;
  FOR_EACH_CHILD(graph, self->graphs)
  {
    ds_chart_set_span(ds_graph_get_chart(DS_GRAPH(graph)), to - span, to);
  }
}

/* Moves by whole pixels: the picture stays sharp, and the program being measured keeps the CPU. */
static gboolean
scroll(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DsCountersPanel *self = data;
  const DsCountersSnapshot *snapshot = self->snapshot;
  double span = snapshot->to - snapshot->from;
  double age = (double)(g_get_monotonic_time() - self->snapshot_time) / G_USEC_PER_SEC;
  double to = snapshot->run->seconds + MIN(age, 2 * SCROLL_LAG_SECONDS) - SCROLL_LAG_SECONDS;

  if (to - self->shown_to >= span / self->query.columns / 2)
    show_span(self, to);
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

static void
on_cursor_moved(DsCountersPanel *self, double time)
{
  FOR_EACH_CHILD(graph, self->graphs)
  {
    ds_graph_set_cursor(DS_GRAPH(graph), time);
  }
}

static void
on_picked(DsCountersPanel *self, double time, double tolerance)
{
  GArray *marks = self->snapshot != NULL ? self->snapshot->marks : NULL;
  guint nearest = 0;

  for (guint i = 0; marks != NULL && i < marks->len; i++) {
    const DsChartMark *mark = &g_array_index(marks, DsChartMark, i);

    if (fabs(mark->time - time) <= tolerance) {
      tolerance = fabs(mark->time - time);
      nearest = mark->number;
    }
  }
  if (nearest != 0)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.select-capture", "u", nearest);
}

static void
remove_graphs_from(DsCountersPanel *self, GtkWidget *graph)
{
  while (graph != NULL) {
    GtkWidget *next = gtk_widget_get_next_sibling(graph);

    gtk_box_remove(GTK_BOX(self->graphs), graph);
    graph = next;
  }
}

static void
fill_graphs(DsCountersPanel *self, const DsCountersQuery *query)
{
  DsCountersSnapshot *snapshot = self->snapshot;
  GtkWidget *graph = gtk_widget_get_first_child(self->graphs);

  for (guint i = 0; i < query->n_counters; i++) {
    guint position = query->counters[i];

    if (snapshot->timelines[i] == NULL)
      continue;
    if (graph == NULL || ds_graph_get_position(DS_GRAPH(graph)) != position) {
      remove_graphs_from(self, graph);
      graph = GTK_WIDGET(ds_graph_new(position));
      g_object_connect(ds_graph_get_chart(DS_GRAPH(graph)), "swapped-object-signal::cursor-moved",
                       on_cursor_moved, self, "swapped-object-signal::picked", on_picked, self,
                       NULL);
      gtk_box_append(GTK_BOX(self->graphs), graph);
    }
    ds_graph_set_data(DS_GRAPH(graph), ds_value_get_child(snapshot->run->counters, position),
                      g_steal_pointer(&snapshot->timelines[i]), snapshot->marks);
    graph = gtk_widget_get_next_sibling(graph);
  }
  remove_graphs_from(self, graph);
}

static void
request_update(DsCountersPanel *self)
{
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

static void
toggle_counter(GSimpleAction *action, GVariant *state, DsCountersPanel *self)
{
  guint position = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(action), "position"));
  guint available = self->snapshot ? ds_value_get_n_children(self->snapshot->run->counters) : 0;
  guint kept[DS_MAX_GRAPHS + 1];
  guint count = 0;

  for (guint i = 0; i < self->query.n_counters; i++)
    if (self->query.counters[i] != position && self->query.counters[i] < available)
      kept[count++] = self->query.counters[i];
  if (g_variant_get_boolean(state))
    kept[count++] = position;
  if (count == 0 || count > DS_MAX_GRAPHS) {
    ds_panel_toast(GTK_WIDGET(self), count == 0 ? _("At least one graph stays in view")
                                                : _("There is no room for more graphs"));
    return;
  }
  memcpy(self->query.counters, kept, count * sizeof kept[0]);
  self->query.n_counters = count;
  g_simple_action_set_state(action, state);
  request_update(self);
}

/* A menu would take an underscore in the program's text for a mnemonic. */
static GMenuItem *
new_item(const char *text, const char *action)
{
  g_autoptr(GString) label = g_string_new(text);

  g_string_replace(label, "_", "__", 0);
  return g_menu_item_new(label->str, action);
}

static void
add_counter_item(DsCountersPanel *self, guint position, DsValue *counter)
{
  g_autofree char *name = g_strdup_printf("counters.show-%u", position);
  g_autoptr(GMenuItem) item = new_item(ds_counter_get_title(counter), name);
  g_autoptr(GSimpleAction) action = NULL;
  gboolean shown = FALSE;

  for (guint i = 0; i < self->query.n_counters; i++)
    shown = shown || self->query.counters[i] == position;
  action = g_simple_action_new_stateful(strchr(name, '.') + 1, NULL, g_variant_new_boolean(shown));
  g_object_set_data(G_OBJECT(action), "position", GUINT_TO_POINTER(position));
  g_signal_connect_object(action, "change-state", G_CALLBACK(toggle_counter), self, 0);
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
  g_menu_append_item(self->counters_menu, item);
}

static char *
describe_source(const DsCountersSnapshot *snapshot, const DsCounterSource *source)
{
  const DsRunInfo *run = snapshot->runs->pdata[source->run - 1];
  const char *name = ds_value_get_string(run->process, "name");

  return g_strdup_printf(_("Run %u (%s), surface %u"), source->run, name ? name : _("unknown"),
                         source->surface);
}

static void
fill_menu(GtkMenuButton *button, gpointer data)
{
  DsCountersPanel *self = data;
  const DsCountersSnapshot *snapshot = self->snapshot;

  g_menu_remove_all(self->sources_menu);
  g_menu_remove_all(self->counters_menu);
  if (snapshot == NULL)
    return;
  for (guint i = 0; snapshot->sources->len > 1 && i < snapshot->sources->len; i++) {
    const DsCounterSource *source = &g_array_index(snapshot->sources, DsCounterSource, i);
    g_autofree char *text = describe_source(snapshot, source);
    g_autoptr(GMenuItem) item = new_item(text, NULL);

    g_menu_item_set_action_and_target(item, "counters.source", "(uu)", source->run,
                                      source->surface);
    g_menu_append_item(self->sources_menu, item);
  }
  for (guint i = 0; i < MIN(ds_value_get_n_children(snapshot->run->counters), MAX_LISTED_COUNTERS);
       i++)
    add_counter_item(self, i, ds_value_get_child(snapshot->run->counters, i));
}

static void
show_source(DsCountersPanel *self)
{
  const DsCountersSnapshot *snapshot = self->snapshot;
  const DsCounterSource *source =
      &g_array_index(snapshot->sources, DsCounterSource, snapshot->chosen);
  g_autofree char *text = describe_source(snapshot, source);

  gtk_label_set_text(self->source_label, text);
  gtk_widget_set_visible(GTK_WIDGET(self->source_label), snapshot->sources->len > 1);
  g_simple_action_set_state(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), "source")),
      g_variant_new("(uu)", source->run, source->surface));
}

static void
forget_snapshot(DsCountersPanel *self)
{
  set_scrolling(self, FALSE);
  g_clear_pointer(&self->snapshot, ds_counters_snapshot_free);
}

static gpointer
read_snapshot(gpointer query, GCancellable *cancellable, GError **error)
{
  return ds_counters_snapshot_read(query, error);
}

static void
show_snapshot(gpointer owner, gpointer query, gpointer result, const GError *error)
{
  DsCountersPanel *self = owner;
  DsCountersSnapshot *snapshot = result;
  const DsCountersSnapshot *old = self->snapshot;
  gboolean continues;

  if (snapshot == NULL || snapshot->sources->len == 0) {
    forget_snapshot(self);
    if (snapshot == NULL)
      ds_panel_show_failed(owner, _("Cannot Read the Counters"), error);
    else
      ds_panel_show_empty(owner, _("No Frames"), _("Graphs begin once the program ends a frame."));
    return;
  }
  continues = old != NULL && old->scrolls && snapshot->scrolls && old->chosen == snapshot->chosen &&
              fabs((old->to - old->from) - (snapshot->to - snapshot->from)) < 0.001;
  if (!continues || old->run->seconds != snapshot->run->seconds)
    self->snapshot_time = g_get_monotonic_time();
  g_clear_pointer(&self->snapshot, ds_counters_snapshot_free);
  self->snapshot = ds_worker_steal_result(self->reader);

  fill_graphs(self, query);
  show_source(self);
  show_span(self, continues ? MAX(self->shown_to, snapshot->to - 1) : snapshot->to);
  set_scrolling(self, snapshot->scrolls && snapshot->from > 0);
  ds_panel_show_content(owner);
}

static void
query_free(gpointer data)
{
  g_object_unref(((DsCountersQuery *)data)->session);
  g_free(data);
}

static void
start_session(DsCountersPanel *self, DsSession *session)
{
  g_signal_group_set_target(self->session_signals, session);
  ds_worker_cancel(self->reader);
  forget_snapshot(self);
  remove_graphs_from(self, gtk_widget_get_first_child(self->graphs));
  self->query.source = (DsCounterSource){0};
  self->query.n_counters = DEFAULT_GRAPHS;
  for (guint i = 0; i < DEFAULT_GRAPHS; i++)
    self->query.counters[i] = i;
}

static void
ds_counters_panel_update(DsPanel *panel, DsChange changes)
{
  DsCountersPanel *self = DS_COUNTERS_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  DsSession *session = ds_selection_get_session(selection);
  DsCapture *capture = ds_selection_get_capture(selection);
  DsCountersQuery *query;

  if (changes & DS_CHANGE_SESSION)
    start_session(self, session);
  if (session == NULL || !(changes & (DS_CHANGE_CAPTURE | DS_CHANGE_OTHER)))
    return;
  self->query.capture = capture != NULL ? ds_capture_get_number(capture) : 0;
  self->query.columns = MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1000);
  query = g_memdup2(&self->query, sizeof *query);
  query->session = g_object_ref(session);
  ds_worker_submit(self->reader, query);
}

static gboolean
refresh(gpointer data)
{
  DS_COUNTERS_PANEL(data)->refresh_source = 0;
  request_update(data);
  return G_SOURCE_REMOVE;
}

static void
queue_refresh(DsCountersPanel *self)
{
  if (self->refresh_source == 0)
    self->refresh_source = g_timeout_add(REFRESH_MS, refresh, self);
}

static void
change_span(GSimpleAction *action, GVariant *state, gpointer data)
{
  DS_COUNTERS_PANEL(data)->query.seconds = g_ascii_strtod(g_variant_get_string(state, NULL), NULL);
  g_simple_action_set_state(action, state);
  request_update(data);
}

static void
change_source(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsCounterSource *source = &DS_COUNTERS_PANEL(data)->query.source;

  g_variant_get(state, "(uu)", &source->run, &source->surface);
  request_update(data);
}

static void
ds_counters_panel_unmap(GtkWidget *widget)
{
  set_scrolling(DS_COUNTERS_PANEL(widget), FALSE);
  GTK_WIDGET_CLASS(ds_counters_panel_parent_class)->unmap(widget);
}

static void
ds_counters_panel_dispose(GObject *object)
{
  DsCountersPanel *self = DS_COUNTERS_PANEL(object);

  forget_snapshot(self);
  g_clear_handle_id(&self->refresh_source, g_source_remove);
  g_clear_pointer(&self->reader, ds_worker_free);
  g_clear_object(&self->session_signals);
  g_clear_object(&self->actions);
  G_OBJECT_CLASS(ds_counters_panel_parent_class)->dispose(object);
}

static void
ds_counters_panel_class_init(DsCountersPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_counters_panel_dispose;
  widget_class->unmap = ds_counters_panel_unmap;
  DS_PANEL_CLASS(klass)->update = ds_counters_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-counters-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, counters_menu);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, graphs);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, menu_button);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, source_label);
  gtk_widget_class_bind_template_child(widget_class, DsCountersPanel, sources_menu);
}

static void
ds_counters_panel_init(DsCountersPanel *self)
{
  static const GActionEntry actions[] = {
      {"source", NULL, "(uu)", "(uint32 0, uint32 0)", .change_state = change_source},
      {"span", NULL, "s", "'-1'", .change_state = change_span},
  };
  static const char *const signals[] = {"capture-finished", "run-changed", "run-ended",
                                        "samples-added"};

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_layout_manager(self->graphs,
                                gtk_custom_layout_new(NULL, measure_graphs, allocate_graphs));
  gtk_menu_button_set_create_popup_func(self->menu_button, fill_menu, self, NULL);
  self->query.seconds = -1;
  self->reader = ds_worker_new(read_snapshot, show_snapshot, self, query_free,
                               (GDestroyNotify)ds_counters_snapshot_free);
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), actions, G_N_ELEMENTS(actions),
                                  self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "counters", G_ACTION_GROUP(self->actions));
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_group_connect_swapped(self->session_signals, signals[i], G_CALLBACK(queue_refresh),
                                   self);
}
