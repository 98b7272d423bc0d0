/* Starts a diagnosis, and shows its verdict, its evidence and what to try next. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_DIAGNOSIS_PANEL (ds_diagnosis_panel_get_type())
G_DECLARE_FINAL_TYPE(DsDiagnosisPanel, ds_diagnosis_panel, DS, DIAGNOSIS_PANEL, DsPanel)

G_END_DECLS
