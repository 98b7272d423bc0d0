/* From the high-range scene to the window: bloom, tone mapping and antialiasing. */
#pragma once

#include "data/demo/demo-mesh.h"

enum {
  DEMO_BLOOM_LEVELS = 2
};

typedef struct {
  DemoProgram bright, blur, tone_map, antialias;
  DemoTarget highlights, across[DEMO_BLOOM_LEVELS], bloom[DEMO_BLOOM_LEVELS], toned, window;
  DemoMesh screen;
} DemoPost;

void demo_post_init(DemoPost *post);
void demo_post_resize(DemoPost *post, int width, int height);
void demo_post_draw(DemoPost *post, const DemoTarget *scene);
