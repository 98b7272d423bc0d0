/* The session reader. An input chooses a sound session and a command to run on it, and lists
 * changes: to a cell, which reaches further than changing the file's bytes does, or to those bytes.
 */
#include "tests/fuzz/reading.h"

#include <glob.h>
#include <sqlite3.h>
#include <string.h>

#define MAX_CHANGES 7

static const char add_notes[] =
    "INSERT INTO note (id, created, kind, author, text, parent, capture_uuid, event, anchor) "
    "SELECT column1, column2, column3, 'Fuzz', 'Text', column4, (SELECT uuid FROM capture), 2, "
    "'on=event&event=2&view-level=1&capture=' || (SELECT uuid FROM capture) "
    "FROM (VALUES ('a', 1, 'note', NULL), "
    "('b', 2, 'reply', 'a'), ('c', 3, 'edit', 'b'), ('d', 4, 'resolve', 'a'), "
    "('e', 5, 'bookmark', NULL))";

typedef struct {
  uint8_t kind, column;
  uint16_t row;
  uint32_t offset;
  int64_t value;
} Change;

typedef struct {
  uint32_t original, command;
  Change changes[MAX_CHANGES];
} Input;

/* A sound session in memory, where changes are made and then rolled back. */
typedef struct {
  sqlite3 *db;
  GPtrArray *updates;
} Original;

typedef enum {
  SET_NULL,
  SET_INTEGER,
  SET_SMALL,
  SET_REAL,
  PATCH_CELL,
  CUT_CELL,
  PATCH_FILE,
  N_KINDS
} Kind;

static void
patch(guint8 *bytes, gsize size, const Change *change)
{
  gsize at = size ? change->offset % size : 0;
  if (size)
    memcpy(bytes + at, &change->value, MIN(size - at, 1U << change->kind / N_KINDS % 4));
}

static void
make_value(sqlite3_context *context, int count, sqlite3_value **old)
{
  const Change *change = sqlite3_value_pointer(old[1], "change");
  gboolean is_text = sqlite3_value_type(*old) == SQLITE_TEXT;
  const void *blob = sqlite3_value_blob(*old);
  int size = sqlite3_value_bytes(*old);
  g_autofree guint8 *bytes = g_memdup2(blob, (gsize)size);
  Kind kind = change->kind % N_KINDS;
  double real;

  memcpy(&real, &change->value, sizeof real);
  if (kind == PATCH_CELL)
    patch(bytes, (gsize)size, change);
  else if (kind == CUT_CELL)
    size = (int)(change->offset % (size + 1U));

  if (kind == SET_INTEGER || kind == SET_SMALL)
    sqlite3_result_int64(context, kind == SET_SMALL ? (int8_t)change->value : change->value);
  else if (kind == SET_REAL)
    sqlite3_result_double(context, real);
  else if (kind != SET_NULL && is_text)
    sqlite3_result_text(context, (const char *)bytes, size, SQLITE_TRANSIENT);
  else if (kind != SET_NULL)
    sqlite3_result_blob(context, bytes, size, SQLITE_TRANSIENT);
}

/* An UPDATE for each column of each table that has rows. Its parameters are a change and a row. */
static GPtrArray *
list_updates(sqlite3 *db)
{
  GPtrArray *updates = g_ptr_array_new();
  sqlite3_stmt *row, *update;

  sqlite3_prepare_v2(
      db,
      "SELECT printf('UPDATE OR REPLACE %w SET \"%w\" = changed(\"%w\", ?) WHERE \"%w\" IS "
      "(SELECT \"%w\" FROM %w LIMIT 1 OFFSET ? %% max((SELECT count(*) FROM %w), 1))', "
      "t.name, c.name, c.name, c.name, c.name, t.name, t.name) "
      "FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' "
      "AND t.name IN (SELECT name FROM dbstat WHERE ncell) ORDER BY 1",
      -1, &row, NULL);
  while (sqlite3_step(row) == SQLITE_ROW) {
    const char *text = (const char *)sqlite3_column_text(row, 0);
    g_assert_cmpint(sqlite3_prepare_v2(db, text, -1, &update, NULL), ==, SQLITE_OK);
    g_ptr_array_add(updates, update);
  }
  sqlite3_finalize(row);
  g_assert_cmpuint(updates->len, >, 0);
  return updates;
}

static void
add_original(GArray *originals, const char *path)
{
  Original original;
  sqlite3 *file;

  sqlite3_open_v2(path, &file, SQLITE_OPEN_READONLY, NULL);
  sqlite3_open(":memory:", &original.db);
  sqlite3_backup *copy = sqlite3_backup_init(original.db, "main", file, "main");
  g_assert_cmpint(sqlite3_backup_step(copy, -1), ==, SQLITE_DONE);
  sqlite3_backup_finish(copy);
  sqlite3_close(file);

  sqlite3_db_config(original.db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  g_assert_cmpint(sqlite3_exec(original.db, add_notes, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_create_function(original.db, "changed", 2, SQLITE_UTF8, NULL, make_value, NULL, NULL);
  original.updates = list_updates(original.db);
  g_array_append_val(originals, original);
}

/* The file of format 1, and a recording of each seed of fuzz-stream. */
static GArray *
load_originals(void)
{
  GArray *originals = g_array_new(FALSE, FALSE, sizeof(Original));
  glob_t seeds;

  add_original(originals, FIXTURE);
  g_assert_cmpint(glob(SEEDS "/*", 0, NULL, &seeds), ==, 0);
  for (gsize i = 0; i < seeds.gl_pathc; i++) {
    g_autoptr(GFile) file = g_file_new_for_path(seeds.gl_pathv[i]);
    g_autoptr(GBytes) stream = g_file_load_bytes(file, NULL, NULL, NULL);
    g_autoptr(DsDatabase) database = fuzz_record_session(stream);

    g_assert_true(ds_database_close(database, NULL));
    add_original(originals, ds_database_get_path(database));
  }
  globfree(&seeds);
  return originals;
}

static DsDatabase *
open_changed(const Original *original, Change *changes, gsize count)
{
  gboolean only_cells = TRUE;
  sqlite3_int64 size;

  sqlite3_exec(original->db, "BEGIN", NULL, NULL, NULL);
  for (Change *change = changes; change < changes + count; change++) {
    sqlite3_stmt *update = original->updates->pdata[change->column % original->updates->len];

    sqlite3_bind_pointer(update, 1, change, "change", NULL);
    sqlite3_bind_int(update, 2, change->row);
    if (change->kind % N_KINDS == PATCH_FILE)
      only_cells = FALSE;
    else
      sqlite3_step(update);
    sqlite3_reset(update);
  }
  guint8 *bytes = sqlite3_serialize(original->db, "main", &size, 0);
  g_assert_cmpint(sqlite3_exec(original->db, "ROLLBACK", NULL, NULL, NULL), ==, SQLITE_OK);

  for (gsize i = 0; i < count; i++)
    if (changes[i].kind % N_KINDS == PATCH_FILE)
      patch(bytes, (gsize)size, &changes[i]);
  DsDatabase *database = fuzz_open_session(bytes, (gsize)size, only_cells);
  sqlite3_free(bytes);
  return database;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static GArray *originals;
  Input input;

  if (!originals)
    originals = load_originals();
  if (size < offsetof(Input, changes) || size > sizeof input)
    return 0;
  memcpy(&input, data, size);

  g_autoptr(DsDatabase) database =
      open_changed(&g_array_index(originals, Original, input.original % originals->len),
                   input.changes, (size - offsetof(Input, changes)) / sizeof(Change));
  if (database)
    fuzz_read_session(database, input.command);
  return 0;
}
