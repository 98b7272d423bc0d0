#include "config.h"

#include "views/ds-hitches-panel.h"

#include <glib/gi18n.h>

#include "views/ds-row-model.h"

#define FRAMES_AROUND 40

struct _DsHitchesPanel {
  DsRunPanel parent_instance;
  GtkListView *list;
  DsRowModel *rows;
  GArray *hitches;
};

G_DEFINE_FINAL_TYPE(DsHitchesPanel, ds_hitches_panel, DS_TYPE_RUN_PANEL)

static GtkWidget *
create_row(gpointer owner)
{
  static const int widths[] = {9, 13, 24};
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);

  for (gsize i = 0; i < G_N_ELEMENTS(widths); i++) {
    GtkWidget *label = ds_run_label_new(NULL, i == 0 ? "numeric dim-label" : "numeric");

    gtk_label_set_width_chars(GTK_LABEL(label), widths[i]);
    gtk_box_append(GTK_BOX(row), label);
  }
  gtk_box_append(GTK_BOX(row), ds_run_label_new(NULL, "numeric"));
  return row;
}

/* The newest is first. */
static const DsHitch *
get_hitch(DsHitchesPanel *self, guint row)
{
  return &g_array_index(self->hitches, DsHitch, self->hitches->len - 1 - row);
}

static void
fill_row(gpointer owner, GtkWidget *cell, guint row, guint column)
{
  const DsHitch *hitch = get_hitch(owner, row);
  g_autofree char *took = ds_series_format(hitch->frame_time, "ms");
  g_autofree char *usual = ds_series_format(hitch->usual, "ms");
  char *texts[] = {ds_timeline_format_time(hitch->time, 0.01),
                   g_strdup_printf(_("Frame %llu"), (unsigned long long)hitch->frame),
                   g_strdup_printf(_("%s instead of %s"), took, usual),
                   ds_hitch_describe_causes(hitch)};
  GtkWidget *label = gtk_widget_get_first_child(cell);

  gtk_widget_set_tooltip_text(cell, texts[3]);
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    gtk_label_set_text(GTK_LABEL(label), texts[i]);
    g_free(texts[i]);
    label = gtk_widget_get_next_sibling(label);
  }
}

static void
on_activate(DsHitchesPanel *self, guint row)
{
  DsDashboard *dashboard = ds_run_panel_get_dashboard(DS_RUN_PANEL(self));
  DsHitch hitch = *get_hitch(self, row);
  double reach = (hitch.frame_time + hitch.usual * FRAMES_AROUND) / 1000;

  ds_dashboard_set_span(dashboard, hitch.time - reach, hitch.time + reach);
  ds_dashboard_set_cursor(dashboard, hitch.time);
  ds_panel_present(GTK_WIDGET(self), "counters");
}

static void
clear(DsRunPanel *panel)
{
  DsHitchesPanel *self = DS_HITCHES_PANEL(panel);

  ds_row_model_reset(self->rows, 0);
  g_clear_pointer(&self->hitches, g_array_unref);
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer result)
{
  DsHitchesPanel *self = DS_HITCHES_PANEL(panel);
  const DsMarks *marks = ds_dashboard_get_marks(ds_run_panel_get_dashboard(panel));

  if (marks == NULL) {
    clear(panel);
    ds_panel_show_loading(DS_PANEL(self));
    return;
  }
  g_clear_pointer(&self->hitches, g_array_unref);
  self->hitches = g_array_ref(marks->hitches);
  ds_row_model_reset(self->rows, self->hitches->len);
  if (self->hitches->len == 0)
    ds_panel_show_empty(DS_PANEL(self), _("No Hitches"),
                        _("No frame took over twice as long as those before it."));
}

static void
ds_hitches_panel_class_init(DsHitchesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_MARKS;
  run_class->show = show;
  run_class->clear = clear;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-hitches-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsHitchesPanel, list);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void
ds_hitches_panel_init(DsHitchesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->rows = ds_row_model_new(self);
  ds_row_model_attach(self->rows, self->list, create_row, fill_row);
  g_object_set_data_full(G_OBJECT(self), "rows", self->rows, g_object_unref);
}
