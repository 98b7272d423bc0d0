/* Where the panels of one mode are, as a value that can be kept in the settings. */
#pragma once

#include "app/dock/ds-modes.h"
#include "views/ds-panel-table.h"

G_BEGIN_DECLS

/* A layout is its areas, and the ids of the panels that are hidden. An area is its name, whether it
 * is revealed, its size, and its frames. A frame is its front panel, its size, and its panels.
 * Sizes are in pixels; -1 shares out what is left. */
#define DS_LAYOUT_FRAME "(sias)"
#define DS_LAYOUT_AREA "(sbia" DS_LAYOUT_FRAME ")"
#define DS_LAYOUT "(a" DS_LAYOUT_AREA "as)"

typedef enum {
  DS_AREA_START,
  DS_AREA_END,
  DS_AREA_BOTTOM,
  DS_AREA_CENTER,
  DS_AREA_STRIP, /* not part of the dock proper: nothing is dragged to or from it */
  DS_N_AREAS,
} DsArea;

const char *ds_area_get_name(DsArea area);

/* DS_N_AREAS if the name is unknown. */
DsArea ds_area_from_name(const char *name);

/* Where a panel goes when it is shown with no place of its own. */
DsArea ds_layout_get_home(const DsPanelInfo *info, DsMode mode);

/* The preset of a mode, for a window of this size. Not floating. */
GVariant *ds_layout_new_default(DsMode mode, int width, int height);

G_END_DECLS
