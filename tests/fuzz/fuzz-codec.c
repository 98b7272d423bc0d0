/* The decoders of trees, blobs and tiles. Whatever is encoded must also come back as it was. */
#include "tests/fuzz/fuzz.h"

#include "model/codec/ds-tile.h"
#include "model/ds-json.h"

#define MAX_EXPANDED ((size_t)1 << 20)

/* Every link leads back to the tree that holds it. */
static GBytes *
resolve(const DsHash *hash, gpointer bytes, GError **error)
{
  return g_bytes_ref(bytes);
}

static void
read_tree(const uint8_t *data, size_t size)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  g_autoptr(DsValue) value = ds_value_parse(bytes, resolve, bytes, NULL);
  g_autoptr(DsValue) twin = ds_value_parse(bytes, resolve, bytes, NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!value)
    return;
  g_autofree char *line = ds_value_to_string(value);
  g_assert_true(g_utf8_validate(line, -1, NULL));
  g_assert_true(ds_value_equal(value, twin) && ds_value_digest(value) == ds_value_digest(twin));
  ds_json_begin_array(json, NULL);
  ds_json_value(json, NULL, value);
  json_builder_end_array(json);
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  g_autofree char *text = ds_json_to_text(root, FALSE);
  g_assert_true(g_utf8_validate(text, -1, NULL));
}

static void
read_blob(const uint8_t *data, size_t size)
{
  DsBlob blob;

  if (ds_blob_parse(data, size, &blob) && blob.size <= MAX_EXPANDED) {
    g_autofree void *out = g_malloc(blob.size + 1);
    ds_blob_decode(&blob, out);
  }
}

/* Three bytes of shape, and then a pack, which also serves as pixels. */
static void
read_tiles(const uint8_t *data, size_t size)
{
  static DsTileCodec *codec;
  DsTileRect rect = {0, 0, data[0] % DS_TILE_SIDE + 1, data[1] % DS_TILE_SIDE + 1};
  size_t pixel_size = data[2] % DS_PIXEL_MAX_SIZE + 1, stride = rect.width * pixel_size;
  size_t tile_size = stride * rect.height;
  g_autofree uint8_t *pixels = g_malloc(tile_size), *decoded = g_malloc(tile_size);
  DsBuffer pack = {0};

  if (!codec)
    codec = ds_tile_codec_new();
  ds_tile_decode(codec, data + 3, size - 3, data[2] >> 6, decoded, stride, &rect, pixel_size);

  for (size_t i = 0; i < tile_size; i++)
    pixels[i] = data[3 + i % (size - 3)];
  size_t channel_size = 1 << data[0] / DS_TILE_SIDE % 3;
  ds_tile_encode(codec, &pack, pixels, stride, &rect, pixel_size,
                 pixel_size % channel_size ? 1 : channel_size);
  g_assert_true(
      ds_tile_decode(codec, pack.data, pack.length, 0, decoded, stride, &rect, pixel_size));
  g_assert_cmpmem(decoded, tile_size, pixels, tile_size);
  pack.data[data[3] % pack.length] ^= data[size - 1];
  ds_tile_decode(codec, pack.data, pack.length, 0, decoded, stride, &rect, pixel_size);
  ds_buffer_clear(&pack);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  read_tree(data, size);
  read_blob(data, size);
  if (size > 3)
    read_tiles(data, size);
  return 0;
}
