#include "app/ds-document.h"

#include "app/ds-recordings.h"
#include "db/review/ds-database-review.h"

#define OUTPUT_TAIL_BYTES 1200

struct _DsDocument {
  GObject parent_instance;
  DsSource *source;
  DsDatabase *database;
  DsTarget *target;
  char *path;
  GString *output;
  gboolean temporary; /* the database is in the folder of recordings */
  guint64 revision, saved_revision;
  GTask *save; /* waiting for the target to end, or running */
  gboolean closing, keep;
  GError *failure; /* the last one told of this target */
};

typedef struct {
  char *path;
  guint64 revision;
  gboolean started;
  gboolean is_final; /* the target had ended when it started */
} Save;

G_DEFINE_FINAL_TYPE(DsDocument, ds_document, G_TYPE_OBJECT)

static guint changed_signal, failed_signal;

static void advance(DsDocument *self);

static void
emit_changed(DsDocument *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static void
on_recorded(DsDocument *self)
{
  gboolean was_unsaved = ds_document_is_unsaved(self);

  self->revision++;
  if (!was_unsaved)
    emit_changed(self);
}

static void
on_log_added(DsDocument *self)
{
  if (!ds_document_is_empty(self))
    on_recorded(self);
}

/* A failure to store is told by the session, and then by the target that it ends. */
static void
emit_failed(DsDocument *self, const GError *error)
{
  if (self->failure != NULL && g_str_equal(self->failure->message, error->message))
    return;
  g_clear_error(&self->failure);
  self->failure = g_error_copy(error);
  g_signal_emit(self, failed_signal, 0, error);
}

static void
on_output(DsDocument *self, int fd, GBytes *bytes)
{
  gsize size = 0;
  const char *data = g_bytes_get_data(bytes, &size);

  g_string_append_len(self->output, data, (gssize)size);
  if (self->output->len > OUTPUT_TAIL_BYTES)
    g_string_erase(self->output, 0, (gssize)(self->output->len - OUTPUT_TAIL_BYTES));
}

static void
on_ended(DsDocument *data, GError *error)
{
  g_autoptr(DsDocument) self = g_object_ref(data);
  g_autoptr(DsTarget) target = g_steal_pointer(&self->target);

  g_signal_handlers_disconnect_by_data(target, self);

  /* The session's signals may lag behind the end of a short run. */
  if (self->revision == 0 && !ds_database_is_empty(self->database))
    self->revision++;
  advance(self);
  if (error != NULL)
    emit_failed(self, error);
  emit_changed(self);
}

static gboolean
start_target(DsDocument *self, GError **error)
{
  const DsSource *source = self->source;
  DsRecorder *recorder = DS_RECORDER(self->database);
  DsCaptureRequest request = {.frame = source->capture_frame};
  DsTargetPlan plan = {
      .config = {.delimiter = source->delimiter, .force_source = source->force_source},
      .captures = &request,
      .n_captures = source->capture_frame > 0 ? 1 : 0,
  };

  self->target = ds_source_start(source, &plan, recorder, error);
  if (self->target == NULL)
    return FALSE;
  g_object_connect(self->target, "swapped-object-signal::changed", emit_changed, self,
                   "swapped-object-signal::output", on_output, self, "swapped-object-signal::ended",
                   on_ended, self, NULL);
  g_signal_handlers_disconnect_by_data(self->database, self);
  g_object_connect(self->database, "swapped-object-signal::samples-added", on_recorded, self,
                   "swapped-object-signal::capture-progress", on_recorded, self,
                   "swapped-object-signal::capture-finished", on_recorded, self,
                   "swapped-object-signal::log-added", on_log_added, self,
                   "swapped-object-signal::failed", emit_failed, self, NULL);
  return TRUE;
}

static void
open_in_thread(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  DsDocument *self = object;
  g_autofree char *path = NULL;
  GError *error = NULL;

  ds_source_resolve(self->source);
  if (self->source->kind == DS_SOURCE_FILE) {
    g_autofree char *given = g_canonicalize_filename(self->source->argv[0], NULL);

    self->temporary = ds_recordings_adopt(given);
    self->database = ds_database_open(given, &error);
    self->revision = 1;
    self->saved_revision = self->temporary ? 0 : 1;
    self->path = self->temporary ? NULL : g_strdup(given);
  } else if ((path = ds_recordings_new_path(self->source->argv[0], &error)) != NULL) {
    self->database = ds_database_create(path, &error);
    self->temporary = TRUE;
    if (self->database == NULL)
      ds_recordings_delete(path);
  }
  if (self->database != NULL)
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

void
ds_document_new_async(DsSource *source, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr(DsDocument) self = g_object_new(DS_TYPE_DOCUMENT, NULL);
  g_autoptr(GTask) task = g_task_new(self, NULL, callback, data);

  self->source = ds_source_ref(source);
  g_task_run_in_thread(task, open_in_thread);
}

DsDocument *
ds_document_new_finish(GAsyncResult *result, GError **error)
{
  DsDocument *self = g_task_get_source_object(G_TASK(result));

  if (!g_task_propagate_boolean(G_TASK(result), error))
    return NULL;
  if (self->source->kind != DS_SOURCE_FILE && !start_target(self, error)) {
    ds_document_close(self, FALSE);
    return NULL;
  }
  return g_object_ref(self);
}

gboolean
ds_document_can_continue(DsDocument *self, const DsSource *source)
{
  return self->target == NULL && self->save == NULL && ds_database_can_record(self->database) &&
         ds_source_is_same_program(self->source, source);
}

gboolean
ds_document_continue(DsDocument *self, DsSource *source, GError **error)
{
  ds_source_unref(self->source);
  self->source = ds_source_ref(source);
  g_string_truncate(self->output, 0);
  g_clear_error(&self->failure);
  return start_target(self, error);
}

DsSource *
ds_document_get_source(DsDocument *self)
{
  return self->source;
}

DsSession *
ds_document_get_session(DsDocument *self)
{
  return DS_SESSION(self->database);
}

DsTarget *
ds_document_get_target(DsDocument *self)
{
  return self->target;
}

const char *
ds_document_get_path(DsDocument *self)
{
  return self->path;
}

char *
ds_document_dup_name(DsDocument *self)
{
  return g_filename_display_basename(self->path != NULL ? self->path
                                                        : ds_database_get_path(self->database));
}

char *
ds_document_dup_output(DsDocument *self)
{
  const char *line = memchr(self->output->str, '\n', self->output->len / 2);
  gsize skip = self->output->len == OUTPUT_TAIL_BYTES && line ? line + 1 - self->output->str : 0;

  return g_strchomp(
      g_utf8_make_valid(self->output->str + skip, (gssize)(self->output->len - skip)));
}

gboolean
ds_document_is_empty(DsDocument *self)
{
  return self->revision == 0;
}

gboolean
ds_document_is_unsaved(DsDocument *self)
{
  return self->revision != self->saved_revision;
}

gboolean
ds_document_is_saving(DsDocument *self)
{
  return self->save != NULL;
}

static void
save_free(gpointer data)
{
  Save *save = data;

  g_free(save->path);
  g_free(save);
}

static void
save_in_thread(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  DsDatabase *database = DS_DOCUMENT(object)->database;
  const Save *save = data;
  GError *error = NULL;

  if (ds_database_save_as(database, save->path, cancellable, &error) &&
      ds_database_follow_copy(database, save->path, save->is_final, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_saved(GObject *object, GAsyncResult *result, gpointer data)
{
  DsDocument *self = DS_DOCUMENT(object);
  g_autoptr(GTask) task = g_steal_pointer(&self->save);
  Save *save = g_task_get_task_data(task);
  GError *error = NULL;

  if (g_task_propagate_boolean(G_TASK(result), &error)) {
    g_free(self->path);
    self->path = g_strdup(save->path);
    /* A final copy also holds whatever the session had yet to announce. */
    self->saved_revision = save->is_final ? self->revision : save->revision;
  }
  advance(self);
  emit_changed(self);
  if (error != NULL)
    g_task_return_error(task, error);
  else
    g_task_return_boolean(task, TRUE);
}

static void
start_save(DsDocument *self)
{
  g_autoptr(GTask) task = g_task_new(self, NULL, on_saved, NULL);
  Save *save = g_task_get_task_data(self->save);

  save->revision = self->revision;
  save->is_final = self->target == NULL;
  save->started = TRUE;
  g_task_set_task_data(task, save, NULL);
  g_task_run_in_thread(task, save_in_thread);
}

void
ds_document_save_async(DsDocument *self, const char *path, gboolean final,
                       GAsyncReadyCallback callback, gpointer data)
{
  Save *save;

  g_return_if_fail(self->save == NULL && !self->closing);

  save = g_new0(Save, 1);
  save->path = g_canonicalize_filename(path, NULL);
  self->save = g_task_new(self, NULL, callback, data);
  g_task_set_task_data(self->save, save, save_free);
  if (final && self->target != NULL)
    ds_target_end(self->target);
  else
    start_save(self);
  emit_changed(self);
}

gboolean
ds_document_save_finish(DsDocument *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean(G_TASK(result), error);
}

static void
close_in_thread(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  DsDocument *self = object;
  g_autofree char *path = g_strdup(ds_database_get_path(self->database));
  gboolean keep = self->keep && !ds_database_is_empty(self->database);
  g_autoptr(GError) error = NULL;

  if (!ds_database_close(self->database, &error) && keep)
    g_printerr("drawscope: %s\n", error->message);
  /* It may have been saved under the name that it had. */
  if (self->temporary && !keep && g_strcmp0(self->path, path) != 0)
    ds_recordings_delete(path);
  g_task_return_boolean(task, TRUE);
}

static void
on_closed(GObject *object, GAsyncResult *result, gpointer data)
{
  g_application_release(g_application_get_default());
  g_object_unref(object);
}

/* Starts whatever was waiting for the target to end or for a save to finish. */
static void
advance(DsDocument *self)
{
  if (self->target != NULL)
    return;
  if (self->save != NULL) {
    if (!((Save *)g_task_get_task_data(self->save))->started)
      start_save(self);
  } else if (self->closing) {
    g_autoptr(GTask) task = g_task_new(self, NULL, on_closed, NULL);

    self->closing = FALSE;
    self->keep = self->keep && (self->path == NULL || ds_document_is_unsaved(self));
    g_task_run_in_thread(task, close_in_thread);
  }
}

void
ds_document_close(DsDocument *self, gboolean keep)
{
  g_application_hold(g_application_get_default());
  g_object_ref(self);
  self->closing = TRUE;
  self->keep = keep;
  if (self->target != NULL) {
    ds_target_cancel_capture(self->target);
    ds_target_end(self->target);
  } else {
    advance(self);
  }
}

static void
ds_document_finalize(GObject *object)
{
  DsDocument *self = DS_DOCUMENT(object);

  ds_source_unref(self->source);
  g_clear_object(&self->database);
  g_clear_object(&self->target);
  g_clear_error(&self->failure);
  g_free(self->path);
  g_string_free(self->output, TRUE);
  G_OBJECT_CLASS(ds_document_parent_class)->finalize(object);
}

static void
ds_document_class_init(DsDocumentClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_document_finalize;
  changed_signal = g_signal_new("changed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  failed_signal = g_signal_new("failed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
ds_document_init(DsDocument *self)
{
  self->output = g_string_new(NULL);
}
