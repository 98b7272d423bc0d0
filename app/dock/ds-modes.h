/* The window's modes, and where the panels start out in each. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  DS_MODE_DASHBOARD,
  DS_MODE_FRAME,
  DS_MODE_PROFILE,
  DS_MODE_COMPARE,
  DS_MODE_REVIEW,
  DS_N_MODES,
} DsMode;

typedef enum {
  DS_PLACE_HIDDEN,
  DS_PLACE_STRIP, /* fixed above the centre at its natural height, with no tab */
  DS_PLACE_CENTER,
  DS_PLACE_START_UPPER,
  DS_PLACE_START,
  DS_PLACE_END,
  DS_PLACE_END_LOWER,
  DS_PLACE_BOTTOM,
  DS_N_PLACES,
} DsPlace;

typedef struct {
  const char *name;  /* kept in users' saved layouts */
  const char *title; /* not yet translated */
  const char *icon_name;
  const char *panels[DS_N_PLACES]; /* the ids of a frame's tabs, with spaces between them */
} DsModeInfo;

extern const DsModeInfo ds_modes[DS_N_MODES];

/* The ids of the panels with this place. */
GStrv ds_mode_list_panels(DsMode mode, DsPlace place);
DsPlace ds_mode_get_place(DsMode mode, const char *panel);

G_END_DECLS
