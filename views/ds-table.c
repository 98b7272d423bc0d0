#include "config.h"

#include "views/ds-table.h"

#include "views/ds-inspector-util.h"
#include "views/ds-row-model.h"

#define CELL_PADDING 20
#define SPARE_ROWS 8

struct _DsTable {
  AdwBin parent_instance;
  GtkColumnView *view;
  DsRowModel *model;
  GtkSingleSelection *selection;
  DsTableFunc func;
  gpointer owner;
  guint n_columns, n_rows;
  guint first_row, last_row; /* in view, or nearly */
};

G_DEFINE_FINAL_TYPE(DsTable, ds_table, ADW_TYPE_BIN)

static guint row_changed_signal;

static char *
get_text(DsTable *self, guint row, guint column, gboolean exact)
{
  GString *text = g_string_new(NULL);

  if (column < self->n_columns)
    self->func(self->owner, text, row, column, exact);
  return g_string_free(text, FALSE);
}

static gboolean
on_query_tooltip(GtkWidget *cell, int x, int y, gboolean keyboard, GtkTooltip *tooltip,
                 DsTable *self)
{
  guint row = ds_row_model_find_row(self->model, cell);
  guint column = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(cell), "column"));

  if (row == GTK_INVALID_LIST_POSITION || column == 0)
    return FALSE;

  g_autofree char *text = get_text(self, row, column, TRUE);

  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

/* An inscription's size does not depend on its text, so new text needs no new layout. */
static GtkWidget *
create_cell(gpointer owner)
{
  GtkWidget *cell = g_object_new(GTK_TYPE_INSCRIPTION, "xalign", 1.0f, "min-chars", 1, "wrap-mode",
                                 PANGO_WRAP_CHAR, "has-tooltip", TRUE, NULL);

  g_signal_connect(cell, "query-tooltip", G_CALLBACK(on_query_tooltip), owner);
  return cell;
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint row, guint column)
{
  DsTable *self = owner;
  /* A list keeps some 200 rows, and laying out their text would be most of the cost of a step. */
  gboolean near = row >= self->first_row && row <= self->last_row;
  g_autofree char *text = near ? get_text(self, row, column, FALSE) : NULL;

  g_object_set_data(G_OBJECT(cell), "column", GUINT_TO_POINTER(column));
  ds_widget_set_class(cell, "dim-label", column == 0);
  gtk_inscription_set_text(GTK_INSCRIPTION(cell), text);
}

static void
on_scrolled(DsTable *self, GtkAdjustment *adjustment)
{
  double rows_per_pixel = self->n_rows / MAX(gtk_adjustment_get_upper(adjustment), 1);
  double top = gtk_adjustment_get_value(adjustment) * rows_per_pixel;
  double bottom = top + gtk_adjustment_get_page_size(adjustment) * rows_per_pixel;
  guint first = (guint)MAX(top - SPARE_ROWS, 0), last = (guint)bottom + SPARE_ROWS;

  if (self->model == NULL || (first == self->first_row && last == self->last_row))
    return;
  self->first_row = first;
  self->last_row = last;
  ds_row_model_reset(self->model, self->n_rows);
}

static int
measure_text(DsTable *self, const char *text)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->view), text);
  int width;

  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

void
ds_table_reset(DsTable *self, const DsTableColumn *columns, guint n_columns, guint n_rows)
{
  GListModel *existing = gtk_column_view_get_columns(self->view);
  int digits = measure_text(self, "0000000000");

  self->n_columns = n_columns;
  for (guint i = g_list_model_get_n_items(existing); i < n_columns; i++) {
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(
        NULL, ds_row_model_new_factory(self->model, i, create_cell, fill_cell));

    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(self->view, column);
  }
  for (guint i = 0; i < g_list_model_get_n_items(existing); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(existing, i);

    gtk_column_view_column_set_visible(column, i < n_columns);
    if (i < n_columns) {
      int width =
          MAX(digits * (int)columns[i].characters / 10, measure_text(self, columns[i].title));

      gtk_column_view_column_set_title(column, columns[i].title);
      gtk_column_view_column_set_fixed_width(column, width + CELL_PADDING);
    }
  }
  self->n_rows = MIN(n_rows, DS_TABLE_MAX_ROWS);
  ds_row_model_reset(self->model, self->n_rows);
}

void
ds_table_set_source(DsTable *self, const char *accessible_name, DsTableFunc func, gpointer owner)
{
  self->func = func;
  self->owner = owner;
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 accessible_name, -1);
}

guint
ds_table_get_row(DsTable *self)
{
  return gtk_single_selection_get_selected(self->selection);
}

void
ds_table_select_row(DsTable *self, guint row)
{
  gtk_single_selection_set_selected(self->selection, row);
  if (ds_table_get_row(self) != GTK_INVALID_LIST_POSITION)
    ds_list_scroll_to(GTK_WIDGET(self->view), row);
}

static guint
get_number_width(DsScalar scalar)
{
  static const guint widths[] = {[1] = 4, [2] = 6, [4] = 11, [8] = 20};

  return scalar >= DS_SCALAR_F16 ? 9 : widths[ds_scalar_size(scalar)];
}

guint
ds_table_measure_numbers(DsScalar scalar, guint count)
{
  return count * (get_number_width(scalar) + 1);
}

void
ds_table_append_number(GString *text, double number, DsScalar scalar, gboolean exact)
{
  g_autofree char *digits = exact || scalar < DS_SCALAR_F16 ? ds_number_to_string(number, scalar)
                                                            : ds_format_short_number(number);

  if (text->len > 0)
    g_string_append(text, exact ? ", " : " ");
  g_string_append_printf(text, "%*s", exact ? 0 : (int)get_number_width(scalar), digits);
}

static void
copy_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsTable *self = DS_TABLE(widget);
  guint row = ds_table_get_row(self);
  g_auto(GStrv) cells = g_new0(char *, self->n_columns + 1);

  if (row == GTK_INVALID_LIST_POSITION)
    return;
  for (guint column = 0; column < self->n_columns; column++)
    cells[column] = get_text(self, row, column, TRUE);

  g_autofree char *text = g_strjoinv("\t", cells);

  ds_copy_text(widget, text);
}

static void
on_selected(DsTable *self)
{
  g_signal_emit(self, row_changed_signal, 0);
}

static void
ds_table_dispose(GObject *object)
{
  DsTable *self = DS_TABLE(object);

  self->n_columns = 0;
  g_clear_object(&self->selection);
  g_clear_object(&self->model);
  G_OBJECT_CLASS(ds_table_parent_class)->dispose(object);
}

static void
ds_table_class_init(DsTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_table_dispose;
  row_changed_signal = g_signal_new("row-changed", DS_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name(widget_class, "numbertable");
  gtk_widget_class_install_action(widget_class, "table.copy-row", NULL, copy_row);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row",
                                      NULL);
}

static void
ds_table_init(DsTable *self)
{
  self->model = ds_row_model_new(self);
  self->selection = ds_row_model_new_selection(self->model);
  self->view = g_object_new(GTK_TYPE_COLUMN_VIEW, "model", self->selection, "reorderable", FALSE,
                            "show-column-separators", TRUE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "number-table");
  g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                                "hexpand", TRUE, "vexpand", TRUE, NULL));

  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));

  g_signal_connect_object(adjustment, "changed", G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
                          G_CONNECT_SWAPPED);
}
