/* The decoders of trees, blobs and tiles. Whatever is encoded must also come back as it was. */
#include "tests/fuzz/fuzz.h"

#include "model/codec/kernels/ds-kernels.h"
#include "model/ds-json.h"

#define MAX_EXPANDED ((size_t)1 << 20)
#define MAX_TREE_SIZE 32768

/* Every link leads back to the tree that holds it. */
static GBytes *
resolve(const DsHash *hash, gpointer bytes, GError **error)
{
  return g_bytes_ref(bytes);
}

/* Such links multiply until the allowance is spent, so it is a small one. */
static DsValue *
parse(GBytes *bytes)
{
  return ds_value_parse_within(bytes, resolve, bytes, &(gint64){MAX_TREE_SIZE}, NULL);
}

static void
read_tree(const uint8_t *data, size_t size)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  g_autoptr(DsValue) value = parse(bytes);
  g_autoptr(DsValue) twin = parse(bytes);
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

typedef struct {
  DsTileRect rect;
  size_t pixel_size, stride, size;
} Shape;

/* Every set of kernels that this processor runs. They work inside one structure, where ASan sees no
 * overflow, so each is held to the results of the first. */
static DsTileCodec *codecs[4];
static size_t n_codecs;

static void
make_codecs(void)
{
  const DsKernels *sets[] = {ds_portable_kernels(), ds_sse2_kernels(), ds_avx2_kernels(),
                             ds_neon_kernels()};

  for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
    if (sets[i])
      codecs[n_codecs++] = ds_tile_codec_new_with(sets[i]);
}

/* NULL if the pack is refused. */
static uint8_t *
decode(const uint8_t *pack, size_t size, unsigned slot, const Shape *shape)
{
  g_autofree uint8_t *first = NULL;
  bool first_is_sound = false;

  for (size_t i = 0; i < n_codecs; i++) {
    g_autofree uint8_t *pixels = g_malloc0(shape->size);
    bool sound = ds_tile_decode(codecs[i], pack, size, slot, pixels, shape->stride, &shape->rect,
                                shape->pixel_size);
    if (i == 0) {
      first = g_steal_pointer(&pixels);
      first_is_sound = sound;
    } else {
      g_assert_true(sound == first_is_sound);
      g_assert_cmpmem(pixels, shape->size, first, shape->size);
    }
  }
  return first_is_sound ? g_steal_pointer(&first) : NULL;
}

/* Three bytes of shape, and then a pack, which also serves as pixels. */
static void
read_tiles(const uint8_t *data, size_t size)
{
  Shape shape = {.rect = {0, 0, data[0] % DS_TILE_SIDE + 1, data[1] % DS_TILE_SIDE + 1},
                 .pixel_size = data[2] % DS_PIXEL_MAX_SIZE + 1};
  size_t channel_size = 1 << data[0] / DS_TILE_SIDE % 3;
  DsBuffer pack = {0};

  shape.stride = shape.rect.width * shape.pixel_size;
  shape.size = shape.stride * shape.rect.height;
  if (!n_codecs)
    make_codecs();
  g_free(decode(data + 3, size - 3, data[2] >> 6, &shape));

  g_autofree uint8_t *pixels = g_malloc(shape.size);
  for (size_t i = 0; i < shape.size; i++)
    pixels[i] = data[3 + i % (size - 3)];
  ds_tile_encode(codecs[data[1] / DS_TILE_SIDE % n_codecs], &pack, pixels, shape.stride,
                 &shape.rect, shape.pixel_size, shape.pixel_size % channel_size ? 1 : channel_size);
  g_autofree uint8_t *decoded = decode(pack.data, pack.length, 0, &shape);
  g_assert_cmpmem(decoded, shape.size, pixels, shape.size);
  pack.data[data[3] % pack.length] ^= data[size - 1];
  g_free(decode(pack.data, pack.length, 0, &shape));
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
