#include "config.h"

#include "views/review/ds-constant-mark.h"

#include <glib/gi18n.h>

#include "views/ds-panel.h"
#include "views/review/ds-note-marks.h"

struct _DsConstantMark {
  GtkWidget parent_instance;
  char *path;
  gboolean follows;
};

G_DEFINE_FINAL_TYPE(DsConstantMark, ds_constant_mark, GTK_TYPE_WIDGET)

/* Paints them, unless `snapshot` is NULL. */
static gboolean
find_constant_notes(DsConstantMark *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET(self);
  DsReview *review = snapshot ? ds_note_marks_begin(widget) : ds_widget_get_review(widget);
  GPtrArray *threads = review ? ds_review_get_capture_marks(review) : NULL;
  gboolean found = FALSE;

  for (guint i = 0; threads && i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];

    if (thread->anchor->kind != DS_ANCHOR_CONSTANT ||
        g_strcmp0(thread->anchor->constant, self->path) != 0 ||
        thread->anchor->event != ds_selection_get_event(ds_panel_get_selection(
                                     DS_PANEL(gtk_widget_get_ancestor(widget, DS_TYPE_PANEL)))))
      continue;
    found = TRUE;
    if (snapshot)
      ds_note_marks_add(widget, snapshot, thread, 0, 0);
  }
  return found;
}

static void
update_constant_mark(DsConstantMark *self)
{
  DsReview *review = ds_widget_get_review(self);

  if (review && !self->follows)
    g_signal_connect_object(review, "changed", G_CALLBACK(update_constant_mark), self,
                            G_CONNECT_SWAPPED);
  self->follows |= review != NULL;
  gtk_widget_set_visible(GTK_WIDGET(self), find_constant_notes(self, NULL));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ds_constant_mark_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  find_constant_notes(DS_CONSTANT_MARK(widget), snapshot);
}

static void
ds_constant_mark_root(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ds_constant_mark_parent_class)->root(widget);
  update_constant_mark(DS_CONSTANT_MARK(widget));
}

static void
ds_constant_mark_finalize(GObject *object)
{
  g_free(DS_CONSTANT_MARK(object)->path);
  G_OBJECT_CLASS(ds_constant_mark_parent_class)->finalize(object);
}

static void
ds_constant_mark_class_init(DsConstantMarkClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_constant_mark_finalize;
  widget_class->snapshot = ds_constant_mark_snapshot;
  widget_class->root = ds_constant_mark_root;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_constant_mark_init(DsConstantMark *self)
{
  g_object_set(self, "width-request", DS_NOTE_MARK_SIZE, "height-request", DS_NOTE_MARK_SIZE,
               "valign", GTK_ALIGN_CENTER, "visible", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Has a note"), -1);
}

GtkWidget *
ds_constant_mark_new(void)
{
  return g_object_new(DS_TYPE_CONSTANT_MARK, NULL);
}

void
ds_constant_mark_set(GtkWidget *mark, const char *path)
{
  DsConstantMark *self = DS_CONSTANT_MARK(mark);

  g_free(self->path);
  self->path = g_strdup(path);
  update_constant_mark(self);
}
