#include "config.h"

#include "views/conditions/ds-launch-conditions.h"

#include <glib/gi18n.h>

#include "model/conditions/ds-experiment-list.h"
#include "model/conditions/ds-time-control.h"

struct _DsLaunchConditions {
  AdwBin parent_instance;
  AdwExpanderRow *device, *others;
  GtkEditable *fixed_step;
  GtkWidget *controls[DS_N_EXPERIMENTS]; /* a switch, or an entry for one that needs a value */
  GSettings *settings;
};

G_DEFINE_FINAL_TYPE(DsLaunchConditions, ds_launch_conditions, ADW_TYPE_BIN)

static AdwExpanderRow *
get_home(DsLaunchConditions *self, DsExperiment experiment)
{
  return ds_experiment_table[experiment].group == DS_EXPERIMENT_GROUP_DEVICE ? self->device
                                                                             : self->others;
}

/* NULL if it is off. */
static char *
dup_value(DsLaunchConditions *self, DsExperiment experiment)
{
  GtkWidget *control = self->controls[experiment];

  if (GTK_IS_SWITCH(control))
    return gtk_switch_get_active(GTK_SWITCH(control)) ? g_strdup("") : NULL;

  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(control))));
  return *text ? g_steal_pointer(&text) : NULL;
}

/* What is remembered from the last launch must show without opening the row. */
static void
sync_subtitle(DsLaunchConditions *self, AdwExpanderRow *row, const char *if_none)
{
  g_autoptr(GString) text = g_string_new(NULL);
  const char *step = gtk_editable_get_text(self->fixed_step);

  if (row == self->others && *step)
    g_string_append_printf(text, _("Fixed step of %s ms"), step);
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    g_autofree char *value = get_home(self, i) == row ? dup_value(self, i) : NULL;
    g_autofree char *title =
        value ? ds_experiment_describe(ds_experiment_table[i].id, value) : NULL;

    if (title != NULL)
      g_string_append_printf(text, text->len > 0 ? " · %s" : "%s", title);
  }

  g_autofree char *markup = g_markup_escape_text(text->len > 0 ? text->str : if_none, -1);
  adw_expander_row_set_subtitle(row, markup);
}

static void
sync_subtitles(DsLaunchConditions *self)
{
  sync_subtitle(self, self->device,
                _("A lower GL version, fewer extensions, less memory or speed"));
  sync_subtitle(self, self->others, _("None from the start"));
}

void
ds_launch_conditions_set_settings(DsLaunchConditions *self, GSettings *settings)
{
  g_autofree char *list = g_settings_get_string(settings, "launch-experiments");
  g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(DsExperimentChoice));

  self->settings = g_object_ref(settings);
  g_settings_bind(settings, "launch-fixed-step", self->fixed_step, "text", 0);
  ds_experiment_list_parse(choices, list, NULL);
  for (guint i = 0; i < choices->len; i++) {
    const DsExperimentChoice *choice = &g_array_index(choices, DsExperimentChoice, i);
    GtkWidget *control = self->controls[choice->experiment];

    if (GTK_IS_SWITCH(control))
      gtk_switch_set_active(GTK_SWITCH(control), TRUE);
    else
      gtk_editable_set_text(GTK_EDITABLE(control), choice->argument);
  }
}

gboolean
ds_launch_conditions_apply(DsLaunchConditions *self, GStrv *environment, GError **error)
{
  g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(DsExperimentChoice));
  const char *step = gtk_editable_get_text(self->fixed_step);

  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    g_autofree char *value = dup_value(self, i);

    if (value == NULL)
      continue;
    /* A list has commas between experiments, so one between extensions is taken for a plus. */
    g_autofree char *text = g_strconcat(ds_experiment_table[i].id, *value ? "=" : "",
                                        g_strdelimit(value, ",", '+'), NULL);
    if (!ds_experiment_list_parse(choices, text, error))
      return FALSE;
  }
  if (*step && !ds_time_set_fixed_step(environment, step, error))
    return FALSE;

  g_autofree char *list = ds_experiment_list_format(choices);
  if (*list)
    *environment = g_environ_setenv(*environment, DS_ENV_EXPERIMENTS, list, TRUE);
  if (self->settings != NULL)
    g_settings_set_string(self->settings, "launch-experiments", list);
  return TRUE;
}

static GtkWidget *
add_entry(DsLaunchConditions *self, AdwExpanderRow *home, const char *title, const char *tooltip)
{
  GtkWidget *entry = g_object_new(ADW_TYPE_ENTRY_ROW, "title", title, "tooltip-text", tooltip,
                                  "activates-default", TRUE, NULL);

  g_signal_connect_swapped(entry, "changed", G_CALLBACK(sync_subtitles), self);
  adw_expander_row_add_row(home, entry);
  return entry;
}

static GtkWidget *
add_switch(DsLaunchConditions *self, AdwExpanderRow *home, const DsExperimentRow *experiment)
{
  GtkWidget *toggle = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", _(experiment->title), "tooltip-text",
                                _(experiment->description), "activatable-widget", toggle, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(toggle), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(experiment->title), -1);
  g_signal_connect_swapped(toggle, "notify::active", G_CALLBACK(sync_subtitles), self);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), toggle);
  adw_expander_row_add_row(home, row);
  return toggle;
}

static GtkWidget *
add_experiment(DsLaunchConditions *self, DsExperiment experiment)
{
  const DsExperimentRow *row = &ds_experiment_table[experiment];

  if (row->argument == DS_ARGUMENT_NONE || row->argument == DS_ARGUMENT_GLSL)
    return add_switch(self, get_home(self, experiment), row);

  g_autofree char *title = g_strdup_printf(
      row->argument == DS_ARGUMENT_MEBIBYTES ? _("%s in MiB, such as %s") : _("%s, such as %s"),
      _(row->title), row->example);
  return add_entry(self, get_home(self, experiment), title, _(row->description));
}

static void
ds_launch_conditions_dispose(GObject *object)
{
  g_clear_object(&DS_LAUNCH_CONDITIONS(object)->settings);
  G_OBJECT_CLASS(ds_launch_conditions_parent_class)->dispose(object);
}

static void
ds_launch_conditions_class_init(DsLaunchConditionsClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_launch_conditions_dispose;
}

static void
ds_launch_conditions_init(DsLaunchConditions *self)
{
  GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  self->device = g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _("Weaker Device"), NULL);
  self->others =
      g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _("Fixed Step and Experiments"), NULL);
  self->fixed_step = GTK_EDITABLE(
      add_entry(self, self->others, _("Fixed step in milliseconds, such as 16.667"),
                _("Lets exactly this time pass in each frame, so that every run is the same.")));
  /* Those that cannot be switched on later come first. */
  for (int launch_only = 1; launch_only >= 0; launch_only--)
    for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
      if (ds_experiment_table[i].launch_only == launch_only)
        self->controls[i] = add_experiment(self, i);
  sync_subtitles(self);

  gtk_widget_add_css_class(GTK_WIDGET(list), "boxed-list");
  gtk_list_box_append(list, GTK_WIDGET(self->device));
  gtk_list_box_append(list, GTK_WIDGET(self->others));
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(list));
}
