/* The scrubber, with the buttons that step through the frame and play it. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_SCRUBBER_PANEL (ds_scrubber_panel_get_type())
G_DECLARE_FINAL_TYPE(DsScrubberPanel, ds_scrubber_panel, DS, SCRUBBER_PANEL, DsPanel)

G_END_DECLS
