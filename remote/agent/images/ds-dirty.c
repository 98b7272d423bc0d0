#include "remote/agent/images/ds-dirty.h"

#include "model/codec/kernels/ds-kernels.h"
#include "remote/agent/capture/ds-store.h"

#include <string.h>

/* The pixels of one row of a tile that are already counted, if `stamp` is the current one. */
typedef struct {
  uint32_t stamp, bits;
} Counted;

static struct Mask {
  DsBuffer rows; /* of Counted */
  size_t columns;
  uint32_t stamp;
} mask;

void
ds_dirty_clear(void)
{
  ds_buffer_clear(&mask.rows);
  mask = (struct Mask){0};
}

void
ds_dirty_next_layer(void)
{
  mask.stamp++;
}

void
ds_dirty_send(DsTileBatch *batch, const uint8_t *plane)
{
  if (batch->count)
    ds_store_tiles(batch, plane);
  batch->count = 0;
}

static void
add_tile(DsTileBatch *batch, uint32_t index, const uint8_t *plane)
{
  batch->tiles[batch->count++] = index;
  if (batch->count == DS_TILES_PER_PACK)
    ds_dirty_send(batch, plane);
}

/* Makes the mask large enough for the plane, keeping its marks. */
static bool
prepare_mask(const DsTileBatch *batch)
{
  size_t old_width = mask.columns * sizeof(Counted);
  size_t rows = old_width ? mask.rows.length / old_width : 0;
  size_t new_width = DS_MAX(old_width, ds_tile_span(batch->width) * sizeof(Counted));
  DsBuffer larger = {0};
  if (new_width == old_width && batch->height <= rows)
    return true;
  if (!ds_buffer_grow(&larger, new_width * DS_MAX(rows, (size_t)batch->height)))
    return false;

  memset(larger.data, 0, larger.length);
  for (size_t y = 0; y < rows; y++)
    memcpy(larger.data + y * new_width, mask.rows.data + y * old_width, old_width);
  ds_buffer_clear(&mask.rows);
  mask.rows = larger;
  mask.columns = new_width / sizeof(Counted);
  return true;
}

static void
extend(DsChanges *changes, int left, int top, int right, int bottom)
{
  bool first = changes->right == 0;
  changes->left = first ? left : DS_MIN(changes->left, left);
  changes->top = first ? top : DS_MIN(changes->top, top);
  changes->right = DS_MAX(changes->right, right);
  changes->bottom = DS_MAX(changes->bottom, bottom);
}

/* Counts the changed pixels, a bit for each, of the part of GL's row `y` in a column of tiles. */
static int
count_run(DsChanges *changes, uint32_t bits, int column, int y, int height)
{
  Counted *counted = (Counted *)mask.rows.data + (size_t)y * mask.columns + column;
  uint32_t before = counted->stamp == mask.stamp ? counted->bits : 0;
  int left = column * DS_TILE_SIDE, top = height - 1 - y, count = __builtin_popcount(bits);

  extend(changes, left + __builtin_ctz(bits), top, left + 32 - __builtin_clz(bits), top + 1);
  *counted = (Counted){mask.stamp, before | bits};
  changes->count += (uint64_t)(before ? __builtin_popcount(bits & ~before) : count);
  return count;
}

/* Once all the pixels that can have changed are found, the other outputs changed only there. */
DsRect
ds_dirty_narrow(const DsChanges *changes, DsRect region, int height)
{
  if (!changes || !changes->most || changes->count != changes->most)
    return region;
  return ds_rect_intersect(region, (DsRect){changes->left, height - changes->bottom,
                                            changes->right - changes->left,
                                            changes->bottom - changes->top});
}

int64_t
ds_dirty_merge(DsTileBatch *batch, uint8_t *copy, const uint8_t *pixels, DsRect region,
               DsChanges *changes)
{
  const size_t size = batch->pixel_size, row_size = (size_t)region.width * size;
  const int height = (int)batch->height, right = region.x + region.width;
  const uint32_t columns = ds_tile_span(batch->width);
  const DsKernels *kernels = ds_kernels();
  const bool counts = changes && prepare_mask(batch);
  int64_t changed = 0;

  for (int tile_row = (height - region.y - region.height) / DS_TILE_SIDE;
       tile_row * DS_TILE_SIDE < height - region.y; tile_row++) {
    bool dirty[DS_IMAGE_MAX_SIDE / DS_TILE_SIDE] = {0};
    int end = DS_MIN(height - tile_row * DS_TILE_SIDE, region.y + region.height);

    for (int y = DS_MAX(height - (tile_row + 1) * DS_TILE_SIDE, region.y); y < end; y++) {
      uint8_t *old = copy + ((size_t)y * batch->width + (size_t)region.x) * size;
      const uint8_t *new = pixels + (size_t)(y - region.y) * row_size;
      if (memcmp(old, new, row_size) == 0)
        continue;
      for (int x = region.x, count; x < right; x += count) {
        size_t at = (size_t)(x - region.x) * size;
        count = DS_MIN(DS_TILE_SIDE - x % DS_TILE_SIDE, right - x);
        uint32_t bits = kernels->compare(old + at, new + at, (size_t)count, size);
        if (!bits)
          continue;
        dirty[x / DS_TILE_SIDE] = true;
        if (counts)
          changed += count_run(changes, bits << x % DS_TILE_SIDE, x / DS_TILE_SIDE, y, height);
        memcpy(old + at, new + at, (size_t)count * size);
      }
    }
    for (uint32_t column = 0; column < columns; column++)
      if (dirty[column])
        add_tile(batch, (uint32_t)tile_row * columns + column, copy);
  }
  return changed;
}

void
ds_dirty_take_all(DsTileBatch *batch, const uint8_t *plane, DsChanges *changes)
{
  for (uint32_t i = 0; i < ds_tile_span(batch->width) * ds_tile_span(batch->height); i++)
    add_tile(batch, i, plane);
  ds_dirty_send(batch, plane);
  if (changes) {
    changes->count += (uint64_t)batch->width * batch->height;
    extend(changes, 0, 0, (int)batch->width, (int)batch->height);
  }
}
