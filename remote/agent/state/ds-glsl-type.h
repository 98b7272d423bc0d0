/* GLSL's types, from the enums that GL gives for them. */
#pragma once

#include "model/codec/ds-tree.h"
#include "remote/agent/ds-gl-api.h"

typedef struct {
  char name[40];    /* as GLSL spells it */
  const char *base; /* "float", "double", "int", "uint", "bool", "sampler", "image" or "atomic" */
  DsScalar scalar;
  int columns, rows;
  GLenum target; /* of a sampler or an image */
} DsGlslType;

DsGlslType ds_glsl_type(GLenum value);
