#include "config.h"

#include "views/ds-graph-editor.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-paint.h"

typedef struct {
  DsDashboard *dashboard;
  guint graph;
  DsGraphSpec spec;
  GtkWidget *title;
  GtkWidget *labels[DS_MAX_GRAPH_LINES], *colors[DS_MAX_GRAPH_LINES], *shown[DS_MAX_GRAPH_LINES];
} Editor;

/* GTK 4.10 has another colour button, so only these two functions know which is used. */
static GtkWidget *
new_color_button(guint32 color)
{
  GdkRGBA rgba = ds_color_from_rgb(color);

  return gtk_color_button_new_with_rgba(&rgba);
}

static guint32
get_color(GtkWidget *button)
{
  GdkRGBA rgba;

  gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(button), &rgba);
  return (guint32)(lroundf(rgba.red * 255) << 16 | lroundf(rgba.green * 255) << 8 |
                   lroundf(rgba.blue * 255));
}

static const char *
get_text(GtkWidget *entry)
{
  return g_intern_string(gtk_editable_get_text(GTK_EDITABLE(entry)));
}

static void
apply(Editor *self)
{
  DsGraphSet *set = ds_dashboard_get_graphs(self->dashboard);

  if (self->graph >= set->n_graphs)
    return;
  self->spec.title = get_text(self->title);
  for (guint i = self->spec.n_lines; i-- > 0;) {
    self->spec.lines[i].label = get_text(self->labels[i]);
    self->spec.lines[i].color = get_color(self->colors[i]);
    if (!gtk_check_button_get_active(GTK_CHECK_BUTTON(self->shown[i])))
      ds_graph_spec_remove(&self->spec, i);
  }
  set->graphs[self->graph] = self->spec;
  ds_dashboard_graphs_changed(self->dashboard);
}

static GtkWidget *
add_named(GtkWidget *grid, GtkWidget *widget, int column, int row, char *name)
{
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_grid_attach(GTK_GRID(grid), widget, column, row, 1, 1);
  g_free(name);
  return widget;
}

static GtkWidget *
new_entry(const char *text, const char *placeholder)
{
  return g_object_new(GTK_TYPE_ENTRY, "text", text, "placeholder-text", placeholder, "hexpand",
                      TRUE, "activates-default", TRUE, NULL);
}

static void
add_line(Editor *self, GtkWidget *grid, int index)
{
  const DsGraphLine *line = &self->spec.lines[index];
  DsRunSnapshot *snapshot = ds_dashboard_get_frames(self->dashboard);
  DsCounterInfo counter = {.name = line->counter};

  ds_catalogue_find(snapshot != NULL ? snapshot->run : NULL, line->counter, &counter);
  self->shown[index] =
      g_object_new(GTK_TYPE_CHECK_BUTTON, "label", counter.name, "active", TRUE, NULL);
  gtk_grid_attach(GTK_GRID(grid), self->shown[index], 0, index + 1, 1, 1);
  self->labels[index] = add_named(grid, new_entry(line->label, counter.name), 1, index + 1,
                                  g_strdup_printf(_("Label of %s"), counter.name));
  self->colors[index] = add_named(grid, new_color_button(line->color), 2, index + 1,
                                  g_strdup_printf(_("Colour of %s"), counter.name));
}

static void
editor_free(gpointer data, GClosure *closure)
{
  g_object_unref(((Editor *)data)->dashboard);
  g_free(data);
}

void
ds_graph_editor_present(GtkWidget *parent, DsDashboard *dashboard, guint graph)
{
  GtkWidget *dialog =
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), _("Edit Graph"), NULL);
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 9, NULL);
  Editor *self = g_new(Editor, 1);

  *self = (Editor){g_object_ref(dashboard), graph,
                   .spec = ds_dashboard_get_graphs(dashboard)->graphs[graph]};
  gtk_grid_attach(GTK_GRID(grid),
                  g_object_new(GTK_TYPE_LABEL, "label", _("Title"), "xalign", 0.0, NULL), 0, 0, 1,
                  1);
  self->title = add_named(grid, new_entry(self->spec.title, NULL), 1, 0, g_strdup(_("Title")));
  for (guint i = 0; i < self->spec.n_lines; i++)
    add_line(self, grid, (int)i);

  adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(dialog), grid);
  adw_message_dialog_add_responses(ADW_MESSAGE_DIALOG(dialog), "close", _("_Cancel"), "apply",
                                   _("_Apply"), NULL);
  adw_message_dialog_set_response_appearance(ADW_MESSAGE_DIALOG(dialog), "apply",
                                             ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "apply");
  g_signal_connect_data(dialog, "response::apply", G_CALLBACK(apply), self, editor_free,
                        G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(self->title);
}
