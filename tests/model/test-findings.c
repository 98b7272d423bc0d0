/* What comparisons, profiles and notes say of frames that are odd, partial or damaged. */
#include <math.h>

#include "model/compare/ds-first-difference.h"
#include "model/profile/ds-profile.h"
#include "model/review/ds-anchor.h"
#include "tests/model/scene.h"

#define WINDOW 1
#define TEXTURE 2
#define DRAWS "'vertex_input':{'draws':[{'count':3}]}"
#define SAMPLES "'inputs':[{'name':'u','unit':0,'resource':'#2','aspect':'color'}]"

static const guint8 red[4] = {255, 0, 0, 255}, green[4] = {0, 255, 0, 255};

typedef enum {
  TEXTURE_STORED,
  TEXTURE_RENDERED,
  TEXTURE_OF_BUFFER,
} TextureKind;

/* Its last event copies a texture of one colour to the window. */
static DsCapture *
sample_texture(Fixture *fixture, TextureKind kind, const guint8 *color)
{
  scene_begin(fixture);
  scene_add_image(WINDOW, "'kind':'window'", "color", RGBA8);
  scene_add_image(TEXTURE, "'kind':'texture'", "color", RGBA8);
  scene_snapshot(WINDOW);
  scene_paint(TEXTURE, SCENE_ALL, color);
  scene_event(kind == TEXTURE_RENDERED ? "clear" : "upload", "'outputs':[" COLOR(2) "]");

  g_autofree char *data = kind == TEXTURE_OF_BUFFER
                              ? g_strdup_printf(",'data':'%s'", scene_blob(color, 4))
                              : g_strdup("");
  scene_paint(WINDOW, (DsRect){0, 0, 4, 4}, color);
  scene_event("draw",
              "'outputs':[" COLOR(1) "]," SAMPLES ",'state':{" DRAWS
                                     ",'textures':[{'uniform':'u','unit':0,'texture':'#2'%s}]}",
              data);
  return scene_finish();
}

static void
assert_last_row(DsCapture *a, DsCapture *b, const char *own, guint n_inherited)
{
  g_autoptr(DsComparison) comparison = ds_comparison_new(a, b, NULL, NULL, NULL);
  const DsComparisonRow *row = ds_comparison_find_row(comparison, DS_SIDE_A, 2);
  g_autoptr(GPtrArray) inherited = ds_comparison_read_inherited(comparison, row);

  g_assert_cmpuint(row->events[DS_SIDE_B], ==, 2);
  g_assert_cmpstr(row->n_differences ? row->differences[0]->path : NULL, ==, own);
  g_assert_cmpuint(inherited->len, ==, n_inherited);
}

static void
test_only_what_was_rendered_is_inherited(Fixture *fixture, gconstpointer data)
{
  static const struct {
    const char *own;
    guint n_inherited;
  } expected[] = {
      [TEXTURE_STORED] = {"textures[u].pixels", 0},
      [TEXTURE_RENDERED] = {NULL, 1},
      [TEXTURE_OF_BUFFER] = {"textures[u].data", 0},
  };

  for (TextureKind kind = 0; kind < G_N_ELEMENTS(expected); kind++) {
    g_autoptr(DsCapture) a = sample_texture(fixture, kind, red);
    g_autoptr(DsCapture) b = sample_texture(fixture, kind, green);

    assert_last_row(a, b, expected[kind].own, expected[kind].n_inherited);
  }
}

/* Compares a red frame with a green one, whose last pack of tiles of that image is damaged. */
static DsComparison *
compare_damaged(Fixture *fixture, DsCapture *(*draw)(Fixture *, const guint8 *), guint image)
{
  g_object_unref(draw(fixture, red));
  g_object_unref(draw(fixture, green));

  g_autoptr(GArray) tiles = ds_session_read_tiles(fixture->session, 2, image, NULL);
  const DsTileRow *last = &g_array_index(tiles, DsTileRow, tiles->len - 1);
  g_autoptr(GString) sql = g_string_new("UPDATE blob SET data = x'00' WHERE hash = x'");
  for (gsize i = 0; i < sizeof last->pack.bytes; i++)
    g_string_append_printf(sql, "%02x", last->pack.bytes[i]);
  fixture_reopen(fixture, g_string_append_c(sql, '\'')->str);

  g_autoptr(DsCapture) a = ds_capture_load(fixture->session, 1, NULL);
  g_autoptr(DsCapture) b = ds_capture_load(fixture->session, 2, NULL);
  return ds_comparison_new(a, b, NULL, NULL, NULL);
}

static DsCapture *
sample_stored_texture(Fixture *fixture, const guint8 *color)
{
  return sample_texture(fixture, TEXTURE_STORED, color);
}

static void
test_a_damaged_texture_is_not_the_same(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsComparison) comparison = compare_damaged(fixture, sample_stored_texture, TEXTURE);
  const DsComparisonRow *row = ds_comparison_find_row(comparison, DS_SIDE_A, 2);

  g_assert_cmpuint(row->n_differences, ==, 1);
  g_assert_nonnull(strstr(row->differences[0]->detail, "damaged"));
}

static DsCapture *
draw_once(Fixture *fixture, const guint8 *color)
{
  scene_begin(fixture);
  scene_add_image(WINDOW, "'kind':'window'", "color", RGBA8);
  scene_snapshot(WINDOW);
  scene_paint(WINDOW, (DsRect){0, 0, 4, 4}, color);
  scene_event("draw", "'outputs':[" COLOR(1) "],'state':{" DRAWS "}");
  return scene_finish();
}

static void
test_a_damaged_output_is_not_the_same(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsComparison) comparison = compare_damaged(fixture, draw_once, WINDOW);
  g_autoptr(DsFirstDifference) found = ds_first_difference_find(comparison, NULL, NULL);

  g_assert_cmpstr(found->explanation, ==,
                  "The output of 1 event is damaged, and was not compared.");
}

/* Only the last of its two draws is read back, and only the first has the source. */
static DsCapture *
draw_pass(Fixture *fixture, const char *source, const guint8 *color)
{
  scene_begin(fixture);
  scene_add_image(WINDOW, "'kind':'window'", "color", RGBA8);
  scene_snapshot(WINDOW);
  scene_event("draw",
              "'images':'deferred','outputs':[" COLOR(
                  1) "],'state':{" DRAWS ",'shaders':[{'stage':'fragment','source':'%s'}]}",
              source);
  scene_paint(WINDOW, (DsRect){0, 0, 4, 4}, color);
  scene_event("draw", "'vertices':30,'outputs':[" COLOR(1) "],'state':{" DRAWS "}");
  return scene_finish();
}

static void
test_a_pixel_names_the_event_that_it_goes_to(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) a = draw_pass(fixture, "red", red);
  g_autoptr(DsCapture) b = draw_pass(fixture, "green", green);
  g_autoptr(DsComparison) comparison = ds_comparison_new(a, b, NULL, NULL, NULL);
  DsImageRef images[2];

  ds_comparison_get_images(comparison, ds_comparison_get_row(comparison, 1), NULL, images);
  g_autoptr(DsFirstDifference) found = ds_first_difference_find_at(comparison, images, 1, 1, NULL);
  g_assert_cmpuint(found->row->events[DS_SIDE_A], ==, 1);
  g_assert_cmpstr(found->headline, ==, "Event 1 is the first to make pixel 1, 1 differ");
}

static void
test_an_untimed_total_is_not_zero(Fixture *fixture, gconstpointer data)
{
  scene_begin(fixture);
  scene_add_image(WINDOW, "'kind':'window'", "color", RGBA8);
  scene_event("draw", "'outputs':[" COLOR(1) "]");
  scene_record(DS_RECORD_REPORT, "'topic':'profile','frame':3,'time':1.0,'captured_frame':2,"
                                 "'measured':'passes','method':'timer','costs':[2.5]");
  g_autoptr(DsCapture) capture = scene_finish();
  g_autoptr(DsProfile) profile = ds_profile_load(capture, NULL);

  g_assert_true(isnan(ds_profile_get_info(profile)->draws.total_ms));
  assert_text(ds_profile_describe(profile), "No frame was timed event by event. "
                                            "Whole passes: 2.50 ms, by GPU timers over 1 frame.");
}

/* The source of a blit or a copy is an input on no unit. */
static void
test_a_note_on_a_source_keeps_its_place(void)
{
  g_autoptr(DsAnchor) anchor = ds_anchor_new(DS_ANCHOR_EVENT);

  anchor->capture = g_strdup("c");
  anchor->event = 7;
  anchor->view = (DsView){.kind = DS_VIEW_INPUT, .unit = -1};

  g_autofree char *text = ds_anchor_to_string(anchor);
  g_autoptr(DsAnchor) parsed = ds_anchor_parse(text, NULL);
  g_assert_nonnull(parsed);
  g_assert_cmpint(parsed->view.unit, ==, -1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/findings/only-what-was-rendered-is-inherited",
                   test_only_what_was_rendered_is_inherited);
  fixture_add_test("/findings/a-damaged-texture-is-not-the-same",
                   test_a_damaged_texture_is_not_the_same);
  fixture_add_test("/findings/a-damaged-output-is-not-the-same",
                   test_a_damaged_output_is_not_the_same);
  fixture_add_test("/findings/a-pixel-names-the-event-that-it-goes-to",
                   test_a_pixel_names_the_event_that_it_goes_to);
  fixture_add_test("/findings/an-untimed-total-is-not-zero", test_an_untimed_total_is_not_zero);
  g_test_add_func("/findings/a-note-on-a-source-keeps-its-place",
                  test_a_note_on_a_source_keeps_its_place);
  return g_test_run();
}
