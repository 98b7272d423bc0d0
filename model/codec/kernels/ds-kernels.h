/* The inner loops over a tile's pixels, in each instruction set that the processor has. */
#pragma once

#include "model/codec/ds-tile.h"

/* Room before each row for a copy of the tile's first pixel. */
#define DS_ROW_MARGIN 32
#define DS_PLANE_SIZE ((size_t)DS_TILE_SIDE * DS_TILE_SIDE)

/* More than a plane's code takes, and more than is read of one that is damaged. */
#define DS_PLANE_CODE_ROOM (3 * DS_PLANE_SIZE)

/* A tile that has been filled out to the full width and to an even number of rows. */
typedef struct {
  _Alignas(64) uint8_t pixels[DS_TILE_MAX_SIZE + DS_TILE_SIDE * DS_ROW_MARGIN + DS_ROW_MARGIN];
  _Alignas(64) uint8_t residuals[DS_TILE_MAX_SIZE + DS_PIXEL_MAX_SIZE];
  _Alignas(64) uint8_t planes[DS_TILE_MAX_SIZE];
  size_t rows, pixel_size, channel_size;
} DsWorkTile;

static inline uint8_t *
ds_work_tile_row(DsWorkTile *tile, size_t y)
{
  return tile->pixels + y * (DS_ROW_MARGIN + DS_TILE_SIDE * tile->pixel_size) + DS_ROW_MARGIN;
}

/* Every set gives the same bytes. */
typedef struct {
  const char *name;

  /* Writes the code of each byte plane, and returns the end of it. */
  uint8_t *(*encode)(DsWorkTile *tile, uint8_t *code);

  /* False if the code is damaged. DS_PLANE_CODE_ROOM bytes after `end` must be readable. */
  bool (*decode)(DsWorkTile *tile, const uint8_t *first_pixel, const uint8_t *code,
                 const uint8_t *end);

  /* Bit N is set if pixel N differs between two runs of at most DS_TILE_SIDE pixels. */
  uint32_t (*compare)(const uint8_t *a, const uint8_t *b, size_t count, size_t pixel_size);
} DsKernels;

/* The fastest set that this processor can run. */
const DsKernels *ds_kernels(void);

/* Each but the first is NULL where the processor cannot run it. */
const DsKernels *ds_portable_kernels(void);
const DsKernels *ds_sse2_kernels(void);
const DsKernels *ds_avx2_kernels(void);
const DsKernels *ds_neon_kernels(void);

/* As ds_tile_codec_new(), with a set other than the fastest. */
DsTileCodec *ds_tile_codec_new_with(const DsKernels *kernels);
