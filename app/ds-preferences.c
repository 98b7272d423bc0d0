#include "config.h"

#include "app/ds-preferences.h"

#include <glib/gi18n.h>

#include "app/ds-application.h"

/* In the order of the row's choices. */
static const char *const styles[] = {"default", "light", "dark"};

static gboolean
style_to_position(GValue *position, GVariant *style, gpointer data)
{
  for (guint i = 0; i < G_N_ELEMENTS(styles); i++)
    if (g_str_equal(styles[i], g_variant_get_string(style, NULL)))
      g_value_set_uint(position, i);
  return TRUE;
}

static GVariant *
position_to_style(const GValue *position, const GVariantType *type, gpointer data)
{
  return g_variant_new_string(styles[g_value_get_uint(position) % G_N_ELEMENTS(styles)]);
}

static void
forget_history(AdwPreferencesWindow *window)
{
  static const char *const keys[] = {"recent-sessions", "remembered-targets", "launches",
                                     "session-graphs"};

  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    g_settings_reset(ds_settings(), keys[i]);
  adw_preferences_window_add_toast(window, adw_toast_new(_("History cleared")));
}

void
ds_preferences_present(GtkWindow *parent)
{
  g_autoptr(GtkBuilder) ui = gtk_builder_new_from_resource("/org/drawscope/app/ds-preferences.ui");
  GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(ui, "window"));

  g_settings_bind_with_mapping(ds_settings(), "style", gtk_builder_get_object(ui, "style"),
                               "selected", G_SETTINGS_BIND_DEFAULT, style_to_position,
                               position_to_style, NULL, NULL);
  g_settings_bind(ds_settings(), "note-author", gtk_builder_get_object(ui, "author"), "text",
                  G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(ds_settings(), "search-devices", gtk_builder_get_object(ui, "search"), "active",
                  G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_swapped(gtk_builder_get_object(ui, "forget"), "clicked",
                           G_CALLBACK(forget_history), window);
  gtk_window_set_transient_for(window, parent);
  gtk_window_present(window);
}
