#include "model/ds-buffer-view.h"
#include "model/ds-coverage.h"
#include "model/ds-geometry.h"
#include "model/ds-vertex-format.h"
#include "tests/model/scene.h"

#define FLOATS "'enabled':true,'type':'GL_FLOAT=0x1406'"

static void
test_every_vertex_type_decodes(void)
{
  static const struct {
    const char *attribute;
    guint32 words[2];
    double expected[4];
  } cases[] = {
      {"'type':'GL_TYPE=0x1400','components':2,'normalized':true", {0x7f80}, {-1, 1, 0, 1}},
      {"'type':'GL_TYPE=0x1401','components':4,'normalized':true,'bgra':true",
       {0xff0033ff},
       {0, 0.2, 1, 1}},
      {"'type':'GL_TYPE=0x1402','components':2", {0x0005fffe}, {-2, 5, 0, 1}},
      {"'type':'GL_TYPE=0x1403','components':1,'normalized':true,'integer':true",
       {65535},
       {65535, 0, 0, 1}},
      {"'type':'GL_TYPE=0x1405','components':1", {0xffffffff}, {4294967295, 0, 0, 1}},
      {"'type':'GL_TYPE=0x140a','components':1", {0, 0x40040000}, {2.5, 0, 0, 1}},
      {"'type':'GL_TYPE=0x140b','components':2", {0xc0003800}, {0.5, -2, 0, 1}},
      {"'type':'GL_TYPE=0x140c','components':1,'normalized':true", {0xfffe8000}, {-1.5, 0, 0, 1}},
      {"'type':'GL_TYPE=0x8368','components':4",
       {3U << 30 | 7 << 20 | 1023 << 10 | 1},
       {1, 1023, 7, 3}},
      {"'type':'GL_TYPE=0x8d9f','components':4,'normalized':true",
       {2U << 30 | 512 << 10 | 511},
       {1, -1, 0, -1}},
      {"'type':'GL_TYPE=0x8df6','components':4", {5U << 22 | 6 << 12 | 7 << 2 | 2}, {5, 6, 7, 2}},
      {"'type':'GL_TYPE=0x8c3b','components':3",
       {0x1c0U << 22 | 0x400 << 11 | 0x3e0},
       {1.5, 2, 0.5, 1}},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(DsValue) attribute = parse_tree("%s", cases[i].attribute);
    double value[4] = {0, 0, 0, 1};
    DsVertexFormat format;

    g_assert_true(ds_vertex_format_parse(attribute, &format));
    ds_vertex_format_decode(&format, (const guint8 *)cases[i].words, value);
    for (guint c = 0; c < 4; c++)
      g_assert_cmpfloat_with_epsilon(value[c], cases[i].expected[c], 1e-9);
  }
}

static void
assert_mesh(DsGeometry *geometry, const char *expected)
{
  g_autoptr(DsMesh) mesh = ds_mesh_new(geometry, 0, 0, NULL);
  assert_numbers(
      g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), mesh->indices, mesh->n_indices),
      expected);
}

/* Only elements 10 to 13 of the positions were recorded, and the last index points beyond them. */
static DsCapture *
record_indexed_draw(Fixture *fixture)
{
  const float vertices[] = {0, 0, 7, 1, 0, 7, 0, 1, 7, 1, 1, 7}, offsets[] = {100, 200, 300};
  const guint16 indices[] = {9, 0, 1, 2, 0xffff, 3, 2, 1, 40};

  scene_begin(fixture);
  scene_record(DS_RECORD_RESOURCE, "'serial':4,'kind':'buffer','name':1");
  const char *data = scene_blob(vertices, sizeof vertices);
  scene_event("draw",
              "'buffers':[{'resource':'#4','role':'vertex'}],'state':{'vertex_input':{'topology':'"
              "GL_TRIANGLE_STRIP',"
              "'draws':[{'first':1,'count':8,'instances':4,'base_vertex':10,'base_instance':1}],"
              "'indices':{'size':2,'offset':64,'data_offset':64,'restart_index':65535,'data':'%s'},"
              "'attributes':["
              "{'name':'position'," FLOATS
              ",'components':2,'stride':12,'offset':0,'buffer':'#4','data_offset':120,'data':'%s'},"
              "{'name':'shade'," FLOATS
              ",'components':1,'stride':12,'offset':8,'buffer':'#4','data_offset':120,'data':'%s'},"
              "{'name':'shift'," FLOATS ",'components':1,'stride':4,'divisor':2,'data':'%s'},"
              "{'name':'tint','enabled':false,'value':[1,2,3,4]},"
              "{'name':'lost'," FLOATS ",'components':1,'stride':4,'data':'!cannot map'}]}}",
              scene_blob(indices, sizeof indices), data, data, scene_blob(offsets, sizeof offsets));
  return scene_finish();
}

static void
test_rows_follow_restart_base_vertex_and_divisors(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_indexed_draw(fixture);
  g_autoptr(DsGeometry) geometry = ds_geometry_read(capture, 1, NULL);
  double value[4];

  g_assert_cmpint(ds_geometry_guess_position(geometry), ==, 0);
  g_assert_cmpint(ds_geometry_get_row(geometry, 4).vertex, ==, 13);
  g_assert_true(ds_geometry_get_row(geometry, 3).restart);
  g_assert_true(ds_geometry_get_value(geometry, 0, 4, 0, value));
  g_assert_cmpmem(value, sizeof value, ((double[]){1, 1, 0, 1}), sizeof value);
  g_assert_true(ds_geometry_get_value(geometry, 2, 0, 3, value));
  g_assert_cmpfloat(value[0], ==, 300);
  g_assert_true(ds_geometry_get_value(geometry, 3, 0, 0, value));
  g_assert_cmpfloat(value[3], ==, 4);
  g_assert_false(ds_geometry_get_value(geometry, 0, 7, 0, value));
  g_assert_cmpstr(ds_geometry_get_attribute(geometry, 4)->missing, ==, "cannot map");
  assert_mesh(geometry, "0 1 2 4 5 6");
}

static void
test_interleaved_attributes_make_one_typed_range(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_indexed_draw(fixture);
  g_autoptr(GPtrArray) ranges = ds_buffer_ranges_of_resource(capture, 4, 1, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_cmpuint(ranges->len, ==, 1);
  const DsBufferRange *range = ranges->pdata[0];
  g_assert_cmpstr(range->layout, ==, "vec2 position, f32 shade");
  g_assert_cmpint(range->offset, ==, 120);

  g_autoptr(DsBufferLayout) layout =
      ds_buffer_layout_parse("pad8; hex32 shade, mat2, unorm8x4", NULL);
  g_assert_cmpuint(ds_buffer_layout_count_rows(layout, range->data), ==, 2);
  assert_text(ds_buffer_layout_format(layout, range->data, 0, 0), "40e00000");
  assert_text(ds_buffer_layout_format(layout, range->data, 0, 1), "1, 0, 7, 0");
  assert_text(ds_buffer_layout_format(layout, range->data, 1, 1), "7");
  g_assert_null(ds_buffer_layout_parse("vec5", &error));
  g_assert_nonnull(strstr(error->message, "vec5"));
}

static void
test_every_topology_becomes_a_plain_list(Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][2] = {
      {"POINTS", "0 1 2 3 4 5 6 7"},
      {"LINES", "0 1 2 3 4 5 6 7"},
      {"LINE_STRIP", "0 1 1 2 2 3 3 4 4 5 6 7"},
      {"LINE_LOOP", "0 1 1 2 2 3 3 4 4 5 5 0 6 7 7 6"},
      {"TRIANGLES", "0 1 2 3 4 5"},
      {"TRIANGLE_STRIP", "0 1 2 2 1 3 2 3 4 4 3 5"},
      {"TRIANGLE_FAN", "0 1 2 0 2 3 0 3 4 0 4 5"},
      {"POLYGON", "0 1 2 0 2 3 0 3 4 0 4 5"},
      {"QUADS", "0 1 2 0 2 3"},
      {"QUAD_STRIP", "0 1 3 0 3 2 2 3 5 2 5 4"},
      {"LINES_ADJACENCY", "1 2"},
      {"LINE_STRIP_ADJACENCY", "1 2 2 3 3 4"},
      {"TRIANGLES_ADJACENCY", "0 2 4"},
      {"TRIANGLE_STRIP_ADJACENCY", "0 2 4"},
      {"PATCHES", "0 1 2 3 4 5"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(DsValue) state = parse_tree(
        "'vertex_input':{'topology':'GL_%s','draws':[{'count':6},{'count':0},{'count':2}],"
        "'attributes':[{'name':'p','value':[0,0]}]}",
        cases[i][0]);
    g_autoptr(DsGeometry) geometry = ds_geometry_new(NULL, state, NULL);
    assert_mesh(geometry, cases[i][1]);
  }
}

static void
test_a_mesh_past_the_limit_is_refused(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(DsValue) state =
      parse_tree("'vertex_input':{'topology':'GL_POINTS','draws':[{'count':16000001}],"
                 "'attributes':[{'name':'p','value':[0,0]}]}");
  g_autoptr(DsGeometry) geometry = ds_geometry_new(NULL, state, NULL);

  g_assert_null(ds_mesh_new(geometry, 0, 0, &error));
  assert_says(&error, "16000000 vertices");
}

static void
test_positions_are_worked_out_or_given_up(Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][2] = {
      {"gl_Position = vec4(p, 0.0, 1.0);", "20,30"},
      {"gl_Position = shift * vec4(p, 0, 1);", "outside"},
      {"vec4 v = vec4(p, 0.0, 1.0); v.x *= -1.0; gl_Position = v;", "culled"},
      {"vec4 v = shift * vec4(p, 0, 1); v.x -= 4.0; other = sin(v); gl_Position = v;", "60,30"},
      {"gl_Position = vec4(max(p, -0.5), 0, 1) * shift; gl_Position.w = 1.0;", "33,23"},
      {"\\n#ifdef FAR\\n gl_Position = vec4(9); \\n#else\\n gl_Position = vec4(p, 0, "
       "1);\\n#endif\\n",
       "20,30"},
      {"gl_Position = vec4(p, 0, 010 - 7);", "20,30"},
      {"gl_Position = vec4(-p, 0, 2 / 2.0);", "59,9"},
      {"gl_Position = vec4(p, 0, (1 + 2) / 2);", NULL},
      {"gl_Position = vec4(sin(p), 0, 1);", NULL},
      {"gl_Position = vec4(p, 0, 1); if (p.x > 0.0) gl_Position.y += 5.0;", NULL},
      {"gl_Position = vec4(p, 0, 1); for (;;) { gl_Position[0] = 2.0; }", NULL},
      {"vec4 v = vec4(p, 0, 1); bend(v); gl_Position = v;", NULL},
      {"gl_Position = vec4(p, 0, 1);\\n#if N > 1\\n gl_Position.x = 3.0;\\n#endif\\n", NULL},
      {"if (p.x > 0.0) return; gl_Position = vec4(p, 0, 1);", NULL},
      {"gl_Position = vec4(p, ((((", NULL},
  };
  const float triangle[] = {-1, -1, 0.51F, -1, -1, 0.49F};

  scene_begin(fixture);
  const char *vertices = scene_blob(triangle, sizeof triangle);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    scene_event("draw",
                "'state':{'shaders':[{'stage':'vertex','language':'glsl','source':'in vec2 p; "
                "uniform mat4 shift;"
                " void bend(inout vec4 a) { a.x = 0.0; } void main() { %s }'}],"
                "'constants':[{'members':[{'name':'shift','columns':4,'rows':4,'value':[1,0,0,0, "
                "0,1,0,0, 0,0,1,0, 5,0,0,1]}]}],"
                "'rasterizer':{'viewport':[0,0,80,40],'cull_face':true,'cull_mode':'GL_BACK','"
                "front_face':'GL_CCW'},"
                "'vertex_input':{'topology':'GL_TRIANGLES','draws':[{'count':3}],"
                "'attributes':[{'name':'p'," FLOATS ",'components':2,'stride':8,'data':'%s'}]}}",
                cases[i][0], vertices);
  g_autoptr(DsCapture) capture = scene_finish();

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(DsValue) state = ds_capture_read_state(capture, i + 1, NULL);
    DsCoverage found;
    g_test_message("%s", cases[i][0]);
    if (!ds_coverage_find(capture, state, &SCENE_ALL, SCENE_HEIGHT, &found))
      g_assert_null(cases[i][1]);
    else if (found.has_pixel)
      assert_text(g_strdup_printf("%u,%u", found.x, found.y), cases[i][1]);
    else
      g_assert_cmpstr(found.n_outside  ? "outside"
                      : found.n_culled ? "culled"
                                       : "",
                      ==, cases[i][1]);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/geometry/every-vertex-type-decodes", test_every_vertex_type_decodes);
  fixture_add_test("/geometry/rows-follow-restart-base-vertex-and-divisors",
                   test_rows_follow_restart_base_vertex_and_divisors);
  fixture_add_test("/geometry/interleaved-attributes-make-one-typed-range",
                   test_interleaved_attributes_make_one_typed_range);
  fixture_add_test("/geometry/every-topology-becomes-a-plain-list",
                   test_every_topology_becomes_a_plain_list);
  fixture_add_test("/geometry/a-mesh-past-the-limit-is-refused",
                   test_a_mesh_past_the_limit_is_refused);
  fixture_add_test("/geometry/positions-are-worked-out-or-given-up",
                   test_positions_are_worked_out_or_given_up);
  return g_test_run();
}
