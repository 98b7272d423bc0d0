/* Puts the canvas on a window for one present, and then puts back what it covered.
 *
 * It draws in a context of its own that shares nothing with the program's, so no state, query,
 * error or object name of the program can change. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/hud/ds-canvas.h"

/* Draws at the top left of the current surface. Returns whether it did. */
bool ds_painter_cover(const DsCanvas *canvas, int surface_height);
void ds_painter_uncover(void);

/* For a context that is being destroyed. `context->painter` stays the caller's to free. */
void ds_painter_release(DsContext *context);
