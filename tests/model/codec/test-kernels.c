/* Checks that each set of vector kernels gives the scalar set's bytes, and prints its name.
 * It needs only libc, so that it can be cross-compiled and run under qemu. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/codec/ds-kernels.h"

/* Odd, so that no row is aligned. */
#define STRIDE (DS_TILE_SIDE * DS_PIXEL_MAX_SIZE + 7)

static uint8_t pixels[DS_TILE_SIDE * STRIDE];

static bool
filters_alike(const DsKernels *kernels, const DsTileRect *rect, size_t size)
{
  static uint8_t planes[2][DS_TILE_MAX_SIZE + 1], restored[2][sizeof pixels];
  const DsKernels *const sets[] = {&ds_scalar_kernels, kernels};

  memset(planes, 0xa5, sizeof planes);
  memset(restored, 0xa5, sizeof restored);
  for (int i = 0; i < 2; i++) {
    sets[i]->filter(planes[i], pixels + 1, STRIDE, rect, size);
    sets[i]->unfilter(planes[i], restored[i] + 1, STRIDE, rect, size);
  }
  for (size_t y = 0; y < rect->height; y++)
    if (memcmp(restored[1] + 1 + y * STRIDE, pixels + 1 + y * STRIDE, rect->width * size) != 0)
      return false;
  return memcmp(planes[0], planes[1], sizeof planes[0]) == 0 &&
         memcmp(restored[0], restored[1], sizeof restored[0]) == 0;
}

/* Changes each byte alone, those past the end too, and then more and more of them. */
static bool
compares_alike(const DsKernels *kernels, size_t count, size_t size)
{
  uint8_t other[STRIDE];

  memcpy(other, pixels + 1, sizeof other);
  for (size_t at = 0; at < sizeof other; at++) {
    other[at] ^= 1 << at % 8;
    if (kernels->compare(pixels + 1, other, count, size) !=
        (at < count * size ? 1U << at / size : 0))
      return false;
    other[at] = pixels[1 + at];
  }
  for (size_t step = 0; step < 100; step++) {
    other[step * 37 % (count * size)]++;
    if (kernels->compare(pixels + 1, other, count, size) !=
        ds_scalar_kernels.compare(pixels + 1, other, count, size))
      return false;
  }
  return true;
}

static void
check(const DsKernels *kernels)
{
  static const uint32_t sides[] = {1, 15, 16, 31, DS_TILE_SIDE};
  const size_t n_sides = sizeof sides / sizeof *sides;

  for (size_t size = 1; size <= DS_PIXEL_MAX_SIZE; size++) {
    for (size_t i = 0; i < n_sides * n_sides; i++) {
      DsTileRect rect = {.width = sides[i / n_sides], .height = sides[i % n_sides]};
      if (!filters_alike(kernels, &rect, size) || !compares_alike(kernels, rect.width, size)) {
        printf("%s is wrong for %ux%u pixels of %zu bytes\n", kernels->name, rect.width,
               rect.height, size);
        exit(1);
      }
    }
  }
  printf("%s\n", kernels->name);
}

int
main(void)
{
  const DsKernels *const sets[] = {&ds_scalar_kernels, ds_neon_kernels(), ds_sse2_kernels(),
                                   ds_avx2_kernels()};
  const DsKernels *fastest = NULL;
  uint32_t noise = 1;

  for (size_t i = 0; i < sizeof pixels; i++)
    pixels[i] = (noise = noise * 1664525 + 1013904223) >> 24;
  for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
    if (sets[i])
      check(fastest = sets[i]);
  return ds_kernels() != fastest;
}
