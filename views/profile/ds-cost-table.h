/* The rows of a profile as a table that sorts by any column. */
#pragma once

#include <adwaita.h>

#include "model/profile/ds-cost-rows.h"

G_BEGIN_DECLS

/* Emits "row-chosen" when the user selects a row, and "row-activated" when they open it. */
#define DS_TYPE_COST_TABLE (ds_cost_table_get_type())
G_DECLARE_FINAL_TYPE(DsCostTable, ds_cost_table, DS, COST_TABLE, AdwBin)

/* Keeps a reference to `rows`, and sorts them. With no profile it is emptied. */
void ds_cost_table_set_rows(DsCostTable *self, DsProfile *profile, DsCostGrouping grouping,
                            GPtrArray *rows);

/* A menu of the columns, whose items give `action` what the second function takes. Choosing the
 * same column again reverses the order. */
GMenuModel *ds_cost_table_list_columns(DsCostTable *self, const char *action);
void ds_cost_table_sort(DsCostTable *self, guint position);

/* NULL if none is selected. */
const DsCostRow *ds_cost_table_get_row(DsCostTable *self);

/* Selects a row that has the event, unless the selected one does. */
void ds_cost_table_follow(DsCostTable *self, guint event, gboolean scroll);

G_END_DECLS
