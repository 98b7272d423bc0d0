/* The demo's procedural meshes. */
#pragma once

#include "data/demo/demo-gl.h"

typedef enum {
  DEMO_SHAPE_CARD,   /* a square from -1 to 1 that faces +Z */
  DEMO_SHAPE_COLUMN, /* a bevelled hexagonal prism that hangs from the origin */
  DEMO_SHAPE_CRYSTALS,
  DEMO_SHAPE_LANTERN,
  DEMO_SHAPE_PEDESTAL,
  DEMO_SHAPE_QUAD,  /* a card of two triangles */
  DEMO_SHAPE_RIDGE, /* an arc of mountains, one unit away and at most one unit high */
  DEMO_SHAPE_RING,
  DEMO_SHAPE_SPHERE,
} DemoShape;

typedef struct {
  GLuint vertex_array;
  int indices;
} DemoMesh;

/* Attributes 0 to 2 are position, normal and texture coordinates. Leaves the vertex array bound. */
DemoMesh demo_mesh_new(DemoShape shape, const char *label);
void demo_mesh_draw(const DemoMesh *mesh);
void demo_mesh_draw_instances(const DemoMesh *mesh, int count);
