#include "views/ds-views.h"

#include <adwaita.h>
#include <epoxy/gl.h>
#include <gtksourceview/gtksource.h>
#include <libpanel.h>

#include "views/ds-views-resources.h"

#define STYLE_FOLDER "/org/drawscope/views/css/"

static gboolean
has_software_gl(GdkDisplay *display)
{
  g_autoptr(GdkGLContext) context = gdk_display_create_gl_context(display, NULL);

  if (context == NULL || !gdk_gl_context_realize(context, NULL))
    return FALSE;
  gdk_gl_context_make_current(context);

  const char *name = (const char *)glGetString(GL_RENDERER);
  gboolean software = name != NULL && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));

  gdk_gl_context_clear_current();
  return software;
}

/* Without a GPU, GTK's GL renderer takes far more memory and processor time than its Cairo one.
 * GTK reads this key of the display; GSK_RENDERER would be inherited by launched programs. */
static void
choose_renderer(GdkDisplay *display)
{
  if (g_getenv("GSK_RENDERER") == NULL && has_software_gl(display))
    g_object_set_data(G_OBJECT(display), "gsk-renderer", (gpointer) "cairo");
}

void
ds_views_init(void)
{
  GdkDisplay *display = gdk_display_get_default();
  g_auto(GStrv) sheets =
      g_resource_enumerate_children(ds_views_get_resource(), STYLE_FOLDER, 0, NULL);

  choose_renderer(display);
  adw_init();
  panel_init();
  gtk_source_init();
  gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display), "/org/drawscope/icons");

  for (gsize i = 0; sheets[i] != NULL; i++) {
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    g_autofree char *path = g_strconcat(STYLE_FOLDER, sheets[i], NULL);

    gtk_css_provider_load_from_resource(provider, path);
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  }
}
