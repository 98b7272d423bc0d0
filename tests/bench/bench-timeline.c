/* Whether graphs cost the same on a long run as on a short one, and recording it no more memory. */
#include "model/ds-series.h"
#include "model/ds-timeline.h"
#include "tests/db/fixture.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>

#define N_COUNTERS 50
#define N_JUMPS 100
#define N_STEPS 20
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

typedef struct {
  DsSeriesSummary gestures, jumps;
} Costs;

static double
read_view(DsSession *session, const DsRunInfo *run, double from, double span)
{
  double start = thread_milliseconds();
  for (guint counter = 0; counter < SHOWN_COUNTERS; counter++) {
    g_autoptr(DsTimeline) timeline = ds_timeline_read(
        session, run, &(DsSeries){run->number, 1, counter}, from, from + span, COLUMNS, NULL);
    g_assert_cmpuint(timeline->summary.count, >, 0);
  }
  return thread_milliseconds() - start;
}

/* Jumps to a random place and zoom, from a second to the whole run; then turns the wheel, in runs
 * of five notches that zoom or pan as the graphs do. */
static Costs
measure_views(DsSession *session, GRand *random)
{
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, 0, NULL);
  double jumps[N_JUMPS], gestures[N_JUMPS][N_STEPS];
  for (int jump = 0; jump < N_JUMPS; jump++) {
    double span = pow(run->seconds, g_rand_double(random));
    double middle = g_rand_double(random) * (run->seconds - span) + span / 2;
    jumps[jump] = read_view(session, run, middle - span / 2, span);
    for (int step = 0, gesture = 0; step < N_STEPS; step++) {
      if (step % 5 == 0)
        gesture = g_rand_int_range(random, 0, 4);
      if (gesture < 2)
        span = fmin(fmax(gesture ? span * 1.4 : span / 1.4, 1), run->seconds);
      else
        middle += span / (gesture == 2 ? 10 : -10);
      middle = CLAMP(middle, span / 2, run->seconds - span / 2);
      gestures[jump][step] = read_view(session, run, middle - span / 2, span);
    }
  }
  return (Costs){ds_series_summarize(&gestures[0][0], (gsize)N_JUMPS * N_STEPS),
                 ds_series_summarize(jumps, N_JUMPS)};
}

static Costs
measure(guint frames, const char *keep)
{
  g_autofree char *folder = g_dir_make_tmp("drawscope-bench-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "run.drawscope", NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Fixture fixture = {.folder = folder, .path = path};

  g_print("%u frames of %d counters\n", frames, N_COUNTERS);
  record(&fixture, frames, random);
  Costs costs = measure_views(fixture.session, random);
  g_print("  CPU time to read %d counters (median, 95th percentile):\n"
          "    a notch of zoom or pan  %.2f ms, %.2f ms\n"
          "    a jump to anywhere      %.2f ms, %.2f ms\n",
          SHOWN_COUNTERS, costs.gestures.median, costs.gestures.p95, costs.jumps.median,
          costs.jumps.p95);
  if (keep)
    g_assert_true(ds_database_save_as(fixture.database, keep, NULL, NULL));
  g_clear_object(&fixture.database);
  ds_buffer_clear(&fixture.stream);
  g_unlink(path);
  g_rmdir(folder);
  return costs;
}

/* An argument is where to save the long session. */
int
main(int argc, char **argv)
{
  Costs few = measure(1000, NULL), many = measure(1000000, argv[1]);
  g_print(
      "A million against a thousand, zooming and panning: median %.1fx, 95th percentile %.1fx\n",
      many.gestures.median / few.gestures.median, many.gestures.p95 / few.gestures.p95);
  return 0;
}
