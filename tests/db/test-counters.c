/* Counter samples, and the summaries from which graphs are drawn. */
#include "tests/db/fixture.h"

#include <math.h>

#include "db/ds-numbers.h"

static const DsSeries frame_time = {.run = 1, .surface = 1, .counter = 0};

static void
test_samples_come_back_exactly(Fixture *f, gconstpointer data)
{
  static const double values[] = {16.666667, 1.0 / 3, NAN, INFINITY,
                                  -INFINITY, 1e300,   0,   0x1p53 - 1};
  guint run = fixture_begin_run(f), count = 150;

  for (guint i = 0; i < count; i++)
    put_frame(&f->stream, 2 * i + 1, 1, i / 4.0, values[i % G_N_ELEMENTS(values)], i);
  fixture_feed(f, run);
  fixture_reopen(f, NULL);

  g_autoptr(GArray) samples =
      ds_session_read_samples(f->session, &frame_time, -INFINITY, INFINITY, NULL);
  g_assert_cmpuint(samples->len, ==, count);
  for (guint i = 0; i < count; i++) {
    const DsSample *sample = &g_array_index(samples, DsSample, i);
    double expected = values[i % G_N_ELEMENTS(values)];
    g_assert_true(sample->frame == 2 * i + 1 && sample->time == i / 4.0);
    g_assert_true(isnan(expected) ? isnan(sample->value) : sample->value == expected);
  }
  g_autoptr(GArray) part = ds_session_read_samples(f->session, &frame_time, 15, 17, NULL);
  g_assert_cmpuint(part->len, ==, 9);
  assert_sql(
      f->path,
      "SELECT frame, time, value FROM counters WHERE counter = 'draw_calls' AND value IN (1, 149)",
      "3|0.25|1;299|37.25|149");
  assert_sql(f->path, "SELECT counter FROM counters WHERE frame = 5", "draw_calls");
}

static void
test_surfaces_have_their_own_rates(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f), frame = 0;

  for (guint tick = 0; tick <= 60; tick++) {
    put_frame(&f->stream, ++frame, 2, tick / 60.0,
              tick == 0   ? 900
              : tick == 9 ? NAN
                          : 1000 / 60.0,
              1);
    if (tick % 3 == 0)
      put_frame(&f->stream, ++frame, 1, tick / 60.0, 50, 1);
  }
  fixture_feed(f, run);

  g_autoptr(DsRunInfo) info = ds_session_get_run(f->session, 0, NULL);
  const DsSurfaceInfo *surfaces = (const DsSurfaceInfo *)info->surfaces->data;
  g_assert_true(info->live && info->frames == frame && info->surfaces->len == 2);
  g_assert_cmpuint(surfaces[0].surface, ==, 2);
  g_assert_cmpfloat_with_epsilon(ds_surface_info_get_rate(&surfaces[0]), 60, 1e-9);
  g_assert_cmpfloat_with_epsilon(ds_surface_info_get_rate(&surfaces[1]), 20, 1e-9);
  g_assert_cmpint(ds_run_info_find_counter(info, "draw_calls"), ==, 1);
}

static void
test_live_samples_are_read_at_once_and_committed_unasked(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);

  for (guint frame = 1; frame <= 70; frame++) {
    put_frame(&f->stream, frame, 1, frame, frame, 1);
    fixture_feed(f, run);
    g_autoptr(GArray) samples = ds_session_read_samples(f->session, &frame_time, 0, INFINITY, NULL);
    g_assert_cmpuint(samples->len, ==, frame);
  }
  for (;; g_usleep(G_USEC_PER_SEC / 20)) {
    g_autofree char *seen = run_sql(f->path, "SELECT count(*) FROM counters");
    if (g_str_equal(seen, "140"))
      break;
  }
}

static void
test_summaries_agree_with_samples(Fixture *f, gconstpointer data)
{
  static const double spans[][2] = {{0, 400}, {13.37, 287.1}, {99.99, 100.5}, {-50, 1000}};
  guint run = fixture_begin_run(f);
  DsSummary buckets[20];

  for (guint frame = 1; frame <= 40000; frame++)
    put_frame(&f->stream, frame, 1, frame / 100.0,
              frame == 10001 ? 500.0
              : frame % 11   ? (double)(frame % 17)
                             : NAN,
              1);
  fixture_feed(f, run);

  for (gsize i = 0; i < G_N_ELEMENTS(spans); i++) {
    double from = spans[i][0], to = spans[i][1], width = (to - from) / 20;
    g_autoptr(GArray) samples = ds_session_read_samples(f->session, &frame_time, from, to, NULL);
    DsSummary expected = {0}, total = {0};
    for (guint j = 0; j < samples->len; j++) {
      double value = g_array_index(samples, DsSample, j).value;
      ds_summary_merge(&expected, &(DsSummary){!isnan(value), value, value, value});
    }

    g_assert_true(ds_session_summarize(f->session, &frame_time, from, to, buckets, 20, NULL));
    for (guint j = 0; j < 20; j++) {
      ds_summary_merge(&total, &buckets[j]);
      if (buckets[j].count && buckets[j].max == 500)
        g_assert_cmpfloat_with_epsilon(from + (j + 0.5) * width, 100.01, width);
      if (from + j * width >= 0 && from + (j + 1) * width <= 400)
        g_assert_cmpuint(buckets[j].count, >, 0);
    }
    g_assert_true(total.count == expected.count && total.sum == expected.sum);
    g_assert_true(total.min == expected.min && total.max == 500);
  }
}

static void
test_a_wide_view_reads_only_summaries(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  DsSummary buckets[4];

  for (guint frame = 1; frame <= 5000; frame++)
    put_frame(&f->stream, frame, 1, frame, 1, 1);
  fixture_feed(f, run);
  fixture_reopen(f, "DELETE FROM counter_chunk; DELETE FROM counter_summary WHERE level = 0");
  g_assert_true(ds_session_summarize(f->session, &frame_time, 0, 5000, buckets, 4, NULL));
  g_assert_cmpuint(buckets[0].count + buckets[1].count + buckets[2].count + buckets[3].count, ==,
                   5000);
}

static void
test_summaries_keep_up_with_a_growing_run(Fixture *f, gconstpointer data)
{
  guint run = fixture_begin_run(f);
  DsSummary buckets[1200];

  for (guint frame = 1; frame <= 1100; frame++) {
    put_frame(&f->stream, frame, 1, frame, frame, 1);
    fixture_feed(f, run);
    for (guint count = 12; count <= G_N_ELEMENTS(buckets); count *= 10) {
      DsSummary total = {0};
      g_assert_true(ds_session_summarize(f->session, &frame_time, 0, 1200, buckets, count, NULL));
      for (guint i = 0; i < count; i++)
        ds_summary_merge(&total, &buckets[i]);
      g_assert_true(total.count == frame && total.max == frame);
    }
  }
}

static void
test_short_numbers_are_written_as_printf_would(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  char expected[G_ASCII_DTOSTR_BUF_SIZE];

  for (int i = 0; i < 20000; i++) {
    double digits = floor(g_rand_double(random) * pow(10, i % 16));
    double value = (i % 7 ? digits : -digits) / pow(10, g_rand_int_range(random, 0, 9));
    g_autoptr(GString) text = g_string_new(NULL);
    ds_numbers_append(text, value, FALSE);
    g_assert_cmpstr(text->str, ==, g_ascii_formatd(expected, sizeof expected, "%.15g", value));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/counters/samples-come-back-exactly", test_samples_come_back_exactly);
  g_test_add_func("/counters/short-numbers-are-written-as-printf-would",
                  test_short_numbers_are_written_as_printf_would);
  fixture_add_test("/counters/surfaces-have-their-own-rates", test_surfaces_have_their_own_rates);
  fixture_add_test("/counters/live-samples-are-read-at-once-and-committed-unasked",
                   test_live_samples_are_read_at_once_and_committed_unasked);
  fixture_add_test("/counters/summaries-agree-with-samples", test_summaries_agree_with_samples);
  fixture_add_test("/counters/a-wide-view-reads-only-summaries",
                   test_a_wide_view_reads_only_summaries);
  fixture_add_test("/counters/summaries-keep-up-with-a-growing-run",
                   test_summaries_keep_up_with_a_growing_run);
  return g_test_run();
}
