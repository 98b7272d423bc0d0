/* The inner loops over a tile's pixels, in each instruction set that the processor has. */
#pragma once

#include "model/codec/ds-tile.h"

/* Every set gives the same bytes. Tiles are at most DS_TILE_SIDE pixels each way. */
typedef struct {
  const char *name;

  /* Splits a tile into a plane for each byte of a pixel, each row less the row above; and back. */
  void (*filter)(uint8_t *planes, const uint8_t *pixels, size_t stride, const DsTileRect *rect,
                 size_t pixel_size);
  void (*unfilter)(const uint8_t *planes, uint8_t *pixels, size_t stride, const DsTileRect *rect,
                   size_t pixel_size);

  /* Bit N is set if pixel N differs between two runs of at most DS_TILE_SIDE pixels. */
  uint32_t (*compare)(const uint8_t *a, const uint8_t *b, size_t count, size_t pixel_size);
} DsKernels;

extern const DsKernels ds_scalar_kernels;

/* The fastest set that this processor can run. */
const DsKernels *ds_kernels(void);

/* Each set is NULL where the processor cannot run it. */
const DsKernels *ds_sse2_kernels(void);
const DsKernels *ds_avx2_kernels(void);
const DsKernels *ds_neon_kernels(void);
