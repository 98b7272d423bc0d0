/* A counter of the two runs on one chart, over a table of how every counter changed. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/compare/ds-run-comparison.h"
#include "model/ds-worker.h"
#include "views/compare/ds-compare-panel.h"
#include "views/ds-chart-layers.h"
#include "views/ds-table.h"

#define CHART_COLUMNS 600
#define NAME_WIDTH 24
#define N_TABLE_FIGURES 3

static const guint32 side_colors[2] = {0x3584e4, 0xe66100};

struct _DsCompareRunsPanel {
  DsPanel parent_instance;

  DsChart *chart;
  DsTable *table;
  GtkLabel *heading, *legend_a, *legend_b, *remark;

  DsWorker *measurer, *plotter;
  DsChartLayer *layers[2];
  DsChoice asked[2]; /* their sessions are only compared */
  DsRunComparison *runs;
  const DsCounterChange *plotted;
  DsTimeline *lines[2];
  char *counter; /* the id of the one that the user chose */
};

G_DEFINE_FINAL_TYPE(DsCompareRunsPanel, ds_compare_runs_panel, DS_TYPE_PANEL)

typedef struct {
  DsRunComparison *runs;
  const DsCounterChange *change;
  DsTimeline *lines[2];
} Plot;

static void
free_sides(gpointer data)
{
  DsChoice *sides = data;

  g_object_unref(sides[DS_SIDE_A].session);
  g_object_unref(sides[DS_SIDE_B].session);
  g_free(sides);
}

static DsRunSnapshot *
read_run(const DsChoice *side, GError **error)
{
  return ds_run_snapshot_read(side->session, (DsRunSource){side->run, side->surface}, side->capture,
                              error);
}

static gpointer
measure_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsChoice *sides = data;
  g_autoptr(DsRunSnapshot) a = read_run(&sides[DS_SIDE_A], error);
  g_autoptr(DsRunSnapshot) b = a ? read_run(&sides[DS_SIDE_B], error) : NULL;

  return b ? ds_run_comparison_new_for_runs(a, b, cancellable, error) : NULL;
}

static void
free_plot(gpointer data)
{
  Plot *plot = data;

  g_clear_pointer(&plot->lines[DS_SIDE_A], ds_timeline_free);
  g_clear_pointer(&plot->lines[DS_SIDE_B], ds_timeline_free);
  ds_run_comparison_unref(plot->runs);
  g_free(plot);
}

static gpointer
plot_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  Plot *plot = data;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    plot->lines[side] =
        ds_run_comparison_read_line(plot->runs, side, plot->change, CHART_COLUMNS, error);
    if (!plot->lines[side])
      return NULL;
  }
  return plot;
}

/* The values at the pointer, or without it the medians. */
static void
show_legend(DsCompareRunsPanel *self, double time)
{
  ds_chart_set_cursor(self->chart, time, NAN, NAN);
  for (DsSide side = DS_SIDE_A; self->plotted && side <= DS_SIDE_B; side++) {
    const DsTimelinePoint *point = isnan(time) ? NULL : ds_timeline_find(self->lines[side], time);
    g_autofree char *value =
        ds_series_format(point ? point->mean : self->plotted->figures[side][DS_FIGURE_MEDIAN],
                         self->plotted->counter.unit);
    g_autofree char *text =
        g_strdup_printf(point ? "%s %s" : _("%s, median %s"), side ? "B" : "A", value);

    gtk_label_set_text(side ? self->legend_b : self->legend_a, text);
  }
}

static void
on_motion(DsCompareRunsPanel *self, double x, double y)
{
  const DsChartView *view = ds_chart_get_view(self->chart);
  const double share = (x - view->plot.origin.x) / MAX(view->plot.size.width, 1);

  show_legend(self, share >= 0 ? view->from + share * (view->to - view->from) : NAN);
}

static void
on_leave(DsCompareRunsPanel *self)
{
  show_legend(self, NAN);
}

/* Takes `line`, which may be NULL. */
static void
set_line(DsCompareRunsPanel *self, DsSide side, DsTimeline *line)
{
  ds_series_layer_set_timeline(self->layers[side], line,
                               (DsSeriesStyle){side_colors[side], 1, FALSE});
  g_clear_pointer(&self->lines[side], ds_timeline_free);
  self->lines[side] = line;
}

static void
on_plotted(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsCompareRunsPanel *self = owner;
  Plot *plot = request;
  DsSummary both = {0};
  double end = 0;

  if (!result) {
    ds_panel_show_failed(DS_PANEL(self), _("Cannot Read the Counters"), error);
    return;
  }
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    const DsTimelinePoint *last = ds_timeline_get_last(plot->lines[side]);

    end = MAX(end, last ? last->time : 0);
    ds_summary_merge(&both, &plot->lines[side]->summary);
    set_line(self, side, g_steal_pointer(&plot->lines[side]));
  }
  self->plotted = plot->change;
  ds_chart_set_span(self->chart, 0, end > 0 ? end : 1);
  ds_chart_set_range(self->chart, both.min < 0 ? -ds_series_round_up(-both.min) : 0,
                     both.max > 0 ? ds_series_round_up(both.max) : 1, plot->change->counter.unit);
  gtk_label_set_text(self->heading, plot->change->counter.name);
  show_legend(self, NAN);
  ds_panel_show_content(DS_PANEL(self));
}

static void
on_row_changed(DsCompareRunsPanel *self)
{
  const guint row = ds_table_get_row(self->table);

  if (!self->runs || row >= self->runs->counters->len)
    return;

  const Plot plot = {.runs = ds_run_comparison_ref(self->runs),
                     .change = &g_array_index(self->runs->counters, DsCounterChange, row)};
  g_free(self->counter);
  self->counter = g_strdup(plot.change->counter.id);
  ds_worker_submit(self->plotter, g_memdup2(&plot, sizeof plot));
}

/* After the name come A, B and the change, for each figure. */
static void
fill_cell(gpointer owner, GString *text, guint row, guint column, gboolean exact)
{
  DsCompareRunsPanel *self = owner;
  const DsCounterChange *change = &g_array_index(self->runs->counters, DsCounterChange, row);

  if (column == 0) {
    const int length = (int)g_utf8_strlen(change->counter.name, -1);
    g_string_append_printf(text, "%s%*s", change->counter.name,
                           exact ? 0 : MAX(NAME_WIDTH - length, 0), "");
    return;
  }

  const DsFigure figure = (column - 1) / 3;
  const guint part = (column - 1) % 3;
  g_autofree char *value =
      part == 2 ? ds_counter_change_format(change, figure)
                : ds_series_format(change->figures[part][figure], change->counter.unit);
  g_string_append(text, value);
}

/* Takes `runs`, which may be NULL. */
static void
set_runs(DsCompareRunsPanel *self, DsRunComparison *runs)
{
  const DsTableColumn columns[1 + 3 * N_TABLE_FIGURES] = {
      {_("Counter"), NAME_WIDTH}, {_("Median A"), 8}, {_("Median B"), 8},
      {_("Change"), 8},           {_("p95 A"), 8},    {_("p95 B"), 8},
      {_("Change"), 8},           {_("p99 A"), 8},    {_("p99 B"), 8},
      {_("Change"), 8},
  };
  g_autoptr(DsRunComparison) old = self->runs;

  ds_worker_cancel(self->plotter);
  self->plotted = NULL;
  set_line(self, DS_SIDE_A, NULL);
  set_line(self, DS_SIDE_B, NULL);
  ds_table_reset(self->table, columns, G_N_ELEMENTS(columns), 0);
  self->runs = runs;
  if (runs)
    ds_table_reset(self->table, columns, G_N_ELEMENTS(columns), runs->counters->len);
}

static void
on_measured(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsCompareRunsPanel *self = owner;
  DsRunComparison *runs = result;

  if (!runs) {
    ds_panel_show_failed(DS_PANEL(self), _("Cannot Read the Counters"), error);
    return;
  }
  if (runs->counters->len == 0) {
    ds_panel_show_empty(DS_PANEL(self), _("No Counters"), _("Neither run measured a frame."));
    return;
  }

  const DsCounterChange *chosen = ds_run_comparison_find(runs, self->counter ?: "frame_time");
  set_runs(self, ds_run_comparison_ref(runs));
  gtk_widget_set_visible(GTK_WIDGET(self->remark), ds_run_comparison_is_one_run(runs));
  ds_table_select_row(self->table,
                      chosen ? (guint)(chosen - (const DsCounterChange *)runs->counters->data) : 0);
  on_row_changed(self);
}

static void
ds_compare_runs_panel_update(DsPanel *panel, DsChange changes)
{
  DsCompareRunsPanel *self = DS_COMPARE_RUNS_PANEL(panel);
  DsComparer *comparer = ds_compare_panel_follow(panel);
  const DsChoice sides[2] = {*ds_comparer_get_chosen(comparer, DS_SIDE_A),
                             *ds_comparer_get_chosen(comparer, DS_SIDE_B)};
  const gboolean both = sides[DS_SIDE_A].session && sides[DS_SIDE_B].session;

  if (both && !(changes & DS_CHANGE_SESSION) &&
      ds_choice_equal(&sides[DS_SIDE_A], &self->asked[DS_SIDE_A]) &&
      ds_choice_equal(&sides[DS_SIDE_B], &self->asked[DS_SIDE_B]))
    return;
  memcpy(self->asked, sides, sizeof sides);
  ds_worker_cancel(self->measurer);
  set_runs(self, NULL);
  if (!both) {
    if (ds_comparer_is_busy(comparer))
      ds_panel_show_loading(panel);
    else
      ds_panel_show_empty(panel, _("Nothing to Compare"),
                          _("Open another session to compare with."));
    return;
  }
  g_object_ref(sides[DS_SIDE_A].session);
  g_object_ref(sides[DS_SIDE_B].session);
  ds_worker_submit(self->measurer, g_memdup2(sides, sizeof sides));
  ds_panel_show_loading(panel);
}

static void
ds_compare_runs_panel_dispose(GObject *object)
{
  DsCompareRunsPanel *self = DS_COMPARE_RUNS_PANEL(object);

  if (self->plotter)
    set_runs(self, NULL);
  g_clear_pointer(&self->plotter, ds_worker_free);
  g_clear_pointer(&self->measurer, ds_worker_free);
  g_clear_pointer(&self->counter, g_free);
  G_OBJECT_CLASS(ds_compare_runs_panel_parent_class)->dispose(object);
}

static void
ds_compare_runs_panel_class_init(DsCompareRunsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(DS_TYPE_CHART);
  g_type_ensure(DS_TYPE_TABLE);
  G_OBJECT_CLASS(klass)->dispose = ds_compare_runs_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_compare_runs_panel_update;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/drawscope/views/compare/ds-compare-runs-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, chart);
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, table);
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, heading);
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, legend_a);
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, legend_b);
  gtk_widget_class_bind_template_child(widget_class, DsCompareRunsPanel, remark);
  gtk_widget_class_bind_template_callback(widget_class, on_row_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_leave);
}

static void
ds_compare_runs_panel_init(DsCompareRunsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->measurer = ds_worker_new(measure_in_thread, on_measured, self, free_sides,
                                 (GDestroyNotify)ds_run_comparison_unref);
  self->plotter = ds_worker_new(plot_in_thread, on_plotted, self, free_plot, NULL);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    self->layers[side] = ds_series_layer_new();
    ds_chart_add_layer(self->chart, self->layers[side]);
  }
  ds_table_set_source(self->table, _("Changes of the Counters"), fill_cell, self);
}
