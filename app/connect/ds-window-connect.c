/* Attaching from the window: the dialog, going on with a session, and the search at start-up. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/connect/ds-connect-dialog.h"
#include "app/connect/ds-machines.h"
#include "app/ds-window-private.h"
#include "remote/host/adb/ds-adb-devices.h"
#include "remote/host/adb/ds-adb.h"

void
ds_window_ask_connect(DsWindow *self)
{
  gtk_window_present(ds_connect_dialog_new(self, self->last_machine));
}

void
ds_window_attach(DsWindow *self, DsSource *source)
{
  g_autoptr(GError) error = NULL;

  if (self->loading || self->next != DS_NEXT_NOTHING)
    return;
  if (self->document == NULL || !ds_document_can_continue(self->document, source))
    ds_window_load(self, source);
  else if (ds_document_continue(self->document, source, &error))
    ds_window_follow_target(self);
  else
    ds_window_show_error(self, _("Cannot Attach"), error, NULL);
}

/* Returns DsSource, for every program on a device that answers. */
static gpointer
find_on_devices(gpointer request, GCancellable *cancellable, GError **error)
{
  GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)ds_source_unref);
  g_autoptr(GPtrArray) devices =
      ds_adb_is_installed() ? ds_adb_list_devices(cancellable, NULL) : NULL;

  for (guint i = 0; devices != NULL && i < devices->len; i++) {
    g_autofree char *address =
        g_strconcat("adb://", ((DsAdbDevice *)devices->pdata[i])->serial, NULL);
    g_autoptr(DsMachine) machine = ds_machines_connect(address, NULL, cancellable, NULL);
    g_autoptr(GPtrArray) programs =
        machine != NULL ? ds_machine_list_programs(machine, cancellable, NULL) : NULL;

    for (guint j = 0; programs != NULL && j < programs->len; j++) {
      const DsProgram *program = programs->pdata[j];

      if (!program->busy && !program->forbidden && program->problem == NULL)
        g_ptr_array_add(found, ds_source_new_process(machine, program));
    }
  }
  return found;
}

static gboolean
has_dialog(DsWindow *self)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for(link->data) == GTK_WINDOW(self) &&
        gtk_widget_get_visible(link->data))
      return TRUE;
  return FALSE;
}

static void
on_found(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsWindow *self = owner;
  GPtrArray *found = result;

  if (found->len == 1 && self->document == NULL && !has_dialog(self))
    ds_window_load(self, found->pdata[0]);
}

void
ds_window_look_for_programs(DsWindow *self)
{
  self->device_search =
      ds_worker_new(find_on_devices, on_found, self, NULL, (GDestroyNotify)g_ptr_array_unref);
  ds_worker_submit(self->device_search, NULL);
}
