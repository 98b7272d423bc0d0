/* The session's captures, each with its last image. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CAPTURES_PANEL (ds_captures_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCapturesPanel, ds_captures_panel, DS, CAPTURES_PANEL, DsPanel)

G_END_DECLS
