#include "config.h"

#include "views/ds-captures-panel.h"

#include <glib/gi18n.h>

#include "model/conditions/ds-conditions.h"
#include "model/ds-worker.h"
#include "model/edits/ds-edit-history.h"
#include "views/ds-capture-row.h"
#include "views/ds-inspector-util.h"

/* Rows this near to the view count as in it, in pixels. */
#define VIEW_MARGIN 60

struct _DsCapturesPanel {
  DsPanel parent_instance;
  GtkListBox *list;
  GtkViewport *viewport;
  GSignalGroup *session_signals;
  DsWorker *lister, *thumbnail_reader;
  GHashTable *rows; /* by capture number */
  gboolean reveal_selected;
  guint tick;
};

G_DEFINE_FINAL_TYPE(DsCapturesPanel, ds_captures_panel, DS_TYPE_PANEL)

typedef struct {
  GPtrArray *captures; /* DsCaptureInfo */
  GPtrArray *changes;  /* for each, what was altered, or NULL */
} Listing;

typedef struct {
  DsSession *session;
  GArray *numbers;
} ThumbnailRequest;

static DsSession *
get_session(DsCapturesPanel *self)
{
  return ds_selection_get_session(ds_panel_get_selection(DS_PANEL(self)));
}

static DsCaptureRow *
find_row(DsCapturesPanel *self, guint number)
{
  return g_hash_table_lookup(self->rows, GUINT_TO_POINTER(number));
}

static void
thumbnail_request_free(gpointer data)
{
  ThumbnailRequest *request = data;

  g_object_unref(request->session);
  g_array_unref(request->numbers);
  g_free(request);
}

/* Returns textures by capture number. A capture with no images has none. */
static gpointer
read_thumbnails(gpointer data, GCancellable *cancellable, GError **error)
{
  const ThumbnailRequest *request = data;
  GHashTable *textures = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);

  for (guint i = 0; i < request->numbers->len; i++) {
    guint number = g_array_index(request->numbers, guint, i), width = 0, height = 0;
    g_autoptr(GBytes) pixels =
        ds_session_read_thumbnail(request->session, number, &width, &height, NULL);

    if (pixels != NULL && width > 0 && height > 0)
      g_hash_table_insert(textures, GUINT_TO_POINTER(number),
                          gdk_memory_texture_new((int)width, (int)height, GDK_MEMORY_R8G8B8A8,
                                                 pixels, (gsize)width * 4));
  }
  return textures;
}

static void
show_thumbnails(gpointer owner, gpointer request, gpointer textures, const GError *error)
{
  GHashTableIter iter;
  gpointer number, texture;

  for (g_hash_table_iter_init(&iter, textures); g_hash_table_iter_next(&iter, &number, &texture);)
    ds_capture_row_set_thumbnail(find_row(owner, GPOINTER_TO_UINT(number)), texture);
}

static GtkAdjustment *
get_adjustment(DsCapturesPanel *self)
{
  return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->viewport));
}

/* False until the row has been laid out. */
static gboolean
find_place(DsCapturesPanel *self, GtkWidget *row, graphene_rect_t *bounds)
{
  return gtk_widget_get_height(row) > 0 &&
         gtk_widget_compute_bounds(row, GTK_WIDGET(self->list), bounds);
}

static void
reveal_selected(DsCapturesPanel *self)
{
  GtkWidget *row = GTK_WIDGET(gtk_list_box_get_selected_row(self->list));
  graphene_rect_t bounds;

  if (!self->reveal_selected || row == NULL || !find_place(self, row, &bounds))
    return;
  /* Until it is filled, it may be lower than it will be. */
  self->reveal_selected = gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(row)) == NULL;
  gtk_adjustment_clamp_page(get_adjustment(self), bounds.origin.y,
                            bounds.origin.y + bounds.size.height + 6);
}

/* Returns whether every row has been laid out. */
static gboolean
fill_rows_in_view(DsCapturesPanel *self)
{
  double top = gtk_adjustment_get_value(get_adjustment(self));
  double bottom = top + gtk_adjustment_get_page_size(get_adjustment(self));
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
  gboolean laid_out = TRUE;

  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->list)); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    DsCaptureRow *row = DS_CAPTURE_ROW(child);
    guint number = ds_capture_row_get_number(row);
    graphene_rect_t bounds;

    if (find_place(self, child, &bounds))
      ds_capture_row_set_in_view(row, bounds.origin.y < bottom + VIEW_MARGIN &&
                                          bounds.origin.y + bounds.size.height > top - VIEW_MARGIN);
    else
      laid_out = FALSE;
    if (ds_capture_row_wants_thumbnail(row))
      g_array_append_val(numbers, number);
  }
  if (numbers->len > 0 && get_session(self) != NULL) {
    ThumbnailRequest request = {g_object_ref(get_session(self)), g_array_ref(numbers)};

    ds_worker_submit(self->thumbnail_reader, g_memdup2(&request, sizeof request));
  }
  return laid_out;
}

static gboolean
follow_view(GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  DsCapturesPanel *self = data;

  if (gtk_widget_get_mapped(list)) {
    reveal_selected(self);
    if (!fill_rows_in_view(self) ||
        (self->reveal_selected && gtk_list_box_get_selected_row(self->list) != NULL))
      return G_SOURCE_CONTINUE;
  }
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

/* Rows change between frames, since the view also moves in the middle of a layout. */
static void
queue_follow_view(DsCapturesPanel *self)
{
  if (self->tick == 0 && self->rows != NULL)
    self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self->list), follow_view, self, NULL);
}

static void
sync_selected(DsCapturesPanel *self)
{
  DsCapture *capture = ds_selection_get_capture(ds_panel_get_selection(DS_PANEL(self)));
  DsCaptureRow *row = capture != NULL ? find_row(self, ds_capture_get_number(capture)) : NULL;

  gtk_list_box_select_row(self->list, GTK_LIST_BOX_ROW(row));
  self->reveal_selected = TRUE;
  queue_follow_view(self);
}

static void
listing_free(gpointer data)
{
  Listing *listing = data;

  g_ptr_array_unref(listing->captures);
  g_ptr_array_unref(listing->changes);
  g_free(listing);
}

static char *
describe_changes(const DsConditions *conditions, const DsEditedCapture *edited)
{
  g_autofree char *summary = ds_conditions_summarize(conditions);
  g_autofree char *edits = edited != NULL ? ds_edited_capture_describe(edited) : NULL;

  return edits != NULL ? g_strjoin(", ", edits, summary, NULL) : g_steal_pointer(&summary);
}

static gpointer
list_captures(gpointer session, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) captures = ds_session_list_captures(session, error);
  g_autoptr(DsConditionHistory) history =
      captures != NULL ? ds_condition_history_read(session, error) : NULL;
  g_autoptr(DsEditHistory) edits = history != NULL ? ds_edit_history_read(session, error) : NULL;

  if (edits == NULL)
    return NULL;

  Listing listing = {g_ptr_array_ref(captures), g_ptr_array_new_with_free_func(g_free)};

  for (guint i = 0; i < captures->len; i++) {
    const DsCaptureInfo *info = captures->pdata[i];
    DsConditions conditions = ds_condition_history_get_for_capture(history, info);

    g_ptr_array_add(listing.changes, describe_changes(&conditions, ds_edit_history_find_capture(
                                                                       edits, info->number)));
  }
  return g_memdup2(&listing, sizeof listing);
}

static void
show_listing(gpointer owner, gpointer session, gpointer result, const GError *error)
{
  DsCapturesPanel *self = owner;
  const Listing *listing = result;
  guint n_rows = g_hash_table_size(self->rows);

  if (listing == NULL) {
    ds_panel_show_failed(owner, _("Cannot List the Captures"), error);
    return;
  }
  for (guint i = 0; i < listing->captures->len; i++) {
    const DsCaptureInfo *info = listing->captures->pdata[i];

    if (!info->live && find_row(self, info->number) == NULL) {
      GtkWidget *row = ds_capture_row_new(info, listing->changes->pdata[i]);

      g_hash_table_insert(self->rows, GUINT_TO_POINTER(info->number), row);
      gtk_list_box_append(self->list, row);
    }
  }
  if (g_hash_table_size(self->rows) > n_rows)
    sync_selected(self);
  /* A capture may have been listed before its thumbnail was stored. */
  queue_follow_view(self);
  if (g_hash_table_size(self->rows) > 0)
    ds_panel_show_content(owner);
  else
    ds_panel_show_empty(owner, _("No Captures"), _("Press F12 while a program runs."));
}

static void
ds_captures_panel_update(DsPanel *panel, DsChange changes)
{
  DsCapturesPanel *self = DS_CAPTURES_PANEL(panel);
  DsSession *session = get_session(self);

  if (changes & DS_CHANGE_SESSION) {
    g_signal_group_set_target(self->session_signals, session);
    ds_worker_cancel(self->lister);
    ds_worker_cancel(self->thumbnail_reader);
    g_hash_table_remove_all(self->rows);
    ds_list_box_remove_all(self->list);
  }
  if (changes & DS_CHANGE_CAPTURE)
    sync_selected(self);
  if (session != NULL && (changes & DS_CHANGE_OTHER))
    ds_worker_submit(self->lister, g_object_ref(session));
}

static void
on_capture_finished(DsPanel *panel)
{
  ds_panel_queue_update(panel, DS_CHANGE_OTHER);
}

static int
newest_first(GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return ds_capture_row_get_number(DS_CAPTURE_ROW(a)) < ds_capture_row_get_number(DS_CAPTURE_ROW(b))
             ? 1
             : -1;
}

static void
on_row_activated(DsCapturesPanel *self, DsCaptureRow *row)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "win.select-capture", "u",
                             ds_capture_row_get_number(row));
}

static void
ds_captures_panel_dispose(GObject *object)
{
  DsCapturesPanel *self = DS_CAPTURES_PANEL(object);

  g_clear_pointer(&self->lister, ds_worker_free);
  g_clear_pointer(&self->thumbnail_reader, ds_worker_free);
  g_clear_pointer(&self->rows, g_hash_table_unref);
  g_clear_object(&self->session_signals);
  G_OBJECT_CLASS(ds_captures_panel_parent_class)->dispose(object);
}

static void
ds_captures_panel_class_init(DsCapturesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_captures_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_captures_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-captures-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCapturesPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsCapturesPanel, viewport);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ds_captures_panel_init(DsCapturesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_list_box_set_sort_func(self->list, newest_first, NULL, NULL);
  self->rows = g_hash_table_new(NULL, NULL);
  self->lister = ds_worker_new(list_captures, show_listing, self, g_object_unref, listing_free);
  self->thumbnail_reader =
      ds_worker_new(read_thumbnails, show_thumbnails, self, thumbnail_request_free,
                    (GDestroyNotify)g_hash_table_unref);
  g_object_connect(get_adjustment(self), "swapped-object-signal::changed", queue_follow_view, self,
                   "swapped-object-signal::value-changed", queue_follow_view, self, NULL);
  g_signal_connect_swapped(self->list, "map", G_CALLBACK(queue_follow_view), self);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "capture-finished",
                                 G_CALLBACK(on_capture_finished), self);
}
