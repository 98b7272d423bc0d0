/* Draws the scene: a shadow map, a reflection, the lit scene, then post-processing. */
#pragma once

#include "data/demo/demo-faults.h"
#include "data/demo/demo-load.h"

typedef struct DemoRenderer DemoRenderer;

/* Needs a current context, with which its GL objects end. */
DemoRenderer *demo_renderer_new(DemoFaultSet faults, const DemoLoadOptions *load);
void demo_renderer_free(DemoRenderer *self);
void demo_renderer_draw(DemoRenderer *self, int width, int height, float time);
