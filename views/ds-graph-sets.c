#include "config.h"

#include "views/ds-graph-sets.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"

#define KEY "graph-sets"

/* A NULL `text` deletes the set. */
static void
store(DsDashboard *dashboard, const char *name, const char *text)
{
  GSettings *settings = ds_dashboard_get_settings(dashboard);
  g_autoptr(GVariant) old = g_settings_get_value(settings, KEY);
  const char *other, *graphs;
  GVariantBuilder sets;
  GVariantIter iter;

  g_variant_builder_init(&sets, G_VARIANT_TYPE("a{ss}"));
  for (g_variant_iter_init(&iter, old); g_variant_iter_next(&iter, "{&s&s}", &other, &graphs);)
    if (!g_str_equal(other, name))
      g_variant_builder_add(&sets, "{ss}", other, graphs);
  if (text != NULL)
    g_variant_builder_add(&sets, "{ss}", name, text);
  g_settings_set_value(settings, KEY, g_variant_builder_end(&sets));
}

static void
load_set(GSimpleAction *action, GVariant *name, gpointer dashboard)
{
  g_autoptr(GVariant) sets = g_settings_get_value(ds_dashboard_get_settings(dashboard), KEY);
  const char *text = NULL;

  g_variant_lookup(sets, g_variant_get_string(name, NULL), "&s", &text);
  if (!ds_graph_set_parse(ds_dashboard_get_graphs(dashboard), text))
    ds_graph_set_init_default(ds_dashboard_get_graphs(dashboard));
  ds_dashboard_graphs_changed(dashboard);
}

static void
delete_set(GSimpleAction *action, GVariant *name, gpointer dashboard)
{
  store(dashboard, g_variant_get_string(name, NULL), NULL);
}

static void
on_name_changed(GtkEditable *entry, AdwMessageDialog *dialog)
{
  adw_message_dialog_set_response_enabled(dialog, "save", *gtk_editable_get_text(entry) != '\0');
}

static void
on_save(AdwMessageDialog *dialog, const char *response, DsDashboard *dashboard)
{
  g_autofree char *text = ds_graph_set_to_string(ds_dashboard_get_graphs(dashboard));

  store(dashboard, gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog))),
        text);
}

static void
save_set(GSimpleAction *action, GVariant *parameter, gpointer dashboard)
{
  GtkWindow *window =
      gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default()));
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(window, _("Save Graphs"), _("A set of the same name is replaced.")));
  GtkWidget *entry =
      g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, "placeholder-text", _("Name"), NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Name"),
                                 -1);
  adw_message_dialog_set_extra_child(dialog, entry);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "save", _("_Save"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_response_enabled(dialog, "save", FALSE);
  adw_message_dialog_set_default_response(dialog, "save");
  g_signal_connect_object(entry, "changed", G_CALLBACK(on_name_changed), dialog, 0);
  g_signal_connect_object(dialog, "response::save", G_CALLBACK(on_save), dashboard, 0);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(entry);
}

void
ds_graph_sets_fill_menu(GMenu *menu, GtkWidget *owner, DsDashboard *dashboard)
{
  static const GActionEntry entries[] = {
      {"delete", delete_set, .parameter_type = "s"},
      {"load", load_set, .parameter_type = "s"},
      {"save", .activate = save_set},
  };
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GVariant) sets = g_settings_get_value(ds_dashboard_get_settings(dashboard), KEY);
  g_autoptr(GMenu) deletions = g_menu_new();
  const char *name;
  GVariantIter iter;

  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), dashboard);
  gtk_widget_insert_action_group(owner, "sets", G_ACTION_GROUP(actions));
  g_menu_remove_all(menu);
  g_menu_append(menu, _("_Default Graphs"), "sets.load('')");
  for (g_variant_iter_init(&iter, sets); g_variant_iter_next(&iter, "{&s&s}", &name, NULL);) {
    g_autofree char *label = g_strdup_printf(_("Delete “%s”"), name);

    ds_menu_append_text(menu, name, "sets.load", g_variant_new_string(name));
    ds_menu_append_text(deletions, label, "sets.delete", g_variant_new_string(name));
  }
  g_menu_append(menu, _("_Save Graphs As…"), "sets.save");
  if (g_variant_n_children(sets) > 0)
    g_menu_append_submenu(menu, _("Delete a Set"), G_MENU_MODEL(deletions));
}
