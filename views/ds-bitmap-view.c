#include "views/ds-bitmap-view.h"

#include <math.h>

#define CHECKER_SHIFT 3
#define CHECKER_LIGHT 0xa8
#define CHECKER_DARK 0x78
/* Bounds the work for a huge image: beyond it, the texels averaged are spread out. */
#define MAX_TAPS 4

/* The texels along one axis that make up one screen pixel. */
typedef struct {
  int first, count, step;
} Taps;

/* `offset` is the distance from the image's edge to the edge of the screen pixel. */
static Taps
find_taps(double offset, double zoom, int size, gboolean reversed)
{
  Taps taps = {(int)floor((offset + 0.5) / zoom), 1, 1};

  if (zoom < 1) {
    int first = CLAMP((int)floor(offset / zoom + 0.25), 0, size - 1);
    int span = CLAMP((int)ceil((offset + 1) / zoom - 0.25), first + 1, size) - first;
    int step = (span + MAX_TAPS - 1) / MAX_TAPS;

    taps = (Taps){first, (span + step - 1) / step, step};
  }
  taps.first = CLAMP(taps.first, 0, size - 1);
  if (reversed)
    taps.first = size - 1 - taps.first - (taps.count - 1) * taps.step;
  return taps;
}

static inline guint32
shade(const guint8 *source, gsize stride, const Taps *across, const Taps *down, guint backdrop)
{
  const guint8 *row = source + down->first * stride + (gsize)across->first * 4;
  guint count = across->count * down->count;
  guint red = 0, green = 0, blue = 0, alpha = 0;

  if (count == 1 && row[3] == 0xff)
    return 0xff000000U | row[0] << 16 | row[1] << 8 | row[2];

  for (int j = 0; j < down->count; j++, row += down->step * stride) {
    const guint8 *texel = row;

    for (int i = 0; i < across->count; i++, texel += (gsize)across->step * 4) {
      red += texel[0] * texel[3];
      green += texel[1] * texel[3];
      blue += texel[2] * texel[3];
      alpha += texel[3];
    }
  }

  guint behind = backdrop * (count * 255 - alpha);
  float scale = 1.0F / (float)(count * 255);
  return 0xff000000U | (guint)((float)(red + behind) * scale + 0.25F) << 16 |
         (guint)((float)(green + behind) * scale + 0.25F) << 8 |
         (guint)((float)(blue + behind) * scale + 0.25F);
}

static int
to_edge(double position, int limit)
{
  return (int)CLAMP(ceil(position - 0.5), 0, limit);
}

cairo_surface_t *
ds_bitmap_view_render(const DsBitmapView *view, const DsBitmap *bitmap, GdkRectangle *covered)
{
  const guint8 *source = g_bytes_get_data(bitmap->pixels, NULL);
  int left = to_edge(view->x, view->width);
  int top = to_edge(view->y, view->height);
  /* A strip one texel thick stays visible however far it is reduced. */
  int width = to_edge(view->x + MAX(bitmap->width * view->zoom, 1), view->width) - left;
  int height = to_edge(view->y + MAX(bitmap->height * view->zoom, 1), view->height) - top;

  *covered = (GdkRectangle){left, top, width, height};
  if (width <= 0 || height <= 0)
    return NULL;

  g_autofree Taps *columns = g_new(Taps, width);
  for (int x = 0; x < width; x++)
    columns[x] = find_taps(left + x - view->x, view->zoom, bitmap->width, FALSE);

  static const cairo_user_data_key_t pixels_key;
  guint32 *pixels = g_new(guint32, (gsize)width * height);
  for (int y = 0; y < height; y++) {
    Taps rows = find_taps(top + y - view->y, view->zoom, bitmap->height, view->flipped);
    guint32 *out = pixels + (gsize)y * width;

    for (int x = 0; x < width; x++) {
      gboolean dark = ((x ^ y) >> CHECKER_SHIFT) & 1;
      out[x] = shade(source, (gsize)bitmap->width * 4, &columns[x], &rows,
                     dark ? CHECKER_DARK : CHECKER_LIGHT);
    }
  }

  cairo_surface_t *surface = cairo_image_surface_create_for_data(
      (guint8 *)pixels, CAIRO_FORMAT_RGB24, width, height, width * 4);
  cairo_surface_set_user_data(surface, &pixels_key, pixels, g_free);
  return surface;
}

/* GTK 4.8's Cairo renderer converts a texture to floats and back each time it draws one, which
 * takes tens of milliseconds for a large image. Its GL renderer is faster with a texture. */
GskRenderNode *
ds_bitmap_view_new_node(GtkWidget *widget, cairo_surface_t *surface)
{
  int width = cairo_image_surface_get_width(surface),
      height = cairo_image_surface_get_height(surface);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, width, height);

  if (GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(gtk_widget_get_native(widget)))) {
    GskRenderNode *node = gsk_cairo_node_new(&bounds);
    cairo_t *cr = gsk_cairo_node_get_draw_context(node);

    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_paint(cr);
    cairo_destroy(cr);
    return node;
  }

  g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
      cairo_image_surface_get_data(surface), (gsize)width * height * 4,
      (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(surface));
  g_autoptr(GdkTexture) texture =
      gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, bytes, (gsize)width * 4);
  return gsk_texture_node_new(texture, &bounds);
}

GdkTexture *
ds_bitmap_to_texture(const DsBitmap *bitmap)
{
  return gdk_memory_texture_new(bitmap->width, bitmap->height, GDK_MEMORY_R8G8B8A8, bitmap->pixels,
                                (gsize)bitmap->width * 4);
}
