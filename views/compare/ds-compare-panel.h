/* The panels of the Compare mode, and what they have in common. */
#pragma once

#include "model/compare/ds-comparer.h"
#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_COMPARE_BAR (ds_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(DsCompareBar, ds_compare_bar, DS, COMPARE_BAR, DsPanel)

#define DS_TYPE_COMPARE_EVENTS_PANEL (ds_compare_events_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCompareEventsPanel, ds_compare_events_panel, DS, COMPARE_EVENTS_PANEL,
                     DsPanel)

#define DS_TYPE_COMPARE_IMAGES_PANEL (ds_compare_images_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCompareImagesPanel, ds_compare_images_panel, DS, COMPARE_IMAGES_PANEL,
                     DsPanel)

#define DS_TYPE_COMPARE_DIFFERENCES_PANEL (ds_compare_differences_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCompareDifferencesPanel, ds_compare_differences_panel, DS,
                     COMPARE_DIFFERENCES_PANEL, DsPanel)

#define DS_TYPE_COMPARE_RUNS_PANEL (ds_compare_runs_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCompareRunsPanel, ds_compare_runs_panel, DS, COMPARE_RUNS_PANEL, DsPanel)

DsComparer *ds_compare_panel_get_comparer(gpointer panel);

/* For the start of update(): wakes the comparer, and has the panel updated whenever it changes. */
DsComparer *ds_compare_panel_follow(DsPanel *panel);

/* Says why there is no comparison, or no row in it. */
void ds_compare_panel_show_absence(DsPanel *panel);

/* Makes `*kept` a reference to `comparison`, which may be NULL. Returns whether that is a change.
 */
gboolean ds_comparison_keep(DsComparison **kept, DsComparison *comparison);

/* Whether it has only common differences, and those are folded. */
gboolean ds_comparer_row_is_folded(DsComparer *comparer, const DsComparisonRow *row);
/* The style class of a row, whose colour is "compare_" and this and "_color". */
const char *ds_comparer_get_row_style(DsComparer *comparer, const DsComparisonRow *row);
/* Such as "Changed", or "Only common differences". */
const char *ds_comparer_get_row_title(DsComparer *comparer, const DsComparisonRow *row);

G_END_DECLS
