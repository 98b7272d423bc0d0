/* Assembles a draw's vertices into plain lists of points, lines or triangles. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-geometry.h"

#define MAX_MESH_VERTICES 16000000U

/* A window of `span` vertices moves along each run by `step`, and yields the `picks`. */
typedef struct {
  const char *name;
  guint corners, span, step;
  guint n_picks;
  guint8 picks[6];
  enum {
    PLAIN,
    ALTERNATING,
    FAN,
    LOOP
  } shape;
} Topology;

static const Topology topologies[] = {
    {"POINTS", 1, 1, 1, 1, {0}, PLAIN},
    {"LINES", 2, 2, 2, 2, {0, 1}, PLAIN},
    {"TRIANGLES", 3, 3, 3, 3, {0, 1, 2}, PLAIN},
    {"QUADS", 3, 4, 4, 6, {0, 1, 2, 0, 2, 3}, PLAIN},
    {"LINE_STRIP", 2, 2, 1, 2, {0, 1}, PLAIN},
    {"LINE_LOOP", 2, 2, 1, 2, {0, 1}, LOOP},
    {"TRIANGLE_STRIP", 3, 3, 1, 3, {0, 1, 2}, ALTERNATING},
    {"TRIANGLE_FAN", 3, 3, 1, 3, {0, 1, 2}, FAN},
    {"POLYGON", 3, 3, 1, 3, {0, 1, 2}, FAN},
    {"QUAD_STRIP", 3, 4, 2, 6, {0, 1, 3, 0, 3, 2}, PLAIN},
    {"LINES_ADJACENCY", 2, 4, 4, 2, {1, 2}, PLAIN},
    {"LINE_STRIP_ADJACENCY", 2, 4, 1, 2, {1, 2}, PLAIN},
    {"TRIANGLES_ADJACENCY", 3, 6, 6, 3, {0, 2, 4}, PLAIN},
    {"TRIANGLE_STRIP_ADJACENCY", 3, 6, 2, 3, {0, 2, 4}, ALTERNATING},
};

/* A patch of up to four vertices is shown as the shape that they make, and any other as points. */
static const Topology *
find_topology(DsGeometry *geometry)
{
  const char *name = ds_enum_short_name(ds_geometry_get_topology(geometry));
  const guint patch_size = ds_geometry_get_patch_size(geometry);

  if (g_str_has_prefix(name, "PATCHES") && patch_size >= 1 && patch_size <= 4)
    return &topologies[patch_size - 1];
  /* From the end, where the longer names are. */
  for (guint i = G_N_ELEMENTS(topologies); i > 0; i--)
    if (g_str_has_prefix(name, topologies[i - 1].name))
      return &topologies[i - 1];
  return &topologies[0];
}

static void
add_primitive(DsMesh *self, GArray *indices, const guint32 *corners, const guint8 *usable)
{
  for (guint i = 0; i < self->corners; i++)
    if (!usable[corners[i]])
      return;
  g_array_append_vals(indices, corners, self->corners);
}

static void
assemble_run(DsMesh *self, const Topology *topology, guint first, guint end, const guint8 *usable,
             GArray *indices)
{
  for (guint at = first, n = 0; at + topology->span <= end; at += topology->step, n++) {
    guint32 picked[6] = {0};
    for (guint i = 0; i < topology->n_picks; i++)
      picked[topology->shape == ALTERNATING && n % 2 && i < 2 ? 1 - i : i] =
          at + topology->picks[i];
    if (topology->shape == FAN)
      picked[0] = first;
    for (guint i = 0; i < topology->n_picks; i += topology->corners)
      add_primitive(self, indices, picked + i, usable);
  }
  if (topology->shape == LOOP && end - first >= 2)
    add_primitive(self, indices, (guint32[3]){end - 1, first}, usable);
}

static void
read_positions(DsMesh *self, DsGeometry *geometry, guint attribute, guint instance, guint8 *usable)
{
  gboolean first = TRUE;

  for (guint row = 0; row < self->n_vertices; row++) {
    double value[4];
    usable[row] = ds_geometry_get_value(geometry, attribute, row, instance, value) &&
                  fabs(value[0]) <= G_MAXFLOAT && fabs(value[1]) <= G_MAXFLOAT &&
                  fabs(value[2]) <= G_MAXFLOAT;
    for (guint axis = 0; usable[row] && axis < 3; axis++) {
      const float position = (float)value[axis];
      self->positions[3 * (gsize)row + axis] = position;
      self->minimum[axis] = first ? position : MIN(self->minimum[axis], position);
      self->maximum[axis] = first ? position : MAX(self->maximum[axis], position);
    }
    first &= !usable[row];
  }
}

DsMesh *
ds_mesh_new(DsGeometry *geometry, guint attribute, guint instance, GError **error)
{
  const DsAttribute *source = ds_geometry_get_attribute(geometry, attribute);
  const Topology *topology = find_topology(geometry);
  const guint n_rows = ds_geometry_get_n_rows(geometry);

  if (!source || source->missing) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                        source ? source->missing
                               : _("The draw has no attribute to use as a position"));
    return NULL;
  }
  if (n_rows > MAX_MESH_VERTICES) {
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
                _("A draw of more than %u vertices is too large to preview"), MAX_MESH_VERTICES);
    return NULL;
  }

  DsMesh *self = g_new(DsMesh, 1);
  g_autofree guint8 *usable = g_malloc0(n_rows + 1);
  GArray *indices = g_array_new(FALSE, FALSE, sizeof(guint32));
  *self = (DsMesh){.corners = topology->corners,
                   .positions = g_new0(float, 3 * (gsize)n_rows + 1),
                   .n_vertices = n_rows};
  read_positions(self, geometry, attribute, instance, usable);

  for (guint row = 0, first = 0, draw = 0; row <= n_rows; row++) {
    const DsVertexRow vertex = ds_geometry_get_row(geometry, row);
    if (row == n_rows || vertex.restart || vertex.draw != draw) {
      assemble_run(self, topology, first, row, usable, indices);
      first = row + vertex.restart;
      draw = vertex.draw;
    }
  }
  self->n_indices = indices->len;
  self->indices = (guint32 *)g_array_free(indices, FALSE);
  return self;
}

void
ds_mesh_free(DsMesh *self)
{
  g_free(self->positions);
  g_free(self->indices);
  g_free(self);
}
