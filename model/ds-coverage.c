#include "model/ds-coverage.h"

#include <math.h>

#include "model/ds-overlay.h"
#include "model/ds-position.h"

#define MAX_VERTICES 400000
/* The device rounds otherwise than this does, so a pixel must be this far inside each edge. */
#define EDGE_MARGIN 0.05

typedef struct {
  DsRect viewport, area;
  double near, far;
  gboolean depth_clamp;
  double culled_sign; /* of the area of a culled triangle; 0 if none are */
  DsCoverage *coverage;
} Frame;

typedef struct {
  double x, y, z, w;
} Vertex;

static guint
find_outside_planes(const Frame *frame, const Vertex *v)
{
  return (v->x < -v->w) | (v->x > v->w) << 1 | (v->y < -v->w) << 2 | (v->y > v->w) << 3 |
         (frame->depth_clamp ? 0 : (v->z < -v->w) << 4 | (v->z > v->w) << 5) | (v->w <= 0) << 6;
}

/* Has the sign of the triangle's area on screen, even where it passes behind the eye. */
static double
orient(const Vertex *a, const Vertex *b, const Vertex *c)
{
  return a->x * (b->y * c->w - c->y * b->w) - b->x * (a->y * c->w - c->y * a->w) +
         c->x * (a->y * b->w - b->y * a->w);
}

static void
try_centre_pixel(const Frame *frame, const Vertex *const corners[3])
{
  const DsRect *viewport = &frame->viewport, *area = &frame->area;
  DsCoverage *coverage = frame->coverage;
  Vertex p[3];

  for (guint i = 0; i < 3; i++) {
    if (corners[i]->w <= 0)
      return;
    p[i].x = viewport->x + (1 + corners[i]->x / corners[i]->w) / 2 * viewport->width;
    p[i].y = viewport->y + (1 - corners[i]->y / corners[i]->w) / 2 * viewport->height;
    p[i].z = (1 + corners[i]->z / corners[i]->w) / 2;
  }
  const double x =
      floor(CLAMP((p[0].x + p[1].x + p[2].x) / 3, area->x, area->x + area->width - 1)) + 0.5;
  const double y =
      floor(CLAMP((p[0].y + p[1].y + p[2].y) / 3, area->y, area->y + area->height - 1)) + 0.5;
  const double whole =
      (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[1].y - p[0].y) * (p[2].x - p[0].x);
  double z = 0;

  for (guint i = 0; i < 3; i++) {
    const Vertex *from = &p[(i + 1) % 3], *to = &p[(i + 2) % 3];
    const double part = (to->x - from->x) * (y - from->y) - (to->y - from->y) * (x - from->x);
    if (!(copysign(1, whole) * part > EDGE_MARGIN * hypot(to->x - from->x, to->y - from->y)))
      return;
    z += p[i].z * part / whole;
  }

  const double depth = frame->near + z * (frame->far - frame->near);
  if (z > 0 && z < 1 && (!coverage->has_pixel || depth < coverage->depth)) {
    coverage->has_pixel = TRUE;
    coverage->x = (guint)x;
    coverage->y = (guint)y;
    coverage->depth = depth;
  }
}

static void
add_primitives(const Frame *frame, const DsMesh *mesh, const Vertex *vertices)
{
  for (guint i = 0; i < mesh->n_indices; i += mesh->corners) {
    const Vertex *corners[3] = {NULL};
    guint outside = G_MAXUINT;

    for (guint j = 0; j < mesh->corners; j++) {
      corners[j] = &vertices[mesh->indices[i + j]];
      outside &= find_outside_planes(frame, corners[j]);
    }
    frame->coverage->n_primitives++;
    if (outside)
      frame->coverage->n_outside++;
    else if (mesh->corners == 3 &&
             orient(corners[0], corners[1], corners[2]) * frame->culled_sign > 0)
      frame->coverage->n_culled++;
    else if (mesh->corners == 3)
      try_centre_pixel(frame, corners);
  }
}

static gboolean
is_other_than(DsValue *state, const char *path, const char *usual)
{
  return ds_value_get_string(state, path) && !ds_value_has_string(state, path, usual);
}

static gboolean
read_frame(DsValue *state, guint height, Frame *frame)
{
  DsValue *rasterizer = ds_value_lookup(state, "rasterizer"),
          *range = ds_value_lookup(rasterizer, "depth_range");

  frame->near = ds_value_get_number(range, 0);
  frame->far = ds_value_get_n_numbers(range) > 1 ? ds_value_get_number(range, 1) : 1;
  frame->depth_clamp = ds_value_get_boolean(rasterizer, "depth_clamp", FALSE);
  if (ds_value_get_boolean(rasterizer, "cull_face", FALSE))
    frame->culled_sign = ds_value_has_string(rasterizer, "cull_mode", "GL_FRONT") ==
                                 ds_value_has_string(rasterizer, "front_face", "GL_CW")
                             ? -1
                             : 1;
  return ds_overlay_get_viewport(state, height, &frame->viewport) &&
         !is_other_than(rasterizer, "polygon_mode", "GL_FILL") &&
         !is_other_than(rasterizer, "clip_origin", "GL_LOWER_LEFT") &&
         !is_other_than(rasterizer, "clip_depth_mode", "GL_NEGATIVE_ONE_TO_ONE");
}

gboolean
ds_coverage_find(DsCapture *capture, DsValue *state, const DsRect *area, guint height,
                 DsCoverage *coverage)
{
  g_autoptr(DsGeometry) geometry = ds_geometry_new(capture, state, NULL);
  Frame frame = {.area = *area, .coverage = coverage};

  *coverage = (DsCoverage){0};
  if (!geometry || !read_frame(state, height, &frame) ||
      (guint64)ds_geometry_get_n_rows(geometry) * MAX(ds_geometry_get_n_instances(geometry), 1) >
          MAX_VERTICES)
    return FALSE;
  g_autoptr(DsPosition) position = ds_position_new(state, geometry);
  g_autoptr(DsMesh) mesh =
      position ? ds_mesh_new(geometry, (guint)ds_geometry_guess_position(geometry), 0, NULL) : NULL;
  if (!mesh || mesh->n_indices == 0)
    return FALSE;

  g_autofree Vertex *vertices = g_new0(Vertex, mesh->n_vertices);
  for (guint instance = 0; instance < ds_geometry_get_n_instances(geometry); instance++) {
    for (guint row = 0; row < mesh->n_vertices; row++) {
      double clip[4] = {0};
      if (!ds_geometry_get_row(geometry, row).restart &&
          !ds_position_evaluate(position, row, instance, clip))
        return FALSE;
      vertices[row] = (Vertex){clip[0], clip[1], clip[2], clip[3]};
    }
    add_primitives(&frame, mesh, vertices);
  }
  return coverage->n_primitives > 0;
}
