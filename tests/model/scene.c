#include "tests/model/scene.h"

#include <json-glib/json-glib.h>

#define MAX_IMAGES 8

static struct {
  Fixture *fixture;
  guint run, n_events, n_calls;
  GArray *blobs; /* DsBlob */
  guint32 pixels[MAX_IMAGES][SCENE_HEIGHT][SCENE_WIDTH];
} scene;

static void put_node(DsBuffer *out, const char *name, JsonNode *node);

static void
put_member(JsonObject *object, const char *name, JsonNode *node, gpointer out)
{
  put_node(out, name, node);
}

static void
put_text(DsBuffer *out, const char *name, const char *text)
{
  if (g_str_has_prefix(text, "GL_")) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    ds_tree_enum(out, name, parts[1] ? g_ascii_strtoll(parts[1], NULL, 0) : g_str_hash(text),
                 parts[0]);
  } else if (text[0] == '#' && g_ascii_isdigit(text[1])) {
    ds_tree_resource(out, name, g_ascii_strtoull(text + 1, NULL, 10));
  } else if (text[0] == '!') {
    ds_tree_missing(out, name, text + 1);
  } else if (text[0] == '@') {
    const DsBlob *blob = &g_array_index(scene.blobs, DsBlob, g_ascii_strtoull(text + 1, NULL, 10));
    ds_tree_blob(out, name, &blob->hash, blob->size);
  } else {
    ds_tree_string(out, name, text);
  }
}

static void
put_array(DsBuffer *out, const char *name, JsonArray *array)
{
  const guint count = json_array_get_length(array);
  const GType type = count ? json_node_get_value_type(json_array_get_element(array, 0)) : 0;

  if (type == G_TYPE_INT64 || type == G_TYPE_DOUBLE) {
    g_autofree float *numbers = g_new(float, count + 1);
    for (guint i = 0; i < count; i++) {
      const char *word = json_node_get_string(json_array_get_element(array, i));
      numbers[i] =
          (float)(word ? g_ascii_strtod(word, NULL) : json_array_get_double_element(array, i));
    }
    ds_tree_array(out, name, DS_SCALAR_F32, numbers, count);
    return;
  }
  size_t list = ds_tree_list(out, name);
  for (guint i = 0; i < count; i++)
    put_node(out, NULL, json_array_get_element(array, i));
  ds_tree_end(out, list);
}

static void
put_node(DsBuffer *out, const char *name, JsonNode *node)
{
  const GType type = json_node_get_value_type(node);

  if (JSON_NODE_HOLDS_OBJECT(node)) {
    size_t group = ds_tree_group(out, name);
    json_object_foreach_member(json_node_get_object(node), put_member, out);
    ds_tree_end(out, group);
  } else if (JSON_NODE_HOLDS_ARRAY(node)) {
    put_array(out, name, json_node_get_array(node));
  } else if (type == G_TYPE_STRING) {
    put_text(out, name, json_node_get_string(node));
  } else if (type == G_TYPE_BOOLEAN) {
    ds_tree_bool(out, name, json_node_get_boolean(node));
  } else if (type == G_TYPE_INT64) {
    ds_tree_int(out, name, json_node_get_int(node));
  } else {
    ds_tree_float(out, name, (float)json_node_get_double(node));
  }
}

/* A later member of the same name replaces an earlier one. */
static void
put_members(DsBuffer *out, const char *members)
{
  g_autofree char *text = g_strdelimit(g_strdup_printf("{%s}", members), "'", '"');
  g_autoptr(GError) error = NULL;
  g_autoptr(JsonNode) node = json_from_string(text, &error);

  g_assert_no_error(error);
  json_object_foreach_member(json_node_get_object(node), put_member, out);
}

#define FORMAT_MEMBERS()                                                                           \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  g_autofree char *members = g_strdup_vprintf(format, arguments);                                  \
  va_end(arguments)

DsValue *
parse_tree(const char *format, ...)
{
  FORMAT_MEMBERS();
  DsBuffer tree = {0};
  size_t group = ds_tree_group(&tree, NULL);

  put_members(&tree, members);
  ds_tree_end(&tree, group);
  g_autoptr(GBytes) bytes = g_bytes_new(tree.data, tree.length);
  ds_buffer_clear(&tree);
  return ds_value_parse(bytes, NULL, NULL, NULL);
}

void
scene_record(DsRecordType type, const char *format, ...)
{
  FORMAT_MEMBERS();
  size_t record = record_begin(&scene.fixture->stream, type);
  put_members(&scene.fixture->stream, members);
  record_end(&scene.fixture->stream, record);
}

void
scene_begin(Fixture *fixture)
{
  g_clear_pointer(&scene.blobs, g_array_unref);
  memset(&scene, 0, sizeof scene);
  scene.fixture = fixture;
  scene.run = fixture_begin_run(fixture);
  scene.blobs = g_array_new(FALSE, FALSE, sizeof(DsBlob));
  scene_record(DS_RECORD_CAPTURE_BEGIN, "'frame':2,'requested':2,'level':'draw'");
}

const char *
scene_blob(const void *data, gsize size)
{
  const DsBlob blob = {.hash = put_blob(&scene.fixture->stream, data, size), .size = size};
  g_autofree char *name = g_strdup_printf("@%u", scene.blobs->len);

  g_array_append_val(scene.blobs, blob);
  return g_intern_string(name);
}

void
scene_add_image(guint serial, const char *members, const char *aspect, const DsPixelFormat *format)
{
  g_autofree char *plane = g_strdup_printf(
      "'plane':%u,'resource':'#%u','aspect':'%s','sample':-1,'event':1,'width':%d,'height':%d",
      serial, serial, aspect, SCENE_WIDTH, SCENE_HEIGHT);

  scene_record(DS_RECORD_RESOURCE, "'serial':%u,'name':%u,'width':%d,'height':%d,%s", serial,
               10 * serial, SCENE_WIDTH, SCENE_HEIGHT, members);
  size_t record = record_begin(&scene.fixture->stream, DS_RECORD_PLANE);
  put_members(&scene.fixture->stream, plane);
  ds_pixel_format_write(&scene.fixture->stream, "format", format);
  record_end(&scene.fixture->stream, record);
}

static void
put_tiles(guint serial, guint tiles, gboolean after)
{
  DsTileCodec *codec = ds_tile_codec_new();
  DsBuffer pack = {0}, *stream = &scene.fixture->stream;
  guint32 numbers[DS_TILES_PER_PACK], count = 0;
  DsTileRect rect;

  for (guint32 tile = 0; ds_tile_rect(SCENE_WIDTH, SCENE_HEIGHT, tile, &rect); tile++) {
    if (tiles & 1U << tile) {
      ds_tile_encode(codec, &pack, (guint8 *)&scene.pixels[serial][rect.y][rect.x], SCENE_WIDTH * 4,
                     &rect, 4, 1);
      numbers[count++] = tile;
    }
  }
  DsHash hash = put_blob(stream, pack.data, pack.length);
  size_t record = record_begin(stream, DS_RECORD_TILES);
  ds_tree_int(stream, "plane", serial);
  ds_tree_int(stream, "event", scene.n_events + 1);
  ds_tree_bool(stream, "after", after);
  ds_tree_array(stream, "tiles", DS_SCALAR_U32, numbers, count);
  ds_tree_blob(stream, "pack", &hash, pack.length);
  record_end(stream, record);
  ds_buffer_clear(&pack);
  ds_tile_codec_free(codec);
}

void
scene_paint(guint serial, DsRect rect, const void *pixel)
{
  guint tiles = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = rect.x; x < rect.x + rect.width; x++) {
      if (memcmp(&scene.pixels[serial][y][x], pixel, 4) != 0)
        tiles |= 1U << (y / DS_TILE_SIDE * ds_tile_span(SCENE_WIDTH) + x / DS_TILE_SIDE);
      memcpy(&scene.pixels[serial][y][x], pixel, 4);
    }
  }
  if (tiles)
    put_tiles(serial, tiles, TRUE);
}

void
scene_snapshot(guint serial)
{
  put_tiles(serial, G_MAXUINT, FALSE);
}

void
scene_call(const char *name, const char *format, ...)
{
  FORMAT_MEMBERS();
  DsBuffer calls = {0}, *stream = &scene.fixture->stream;
  size_t list = ds_tree_list(&calls, NULL), call = ds_tree_group(&calls, NULL);

  ds_tree_string(&calls, "call", name);
  put_members(&calls, members);
  ds_tree_end(&calls, call);
  ds_tree_end(&calls, list);
  DsHash hash = put_blob(stream, calls.data, calls.length);
  ds_buffer_clear(&calls);

  size_t record = record_begin(stream, DS_RECORD_CALLS);
  ds_tree_int(stream, "first", ++scene.n_calls);
  ds_tree_int(stream, "count", 1);
  ds_tree_link(stream, "calls", &hash);
  record_end(stream, record);
}

void
scene_event(const char *kind, const char *format, ...)
{
  FORMAT_MEMBERS();
  g_autofree char *call = g_strconcat("gl_", kind, NULL);

  scene_call(call, "'arguments':{}");
  scene_record(DS_RECORD_EVENT,
               "'event':%u,'kind':'%s','call':'%s','call_index':%u,'images':'exact',%s",
               ++scene.n_events, kind, call, scene.n_calls, members);
}

DsCapture *
scene_finish(void)
{
  g_autoptr(GError) error = NULL;

  put_capture_end(&scene.fixture->stream, 2, FALSE);
  fixture_feed(scene.fixture, scene.run);
  g_clear_pointer(&scene.blobs, g_array_unref);
  DsCapture *capture = ds_capture_load(scene.fixture->session, 0, &error);
  g_assert_no_error(error);
  return capture;
}

void
assert_text(char *text, const char *expected)
{
  g_assert_cmpstr(text, ==, expected);
  g_free(text);
}

void
assert_numbers(GArray *numbers, const char *expected)
{
  GString *text = g_string_new(NULL);

  g_assert_nonnull(numbers);
  for (guint i = 0; i < numbers->len; i++)
    g_string_append_printf(text, "%s%u", i ? " " : "", g_array_index(numbers, guint, i));
  g_array_unref(numbers);
  assert_text(g_string_free(text, FALSE), expected);
}
