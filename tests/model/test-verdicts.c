#include "model/ds-verdict.h"
#include "tests/model/scene.h"

static const guint8 red[] = {255, 0, 0, 255}, green[] = {0, 255, 0, 255}, blue[] = {0, 0, 255, 255};

#define UNCHANGED "'pixels_changed':0,'outputs':[" COLOR(1) "," OUTPUT("depth", "depth", 2, "") "]"
#define CHANGED(serial)                                                                            \
  "'pixels_changed':1,'outputs':[" OUTPUT("color0", "color", serial, ",'pixels_changed':1") "]"
#define BLEND(source, destination)                                                                 \
  "'raster_operations':{'targets':[{'blend':true,'src_rgb':'" source "','dst_rgb':'" destination   \
  "'}]}"
#define DEPTH(function) "'raster_operations':{'depth_test':true,'depth_func':'" function "'}"
#define CULL "'rasterizer':{'cull_face':true,'cull_mode':'GL_BACK'}"

/* Such as "invisible culled? overwritten@4", where "?" marks a cause that is only possible. */
static void
assert_verdict(DsCapture *capture, guint event, const char *expected)
{
  g_autoptr(DsVerdict) verdict = ds_verdict_new(capture, event, NULL, NULL);
  GString *text = g_string_new(ds_visibility_to_string(verdict->visibility));

  for (guint i = 0; i < verdict->causes->len; i++) {
    const DsCause *cause = &g_array_index(verdict->causes, DsCause, i);
    g_string_append_printf(text, " %s%s", cause->id, cause->certain ? "" : "?");
    if (cause->event)
      g_string_append_printf(text, "@%u", cause->event);
  }
  g_test_message("event %u", event);
  assert_text(g_string_free(text, FALSE), expected);
}

static void
begin_with_window(Fixture *fixture)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window'", "color", RGBA8);
  scene_snapshot(1);
}

static void
test_every_cause_that_the_evidence_allows_is_listed(Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][3] = {
      {"'samples_passed':0", "", "invisible clipped"},
      {"'samples_passed':0", CULL, "invisible clipped? culled?"},
      {"'samples_passed':0", CULL "," DEPTH("GL_LEQUAL"), "invisible clipped? culled?"},
      {"'samples_passed':0", DEPTH("GL_GREATER"), "invisible depth-failed clipped?"},
      {"'samples_passed':0,'fragment_invocations':9",
       CULL ",'fragment':{'alpha_test':true,'alpha_func':'GL_LESS'}", "invisible discarded"},
      {"'samples_passed':0,'clipping_output':0", CULL "," DEPTH("GL_EQUAL"),
       "invisible clipped? culled?"},
      {"'samples_passed':0,'clipping_output':5", DEPTH("GL_EQUAL"),
       "invisible clipped? depth-failed?"},
      {"'any_samples_passed':false",
       "'rasterizer':{'viewport':[0,0,40,40],'scissor_test':true,'scissor_box':[40,0,9,9]}",
       "invisible scissored"},
      {"'any_samples_passed':false", "'rasterizer':{'scissor_test':true,'scissor_box':[4,0,9,9]}",
       "invisible clipped? scissored?"},
      {"'any_samples_passed':false", "'rasterizer':{'discard':true}",
       "invisible rasterizer-discard"},
      {"'any_samples_passed':true", CULL, "invisible no-change"},
      {"'any_samples_passed':true", BLEND("GL_ONE", "GL_ONE"), "invisible blended-away"},
      {"'any_samples_passed':true", BLEND("GL_SRC_ALPHA", "GL_ONE_MINUS_SRC_ALPHA"),
       "invisible blended-away? no-change?"},
      {"", CULL, "invisible clipped? culled? no-change?"},
  };

  begin_with_window(fixture);
  scene_add_image(2, "'kind':'renderbuffer'", "depth", FLOAT32);
  scene_paint(2, SCENE_ALL, &(float){1});
  scene_event("clear", UNCHANGED);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    scene_event("draw", UNCHANGED ",'topology':'GL_TRIANGLES','statistics':{%s},'state':{%s}",
                cases[i][0], cases[i][1]);
  g_autoptr(DsCapture) capture = scene_finish();

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_verdict(capture, i + 2, cases[i][2]);
  g_assert_null(ds_verdict_new(capture, 1, NULL, NULL));
}

static void
test_blending_over_a_draw_is_not_overwriting_it(Fixture *fixture, gconstpointer data)
{
  static const char *const covers[] = {"", BLEND("GL_ONE", "GL_ONE"),
                                       BLEND("GL_SRC_ALPHA", "GL_ONE_MINUS_SRC_ALPHA"), ""};

  begin_with_window(fixture);
  for (int i = 0; i < 4; i++) {
    scene_paint(1, (DsRect){20 * i, 28, 16, 8}, red);
    scene_event("draw", CHANGED(1) ",'state':{}");
    scene_paint(1, (DsRect){20 * i, 28, i == 3 ? 15 : 16, 8}, green);
    scene_event("draw", CHANGED(1) ",'state':{%s}", covers[i]);
  }
  g_autoptr(DsCapture) capture = scene_finish();

  assert_verdict(capture, 1, "invisible overwritten@2");
  assert_verdict(capture, 2, "visible");
  assert_verdict(capture, 3, "visible");
  assert_verdict(capture, 5, "unknown overwritten?@6");
  assert_verdict(capture, 7, "visible");
}

static void
test_a_target_counts_only_if_it_reaches_the_screen(Fixture *fixture, gconstpointer data)
{
  begin_with_window(fixture);
  for (guint serial = 2; serial <= 5; serial++) {
    scene_add_image(serial, "'kind':'texture'", "color", RGBA8);
    scene_snapshot(serial);
  }
  scene_paint(2, SCENE_ALL, red);
  scene_event("draw", CHANGED(2) ",'state':{}");
  scene_paint(3, SCENE_ALL, red);
  scene_event("draw", CHANGED(3) ",'state':{}");
  scene_paint(4, SCENE_ALL, red);
  scene_event("draw", CHANGED(4) ",'inputs':[{'resource':'#3','unit':0}],'state':{}");
  scene_paint(1, SCENE_ALL, red);
  scene_event(
      "draw",
      CHANGED(1) ",'inputs':[{'resource':'#2','unit':0},{'resource':'#5','unit':1}],'state':{}");
  scene_paint(2, SCENE_ALL, blue);
  scene_event("clear", CHANGED(2));
  scene_paint(5, SCENE_ALL, blue);
  scene_event("draw", CHANGED(5) ",'state':{}");
  scene_event("draw", "'images':'deferred','statistics':{'samples_passed':4},'outputs':[" COLOR(
                          3) "],'state':{}");
  g_autoptr(DsCapture) capture = scene_finish();

  assert_verdict(capture, 1, "visible"); /* it was sampled before it was cleared */
  assert_verdict(capture, 3, "invisible target-unused");
  assert_verdict(capture, 6, "visible"); /* the next frame begins by sampling it */
  assert_verdict(capture, 7, "unknown");
}

static void
test_an_event_outside_the_range_may_read_any_target(Fixture *fixture, gconstpointer data)
{
  begin_with_window(fixture);
  scene_add_image(2, "'kind':'texture'", "color", RGBA8);
  scene_snapshot(2);
  scene_paint(2, SCENE_ALL, red);
  scene_event("draw", CHANGED(2) ",'state':{}");
  scene_event("draw", "'images':'none','outputs':[" COLOR(1) "],'state':'!Out of range'");
  g_autoptr(DsCapture) capture = scene_finish();

  assert_verdict(capture, 1, "unknown");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/verdicts/every-cause-that-the-evidence-allows-is-listed",
                   test_every_cause_that_the_evidence_allows_is_listed);
  fixture_add_test("/verdicts/blending-over-a-draw-is-not-overwriting-it",
                   test_blending_over_a_draw_is_not_overwriting_it);
  fixture_add_test("/verdicts/a-target-counts-only-if-it-reaches-the-screen",
                   test_a_target_counts_only_if_it_reaches_the_screen);
  fixture_add_test("/verdicts/an-event-outside-the-range-may-read-any-target",
                   test_an_event_outside_the_range_may_read_any_target);
  return g_test_run();
}
