/* A font of pen strokes for printable ASCII, fitted to the pixel grid at any size. */
#pragma once

#include <stdint.h>

/* In font units: from the top of a capital to the baseline. */
#define DS_FONT_CAPITAL 8

typedef struct {
  int width, height; /* of `coverage`, which starts one pixel above and left of the letter */
  int advance;
  uint8_t *coverage;
} DsGlyph;

/* `unit` is the number of pixels in a font unit. Other characters give a question mark. The result
 * lasts until the next call, and is empty without memory. One thread at a time may call this. */
const DsGlyph *ds_font_glyph(char character, float unit);
