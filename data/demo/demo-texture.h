/* The demo's procedural textures. */
#pragma once

#include "data/demo/demo-gl.h"

typedef enum {
  DEMO_TEXTURE_BRASS,
  DEMO_TEXTURE_CRYSTAL,
  DEMO_TEXTURE_MARBLE,
  DEMO_TEXTURE_NOISE, /* ripple slopes in red and green, cloud cover in blue */
  DEMO_TEXTURE_PAPER,
  DEMO_TEXTURE_PLANET,
  DEMO_TEXTURE_PLASMA,
  DEMO_TEXTURE_STONE,
  DEMO_N_TEXTURES
} DemoTexture;

/* Returns a repeating texture with all its mipmaps. */
GLuint demo_texture_new(DemoTexture texture);
