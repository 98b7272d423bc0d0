/* The widget for one row of a DsSheet. */
#pragma once

#include "views/ds-sheet.h"

G_BEGIN_DECLS

#define DS_TYPE_STATE_ROW (ds_state_row_get_type())
G_DECLARE_FINAL_TYPE(DsStateRow, ds_state_row, DS, STATE_ROW, GtkBox)

GtkWidget *ds_state_row_new(DsRowKind kind);

/* `row` is of the widget's kind. Touches only the parts that differ from what is shown. */
void ds_state_row_set(DsStateRow *self, DsCapture *capture, const DsSheetRow *row);

G_END_DECLS
