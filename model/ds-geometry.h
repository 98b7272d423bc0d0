/* The vertices that a draw consumed: indices, decoded attributes, and a mesh to preview. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef struct {
  const char *name;
  int location;     /* -1 in fixed function */
  gboolean enabled; /* false: every vertex has the same, current value */
  guint components; /* 1 to 4 */
  guint divisor;    /* not 0: it advances with the instance */
  DsScalar scalar;  /* what a decoded number is, for ds_number_to_string() */
  char *format;     /* such as "3 × FLOAT" or "4 × UNSIGNED_BYTE, normalized" */
  char *missing;    /* why it has no data, or NULL */
} DsAttribute;

/* One vertex, in the order in which it was submitted. */
typedef struct {
  guint draw;       /* of a multi-draw, from 0 */
  gint64 index;     /* as stored in the index buffer; DS_UNKNOWN if there is none */
  gint64 vertex;    /* the element fetched, base vertex included; DS_UNKNOWN if there is none */
  gboolean restart; /* the index restarts the primitive, and fetches nothing */
} DsVertexRow;

/* Reference counted and immutable. Nothing but making one blocks. */
typedef struct _DsGeometry DsGeometry;

/* Fails with the reason if the event has no recorded vertex input. Blocks. */
DsGeometry *ds_geometry_read(DsCapture *capture, guint event, GError **error);
DsGeometry *ds_geometry_new(DsCapture *capture, DsValue *state, GError **error);
DsGeometry *ds_geometry_ref(DsGeometry *self);
void ds_geometry_unref(DsGeometry *self);

const char *ds_geometry_get_topology(DsGeometry *self);
guint ds_geometry_get_patch_size(DsGeometry *self);
gboolean ds_geometry_is_indexed(DsGeometry *self);
guint ds_geometry_get_n_draws(DsGeometry *self);
guint ds_geometry_get_n_instances(DsGeometry *self);

guint ds_geometry_get_n_attributes(DsGeometry *self);
const DsAttribute *ds_geometry_get_attribute(DsGeometry *self, guint attribute);
/* The attribute most likely to be the position, or -1. */
int ds_geometry_guess_position(DsGeometry *self);

/* The rows of one instance, over all the draws of a multi-draw. */
guint ds_geometry_get_n_rows(DsGeometry *self);
DsVertexRow ds_geometry_get_row(DsGeometry *self, guint row);
/* The value as the shader receives it, filled out with (0, 0, 0, 1). False for a restart, and where
 * the vertex lies outside the recorded data. */
gboolean ds_geometry_get_value(DsGeometry *self, guint attribute, guint row, guint instance,
                               double value[4]);

/* Primitives as plain lists, whatever the topology. Vertex N of the mesh is row N. */
typedef struct {
  guint corners;    /* of each primitive: 1, 2 or 3 */
  float *positions; /* x, y and z of each vertex */
  guint n_vertices;
  guint32 *indices; /* leaves out primitives with a vertex that is absent or not finite */
  guint n_indices;
  float minimum[3], maximum[3];
} DsMesh;

/* Takes time in proportion to the rows. Fails for a draw too large to preview. */
DsMesh *ds_mesh_new(DsGeometry *geometry, guint attribute, guint instance, GError **error);
void ds_mesh_free(DsMesh *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsGeometry, ds_geometry_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsMesh, ds_mesh_free)

G_END_DECLS
