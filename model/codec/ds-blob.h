/* Bulk data, addressed by the XXH3-128 hash of its uncompressed bytes. */
#pragma once

#include "model/codec/ds-buffer.h"

#define DS_BLOB_MAX_SIZE ((size_t)512 << 20)

/* The canonical (big-endian) form of the hash. */
typedef struct {
  uint8_t bytes[16];
} DsHash;

typedef enum {
  DS_BLOB_RAW = 0,
  DS_BLOB_ZSTD = 1,
} DsBlobEncoding;

/* A blob as it travels and is stored. `data` is borrowed. */
typedef struct {
  DsHash hash;
  DsBlobEncoding encoding;
  size_t size; /* uncompressed */
  const uint8_t *data;
  size_t data_size;
} DsBlob;

DsHash ds_hash(const void *data, size_t size);

/* Appends the payload of a BLOB record. Data that does not shrink is left raw. */
void ds_blob_write(DsBuffer *out, const DsHash *hash, const void *data, size_t size, bool compress);

/* Parses the payload of a BLOB record. False if it is malformed or over the limit. */
bool ds_blob_parse(const void *payload, size_t size, DsBlob *blob);

/* Fills `out`, of blob->size bytes. False if the data is damaged or does not match its hash. */
bool ds_blob_decode(const DsBlob *blob, void *out);
