/* The causes that stop fragments before they are written: clipping, culling and the tests. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-coverage.h"
#include "model/ds-glsl.h"
#include "model/ds-overlay.h"
#include "model/ds-pixel-history.h"
#include "model/ds-verdict-private.h"

/* More than any rounding of a depth, at 16 bits or over. */
#define DEPTH_MARGIN 1e-4

typedef struct {
  DsInquiry *inquiry;
  DsValue *rasterizer, *operations;
  gboolean none_passed;
  guint height;
  DsRect area; /* the pixels that the viewport and the scissor box leave */
  gboolean scissor_cuts;
  gboolean has_coverage, rasterized;
  DsCoverage coverage;
} Tests;

static gboolean
shader_mentions(DsValue *state, DsStage stage, const char *identifier)
{
  return ds_glsl_mentions(ds_value_get_string(ds_pipeline_get_shader(state, stage), "source"),
                          identifier);
}

/* False if no pixel is left, with the cause added. */
static gboolean
find_area(Tests *tests)
{
  DsInquiry *inquiry = tests->inquiry;
  const DsOutput *output = ds_event_get_main_output(inquiry->event);
  DsImageRef image = output ? ds_output_get_image(output, inquiry->event->number) : (DsImageRef){0};
  guint width = DS_IMAGE_MAX_SIDE;
  DsRect viewport, scissor;

  tests->height = DS_IMAGE_MAX_SIDE;
  ds_image_query(inquiry->capture, &image, &width, &tests->height, NULL, NULL);
  tests->area = (DsRect){0, 0, (int)width, (int)tests->height};
  if (shader_mentions(inquiry->state, DS_STAGE_GEOMETRY, "gl_ViewportIndex") ||
      shader_mentions(inquiry->state, DS_STAGE_VERTEX, "gl_ViewportIndex")) {
    tests->scissor_cuts = TRUE;
    return TRUE;
  }

  if (ds_overlay_get_viewport(inquiry->state, tests->height, &viewport) &&
      !ds_rect_intersect(&tests->area, &viewport)) {
    g_autofree char *text = ds_value_to_string(ds_value_lookup(tests->rasterizer, "viewport"));
    ds_inquiry_add_cause(inquiry, DS_CAUSE_CLIPPED, TRUE,
                         _("The viewport, %s, holds no pixel of the target."), text);
    return FALSE;
  }
  const DsRect whole = tests->area;
  if (ds_overlay_get_scissor(inquiry->state, tests->height, &scissor) &&
      !ds_rect_intersect(&tests->area, &scissor)) {
    g_autofree char *text = ds_value_to_string(ds_value_lookup(tests->rasterizer, "scissor_box"));
    ds_inquiry_add_cause(
        inquiry, DS_CAUSE_SCISSORED, TRUE,
        _("The scissor test is on, and its box, %s, holds no pixel of the viewport."), text);
    return FALSE;
  }
  tests->scissor_cuts = whole.width != tests->area.width || whole.height != tests->area.height;
  return TRUE;
}

static gboolean
may_cull(const Tests *tests)
{
  const char *topology = tests->inquiry->event->topology ?: "";
  const gboolean polygons = (!strstr(topology, "POINT") && !strstr(topology, "LINE")) ||
                            ds_pipeline_get_shader(tests->inquiry->state, DS_STAGE_GEOMETRY);
  return polygons && ds_value_get_boolean(tests->rasterizer, "cull_face", FALSE);
}

static gboolean
has_clip_planes(DsValue *state)
{
  return ds_value_get_n_children(ds_value_lookup(state, "vertex.clip_distances")) > 0 ||
         shader_mentions(state, DS_STAGE_VERTEX, "gl_CullDistance");
}

/* False if no primitive reached the rasterizer, with the causes added. */
static gboolean
check_primitives(Tests *tests)
{
  DsInquiry *inquiry = tests->inquiry;
  const DsCoverage *coverage = &tests->coverage;
  const char *mode = ds_value_get_string(tests->rasterizer, "cull_mode") ?: "?";
  const char *front = ds_value_get_string(tests->rasterizer, "front_face") ?: "?";

  if (may_cull(tests) && g_str_equal(mode, "GL_FRONT_AND_BACK") &&
      !ds_pipeline_get_shader(inquiry->state, DS_STAGE_GEOMETRY)) {
    ds_inquiry_add_cause(inquiry, DS_CAUSE_CULLED, TRUE,
                         _("The cull mode is GL_FRONT_AND_BACK, which removes every polygon."));
    return FALSE;
  }

  tests->has_coverage = ds_coverage_find(inquiry->capture, inquiry->state, &tests->area,
                                         tests->height, &tests->coverage);
  if (tests->has_coverage) {
    ds_inquiry_add_evidence(
        inquiry, _("Primitives placed from its vertices: %u. Outside the view: %u. Culled: %u."),
        coverage->n_primitives, coverage->n_outside, coverage->n_culled);
    if (coverage->n_outside == coverage->n_primitives) {
      ds_inquiry_add_cause(
          inquiry, DS_CAUSE_CLIPPED, TRUE,
          _("Every primitive lies outside the view volume. Check its matrices and positions."));
      return FALSE;
    }
    if (coverage->n_outside + coverage->n_culled == coverage->n_primitives) {
      ds_inquiry_add_cause(inquiry, DS_CAUSE_CULLED, TRUE,
                           _("Every triangle in view faces the culled way (cull mode %s, front "
                             "face %s). Check its winding."),
                           mode, front);
      return FALSE;
    }
  }

  if (!tests->none_passed)
    return TRUE;

  /* Drivers may count culled primitives, and those in a guard band, as clipper output or not. So
   * only zero says anything, and only a fragment shader's run proves that a pixel was covered. */
  const gboolean none_left = ds_event_get_statistic(inquiry->event, "clipping_output") == 0;
  tests->rasterized =
      ds_event_get_statistic(inquiry->event, "fragment_invocations") > 0 ||
      (tests->has_coverage && coverage->has_pixel && !has_clip_planes(inquiry->state));
  if (tests->rasterized)
    return TRUE;

  ds_inquiry_add_cause(
      inquiry, DS_CAUSE_CLIPPED, FALSE,
      _("Its primitives may lie outside the view, or be too small to cover a pixel."));
  if (may_cull(tests) && (!tests->has_coverage || coverage->n_culled > 0))
    ds_inquiry_add_cause(inquiry, DS_CAUSE_CULLED, FALSE,
                         _("Face culling is on (cull mode %s, front face %s), and its triangles "
                           "may face the culled way."),
                         mode, front);
  if (tests->scissor_cuts && !none_left) {
    g_autofree char *box = ds_value_to_string(ds_value_lookup(tests->rasterizer, "scissor_box"));
    ds_inquiry_add_cause(inquiry, DS_CAUSE_SCISSORED, FALSE,
                         _("The scissor test is on, and the draw may lie outside its box, %s."),
                         box);
  }
  return !none_left;
}

static gboolean
has_sample_filter(const Tests *tests)
{
  return ds_value_get_boolean(tests->operations, "alpha_to_coverage", FALSE) ||
         ds_value_get_boolean(tests->operations, "sample_coverage", FALSE) ||
         ds_value_get_boolean(tests->operations, "sample_mask", FALSE) ||
         ds_value_get_boolean(tests->rasterizer, "polygon_stipple", FALSE) ||
         ds_value_get_boolean(tests->rasterizer, "line_stipple", FALSE);
}

static void
check_discard(Tests *tests)
{
  DsInquiry *inquiry = tests->inquiry;
  DsValue *state = inquiry->state, *shader = ds_pipeline_get_shader(state, DS_STAGE_FRAGMENT);
  const char *function = ds_value_get_string(state, "fragment.alpha_func") ?: "GL_ALWAYS";
  const gboolean alpha_test = ds_value_get_boolean(state, "fragment.alpha_test", FALSE) &&
                              !g_str_equal(function, "GL_ALWAYS");

  if (alpha_test && g_str_equal(function, "GL_NEVER"))
    ds_inquiry_add_cause(inquiry, DS_CAUSE_DISCARDED, TRUE,
                         _("The alpha test is on with GL_NEVER."));
  else if (!tests->none_passed)
    return;
  else if (alpha_test)
    ds_inquiry_add_cause(inquiry, DS_CAUSE_DISCARDED, FALSE,
                         _("The alpha test is on, with %s and a reference of %g."), function,
                         ds_value_get_double(state, "fragment.alpha_ref", 0));
  else if (shader_mentions(state, DS_STAGE_FRAGMENT, "discard") ||
           shader_mentions(state, DS_STAGE_FRAGMENT, "KIL") ||
           shader_mentions(state, DS_STAGE_FRAGMENT, "gl_SampleMask"))
    ds_inquiry_add_cause(inquiry, DS_CAUSE_DISCARDED, FALSE,
                         _("Its fragment shader can discard fragments."));
  else if (shader && !ds_value_get_string(shader, "source"))
    ds_inquiry_add_cause(
        inquiry, DS_CAUSE_DISCARDED, FALSE,
        _("The source of its fragment shader is not known, so it may discard fragments."));
  else if (has_sample_filter(tests))
    ds_inquiry_add_cause(
        inquiry, DS_CAUSE_DISCARDED, FALSE,
        _("Alpha to coverage, a sample mask or a stipple is on, and can drop every sample."));
}

/* An attachment as the draw found it, if every sample of it is known exactly. */
static DsImage *
read_attachment(const Tests *tests, const DsOutput *output)
{
  const DsResource *resource =
      ds_capture_lookup_resource(tests->inquiry->capture, output->resource);
  DsImageRef ref = ds_output_get_image(output, tests->inquiry->event->number);

  ref.after = FALSE;
  if (!tests->none_passed || !resource || resource->samples > 1 || output->layers > 1)
    return NULL;
  g_autoptr(DsImage) image = ds_image_read(tests->inquiry->capture, &ref, NULL);
  return image && !image->stale && !image->undefined && image->height == tests->height
             ? g_steal_pointer(&image)
             : NULL;
}

static double
get_value(const DsImage *image, int x, int y)
{
  DsPixel pixel = {0};
  ds_image_get_pixel(image, (guint)x, (guint)y, &pixel);
  return pixel.value[0];
}

/* Counts, of the two faces and each value that may be in the buffer, how many pass and fail. */
static void
try_stencil(const Tests *tests, const gboolean present[256], guint *passes, guint *failures)
{
  for (guint side = 0; side < 2; side++) {
    DsValue *face = ds_value_lookup(tests->operations, side ? "stencil_back" : "stencil_front");
    const gint64 mask = ds_value_get_int(face, "value_mask", -1),
                 reference = ds_value_get_int(face, "ref", 0);
    for (gint64 value = 0; face && value < 256; value++) {
      gboolean pass =
          ds_draw_compare(ds_value_get_string(face, "func"),
                          (double)(CLAMP(reference, 0, 255) & mask), (double)(value & mask));
      *passes += present[value] && pass;
      *failures += present[value] && !pass;
    }
  }
}

static void
check_stencil(Tests *tests)
{
  const DsOutput *output = ds_event_find_output(tests->inquiry->event, "stencil");
  const DsRect *area = &tests->area;
  gboolean present[256];
  guint passes = 0, failures = 0;

  if (!output || !ds_value_get_boolean(tests->operations, "stencil_test", FALSE))
    return;
  g_autoptr(DsImage) image = output->pixels_changed > 0 ? NULL : read_attachment(tests, output);
  for (guint value = 0; value < 256; value++)
    present[value] = !image;
  for (int y = area->y; image && y < area->y + area->height; y++)
    for (int x = area->x; x < area->x + area->width; x++)
      present[(guint8)fmin(fmax(get_value(image, x, y), 0), 255)] = TRUE;
  try_stencil(tests, present, &passes, &failures);

  if (failures > 0 && (passes == 0 || tests->none_passed))
    ds_inquiry_add_cause(
        tests->inquiry, DS_CAUSE_STENCIL_FAILED, passes == 0,
        passes == 0
            ? _("No value in the stencil buffer passes the test, %s with a reference of %d.")
            : _("The stencil test is on, %s with a reference of %d, and fails on part of the "
                "target."),
        ds_value_get_string(tests->operations, "stencil_front.func") ?: "?",
        (int)ds_value_get_int(tests->operations, "stencil_front.ref", 0));
}

/* Names what is in the way at the pixel that the draw is known to cover. */
static void
blame_occluder(Tests *tests, const DsImage *depth, const char *function)
{
  const DsCoverage *at = &tests->coverage;
  g_autoptr(GArray) history =
      ds_pixel_history(tests->inquiry->capture, &depth->ref, at->x, at->y, NULL);
  const guint writer =
      history && history->len ? g_array_index(history, DsPixelChange, history->len - 1).event : 0;
  g_autofree char *origin = writer ? g_strdup_printf(_("which event %u wrote"), writer)
                                   : g_strdup(_("which the frame began with"));

  ds_inquiry_add_cause(
      tests->inquiry, DS_CAUSE_DEPTH_FAILED, FALSE,
      _("The depth test is %s. At pixel %u,%u its depth is %.6g, against %.6g, %s."), function,
      at->x, at->y, at->depth, get_value(depth, (int)at->x, (int)at->y), origin)
      ->event = writer;
}

static void
check_depth(Tests *tests)
{
  DsInquiry *inquiry = tests->inquiry;
  const DsOutput *output = ds_event_find_output(inquiry->event, "depth");
  const char *function = ds_value_get_string(tests->operations, "depth_func") ?: "?";
  const DsRect *area = &tests->area;

  if (output && tests->none_passed &&
      ds_value_get_boolean(tests->operations, "depth_bounds_test", FALSE)) {
    ds_inquiry_add_cause(
        inquiry, DS_CAUSE_DEPTH_FAILED, FALSE,
        _("The depth bounds test is on, and the stored depths may lie outside its bounds."));
    return;
  }
  if (!output || !ds_value_get_boolean(tests->operations, "depth_test", FALSE) ||
      g_str_equal(function, "GL_ALWAYS"))
    return;
  if (g_str_equal(function, "GL_NEVER")) {
    ds_inquiry_add_cause(inquiry, DS_CAUSE_DEPTH_FAILED, TRUE,
                         _("The depth test is on with GL_NEVER."));
    return;
  }
  if (!tests->none_passed)
    return;

  g_autoptr(DsImage) depth = read_attachment(tests, output);
  double least = depth ? G_MAXDOUBLE : 0, most = depth ? -G_MAXDOUBLE : 1;
  for (int y = area->y; depth && !(least < most) && y < area->y + area->height; y++) {
    for (int x = area->x; x < area->x + area->width; x++) {
      const double value = get_value(depth, x, y);
      least = MIN(least, value);
      most = MAX(most, value);
    }
  }

  /* Against a buffer that is all at one end, a fragment is either at that end too, or not. */
  if (least == most && (least == 0 || least == 1)) {
    const guint passes =
        ds_draw_compare(function, 0.5, least) + ds_draw_compare(function, least, least);
    if (passes == 0)
      ds_inquiry_add_cause(inquiry, DS_CAUSE_DEPTH_FAILED, TRUE,
                           _("The depth buffer holds %g everywhere, which no fragment passes with "
                             "%s. Check how it is cleared."),
                           least, function);
    if (passes != 1)
      return;
  }

  const DsCoverage *at = &tests->coverage;
  if (!depth || !tests->has_coverage || !at->has_pixel ||
      shader_mentions(inquiry->state, DS_STAGE_FRAGMENT, "gl_FragDepth") ||
      ds_value_get_boolean(tests->rasterizer, "polygon_offset_fill", FALSE)) {
    ds_inquiry_add_cause(
        inquiry, DS_CAUSE_DEPTH_FAILED, FALSE,
        _("The depth test is on, with %s, and the draw may lie behind what was drawn before."),
        function);
    return;
  }
  const double stored = get_value(depth, (int)at->x, (int)at->y);
  if (ds_draw_compare(function, at->depth, stored) && ABS(at->depth - stored) > DEPTH_MARGIN)
    ds_inquiry_add_evidence(inquiry, _("At pixel %u,%u it passes the depth test."), at->x, at->y);
  else
    blame_occluder(tests, depth, function);
}

void
ds_inquiry_find_rejections(DsInquiry *self, gboolean none_passed)
{
  Tests tests = {
      .inquiry = self,
      .rasterizer = ds_value_lookup(self->state, "rasterizer"),
      .operations = ds_value_lookup(self->state, "raster_operations"),
      .none_passed = none_passed,
  };

  if (ds_value_get_boolean(tests.rasterizer, "discard", FALSE)) {
    ds_inquiry_add_cause(self, DS_CAUSE_RASTERIZER_DISCARD, TRUE,
                         _("GL_RASTERIZER_DISCARD is enabled, so no fragments are made."));
    return;
  }
  if (none_passed && ds_value_get_boolean(tests.rasterizer, "conditional_render", FALSE))
    ds_inquiry_add_cause(
        self, DS_CAUSE_CONDITIONAL, FALSE,
        _("It was issued under conditional rendering, whose query may have failed."));
  if (!find_area(&tests) || !check_primitives(&tests))
    return;
  check_discard(&tests);
  check_stencil(&tests);
  check_depth(&tests);
}
