/* The searchable list of a run's counters, from which they are put on graphs. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CATALOGUE_PANEL (ds_catalogue_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCataloguePanel, ds_catalogue_panel, DS, CATALOGUE_PANEL, DsRunPanel)

G_END_DECLS
