#include "config.h"

#include "views/ds-row-model.h"

typedef struct {
  DsRowModel *model;
  guint column;
  DsCellNewFunc create;
  DsCellFillFunc fill;
} Column;

struct _DsRowModel {
  GObject parent_instance;
  gpointer owner;
  guint n_rows;
  GHashTable *bound; /* GtkListItem to its Column */
};

static void list_model_init(GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsRowModel, ds_row_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items(GListModel *model)
{
  return DS_ROW_MODEL(model)->n_rows;
}

static gpointer
get_item(GListModel *model, guint position)
{
  return position < DS_ROW_MODEL(model)->n_rows ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init(GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
ds_row_model_finalize(GObject *object)
{
  g_hash_table_unref(DS_ROW_MODEL(object)->bound);
  G_OBJECT_CLASS(ds_row_model_parent_class)->finalize(object);
}

static void
ds_row_model_class_init(DsRowModelClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_row_model_finalize;
}

static void
ds_row_model_init(DsRowModel *self)
{
  self->bound = g_hash_table_new_full(NULL, NULL, g_object_unref, NULL);
}

DsRowModel *
ds_row_model_new(gpointer owner)
{
  DsRowModel *self = g_object_new(DS_TYPE_ROW_MODEL, NULL);

  self->owner = owner;
  return self;
}

static void
fill_cell(gpointer item, gpointer data, gpointer unused)
{
  Column *column = data;
  guint row = gtk_list_item_get_position(item);

  if (row < column->model->n_rows)
    column->fill(column->model->owner, gtk_list_item_get_child(item), row, column->column);
}

static void
on_setup(GtkListItemFactory *factory, GtkListItem *item, Column *column)
{
  gtk_list_item_set_child(item, column->create(column->model->owner));
}

static void
on_bind(GtkListItemFactory *factory, GtkListItem *item, Column *column)
{
  g_hash_table_insert(column->model->bound, g_object_ref(item), column);
  fill_cell(item, column, NULL);
}

static void
on_unbind(GtkListItemFactory *factory, GtkListItem *item, Column *column)
{
  g_hash_table_remove(column->model->bound, item);
}

static void
free_column(gpointer data, GClosure *closure)
{
  Column *column = data;

  g_object_unref(column->model);
  g_free(column);
}

GtkListItemFactory *
ds_row_model_new_factory(DsRowModel *self, guint index, DsCellNewFunc create, DsCellFillFunc fill)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  Column *column = g_new(Column, 1);

  *column = (Column){g_object_ref(self), index, create, fill};
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), column);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), column);
  g_signal_connect_data(factory, "unbind", G_CALLBACK(on_unbind), column, free_column, 0);
  return factory;
}

GtkSingleSelection *
ds_row_model_new_selection(DsRowModel *self)
{
  GtkSingleSelection *selection = gtk_single_selection_new(NULL);

  gtk_single_selection_set_autoselect(selection, FALSE);
  gtk_single_selection_set_can_unselect(selection, TRUE);
  gtk_single_selection_set_model(selection, G_LIST_MODEL(self));
  return selection;
}

GtkSingleSelection *
ds_row_model_attach(DsRowModel *self, GtkListView *list, DsCellNewFunc create, DsCellFillFunc fill)
{
  g_autoptr(GtkListItemFactory) factory = ds_row_model_new_factory(self, 0, create, fill);
  g_autoptr(GtkSingleSelection) selection = ds_row_model_new_selection(self);

  gtk_list_view_set_factory(list, factory);
  gtk_list_view_set_model(list, GTK_SELECTION_MODEL(selection));
  return selection;
}

/* GTK 4.8 keeps the wrong widgets when a removal starts in the middle of a run of rows that have
 * none, so a removal starts where that run does. */
static guint
find_start_of_removal(DsRowModel *self, guint n_rows)
{
  GHashTableIter iter;
  gpointer item;
  guint start = 0;

  g_hash_table_iter_init(&iter, self->bound);
  while (g_hash_table_iter_next(&iter, &item, NULL))
    if (gtk_list_item_get_position(item) < n_rows)
      start = MAX(start, gtk_list_item_get_position(item) + 1);
  return start;
}

void
ds_row_model_reset(DsRowModel *self, guint n_rows)
{
  guint kept = n_rows < self->n_rows ? find_start_of_removal(self, n_rows) : self->n_rows;
  guint removed = self->n_rows - kept;

  self->n_rows = n_rows;
  g_hash_table_foreach(self->bound, fill_cell, NULL);
  if (removed > 0 || n_rows > kept)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, removed, n_rows - kept);
}

guint
ds_row_model_find_row(DsRowModel *self, GtkWidget *widget)
{
  GHashTableIter iter;
  gpointer item;

  g_hash_table_iter_init(&iter, self->bound);
  while (g_hash_table_iter_next(&iter, &item, NULL)) {
    GtkWidget *cell = gtk_list_item_get_child(item);

    if (cell == widget || gtk_widget_is_ancestor(widget, cell))
      return gtk_list_item_get_position(item);
  }
  return GTK_INVALID_LIST_POSITION;
}
