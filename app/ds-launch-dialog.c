#include "config.h"

#include "app/ds-launch-dialog.h"

#include <glib/gi18n.h>

#include "app/connect/ds-remote-launch.h"
#include "app/ds-application.h"
#include "app/ds-banner.h"
#include "app/ds-window.h"
#include "views/conditions/ds-launch-conditions.h"
#include "views/ds-file-dialog.h"

struct _DsLaunchDialog {
  AdwWindow parent_instance;
  DsRemoteLaunch *remote; /* NULL for this machine */
  DsBanner *banner;
  GtkWidget *choose_program, *choose_folder;
  GtkEditable *program;
  GtkEditable *arguments;
  GtkEditable *folder;
  GtkEditable *environment;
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

static void
launch(GtkWidget *widget, const char *name, GVariant *parameter)
{
  DsLaunchDialog *self = DS_LAUNCH_DIALOG(widget);
  DsWindow *window = DS_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
  g_autoptr(GError) error = NULL;
  g_autoptr(DsSource) source = ds_source_parse(
      ds_remote_launch_get_machine(self->remote), gtk_editable_get_text(self->program),
      gtk_editable_get_text(self->arguments), gtk_editable_get_text(self->folder),
      gtk_editable_get_text(self->environment), &error);

  if (source == NULL ||
      !ds_launch_conditions_apply(self->conditions, &source->environment, &error)) {
    ds_banner_show(self->banner, DS_BANNER_ERROR, error->message);
    return;
  }
  source->capture_frame = gtk_switch_get_active(self->first_frame) ? 1 : 0;
  source->delimiter = g_strdup(delimiters[adw_combo_row_get_selected(self->delimiter)].name);
  source->force_source = gtk_switch_get_active(self->force_source);
  g_settings_set_string(ds_settings(), "launch-delimiter", source->delimiter);
  if (self->remote != NULL)
    ds_remote_launch_remember(self->remote);
  gtk_window_destroy(GTK_WINDOW(self));
  ds_window_load(window, source);
}

void
ds_launch_dialog_set_machine(DsLaunchDialog *self, DsMachine *machine, const char *program)
{
  GtkEditable *fields[] = {self->program, self->arguments, self->folder, self->environment};

  self->remote = ds_remote_launch_new(GTK_WINDOW(self), fields, machine, program);
  gtk_widget_hide(self->choose_program);
  gtk_widget_hide(self->choose_folder);
}

static void
on_program_changed(DsLaunchDialog *self)
{
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.launch",
                                gtk_editable_get_text(self->program)[0] != '\0');
}

static void
on_path_chosen(gpointer row, const char *path)
{
  if (path != NULL && g_utf8_validate(path, -1, NULL))
    gtk_editable_set_text(row, path);
}

static void
choose_program(DsLaunchDialog *self)
{
  ds_file_dialog_ask(self->program, &(DsFileQuestion){DS_FILE_OPEN, .title = _("Choose a Program")},
                     on_path_chosen);
}

static void
choose_folder(DsLaunchDialog *self)
{
  ds_file_dialog_ask(self->folder,
                     &(DsFileQuestion){DS_FILE_FOLDER, .title = _("Choose a Working Folder")},
                     on_path_chosen);
}

static void
ds_launch_dialog_class_init(DsLaunchDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(DS_TYPE_LAUNCH_CONDITIONS);
  gtk_widget_class_install_action(widget_class, "dialog.launch", NULL, launch);
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/app/ds-launch-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, arguments);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, banner);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, choose_folder);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, choose_program);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, conditions);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, delimiter);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, environment);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, first_frame);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, folder);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, force_source);
  gtk_widget_class_bind_template_child(widget_class, DsLaunchDialog, program);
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
  g_settings_bind(settings, "launch-program", self->program, "text", 0);
  g_settings_bind(settings, "launch-arguments", self->arguments, "text", 0);
  g_settings_bind(settings, "launch-folder", self->folder, "text", 0);
  g_settings_bind(settings, "launch-environment", self->environment, "text", 0);
  g_settings_bind(settings, "launch-capture-first-frame", self->first_frame, "active", 0);
  g_settings_bind(settings, "launch-force-source", self->force_source, "active", 0);
  ds_launch_conditions_set_settings(self->conditions, settings);
  on_program_changed(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->program));
}
