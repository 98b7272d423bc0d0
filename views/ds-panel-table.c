#include "config.h"

#include "views/ds-panel-table.h"

#include <glib/gi18n.h>

#include "views/compare/ds-compare-panel.h"
#include "views/conditions/ds-experiments-panel.h"
#include "views/ds-advice-panel.h"
#include "views/ds-batches-panel.h"
#include "views/ds-buffer-panel.h"
#include "views/ds-calls-panel.h"
#include "views/ds-captures-panel.h"
#include "views/ds-catalogue-panel.h"
#include "views/ds-console-panel.h"
#include "views/ds-constants-panel.h"
#include "views/ds-counters-panel.h"
#include "views/ds-creations-panel.h"
#include "views/ds-events-panel.h"
#include "views/ds-geometry-panel.h"
#include "views/ds-history-panel.h"
#include "views/ds-hitches-panel.h"
#include "views/ds-image-panel.h"
#include "views/ds-pipeline-panel.h"
#include "views/ds-resources-panel.h"
#include "views/ds-scrubber-panel.h"
#include "views/ds-shader-panel.h"
#include "views/ds-statistics-panel.h"
#include "views/ds-verdict-panel.h"
#include "views/edits/ds-edits-panel.h"
#include "views/profile/ds-costs-panel.h"
#include "views/profile/ds-diagnosis-panel.h"
#include "views/review/ds-notes-panel.h"

/* One row a line: id, title, icon, type. */
/* clang-format off */
const DsPanelInfo ds_panel_table[] = {
  /* Navigation */
  {"captures", N_("Captures"), "ds-captures-symbolic", ds_captures_panel_get_type},
  {"events", N_("Events"), "ds-events-symbolic", ds_events_panel_get_type},
  {"scrubber", N_("Scrubber"), "ds-scrubber-symbolic", ds_scrubber_panel_get_type},

  /* Results */
  {"image", N_("Image"), "ds-image-symbolic", ds_image_panel_get_type},
  {"shader", N_("Shader"), "ds-shader-symbolic", ds_shader_panel_get_type},
  {"geometry", N_("Geometry"), "ds-geometry-symbolic", ds_geometry_panel_get_type},
  {"buffer", N_("Buffer"), "ds-buffer-symbolic", ds_buffer_panel_get_type},
  {"resources", N_("Resources"), "ds-resources-symbolic", ds_resources_panel_get_type},

  /* Inputs */
  {"pipeline", N_("Pipeline"), "ds-pipeline-symbolic", ds_pipeline_panel_get_type},
  {"constants", N_("Constants"), "ds-constants-symbolic", ds_constants_panel_get_type},
  {"edits", N_("Edits"), "ds-edit-symbolic", ds_edits_panel_get_type},

  /* Answers */
  {"verdict", N_("Visibility"), "ds-verdict-symbolic", ds_verdict_panel_get_type},
  {"history", N_("Pixel History"), "ds-history-symbolic", ds_history_panel_get_type},
  {"advice", N_("Advice"), "ds-advice-symbolic", ds_advice_panel_get_type},
  {"costs", N_("Costs"), "ds-histogram-symbolic", ds_costs_panel_get_type},
  {"diagnosis", N_("Diagnosis"), "ds-diagnosis-symbolic", ds_diagnosis_panel_get_type},

  /* The run */
  {"counters", N_("Counters"), "ds-counters-symbolic", ds_counters_panel_get_type},
  {"statistics", N_("Statistics"), "ds-trend-symbolic", ds_statistics_panel_get_type},
  {"experiments", N_("Experiments"), "ds-experiment-symbolic", ds_experiments_panel_get_type},
  {"catalogue", N_("Catalogue"), "edit-find-symbolic", ds_catalogue_panel_get_type},
  {"batches", N_("Batches"), "ds-histogram-symbolic", ds_batches_panel_get_type},
  {"creations", N_("Creations"), "ds-resources-symbolic", ds_creations_panel_get_type},

  /* Comparing */
  {"compare-bar", N_("Comparison"), "ds-scrubber-symbolic", ds_compare_bar_get_type},
  {"compare-events", N_("Both Lists"), "ds-events-symbolic", ds_compare_events_panel_get_type},
  {"compare-images", N_("Both Images"), "view-dual-symbolic", ds_compare_images_panel_get_type},
  {"compare-differences", N_("Differences"), "ds-constants-symbolic", ds_compare_differences_panel_get_type},
  {"compare-runs", N_("Runs"), "ds-trend-symbolic", ds_compare_runs_panel_get_type},

  /* Traces */
  {"calls", N_("Calls"), "ds-calls-symbolic", ds_calls_panel_get_type},
  {"console", N_("Console"), "ds-console-symbolic", ds_console_panel_get_type},
  {"hitches", N_("Hitches"), "dialog-warning-symbolic", ds_hitches_panel_get_type},

  /* Review */
  {"notes", N_("Notes"), "ds-notes-symbolic", ds_notes_panel_get_type},

  {NULL},
};
/* clang-format on */

/* When a widget moves, GTK 4.8 disables the controls that use its actions, unless a widget with an
 * action group moves along with it and encloses it. So the panel is inside its page, and the page
 * has a group. */
PanelWidget *
ds_panel_table_create(const DsPanelInfo *info, DsSelection *selection)
{
  g_autoptr(GSimpleActionGroup) anchor = g_simple_action_group_new();
  PanelWidget *page = g_object_new(PANEL_TYPE_WIDGET, "id", info->id, "title", _(info->title),
                                   "icon-name", info->icon_name, NULL);
  GtkWidget *panel = g_object_new(info->get_type(), NULL);

  gtk_widget_insert_action_group(GTK_WIDGET(page), "anchor", G_ACTION_GROUP(anchor));
  gtk_accessible_update_property(GTK_ACCESSIBLE(panel), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(info->title), -1);
  g_object_set(panel, "selection", selection, NULL);
  panel_widget_set_child(page, panel);
  return page;
}
