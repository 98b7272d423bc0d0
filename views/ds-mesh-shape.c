#include "config.h"

#include "views/ds-mesh-shape.h"

#include <math.h>

DsMeshVertex
ds_mesh_shape_get_vertex(const DsMeshShape *self, guint row)
{
  DsMeshVertex vertex = {{0}, {0}};

  for (gsize axis = 0; axis < 3; axis++)
    vertex.position[axis] =
        (self->mesh->positions[(gsize)row * 3 + axis] - self->centre[axis]) * self->scale;
  return vertex;
}

static void
set_normals(DsMeshVertex corners[3])
{
  graphene_vec3_t points[3], normal;

  for (int i = 0; i < 3; i++)
    graphene_vec3_init_from_float(&points[i], corners[i].position);
  graphene_vec3_subtract(&points[1], &points[0], &points[1]);
  graphene_vec3_subtract(&points[2], &points[0], &points[2]);
  graphene_vec3_normalize(&points[1], &points[1]);
  graphene_vec3_normalize(&points[2], &points[2]);
  graphene_vec3_cross(&points[1], &points[2], &normal);
  graphene_vec3_normalize(&normal, &normal);
  for (int i = 0; i < 3; i++)
    graphene_vec3_to_float(&normal, corners[i].normal);
}

static void
add_primitive(const DsMeshShape *self, const guint32 *rows, GArray *faces, GArray *edges)
{
  DsMeshVertex corners[3];

  if (self->mesh->corners < 2)
    return;
  for (guint i = 0; i < 3; i++)
    corners[i] = ds_mesh_shape_get_vertex(self, rows[MIN(i, self->mesh->corners - 1)]);
  if (self->mesh->corners == 2) {
    g_array_append_vals(edges, corners, 2);
    return;
  }
  for (guint i = 0; i < 3; i++) {
    g_array_append_val(edges, corners[i]);
    g_array_append_val(edges, corners[(i + 1) % 3]);
  }
  set_normals(corners);
  g_array_append_vals(faces, corners, 3);
}

DsMeshShape *
ds_mesh_shape_new(DsMesh *mesh)
{
  DsMeshShape *self = g_new0(DsMeshShape, 1);
  double radius = 0;

  self->mesh = mesh;
  self->faces = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));
  self->edges = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));
  self->points = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));
  self->flat = mesh->minimum[2] == mesh->maximum[2];
  for (int axis = 0; axis < 3; axis++)
    self->centre[axis] = mesh->minimum[axis] / 2 + mesh->maximum[axis] / 2;
  for (guint i = 0; i < mesh->n_indices; i++) {
    const float *position = &mesh->positions[(gsize)mesh->indices[i] * 3];
    double square = 0;

    for (int axis = 0; axis < 3; axis++)
      square += pow((double)position[axis] - self->centre[axis], 2);
    radius = MAX(radius, sqrt(square));
  }
  self->scale = radius > 1e-30 ? (float)(1 / radius) : 1;

  for (guint i = 0; i + mesh->corners <= mesh->n_indices; i += mesh->corners) {
    DsMeshVertex first = ds_mesh_shape_get_vertex(self, mesh->indices[i]);

    if (mesh->corners == 1)
      g_array_append_val(self->points, first);
    add_primitive(self, &mesh->indices[i], self->faces, self->edges);
  }
  return self;
}

void
ds_mesh_shape_free(DsMeshShape *self)
{
  ds_mesh_free(self->mesh);
  g_array_unref(self->faces);
  g_array_unref(self->edges);
  g_array_unref(self->points);
  g_free(self);
}

void
ds_mesh_shape_trace_row(const DsMeshShape *self, guint row, GArray *faces, GArray *edges,
                        GArray *point)
{
  const DsMesh *mesh = self->mesh;

  for (guint i = 0; i < mesh->n_indices; i++) {
    if (mesh->indices[i] != row)
      continue;

    DsMeshVertex vertex = ds_mesh_shape_get_vertex(self, row);

    if (point->len == 0)
      g_array_append_val(point, vertex);
    add_primitive(self, &mesh->indices[i - i % mesh->corners], faces, edges);
  }
}
