/* Reading and writing one element of a uniform of any type. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/state/ds-glsl-type.h"

/* Room for the largest type, a dmat4. */
typedef struct {
  double words[16];
} DsUniformValue;

typedef struct {
  DsProc set; /* NULL if the type cannot be set */
  DsScalar scalar;
  bool is_matrix;
} DsUniformAccess;

DsUniformAccess ds_uniform_access(const DsGlslType *type);
void ds_uniform_get(GLuint program, GLint location, DsScalar scalar, void *out);

/* In the program that is in use. */
void ds_uniform_set(const DsUniformAccess *access, GLint location, const DsUniformValue *value);
