/* Whether graphs cost the same on a long run as on a short one, and recording it no more memory. */
#include "model/ds-series.h"
#include "model/ds-timeline.h"
#include "tests/db/fixture.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>

#define N_COUNTERS 50
#define N_VIEWS 400
#define COLUMNS 1000
#define SHOWN_COUNTERS 8
#define RATE 60.0

static double
thread_milliseconds(void)
{
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void
put_counters(DsBuffer *stream)
{
  size_t record = record_begin(stream, DS_RECORD_COUNTERS);
  size_t list = ds_tree_list(stream, "counters");
  for (int i = 0; i < N_COUNTERS; i++) {
    g_autofree char *id = i ? g_strdup_printf("counter%d", i) : g_strdup("frame_time");
    size_t group = ds_tree_group(stream, NULL);
    ds_tree_string(stream, "id", id);
    ds_tree_end(stream, group);
  }
  ds_tree_end(stream, list);
  record_end(stream, record);
}

/* Times are whole nanoseconds, as the agent sends them. */
static void
put_sample(DsBuffer *stream, guint frame, GRand *random)
{
  double values[N_COUNTERS];
  for (int i = 0; i < N_COUNTERS; i++)
    values[i] = i < 8 ? g_rand_int_range(random, 10000000, 20000000) / 1e6
                      : g_rand_int_range(random, 100, 110);
  size_t record = record_begin(stream, DS_RECORD_FRAME);
  ds_tree_int(stream, "frame", frame);
  ds_tree_int(stream, "surface", 1);
  ds_tree_double(stream, "time", round(frame / RATE * 1e9) / 1e9);
  ds_tree_array(stream, "values", DS_SCALAR_F64, values, N_COUNTERS);
  record_end(stream, record);
}

static void
record(Fixture *fixture, guint frames, GRand *random)
{
  struct rusage usage;
  fixture_use(fixture, ds_database_create(fixture->path, NULL));
  guint run = fixture_begin_run(fixture);
  put_counters(&fixture->stream);
  for (guint frame = 1; frame <= frames; frame++) {
    put_sample(&fixture->stream, frame, random);
    fixture_feed(fixture, run);
    if ((frame == 100000 || frame % 250000 == 0) && getrusage(RUSAGE_SELF, &usage) == 0)
      g_print("  peak memory after %7u frames: %.1f MB\n", frame, (double)usage.ru_maxrss / 1024);
  }
  fixture_reopen(fixture, NULL);
}

/* Every zoom, from a second to the whole run, is as likely as any other. */
static DsSeriesSummary
measure_views(DsSession *session, GRand *random)
{
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, 0, NULL);
  double costs[N_VIEWS];
  for (int view = 0; view < N_VIEWS; view++) {
    double span = pow(run->seconds, g_rand_double(random));
    double from = g_rand_double(random) * (run->seconds - span), start = thread_milliseconds();
    for (guint counter = 0; counter < SHOWN_COUNTERS; counter++) {
      g_autoptr(DsTimeline) timeline = ds_timeline_read(
          session, run, &(DsSeries){run->number, 1, counter}, from, from + span, COLUMNS, NULL);
      g_assert_cmpuint(timeline->summary.count, >, 0);
    }
    costs[view] = thread_milliseconds() - start;
  }
  return ds_series_summarize(costs, N_VIEWS);
}

static DsSeriesSummary
measure(guint frames)
{
  g_autofree char *folder = g_dir_make_tmp("drawscope-bench-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "run.drawscope", NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Fixture fixture = {.folder = folder, .path = path};

  g_print("%u frames of %d counters\n", frames, N_COUNTERS);
  record(&fixture, frames, random);
  DsSeriesSummary costs = measure_views(fixture.session, random);
  g_print("  CPU time to read %d counters for a view: median %.2f ms, 95th percentile %.2f ms\n",
          SHOWN_COUNTERS, costs.median, costs.p95);
  g_clear_object(&fixture.database);
  ds_buffer_clear(&fixture.stream);
  g_unlink(path);
  g_rmdir(folder);
  return costs;
}

int
main(void)
{
  DsSeriesSummary few = measure(1000), many = measure(1000000);
  g_print("A million against a thousand: median %.1fx, 95th percentile %.1fx\n",
          many.median / few.median, many.p95 / few.p95);
  return 0;
}
