#include "config.h"

#include "views/ds-constant-row.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"
#include "views/ds-matrix-grid.h"
#include "views/ds-swatch.h"
#include "views/ds-text-link.h"
#include "views/review/ds-constant-mark.h"

struct _DsConstantRow {
  GtkBox parent_instance;
  GtkLabel *name, *type, *flag, *value;
  GtkWidget *note, *swatch, *link;
  GtkWidget *grid; /* made when first needed */
  DsConstant *constant;
};

G_DEFINE_FINAL_TYPE(DsConstantRow, ds_constant_row, GTK_TYPE_BOX)

static gboolean
ds_constant_row_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                              GtkTooltip *tooltip)
{
  const DsConstant *constant = DS_CONSTANT_ROW(widget)->constant;
  g_autoptr(GString) text = g_string_new(NULL);

  if (constant == NULL)
    return FALSE;
  g_string_printf(text, "%s %s", constant->type, constant->path);
  if (constant->values != NULL) {
    g_autofree char *value = ds_constant_format_value(constant);

    g_string_append_printf(text, " = %s", value);
  }
  if (constant->missing != NULL)
    g_string_append_printf(text, "\n%s", constant->missing);
  if (constant->location != DS_UNKNOWN)
    g_string_append_printf(text, _("\nLocation %d"), (int)constant->location);
  if (constant->offset != DS_UNKNOWN)
    g_string_append_printf(text, _("\nByte offset %d"), (int)constant->offset);
  for (DsStage stage = 0; stage < DS_N_STAGES && constant->stages != DS_ALL_STAGES; stage++)
    if (constant->stages & (1U << stage))
      g_string_append_printf(text, _("\nUsed by: %s"), ds_stage_get_title(stage));
  gtk_tooltip_set_text(tooltip, text->str);
  return TRUE;
}

static void
ds_constant_row_finalize(GObject *object)
{
  g_clear_pointer(&DS_CONSTANT_ROW(object)->constant, ds_constant_unref);
  G_OBJECT_CLASS(ds_constant_row_parent_class)->finalize(object);
}

static void
ds_constant_row_class_init(DsConstantRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_constant_row_finalize;
  widget_class->query_tooltip = ds_constant_row_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "constant");
}

static void
ds_constant_row_init(DsConstantRow *self)
{
  GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));

  self->name = ds_label_new_ellipsized("name");
  self->type = ds_label_new_ellipsized("type");
  self->flag = g_object_new(GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  self->note = ds_constant_mark_new();
  self->swatch = ds_swatch_new();
  self->value = ds_label_new_ellipsized("numeric value");
  self->link = ds_text_link_new();
  gtk_label_set_ellipsize(self->name, PANGO_ELLIPSIZE_MIDDLE);
  /* The type gets only the room that the rest leaves. */
  g_object_set(self->type, "hexpand", TRUE, "max-width-chars", 1, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->flag), "badge");

  gtk_box_append(line, GTK_WIDGET(self->name));
  gtk_box_append(line, self->note);
  gtk_box_append(line, GTK_WIDGET(self->type));
  gtk_box_append(line, GTK_WIDGET(self->flag));
  gtk_box_append(line, self->swatch);
  gtk_box_append(line, GTK_WIDGET(self->value));
  gtk_box_append(line, self->link);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(line));
  g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, "has-tooltip", TRUE,
               NULL);
}

GtkWidget *
ds_constant_row_new(void)
{
  return g_object_new(DS_TYPE_CONSTANT_ROW, NULL);
}

void
ds_constant_show_color(const DsConstant *constant, GtkWidget *swatch)
{
  gboolean color =
      (constant->flags & DS_CONSTANT_COLOR) && constant->values != NULL && constant->rows >= 3;

  gtk_widget_set_visible(swatch, color);
  if (color)
    ds_swatch_set_color(DS_SWATCH(swatch), constant->values, constant->rows);
}

static char *
describe_type(const DsConstant *constant)
{
  if (constant->kind == DS_CONSTANT_BLOCK)
    return g_strdup_printf(_("block, binding %d"), (int)constant->binding);
  if (constant->kind == DS_CONSTANT_SAMPLER && constant->unit >= 0)
    return g_strdup_printf(_("%s, unit %d"), constant->type, constant->unit);
  if (constant->offset != DS_UNKNOWN)
    return g_strdup_printf(_("%s, offset %d"), constant->type, (int)constant->offset);
  return g_strdup(constant->type);
}

static const char *
describe_flags(DsConstantFlags flags)
{
  if (flags & DS_CONSTANT_NAN)
    return _("NaN");
  if (flags & DS_CONSTANT_INFINITE)
    return _("infinite");
  return flags & DS_CONSTANT_NEVER_SET ? _("never set") : NULL;
}

gboolean
ds_constant_show_grid(const DsConstant *constant, const double *previous, GtkBox *box,
                      GtkWidget **grid)
{
  gboolean vector = constant->columns == 1;
  gboolean wanted = constant->kind == DS_CONSTANT_VALUE && constant->values != NULL &&
                    constant->scalar >= DS_SCALAR_F16 && (!vector || constant->rows > 2);

  if (wanted && *grid == NULL) {
    *grid = ds_matrix_grid_new();
    gtk_widget_set_hexpand(*grid, TRUE);
    gtk_box_append(box, *grid);
  }
  if (*grid != NULL)
    gtk_widget_set_visible(*grid, wanted);
  if (wanted) {
    ds_widget_set_class(*grid, "vector", vector);
    ds_matrix_grid_set(DS_MATRIX_GRID(*grid), vector ? constant->rows : constant->columns,
                       vector ? 1 : constant->rows, constant->values, previous);
  }
  return wanted;
}

static char *
format_inline(const DsConstant *constant)
{
  if (constant->scalar < DS_SCALAR_F16 || constant->rows != 2)
    return ds_constant_format_value(constant);

  g_autofree char *x = ds_format_short_number(constant->values[0]);
  g_autofree char *y = ds_format_short_number(constant->values[1]);

  return g_strdup_printf("%s, %s", x, y);
}

void
ds_constant_row_set(DsConstantRow *self, DsCapture *capture, DsConstant *constant,
                    const char *title)
{
  gboolean numbers = constant->kind == DS_CONSTANT_VALUE && constant->values != NULL;
  gboolean grid = ds_constant_show_grid(constant, constant->previous, GTK_BOX(self), &self->grid);
  gboolean changed = (constant->flags & DS_CONSTANT_CHANGED) != 0;
  gboolean broken = (constant->flags & (DS_CONSTANT_NAN | DS_CONSTANT_INFINITE)) != 0;
  g_autofree char *type = describe_type(constant);
  g_autofree char *value = numbers && !grid ? format_inline(constant) : NULL;
  const char *absence = constant->missing;

  ds_constant_ref(constant);
  g_clear_pointer(&self->constant, ds_constant_unref);
  self->constant = constant;

  if (absence == NULL && constant->kind == DS_CONSTANT_SAMPLER && constant->resource == 0)
    absence = _("No texture");
  ds_label_show_text(self->name, title);
  ds_constant_mark_set(self->note, constant->path);
  ds_label_show_text(self->type, type);
  ds_label_show_text(self->flag, describe_flags(constant->flags));
  ds_label_show_text(self->value, value != NULL ? value : absence);
  ds_text_link_set_resource(DS_TEXT_LINK(self->link), capture, constant->resource);
  ds_constant_show_color(constant, self->swatch);

  ds_widget_set_class(self->flag, "error", broken);
  ds_widget_set_class(self->flag, "warning", !broken);
  ds_widget_set_class(self->value, "dim-label", value == NULL);
  ds_widget_set_class(self->value, "changed", changed);
  ds_widget_set_class(self->name, "changed", changed);
  ds_widget_set_class(self->name, "heading", constant->kind == DS_CONSTANT_BLOCK);
  ds_describe_change(self->name, changed, NULL);
}
