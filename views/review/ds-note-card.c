#include "config.h"

#include "views/review/ds-note-card.h"

#include <glib/gi18n.h>

#include "views/ds-finding.h"
#include "views/ds-inspector-util.h"

static void
name_widget(gpointer widget, const char *name)
{
  gtk_widget_set_tooltip_text(widget, name);
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static GtkWidget *
new_button(const char *icon, const char *name, const char *action, const char *id)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign",
                                   GTK_ALIGN_START, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", id);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  name_widget(button, name);
  return button;
}

/* Made when it is first wanted, since a popover for each of many notes is slow. */
static void
make_menu(GtkMenuButton *button, gpointer id)
{
  static const struct {
    const char *label, *action;
  } items[] = {
      {N_("_Edit"), "notes.edit"},
      {N_("Copy _Text"), "notes.copy-text"},
      {N_("Copy _Reference"), "win.copy-note-reference"},
  };

  if (gtk_menu_button_get_popover(button))
    return;

  g_autoptr(GMenu) menu = g_menu_new();
  for (gsize i = 0; i < G_N_ELEMENTS(items); i++) {
    g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i].label), NULL);

    g_menu_item_set_action_and_target(item, items[i].action, "s", id);
    g_menu_append_item(menu, item);
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static GtkWidget *
new_byline(const char *author, gint64 created)
{
  GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  g_autofree char *time = ds_note_format_time(created, FALSE);
  GtkLabel *name = ds_label_new_ellipsized("author");

  gtk_label_set_text(name, author ? author : "");
  gtk_label_set_single_line_mode(name, TRUE);
  gtk_box_append(line, GTK_WIDGET(name));
  gtk_box_append(line,
                 g_object_new(GTK_TYPE_LABEL, "label", time, "xalign", 0.0, "hexpand", TRUE,
                              "css-classes", (const char *[]){"dim-label", "caption", NULL}, NULL));
  return GTK_WIDGET(line);
}

static GtkWidget *
new_versions(const DsNote *note)
{
  const DsNoteRecord *last = note->versions->pdata[note->versions->len - 1];
  g_autofree char *title = g_strdup_printf(_("Edited by %s"), last->author ? last->author : "");
  GtkBox *list = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
  GtkLabel *label = ds_label_new_ellipsized("dim-label caption");
  GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label-widget", label, "child", list, NULL);

  gtk_label_set_text(label, title);
  name_widget(expander, _("Earlier Versions"));
  gtk_widget_add_css_class(GTK_WIDGET(list), "reply");
  for (guint i = note->versions->len - 1; i-- > 0;) {
    const DsNoteRecord *version = note->versions->pdata[i];

    gtk_box_append(list, new_byline(version->author, version->created));
    gtk_box_append(list, ds_paragraph_new(version->text, "dim-label"));
  }
  return expander;
}

static GtkWidget *
new_message(const DsNote *note)
{
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *byline = new_byline(note->author, note->created);
  GtkMenuButton *more = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                     "has-frame", FALSE, NULL);

  gtk_menu_button_set_create_popup_func(more, make_menu, g_strdup(note->id), g_free);
  name_widget(more, _("More"));
  gtk_box_append(GTK_BOX(byline), GTK_WIDGET(more));
  gtk_box_append(box, byline);
  gtk_box_append(box, ds_paragraph_new(note->text, "text"));
  if (note->versions->len > 1)
    gtk_box_append(box, new_versions(note));
  ds_widget_set_class(box, "reply", note->thread != note);
  return GTK_WIDGET(box);
}

GtkWidget *
ds_note_card_new(const DsNotes *notes, const DsNote *thread)
{
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
  GtkBox *heading = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
  GtkWidget *card = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *place = ds_notes_describe_place(notes, thread);

  gtk_box_append(heading, ds_paragraph_new(place, "place"));
  gtk_box_append(heading,
                 new_button("mail-reply-sender-symbolic", _("Reply"), "notes.reply", thread->id));
  gtk_box_append(heading,
                 new_button(thread->resolution ? "edit-undo-symbolic" : "object-select-symbolic",
                            thread->resolution ? _("Reopen") : _("Resolve"), "notes.resolve",
                            thread->id));
  gtk_box_append(box, GTK_WIDGET(heading));
  gtk_box_append(box, new_message(thread));
  for (guint i = 0; i < thread->replies->len; i++)
    gtk_box_append(box, new_message(thread->replies->pdata[i]));
  if (thread->resolution) {
    g_autofree char *text = g_strdup_printf(_("Resolved by %s"), thread->resolution->author ?: "");
    gtk_box_append(box, ds_paragraph_new(text, "resolution"));
  }

  gtk_accessible_update_property(GTK_ACCESSIBLE(card), GTK_ACCESSIBLE_PROPERTY_LABEL, place, -1);
  g_object_set_data_full(G_OBJECT(card), "id", g_strdup(thread->id), g_free);
  return card;
}

const char *
ds_note_card_get_id(gpointer card)
{
  return g_object_get_data(card, "id");
}
