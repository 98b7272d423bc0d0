/* A list model that is only a number of rows, for lists whose owner keeps the data. New data is
 * poured into the widgets that exist, so the scroll position, selection and focus all stay. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_ROW_MODEL (ds_row_model_get_type())
G_DECLARE_FINAL_TYPE(DsRowModel, ds_row_model, DS, ROW_MODEL, GObject)

/* `owner` is not referenced, and must outlive the list or empty the model first. */
DsRowModel *ds_row_model_new(gpointer owner);

typedef GtkWidget *(*DsCellNewFunc)(gpointer owner);
typedef void (*DsCellFillFunc)(gpointer owner, GtkWidget *cell, guint row, guint column);

/* `index` is the column that `fill` is told. */
GtkListItemFactory *ds_row_model_new_factory(DsRowModel *self, guint index, DsCellNewFunc create,
                                             DsCellFillFunc fill);

/* Shows the model in `list`, with at most one row selected. The list owns the result. */
GtkSingleSelection *ds_row_model_attach(DsRowModel *self, GtkListView *list, DsCellNewFunc create,
                                        DsCellFillFunc fill);
GtkSingleSelection *ds_row_model_new_selection(DsRowModel *self);

/* Call it once the owner's data has changed: every cell is filled again. */
void ds_row_model_reset(DsRowModel *self, guint n_rows);

/* The row that holds `widget`, or GTK_INVALID_LIST_POSITION. */
guint ds_row_model_find_row(DsRowModel *self, GtkWidget *widget);

G_END_DECLS
