/* The mesh preview, on whichever of OpenGL and OpenGL ES the environment leaves to GTK. */
#include "views/ds-mesh-view.h"
#include "views/ds-views.h"

#define SIZE 200

typedef struct {
  guint blue, orange;
} Census;

/* A right triangle, which fills half of its bounds. */
static GtkWidget *
new_view(void)
{
  static const float positions[] = {10, 10, 0, 20, 10, 0, 10, 20, 0};
  static const guint32 indices[] = {0, 1, 2};
  GtkWidget *view = g_object_ref_sink(g_object_new(DS_TYPE_MESH_VIEW, NULL));
  DsMesh *mesh = g_new(DsMesh, 1);

  *mesh = (DsMesh){3,          g_memdup2(positions, sizeof positions),
                   3,          g_memdup2(indices, sizeof indices),
                   3,          {10, 10, 0},
                   {20, 20, 0}};
  ds_mesh_view_set_shape(DS_MESH_VIEW(view), ds_mesh_shape_new(mesh), NULL);
  return view;
}

static GtkWindow *
show(GtkWidget *view)
{
  GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", view, "decorated", FALSE,
                                   "default-width", SIZE, "default-height", SIZE, NULL);

  gtk_window_present(window);
  while (gtk_widget_get_width(view) == 0)
    g_main_context_iteration(NULL, TRUE);
  return window;
}

static Census
count_colors(GtkWidget *view)
{
  GtkSnapshot *snapshot = gtk_snapshot_new();
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SIZE, SIZE);
  cairo_t *cr = cairo_create(surface);
  Census census = {0, 0};

  while (g_main_context_iteration(NULL, FALSE))
    continue;
  gtk_widget_allocate(view, SIZE, SIZE, -1, NULL);
  gtk_widget_snapshot_child(gtk_widget_get_parent(view), view, snapshot);

  g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);

  gsk_render_node_draw(node, cr);
  cairo_surface_flush(surface);
  for (int i = 0; i < SIZE * SIZE; i++) {
    guint32 pixel = ((const guint32 *)cairo_image_surface_get_data(surface))[i];
    int warmth = (int)(pixel >> 16 & 0xff) - (int)(pixel & 0xff);

    census.blue += warmth < -40 ? 1 : 0;
    census.orange += warmth > 200 ? 1 : 0;
  }
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return census;
}

static void
test_draws_solid_wireframe_and_picked(void)
{
  g_autoptr(GtkWidget) view = new_view();
  GtkWindow *window = show(view);
  GdkGLContext *context = gdk_gl_context_get_current();

  /* The unit sphere nearly fills the view, so each short side is some 135 pixels long. */
  g_assert_cmpfloat_with_epsilon(count_colors(view).blue, 135.0 * 135 / 2, 400);
  g_assert_cmpuint(count_colors(view).orange, ==, 0);
  if (g_strcmp0(g_getenv("GDK_DEBUG"), "gl-gles") == 0)
    g_assert_true(gdk_gl_context_get_use_es(context));

  g_object_set(view, "solid", FALSE, NULL);
  g_assert_cmpfloat_with_epsilon(count_colors(view).blue, 135 * 3, 60);

  ds_mesh_view_set_row(DS_MESH_VIEW(view), 1);
  g_assert_cmpuint(count_colors(view).orange, >, 135 * 3);
  gtk_window_destroy(window);
}

static void
test_draws_again_after_moving(void)
{
  g_autoptr(GtkWidget) view = new_view();
  GtkWindow *window = show(view);
  Census before, after;

  ds_mesh_view_set_row(DS_MESH_VIEW(view), 2);
  before = count_colors(view);
  gtk_window_set_child(window, NULL);
  gtk_window_destroy(window);

  window = show(view);
  after = count_colors(view);
  g_assert_cmpuint(before.orange, >, 0);
  g_assert_cmpmem(&after, sizeof after, &before, sizeof before);
  gtk_window_destroy(window);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  gtk_init();
  ds_views_init();
  g_test_add_func("/mesh-view/draws-solid-wireframe-and-picked",
                  test_draws_solid_wireframe_and_picked);
  g_test_add_func("/mesh-view/draws-again-after-moving", test_draws_again_after_moving);
  return g_test_run();
}
