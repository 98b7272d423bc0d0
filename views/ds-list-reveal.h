/* Scrolls a list to a row, even while the list is new, hidden or changing its size. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* `list` is a GtkListView. */
void ds_list_scroll_to(GtkWidget *list, guint position);

/* Where there is room, a few rows beyond the wanted one come into sight too. */
void ds_list_reveal(GtkListView *list, guint position);

G_END_DECLS
