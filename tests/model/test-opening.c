/* Opening a capture: its final image alone, and then all of its events. */
#include "model/ds-final-image.h"
#include "tests/model/scene.h"

#define MANY_DRAWS 600
#define PRESENT "'outputs':[" OUTPUT("color0", "color", 1, ",'written':false") "]"

/* Small squares all over the window but for its last tile, which keeps what it began with. */
static void
draw_squares(Fixture *fixture, int count)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window'", "color", RGBA8);
  scene_paint(1, SCENE_ALL, (guint8[]){9, 9, 9, 255});
  scene_event("clear", "'outputs':[" COLOR(1) "]");
  for (int i = 1; i <= count; i++) {
    scene_paint(1, (DsRect){i * 7 % 58, i * 11 % 34, 6, 6}, &i);
    scene_event("draw", "'vertices':%d,'outputs':[" COLOR(1) "]", i);
  }
}

static DsImage *
read_final_image(DsCapture *capture)
{
  DsImageRef ref;

  g_assert_true(ds_capture_get_final_image(capture, &ref));
  return ds_image_read(capture, &ref, NULL);
}

static void
assert_peeked(Fixture *fixture, guint number, const DsImage *expected)
{
  g_autoptr(DsImage) image = ds_final_image_peek(fixture->session, number);

  g_assert_nonnull(image);
  g_assert_cmpuint(image->ref.event, ==, expected->ref.event);
  g_assert_cmpstr(image->note, ==, expected->note);
  g_assert_cmpmem(image->pixels, image->height * image->stride, expected->pixels,
                  expected->height * expected->stride);
}

static void
test_the_final_image_needs_only_the_last_event(Fixture *fixture, gconstpointer data)
{
  draw_squares(fixture, 50);
  scene_event("present", PRESENT);
  scene_paint(1, SCENE_ALL, &(guint32){7}); /* tiles past the last event with an image */
  scene_event("upload", "'outputs':[]");
  g_autoptr(DsCapture) capture = scene_finish();
  g_autoptr(DsImage) expected = read_final_image(capture);

  assert_peeked(fixture, 0, expected);
  g_autoptr(GArray) rows = ds_session_read_newest_tiles(fixture->session, 1, 1, 52, 6, NULL);
  g_assert_cmpuint(rows->len, <=, 5);

  fixture_reopen(fixture, "UPDATE event SET record = x'ff' WHERE event < 52");
  assert_peeked(fixture, 1, expected);
  g_assert_null(ds_capture_load(fixture->session, 1, NULL));
  g_assert_null(ds_final_image_peek(fixture->session, 2));
}

static void
test_no_tile_is_read_that_a_later_one_covers(Fixture *fixture, gconstpointer data)
{
  draw_squares(fixture, 5);
  scene_paint(1, SCENE_ALL, &(guint32){7});
  scene_event("draw", "'outputs':[" COLOR(1) "]");
  g_autoptr(DsCapture) capture = scene_finish();
  g_autoptr(DsImage) expected = read_final_image(capture);

  fixture_reopen(fixture, "UPDATE tile_row SET pack = x'00' WHERE event < 7");
  assert_peeked(fixture, 1, expected);
}

static void
test_a_capture_that_was_cut_short_has_a_final_image(Fixture *fixture, gconstpointer data)
{
  draw_squares(fixture, 3);
  scene_paint(1, SCENE_ALL, &(guint32){7}); /* by an event that never arrives */
  fixture_feed(fixture, 1);
  fixture_reopen(fixture, NULL);
  g_autoptr(DsCapture) capture = ds_capture_load(fixture->session, 0, NULL);
  g_autoptr(DsImage) expected = read_final_image(capture);

  g_assert_false(ds_capture_get_info(capture)->complete);
  g_assert_cmpuint(expected->ref.event, ==, 4);
  assert_peeked(fixture, 0, expected);
}

static void
test_an_image_that_is_not_exact_is_left_to_the_capture(Fixture *fixture, gconstpointer data)
{
  static const char *const endings[] = {
      "'images':'none'," PRESENT,
      "'images':'deferred'," PRESENT,
      "'outputs':[" OUTPUT("color0", "color", 1, ",'undefined':true") "]",
      "'outputs':[" COLOR(2) "]",
  };

  for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
    draw_squares(fixture, 1);
    scene_event("draw", "%s", endings[i]);
    g_object_unref(scene_finish());
    g_assert_null(ds_final_image_peek(fixture->session, 0));
  }
}

static void
test_every_event_of_a_long_capture_is_loaded(Fixture *fixture, gconstpointer data)
{
  static const char *const damage[] = {
      "DELETE FROM event WHERE event = 512",
      "DELETE FROM event WHERE event = 1",
      "UPDATE event SET event = 'last' WHERE event = 601",
  };

  draw_squares(fixture, MANY_DRAWS);
  g_autoptr(DsCapture) capture = scene_finish();
  g_assert_cmpuint(ds_capture_get_n_events(capture), ==, MANY_DRAWS + 1);
  for (guint i = 1; i <= MANY_DRAWS; i++)
    g_assert_cmpint(ds_capture_get_event(capture, i + 1)->vertices, ==, i);

  for (guint i = 0; i < G_N_ELEMENTS(damage); i++) {
    g_autoptr(GError) error = NULL;

    fixture_reopen(fixture, damage[i]);
    g_assert_null(ds_capture_load(fixture->session, 1, &error));
    g_assert_nonnull(strstr(error->message, "an event is missing"));
  }
}

static void
test_a_capture_is_found_by_its_number(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GError) none = NULL, beyond = NULL, lost = NULL;
  guint run = fixture_begin_run(fixture);

  g_assert_null(ds_session_get_capture(fixture->session, 0, &none));
  g_assert_error(none, DS_ERROR, DS_ERROR_NOT_FOUND);
  for (guint frame = 11; frame <= 13; frame++)
    fixture_add_capture(fixture, run, frame, 1);
  for (guint number = 0; number <= 3; number++) {
    g_autoptr(DsCaptureInfo) info = ds_session_get_capture(fixture->session, number, NULL);
    g_assert_cmpuint(info->number, ==, number ? number : 3);
    g_assert_cmpuint(info->frame, ==, 10 + info->number);
  }
  g_assert_null(ds_session_get_capture(fixture->session, 4, &beyond));
  g_assert_cmpstr(beyond->message, ==, "There is no capture 4: the session has 3");

  fixture_reopen(fixture, "DELETE FROM capture WHERE number = 2");
  g_assert_null(ds_session_get_capture(fixture->session, 2, &lost));
  g_assert_error(lost, DS_ERROR, DS_ERROR_DAMAGED);
  g_assert_null(ds_session_list_captures(fixture->session, NULL));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/opening/the-final-image-needs-only-the-last-event",
                   test_the_final_image_needs_only_the_last_event);
  fixture_add_test("/opening/no-tile-is-read-that-a-later-one-covers",
                   test_no_tile_is_read_that_a_later_one_covers);
  fixture_add_test("/opening/a-capture-that-was-cut-short-has-a-final-image",
                   test_a_capture_that_was_cut_short_has_a_final_image);
  fixture_add_test("/opening/an-image-that-is-not-exact-is-left-to-the-capture",
                   test_an_image_that_is_not_exact_is_left_to_the_capture);
  fixture_add_test("/opening/every-event-of-a-long-capture-is-loaded",
                   test_every_event_of_a_long_capture_is_loaded);
  fixture_add_test("/opening/a-capture-is-found-by-its-number",
                   test_a_capture_is_found_by_its_number);
  return g_test_run();
}
