/* Storing the records of a capture as they arrive. */
#include "db/ds-database-private.h"

#include "model/ds-thumbnail.h"

void
ds_open_capture_clear(DsOpenCapture *capture)
{
  g_free(capture->last_call);
  g_clear_pointer(&capture->uniforms, ds_uniform_index_free);
  *capture = (DsOpenCapture){0};
}

static void
give_number(DsDatabase *self, DsOpenCapture *capture)
{
  if (!capture->number)
    capture->number = (guint)ds_sql_run(&self->sql,
                                        "UPDATE capture SET number = (SELECT ifnull(max(number), "
                                        "0) + 1 FROM capture) WHERE id = ? RETURNING number",
                                        SQL_INT(capture->id));
}

/* Kept current, so that the row is right whenever the recording is cut off. */
static void
update_totals(DsDatabase *self, DsOpenCapture *capture)
{
  ds_sql_run(&self->sql,
             "UPDATE capture SET events = ?, calls = ?, bytes = ?, last_call = ? WHERE id = ?",
             SQL_INT(capture->events), SQL_INT(capture->calls), SQL_INT(capture->bytes),
             SQL_TEXT(capture->last_call), SQL_INT(capture->id));
  if (capture->number)
    ds_notifier_post_progress(self->notifier, capture->number, capture->events, capture->bytes);
}

static void
note_call(DsOpenCapture *capture, guint64 index, const DsNode *holder)
{
  DsSqlValue name = ds_text_field(holder, "call");
  if (!name.data || index < capture->last_call_index)
    return;
  g_free(capture->last_call);
  capture->last_call = g_strndup(name.data, (gsize)name.size);
  capture->last_call_index = index;
}

static void
begin_capture(DsDatabase *self, DsOpenRun *run, const DsNode *record, DsSqlValue payload)
{
  g_autofree char *uuid = g_uuid_string_random();
  run->capture = (DsOpenCapture){.uniforms = ds_uniform_index_new()};
  run->capture.id =
      ds_sql_run(&self->sql,
                 "INSERT INTO capture (uuid, run, frame, time, level, begin_record) VALUES (?, ?, "
                 "?, ?, ?, ?) RETURNING id",
                 SQL_TEXT(uuid), SQL_INT(run->number), SQL_INT(ds_node_get_int(record, "frame", 0)),
                 SQL_REAL(run->time), ds_text_field(record, "level"), payload);
}

static void
commit_capture(DsDatabase *self, DsOpenRun *run)
{
  run->unannounced = run->capture.number;
  ds_open_capture_clear(&run->capture);
  ds_database_commit(self);
}

void
ds_database_announce_capture(DsDatabase *self, guint number)
{
  g_autoptr(DsBitmap) thumbnail =
      ds_thumbnail_of_capture(DS_SESSION(self), number, DS_THUMBNAIL_SIDE, DS_THUMBNAIL_SIDE, NULL);
  gsize size = 0;
  const void *pixels = thumbnail ? g_bytes_get_data(thumbnail->pixels, &size) : NULL;
  DsHash hash = ds_hash(pixels, size);
  DsBuffer payload = {0};
  DsBlob blob;

  if (pixels)
    ds_blob_write(&payload, &hash, pixels, size, true);
  if (pixels && ds_blob_parse(payload.data, payload.length, &blob)) {
    ds_database_begin_write(self);
    ds_database_store_blob(self, &blob);
    ds_sql_run(&self->sql,
               "UPDATE capture SET thumbnail = ?, thumbnail_width = ?, thumbnail_height = ? WHERE "
               "number = ?",
               SQL_HASH(&hash), SQL_INT(thumbnail->width), SQL_INT(thumbnail->height),
               SQL_INT(number));
    ds_database_commit(self);
    ds_database_end_write(self, NULL);
  }
  ds_buffer_clear(&payload);
  ds_notifier_post(self->notifier, "capture-finished", number);
}

static void
discard_capture(DsDatabase *self, DsOpenCapture *capture)
{
  DsSqlValue id = SQL_INT(capture->id);
  ds_sql_run(&self->sql, "DELETE FROM report WHERE capture_id = ?", id);
  ds_sql_run(&self->sql, "DELETE FROM resource WHERE capture_id = ?", id);
  ds_sql_run(&self->sql, "DELETE FROM plane WHERE capture_id = ?", id);
  ds_sql_run(&self->sql, "DELETE FROM tile_row WHERE capture_id = ?", id);
  ds_sql_run(&self->sql, "DELETE FROM call_chunk WHERE capture_id = ?", id);
  ds_sql_run(&self->sql, "DELETE FROM capture WHERE id = ?", id);
  ds_open_capture_clear(capture);
}

static void
end_capture(DsDatabase *self, DsOpenRun *run, const DsNode *record, DsSqlValue payload)
{
  DsOpenCapture *capture = &run->capture;

  if (ds_node_get_int(record, "discard", 0) && capture->events == 0) {
    discard_capture(self, capture);
    return;
  }
  give_number(self, capture);
  update_totals(self, capture);
  ds_sql_run(&self->sql,
             "UPDATE capture SET frame = ifnull(?1, frame), surface = ifnull(?2, surface), level = "
             "ifnull(?3, level), "
             "complete = ?4, reason = ?5, last_call = iif(?4, NULL, ifnull(?6, last_call)), "
             "end_record = ?7 WHERE id = ?8",
             ds_int_field(record, "frame"), ds_int_field(record, "surface"),
             ds_text_field(record, "level"), SQL_INT(ds_node_get_int(record, "complete", 0) != 0),
             ds_text_field(record, "reason"), ds_text_field(record, "last_call"), payload,
             SQL_INT(capture->id));
  commit_capture(self, run);
}

void
ds_database_cut_capture(DsDatabase *self, DsOpenRun *run, const char *reason)
{
  DsOpenCapture *capture = &run->capture;
  if (!capture->id)
    return;
  give_number(self, capture);
  update_totals(self, capture);
  ds_sql_run(&self->sql, "UPDATE capture SET reason = ? WHERE id = ?", SQL_TEXT(reason),
             SQL_INT(capture->id));
  commit_capture(self, run);
}

/* Finds the last child of a list, which stays empty if there is none. */
static DsNode
last_element(DsDatabase *self, const DsNode *record, const char *name, GPtrArray *keep)
{
  DsNode list, next, last = {0};
  if (!ds_database_find(self, record, name, &list, keep) || list.type != DS_NODE_LIST)
    return last;
  DsTreeReader reader = ds_tree_reader(list.data, list.size);
  while (ds_tree_next(&reader, &next))
    last = next;
  return ds_database_follow(self, &last, keep) ? last : (DsNode){0};
}

/* Writes the record without its state to `rest`, so that listing events reads no state. */
static DsSqlValue
split_state(const DsNode *record, DsBuffer *rest, DsNode *state)
{
  DsTreeReader reader = ds_tree_reader(record->data, record->size);
  DsSqlValue bytes = SQL_NULL;
  DsNode field;

  size_t group = ds_tree_group(rest, NULL);
  for (const guint8 *start = reader.at; ds_tree_next(&reader, &field); start = reader.at) {
    if (field.name_length == strlen("state") &&
        memcmp(field.name, "state", field.name_length) == 0) {
      bytes = SQL_BLOB(start, reader.at - start);
      *state = field;
      /* So that the list of events tells which have none, without a read for each. */
      if (field.type == DS_NODE_MISSING)
        ds_buffer_append(rest, start, (gsize)(reader.at - start));
    } else {
      ds_buffer_append(rest, start, (gsize)(reader.at - start));
    }
  }
  ds_tree_end(rest, group);
  return bytes;
}

static gboolean
add_event(DsDatabase *self, DsOpenCapture *capture, const DsNode *record)
{
  g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  DsBuffer rest = {0};
  DsNode state = {0};

  if (ds_node_get_int(record, "event", 0) != (gint64)capture->events + 1 ||
      capture->events == DS_MAX_EVENTS)
    return FALSE;
  give_number(self, capture);
  if (capture->events++ == 0)
    ds_sql_run(&self->sql, "UPDATE capture SET surface = ifnull(?, 0) WHERE id = ?",
               ds_int_field(record, "surface"), SQL_INT(capture->id));

  DsSqlValue state_bytes = split_state(record, &rest, &state);
  DsNode group = last_element(self, record, "groups", keep);
  g_autofree char *uniforms = ds_database_index_uniforms(self, capture->uniforms, &state);
  if (rest.failed)
    ds_sql_check(&self->sql, SQLITE_NOMEM);
  ds_sql_run(&self->sql, "INSERT INTO event VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
             SQL_INT(capture->id), SQL_INT(capture->events), ds_text_field(record, "kind"),
             ds_text_field(record, "call"), ds_text_field(&group, "name"),
             ds_int_field(record, "program"), ds_int_field(record, "framebuffer"),
             ds_text_field(record, "topology"), ds_int_field(record, "vertices"),
             ds_int_field(record, "instances"), ds_int_field(record, "primitives"),
             ds_int_field(record, "pixels_changed"), SQL_TEXT(uniforms),
             SQL_BLOB(rest.data, rest.length), state_bytes);
  ds_buffer_clear(&rest);

  note_call(capture, (guint64)ds_node_get_int(record, "call_index", 0), record);
  update_totals(self, capture);
  return TRUE;
}

static gboolean
add_calls(DsDatabase *self, DsOpenCapture *capture, const DsNode *record, DsSqlValue payload)
{
  g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  gint64 count = ds_node_get_int(record, "count", -1);

  if (count == 0)
    return TRUE;
  if (ds_node_get_int(record, "first", 0) != (gint64)capture->calls + 1 || count < 0 ||
      count > DS_MAX_CHUNK_CALLS)
    return FALSE;
  ds_sql_run(&self->sql, "INSERT INTO call_chunk VALUES (?, ?, ?, ?)", SQL_INT(capture->id),
             SQL_INT(capture->calls + 1), SQL_INT(count), payload);
  capture->calls += (guint64)count;

  DsNode call = last_element(self, record, "calls", keep);
  note_call(capture, capture->calls, &call);
  update_totals(self, capture);
  return TRUE;
}

static gboolean
add_tiles(DsDatabase *self, DsOpenCapture *capture, const DsNode *record)
{
  guint32 numbers[DS_TILES_PER_PACK];
  DsNode tiles, pack;

  if (!ds_node_find(record, "tiles", &tiles) || tiles.type != DS_NODE_ARRAY ||
      tiles.integer > DS_TILES_PER_PACK || !ds_node_find(record, "pack", &pack) ||
      pack.type != DS_NODE_BLOB)
    return FALSE;
  for (gint64 i = 0; i < tiles.integer; i++) {
    double number = ds_scalar_read(tiles.scalar, tiles.data, (gsize)i);
    if (!(number >= 0 && number <= G_MAXUINT32))
      return FALSE;
    numbers[i] = (guint32)number;
  }
  ds_sql_run(&self->sql, "INSERT INTO tile_row VALUES (?, ?, ?, ?, ?, ?, ?)", SQL_INT(capture->id),
             SQL_INT(ds_node_get_int(record, "plane", 0)),
             SQL_INT(ds_node_get_int(record, "event", 0)),
             SQL_INT(ds_node_get_int(record, "after", 0) != 0), SQL_INT(capture->tile_rows++),
             SQL_BLOB(numbers, (gsize)tiles.integer * sizeof *numbers), SQL_HASH(&pack.hash));
  return TRUE;
}

gboolean
ds_database_add_to_capture(DsDatabase *self, DsOpenRun *run, DsRecordType type,
                           const DsNode *record, DsSqlValue payload)
{
  DsOpenCapture *capture = &run->capture;

  if ((type == DS_RECORD_CAPTURE_BEGIN) != (capture->id == 0))
    return FALSE;

  switch (type) {
  case DS_RECORD_CAPTURE_BEGIN:
    begin_capture(self, run, record, payload);
    return TRUE;
  case DS_RECORD_CAPTURE_END:
    end_capture(self, run, record, payload);
    return TRUE;
  case DS_RECORD_RESOURCE:
    ds_sql_run(&self->sql, "INSERT OR REPLACE INTO resource VALUES (?, ?, ?, ?)",
               SQL_INT(capture->id), SQL_INT(ds_node_get_int(record, "serial", 0)),
               SQL_INT(ds_node_get_int(record, "version", 0)), payload);
    return TRUE;
  case DS_RECORD_PLANE:
    ds_sql_run(&self->sql, "INSERT OR REPLACE INTO plane VALUES (?, ?, ?)", SQL_INT(capture->id),
               SQL_INT(ds_node_get_int(record, "plane", 0)), payload);
    return TRUE;
  case DS_RECORD_TILES:
    return add_tiles(self, capture, record);
  case DS_RECORD_CALLS:
    return add_calls(self, capture, record, payload);
  case DS_RECORD_EVENT:
    return add_event(self, capture, record);
  default:
    return FALSE;
  }
}
