/* The parts of a comparison that no real driver can be made to show. */
#include <math.h>

#include "model/compare/ds-first-difference.h"
#include "model/compare/ds-image-difference.h"
#include "model/compare/ds-line-diff.h"
#include "model/compare/ds-sequence.h"
#include "tests/model/scene.h"

static const guint8 red[4] = {255, 0, 0, 255}, other_red[4] = {253, 0, 0, 255};

/* Two equal draws, the second of which leaves `pixel`. */
static DsCapture *
draw_scene(Fixture *fixture, const guint8 *pixel, const char *source)
{
  scene_begin(fixture);
  scene_add_image(1, "'kind':'window'", "color", RGBA8);
  scene_snapshot(1);
  for (int i = 0; i < 2; i++) {
    scene_paint(1, (DsRect){40 * i, 2, 5, 4}, i ? pixel : red);
    scene_event("draw",
                "'outputs':[" COLOR(1) "],'state':{'vertex_input':{'draws':[{'count':3}]},"
                                       "'shaders':[{'stage':'fragment','source':'%s'}]}",
                source);
  }
  return scene_finish();
}

static DsDifferenceCause
find_cause(Fixture *fixture, const char *source, double tolerance)
{
  g_autoptr(DsCapture) a = draw_scene(fixture, red, source);
  g_autoptr(DsCapture) b = draw_scene(fixture, other_red, source);
  g_autoptr(DsComparison) comparison =
      ds_comparison_new(a, b, &(DsTolerance){.pixel = tolerance}, NULL, NULL);
  g_autoptr(DsFirstDifference) first = ds_first_difference_find(comparison, NULL, NULL);
  DsImageRef images[2];

  assert_text(ds_comparison_summarize(comparison), "2 same");
  ds_comparison_get_images(comparison, ds_comparison_get_row(comparison, 1), NULL, images);
  g_autoptr(DsFirstDifference) at = ds_first_difference_find_at(comparison, images, 41, 3, NULL);
  g_assert_cmpint(at->cause, ==, first->cause);
  g_assert_true(at->row == first->row);
  if (first->cause != DS_CAUSE_NONE) {
    g_assert_cmpuint(first->row->events[DS_SIDE_A], ==, 2);
    g_assert_cmpint(first->n_pixels, ==, 20);
  }
  return first->cause;
}

static void
test_equal_inputs_point_at_the_device(Fixture *fixture, gconstpointer data)
{
  g_assert_cmpint(find_cause(fixture, "void main() {}", 1 / 255.0), ==, DS_CAUSE_DEVICE);
  g_assert_cmpint(find_cause(fixture, "void main() {}", 2 / 255.0), ==, DS_CAUSE_NONE);
  g_assert_cmpint(find_cause(fixture, "!A binary", 0), ==, DS_CAUSE_UNRECORDED);
}

/* A dispatch with the middle two of four bytes bound. */
static DsCapture *
dispatch_scene(Fixture *fixture, const char *before, const char *after)
{
  scene_begin(fixture);
  const char *data = scene_blob(before, 4), *data_after = scene_blob(after, 4);
  scene_event("dispatch",
              "'buffers':[{'resource':'#1','role':'storage','written':true}],'state':{'storage':["
              "{'name':'Sums','offset':1,'size':2,'data':'%s','data_offset':0,'data_after':'%s'}]}",
              data, data_after);
  return scene_finish();
}

static void
test_the_bound_part_of_a_buffer_is_input_and_output(Fixture *fixture, gconstpointer data)
{
  static const struct {
    const char *before, *after;
    DsDifferenceCause cause;
  } cases[] = {{"XbcX", "XdeX", DS_CAUSE_NONE},
               {"abXd", "adXd", DS_CAUSE_INPUTS},
               {"abcd", "adXd", DS_CAUSE_DEVICE}};
  g_autoptr(DsCapture) a = dispatch_scene(fixture, "abcd", "aded");

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(DsCapture) b = dispatch_scene(fixture, cases[i].before, cases[i].after);
    g_autoptr(DsComparison) comparison = ds_comparison_new(a, b, NULL, NULL, NULL);
    g_autoptr(DsFirstDifference) first = ds_first_difference_find(comparison, NULL, NULL);

    g_assert_cmpint(first->cause, ==, cases[i].cause);
  }
}

static DsImage *
make_image(guint width, guint height, const DsPixelFormat *format, const void *pixel)
{
  DsImage *image = ds_image_new(width, height, format, NULL);
  const gsize size = ds_pixel_format_size(format);

  for (gsize i = 0; i < (gsize)width * height; i++)
    memcpy(image->pixels + i * size, pixel, size);
  return image;
}

static void
test_pixels_are_counted_with_their_psnr(void)
{
  g_autoptr(DsImage) a = make_image(10, 10, RGBA8, red);
  g_autoptr(DsImage) b = make_image(10, 10, RGBA8, red);
  DsImageDifference difference;

  b->pixels[3 * b->stride + 4 * 7 + 1] = 51;
  ds_image_difference_measure(&difference, a, b, 50 / 255.0, NULL);
  g_assert_cmpuint(difference.n_differing, ==, 1);
  g_assert_cmpmem(&difference.bounds, sizeof(DsRect), (&(DsRect){7, 3, 1, 1}), sizeof(DsRect));
  g_assert_cmpfloat_with_epsilon(difference.psnr, 10 * log10(300 / 0.04), 1e-9);
  ds_image_difference_measure(&difference, a, b, 51 / 255.0, NULL);
  assert_text(ds_image_difference_describe(&difference),
              "No pixel differs beyond the tolerance, PSNR 38.8 dB");
}

static void
test_sizes_and_formats_may_differ(void)
{
  const DsPixelFormat floats = {DS_SCALAR_F32, 4, {32, 32, 32, 32}, false, false};
  const DsPixelFormat srgb = {DS_SCALAR_U8, 4, {8, 8, 8, 8}, true, true};
  const DsPixelFormat small = {DS_SCALAR_U8, 4, {5, 6, 5, 0}, true, false};
  g_autoptr(DsImage) encoded = make_image(4, 2, &srgb, (guint8[]){188, 188, 188, 255});
  g_autoptr(DsImage) coarse = make_image(4, 2, &small, (guint8[]){189, 186, 189, 0});
  g_autoptr(DsImage) linear = make_image(8, 4, &floats, (float[]){0.5F, 0.5F, 0.5F, 1});
  g_autoptr(DsBitmap) heat_map = NULL;
  DsImageDifference difference;

  ds_image_difference_measure(&difference, encoded, coarse, 0, NULL);
  g_assert_cmpuint(difference.n_differing, ==, 0);

  encoded->pixels[0] = 0;
  ((float *)linear->pixels)[4 * 31] = NAN;
  ds_image_difference_measure(&difference, encoded, linear, 0, &heat_map);
  g_assert_true(difference.resized && isinf(difference.largest));
  g_assert_cmpuint(difference.n_differing, ==, 5);
  g_assert_cmpuint(heat_map->width, ==, 8);
  ds_image_difference_measure(&difference, linear, linear, 0, NULL);
  g_assert_cmpuint(difference.n_differing, ==, 0);
}

static char *
make_text(GRand *random)
{
  GString *text = g_string_new(NULL);

  for (int i = g_rand_int_range(random, 0, 30); i > 0; i--)
    g_string_append_printf(text, "line %d\n", g_rand_int_range(random, 0, 6));
  return g_string_free(text, FALSE);
}

/* The lines without `mark`, or with 0 all of them, each after its own mark. */
static char *
join_lines(GArray *lines, char mark)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < lines->len; i++) {
    const DsDiffLine *line = &g_array_index(lines, DsDiffLine, i);
    if (line->mark != mark)
      g_string_append_printf(text, "%.*s%s\n", !mark, &line->mark, line->text);
  }
  return g_string_free(text, FALSE);
}

static void
test_a_line_diff_holds_both_texts(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) brief = ds_line_diff("a\nb\nc\nd\ne\nf\ng\n", "a\nB\nc\nd\ne\nf\ng\nh", 1);

  assert_text(join_lines(brief, 0), " a\n-b\n+B\n c\n@\n g\n+h\n");
  for (int trial = 0; trial < 300; trial++) {
    g_autofree char *a = make_text(random);
    g_autofree char *b = make_text(random);
    g_autoptr(GArray) lines = ds_line_diff(a, b, 100);

    assert_text(join_lines(lines, '+'), g_str_equal(a, b) ? "" : a);
    assert_text(join_lines(lines, '-'), g_str_equal(a, b) ? "" : b);
  }
}

static guint
score_shifted(guint a, guint b, gpointer shift)
{
  return b == a + GPOINTER_TO_UINT(shift);
}

static void
test_a_long_sequence_is_paired_near_the_diagonal(void)
{
  g_autofree guint *partners =
      ds_sequence_pair(3000, 3100, 1, score_shifted, GUINT_TO_POINTER(100));

  for (guint i = 0; i < 3000; i++)
    g_assert_cmpuint(partners[i], ==, i + 100);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/compare/equal-inputs-point-at-the-device",
                   test_equal_inputs_point_at_the_device);
  fixture_add_test("/compare/the-bound-part-of-a-buffer-is-input-and-output",
                   test_the_bound_part_of_a_buffer_is_input_and_output);
  g_test_add_func("/compare/pixels-are-counted-with-their-psnr",
                  test_pixels_are_counted_with_their_psnr);
  g_test_add_func("/compare/sizes-and-formats-may-differ", test_sizes_and_formats_may_differ);
  g_test_add_func("/compare/a-line-diff-holds-both-texts", test_a_line_diff_holds_both_texts);
  g_test_add_func("/compare/a-long-sequence-is-paired-near-the-diagonal",
                  test_a_long_sequence_is_paired_near_the_diagonal);
  return g_test_run();
}
