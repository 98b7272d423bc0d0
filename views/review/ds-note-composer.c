#include "config.h"

#include "views/review/ds-note-composer.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"

typedef enum {
  WRITING_NOTE,
  WRITING_REPLY,
  WRITING_EDIT,
} Writing;

struct _DsNoteComposer {
  GtkBox parent_instance;
  GtkWidget *failure, *errand, *places_button, *hint;
  GtkLabel *failure_text, *errand_text, *place, *author;
  GtkTextView *text;
  GtkTextBuffer *buffer;
  GtkEditable *author_entry;
  GtkButton *send;

  DsReview *review;
  Writing writing;
  char *subject;   /* the id of the note replied to or edited */
  char *set_aside; /* the text from before an edit */
  gboolean saving;
  DsNoteRecord *last; /* being saved, or not saved */
};

G_DEFINE_FINAL_TYPE(DsNoteComposer, ds_note_composer, GTK_TYPE_BOX)

static char *
dup_text(DsNoteComposer *self)
{
  char *text = NULL;

  g_object_get(self->buffer, "text", &text, NULL);
  return text;
}

static const DsNote *
find_subject(DsNoteComposer *self)
{
  DsNotes *notes = ds_review_get_notes(self->review);

  return notes && self->subject ? g_hash_table_lookup(notes->by_id, self->subject) : NULL;
}

static void
sync_controls(DsNoteComposer *self)
{
  static const char *const verbs[] = {N_("Add Note"), N_("Send Reply"), N_("Save Edit")};
  g_autofree char *text = dup_text(self);

  gtk_widget_set_visible(self->hint, *text == '\0');
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "composer.send",
                                !self->saving && *g_strstrip(text) != '\0');
  gtk_text_view_set_editable(self->text, !self->saving);
  gtk_widget_set_visible(self->places_button, self->writing == WRITING_NOTE);
  gtk_widget_set_visible(self->errand, self->writing != WRITING_NOTE);
  gtk_button_set_label(self->send, _(verbs[self->writing]));
}

static char *
describe(DsNoteComposer *self, DsAnchorKind kind)
{
  g_autoptr(DsAnchor) anchor = ds_review_new_anchor(self->review, kind);

  return anchor
             ? ds_anchor_describe(anchor, ds_notes_find_capture(ds_review_get_notes(self->review),
                                                                anchor->capture))
             : NULL;
}

/* Only while it is in view, since this follows every step through a frame. */
static void
show_place(DsNoteComposer *self)
{
  if (!self->review || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;

  g_autofree char *place = describe(self, ds_review_get_subject(self->review));
  ds_label_show_text(self->place, place);
  ds_label_show_text(self->author, ds_review_get_author(self->review));
}

static void
list_places(GtkMenuButton *button, gpointer data)
{
  g_autoptr(GMenu) menu = g_menu_new();

  for (DsAnchorKind kind = DS_ANCHOR_SESSION; kind < DS_N_ANCHOR_KINDS; kind++) {
    g_autofree char *place = describe(data, kind);

    if (place)
      ds_menu_append_text(menu, place, "composer.place", g_variant_new_uint32(kind));
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void
choose_place(GtkWidget *widget, const char *action, GVariant *kind)
{
  ds_review_set_subject(DS_NOTE_COMPOSER(widget)->review, g_variant_get_uint32(kind));
}

static void
set_writing(DsNoteComposer *self, Writing writing, const DsNote *note)
{
  g_autofree char *before = g_steal_pointer(&self->set_aside);

  if (before)
    gtk_text_buffer_set_text(self->buffer, before, -1);
  if (writing == WRITING_EDIT) {
    self->set_aside = dup_text(self);
    gtk_text_buffer_set_text(self->buffer, note->text, -1);
  }
  if (note) {
    g_autofree char *text = g_strdup_printf(
        writing == WRITING_EDIT ? _("Editing the note by %s") : _("Replying to %s"), note->author);
    gtk_label_set_text(self->errand_text, text);
  }
  self->writing = writing;
  g_free(self->subject);
  self->subject = note ? g_strdup(note->id) : NULL;
  sync_controls(self);
}

static void
cancel(GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (!DS_NOTE_COMPOSER(widget)->saving)
    set_writing(DS_NOTE_COMPOSER(widget), WRITING_NOTE, NULL);
}

static gboolean
show_outcome(DsNoteComposer *self, GAsyncResult *result)
{
  g_autoptr(GError) error = NULL;
  gboolean saved = ds_review_add_finish(self->review, result, &error);
  g_autofree char *text = saved ? NULL : g_strdup_printf(_("Not saved. %s."), error->message);

  ds_label_show_text(self->failure_text, text);
  gtk_widget_set_visible(self->failure, !saved);
  return saved;
}

static void
on_saved(GObject *review, GAsyncResult *result, gpointer data)
{
  g_autoptr(DsNoteComposer) self = data;

  if (self->review)
    show_outcome(self, result);
}

static void
on_sent(GObject *review, GAsyncResult *result, gpointer data)
{
  g_autoptr(DsNoteComposer) self = data;

  if (!self->review)
    return;
  self->saving = FALSE;
  if (show_outcome(self, result)) {
    g_clear_pointer(&self->last, ds_note_record_free);
    gtk_text_buffer_set_text(self->buffer, "", -1);
    set_writing(self, WRITING_NOTE, NULL);
  }
  sync_controls(self);
}

static void
send(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsNoteComposer *self = DS_NOTE_COMPOSER(widget);
  g_autofree char *text = g_strstrip(dup_text(self));
  g_autoptr(DsAnchor) anchor =
      ds_review_new_anchor(self->review, ds_review_get_subject(self->review));
  const char *author = ds_review_get_author(self->review);
  const DsNote *note = find_subject(self);

  if (!anchor)
    return;

  DsNoteRecord *record = !note ? ds_note_compose(anchor, author, text)
                         : self->writing == WRITING_EDIT
                             ? ds_note_compose_edit(note, author, text)
                             : ds_note_compose_reply(note, author, text);

  /* A recording may have kept what its saved copy refused, so the same words keep their id. */
  if (self->last && g_str_equal(self->last->text, text) &&
      g_strcmp0(self->last->parent, record->parent) == 0) {
    g_free(record->id);
    record->id = g_strdup(self->last->id);
  }
  g_clear_pointer(&self->last, ds_note_record_free);
  self->last = g_new(DsNoteRecord, 1);
  *self->last = (DsNoteRecord){
      .id = g_strdup(record->id), .text = g_strdup(text), .parent = g_strdup(record->parent)};
  self->saving = TRUE;
  sync_controls(self);
  ds_review_add_async(self->review, record, on_sent, g_object_ref(self));
}

static gboolean
on_key_pressed(DsNoteComposer *self, guint key, guint code, GdkModifierType modifiers)
{
  if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && modifiers & GDK_CONTROL_MASK)
    gtk_widget_activate_action(GTK_WIDGET(self), "composer.send", NULL);
  else if (key == GDK_KEY_Escape && self->writing != WRITING_NOTE)
    cancel(GTK_WIDGET(self), NULL, NULL);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_notes_changed(DsNoteComposer *self)
{
  if (!ds_review_get_notes(self->review))
    gtk_widget_set_visible(self->failure, FALSE);
  if (self->subject && !find_subject(self))
    set_writing(self, WRITING_NOTE, NULL);
}

static void
on_author_entered(GtkWidget *entry)
{
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(entry, GTK_TYPE_POPOVER)));
}

static void
ds_note_composer_dispose(GObject *object)
{
  DsNoteComposer *self = DS_NOTE_COMPOSER(object);

  if (self->review)
    g_signal_handlers_disconnect_by_data(self->review, self);
  g_clear_object(&self->review);
  g_clear_pointer(&self->subject, g_free);
  g_clear_pointer(&self->set_aside, g_free);
  g_clear_pointer(&self->last, ds_note_record_free);
  G_OBJECT_CLASS(ds_note_composer_parent_class)->dispose(object);
}

static void
ds_note_composer_class_init(DsNoteComposerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_note_composer_dispose;
  gtk_widget_class_install_action(widget_class, "composer.send", NULL, send);
  gtk_widget_class_install_action(widget_class, "composer.cancel", NULL, cancel);
  gtk_widget_class_install_action(widget_class, "composer.place", "u", choose_place);
  gtk_widget_class_set_css_name(widget_class, "composer");
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/review/ds-note-composer.ui");
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, author);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, author_entry);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, buffer);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, errand);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, errand_text);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, failure);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, failure_text);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, hint);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, place);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, places_button);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, send);
  gtk_widget_class_bind_template_child(widget_class, DsNoteComposer, text);
  gtk_widget_class_bind_template_callback(widget_class, on_author_entered);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback(widget_class, sync_controls);
}

static void
ds_note_composer_init(DsNoteComposer *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->places_button), list_places, self,
                                        NULL);
  g_signal_connect_after(self, "map", G_CALLBACK(show_place), NULL);
  sync_controls(self);
}

void
ds_note_composer_set_review(DsNoteComposer *self, DsReview *review)
{
  self->review = g_object_ref(review);
  g_object_bind_property(review, "author", self->author_entry, "text",
                         G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  g_object_connect(review, "swapped-signal::pointed", show_place, self,
                   "swapped-signal::notify::author", show_place, self, "swapped-signal::changed",
                   on_notes_changed, self, NULL);
  show_place(self);
}

static void
begin(DsNoteComposer *self, Writing writing, const DsNote *note)
{
  if (!self->saving)
    set_writing(self, writing, note);
  gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

void
ds_note_composer_begin_note(DsNoteComposer *self)
{
  begin(self, WRITING_NOTE, NULL);
}

void
ds_note_composer_begin_reply(DsNoteComposer *self, const DsNote *note)
{
  begin(self, WRITING_REPLY, note);
}

void
ds_note_composer_begin_edit(DsNoteComposer *self, const DsNote *note)
{
  begin(self, WRITING_EDIT, note);
}

void
ds_note_composer_save(DsNoteComposer *self, DsNoteRecord *record)
{
  ds_review_add_async(self->review, record, on_saved, g_object_ref(self));
}
