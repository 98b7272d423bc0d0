#include "config.h"

#include "views/ds-geometry-panel.h"

#include <glib/gi18n.h>

#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"
#include "views/ds-mesh-view.h"
#include "views/ds-table.h"

/* A column is one of these, or the index of an attribute. */
enum {
  COLUMN_ROW = -1,
  COLUMN_DRAW = -2,
  COLUMN_INDEX = -3,
  COLUMN_VERTEX = -4,
};

typedef struct {
  DsCapture *capture;
  guint event, instance;
  char *position;
} Request;

typedef struct {
  DsGeometry *geometry;
  guint instance;
  int position;
  DsMeshShape *shape;
  GError *preview_error;
} Result;

struct _DsGeometryPanel {
  DsPanel parent_instance;
  GtkLabel *summary;
  GtkSpinButton *instance;
  GtkDropDown *position;
  DsMeshView *preview;
  DsTable *table;

  DsWorker *worker;
  DsGeometry *geometry;
  GArray *columns; /* int */
  guint shown_event, shown_instance;
  char *chosen_position;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(DsGeometryPanel, ds_geometry_panel, DS_TYPE_PANEL)

static void
free_request(gpointer data)
{
  Request *request = data;

  g_object_unref(request->capture);
  g_free(request->position);
  g_free(request);
}

static void
free_result(gpointer data)
{
  Result *result = data;

  ds_geometry_unref(result->geometry);
  g_clear_pointer(&result->shape, ds_mesh_shape_free);
  g_clear_error(&result->preview_error);
  g_free(result);
}

static gpointer
read_geometry(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  DsGeometry *geometry = ds_geometry_read(request->capture, request->event, error);

  if (geometry == NULL)
    return NULL;

  Result *result = g_new0(Result, 1);

  result->geometry = geometry;
  result->instance = MIN(request->instance, MAX(ds_geometry_get_n_instances(geometry), 1) - 1);
  result->position = ds_geometry_guess_position(geometry);
  for (guint i = 0; i < ds_geometry_get_n_attributes(geometry); i++)
    if (g_strcmp0(ds_geometry_get_attribute(geometry, i)->name, request->position) == 0)
      result->position = (int)i;
  if (result->position >= 0) {
    DsMesh *mesh =
        ds_mesh_new(geometry, (guint)result->position, result->instance, &result->preview_error);

    result->shape = mesh != NULL ? ds_mesh_shape_new(mesh) : NULL;
  }
  return result;
}

static void
write_attribute(DsGeometryPanel *self, GString *text, guint index, guint row, gboolean exact)
{
  const DsAttribute *attribute = ds_geometry_get_attribute(self->geometry, index);
  double value[4];

  if (attribute->missing != NULL) {
    g_string_append(text, exact ? attribute->missing : _("not recorded"));
  } else if (ds_geometry_get_value(self->geometry, index, row, self->shown_instance, value)) {
    for (guint i = 0; i < MIN(attribute->components, 4); i++)
      ds_table_append_number(text, value[i], attribute->scalar, exact);
  } else if (!ds_geometry_get_row(self->geometry, row).restart) {
    g_string_append(text, exact ? _("The vertex lies outside the data") : _("no data"));
  }
}

static void
write_cell(gpointer owner, GString *text, guint row, guint index, gboolean exact)
{
  DsGeometryPanel *self = owner;
  DsVertexRow vertex = ds_geometry_get_row(self->geometry, row);
  int column = g_array_index(self->columns, int, index);
  gint64 number = column == COLUMN_ROW     ? row
                  : column == COLUMN_DRAW  ? vertex.draw
                  : column == COLUMN_INDEX ? vertex.index
                                           : vertex.vertex;

  if (column >= 0)
    write_attribute(self, text, (guint)column, row, exact);
  else if (column == COLUMN_INDEX && vertex.restart)
    g_string_append(text, _("restart"));
  else if (number != DS_UNKNOWN)
    g_string_append_printf(text, "%" G_GINT64_FORMAT, number);
}

static void
add_column(DsGeometryPanel *self, GArray *columns, int id, const char *title, guint characters)
{
  DsTableColumn column = {title, characters};

  g_array_append_val(columns, column);
  g_array_append_val(self->columns, id);
}

static void
fill_table(DsGeometryPanel *self)
{
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(DsTableColumn));
  g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
  DsGeometry *geometry = self->geometry;
  guint n_rows = ds_geometry_get_n_rows(geometry);
  DsVertexRow first = n_rows > 0 ? ds_geometry_get_row(geometry, 0) : (DsVertexRow){0};
  gboolean indexed = ds_geometry_is_indexed(geometry);
  gboolean several = ds_geometry_get_n_draws(geometry) > 1;

  g_array_set_size(self->columns, 0);
  add_column(self, columns, COLUMN_ROW, _("Row"), n_rows > 99999 ? 10 : 5);
  if (several)
    add_column(self, columns, COLUMN_DRAW, _("Draw"), 5);
  if (indexed)
    add_column(self, columns, COLUMN_INDEX, _("Index"), 8);
  if (several || first.vertex != (indexed ? first.index : 0))
    add_column(self, columns, COLUMN_VERTEX, _("Vertex"), 8);
  for (guint i = 0; i < ds_geometry_get_n_attributes(geometry); i++) {
    const DsAttribute *attribute = ds_geometry_get_attribute(geometry, i);
    const char *format = !attribute->enabled      ? _("%s (constant)")
                         : attribute->divisor > 0 ? _("%s (per instance)")
                                                  : "%s";

    g_ptr_array_add(titles, g_strdup_printf(format, attribute->name));
    add_column(self, columns, (int)i, g_ptr_array_index(titles, i),
               MAX(ds_table_measure_numbers(attribute->scalar, attribute->components), 12));
  }
  ds_table_reset(self->table, (DsTableColumn *)columns->data, columns->len, n_rows);
}

static void
fill_toolbar(DsGeometryPanel *self, const Result *result)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  guint n_rows = ds_geometry_get_n_rows(self->geometry);
  guint n_instances = ds_geometry_get_n_instances(self->geometry);
  const char *format = ds_geometry_is_indexed(self->geometry)
                           ? ngettext("%s · %u index", "%s · %u indices", n_rows)
                           : ngettext("%s · %u vertex", "%s · %u vertices", n_rows);
  g_autoptr(GString) summary = g_string_new(NULL);

  g_string_printf(summary, format, ds_enum_short_name(ds_geometry_get_topology(self->geometry)),
                  n_rows);
  if (n_instances != 1)
    g_string_append_printf(summary, ngettext(" · %u instance", " · %u instances", n_instances),
                           n_instances);
  ds_label_show_text(self->summary, summary->str);

  for (guint i = 0; i < ds_geometry_get_n_attributes(self->geometry); i++)
    g_ptr_array_add(names, (gpointer)ds_geometry_get_attribute(self->geometry, i)->name);
  self->filling = TRUE;
  ds_drop_down_set_choices(self->position, names, (guint)result->position);
  gtk_spin_button_set_range(self->instance, 0, MAX(n_instances, 1) - 1);
  self->filling = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self->position), result->position >= 0);
  gtk_widget_set_visible(GTK_WIDGET(self->instance), n_instances > 1);
}

static void
fill_preview(DsGeometryPanel *self, Result *result)
{
  if (result->preview_error != NULL)
    ds_mesh_view_set_shape(self->preview, NULL, result->preview_error->message);
  else if (result->shape == NULL)
    ds_mesh_view_set_shape(self->preview, NULL,
                           _("No attribute holds positions, so the vertex shader must make them."));
  else if (result->shape->mesh->n_indices == 0)
    ds_mesh_view_set_shape(self->preview, NULL,
                           _("The draw has no whole primitive with finite positions."));
  else
    ds_mesh_view_set_shape(self->preview, g_steal_pointer(&result->shape), NULL);
}

static void
clear(DsGeometryPanel *self)
{
  ds_table_reset(self->table, NULL, 0, 0);
  ds_mesh_view_set_shape(self->preview, NULL, NULL);
  g_clear_pointer(&self->geometry, ds_geometry_unref);
}

static void
on_geometry_read(gpointer owner, gpointer data, gpointer outcome, const GError *error)
{
  DsGeometryPanel *self = owner;
  const Request *request = data;
  Result *result = outcome;

  if (result == NULL) {
    clear(self);
    ds_panel_show_failed(DS_PANEL(self), _("No Geometry"), error);
    return;
  }
  if (request->event != self->shown_event)
    ds_table_select_row(self->table, GTK_INVALID_LIST_POSITION);
  g_clear_pointer(&self->geometry, ds_geometry_unref);
  self->geometry = ds_geometry_ref(result->geometry);
  self->shown_event = request->event;
  self->shown_instance = result->instance;
  fill_table(self);
  fill_toolbar(self, result);
  fill_preview(self, result);
  ds_panel_show_content(DS_PANEL(self));
}

static void
load(DsGeometryPanel *self)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(self));
  const DsEvent *event = ds_selection_get_event_info(selection);

  if (event == NULL || (event->kind != DS_EVENT_DRAW && event->kind != DS_EVENT_LIST)) {
    ds_worker_cancel(self->worker);
    clear(self);
    if (ds_selection_get_capture(selection) == NULL)
      ds_panel_show_no_capture(DS_PANEL(self));
    else
      ds_panel_show_empty(DS_PANEL(self), _("Not a Draw"), _("Select a draw to see its vertices."));
    return;
  }

  Request *request = g_new(Request, 1);

  *request =
      (Request){g_object_ref(ds_selection_get_capture(selection)), event->number,
                (guint)gtk_spin_button_get_value(self->instance), g_strdup(self->chosen_position)};
  ds_worker_submit(self->worker, request);
  ds_panel_show_loading(DS_PANEL(self));
}

static void
ds_geometry_panel_update(DsPanel *panel, DsChange changes)
{
  DsGeometryPanel *self = DS_GEOMETRY_PANEL(panel);

  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    self->shown_event = 0;
  }
  if (changes & DS_CHANGE_EVENT)
    load(self);
}

static void
on_instance_changed(DsGeometryPanel *self)
{
  if (!self->filling)
    load(self);
}

static void
on_position_changed(DsGeometryPanel *self)
{
  GtkStringObject *name = gtk_drop_down_get_selected_item(self->position);

  if (self->filling || name == NULL)
    return;
  g_free(self->chosen_position);
  self->chosen_position = g_strdup(gtk_string_object_get_string(name));
  load(self);
}

static void
on_picked(DsGeometryPanel *self, guint row)
{
  ds_table_select_row(self->table, row);
}

static void
on_row_changed(DsGeometryPanel *self)
{
  ds_mesh_view_set_row(self->preview, ds_table_get_row(self->table));
}

static void
ds_geometry_panel_dispose(GObject *object)
{
  DsGeometryPanel *self = DS_GEOMETRY_PANEL(object);

  self->filling = TRUE;
  g_clear_pointer(&self->worker, ds_worker_free);
  G_OBJECT_CLASS(ds_geometry_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->geometry, ds_geometry_unref);
  g_clear_pointer(&self->columns, g_array_unref);
  g_clear_pointer(&self->chosen_position, g_free);
}

static void
ds_geometry_panel_class_init(DsGeometryPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_geometry_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_geometry_panel_update;

  g_type_ensure(DS_TYPE_MESH_VIEW);
  g_type_ensure(DS_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-geometry-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsGeometryPanel, instance);
  gtk_widget_class_bind_template_child(widget_class, DsGeometryPanel, position);
  gtk_widget_class_bind_template_child(widget_class, DsGeometryPanel, preview);
  gtk_widget_class_bind_template_child(widget_class, DsGeometryPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsGeometryPanel, table);
  gtk_widget_class_bind_template_callback(widget_class, on_instance_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_position_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_row_changed);
}

static void
ds_geometry_panel_init(DsGeometryPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->columns = g_array_new(FALSE, FALSE, sizeof(int));
  self->worker = ds_worker_new(read_geometry, on_geometry_read, self, free_request, free_result);
  ds_table_set_source(self->table, _("Vertices"), write_cell, self);
}
