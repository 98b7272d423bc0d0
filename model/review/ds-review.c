/* Reading and writing the notes of a window's session. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/review/ds-review-bookmarks.h"
#include "model/review/ds-review-private.h"

/* A program may add a note in every frame. */
#define RELOAD_MS 500

G_DEFINE_FINAL_TYPE(DsReview, ds_review, G_TYPE_OBJECT)

enum {
  PROP_AUTHOR = 1,
};

typedef struct {
  DsSession *session;
  gboolean wants_author;
  char *author;
  DsNoteRecord *record;
} Request;

static Request *
request_new(DsReview *self)
{
  Request *request = g_new0(Request, 1);

  request->session = g_object_ref(ds_selection_get_session(self->selection));
  request->wants_author = !self->usual_author;
  return request;
}

static void
request_free(gpointer data)
{
  Request *request = data;

  g_object_unref(request->session);
  g_clear_pointer(&request->record, ds_note_record_free);
  g_free(request->author);
  g_free(request);
}

static gboolean
has_notes(DsReview *self)
{
  return self->selection && DS_IS_NOTE_STORE(ds_selection_get_session(self->selection));
}

static void
list_marks(DsReview *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);
  const DsNote *current = ds_review_get_current(self);

  g_ptr_array_set_size(self->capture_marks, 0);
  g_ptr_array_set_size(self->time_marks, 0);
  for (guint i = 0; self->notes && i < self->notes->threads->len; i++) {
    DsNote *thread = self->notes->threads->pdata[i];

    if (thread->resolution && thread != current)
      continue;
    if (thread->anchor->kind == DS_ANCHOR_TIME)
      g_ptr_array_add(self->time_marks, thread);
    else if (capture && thread->capture == ds_capture_get_number(capture) &&
             thread->anchor->kind != DS_ANCHOR_CAPTURE &&
             ds_capture_get_event(capture, thread->anchor->event))
      g_ptr_array_add(self->capture_marks, thread);
  }
}

void
ds_review_emit_changed(DsReview *self)
{
  list_marks(self);
  g_signal_emit_by_name(self, "changed");
}

static gpointer
read_notes(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  if (request->wants_author)
    request->author = ds_note_find_author();
  return ds_notes_read(request->session, error);
}

static void
take_notes(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsReview *self = owner;
  Request *request = data;
  DsNotes *notes = result;

  if (!self->usual_author)
    self->usual_author = g_steal_pointer(&request->author);
  g_clear_error(&self->error);
  self->error = error ? g_error_copy(error) : NULL;

  /* Records are only ever added, so equal counts are equal notes. */
  if (notes && self->notes && self->notes->records->len == notes->records->len &&
      self->notes->runs->len == notes->runs->len &&
      self->notes->captures->len == notes->captures->len)
    return;

  /* Views point into the old ones until they are told. */
  g_autoptr(DsNotes) old = notes ? self->notes : NULL;
  if (notes)
    self->notes = ds_notes_ref(notes);
  ds_review_emit_changed(self);
  g_signal_emit_by_name(self, "pointed");
}

void
ds_review_reload(DsReview *self)
{
  if (has_notes(self))
    ds_worker_submit(self->reader, request_new(self));
}

static void
queue_reload(DsReview *self)
{
  if (has_notes(self))
    ds_worker_submit_later(self->reader, request_new(self), RELOAD_MS);
}

static void
on_session_changed(DsReview *self)
{
  g_autoptr(DsNotes) old = g_steal_pointer(&self->notes);

  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  ds_worker_cancel(self->reader);
  g_clear_error(&self->error);
  g_clear_pointer(&self->current, g_free);
  ds_review_forget_places(self);
  ds_review_reload(self);
  ds_review_emit_changed(self);
}

static void
append_in_thread(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;

  if (ds_note_store_append(DS_NOTE_STORE(request->session), request->record, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_appended(GTask *task)
{
  DsReview *self = g_task_get_source_object(task);
  const DsNoteRecord *record = ((Request *)g_task_get_task_data(task))->record;
  const char *thread = g_str_equal(record->kind, "note")    ? record->id
                       : g_str_equal(record->kind, "reply") ? record->parent
                                                            : NULL;

  if (thread || g_str_equal(record->kind, "resolve")) {
    g_free(self->current);
    self->current = g_strdup(thread);
  }
  if (self->selection)
    ds_review_emit_changed(self);
  ds_review_reload(self);
  if (g_application_get_default())
    g_application_release(g_application_get_default());
}

void
ds_review_add_async(DsReview *self, DsNoteRecord *record, GAsyncReadyCallback callback,
                    gpointer data)
{
  g_autoptr(GTask) task = g_task_new(self, NULL, callback, data);

  if (!has_notes(self)) {
    ds_note_record_free(record);
    g_task_return_new_error(task, DS_ERROR, DS_ERROR_FAILED, "%s", _("The session is closed"));
    return;
  }

  Request *request = request_new(self);
  request->record = record;
  g_task_set_task_data(task, request, request_free);
  if (g_application_get_default())
    g_application_hold(g_application_get_default());
  g_signal_connect(task, "notify::completed", G_CALLBACK(on_appended), NULL);
  g_task_run_in_thread(task, append_in_thread);
}

gboolean
ds_review_add_finish(DsReview *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean(G_TASK(result), error);
}

static void
ds_review_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string(value, DS_REVIEW(object)->author);
}

static void
ds_review_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsReview *self = DS_REVIEW(object);

  g_free(self->author);
  self->author = g_strstrip(g_strdup(g_value_get_string(value) ?: ""));
}

static void
ds_review_finalize(GObject *object)
{
  DsReview *self = DS_REVIEW(object);

  ds_review_forget_places(self);
  g_clear_object(&self->session_signals);
  g_clear_pointer(&self->notes, ds_notes_unref);
  g_clear_error(&self->error);
  g_ptr_array_unref(self->capture_marks);
  g_ptr_array_unref(self->time_marks);
  g_hash_table_unref(self->served);
  g_free(self->current);
  g_free(self->author);
  g_free(self->usual_author);
  G_OBJECT_CLASS(ds_review_parent_class)->finalize(object);
}

static void
ds_review_class_init(DsReviewClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS(class);

  object_class->get_property = ds_review_get_property;
  object_class->set_property = ds_review_set_property;
  object_class->finalize = ds_review_finalize;
  g_object_class_install_property(
      object_class, PROP_AUTHOR,
      g_param_spec_string("author", NULL, NULL, "", G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  g_signal_new("changed", DS_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("pointed", DS_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("bookmark-failed", DS_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_ERROR);
  g_signal_new("look", DS_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_POINTER);
  g_signal_new("travel", DS_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_POINTER, G_TYPE_UINT);
}

static void
ds_review_init(DsReview *self)
{
  self->author = g_strdup("");
  self->capture_marks = g_ptr_array_new();
  self->time_marks = g_ptr_array_new();
  self->served = g_hash_table_new(g_str_hash, g_str_equal);
  self->reader =
      ds_worker_new(read_notes, take_notes, self, request_free, (GDestroyNotify)ds_notes_unref);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "run-changed", G_CALLBACK(queue_reload),
                                 self);
  g_signal_group_connect_swapped(self->session_signals, "capture-finished",
                                 G_CALLBACK(ds_review_reload), self);
}

/* A note that is being saved may keep the review alive for longer. */
static void
leave_selection(gpointer data)
{
  DsReview *self = data;

  self->selection = NULL;
  g_clear_pointer(&self->reader, ds_worker_free);
  g_signal_group_set_target(self->session_signals, NULL);
  g_object_unref(self);
}

DsReview *
ds_review_get(DsSelection *selection)
{
  DsReview *self = g_object_get_data(G_OBJECT(selection), "review");

  if (!self) {
    self = g_object_new(DS_TYPE_REVIEW, NULL);
    self->selection = selection;
    g_object_set_data_full(G_OBJECT(selection), "review", self, leave_selection);
    g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                     "swapped-signal::notify::capture", list_marks, self, NULL);
    ds_review_follow_places(self);
    ds_review_keep_bookmarks(self, selection);
    on_session_changed(self);
  }
  return self;
}

DsNotes *
ds_review_get_notes(DsReview *self)
{
  return self->notes;
}

const GError *
ds_review_get_error(DsReview *self)
{
  return self->error;
}

const char *
ds_review_get_author(DsReview *self)
{
  return *self->author || !self->usual_author ? self->author : self->usual_author;
}

GPtrArray *
ds_review_get_capture_marks(DsReview *self)
{
  return self->capture_marks;
}

GPtrArray *
ds_review_get_time_marks(DsReview *self)
{
  return self->time_marks;
}

const DsNote *
ds_review_get_current(DsReview *self)
{
  const DsNote *note =
      self->notes && self->current ? g_hash_table_lookup(self->notes->by_id, self->current) : NULL;

  return note ? note->thread : NULL;
}
