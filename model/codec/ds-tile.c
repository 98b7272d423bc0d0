/* A pack is a run of tiles, each a 16-bit size and then one of: a single pixel, for a tile of one
 * colour; or a zstd frame of the tile's byte planes, each row less the row above. */
#include "model/codec/ds-tile.h"

#include "model/codec/ds-kernels.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#define SOLID_FLAG 0x8000U

struct DsTileCodec {
  ZSTD_CCtx *compressor;
  ZSTD_DCtx *expander;
  uint8_t planes[DS_TILE_MAX_SIZE];
  uint8_t packed[ZSTD_COMPRESSBOUND(DS_TILE_MAX_SIZE)];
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
ds_tile_codec_new(void)
{
  return calloc(1, sizeof(DsTileCodec));
}

void
ds_tile_codec_free(DsTileCodec *codec)
{
  if (!codec)
    return;
  ZSTD_freeCCtx(codec->compressor);
  ZSTD_freeDCtx(codec->expander);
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

/* Filtered pixels are mostly noise, in which short matches take time and save nothing. */
static ZSTD_CCtx *
new_compressor(void)
{
  ZSTD_CCtx *compressor = ZSTD_createCCtx();
  if (compressor) {
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, 7);
  }
  return compressor;
}

void
ds_tile_encode(DsTileCodec *codec, DsBuffer *pack, const uint8_t *pixels, size_t stride,
               const DsTileRect *rect, size_t pixel_size)
{
  const size_t width = rect->width, height = rect->height;

  if (is_solid(pixels, stride, rect, pixel_size)) {
    put_tile(pack, pixels, pixel_size, SOLID_FLAG);
    return;
  }

  ds_kernels()->filter(codec->planes, pixels, stride, rect, pixel_size);
  if (!codec->compressor && !(codec->compressor = new_compressor())) {
    pack->failed = true;
    return;
  }
  size_t size = ZSTD_compress2(codec->compressor, codec->packed, sizeof codec->packed,
                               codec->planes, width * height * pixel_size);
  if (ZSTD_isError(size))
    pack->failed = true;
  else
    put_tile(pack, codec->packed, size, 0);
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

  size_t size = width * height * pixel_size;
  if (!codec->expander)
    codec->expander = ZSTD_createDCtx();
  if (!codec->expander ||
      ZSTD_decompressDCtx(codec->expander, codec->planes, size, data, head) != size)
    return false;

  ds_kernels()->unfilter(codec->planes, pixels, stride, rect, pixel_size);
  return true;
}
