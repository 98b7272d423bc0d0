/* A lamp for each kind of resource that flashes when one is created, beside its history. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CREATIONS_PANEL (ds_creations_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCreationsPanel, ds_creations_panel, DS, CREATIONS_PANEL, DsRunPanel)

G_END_DECLS
