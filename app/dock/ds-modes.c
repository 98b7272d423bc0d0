#include "config.h"

#include "app/dock/ds-modes.h"

#include <glib/gi18n.h>

#include "views/ds-panel-table.h"

/* clang-format off */
const DsModeInfo ds_modes[DS_N_MODES] = {
  [DS_MODE_DASHBOARD] = {"dashboard", N_("Dashboard"), "ds-counters-symbolic", {
    [DS_PLACE_CENTER] = "counters",
    [DS_PLACE_START_UPPER] = "captures",
    [DS_PLACE_START] = "creations",
    [DS_PLACE_END] = "statistics experiments catalogue",
    [DS_PLACE_END_LOWER] = "batches",
    [DS_PLACE_BOTTOM] = "console hitches",
  }},
  [DS_MODE_FRAME] = {"frame", N_("Frame"), "ds-image-symbolic", {
    [DS_PLACE_STRIP] = "scrubber",
    [DS_PLACE_CENTER] = "image shader geometry buffer resources",
    [DS_PLACE_START_UPPER] = "captures",
    [DS_PLACE_START] = "events",
    [DS_PLACE_END] = "pipeline constants",
    [DS_PLACE_END_LOWER] = "verdict history advice",
    [DS_PLACE_BOTTOM] = "counters calls console edits",
  }},
  [DS_MODE_PROFILE] = {"profile", N_("Profile"), "ds-histogram-symbolic", {
    [DS_PLACE_CENTER] = "costs image shader",
    [DS_PLACE_START] = "diagnosis captures",
    [DS_PLACE_END] = "experiments",
    [DS_PLACE_BOTTOM] = "counters console",
  }},
  [DS_MODE_COMPARE] = {"compare", N_("Compare"), "view-dual-symbolic", {
    [DS_PLACE_STRIP] = "compare-bar",
    [DS_PLACE_CENTER] = "compare-images compare-runs",
    [DS_PLACE_START] = "compare-events",
    [DS_PLACE_END] = "compare-differences",
  }},
  [DS_MODE_REVIEW] = {"review", N_("Review"), "ds-notes-symbolic", {
    [DS_PLACE_STRIP] = "scrubber",
    [DS_PLACE_CENTER] = "image shader",
    [DS_PLACE_START_UPPER] = "captures",
    [DS_PLACE_START] = "events constants",
    [DS_PLACE_END] = "notes",
    [DS_PLACE_BOTTOM] = "counters history",
  }},
};
/* clang-format on */

GStrv
ds_mode_list_panels(DsMode mode, DsPlace place)
{
  if (place != DS_PLACE_HIDDEN)
    return g_strsplit(ds_modes[mode].panels[place] ? ds_modes[mode].panels[place] : "", " ", -1);

  g_autoptr(GStrvBuilder) hidden = g_strv_builder_new();
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    if (ds_mode_get_place(mode, info->id) == DS_PLACE_HIDDEN)
      g_strv_builder_add(hidden, info->id);
  return g_strv_builder_end(hidden);
}

DsPlace
ds_mode_get_place(DsMode mode, const char *panel)
{
  for (DsPlace place = DS_PLACE_STRIP; place < DS_N_PLACES; place++) {
    const char *ids = ds_modes[mode].panels[place];
    g_auto(GStrv) list = g_strsplit(ids ? ids : "", " ", -1);

    if (g_strv_contains((const char *const *)list, panel))
      return place;
  }
  return DS_PLACE_HIDDEN;
}
