#include "config.h"

#include "views/compare/ds-difference-card.h"

#include <glib/gi18n.h>

#include "model/compare/ds-line-diff.h"
#include "views/ds-finding.h"
#include "views/ds-image-thumbnail.h"
#include "views/ds-matrix-grid.h"

#define CONTEXT_LINES 2
#define MAX_LINES 600
#define THUMBNAIL_SIDE 56

static GtkWidget *
new_text(const char *text, const char *css_class)
{
  GtkWidget *label = ds_paragraph_new(text, css_class);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  /* A hyphen where a line breaks would read as a part of the name, or as a minus. */
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  g_object_set(label, "attributes", attributes, "selectable", TRUE, "focusable", FALSE, "valign",
               GTK_ALIGN_CENTER, NULL);
  return label;
}

static GtkWidget *
new_diff_line(const DsDiffLine *line)
{
  const char *style = line->mark == '+'   ? "match-added"
                      : line->mark == '-' ? "match-removed"
                                          : "dim-label";
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  g_autofree char *margin =
      line->mark == '@'
          ? g_strdup("   ⋮")
          : g_strdup_printf("%4u%c", line->numbers[DS_SIDE_B] ?: line->numbers[DS_SIDE_A],
                            line->mark);
  g_autofree char *text = g_strdelimit(g_strdup(line->text), "\t\r", ' ');

  gtk_widget_add_css_class(box, style);
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", margin, "yalign", 0.0, NULL));
  gtk_box_append(GTK_BOX(box), new_text(text, NULL));
  return box;
}

static GtkWidget *
new_line_diff(const DsDifference *difference)
{
  g_autoptr(GArray) lines = ds_line_diff(difference->sides[DS_SIDE_A].text,
                                         difference->sides[DS_SIDE_B].text, CONTEXT_LINES);
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));

  gtk_widget_set_css_classes(GTK_WIDGET(box), (const char *[]){"line-diff", "monospace", NULL});
  for (guint i = 0; i < MIN(lines->len, MAX_LINES); i++)
    gtk_box_append(box, new_diff_line(&g_array_index(lines, DsDiffLine, i)));
  if (lines->len == 0)
    gtk_box_append(box, new_text(_("Only the last line’s end differs."), "dim-label"));
  if (lines->len > MAX_LINES)
    gtk_box_append(box, new_text(_("“drawscope-cli diff” prints the rest."), "dim-label"));
  return GTK_WIDGET(box);
}

/* The first matrix of an array that differs, if both sides are matrices of the same shape. */
static gboolean
find_matrix(const DsDifference *difference, guint *first, guint *columns)
{
  const DsOperand *a = &difference->sides[DS_SIDE_A], *b = &difference->sides[DS_SIDE_B];

  if (a->rows < 2 || a->rows != b->rows || a->n_numbers != b->n_numbers || a->n_numbers < a->rows)
    return FALSE;
  *columns = a->n_numbers <= 4 * a->rows ? a->n_numbers / a->rows : a->rows;

  const guint size = *columns * a->rows;
  for (*first = 0; *first + size <= a->n_numbers; *first += size)
    if (memcmp(a->numbers + *first, b->numbers + *first, size * sizeof(double)) != 0)
      return TRUE;
  return FALSE;
}

static GtkWidget *
new_value(DsComparison *comparison, const DsDifference *difference, DsSide side)
{
  const DsOperand *operand = &difference->sides[side];
  g_autofree char *text = ds_difference_format(difference, side);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  guint first, columns;

  if (find_matrix(difference, &first, &columns)) {
    GtkWidget *grid = ds_matrix_grid_new();

    ds_matrix_grid_set(DS_MATRIX_GRID(grid), columns, operand->rows, operand->numbers + first,
                       difference->sides[1 - side].numbers + first);
    g_object_set(grid, "hexpand", TRUE, "halign", GTK_ALIGN_FILL, NULL);
    gtk_box_append(GTK_BOX(box), grid);
    return box;
  }
  if (operand->image.resource) {
    GtkWidget *thumbnail = ds_image_thumbnail_new(THUMBNAIL_SIDE, THUMBNAIL_SIDE);

    ds_image_thumbnail_set_image(DS_IMAGE_THUMBNAIL(thumbnail),
                                 ds_comparison_get_capture(comparison, side), &operand->image);
    gtk_box_append(GTK_BOX(box), thumbnail);
  }
  gtk_box_append(GTK_BOX(box), new_text(text, "numeric"));
  return box;
}

static GtkWidget *
new_values(DsComparison *comparison, const DsDifference *difference)
{
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 2, NULL);

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    GtkWidget *letter = gtk_label_new(side == DS_SIDE_A ? "A" : "B");

    gtk_widget_add_css_class(letter, "section-title");
    gtk_grid_attach(grid, letter, 0, side, 1, 1);
    gtk_grid_attach(grid, new_value(comparison, difference, side), 1, side, 1, 1);
  }
  return GTK_WIDGET(grid);
}

GtkWidget *
ds_difference_card_new(DsComparison *comparison, const DsDifference *difference, const char *remark)
{
  GtkBox *card = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
  const DsOperand *a = &difference->sides[DS_SIDE_A];
  guint first, columns;

  gtk_widget_add_css_class(GTK_WIDGET(card), "difference");
  gtk_box_append(card, new_text(difference->path, "difference-path"));
  if (remark)
    gtk_box_append(card, new_text(remark, "dim-label"));
  if (difference->detail)
    gtk_box_append(card, new_text(difference->detail, "dim-label"));
  if (find_matrix(difference, &first, &columns) && a->n_numbers > columns * a->rows) {
    g_autofree char *text = g_strdup_printf(_("First at element %u"), first / (columns * a->rows));
    gtk_box_append(card, new_text(text, "dim-label"));
  }
  gtk_box_append(card, difference->kind == DS_DIFFERENCE_SHADER
                           ? new_line_diff(difference)
                           : new_values(comparison, difference));
  return GTK_WIDGET(card);
}
