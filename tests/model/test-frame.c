#include "model/ds-call-trace.h"
#include "model/ds-constants.h"
#include "model/ds-event-query.h"
#include "model/ds-pass-graph.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "tests/model/scene.h"

#define SHADOW_PASS "'framebuffer':'#6','outputs':[" OUTPUT("depth", "depth", 2, "") "]"
#define MAIN_PASS(group) "'groups':[{'id':1,'name':'Scène'}" group "],'outputs':[" COLOR(1) "]"
#define STATE(depth_test, function, gain)                                                          \
  "'state':{'raster_operations':{'depth_test':" depth_test ",'depth_func':'" function "'},"        \
  "'constants':[{'members':[{'name':'u_gain','type':'float','value':[" gain "]}]}]}"

static DsCapture *
record_frame(Fixture *fixture)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window','format':'GL_RGBA8'", "color", RGBA8);
  scene_add_image(2, "'kind':'texture','levels':1", "depth", FLOAT32);
  scene_add_image(3, "'kind':'texture','label':'Bark'", "color", RGBA8);
  scene_record(DS_RECORD_RESOURCE, "'serial':5,'kind':'program','name':3,'label':'Tall trees'");
  scene_event("clear", SHADOW_PASS);
  scene_event("draw", SHADOW_PASS ",'primitives':500," STATE("true", "GL_LESS", "0.1"));
  scene_event("upload", "'outputs':[" OUTPUT("texture", "color", 3, "") "]");
  scene_event("draw", MAIN_PASS(",{'id':2,'name':'Trees'}") ",'program':'#5','primitives':900,"
                                                            "'inputs':[{'resource':'#3','unit':0},{"
                                                            "'resource':'#2','unit':1}]," STATE(
                                                                "true", "GL_LEQUAL", "0.1"));
  scene_event("draw", MAIN_PASS("") ",'primitives':2,'topology':'GL_POINTS=0'," STATE(
                          "false", "GL_LEQUAL", "2.0"));
  scene_event("present", "'outputs':[" OUTPUT("color0", "color", 1, ",'written':false") "]");
  return scene_finish();
}

static void
test_passes_are_named_and_linked(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_frame(fixture);
  g_autoptr(GArray) feeds = ds_pass_graph_new(capture);
  const DsPass *scene = ds_capture_get_pass(capture, 2);
  const DsResource *shadow = ds_capture_lookup_resource(capture, 2);

  g_assert_cmpuint(ds_capture_get_n_passes(capture), ==, 3);
  g_assert_cmpstr(ds_capture_get_pass(capture, 1)->name, ==, "Depth to Texture 20");
  g_assert_cmpstr(scene->name, ==, "Scène");
  g_assert_cmpstr(scene->description, ==, "80×40 RGBA8");
  g_assert_cmpuint(scene->first_event, ==, 3);
  g_assert_cmpint(scene->primitives, ==, 902);
  assert_text(ds_event_get_group_path(ds_capture_get_event(capture, 4)), "Scène › Trees");
  assert_text(ds_event_dup_place(ds_capture_get_event(capture, 4)), "Scène › Trees");
  assert_text(ds_event_dup_place(ds_capture_get_event(capture, 2)), "Depth to Texture 20");
  g_assert_cmpuint(shadow->n_uses, ==, 3);
  g_assert_true(shadow->uses[1].written && shadow->uses[2].read && !shadow->uses[2].written);

  g_assert_cmpuint(feeds->len, ==, 2);
  g_assert_cmpuint(g_array_index(feeds, DsFeed, 0).kind, ==, DS_FEED_SAMPLED);
  g_assert_cmpuint(g_array_index(feeds, DsFeed, 0).event, ==, 4);
  g_assert_cmpuint(g_array_index(feeds, DsFeed, 1).to, ==, 3);
}

static void
test_filters_choose_by_text_resource_and_state(Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][2] = {
      {"", "1 2 3 4 5 6"},
      {"SCÈNE draw", "4 5"},
      {"kind:draw -trees", "2 5"},
      {"program:3", "4"},
      {"program:\"tall tr", "4"},
      {"texture:bark", "4"},
      {"texture:2", ""},
      {"target:20", "1 2"},
      {"resource:3", "3 4"},
      {"depth_test=false", "5"},
      {"depth_func!=lequal", "2"},
      {"raster_operations.depth_func=GL_LESS", "2"},
      {"u_gain=0.1", "2 4"},
      {"u_gain>1", "5"},
      {"primitives>=500", "2 4"},
      {"nothing u_gain=2", ""},
      {"on", ""},
      {"pass:on", ""},
      {"primitives!=2", "2 4"},
      {"event<3", "1 2"},
      {"topology=points", "5"},
      {"topology=0", "5"},
  };
  g_autoptr(DsCapture) capture = record_frame(fixture);
  g_autoptr(GError) error = NULL;

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i][0]);
    assert_numbers(ds_event_query(capture, cases[i][0], DS_SORT_EVENT, FALSE, NULL, NULL),
                   cases[i][1]);
  }
  assert_numbers(ds_event_query(capture, NULL, DS_SORT_PRIMITIVES, TRUE, NULL, NULL),
                 "4 2 5 1 3 6");
  assert_numbers(ds_event_query(capture, NULL, DS_SORT_PRIMITIVES, FALSE, NULL, NULL),
                 "5 2 4 1 3 6");
  g_assert_null(ds_event_query(capture, "dpeth_test=false", DS_SORT_EVENT, FALSE, NULL, &error));
  g_assert_nonnull(strstr(error->message, "dpeth_test"));
}

static void
test_a_constant_is_followed_across_the_frame(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_frame(fixture);
  g_autoptr(GArray) uses = ds_constant_across_frame(capture, "u_gain", NULL, NULL);

  g_assert_cmpuint(uses->len, ==, 3);
  g_assert_false(g_array_index(uses, DsConstantUse, 1).changed);
  g_assert_true(g_array_index(uses, DsConstantUse, 2).changed);
  assert_text(ds_constant_format_value(g_array_index(uses, DsConstantUse, 2).constant), "2");
}

static guint64
get_viewed(DsSelection *selection, guint event)
{
  DsImageRef image = {0};
  ds_selection_set_event(selection, event);
  return ds_selection_get_image(selection, &image) ? image.resource : 0;
}

static void
remember_panel(DsSelection *selection, const char *panel, const char **revealed)
{
  *revealed = g_intern_string(panel);
}

static void
test_the_view_follows_the_event_unless_pinned(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_frame(fixture);
  g_autoptr(DsSelection) selection = ds_selection_new();
  const char *revealed = NULL;

  g_signal_connect(selection, "reveal", G_CALLBACK(remember_panel), &revealed);
  ds_selection_set_capture(selection, capture);
  g_assert_cmpuint(ds_selection_get_event(selection), ==, 5);
  ds_selection_step(selection, -5, TRUE);
  g_assert_cmpuint(ds_selection_get_event(selection), ==, 2);

  g_assert_cmpuint(get_viewed(selection, 2), ==, 2);
  g_assert_cmpuint(get_viewed(selection, 3), ==, 3);
  g_assert_cmpuint(get_viewed(selection, 99), ==, 1);
  ds_selection_set_view(selection, &(DsView){.kind = DS_VIEW_INPUT, .unit = 1});
  g_assert_cmpuint(get_viewed(selection, 4), ==, 2);
  g_assert_cmpuint(get_viewed(selection, 5), ==, 0);
  ds_selection_open_resource(selection, 3);
  g_assert_cmpstr(revealed, ==, "image");
  g_assert_cmpuint(get_viewed(selection, 1), ==, 3);

  ds_selection_toggle_bookmark(selection, 2);
  ds_selection_set_capture(selection, NULL);
  g_assert_false(ds_selection_has_bookmark(selection, 2));
  ds_selection_set_capture(selection, capture);
  g_assert_cmpuint(ds_selection_find_bookmark(selection, 5, 1), ==, 2);
}

static void
test_only_calls_that_change_nothing_are_redundant(Fixture *fixture, gconstpointer data)
{
  static const struct {
    const char *name, *arguments;
    guint redundant;
  } calls[] = {
      {"glEnable", "'cap':'GL_BLEND'", 0},
      {"glEnable", "'cap':'GL_BLEND'", 1},
      {"glDisablei", "'target':'GL_BLEND','index':1", 0},
      {"glEnable", "'cap':'GL_BLEND'", 0},
      {"glBindTexture", "'target':'GL_TEXTURE_2D','texture':4", 0},
      {"glActiveTextureARB", "'texture':'GL_TEXTURE1'", 0},
      {"glBindTexture", "'target':'GL_TEXTURE_2D','texture':4", 0},
      {"glBindTexture", "'target':'GL_TEXTURE_2D','texture':4", 7},
      {"glDeleteTextures", "", 0},
      {"glBindTexture", "'target':'GL_TEXTURE_2D','texture':4", 0},
      {"glUseProgram", "'program':1", 0},
      {"glUniform1fv", "'location':0,'count':2,'value':[1,2]", 0},
      {"glUniform1f", "'location':1,'v0':5.0", 0},
      {"glUniform1fv", "'location':0,'count':2,'value':[1,2]", 0},
      {"glUseProgram", "'program':2", 0},
      {"glUniform1fv", "'location':0,'count':2,'value':[1,2]", 0},
      {"glUseProgram", "'program':1", 0},
      {"glUniform1fv", "'location':0,'count':2,'value':[1,2]", 14},
      {"glBindBuffer", "'target':'GL_ELEMENT_ARRAY_BUFFER','buffer':1", 0},
      {"glBindVertexArray", "'array':2", 0},
      {"glBindBuffer", "'target':'GL_ELEMENT_ARRAY_BUFFER','buffer':1", 0},
      {"glPopAttrib", "", 0},
      {"glEnable", "'cap':'GL_BLEND'", 0},
      {"glDisableiNV", "'target':'GL_BLEND','index':1", 0},
      {"glEnable", "'cap':'GL_BLEND'", 0},
      {"glLineWidth", "'width':1.0", 0},
      {"glLineWidthx", "'width':131072", 0},
      {"glLineWidth", "'width':1.0", 0},
      {"glLineWidth", "'width':1.0", 28},
  };

  scene_begin(fixture);
  for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
    scene_call(calls[i].name, "'arguments':{%s}", calls[i].arguments);
  scene_event("present", "'outputs':[]");
  scene_call("glEnable", "'arguments':{'cap':'GL_BLEND'},'error':'GL_INVALID_OPERATION'");
  g_autoptr(DsCapture) capture = scene_finish();
  g_autoptr(DsCallTrace) trace = ds_call_trace_read(capture, NULL, NULL);

  for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
    g_assert_cmpuint(ds_call_trace_get_call(trace, i + 1)->redundant, ==, calls[i].redundant);
  assert_text(ds_call_trace_format_arguments(trace, 5), "(target = GL_TEXTURE_2D, texture = 4)");
  assert_numbers(ds_call_trace_filter(trace, 0, DS_CALLS_ERRORS, NULL), "31");
  assert_numbers(ds_call_trace_filter(trace, 1, DS_CALLS_ALL, "gl_blend"), "1 2 3 4 23 24 25");
}

static gpointer
echo(gpointer request, GCancellable *cancellable, GError **error)
{
  return request;
}

static void
collect(gpointer delivered, gpointer request, gpointer result, const GError *error)
{
  const guint number = GPOINTER_TO_UINT(result);
  g_array_append_val(delivered, number);
}

static void
test_a_worker_delivers_the_running_and_the_newest_request(void)
{
  GArray *delivered = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autoptr(DsWorker) worker = ds_worker_new(echo, collect, delivered, NULL, NULL);

  for (guint number = 1; number <= 7; number++) {
    ds_worker_submit(worker, GUINT_TO_POINTER(number));
    if (number == 6)
      ds_worker_cancel(worker);
    while ((number == 4 || number == 7) && ds_worker_is_busy(worker))
      g_main_context_iteration(NULL, TRUE);
  }
  assert_numbers(delivered, "1 4 7");
}

static void
test_a_delayed_request_gives_way_to_a_newer_one(void)
{
  GArray *delivered = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autoptr(DsWorker) worker = ds_worker_new(echo, collect, delivered, NULL, NULL);

  for (guint number = 1; number <= 5; number += 2) {
    ds_worker_submit_later(worker, GUINT_TO_POINTER(number), 1);
    if (number == 1)
      ds_worker_submit_later(worker, GUINT_TO_POINTER(2), G_MAXINT);
    else if (number == 3)
      ds_worker_submit(worker, GUINT_TO_POINTER(4));
    else
      ds_worker_cancel(worker);
    while (ds_worker_is_busy(worker))
      g_main_context_iteration(NULL, TRUE);
  }
  assert_numbers(delivered, "2 4");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/frame/passes-are-named-and-linked", test_passes_are_named_and_linked);
  fixture_add_test("/frame/filters-choose-by-text-resource-and-state",
                   test_filters_choose_by_text_resource_and_state);
  fixture_add_test("/frame/a-constant-is-followed-across-the-frame",
                   test_a_constant_is_followed_across_the_frame);
  fixture_add_test("/frame/the-view-follows-the-event-unless-pinned",
                   test_the_view_follows_the_event_unless_pinned);
  fixture_add_test("/frame/only-calls-that-change-nothing-are-redundant",
                   test_only_calls_that_change_nothing_are_redundant);
  g_test_add_func("/frame/a-worker-delivers-the-running-and-the-newest-request",
                  test_a_worker_delivers_the_running_and_the_newest_request);
  g_test_add_func("/frame/a-delayed-request-gives-way-to-a-newer-one",
                  test_a_delayed_request_gives_way_to_a_newer_one);
  return g_test_run();
}
