/* The list of all panels. */
#pragma once

#include <libpanel.h>

#include "views/ds-panel.h"

G_BEGIN_DECLS

typedef struct {
  const char *id;    /* kept in users' saved layouts */
  const char *title; /* not yet translated */
  const char *icon_name;
  GType (*get_type)(void);
} DsPanelInfo;

/* Ends with an entry whose id is NULL. */
extern const DsPanelInfo ds_panel_table[];

/* The page of the dock that holds a new panel. */
PanelWidget *ds_panel_table_create(const DsPanelInfo *info, DsSelection *selection);

G_END_DECLS
