/* The encodings that the agent and the host share. */
#include "model/codec/ds-tile.h"

#include <glib.h>
#include <math.h>

static void
write_sample_tree(DsBuffer *out)
{
  static const float numbers[] = {1.5F, -2};
  DsHash hash = ds_hash("x", 1);
  size_t group = ds_tree_group(out, "root");
  ds_tree_int(out, "least", INT64_MIN);
  ds_tree_int(out, "most", INT64_MAX);
  ds_tree_float(out, "third", 1 / 3.0F);
  ds_tree_string(out, "text", "héllo");
  ds_tree_enum(out, "mode", 4, "GL_TRIANGLES");
  ds_tree_array(out, "numbers", DS_SCALAR_F32, numbers, 2);
  ds_tree_blob(out, "data", &hash, 1);
  ds_tree_missing(out, "gone", "why");
  ds_tree_end(out, group);
}

static void
test_tree_keeps_every_kind_of_value(void)
{
  DsBuffer out = {0};
  DsNode root, node;
  write_sample_tree(&out);
  DsTreeReader reader = ds_tree_reader(out.data, out.length);

  g_assert_true(ds_tree_next(&reader, &root));
  g_assert_cmpint(ds_node_get_int(&root, "least", 0), ==, INT64_MIN);
  g_assert_cmpint(ds_node_get_int(&root, "most", 0), ==, INT64_MAX);
  g_assert_cmpint(ds_node_get_int(&root, "mode", 0), ==, 4);
  g_assert_cmpint(ds_node_get_int(&root, "text", 7), ==, 7);
  g_assert_true(ds_node_has_string(&root, "text", "héllo"));
  g_assert_true(ds_node_find(&root, "third", &node));
  g_assert_cmpfloat(node.real, ==, 1 / 3.0F);
  g_assert_true(ds_node_find(&root, "numbers", &node));
  g_assert_cmpfloat(ds_scalar_read(node.scalar, node.data, 1), ==, -2);
  g_assert_true(ds_node_find(&root, "gone", &node));
  g_assert_cmpmem(node.data, node.size, "why", 3);
  g_assert_false(ds_tree_next(&reader, &node));
  g_assert_false(reader.failed);
  ds_buffer_clear(&out);
}

static void
test_tree_refuses_every_truncation(void)
{
  DsBuffer out = {0};
  DsNode node;
  write_sample_tree(&out);
  for (size_t size = 1; size < out.length; size++) {
    g_autofree void *cut = g_memdup2(out.data, size);
    DsTreeReader reader = ds_tree_reader(cut, size);
    g_assert_false(ds_tree_next(&reader, &node));
    g_assert_true(reader.failed);
  }
  ds_buffer_clear(&out);
}

static void
test_halves_keep_their_edge_values(void)
{
  static const uint16_t halves[] = {0x3c00, 0xc000, 0x0001, 0x7bff, 0xfc00, 0x7e00};
  static const double values[] = {1, -2, 0x1p-24, 65504, -INFINITY};
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
    g_assert_cmpfloat(ds_scalar_read(DS_SCALAR_F16, halves, i), ==, values[i]);
  g_assert_true(isnan(ds_scalar_read(DS_SCALAR_F16, halves, 5)));
}

static void
test_pixels_have_the_precision_of_the_device(void)
{
  DsPixelFormat rgb565 = {DS_SCALAR_U8, 4, {5, 6, 5, 0}, true, false};
  DsPixelFormat snorm = {DS_SCALAR_I8, 1, {8}, true, false};
  const uint8_t pixel[] = {132, 130, 0, 255};
  g_assert_cmpfloat(ds_pixel_format_read(&rgb565, pixel, 0), ==, 16 / 31.0);
  g_assert_cmpfloat(ds_pixel_format_read(&rgb565, pixel, 1), ==, 32 / 63.0);
  g_assert_cmpfloat(ds_pixel_format_read(&rgb565, pixel, 3), ==, 1);
  g_assert_cmpfloat(ds_pixel_format_read(&snorm, &(int8_t){-128}, 0), ==, -1);
}

static void
test_blob_detects_damage(void)
{
  uint8_t data[4096] = {1, 2, 3}, decoded[sizeof data];
  DsHash hash = ds_hash(data, sizeof data);
  for (int compress = 0; compress < 2; compress++) {
    DsBuffer out = {0};
    DsBlob blob;
    ds_blob_write(&out, &hash, data, sizeof data, compress);
    g_assert_true(ds_blob_parse(out.data, out.length, &blob));
    g_assert_cmpint(blob.encoding, ==, compress ? DS_BLOB_ZSTD : DS_BLOB_RAW);
    g_assert_true(ds_blob_decode(&blob, decoded));
    g_assert_cmpmem(decoded, blob.size, data, sizeof data);
    out.data[out.length - 8] ^= 1;
    g_assert_false(ds_blob_decode(&blob, decoded));
    ds_buffer_clear(&out);
  }
}

/* 70 by 33 has whole tiles, narrow ones, and ones of a single row. */
static void
test_tiles_restore_images_of_any_pixel_size(void)
{
  enum {
    WIDTH = 70,
    HEIGHT = 33
  };
  DsTileCodec *codec = ds_tile_codec_new();
  DsTileRect rect;

  for (size_t pixel_size = 1; pixel_size <= DS_PIXEL_MAX_SIZE; pixel_size *= 2) {
    size_t stride = WIDTH * pixel_size, size = stride * HEIGHT;
    g_autofree uint8_t *image = g_malloc(size), *restored = g_malloc0(size);
    DsBuffer pack = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
      image[i] = i % stride < DS_TILE_SIDE * pixel_size ? (uint8_t)(i % pixel_size)
                                                        : (uint8_t)g_test_rand_int();

    for (; ds_tile_rect(WIDTH, HEIGHT, count, &rect); count++)
      ds_tile_encode(codec, &pack, image + rect.y * stride + rect.x * pixel_size, stride, &rect,
                     pixel_size, (pixel_size + 3) / 4);
    g_assert_cmpuint(count, ==, 6);
    for (uint32_t i = 0; ds_tile_rect(WIDTH, HEIGHT, i, &rect); i++)
      g_assert_true(ds_tile_decode(codec, pack.data, pack.length, i,
                                   restored + rect.y * stride + rect.x * pixel_size, stride, &rect,
                                   pixel_size));
    g_assert_cmpmem(restored, size, image, size);

    g_assert_false(
        ds_tile_decode(codec, pack.data, pack.length, count, restored, stride, &rect, pixel_size));
    g_assert_false(ds_tile_decode(codec, pack.data, pack.length - 1, count - 1, restored, stride,
                                  &rect, pixel_size));
    ds_buffer_clear(&pack);
  }
  ds_tile_codec_free(codec);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/codec/tree-keeps-every-kind-of-value", test_tree_keeps_every_kind_of_value);
  g_test_add_func("/codec/tree-refuses-every-truncation", test_tree_refuses_every_truncation);
  g_test_add_func("/codec/halves-keep-their-edge-values", test_halves_keep_their_edge_values);
  g_test_add_func("/codec/pixels-have-the-precision-of-the-device",
                  test_pixels_have_the_precision_of_the_device);
  g_test_add_func("/codec/blob-detects-damage", test_blob_detects_damage);
  g_test_add_func("/codec/tiles-restore-images-of-any-pixel-size",
                  test_tiles_restore_images_of_any_pixel_size);
  return g_test_run();
}
