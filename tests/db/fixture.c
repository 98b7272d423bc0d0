#include "tests/db/fixture.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#include "model/review/ds-notes.h"

void
fixture_use(Fixture *fixture, DsDatabase *database)
{
  g_assert_nonnull(database);
  g_clear_object(&fixture->database);
  fixture->database = database;
  fixture->session = DS_SESSION(database);
  fixture->recorder = DS_RECORDER(database);
}

static void
set_up(Fixture *fixture, gconstpointer data)
{
  fixture->folder = g_dir_make_tmp("drawscope #1 ?% é-XXXXXX", NULL);
  fixture->path = g_build_filename(fixture->folder, "a.drawscope", NULL);
  fixture_use(fixture, ds_database_create(fixture->path, NULL));
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
  g_clear_object(&fixture->database);
  g_autoptr(GDir) listing = g_dir_open(fixture->folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(fixture->folder, name, NULL);
    g_remove(path);
  }
  g_rmdir(fixture->folder);
  ds_buffer_clear(&fixture->stream);
  g_free(fixture->folder);
  g_free(fixture->path);
}

void
fixture_add_test(const char *name, void (*test)(Fixture *, gconstpointer))
{
  g_test_add(name, Fixture, NULL, set_up, test, tear_down);
}

gboolean
fixture_try_feed(Fixture *fixture, guint run, GError **error)
{
  DsBuffer *stream = &fixture->stream;
  gboolean stored = TRUE;
  DsWireHeader header;

  for (size_t at = 0; stored && at < stream->length; at += sizeof header + header.size) {
    memcpy(&header, stream->data + at, sizeof header);
    stored = ds_recorder_append(fixture->recorder, run, header.type,
                                stream->data + at + sizeof header, header.size, error);
  }
  ds_buffer_reset(stream);
  return stored;
}

void
fixture_feed(Fixture *fixture, guint run)
{
  g_autoptr(GError) error = NULL;
  fixture_try_feed(fixture, run, &error);
  g_assert_no_error(error);
}

guint
fixture_begin_run(Fixture *fixture)
{
  guint run = ds_recorder_begin_run(fixture->recorder, "local", NULL);
  put_introduction(&fixture->stream);
  fixture_feed(fixture, run);
  return run;
}

void
fixture_add_capture(Fixture *fixture, guint run, guint frame, guint draws)
{
  put_capture_begin(&fixture->stream, frame);
  for (guint event = 1; event <= draws; event++)
    put_draw(&fixture->stream, event, (guint8)(10 * event));
  put_capture_end(&fixture->stream, frame, FALSE);
  fixture_feed(fixture, run);
}

void
fixture_reopen(Fixture *fixture, const char *sql)
{
  g_assert_true(ds_database_close(fixture->database, NULL));
  if (sql)
    g_free(run_sql(fixture->path, sql));
  fixture_use(fixture, ds_database_open(fixture->path, NULL));
}

static int
add_row(void *data, int n_columns, char **columns, char **names)
{
  GString *text = data;
  for (int i = 0; i < n_columns; i++)
    g_string_append_printf(text, "%s%s",
                           i           ? "|"
                           : text->len ? ";"
                                       : "",
                           columns[i] ? columns[i] : "");
  return 0;
}

char *
run_sql(const char *path, const char *sql)
{
  GString *text = g_string_new(NULL);
  sqlite3 *db;

  g_assert_cmpint(sqlite3_open(path, &db), ==, SQLITE_OK);
  sqlite3_busy_timeout(db, 60000);
  if (sqlite3_exec(db, sql, add_row, text, NULL) != SQLITE_OK)
    g_string_printf(text, "error: %s", sqlite3_errmsg(db));
  sqlite3_close(db);
  return g_string_free(text, FALSE);
}

void
assert_sql(const char *path, const char *sql, const char *expected)
{
  g_autofree char *result = run_sql(path, sql);
  g_assert_cmpstr(result, ==, expected);
}

void
assert_files(const char *folder, const char *expected)
{
  g_auto(GStrv) names = g_strsplit(expected, " ", -1);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  guint count = 0;

  for (const char *name; (name = g_dir_read_name(listing)); count++)
    if (!g_strv_contains((const char *const *)names, name))
      g_error("Unexpected file %s", name);
  g_assert_cmpuint(count, ==, g_strv_length(names));
}

void
assert_sound(DsDatabase *database)
{
  g_autoptr(GPtrArray) faults = ds_database_check(database, NULL, NULL);
  g_assert_nonnull(faults);
  g_assert_cmpstr(faults->len ? faults->pdata[0] : NULL, ==, NULL);
}

void
assert_says(GError **error, const char *words)
{
  g_autofree char *pattern = g_strconcat("*", words, "*", NULL);

  g_assert_nonnull(*error);
  if (!g_pattern_match_simple(pattern, (*error)->message))
    g_error("“%s” lacks “%s”", (*error)->message, words);
  g_clear_error(error);
}

gboolean
try_add_note(DsDatabase *database, const char *text, GError **error)
{
  g_autoptr(DsNoteRecord) record = ds_note_record_new("note", "me", text, 0);

  return ds_note_store_append(DS_NOTE_STORE(database), record, error);
}

void
add_note(DsDatabase *database, const char *text)
{
  g_autoptr(GError) error = NULL;

  try_add_note(database, text, &error);
  g_assert_no_error(error);
}
