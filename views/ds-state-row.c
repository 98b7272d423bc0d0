#include "config.h"

#include "views/ds-state-row.h"

#include <glib/gi18n.h>

#include "views/ds-image-thumbnail.h"
#include "views/ds-inspector-util.h"
#include "views/ds-matrix-grid.h"
#include "views/ds-region-diagram.h"
#include "views/ds-swatch.h"

#define PICTURE_SIZE 44
/* The former value is shown beside the present one if the whole row is at most this long. */
#define MAX_ROW_WITH_PREVIOUS 36

/* Each kind of row has only some of the parts. */
struct _DsStateRow {
  GtkBox parent_instance;
  GtkLabel *label, *text, *previous, *badge, *detail;
  GtkWidget *link, *swatch, *grid, *thumbnail, *diagram;
  GtkWidget *channels[4];
  char *tooltip;
};

G_DEFINE_FINAL_TYPE(DsStateRow, ds_state_row, GTK_TYPE_BOX)

static gboolean
ds_state_row_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text(tooltip, DS_STATE_ROW(widget)->tooltip);
  return DS_STATE_ROW(widget)->tooltip != NULL;
}

static void
ds_state_row_finalize(GObject *object)
{
  g_free(DS_STATE_ROW(object)->tooltip);
  G_OBJECT_CLASS(ds_state_row_parent_class)->finalize(object);
}

static void
ds_state_row_class_init(DsStateRowClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_state_row_finalize;
  GTK_WIDGET_CLASS(klass)->query_tooltip = ds_state_row_query_tooltip;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "staterow");
}

static void
ds_state_row_init(DsStateRow *self)
{
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

static gpointer
append(gpointer box, gpointer child)
{
  gtk_box_append(box, child);
  return child;
}

static GtkLabel *
add_label(gpointer box, const char *css_classes, gboolean expand)
{
  GtkLabel *label = append(box, ds_label_new_ellipsized(css_classes));

  g_object_set(label, "hexpand", expand, "valign", GTK_ALIGN_CENTER, NULL);
  return label;
}

static GtkLabel *
add_paragraph(gpointer box, const char *css_classes, gboolean at_end)
{
  GtkLabel *label = add_label(box, css_classes, !at_end);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  /* A hyphen would read as part of an enum's name. */
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(label, attributes);
  gtk_label_set_natural_wrap_mode(label, GTK_NATURAL_WRAP_NONE);
  g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, "wrap-mode",
               PANGO_WRAP_WORD_CHAR, "xalign", at_end ? 1.0 : 0.0, "justify",
               at_end ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT, NULL);
  return label;
}

static void
build_slot(DsStateRow *self)
{
  GtkWidget *lines, *heading;

  self->thumbnail = append(self, ds_image_thumbnail_new(PICTURE_SIZE, PICTURE_SIZE));
  gtk_widget_set_valign(self->thumbnail, GTK_ALIGN_CENTER);
  lines = append(self, g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                    GTK_ALIGN_CENTER, NULL));
  heading = append(lines, gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  self->badge = add_label(heading, "badge numeric", FALSE);
  gtk_label_set_ellipsize(self->badge, PANGO_ELLIPSIZE_NONE);
  self->label = add_label(heading, "slot-name", TRUE);
  self->link = append(lines, ds_text_link_new());
  self->detail = add_paragraph(lines, "caption dim-label numeric", FALSE);
}

static void
build_value(DsStateRow *self, DsRowKind kind)
{
  self->label = add_label(self, kind == DS_ROW_SECTION ? "heading" : "field", TRUE);
  if (kind == DS_ROW_LINK) {
    self->link = append(self, ds_text_link_new());
  } else if (kind == DS_ROW_CHANNELS) {
    GtkWidget *box = append(self, gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2));

    for (int i = 0; i < 4; i++) {
      self->channels[i] = append(box, gtk_label_new((char[]){"RGBA"[i], '\0'}));
      gtk_widget_add_css_class(self->channels[i], "channel");
    }
  } else if (kind == DS_ROW_SECTION || kind == DS_ROW_SWITCH) {
    self->text = add_label(self, "badge", FALSE);
    gtk_label_set_ellipsize(self->text, PANGO_ELLIPSIZE_NONE);
  } else {
    if (kind == DS_ROW_VALUE)
      self->previous = add_label(self, "previous numeric", FALSE);
    self->text = add_paragraph(self, kind == DS_ROW_MISSING ? "missing" : "numeric", TRUE);
    if (kind == DS_ROW_COLOR)
      self->swatch = append(self, ds_swatch_new());
  }
}

GtkWidget *
ds_state_row_new(DsRowKind kind)
{
  static const char *const css_classes[DS_N_ROW_KINDS] = {
      [DS_ROW_SECTION] = "section",
      [DS_ROW_SLOT] = "slot",
      [DS_ROW_WARNING] = "problem",
      [DS_ROW_MATRIX] = "stacked",
  };
  DsStateRow *self = g_object_new(DS_TYPE_STATE_ROW, NULL);

  if (css_classes[kind] != NULL)
    gtk_widget_add_css_class(GTK_WIDGET(self), css_classes[kind]);
  switch (kind) {
  case DS_ROW_SLOT:
    build_slot(self);
    break;
  case DS_ROW_MATRIX:
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    self->label = add_label(self, "field", TRUE);
    self->grid = append(self, ds_matrix_grid_new());
    break;
  case DS_ROW_REGIONS:
    self->diagram = append(self, ds_region_diagram_new());
    break;
  case DS_ROW_WARNING:
    append(self, g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", NULL));
    self->text = add_paragraph(self, "", FALSE);
    break;
  case DS_ROW_NOTE:
    self->text = add_paragraph(self, "dim-label", FALSE);
    break;
  default:
    build_value(self, kind);
  }
  return GTK_WIDGET(self);
}

static void
set_text(GtkLabel *label, const char *text)
{
  if (label != NULL)
    ds_label_show_text(label, text);
}

static gboolean
has_room_for_previous(const DsSheetRow *row)
{
  return row->previous != NULL && row->label != NULL &&
         strlen(row->label) + strlen(row->text) + strlen(row->previous) <= MAX_ROW_WITH_PREVIOUS;
}

static void
mark_change(DsStateRow *self, const DsSheetRow *row)
{
  gpointer value = self->link != NULL ? (gpointer)self->link : self->text;

  ds_widget_set_class(self, "has-change", row->changed);
  set_text(self->previous, has_room_for_previous(row) ? row->previous : NULL);
  if (value != NULL)
    ds_widget_set_class(value, "changed", row->changed);
  if (value != NULL || self->label != NULL)
    ds_describe_change(value != NULL ? value : self->label, row->changed, row->previous);

  g_clear_pointer(&self->tooltip, g_free);
  if (row->changed && row->previous != NULL && row->kind != DS_ROW_MATRIX)
    self->tooltip = g_strdup_printf(_("Changed from %s"), row->previous);
  else if (row->changed)
    self->tooltip = g_strdup(_("Changed"));
  else if (row->kind != DS_ROW_SECTION)
    self->tooltip = g_strdup(row->label);
}

void
ds_state_row_set(DsStateRow *self, DsCapture *capture, const DsSheetRow *row)
{
  set_text(self->label, row->label);
  /* A long value wraps rather than squeeze its label to nothing. */
  if (self->label != NULL && row->label != NULL)
    gtk_label_set_width_chars(self->label, (int)MIN(g_utf8_strlen(row->label, -1) + 1, 10));
  set_text(self->text, row->text);
  set_text(self->badge, row->badge);
  set_text(self->detail, row->detail);
  ds_widget_set_class(self, "unused", row->unused);
  ds_widget_set_class(self, "on", row->on);
  mark_change(self, row);

  if (self->link != NULL)
    ds_text_link_set(DS_TEXT_LINK(self->link), row->text, &row->link);
  if (self->swatch != NULL)
    ds_swatch_set_color(DS_SWATCH(self->swatch), row->numbers, row->n_numbers);
  if (self->grid != NULL)
    ds_matrix_grid_set(DS_MATRIX_GRID(self->grid), 4, 4, row->numbers, row->previous_numbers);
  if (self->diagram != NULL)
    ds_region_diagram_set(DS_REGION_DIAGRAM(self->diagram), row->numbers, &row->numbers[2],
                          row->on ? &row->numbers[6] : NULL);
  if (self->thumbnail != NULL)
    ds_show_picture(self->thumbnail, capture, &row->image);
  for (int i = 0; i < 4 && self->channels[i] != NULL; i++) {
    ds_widget_set_class(self->channels[i], "masked", row->numbers[i] == 0);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->channels[i]),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   row->numbers[i] == 0 ? _("Off") : _("On"), -1);
  }
}
