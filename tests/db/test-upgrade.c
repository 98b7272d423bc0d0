/* Upgrading a session. The linker lets this file add a format to the real ones. */
#include "tests/db/fixture.h"

#include "db/ds-schema.h"
#include "db/review/ds-database-review.h"

/* What a later format might do. It fails if it is run twice. */
#define STEP                                                                                       \
  "ALTER TABLE capture ADD COLUMN title TEXT; UPDATE capture SET frame = frame + 100;"             \
  "CREATE TABLE later (key TEXT); DROP VIEW runs; CREATE VIEW runs AS SELECT run, name FROM run;"

static const char *next_step;

const char *get_real_step(int from) __asm__("__real_ds_schema_get_step");
const char *get_step(int from) __asm__("__wrap_ds_schema_get_step");

const char *
get_step(int from)
{
  return get_real_step(from) ?: get_real_step(from - 1) ? next_step : NULL;
}

/* Leaves a closed session with a capture of frame 1, and returns its format, now an old one. */
static int
record_old(Fixture *f, const char *step)
{
  int version = ds_database_get_format_version(f->database);

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  g_assert_true(ds_database_close(f->database, NULL));
  assert_sql(f->path, "CREATE TRIGGER wipe AFTER UPDATE ON capture BEGIN DELETE FROM event; END",
             "");
  next_step = step;
  return version;
}

static void
assert_stored(const char *path, int version, const char *frames)
{
  g_autofree char *expected = g_strdup_printf("%d;%s", version, frames);

  assert_sql(path, "PRAGMA user_version; SELECT frame FROM capture", expected);
}

static void
assert_reads_upgraded(DsDatabase *database)
{
  g_autoptr(DsCaptureInfo) info = ds_session_get_capture(DS_SESSION(database), 1, NULL);

  g_assert_cmpuint(info->frame, ==, 101);
  assert_sound(database);
}

static void
test_viewing_upgrades_a_copy(Fixture *f, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);
  int old = record_old(f, STEP);

  fixture_use(f, ds_database_open(f->path, NULL));
  assert_reads_upgraded(f->database);
  g_assert_cmpint(ds_database_get_format_version(f->database), ==, old);
  assert_stored(f->path, old, "1");
  assert_files(f->folder, "a.drawscope");

  g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
  assert_stored(copy, old + 1, "101");
  next_step = NULL;
}

static void
test_viewing_an_unfinished_recording(Fixture *f, gconstpointer data)
{
  g_autofree char *log = g_strconcat(f->path, "-wal", NULL);

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  g_assert_true(g_file_test(log, G_FILE_TEST_EXISTS));
  next_step = STEP;
  g_autoptr(DsDatabase) viewer = ds_database_open(f->path, NULL);
  assert_reads_upgraded(viewer);
  g_assert_null(ds_database_get_warning(viewer));
  next_step = NULL;
}

static void
test_appending_upgrades_in_place(Fixture *f, gconstpointer data)
{
  int old = record_old(f, STEP);

  fixture_use(f, ds_database_open_for_append(f->path, NULL));
  fixture_add_capture(f, fixture_begin_run(f), 7, 1);
  fixture_reopen(f, NULL);
  assert_reads_upgraded(f->database);
  assert_stored(f->path, old + 1, "101;7");
  next_step = NULL;
}

static void
test_a_note_upgrades_in_place(Fixture *f, gconstpointer data)
{
  int old = record_old(f, STEP);

  fixture_use(f, ds_database_open(f->path, NULL));
  add_note(f->database, "one");
  add_note(f->database, "two");
  assert_reads_upgraded(f->database);
  assert_stored(f->path, old + 1, "101");
  assert_sql(f->path, "SELECT count(*) FROM notes", "2");
  next_step = NULL;
}

static void
test_an_old_session_merges_into_a_new(Fixture *f, gconstpointer data)
{
  g_autofree char *path = g_build_filename(f->folder, "new", NULL);
  int old = record_old(f, STEP);
  g_autoptr(DsDatabase) from = ds_database_open(f->path, NULL);

  fixture_use(f, ds_database_create(path, NULL));
  g_assert_true(ds_database_merge(f->database, from, NULL, NULL, NULL));
  assert_reads_upgraded(f->database);
  assert_stored(path, old + 1, "101");
  assert_stored(f->path, old, "1");
  next_step = NULL;
}

static void
test_a_failed_upgrade_changes_nothing(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  int old = record_old(f, STEP "DROP TABLE never_there");

  g_assert_null(ds_database_open(f->path, &error));
  assert_says(&error, "“*a.drawscope”*never_there");
  g_assert_null(ds_database_open_for_append(f->path, &error));
  assert_says(&error, "never_there");
  assert_stored(f->path, old, "1");
  assert_files(f->folder, "a.drawscope");
  next_step = NULL;
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/upgrade/viewing-upgrades-a-copy", test_viewing_upgrades_a_copy);
  fixture_add_test("/upgrade/viewing-an-unfinished-recording",
                   test_viewing_an_unfinished_recording);
  fixture_add_test("/upgrade/appending-upgrades-in-place", test_appending_upgrades_in_place);
  fixture_add_test("/upgrade/a-note-upgrades-in-place", test_a_note_upgrades_in_place);
  fixture_add_test("/upgrade/an-old-session-merges-into-a-new",
                   test_an_old_session_merges_into_a_new);
  fixture_add_test("/upgrade/a-failure-changes-nothing", test_a_failed_upgrade_changes_nothing);
  return g_test_run();
}
