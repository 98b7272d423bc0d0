/* The session reader. An input is a list of changes to the file of format 1: to a cell, which
 * reaches further than changing the file's bytes does, or to those bytes. */
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <sqlite3.h>
#include <string.h>

#define MAX_CHANGES 8

typedef struct {
  uint8_t kind, column;
  uint16_t row;
  uint32_t offset;
  int64_t value;
} Change;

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
  const Change *change = sqlite3_user_data(context);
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

/* An UPDATE for each column of each table that has rows, with the choice of a row as parameter. */
static GPtrArray *
list_updates(sqlite3 *db)
{
  GPtrArray *updates = g_ptr_array_new_with_free_func(g_free);
  sqlite3_stmt *row;

  sqlite3_prepare_v2(
      db,
      "SELECT printf('UPDATE OR REPLACE %w SET \"%w\" = changed(\"%w\") WHERE \"%w\" IS "
      "(SELECT \"%w\" FROM %w LIMIT 1 OFFSET ? %% max((SELECT count(*) FROM %w), 1))', "
      "t.name, c.name, c.name, c.name, c.name, t.name, t.name) "
      "FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' ORDER BY 1",
      -1, &row, NULL);
  while (sqlite3_step(row) == SQLITE_ROW)
    g_ptr_array_add(updates, g_strdup((const char *)sqlite3_column_text(row, 0)));
  sqlite3_finalize(row);
  return updates;
}

static void
change_cells(const char *path, Change *changes, gsize count)
{
  static GPtrArray *updates;
  sqlite3_stmt *update;
  sqlite3 *db;

  sqlite3_open(path, &db);
  sqlite3_exec(db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
  if (!updates)
    updates = list_updates(db);
  for (Change *change = changes; change < changes + count; change++) {
    if (change->kind % N_KINDS == PATCH_FILE)
      continue;
    sqlite3_create_function(db, "changed", 1, SQLITE_UTF8, change, make_value, NULL, NULL);
    g_assert_cmpint(
        sqlite3_prepare_v2(db, updates->pdata[change->column % updates->len], -1, &update, NULL),
        ==, SQLITE_OK);
    sqlite3_bind_int(update, 1, change->row);
    sqlite3_step(update);
    sqlite3_finalize(update);
  }
  sqlite3_close(db);
}

static void
copy_patched(const char *from, const char *to, const Change *changes, gsize count)
{
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true(g_file_get_contents(from, &bytes, &size, NULL));
  for (gsize i = 0; i < count; i++)
    if (changes[i].kind % N_KINDS == PATCH_FILE)
      patch((guint8 *)bytes, size, &changes[i]);
  g_assert_true(
      g_file_set_contents_full(to, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  const char *path = fuzz_fresh_path();
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  gsize count = MIN(size / sizeof(Change), MAX_CHANGES);
  Change changes[MAX_CHANGES];

  memcpy(changes, data, count * sizeof(Change));
  copy_patched(FIXTURE, path, NULL, 0);
  change_cells(path, changes, count);
  copy_patched(path, path, changes, count);
  fuzz_read_session(path, g_bytes_hash(bytes));
  return 0;
}
