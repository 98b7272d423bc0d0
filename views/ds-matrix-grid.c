#include "config.h"

#include "views/ds-matrix-grid.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-inspector-util.h"

#define SIDE 4

struct _DsMatrixGrid {
  GtkGrid parent_instance;
  GtkLabel *cells[SIDE][SIDE];
  double values[SIDE][SIDE];
  double previous[SIDE][SIDE];
};

G_DEFINE_FINAL_TYPE(DsMatrixGrid, ds_matrix_grid, GTK_TYPE_GRID)

static gboolean
differs(double a, double b)
{
  return a != b && !(isnan(a) && isnan(b));
}

static gboolean
ds_matrix_grid_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                             GtkTooltip *tooltip)
{
  DsMatrixGrid *self = DS_MATRIX_GRID(widget);
  GtkWidget *cell = gtk_widget_pick(widget, x, y, GTK_PICK_DEFAULT);
  char now[G_ASCII_DTOSTR_BUF_SIZE], before[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = NULL;
  int column, row;

  if (!GTK_IS_LABEL(cell))
    return FALSE;
  gtk_grid_query_child(GTK_GRID(self), cell, &column, &row, NULL, NULL);
  g_ascii_formatd(now, sizeof now, "%.9g", self->values[column][row]);
  g_ascii_formatd(before, sizeof before, "%.9g", self->previous[column][row]);
  if (differs(self->values[column][row], self->previous[column][row]))
    text = g_strdup_printf(_("[%d][%d] = %s (was %s)"), column, row, now, before);
  else
    text = g_strdup_printf("[%d][%d] = %s", column, row, now);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static void
ds_matrix_grid_class_init(DsMatrixGridClass *klass)
{
  GTK_WIDGET_CLASS(klass)->query_tooltip = ds_matrix_grid_query_tooltip;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "matrix");
}

static void
ds_matrix_grid_init(DsMatrixGrid *self)
{
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);
  gtk_grid_set_column_homogeneous(GTK_GRID(self), TRUE);
  for (int column = 0; column < SIDE; column++) {
    for (int row = 0; row < SIDE; row++) {
      GtkLabel *cell = ds_label_new_ellipsized("numeric");

      gtk_label_set_xalign(cell, 1);
      gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(cell), column, row, 1, 1);
      self->cells[column][row] = cell;
    }
  }
}

GtkWidget *
ds_matrix_grid_new(void)
{
  return g_object_new(DS_TYPE_MATRIX_GRID, NULL);
}

static void
set_cell(DsMatrixGrid *self, guint column, guint row, double value, double previous)
{
  GtkLabel *cell = self->cells[column][row];
  g_autofree char *text = ds_format_short_number(value);

  self->values[column][row] = value;
  self->previous[column][row] = previous;
  ds_label_show_text(cell, text);
  ds_widget_set_class(cell, "changed", differs(value, previous));
  ds_widget_set_class(cell, "not-finite", !isfinite(value));
  ds_widget_set_class(cell, "zero", value == 0);
}

void
ds_matrix_grid_set(DsMatrixGrid *self, guint columns, guint rows, const double *values,
                   const double *previous)
{
  for (guint column = 0; column < SIDE; column++) {
    for (guint row = 0; row < SIDE; row++) {
      guint at = column * rows + row;

      if (column < columns && row < rows)
        set_cell(self, column, row, values[at], (previous != NULL ? previous : values)[at]);
      else
        ds_label_show_text(self->cells[column][row], NULL);
    }
  }
}
