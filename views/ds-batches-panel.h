/* The batch-size histogram: draws by their number of primitives. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_BATCHES_PANEL (ds_batches_panel_get_type())
G_DECLARE_FINAL_TYPE(DsBatchesPanel, ds_batches_panel, DS, BATCHES_PANEL, DsRunPanel)

G_END_DECLS
