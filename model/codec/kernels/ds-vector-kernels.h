/* The body of a set of kernels, for a file that has defined its instruction set (ds-vector.h). */
#pragma once

#include "model/codec/kernels/ds-vector-filter.h"
#include "model/codec/kernels/ds-vector-pack.h"

/* The plane that another may be relative to: the same byte of green. NULL if there is none. */
INLINE const uint8_t *
find_reference(const DsWorkTile *tile, size_t byte)
{
  size_t green = tile->channel_size + (byte & (tile->channel_size - 1));
  return green < tile->pixel_size && green != byte ? tile->planes + green * DS_PLANE_SIZE : NULL;
}

static TARGET uint8_t *
encode(DsWorkTile *tile, uint8_t *code)
{
  const size_t size = tile->rows * DS_TILE_SIDE;

  filter(tile);
  for (size_t byte = 0; byte < tile->pixel_size; byte++) {
    uint8_t *plane = tile->planes + byte * DS_PLANE_SIZE;
    const uint8_t *reference = find_reference(tile, byte);
    unsigned used_bits = find_used_bits(plane, size);

    *code = 0;
    if (used_bits && reference && resembles(plane, reference, size)) {
      for (size_t at = 0; at < size; at += sizeof(Vector))
        store(plane + at, load(plane + at) - load(reference + at));
      used_bits = find_used_bits(plane, size);
      *code = RELATIVE;
    }
    code = used_bits ? pack_plane(code, plane, size, used_bits) : code + 1;
  }
  return code;
}

static TARGET bool
decode(DsWorkTile *tile, const uint8_t *first_pixel, const uint8_t *code, const uint8_t *end)
{
  uint32_t relative = 0;

  for (size_t byte = 0; code && byte < tile->pixel_size; byte++) {
    relative |= (uint32_t)((*code & RELATIVE) != 0) << byte;
    code = unpack_plane(code, end, tile->planes + byte * DS_PLANE_SIZE);
  }
  if (code != end)
    return false;

  for (; relative; relative &= relative - 1) {
    size_t byte = (size_t)__builtin_ctz(relative);
    uint8_t *plane = tile->planes + byte * DS_PLANE_SIZE;
    const uint8_t *reference = find_reference(tile, byte);
    if (!reference)
      return false;
    for (size_t at = 0; at < DS_PLANE_SIZE; at += sizeof(Vector))
      store(plane + at, load(plane + at) + load(reference + at));
  }
  unfilter(tile, first_pixel);
  return true;
}

INLINE uint32_t
compare_row(const uint8_t *a, const uint8_t *b, size_t size)
{
  uint32_t bits = 0;
  for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
    Vector vectors[DS_PIXEL_MAX_SIZE];
    UNROLLED
    for (size_t i = 0; i < size; i++)
      vectors[i] = load_lanes(a + x * size + i * LANE, LANE * size) ^
                   load_lanes(b + x * size + i * LANE, LANE * size);
    if (find_nonzero(merge_bits(vectors, size))) {
      shuffle(vectors, size, 4);
      bits |= find_nonzero(merge_bits(vectors, size)) << x;
    }
  }
  return bits;
}

static uint32_t
compare_pixelwise(const uint8_t *a, const uint8_t *b, size_t count, size_t size)
{
  uint32_t bits = 0;
  if (memcmp(a, b, count * size) == 0)
    return 0;
  for (size_t i = 0; i < count; i++)
    bits |= (uint32_t)(memcmp(a + i * size, b + i * size, size) != 0) << i;
  return bits;
}

#define compare_odd_row(a, b, size) compare_pixelwise(a, b, DS_TILE_SIDE, size)

static TARGET uint32_t
compare(const uint8_t *a, const uint8_t *b, size_t count, size_t pixel_size)
{
  if (count < DS_TILE_SIDE)
    return compare_pixelwise(a, b, count, pixel_size);
  return FOR_PIXEL_SIZE(pixel_size, compare_row, compare_odd_row, a, b);
}
