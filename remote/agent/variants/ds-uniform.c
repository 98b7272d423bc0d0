#include "remote/agent/variants/ds-uniform.h"

#include <stdio.h>
#include <string.h>

typedef void (*SetVector)(GLint location, GLsizei count, const void *value);
typedef void (*SetMatrix)(GLint location, GLsizei count, GLboolean transpose, const void *value);

DsUniformAccess
ds_uniform_access(const DsGlslType *type)
{
  static const char *const suffixes[DS_N_SCALARS] = {
      [DS_SCALAR_F32] = "fv",  [DS_SCALAR_F64] = "dv",      [DS_SCALAR_I32] = "iv",
      [DS_SCALAR_U32] = "uiv", [DS_SCALAR_I64] = "i64vARB", [DS_SCALAR_U64] = "ui64vARB"};
  DsUniformAccess access = {.scalar = type->scalar, .is_matrix = type->columns > 1};
  const char *suffix = suffixes[type->scalar];
  char name[64];

  if (!suffix || strcmp(type->base, "atomic") == 0 || (GL.es && strcmp(type->base, "image") == 0))
    return access;
  if (!access.is_matrix)
    snprintf(name, sizeof name, "glUniform%d%s", type->rows, suffix);
  else if (type->columns == type->rows)
    snprintf(name, sizeof name, "glUniformMatrix%d%s", type->rows, suffix);
  else
    snprintf(name, sizeof name, "glUniformMatrix%dx%d%s", type->columns, type->rows, suffix);
  access.set = ds_thread.context->system->resolve(name);
  return access;
}

void
ds_uniform_get(GLuint program, GLint location, DsScalar scalar, void *out)
{
  switch (scalar) {
  case DS_SCALAR_F32:
    GL.GetUniformfv(program, location, out);
    break;
  case DS_SCALAR_F64:
    GL.GetUniformdv(program, location, out);
    break;
  case DS_SCALAR_U32:
    GL.GetUniformuiv(program, location, out);
    break;
  case DS_SCALAR_I32:
    GL.GetUniformiv(program, location, out);
    break;
  default:
    GL.GetUniformi64vARB(program, location, out);
  }
}

void
ds_uniform_set(const DsUniformAccess *access, GLint location, const DsUniformValue *value)
{
  if (access->is_matrix)
    ((SetMatrix)access->set)(location, 1, GL_FALSE, value);
  else
    ((SetVector)access->set)(location, 1, value);
}
