/* Owns the panels of a window and arranges them. All that depends on libpanel's quirks is here. */
#pragma once

#include "app/dock/ds-layout.h"

G_BEGIN_DECLS

/* Emits "changed" when a panel has been shown, hidden or moved. */
#define DS_TYPE_DOCK (ds_dock_get_type())
G_DECLARE_FINAL_TYPE(DsDock, ds_dock, DS, DOCK, PanelDock)

/* Makes every panel of the table. Called once. */
void ds_dock_create_panels(DsDock *self, DsSelection *selection);

/* Unknown and repeated ids are ignored, and a panel that the layout does not mention gets its
 * place in `mode`, so layouts from other versions still load. */
void ds_dock_load_layout(DsDock *self, DsMode mode, GVariant *layout);

/* Not floating. */
GVariant *ds_dock_save_layout(DsDock *self);

/* These ignore an unknown id. */
gboolean ds_dock_has_panel(DsDock *self, const char *id);
void ds_dock_show_panel(DsDock *self, const char *id);
void ds_dock_hide_panel(DsDock *self, const char *id);
void ds_dock_move_panel(DsDock *self, const char *id, DsArea area);

G_END_DECLS
