/* The session's log and the program's output, with its notes and build information. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CONSOLE_PANEL (ds_console_panel_get_type())
G_DECLARE_FINAL_TYPE(DsConsolePanel, ds_console_panel, DS, CONSOLE_PANEL, DsPanel)

G_END_DECLS
