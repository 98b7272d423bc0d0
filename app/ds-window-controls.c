/* The window's commands for time and experiments, with their keys and their menu. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/ds-window-private.h"

#define EXPERIMENT_PREFIX "experiment-"
#define N_VERSION_KEYS 9

static const struct {
  const char *action;
  const char *key;
} keys[] = {
    {"win.pause", "F7"},
    {"win.step-frame", "<Shift>F7"},
    {"win.step-interval", "<Control>F7"},
    {"win.slower", "<Control>bracketleft"},
    {"win.faster", "<Control>bracketright"},
    {"win.normal-speed", "<Control>backslash"},
    {"win.end-experiments", "<Control><Shift>x"},
    {"win." EXPERIMENT_PREFIX "textures-2x2", "<Control>t"},
    {"win." EXPERIMENT_PREFIX "flat-shader", "<Control>0"},
    {"win." EXPERIMENT_PREFIX "scissor-1x1", "<Control>v"},
    {"win." EXPERIMENT_PREFIX "null-draws", "<Control>n"},
};

static DsControls *
get_controls(gpointer window)
{
  return ds_controls_get(DS_WINDOW(window)->selection);
}

static void
change_pause(GSimpleAction *action, GVariant *state, gpointer data)
{
  ds_controls_set_paused(get_controls(data), g_variant_get_boolean(state));
}

static void
change_suspend(GSimpleAction *action, GVariant *state, gpointer data)
{
  ds_controls_set_suspend(get_controls(data), g_variant_get_boolean(state));
}

static void
change_follow(GSimpleAction *action, GVariant *state, gpointer data)
{
  ds_controls_set_follow_selection(get_controls(data), g_variant_get_boolean(state));
}

static void
step_frame(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_controls_step(get_controls(data), 0);
}

static void
step_interval(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_controls_step(get_controls(data), ds_time_bar_get_interval(DS_WINDOW(data)->time_bar));
}

static void
change_speed(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const char *name = g_action_get_name(G_ACTION(action));
  double speed = ds_controls_get_time(get_controls(data))->speed;

  speed = g_str_equal(name, "slower")   ? exp2(ceil(log2(speed)) - 1)
          : g_str_equal(name, "faster") ? exp2(floor(log2(speed)) + 1)
                                        : 1;
  ds_controls_set_speed(get_controls(data), CLAMP(speed, DS_SLOWEST_SPEED, DS_FASTEST_SPEED));
}

static void
end_experiments(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_controls_end_experiments(get_controls(data));
}

static void
flatten_version(GSimpleAction *action, GVariant *index, gpointer data)
{
  ds_controls_toggle_flat_version(get_controls(data),
                                  CLAMP(g_variant_get_uint32(index), 1, N_VERSION_KEYS));
}

/* One that needs a program takes the selected draw's, and one that needs a factor its example. */
static void
change_experiment(GSimpleAction *action, GVariant *state, gpointer data)
{
  const char *id = g_action_get_name(G_ACTION(action)) + strlen(EXPERIMENT_PREFIX);
  DsExperiment experiment = (DsExperiment)ds_experiment_find(id, strlen(id));
  const DsExperimentRow *row = &ds_experiment_table[experiment];
  g_autofree char *program = ds_controls_dup_selected_program(get_controls(data));
  const char *value = row->argument == DS_ARGUMENT_PROGRAM  ? program
                      : row->argument == DS_ARGUMENT_FACTOR ? row->example
                                                            : "";

  ds_controls_set_experiment(get_controls(data), experiment,
                             g_variant_get_boolean(state) ? value : NULL);
}

static const GActionEntry actions[] = {
    {"end-experiments", .activate = end_experiments},
    {"faster", .activate = change_speed},
    {"flatten-version", flatten_version, .parameter_type = "u"},
    {"follow-selection", .state = "false", .change_state = change_follow},
    {"normal-speed", .activate = change_speed},
    {"pause", .state = "false", .change_state = change_pause},
    {"slower", .activate = change_speed},
    {"step-frame", .activate = step_frame},
    {"step-interval", .activate = step_interval},
    {"suspend", .state = "false", .change_state = change_suspend},
};

static void
sync_actions(DsWindow *self)
{
  DsControls *controls = get_controls(self);
  gboolean live = ds_controls_is_live(controls), any = FALSE;
  gboolean follows = ds_controls_get_follow_selection(controls);
  const DsTimeState *time = ds_controls_get_time(controls);
  g_autofree char *program = ds_controls_dup_selected_program(controls);

  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    const DsExperimentRow *row = &ds_experiment_table[i];
    g_autofree char *name = g_strconcat(EXPERIMENT_PREFIX, row->id, NULL);
    gboolean on = ds_controls_get_experiment(controls, i) != NULL;

    if (row->launch_only)
      continue;
    any |= on;
    ds_window_enable_action(self, name,
                            live && (on || row->argument != DS_ARGUMENT_PROGRAM || program));
    ds_window_set_action_state(self, name, g_variant_new_boolean(on));
  }
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
    const char *name = actions[i].name;
    gboolean applies = g_str_equal(name, "end-experiments") ? any
                       : g_str_equal(name, "follow-selection")
                           ? follows || ds_selection_get_event(self->selection) != 0
                           : TRUE;
    ds_window_enable_action(self, name, live && applies);
  }
  ds_window_set_action_state(self, "pause", g_variant_new_boolean(time->paused));
  ds_window_set_action_state(self, "suspend", g_variant_new_boolean(time->suspend));
  ds_window_set_action_state(self, "follow-selection", g_variant_new_boolean(follows));
}

static void
add_item(GMenu *menu, const char *label, const char *action, const char *key)
{
  g_autoptr(GMenuItem) item = g_menu_item_new(label, action);

  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    if (g_str_equal(keys[i].action, action))
      key = keys[i].key;
  if (key != NULL)
    g_menu_item_set_attribute(item, "accel", "s", key);
  g_menu_append_item(menu, item);
}

static GMenu *
add_menu(GMenu *parent, const char *label)
{
  g_autoptr(GMenu) menu = g_menu_new();

  if (label != NULL)
    g_menu_append_submenu(parent, label, G_MENU_MODEL(menu));
  else
    g_menu_append_section(parent, NULL, G_MENU_MODEL(menu));
  return menu; /* the parent keeps it */
}

static void
fill_time_menu(GMenu *menu)
{
  GMenu *stopping = add_menu(menu, NULL), *speeds = add_menu(menu, NULL);
  GMenu *paused = add_menu(menu, NULL);

  add_item(stopping, _("_Pause"), "win.pause", NULL);
  add_item(stopping, _("Step by One _Frame"), "win.step-frame", NULL);
  add_item(stopping, _("Step by the _Interval"), "win.step-interval", NULL);
  add_item(speeds, _("_Slower"), "win.slower", NULL);
  add_item(speeds, _("F_aster"), "win.faster", NULL);
  add_item(speeds, _("_Normal Speed"), "win.normal-speed", NULL);
  add_item(paused, _("Show Up to the Selected _Draw"), "win.follow-selection", NULL);
  add_item(paused, _("S_uspend While Paused"), "win.suspend", NULL);
}

static void
add_key(GtkEventController *controller, const char *key, const char *action, GVariant *argument)
{
  GtkShortcut *shortcut =
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key), gtk_named_action_new(action));

  gtk_shortcut_set_arguments(shortcut, argument);
  gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
}

static void
add_versions(GMenu *menu, GtkEventController *controller)
{
  for (guint i = 1; i <= N_VERSION_KEYS; i++) {
    g_autofree char *label = g_strdup_printf(_("GLSL Version %u of Those in Use"), i);
    g_autofree char *action = g_strdup_printf("win.flatten-version(uint32 %u)", i);
    g_autofree char *key = g_strdup_printf("<Control>%u", i);

    add_item(menu, label, action, key);
    add_key(controller, key, "win.flatten-version", g_variant_new_uint32(i));
  }
}

static void
add_experiments(DsWindow *self, GMenu *menu)
{
  GMenu *stages = add_menu(menu, NULL);
  GMenu *views = add_menu(menu, _("_Views"));

  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    const DsExperimentRow *row = &ds_experiment_table[i];
    g_autofree char *name = g_strconcat("win." EXPERIMENT_PREFIX, row->id, NULL);
    GActionEntry entry = {name + strlen("win."), .state = "false",
                          .change_state = change_experiment};

    if (row->launch_only)
      continue;
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
    add_item(row->group == DS_EXPERIMENT_GROUP_VIEWS ? views : stages,
             i == DS_EXPERIMENT_HIDE_PROGRAM        ? _("Hide the selected draw’s program")
             : i == DS_EXPERIMENT_HIGHLIGHT_PROGRAM ? _("Highlight the selected draw’s program")
                                                    : _(row->title),
             name, NULL);
  }
}

void
ds_window_init_controls(DsWindow *self)
{
  /* Unlike the application's keys, these come after the focused widget: Ctrl+V pastes in text. */
  GtkEventController *controller = gtk_shortcut_controller_new();
  GMenu *experiments;

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  fill_time_menu(add_menu(self->controls_menu, _("Ti_me")));
  experiments = add_menu(self->controls_menu, _("E_xperiments"));
  add_experiments(self, experiments);
  add_versions(add_menu(experiments, _("_Flat Shader for One Version")), controller);
  add_item(add_menu(experiments, NULL), _("_All Off"), "win.end-experiments", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    add_key(controller, keys[i].key, keys[i].action, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);

  g_signal_connect_object(get_controls(self), "changed", G_CALLBACK(sync_actions), self,
                          G_CONNECT_SWAPPED);
  sync_actions(self);
  ds_time_bar_set_controls(self->time_bar, get_controls(self));
}
