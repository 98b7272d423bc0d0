/* The list of all panels, and where each starts out in each mode of the window. */
#pragma once

#include <libpanel.h>

#include "views/ds-panel.h"

G_BEGIN_DECLS

typedef enum {
  DS_MODE_DASHBOARD,
  DS_MODE_FRAME,
  DS_N_MODES,
} DsMode;

/* Panels with the same place are tabs of one frame, in the order of the table. */
typedef enum {
  DS_PLACE_HIDDEN,
  DS_PLACE_STRIP, /* fixed above the centre at its natural height, with no tab */
  DS_PLACE_CENTER,
  DS_PLACE_START_UPPER,
  DS_PLACE_START,
  DS_PLACE_END,
  DS_PLACE_END_LOWER,
  DS_PLACE_BOTTOM,
} DsPlace;

typedef struct {
  const char *id;    /* kept in users' saved layouts */
  const char *title; /* not yet translated */
  const char *icon_name;
  GType (*get_type)(void);
  DsPlace place[DS_N_MODES];
} DsPanelInfo;

/* Ends with an entry whose id is NULL. */
extern const DsPanelInfo ds_panel_table[];

/* The page of the dock that holds a new panel. */
PanelWidget *ds_panel_table_create(const DsPanelInfo *info, DsSelection *selection);

G_END_DECLS
