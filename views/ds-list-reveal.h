/* Scrolls a list to a row, even while the list is new, hidden or changing its size. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void ds_list_reveal(GtkListView *list, guint position);

G_END_DECLS
