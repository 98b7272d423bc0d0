/* Notes: their places, their threads, and getting them safely onto the disk. */
#include <glib/gstdio.h>

#include "db/review/ds-database-review.h"
#include "model/ds-capture.h"
#include "model/review/ds-review.h"
#include "tests/db/fixture.h"

#define WRITERS 4
#define NOTES_EACH 10

/* Takes `record`. */
static gboolean
try_add(DsDatabase *database, DsNoteRecord *record, GError **error)
{
  g_autoptr(DsNoteRecord) owned = record;
  return ds_note_store_append(DS_NOTE_STORE(database), owned, error);
}

static void
add(DsDatabase *database, DsNoteRecord *record)
{
  g_autoptr(GError) error = NULL;
  try_add(database, record, &error);
  g_assert_no_error(error);
}

static DsNoteRecord *
on_session(const char *text)
{
  g_autoptr(DsAnchor) anchor = ds_anchor_new(DS_ANCHOR_SESSION);
  return ds_note_compose(anchor, "author", text);
}

static void
record_and_view(Fixture *fixture)
{
  fixture_add_capture(fixture, fixture_begin_run(fixture), 1, 3);
  fixture_reopen(fixture, NULL);
}

static void
test_references(void)
{
  g_autoptr(DsAnchor) anchor = ds_anchor_new(DS_ANCHOR_CONSTANT);
  g_autofree char *path = NULL;

  anchor->capture = g_strdup("c");
  anchor->event = 7;
  anchor->constant = g_strdup("lights[2].цвет&x=1");
  anchor->view = (DsView){DS_VIEW_RESOURCE, "depth", 3, 9, TRUE, DS_ASPECT_STENCIL, 2, 5, -1, TRUE};
  anchor->area = (DsRect){0, 4, 1, 1};
  anchor->from = anchor->to = 0.1 + 0.2;
  ds_anchor_set_look_number(anchor, "image.zoom", 1.0 / 3);

  g_autofree char *text = ds_reference_format("/a b/c?d#é%\xff.drawscope", anchor);
  g_autoptr(DsAnchor) parsed = ds_reference_parse(text, &path, NULL);
  g_assert_true(g_str_is_ascii(text) && !strpbrk(text, " #"));
  g_assert_cmpstr(path, ==, "/a b/c?d#é%\xff.drawscope");
  g_assert_cmpstr(parsed->constant, ==, anchor->constant);
  g_assert_cmpmem(&parsed->area, sizeof(DsRect), &anchor->area, sizeof(DsRect));
  g_assert_cmpint(parsed->view.sample, ==, -1);
  g_assert_cmpint(parsed->view.aspect, ==, DS_ASPECT_STENCIL);
  g_assert_cmpstr(parsed->view.output, ==, "depth");
  g_assert_cmpfloat(parsed->to, ==, 0.1 + 0.2);
  g_assert_cmpfloat(ds_anchor_get_look_number(parsed, "image.zoom", 0), ==, 1.0 / 3);

  static const char *const malformed[] = {
      "",
      "https://example.org/?on=session",
      "drawscope://host/a?on=session",
      "drawscope:///a",
      "drawscope:///a?",
      "drawscope:///a?on=moon",
      "drawscope:///a?on=event&capture=c",
      "drawscope:///a?on=event&capture=c&event=-1",
      "drawscope:///a?on=pixel&capture=c&event=1&x=99999999999&width=1&height=1",
      "drawscope:///a?on=time&run=r&to=nan",
      "drawscope:///a?on=session&constant=%ff",
      "drawscope:///a?on=session&view-output=much-too-long-for-an-output",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(malformed); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(ds_reference_parse(malformed[i], NULL, &error));
    g_assert_error(error, DS_ERROR, DS_ERROR_INVALID);
  }
}

static void
test_last_word_stands(Fixture *fixture, gconstpointer data)
{
  DsNoteRecord *first = on_session("first");

  record_and_view(fixture);
  first->created += 365 * G_TIME_SPAN_DAY; /* its author's clock is ahead */
  add(fixture->database, first);
  for (int step = 0; step < 3; step++) {
    g_autoptr(DsNotes) notes = ds_notes_read(fixture->session, NULL);
    const DsNote *note = notes->threads->pdata[0];

    add(fixture->database, ds_note_compose_edit(note, "editor", step < 2 ? "second" : "third"));
    add(fixture->database, ds_note_compose_resolution(note, "editor", !note->resolution));
  }

  g_autoptr(DsNotes) notes = ds_notes_read(fixture->session, NULL);
  const DsNote *note = notes->threads->pdata[0];
  g_assert_cmpstr(note->text, ==, "third");
  g_assert_cmpuint(note->versions->len, ==, 4);
  g_assert_cmpstr(((DsNoteRecord *)note->versions->pdata[0])->text, ==, "first");
  g_assert_nonnull(note->resolution);
  assert_sql(fixture->path, "SELECT author, text, resolved, place FROM notes",
             "author|third|1|session");
  assert_files(fixture->folder, "a.drawscope");
}

static void
test_strange_records(Fixture *fixture, gconstpointer data)
{
  fixture_reopen(fixture, "INSERT INTO note (id, created, kind, text, parent, anchor) VALUES "
                          "('a', 1, 'note', 'one', NULL, 'on=moon'), "
                          "('b', 2, 'reply', 'two', 'nobody', NULL), "
                          "('c', -9e18, 'reply', x'ff', 'c', NULL), "
                          "('d', 9e18, 'future', 'four', 'a', NULL), "
                          "('e', 5, 'edit', 'five', 'e', NULL), "
                          "('f', 6, 'program', 'six', NULL, NULL)");
  g_autoptr(DsNotes) notes = ds_notes_read(fixture->session, NULL);

  g_assert_cmpuint(notes->threads->len, ==, 4);
  for (guint i = 0; i < notes->threads->len; i++) {
    const DsNote *thread = notes->threads->pdata[i];
    g_autofree char *place = ds_notes_describe_place(notes, thread);
    g_autofree char *time = ds_note_format_time(thread->created, FALSE);

    g_assert_cmpstr(place, ==, "Whole session");
    g_assert_true(g_utf8_validate(thread->text, -1, NULL) && time);
  }
}

static gpointer
write_notes(gpointer path)
{
  g_autoptr(DsDatabase) database = ds_database_open(path, NULL);

  for (int i = 0; i < NOTES_EACH; i++)
    add(database, on_session("one of many"));
  return NULL;
}

static void
test_many_writers(Fixture *fixture, gconstpointer data)
{
  GThread *threads[WRITERS];

  record_and_view(fixture);
  for (int i = 0; i < WRITERS; i++)
    threads[i] = g_thread_new("writer", write_notes, fixture->path);
  for (int i = 0; i < WRITERS; i++)
    g_thread_join(threads[i]);

  g_autoptr(DsNotes) notes = ds_notes_read(fixture->session, NULL);
  g_assert_cmpuint(notes->threads->len, ==, (guint64)WRITERS * NOTES_EACH);
  assert_sound(fixture->database);
}

static void
test_beside_a_recorder(Fixture *fixture, gconstpointer data)
{
  guint run = fixture_begin_run(fixture);
  g_autoptr(DsDatabase) viewer = ds_database_open(fixture->path, NULL);

  add(viewer, on_session("from the viewer"));
  fixture_add_capture(fixture, run, 1, 2);
  add(fixture->database, on_session("from the recorder"));
  assert_sql(fixture->path, "SELECT text FROM notes", "from the viewer;from the recorder");
  g_clear_object(&viewer);
  fixture_reopen(fixture, NULL);
  assert_sound(fixture->database);
}

static void
test_way_out(Fixture *fixture, gconstpointer data)
{
  g_autofree char *moved = g_build_filename(fixture->folder, "moved.drawscope", NULL);
  g_autofree char *copy = g_build_filename(fixture->folder, "copy.drawscope", NULL);
  g_autoptr(GError) error = NULL;

  record_and_view(fixture);
  g_assert_cmpint(g_rename(fixture->path, moved), ==, 0);
  g_object_unref(ds_database_create(fixture->path, NULL));
  g_assert_false(try_add(fixture->database, on_session("astray"), &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_NOT_FOUND);

  g_assert_true(ds_database_save_as(fixture->database, copy, NULL, NULL));
  g_assert_true(ds_database_follow_copy(fixture->database, copy, FALSE, NULL));
  add(fixture->database, on_session("safe"));
  assert_sql(copy, "SELECT text FROM notes; SELECT events FROM captures", "safe;3");
  assert_sql(fixture->path, "SELECT count(*) FROM note", "0");
  assert_sql(moved, "SELECT count(*) FROM note", "0");
}

static void
test_saved_recording(Fixture *fixture, gconstpointer data)
{
  g_autofree char *copy = g_build_filename(fixture->folder, "copy.drawscope", NULL);
  guint run = fixture_begin_run(fixture);

  g_assert_true(ds_database_save_as(fixture->database, copy, NULL, NULL));
  g_assert_true(ds_database_follow_copy(fixture->database, copy, FALSE, NULL));
  add(fixture->database, on_session("mine"));
  assert_sql(copy, "SELECT text FROM notes", "mine");

  g_autoptr(DsDatabase) colleague = ds_database_open(copy, NULL);
  add(colleague, on_session("theirs"));
  fixture_add_capture(fixture, run, 1, 2);
  g_assert_true(ds_database_save_as(fixture->database, copy, NULL, NULL));
  assert_sql(copy, "SELECT text FROM notes; SELECT events FROM captures", "mine;theirs;2");
}

static void
test_added_during_a_save(Fixture *fixture, gconstpointer data)
{
  g_autofree char *first = g_build_filename(fixture->folder, "first.drawscope", NULL);
  g_autofree char *second = g_build_filename(fixture->folder, "second.drawscope", NULL);

  fixture_begin_run(fixture);
  g_assert_true(ds_database_save_as(fixture->database, first, NULL, NULL));
  add(fixture->database, on_session("recording"));
  g_assert_true(ds_database_follow_copy(fixture->database, first, FALSE, NULL));
  assert_sql(first, "SELECT text FROM notes", "recording");

  fixture_reopen(fixture, NULL);
  g_assert_true(ds_database_save_as(fixture->database, second, NULL, NULL));
  add(fixture->database, on_session("viewing"));
  g_assert_true(ds_database_follow_copy(fixture->database, second, FALSE, NULL));
  assert_sql(second, "SELECT text FROM notes", "recording;viewing");
}

static DsSelection *
view_capture(Fixture *fixture, guint records)
{
  DsSelection *selection = ds_selection_new();
  DsReview *review = ds_review_get(selection);
  g_autoptr(DsCapture) capture = ds_capture_load(fixture->session, 1, NULL);

  ds_selection_set_session(selection, fixture->session);
  ds_selection_set_capture(selection, capture);
  while (!ds_review_get_notes(review))
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpuint(ds_review_get_notes(review)->records->len, ==, records);
  return selection;
}

static void
wait_for_records(DsSelection *selection, guint count)
{
  while (ds_review_get_notes(ds_review_get(selection))->records->len < count)
    g_main_context_iteration(NULL, TRUE);
}

static void
test_bookmarks(Fixture *fixture, gconstpointer data)
{
  record_and_view(fixture);
  g_autoptr(DsSelection) first = view_capture(fixture, 0);

  ds_selection_toggle_bookmark(first, 1);
  ds_selection_toggle_bookmark(first, 3);
  wait_for_records(first, 2);
  ds_selection_toggle_bookmark(first, 1);
  wait_for_records(first, 3);

  g_autoptr(DsSelection) second = view_capture(fixture, 3);
  g_assert_false(ds_selection_has_bookmark(second, 1));
  g_assert_true(ds_selection_has_bookmark(second, 3));
  assert_sql(fixture->path, "SELECT count(*) FROM notes", "0");
}

static void
test_visit(Fixture *fixture, gconstpointer data)
{
  record_and_view(fixture);
  g_autoptr(DsSelection) selection = view_capture(fixture, 0);
  DsReview *review = ds_review_get(selection);
  guint x = 0, y = 0;

  g_signal_connect(review, "travel", G_CALLBACK(ds_review_arrive), NULL);
  g_assert_null(ds_review_new_anchor(review, DS_ANCHOR_PIXEL));
  ds_selection_set_event(selection, 2);
  ds_selection_set_view(selection, &(DsView){.before = TRUE});
  ds_selection_set_pixel(selection, 5, 6);
  g_assert_cmpint(ds_review_get_subject(review), ==, DS_ANCHOR_PIXEL);

  g_autoptr(DsAnchor) anchor = ds_review_new_anchor(review, DS_ANCHOR_PIXEL);
  ds_review_add_async(review, ds_note_compose(anchor, "author", "here"), NULL, NULL);
  wait_for_records(selection, 1);
  g_assert_cmpuint(ds_review_get_capture_marks(review)->len, ==, 1);
  ds_selection_set_event(selection, 3);
  ds_selection_set_view(selection, &(DsView){0});
  ds_selection_clear_pixel(selection);

  g_assert_true(ds_review_visit_thread(review, ds_review_get_current(review), NULL));
  g_assert_cmpuint(ds_selection_get_event(selection), ==, 2);
  g_assert_true(ds_selection_get_view(selection)->before);
  g_assert_true(ds_selection_get_pixel(selection, &x, &y) && x == 5 && y == 6);
  g_assert_nonnull(ds_review_take_arrival(review, "image", 2));
  g_assert_null(ds_review_take_arrival(review, "image", 2));
  ds_selection_set_event(selection, 1);
  g_assert_null(ds_review_take_arrival(review, "shader", 1));

  anchor->capture[0] = 'x';
  g_assert_false(ds_review_visit(review, anchor, NULL));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/notes/references-are-exact-and-checked", test_references);
  fixture_add_test("/notes/the-last-word-stands-whatever-the-clocks", test_last_word_stands);
  fixture_add_test("/notes/strange-records-lose-no-text", test_strange_records);
  fixture_add_test("/notes/many-writers-lose-nothing", test_many_writers);
  fixture_add_test("/notes/beside-a-recorder", test_beside_a_recorder);
  fixture_add_test("/notes/a-copy-is-the-way-out", test_way_out);
  fixture_add_test("/notes/follow-a-saved-recording", test_saved_recording);
  fixture_add_test("/notes/added-during-a-save-reach-the-copy", test_added_during_a_save);
  fixture_add_test("/notes/bookmarks-are-saved", test_bookmarks);
  fixture_add_test("/notes/a-visit-restores-the-selection", test_visit);
  return g_test_run();
}
