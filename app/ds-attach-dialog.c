#include "config.h"

#include "app/ds-attach-dialog.h"

#include <glib/gi18n.h>

#include "app/ds-window.h"
#include "model/ds-worker.h"
#include "remote/host/ds-local.h"

#define POLL_SECONDS 2

struct _DsAttachDialog {
  AdwWindow parent_instance;
  GtkStack *stack;
  GtkListBox *list;
  AdwStatusPage *failure;
  DsWorker *lister;
  GPtrArray *programs;
  guint poll_source;
};

G_DEFINE_FINAL_TYPE(DsAttachDialog, ds_attach_dialog, ADW_TYPE_WINDOW)

static GtkWidget *
create_row(const DsProgram *program)
{
  const char *format = _("Process %d");
  g_autofree char *name = g_utf8_make_valid(program->name, -1);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = NULL;
  AdwActionRow *row;

  if (program->forbidden)
    format = _("Process %d has forbidden inspection");
  else if (program->busy)
    format = _("Process %d is attached to another host");
  subtitle = g_strdup_printf(format, program->pid);
  row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "activatable", TRUE,
                     "sensitive", !program->busy && !program->forbidden, NULL);
  adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("go-next-symbolic"));
  return GTK_WIDGET(row);
}

static gboolean
is_same_list(GPtrArray *a, GPtrArray *b)
{
  if (a == NULL || a->len != b->len)
    return FALSE;
  for (guint i = 0; i < a->len; i++) {
    const DsProgram *first = a->pdata[i];
    const DsProgram *second = b->pdata[i];

    if (first->pid != second->pid || first->busy != second->busy ||
        first->forbidden != second->forbidden)
      return FALSE;
  }
  return TRUE;
}

static gpointer
list_programs(gpointer request, GCancellable *cancellable, GError **error)
{
  return ds_local_list_programs(cancellable, error);
}

static void
show_programs(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsAttachDialog *self = owner;
  GPtrArray *programs = result;
  GtkListBoxRow *row;

  if (programs == NULL) {
    g_autofree char *valid = g_utf8_make_valid(error->message, -1);
    g_autofree char *markup = g_markup_escape_text(valid, -1);

    adw_status_page_set_description(self->failure, markup);
    gtk_stack_set_visible_child_name(self->stack, "failure");
    return;
  }
  gtk_stack_set_visible_child_name(self->stack, programs->len > 0 ? "list" : "empty");
  if (is_same_list(self->programs, programs))
    return;

  g_clear_pointer(&self->programs, g_ptr_array_unref);
  self->programs = g_ptr_array_ref(programs);
  while ((row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  for (guint i = 0; i < programs->len; i++)
    gtk_list_box_append(self->list, create_row(programs->pdata[i]));
  gtk_widget_child_focus(GTK_WIDGET(self->list), GTK_DIR_TAB_FORWARD);
}

static gboolean
poll_programs(gpointer data)
{
  ds_worker_submit(DS_ATTACH_DIALOG(data)->lister, NULL);
  return G_SOURCE_CONTINUE;
}

static void
on_row_activated(DsAttachDialog *self, GtkListBoxRow *row)
{
  DsWindow *window = DS_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
  const DsProgram *program = self->programs->pdata[gtk_list_box_row_get_index(row)];
  g_autoptr(DsSource) source =
      ds_source_new(DS_SOURCE_PROCESS, (const char *[]){program->name, NULL});

  source->pid = program->pid;
  gtk_window_destroy(GTK_WINDOW(self));
  ds_window_load(window, source);
}

static void
ds_attach_dialog_dispose(GObject *object)
{
  DsAttachDialog *self = DS_ATTACH_DIALOG(object);

  g_clear_handle_id(&self->poll_source, g_source_remove);
  g_clear_pointer(&self->lister, ds_worker_free);
  g_clear_pointer(&self->programs, g_ptr_array_unref);
  G_OBJECT_CLASS(ds_attach_dialog_parent_class)->dispose(object);
}

static void
ds_attach_dialog_class_init(DsAttachDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_attach_dialog_dispose;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/app/ds-attach-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, DsAttachDialog, failure);
  gtk_widget_class_bind_template_child(widget_class, DsAttachDialog, list);
  gtk_widget_class_bind_template_child(widget_class, DsAttachDialog, stack);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ds_attach_dialog_init(DsAttachDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->lister =
      ds_worker_new(list_programs, show_programs, self, g_free, (GDestroyNotify)g_ptr_array_unref);
  self->poll_source = g_timeout_add_seconds(POLL_SECONDS, poll_programs, self);
  poll_programs(self);
}
