/* How the bytes of one vertex attribute become the numbers that a shader receives. */
#pragma once

#include "model/ds-value.h"

typedef enum {
  DS_PACKING_NONE,
  DS_PACKING_FIXED,      /* 16.16 */
  DS_PACKING_2_10_10_10, /* x in the low bits */
  DS_PACKING_10_10_10_2, /* x in the high bits */
  DS_PACKING_10F_11F_11F,
} DsPacking;

typedef struct {
  DsScalar scalar; /* of each component, or of the word that packs them */
  DsPacking packing;
  guint components;
  gboolean normalized, bgra;
  gsize size; /* of one element */
} DsVertexFormat;

/* Reads an entry of `vertex_input.attributes`. False if its type is not known. */
gboolean ds_vertex_format_parse(DsValue *attribute, DsVertexFormat *format);

/* Sets the first `components` numbers of `value`. */
void ds_vertex_format_decode(const DsVertexFormat *format, const guint8 *bytes, double value[4]);

/* An integer of that type, mapped to 0 to 1 or -1 to 1. */
double ds_scalar_normalize(DsScalar scalar, double value);
