#include "config.h"

#include "views/review/ds-notes-panel.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"
#include "views/review/ds-note-card.h"
#include "views/review/ds-note-composer.h"
#include "views/review/ds-note-marks.h"

#define PAGE_SIZE 40

/* In the order of the drop-down. */
typedef enum {
  SHOW_OPEN,
  SHOW_HERE,
  SHOW_RESOLVED,
  SHOW_ALL,
} Show;

struct _DsNotesPanel {
  DsPanel parent_instance;
  GtkEditable *search;
  GtkDropDown *show;
  GtkScrolledWindow *scroller;
  GtkListBox *list;
  GtkLabel *empty;
  GtkButton *more;
  DsNoteComposer *composer;

  DsReview *review;
  DsNotes *listed; /* NULL if the list is to be made again */
  guint limit;
  char *revealed; /* the thread that was last scrolled to */
  guint reveal_tick, reveal_frames;
};

G_DEFINE_FINAL_TYPE(DsNotesPanel, ds_notes_panel, DS_TYPE_PANEL)

static gboolean
contains(const char *text, const char *folded_words)
{
  g_autofree char *folded = g_utf8_casefold(text, -1);

  return strstr(folded, folded_words) != NULL;
}

static gboolean
mentions(const DsNote *note, const char *words)
{
  gboolean found = contains(note->text, words) || contains(note->author, words);

  for (guint i = 0; !found && i < note->replies->len; i++)
    found = mentions(note->replies->pdata[i], words);
  return found;
}

static gboolean
is_wanted(DsNotesPanel *self, const DsNote *thread, const char *words)
{
  DsCapture *capture = ds_selection_get_capture(ds_panel_get_selection(DS_PANEL(self)));
  const Show show = gtk_drop_down_get_selected(self->show);

  if ((show == SHOW_OPEN && thread->resolution) || (show == SHOW_RESOLVED && !thread->resolution) ||
      (show == SHOW_HERE && (!capture || thread->capture != ds_capture_get_number(capture))))
    return FALSE;

  g_autofree char *place = *words ? ds_notes_describe_place(self->listed, thread) : NULL;
  return !place || mentions(thread, words) || contains(place, words);
}

static GtkWidget *
find_card(DsNotesPanel *self, const char *id)
{
  GtkListBoxRow *row = NULL;

  for (int i = 0; id && (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
    if (g_str_equal(ds_note_card_get_id(row), id))
      break;
  return GTK_WIDGET(row);
}

/* People's notes come before the program's, of which there may be very many. The one being visited
 * is listed whatever the filter. */
static void
list_threads(DsNotesPanel *self, const DsNote *visited)
{
  g_autofree char *words = g_strstrip(g_utf8_casefold(gtk_editable_get_text(self->search), -1));
  GPtrArray *threads = self->listed->threads;
  guint count = 0;

  ds_list_box_remove_all(self->list);
  for (int of_program = 0; of_program < 2; of_program++) {
    for (guint i = 0; i < threads->len; i++) {
      const DsNote *thread = threads->pdata[i];

      if ((thread->anchor->kind == DS_ANCHOR_FRAME) == of_program &&
          ((is_wanted(self, thread, words) && count++ < self->limit) || thread == visited))
        gtk_list_box_append(self->list, ds_note_card_new(self->listed, thread));
    }
  }

  g_autofree char *more = g_strdup_printf(_("Show More of %u"), count);
  gtk_button_set_label(self->more, more);
  gtk_widget_set_visible(GTK_WIDGET(self->more), count > self->limit);
  ds_label_show_text(self->empty,
                     gtk_list_box_get_row_at_index(self->list, 0) ? NULL
                     : threads->len > 0
                         ? _("No note matches. Try showing all of them.")
                         : _("No notes yet. Choose an event, a pixel, a region, a shader line, a "
                             "constant or a range of time, and write below."));
}

/* A card has a place only after a layout, so this waits for a frame. */
static gboolean
scroll_to_current(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DsNotesPanel *self = DS_NOTES_PANEL(widget);
  GtkWidget *card = find_card(self, self->revealed);
  graphene_rect_t place;

  if (self->reveal_frames++ == 0)
    return G_SOURCE_CONTINUE;
  if (card && gtk_widget_compute_bounds(card, GTK_WIDGET(self->list), &place))
    gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                              place.origin.y - 3, place.origin.y + place.size.height + 9);
  self->reveal_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
show_notes(DsNotesPanel *self, DsNotes *notes)
{
  const DsNote *current = ds_review_get_current(self->review);
  const gboolean is_new = current && g_strcmp0(current->id, self->revealed) != 0;
  const gboolean has_changed = self->listed && notes != self->listed;

  if (notes != self->listed || (is_new && !find_card(self, current->id))) {
    g_clear_pointer(&self->listed, ds_notes_unref);
    self->listed = ds_notes_ref(notes);
    list_threads(self, is_new || has_changed ? current : NULL);
  }
  gtk_list_box_select_row(self->list,
                          GTK_LIST_BOX_ROW(find_card(self, current ? current->id : NULL)));
  g_free(self->revealed);
  self->revealed = current ? g_strdup(current->id) : NULL;
  if (!is_new && !has_changed)
    return;
  self->reveal_frames = 0;
  if (!self->reveal_tick)
    self->reveal_tick =
        gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_current, NULL, NULL);
}

static void
follow_review(DsNotesPanel *self)
{
  if (self->review)
    return;
  self->review = ds_review_get(ds_panel_get_selection(DS_PANEL(self)));
  ds_note_composer_set_review(self->composer, self->review);
  ds_panel_follow(DS_PANEL(self), self->review, "changed");
}

static void
ds_notes_panel_update(DsPanel *panel, DsChange changes)
{
  DsNotesPanel *self = DS_NOTES_PANEL(panel);

  follow_review(self);
  if (changes & DS_CHANGE_SESSION ||
      (changes & DS_CHANGE_CAPTURE && gtk_drop_down_get_selected(self->show) == SHOW_HERE))
    g_clear_pointer(&self->listed, ds_notes_unref);
  if (ds_review_get_notes(self->review)) {
    show_notes(self, ds_review_get_notes(self->review));
    ds_panel_show_content(panel);
  } else if (ds_review_get_error(self->review)) {
    ds_panel_show_failed(panel, _("Cannot Read the Notes"), ds_review_get_error(self->review));
  } else if (ds_selection_get_session(ds_panel_get_selection(panel))) {
    ds_panel_show_loading(panel);
  } else {
    ds_panel_show_empty(panel, _("No Session"), _("Open a session to read its notes."));
  }
}

static void
list_again(DsNotesPanel *self, guint limit)
{
  self->limit = limit;
  g_clear_pointer(&self->listed, ds_notes_unref);
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

static void
on_filter_changed(DsNotesPanel *self)
{
  list_again(self, PAGE_SIZE);
}

static void
on_more_clicked(DsNotesPanel *self)
{
  list_again(self, self->limit * 2);
}

static void
on_activated(DsNotesPanel *self, GtkListBoxRow *card)
{
  ds_widget_visit_note(self, ds_note_card_get_id(card));
}

static void
act_on_note(GtkWidget *widget, const char *action, GVariant *id)
{
  DsNotesPanel *self = DS_NOTES_PANEL(widget);
  DsNotes *notes = ds_review_get_notes(self->review);
  const DsNote *note =
      notes ? g_hash_table_lookup(notes->by_id, g_variant_get_string(id, NULL)) : NULL;

  if (!note)
    return;
  if (g_str_equal(action, "notes.reply"))
    ds_note_composer_begin_reply(self->composer, note);
  else if (g_str_equal(action, "notes.edit"))
    ds_note_composer_begin_edit(self->composer, note);
  else if (g_str_equal(action, "notes.copy-text"))
    ds_copy_text(widget, note->text);
  else
    ds_note_composer_save(self->composer,
                          ds_note_compose_resolution(note, ds_review_get_author(self->review),
                                                     !note->thread->resolution));
}

static void
focus_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(DS_NOTES_PANEL(widget)->search));
}

static void
ds_notes_panel_dispose(GObject *object)
{
  DsNotesPanel *self = DS_NOTES_PANEL(object);

  g_clear_pointer(&self->listed, ds_notes_unref);
  g_clear_pointer(&self->revealed, g_free);
  G_OBJECT_CLASS(ds_notes_panel_parent_class)->dispose(object);
}

static void
ds_notes_panel_class_init(DsNotesPanelClass *klass)
{
  static const char *const actions[] = {"notes.copy-text", "notes.edit", "notes.reply",
                                        "notes.resolve"};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_notes_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_notes_panel_update;
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget_class, actions[i], "s", act_on_note);
  gtk_widget_class_install_action(widget_class, "notes.find", NULL, focus_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "notes.find",
                                      NULL);

  g_type_ensure(DS_TYPE_NOTE_COMPOSER);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/review/ds-notes-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, composer);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, empty);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, more);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, scroller);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsNotesPanel, show);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_more_clicked);
}

static void
ds_notes_panel_init(DsNotesPanel *self)
{
  self->limit = PAGE_SIZE;
  gtk_widget_init_template(GTK_WIDGET(self));
}

void
ds_notes_panel_begin_note(DsNotesPanel *self)
{
  ds_notes_panel_update(DS_PANEL(self), 0);
  ds_note_composer_begin_note(self->composer);
}
