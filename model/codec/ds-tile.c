/* docs/file-format.md describes a pack. */
#include "model/codec/ds-tile.h"

#include "model/codec/kernels/ds-kernels.h"

#include <stdlib.h>
#include <string.h>

#define SOLID_FLAG 0x8000U

/* No plane's code is an eighth larger than the plane. */
#define MAX_CODE_SIZE (DS_TILE_MAX_SIZE + DS_TILE_MAX_SIZE / 8)

struct DsTileCodec {
  DsWorkTile tile;
  const DsKernels *kernels;
  uint8_t code[MAX_CODE_SIZE + DS_PLANE_CODE_ROOM];
};

uint32_t
ds_tile_span(uint32_t pixels)
{
  return pixels / DS_TILE_SIDE + (pixels % DS_TILE_SIDE != 0);
}

bool
ds_tile_rect(uint32_t image_width, uint32_t image_height, uint32_t index, DsTileRect *rect)
{
  uint32_t columns = ds_tile_span(image_width);
  if (columns == 0 || index / columns >= ds_tile_span(image_height))
    return false;
  rect->x = index % columns * DS_TILE_SIDE;
  rect->y = index / columns * DS_TILE_SIDE;
  rect->width = image_width - rect->x < DS_TILE_SIDE ? image_width - rect->x : DS_TILE_SIDE;
  rect->height = image_height - rect->y < DS_TILE_SIDE ? image_height - rect->y : DS_TILE_SIDE;
  return true;
}

DsTileCodec *
ds_tile_codec_new_with(const DsKernels *kernels)
{
  void *memory;
  if (posix_memalign(&memory, _Alignof(DsTileCodec), sizeof(DsTileCodec)) != 0)
    return NULL;
  DsTileCodec *codec = memset(memory, 0, sizeof *codec);
  codec->kernels = kernels;
  return codec;
}

DsTileCodec *
ds_tile_codec_new(void)
{
  return ds_tile_codec_new_with(ds_kernels());
}

void
ds_tile_codec_free(DsTileCodec *codec)
{
  free(codec);
}

static bool
is_solid(const uint8_t *pixels, size_t stride, const DsTileRect *rect, size_t pixel_size)
{
  size_t row_size = rect->width * pixel_size;
  if (memcmp(pixels, pixels + pixel_size, row_size - pixel_size) != 0)
    return false;
  for (size_t y = 1; y < rect->height; y++)
    if (memcmp(pixels, pixels + y * stride, row_size) != 0)
      return false;
  return true;
}

static void
put_tile(DsBuffer *pack, const uint8_t *data, size_t size, unsigned flags)
{
  uint16_t head = (uint16_t)(size | flags);
  ds_buffer_append(pack, &head, sizeof head);
  ds_buffer_append(pack, data, size);
}

static void
shape_tile(DsWorkTile *tile, const DsTileRect *rect, size_t pixel_size, size_t channel_size)
{
  tile->rows = rect->height + rect->height % 2;
  tile->pixel_size = pixel_size;
  tile->channel_size = channel_size;
}

/* What is added repeats the edge, and so is predicted exactly. */
static void
fill_tile(DsWorkTile *tile, const uint8_t *pixels, size_t stride, const DsTileRect *rect)
{
  const size_t size = tile->pixel_size, width = rect->width * size;
  uint8_t margin[DS_PIXEL_MAX_SIZE] = {0};

  memcpy(margin + sizeof margin - size, pixels, size);
  for (size_t y = 0; y < tile->rows; y++) {
    uint8_t *row = ds_work_tile_row(tile, y);
    memcpy(row - sizeof margin, margin, sizeof margin);
    memcpy(row, pixels + (y < rect->height ? y : y - 1) * stride, width);
    for (size_t at = width; at < DS_TILE_SIDE * size; at++)
      row[at] = row[at - size];
  }
}

void
ds_tile_encode(DsTileCodec *codec, DsBuffer *pack, const uint8_t *pixels, size_t stride,
               const DsTileRect *rect, size_t pixel_size, size_t channel_size)
{
  if (is_solid(pixels, stride, rect, pixel_size)) {
    put_tile(pack, pixels, pixel_size, SOLID_FLAG);
    return;
  }

  shape_tile(&codec->tile, rect, pixel_size, channel_size);
  fill_tile(&codec->tile, pixels, stride, rect);
  codec->code[0] = (uint8_t)channel_size;
  memcpy(codec->code + 1, pixels, pixel_size);
  const uint8_t *end = codec->kernels->encode(&codec->tile, codec->code + 1 + pixel_size);
  put_tile(pack, codec->code, (size_t)(end - codec->code), 0);
}

static const uint8_t *
find_tile(const uint8_t *pack, size_t pack_size, unsigned slot, uint16_t *head)
{
  for (size_t at = 0; pack_size - at >= sizeof *head; slot--) {
    memcpy(head, pack + at, sizeof *head);
    at += sizeof *head;
    size_t size = *head & ~SOLID_FLAG;
    if (size > pack_size - at)
      break;
    if (slot == 0)
      return pack + at;
    at += size;
  }
  return NULL;
}

bool
ds_tile_decode(DsTileCodec *codec, const uint8_t *pack, size_t pack_size, unsigned slot,
               uint8_t *pixels, size_t stride, const DsTileRect *rect, size_t pixel_size)
{
  const size_t width = rect->width, height = rect->height;
  uint16_t head;

  const uint8_t *data = find_tile(pack, pack_size, slot, &head);
  if (!data || width > DS_TILE_SIDE || height > DS_TILE_SIDE || pixel_size > DS_PIXEL_MAX_SIZE)
    return false;

  if (head & SOLID_FLAG) {
    if ((head & ~SOLID_FLAG) != pixel_size)
      return false;
    for (size_t x = 0; x < width; x++)
      memcpy(pixels + x * pixel_size, data, pixel_size);
    for (size_t y = 1; y < height; y++)
      memcpy(pixels + y * stride, pixels, width * pixel_size);
    return true;
  }

  if (head <= pixel_size || head > MAX_CODE_SIZE ||
      (data[0] != 1 && data[0] != 2 && data[0] != 4) || pixel_size % data[0])
    return false;
  shape_tile(&codec->tile, rect, pixel_size, data[0]);
  memcpy(codec->code, data, head);
  if (!codec->kernels->decode(&codec->tile, codec->code + 1, codec->code + 1 + pixel_size,
                              codec->code + head))
    return false;
  for (size_t y = 0; y < height; y++)
    memcpy(pixels + y * stride, ds_work_tile_row(&codec->tile, y), width * pixel_size);
  return true;
}
