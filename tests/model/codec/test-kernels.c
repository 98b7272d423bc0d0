/* Checks that each set of kernels gives the bytes that session files hold, and prints its name.
 * It needs only libc, so that it can be cross-compiled and run under qemu. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/codec/kernels/ds-kernels.h"

/* Odd, so that no row is aligned. */
#define STRIDE (DS_TILE_SIDE * DS_PIXEL_MAX_SIZE + 7)

/* Of the code of every tile below. A change in it is a change of the file format. */
#define CODE_CHECKSUM 0x773e6dacU

typedef enum {
  NOISE,
  SHADED,
  COARSE,
  SPECKLED,
  LONE_PIXEL,
  N_PICTURES
} Picture;

static uint8_t pixels[DS_TILE_SIDE * STRIDE];
static uint32_t noise, checksum;

static uint8_t
draw_noise(void)
{
  noise = noise * 1664525 + 1013904223;
  return noise >> 24;
}

/* Between them they take runs, lists, long gaps, shifts and relative planes. */
static void
paint(Picture picture, size_t size)
{
  uint8_t grey = 0;
  for (size_t i = 0; i + 1 < sizeof pixels; i++) {
    size_t x = i % STRIDE / size, y = i / STRIDE;
    uint8_t byte = draw_noise();
    grey = i % STRIDE % size ? grey : byte % 16;
    pixels[i + 1] = picture == NOISE      ? byte
                    : picture == SHADED   ? 3 * x + 250 * y + grey + byte % 2
                    : picture == COARSE   ? byte & 0x38
                    : picture == SPECKLED ? (byte < 8) * draw_noise()
                                          : x == 14 && y == 30;
  }
}

static bool
restores(DsTileCodec *codec, const DsTileRect *rect, size_t size, size_t channel_size)
{
  static uint8_t restored[sizeof pixels], expected[sizeof pixels];
  DsBuffer pack = {0};

  memset(restored, 0xa5, sizeof restored);
  memset(expected, 0xa5, sizeof expected);
  for (size_t y = 0; y < rect->height; y++)
    memcpy(expected + 1 + y * STRIDE, pixels + 1 + y * STRIDE, rect->width * size);
  ds_tile_encode(codec, &pack, pixels + 1, STRIDE, rect, size, channel_size);
  for (size_t i = 0; i < pack.length; i++)
    checksum = checksum * 31 + pack.data[i];
  bool decoded = ds_tile_decode(codec, pack.data, pack.length, 0, restored + 1, STRIDE, rect, size);
  ds_buffer_clear(&pack);
  return decoded && memcmp(restored, expected, sizeof restored) == 0;
}

/* Changes each byte alone, those past the end too, and then more and more of them. */
static bool
compares(const DsKernels *kernels, size_t count, size_t size)
{
  uint8_t other[STRIDE];
  uint32_t changed = 0;

  memcpy(other, pixels + 1, sizeof other);
  for (size_t at = 0; at < sizeof other; at++) {
    other[at] ^= 1 << at % 8;
    if (kernels->compare(pixels + 1, other, count, size) !=
        (at < count * size ? 1U << at / size : 0))
      return false;
    other[at] = pixels[1 + at];
  }
  for (size_t step = 0; step < 100; step++) {
    size_t at = step * 37 % (count * size);
    other[at]++;
    changed |= 1U << at / size;
    if (kernels->compare(pixels + 1, other, count, size) != changed)
      return false;
  }
  return true;
}

static bool
handles(const DsKernels *kernels, DsTileCodec *codec, size_t size)
{
  static const DsTileRect shapes[] = {
      {0, 0, 32, 32}, {0, 0, 32, 1}, {0, 0, 1, 32}, {0, 0, 15, 31}, {0, 0, 31, 16}};
  bool right = true;

  for (Picture picture = 0; picture < N_PICTURES; picture++) {
    paint(picture, size);
    for (const DsTileRect *rect = shapes; rect < shapes + sizeof shapes / sizeof *shapes; rect++) {
      for (size_t channel_size = 1; channel_size <= 4 && size % channel_size == 0;
           channel_size *= 2)
        right &= restores(codec, rect, size, channel_size);
      right &= picture != NOISE || compares(kernels, rect->width, size);
    }
  }
  return right;
}

static void
check(const DsKernels *kernels)
{
  DsTileCodec *codec = ds_tile_codec_new_with(kernels);

  noise = checksum = 1;
  for (size_t size = 1; size <= DS_PIXEL_MAX_SIZE; size++) {
    if (!handles(kernels, codec, size)) {
      printf("%s is wrong for pixels of %zu bytes\n", kernels->name, size);
      exit(1);
    }
  }
  if (checksum != CODE_CHECKSUM) {
    printf("%s gives a code whose checksum is %#x\n", kernels->name, checksum);
    exit(1);
  }
  ds_tile_codec_free(codec);
  printf("%s\n", kernels->name);
}

int
main(void)
{
  const DsKernels *const sets[] = {ds_portable_kernels(), ds_neon_kernels(), ds_sse2_kernels(),
                                   ds_avx2_kernels()};
  const DsKernels *fastest = NULL;

  for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
    if (sets[i])
      check(fastest = sets[i]);
  return ds_kernels() != fastest;
}
