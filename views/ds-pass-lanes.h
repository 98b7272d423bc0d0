/* Lays out and paints the lines that join passes, in a margin beside a list with a row for each. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-pass-graph.h"

G_BEGIN_DECLS

typedef struct _DsPassLanes DsPassLanes;

/* All that one pass feeds hangs on one line, which runs down a lane of its own. */
DsPassLanes *ds_pass_lanes_new(GArray *feeds, guint n_passes);
void ds_pass_lanes_free(DsPassLanes *self);

int ds_pass_lanes_get_width(DsPassLanes *self);

/* Paints the row of `pass`. The lines to and from `focus`, unless that is 0, stand out. */
void ds_pass_lanes_paint(DsPassLanes *self, cairo_t *cr, int height, guint pass, guint focus);

G_END_DECLS
