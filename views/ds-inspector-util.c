#include "config.h"

#include "views/ds-inspector-util.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-image-thumbnail.h"
#include "views/ds-panel.h"

void
ds_widget_set_class(gpointer widget, const char *css_class, gboolean present)
{
  if (present)
    gtk_widget_add_css_class(widget, css_class);
  else
    gtk_widget_remove_css_class(widget, css_class);
}

void
ds_label_show_text(GtkLabel *label, const char *text)
{
  gboolean shown = text != NULL && *text != '\0';

  if (shown && !g_str_equal(text, gtk_label_get_text(label)))
    gtk_label_set_text(label, text);
  gtk_widget_set_visible(GTK_WIDGET(label), shown);
}

void
ds_describe_change(gpointer widget, gboolean changed, const char *previous)
{
  g_autofree char *text = !changed           ? g_strdup("")
                          : previous != NULL ? g_strdup_printf(_("Changed from %s"), previous)
                                             : g_strdup(_("Changed"));

  if (g_strcmp0(text, g_object_get_data(widget, "change")) == 0)
    return;
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  g_object_set_data_full(widget, "change", g_steal_pointer(&text), g_free);
}

GtkLabel *
ds_label_new_ellipsized(const char *css_classes)
{
  g_auto(GStrv) classes = g_strsplit(css_classes, " ", -1);

  return g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                      "css-classes", classes, NULL);
}

static void
on_inscription_parent_changed(GtkWidget *inscription)
{
  if (!gtk_widget_get_parent(inscription))
    gtk_inscription_set_attributes(GTK_INSCRIPTION(inscription), NULL);
}

GtkInscription *
ds_inscription_new(void)
{
  GtkWidget *inscription = gtk_inscription_new(NULL);

  g_signal_connect(inscription, "notify::parent", G_CALLBACK(on_inscription_parent_changed), NULL);
  return GTK_INSCRIPTION(inscription);
}

void
ds_show_picture(GtkWidget *thumbnail, DsCapture *capture, const DsImageRef *image)
{
  gtk_widget_set_visible(thumbnail, image->resource != 0);
  if (image->resource != 0)
    ds_image_thumbnail_set_image(DS_IMAGE_THUMBNAIL(thumbnail), capture, image);
  else
    ds_image_thumbnail_clear(DS_IMAGE_THUMBNAIL(thumbnail));
}

char *
ds_format_short_number(double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double size = fabs(value);
  const char *format = "%.5g";

  if (isnan(value))
    return g_strdup("NaN");
  if (isinf(value))
    return g_strdup(value > 0 ? "Inf" : "-Inf");
  if (size == 0)
    return g_strdup("0");
  if (size < 1e-4 || size >= 1e7)
    format = "%.1e";
  else if (size >= 1e4)
    format = "%.0f";
  else if (size < 1)
    format = size < 0.01 ? "%.2g" : size < 0.1 ? "%.3g" : "%.4g";
  return g_strdup(g_ascii_formatd(text, sizeof text, format, value));
}

void
ds_drop_down_set_choices(GtkDropDown *drop_down, GPtrArray *choices, guint selected)
{
  GtkStringList *list = GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
  guint count = g_list_model_get_n_items(G_LIST_MODEL(list));
  guint same = 0;

  while (same < MIN(count, choices->len) &&
         g_str_equal(gtk_string_list_get_string(list, same), g_ptr_array_index(choices, same)))
    same++;
  if (same < count)
    gtk_string_list_splice(list, same, count - same, NULL);
  for (guint i = same; i < choices->len; i++)
    gtk_string_list_append(list, g_ptr_array_index(choices, i));
  gtk_drop_down_set_selected(drop_down, selected);
}

void
ds_copy_text(GtkWidget *widget, const char *text)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  ds_panel_toast(widget, _("Copied to the clipboard"));
}

void
ds_box_remove_all(GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child(GTK_WIDGET(box))))
    gtk_box_remove(box, child);
}

void
ds_list_box_remove_all(GtkListBox *list)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index(list, 0)) != NULL)
    gtk_list_box_remove(list, GTK_WIDGET(row));
}

void
ds_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target)
{
  g_autoptr(GString) label = g_string_new(text);
  g_autoptr(GMenuItem) item = NULL;

  g_string_replace(label, "_", "__", 0);
  item = g_menu_item_new(label->str, NULL);
  g_menu_item_set_action_and_target_value(item, action, target);
  g_menu_append_item(menu, item);
}
