/* Displays the rows of a DsSheet as cards, reusing its widgets from one sheet to the next. */
#pragma once

#include "views/ds-sheet.h"

G_BEGIN_DECLS

#define DS_TYPE_SHEET_VIEW (ds_sheet_view_get_type())
G_DECLARE_FINAL_TYPE(DsSheetView, ds_sheet_view, DS, SHEET_VIEW, GtkBox)

/* Keeps no pointer into `sheet`. NULL empties the view, and lets go of the capture. */
void ds_sheet_view_show(DsSheetView *self, DsSheet *sheet, gboolean with_unused);

G_END_DECLS
