#include "remote/agent/link/ds-encoder.h"

#include "remote/wire/ds-wire.h"

#include <string.h>

static DsTileRect
rect_of(const DsTileBatch *batch, unsigned slot)
{
  DsTileRect rect = {0};
  ds_tile_rect(batch->width, batch->height, batch->tiles[slot], &rect);
  return rect;
}

size_t
ds_tile_batch_size(const DsTileBatch *batch)
{
  size_t size = 0;
  for (unsigned i = 0; i < batch->count; i++) {
    DsTileRect rect = rect_of(batch, i);
    size += (size_t)rect.width * rect.height * batch->pixel_size;
  }
  return size;
}

/* A row of every tile at a time, since neighbours then follow one another in the plane. */
void
ds_tile_batch_gather(const DsTileBatch *batch, const uint8_t *plane, uint8_t *gathered)
{
  const size_t stride = batch->width * batch->pixel_size;
  struct {
    const uint8_t *top;
    uint8_t *to;
    size_t row_size, rows;
  } tiles[DS_TILES_PER_PACK];

  for (unsigned i = 0; i < batch->count; i++) {
    DsTileRect rect = rect_of(batch, i);
    tiles[i].top = plane + (batch->height - 1 - rect.y) * stride + rect.x * batch->pixel_size;
    tiles[i].to = gathered;
    tiles[i].row_size = rect.width * batch->pixel_size;
    tiles[i].rows = rect.height;
    gathered += tiles[i].row_size * rect.height;
  }
  for (size_t y = 0; y < DS_TILE_SIDE; y++)
    for (unsigned i = 0; i < batch->count; i++)
      if (y < tiles[i].rows)
        memcpy(tiles[i].to + y * tiles[i].row_size, tiles[i].top - y * stride, tiles[i].row_size);
}

static size_t
begin_message(DsBuffer *out, DsRecordType type)
{
  DsWireHeader header = {.type = type};
  ds_buffer_append(out, &header, sizeof header);
  return out->length;
}

static void
end_message(DsBuffer *out, size_t start)
{
  uint32_t size = (uint32_t)(out->length - start);
  if (!out->failed)
    memcpy(out->data + start - sizeof size, &size, sizeof size);
}

void
ds_encode_record(DsEncoder *encoder, DsRecordType type, const void *payload, size_t size)
{
  if (type == DS_RECORD_CAPTURE_BEGIN)
    ds_map_clear(&encoder->packs_sent, NULL);
  size_t start = begin_message(&encoder->out, type);
  ds_buffer_append(&encoder->out, payload, size);
  end_message(&encoder->out, start);
}

static void
write_blob(DsBuffer *out, const DsHash *hash, const void *data, size_t size, bool compress)
{
  size_t start = begin_message(out, DS_RECORD_BLOB);
  ds_blob_write(out, hash, data, size, compress);
  end_message(out, start);
}

void
ds_encode_blob(DsEncoder *encoder, const DsHash *hash, const void *data, size_t size)
{
  write_blob(&encoder->out, hash, data, size, true);
}

void
ds_encode_tiles(DsEncoder *encoder, const DsTileBatch *batch, const uint8_t *gathered)
{
  DsBuffer *pack = &encoder->pack, *out = &encoder->out;

  if (!encoder->codec)
    encoder->codec = ds_tile_codec_new();
  ds_buffer_reset(pack);
  for (unsigned i = 0; encoder->codec && i < batch->count; i++) {
    DsTileRect rect = rect_of(batch, i);
    ds_tile_encode(encoder->codec, pack, gathered, rect.width * batch->pixel_size, &rect,
                   batch->pixel_size, batch->channel_size);
    gathered += (size_t)rect.width * rect.height * batch->pixel_size;
  }
  if (pack->failed || !encoder->codec) {
    out->failed = true;
    return;
  }

  DsHash hash = ds_hash(pack->data, pack->length);
  if (ds_map_add_hash(&encoder->packs_sent, &hash))
    write_blob(out, &hash, pack->data, pack->length, false);

  size_t start = begin_message(out, DS_RECORD_TILES);
  size_t group = ds_tree_group(out, NULL);
  ds_tree_int(out, "plane", batch->plane);
  ds_tree_int(out, "event", batch->event);
  ds_tree_bool(out, "after", batch->after);
  ds_tree_array(out, "tiles", DS_SCALAR_U32, batch->tiles, batch->count);
  ds_tree_blob(out, "pack", &hash, pack->length);
  ds_tree_end(out, group);
  end_message(out, start);
}
