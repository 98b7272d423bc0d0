/* The panels of the heads-up display that list the experiments that are on, and a view's legend.
 * All of these need the capture lock. */
#pragma once

#include "remote/agent/hud/ds-canvas.h"

/* The heights of contents; 0 with nothing to show. The legend is cut short to fit in `room`. */
int ds_listing_height(void);
int ds_legend_height(int room);

void ds_listing_draw(DsCanvas *canvas, DsBox box);
void ds_legend_draw(DsCanvas *canvas, DsBox box);
