#include "model/ds-vertex-format.h"

#include <math.h>

static const struct {
  guint code;
  DsScalar scalar;
  DsPacking packing;
} types[] = {
    {0x1400 /* BYTE */, DS_SCALAR_I8, DS_PACKING_NONE},
    {0x1401 /* UNSIGNED_BYTE */, DS_SCALAR_U8, DS_PACKING_NONE},
    {0x1402 /* SHORT */, DS_SCALAR_I16, DS_PACKING_NONE},
    {0x1403 /* UNSIGNED_SHORT */, DS_SCALAR_U16, DS_PACKING_NONE},
    {0x1404 /* INT */, DS_SCALAR_I32, DS_PACKING_NONE},
    {0x1405 /* UNSIGNED_INT */, DS_SCALAR_U32, DS_PACKING_NONE},
    {0x1406 /* FLOAT */, DS_SCALAR_F32, DS_PACKING_NONE},
    {0x140a /* DOUBLE */, DS_SCALAR_F64, DS_PACKING_NONE},
    {0x140b /* HALF_FLOAT */, DS_SCALAR_F16, DS_PACKING_NONE},
    {0x140c /* FIXED */, DS_SCALAR_I32, DS_PACKING_FIXED},
    {0x140e /* INT64_ARB */, DS_SCALAR_I64, DS_PACKING_NONE},
    {0x140f /* UNSIGNED_INT64_ARB */, DS_SCALAR_U64, DS_PACKING_NONE},
    {0x8368 /* UNSIGNED_INT_2_10_10_10_REV */, DS_SCALAR_U32, DS_PACKING_2_10_10_10},
    {0x8c3b /* UNSIGNED_INT_10F_11F_11F_REV */, DS_SCALAR_U32, DS_PACKING_10F_11F_11F},
    {0x8d61 /* HALF_FLOAT_OES */, DS_SCALAR_F16, DS_PACKING_NONE},
    {0x8d9f /* INT_2_10_10_10_REV */, DS_SCALAR_I32, DS_PACKING_2_10_10_10},
    {0x8df6 /* UNSIGNED_INT_10_10_10_2_OES */, DS_SCALAR_U32, DS_PACKING_10_10_10_2},
    {0x8df7 /* INT_10_10_10_2_OES */, DS_SCALAR_I32, DS_PACKING_10_10_10_2},
};

gboolean
ds_vertex_format_parse(DsValue *attribute, DsVertexFormat *format)
{
  const gint64 code = ds_value_get_int(attribute, "type", 0),
               components = ds_value_get_int(attribute, "components", 4);

  for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
    if (types[i].code != code)
      continue;
    *format = (DsVertexFormat){
        .scalar = types[i].scalar,
        .packing = types[i].packing,
        .components = (guint)CLAMP(components, 1, 4),
        .normalized = ds_value_get_boolean(attribute, "normalized", FALSE) &&
                      !ds_value_get_boolean(attribute, "integer", FALSE) &&
                      types[i].scalar < DS_SCALAR_F16 && types[i].packing != DS_PACKING_FIXED &&
                      types[i].packing != DS_PACKING_10F_11F_11F,
        .bgra = components >= 4 && ds_value_get_boolean(attribute, "bgra", FALSE),
    };
    format->size = ds_scalar_size(format->scalar) *
                   (format->packing > DS_PACKING_FIXED ? 1 : format->components);
    return TRUE;
  }
  return FALSE;
}

static double
normalize(double value, int bits, gboolean is_signed)
{
  return MAX(value / (ldexp(1, bits - is_signed) - 1), -1);
}

double
ds_scalar_normalize(DsScalar scalar, double value)
{
  return normalize(value, 8 * (int)ds_scalar_size(scalar), (scalar & 1) != 0);
}

static double
unpack_integer(const DsVertexFormat *format, guint32 word, guint component)
{
  const int bits = component == 3 ? 2 : 10;
  const int shift = format->packing == DS_PACKING_2_10_10_10 ? 10 * (int)component
                                                             : 32 - 10 * (int)component - bits;
  const gboolean is_signed = format->scalar == DS_SCALAR_I32;
  int value = (int)(word >> shift & ((1U << bits) - 1));

  if (is_signed && value >= 1 << (bits - 1))
    value -= 1 << bits;
  return format->normalized ? normalize(value, bits, is_signed) : value;
}

/* These floats are half floats with no sign and a shorter mantissa. */
static double
unpack_float(guint32 word, guint component)
{
  if (component == 3)
    return 1;
  guint16 half = component == 2 ? (guint16)(word >> 22 << 5)
                                : (guint16)((word >> 11 * component & 0x7ff) << 4);
  return ds_scalar_read(DS_SCALAR_F16, &half, 0);
}

void
ds_vertex_format_decode(const DsVertexFormat *format, const guint8 *bytes, double value[4])
{
  guint32 word = 0;

  if (format->packing > DS_PACKING_FIXED)
    memcpy(&word, bytes, sizeof word);
  for (guint i = 0; i < format->components; i++) {
    double *out = &value[format->bgra && i != 3 ? 2 - i : i];
    if (format->packing == DS_PACKING_10F_11F_11F)
      *out = unpack_float(word, i);
    else if (format->packing > DS_PACKING_FIXED)
      *out = unpack_integer(format, word, i);
    else if (format->normalized)
      *out = ds_scalar_normalize(format->scalar, ds_scalar_read(format->scalar, bytes, i));
    else
      *out = ds_scalar_read(format->scalar, bytes, i) /
             (format->packing == DS_PACKING_FIXED ? 65536 : 1);
  }
}
