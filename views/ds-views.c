#include "views/ds-views.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>
#include <libpanel.h>

#include "views/ds-views-resources.h"

#define STYLE_FOLDER "/org/drawscope/views/css/"

void
ds_views_init(void)
{
  GdkDisplay *display = gdk_display_get_default();
  g_auto(GStrv) sheets =
      g_resource_enumerate_children(ds_views_get_resource(), STYLE_FOLDER, 0, NULL);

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
