#include <math.h>
#include <png.h>

#include "model/ds-image-export.h"
#include "model/ds-overlay.h"
#include "model/ds-pixel-history.h"
#include "model/ds-thumbnail.h"
#include "tests/model/scene.h"

static const guint8 grey[] = {51, 51, 51, 255}, red[] = {255, 0, 0, 128}, blue[] = {0, 0, 255, 255};

#define DRAW(changed) "'pixels_changed':" #changed ",'outputs':[" COLOR(1) "]"

static DsImageRef
after(guint event)
{
  return (DsImageRef){.resource = 1, .sample = -1, .event = event, .after = TRUE};
}

/* A clear, then a red square and a blue one that overlap in 5×5 pixels, across tile borders. */
static DsCapture *
record_squares(Fixture *fixture)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window'", "color", RGBA8);
  scene_snapshot(1);
  scene_paint(1, SCENE_ALL, grey);
  scene_event("clear", DRAW(3200));
  scene_paint(1, (DsRect){25, 25, 10, 10}, red);
  scene_event("draw", DRAW(100) ",'changed_bounds':[25,25,10,10]");
  scene_paint(1, (DsRect){30, 30, 10, 10}, blue);
  scene_event("draw", DRAW(100));
  scene_event("draw", DRAW(0));
  return scene_finish();
}

static void
assert_pixel(const DsImage *image, guint x, guint y, const guint8 *expected)
{
  g_assert_nonnull(image);
  g_assert_cmpmem(image->pixels + y * image->stride + 4 * x, 4, expected, 4);
}

static void
test_reader_jumps_without_disturbing_earlier_images(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_squares(fixture);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  DsImageRef first = after(1), second = after(2), third = after(3), fourth = after(4);
  g_autoptr(DsImage) late = ds_image_reader_read(reader, &third, NULL);
  g_autoptr(DsImage) early = ds_image_reader_read(reader, &first, NULL);
  g_autoptr(DsImage) middle = ds_image_reader_read(reader, &second, NULL);

  assert_pixel(early, 33, 33, grey);
  assert_pixel(middle, 33, 33, red);
  assert_pixel(late, 33, 33, blue);
  assert_pixel(late, 79, 39, grey);
  g_assert_null(late->note);
  g_assert_cmpuint(ds_image_get_version(capture, &third), ==,
                   ds_image_get_version(capture, &fourth));
  g_assert_cmpuint(ds_image_get_version(capture, &third), !=,
                   ds_image_get_version(capture, &second));

  third.after = FALSE;
  g_autoptr(DsImage) before = ds_image_reader_read(reader, &third, NULL);
  assert_pixel(before, 33, 33, red);
}

#define LARGE_SIDE 512
#define LARGE_EVENTS 7

/* Event N repaints every Nth tile of the large image, with pixels that name it and their place. */
static guint32
large_pixel(guint event, guint x, guint y)
{
  while ((y / DS_TILE_SIDE * ds_tile_span(LARGE_SIDE) + x / DS_TILE_SIDE) % event != 0)
    event--;
  return event << 24 | y << 12 | x;
}

static void
put_large_tile(DsTileCodec *codec, DsBuffer *stream, guint event, guint32 tile,
               const DsTileRect *rect)
{
  guint32 pixels[DS_TILE_SIDE][DS_TILE_SIDE];
  DsBuffer pack = {0};

  for (guint y = 0; y < DS_TILE_SIDE; y++)
    for (guint x = 0; x < DS_TILE_SIDE; x++)
      pixels[y][x] = large_pixel(event, rect->x + x, rect->y + y);
  ds_tile_encode(codec, &pack, (guint8 *)pixels, sizeof pixels[0], rect, 4, 1);
  DsHash hash = put_blob(stream, pack.data, pack.length);
  size_t record = record_begin(stream, DS_RECORD_TILES);
  ds_tree_int(stream, "plane", 1);
  ds_tree_int(stream, "event", event);
  ds_tree_bool(stream, "after", TRUE);
  ds_tree_array(stream, "tiles", DS_SCALAR_U32, &tile, 1);
  ds_tree_blob(stream, "pack", &hash, pack.length);
  record_end(stream, record);
  ds_buffer_clear(&pack);
}

static DsCapture *
record_large_image(Fixture *fixture)
{
  DsTileCodec *codec = ds_tile_codec_new();
  DsBuffer *stream = &fixture->stream;
  DsTileRect rect;

  scene_begin(fixture);
  scene_record(DS_RECORD_RESOURCE, "'serial':1,'kind':'window'");
  size_t record = record_begin(stream, DS_RECORD_PLANE);
  ds_tree_int(stream, "plane", 1);
  ds_tree_resource(stream, "resource", 1);
  ds_tree_int(stream, "sample", -1);
  ds_tree_int(stream, "event", 1);
  ds_tree_int(stream, "width", LARGE_SIDE);
  ds_tree_int(stream, "height", LARGE_SIDE);
  ds_pixel_format_write(stream, "format", RGBA8);
  record_end(stream, record);
  for (guint event = 1; event <= LARGE_EVENTS; event++) {
    for (guint32 tile = 0; ds_tile_rect(LARGE_SIDE, LARGE_SIDE, tile, &rect); tile += event)
      put_large_tile(codec, stream, event, tile, &rect);
    scene_event("draw", DRAW(1));
  }
  ds_tile_codec_free(codec);
  return scene_finish();
}

/* Far jumps are decoded on several threads, and start from whichever kept image is nearest. */
static void
test_reader_gives_every_pixel_of_a_large_image(Fixture *fixture, gconstpointer data)
{
  static const guint events[] = {7, 1, 2, 3, 2, 6, 7, 7, 1, 4, 5, 4};
  g_autoptr(DsCapture) capture = record_large_image(fixture);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  DsImage *held[2] = {NULL};

  for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
    DsImageRef ref = after(events[i]);
    g_clear_pointer(&held[i % 2], ds_image_unref);
    held[i % 2] = ds_image_reader_read(reader, &ref, NULL);
    g_assert_nonnull(held[i % 2]);
    for (guint k = 0; k < 2 && held[k]; k++)
      for (guint at = 0; at < LARGE_SIDE * LARGE_SIDE; at++)
        g_assert_cmpuint(((const guint32 *)held[k]->pixels)[at], ==,
                         large_pixel(held[k]->ref.event, at % LARGE_SIDE, at / LARGE_SIDE));
  }
  ds_image_unref(held[0]);
  ds_image_unref(held[1]);
}

static void
test_history_lists_only_events_that_changed_the_pixel(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_squares(fixture);
  g_autoptr(GError) error = NULL;
  const DsImageRef end = after(4), middle = after(2);
  g_autoptr(GArray) corner = ds_pixel_history(capture, &end, 26, 26, NULL);
  g_autoptr(GArray) overlap = ds_pixel_history(capture, &end, 33, 33, NULL);
  g_autoptr(GArray) so_far = ds_pixel_history(capture, &middle, 33, 33, NULL);

  g_assert_cmpuint(corner->len, ==, 2);
  g_assert_cmpuint(so_far->len, ==, 2);
  g_assert_cmpuint(overlap->len, ==, 3);
  const DsPixelChange *last = &g_array_index(overlap, DsPixelChange, 2);
  g_assert_cmpuint(last->event, ==, 3);
  assert_text(ds_pixel_to_string(&last->before, RGBA8), "1, 0, 0, 0.502");
  assert_text(ds_pixel_to_string(&last->after, RGBA8), "0, 0, 1, 1");

  g_assert_null(ds_pixel_history(capture, &end, SCENE_WIDTH, 0, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_NOT_FOUND);
}

static void
test_overlays_count_changes_since_the_clear(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_squares(fixture);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  const DsImageRef third = after(3);
  g_autoptr(DsOverlay) changed = ds_overlay_new(reader, &third, DS_OVERLAY_CHANGED, NULL);
  g_autoptr(DsOverlay) counts = ds_overlay_new(reader, &third, DS_OVERLAY_CHANGE_COUNT, NULL);

  g_assert_cmpuint(changed->n_pixels, ==, 100);
  g_assert_cmpuint(changed->values[26 * SCENE_WIDTH + 26], ==, 0);
  g_assert_cmpuint(counts->n_pixels, ==, 175);
  g_assert_cmpuint(counts->values[33 * SCENE_WIDTH + 33], ==, 2);

  g_autoptr(DsValue) state =
      parse_tree("'rasterizer':{'viewport':[2,5,20,10],'scissor_box':[0,0,1,1]}");
  DsRect rect;
  g_assert_true(ds_overlay_get_viewport(state, 40, &rect));
  g_assert_cmpint(rect.y, ==, 25);
  g_assert_false(ds_overlay_get_scissor(state, 40, &rect));
}

static void
test_thumbnails_keep_shape_and_pick_out_a_change(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_squares(fixture);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  g_autoptr(DsBitmap) whole = ds_thumbnail_of_capture(fixture->session, 1, 20, 20, NULL);
  g_autoptr(DsBitmap) change = ds_thumbnail_of_change(reader, 2, 80, 40, NULL);
  const guint8 *pixels = g_bytes_get_data(change->pixels, NULL);

  g_assert_cmpuint(whole->width, ==, 20);
  g_assert_cmpuint(whole->height, ==, 10);
  g_assert_cmpuint(pixels[0], <, grey[0]);
  const gsize in_square = (change->height / 2 + 4) * change->width + change->width / 2;
  g_assert_cmpuint(pixels[4 * in_square], ==, 255);
  g_assert_null(ds_thumbnail_of_change(reader, 4, 80, 40, NULL));
}

static void
test_a_mask_has_its_alpha_for_a_thumbnail(Fixture *fixture, gconstpointer data)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'texture'", "color", RGBA8);
  scene_paint(1, (DsRect){0, 0, 8, 8}, (guint8[]){0, 0, 0, 255});
  scene_snapshot(1);
  scene_event("draw", "'inputs':[{'resource':'#1','unit':0}]");
  g_autoptr(DsCapture) capture = scene_finish();
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  const DsImageRef ref = after(1);
  g_autoptr(DsBitmap) bitmap = ds_thumbnail_of_image(reader, &ref, 80, 40, NULL);
  const guint8 *pixels = g_bytes_get_data(bitmap->pixels, NULL);

  g_assert_cmpuint(pixels[0], ==, 255);
  g_assert_cmpuint(pixels[(gsize)4 * 20], ==, 0);
}

static void
test_a_lone_float_channel_is_fitted_and_grey(void)
{
  g_autoptr(DsImage) image = ds_image_new(2, 1, FLOAT32, NULL);
  memcpy(image->pixels, (float[]){10, 500}, 2 * sizeof(float));
  g_autoptr(DsBitmap) bitmap = ds_display_convert(image, NULL);
  const guint8 expected[] = {0, 0, 0, 255, 255, 255, 255, 255};

  g_assert_cmpmem(g_bytes_get_data(bitmap->pixels, NULL), 8, expected, 8);
}

static void
test_a_damaged_blob_spoils_only_its_own_images(Fixture *fixture, gconstpointer data)
{
  g_object_unref(record_squares(fixture));
  g_autoptr(GArray) rows = ds_session_read_tiles(fixture->session, 1, 1, NULL);
  g_autoptr(GString) sql =
      g_string_new("UPDATE blob SET data = zeroblob(length(data)) WHERE hash = x'");
  for (guint i = 0; i < sizeof(DsHash); i++)
    g_string_append_printf(sql, "%02x", g_array_index(rows, DsTileRow, 3).pack.bytes[i]);
  fixture_reopen(fixture, g_string_append_c(sql, '\'')->str);

  g_autoptr(DsCapture) capture = ds_capture_load(fixture->session, 1, NULL);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  g_autoptr(GError) error = NULL;
  const DsImageRef spoiled = after(3), sound = after(2);
  g_assert_null(ds_image_reader_read(reader, &spoiled, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_DAMAGED);
  g_autoptr(DsImage) image = ds_image_reader_read(reader, &sound, NULL);
  assert_pixel(image, 33, 33, red);
}

static void
test_unread_writes_are_never_passed_off_as_exact(Fixture *fixture, gconstpointer data)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window'", "color", RGBA8);
  scene_record(DS_RECORD_PLANE, "'plane':2,'resource':'#1','aspect':'depth','sample':-1,'event':1,'"
                                "missing':'no depth readback'");
  scene_snapshot(1);
  scene_event("draw", "'images':'deferred','outputs':[" COLOR(1) "]");
  scene_paint(1, SCENE_ALL, red);
  scene_event("draw", DRAW(3200));
  scene_event("invalidate", "'outputs':[" OUTPUT("color0", "color", 1, ",'undefined':true") "]");
  scene_event("draw", "'images':'none','images_reason':'over budget','outputs':[" COLOR(1) "]");
  g_autoptr(DsCapture) capture = scene_finish();
  DsImageRef refs[] = {after(1), after(2), after(3), after(4)};
  g_autoptr(DsImage) deferred = ds_image_read(capture, &refs[0], NULL);
  g_autoptr(DsImage) exact = ds_image_read(capture, &refs[1], NULL);
  g_autoptr(DsImage) invalidated = ds_image_read(capture, &refs[2], NULL);
  g_autoptr(GArray) history = ds_pixel_history(capture, &refs[1], 0, 0, NULL);
  g_autoptr(GError) unread = NULL, missing = NULL;

  g_assert_true(deferred->stale);
  g_assert_false(exact->stale || exact->undefined);
  g_assert_true(invalidated->undefined);
  g_assert_cmpuint(g_array_index(history, DsPixelChange, 0).first_event, ==, 1);
  g_assert_null(ds_image_read(capture, &refs[3], &unread));
  g_assert_nonnull(strstr(unread->message, "over budget"));
  refs[1].aspect = DS_ASPECT_DEPTH;
  g_assert_null(ds_image_read(capture, &refs[1], &missing));
  g_assert_nonnull(strstr(missing->message, "no depth readback"));
}

static DsImage *
new_row(const DsPixelFormat *format, const void *pixels, guint width)
{
  DsImage *image = ds_image_new(width, 1, format, NULL);
  memcpy(image->pixels, pixels, image->stride);
  return image;
}

static void
assert_shown(const DsImage *image, const DsDisplay *display, const guint8 *expected)
{
  g_autoptr(DsBitmap) bitmap = ds_display_convert(image, display);
  g_assert_cmpmem(g_bytes_get_data(bitmap->pixels, NULL), g_bytes_get_size(bitmap->pixels),
                  expected, 4 * image->width);
}

static void
test_display_maps_channels_range_and_srgb(void)
{
  g_autoptr(DsImage) image = new_row(RGBA8, (guint8[]){188, 51, 0, 7}, 1);

  assert_shown(image, NULL, (guint8[]){188, 51, 0, 255});
  assert_shown(image, &(DsDisplay){.channels = DS_CHANNELS_RGBA, .white = 1},
               (guint8[]){188, 51, 0, 7});
  assert_shown(image, &(DsDisplay){.channels = DS_CHANNEL_ALPHA, .white = 1},
               (guint8[]){7, 7, 7, 255});
  assert_shown(image, &(DsDisplay){.channels = DS_CHANNELS_RGB, .white = 0.5},
               (guint8[]){255, 102, 0, 255});
  assert_shown(image,
               &(DsDisplay){.channels = DS_CHANNEL_RED, .white = 1, .transfer = DS_TRANSFER_DECODE},
               (guint8[]){128, 128, 128, 255});
}

static void
test_depth_is_fitted_without_the_far_plane(void)
{
  g_autoptr(DsImage) image = new_row(FLOAT32, (float[]){0.75F, 0.875F, 1}, 3);

  image->ref.aspect = DS_ASPECT_DEPTH;
  assert_shown(image, NULL, (guint8[]){0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255});
}

static void
test_statistics_leave_out_nan_and_infinity(void)
{
  g_autoptr(DsImage) image = new_row(FLOAT32, (float[]){-2, 6, NAN, INFINITY, 2}, 5);
  DsImageStatistics statistics;

  ds_image_get_statistics(image, 0, 0, &statistics);
  g_assert_cmpfloat(statistics.minimum[0], ==, -2);
  g_assert_cmpfloat(statistics.maximum[0], ==, 6);
  g_assert_cmpfloat(statistics.mean[0], ==, 2);
  g_assert_cmpuint(statistics.n_nan + 10 * statistics.n_infinite, ==, 11);
  g_assert_cmpuint(statistics.bins[0][0] + statistics.bins[0][128] + statistics.bins[0][255], ==,
                   3);
}

/* The values of a large image are looked up in tables, and those of a small one worked out. */
static void
test_large_half_float_images_agree_with_small_ones(void)
{
  const DsPixelFormat format = {DS_SCALAR_F16, 4, {16, 16, 16, 16}, false, false};
  const guint16 pixels[] = {0x3800, 0x4400, 0xbc00, 0x3c00, 0x7e00, 0x7c00, 0x2e66, 0x3c00};
  g_autoptr(DsImage) small = new_row(&format, pixels, 2),
                     large = ds_image_new(256, 256, &format, NULL);
  DsImageStatistics few, many;

  for (gsize at = 0; at < 256 * large->stride; at += sizeof pixels)
    memcpy(large->pixels + at, pixels, sizeof pixels);
  assert_shown(small, NULL, (guint8[]){188, 255, 0, 255, 0, 255, 89, 255});
  g_autoptr(DsBitmap) shown = ds_display_convert(large, NULL);
  assert_shown(small, NULL, g_bytes_get_data(shown->pixels, NULL));

  ds_image_get_statistics(small, 0, 0, &few);
  ds_image_get_statistics(large, 0, 0, &many);
  g_assert_cmpmem(few.mean, sizeof few.mean, many.mean, sizeof many.mean);
  g_assert_cmpfloat(many.low, ==, -1);
  g_assert_cmpfloat(many.high, ==, 4);
  g_assert_cmpuint(many.n_nan, ==, 256 * 128);
}

static void
test_exports_keep_the_stored_values(void)
{
  const guint8 bytes[] = {200, 100, 50, 0, 1, 2, 3, 4};
  const float floats[] = {-1.5F, 1e20F};
  g_autoptr(DsImage) color = new_row(RGBA8, bytes, 2), depth = new_row(FLOAT32, floats, 2);
  g_autoptr(GBytes) png = ds_image_encode_png(color, NULL), exr = ds_image_encode_exr(depth, NULL);
  png_image decoded = {.version = PNG_IMAGE_VERSION};
  guint8 pixels[sizeof bytes];

  g_assert_true(png_image_begin_read_from_memory(&decoded, g_bytes_get_data(png, NULL),
                                                 g_bytes_get_size(png)));
  g_assert_cmpuint(decoded.format, ==, PNG_FORMAT_RGBA);
  g_assert_true(png_image_finish_read(&decoded, NULL, pixels, 0, NULL));
  g_assert_cmpmem(pixels, sizeof pixels, bytes, sizeof bytes);

  gsize size;
  const guint8 *file = g_bytes_get_data(exr, &size);
  g_assert_cmpmem(file, 4, "\x76\x2f\x31\x01", 4);
  g_assert_cmpmem(file + size - sizeof floats, sizeof floats, floats, sizeof floats);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/images/reader-jumps-without-disturbing-earlier-images",
                   test_reader_jumps_without_disturbing_earlier_images);
  fixture_add_test("/images/reader-gives-every-pixel-of-a-large-image",
                   test_reader_gives_every_pixel_of_a_large_image);
  fixture_add_test("/images/history-lists-only-events-that-changed-the-pixel",
                   test_history_lists_only_events_that_changed_the_pixel);
  fixture_add_test("/images/overlays-count-changes-since-the-clear",
                   test_overlays_count_changes_since_the_clear);
  fixture_add_test("/images/thumbnails-keep-shape-and-pick-out-a-change",
                   test_thumbnails_keep_shape_and_pick_out_a_change);
  fixture_add_test("/images/a-mask-has-its-alpha-for-a-thumbnail",
                   test_a_mask_has_its_alpha_for_a_thumbnail);
  g_test_add_func("/images/a-lone-float-channel-is-fitted-and-grey",
                  test_a_lone_float_channel_is_fitted_and_grey);
  fixture_add_test("/images/a-damaged-blob-spoils-only-its-own-images",
                   test_a_damaged_blob_spoils_only_its_own_images);
  fixture_add_test("/images/unread-writes-are-never-passed-off-as-exact",
                   test_unread_writes_are_never_passed_off_as_exact);
  g_test_add_func("/images/display-maps-channels-range-and-srgb",
                  test_display_maps_channels_range_and_srgb);
  g_test_add_func("/images/depth-is-fitted-without-the-far-plane",
                  test_depth_is_fitted_without_the_far_plane);
  g_test_add_func("/images/statistics-leave-out-nan-and-infinity",
                  test_statistics_leave_out_nan_and_infinity);
  g_test_add_func("/images/large-half-float-images-agree-with-small-ones",
                  test_large_half_float_images_agree_with_small_ones);
  g_test_add_func("/images/exports-keep-the-stored-values", test_exports_keep_the_stored_values);
  return g_test_run();
}
