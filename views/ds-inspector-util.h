/* Small helpers for widgets, which the panels share. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-capture.h"

G_BEGIN_DECLS

void ds_widget_set_class(gpointer widget, const char *css_class, gboolean present);

/* Sets plain text, and hides the label if there is none. */
void ds_label_show_text(GtkLabel *label, const char *text);

/* Tells assistive technology what colour alone would say. `previous` may be NULL. */
void ds_describe_change(gpointer widget, gboolean changed, const char *previous);

/* A start-aligned label that shrinks with an ellipsis. `css_classes` is separated by spaces. */
GtkLabel *ds_label_new_ellipsized(const char *css_classes);

/* One that drops its attributes as it leaves its parent, since GTK 4.8 never frees them. */
GtkInscription *ds_inscription_new(void);

/* Sets a DsImageThumbnail, and hides it if the image has no resource. */
void ds_show_picture(GtkWidget *thumbnail, DsCapture *capture, const DsImageRef *image);

/* A number in at most nine characters, for a cell of a grid. */
char *ds_format_short_number(double value);

/* Gives a drop-down over a GtkStringList these choices, unless it has them already. */
void ds_drop_down_set_choices(GtkDropDown *drop_down, GPtrArray *choices, guint selected);

/* Puts the text on the clipboard, and says so. */
void ds_copy_text(GtkWidget *widget, const char *text);

void ds_box_remove_all(GtkBox *box);
void ds_list_box_remove_all(GtkListBox *list);

/* Adds an item whose label is `text` as it stands, with no mnemonic. */
void ds_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target);

G_END_DECLS
