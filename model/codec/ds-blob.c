#include "model/codec/ds-blob.h"

#include <stdatomic.h>
#include <string.h>
#include <zstd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The hash, one byte of encoding, and the uncompressed size in 32 bits. */
#define ENCODING_AT sizeof(DsHash)
#define SIZE_AT (ENCODING_AT + 1)
#define HEADER_SIZE (SIZE_AT + sizeof(uint32_t))

DsHash
ds_hash(const void *data, size_t size)
{
  XXH128_canonical_t canonical;
  DsHash hash;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
  memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
  return hash;
}

void
ds_blob_write(DsBuffer *out, const DsHash *hash, const void *data, size_t size, bool compress)
{
  uint8_t *header = ds_buffer_grow(out, HEADER_SIZE + size);
  if (!header)
    return;

  uint32_t size32 = (uint32_t)size;
  memcpy(header, hash, sizeof *hash);
  memcpy(header + SIZE_AT, &size32, sizeof size32);

  size_t packed = compress ? ZSTD_compress(header + HEADER_SIZE, size, data, size, 1) : size;
  if (!ZSTD_isError(packed) && packed < size) {
    header[ENCODING_AT] = DS_BLOB_ZSTD;
    out->length -= size - packed;
  } else {
    header[ENCODING_AT] = DS_BLOB_RAW;
    if (size)
      memcpy(header + HEADER_SIZE, data, size);
  }
}

bool
ds_blob_parse(const void *payload, size_t size, DsBlob *blob)
{
  const uint8_t *bytes = payload;
  uint32_t size32;
  if (size < HEADER_SIZE || bytes[ENCODING_AT] > DS_BLOB_ZSTD)
    return false;

  memcpy(&blob->hash, bytes, sizeof blob->hash);
  memcpy(&size32, bytes + SIZE_AT, sizeof size32);
  blob->encoding = bytes[ENCODING_AT];
  blob->size = size32;
  blob->data = bytes + HEADER_SIZE;
  blob->data_size = size - HEADER_SIZE;
  return blob->size <= DS_BLOB_MAX_SIZE;
}

/* Making a context costs more than expanding a small blob, so one is kept for the next call. */
static bool
expand(const DsBlob *blob, void *out)
{
  static ZSTD_DCtx *_Atomic spare;
  ZSTD_DCtx *context = atomic_exchange(&spare, NULL);

  if (!context && !(context = ZSTD_createDCtx()))
    return false;
  size_t size = ZSTD_decompressDCtx(context, out, blob->size, blob->data, blob->data_size);
  ZSTD_freeDCtx(atomic_exchange(&spare, context));
  return size == blob->size;
}

bool
ds_blob_decode(const DsBlob *blob, void *out)
{
  if (blob->encoding == DS_BLOB_ZSTD) {
    if (!expand(blob, out))
      return false;
  } else if (blob->encoding != DS_BLOB_RAW || blob->data_size != blob->size) {
    return false;
  } else if (blob->size) {
    memcpy(out, blob->data, blob->size);
  }
  DsHash hash = ds_hash(out, blob->size);
  return memcmp(&hash, &blob->hash, sizeof hash) == 0;
}
