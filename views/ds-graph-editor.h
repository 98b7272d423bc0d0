/* The dialog in which a graph's title, labels and colours are changed. */
#pragma once

#include <adwaita.h>

#include "model/ds-dashboard.h"

G_BEGIN_DECLS

void ds_graph_editor_present(GtkWidget *parent, DsDashboard *dashboard, guint graph);

G_END_DECLS
