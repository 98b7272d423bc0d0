/* Exporting the counters of the window's session. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-window-private.h"
#include "model/ds-run-export.h"
#include "views/ds-file-dialog.h"

static void
export_in_thread(GTask *task, gpointer window, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  if (ds_run_export_to_file(g_object_get_data(G_OBJECT(task), "session"), 0,
                            GPOINTER_TO_INT(g_object_get_data(G_OBJECT(task), "format")), path,
                            &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_exported(GObject *object, GAsyncResult *result, gpointer data)
{
  DsWindow *self = DS_WINDOW(object);
  g_autoptr(GError) error = NULL;
  gboolean exported = g_task_propagate_boolean(G_TASK(result), &error);
  gboolean is_open = gtk_window_get_application(GTK_WINDOW(self)) != NULL;

  if (is_open && exported)
    ds_panel_toast(GTK_WIDGET(self->pages), _("Counters exported"));
  else if (is_open)
    ds_window_show_error(self, _("Cannot Export the Counters"), error, NULL);
  g_application_release(g_application_get_default());
}

static void
on_chosen(gpointer owner, const char *path)
{
  DsWindow *self = owner;
  DsSession *session = ds_selection_get_session(self->selection);
  if (path == NULL || session == NULL)
    return;

  g_autoptr(GTask) task = g_task_new(self, NULL, on_exported, NULL);
  g_task_set_task_data(task, g_strdup(path), g_free);
  g_object_set_data_full(G_OBJECT(task), "session", g_object_ref(session), g_object_unref);
  g_object_set_data(G_OBJECT(task), "format", GINT_TO_POINTER(self->export_format));
  g_application_hold(g_application_get_default());
  g_task_run_in_thread(task, export_in_thread);
}

void
ds_window_ask_export(DsWindow *self, const char *format)
{
  const DsFileQuestion questions[] = {
      [DS_EXPORT_CSV] = {DS_FILE_SAVE, _("Export Counters"), "counters.csv", _("CSV Files"), "csv"},
      [DS_EXPORT_JSON] = {DS_FILE_SAVE, _("Export Counters"), "counters.json", _("JSON Files"),
                          "json"},
      [DS_EXPORT_TRACE] = {DS_FILE_SAVE, _("Export Counters"), "trace.json", _("JSON Files"),
                           "json"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(questions); i++) {
    if (g_str_equal(format, ds_export_format_names[i])) {
      self->export_format = (int)i;
      ds_file_dialog_ask(self, &questions[i], on_chosen);
    }
  }
}
