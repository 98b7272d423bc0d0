/* One node of the tree of constants: its name, type, warnings and value. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-constants.h"

G_BEGIN_DECLS

#define DS_TYPE_CONSTANT_ROW (ds_constant_row_get_type())
G_DECLARE_FINAL_TYPE(DsConstantRow, ds_constant_row, DS, CONSTANT_ROW, GtkBox)

GtkWidget *ds_constant_row_new(void);

/* `title` is its name or its path. Keeps a reference to the constant only. */
void ds_constant_row_set(DsConstantRow *self, DsCapture *capture, DsConstant *constant,
                         const char *title);

/* Puts the constant in the swatch if it is a colour, and hides the swatch if not. */
void ds_constant_show_color(const DsConstant *constant, GtkWidget *swatch);

/* Shows a matrix or a long vector in `grid`, which is first added to `box` if it is NULL. For any
 * other constant, hides the grid and returns false. */
gboolean ds_constant_show_grid(const DsConstant *constant, const double *previous, GtkBox *box,
                               GtkWidget **grid);

G_END_DECLS
