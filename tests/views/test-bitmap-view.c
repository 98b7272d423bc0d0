#include "views/ds-bitmap-view.h"

/* One row a string; each character is the hexadecimal digit that both nibbles of a grey repeat. */
static DsBitmap *
new_greys(const char *const *rows, guint8 alpha)
{
  guint width = strlen(rows[0]), height = g_strv_length((char **)rows);
  guint8 *pixels = g_malloc((gsize)width * height * 4);

  for (gsize i = 0; i < (gsize)width * height; i++) {
    memset(pixels + i * 4, g_ascii_xdigit_value(rows[i / width][i % width]) * 0x11, 3);
    pixels[i * 4 + 3] = alpha;
  }
  return ds_bitmap_new_take(width, height, pixels);
}

static char *
render(const DsBitmap *bitmap, DsBitmapView view, GdkRectangle *covered)
{
  cairo_surface_t *surface = ds_bitmap_view_render(&view, bitmap, covered);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(surface);
  GString *text = g_string_new(NULL);

  for (int i = 0; i < covered->width * covered->height; i++) {
    g_assert_cmphex(pixels[i] >> 24, ==, 0xff);
    g_string_append_printf(text, "%s%x", i && i % covered->width == 0 ? " " : "",
                           pixels[i] >> 4 & 0xf);
  }
  cairo_surface_destroy(surface);
  return g_string_free(text, FALSE);
}

static void
test_enlarges_sharply_what_is_in_view(void)
{
  g_autoptr(DsBitmap) bitmap = new_greys((const char *[]){"123", "456", NULL}, 0xff);
  GdkRectangle covered;
  g_autofree char *upright = render(bitmap, (DsBitmapView){5, 5, -2, 1, 3, FALSE}, &covered);
  g_autofree char *flipped = render(bitmap, (DsBitmapView){5, 5, -2, 1, 3, TRUE}, &covered);

  g_assert_cmpstr(upright, ==, "12223 12223 12223 45556");
  g_assert_cmpstr(flipped, ==, "45556 45556 45556 12223");
  g_assert_true(gdk_rectangle_equal(&covered, &(GdkRectangle){0, 1, 5, 4}));
  g_assert_null(ds_bitmap_view_render(&(DsBitmapView){5, 5, 9, 0, 3, FALSE}, bitmap, &covered));
}

static void
test_reduces_by_averaging(void)
{
  g_autoptr(DsBitmap) bitmap = new_greys((const char *[]){"04ff", "48ff", NULL}, 0xff);
  GdkRectangle covered;
  g_autofree char *half = render(bitmap, (DsBitmapView){5, 5, 0, 0, 0.5, FALSE}, &covered);
  g_autofree char *speck = render(bitmap, (DsBitmapView){5, 5, 0, 0, 0.01, TRUE}, &covered);

  g_assert_cmpstr(half, ==, "4f");
  g_assert_cmpstr(speck, ==, "a");
}

static void
test_transparency_shows_a_checkerboard(void)
{
  g_autoptr(DsBitmap) bitmap = new_greys((const char *[]){"f", NULL}, 0);
  GdkRectangle covered;
  g_autofree char *row = render(bitmap, (DsBitmapView){10, 1, 0, 0, 16, FALSE}, &covered);

  g_assert_cmpstr(row, ==, "aaaaaaaa77");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bitmap-view/enlarges-sharply-what-is-in-view",
                  test_enlarges_sharply_what_is_in_view);
  g_test_add_func("/bitmap-view/reduces-by-averaging", test_reduces_by_averaging);
  g_test_add_func("/bitmap-view/transparency-shows-a-checkerboard",
                  test_transparency_shows_a_checkerboard);
  return g_test_run();
}
