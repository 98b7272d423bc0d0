#include <glib/gstdio.h>
#include <math.h>

#include "db/ds-database.h"
#include "model/ds-timeline.h"

#define SPIKE_FRAME 50
#define UNMEASURED_FRAME 20
#define DROPPED_FRAME 30

typedef struct {
  char *folder;
  DsDatabase *database;
  DsRunInfo *run;
} Fixture;

static const DsSeries frame_time = {.run = 1, .surface = 1, .counter = 0};

static void
append(Fixture *fixture, DsRecordType type, DsBuffer *record, size_t mark)
{
  g_autoptr(GError) error = NULL;

  ds_tree_end(record, mark);
  ds_recorder_append(DS_RECORDER(fixture->database), 1, type, record->data, record->length, &error);
  g_assert_no_error(error);
  ds_buffer_clear(record);
}

static void
append_counters(Fixture *fixture)
{
  static const char *const ids[] = {"frame_time", "draw_calls", "primitives"};
  DsBuffer record = {0};
  size_t mark = ds_tree_group(&record, NULL);
  size_t list = ds_tree_list(&record, "counters");

  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
    size_t counter = ds_tree_group(&record, NULL);

    ds_tree_string(&record, "id", ids[i]);
    ds_tree_end(&record, counter);
  }
  ds_tree_end(&record, list);
  append(fixture, DS_RECORD_COUNTERS, &record, mark);
}

/* Frames take 10 ms and make 7 draws. Primitives are never measured. */
static void
append_frame(Fixture *fixture, int frame)
{
  double values[] = {frame == SPIKE_FRAME ? 500 : 10, 7, NAN};
  DsBuffer record = {0};
  size_t mark = ds_tree_group(&record, NULL);

  if (frame == UNMEASURED_FRAME)
    values[0] = NAN;
  ds_tree_int(&record, "frame", frame);
  ds_tree_int(&record, "surface", 1);
  ds_tree_double(&record, "time", frame * 0.01);
  ds_tree_array(&record, "values", DS_SCALAR_F64, values, G_N_ELEMENTS(values));
  append(fixture, DS_RECORD_FRAME, &record, mark);
}

static void
set_up(Fixture *fixture, gconstpointer frames)
{
  g_autofree char *path = NULL;
  DsBuffer process = {0};
  size_t mark = ds_tree_group(&process, NULL);

  fixture->folder = g_dir_make_tmp("drawscope-test-XXXXXX", NULL);
  path = g_build_filename(fixture->folder, "timeline.drawscope", NULL);
  fixture->database = ds_database_create(path, NULL);
  g_assert_nonnull(fixture->database);
  ds_recorder_begin_run(DS_RECORDER(fixture->database), "local", NULL);
  append(fixture, DS_RECORD_PROCESS, &process, mark);
  append_counters(fixture);
  for (int frame = 1; frame <= *(const int *)frames; frame++)
    if (frame != DROPPED_FRAME)
      append_frame(fixture, frame);
  fixture->run = ds_session_get_run(DS_SESSION(fixture->database), 1, NULL);
}

static void
tear_down(Fixture *fixture, gconstpointer frames)
{
  g_autofree char *path = g_strdup(ds_database_get_path(fixture->database));

  ds_run_info_free(fixture->run);
  ds_database_close(fixture->database, NULL);
  g_object_unref(fixture->database);
  ds_database_delete(path);
  g_rmdir(fixture->folder);
  g_free(fixture->folder);
}

static DsTimeline *
read_span(Fixture *fixture, double from, double to)
{
  DsTimeline *timeline = ds_timeline_read(DS_SESSION(fixture->database), fixture->run, &frame_time,
                                          from, to, 200, NULL);

  g_assert_nonnull(timeline);
  return timeline;
}

static void
test_unmeasured_and_dropped_frames_are_gaps(Fixture *fixture, gconstpointer frames)
{
  g_autoptr(DsTimeline) timeline = read_span(fixture, 0, 2);

  g_assert_true(isnan(ds_timeline_find(timeline, UNMEASURED_FRAME * 0.01)->mean));
  g_assert_true(isnan(ds_timeline_find(timeline, DROPPED_FRAME * 0.01)->mean));
  g_assert_cmpuint(ds_timeline_find(timeline, SPIKE_FRAME * 0.01)->frame, ==, SPIKE_FRAME);
  g_assert_cmpuint(ds_timeline_get_last(timeline)->frame, ==, 100);
  g_assert_cmpuint(timeline->summary.count, ==, 98);
  g_assert_cmpfloat(timeline->summary.min, ==, 10);
}

static void
test_a_long_run_is_reduced_but_keeps_its_spike(Fixture *fixture, gconstpointer frames)
{
  g_autoptr(DsTimeline) timeline = read_span(fixture, 0, 200);
  g_autoptr(DsTimeline) slid = read_span(fixture, 0.3, 200.3);

  g_assert_cmpuint(timeline->points->len, <=, 202);
  g_assert_cmpuint(timeline->summary.count, ==, 19998);
  g_assert_cmpfloat(timeline->summary.max, ==, 500);
  g_assert_cmpfloat(ds_timeline_find(timeline, 100.2)->time, ==,
                    ds_timeline_find(slid, 100.2)->time);
}

static void
test_a_live_overview_is_recent_and_invents_nothing(Fixture *fixture, gconstpointer frames)
{
  g_autoptr(DsRunOverview) overview = ds_run_overview_read(DS_SESSION(fixture->database), NULL);

  g_assert_true(overview->recent);
  g_assert_cmpfloat(overview->rate, ==, 100);
  g_assert_cmpfloat(overview->draws, ==, 7);
  g_assert_true(isnan(overview->primitives));
}

static void
test_times_are_as_precise_as_their_step(void)
{
  static const struct {
    double seconds, step;
    const char *text;
  } cases[] = {
      {5, 1, "0:05"},           {59.7, 1, "1:00"},     {1.5, 0.5, "0:01.5"},
      {61.25, 0.01, "1:01.25"}, {3723, 60, "1:02:03"}, {NAN, 1, "0:00"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = ds_timeline_format_time(cases[i].seconds, cases[i].step);

    g_assert_cmpstr(text, ==, cases[i].text);
  }
}

int
main(int argc, char **argv)
{
  static const int few = 100;
  static const int many = 20000;

  g_test_init(&argc, &argv, NULL);
  g_test_add("/timeline/unmeasured-and-dropped-frames-are-gaps", Fixture, &few, set_up,
             test_unmeasured_and_dropped_frames_are_gaps, tear_down);
  g_test_add("/timeline/a-long-run-is-reduced-but-keeps-its-spike", Fixture, &many, set_up,
             test_a_long_run_is_reduced_but_keeps_its_spike, tear_down);
  g_test_add("/timeline/a-live-overview-is-recent-and-invents-nothing", Fixture, &many, set_up,
             test_a_live_overview_is_recent_and_invents_nothing, tear_down);
  g_test_add_func("/timeline/times-are-as-precise-as-their-step",
                  test_times_are_as_precise_as_their_step);
  return g_test_run();
}
