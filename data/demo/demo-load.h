/* Work that the demo adds on request, for trying out the diagnosis and the frame profiler. */
#pragma once

#include "data/demo/demo-gl.h"

typedef struct DemoLoad DemoLoad;

typedef struct {
  int bottleneck; /* 0 for none, or else from demo_load_parse() */
  gboolean expensive_draw;
  double factor; /* 1 makes the added work dominate a software renderer's frame */
} DemoLoadOptions;

bool demo_load_parse(const char *name, DemoLoadOptions *options, GError **error);
/* Returns a line for each bottleneck, with its name and what causes it. */
char *demo_load_describe(void);

/* Returns NULL if the options add nothing. Free it with g_free(). */
DemoLoad *demo_load_new(const DemoLoadOptions *options);
/* Draws over `scene`, which must be bound. */
void demo_load_draw(DemoLoad *self, const DemoTarget *scene);
