/* Saving the dashboard's graphs under a name, and bringing them back. */
#pragma once

#include <adwaita.h>

#include "model/ds-dashboard.h"

G_BEGIN_DECLS

/* Replaces the items of `menu`, and gives `owner` the actions that they use. */
void ds_graph_sets_fill_menu(GMenu *menu, GtkWidget *owner, DsDashboard *dashboard);

G_END_DECLS
