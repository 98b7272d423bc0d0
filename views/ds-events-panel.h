/* The event list: the frame's events by pass and debug group, filtered and sorted. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_EVENTS_PANEL (ds_events_panel_get_type())
G_DECLARE_FINAL_TYPE(DsEventsPanel, ds_events_panel, DS, EVENTS_PANEL, DsPanel)

G_END_DECLS
