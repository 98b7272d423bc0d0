#include "model/ds-minification.h"

#include <math.h>

#include "model/ds-geometry.h"
#include "model/ds-glsl.h"
#include "model/ds-image.h"
#include "model/ds-pipeline.h"

#define MIN_TEXELS (128 * 128)
#define MAX_ROWS 200000
/* Four times a side. Behind a depth test part of the draw may be hidden, so more is asked. */
#define TEXELS_PER_PIXEL 16
#define TEXELS_PER_TESTED_PIXEL 256

static gboolean
is_candidate(const DsResource *resource, DsValue *texture)
{
  const char *filter = ds_value_get_string(texture, "parameters.min_filter");

  if (!resource || !filter || (strstr(filter, "MIPMAP") && resource->levels > 1) ||
      g_strcmp0(resource->target, "GL_TEXTURE_2D") != 0 ||
      !(resource->aspects & 1U << DS_ASPECT_COLOR) ||
      (guint64)resource->width * resource->height < MIN_TEXELS)
    return FALSE;
  for (guint i = 0; i < resource->n_uses; i++)
    if (resource->uses[i].written)
      return FALSE;
  return TRUE;
}

/* Where the change meets an edge, an unknown part of the draw was cut off. */
static gboolean
lies_inside_target(DsCapture *capture, const DsEvent *event)
{
  const DsRect *bounds = &event->changed_bounds;
  const DsOutput *output = ds_event_get_main_output(event);
  const DsImageRef image = output ? ds_output_get_image(output, event->number) : (DsImageRef){0};
  guint width, height;

  return ds_image_query(capture, &image, &width, &height, NULL, NULL) && bounds->width > 1 &&
         bounds->height > 1 && bounds->x > 0 && bounds->y > 0 &&
         bounds->x + bounds->width < (int)width && bounds->y + bounds->height < (int)height;
}

/* A shader that scales its coordinates, as for a glyph of an atlas, covers some other share. */
static gboolean
is_passed_through(DsValue *state, const char *attribute)
{
  DsValue *shader = ds_pipeline_get_shader(state, DS_STAGE_VERTEX);
  g_autoptr(GPtrArray) tokens = ds_glsl_tokenize(ds_value_get_string(shader, "source"));

  for (char **at = (char **)tokens->pdata; **at; at++) {
    if (!g_str_equal(at[0], "=") || !g_str_equal(at[1], attribute))
      continue;
    if (g_str_equal(at[2], ";") || (g_str_equal(at[2], ".") && *at[3] && g_str_equal(at[4], ";")))
      return TRUE;
  }
  return !shader;
}

/* The share of the texture that a set of coordinates covers, counting repeats and overlaps once. */
static double
measure_coordinates(DsGeometry *geometry, guint attribute)
{
  g_autoptr(DsMesh) mesh = ds_mesh_new(geometry, attribute, 0, NULL);
  double sum = 0;

  if (!mesh || mesh->corners != 3)
    return 0;
  for (guint i = 0; i < mesh->n_indices; i += 3) {
    const float *a = mesh->positions + 3 * (gsize)mesh->indices[i],
                *b = mesh->positions + 3 * (gsize)mesh->indices[i + 1],
                *c = mesh->positions + 3 * (gsize)mesh->indices[i + 2];
    sum += fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  const double box =
      (double)(mesh->maximum[0] - mesh->minimum[0]) * (mesh->maximum[1] - mesh->minimum[1]);
  return MIN(MIN(sum, box), 1);
}

gboolean
ds_minification_lacks_mipmaps(DsCapture *capture, const DsEvent *event, DsValue *state,
                              DsValue *texture)
{
  const DsResource *resource =
      ds_capture_lookup_resource(capture, (guint64)ds_value_get_int(texture, "texture", 0));
  const gboolean tested = ds_value_get_boolean(state, "raster_operations.depth_test", FALSE);

  if (!is_candidate(resource, texture) || !lies_inside_target(capture, event))
    return FALSE;
  const double needed = (double)event->changed_bounds.width * event->changed_bounds.height *
                        (tested ? TEXELS_PER_TESTED_PIXEL : TEXELS_PER_PIXEL) / resource->width /
                        resource->height;
  g_autoptr(DsGeometry) geometry = needed <= 1 ? ds_geometry_new(capture, state, NULL) : NULL;
  gboolean found = FALSE;

  /* Which set of coordinates this texture uses is not known, so every set must agree. */
  for (guint i = 0; geometry && ds_geometry_get_n_rows(geometry) <= MAX_ROWS &&
                    i < ds_geometry_get_n_attributes(geometry);
       i++) {
    const DsAttribute *attribute = ds_geometry_get_attribute(geometry, i);
    if (!attribute->enabled ||
        (!strcasestr(attribute->name, "uv") && !strcasestr(attribute->name, "coord")))
      continue;
    if (measure_coordinates(geometry, i) < needed)
      return FALSE;
    found |= is_passed_through(state, attribute->name);
  }
  return found;
}
