#include <math.h>

#include "model/ds-constants.h"
#include "model/ds-glsl.h"
#include "model/ds-series.h"
#include "tests/model/scene.h"

/* Each blob is a list of `data` links to itself. */
static GBytes *
resolve_to_a_loop(const DsHash *hash, gpointer data, GError **error)
{
  DsBuffer tree = {0};
  size_t list = ds_tree_list(&tree, "other name");

  for (guint i = 0; i < GPOINTER_TO_UINT(data); i++)
    ds_tree_link(&tree, NULL, hash);
  ds_tree_end(&tree, list);
  GBytes *bytes = g_bytes_new(tree.data, tree.length);
  ds_buffer_clear(&tree);
  return bytes;
}

static void
test_values_survive_bad_bytes_and_looping_links(void)
{
  DsBuffer tree = {0};
  size_t group = ds_tree_group(&tree, NULL);

  ds_tree_text(&tree, "text", "a\xff\0b", 4);
  ds_tree_link(&tree, "loop", &(DsHash){{1}});
  ds_tree_end(&tree, group);
  for (gsize size = 0; size <= tree.length; size++) {
    g_autoptr(GBytes) bytes = g_bytes_new(tree.data, size);
    g_autoptr(DsValue) value = ds_value_parse(bytes, resolve_to_a_loop, GUINT_TO_POINTER(2), NULL);
    g_assert_true((value != NULL) == (size == tree.length));
    if (value) {
      g_assert_true(g_utf8_validate(ds_value_get_string(value, "text"), -1, NULL));
      g_assert_cmpuint(ds_value_get_n_children(ds_value_lookup(value, "loop")), ==, 2);
    }
  }
  ds_buffer_clear(&tree);
}

static void
test_values_are_found_by_path_and_shown_briefly(void)
{
  DsValue *tree =
      parse_tree("'a':{'f':0.1,'e':'GL_LESS','v':[1,0.25,'nan'],'s':'x\\ny'},'m':'!why'");
  g_autoptr(DsValue) child = ds_value_ref(ds_value_lookup(tree, "a"));

  g_assert_cmpstr(ds_value_get_missing(tree, "m.deeper"), ==, "why");
  g_assert_null(ds_value_lookup(tree, "a.f.g"));
  g_assert_null(ds_value_lookup(tree, "a.ff"));
  g_assert_cmpint(ds_value_get_int(tree, "a.s", 7), ==, 7);
  ds_value_unref(tree);
  assert_text(ds_value_to_string(child),
              "{f = 0.1, e = GL_LESS, v = [1, 0.25, NaN], s = \"x\\ny\"}");
  assert_text(ds_number_to_string(16777217, DS_SCALAR_I32), "16777217");
  assert_text(ds_number_to_string(1.0F / 3, DS_SCALAR_F32), "0.33333334");
}

static void
test_groups_of_any_length_keep_their_children(void)
{
  g_autoptr(GString) members = g_string_new("'n0':0");

  for (guint count = 1; count <= 60; count++) {
    g_autoptr(DsValue) group = parse_tree("%s", members->str);

    g_assert_cmpuint(ds_value_get_n_children(group), ==, count);
    for (guint i = 0; i < count; i++) {
      g_autofree char *name = g_strdup_printf("n%u", i);
      g_assert_cmpint(ds_value_get_int(group, name, -1), ==, i);
    }
    g_string_append_printf(members, ",'n%u':%u", count, count);
  }
}

static void
test_differences_match_list_entries_by_identity(void)
{
  g_autoptr(DsValue) before = parse_tree("'textures':[{'unit':2,'texture':'#5'}],'rasterizer':{'"
                                         "cull_face':true,'viewport':[0,0,8,8]}");
  g_autoptr(DsValue) after = parse_tree(
      "'textures':[{'unit':0,'texture':'#4','stages':['vertex']},{'unit':2,'texture':'#5'}],"
      "'rasterizer':{'cull_face':false,'viewport':[0,0,8,8]}");
  g_autoptr(DsStateDiff) diff = ds_state_diff_new(before, after),
                         first = ds_state_diff_new(NULL, after);
  GArray *changes = ds_state_diff_get_changes(diff);
  DsValue *culling = ds_value_lookup(after, "rasterizer.cull_face");

  g_assert_cmpuint(changes->len, ==, 2);
  g_assert_cmpstr(g_array_index(changes, DsStateChange, 0).path, ==, "textures[0]");
  g_assert_cmpstr(g_array_index(changes, DsStateChange, 1).path, ==, "rasterizer.cull_face");
  g_assert_true(ds_value_get_boolean(ds_state_diff_get_previous(diff, culling), NULL, FALSE));
  g_assert_true(ds_state_diff_is_changed(diff, ds_value_lookup(after, "rasterizer")));
  g_assert_false(ds_state_diff_is_changed(diff, ds_value_lookup(after, "rasterizer.viewport")));
  g_assert_false(ds_state_diff_is_changed(first, culling));
}

static void
test_stages_follow_shaders_and_rasterizer_discard(void)
{
  g_autoptr(DsValue) state = parse_tree("'shaders':[{'stage':'geometry'}],'rasterizer':{'discard':"
                                        "true},'stream_output':{'active':true}");

  g_assert_cmpuint(ds_pipeline_get_stages(&(DsEvent){.kind = DS_EVENT_DRAW}, state), ==,
                   1U << DS_STAGE_VERTEX_INPUT | 1U << DS_STAGE_VERTEX | 1U << DS_STAGE_GEOMETRY |
                       1U << DS_STAGE_STREAM_OUTPUT | 1U << DS_STAGE_RASTERIZER);
}

static DsValue *
parse_uniforms(double power)
{
  return parse_tree(
      "'textures':[{'unit':3,'texture':'#9'}],'constants':["
      "{'block':'Camera','binding':1,'buffer':'#7','members':["
      "  {'name':'Camera.far','type':'float','offset':16,'value':[1e3]},"
      "  {'name':'Camera.turn','type':'mat2','columns':2,'rows':2,'offset':0,'value':[1,2,3,4]}]},"
      "{'members':["
      "  {'name':'lights[1].color','type':'vec3','rows':3,'value':[1,0.5,0]},"
      "  {'name':'lights[0].color','type':'vec3','rows':3,'value':[0,0,0],'never_set':true},"
      "  {'name':'lights[1].power','type':'float','value':[%.1f]},"
      "  {'name':'weights','type':'float','count':3,'value':[1,'nan','inf']},"
      "  {'name':'albedo','type':'sampler2D','base':'sampler','value':[3]}]}]",
      power);
}

static void
test_constants_form_a_typed_tree(void)
{
  g_autoptr(DsValue) state = parse_uniforms(2), previous = parse_uniforms(1);
  g_autoptr(DsConstant) root = ds_constants_new(state, previous);

  assert_text(ds_constant_to_text(root), "vec3 lights[0].color = vec3(0, 0, 0); // never set\n"
                                         "vec3 lights[1].color = vec3(1, 0.5, 0);\n"
                                         "float lights[1].power = 2;\n"
                                         "float weights[0] = 1;\n"
                                         "float weights[1] = NaN;\n"
                                         "float weights[2] = Infinity;\n"
                                         "sampler2D albedo = 3;\n"
                                         "uniform Camera {\n"
                                         "  mat2 Camera.turn = mat2(1, 2,  3, 4);\n"
                                         "  float Camera.far = 1000;\n"
                                         "};\n");
  g_assert_cmpstr(ds_constant_lookup(root, "lights[i].color")->type, ==, "struct[2]");
  g_assert_cmpuint(ds_constant_lookup(root, "lights")->flags, ==, DS_CONSTANT_CHANGED);
  g_assert_cmpuint(ds_constant_lookup(root, "lights[ 1 ].color.rg")->flags, ==, DS_CONSTANT_COLOR);
  g_assert_cmpfloat(ds_constant_lookup(root, "lights[1].power")->previous[0], ==, 1);
  g_assert_cmpuint(ds_constant_lookup(root, "weights")->flags, ==,
                   DS_CONSTANT_NAN | DS_CONSTANT_INFINITE);
  g_assert_cmpuint(ds_constant_lookup(root, "albedo")->resource, ==, 9);
  const DsConstant *turn = ds_constant_lookup(root, "camera.turn");
  g_assert_cmpfloat(turn->values[turn->rows], ==, 3);
  g_assert_null(ds_constant_lookup(root, "far"));
  g_assert_null(ds_constant_lookup(root, "light"));
}

static void
test_shader_search_skips_comments_and_excluded_code(void)
{
  g_assert_false(ds_glsl_mentions("// discard\n/* discard\n*/ float discarded;", "discard"));
  g_assert_false(ds_glsl_mentions("#ifdef CUT\ndiscard;\n#endif", "discard"));
  g_assert_false(ds_glsl_mentions("#define A\n#if defined(A)\n#else\ndiscard;\n#endif", "discard"));
  g_assert_true(ds_glsl_mentions("#define CUT\n#ifdef CUT\ndiscard;\n#endif", "discard"));
  g_assert_true(ds_glsl_mentions("#define A\n#if defined A || B\ndiscard;\n#endif", "discard"));
  g_assert_true(ds_glsl_mentions("#if QUALITY > 2\n#else\ndiscard;\n#endif", "discard"));
  g_assert_true(ds_glsl_mentions("#define CUT(a) if (a) \\\n discard\n#endif", "discard"));
}

static void
test_series_leave_out_unmeasured_samples(void)
{
  const double values[] = {4, NAN, 1, 3, 2, NAN};
  const DsSeriesSummary summary = ds_series_summarize(values, G_N_ELEMENTS(values));

  g_assert_cmpuint(summary.count, ==, 4);
  g_assert_cmpfloat(summary.median, ==, 2.5);
  g_assert_cmpfloat(summary.last, ==, 2);
  g_assert_true(isnan(ds_series_summarize(values + 1, 1).mean));
  g_assert_cmpfloat(ds_series_round_up(210), ==, 500);
  assert_text(ds_series_format(16.66, "ms"), "16.7 ms");
  assert_text(ds_series_format(34200000, "bytes"), "34.2 MB");
  assert_text(ds_series_format(255, "draws"), "255");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/state/values-survive-bad-bytes-and-looping-links",
                  test_values_survive_bad_bytes_and_looping_links);
  g_test_add_func("/state/values-are-found-by-path-and-shown-briefly",
                  test_values_are_found_by_path_and_shown_briefly);
  g_test_add_func("/state/groups-of-any-length-keep-their-children",
                  test_groups_of_any_length_keep_their_children);
  g_test_add_func("/state/differences-match-list-entries-by-identity",
                  test_differences_match_list_entries_by_identity);
  g_test_add_func("/state/stages-follow-shaders-and-rasterizer-discard",
                  test_stages_follow_shaders_and_rasterizer_discard);
  g_test_add_func("/state/constants-form-a-typed-tree", test_constants_form_a_typed_tree);
  g_test_add_func("/state/shader-search-skips-comments-and-excluded-code",
                  test_shader_search_skips_comments_and_excluded_code);
  g_test_add_func("/state/series-leave-out-unmeasured-samples",
                  test_series_leave_out_unmeasured_samples);
  return g_test_run();
}
