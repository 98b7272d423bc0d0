/* Two image canvases with one zoom, pan and pointer: beside each other, or one over the other. */
#pragma once

#include "model/compare/ds-comparison.h"
#include "views/ds-image-canvas.h"

G_BEGIN_DECLS

typedef enum {
  DS_ARRANGE_APART,
  DS_ARRANGE_WIPE,
  DS_ARRANGE_BLINK,
  DS_ARRANGE_FIRST_ONLY,
} DsArrangement;

/* The property "split" is where the wipe divides them, from 0 to 1. */
#define DS_TYPE_CANVAS_PAIR (ds_canvas_pair_get_type())
G_DECLARE_FINAL_TYPE(DsCanvasPair, ds_canvas_pair, DS, CANVAS_PAIR, GtkWidget)

DsImageCanvas *ds_canvas_pair_get_canvas(DsCanvasPair *self, DsSide side);

/* The bitmaps are of one size, or NULL. Each caption is drawn over its canvas. */
void ds_canvas_pair_show(DsCanvasPair *self, DsArrangement arrangement, DsBitmap *const bitmaps[2],
                         const char *const captions[2]);

G_END_DECLS
