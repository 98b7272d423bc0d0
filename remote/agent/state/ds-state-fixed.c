/* Fixed-function state that belongs to a light, a material or a texture unit. */
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-state.h"

/* A `count` of 0 is an enum. Lists end with a NULL name. */
typedef struct {
  const char *name;
  GLenum query;
  int count;
} Value;

static const Value light_values[] = {
    {"position", GL_POSITION, 4},
    {"ambient", GL_AMBIENT, 4},
    {"diffuse", GL_DIFFUSE, 4},
    {"specular", GL_SPECULAR, 4},
    {"spot_direction", GL_SPOT_DIRECTION, 3},
    {"spot_exponent", GL_SPOT_EXPONENT, 1},
    {"spot_cutoff", GL_SPOT_CUTOFF, 1},
    {"constant_attenuation", GL_CONSTANT_ATTENUATION, 1},
    {"linear_attenuation", GL_LINEAR_ATTENUATION, 1},
    {"quadratic_attenuation", GL_QUADRATIC_ATTENUATION, 1},
    {0},
};

static const Value material_values[] = {
    {"ambient", GL_AMBIENT, 4},   {"diffuse", GL_DIFFUSE, 4},     {"specular", GL_SPECULAR, 4},
    {"emission", GL_EMISSION, 4}, {"shininess", GL_SHININESS, 1}, {0},
};

static const Value environment_values[] = {
    {"mode", GL_TEXTURE_ENV_MODE, 0}, {"color", GL_TEXTURE_ENV_COLOR, 4}, {0}};

static const Value combiner_values[] = {
    {"combine_rgb", GL_COMBINE_RGB, 0},
    {"source0_rgb", GL_SRC0_RGB, 0},
    {"operand0_rgb", GL_OPERAND0_RGB, 0},
    {"source1_rgb", GL_SRC1_RGB, 0},
    {"operand1_rgb", GL_OPERAND1_RGB, 0},
    {"source2_rgb", GL_SRC2_RGB, 0},
    {"operand2_rgb", GL_OPERAND2_RGB, 0},
    {"rgb_scale", GL_RGB_SCALE, 1},
    {"combine_alpha", GL_COMBINE_ALPHA, 0},
    {"source0_alpha", GL_SRC0_ALPHA, 0},
    {"operand0_alpha", GL_OPERAND0_ALPHA, 0},
    {"source1_alpha", GL_SRC1_ALPHA, 0},
    {"operand1_alpha", GL_OPERAND1_ALPHA, 0},
    {"source2_alpha", GL_SRC2_ALPHA, 0},
    {"operand2_alpha", GL_OPERAND2_ALPHA, 0},
    {"alpha_scale", GL_ALPHA_SCALE, 1},
    {0},
};

static void
write_values(DsBuffer *out, DsProc_GetLightfv get, GLenum which, const Value *values)
{
  for (; values->name; values++) {
    GLfloat floats[4] = {0};
    get(which, values->query, floats);
    if (values->count == 0)
      ds_write_enum(out, values->name, DS_GROUP_Any, (GLenum)floats[0]);
    else if (values->count == 1)
      ds_tree_float(out, values->name, floats[0]);
    else
      ds_tree_array(out, values->name, DS_SCALAR_F32, floats, (size_t)values->count);
  }
}

static void
write_material(DsBuffer *out, const char *name, GLenum face)
{
  DsShared group = ds_store_group(out, name);
  write_values(out, GL.GetMaterialfv, face, material_values);
  ds_store_end(out, group);
}

void
ds_fixed_write_vertex(DsBuffer *out, bool all_lights)
{
  ds_table_write(out, "fixed_vertex");
  for (GLenum i = 0; !GL.es && i < 6; i++) {
    char name[] = "clip_plane0";
    GLdouble plane[4] = {0};
    if (!GL.IsEnabled(GL_CLIP_PLANE0 + i))
      continue;
    name[sizeof name - 2] = (char)('0' + i);
    GL.GetClipPlane(GL_CLIP_PLANE0 + i, plane);
    ds_tree_array(out, name, DS_SCALAR_F64, plane, 4);
  }
  if (!all_lights && !GL.IsEnabled(GL_LIGHTING))
    return;

  DsShared list = ds_store_list(out, "lights");
  for (GLenum i = 0; i < 8; i++) {
    bool enabled = GL.IsEnabled(GL_LIGHT0 + i);
    if (!enabled && !all_lights)
      continue;
    size_t group = ds_tree_group(out, NULL);
    ds_tree_int(out, "light", i);
    ds_tree_bool(out, "enabled", enabled);
    write_values(out, GL.GetLightfv, GL_LIGHT0 + i, light_values);
    ds_tree_end(out, group);
  }
  ds_store_end(out, list);
  write_material(out, "material", GL_FRONT);
  if (ds_get_int(GL_LIGHT_MODEL_TWO_SIDE))
    write_material(out, "back_material", GL_BACK);
}

void
ds_fixed_write_environment(DsBuffer *out)
{
  static const char *const generated[] = {"generate_s", "generate_t", "generate_r", "generate_q"};
  GLfloat matrix[16] = {0}, mode = 0;

  DsShared group = ds_store_group(out, "environment");
  write_values(out, GL.GetTexEnvfv, GL_TEXTURE_ENV, environment_values);
  GL.GetTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
  if ((GLenum)mode == GL_COMBINE)
    write_values(out, GL.GetTexEnvfv, GL_TEXTURE_ENV, combiner_values);
  GL.GetFloatv(GL_TEXTURE_MATRIX, matrix);
  ds_tree_array(out, "texture_matrix", DS_SCALAR_F32, matrix, 16);

  for (GLenum i = 0; !GL.es && i < DS_COUNT_OF(generated); i++) {
    GLint how = 0;
    if (!GL.IsEnabled(GL_TEXTURE_GEN_S + i))
      continue;
    GL.GetTexGeniv(GL_S + i, GL_TEXTURE_GEN_MODE, &how);
    ds_write_enum(out, generated[i], DS_GROUP_Any, (GLenum)how);
  }
  ds_store_end(out, group);
}
