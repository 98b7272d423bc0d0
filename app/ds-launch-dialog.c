#include "config.h"

#include "app/ds-launch-dialog.h"

#include <glib/gi18n.h>

#include "app/connect/ds-machines.h"
#include "app/ds-application.h"
#include "app/ds-banner.h"
#include "app/ds-launch-history.h"
#include "app/ds-window.h"
#include "remote/host/adb/ds-android.h"
#include "views/conditions/ds-launch-conditions.h"
#include "views/ds-file-dialog.h"

struct _DsLaunchDialog {
  AdwWindow parent_instance;
  DsMachine *machine; /* NULL for this one */
  DsBanner *banner;
  GtkWidget *choose_program, *choose_folder;
  GtkEditable *fields[DS_N_LAUNCH_TEXTS];
  GtkSwitch *first_frame;
  AdwComboRow *delimiter;
  GtkSwitch *force_source;
  DsLaunchConditions *conditions;
};

G_DEFINE_FINAL_TYPE(DsLaunchDialog, ds_launch_dialog, ADW_TYPE_WINDOW)

static const struct {
  const char *name;
  const char *title;
} delimiters[] = {
    {"present", N_("Buffer swap")}, {"finish", "glFinish"},         {"flush", "glFlush"},
    {"clear", "glClear"},           {"marker", N_("Frame marker")}, {"exit", N_("Program exit")},
};

static const char *
get_address(DsLaunchDialog *self)
{
  return self->machine != NULL ? ds_machine_get_address(self->machine)->text : "local";
}

static void
launch(GtkWidget *widget, const char *name, GVariant *parameter)
{
  DsLaunchDialog *self = DS_LAUNCH_DIALOG(widget);
  DsWindow *window = DS_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
  g_autoptr(GError) error = NULL;
  const char *texts[DS_N_LAUNCH_TEXTS];

  for (DsLaunchText i = 0; i < DS_N_LAUNCH_TEXTS; i++)
    texts[i] = gtk_editable_get_text(self->fields[i]);

  g_autoptr(DsSource) source =
      ds_source_parse(self->machine, texts[DS_LAUNCH_PROGRAM], texts[DS_LAUNCH_ARGUMENTS],
                      texts[DS_LAUNCH_FOLDER], texts[DS_LAUNCH_ENVIRONMENT], &error);
  if (source == NULL ||
      !ds_launch_conditions_apply(self->conditions, &source->environment, &error)) {
    ds_banner_show(self->banner, DS_BANNER_ERROR, error->message);
    return;
  }
  source->capture_frame = gtk_switch_get_active(self->first_frame) ? 1 : 0;
  source->delimiter = g_strdup(delimiters[adw_combo_row_get_selected(self->delimiter)].name);
  source->force_source = gtk_switch_get_active(self->force_source);
  g_settings_set_string(ds_settings(), "launch-delimiter", source->delimiter);
  ds_launch_history_add(get_address(self), texts);
  gtk_window_destroy(GTK_WINDOW(self));
  ds_window_load(window, source);
}

/* With what was last launched there, unless that was not the Android app `package`. */
static void
fill_fields(DsLaunchDialog *self, const char *package)
{
  g_auto(GStrv) texts = ds_launch_history_dup(get_address(self));
  const char *last = texts[DS_LAUNCH_PROGRAM];
  gboolean is_as_before =
      package == NULL || (g_str_has_prefix(last, package) && strcspn(last, "/") == strlen(package));

  for (DsLaunchText i = 0; i < DS_N_LAUNCH_TEXTS; i++)
    gtk_editable_set_text(self->fields[i], is_as_before ? texts[i] : "");
  if (!is_as_before)
    gtk_editable_set_text(self->fields[DS_LAUNCH_PROGRAM], package);
}

static void
set_field_title(DsLaunchDialog *self, DsLaunchText field, const char *title)
{
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->fields[field]), title);
}

void
ds_launch_dialog_set_machine(DsLaunchDialog *self, DsMachine *machine, const char *package)
{
  g_autofree char *title = g_strdup_printf(_("Launch on %s"), ds_machines_get_remote_name(machine));

  g_set_object(&self->machine, machine);
  gtk_window_set_title(GTK_WINDOW(self), title);
  fill_fields(self, package);
  if (DS_IS_ANDROID(machine)) {
    set_field_title(self, DS_LAUNCH_PROGRAM, _("Package, or package/activity"));
    set_field_title(self, DS_LAUNCH_ARGUMENTS, _("Options for am start (--es name value …)"));
    gtk_widget_hide(GTK_WIDGET(self->fields[DS_LAUNCH_FOLDER]));
    gtk_widget_hide(GTK_WIDGET(self->fields[DS_LAUNCH_ENVIRONMENT]));
  } else {
    set_field_title(self, DS_LAUNCH_ENVIRONMENT, _("Environment (DISPLAY=:0 NAME=value …)"));
  }
  gtk_widget_hide(self->choose_program);
  gtk_widget_hide(self->choose_folder);
}

static void
on_program_changed(DsLaunchDialog *self)
{
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.launch",
                                gtk_editable_get_text(self->fields[DS_LAUNCH_PROGRAM])[0] != '\0');
}

static void
on_path_chosen(gpointer row, const char *path)
{
  DsLaunchDialog *self = DS_LAUNCH_DIALOG(gtk_widget_get_root(row));

  if (path != NULL && g_utf8_validate(path, -1, NULL))
    gtk_editable_set_text(row, path);
  else if (path != NULL)
    ds_banner_show(self->banner, DS_BANNER_ERROR,
                   _("That path is not in UTF-8; launch from the command line instead"));
}

static void
choose_program(DsLaunchDialog *self)
{
  ds_file_dialog_ask(self->fields[DS_LAUNCH_PROGRAM],
                     &(DsFileQuestion){DS_FILE_OPEN, .title = _("Choose a Program")},
                     on_path_chosen);
}

static void
choose_folder(DsLaunchDialog *self)
{
  ds_file_dialog_ask(self->fields[DS_LAUNCH_FOLDER],
                     &(DsFileQuestion){DS_FILE_FOLDER, .title = _("Choose a Working Folder")},
                     on_path_chosen);
}

static void
ds_launch_dialog_finalize(GObject *object)
{
  g_clear_object(&DS_LAUNCH_DIALOG(object)->machine);
  G_OBJECT_CLASS(ds_launch_dialog_parent_class)->finalize(object);
}

static void
ds_launch_dialog_class_init(DsLaunchDialogClass *klass)
{
  static const char *const fields[] = {"program", "arguments", "folder", "environment"};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_launch_dialog_finalize;
  g_type_ensure(DS_TYPE_LAUNCH_CONDITIONS);
  gtk_widget_class_install_action(widget_class, "dialog.launch", NULL, launch);
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/app/ds-launch-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, banner);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, choose_folder);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, choose_program);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, conditions);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, delimiter);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, first_frame);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, force_source);
  for (DsLaunchText i = 0; i < DS_N_LAUNCH_TEXTS; i++)
    gtk_widget_class_bind_template_child_full(widget_class, fields[i], FALSE,
                                              G_STRUCT_OFFSET(DsLaunchDialog, fields[i]));
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
  gtk_widget_class_bind_template_callback(widget_class, choose_program);
  gtk_widget_class_bind_template_callback(widget_class, on_program_changed);
}

static void
ds_launch_dialog_init(DsLaunchDialog *self)
{
  GSettings *settings = ds_settings();
  g_autofree char *delimiter = g_settings_get_string(settings, "launch-delimiter");
  g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);

  gtk_widget_init_template(GTK_WIDGET(self));
  adw_combo_row_set_model(self->delimiter, G_LIST_MODEL(titles));
  for (guint i = 0; i < G_N_ELEMENTS(delimiters); i++) {
    gtk_string_list_append(titles, _(delimiters[i].title));
    if (g_str_equal(delimiters[i].name, delimiter))
      adw_combo_row_set_selected(self->delimiter, i);
  }
  fill_fields(self, NULL);
  g_settings_bind(settings, "launch-capture-first-frame", self->first_frame, "active", 0);
  g_settings_bind(settings, "launch-force-source", self->force_source, "active", 0);
  ds_launch_conditions_set_settings(self->conditions, settings);
  on_program_changed(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->fields[DS_LAUNCH_PROGRAM]));
}
