/* Replacing and saving the window's document, without ever losing a recording unasked. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-recent.h"
#include "app/ds-window-private.h"
#include "db/ds-database.h"
#include "model/ds-error.h"
#include "views/ds-file-dialog.h"

/* Work that was started for a window may outlast it. */
static gboolean
is_closed(DsWindow *self)
{
  return gtk_window_get_application(GTK_WINDOW(self)) == NULL;
}

void
ds_window_show_error(DsWindow *self, const char *heading, const GError *error, const char *details)
{
  g_autofree char *message = g_utf8_make_valid(error->message, -1);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), heading, message);

  if (details != NULL && details[0] != '\0') {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", details, "selectable", TRUE, "xalign", 0.0, "wrap",
                     TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "can-focus", FALSE, NULL);
    GtkWidget *scroller = g_object_new(
        GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy", GTK_POLICY_NEVER,
        "propagate-natural-height", TRUE, "max-content-height", 200, "width-request", 420, NULL);

    gtk_widget_add_css_class(scroller, "program-output");
    adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(dialog), scroller);
  }
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
  gtk_window_present(GTK_WINDOW(dialog));
}

static const char *
describe_failure(const DsSource *source)
{
  if (source->kind == DS_SOURCE_PROGRAM)
    return _("Cannot Launch the Program");
  return source->kind == DS_SOURCE_PROCESS ? _("Cannot Attach") : _("Cannot Open the Session");
}

static void
warn_of_missing_part(DsWindow *self, DsDocument *document)
{
  const char *text = ds_database_get_warning(DS_DATABASE(ds_document_get_session(document)));
  g_autoptr(GError) warning =
      text ? g_error_new_literal(DS_ERROR, DS_ERROR_INCOMPLETE, text) : NULL;

  if (warning != NULL)
    ds_window_show_error(self, _("Part of the Session May Be Missing"), warning, NULL);
}

static void
on_loaded(GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr(DsWindow) self = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(DsDocument) document = ds_document_new_finish(result, &error);
  DsSource *source = ds_document_get_source(DS_DOCUMENT(object));

  self->loading = FALSE;
  if (is_closed(self)) {
    if (document != NULL)
      ds_document_close(document, TRUE);
  } else if (document == NULL) {
    ds_window_sync(self);
    ds_window_show_error(self, describe_failure(source), error, NULL);
  } else {
    if (source->kind == DS_SOURCE_PROGRAM) {
      g_clear_pointer(&self->last_program, ds_source_unref);
      self->last_program = ds_source_ref(source);
    }
    if (ds_document_get_path(document) != NULL)
      ds_recent_add(ds_document_get_path(document));
    ds_window_set_document(self, document, FALSE);
    warn_of_missing_part(self, document);
  }
  g_application_release(g_application_get_default());
}

static void
give_up(DsWindow *self)
{
  self->next = DS_NEXT_NOTHING;
  g_clear_pointer(&self->next_source, ds_source_unref);
}

static void
go_on(DsWindow *self)
{
  g_autoptr(DsSource) source = g_steal_pointer(&self->next_source);
  DsNext next = self->next;

  self->next = DS_NEXT_NOTHING;
  if (next == DS_NEXT_LOAD) {
    self->loading = TRUE;
    g_application_hold(g_application_get_default());
    ds_document_new_async(source, on_loaded, g_object_ref(self));
    ds_window_sync(self);
  } else if (next != DS_NEXT_NOTHING) {
    ds_window_set_document(self, NULL, FALSE);
    if (next == DS_NEXT_QUIT)
      gtk_window_destroy(GTK_WINDOW(self));
  }
}

static void
on_saved(GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr(DsWindow) self = data;
  DsDocument *document = DS_DOCUMENT(object);
  g_autoptr(GError) error = NULL;
  gboolean saved = ds_document_save_finish(document, result, &error);

  if (is_closed(self))
    return;
  if (saved) {
    g_autofree char *name = ds_document_dup_name(document);
    g_autofree char *text = g_strdup_printf(_("Saved as %s"), name);

    ds_recent_add(ds_document_get_path(document));
    ds_panel_toast(GTK_WIDGET(self->pages), text);
    go_on(self);
  } else {
    give_up(self);
    ds_window_show_error(self, _("Cannot Save the Session"), error, NULL);
  }
}

static void
on_save_chosen(gpointer owner, const char *path)
{
  DsWindow *self = owner;

  if (path == NULL || self->document == NULL || ds_document_is_saving(self->document))
    give_up(self);
  else
    ds_document_save_async(self->document, path, self->next != DS_NEXT_NOTHING, on_saved,
                           g_object_ref(self));
}

void
ds_window_ask_save(DsWindow *self)
{
  g_autofree char *name = ds_document_dup_name(self->document);
  DsFileQuestion question = {DS_FILE_SAVE, _("Save Session"), name, _("Drawscope Sessions"),
                             "drawscope"};

  ds_file_dialog_ask(self, &question, on_save_chosen);
}

static void
on_unsaved_response(DsWindow *self, const char *response)
{
  if (is_closed(self))
    return;
  if (g_str_equal(response, "discard"))
    go_on(self);
  else if (g_str_equal(response, "save") && self->document != NULL)
    ds_window_ask_save(self);
  else
    give_up(self);
}

static void
ask_about_unsaved(DsWindow *self)
{
  DsTarget *target = ds_document_get_target(self->document);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), _("Save the Recording?"), NULL));
  const char *loss = ds_document_get_path(self->document) != NULL
                         ? _("What was recorded since the last save is lost unless you save it.")
                         : _("Its captures and counters are lost unless you save it.");

  if (target != NULL && ds_target_is_launched(target))
    /* Translators: the first %s is a sentence on what is lost, the second a program. */
    adw_message_dialog_format_body(dialog, _("%s Either way, %s will be stopped."), loss,
                                   ds_target_get_name(target));
  else
    adw_message_dialog_set_body(dialog, loss);
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"), "save",
                                   _("_Save As…"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  adw_message_dialog_set_close_response(dialog, "cancel");

  /* The answer may destroy the window, and GTK 4.8 cannot dispose of a dialog after its parent. */
  g_object_set_data_full(G_OBJECT(dialog), "parent", g_object_ref(self), g_object_unref);
  g_signal_connect_object(dialog, "response", G_CALLBACK(on_unsaved_response), self,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

void
ds_window_leave_document(DsWindow *self, DsNext next)
{
  if (self->next != DS_NEXT_NOTHING)
    return;
  if (self->document != NULL && ds_document_is_saving(self->document)) {
    g_clear_pointer(&self->next_source, ds_source_unref);
    ds_panel_toast(GTK_WIDGET(self->pages), _("Wait until the session has been saved"));
    return;
  }
  self->next = next;
  if (self->document != NULL && ds_document_is_unsaved(self->document))
    ask_about_unsaved(self);
  else
    go_on(self);
}

void
ds_window_load(DsWindow *self, DsSource *source)
{
  if (self->next != DS_NEXT_NOTHING || self->loading)
    return;
  self->next_source = ds_source_ref(source);
  ds_window_leave_document(self, DS_NEXT_LOAD);
}

void
ds_window_open_or_launch(DsWindow *self, const char *const *argv)
{
  g_autoptr(DsSource) source = ds_source_new(DS_SOURCE_FILE_OR_PROGRAM, argv);

  ds_window_load(self, source);
}

void
ds_window_launch_demo(DsWindow *self)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(DsSource) source = ds_source_new_demo(&error);

  if (source != NULL)
    ds_window_load(self, source);
  else
    ds_window_show_error(self, _("Cannot Launch the Demo"), error, NULL);
}

static void
on_open_chosen(gpointer owner, const char *path)
{
  if (path != NULL)
    g_action_group_activate_action(owner, "open-file", g_variant_new_bytestring(path));
}

void
ds_window_ask_open(DsWindow *self)
{
  DsFileQuestion question = {DS_FILE_OPEN, _("Open Session"), NULL, _("Drawscope Sessions"),
                             "drawscope"};

  ds_file_dialog_ask(self, &question, on_open_chosen);
}
