#include "config.h"

#include "views/profile/ds-cost-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/profile/ds-diagnosis.h"
#include "views/ds-format.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"
#include "views/profile/ds-interval-bar.h"

/* Sorts as the cost does. */
#define SHARE_COLUMN G_MAXUINT

struct _DsCostTable {
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkColumnViewColumn *number_column, *draws_column, *detail_column, *cost_column;
  GPtrArray *counter_columns;
  DsRowModel *model;
  GtkSingleSelection *selection;

  GPtrArray *rows;
  double largest_share;
  guint sort_column;
  gboolean descending, updating;
};

static guint chosen_signal, activated_signal;

G_DEFINE_FINAL_TYPE(DsCostTable, ds_cost_table, ADW_TYPE_BIN)

static const DsCostRow *
get_row(DsCostTable *self, guint position)
{
  return self->rows && position < self->rows->len ? self->rows->pdata[position] : NULL;
}

const DsCostRow *
ds_cost_table_get_row(DsCostTable *self)
{
  return get_row(self, gtk_single_selection_get_selected(self->selection));
}

/* An inscription's size does not depend on its text, so scrolling needs no new layout. */
static GtkWidget *
new_text_cell(gpointer owner)
{
  return g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 8, "text-overflow",
                      GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, "wrap-mode", PANGO_WRAP_CHAR,
                      NULL);
}

static GtkWidget *
new_number_cell(gpointer owner)
{
  GtkWidget *cell = g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 5, "xalign", 1.0F, NULL);

  gtk_widget_add_css_class(cell, "numeric");
  return cell;
}

static GtkWidget *
new_share_cell(gpointer owner)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append(GTK_BOX(box), new_number_cell(owner));
  gtk_box_append(GTK_BOX(box), g_object_new(DS_TYPE_INTERVAL_BAR, NULL));
  return box;
}

static char *
format_cell(const DsCostRow *row, guint column)
{
  double number = ds_cost_row_get_number(row, column);

  if (column == DS_COST_TITLE || column == DS_COST_DETAIL)
    return g_strdup(column == DS_COST_TITLE ? row->title : row->detail);
  if (column == DS_COST_ORDER)
    return g_strdup_printf("%u", row->number);
  if (column == DS_COST_MS || column == DS_COST_SPREAD || number != floor(number) ||
      fabs(number) > 1e18)
    return ds_format_cost(number);
  return ds_format_count((gint64)number);
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  const DsCostRow *row = get_row(owner, position);
  g_autofree char *text = format_cell(row, column);
  g_autofree char *cost = column == DS_COST_MS ? ds_describe_cost(row->cost) : NULL;

  gtk_inscription_set_text(GTK_INSCRIPTION(cell), text);
  gtk_widget_set_tooltip_text(cell,
                              column == DS_COST_TITLE || column == DS_COST_DETAIL ? text : cost);
  ds_widget_set_class(cell, "caption", column == DS_COST_DETAIL);
  ds_widget_set_class(cell, "dim-label",
                      column == DS_COST_DETAIL || column == DS_COST_SPREAD ||
                          column == DS_COST_ORDER);
}

static void
fill_share(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  const DsCostRow *row = get_row(owner, position);
  double length = row->share / DS_COST_TABLE(owner)->largest_share;
  g_autofree char *text = ds_format_percent(row->share);

  gtk_inscription_set_text(GTK_INSCRIPTION(gtk_widget_get_first_child(cell)), text);
  ds_interval_bar_set(DS_INTERVAL_BAR(gtk_widget_get_last_child(cell)),
                      (DsEstimate){length, NAN, NAN, 0});
}

/* GTK 4.8 does not say which column a view is sorted by. So each column's sorter only notes that it
 * was asked, and on_sorted() asks. */
static int
note_column(gconstpointer first, gconstpointer second, gpointer column)
{
  DS_COST_TABLE((gpointer)first)->sort_column = GPOINTER_TO_UINT(column);
  return -1;
}

static void
select_position(DsCostTable *self, guint position)
{
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->selection, position);
  self->updating = FALSE;
}

static void
show_rows(DsCostTable *self, GPtrArray *rows)
{
  g_autoptr(GPtrArray) old = self->rows;

  self->rows = rows ? g_ptr_array_ref(rows) : NULL;
  if (rows)
    ds_cost_rows_sort(rows, self->sort_column, self->descending);
  self->updating = TRUE;
  ds_row_model_reset(self->model, rows ? rows->len : 0);
  self->updating = FALSE;
}

static void
scroll_to(DsCostTable *self, guint position)
{
  ds_list_scroll_to(gtk_widget_get_last_child(GTK_WIDGET(self->view)), position);
}

static void
on_sorted(DsCostTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  const DsCostRow *selected = ds_cost_table_get_row(self);
  guint position;

  self->descending = gtk_sorter_compare(sorter, self, self->view) == GTK_ORDERING_LARGER;
  show_rows(self, self->rows);
  if (selected && g_ptr_array_find(self->rows, selected, &position))
    select_position(self, position);
  if (get_row(self, 0))
    scroll_to(self, 0);
}

static guint
get_index(GtkColumnViewColumn *column)
{
  return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(column), "index"));
}

GMenuModel *
ds_cost_table_list_columns(DsCostTable *self, const char *action)
{
  GListModel *columns = gtk_column_view_get_columns(self->view);
  GMenu *menu = g_menu_new();

  for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);

    if (gtk_column_view_column_get_visible(column) && get_index(column) != SHARE_COLUMN)
      ds_menu_append_text(menu, gtk_column_view_column_get_title(column), action,
                          g_variant_new_uint32(i));
  }
  return G_MENU_MODEL(menu);
}

void
ds_cost_table_sort(DsCostTable *self, guint position)
{
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(self->view), position);

  if (!column)
    return;

  guint index = get_index(column);
  gboolean descending = index == self->sort_column ? !self->descending : index >= DS_COST_MS;
  /* GTK 4.8 would leave the old column its arrow. */
  gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column(self->view, column,
                                 descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

static GtkColumnViewColumn *
add_column(DsCostTable *self, guint index, const char *title)
{
  gboolean is_text = index == DS_COST_TITLE || index == DS_COST_DETAIL;
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(
      title, index == SHARE_COLUMN
                 ? ds_row_model_new_factory(self->model, 0, new_share_cell, fill_share)
                 : ds_row_model_new_factory(self->model, index,
                                            is_text ? new_text_cell : new_number_cell, fill_cell));
  g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(
      note_column, GUINT_TO_POINTER(index == SHARE_COLUMN ? DS_COST_MS : index), NULL);

  g_object_set_data(G_OBJECT(column), "index", GUINT_TO_POINTER(index));
  gtk_column_view_column_set_sorter(column, GTK_SORTER(sorter));
  gtk_column_view_column_set_resizable(column, TRUE);
  gtk_column_view_column_set_expand(column, is_text);
  if (is_text)
    gtk_column_view_column_set_fixed_width(column, index == DS_COST_TITLE ? 215 : 234);
  gtk_column_view_append_column(self->view, column);
  return column;
}

static void
show_counter_columns(DsCostTable *self, DsProfile *profile)
{
  guint count = profile ? ds_profile_get_n_counters(profile) : 0;

  if (self->sort_column >= DS_COST_FIRST_COUNTER + count)
    gtk_column_view_sort_by_column(self->view, self->cost_column, GTK_SORT_DESCENDING);
  while (self->counter_columns->len > count)
    gtk_column_view_remove_column(
        self->view,
        g_ptr_array_remove_index(self->counter_columns, self->counter_columns->len - 1));
  for (guint i = 0; i < count; i++) {
    const DsDrawCounter *counter = ds_profile_get_counter(profile, i);
    g_autofree char *title = *counter->unit && !g_str_equal(counter->unit, "count")
                                 ? g_strdup_printf("%s (%s)", counter->title, counter->unit)
                                 : g_strdup(counter->title);

    if (i == self->counter_columns->len)
      g_ptr_array_add(self->counter_columns, add_column(self, DS_COST_FIRST_COUNTER + i, title));
    gtk_column_view_column_set_title(self->counter_columns->pdata[i], title);
  }
}

void
ds_cost_table_set_rows(DsCostTable *self, DsProfile *profile, DsCostGrouping grouping,
                       GPtrArray *rows)
{
  select_position(self, GTK_INVALID_LIST_POSITION);
  /* No cell may be filled from a row that has fewer counters than there are columns. */
  if (!profile || ds_profile_get_n_counters(profile) != self->counter_columns->len) {
    show_rows(self, NULL);
    show_counter_columns(self, profile);
  }
  gboolean has_details = FALSE;
  self->largest_share = 0;
  for (guint i = 0; rows && i < rows->len; i++) {
    const DsCostRow *row = rows->pdata[i];
    self->largest_share = fmax(self->largest_share, row->share);
    has_details |= *row->detail != '\0';
  }
  gtk_column_view_column_set_visible(self->detail_column, has_details);
  show_rows(self, rows);
  show_counter_columns(self, profile);
  gtk_column_view_column_set_visible(self->number_column, grouping <= DS_COSTS_BY_PASS);
  gtk_column_view_column_set_visible(self->draws_column, grouping != DS_COSTS_BY_EVENT);
}

void
ds_cost_table_follow(DsCostTable *self, guint event, gboolean scroll)
{
  const DsCostRow *selected = ds_cost_table_get_row(self);
  guint position = 0;

  if (selected && ds_cost_row_has_event(selected, event))
    return;
  while (get_row(self, position) && !ds_cost_row_has_event(get_row(self, position), event))
    position++;
  select_position(self, get_row(self, position) ? position : GTK_INVALID_LIST_POSITION);
  if (scroll && get_row(self, position))
    scroll_to(self, position);
}

static void
on_selected(DsCostTable *self)
{
  if (!self->updating && ds_cost_table_get_row(self))
    g_signal_emit(self, chosen_signal, 0);
}

static void
on_activated(DsCostTable *self, guint position)
{
  gtk_single_selection_set_selected(self->selection, position);
  g_signal_emit(self, activated_signal, 0);
}

static void
ds_cost_table_dispose(GObject *object)
{
  DsCostTable *self = DS_COST_TABLE(object);

  if (self->model) {
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
    show_rows(self, NULL);
  }
  g_clear_object(&self->model);
  g_clear_pointer(&self->counter_columns, g_ptr_array_unref);
  G_OBJECT_CLASS(ds_cost_table_parent_class)->dispose(object);
}

static void
ds_cost_table_class_init(DsCostTableClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_cost_table_dispose;
  chosen_signal = g_signal_new("row-chosen", DS_TYPE_COST_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
  activated_signal = g_signal_new("row-activated", DS_TYPE_COST_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
ds_cost_table_init(DsCostTable *self)
{
  self->model = ds_row_model_new(self);
  self->selection = ds_row_model_new_selection(self->model);
  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(GTK_SELECTION_MODEL(self->selection)));
  self->counter_columns = g_ptr_array_new();
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "data-table");
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "cost-table");
  gtk_column_view_set_reorderable(self->view, FALSE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Costs"), -1);

  self->number_column = add_column(self, DS_COST_ORDER, _("No."));
  add_column(self, DS_COST_TITLE, _("Name"));
  self->cost_column = add_column(self, DS_COST_MS, _("Cost (ms)"));
  add_column(self, DS_COST_SPREAD, _("± ms"));
  add_column(self, SHARE_COLUMN, _("Share"));
  self->draws_column = add_column(self, DS_COST_DRAWS, _("Draws"));
  self->detail_column = add_column(self, DS_COST_DETAIL, _("Details"));
  add_column(self, DS_COST_PRIMITIVES, _("Primitives"));
  add_column(self, DS_COST_PIXELS_CHANGED, _("Pixels changed"));

  g_signal_connect_swapped(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(on_sorted),
                           self);
  g_signal_connect_swapped(self->selection, "notify::selected", G_CALLBACK(on_selected), self);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activated), self);
  gtk_column_view_sort_by_column(self->view, self->cost_column, GTK_SORT_DESCENDING);
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
}
