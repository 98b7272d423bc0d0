/* What stands where at a given moment: an orrery on a basalt island at dusk. Makes no GL call. */
#pragma once

#include "data/demo/demo-mesh.h"
#include "data/demo/demo-texture.h"

enum {
  DEMO_MAX_OBJECTS = 256,
  DEMO_N_LIGHTS = 3
};

typedef enum {
  DEMO_BATCH_DAIS, /* the middle of the terrace, where the pedestal hides whole columns */
  DEMO_BATCH_TERRACE,
  DEMO_BATCH_CLIFFS,
  DEMO_BATCH_CRYSTALS,
  DEMO_BATCH_PEDESTAL,
  DEMO_BATCH_RINGS,
  DEMO_BATCH_PLANETS,
  DEMO_BATCH_SUN,
  DEMO_BATCH_LANTERNS,
  DEMO_BATCH_HALOS,
  DEMO_N_BATCHES
} DemoBatch;

typedef struct {
  Mat4 model;
  Vec3 tint;
} DemoObject;

/* Laid out as the shaders' `Light`. */
typedef struct {
  Vec3 position;
  float range;
  Vec3 color;
  float intensity;
} DemoLight;

typedef struct {
  float time;
  Vec3 eye, target;
  Mat4 globe;
  DemoLight lights[DEMO_N_LIGHTS];
  int counts[DEMO_N_BATCHES];
  DemoObject objects[DEMO_N_BATCHES][DEMO_MAX_OBJECTS];
} DemoScene;

void demo_scene_arrange(DemoScene *scene, float time);
