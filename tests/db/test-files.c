/* A session as a file: opening, crashing, saving, and files that are not what they seem. */
#include "tests/db/fixture.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#include "db/ds-database-private.h"
#include "db/review/ds-database-review.h"

#define NOBODY 65534

static void
assert_refused(const char *path, DsError code, const char *words)
{
  DsDatabase *(*const ways[])(const char *, GError **) = {ds_database_open,
                                                          ds_database_open_for_append};

  for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(ways[i](path, &error));
    g_assert_error(error, DS_ERROR, (int)code);
    g_assert_nonnull(strstr(error->message, words));
  }
}

/* Through another process, since closing a descriptor here would drop SQLite's locks. */
static char *
copy_file(const Fixture *f, const char *from, const char *to)
{
  g_autofree char *source = g_build_filename(f->folder, from, NULL);
  char *copy = g_build_filename(f->folder, to, NULL);
  g_autoptr(GSubprocess) cp = g_subprocess_new(0, NULL, "cp", source, copy, NULL);
  g_assert_true(g_subprocess_wait_check(cp, NULL, NULL));
  return copy;
}

static guint
count_captures(const char *path)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(DsDatabase) database = ds_database_open(path, &error);
  g_assert_no_error(error);
  g_assert_null(strstr(ds_database_get_warning(database) ?: "", "being written"));
  assert_sound(database);
  g_autoptr(GPtrArray) captures = ds_session_list_captures(DS_SESSION(database), NULL);
  return captures->len;
}

static void
test_closing_leaves_one_plain_file(Fixture *f, gconstpointer data)
{
  g_assert_true(ds_database_is_empty(f->database));
  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  g_assert_false(ds_database_is_empty(f->database));
  assert_sql(f->path, "PRAGMA journal_mode", "wal");
  g_assert_true(ds_database_close(f->database, NULL));
  assert_files(f->folder, "a.drawscope");
  assert_sql(f->path, "PRAGMA journal_mode; PRAGMA application_id; PRAGMA user_version",
             "delete;1148346743;1");
  g_assert_null(ds_session_list_runs(f->session, NULL));
}

static void
test_viewing_never_writes(Fixture *f, gconstpointer data)
{
  GStatBuf before, after;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  ds_database_close(f->database, NULL);
  g_stat(f->path, &before);
  fixture_use(f, ds_database_open(f->path, NULL));
  assert_sound(f->database);
  g_assert_cmpuint(ds_recorder_begin_run(f->recorder, "local", NULL), ==, 0);
  assert_files(f->folder, "a.drawscope");
  ds_database_close(f->database, NULL);
  g_stat(f->path, &after);
  g_assert_true(before.st_mtim.tv_sec == after.st_mtim.tv_sec &&
                before.st_mtim.tv_nsec == after.st_mtim.tv_nsec);
}

static void
test_names_why_a_file_will_not_open(Fixture *f, gconstpointer data)
{
  g_autofree char *other = g_build_filename(f->folder, "other", NULL);

  assert_refused(other, DS_ERROR_NOT_FOUND, "No such file");
  assert_refused(f->folder, DS_ERROR_NOT_A_SESSION, "not a Drawscope session");
  g_file_set_contents(other, "", -1, NULL);
  assert_refused(other, DS_ERROR_NOT_A_SESSION, "not a Drawscope session");
  assert_sql(other, "CREATE TABLE run (run); PRAGMA user_version = 1", "");
  assert_refused(other, DS_ERROR_NOT_A_SESSION, "not a Drawscope session");
  g_file_set_contents(other, "Some text that is long enough to be looked at", -1, NULL);
  assert_refused(other, DS_ERROR_NOT_A_SESSION, "not a Drawscope session");

  ds_database_close(f->database, NULL);
  assert_sql(f->path, "PRAGMA user_version = 2", "");
  assert_refused(f->path, DS_ERROR_TOO_NEW, "newer version");
  assert_sql(f->path, "PRAGMA user_version = 1", "");
  g_assert_cmpint(truncate(f->path, 9000), ==, 0);
  assert_refused(f->path, DS_ERROR_DAMAGED, "is damaged");
}

static void
test_appending_continues_the_numbers(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  g_assert_null(ds_database_open_for_append(f->path, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_BUSY);
  ds_database_close(f->database, NULL);
  g_assert_null(ds_database_create(f->path, NULL));

  fixture_use(f, ds_database_open_for_append(f->path, NULL));
  fixture_add_capture(f, fixture_begin_run(f), 5, 1);
  assert_sql(f->path, "SELECT capture, run, frame FROM captures", "1|1|1;2|2|5");
}

static void
test_runs_no_trigger_or_view_of_the_file(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;

  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  ds_database_close(f->database, NULL);
  assert_sql(f->path, "CREATE TRIGGER wipe AFTER INSERT ON run BEGIN DELETE FROM capture; END", "");
  fixture_use(f, ds_database_open_for_append(f->path, NULL));
  fixture_begin_run(f);
  fixture_reopen(f, "DROP TABLE plane; CREATE VIEW plane AS WITH RECURSIVE endless (n) AS "
                    "(SELECT 1 UNION ALL SELECT n + 1 FROM endless) SELECT 1 AS capture_id, n AS "
                    "plane, x'' AS record FROM endless");
  assert_sql(f->path, "SELECT count(*) FROM capture", "1");
  g_assert_null(ds_session_read_planes(f->session, 1, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_DAMAGED);
}

/* Copies taken in mid-recording are what a crash leaves behind. */
static void
test_opens_what_a_crash_leaves(Fixture *f, gconstpointer data)
{
  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  g_autofree char *alone = copy_file(f, "a.drawscope", "alone");
  g_autofree char *crashed = copy_file(f, "a.drawscope", "crashed");
  g_free(copy_file(f, "a.drawscope-wal", "crashed-wal"));
  ds_database_close(f->database, NULL);

  /* Permissions mean nothing to root. */
  g_chmod(alone, 0444);
  g_chmod(crashed, 0444);
  g_autofree char *log = g_strconcat(crashed, "-wal", NULL);
  g_chmod(log, 0444);
  g_chmod(f->path, 0444);
  g_chmod(f->folder, 0555);
  gboolean root = geteuid() == 0;
  g_assert_true(!root || seteuid(NOBODY) == 0);
  g_assert_cmpuint(count_captures(f->path), ==, 1);
  g_assert_cmpuint(count_captures(crashed), ==, 1);
  g_assert_cmpuint(count_captures(alone), ==, 0);
  g_assert_true(!root || seteuid(0) == 0);
  g_chmod(f->folder, 0700);
  g_chmod(crashed, 0644);
  g_chmod(log, 0644);

  g_assert_cmpuint(count_captures(alone), ==, 0);
  assert_files(f->folder, "a.drawscope alone crashed crashed-wal");
  g_assert_true(ds_database_move(crashed, alone, NULL));
  assert_files(f->folder, "a.drawscope alone");
  g_assert_cmpuint(count_captures(alone), ==, 1);
}

static void
add_noise(Fixture *f, guint32 seed)
{
  static guint32 noise[1 << 16];
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  for (gsize i = 0; i < G_N_ELEMENTS(noise); i++)
    noise[i] = g_rand_int(random);
  put_blob(&f->stream, noise, sizeof noise);
}

static gpointer
keep_recording(gpointer data)
{
  for (guint frame = 2; frame <= 30; frame++) {
    add_noise(data, frame);
    fixture_add_capture(data, 1, frame, 2);
  }
  return NULL;
}

static void
test_saves_a_copy_while_recording(Fixture *f, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);

  fixture_add_capture(f, fixture_begin_run(f), 1, 2);
  GThread *recorder = g_thread_new("recorder", keep_recording, f);
  for (guint seen = 0; seen < 30;) {
    g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
    guint saved = count_captures(copy);
    g_assert_cmpuint(saved, >=, MAX(seen, 1));
    seen = saved;
  }
  g_thread_join(recorder);
  g_assert_true(ds_database_save_as(f->database, f->path, NULL, NULL));
  ds_database_close(f->database, NULL);
  assert_files(f->folder, "a.drawscope copy");
  assert_sql(copy, "PRAGMA journal_mode", "delete");
}

static void
limit_file_size(rlim_t bytes)
{
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = MIN(bytes, limit.rlim_max);
  g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &limit), ==, 0);
}

static void
test_a_failed_save_leaves_the_old_file(Fixture *f, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autofree char *contents = NULL;

  add_noise(f, 1);
  fixture_add_capture(f, fixture_begin_run(f), 1, 1);
  g_file_set_contents(copy, "precious", -1, NULL);
  g_cancellable_cancel(cancellable);
  g_assert_false(ds_database_save_as(f->database, copy, cancellable, NULL));
  limit_file_size(100000);
  gboolean saved = ds_database_save_as(f->database, copy, NULL, NULL);
  limit_file_size(RLIM_INFINITY);
  g_assert_false(saved);

  ds_database_close(f->database, NULL);
  g_file_get_contents(copy, &contents, NULL, NULL);
  g_assert_cmpstr(contents, ==, "precious");
  assert_files(f->folder, "a.drawscope copy");
}

static void
test_a_full_disk_keeps_finished_captures(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  guint run = fixture_begin_run(f), finished = 0;

  limit_file_size(2 << 20);
  do {
    put_capture_begin(&f->stream, finished + 1);
    add_noise(f, finished);
    put_draw(&f->stream, 1, 1);
    put_capture_end(&f->stream, finished + 1, FALSE);
  } while (fixture_try_feed(f, run, &error) && ++finished);
  gboolean closed = ds_database_close(f->database, NULL);
  limit_file_size(RLIM_INFINITY);

  g_assert_error(error, DS_ERROR, DS_ERROR_FAILED);
  g_assert_false(closed);
  g_assert_cmpuint(finished, >, 0);
  g_assert_cmpuint(count_captures(f->path), >=, finished);
}

/* The capture outgrows SQLite's cache, so reading makes it write. */
static void
test_a_disk_that_fills_during_a_read(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  fixture_add_capture(f, run, 1, 1);
  put_capture_begin(&f->stream, 2);
  put_draw(&f->stream, 1, 1);
  for (guint32 seed = 0; seed < 16; seed++)
    add_noise(f, seed);
  fixture_feed(f, run);
  limit_file_size(1);
  g_autoptr(GPtrArray) faults = ds_database_check(f->database, NULL, NULL);
  limit_file_size(RLIM_INFINITY);

  put_draw(&f->stream, 2, 2);
  put_capture_end(&f->stream, 2, FALSE);
  g_autoptr(GError) error = NULL;
  if (!fixture_try_feed(f, run, &error))
    assert_says(&error, "Cannot*The recording ends there");
  ds_database_close(f->database, NULL);
  g_assert_cmpuint(count_captures(f->path), >=, 1);
}

static void
test_a_failed_recording_takes_notes(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  fixture_add_capture(f, run, 1, 1);
  g_assert_true(ds_database_can_record(f->database));
  limit_file_size(1);
  gboolean ended = ds_recorder_end_run(f->recorder, run, "exit", NULL);
  limit_file_size(RLIM_INFINITY);
  g_assert_false(ended || ds_database_can_record(f->database));

  add_note(f->database, "there is room again");
  assert_sql(f->path, "SELECT text FROM notes", "there is room again");
}

static guint64
count_summarized(Fixture *f)
{
  g_autoptr(GError) error = NULL;
  DsSummary buckets[100], total = {0};

  ds_session_summarize(f->session, &(DsSeries){1, 1, 0}, 0, 100, buckets, 100, &error);
  g_assert_no_error(error);
  for (gsize i = 0; i < G_N_ELEMENTS(buckets); i++)
    ds_summary_merge(&total, &buckets[i]);
  return total.count;
}

/* The first chunk is graphed when it is full, and is then cut back to what was committed. */
static void
test_graphs_show_what_a_failed_recording_kept(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  for (guint frame = 1; frame <= 70; frame++) {
    put_frame(&f->stream, frame, 1, frame, 1, 1);
    if (frame == 10)
      fixture_add_capture(f, run, frame, 1);
  }
  fixture_feed(f, run);
  g_assert_cmpuint(count_summarized(f), ==, 70);
  limit_file_size(1);
  gboolean ended = ds_recorder_end_run(f->recorder, run, "exit", NULL);
  limit_file_size(RLIM_INFINITY);
  g_assert_false(ended);

  g_autoptr(DsRunInfo) info = ds_session_get_run(f->session, run, NULL);
  g_assert_cmpuint(info->frames, >=, 10);
  g_assert_cmpuint(count_summarized(f), ==, info->frames);
}

static void
test_a_recording_with_no_room_becomes_its_copy(Fixture *f, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);
  guint run = fixture_begin_run(f);

  fixture_add_capture(f, run, 1, 1);
  g_assert_true(ds_recorder_end_run(f->recorder, run, "exit", NULL));
  limit_file_size(1);
  gboolean added = try_add_note(f->database, "refused", NULL);
  limit_file_size(RLIM_INFINITY);
  g_assert_false(added);

  g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
  g_assert_true(ds_database_follow_copy(f->database, copy, TRUE, NULL));
  add_note(f->database, "safe");
  assert_sql(copy, "SELECT text FROM notes; SELECT count(*) FROM captures", "safe;1");
  assert_sql(f->path, "SELECT count(*) FROM notes", "0");
  g_assert_false(ds_database_can_record(f->database));
  g_assert_true(ds_database_close(f->database, NULL));
}

static void
test_only_abandoned_drafts_are_deleted(Fixture *f, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(f->folder, "copy", NULL);
  g_autofree char *draft = NULL;
  int fd = ds_draft_open(f->folder, &draft);

  g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
  g_assert_true(g_file_test(draft, G_FILE_TEST_EXISTS));
  close(fd);
  g_assert_true(ds_database_save_as(f->database, copy, NULL, NULL));
  ds_database_close(f->database, NULL);
  assert_files(f->folder, "a.drawscope copy");
}

/* The file is copied before the log is folded into it, and the log after it has begun again. */
static void
test_a_torn_copy_says_what_is_missing(Fixture *f, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  guint run = fixture_begin_run(f);
  g_autofree char *torn = copy_file(f, "a.drawscope", "torn");

  add_noise(f, 1);
  fixture_add_capture(f, run, 1, 2);
  g_free(run_sql(f->path, "PRAGMA wal_checkpoint(TRUNCATE)"));
  add_noise(f, 2);
  fixture_add_capture(f, run, 2, 3);
  g_free(copy_file(f, "a.drawscope-wal", "torn-wal"));

  g_autoptr(DsDatabase) copy = ds_database_open(torn, &error);
  const char *warning = copy ? ds_database_get_warning(copy) : error->message;
  g_assert_nonnull(warning);
  g_assert_nonnull(strstr(warning, "lacks the part that was being written"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  (void)signal(SIGXFSZ, SIG_IGN);
  fixture_add_test("/files/closing-leaves-one-plain-file", test_closing_leaves_one_plain_file);
  fixture_add_test("/files/viewing-never-writes", test_viewing_never_writes);
  fixture_add_test("/files/names-why-a-file-will-not-open", test_names_why_a_file_will_not_open);
  fixture_add_test("/files/appending-continues-the-numbers", test_appending_continues_the_numbers);
  fixture_add_test("/files/runs-no-trigger-or-view-of-the-file",
                   test_runs_no_trigger_or_view_of_the_file);
  fixture_add_test("/files/opens-what-a-crash-leaves", test_opens_what_a_crash_leaves);
  fixture_add_test("/files/saves-a-copy-while-recording", test_saves_a_copy_while_recording);
  fixture_add_test("/files/a-failed-save-leaves-the-old-file",
                   test_a_failed_save_leaves_the_old_file);
  fixture_add_test("/files/a-full-disk-keeps-finished-captures",
                   test_a_full_disk_keeps_finished_captures);
  fixture_add_test("/files/a-disk-that-fills-during-a-read", test_a_disk_that_fills_during_a_read);
  fixture_add_test("/files/graphs-show-what-a-failed-recording-kept",
                   test_graphs_show_what_a_failed_recording_kept);
  fixture_add_test("/files/a-failed-recording-takes-notes", test_a_failed_recording_takes_notes);
  fixture_add_test("/files/a-recording-with-no-room-becomes-its-copy",
                   test_a_recording_with_no_room_becomes_its_copy);
  fixture_add_test("/files/only-abandoned-drafts-are-deleted",
                   test_only_abandoned_drafts_are_deleted);
  fixture_add_test("/files/a-torn-copy-says-what-is-missing",
                   test_a_torn_copy_says_what_is_missing);
  return g_test_run();
}
