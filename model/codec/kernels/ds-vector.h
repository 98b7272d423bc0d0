/* What the vector kernels share. The file that includes them first defines its instruction set:
 *
 *   Vector, TARGET, INLINE    one or two lanes of 16 bytes, and the attributes of its functions
 *   load, store               a whole vector
 *   load_lanes, store_lanes   the same, with the second lane `gap` bytes after the first
 *   zip_low, zip_high         the interleaved bytes of half of each lane of two vectors
 *   find_nonzero              a bit for each byte */
#pragma once

#include "model/codec/kernels/ds-kernels.h"

#include <string.h>

#define LANE ((size_t)16)
#define UNROLLED _Pragma("GCC unroll 16")

/* Clang takes minutes to instrument what has been unrolled and inlined. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#undef UNROLLED
#undef INLINE
#define UNROLLED
#define INLINE static inline TARGET
#endif
#endif

typedef uint16_t Shorts __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t Words __attribute__((vector_size(sizeof(Vector))));
typedef uint64_t Longs __attribute__((vector_size(sizeof(Vector))));

/* Makes the pixel's size a constant, so that the loops unroll and the vectors stay in registers. */
#define FOR_PIXEL_SIZE(size, function, otherwise, ...)                                             \
  ((size) == 4    ? function(__VA_ARGS__, 4)                                                       \
   : (size) == 8  ? function(__VA_ARGS__, 8)                                                       \
   : (size) == 1  ? function(__VA_ARGS__, 1)                                                       \
   : (size) == 2  ? function(__VA_ARGS__, 2)                                                       \
   : (size) == 16 ? function(__VA_ARGS__, 16)                                                      \
                  : otherwise(__VA_ARGS__, size))

/* A lane handles 16 pixels, which fill as many vectors as a pixel has bytes. Each round rotates the
 * bits of every byte's position left by one. So four rounds turn the pixels into planes, and
 * log2(size) rounds turn them back. */
INLINE void
shuffle(Vector *vectors, size_t size, int rounds)
{
  UNROLLED
  for (int round = 0; round < rounds; round++) {
    Vector zipped[DS_PIXEL_MAX_SIZE] = {0};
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

INLINE Vector
merge_bits(const Vector *vectors, size_t count)
{
  Vector bits = vectors[0];
  UNROLLED
  for (size_t i = 1; i < count; i++)
    bits |= vectors[i];
  return bits;
}
