/* An enum's name spells its type: GL_FLOAT_MAT3x4, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY. */
#include "remote/agent/state/ds-glsl-type.h"

#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/gl/ds-targets.h"

#include <stdio.h>
#include <string.h>

/* The first whose name begins the enum's decides. */
static const struct {
  const char *start, *name, *prefix, *base;
  DsScalar scalar;
} scalars[] = {
    {"GL_UNSIGNED_INT64", "uint64_t", "u64", "uint", DS_SCALAR_U64},
    {"GL_INT64", "int64_t", "i64", "int", DS_SCALAR_I64},
    {"GL_UNSIGNED_INT", "uint", "u", "uint", DS_SCALAR_U32},
    {"GL_INT", "int", "i", "int", DS_SCALAR_I32},
    {"GL_BOOL", "bool", "b", "bool", DS_SCALAR_I32},
    {"GL_DOUBLE", "double", "d", "double", DS_SCALAR_F64},
    {"", "float", "", "float", DS_SCALAR_F32},
};

/* In the order that GLSL writes them. */
static const struct {
  const char *word, *glsl;
} words[] = {
    {"_1D", "1D"},     {"_2D", "2D"},          {"_3D", "3D"},
    {"_CUBE", "Cube"}, {"_BUFFER", "Buffer"},  {"_EXTERNAL", "ExternalOES"},
    {"_RECT", "Rect"}, {"_MULTISAMPLE", "MS"}, {"_ARRAY", "Array"},
};

static void
describe_opaque(DsGlslType *type, const char *name, const char *prefix)
{
  char shape[24] = "";
  size_t length = 0;
  for (size_t i = 0; i < DS_COUNT_OF(words) && length < sizeof shape; i++)
    if (strstr(name, words[i].word))
      length += (size_t)snprintf(shape + length, sizeof shape - length, "%s", words[i].glsl);

  type->base = strstr(name, "SAMPLER") ? "sampler" : "image";
  type->scalar = DS_SCALAR_I32;
  snprintf(type->name, sizeof type->name, "%s%s%s%s", prefix, type->base, shape,
           strstr(name, "SHADOW") ? "Shadow" : "");
  for (const DsTextureTarget *row = ds_texture_targets; row->target; row++)
    if (strcmp(row->glsl, shape) == 0)
      type->target = row->target;
}

DsGlslType
ds_glsl_type(GLenum value)
{
  const char *name = ds_enum_name(DS_GROUP_UniformType, value);
  size_t row = 0;
  name = name ? name : "GL_FLOAT";
  while (!ds_starts_with(name, scalars[row].start))
    row++;

  DsGlslType type = {
      .base = scalars[row].base, .scalar = scalars[row].scalar, .columns = 1, .rows = 1};
  const char *vector = strstr(name, "_VEC"), *matrix = strstr(name, "_MAT");
  if (strstr(name, "SAMPLER") || strstr(name, "IMAGE")) {
    describe_opaque(&type, name, scalars[row].prefix);
  } else if (value == GL_UNSIGNED_INT_ATOMIC_COUNTER) {
    type.base = "atomic";
    snprintf(type.name, sizeof type.name, "atomic_uint");
  } else if (vector) {
    type.rows = vector[4] - '0';
    snprintf(type.name, sizeof type.name, "%svec%d", scalars[row].prefix, type.rows);
  } else if (matrix) {
    type.columns = matrix[4] - '0';
    type.rows = matrix[5] == 'x' ? matrix[6] - '0' : type.columns;
    snprintf(type.name, sizeof type.name, "%smat%.*s", scalars[row].prefix,
             matrix[5] == 'x' ? 3 : 1, matrix + 4);
  } else {
    snprintf(type.name, sizeof type.name, "%s", scalars[row].name);
  }
  return type;
}
