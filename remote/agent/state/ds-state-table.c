/* Every piece of state that is one query. A new row appears in the window, the CLI and the file. */
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-state.h"

#include <string.h>

typedef enum {
  ENABLED,
  FLAG,
  INT,
  MASK,
  ENUM,
  FLOAT
} Type;

typedef struct {
  const char *name;
  GLenum query;
  Type type;
  uint8_t count;
  DsFeature feature;
} Entry;

#define ROW(name, query, type, count, feature)                                                     \
  {                                                                                                \
    name, GL_##query, type, count, DS_HAS_##feature                                                \
  }

static const Entry vertex[] = {
    ROW("program_point_size", PROGRAM_POINT_SIZE, ENABLED, 1, DESKTOP_GL3),
    ROW("clip_origin", CLIP_ORIGIN, ENUM, 1, CLIP_CONTROL),
    ROW("clip_depth_mode", CLIP_DEPTH_MODE, ENUM, 1, CLIP_CONTROL),
    {0},
};

static const Entry fixed_vertex[] = {
    ROW("modelview_matrix", MODELVIEW_MATRIX, FLOAT, 16, FIXED_FUNCTION),
    ROW("projection_matrix", PROJECTION_MATRIX, FLOAT, 16, FIXED_FUNCTION),
    ROW("lighting", LIGHTING, ENABLED, 1, FIXED_FUNCTION),
    ROW("light_model_ambient", LIGHT_MODEL_AMBIENT, FLOAT, 4, FIXED_FUNCTION),
    ROW("light_model_two_side", LIGHT_MODEL_TWO_SIDE, FLAG, 1, FIXED_FUNCTION),
    ROW("light_model_local_viewer", LIGHT_MODEL_LOCAL_VIEWER, FLAG, 1, COMPATIBILITY),
    ROW("light_model_color_control", LIGHT_MODEL_COLOR_CONTROL, ENUM, 1, COMPATIBILITY),
    ROW("color_material", COLOR_MATERIAL, ENABLED, 1, FIXED_FUNCTION),
    ROW("color_material_parameter", COLOR_MATERIAL_PARAMETER, ENUM, 1, COMPATIBILITY),
    ROW("normalize", NORMALIZE, ENABLED, 1, FIXED_FUNCTION),
    ROW("rescale_normal", RESCALE_NORMAL, ENABLED, 1, FIXED_FUNCTION),
    ROW("shade_model", SHADE_MODEL, ENUM, 1, FIXED_FUNCTION),
    {0},
};

static const Entry tessellation[] = {
    ROW("patch_vertices", PATCH_VERTICES, INT, 1, TESSELLATION),
    {0},
};

static const Entry rasterizer[] = {
    ROW("discard", RASTERIZER_DISCARD, ENABLED, 1, FEEDBACK),
    ROW("viewport", VIEWPORT, INT, 4, ALWAYS),
    ROW("depth_range", DEPTH_RANGE, FLOAT, 2, ALWAYS),
    ROW("scissor_test", SCISSOR_TEST, ENABLED, 1, ALWAYS),
    ROW("scissor_box", SCISSOR_BOX, INT, 4, ALWAYS),
    ROW("cull_face", CULL_FACE, ENABLED, 1, ALWAYS),
    ROW("cull_mode", CULL_FACE_MODE, ENUM, 1, ALWAYS),
    ROW("front_face", FRONT_FACE, ENUM, 1, ALWAYS),
    ROW("polygon_mode", POLYGON_MODE, ENUM, 1, DESKTOP),
    ROW("depth_clamp", DEPTH_CLAMP, ENABLED, 1, DEPTH_CLAMP),
    ROW("polygon_offset_fill", POLYGON_OFFSET_FILL, ENABLED, 1, ALWAYS),
    ROW("polygon_offset_line", POLYGON_OFFSET_LINE, ENABLED, 1, DESKTOP),
    ROW("polygon_offset_factor", POLYGON_OFFSET_FACTOR, FLOAT, 1, ALWAYS),
    ROW("polygon_offset_units", POLYGON_OFFSET_UNITS, FLOAT, 1, ALWAYS),
    ROW("line_width", LINE_WIDTH, FLOAT, 1, ALWAYS),
    ROW("line_smooth", LINE_SMOOTH, ENABLED, 1, DESKTOP),
    ROW("line_stipple", LINE_STIPPLE, ENABLED, 1, COMPATIBILITY),
    ROW("polygon_stipple", POLYGON_STIPPLE, ENABLED, 1, COMPATIBILITY),
    ROW("point_size", POINT_SIZE, FLOAT, 1, DESKTOP),
    ROW("point_smooth", POINT_SMOOTH, ENABLED, 1, FIXED_FUNCTION),
    ROW("provoking_vertex", PROVOKING_VERTEX, ENUM, 1, PROVOKING_VERTEX),
    ROW("multisample", MULTISAMPLE, ENABLED, 1, DESKTOP),
    ROW("samples", SAMPLES, INT, 1, ALWAYS),
    {0},
};

static const Entry fragment[] = {
    ROW("sample_shading", SAMPLE_SHADING, ENABLED, 1, SAMPLE_SHADING),
    ROW("min_sample_shading", MIN_SAMPLE_SHADING_VALUE, FLOAT, 1, SAMPLE_SHADING),
    ROW("alpha_test", ALPHA_TEST, ENABLED, 1, FIXED_FUNCTION),
    ROW("alpha_func", ALPHA_TEST_FUNC, ENUM, 1, FIXED_FUNCTION),
    ROW("alpha_ref", ALPHA_TEST_REF, FLOAT, 1, FIXED_FUNCTION),
    ROW("fog", FOG, ENABLED, 1, FIXED_FUNCTION),
    ROW("fog_mode", FOG_MODE, ENUM, 1, FIXED_FUNCTION),
    ROW("fog_color", FOG_COLOR, FLOAT, 4, FIXED_FUNCTION),
    ROW("fog_density", FOG_DENSITY, FLOAT, 1, FIXED_FUNCTION),
    ROW("fog_start", FOG_START, FLOAT, 1, FIXED_FUNCTION),
    ROW("fog_end", FOG_END, FLOAT, 1, FIXED_FUNCTION),
    {0},
};

static const Entry raster_operations[] = {
    ROW("depth_test", DEPTH_TEST, ENABLED, 1, ALWAYS),
    ROW("depth_func", DEPTH_FUNC, ENUM, 1, ALWAYS),
    ROW("depth_write", DEPTH_WRITEMASK, FLAG, 1, ALWAYS),
    ROW("depth_bounds_test", DEPTH_BOUNDS_TEST_EXT, ENABLED, 1, DEPTH_BOUNDS),
    ROW("depth_bounds", DEPTH_BOUNDS_EXT, FLOAT, 2, DEPTH_BOUNDS),
    ROW("stencil_test", STENCIL_TEST, ENABLED, 1, ALWAYS),
    ROW("blend_color", BLEND_COLOR, FLOAT, 4, GL_1_4),
    ROW("logic_op", COLOR_LOGIC_OP, ENABLED, 1, DESKTOP),
    ROW("logic_op_mode", LOGIC_OP_MODE, ENUM, 1, DESKTOP),
    ROW("alpha_to_coverage", SAMPLE_ALPHA_TO_COVERAGE, ENABLED, 1, ALWAYS),
    ROW("sample_coverage", SAMPLE_COVERAGE, ENABLED, 1, ALWAYS),
    ROW("sample_coverage_value", SAMPLE_COVERAGE_VALUE, FLOAT, 1, ALWAYS),
    ROW("sample_mask", SAMPLE_MASK, ENABLED, 1, TEXTURE_MULTISAMPLE),
    ROW("dither", DITHER, ENABLED, 1, ALWAYS),
    ROW("framebuffer_srgb", FRAMEBUFFER_SRGB, ENABLED, 1, SRGB_CONTROL),
    ROW("clear_color", COLOR_CLEAR_VALUE, FLOAT, 4, ALWAYS),
    ROW("clear_depth", DEPTH_CLEAR_VALUE, FLOAT, 1, ALWAYS),
    ROW("clear_stencil", STENCIL_CLEAR_VALUE, INT, 1, ALWAYS),
    {0},
};

static const Entry stencil_front[] = {
    ROW("func", STENCIL_FUNC, ENUM, 1, ALWAYS),
    ROW("ref", STENCIL_REF, INT, 1, ALWAYS),
    ROW("value_mask", STENCIL_VALUE_MASK, MASK, 1, ALWAYS),
    ROW("write_mask", STENCIL_WRITEMASK, MASK, 1, ALWAYS),
    ROW("fail", STENCIL_FAIL, ENUM, 1, ALWAYS),
    ROW("depth_fail", STENCIL_PASS_DEPTH_FAIL, ENUM, 1, ALWAYS),
    ROW("depth_pass", STENCIL_PASS_DEPTH_PASS, ENUM, 1, ALWAYS),
    {0},
};

static const Entry stencil_back[] = {
    ROW("func", STENCIL_BACK_FUNC, ENUM, 1, SHADERS),
    ROW("ref", STENCIL_BACK_REF, INT, 1, SHADERS),
    ROW("value_mask", STENCIL_BACK_VALUE_MASK, MASK, 1, SHADERS),
    ROW("write_mask", STENCIL_BACK_WRITEMASK, MASK, 1, SHADERS),
    ROW("fail", STENCIL_BACK_FAIL, ENUM, 1, SHADERS),
    ROW("depth_fail", STENCIL_BACK_PASS_DEPTH_FAIL, ENUM, 1, SHADERS),
    ROW("depth_pass", STENCIL_BACK_PASS_DEPTH_PASS, ENUM, 1, SHADERS),
    {0},
};

static const struct {
  const char *name;
  const Entry *entries;
} groups[] = {
    {"vertex", vertex},
    {"fixed_vertex", fixed_vertex},
    {"tessellation", tessellation},
    {"rasterizer", rasterizer},
    {"fragment", fragment},
    {"raster_operations", raster_operations},
    {"stencil_front", stencil_front},
    {"stencil_back", stencil_back},
};

static void
write_entry(DsBuffer *out, const Entry *entry)
{
  GLfloat floats[16] = {0};
  GLint ints[4] = {0};
  if (entry->type == FLOAT)
    GL.GetFloatv(entry->query, floats);
  else if (entry->type != ENABLED)
    GL.GetIntegerv(entry->query, ints);

  if (entry->count > 1) {
    ds_tree_array(out, entry->name, entry->type == FLOAT ? DS_SCALAR_F32 : DS_SCALAR_I32,
                  entry->type == FLOAT ? (void *)floats : ints, entry->count);
    return;
  }
  switch (entry->type) {
  case ENABLED:
    ds_tree_bool(out, entry->name, GL.IsEnabled(entry->query));
    break;
  case FLAG:
    ds_tree_bool(out, entry->name, ints[0]);
    break;
  case INT:
    ds_tree_int(out, entry->name, ints[0]);
    break;
  case MASK: /* stencil has 8 bits */
    ds_tree_int(out, entry->name, ints[0] & 0xff);
    break;
  case FLOAT:
    ds_tree_float(out, entry->name, floats[0]);
    break;
  case ENUM:
    ds_write_enum(out, entry->name, DS_GROUP_StencilOp, (GLenum)ints[0]);
    break;
  }
}

void
ds_table_write(DsBuffer *out, const char *group)
{
  size_t row = 0;
  while (strcmp(groups[row].name, group) != 0)
    row++;
  for (const Entry *entry = groups[row].entries; entry->name; entry++)
    if (GL.has[entry->feature])
      write_entry(out, entry);
}
