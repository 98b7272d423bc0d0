#include "model/compare/ds-state-queue.h"

#define BATCH_SIZE 32
#define N_BATCHES 8
#define MAX_THREADS 3

typedef struct {
  guint first; /* event */
  gboolean done;
  DsValue *states[BATCH_SIZE];
  GError *error; /* why the first of them that is NULL is */
} Batch;

struct _DsStateQueue {
  DsCapture *capture;
  GThreadPool *pool;
  GMutex lock;
  GCond finished;
  Batch batches[N_BATCHES];
  guint taken;
};

static void
clear_batch(Batch *batch)
{
  for (guint i = 0; i < BATCH_SIZE; i++)
    g_clear_pointer(&batch->states[i], ds_value_unref);
  g_clear_error(&batch->error);
}

static void
read_batch(gpointer data, gpointer queue)
{
  DsStateQueue *self = queue;
  Batch *batch = data;
  const guint n_events = ds_capture_get_n_events(self->capture);

  clear_batch(batch);
  for (guint i = 0; i < BATCH_SIZE && batch->first + i <= n_events && !batch->error; i++)
    batch->states[i] = ds_capture_read_state(self->capture, batch->first + i, &batch->error);

  g_mutex_lock(&self->lock);
  batch->done = TRUE;
  g_cond_signal(&self->finished);
  g_mutex_unlock(&self->lock);
}

static void
request_batch(DsStateQueue *self, guint number)
{
  Batch *batch = &self->batches[number % N_BATCHES];

  batch->first = number * BATCH_SIZE + 1;
  batch->done = FALSE;
  g_thread_pool_push(self->pool, batch, NULL);
}

DsStateQueue *
ds_state_queue_new(DsCapture *capture)
{
  DsStateQueue *self = g_new0(DsStateQueue, 1);
  const guint n_processors = g_get_num_processors();

  self->capture = capture;
  g_mutex_init(&self->lock);
  g_cond_init(&self->finished);
  self->pool =
      g_thread_pool_new(read_batch, self, (int)MIN(n_processors, MAX_THREADS), FALSE, NULL);
  for (guint i = 0; i < N_BATCHES; i++)
    request_batch(self, i);
  return self;
}

DsValue *
ds_state_queue_take(DsStateQueue *self, GError **error)
{
  const guint number = self->taken / BATCH_SIZE, slot = self->taken++ % BATCH_SIZE;
  Batch *batch = &self->batches[number % N_BATCHES];

  if (slot == 0) {
    if (number > 0)
      request_batch(self, number - 1 + N_BATCHES);
    g_mutex_lock(&self->lock);
    while (!batch->done)
      g_cond_wait(&self->finished, &self->lock);
    g_mutex_unlock(&self->lock);
  }
  if (!batch->states[slot])
    g_propagate_error(error, g_error_copy(batch->error));
  return batch->states[slot];
}

void
ds_state_queue_free(DsStateQueue *self)
{
  g_thread_pool_free(self->pool, TRUE, TRUE);
  for (guint i = 0; i < N_BATCHES; i++)
    clear_batch(&self->batches[i]);
  g_cond_clear(&self->finished);
  g_mutex_clear(&self->lock);
  g_free(self);
}
