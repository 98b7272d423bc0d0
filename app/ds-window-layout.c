/* The window's modes, the layout that each remembers, and the actions that arrange panels. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-application.h"
#include "app/ds-window-private.h"

#define TOGGLE_PREFIX "panel-"

/* NULL forgets the mode's layout. */
static void
store_layout(DsMode mode, GVariant *layout)
{
  g_autoptr(GVariant) stored = g_settings_get_value(ds_settings(), "layouts");
  g_autoptr(GVariantDict) layouts = g_variant_dict_new(stored);

  if (layout != NULL)
    g_variant_dict_insert_value(layouts, ds_modes[mode].name, layout);
  else
    g_variant_dict_remove(layouts, ds_modes[mode].name);
  g_settings_set_value(ds_settings(), "layouts", g_variant_dict_end(layouts));
}

/* An untouched preset is not stored, so it goes on adapting to the size of the window. */
void
ds_window_save_layout(DsWindow *self)
{
  g_autoptr(GVariant) layout = self->has_layout ? ds_dock_save_layout(self->dock) : NULL;

  if (layout != NULL && (self->preset == NULL || !g_variant_equal(layout, self->preset)))
    store_layout(self->mode, layout);
}

static void
load_layout(DsWindow *self)
{
  g_autoptr(GVariant) stored = g_settings_get_value(ds_settings(), "layouts");
  g_autoptr(GVariant) layout =
      g_variant_lookup_value(stored, ds_modes[self->mode].name, G_VARIANT_TYPE(DS_LAYOUT));
  gboolean is_preset = layout == NULL;

  if (is_preset) {
    int width = gtk_widget_get_width(GTK_WIDGET(self));
    int height = gtk_widget_get_height(GTK_WIDGET(self));

    if (width == 0)
      gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    layout = ds_layout_new_default(self->mode, width, height);
  }
  ds_dock_load_layout(self->dock, self->mode, layout);
  g_clear_pointer(&self->preset, g_variant_unref);
  if (is_preset)
    self->preset = ds_dock_save_layout(self->dock);
}

void
ds_window_set_mode(DsWindow *self, DsMode mode)
{
  if (self->has_layout && self->mode == mode)
    return;
  ds_window_save_layout(self);
  self->mode = mode;
  self->has_layout = TRUE;
  load_layout(self);
  ds_window_set_action_state(self, "mode", g_variant_new_string(ds_modes[mode].name));
  ds_window_sync(self);

  /* With the focus nowhere, the arrow keys step through the frame. */
  gtk_window_set_focus(GTK_WINDOW(self), NULL);
}

static void
change_mode(GSimpleAction *action, GVariant *state, gpointer data)
{
  for (DsMode mode = DS_MODE_DASHBOARD; mode < DS_N_MODES; mode++)
    if (g_str_equal(ds_modes[mode].name, g_variant_get_string(state, NULL)))
      ds_window_set_mode(data, mode);
}

static void
reset_layout(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;

  store_layout(self->mode, NULL);
  load_layout(self);
}

static void
on_reveal(DsWindow *self, const char *id)
{
  ds_dock_show_panel(self->dock, id);
}

static void
show_panel(GSimpleAction *action, GVariant *id, gpointer data)
{
  on_reveal(data, g_variant_get_string(id, NULL));
}

static void
move_panel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const char *id;
  const char *area;

  g_variant_get(parameter, "(&s&s)", &id, &area);
  ds_dock_move_panel(DS_WINDOW(data)->dock, id, ds_area_from_name(area));
}

static void
toggle_panel(GSimpleAction *action, GVariant *state, DsDock *dock)
{
  const char *id = g_action_get_name(G_ACTION(action)) + strlen(TOGGLE_PREFIX);

  if (g_variant_get_boolean(state))
    ds_dock_show_panel(dock, id);
  else
    ds_dock_hide_panel(dock, id);
}

static void
on_dock_changed(DsWindow *self)
{
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++) {
    g_autofree char *name = g_strconcat(TOGGLE_PREFIX, info->id, NULL);

    ds_window_set_action_state(self, name,
                               g_variant_new_boolean(ds_dock_has_panel(self->dock, info->id)));
  }
}

static void
add_panel_toggle(DsWindow *self, const DsPanelInfo *info)
{
  g_autofree char *detailed = g_strconcat("win." TOGGLE_PREFIX, info->id, NULL);
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful(detailed + strlen("win."), NULL, g_variant_new_boolean(FALSE));

  g_signal_connect_object(action, "change-state", G_CALLBACK(toggle_panel), self->dock, 0);
  g_object_bind_property(g_action_map_lookup_action(G_ACTION_MAP(self), "reset-layout"), "enabled",
                         action, "enabled", G_BINDING_SYNC_CREATE);
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
  g_menu_append(self->panels_menu, _(info->title), detailed);
}

static void
add_mode(DsWindow *self, const DsModeInfo *mode)
{
  g_autofree char *action = g_strconcat("win.mode::", mode->name, NULL);
  GtkWidget *content = g_object_new(ADW_TYPE_BUTTON_CONTENT, "icon-name", mode->icon_name, "label",
                                    _(mode->title), NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "focus-on-click",
                                   FALSE, "has-frame", FALSE, NULL);

  gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
  gtk_box_append(self->mode_buttons, button);
  g_menu_append(self->modes_menu, _(mode->title), action);
}

void
ds_window_init_layout(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"mode", NULL, "s", "''", .change_state = change_mode},
      {"move-panel", move_panel, .parameter_type = "(ss)"},
      {"reset-layout", .activate = reset_layout},
      {"show-panel", show_panel, .parameter_type = "s"},
  };
  static const char *const edges[] = {"reveal-start", "reveal-end", "reveal-bottom"};

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  for (gsize i = 0; i < G_N_ELEMENTS(edges); i++) {
    g_autoptr(GPropertyAction) action = g_property_action_new(edges[i], self->dock, edges[i]);

    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
  }
  for (DsMode mode = DS_MODE_DASHBOARD; mode < DS_N_MODES; mode++)
    add_mode(self, &ds_modes[mode]);
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    add_panel_toggle(self, info);
  g_signal_connect_swapped(self->dock, "changed", G_CALLBACK(on_dock_changed), self);
  g_signal_connect_swapped(self->selection, "reveal", G_CALLBACK(on_reveal), self);
}
