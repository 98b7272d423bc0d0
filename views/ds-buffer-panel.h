/* The panel that shows the recorded bytes of a buffer, in hexadecimal or as typed fields. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_BUFFER_PANEL (ds_buffer_panel_get_type())
G_DECLARE_FINAL_TYPE(DsBufferPanel, ds_buffer_panel, DS, BUFFER_PANEL, DsPanel)

G_END_DECLS
