/* What the pipeline's pages make of state that today's agent does not send: names that they do not
 * know, missing values, and nodes of the wrong type. */
#include <glib/gstdio.h>

#include "db/ds-database.h"
#include "views/ds-pages.h"

typedef void (*WriteState)(DsBuffer *out);

static void
append(DsDatabase *database, DsRecordType type, WriteState write_state)
{
  g_autoptr(GError) error = NULL;
  DsBuffer out = {0};
  size_t record = ds_tree_group(&out, NULL);

  ds_tree_int(&out, "frame", 1);
  if (write_state != NULL) {
    ds_tree_int(&out, "event", 1);
    ds_tree_string(&out, "kind", "draw");
    ds_tree_string(&out, "call", "glDrawArrays");

    size_t state = ds_tree_group(&out, "state");

    write_state(&out);
    ds_tree_end(&out, state);
  }
  ds_tree_end(&out, record);
  ds_recorder_append(DS_RECORDER(database), 1, type, out.data, out.length, &error);
  g_assert_no_error(error);
  ds_buffer_clear(&out);
}

static char *
write_page(WriteState write_state, DsStage stage)
{
  g_autofree char *folder = g_dir_make_tmp("drawscope-test-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "pages.drawscope", NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(DsDatabase) database = ds_database_create(path, &error);

  ds_recorder_begin_run(DS_RECORDER(database), "local", &error);
  append(database, DS_RECORD_PROCESS, NULL);
  append(database, DS_RECORD_CAPTURE_BEGIN, NULL);
  append(database, DS_RECORD_EVENT, write_state);
  append(database, DS_RECORD_CAPTURE_END, NULL);

  g_autoptr(DsCapture) capture = ds_capture_load(DS_SESSION(database), 1, &error);
  g_assert_no_error(error);
  g_autoptr(DsStateDiff) diff = ds_state_diff_new_for_event(capture, 1, &error);
  g_assert_no_error(error);

  DsSheet *sheet = ds_sheet_new(capture, 1, diff);
  char *text;

  ds_page_write_stage(sheet, stage, TRUE);
  text = ds_sheet_to_text(sheet, FALSE);
  ds_sheet_free(sheet);
  g_assert_true(ds_database_close(database, NULL));
  g_assert_cmpint(g_unlink(path), ==, 0);
  g_assert_cmpint(g_rmdir(folder), ==, 0);
  return text;
}

static void
write_future_state(DsBuffer *out)
{
  size_t outer = ds_tree_group(out, "rasterizer"), inner;

  ds_tree_bool(out, "cull_face", false);
  ds_tree_enum(out, "cull_mode", 0x405, "GL_BACK");
  ds_tree_missing(out, "front_face", "the driver refused");
  ds_tree_enum(out, "shading_rate", 1, "GL_RATE_2X2");
  inner = ds_tree_group(out, "conservative");
  ds_tree_float(out, "extra_size", 0.25f);
  ds_tree_end(out, inner);
  ds_tree_end(out, outer);

  outer = ds_tree_group(out, "mesh");
  ds_tree_int(out, "tasks", 3);
  ds_tree_end(out, outer);
}

static void
test_lists_unknown_state_and_reasons(void)
{
  g_autofree char *text = write_page(write_future_state, DS_STAGE_RASTERIZER);

  g_assert_cmpstr(text, ==,
                  "Face Culling: Off\n"
                  "Primitives\n"
                  "  Front face: the driver refused\n"
                  "Other State\n"
                  "  Shading rate: RATE_2X2\n"
                  "  Conservative: extra size: 0.25\n"
                  "  Mesh: tasks: 3\n");
}

static const char *const groups[] = {
    "program",       "shaders",      "constants", "storage",           "textures",
    "images",        "vertex_input", "vertex",    "tessellation",      "geometry",
    "stream_output", "rasterizer",   "fragment",  "raster_operations", "framebuffer",
    "compute",
};

static void
write_missing_groups(DsBuffer *out)
{
  for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
    ds_tree_missing(out, groups[i], groups[i]);
}

static void
test_gives_the_reason_for_a_missing_stage(void)
{
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    g_autofree char *text = write_page(write_missing_groups, stage);
    gboolean tessellation = stage == DS_STAGE_TESS_CONTROL || stage == DS_STAGE_TESS_EVALUATION;
    g_autofree char *reason =
        g_strdup_printf(": %s\n", tessellation ? "tessellation" : ds_stage_get_id(stage));

    g_assert_nonnull(strstr(text, reason));
    g_assert_null(strstr(text, "fixed function"));
  }
}

static void
write_wrong_types(DsBuffer *out)
{
  static const char *const names[] = {"attributes", "draws",       "indices", "targets", "viewport",
                                      "lights",     "environment", "source",  "members", "block"};

  for (gsize i = 0; i < G_N_ELEMENTS(groups); i++) {
    size_t group = ds_tree_group(out, groups[i]);

    for (gsize j = 0; j < G_N_ELEMENTS(names); j++) {
      size_t list = ds_tree_list(out, names[j]);

      ds_tree_int(out, NULL, -1);
      ds_tree_end(out, list);
    }
    ds_tree_string(out, "note", "still here");
    ds_tree_end(out, group);
  }
}

static void
test_survives_nodes_of_the_wrong_type(void)
{
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    g_autofree char *text = write_page(write_wrong_types, stage);

    g_assert_nonnull(strstr(text, "Note: still here\n"));
  }
}

static void
write_endless_attributes(DsBuffer *out)
{
  size_t input = ds_tree_group(out, "vertex_input"), list = ds_tree_list(out, "attributes");

  for (int i = 0; i < 20000; i++)
    ds_tree_end(out, ds_tree_group(out, NULL));
  ds_tree_end(out, list);
  ds_tree_end(out, input);
}

static void
test_bounds_the_rows_of_a_page(void)
{
  g_autofree char *text = write_page(write_endless_attributes, DS_STAGE_VERTEX_INPUT);
  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);

  g_assert_cmpuint(g_strv_length(lines), ==, 5000);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pages/lists-unknown-state-and-reasons", test_lists_unknown_state_and_reasons);
  g_test_add_func("/pages/gives-the-reason-for-a-missing-stage",
                  test_gives_the_reason_for_a_missing_stage);
  g_test_add_func("/pages/survives-nodes-of-the-wrong-type", test_survives_nodes_of_the_wrong_type);
  g_test_add_func("/pages/bounds-the-rows-of-a-page", test_bounds_the_rows_of_a_page);
  return g_test_run();
}
