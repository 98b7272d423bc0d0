/* A mesh made ready to draw: fitted into the unit sphere, with its faces and edges spelt out. */
#pragma once

#include "model/ds-geometry.h"
#include "views/ds-mesh-renderer.h"

G_BEGIN_DECLS

typedef struct {
  DsMesh *mesh;
  GArray *faces, *edges, *points; /* DsMeshVertex */
  float centre[3], scale;
  gboolean flat; /* every vertex has the same z */
} DsMeshShape;

/* Takes `mesh`. Slow for a large one, and safe on any thread. */
DsMeshShape *ds_mesh_shape_new(DsMesh *mesh);
void ds_mesh_shape_free(DsMeshShape *self);

DsMeshVertex ds_mesh_shape_get_vertex(const DsMeshShape *self, guint row);

/* Appends the faces and edges of the primitives that hold the row, and its point if there are any.
 */
void ds_mesh_shape_trace_row(const DsMeshShape *self, guint row, GArray *faces, GArray *edges,
                             GArray *point);

G_END_DECLS
