#include "model/ds-worker.h"

/* Reference counted: the owner holds one reference, and a running request another. */
struct _DsWorker {
  DsWorkFunc work;
  DsWorkDoneFunc done;
  gpointer owner;
  GDestroyNotify free_request, free_result;

  gpointer running, waiting, result;
  gboolean has_running, has_waiting;
  GCancellable *cancellable; /* of the running request */
  gpointer delayed;
  guint delay_source;
};

static void start(DsWorker *self, gpointer request);

static void
discard(GDestroyNotify destroy, gpointer data)
{
  if (destroy && data)
    destroy(data);
}

static void
run_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DsWorker *self = data;
  GError *error = NULL;
  gpointer result = self->work(self->running, cancellable, &error);

  if (error) {
    discard(self->free_result, result);
    g_task_return_error(task, error);
  } else {
    g_task_return_pointer(task, result, NULL);
  }
}

static void
on_finished(GObject *source, GAsyncResult *task, gpointer data)
{
  DsWorker *self = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GCancellable) cancellable = g_steal_pointer(&self->cancellable);
  gpointer request = g_steal_pointer(&self->running);

  self->result = g_task_propagate_pointer(G_TASK(task), &error);
  self->has_running = FALSE;
  if (self->has_waiting) {
    self->has_waiting = FALSE;
    start(self, g_steal_pointer(&self->waiting));
  }
  if (!g_cancellable_is_cancelled(cancellable))
    self->done(self->owner, request, self->result, error);

  discard(self->free_result, g_steal_pointer(&self->result));
  discard(self->free_request, request);
  g_rc_box_release(self);
}

static void
start(DsWorker *self, gpointer request)
{
  self->running = request;
  self->has_running = TRUE;
  self->cancellable = g_cancellable_new();

  g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_finished, g_rc_box_acquire(self));
  g_task_set_source_tag(task, ds_worker_submit);
  g_task_set_check_cancellable(task, FALSE);
  g_task_set_task_data(task, self, NULL);
  g_task_run_in_thread(task, run_in_thread);
}

DsWorker *
ds_worker_new(DsWorkFunc work, DsWorkDoneFunc done, gpointer owner, GDestroyNotify free_request,
              GDestroyNotify free_result)
{
  DsWorker *self = g_rc_box_new0(DsWorker);
  *self = (DsWorker){.work = work,
                     .done = done,
                     .owner = owner,
                     .free_request = free_request,
                     .free_result = free_result};
  return self;
}

void
ds_worker_free(DsWorker *self)
{
  ds_worker_cancel(self);
  g_rc_box_release(self);
}

static void
drop_delayed(DsWorker *self)
{
  g_clear_handle_id(&self->delay_source, g_source_remove);
  discard(self->free_request, g_steal_pointer(&self->delayed));
}

void
ds_worker_submit(DsWorker *self, gpointer request)
{
  drop_delayed(self);
  if (!self->has_running) {
    start(self, request);
    return;
  }
  discard(self->free_request, self->waiting);
  self->waiting = request;
  self->has_waiting = TRUE;
}

static void
submit_delayed(gpointer data)
{
  DsWorker *self = data;

  self->delay_source = 0;
  ds_worker_submit(self, g_steal_pointer(&self->delayed));
}

void
ds_worker_submit_later(DsWorker *self, gpointer request, guint milliseconds)
{
  discard(self->free_request, self->delayed);
  self->delayed = request;
  if (self->delay_source == 0)
    self->delay_source = g_timeout_add_once(milliseconds, submit_delayed, self);
}

void
ds_worker_cancel(DsWorker *self)
{
  drop_delayed(self);
  discard(self->free_request, g_steal_pointer(&self->waiting));
  self->has_waiting = FALSE;
  g_cancellable_cancel(self->cancellable);
}

gboolean
ds_worker_is_busy(DsWorker *self)
{
  return self->has_waiting || self->delay_source != 0 ||
         (self->has_running && !g_cancellable_is_cancelled(self->cancellable));
}

gpointer
ds_worker_steal_result(DsWorker *self)
{
  return g_steal_pointer(&self->result);
}

DsEventRequest *
ds_event_request_new(DsCapture *capture, guint event)
{
  DsEventRequest *request = g_new(DsEventRequest, 1);
  *request = (DsEventRequest){g_object_ref(capture), event};
  return request;
}

void
ds_event_request_free(gpointer request)
{
  g_object_unref(((DsEventRequest *)request)->capture);
  g_free(request);
}
