/* The image viewer's commands, their keys, and the state that menus and buttons show for them. */
#include "config.h"

#include <glib/gi18n.h>

#include "views/ds-image-panel-private.h"
#include "views/ds-inspector-util.h"

static const char *const channel_names[] = {"red", "green", "blue", "alpha"};
static const char *const transfer_names[] = {[DS_TRANSFER_STORED] = "stored",
                                             [DS_TRANSFER_DECODE] = "decode",
                                             [DS_TRANSFER_ENCODE] = "encode"};
static const struct {
  const char *name, *title;
} overlays[] = {
    [DS_OVERLAY_CHANGED] = {"changed", N_("Changed")},
    [DS_OVERLAY_CHANGE_COUNT] = {"change-count", N_("Change Count")},
    [DS_OVERLAY_NON_FINITE] = {"non-finite", N_("NaN and Inf")},
};

static GSimpleAction *
find_action(DsImagePanel *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

gboolean
ds_image_panel_get_switch(DsImagePanel *self, const char *action)
{
  g_autoptr(GVariant) state =
      g_action_group_get_action_state(G_ACTION_GROUP(self->actions), action);

  return g_variant_get_boolean(state);
}

gboolean
ds_image_panel_get_overlay(DsImagePanel *self, DsOverlayKind *kind)
{
  g_autoptr(GVariant) state = g_action_get_state(G_ACTION(find_action(self, "overlay")));

  for (guint i = 0; i < G_N_ELEMENTS(overlays); i++) {
    if (g_str_equal(overlays[i].name, g_variant_get_string(state, NULL))) {
      *kind = i;
      return TRUE;
    }
  }
  return FALSE;
}

static DsChannels
find_channel(const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(channel_names); i++)
    if (g_str_equal(name, channel_names[i]))
      return 1U << i;
  return 0;
}

/* Switching off the last channel brings back the usual ones. */
static void
set_channels(DsImagePanel *self, DsChannels channels)
{
  self->display->channels = channels ? channels : self->default_display.channels;
  ds_image_panel_reload(self);
}

static void
change_channel(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsImagePanel *self = data;
  DsChannels channel = find_channel(g_action_get_name(G_ACTION(action)));
  DsChannels others = self->display->channels & ~channel;

  set_channels(self, g_variant_get_boolean(state) ? others | channel : others);
}

static void
solo_channel(GSimpleAction *action, GVariant *name, gpointer data)
{
  DsImagePanel *self = data;
  DsChannels channel = find_channel(g_variant_get_string(name, NULL));

  set_channels(self, self->display->channels == channel ? 0 : channel);
}

static void
on_channel_menu_click(GtkGesture *gesture, int n_press, double x, double y, const char *name)
{
  gtk_widget_activate_action(gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(gesture)),
                             "image.solo", "s", name);
}

static void
change_transfer(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsImagePanel *self = data;

  for (guint i = 0; i < G_N_ELEMENTS(transfer_names); i++)
    if (g_str_equal(g_variant_get_string(state, NULL), transfer_names[i]))
      self->display->transfer = i;
  ds_image_panel_reload(self);
}

static void
change_srgb(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsImagePanel *self = data;

  self->display->transfer = g_variant_get_boolean(state) ? DS_TRANSFER_ENCODE : DS_TRANSFER_STORED;
  ds_image_panel_reload(self);
}

/* Switching it off keeps the range that it last found. */
static void
change_auto_fit(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsImagePanel *self = data;

  if (self->picture) {
    self->display->black = self->picture->black;
    self->display->white = self->picture->white;
  }
  self->display->auto_fit = g_variant_get_boolean(state);
  ds_image_panel_reload(self);
}

static void
reset_range(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_image_panel_set_range(data, 0, 1);
}

static void
change_option(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsImagePanel *self = data;
  DsOverlayKind kind;

  g_simple_action_set_state(action, state);
  gtk_widget_set_visible(self->range_bar, ds_image_panel_get_switch(self, "range"));
  gtk_menu_button_set_label(self->overlay_button, ds_image_panel_get_overlay(self, &kind)
                                                      ? _(overlays[kind].title)
                                                      : _("Overlay"));
  ds_image_panel_reload(self);
}

static void
next_overlay(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsOverlayKind kind;
  guint next = ds_image_panel_get_overlay(data, &kind) ? kind + 1 : 0;

  g_action_change_state(
      G_ACTION(find_action(data, "overlay")),
      g_variant_new_string(next < G_N_ELEMENTS(overlays) ? overlays[next].name : "none"));
}

static void
change_before(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsSelection *selection = ds_panel_get_selection(data);
  DsView view = *ds_selection_get_view(selection);

  view.before = g_variant_get_boolean(state);
  ds_selection_set_view(selection, &view);
}

static void
change_pinned(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsSelection *selection = ds_panel_get_selection(data);
  DsView view = {0};
  DsImageRef image;

  if (g_variant_get_boolean(state) && ds_selection_get_image(selection, &image)) {
    view = (DsView){.kind = DS_VIEW_RESOURCE, .resource = image.resource};
    ds_view_take_part(&view, &image);
    ds_selection_set_resource(selection, image.resource);
  }
  ds_selection_set_view(selection, &view);
}

static void
step_image(GSimpleAction *action, GVariant *direction, gpointer data)
{
  ds_image_strip_step(DS_IMAGE_PANEL(data)->strip, g_variant_get_int32(direction) < 0 ? -1 : 1);
}

static void
set_zoom(GSimpleAction *action, GVariant *percent, gpointer data)
{
  ds_image_canvas_set_zoom(DS_IMAGE_PANEL(data)->canvas, g_variant_get_int32(percent) / 100.0);
}

static void
step_zoom(GSimpleAction *action, GVariant *direction, gpointer data)
{
  ds_image_canvas_step_zoom(DS_IMAGE_PANEL(data)->canvas, g_variant_get_int32(direction));
}

static void
zoom_to_changes(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const DsEvent *event = ds_selection_get_event_info(ds_panel_get_selection(data));

  if (event)
    ds_image_canvas_zoom_to_area(DS_IMAGE_PANEL(data)->canvas, &event->changed_bounds);
}

static void
clear_pixel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_selection_clear_pixel(ds_panel_get_selection(data));
  ds_image_panel_clear_region(data);
}

static void
mark_corner(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_image_panel_mark_corner(data);
}

static void
copy_value(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsImagePanel *self = data;
  DsPixel pixel;
  guint x, y;

  if (ds_image_panel_get_texel(self, &x, &y, &pixel)) {
    g_autofree char *text = ds_pixel_to_string(&pixel, &self->picture->image->format);

    ds_copy_text(GTK_WIDGET(self), text);
  } else {
    ds_panel_toast(GTK_WIDGET(self), _("Pick a pixel first"));
  }
}

static void
export_image(GSimpleAction *action, GVariant *form, gpointer data)
{
  ds_image_panel_export(data, g_variant_get_string(form, NULL));
}

static void
sync_action(DsImagePanel *self, const char *name, gboolean enabled, GVariant *state)
{
  GSimpleAction *action = find_action(self, name);

  g_simple_action_set_enabled(action, enabled);
  if (state)
    g_simple_action_set_state(action, state);
}

void
ds_image_panel_sync_actions(DsImagePanel *self)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(self));
  const DsView *view = ds_selection_get_view(selection);
  const DsEvent *event = ds_selection_get_event_info(selection);
  const DsDisplay *display = self->display ? self->display : &self->default_display;
  gboolean shown = self->display && self->picture;
  guint n_channels = shown ? self->picture->image->format.channels : 0;

  for (guint i = 0; i < G_N_ELEMENTS(channel_names); i++)
    sync_action(
        self, channel_names[i], n_channels > 1 && i < n_channels,
        g_variant_new_boolean(n_channels > 1 && i < n_channels && display->channels & 1U << i));
  sync_action(self, "solo", n_channels > 1, NULL);
  sync_action(self, "transfer", shown, g_variant_new_string(transfer_names[display->transfer]));
  sync_action(self, "srgb", shown, g_variant_new_boolean(display->transfer == DS_TRANSFER_ENCODE));
  sync_action(self, "auto-fit", shown, g_variant_new_boolean(display->auto_fit));
  sync_action(self, "reset-range", shown, NULL);
  sync_action(self, "export", shown, NULL);
  sync_action(self, "zoom-to-changes", shown && event && event->changed_bounds.width > 0, NULL);
  sync_action(self, "before", view->kind != DS_VIEW_INPUT, g_variant_new_boolean(view->before));
  sync_action(self, "pinned", TRUE, g_variant_new_boolean(view->kind == DS_VIEW_RESOURCE));
}

void
ds_image_panel_init_actions(DsImagePanel *self)
{
  static const GActionEntry entries[] = {
      {.name = "red", .state = "true", .change_state = change_channel},
      {.name = "green", .state = "true", .change_state = change_channel},
      {.name = "blue", .state = "true", .change_state = change_channel},
      {.name = "alpha", .state = "false", .change_state = change_channel},
      {.name = "solo", .activate = solo_channel, .parameter_type = "s"},
      {.name = "transfer",
       .parameter_type = "s",
       .state = "'stored'",
       .change_state = change_transfer},
      {.name = "srgb", .state = "false", .change_state = change_srgb},
      {.name = "range", .state = "false", .change_state = change_option},
      {.name = "auto-fit", .state = "false", .change_state = change_auto_fit},
      {.name = "reset-range", .activate = reset_range},
      {.name = "overlay", .parameter_type = "s", .state = "'none'", .change_state = change_option},
      {.name = "next-overlay", .activate = next_overlay},
      {.name = "viewport", .state = "false", .change_state = change_option},
      {.name = "outline-changes", .state = "true", .change_state = change_option},
      {.name = "before", .state = "false", .change_state = change_before},
      {.name = "pinned", .state = "false", .change_state = change_pinned},
      {.name = "step", .activate = step_image, .parameter_type = "i"},
      {.name = "zoom", .activate = set_zoom, .parameter_type = "i"},
      {.name = "step-zoom", .activate = step_zoom, .parameter_type = "i"},
      {.name = "zoom-to-changes", .activate = zoom_to_changes},
      {.name = "clear-pixel", .activate = clear_pixel},
      {.name = "mark-corner", .activate = mark_corner},
      {.name = "copy-value", .activate = copy_value},
      {.name = "export", .activate = export_image, .parameter_type = "s"},
  };
  g_autoptr(GPropertyAction) fit = g_property_action_new("fit", self->canvas, "fit");
  g_autoptr(GPropertyAction) flip = g_property_action_new("flip", self->canvas, "flipped");
  GtkWidget *button = gtk_widget_get_first_child(self->channel_box);

  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(fit));
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(flip));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "image", G_ACTION_GROUP(self->actions));

  for (guint i = 0; button; i++, button = gtk_widget_get_next_sibling(button)) {
    GtkGesture *click = gtk_gesture_click_new();

    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect(click, "pressed", G_CALLBACK(on_channel_menu_click),
                     (gpointer)channel_names[i]);
    gtk_widget_add_controller(button, GTK_EVENT_CONTROLLER(click));
  }
}

void
ds_image_panel_install_shortcuts(GtkWidgetClass *widget_class)
{
  static const struct {
    const char *keys, *action;
  } shortcuts[] = {
      {"r", "image.red"},
      {"g", "image.green"},
      {"b", "image.blue"},
      {"a", "image.alpha"},
      {"<Shift>r", "image.solo::red"},
      {"<Shift>g", "image.solo::green"},
      {"<Shift>b", "image.solo::blue"},
      {"<Shift>a", "image.solo::alpha"},
      {"s", "image.srgb"},
      {"h", "image.range"},
      {"n", "image.auto-fit"},
      {"o", "image.next-overlay"},
      {"v", "image.viewport"},
      {"x", "image.before"},
      {"p", "image.pinned"},
      {"y", "image.flip"},
      {"bracketleft", "image.step(-1)"},
      {"bracketright", "image.step(1)"},
      {"plus|equal|KP_Add", "image.step-zoom(1)"},
      {"minus|KP_Subtract", "image.step-zoom(-1)"},
      {"0|KP_0", "image.fit"},
      {"1|KP_1", "image.zoom(100)"},
      {"z", "image.zoom-to-changes"},
      {"m", "image.mark-corner"},
      {"Escape", "image.clear-pixel"},
      {"<Control>c", "image.copy-value"},
      {"<Control>e", "image.export::png"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
    g_autofree char *name = NULL;
    g_autoptr(GVariant) argument = NULL;

    g_action_parse_detailed_name(shortcuts[i].action, &name, &argument, NULL);

    g_autoptr(GtkShortcut) shortcut = gtk_shortcut_new(
        gtk_shortcut_trigger_parse_string(shortcuts[i].keys), gtk_named_action_new(name));
    gtk_shortcut_set_arguments(shortcut, argument);
    gtk_widget_class_add_shortcut(widget_class, shortcut);
  }
}
