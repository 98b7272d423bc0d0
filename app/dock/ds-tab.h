/* One tab of a tab strip: it raises its panel when pressed, and carries it when dragged. */
#pragma once

#include <libpanel.h>

G_BEGIN_DECLS

typedef enum {
  DS_TAB_ICON = 1 << 0,
  DS_TAB_TITLE = 1 << 1,
} DsTabParts;

#define DS_TYPE_TAB (ds_tab_get_type())
G_DECLARE_FINAL_TYPE(DsTab, ds_tab, DS, TAB, GtkButton)

GtkWidget *ds_tab_new(PanelWidget *panel);
PanelWidget *ds_tab_get_panel(DsTab *self);
void ds_tab_set_selected(DsTab *self, gboolean selected);
gboolean ds_tab_get_selected(DsTab *self);

/* The width that the tab needs to show `parts`. */
int ds_tab_measure_parts(DsTab *self, DsTabParts parts);

/* Queues no resize, so the strip may call it while it allocates. */
void ds_tab_show_parts(DsTab *self, DsTabParts parts);

G_END_DECLS
