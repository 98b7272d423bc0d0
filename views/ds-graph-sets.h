/* Saving the dashboard's graphs under a name, and bringing them back. */
#pragma once

#include <adwaita.h>

#include "model/ds-dashboard.h"

G_BEGIN_DECLS

/* Replaces the items of `menu`, and gives `owner` the actions that they use. */
void ds_graph_sets_fill_menu(GMenu *menu, GtkWidget *owner, DsDashboard *dashboard);

/* Adds an item whose label is `text` as it stands, with no mnemonic. */
void ds_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target);

G_END_DECLS
