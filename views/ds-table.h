/* A table of monospaced text that asks for a cell only when it comes near the view. */
#pragma once

#include <adwaita.h>

#include "model/ds-value.h"

G_BEGIN_DECLS

/* A list measures its height in an int. */
#define DS_TABLE_MAX_ROWS 30000000

typedef struct {
  const char *title;
  guint characters; /* of its widest cell */
} DsTableColumn;

/* Appends the text of a cell. `exact` asks for every digit, for a tooltip or the clipboard. */
typedef void (*DsTableFunc)(gpointer owner, GString *text, guint row, guint column, gboolean exact);

/* Emits "row-changed" when another row is selected. Ctrl+C copies that row. */
#define DS_TYPE_TABLE (ds_table_get_type())
G_DECLARE_FINAL_TYPE(DsTable, ds_table, DS, TABLE, AdwBin)

void ds_table_set_source(DsTable *self, const char *accessible_name, DsTableFunc func,
                         gpointer owner);
void ds_table_reset(DsTable *self, const DsTableColumn *columns, guint n_columns, guint n_rows);

/* GTK_INVALID_LIST_POSITION stands for none. */
guint ds_table_get_row(DsTable *self);
void ds_table_select_row(DsTable *self, guint row);

/* Appends a number to a cell that holds several, each as wide as its type may need. */
void ds_table_append_number(GString *text, double number, DsScalar scalar, gboolean exact);
guint ds_table_measure_numbers(DsScalar scalar, guint count);

G_END_DECLS
