#include "config.h"

#include "views/ds-file-dialog.h"

#include <glib/gi18n.h>

typedef struct {
  GWeakRef owner;
  DsFileChosen chosen;
} Pending;

static void
on_response(GtkNativeDialog *dialog, int response, Pending *pending)
{
  g_autoptr(GtkWidget) owner = g_weak_ref_get(&pending->owner);
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
  DsFileChosen chosen = pending->chosen;

  g_weak_ref_clear(&pending->owner);
  g_free(pending);
  g_object_unref(dialog);
  if (owner != NULL && gtk_widget_get_root(owner) != NULL)
    chosen(owner, file != NULL ? g_file_peek_path(file) : NULL);
}

static void
add_filters(GtkFileChooser *chooser, const DsFileQuestion *question)
{
  g_autoptr(GtkFileFilter) matching = gtk_file_filter_new();
  g_autoptr(GtkFileFilter) all = gtk_file_filter_new();

  gtk_file_filter_set_name(matching, question->filter_name);
  gtk_file_filter_add_suffix(matching, question->suffix);
  gtk_file_chooser_add_filter(chooser, matching);
  gtk_file_filter_set_name(all, _("All Files"));
  gtk_file_filter_add_pattern(all, "*");
  gtk_file_chooser_add_filter(chooser, all);
}

void
ds_file_dialog_ask(gpointer owner, const DsFileQuestion *question, DsFileChosen chosen)
{
  static const GtkFileChooserAction actions[] = {
      [DS_FILE_OPEN] = GTK_FILE_CHOOSER_ACTION_OPEN,
      [DS_FILE_SAVE] = GTK_FILE_CHOOSER_ACTION_SAVE,
      [DS_FILE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
  };
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(question->title, GTK_WINDOW(gtk_widget_get_root(owner)),
                                  actions[question->action], NULL, NULL);
  Pending *pending = g_new0(Pending, 1);

  g_weak_ref_init(&pending->owner, owner);
  pending->chosen = chosen;
  if (question->name != NULL)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), question->name);
  if (question->filter_name != NULL)
    add_filters(GTK_FILE_CHOOSER(dialog), question);
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), pending);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
