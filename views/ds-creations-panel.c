#include "config.h"

#include "views/ds-creations-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-bars.h"
#include "views/ds-inspector-util.h"

#define MAX_KINDS 16
#define HISTORY_BARS 30
#define FLASH_SECONDS 0.5

typedef struct {
  DsTotal total;
  DsSummary history[HISTORY_BARS], recent;
} Kind;

typedef struct {
  GtkWidget *lamp, *name, *bars, *count;
} Row;

struct _DsCreationsPanel {
  DsRunPanel parent_instance;
  GtkLabel *range;
  GtkGrid *grid;
  Row rows[MAX_KINDS];
  guint n_rows;
};

G_DEFINE_FINAL_TYPE(DsCreationsPanel, ds_creations_panel, DS_TYPE_RUN_PANEL)

static gpointer
read_kinds(const DsRunQuery *query, GCancellable *cancellable, GError **error)
{
  const DsSpan *span = &query->range;
  g_autoptr(GArray) totals = ds_totals_read(span, "creation", error);
  g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
  double now = span->surface->last_time;

  if (totals == NULL)
    return NULL;
  for (guint i = 0; i < MIN(totals->len, MAX_KINDS); i++) {
    Kind kind = {.total = g_array_index(totals, DsTotal, i)};
    DsSeries series = {span->run->number, span->surface->surface, kind.total.counter.position};

    if (!ds_session_summarize(span->session, &series, span->from, span->to, kind.history,
                              HISTORY_BARS, error) ||
        (span->run->live && !ds_session_summarize(span->session, &series, now - FLASH_SECONDS, now,
                                                  &kind.recent, 1, error)))
      return NULL;
    g_array_append_val(kinds, kind);
  }
  return g_steal_pointer(&kinds);
}

static void
add_row(DsCreationsPanel *self)
{
  Row *row = &self->rows[self->n_rows];
  int top = (int)self->n_rows++;

  row->lamp = g_object_new(ADW_TYPE_BIN, "valign", GTK_ALIGN_CENTER, "accessible-role",
                           GTK_ACCESSIBLE_ROLE_IMG, NULL);
  row->name = ds_run_label_new(NULL, "caption");
  row->bars =
      g_object_new(DS_TYPE_BARS, "hexpand", TRUE, "width-request", 60, "height-request", 18, NULL);
  row->count = ds_run_label_new(NULL, "numeric caption-heading");
  g_object_set(row->count, "xalign", 1.0, "width-chars", 4, NULL);
  gtk_widget_add_css_class(row->lamp, "lamp");
  gtk_grid_attach(self->grid, row->lamp, 0, top, 1, 1);
  gtk_grid_attach(self->grid, row->name, 1, top, 1, 1);
  gtk_grid_attach(self->grid, row->bars, 2, top, 1, 1);
  gtk_grid_attach(self->grid, row->count, 3, top, 1, 1);
}

static const char *
get_noun(const DsCounterInfo *counter)
{
  static const char *const nouns[][2] = {
      {"textures_created", N_("Textures")},
      {"buffers_created", N_("Buffers")},
      {"renderbuffers_created", N_("Renderbuffers")},
      {"framebuffers_created", N_("Framebuffers")},
      {"shaders_created", N_("Shaders")},
      {"programs_created", N_("Programs")},
      {"vertex_arrays_created", N_("Vertex arrays")},
      {"samplers_created", N_("Samplers")},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(nouns); i++)
    if (g_str_equal(nouns[i][0], counter->id))
      return _(nouns[i][1]);
  return counter->name;
}

static void
fill_row(const Row *row, const Kind *kind, const DsSpan *span)
{
  const DsSummary *total = &kind->total.summary;
  const char *name = kind->total.counter.name;
  gboolean lit = kind->recent.sum > 0;
  double step = (span->to - span->from) / HISTORY_BARS;
  g_autofree char *count = ds_series_format(total->count > 0 ? total->sum : NAN, "");
  g_autofree char *state = g_strdup_printf(lit ? _("%s just now") : _("%s: none just now"), name);

  gtk_label_set_text(GTK_LABEL(row->name), get_noun(&kind->total.counter));
  gtk_label_set_text(GTK_LABEL(row->count), count);
  ds_widget_set_class(row->lamp, "lit", lit);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row->lamp), GTK_ACCESSIBLE_PROPERTY_LABEL, state,
                                 -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row->bars), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 -1);
  ds_bars_clear(DS_BARS(row->bars));
  for (guint i = 0; i < HISTORY_BARS; i++) {
    g_autofree char *time = ds_timeline_format_time(span->from + i * step, step);
    g_autofree char *text = g_strdup_printf(_("%s at %s: %.0f"), name, time, kind->history[i].sum);

    ds_bars_add(DS_BARS(row->bars), kind->history[i].sum, NULL,
                kind->history[i].count > 0 ? text : NULL);
  }
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer result)
{
  DsCreationsPanel *self = DS_CREATIONS_PANEL(panel);
  GArray *kinds = result;
  g_autofree char *range = ds_run_query_describe_range(query);

  gtk_label_set_text(self->range, range);
  while (self->n_rows > kinds->len)
    gtk_grid_remove_row(self->grid, (int)--self->n_rows);
  while (self->n_rows < kinds->len)
    add_row(self);
  for (guint i = 0; i < kinds->len; i++)
    fill_row(&self->rows[i], &g_array_index(kinds, Kind, i), &query->range);
  if (kinds->len == 0)
    ds_panel_show_empty(DS_PANEL(self), _("Not Counted"),
                        _("This run did not count the resources that it created."));
}

static void
ds_creations_panel_class_init(DsCreationsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_SPAN | DS_DASHBOARD_RANGE;
  run_class->read = read_kinds;
  run_class->free_result = (GDestroyNotify)g_array_unref;
  run_class->show = show;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-creations-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCreationsPanel, grid);
  gtk_widget_class_bind_template_child(widget_class, DsCreationsPanel, range);
}

static void
ds_creations_panel_init(DsCreationsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
