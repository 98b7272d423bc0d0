/* The picture of the heads-up display, drawn by the CPU so that it is the same on every context.
 *
 * Positions and sizes are in points from the top left; a point is `scale` pixels. Colours are
 * 0xRRGGBBAA. Whatever falls outside is clipped. */
#pragma once

#include "model/codec/ds-blob.h"

typedef struct {
  DsBuffer pixels;   /* RGBA with premultiplied alpha, from the bottom row up, as GL takes them */
  int width, height; /* in pixels */
  float scale;
  unsigned version; /* changes with the picture */
} DsCanvas;

typedef struct {
  int x, y, width, height;
} DsBox;

typedef enum {
  DS_TEXT_LEFT = 0,
  DS_TEXT_CENTER = 1,
  DS_TEXT_RIGHT = 2,
  DS_TEXT_LARGE = 4 /* may be added to the others */
} DsTextStyle;

/* Makes it transparent, with this size in pixels. Without memory it becomes empty. */
void ds_canvas_reset(DsCanvas *canvas, int width, int height, float scale);

int ds_canvas_pixels(const DsCanvas *canvas, int points);
void ds_canvas_fill(DsCanvas *canvas, DsBox box, int radius, uint32_t color);

/* `y` is the top of the capitals. */
void ds_canvas_text(DsCanvas *canvas, int x, int y, unsigned style, uint32_t color,
                    const char *text);
int ds_canvas_text_width(const DsCanvas *canvas, unsigned style, const char *text);

/* Draws left-aligned text, cut short with dots if it is wider than `width`. */
void ds_canvas_label(DsCanvas *canvas, int x, int y, int width, uint32_t color, const char *text);

/* A line through values from 0 to `top`, the last at the right edge, with room for `slots` of
 * them. A NaN leaves a gap. The area under it is tinted with `fill`. */
void ds_canvas_plot(DsCanvas *canvas, DsBox box, const float *values, int count, int slots,
                    float top, uint32_t color, uint32_t fill);
