/* Vertex attributes, fixed-function and generic, and the bytes that draws take from each. */
#pragma once

#include "remote/agent/state/ds-draws.h"
#include "remote/agent/state/ds-state.h"

typedef enum {
  DS_SLOT_POSITION,
  DS_SLOT_NORMAL,
  DS_SLOT_COLOR,
  DS_SLOT_SECONDARY_COLOR,
  DS_SLOT_FOG,
  DS_SLOT_TEXTURE,
  DS_SLOT_GENERIC = DS_SLOT_TEXTURE + 8,
  DS_N_SLOTS = DS_SLOT_GENERIC + 32
} DsSlot;

/* One value of glGetVertexAttribiv(). */
GLint ds_attribute_int(GLuint index, GLenum name);

/* The value that a slot has while its array is off. */
void ds_attribute_current(DsSlot slot, GLfloat value[4]);

/* Writes `vertex_input`. If `immediate` is given it stands in for the arrays: for each slot, four
 * floats a vertex, or nothing where the slot did not change. */
void ds_attributes_write(DsSnapshot *snapshot, const DsPrograms *programs, const DsDraws *draws,
                         const DsBuffer immediate[DS_N_SLOTS]);
