/* Going to the places of notes and references, and noticing notes that other programs add. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-application.h"
#include "app/ds-window-private.h"
#include "model/review/ds-review.h"
#include "views/ds-inspector-util.h"
#include "views/review/ds-note-marks.h"
#include "views/review/ds-notes-panel.h"

#define LOOK_PANELS "window.panels"

typedef struct {
  DsAnchor *travelling;     /* on its way to a capture that is being loaded */
  DsAnchor *awaited;        /* of a reference, until its session has been opened */
  DsSource *awaited_source; /* that session, which may fail to open */
  char *watched;
  GFileMonitor *monitor;
  gboolean expects_news; /* the file has changed by other means than recording */
  guint n_runs, n_captures;
} State;

static State *
get_state(DsWindow *self)
{
  return g_object_get_data(G_OBJECT(self), "review");
}

static DsReview *
get_review(DsWindow *self)
{
  return ds_review_get(self->selection);
}

static void
list_pages(GtkWidget *parent, GPtrArray *pages)
{
  for (GtkWidget *child = gtk_widget_get_first_child(parent); child;
       child = gtk_widget_get_next_sibling(child))
    if (PANEL_IS_WIDGET(child))
      g_ptr_array_add(pages, child);
    else
      list_pages(child, pages);
}

static void
add_look(DsWindow *self, DsAnchor *anchor)
{
  g_autoptr(GPtrArray) pages = g_ptr_array_new();
  g_autoptr(GString) ids = g_string_new(NULL);

  list_pages(GTK_WIDGET(self->dock), pages);
  for (guint i = 0; i < pages->len; i++)
    if (gtk_widget_get_mapped(pages->pdata[i]))
      g_string_append_printf(ids, "%s%s", ids->len ? "," : "",
                             panel_widget_get_id(pages->pdata[i]));
  ds_anchor_set_look(anchor, LOOK_PANELS, ids->str);
}

/* Of the panels that its author had in view, those that this layout lacks are added only if they
 * are main ones. The place's own comes last, to be on top. */
static void
show_panels(DsWindow *self, const DsAnchor *anchor)
{
  static const char *const own[DS_N_ANCHOR_KINDS] = {
      [DS_ANCHOR_PIXEL] = "image",        [DS_ANCHOR_REGION] = "image",
      [DS_ANCHOR_LINE] = "shader",        [DS_ANCHOR_TIME] = "counters",
      [DS_ANCHOR_CONSTANT] = "constants", [DS_ANCHOR_FRAME] = "counters",
  };
  g_auto(GStrv) ids = g_strsplit(ds_anchor_get_look(anchor, LOOK_PANELS)
                                     ?: anchor->capture ? "image"
                                                        : "",
                                 ",", -1);
  g_autoptr(GtkWidget) focus = NULL;

  g_set_object(&focus, gtk_window_get_focus(GTK_WINDOW(self)));
  for (gsize i = 0; ids[i]; i++)
    if (ds_dock_has_panel(self->dock, ids[i]) ||
        ds_mode_get_place(DS_MODE_FRAME, ids[i]) == DS_PLACE_CENTER)
      ds_dock_show_panel(self->dock, ids[i]);
  if (ds_anchor_get_look(anchor, DS_LOOK_THREAD))
    ds_dock_show_panel(self->dock, "notes");
  if (own[anchor->kind])
    ds_dock_show_panel(self->dock, own[anchor->kind]);
  gtk_window_set_focus(GTK_WINDOW(self), focus && gtk_widget_get_mapped(focus) ? focus : NULL);
}

void
ds_window_finish_travel(DsWindow *self)
{
  g_autoptr(DsAnchor) anchor = g_steal_pointer(&get_state(self)->travelling);

  if (anchor && ds_review_arrive(get_review(self)))
    show_panels(self, anchor);
}

static void
travel(DsWindow *self, const DsAnchor *anchor, guint number)
{
  DsCapture *shown = ds_selection_get_capture(self->selection);
  State *state = get_state(self);

  g_clear_pointer(&state->travelling, ds_anchor_free);
  state->travelling = ds_anchor_copy(anchor);
  if (!self->has_layout || self->mode == DS_MODE_COMPARE ||
      (number && self->mode == DS_MODE_DASHBOARD))
    ds_window_set_mode(self, DS_MODE_REVIEW);
  if (number && (!shown || ds_capture_get_number(shown) != number)) {
    ds_window_select_capture(self, number);
    return;
  }
  if (number)
    ds_worker_cancel(self->capture_loader);
  ds_window_finish_travel(self);
}

static gboolean
visit(DsWindow *self, const DsAnchor *anchor, GError **error)
{
  if (!ds_review_can_visit(get_review(self), anchor, error))
    return FALSE;
  if (!self->has_layout || ds_anchor_get_look(anchor, DS_LOOK_THREAD))
    ds_window_set_mode(self, DS_MODE_REVIEW);
  return ds_review_visit(get_review(self), anchor, error);
}

/* The open session is tried first, since everyone keeps their copy somewhere else. `session`, if
 * not NULL, is opened in place of the one that the reference names. */
static void
open_reference(DsWindow *self, const char *text, const char *session)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *path = NULL;
  g_autoptr(DsAnchor) anchor = ds_reference_parse(text, &path, &error);
  gboolean could_be_here = anchor && !session && (anchor->run || anchor->capture || !*path);

  if (could_be_here && visit(self, anchor, *path ? NULL : &error))
    return;
  if (error) {
    ds_window_show_error(self, _("Cannot Follow the Reference"), error, NULL);
    return;
  }

  State *state = get_state(self);
  g_clear_pointer(&state->awaited, ds_anchor_free);
  g_clear_pointer(&state->awaited_source, ds_source_unref);
  state->awaited = g_steal_pointer(&anchor);
  state->awaited_source =
      ds_source_new(DS_SOURCE_FILE, (const char *[]){session ? session : path, NULL});
  ds_window_load(self, state->awaited_source);
}

gboolean
ds_window_open_reference(DsWindow *self, const char *const *argv)
{
  g_autofree char *path = g_filename_from_uri(argv[0], NULL, NULL);

  if (path) {
    g_action_group_activate_action(G_ACTION_GROUP(self), "open-file",
                                   g_variant_new_bytestring(path));
  } else if (g_strcmp0(g_uri_peek_scheme(argv[0]), DS_REFERENCE_SCHEME) == 0) {
    /* Any web page can hand the desktop such a link, so a malformed one is no program either. */
    open_reference(self, argv[0], NULL);
  } else if (argv[1] && ds_is_reference(argv[1]) && g_str_has_suffix(argv[0], ".drawscope")) {
    open_reference(self, argv[1], argv[0]);
  } else {
    return FALSE;
  }
  return TRUE;
}

static void
announce_news(DsWindow *self, const DsNotes *notes)
{
  DsSession *session = ds_selection_get_session(self->selection);

  g_signal_emit_by_name(session, "run-changed", notes->runs->len);
  g_signal_emit_by_name(session, "log-added", notes->runs->len);
  if (notes->captures->len > get_state(self)->n_captures)
    g_signal_emit_by_name(session, "capture-finished", notes->captures->len);
}

static void
on_notes_changed(DsWindow *self)
{
  const DsNotes *notes = ds_review_get_notes(get_review(self));
  State *state = get_state(self);
  g_autoptr(GError) error = NULL;

  if (!notes) {
    state->expects_news = FALSE;
    g_clear_pointer(&state->travelling, ds_anchor_free);
  } else {
    if (state->expects_news &&
        (notes->runs->len > state->n_runs || notes->captures->len > state->n_captures))
      announce_news(self, notes);
    state->expects_news &= ds_document_get_target(self->document) == NULL;
    state->n_runs = notes->runs->len;
    state->n_captures = notes->captures->len;
  }
  ds_window_sync_review(self);

  if (!notes || !state->awaited || ds_document_get_source(self->document) != state->awaited_source)
    return;

  g_autoptr(DsAnchor) awaited = g_steal_pointer(&state->awaited);
  /* Whether or not the last capture has been loaded first, and has brought up the Frame mode. */
  ds_window_set_mode(self, DS_MODE_REVIEW);
  if (!visit(self, awaited, &error))
    ds_banner_show(self->target_banner, DS_BANNER_WARNING, error->message);
}

static void
on_bookmark_failed(DsWindow *self, const GError *error)
{
  g_autofree char *text = g_strdup_printf(_("The bookmark is not saved. %s."), error->message);

  if (self->document)
    ds_banner_show(self->target_banner, DS_BANNER_WARNING, text);
}

void
ds_window_reread(DsWindow *self)
{
  get_state(self)->expects_news = TRUE;
  ds_review_reload(get_review(self));
}

static void
watch_file(DsWindow *self, const char *path)
{
  State *state = get_state(self);

  if (g_strcmp0(path, state->watched) == 0)
    return;
  g_free(state->watched);
  state->watched = g_strdup(path);
  g_clear_object(&state->monitor);

  g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;
  state->monitor = file ? g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (state->monitor)
    g_signal_connect_object(state->monitor, "changed", G_CALLBACK(ds_window_reread), self,
                            G_CONNECT_SWAPPED);
}

static void
add_note(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  g_autoptr(GPtrArray) pages = g_ptr_array_new();

  ds_dock_show_panel(self->dock, "notes");
  list_pages(GTK_WIDGET(self->dock), pages);
  for (guint i = 0; i < pages->len; i++)
    if (DS_IS_NOTES_PANEL(panel_widget_get_child(pages->pdata[i])))
      ds_notes_panel_begin_note(DS_NOTES_PANEL(panel_widget_get_child(pages->pdata[i])));
}

static void
step_notes(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsReview *review = get_review(data);
  GPtrArray *threads = ds_review_get_notes(review)->threads;
  const gboolean forward = g_str_has_prefix(g_action_get_name(G_ACTION(action)), "next");
  guint at = forward ? threads->len - 1 : 0;

  g_ptr_array_find(threads, ds_review_get_current(review), &at);
  for (guint tried = 0; tried < threads->len; tried++) {
    const DsNote *thread =
        threads->pdata[at = (at + (forward ? 1 : threads->len - 1)) % threads->len];

    if (!thread->resolution && ds_review_visit_thread(review, thread, NULL))
      return;
  }
  ds_panel_toast(GTK_WIDGET(DS_WINDOW(data)->pages), _("There are no open notes"));
}

/* `id` is a note's, or NULL for the place that is chosen. */
static void
copy_reference(GSimpleAction *action, GVariant *id, gpointer data)
{
  DsWindow *self = data;
  DsReview *review = get_review(self);
  const DsNote *note =
      id ? ds_notes_find(ds_review_get_notes(review), g_variant_get_string(id, NULL), NULL) : NULL;
  g_autoptr(DsAnchor) anchor = note ? ds_anchor_copy(note->thread->anchor)
                                    : ds_review_new_anchor(review, ds_review_get_subject(review));

  if (note)
    ds_anchor_set_look(anchor, DS_LOOK_THREAD, note->thread->id);

  g_autofree char *text = ds_reference_format(ds_document_get_path(self->document), anchor);
  ds_copy_text(GTK_WIDGET(self->pages), text);
}

static void
follow_reference(GSimpleAction *action, GVariant *text, gpointer data)
{
  open_reference(data, g_variant_get_string(text, NULL), NULL);
}

static void
on_reference_given(AdwMessageDialog *dialog, const char *response, DsWindow *self)
{
  open_reference(
      self, gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog))), NULL);
}

static void
ask_reference(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
      data, _("Go to Reference"),
      _("Paste a reference. If you have your own copy of its session, open that first.")));
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", DS_REFERENCE_SCHEME ":///…",
                                  "activates-default", TRUE, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Reference"), -1);
  adw_message_dialog_set_extra_child(dialog, entry);
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "go", _("_Go"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "go", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "go");
  g_signal_connect_object(dialog, "response::go", G_CALLBACK(on_reference_given), data, 0);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(entry);
}

void
ds_window_sync_review(DsWindow *self)
{
  static const char *const names[] = {
      "add-note", "copy-note-reference", "copy-reference", "extract",
      "merge",    "next-note",           "previous-note",  "report"};
  const DsNotes *notes = ds_review_get_notes(get_review(self));

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    ds_window_enable_action(self, names[i],
                            self->has_layout && notes &&
                                (notes->captures->len > 0 || !g_str_equal(names[i], "extract")));
  watch_file(self, self->document ? ds_document_get_path(self->document) : NULL);
}

static void
state_free(gpointer data)
{
  State *state = data;

  g_clear_pointer(&state->travelling, ds_anchor_free);
  g_clear_pointer(&state->awaited, ds_anchor_free);
  g_clear_pointer(&state->awaited_source, ds_source_unref);
  g_clear_object(&state->monitor);
  g_free(state->watched);
  g_free(state);
}

/* The selection is let go of before the window is. */
static void
on_destroy(DsWindow *self)
{
  watch_file(self, NULL);
}

void
ds_window_init_review(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"add-note", .activate = add_note},
      {"ask-reference", .activate = ask_reference},
      {"copy-note-reference", copy_reference, .parameter_type = "s"},
      {"copy-reference", .activate = copy_reference},
      {"follow-reference", follow_reference, .parameter_type = "s"},
      {"next-note", .activate = step_notes},
      {"previous-note", .activate = step_notes},
  };
  DsReview *review = get_review(self);

  g_object_set_data_full(G_OBJECT(self), "review", g_new0(State, 1), state_free);
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_settings_bind(ds_settings(), "note-author", review, "author", G_SETTINGS_BIND_DEFAULT);
  g_object_connect(review, "swapped-object-signal::changed", on_notes_changed, self,
                   "swapped-object-signal::look", add_look, self, "swapped-object-signal::travel",
                   travel, self, "swapped-object-signal::bookmark-failed", on_bookmark_failed, self,
                   NULL);
  g_signal_connect(self, "destroy", G_CALLBACK(on_destroy), NULL);
}
