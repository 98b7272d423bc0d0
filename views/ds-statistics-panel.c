#include "config.h"

#include "views/ds-statistics-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-bars.h"

#define COLUMNS 3

/* The last two are of frame time alone. */
static const char *const figure_names[] = {N_("Mean"), N_("Median"), N_("Frames"),
                                           N_("95th percentile"), N_("99th percentile"),
                                           N_("Greatest"), N_("Mean rate"),
                                           /* xgettext:no-c-format */
                                           N_("1 % low")};
#define N_FIGURES G_N_ELEMENTS(figure_names)

typedef struct {
  DsCounterInfo counter;
  DsStatistics statistics;
} Result;

struct _DsStatisticsPanel {
  DsRunPanel parent_instance;
  GtkDropDown *chooser;
  GtkStringList *names;
  GtkLabel *range;
  GtkGrid *figures;
  GtkWidget *values[N_FIGURES];
  DsBars *bars;
  GStrv ids; /* of the chooser's rows; NULL while they change */
};

G_DEFINE_FINAL_TYPE(DsStatisticsPanel, ds_statistics_panel, DS_TYPE_RUN_PANEL)

static gpointer
read_statistics(const DsRunQuery *query, GCancellable *cancellable, GError **error)
{
  g_autofree Result *result = g_new0(Result, 1);
  const char *id = query->counter != NULL ? query->counter : "frame_time";

  if (!ds_catalogue_find(query->snapshot->run, id, &result->counter)) {
    result->counter =
        (DsCounterInfo){.id = id, .unit = "", .unavailable = _("This run has no such counter.")};
    result->statistics = (DsStatistics){.summary = ds_series_summarize(NULL, 0), .rate = NAN};
  } else if (!ds_statistics_read(&result->statistics, &query->range, &result->counter, cancellable,
                                 error)) {
    return NULL;
  }
  return g_steal_pointer(&result);
}

static void
on_chosen(DsStatisticsPanel *self)
{
  guint row = gtk_drop_down_get_selected(self->chooser);

  if (self->ids != NULL && row < g_strv_length(self->ids))
    ds_run_panel_set_counter(DS_RUN_PANEL(self), self->ids[row]);
}

/* Frame time, then the counters that are on graphs. */
static void
fill_chooser(DsStatisticsPanel *self, const DsRunQuery *query, const char *chosen)
{
  g_auto(GStrv) graphed = ds_graph_set_list_counters(&query->graphs);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) ids = NULL;
  guint row = 0;

  g_strv_builder_add(builder, "frame_time");
  for (guint i = 0; graphed[i] != NULL; i++)
    if (!g_str_equal(graphed[i], "frame_time"))
      g_strv_builder_add(builder, graphed[i]);
  ids = g_strv_builder_end(builder);
  if (self->ids != NULL && g_strv_equal((const char **)ids, (const char **)self->ids))
    return;

  g_clear_pointer(&self->ids, g_strfreev);
  gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)), NULL);
  for (guint i = 0; ids[i] != NULL; i++) {
    DsCounterInfo counter = {.name = ids[i]};

    ds_catalogue_find(query->snapshot->run, ids[i], &counter);
    gtk_string_list_append(self->names, counter.name);
    row = g_str_equal(ids[i], chosen) ? i : row;
  }
  gtk_drop_down_set_selected(self->chooser, row);
  self->ids = g_steal_pointer(&ids);
  if (g_strcmp0(self->ids[row], chosen) != 0)
    on_chosen(self);
}

static void
fill_bars(DsStatisticsPanel *self, const DsStatistics *statistics, const char *unit)
{
  ds_bars_clear(self->bars);
  for (guint i = 0; i < DS_STATISTICS_BINS && statistics->summary.count > 0; i++) {
    double start = statistics->summary.minimum + i * statistics->bin_width;
    g_autofree char *from = ds_series_format(start, unit);
    g_autofree char *to = ds_series_format(
        i + 1 < DS_STATISTICS_BINS ? start + statistics->bin_width : statistics->summary.maximum,
        unit);
    unsigned long long count = statistics->bins[i];
    g_autofree char *text = g_strdup_printf(
        ngettext("%s to %s: %llu frame", "%s to %s: %llu frames", count), from, to, count);

    ds_bars_add(self->bars, (double)count, i == 0 || statistics->bin_width > 0 ? from : NULL, text);
  }
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer data)
{
  DsStatisticsPanel *self = DS_STATISTICS_PANEL(panel);
  const Result *result = data;
  const DsStatistics *statistics = &result->statistics;
  const DsSeriesSummary *summary = &statistics->summary;
  const char *unit = result->counter.unit;
  const double values[N_FIGURES] = {summary->mean,    summary->median,     (double)summary->count,
                                    summary->p95,     summary->p99,        summary->maximum,
                                    statistics->rate, statistics->low_rate};
  const char *const units[N_FIGURES] = {unit, unit, "", unit, unit, unit, "fps", "fps"};
  g_autofree char *range = ds_run_query_describe_range(query);

  fill_chooser(self, query, result->counter.id);
  gtk_label_set_text(self->range,
                     result->counter.unavailable ? result->counter.unavailable : range);
  for (gsize i = 0; i < N_FIGURES; i++) {
    g_autofree char *text = ds_series_format(values[i], units[i]);

    gtk_label_set_text(GTK_LABEL(self->values[i]), text);
    gtk_widget_set_visible(gtk_widget_get_parent(self->values[i]),
                           i + 2 < N_FIGURES || !isnan(statistics->rate));
  }
  fill_bars(self, statistics, unit);
}

static void
clear(DsRunPanel *panel)
{
  g_clear_pointer(&DS_STATISTICS_PANEL(panel)->ids, g_strfreev);
}

static void
ds_statistics_panel_class_init(DsStatisticsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_SPAN | DS_DASHBOARD_RANGE | DS_DASHBOARD_GRAPHS;
  run_class->read = read_statistics;
  run_class->free_result = g_free;
  run_class->show = show;
  run_class->clear = clear;
  g_type_ensure(DS_TYPE_BARS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-statistics-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsStatisticsPanel, bars);
  gtk_widget_class_bind_template_child(widget_class, DsStatisticsPanel, chooser);
  gtk_widget_class_bind_template_child(widget_class, DsStatisticsPanel, figures);
  gtk_widget_class_bind_template_child(widget_class, DsStatisticsPanel, names);
  gtk_widget_class_bind_template_child(widget_class, DsStatisticsPanel, range);
  gtk_widget_class_bind_template_callback(widget_class, on_chosen);
}

static void
ds_statistics_panel_init(DsStatisticsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  for (int i = 0; i < (int)N_FIGURES; i++) {
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    self->values[i] = ds_run_label_new(NULL, "numeric heading");
    gtk_box_append(GTK_BOX(cell), ds_run_label_new(_(figure_names[i]), "caption dim-label"));
    gtk_box_append(GTK_BOX(cell), self->values[i]);
    gtk_grid_attach(self->figures, cell, i % COLUMNS, i / COLUMNS, 1, 1);
  }
}
