#include "model/codec/ds-pixel-format.h"

#include <string.h>

size_t
ds_pixel_format_size(const DsPixelFormat *format)
{
  return ds_scalar_size(format->scalar) * format->channels;
}

double
ds_pixel_format_read(const DsPixelFormat *format, const void *pixel, unsigned channel)
{
  double value = ds_scalar_read(format->scalar, pixel, channel);
  if (!format->normalized || format->scalar > DS_SCALAR_I32)
    return value;

  unsigned sign = format->scalar & 1; /* the signed integer types are the odd ones */
  unsigned stored = 8 * (unsigned)ds_scalar_size(format->scalar);
  unsigned bits = format->bits[channel];
  value /= (double)((1ULL << (stored - sign)) - 1);
  if (value < -1)
    value = -1;
  if (bits <= sign || bits >= stored)
    return value;

  double steps = (double)((1ULL << (bits - sign)) - 1);
  return (double)(int64_t)(value * steps + (value < 0 ? -0.5 : 0.5)) / steps;
}

void
ds_pixel_format_write(DsBuffer *out, const char *name, const DsPixelFormat *format)
{
  size_t group = ds_tree_group(out, name);
  ds_tree_int(out, "scalar", format->scalar);
  ds_tree_array(out, "bits", DS_SCALAR_U8, format->bits, format->channels);
  ds_tree_bool(out, "normalized", format->normalized);
  ds_tree_bool(out, "srgb", format->srgb);
  ds_tree_end(out, group);
}

bool
ds_pixel_format_parse(const DsNode *group, DsPixelFormat *format)
{
  DsNode bits;
  int64_t scalar = ds_node_get_int(group, "scalar", -1);
  if (scalar < 0 || scalar >= DS_N_SCALARS || ds_scalar_size((DsScalar)scalar) > 4 ||
      !ds_node_find(group, "bits", &bits) || bits.type != DS_NODE_ARRAY ||
      bits.scalar != DS_SCALAR_U8 || bits.size < 1 || bits.size > 4)
    return false;

  *format = (DsPixelFormat){
      .scalar = (DsScalar)scalar,
      .channels = (uint8_t)bits.size,
      .normalized = ds_node_get_int(group, "normalized", 0) != 0,
      .srgb = ds_node_get_int(group, "srgb", 0) != 0,
  };
  memcpy(format->bits, bits.data, bits.size);
  return true;
}
