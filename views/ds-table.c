/* Each row is one line of padded text. A GtkColumnView, with a widget for each cell of some 200
 * rows, made stepping between draws several times slower. */
#include "config.h"

#include "views/ds-table.h"

#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"

#define SEPARATOR "<span alpha='20%'> │ </span>"
#define SEPARATOR_WIDTH 3
#define MAX_TITLE_WIDTH 48
#define SPARE_ROWS 8

struct _DsTable {
  AdwBin parent_instance;
  GtkInscription *header;
  GtkListView *view;
  DsRowModel *model;
  GtkSingleSelection *selection;
  DsTableFunc func;
  gpointer owner;
  GArray *widths; /* of each column, in characters */
  guint width, n_rows;
  guint first_row, last_row; /* in view, or nearly */
};

G_DEFINE_FINAL_TYPE(DsTable, ds_table, ADW_TYPE_BIN)

static guint row_changed_signal;

static char *
get_text(DsTable *self, guint row, guint column, gboolean exact)
{
  GString *text = g_string_new(NULL);

  self->func(self->owner, text, row, column, exact);
  return g_string_free(text, FALSE);
}

static void
append_cell(GString *markup, const char *text, guint width, gboolean dim)
{
  glong length = g_utf8_strlen(text, -1);
  g_autofree char *fitted = g_utf8_substring(text, 0, length > width ? width - 1 : length);
  g_autofree char *escaped = g_markup_escape_text(g_strdelimit(fitted, "\n\r\t", ' '), -1);

  g_string_append_printf(markup, dim ? "<span alpha='60%%'>%*s%s%s</span>%s" : "%*s%s%s%s",
                         (int)MAX((glong)width - length, 0), "", escaped, length > width ? "…" : "",
                         SEPARATOR);
}

static gboolean
on_query_tooltip(GtkWidget *line, int x, int y, gboolean keyboard, GtkTooltip *tooltip,
                 DsTable *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(line, "0000000000");
  guint row = ds_row_model_find_row(self->model, line);
  guint column = 0;
  int ten_characters;

  pango_layout_get_pixel_size(layout, &ten_characters, NULL);
  for (int at = x * 10 / MAX(ten_characters, 1); column < self->widths->len; column++) {
    at -= (int)g_array_index(self->widths, guint, column) + SEPARATOR_WIDTH;
    if (at < 0)
      break;
  }
  if (row >= self->n_rows || column == 0 || column == self->widths->len)
    return FALSE;

  g_autofree char *text = get_text(self, row, column, TRUE);

  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

/* An inscription's size does not depend on its text, so new text needs no new layout. */
static GtkWidget *
create_line(gpointer owner)
{
  GtkWidget *line = GTK_WIDGET(ds_inscription_new());

  gtk_widget_set_has_tooltip(line, TRUE);
  g_signal_connect(line, "query-tooltip", G_CALLBACK(on_query_tooltip), owner);
  return line;
}

static void
fill_line(gpointer owner, GtkWidget *widget, guint row, guint unused)
{
  DsTable *self = owner;
  GtkInscription *line = GTK_INSCRIPTION(widget);
  g_autoptr(GString) markup = NULL;

  gtk_inscription_set_min_chars(line, self->width);
  if (row < self->first_row || row > self->last_row) {
    gtk_inscription_set_text(line, NULL);
    return;
  }
  markup = g_string_new(NULL);
  for (guint column = 0; column < self->widths->len; column++) {
    g_autofree char *text = get_text(self, row, column, FALSE);

    append_cell(markup, text, g_array_index(self->widths, guint, column), column == 0);
  }
  gtk_inscription_set_markup(line, markup->str);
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

void
ds_table_reset(DsTable *self, const DsTableColumn *columns, guint n_columns, guint n_rows)
{
  g_autoptr(GString) markup = g_string_new(NULL);

  g_array_set_size(self->widths, 0);
  self->width = 1;
  for (guint i = 0; i < n_columns; i++) {
    guint title = (guint)MIN(g_utf8_strlen(columns[i].title, -1), MAX_TITLE_WIDTH);
    guint width = MAX(MAX(columns[i].characters, title), 2);
    g_autofree char *padded = g_strdup_printf("%s%*s", columns[i].title, (int)(width - title), "");

    g_array_append_val(self->widths, width);
    append_cell(markup, padded, width, TRUE);
    self->width += width + SEPARATOR_WIDTH;
  }
  gtk_inscription_set_markup(self->header, markup->str);
  gtk_inscription_set_min_chars(self->header, self->width);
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
  return MAX(count * (get_number_width(scalar) + 1), 1) - 1;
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
  g_auto(GStrv) cells = g_new0(char *, self->widths->len + 1);

  if (row == GTK_INVALID_LIST_POSITION)
    return;
  for (guint column = 0; column < self->widths->len; column++)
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

  g_array_set_size(self->widths, 0);
  g_clear_object(&self->model);
  G_OBJECT_CLASS(ds_table_parent_class)->dispose(object);
}

static void
ds_table_finalize(GObject *object)
{
  g_array_unref(DS_TABLE(object)->widths);
  G_OBJECT_CLASS(ds_table_parent_class)->finalize(object);
}

static void
ds_table_class_init(DsTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_table_dispose;
  G_OBJECT_CLASS(klass)->finalize = ds_table_finalize;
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
  GtkGrid *grid = GTK_GRID(gtk_grid_new());
  GtkScrolledWindow *heading, *body;

  self->widths = g_array_new(FALSE, FALSE, sizeof(guint));
  self->header = ds_inscription_new();
  self->view = GTK_LIST_VIEW(gtk_list_view_new(NULL, NULL));
  self->model = ds_row_model_new(self);
  self->selection = ds_row_model_attach(self->model, self->view, create_line, fill_line);
  g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);

  heading = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->header, "hscrollbar-policy",
                         GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, "can-target",
                         FALSE, "can-focus", FALSE, NULL);
  body = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE, "vexpand",
                      TRUE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(heading), "titles");
  g_object_bind_property(gtk_scrolled_window_get_hadjustment(body), "value",
                         gtk_scrolled_window_get_hadjustment(heading), "value", G_BINDING_DEFAULT);
  g_signal_connect_object(gtk_scrolled_window_get_vadjustment(body), "changed",
                          G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_scrolled_window_get_vadjustment(body), "value-changed",
                          G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
  /* The body is laid out first, since that may scroll the heading. */
  gtk_grid_attach(grid, GTK_WIDGET(body), 0, 1, 1, 1);
  gtk_grid_attach(grid, GTK_WIDGET(heading), 0, 0, 1, 1);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(grid));
}
