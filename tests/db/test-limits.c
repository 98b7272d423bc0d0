/* Sessions that are past a limit, or whose schema holds code of their own. */
#include "tests/db/fixture.h"

#include "db/review/ds-database-review.h"
#include "model/ds-call-trace.h"
#include "model/ds-image.h"

/* Empties the buffer. */
static void
reopen_with_tree(Fixture *f, const char *assignment, DsBuffer *tree)
{
  g_autoptr(GString) sql = g_string_new(assignment);

  g_string_append(sql, " x'");
  for (gsize i = 0; i < tree->length; i++)
    g_string_append_printf(sql, "%02x", tree->data[i]);
  ds_buffer_clear(tree);
  fixture_reopen(f, g_string_append_c(sql, '\'')->str);
}

static void
reopen_with_nested_state(Fixture *f, gsize levels)
{
  g_autofree size_t *marks = g_new(size_t, levels);
  DsBuffer tree = {0};

  for (gsize i = 0; i < levels; i++)
    marks[i] = ds_tree_group(&tree, "in");
  for (gsize i = levels; i-- > 0;)
    ds_tree_end(&tree, marks[i]);
  reopen_with_tree(f, "UPDATE event SET state =", &tree);
}

static void
test_image_size(Fixture *f, gconstpointer data)
{
  static const struct {
    guint width, height;
    const char *words;
  } cases[] = {{32769, 1, "32,768 pixels"}, {1, G_MAXINT, "32,768 pixels"}, {32768, 8193, "1 GiB"}};

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    DsBuffer plane = {0};
    size_t group = ds_tree_group(&plane, NULL);

    ds_tree_int(&plane, "plane", 1);
    ds_tree_resource(&plane, "resource", 1);
    ds_tree_string(&plane, "aspect", "color");
    ds_tree_int(&plane, "width", cases[i].width);
    ds_tree_int(&plane, "height", cases[i].height);
    ds_pixel_format_write(&plane, "format",
                          &(DsPixelFormat){DS_SCALAR_U8, 4, {8, 8, 8, 8}, true, false});
    ds_tree_end(&plane, group);
    reopen_with_tree(f, "UPDATE plane SET record =", &plane);

    g_autoptr(DsCapture) capture = ds_capture_load(f->session, 1, NULL);
    DsImageRef image = {.resource = 1, .sample = -1, .event = 1, .after = TRUE};
    g_assert_null(ds_image_read(capture, &image, &error));
    assert_says(&error, cases[i].words);
  }
}

static void
test_blob_size(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  guint run = fixture_begin_run(f);
  DsHash hash = put_blob(&f->stream, "small", 5);

  fixture_add_capture(f, run, 1, 1);
  fixture_reopen(f, "UPDATE blob SET size = (512 << 20) + 1");
  g_assert_null(ds_session_read_blob(f->session, &hash, &error));
  assert_says(&error, "512 MiB");
}

static void
test_events(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  fixture_reopen(f, "UPDATE event SET event = 1000001 WHERE event = 2");
  g_assert_null(ds_capture_load(f->session, 1, &error));
  assert_says(&error, "1000000 events");
}

static void
test_calls(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  fixture_reopen(f, "UPDATE capture SET calls = 20000001");
  g_autoptr(DsCapture) capture = ds_capture_load(f->session, 1, NULL);
  g_assert_null(ds_call_trace_read(capture, NULL, &error));
  assert_says(&error, "20000000 calls");
}

static void
test_calls_in_a_record(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  guint run = fixture_begin_run(f);

  put_capture_begin(&f->stream, 1);
  size_t record = record_begin(&f->stream, DS_RECORD_CALLS);
  ds_tree_int(&f->stream, "first", 1);
  ds_tree_int(&f->stream, "count", (1 << 20) + 1);
  record_end(&f->stream, record);
  g_assert_false(fixture_try_feed(f, run, &error));
  assert_says(&error, "malformed");
}

static void
test_surfaces(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  for (guint frame = 1; frame <= 1026; frame++)
    put_frame(&f->stream, frame, frame, frame, 1, 1);
  fixture_add_capture(f, run, 1027, 1);
  fixture_reopen(f, NULL);
  assert_sound(f->database);
  assert_sql(f->path,
             "SELECT count(*) FROM surface; SELECT frames FROM runs; SELECT complete FROM captures;"
             "SELECT frame, text GLOB '*1,024 surfaces*' FROM log",
             "1024;1026;1;1025|1");
}

static void
test_counters(Fixture *f, gconstpointer data)
{
  static const double values[1025];
  guint run = fixture_begin_run(f);

  for (gsize count = 1024; count <= G_N_ELEMENTS(values); count++) {
    size_t record = record_begin(&f->stream, DS_RECORD_COUNTERS);
    size_t list = ds_tree_list(&f->stream, "counters");
    for (gsize i = 0; i < count; i++)
      ds_tree_end(&f->stream, ds_tree_group(&f->stream, NULL));
    ds_tree_end(&f->stream, list);
    record_end(&f->stream, record);
  }
  size_t record = record_begin(&f->stream, DS_RECORD_FRAME);
  ds_tree_int(&f->stream, "frame", 1);
  ds_tree_double(&f->stream, "time", 1);
  ds_tree_array(&f->stream, "values", DS_SCALAR_F64, values, G_N_ELEMENTS(values));
  record_end(&f->stream, record);
  fixture_feed(f, run);
  fixture_reopen(f, NULL);
  assert_sql(f->path, "SELECT count(*) FROM counters; SELECT text GLOB '*1,024 counters*' FROM log",
             "1024;1");
}

static void
test_nesting(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  reopen_with_nested_state(f, 33);
  g_autoptr(DsValue) state = ds_session_read_state(f->session, 1, 1, NULL);
  g_assert_nonnull(state);
  reopen_with_nested_state(f, 34);
  g_assert_null(ds_session_read_state(f->session, 1, 1, &error));
  assert_says(&error, "32 levels");
}

/* Each event is 32 MiB once its links are followed. */
static void
test_repeated_links(Fixture *f, gconstpointer data)
{
  static const guint8 zeros[1 << 20];
  g_autoptr(GError) error = NULL;
  guint run = fixture_begin_run(f);
  DsBuffer tree = {0};

  ds_tree_array(&tree, NULL, DS_SCALAR_U8, zeros, sizeof zeros);
  DsHash hash = put_blob(&f->stream, tree.data, tree.length);
  ds_buffer_reset(&tree);
  size_t group = ds_tree_group(&tree, NULL);
  for (int i = 0; i < 32; i++)
    ds_tree_link(&tree, "again", &hash);
  ds_tree_end(&tree, group);
  fixture_add_capture(f, run, 1, 20);
  reopen_with_tree(f, "UPDATE event SET record =", &tree);
  g_assert_null(ds_session_read_events(f->session, 1, &error));
  assert_says(&error, "too large");
}

static void
test_no_write_runs_the_files_code(Fixture *f, gconstpointer data)
{
  g_autofree char *path = g_build_filename(f->folder, "other", NULL);
  g_autofree char *extract = g_build_filename(f->folder, "extract", NULL);

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  fixture_reopen(f, "CREATE TRIGGER a BEFORE INSERT ON note BEGIN SELECT RAISE(IGNORE); END;"
                    "CREATE TRIGGER b AFTER INSERT ON capture BEGIN DELETE FROM event; END;"
                    "CREATE INDEX mine ON event (call); CREATE TABLE own (a, b AS (a + 1));"
                    "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = "
                    "replace(sql, 'anchor TEXT', 'anchor TEXT CHECK (0)') WHERE name = 'note'");
  add_note(f->database, "added");

  g_autoptr(DsDatabase) target = g_steal_pointer(&f->database);
  fixture_use(f, ds_database_create(path, NULL));
  fixture_add_capture(f, fixture_begin_run(f), 1, 3);
  add_note(f->database, "merged");
  g_assert_true(ds_database_merge(target, f->database, NULL, NULL, NULL));
  g_assert_true(ds_database_extract(target, (guint[]){1, 2}, 2, 0, extract, NULL, NULL, NULL));

  const char *query = "SELECT text FROM notes; SELECT count(*) FROM draws";
  assert_sql(f->path, query, "added;merged;5");
  assert_sql(extract, query, "added;merged;5");
  assert_sql(extract, "SELECT name FROM sqlite_schema WHERE name IN ('a', 'b', 'mine', 'own')", "");
}

static void
test_refuses_expressions(Fixture *f, gconstpointer data)
{
  static const char *const changes[] = {
      "ALTER TABLE log ADD COLUMN huge AS (hex(zeroblob(400000000)))",
      "ALTER TABLE run ADD COLUMN extra DEFAULT 'anything'",
      "CREATE INDEX huge ON note (hex(zeroblob(400000000)) || id)",
      "CREATE INDEX huge ON note (id) WHERE hex(zeroblob(400000000)) > id",
      "CREATE UNIQUE INDEX one_each ON note (kind)",
  };
  g_autofree char *path = g_build_filename(f->folder, "changed", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_true(ds_database_save_as(f->database, path, NULL, NULL));
    assert_sql(path, changes[i], "");
    g_assert_null(ds_database_open(path, &error));
    assert_says(&error, "has been given");
    g_assert_null(ds_database_open_for_append(path, &error));
    assert_says(&error, "has been given");
  }
}

static void
test_merging_mends_a_shared_blob(Fixture *f, gconstpointer data)
{
  g_autofree char *path = g_build_filename(f->folder, "other", NULL);

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  fixture_reopen(f, "UPDATE blob SET data = zeroblob(length(data))");
  g_autoptr(DsDatabase) damaged = g_steal_pointer(&f->database);
  fixture_use(f, ds_database_create(path, NULL));
  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  g_assert_true(ds_database_merge(damaged, f->database, NULL, NULL, NULL));
  assert_sound(damaged);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/limits/image-size", test_image_size);
  fixture_add_test("/limits/blob-size", test_blob_size);
  fixture_add_test("/limits/events", test_events);
  fixture_add_test("/limits/calls", test_calls);
  fixture_add_test("/limits/calls-in-a-record", test_calls_in_a_record);
  fixture_add_test("/limits/surfaces", test_surfaces);
  fixture_add_test("/limits/counters", test_counters);
  fixture_add_test("/limits/nesting", test_nesting);
  fixture_add_test("/limits/repeated-links", test_repeated_links);
  fixture_add_test("/limits/no-write-runs-the-files-code", test_no_write_runs_the_files_code);
  fixture_add_test("/limits/refuses-expressions", test_refuses_expressions);
  fixture_add_test("/limits/merging-mends-a-shared-blob", test_merging_mends_a_shared_blob);
  return g_test_run();
}
