#include "model/codec/ds-kernels.h"

#include <stdatomic.h>
#include <string.h>

static const uint8_t zero_row[DS_TILE_SIDE * DS_PIXEL_MAX_SIZE];

static void
filter(uint8_t *planes, const uint8_t *pixels, size_t stride, const DsTileRect *rect,
       size_t pixel_size)
{
  const size_t width = rect->width, height = rect->height;
  for (size_t y = 0; y < height; y++) {
    const uint8_t *row = pixels + y * stride;
    const uint8_t *above = y ? row - stride : zero_row;
    for (size_t byte = 0; byte < pixel_size; byte++) {
      uint8_t *plane = planes + (byte * height + y) * width;
      for (size_t x = 0; x < width; x++)
        plane[x] = (uint8_t)(row[x * pixel_size + byte] - above[x * pixel_size + byte]);
    }
  }
}

static void
unfilter(const uint8_t *planes, uint8_t *pixels, size_t stride, const DsTileRect *rect,
         size_t pixel_size)
{
  const size_t width = rect->width, height = rect->height;
  for (size_t y = 0; y < height; y++) {
    uint8_t *row = pixels + y * stride;
    const uint8_t *above = y ? row - stride : zero_row;
    for (size_t byte = 0; byte < pixel_size; byte++) {
      const uint8_t *plane = planes + (byte * height + y) * width;
      for (size_t x = 0; x < width; x++)
        row[x * pixel_size + byte] = (uint8_t)(plane[x] + above[x * pixel_size + byte]);
    }
  }
}

static uint32_t
compare(const uint8_t *a, const uint8_t *b, size_t count, size_t pixel_size)
{
  uint32_t bits = 0;
  if (memcmp(a, b, count * pixel_size) == 0)
    return 0;
  for (size_t i = 0; i < count; i++)
    bits |= (uint32_t)(memcmp(a + i * pixel_size, b + i * pixel_size, pixel_size) != 0) << i;
  return bits;
}

const DsKernels ds_scalar_kernels = {"scalar", filter, unfilter, compare};

const DsKernels *
ds_kernels(void)
{
  static const DsKernels *_Atomic chosen;
  const DsKernels *kernels = atomic_load_explicit(&chosen, memory_order_relaxed);

  if (!kernels) {
    kernels = ds_avx2_kernels();
    kernels = kernels ? kernels : ds_sse2_kernels();
    kernels = kernels ? kernels : ds_neon_kernels();
    chosen = kernels = kernels ? kernels : &ds_scalar_kernels;
  }
  return kernels;
}
