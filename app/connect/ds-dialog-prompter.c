#include "config.h"

#include "app/connect/ds-dialog-prompter.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "app/connect/ds-machines.h"

struct _DsDialogPrompter {
  GObject parent_instance;
};

static void prompter_init(DsPrompterInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsDialogPrompter, ds_dialog_prompter, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_PROMPTER, prompter_init))

/* Shared by the thread that asks and the main thread; either may be done with it first. */
typedef struct {
  DsQuestionKind kind;
  char *target, *details, *prompt;
  GtkWindow *dialog; /* the main thread's own */
  GtkEditable *entry;

  GMutex lock;
  GCond changed;
  gboolean settled;
  DsSecret *answer;
} Inquiry;

static void
inquiry_clear(gpointer data)
{
  Inquiry *inquiry = data;

  g_free(inquiry->target);
  g_free(inquiry->details);
  g_free(inquiry->prompt);
  ds_secret_free(inquiry->answer);
  g_mutex_clear(&inquiry->lock);
  g_cond_clear(&inquiry->changed);
}

static void
inquiry_unref(gpointer data)
{
  g_atomic_rc_box_release_full(data, inquiry_clear);
}

static void
settle(Inquiry *inquiry, const char *answer)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inquiry->lock);

  if (!inquiry->settled)
    inquiry->answer = g_strdup(answer);
  inquiry->settled = TRUE;
  g_cond_signal(&inquiry->changed);
}

static void
on_cancelled(GCancellable *cancellable, gpointer inquiry)
{
  settle(inquiry, NULL);
}

static void
on_response(Inquiry *inquiry, const char *response)
{
  const char *answer = inquiry->entry != NULL ? gtk_editable_get_text(inquiry->entry) : "yes";

  settle(inquiry, g_str_equal(response, "accept") ? answer : NULL);
}

static void
on_gone(Inquiry *inquiry)
{
  inquiry->dialog = NULL;
  settle(inquiry, NULL);
}

static void
drop_focus(GtkWindow *window)
{
  gtk_window_set_focus(window, NULL);
}

void
ds_drop_focus_on_close(GtkWindow *window)
{
  g_signal_connect(window, "unmap", G_CALLBACK(drop_focus), NULL);
}

/* The main window, or the last of the dialogs that are stacked on it. */
static GtkWindow *
find_parent(void)
{
  GtkWindow *top = gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default()));
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (GList *link = windows; link != NULL && top != NULL;) {
    gboolean is_above = gtk_window_get_transient_for(link->data) == top &&
                        gtk_window_get_modal(link->data) && gtk_widget_get_visible(link->data);

    top = is_above ? link->data : top;
    link = is_above ? windows : link->next;
  }
  return top;
}

static GtkWidget *
create_fields(Inquiry *inquiry)
{
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12));

  if (inquiry->details != NULL && inquiry->details[0] != '\0') {
    GtkWidget *details = g_object_new(GTK_TYPE_LABEL, "label", g_strchomp(inquiry->details),
                                      "selectable", TRUE, "can-focus", FALSE, "xalign", 0.0, "wrap",
                                      TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    GtkWidget *scroller = g_object_new(
        GTK_TYPE_SCROLLED_WINDOW, "child", details, "hscrollbar-policy", GTK_POLICY_NEVER,
        "propagate-natural-height", TRUE, "max-content-height", 240, "width-request", 560, NULL);

    gtk_widget_add_css_class(scroller, "program-output");
    gtk_box_append(box, scroller);
  }
  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", inquiry->prompt, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 50,
                                   "xalign", inquiry->kind == DS_QUESTION_TRUST ? 0.5 : 0.0, NULL));
  if (inquiry->kind != DS_QUESTION_TRUST) {
    inquiry->entry = inquiry->kind == DS_QUESTION_SECRET
                         ? g_object_new(GTK_TYPE_PASSWORD_ENTRY, "show-peek-icon", TRUE, NULL)
                         : g_object_new(GTK_TYPE_ENTRY, NULL);
    g_object_set(inquiry->entry, "activates-default", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(inquiry->entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   inquiry->prompt, -1);
    gtk_box_append(box, GTK_WIDGET(inquiry->entry));
  }
  return GTK_WIDGET(box);
}

static gboolean
show_question(gpointer data)
{
  Inquiry *inquiry = data;
  gboolean is_trust = inquiry->kind == DS_QUESTION_TRUST;
  GtkWindow *parent = find_parent();
  AdwMessageDialog *dialog;

  if (parent == NULL) {
    settle(inquiry, NULL);
    return G_SOURCE_REMOVE;
  }
  dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, NULL, NULL));
  adw_message_dialog_format_heading(dialog, is_trust ? _("Trust %s?") : _("Log In to %s"),
                                    ds_machines_shorten(inquiry->target));
  adw_message_dialog_set_extra_child(dialog, create_fields(inquiry));
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "accept",
                                   is_trust ? _("_Trust") : _("_Log In"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, is_trust ? "cancel" : "accept");
  adw_message_dialog_set_close_response(dialog, "cancel");

  inquiry->dialog = GTK_WINDOW(dialog);
  g_object_set_data_full(G_OBJECT(dialog), "inquiry", g_atomic_rc_box_acquire(inquiry),
                         inquiry_unref);
  /* GTK 4.8 cannot dispose of a dialog after its parent. */
  g_object_set_data_full(G_OBJECT(dialog), "parent", g_object_ref(parent), g_object_unref);
  g_object_connect(dialog, "swapped-signal::response", on_response, inquiry,
                   "swapped-signal::destroy", on_gone, inquiry, NULL);
  g_signal_connect_object(parent, "unrealize", G_CALLBACK(gtk_window_destroy), dialog,
                          G_CONNECT_SWAPPED);
  ds_drop_focus_on_close(inquiry->dialog);
  gtk_window_present(inquiry->dialog);
  if (inquiry->entry != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(inquiry->entry));
  return G_SOURCE_REMOVE;
}

static gboolean
withdraw_question(gpointer data)
{
  Inquiry *inquiry = data;

  if (inquiry->dialog != NULL)
    gtk_window_destroy(inquiry->dialog);
  return G_SOURCE_REMOVE;
}

static char *
ask(DsPrompter *prompter, const DsQuestion *question, GCancellable *cancellable)
{
  Inquiry *inquiry = g_atomic_rc_box_new0(Inquiry);
  gulong handler = 0;
  char *answer;

  inquiry->kind = question->kind;
  inquiry->target = g_strdup(question->target);
  inquiry->details = g_strdup(question->details);
  inquiry->prompt = g_strdup(question->prompt);
  g_mutex_init(&inquiry->lock);
  g_cond_init(&inquiry->changed);
  if (cancellable != NULL)
    handler = g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), inquiry, NULL);
  g_idle_add_full(G_PRIORITY_DEFAULT, show_question, g_atomic_rc_box_acquire(inquiry),
                  inquiry_unref);

  g_mutex_lock(&inquiry->lock);
  while (!inquiry->settled)
    g_cond_wait(&inquiry->changed, &inquiry->lock);
  answer = g_steal_pointer(&inquiry->answer);
  g_mutex_unlock(&inquiry->lock);

  g_cancellable_disconnect(cancellable, handler);
  g_idle_add_full(G_PRIORITY_DEFAULT, withdraw_question, inquiry, inquiry_unref);
  return answer;
}

static void
prompter_init(DsPrompterInterface *iface)
{
  iface->ask = ask;
}

static void
ds_dialog_prompter_class_init(DsDialogPrompterClass *klass)
{
}

static void
ds_dialog_prompter_init(DsDialogPrompter *self)
{
}
