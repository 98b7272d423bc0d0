/* The call trace: the calls that lead up to the selected event, or those of the whole frame. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CALLS_PANEL (ds_calls_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCallsPanel, ds_calls_panel, DS, CALLS_PANEL, DsPanel)

G_END_DECLS
