#include "tests/db/records.h"

#define WIDTH 40
#define HEIGHT 8

/* What lies between a message's header and the mark of its nameless group. */
#define GROUP_HEAD_SIZE 6

static size_t
begin_message(DsBuffer *stream, DsRecordType type)
{
  ds_buffer_append(stream, &(DsWireHeader){type, 0}, sizeof(DsWireHeader));
  return stream->length;
}

static void
end_message(DsBuffer *stream, size_t start)
{
  guint32 size = (guint32)(stream->length - start);
  memcpy(stream->data + start - sizeof size, &size, sizeof size);
}

size_t
record_begin(DsBuffer *stream, DsRecordType type)
{
  begin_message(stream, type);
  return ds_tree_group(stream, NULL);
}

void
record_end(DsBuffer *stream, size_t mark)
{
  ds_tree_end(stream, mark);
  end_message(stream, mark - GROUP_HEAD_SIZE);
}

void
put_introduction(DsBuffer *stream)
{
  static const char *const ids[] = {"frame_time", "draw_calls"};

  size_t record = record_begin(stream, DS_RECORD_PROCESS);
  ds_tree_int(stream, "pid", 42);
  ds_tree_string(stream, "name", "game'); DROP TABLE run; --");
  record_end(stream, record);

  record = record_begin(stream, DS_RECORD_COUNTERS);
  size_t list = ds_tree_list(stream, "counters");
  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
    size_t counter = ds_tree_group(stream, NULL);
    ds_tree_string(stream, "id", ids[i]);
    ds_tree_end(stream, counter);
  }
  ds_tree_end(stream, list);
  record_end(stream, record);
}

void
put_frame(DsBuffer *stream, guint frame, guint surface, double time, double frame_time,
          double draws)
{
  size_t record = record_begin(stream, DS_RECORD_FRAME);
  ds_tree_int(stream, "frame", frame);
  ds_tree_int(stream, "surface", surface);
  ds_tree_double(stream, "time", time);
  ds_tree_array(stream, "values", DS_SCALAR_F64, (double[]){frame_time, draws}, 2);
  record_end(stream, record);
}

DsHash
put_blob(DsBuffer *stream, const void *data, size_t size)
{
  DsHash hash = ds_hash(data, size);
  size_t start = begin_message(stream, DS_RECORD_BLOB);
  ds_blob_write(stream, &hash, data, size, true);
  end_message(stream, start);
  return hash;
}

static DsHash
put_buffer(DsBuffer *stream, DsBuffer *buffer)
{
  DsHash hash = put_blob(stream, buffer->data, buffer->length);
  ds_buffer_clear(buffer);
  return hash;
}

void
put_goodbye(DsBuffer *stream, const char *reason)
{
  size_t record = record_begin(stream, DS_RECORD_GOODBYE);
  ds_tree_string(stream, "reason", reason);
  record_end(stream, record);
}

void
put_capture_begin(DsBuffer *stream, guint frame)
{
  size_t record = record_begin(stream, DS_RECORD_CAPTURE_BEGIN);
  ds_tree_int(stream, "frame", frame);
  ds_tree_int(stream, "requested", frame);
  ds_tree_string(stream, "level", "draw");
  record_end(stream, record);

  record = record_begin(stream, DS_RECORD_RESOURCE);
  ds_tree_int(stream, "serial", 1);
  ds_tree_string(stream, "kind", "window");
  ds_tree_int(stream, "width", WIDTH);
  ds_tree_int(stream, "height", HEIGHT);
  ds_tree_int(stream, "layers", 1);
  ds_tree_int(stream, "levels", 1);
  record_end(stream, record);

  record = record_begin(stream, DS_RECORD_PLANE);
  ds_tree_int(stream, "plane", 1);
  ds_tree_resource(stream, "resource", 1);
  ds_tree_string(stream, "aspect", "color");
  ds_tree_int(stream, "sample", -1);
  ds_tree_int(stream, "event", 1);
  ds_tree_int(stream, "width", WIDTH);
  ds_tree_int(stream, "height", HEIGHT);
  ds_pixel_format_write(stream, "format",
                        &(DsPixelFormat){DS_SCALAR_U8, 4, {8, 8, 8, 8}, true, false});
  record_end(stream, record);
}

void
put_call(DsBuffer *stream, guint number, const char *name)
{
  DsBuffer calls = {0};
  size_t list = ds_tree_list(&calls, NULL);
  size_t call = ds_tree_group(&calls, NULL);
  ds_tree_string(&calls, "call", name);
  ds_tree_end(&calls, call);
  ds_tree_end(&calls, list);
  DsHash hash = put_buffer(stream, &calls);

  size_t record = record_begin(stream, DS_RECORD_CALLS);
  ds_tree_int(stream, "first", number);
  ds_tree_int(stream, "count", 1);
  ds_tree_link(stream, "calls", &hash);
  record_end(stream, record);
}

static void
put_tiles(DsBuffer *stream, guint event, guint8 shade)
{
  static const guint16 numbers[] = {0, 1};
  guint8 pixels[HEIGHT][DS_TILE_SIDE * 4];
  DsTileCodec *codec = ds_tile_codec_new();
  DsBuffer pack = {0};
  DsTileRect rect;

  memset(pixels, shade, sizeof pixels);
  for (guint i = 0; ds_tile_rect(WIDTH, HEIGHT, i, &rect); i++)
    ds_tile_encode(codec, &pack, pixels[0], sizeof pixels[0], &rect, 4, 1);
  ds_tile_codec_free(codec);
  size_t size = pack.length;
  DsHash hash = put_buffer(stream, &pack);

  size_t record = record_begin(stream, DS_RECORD_TILES);
  ds_tree_int(stream, "plane", 1);
  ds_tree_int(stream, "event", event);
  ds_tree_bool(stream, "after", true);
  ds_tree_array(stream, "tiles", DS_SCALAR_U16, numbers, G_N_ELEMENTS(numbers));
  ds_tree_blob(stream, "pack", &hash, size);
  record_end(stream, record);
}

static DsHash
put_uniforms(DsBuffer *stream, guint8 shade)
{
  DsBuffer tree = {0};
  size_t set = ds_tree_group(&tree, NULL);
  size_t members = ds_tree_list(&tree, "members");
  size_t member = ds_tree_group(&tree, NULL);
  ds_tree_string(&tree, "name", "tint");
  ds_tree_string(&tree, "type", "vec2");
  ds_tree_array(&tree, "value", DS_SCALAR_F32, (float[]){shade, 0.1F}, 2);
  ds_tree_end(&tree, member);
  ds_tree_end(&tree, members);
  ds_tree_end(&tree, set);
  return put_buffer(stream, &tree);
}

void
put_draw(DsBuffer *stream, guint event, guint8 shade)
{
  put_call(stream, 2 * event - 1, "glUniform2f");
  put_call(stream, 2 * event, "glDrawArrays");
  put_tiles(stream, event, shade);
  DsHash uniforms = put_uniforms(stream, shade);

  size_t record = record_begin(stream, DS_RECORD_EVENT);
  ds_tree_int(stream, "event", event);
  ds_tree_string(stream, "kind", "draw");
  ds_tree_string(stream, "call", "glDrawArrays");
  ds_tree_int(stream, "call_index", 2 * event);
  size_t state = ds_tree_group(stream, "state");
  size_t constants = ds_tree_list(stream, "constants");
  ds_tree_link(stream, NULL, &uniforms);
  ds_tree_end(stream, constants);
  ds_tree_end(stream, state);
  size_t outputs = ds_tree_list(stream, "outputs");
  size_t output = ds_tree_group(stream, NULL);
  ds_tree_string(stream, "name", "color0");
  ds_tree_resource(stream, "resource", 1);
  ds_tree_string(stream, "aspect", "color");
  ds_tree_bool(stream, "written", true);
  ds_tree_end(stream, output);
  ds_tree_end(stream, outputs);
  ds_tree_string(stream, "images", "exact");
  ds_tree_int(stream, "primitives", 2);
  record_end(stream, record);
}

void
put_capture_end(DsBuffer *stream, guint frame, gboolean discard)
{
  size_t record = record_begin(stream, DS_RECORD_CAPTURE_END);
  ds_tree_int(stream, "frame", frame);
  ds_tree_int(stream, "surface", 1);
  ds_tree_bool(stream, "complete", true);
  ds_tree_bool(stream, "discard", discard);
  size_t notices = ds_tree_list(stream, "notices");
  ds_tree_string(stream, NULL, "A notice");
  ds_tree_end(stream, notices);
  record_end(stream, record);
}
