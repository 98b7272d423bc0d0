/* Turns a tile's pixels into byte planes of what prediction leaves over, and back. */
#pragma once

#include "model/codec/kernels/ds-vector.h"

#define FOR_CHANNEL_SIZE(size, function, ...)                                                      \
  ((size) == 1   ? function(__VA_ARGS__, 1)                                                        \
   : (size) == 2 ? function(__VA_ARGS__, 2)                                                        \
                 : function(__VA_ARGS__, 4))

INLINE Vector
add(Vector a, Vector b, size_t channel_size)
{
  return channel_size == 1   ? a + b
         : channel_size == 2 ? (Vector)((Shorts)a + (Shorts)b)
                             : (Vector)((Words)a + (Words)b);
}

INLINE Vector
subtract(Vector a, Vector b, size_t channel_size)
{
  return channel_size == 1   ? a - b
         : channel_size == 2 ? (Vector)((Shorts)a - (Shorts)b)
                             : (Vector)((Words)a - (Words)b);
}

/* Every byte of a residual is made a signed digit, so that a small one has zeros above it. */
INLINE void
predict(DsWorkTile *tile, size_t channel_size)
{
  const size_t size = tile->pixel_size, rows = tile->rows, row_size = DS_TILE_SIDE * size;
  const Vector bias = (Vector){0} + 0x80;

  for (size_t x = 0; x < row_size; x += sizeof(Vector)) {
    const uint8_t *from = ds_work_tile_row(tile, 0) + x;
    Vector above = {0};
    for (size_t y = 0; y < rows; y++, from += DS_ROW_MARGIN + row_size) {
      Vector slope = subtract(load(from), load(from - size), channel_size);
      store(tile->residuals + y * row_size + x,
            add(subtract(slope, above, channel_size), bias, channel_size) ^ bias);
      above = slope;
    }
  }
}

INLINE void
restore(DsWorkTile *tile, const uint8_t *first_pixel, size_t channel_size)
{
  typedef uint8_t Pixel __attribute__((vector_size(DS_PIXEL_MAX_SIZE)));
  typedef uint16_t PixelShorts __attribute__((vector_size(DS_PIXEL_MAX_SIZE)));
  typedef uint32_t PixelWords __attribute__((vector_size(DS_PIXEL_MAX_SIZE)));
  const size_t size = tile->pixel_size, rows = tile->rows, row_size = DS_TILE_SIDE * size;
  const Vector bias = (Vector){0} + 0x80;

  for (size_t x = 0; x < row_size; x += sizeof(Vector)) {
    Vector slope = {0};
    for (uint8_t *at = tile->residuals + x; at < tile->residuals + rows * row_size;
         at += row_size) {
      slope = add(slope, subtract(load(at) ^ bias, bias, channel_size), channel_size);
      store(at, slope);
    }
  }

  /* Each pixel overwrites what the one before it wrote beyond its own size. */
  for (size_t y = 0; y < rows; y++) {
    uint8_t *row = ds_work_tile_row(tile, y);
    Pixel pixel, slope;
    memcpy(&pixel, first_pixel, sizeof pixel);
    _Pragma("GCC unroll 4") for (size_t x = 0; x < DS_TILE_SIDE; x++)
    {
      memcpy(&slope, tile->residuals + y * row_size + x * size, sizeof slope);
      pixel = channel_size == 1   ? pixel + slope
              : channel_size == 2 ? (Pixel)((PixelShorts)pixel + (PixelShorts)slope)
                                  : (Pixel)((PixelWords)pixel + (PixelWords)slope);
      memcpy(row + x * size, &pixel, sizeof pixel);
    }
  }
}

/* A plane takes the rows in pairs, column by column, so that eight bytes are a compact block. */
INLINE uint8_t *
in_plane(DsWorkTile *tile, size_t byte, size_t x, size_t y)
{
  return tile->planes + byte * DS_PLANE_SIZE + y / 2 * 2 * DS_TILE_SIDE + 2 * x + y % 2;
}

INLINE void
split(DsWorkTile *tile, size_t size)
{
  for (size_t y = 0, rows = tile->rows; y < rows; y += 2) {
    for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
      const uint8_t *from = tile->residuals + (y * DS_TILE_SIDE + x) * size;
      Vector upper[DS_PIXEL_MAX_SIZE], lower[DS_PIXEL_MAX_SIZE];
      UNROLLED
      for (size_t i = 0; i < size; i++) {
        upper[i] = load_lanes(from + i * LANE, LANE * size);
        lower[i] = load_lanes(from + DS_TILE_SIDE * size + i * LANE, LANE * size);
      }
      shuffle(upper, size, 4);
      shuffle(lower, size, 4);
      UNROLLED
      for (size_t i = 0; i < size; i++) {
        uint8_t *to = in_plane(tile, i, x, y);
        store_lanes(to, 2 * LANE, zip_low(upper[i], lower[i]));
        store_lanes(to + LANE, 2 * LANE, zip_high(upper[i], lower[i]));
      }
    }
  }
}

INLINE void
join(DsWorkTile *tile, size_t size)
{
  for (size_t y = 0, rows = tile->rows; y < rows; y += 2) {
    for (size_t x = 0; x < DS_TILE_SIDE; x += sizeof(Vector)) {
      uint8_t *to = tile->residuals + (y * DS_TILE_SIDE + x) * size;
      Vector upper[DS_PIXEL_MAX_SIZE], lower[DS_PIXEL_MAX_SIZE];
      UNROLLED
      for (size_t i = 0; i < size; i++) {
        const uint8_t *from = in_plane(tile, i, x, y);
        Vector pair[] = {load_lanes(from, 2 * LANE), load_lanes(from + LANE, 2 * LANE)};
        shuffle(pair, 2, 4);
        upper[i] = pair[0];
        lower[i] = pair[1];
      }
      shuffle(upper, size, __builtin_ctzl(size));
      shuffle(lower, size, __builtin_ctzl(size));
      UNROLLED
      for (size_t i = 0; i < size; i++) {
        store_lanes(to + i * LANE, LANE * size, upper[i]);
        store_lanes(to + DS_TILE_SIDE * size + i * LANE, LANE * size, lower[i]);
      }
    }
  }
}

/* For pixels whose size is no power of two. */
INLINE void
split_bytewise(DsWorkTile *tile, size_t size)
{
  for (size_t i = 0; i < tile->rows * DS_TILE_SIDE; i++)
    for (size_t byte = 0; byte < size; byte++)
      *in_plane(tile, byte, i % DS_TILE_SIDE, i / DS_TILE_SIDE) = tile->residuals[i * size + byte];
}

INLINE void
join_bytewise(DsWorkTile *tile, size_t size)
{
  for (size_t i = 0; i < tile->rows * DS_TILE_SIDE; i++)
    for (size_t byte = 0; byte < size; byte++)
      tile->residuals[i * size + byte] = *in_plane(tile, byte, i % DS_TILE_SIDE, i / DS_TILE_SIDE);
}

INLINE void
filter(DsWorkTile *tile)
{
  FOR_CHANNEL_SIZE(tile->channel_size, predict, tile);
  FOR_PIXEL_SIZE(tile->pixel_size, split, split_bytewise, tile);
}

INLINE void
unfilter(DsWorkTile *tile, const uint8_t *first_pixel)
{
  FOR_PIXEL_SIZE(tile->pixel_size, join, join_bytewise, tile);
  FOR_CHANNEL_SIZE(tile->channel_size, restore, tile, first_pixel);
}
