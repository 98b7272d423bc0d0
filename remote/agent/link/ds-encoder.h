/* Turns records, blobs and tiles into the messages that are sent. */
#pragma once

#include "model/codec/ds-record.h"
#include "model/codec/ds-tile.h"
#include "remote/agent/util/ds-map.h"

/* Some tiles of one plane. */
typedef struct {
  unsigned plane, event;
  bool after;
  uint32_t width, height; /* of the plane */
  size_t pixel_size, channel_size;
  uint32_t tiles[DS_TILES_PER_PACK];
  unsigned count;
} DsTileBatch;

/* Copies the tiles out of a plane that is in GL's row order: one after another, and the right way
 * up. They take ds_tile_batch_size() bytes. */
void ds_tile_batch_gather(const DsTileBatch *batch, const uint8_t *plane, uint8_t *gathered);
size_t ds_tile_batch_size(const DsTileBatch *batch);

/* All zeroes is a new encoder. Messages are appended to `out`, which fails without memory. */
typedef struct {
  DsBuffer out, pack;
  DsTileCodec *codec;
  DsMap packs_sent;
} DsEncoder;

void ds_encode_record(DsEncoder *encoder, DsRecordType type, const void *payload, size_t size);
void ds_encode_blob(DsEncoder *encoder, const DsHash *hash, const void *data, size_t size);
void ds_encode_tiles(DsEncoder *encoder, const DsTileBatch *batch, const uint8_t *gathered);
