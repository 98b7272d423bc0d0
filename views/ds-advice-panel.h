/* The ranked advice for the frame, each item linked to its events. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_ADVICE_PANEL (ds_advice_panel_get_type())
G_DECLARE_FINAL_TYPE(DsAdvicePanel, ds_advice_panel, DS, ADVICE_PANEL, DsPanel)

G_END_DECLS
