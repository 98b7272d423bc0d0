#include "views/review/ds-source-notes.h"

#include "views/ds-panel.h"
#include "views/review/ds-note-marks.h"

#define CATEGORY "note"

typedef struct {
  GtkSourceView *view;
  DsReview *review;
  gboolean shown;
  DsShaderLine shader;
  guint wanted_line;
} Margin;

static GtkTextBuffer *
get_buffer(Margin *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

static Margin *
find_margin(GtkSourceView *view)
{
  return g_object_get_data(G_OBJECT(view), "notes");
}

/* A program's shader is the same at each of its draws, and so are its marks. */
static void
place_marks(GtkSourceView *view)
{
  Margin *self = find_margin(view);
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER(get_buffer(self));
  GPtrArray *threads = ds_review_get_capture_marks(self->review);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
  gtk_source_buffer_remove_source_marks(buffer, &start, &end, CATEGORY);
  for (guint i = 0; self->shown && i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];
    const DsShaderLine *line = &thread->anchor->shader;

    if (thread->anchor->kind != DS_ANCHOR_LINE || line->program != self->shader.program ||
        line->stage != self->shader.stage || line->rank != self->shader.rank ||
        !gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int)line->line - 1))
      continue;

    GObject *mark = G_OBJECT(gtk_source_buffer_create_source_mark(buffer, NULL, CATEGORY, &start));
    g_object_set_data_full(mark, "id", g_strdup(thread->id), g_free);
    g_object_set_data_full(mark, "summary", ds_note_summarize(thread), g_free);
  }
}

static void
point_at_cursor(GtkSourceView *view)
{
  Margin *self = find_margin(view);
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor,
                                   gtk_text_buffer_get_insert(get_buffer(self)));
  self->shader.line = (guint)gtk_text_iter_get_line(&cursor) + 1;
  ds_review_point_at_line(self->review, self->shown ? &self->shader : NULL,
                          gtk_widget_is_focus(GTK_WIDGET(view)));
}

static char *
describe_mark(GtkSourceMarkAttributes *attributes, GObject *mark)
{
  return g_strdup(g_object_get_data(mark, "summary"));
}

static void
on_margin_clicked(GtkSourceView *view, const GtkTextIter *line)
{
  Margin *self = find_margin(view);
  const DsNote *current = ds_review_get_current(self->review);
  g_autoptr(GSList) marks = gtk_source_buffer_get_source_marks_at_line(
      GTK_SOURCE_BUFFER(get_buffer(self)), gtk_text_iter_get_line(line), CATEGORY);
  GSList *next = marks;

  for (GSList *link = marks; current && link; link = link->next)
    if (g_str_equal(g_object_get_data(link->data, "id"), current->id) && link->next)
      next = link->next;
  if (next) {
    ds_widget_visit_note(view, g_object_get_data(next->data, "id"));
  } else {
    gtk_widget_grab_focus(GTK_WIDGET(view));
    gtk_text_buffer_place_cursor(get_buffer(self), line);
    point_at_cursor(view);
    gtk_widget_activate_action(GTK_WIDGET(view), "win.add-note", NULL);
  }
}

/* NULL outside a panel. */
static Margin *
get_margin(GtkSourceView *view)
{
  DsReview *review = ds_widget_get_review(view);
  Margin *self = find_margin(view);

  if (self || !review)
    return self;
  self = g_new(Margin, 1);
  *self = (Margin){.view = view, .review = review};
  g_object_set_data_full(G_OBJECT(view), "notes", self, g_free);

  g_autoptr(GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new();
  gtk_source_mark_attributes_set_icon_name(attributes, "ds-note");
  gtk_source_mark_attributes_set_background(attributes, &DS_NOTE_COLOR(0.2F));
  g_signal_connect(attributes, "query-tooltip-text", G_CALLBACK(describe_mark), NULL);
  gtk_source_view_set_mark_attributes(view, CATEGORY, attributes, 0);
  gtk_source_view_set_show_line_marks(view, TRUE);
  g_signal_connect(view, "line-mark-activated", G_CALLBACK(on_margin_clicked), NULL);
  g_signal_connect_object(get_buffer(self), "cursor-moved", G_CALLBACK(point_at_cursor), view,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(review, "changed", G_CALLBACK(place_marks), view, G_CONNECT_SWAPPED);
  return self;
}

void
ds_source_notes_choose(GtkSourceView *view, guint event, DsStage *stage, guint *rank)
{
  Margin *self = get_margin(view);
  const DsAnchor *anchor = self ? ds_review_take_arrival(self->review, "shader", event) : NULL;

  if (self)
    self->shown = FALSE;
  if (anchor && anchor->shader.line) {
    *stage = anchor->shader.stage;
    *rank = anchor->shader.rank;
    self->wanted_line = anchor->shader.line;
  }
}

void
ds_source_notes_show(GtkSourceView *view, const DsShaderLine *shader)
{
  Margin *self = get_margin(view);
  GtkTextIter start, end;

  if (!self)
    return;
  self->shown = shader && shader->stage < DS_N_STAGES;
  if (self->shown)
    self->shader = *shader;
  place_marks(view);
  if (self->wanted_line &&
      gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int)self->wanted_line - 1)) {
    end = start;
    if (!gtk_text_iter_ends_line(&end))
      gtk_text_iter_forward_to_line_end(&end);
    gtk_text_buffer_select_range(get_buffer(self), &start, &end);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(view), gtk_text_buffer_get_insert(get_buffer(self)),
                                 0, TRUE, 1, 0.4);
  }
  self->wanted_line = 0;
  point_at_cursor(view);
}
