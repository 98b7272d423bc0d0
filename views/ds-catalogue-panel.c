#include "config.h"

#include "views/ds-catalogue-panel.h"

#include <glib/gi18n.h>

#include "views/ds-row-model.h"

struct _DsCataloguePanel {
  DsRunPanel parent_instance;
  GtkEditable *search;
  GtkDropDown *chooser;
  GtkStringList *titles;
  GtkWidget *no_match;
  GtkListView *list;
  DsRowModel *rows;
  GArray *found; /* DsCounterInfo */
  const DsRunQuery *query;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(DsCataloguePanel, ds_catalogue_panel, DS_TYPE_RUN_PANEL)

static DsDashboard *
get_dashboard(DsCataloguePanel *self)
{
  return ds_run_panel_get_dashboard(DS_RUN_PANEL(self));
}

/* NULL for a new one. */
static DsGraphSpec *
get_graph(DsCataloguePanel *self)
{
  DsGraphSet *set = ds_dashboard_get_graphs(get_dashboard(self));
  guint index = ds_dashboard_get_current_graph(get_dashboard(self));

  return index < set->n_graphs ? &set->graphs[index] : NULL;
}

static void
on_toggled(DsCataloguePanel *self, GtkCheckButton *check)
{
  guint row = ds_row_model_find_row(self->rows, GTK_WIDGET(check));
  DsDashboard *dashboard = get_dashboard(self);
  DsGraphSet *set = ds_dashboard_get_graphs(dashboard);
  DsGraphSpec *graph = get_graph(self);
  const DsCounterInfo *counter;
  int line;

  if (self->filling || self->found == NULL || row >= self->found->len)
    return;
  counter = &g_array_index(self->found, DsCounterInfo, row);
  if (graph == NULL) {
    ds_dashboard_set_current_graph(dashboard, set->n_graphs);
    graph = ds_graph_set_add(set, counter->name);
  }
  line = graph != NULL ? ds_graph_spec_find(graph, counter->id) : -1;
  if (line >= 0)
    ds_graph_spec_remove(graph, (guint)line);
  else if (graph == NULL)
    ds_panel_toast(GTK_WIDGET(self), _("There is no room for more graphs"));
  else if (!ds_graph_spec_add(graph, counter->id, NULL))
    ds_panel_toast(GTK_WIDGET(self), _("There is no room for more counters on this graph"));
  ds_dashboard_graphs_changed(dashboard);
}

static GtkWidget *
create_row(gpointer owner)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_START, NULL);
  GtkWidget *texts = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

  g_signal_connect_object(check, "toggled", G_CALLBACK(on_toggled), owner, G_CONNECT_SWAPPED);
  gtk_box_append(GTK_BOX(texts), ds_run_label_new(NULL, ""));
  gtk_box_append(GTK_BOX(texts), ds_run_label_new(NULL, "caption dim-label"));
  gtk_box_append(GTK_BOX(texts), ds_run_label_new(NULL, "caption"));
  g_object_set(gtk_widget_get_last_child(texts), "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE,
               "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  gtk_box_append(GTK_BOX(row), check);
  gtk_box_append(GTK_BOX(row), texts);
  return row;
}

static void
fill_row(gpointer owner, GtkWidget *cell, guint row, guint column)
{
  DsCataloguePanel *self = owner;
  const DsCounterInfo *counter = &g_array_index(self->found, DsCounterInfo, row);
  const DsGraphSpec *graph = get_graph(self);
  gboolean graphed = graph != NULL && ds_graph_spec_find(graph, counter->id) >= 0;
  GtkWidget *check = gtk_widget_get_first_child(cell);
  GtkWidget *label = gtk_widget_get_first_child(gtk_widget_get_last_child(cell));
  g_autofree char *status = ds_counter_info_dup_status(counter);
  g_autofree char *facts = g_strjoin(" · ", counter->id, counter->unit, status, NULL);
  g_autofree char *tooltip = g_strdup_printf(_("%s\nCategory: %s\nSource: %s\n%s"), facts,
                                             ds_catalogue_get_category_title(counter->category),
                                             counter->source, counter->description);
  const char *texts[] = {counter->name, facts,
                         counter->unavailable ? counter->unavailable : counter->description};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++, label = gtk_widget_get_next_sibling(label))
    gtk_label_set_text(GTK_LABEL(label), texts[i]);
  gtk_widget_set_tooltip_text(cell, tooltip);
  gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 counter->name, -1);
  gtk_widget_set_sensitive(check, graphed || counter->unavailable == NULL);
  self->filling = TRUE;
  gtk_check_button_set_active(GTK_CHECK_BUTTON(check), graphed);
  self->filling = FALSE;
}

static void
fill_list(DsCataloguePanel *self)
{
  const DsRunInfo *run = self->query != NULL ? self->query->snapshot->run : NULL;
  g_autoptr(GArray) old = self->found;

  self->found = run != NULL ? g_array_new(FALSE, FALSE, sizeof(DsCounterInfo)) : NULL;
  for (guint i = 0; run != NULL && i < ds_catalogue_get_length(run); i++) {
    DsCounterInfo counter = ds_catalogue_get(run, i);

    if (ds_counter_info_matches(&counter, gtk_editable_get_text(self->search)))
      g_array_append_val(self->found, counter);
  }
  ds_row_model_reset(self->rows, run != NULL ? self->found->len : 0);
  gtk_widget_set_visible(self->no_match, run != NULL && self->found->len == 0);
}

static void
on_graph_chosen(DsCataloguePanel *self)
{
  if (!self->filling && get_dashboard(self) != NULL)
    ds_dashboard_set_current_graph(get_dashboard(self), gtk_drop_down_get_selected(self->chooser));
}

static void
fill_chooser(DsCataloguePanel *self, const DsGraphSet *set)
{
  self->filling = TRUE;
  for (guint i = 0; i <= set->n_graphs; i++) {
    const char *title = i < set->n_graphs ? set->graphs[i].title : _("New Graph");
    g_autofree char *start = g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), 14));
    const char *old = gtk_string_list_get_string(self->titles, i);

    if (g_strcmp0(old, start) != 0)
      gtk_string_list_splice(self->titles, i, old != NULL, (const char *[]){start, NULL});
  }
  while (gtk_string_list_get_string(self->titles, set->n_graphs + 1) != NULL)
    gtk_string_list_remove(self->titles, set->n_graphs + 1);
  gtk_drop_down_set_selected(self->chooser, ds_dashboard_get_current_graph(get_dashboard(self)));
  self->filling = FALSE;
}

static void
show(DsRunPanel *panel, const DsRunQuery *query, gpointer result)
{
  DS_CATALOGUE_PANEL(panel)->query = query;
  fill_chooser(DS_CATALOGUE_PANEL(panel), &query->graphs);
  fill_list(DS_CATALOGUE_PANEL(panel));
}

static void
clear(DsRunPanel *panel)
{
  DS_CATALOGUE_PANEL(panel)->query = NULL;
  fill_list(DS_CATALOGUE_PANEL(panel));
}

static void
ds_catalogue_panel_class_init(DsCataloguePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  DsRunPanelClass *run_class = DS_RUN_PANEL_CLASS(klass);

  run_class->follows = DS_DASHBOARD_GRAPHS;
  run_class->show = show;
  run_class->clear = clear;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-catalogue-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCataloguePanel, chooser);
  gtk_widget_class_bind_template_child(widget_class, DsCataloguePanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsCataloguePanel, no_match);
  gtk_widget_class_bind_template_child(widget_class, DsCataloguePanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsCataloguePanel, titles);
  gtk_widget_class_bind_template_callback(widget_class, fill_list);
  gtk_widget_class_bind_template_callback(widget_class, on_graph_chosen);
}

static void
ds_catalogue_panel_init(DsCataloguePanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->rows = ds_row_model_new(self);
  ds_row_model_attach(self->rows, self->list, create_row, fill_row);
  g_object_set_data_full(G_OBJECT(self), "rows", self->rows, g_object_unref);
}
