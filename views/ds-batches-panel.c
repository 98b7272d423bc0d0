#include "config.h"

#include "views/ds-batches-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-bars.h"

#define SMALL_BATCHES 5 /* the bars below 32 primitives */

struct _DsBatchesPanel {
  DsRunPanel parent_instance;
  GtkLabel *range, *summary;
  DsBars *bars;
};

G_DEFINE_FINAL_TYPE(DsBatchesPanel, ds_batches_panel, DS_TYPE_RUN_PANEL)

static gpointer
read_totals(const DsRunQuery *query, GCancellable *cancellable, GError **error)
{
  return ds_totals_read(&query->range, "batches", error);
}

static char *
name_size(guint bar)
{
  guint size = 1U << MIN(bar, 30);

  return size < 1024 ? g_strdup_printf("%u", size) : g_strdup_printf("%uK", size / 1024);
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer result)
{
  DsBatchesPanel *self = DS_BATCHES_PANEL(panel);
  GArray *totals = result;
  g_autofree char *range = ds_run_query_describe_range(query);
  g_autofree char *summary = NULL;
  double all = 0;
  double small = 0;

  ds_bars_clear(self->bars);
  for (guint i = 0; i < totals->len; i++) {
    const DsTotal *total = &g_array_index(totals, DsTotal, i);
    double mean = total->summary.sum / (double)total->summary.count;
    g_autofree char *label = name_size(i);
    g_autofree char *draws = ds_series_format(mean, "");
    g_autofree char *text =
        g_strdup_printf(_("%s primitives: %s a frame"), total->counter.name, draws);

    ds_bars_add(self->bars, mean, i % 2 == 0 ? label : NULL, text);
    all += total->summary.sum;
    small += i < SMALL_BATCHES ? total->summary.sum : 0;
  }
  summary = all > 0 ? g_strdup_printf(_("%.0f %% of draws have under 32 primitives"),
                                      round(100 * small / all))
                    : g_strdup(_("No draws of a known size"));
  gtk_label_set_text(self->range, range);
  gtk_label_set_text(self->summary, summary);
}

static void
ds_batches_panel_class_init(DsBatchesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_SPAN | DS_DASHBOARD_RANGE;
  run_class->read = read_totals;
  run_class->free_result = (GDestroyNotify)g_array_unref;
  run_class->show = show;
  g_type_ensure(DS_TYPE_BARS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-batches-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsBatchesPanel, bars);
  gtk_widget_class_bind_template_child(widget_class, DsBatchesPanel, range);
  gtk_widget_class_bind_template_child(widget_class, DsBatchesPanel, summary);
}

static void
ds_batches_panel_init(DsBatchesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
