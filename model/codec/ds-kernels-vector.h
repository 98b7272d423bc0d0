/* The body of the vector kernels, for a file that has first defined its instruction set:
 *
 *   Vector, TARGET, INLINE    one or two lanes of 16 bytes, and the attributes of its functions
 *   load, store               a whole vector
 *   load_lanes, store_lanes   the same, with the second lane `gap` bytes after the first
 *   zip_low, zip_high         the interleaved bytes of half of each lane of two vectors
 *   find_nonzero              a bit for each byte
 *
 * A lane handles 16 pixels, which fill as many vectors as a pixel has bytes. Tiles that are cut
 * short, and pixels whose size is no power of two, are left to the scalar kernels. */
#pragma once

#include "model/codec/ds-kernels.h"

#define LANE 16
#define MAX_SIZE 16
#define UNROLLED _Pragma("GCC unroll 16")

/* Makes the pixel's size a constant, so that the loops unroll and the vectors stay in registers. */
#define FOR_SIZE(width, pixel_size, vector, scalar, ...)                                           \
  ((width) != DS_TILE_SIDE ? (scalar)                                                              \
   : (pixel_size) == 4     ? vector(__VA_ARGS__, 4)                                                \
   : (pixel_size) == 8     ? vector(__VA_ARGS__, 8)                                                \
   : (pixel_size) == 1     ? vector(__VA_ARGS__, 1)                                                \
   : (pixel_size) == 2     ? vector(__VA_ARGS__, 2)                                                \
   : (pixel_size) == 16    ? vector(__VA_ARGS__, 16)                                               \
                           : (scalar))

/* Each round rotates the bits of every byte's position left by one. So four rounds turn 16 pixels
 * into planes, and log2(size) rounds turn them back. */
INLINE void
shuffle(Vector *vectors, size_t size, int rounds)
{
  UNROLLED
  for (int round = 0; round < rounds; round++) {
    Vector zipped[MAX_SIZE];
    UNROLLED
    for (size_t i = 0; i < size / 2; i++) {
      zipped[2 * i] = zip_low(vectors[i], vectors[i + size / 2]);
      zipped[2 * i + 1] = zip_high(vectors[i], vectors[i + size / 2]);
    }
    UNROLLED
    for (size_t i = 0; i < size / 2 * 2; i++)
      vectors[i] = zipped[i];
  }
}

INLINE void
filter_sized(uint8_t *planes, const uint8_t *pixels, size_t stride, size_t height, size_t size)
{
  for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
    Vector above[MAX_SIZE] = {0}, vectors[MAX_SIZE];
    for (size_t y = 0; y < height; y++) {
      UNROLLED
      for (size_t i = 0; i < size; i++) {
        Vector row = load_lanes(pixels + y * stride + x * size + i * LANE, LANE * size);
        vectors[i] = row - above[i];
        above[i] = row;
      }
      shuffle(vectors, size, 4);
      UNROLLED
      for (size_t i = 0; i < size; i++)
        store(planes + (i * height + y) * DS_TILE_SIDE + x, vectors[i]);
    }
  }
}

INLINE void
unfilter_sized(const uint8_t *planes, uint8_t *pixels, size_t stride, size_t height, size_t size)
{
  for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
    Vector sums[MAX_SIZE] = {0}, vectors[MAX_SIZE];
    for (size_t y = 0; y < height; y++) {
      UNROLLED
      for (size_t i = 0; i < size; i++)
        vectors[i] = sums[i] += load(planes + (i * height + y) * DS_TILE_SIDE + x);
      shuffle(vectors, size, __builtin_ctzl(size));
      UNROLLED
      for (size_t i = 0; i < size; i++)
        store_lanes(pixels + y * stride + x * size + i * LANE, LANE * size, vectors[i]);
    }
  }
}

INLINE Vector
merge_bits(const Vector *vectors, size_t size)
{
  Vector bits = vectors[0];
  UNROLLED
  for (size_t i = 1; i < size; i++)
    bits |= vectors[i];
  return bits;
}

INLINE uint32_t
compare_sized(const uint8_t *a, const uint8_t *b, size_t size)
{
  uint32_t bits = 0;
  for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
    Vector vectors[MAX_SIZE];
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

static TARGET void
filter(uint8_t *planes, const uint8_t *pixels, size_t stride, const DsTileRect *rect,
       size_t pixel_size)
{
  FOR_SIZE(rect->width, pixel_size, filter_sized,
           ds_scalar_kernels.filter(planes, pixels, stride, rect, pixel_size), planes, pixels,
           stride, rect->height);
}

static TARGET void
unfilter(const uint8_t *planes, uint8_t *pixels, size_t stride, const DsTileRect *rect,
         size_t pixel_size)
{
  FOR_SIZE(rect->width, pixel_size, unfilter_sized,
           ds_scalar_kernels.unfilter(planes, pixels, stride, rect, pixel_size), planes, pixels,
           stride, rect->height);
}

static TARGET uint32_t
compare(const uint8_t *a, const uint8_t *b, size_t count, size_t pixel_size)
{
  return FOR_SIZE(count, pixel_size, compare_sized,
                  ds_scalar_kernels.compare(a, b, count, pixel_size), a, b);
}
