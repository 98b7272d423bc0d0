#include <math.h>

#include "model/codec/ds-tree.h"
#include "model/ds-dashboard.h"
#include "tests/db/fixture.h"

#define FRAMES 10000
#define SPIKE 5000
#define SLOW_STRETCH 7000
#define NOTED 130

static void
append_numbered(Fixture *fixture, DsRecordType type, guint frame)
{
  size_t mark = record_begin(&fixture->stream, type);

  ds_tree_int(&fixture->stream, "frame", frame);
  ds_tree_string(&fixture->stream, "text", "level loaded");
  record_end(&fixture->stream, mark);
}

/* Frames end 10 ms apart and make 7 draws. One took 110 ms and made 700; a hundred took 30 ms. */
static void
add_frames(Fixture *fixture, guint first, guint last)
{
  for (guint frame = first; frame <= last; frame++) {
    gboolean slow = frame >= SLOW_STRETCH && frame < SLOW_STRETCH + 100;
    double frame_time = slow ? 30 : 10;

    put_frame(&fixture->stream, frame, 1, frame / 100.0,
              frame == 1 || frame == SPIKE ? 110 : frame_time, frame == SPIKE ? 700 : 7);
  }
  fixture_feed(fixture, 1);
}

static DsRunSnapshot *
read_snapshot(Fixture *fixture)
{
  return ds_run_snapshot_read(fixture->session, (DsRunSource){0}, 0, NULL);
}

static DsRunSnapshot *
record(Fixture *fixture, guint frames)
{
  fixture_begin_run(fixture);
  put_introduction(&fixture->stream);
  append_numbered(fixture, DS_RECORD_NOTE, NOTED);
  add_frames(fixture, 1, frames);
  return read_snapshot(fixture);
}

static void
test_statistics_count_each_frame_once(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsRunSnapshot) snapshot = record(fixture, FRAMES);
  DsSpan span = ds_run_snapshot_get_span(snapshot, -INFINITY, INFINITY);
  DsCounterInfo counter = ds_catalogue_get(snapshot->run, 0);
  DsStatistics statistics;

  g_assert_true(ds_statistics_read(&statistics, &span, &counter, NULL, NULL));
  g_assert_cmpuint(statistics.summary.count, ==, FRAMES - 1);
  g_assert_cmpfloat(statistics.summary.median, ==, 10);
  g_assert_cmpfloat(statistics.summary.p95, ==, 10);
  g_assert_cmpfloat(statistics.summary.p99, ==, 30);
  g_assert_cmpfloat_with_epsilon(statistics.low_rate, 1000 / ((110 + 98 * 30) / 99.0), 1e-9);
  g_assert_cmpuint(statistics.bins[0], ==, FRAMES - 102);
  g_assert_cmpuint(statistics.bins[DS_STATISTICS_BINS - 1], ==, 1);

  span.from = 70;
  span.to = 70.99;
  g_assert_true(ds_statistics_read(&statistics, &span, &counter, NULL, NULL));
  g_assert_cmpuint(statistics.summary.count, ==, 100);
  g_assert_cmpfloat(statistics.summary.mean, ==, 30);
}

static void
test_marks_are_found_as_the_run_grows(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsMarkFinder) finder = ds_mark_finder_new();
  g_autoptr(DsRunSnapshot) early = record(fixture, SPIKE);
  g_autoptr(DsMarks) first = ds_mark_finder_update(finder, early, NULL, NULL);

  add_frames(fixture, SPIKE + 1, FRAMES);
  g_autoptr(DsRunSnapshot) late = read_snapshot(fixture);
  g_autoptr(DsMarks) marks = ds_mark_finder_update(finder, late, NULL, NULL);
  const DsHitch *hitches = &g_array_index(marks->hitches, DsHitch, 0);
  g_autofree char *spike = ds_marks_describe(marks, ds_marks_find(marks, 50, 0.1));
  g_autofree char *note = ds_marks_describe(marks, ds_marks_find(marks, NOTED / 100.0, 0.001));

  g_assert_cmpuint(first->hitches->len, ==, 1);
  g_assert_cmpuint(marks->hitches->len, ==, 2);
  g_assert_cmpstr(spike, ==, "Frame 5000 took 110 ms instead of 10 ms\nDraw calls: 700");
  g_assert_cmpuint(hitches[1].frame, ==, SLOW_STRETCH);
  g_assert_cmpuint(hitches[1].n_causes, ==, 0);
  g_assert_cmpstr(note, ==, "Note in frame 130: level loaded");
  g_assert_null(ds_marks_find(marks, 20, 1));
}

static void
test_a_count_is_a_percentage_of_its_peak(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsRunSnapshot) snapshot = record(fixture, SPIKE);
  g_autoptr(DsTimeline) draws =
      ds_run_snapshot_read_line(snapshot, "draw_calls", TRUE, 1, 2, 500, NULL);
  g_autoptr(DsTimeline) none = ds_run_snapshot_read_line(snapshot, "absent", TRUE, 1, 2, 500, NULL);

  g_assert_cmpfloat_with_epsilon(ds_timeline_get_last(draws)->mean, 1, 1e-9);
  g_assert_cmpuint(none->points->len, ==, 0);
}

static void
open_dashboard(DsSelection *selection, Fixture *fixture)
{
  ds_selection_set_session(selection, fixture->session);
  while (ds_dashboard_get_marks(ds_dashboard_get(selection)) == NULL)
    g_main_context_iteration(NULL, TRUE);
}

static void
assert_span(DsDashboard *dashboard, double from, double to)
{
  double actual_from, actual_to;

  ds_dashboard_get_span(dashboard, &actual_from, &actual_to);
  g_assert_cmpfloat_with_epsilon(actual_from, from, 1e-9);
  g_assert_cmpfloat_with_epsilon(actual_to, to, 1e-9);
}

static void
test_the_span_stays_within_the_run(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsSelection) selection = ds_selection_new();
  DsDashboard *dashboard = ds_dashboard_get(selection);

  ds_run_snapshot_unref(record(fixture, FRAMES));
  open_dashboard(selection, fixture);
  assert_span(dashboard, 70, 100);
  ds_dashboard_zoom(dashboard, 0.5, 80);
  assert_span(dashboard, 75, 90);
  g_assert_false(ds_dashboard_is_following(dashboard));
  ds_dashboard_set_span(dashboard, -5, 5);
  assert_span(dashboard, 0, 10);
  ds_dashboard_set_span(dashboard, 95, 105);
  assert_span(dashboard, 90, 100);
  ds_dashboard_zoom(dashboard, 100, NAN);
  assert_span(dashboard, 0, 100);
}

static void
test_a_session_reopens_with_its_graphs(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsSelection) selection = ds_selection_new();
  DsGraphSet *set = ds_dashboard_get_graphs(ds_dashboard_get(selection));
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  ds_run_snapshot_unref(record(fixture, 10));
  open_dashboard(selection, fixture);
  ds_graph_set_swap(set, 0, 2);
  ds_graph_set_remove(set, 1);
  ds_graph_spec_add(ds_graph_set_add(set, " [a]\n"), "draw_calls", "b;c");
  set->graphs[2].height = 200;
  set->graphs[2].percent = TRUE;
  expected = ds_graph_set_to_string(set);
  ds_dashboard_graphs_changed(ds_dashboard_get(selection));
  while (g_strcmp0(actual, expected) != 0) {
    g_main_context_iteration(NULL, TRUE);
    g_free(actual);
    actual = ds_session_read_setting(fixture->session, "graphs");
  }

  ds_selection_set_session(selection, NULL);
  g_assert_cmpstr(set->graphs[0].title, ==, "Timing");
  fixture_reopen(fixture, NULL);
  open_dashboard(selection, fixture);
  g_assert_cmpuint(set->n_graphs, ==, 3);
  g_assert_cmpstr(set->graphs[0].title, ==, "Memory");
  g_assert_cmpstr(set->graphs[2].title, ==, " [a]\n");
  g_assert_cmpstr(set->graphs[2].lines[0].label, ==, "b;c");
  g_assert_cmpint(set->graphs[2].height, ==, 200);
  g_assert_true(set->graphs[2].percent);
  g_assert_false(ds_session_write_setting(fixture->session, "graphs", ""));
}

static void
test_a_damaged_set_is_held_to_its_limits(void)
{
  DsGraphSet set;

  g_assert_false(ds_graph_set_parse(&set, "not a set"));
  g_assert_true(
      ds_graph_set_parse(&set, "[Graphs]\ncount=9999\n[Graph 1]\nheight=999999\nline1=a\n"));
  g_assert_cmpuint(set.n_graphs, ==, DS_MAX_GRAPHS);
  g_assert_cmpint(set.graphs[0].height, ==, DS_MAX_GRAPH_HEIGHT);
  g_assert_cmpuint(set.graphs[0].n_lines, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/dashboard/statistics-count-each-frame-once",
                   test_statistics_count_each_frame_once);
  fixture_add_test("/dashboard/marks-are-found-as-the-run-grows",
                   test_marks_are_found_as_the_run_grows);
  fixture_add_test("/dashboard/a-count-is-a-percentage-of-its-peak",
                   test_a_count_is_a_percentage_of_its_peak);
  fixture_add_test("/dashboard/the-span-stays-within-the-run", test_the_span_stays_within_the_run);
  fixture_add_test("/dashboard/a-session-reopens-with-its-graphs",
                   test_a_session_reopens_with_its_graphs);
  g_test_add_func("/dashboard/a-damaged-set-is-held-to-its-limits",
                  test_a_damaged_set_is_held_to_its_limits);
  return g_test_run();
}
