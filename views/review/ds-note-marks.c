#include "config.h"

#include "views/review/ds-note-marks.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-dashboard.h"
#include "views/ds-panel.h"

#define SIZE DS_NOTE_MARK_SIZE
#define SUMMARY_LENGTH 120
#define MAX_SUMMARIES 4

typedef struct {
  graphene_rect_t place;
  char *id;
} Hit;

DsReview *
ds_widget_get_review(gpointer widget)
{
  GtkWidget *panel = gtk_widget_get_ancestor(widget, DS_TYPE_PANEL);
  DsSelection *selection = panel ? ds_panel_get_selection(DS_PANEL(panel)) : NULL;

  return selection ? ds_review_get(selection) : NULL;
}

static const DsNote *
find_note(GtkWidget *widget, const char *id)
{
  DsReview *review = ds_widget_get_review(widget);
  DsNotes *notes = review ? ds_review_get_notes(review) : NULL;

  return notes ? g_hash_table_lookup(notes->by_id, id) : NULL;
}

void
ds_widget_visit_note(gpointer widget, const char *id)
{
  const DsNote *note = find_note(widget, id);
  g_autoptr(GError) error = NULL;

  if (note && !ds_review_visit_thread(ds_widget_get_review(widget), note->thread, &error))
    ds_panel_toast(widget, error->message);
}

char *
ds_note_summarize(const DsNote *thread)
{
  const gboolean is_long = g_utf8_strlen(thread->text, -1) > SUMMARY_LENGTH;
  g_autofree char *start =
      is_long ? g_utf8_substring(thread->text, 0, SUMMARY_LENGTH) : g_strdup(thread->text);

  /* Translators: an author, the start of their note, and an ellipsis or nothing. */
  return g_strdup_printf(_("%s: %s%s"), thread->author, g_strdelimit(start, "\n", ' '),
                         is_long ? "…" : "");
}

static GPtrArray *
list_threads_at(GtkWidget *widget, double x, double y)
{
  GArray *hits = g_object_get_data(G_OBJECT(widget), "note-marks");
  GPtrArray *threads = g_ptr_array_new();

  for (guint i = 0; i < hits->len; i++) {
    const Hit *hit = &g_array_index(hits, Hit, i);

    if (graphene_rect_contains_point(&hit->place, &GRAPHENE_POINT_INIT(x, y)) &&
        find_note(widget, hit->id))
      g_ptr_array_add(threads, (gpointer)find_note(widget, hit->id));
  }
  return threads;
}

static void
on_pressed(GtkWidget *widget, int n_press, double x, double y, GtkGesture *gesture)
{
  g_autoptr(GPtrArray) threads = list_threads_at(widget, x, y);
  guint at = 0;

  if (threads->len == 0)
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (g_ptr_array_find(threads, ds_review_get_current(ds_widget_get_review(widget)), &at))
    at = (at + 1) % threads->len;
  ds_widget_visit_note(widget, ((DsNote *)threads->pdata[at])->id);
}

static gboolean
on_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  g_autoptr(GPtrArray) threads = list_threads_at(widget, x, y);
  g_autoptr(GString) text = g_string_new(NULL);

  if (keyboard || threads->len == 0)
    return FALSE;
  for (guint i = 0; i < MIN(threads->len, MAX_SUMMARIES); i++) {
    g_autofree char *summary = ds_note_summarize(threads->pdata[i]);
    g_string_append_printf(text, "%s%s", i ? "\n" : "", summary);
  }
  gtk_tooltip_set_text(tooltip, text->str);
  return TRUE;
}

static void
clear_hit(gpointer hit)
{
  g_free(((Hit *)hit)->id);
}

DsReview *
ds_note_marks_begin(GtkWidget *widget)
{
  GArray *hits = g_object_get_data(G_OBJECT(widget), "note-marks");
  DsReview *review = ds_widget_get_review(widget);

  if (hits) {
    g_array_set_size(hits, 0);
  } else if (review) {
    GtkGesture *click = gtk_gesture_click_new();

    hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    g_array_set_clear_func(hits, clear_hit);
    g_object_set_data_full(G_OBJECT(widget), "note-marks", hits, (GDestroyNotify)g_array_unref);
    g_signal_connect_object(review, "changed", G_CALLBACK(gtk_widget_queue_draw), widget,
                            G_CONNECT_SWAPPED);
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), widget);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    g_signal_connect(widget, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
  }
  return review;
}

/* A speech bubble, whose sharp corner is at the bottom left. It is dark-edged, to show on any
 * picture. */
static void
paint_bubble(GtkSnapshot *snapshot, const graphene_rect_t *place)
{
  const graphene_size_t round = {5, 5}, sharp = {0, 0};
  const GdkRGBA ink = {0.25F, 0.18F, 0, 0.9F};
  const float x = place->origin.x, y = place->origin.y;
  GskRoundedRect bubble;

  gsk_rounded_rect_init(&bubble, place, &round, &round, &round, &sharp);
  gtk_snapshot_push_rounded_clip(snapshot, &bubble);
  gtk_snapshot_append_color(snapshot, &DS_NOTE_COLOR(1), place);
  gtk_snapshot_pop(snapshot);
  gtk_snapshot_append_border(snapshot, &bubble, (float[]){1, 1, 1, 1},
                             (GdkRGBA[]){ink, ink, ink, ink});
  gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(x + 4, y + 5, SIZE - 8, 1));
  gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(x + 4, y + 8, SIZE - 10, 1));
}

void
ds_note_marks_add(GtkWidget *widget, GtkSnapshot *snapshot, const DsNote *thread, float x, float y)
{
  Hit hit = {GRAPHENE_RECT_INIT(roundf(x), roundf(y), SIZE, SIZE), g_strdup(thread->id)};

  paint_bubble(snapshot, &hit.place);
  g_array_append_val((GArray *)g_object_get_data(G_OBJECT(widget), "note-marks"), hit);
  gtk_widget_set_has_tooltip(widget, TRUE);
}

int
ds_note_marks_paint_events(GtkWidget *widget, GtkSnapshot *snapshot, guint first, guint last,
                           int right, int y)
{
  DsReview *review = ds_note_marks_begin(widget);
  GPtrArray *threads = review ? ds_review_get_capture_marks(review) : NULL;
  int width = 0;

  for (guint i = 0; threads && i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];

    if (thread->anchor->event >= first && thread->anchor->event <= last) {
      ds_note_marks_add(widget, snapshot, thread, (float)(right - SIZE), (float)y);
      width = SIZE + 3;
    }
  }
  return width;
}

void
ds_note_marks_paint_along(GtkWidget *widget, GtkSnapshot *snapshot, guint n_events, int y)
{
  DsReview *review = ds_note_marks_begin(widget);
  GPtrArray *threads = review ? ds_review_get_capture_marks(review) : NULL;
  const int width = gtk_widget_get_width(widget);

  for (guint i = 0; threads && i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];
    double x = (thread->anchor->event - 0.5) * width / n_events;

    ds_note_marks_add(widget, snapshot, thread, (float)MIN(x, width - SIZE), (float)y);
  }
}

static void
snapshot_layer(DsChartLayer *layer, GtkWidget *chart, GtkSnapshot *snapshot,
               const DsChartView *view)
{
  DsReview *review = ds_note_marks_begin(chart);
  GPtrArray *threads = review ? ds_review_get_time_marks(review) : NULL;

  if (!threads || threads->len == 0)
    return;

  DsPanel *panel = DS_PANEL(gtk_widget_get_ancestor(chart, DS_TYPE_PANEL));
  const DsRunSnapshot *run =
      ds_dashboard_get_frames(ds_dashboard_get(ds_panel_get_selection(panel)));
  for (guint i = 0; run && i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];
    const DsAnchor *anchor = thread->anchor;

    if (thread->run != run->source.run || anchor->to < view->from || anchor->from > view->to)
      continue;

    const float left = (float)round(ds_chart_view_get_x(view, fmax(anchor->from, view->from)));
    const float right = (float)round(ds_chart_view_get_x(view, fmin(anchor->to, view->to)));
    graphene_rect_t band =
        GRAPHENE_RECT_INIT(left, view->plot.origin.y, MAX(right - left, 1), view->plot.size.height);
    gtk_snapshot_append_color(snapshot, &DS_NOTE_COLOR(0.13F), &band);
    band.size.height = 2;
    gtk_snapshot_append_color(snapshot, &DS_NOTE_COLOR(1), &band);
    ds_note_marks_add(chart, snapshot, thread,
                      MIN(left, view->plot.origin.x + view->plot.size.width - SIZE), 1);
  }
}

static void
free_layer(DsChartLayer *layer)
{
  g_free(layer);
}

DsChartLayer *
ds_note_layer_new(void)
{
  DsChartLayer *layer = g_new(DsChartLayer, 1);

  *layer = (DsChartLayer){snapshot_layer, free_layer};
  return layer;
}
