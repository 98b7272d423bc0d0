#include "config.h"

#include "app/connect/ds-remote-launch.h"

#include <glib/gi18n.h>

#include "remote/host/adb/ds-android.h"

enum {
  PROGRAM,
  ARGUMENTS,
  FOLDER,
  ENVIRONMENT
};

struct _DsRemoteLaunch {
  DsMachine *machine;
  GtkEditable *fields[DS_N_LAUNCH_TEXTS];
};

static void
remote_launch_free(gpointer data)
{
  g_object_unref(((DsRemoteLaunch *)data)->machine);
  g_free(data);
}

static void
set_title(DsRemoteLaunch *self, int field, const char *title)
{
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->fields[field]), title);
}

DsRemoteLaunch *
ds_remote_launch_new(GtkWindow *dialog, GtkEditable *fields[DS_N_LAUNCH_TEXTS], DsMachine *machine,
                     const char *program)
{
  DsRemoteLaunch *self = g_new(DsRemoteLaunch, 1);
  g_auto(GStrv) texts = ds_machines_dup_launch(ds_machine_get_address(machine)->text);
  g_autofree char *title = g_strdup_printf(_("Launch on %s"), ds_machines_get_remote_name(machine));
  gboolean is_as_before = program == NULL || (g_str_has_prefix(texts[PROGRAM], program) &&
                                              strcspn(texts[PROGRAM], "/") == strlen(program));

  self->machine = g_object_ref(machine);
  for (int i = 0; i < DS_N_LAUNCH_TEXTS; i++) {
    self->fields[i] = fields[i];
    g_settings_unbind(fields[i], "text");
    gtk_editable_set_text(fields[i], is_as_before ? texts[i] : i == PROGRAM ? program : "");
  }
  if (DS_IS_ANDROID(machine)) {
    set_title(self, PROGRAM, _("Package, or package/activity"));
    set_title(self, ARGUMENTS, _("Options for am start (--es name value …)"));
    gtk_widget_hide(GTK_WIDGET(fields[FOLDER]));
    gtk_widget_hide(GTK_WIDGET(fields[ENVIRONMENT]));
  } else {
    set_title(self, ENVIRONMENT, _("Environment (DISPLAY=:0 NAME=value …)"));
  }
  gtk_window_set_title(dialog, title);
  g_object_set_data_full(G_OBJECT(dialog), "remote-launch", self, remote_launch_free);
  return self;
}

DsMachine *
ds_remote_launch_get_machine(DsRemoteLaunch *self)
{
  return self != NULL ? self->machine : NULL;
}

void
ds_remote_launch_remember(DsRemoteLaunch *self)
{
  const char *texts[DS_N_LAUNCH_TEXTS];

  for (int i = 0; i < DS_N_LAUNCH_TEXTS; i++)
    texts[i] = gtk_editable_get_text(self->fields[i]);
  ds_machines_remember_launch(ds_machine_get_address(self->machine)->text, texts);
}
