/* A matrix of up to 4 by 4 numbers, laid out between brackets as it is written on paper. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_MATRIX_GRID (ds_matrix_grid_get_type())
G_DECLARE_FINAL_TYPE(DsMatrixGrid, ds_matrix_grid, DS, MATRIX_GRID, GtkGrid)

GtkWidget *ds_matrix_grid_new(void);

/* Both arrays run column by column. Cells that differ from `previous`, if it is given, stand out.
 * A cell shows a few digits, and its tooltip all of them. */
void ds_matrix_grid_set(DsMatrixGrid *self, guint columns, guint rows, const double *values,
                        const double *previous);

G_END_DECLS
