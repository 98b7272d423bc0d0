/* What a linked program declares, asked of GL once for each capture and link. */
#pragma once

#include "remote/agent/state/ds-glsl-type.h"
#include "remote/agent/state/ds-state.h"

#define DS_MAX_NAME 256

typedef struct {
  char name[DS_MAX_NAME]; /* without a last [0] */
  DsGlslType type;
  int count;
  unsigned stages; /* a bit for each DsStage */
  GLint location;
  GLint *locations; /* of each element, in the default block */
  GLint block, offset, array_stride, matrix_stride, row_major;
} DsVariable;

typedef struct {
  GLenum type;
  GLbitfield bit;
  const char *name;
  DsFeature feature;
  GLenum referenced;
} DsStageInfo;

extern const DsStageInfo ds_stages[DS_N_STAGES];

struct DsReflection {
  GLuint name;
  const DsObject *object;
  unsigned link;
  bool linked;
  unsigned stages;
  DsBuffer pieces; /* see DsTrackedProgram */
  char *log;
  DsVariable *uniforms, *attributes;
  int n_uniforms, n_attributes, n_blocks, n_storage_blocks, n_atomic_buffers;

  bool reads_fixed_state; /* such as gl_ModelViewMatrix */
  bool picks_viewport;    /* it may draw outside the first viewport and scissor */
  bool has_stores;
};

/* NULL for name 0, or without memory. */
DsReflection *ds_reflect(GLuint program);
void ds_reflections_clear(void);

GLint ds_program_int(GLuint program, GLenum name);
GLint ds_resource_int(GLuint program, GLenum interface, int index, GLenum property);

/* The stages that use a uniform or a block. */
unsigned ds_reflection_stages(const DsReflection *reflection, GLenum interface, int index,
                              const char *name);
