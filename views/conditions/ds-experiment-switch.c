#include "config.h"

#include "views/conditions/ds-experiment-switch.h"

#include <glib/gi18n.h>

#include "views/ds-run-panel.h"

struct _DsExperimentSwitch {
  GtkBox parent_instance;
  DsControls *controls;
  DsExperiment experiment;
  gboolean syncing;

  GtkLabel *title, *note;
  GtkSwitch *toggle;
  GtkWidget *value_box; /* these may be NULL */
  GtkSpinButton *number;
  GtkWidget *pick;
  GtkDropDown *version;
  GStrv versions; /* what each choice of `version` stands for */
};

G_DEFINE_FINAL_TYPE(DsExperimentSwitch, ds_experiment_switch, GTK_TYPE_BOX)

static char *
dup_value(DsExperimentSwitch *self)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->number != NULL)
    return g_strdup(
        g_ascii_formatd(text, sizeof text, "%.10g", gtk_spin_button_get_value(self->number)));
  if (self->version != NULL &&
      gtk_drop_down_get_selected(self->version) < g_strv_length(self->versions))
    return g_strdup(self->versions[gtk_drop_down_get_selected(self->version)]);
  return g_strdup("");
}

static void
on_changed(DsExperimentSwitch *self)
{
  if (self->syncing)
    return;

  g_autofree char *value = gtk_switch_get_active(self->toggle) ? dup_value(self) : NULL;
  ds_controls_set_experiment(self->controls, self->experiment, value);
}

static void
pick_program(DsExperimentSwitch *self)
{
  g_autofree char *program = ds_controls_dup_selected_program(self->controls);

  if (program != NULL)
    ds_controls_set_experiment(self->controls, self->experiment, program);
}

static void
sync_versions(DsExperimentSwitch *self, const char *value)
{
  DsValue *known =
      ds_value_lookup(ds_controls_get_conditions(self->controls)->experiments, "versions");
  g_autoptr(GPtrArray) versions = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  g_autofree char *chosen = value != NULL ? g_strdup(value) : dup_value(self);
  guint position = 0;

  g_ptr_array_add(versions, (char *)"");
  for (guint i = 0; i < ds_value_get_n_children(known); i++)
    if (ds_value_get_string(ds_value_get_child(known, i), NULL) != NULL)
      g_ptr_array_add(versions, (char *)ds_value_get_string(ds_value_get_child(known, i), NULL));
  if (!g_ptr_array_find_with_equal_func(versions, chosen, g_str_equal, &position) &&
      value != NULL) {
    position = versions->len;
    g_ptr_array_add(versions, chosen);
  }

  if (!g_strv_equal((const char *const *)versions->pdata, (const char *const *)self->versions)) {
    GtkStringList *titles = GTK_STRING_LIST(gtk_drop_down_get_model(self->version));

    gtk_string_list_splice(titles, 1, g_strv_length(self->versions) - 1, NULL);
    g_strfreev(self->versions);
    self->versions = g_strdupv((GStrv)versions->pdata);
    for (guint i = 1; i < versions->len; i++)
      gtk_string_list_take(titles, ds_experiment_describe_version(self->versions[i]));
  }
  gtk_drop_down_set_selected(self->version, position);
  gtk_widget_set_visible(self->value_box, versions->len > 1);
}

void
ds_experiment_switch_sync(DsExperimentSwitch *self)
{
  const DsExperimentRow *row = &ds_experiment_table[self->experiment];
  const char *value = ds_controls_get_experiment(self->controls, self->experiment);
  const char *note = ds_value_get_string(
      ds_experiments_find(ds_controls_get_conditions(self->controls)->experiments,
                          self->experiment),
      "note");
  gboolean can_change = ds_controls_is_live(self->controls) && !row->launch_only;
  g_autofree char *title = ds_experiment_describe(row->id, row->launch_only ? value : NULL);
  g_autofree char *program = ds_controls_dup_selected_program(self->controls);

  self->syncing = TRUE;
  gtk_widget_set_visible(GTK_WIDGET(self), value != NULL || can_change);
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->note, note != NULL && *note ? _(note) : "");
  gtk_widget_set_visible(GTK_WIDGET(self->note), note != NULL && *note);
  gtk_switch_set_active(self->toggle, value != NULL);
  gtk_widget_set_sensitive(GTK_WIDGET(self->toggle), can_change);
  if (self->value_box != NULL)
    gtk_widget_set_sensitive(self->value_box, can_change);
  if (self->number != NULL && value != NULL &&
      ds_experiment_number(value) != gtk_spin_button_get_value(self->number))
    gtk_spin_button_set_value(self->number, ds_experiment_number(value));
  if (self->pick != NULL)
    gtk_widget_set_sensitive(self->pick, program != NULL);
  if (self->version != NULL)
    sync_versions(self, value);
  self->syncing = FALSE;
}

static void
add_value(DsExperimentSwitch *self, GtkWidget *widget, const char *label, const char *signal)
{
  self->value_box = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  gtk_widget_add_css_class(self->value_box, "value");
  gtk_widget_set_tooltip_text(widget, label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect_swapped(widget, signal, G_CALLBACK(on_changed), self);
  gtk_box_append(GTK_BOX(self->value_box), widget);
  gtk_box_append(GTK_BOX(self), self->value_box);
}

static void
add_number(DsExperimentSwitch *self, const char *label, double least, double most, double step,
           double first)
{
  self->number = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(least, most, step));
  gtk_spin_button_set_value(self->number, first);
  gtk_editable_set_width_chars(GTK_EDITABLE(self->number), 4);
  gtk_editable_set_max_width_chars(GTK_EDITABLE(self->number), 4);
  add_value(self, GTK_WIDGET(self->number), label, "value-changed");
}

static void
add_value_editor(DsExperimentSwitch *self, DsExperimentArgument kind)
{
  if (kind == DS_ARGUMENT_GLSL) {
    self->versions = g_strdupv((char *[]){(char *)"", NULL});
    self->version =
        GTK_DROP_DOWN(gtk_drop_down_new_from_strings((const char *[]){_("All programs"), NULL}));
    add_value(self, GTK_WIDGET(self->version), _("GLSL Version"), "notify::selected");
  } else if (kind == DS_ARGUMENT_FACTOR) {
    add_number(self, _("How Many Times Slower"), 1, 100, 0.5, 2);
  } else if (kind == DS_ARGUMENT_PROGRAM) {
    add_number(self, _("The Program’s Number, or 0 for Fixed Function"), 0, G_MAXINT, 1, 1);
    self->pick = gtk_button_new_with_label(_("Selected Draw’s"));
    gtk_widget_set_tooltip_text(self->pick, _("Use the Program of the Selected Draw"));
    g_signal_connect_swapped(self->pick, "clicked", G_CALLBACK(pick_program), self);
    gtk_box_append(GTK_BOX(self->value_box), self->pick);
  }
}

GtkWidget *
ds_experiment_switch_new(DsControls *controls, DsExperiment experiment)
{
  const DsExperimentRow *row = &ds_experiment_table[experiment];
  DsExperimentSwitch *self = g_object_new(DS_TYPE_EXPERIMENT_SWITCH, "orientation",
                                          GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);
  GtkBox *line =
      g_object_new(GTK_TYPE_BOX, "spacing", 6, "tooltip-text", _(row->description), NULL);

  self->controls = g_object_ref(controls);
  self->experiment = experiment;
  self->title = GTK_LABEL(ds_run_label_new("", ""));
  self->toggle = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  self->note = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "css-classes",
                            (const char *[]){"caption", "warning", NULL}, NULL);
  gtk_widget_set_hexpand(GTK_WIDGET(self->title), TRUE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->toggle), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(row->title), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 _(row->description), -1);
  g_signal_connect_swapped(self->toggle, "notify::active", G_CALLBACK(on_changed), self);

  gtk_box_append(line, GTK_WIDGET(self->title));
  gtk_box_append(line, GTK_WIDGET(self->toggle));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(line));
  if (!row->launch_only)
    add_value_editor(self, row->argument);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->note));
  return GTK_WIDGET(self);
}

static void
ds_experiment_switch_dispose(GObject *object)
{
  DsExperimentSwitch *self = DS_EXPERIMENT_SWITCH(object);

  self->syncing = TRUE;
  g_clear_object(&self->controls);
  g_clear_pointer(&self->versions, g_strfreev);
  G_OBJECT_CLASS(ds_experiment_switch_parent_class)->dispose(object);
}

static void
ds_experiment_switch_class_init(DsExperimentSwitchClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_experiment_switch_dispose;
}

static void
ds_experiment_switch_init(DsExperimentSwitch *self)
{
  gtk_widget_add_css_class(GTK_WIDGET(self), "experiment");
}
