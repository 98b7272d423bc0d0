/* Captures go into a session and come back out. */
#include "tests/db/fixture.h"

static void
test_reads_back_what_was_recorded(Fixture *f, gconstpointer data)
{
  fixture_add_capture(f, fixture_begin_run(f), 7, 3);
  fixture_reopen(f, NULL);

  g_autoptr(DsCaptureInfo) info = ds_session_get_capture(f->session, 0, NULL);
  g_assert_true(info->complete && !info->live && !info->reason && !info->last_call);
  g_assert_true(g_uuid_string_is_valid(info->uuid));
  g_assert_cmpuint(info->frame, ==, 7);
  g_assert_cmpuint(info->events, ==, 3);
  g_assert_cmpuint(info->calls, ==, 6);
  g_assert_cmpstr(info->notices[0], ==, "A notice");

  g_autoptr(GPtrArray) events = ds_session_read_events(f->session, 1, NULL);
  g_assert_cmpuint(events->len, ==, 3);
  g_assert_cmpint(ds_value_get_int(events->pdata[2], "primitives", 0), ==, 2);
  g_assert_null(ds_value_lookup(events->pdata[2], "state"));

  g_autoptr(DsValue) state = ds_session_read_state(f->session, 1, 2, NULL);
  DsValue *set = ds_value_get_child(ds_value_lookup(state, "constants"), 0);
  DsValue *tint = ds_value_get_child(ds_value_lookup(set, "members"), 0);
  g_assert_cmpfloat(ds_value_get_number(ds_value_lookup(tint, "value"), 0), ==, 20);

  g_autoptr(GPtrArray) calls = ds_session_read_calls(f->session, 1, 4, G_MAXUINT, NULL);
  g_assert_cmpuint(calls->len, ==, 3);
  g_assert_cmpstr(ds_value_get_string(calls->pdata[1], "call"), ==, "glUniform2f");

  g_autoptr(GArray) tiles = ds_session_read_tiles(f->session, 1, 1, NULL);
  g_assert_cmpuint(tiles->len, ==, 3);
  const DsTileRow *row = &g_array_index(tiles, DsTileRow, 2);
  g_assert_true(row->event == 3 && row->after && row->n_tiles == 2 && row->tiles[1] == 1);
  g_autoptr(GBytes) pack = ds_session_read_blob(f->session, &row->pack, NULL);
  g_assert_cmpuint(((const guint8 *)g_bytes_get_data(pack, NULL))[2], ==, 30);
  assert_sound(f->database);

  guint width, height;
  g_autoptr(GBytes) thumbnail = ds_session_read_thumbnail(f->session, 1, &width, &height, NULL);
  g_assert_true(width == 40 && height == 8);
  g_assert_cmpmem(g_bytes_get_data(thumbnail, NULL), 4, ((guint8[]){30, 30, 30, 255}), 4);
}

static void
test_names_what_is_not_there(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  g_assert_null(ds_session_read_events(f->session, 2, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_NOT_FOUND);
  g_clear_error(&error);
  g_assert_null(ds_session_read_state(f->session, 1, 2, &error));
  g_assert_cmpstr(error->message, ==, "Capture 1 has no event 2");
}

static void
test_shares_blobs_between_captures(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  fixture_add_capture(f, run, 1, 3);
  g_autofree char *blobs = run_sql(f->path, "SELECT count(*) FROM blob");
  fixture_add_capture(f, run, 2, 3);
  assert_sql(f->path, "SELECT count(*) FROM captures", "2");
  assert_sql(f->path, "SELECT count(*) FROM blob", blobs);
}

static void
test_keeps_a_capture_that_a_crash_cut_off(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  put_capture_begin(&f->stream, 4);
  put_draw(&f->stream, 1, 10);
  put_call(&f->stream, 3, "glBufferData");
  fixture_feed(f, run);
  g_autoptr(DsCaptureInfo) arriving = ds_session_get_capture(f->session, 1, NULL);
  g_assert_true(arriving->live && !arriving->reason);

  g_assert_true(ds_recorder_end_run(f->recorder, run, "cut", NULL));
  fixture_reopen(f, NULL);
  g_autoptr(DsCaptureInfo) info = ds_session_get_capture(f->session, 1, NULL);
  g_assert_false(info->complete || info->live);
  g_assert_cmpuint(info->events, ==, 1);
  g_assert_cmpstr(info->last_call, ==, "glBufferData");
  g_assert_nonnull(strstr(info->reason, "crashed"));
  assert_sound(f->database);
}

static void
test_discarding_leaves_no_gap(Fixture *f, gconstpointer data)
{
  guint first = fixture_begin_run(f), second = fixture_begin_run(f);

  put_capture_begin(&f->stream, 9);
  fixture_feed(f, first);
  fixture_add_capture(f, second, 2, 1);
  put_capture_end(&f->stream, 9, TRUE);
  fixture_feed(f, first);
  fixture_add_capture(f, second, 3, 1);
  assert_sql(f->path, "SELECT capture, run, frame FROM captures", "1|2|2;2|2|3");
  assert_sql(f->path, "SELECT count(*) FROM plane", "2");
}

static void
test_views_answer_in_plain_sql(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  put_capture_begin(&f->stream, 1);
  put_draw(&f->stream, 1, 5);
  put_draw(&f->stream, 2, 6);
  put_draw(&f->stream, 3, 5);
  put_capture_end(&f->stream, 1, FALSE);
  fixture_feed(f, run);
  fixture_reopen(f, NULL);

  assert_sql(f->path, "SELECT count(*), sum(primitives), call FROM draws", "3|6|glDrawArrays");
  assert_sql(f->path, "PRAGMA trusted_schema = OFF; SELECT event, name, type, value FROM uniforms",
             "1|tint|vec2|[5,0.1];2|tint|vec2|[6,0.1];3|tint|vec2|[5,0.1]");
  assert_sql(f->path, "SELECT count(*) FROM uniform", "2");
  assert_sql(f->path, "SELECT name, ending FROM runs", "game'); DROP TABLE run; --|detached");
}

static void
test_notes_are_append_only(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  size_t record = record_begin(&f->stream, DS_RECORD_NOTE);
  ds_tree_string(&f->stream, "text", "Boss fight");
  ds_tree_int(&f->stream, "frame", 12);
  record_end(&f->stream, record);
  fixture_feed(f, run);
  fixture_reopen(f, NULL);

  assert_sql(f->path, "DELETE FROM note", "error: notes are append-only");
  assert_sql(f->path, "UPDATE note SET text = ''", "error: notes are append-only");
  g_autoptr(DsRunInfo) info = ds_session_get_run(f->session, 1, NULL);
  g_assert_cmpstr(ds_value_get_string(info->notes->pdata[0], "text"), ==, "Boss fight");
  g_assert_cmpint(ds_value_get_int(info->notes->pdata[0], "frame", 0), ==, 12);
}

static void
assert_refused(Fixture *f, guint run)
{
  g_autoptr(GError) error = NULL;
  g_assert_false(fixture_try_feed(f, run, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_DAMAGED);
}

static void
test_refuses_records_out_of_place(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  put_draw(&f->stream, 1, 1);
  assert_refused(f, run);
  put_capture_begin(&f->stream, 1);
  put_capture_begin(&f->stream, 1);
  assert_refused(f, run);
  put_draw(&f->stream, 5, 1);
  assert_refused(f, run);

  record_end(&f->stream, record_begin(&f->stream, 9999));
  put_draw(&f->stream, 1, 1);
  put_capture_end(&f->stream, 1, FALSE);
  fixture_feed(f, run);
  assert_sound(f->database);
}

static void
read_everything(Fixture *f)
{
  g_autoptr(GPtrArray) captures = ds_session_list_captures(f->session, NULL);
  g_autoptr(GPtrArray) runs = ds_session_list_runs(f->session, NULL);

  g_assert_true(captures && runs);
  for (guint i = 1; i <= captures->len; i++) {
    g_autoptr(GPtrArray) events = ds_session_read_events(f->session, i, NULL);
    g_autoptr(GPtrArray) calls = ds_session_read_calls(f->session, i, 1, 100, NULL);
    g_autoptr(GArray) tiles = ds_session_read_tiles(f->session, i, 1, NULL);
    g_assert_true(events && calls && tiles);
  }
}

static void
test_survives_corrupted_records(Fixture *f, gconstpointer data)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  DsWireHeader header;

  for (int round = 0; round < 150; round++) {
    guint run = ds_recorder_begin_run(f->recorder, "local", NULL);
    put_introduction(&f->stream);
    put_frame(&f->stream, 1, 1, 0.1, 1, 1);
    put_capture_begin(&f->stream, 2);
    put_draw(&f->stream, 1, (guint8)round);
    put_capture_end(&f->stream, 2, FALSE);
    for (size_t at = 0; at < f->stream.length; at += sizeof header + header.size) {
      memcpy(&header, f->stream.data + at, sizeof header);
      if (g_rand_int_range(random, 0, 5) == 0)
        f->stream
            .data[at + sizeof header + (gsize)g_rand_int_range(random, 0, (gint32)header.size)] =
            (guint8)g_rand_int(random);
    }
    fixture_try_feed(f, run, NULL);
    g_assert_true(ds_recorder_end_run(f->recorder, run, "cut", NULL));
  }
  read_everything(f);
  g_autoptr(GPtrArray) faults = ds_database_check(f->database, NULL, NULL);
  g_assert_cmpuint(faults->len, >, 0);
}

static void
test_damage_spoils_only_its_own_blob(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  fixture_reopen(f, "UPDATE blob SET data = zeroblob(length(data)) WHERE hash = (SELECT pack FROM "
                    "tile_row WHERE event = 1)");
  g_autoptr(GArray) tiles = ds_session_read_tiles(f->session, 1, 1, NULL);
  g_assert_null(ds_session_read_blob(f->session, &g_array_index(tiles, DsTileRow, 0).pack, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_DAMAGED);
  g_autoptr(GBytes) other =
      ds_session_read_blob(f->session, &g_array_index(tiles, DsTileRow, 1).pack, NULL);
  g_assert_nonnull(other);
}

static void
test_check_finds_each_kind_of_damage(Fixture *f, gconstpointer data)
{
  static const struct {
    const char *sql, *fault;
  } cases[] = {
      {"UPDATE blob SET size = size + 1 WHERE rowid = 1", "Blob * is damaged"},
      {"UPDATE blob SET size = 1 << 40 WHERE rowid = 1", "Blob * is damaged"},
      {"DELETE FROM blob WHERE rowid = 1", "Blob * is not in the session"},
      {"DELETE FROM blob WHERE hash IN (SELECT pack FROM tile_row)", "*tiles of plane 1*"},
      {"UPDATE tile_row SET tiles = x'ff000000'", "*tiles of plane 1*"},
      {"UPDATE event SET state = x'01'", "The record in row 1 *"},
      {"UPDATE capture SET begin_record = x'01'", "*“capture” is malformed"},
      {"INSERT INTO report VALUES (1, 1, NULL, 'a', 0, 1, x'01', NULL)", "*“report” is malformed"},
      {"DELETE FROM event WHERE event = 1", "Capture 1 has lost *"},
      {"UPDATE counter_chunk SET samples = '[1,2,3'", "*counter samples is malformed"},
      {"DELETE FROM frame_chunk", "Run 1 has lost counter samples"},
      {"DROP TABLE plane", "*no such table*"},
  };
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);
  guint run = fixture_begin_run(f);

  put_frame(&f->stream, 1, 1, 0.1, 1, 1);
  fixture_add_capture(f, run, 2, 2);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
    assert_sql(copy, cases[i].sql, "");
    g_autoptr(DsDatabase) damaged = ds_database_open(copy, NULL);
    g_autoptr(GPtrArray) faults = ds_database_check(damaged, NULL, NULL);
    if (faults->len == 0 || !g_pattern_match_simple(cases[i].fault, faults->pdata[0]))
      g_error("After %s: %s", cases[i].sql, faults->len ? (char *)faults->pdata[0] : "no fault");
  }
}

static void
log_signal(GString *log, guint number, DsSession *session)
{
  g_assert_true(g_main_context_is_owner(NULL));
  g_string_append_printf(log, "%s %u;",
                         g_signal_name(g_signal_get_invocation_hint(session)->signal_id), number);
}

static gpointer
record_a_run(gpointer data)
{
  Fixture *f = data;
  guint run = fixture_begin_run(f);

  for (guint frame = 1; frame <= 100; frame++)
    put_frame(&f->stream, frame, 1, frame, 1, 1);
  fixture_add_capture(f, run, 101, 2);
  ds_recorder_log(f->recorder, run, "info", "stdout", "Hello");
  ds_recorder_end_run(f->recorder, run, "exit", NULL);
  return NULL;
}

static void
test_announces_news_once_in_the_main_context(Fixture *f, gconstpointer data)
{
  static const char *const signals[] = {"run-changed", "samples-added", "capture-finished",
                                        "log-added", "run-ended"};
  g_autoptr(GString) log = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_swapped(f->session, signals[i], G_CALLBACK(log_signal), log);
  g_thread_join(g_thread_new("recorder", record_a_run, f));
  while (!strstr(log->str, "run-ended"))
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpstr(log->str, ==,
                  "run-changed 1;samples-added 1;capture-finished 1;log-added 1;run-ended 1;");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/captures/reads-back-what-was-recorded", test_reads_back_what_was_recorded);
  fixture_add_test("/captures/names-what-is-not-there", test_names_what_is_not_there);
  fixture_add_test("/captures/shares-blobs-between-captures", test_shares_blobs_between_captures);
  fixture_add_test("/captures/keeps-a-capture-that-a-crash-cut-off",
                   test_keeps_a_capture_that_a_crash_cut_off);
  fixture_add_test("/captures/discarding-leaves-no-gap", test_discarding_leaves_no_gap);
  fixture_add_test("/captures/views-answer-in-plain-sql", test_views_answer_in_plain_sql);
  fixture_add_test("/captures/notes-are-append-only", test_notes_are_append_only);
  fixture_add_test("/captures/refuses-records-out-of-place", test_refuses_records_out_of_place);
  fixture_add_test("/captures/survives-corrupted-records", test_survives_corrupted_records);
  fixture_add_test("/captures/damage-spoils-only-its-own-blob",
                   test_damage_spoils_only_its_own_blob);
  fixture_add_test("/captures/check-finds-each-kind-of-damage",
                   test_check_finds_each_kind_of_damage);
  fixture_add_test("/captures/announces-news-once-in-the-main-context",
                   test_announces_news_once_in_the_main_context);
  return g_test_run();
}
