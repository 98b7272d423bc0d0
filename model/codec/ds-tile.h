/* Image tiles, compressed one by one and packed several to a blob. */
#pragma once

#include "model/codec/ds-pixel-format.h"

/* Tiles are numbered row by row from the top left. Those on the right and bottom are cut short. */
#define DS_TILE_SIDE 32
#define DS_TILE_MAX_SIZE (DS_TILE_SIDE * DS_TILE_SIDE * DS_PIXEL_MAX_SIZE)
#define DS_TILES_PER_PACK 32

typedef struct {
  uint32_t x, y, width, height;
} DsTileRect;

/* The number of tiles that cover `pixels` along one side. */
uint32_t ds_tile_span(uint32_t pixels);

/* False if an image of this size has no tile `index`. */
bool ds_tile_rect(uint32_t image_width, uint32_t image_height, uint32_t index, DsTileRect *rect);

/* Scratch memory for compressing and expanding, for one thread at a time. NULL without memory. */
typedef struct DsTileCodec DsTileCodec;
DsTileCodec *ds_tile_codec_new(void);
void ds_tile_codec_free(DsTileCodec *codec);

/* Appends a tile to `pack`. `pixels` is its top left pixel, and `stride` the bytes between rows.
 * `channel_size` is 1, 2 or 4, and divides `pixel_size`. */
void ds_tile_encode(DsTileCodec *codec, DsBuffer *pack, const uint8_t *pixels, size_t stride,
                    const DsTileRect *rect, size_t pixel_size, size_t channel_size);

/* Expands the tile at position `slot` of a pack. False if the pack is damaged. */
bool ds_tile_decode(DsTileCodec *codec, const uint8_t *pack, size_t pack_size, unsigned slot,
                    uint8_t *pixels, size_t stride, const DsTileRect *rect, size_t pixel_size);
