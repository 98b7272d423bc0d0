/* Draws a mesh with whichever of OpenGL 2.1+ and OpenGL ES 2.0+ is current. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef enum {
  DS_MESH_BATCH_FACES,
  DS_MESH_BATCH_EDGES,
  DS_MESH_BATCH_POINTS,
  DS_MESH_BATCH_PICKED_FACES,
  DS_MESH_BATCH_PICKED_EDGES,
  DS_MESH_BATCH_PICKED_POINT,
  DS_N_MESH_BATCHES
} DsMeshBatch;

/* Batches are not indexed, since OpenGL ES 2.0 has no 32-bit indices. */
typedef struct {
  float position[3];
  float normal[3];
} DsMeshVertex;

typedef struct {
  graphene_matrix_t view;
  graphene_matrix_t projection;
  gboolean solid;
  gboolean dark;
  int scale;
} DsMeshScene;

/* Every function needs the same context to be current. */
typedef struct _DsMeshRenderer DsMeshRenderer;

DsMeshRenderer *ds_mesh_renderer_new(GError **error);
void ds_mesh_renderer_free(DsMeshRenderer *self);

/* `vertices` holds DsMeshVertex; NULL empties the batch. */
void ds_mesh_renderer_upload(DsMeshRenderer *self, DsMeshBatch batch, GArray *vertices);
void ds_mesh_renderer_draw(DsMeshRenderer *self, const DsMeshScene *scene);

G_END_DECLS
