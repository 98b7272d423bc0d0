/* Puts canvases on a window for one present, and then puts back what they covered.
 *
 * It draws in a context of its own that shares nothing with the program's, so no state, query,
 * error or object name of the program can change. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/hud/ds-canvas.h"

/* False unless `surface` is current, and has pixels to draw on. */
bool ds_painter_measure(const DsSurface *surface, int *width, int *height);

/* Draws at the top left of the current surface, and returns whether it did. Of the canvases of one
 * present, the first must be the largest. */
bool ds_painter_cover(const DsCanvas *canvas, int surface_height);

/* Whether this present must update the whole window, whatever the program says has changed. */
bool ds_painter_damages_window(void);

void ds_painter_after_present(bool succeeded);

/* For a context that is being destroyed. `context->painter` stays the caller's to free. */
void ds_painter_release(DsContext *context);
