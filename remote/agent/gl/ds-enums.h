/* The names of GL's enums. */
#pragma once

#include "model/codec/ds-tree.h"
#include "remote/agent/ds-gl-api.h"

typedef struct {
  uint32_t group;
  uint32_t value;
  const char *name;
} DsEnumName;

/* Sorted by group and value. A group lists only the names that differ from DS_GROUP_Any's. */
extern const DsEnumName ds_enum_names[];
extern const size_t ds_n_enum_names;

/* NULL if the value has no name. */
const char *ds_enum_name(DsEnumGroup group, GLenum value);

void ds_write_enum(DsBuffer *out, const char *name, DsEnumGroup group, GLenum value);
void ds_write_bits(DsBuffer *out, const char *name, DsEnumGroup group, GLbitfield value);
