/* Merging copies of sessions, whatever has been done to each. */
#include <glib/gstdio.h>
#include <sqlite3.h>

#include "db/review/ds-database-review.h"
#include "model/ds-report.h"
#include "model/review/ds-notes.h"
#include "tests/db/fixture.h"

#define N_SEEDS 12
#define N_COPIES 3

/* All that a session holds, named by UUID, so that the numbers of runs and captures do not count.
 */
static const char dump_sql[] =
    "SELECT uuid, target, started, ending, frames, seconds, name, pid, hex(process), "
    "  hex(counters), withheld FROM run ORDER BY uuid;"
    "SELECT uuid, time, frame, text FROM log JOIN run USING (run) ORDER BY uuid, id;"
    "SELECT uuid, surface, s.frames FROM surface s JOIN run USING (run) ORDER BY 1, 2;"
    "SELECT uuid, surface, counter, level, position, count, sum FROM counter_summary "
    "  JOIN run USING (run) ORDER BY 1, 2, 3, 4, 5;"
    "SELECT uuid, frame, counter, value FROM counters JOIN run USING (run) ORDER BY 1, 2, 3;"
    "SELECT c.uuid, run.uuid, frame, complete, events, calls, hex(end_record), hex(thumbnail), "
    "  c.withheld FROM capture c JOIN run USING (run) WHERE number NOT NULL ORDER BY 1;"
    "SELECT uuid, event, hex(record), hex(state) FROM event JOIN capture ON id = capture_id "
    "  ORDER BY 1, 2;"
    "SELECT uuid, event, name, value FROM uniforms JOIN capture ON number = capture "
    "  ORDER BY 1, 2, 3;"
    "SELECT uuid, plane, event, hex(pack) FROM tile_row JOIN capture ON id = capture_id "
    "  WHERE number NOT NULL ORDER BY 1, 2, 3;"
    "SELECT uuid, first, hex(record) FROM call_chunk JOIN capture ON id = capture_id "
    "  WHERE number NOT NULL ORDER BY 1, 2;"
    "SELECT run.uuid, capture.uuid, topic, hex(record), fields FROM report JOIN run USING (run) "
    "  LEFT JOIN capture ON capture.id = capture_id ORDER BY 1, 2, report.id;"
    "SELECT * FROM note ORDER BY id;"
    "SELECT id, parent, text, resolved, place FROM notes;";

static char *
make_path(Fixture *fixture, const char *name, guint number)
{
  return g_strdup_printf("%s/%s-%u.drawscope", fixture->folder, name, number);
}

static void
copy_file(const char *from, const char *to)
{
  g_autofree char *data = NULL;
  gsize size = 0;

  g_assert_true(g_file_get_contents(from, &data, &size, NULL));
  g_assert_true(
      g_file_set_contents_full(to, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static guint
merge(const char *into, const char *from)
{
  g_autoptr(DsDatabase) ours = ds_database_open(into, NULL);
  g_autoptr(DsDatabase) theirs = ds_database_open(from, NULL);
  g_autoptr(GError) error = NULL;
  DsCopyTotals totals = {0};

  ds_database_merge(ours, theirs, &totals, NULL, &error);
  g_assert_no_error(error);
  assert_sound(ours);
  return totals.runs + totals.captures + totals.notes;
}

static void
add_report(Fixture *fixture, guint run, guint capture, guint value)
{
  DsBuffer buffer = {0};
  size_t mark = ds_topic_begin(&buffer, "test");

  ds_tree_int(&buffer, "value", value);
  ds_tree_string(&buffer, "source", "void main() {}");
  g_autoptr(GBytes) record = ds_topic_end(&buffer, mark);
  g_assert_true(ds_recorder_report(fixture->recorder, run, capture, record, NULL));
}

/* Records some more of a run. `draws` are those of the capture in progress, if there is one. */
static void
record_more(Fixture *fixture, GRand *random, guint run, guint *frame, guint *draws)
{
  for (int step = g_rand_int_range(random, 1, 6); step > 0; step--) {
    if (*draws == 0) {
      for (int i = g_rand_int_range(random, 1, 50); i > 0; i--, ++*frame)
        put_frame(&fixture->stream, *frame, 1, *frame / 60.0, g_rand_int_range(random, 9, 20), i);
      put_capture_begin(&fixture->stream, *frame);
    }
    put_draw(&fixture->stream, ++*draws, (guint8)g_rand_int(random));
    if (g_rand_boolean(random)) {
      put_capture_end(&fixture->stream, *frame, FALSE);
      *draws = 0;
    }
    fixture_feed(fixture, run);
    ds_recorder_log(fixture->recorder, run, "info", "stdout", "a line");

    g_autoptr(DsCaptureInfo) last = ds_session_get_capture(fixture->session, 0, NULL);
    add_report(fixture, run, g_rand_boolean(random) ? last->number : 0, g_rand_int(random));
  }
}

static DsNoteRecord *
invent_record(GRand *random, const DsNotes *notes, const char *text)
{
  const DsCaptureInfo *capture =
      notes->captures->pdata[g_rand_int_range(random, 0, (int)notes->captures->len)];
  const DsNote *note = notes->threads->len > 0
                           ? notes->threads->pdata[g_rand_int_range(random, 0, notes->threads->len)]
                           : NULL;
  g_autoptr(DsAnchor) anchor = ds_anchor_new(DS_ANCHOR_CAPTURE);

  if (note && note->replies->len > 0 && g_rand_boolean(random))
    note = note->replies->pdata[0];
  anchor->capture = g_strdup(capture->uuid);
  switch (note ? g_rand_int_range(random, 0, 5) : 0) {
  case 1:
    return ds_note_compose_reply(note, "b", text);
  case 2:
    return ds_note_compose_edit(note, "c", text);
  case 3:
    return ds_note_compose_resolution(note, "d", !note->thread->resolution);
  case 4:
    return ds_note_compose_bookmark(notes, capture->uuid, 1, g_rand_boolean(random));
  default:
    return ds_note_compose(anchor, "a", text);
  }
}

static void
annotate(DsDatabase *database, GRand *random, GPtrArray *ids)
{
  for (int i = g_rand_int_range(random, 1, 6); i > 0; i--) {
    g_autoptr(DsNotes) notes = ds_notes_read(DS_SESSION(database), NULL);
    g_autofree char *text = g_strdup_printf("text %u", g_rand_int(random));
    g_autoptr(DsNoteRecord) record = invent_record(random, notes, text);

    /* Two people may write in the same microsecond. */
    if (g_rand_int_range(random, 0, 4) == 0)
      record->created = 1000;
    g_assert_true(ds_note_store_append(DS_NOTE_STORE(database), record, NULL));
    g_ptr_array_add(ids, g_strdup(record->id));
  }
}

/* Each copy is saved at another moment of one recording, or extracted from it; and may get a run of
 * its own. `ids` gets those of the records that were added to the copies. */
static void
make_copies(Fixture *fixture, GRand *random, char **paths, GPtrArray *ids)
{
  g_autoptr(GPtrArray) shared = g_ptr_array_new_with_free_func(g_free);
  guint frame = 1, draws = 0;

  g_clear_object(&fixture->database);
  ds_database_delete(fixture->path);
  fixture_use(fixture, ds_database_create(fixture->path, NULL));
  guint run = fixture_begin_run(fixture);
  for (guint i = 0; i < N_COPIES; i++) {
    record_more(fixture, random, run, &frame, &draws);
    annotate(fixture->database, random, shared);
    if (g_rand_int_range(random, 0, 3) == 0)
      g_assert_true(ds_database_extract(fixture->database, (guint[]){1, 0}, 2,
                                        g_rand_int_range(random, 0, 2 * DS_WITHHOLD_LOG), paths[i],
                                        NULL, NULL, NULL));
    else
      g_assert_true(ds_database_save_as(fixture->database, paths[i], NULL, NULL));
  }
  for (guint i = 0; i < N_COPIES; i++) {
    fixture_use(fixture, ds_database_open_for_append(paths[i], NULL));
    draws = 0;
    if (g_rand_boolean(random))
      record_more(fixture, random, fixture_begin_run(fixture), &frame, &draws);
    annotate(fixture->database, random, ids);
    g_clear_object(&fixture->database);
  }
}

static void
test_laws(Fixture *fixture, gconstpointer data)
{
  static const guint orders[][N_COPIES] = {{0, 1, 2}, {2, 1, 0}, {1, 2, 0}};

  for (guint seed = 1; seed <= N_SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) paths = g_new0(char *, N_COPIES + 1);
    g_autofree char *result = make_path(fixture, "result", 0);
    g_autofree char *expected = NULL;

    g_test_message("seed %u", seed);
    for (guint i = 0; i < N_COPIES; i++)
      paths[i] = make_path(fixture, "copy", i);
    make_copies(fixture, random, paths, ids);

    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
      copy_file(paths[orders[i][0]], result);
      g_assert_cmpuint(merge(result, paths[orders[i][1]]), >, 0);
      g_assert_cmpuint(merge(result, paths[orders[i][2]]), >, 0);
      if (!expected)
        expected = run_sql(result, dump_sql);
      assert_sql(result, dump_sql, expected);
    }
    for (guint i = 0; i < N_COPIES; i++)
      g_assert_cmpuint(merge(result, paths[i]), ==, 0);
    g_assert_cmpuint(merge(result, result), ==, 0);
    assert_sql(result, dump_sql, expected);
    for (guint i = 0; i < ids->len; i++)
      g_assert_nonnull(strstr(expected, ids->pdata[i]));
  }
}

static char *
record_other(Fixture *fixture, guint draws)
{
  char *path = make_path(fixture, "other", draws);
  g_autoptr(DsDatabase) own = g_object_ref(fixture->database);

  fixture_use(fixture, ds_database_create(path, NULL));
  fixture_add_capture(fixture, fixture_begin_run(fixture), 7, draws);
  fixture_use(fixture, g_steal_pointer(&own));
  return path;
}

static void
test_into_a_recording(Fixture *fixture, gconstpointer data)
{
  guint run = fixture_begin_run(fixture);
  g_autofree char *path = record_other(fixture, 3);
  g_autoptr(DsDatabase) other = ds_database_open(path, NULL);
  g_autoptr(DsDatabase) viewer = ds_database_open(fixture->path, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_false(ds_database_merge(viewer, other, NULL, NULL, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_BUSY);
  g_clear_object(&viewer);

  put_capture_begin(&fixture->stream, 1);
  put_draw(&fixture->stream, 1, 5);
  fixture_feed(fixture, run);
  g_assert_true(ds_database_merge(fixture->database, other, NULL, NULL, NULL));
  put_draw(&fixture->stream, 2, 6);
  put_capture_end(&fixture->stream, 1, FALSE);
  fixture_feed(fixture, run);
  fixture_add_capture(fixture, run, 2, 1);
  fixture_reopen(fixture, NULL);
  assert_sound(fixture->database);
  assert_sql(fixture->path, "SELECT capture, run, frame, events FROM captures",
             "1|1|1|2;2|2|7|3;3|1|2|1");
}

static void
test_failure_changes_nothing(Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = record_other(fixture, 4);
  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  g_autoptr(DsDatabase) other = ds_database_open(path, NULL);
  g_autoptr(GError) error = NULL;

  fixture_add_capture(fixture, fixture_begin_run(fixture), 1, 1);
  fixture_reopen(fixture, NULL);
  g_autofree char *before = run_sql(fixture->path, dump_sql);

  g_cancellable_cancel(cancelled);
  g_assert_false(ds_database_merge(fixture->database, other, NULL, cancelled, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error(&error);

  g_free(run_sql(path, "UPDATE blob SET data = zeroblob(length(data)) WHERE hash = "
                       "(SELECT pack FROM tile_row WHERE event = 4)"));
  g_assert_false(ds_database_merge(fixture->database, other, NULL, NULL, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_DAMAGED);
  g_assert_nonnull(strstr(error->message, "other-4.drawscope"));
  assert_sql(fixture->path, dump_sql, before);
  assert_sound(fixture->database);
}

/* The copy is what a program leaves if it is killed in the middle of a large transaction. */
static void
test_interruption_is_undone(Fixture *fixture, gconstpointer data)
{
  g_autofree char *copy = make_path(fixture, "killed", 0);
  g_autofree char *journal = g_strconcat(fixture->path, "-journal", NULL);
  g_autofree char *copied_journal = g_strconcat(copy, "-journal", NULL);
  sqlite3 *db = NULL;

  fixture_add_capture(fixture, fixture_begin_run(fixture), 1, 3);
  fixture_reopen(fixture, NULL);
  sqlite3_open(fixture->path, &db);
  g_assert_cmpint(sqlite3_exec(db, "BEGIN; DELETE FROM event", NULL, NULL, NULL), ==, SQLITE_OK);
  g_assert_cmpint(sqlite3_db_cacheflush(db), ==, SQLITE_OK);
  copy_file(journal, copied_journal);
  copy_file(fixture->path, copy);
  sqlite3_close(db);

  fixture_use(fixture, ds_database_open(copy, NULL));
  assert_sound(fixture->database);
  g_assert_false(g_file_test(copied_journal, G_FILE_TEST_EXISTS));
}

static void
test_whole_copy_replaces_extract(Fixture *fixture, gconstpointer data)
{
  g_autofree char *part = make_path(fixture, "part", 0);
  guint run = fixture_begin_run(fixture);

  for (guint capture = 1; capture <= 2; capture++) {
    put_frame(&fixture->stream, capture, 1, capture, 16, 1);
    fixture_add_capture(fixture, run, capture, capture);
    add_report(fixture, run, capture, capture);
  }
  add_report(fixture, run, 0, 3);
  ds_recorder_log(fixture->recorder, run, "info", "stdout", "void main() {}");
  fixture_reopen(fixture, NULL);
  g_assert_true(ds_database_extract(fixture->database, (guint[]){2}, 1, DS_WITHHOLD_SHADERS, part,
                                    NULL, NULL, NULL));
  assert_sql(part,
             "SELECT json_extract(fields, '$.value'), instr(fields, 'main'), instr(record, "
             "CAST('main' AS BLOB)) FROM report; SELECT count(*) FROM log",
             "2|0|0;3|0|0;0");

  g_autofree char *whole = run_sql(fixture->path, dump_sql);
  g_assert_cmpuint(merge(fixture->path, part), ==, 0);
  merge(part, fixture->path);
  assert_sql(part, dump_sql, whole);
  assert_sql(part, "SELECT capture, frame FROM captures", "1|2;2|1");
}

/* If this fails, teach db/review/ds-copy-rows.c the new table or column; and if a column may hold
 * shader source, texels or vertices, how an extract withholds them. */
static void
test_knows_every_table(Fixture *fixture, gconstpointer data)
{
  fixture_reopen(fixture, NULL);
  g_autofree char *listed =
      run_sql(fixture->path, "SELECT t.name, iif(c.type = 'BLOB', c.name, '') FROM sqlite_master "
                             "AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'");
  g_auto(GStrv) rows = g_strsplit(listed, ";", -1);

  g_assert_cmpuint(g_strv_length(rows), >, 100);
  for (gsize i = 0; rows[i]; i++) {
    g_auto(GStrv) names = g_strsplit(rows[i], "|", 2);
    if (!ds_database_can_copy(names[0], *names[1] ? names[1] : NULL))
      g_test_fail_printf("merge and extract do not know %s", rows[i]);
  }
  g_assert_false(ds_database_can_copy("unheard_of", NULL));
  g_assert_false(ds_database_can_copy("event", "unheard_of"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/merge/is-commutative-and-idempotent", test_laws);
  fixture_add_test("/merge/into-a-recording", test_into_a_recording);
  fixture_add_test("/merge/a-failure-changes-nothing", test_failure_changes_nothing);
  fixture_add_test("/merge/an-interruption-is-undone", test_interruption_is_undone);
  fixture_add_test("/merge/a-whole-copy-replaces-an-extract", test_whole_copy_replaces_extract);
  fixture_add_test("/merge/knows-every-table", test_knows_every_table);
  return g_test_run();
}
