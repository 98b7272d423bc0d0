/* Tells TSan what GLib does, which is not instrumented and locks with futexes that TSan cannot see.
 *
 * These stand in front of GLib's own functions, for Drawscope and for GObject, GIO and GTK. Each
 * claims only an ordering that GLib gives. Calls inside libglib do not come here, so its queues,
 * pools and main loop are described as well as its locks. */
#include <dlfcn.h>
#include <gio/gio.h>

/* Weak, since a static program is linked with this and without TSan. */
void acquire(const void *address) __asm__("__tsan_acquire") __attribute__((weak));
void release(const void *address) __asm__("__tsan_release") __attribute__((weak));
void note_read(const void *address) __asm__("__tsan_read1") __attribute__((weak));
void note_write(const void *address) __asm__("__tsan_write1") __attribute__((weak));

#define REAL(name)                                                                                 \
  ((__typeof__(&(name)))find_real(#name, __extension__({                                           \
                                    static void *slot;                                             \
                                    &slot;                                                         \
                                  })))

/* Defines a function that does `before`, calls GLib's, and does `after`. */
#define WRAP(type, name, parameters, arguments, before, after)                                     \
  type(name) parameters                                                                            \
  {                                                                                                \
    before;                                                                                        \
    type result = REAL(name) arguments;                                                            \
    after;                                                                                         \
    return result;                                                                                 \
  }
#define WRAP_VOID(name, parameters, arguments, before, after)                                      \
  void(name) parameters                                                                            \
  {                                                                                                \
    before;                                                                                        \
    REAL(name) arguments;                                                                          \
    after;                                                                                         \
  }

static void *
find_real(const char *name, void **slot)
{
  if (!__atomic_load_n(slot, __ATOMIC_RELAXED))
    __atomic_store_n(slot, dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
  return __atomic_load_n(slot, __ATOMIC_RELAXED);
}

static gboolean
is_ours(const void *code)
{
  extern const char start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
  extern const char data[] __asm__("__dso_handle") __attribute__((visibility("hidden")));

  return (const char *)code >= start && (const char *)code < data;
}

/* clang-format off */

/* Locks */

WRAP_VOID(g_mutex_lock, (GMutex *lock), (lock), , acquire(lock))
WRAP(gboolean, g_mutex_trylock, (GMutex *lock), (lock), , if (result) acquire(lock))
WRAP_VOID(g_mutex_unlock, (GMutex *lock), (lock), release(lock), )
WRAP_VOID(g_rec_mutex_lock, (GRecMutex *lock), (lock), , acquire(lock))
WRAP_VOID(g_rec_mutex_unlock, (GRecMutex *lock), (lock), release(lock), )
WRAP_VOID(g_cond_wait, (GCond *cond, GMutex *lock), (cond, lock), release(lock), acquire(lock))
WRAP(gboolean, g_cond_wait_until, (GCond *cond, GMutex *lock, gint64 end), (cond, lock, end),
     release(lock), acquire(lock))
WRAP(gboolean, g_once_init_enter, (volatile void *once), (once), , acquire((void *)once))
WRAP_VOID(g_once_init_leave, (volatile void *once, gsize value), (once, value),
          release((void *)once), )

/* Handing over */

WRAP_VOID(g_async_queue_push, (GAsyncQueue *queue, gpointer item), (queue, item), release(queue), )
WRAP(gpointer, g_async_queue_pop, (GAsyncQueue *queue), (queue), , acquire(queue))
WRAP(gpointer, g_async_queue_timeout_pop, (GAsyncQueue *queue, guint64 time), (queue, time), ,
     acquire(queue))
WRAP_VOID(g_cancellable_cancel, (GCancellable *self), (self), if (self) release(self), )
WRAP(gboolean, g_cancellable_is_cancelled, (GCancellable *self), (self), ,
     if (result) acquire(self))

/* References: whoever drops the last sees what the others did before they dropped theirs. */

WRAP(gboolean, g_atomic_ref_count_dec, (gatomicrefcount *count), (count), release(count),
     if (result) acquire(count))
WRAP_VOID(g_object_unref, (gpointer object), (object), release(object); acquire(object), )
WRAP_VOID(g_bytes_unref, (GBytes *bytes), (bytes), if (bytes) { release(bytes); acquire(bytes); }, )
WRAP_VOID(g_ptr_array_unref, (GPtrArray *array), (array), release(array); acquire(array), )
WRAP_VOID(g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear), (box, clear),
          release(box); acquire(box), )

/* A container's memory is touched only inside GLib, so Drawscope's calls count as its accesses. */

#define READS(container) if (is_ours(__builtin_return_address(0))) note_read(container)
#define WRITES(container) if (is_ours(__builtin_return_address(0))) note_write(container)

WRAP(gpointer, g_hash_table_lookup, (GHashTable *table, gconstpointer key), (table, key),
     READS(table), )
WRAP(gboolean, g_hash_table_contains, (GHashTable *table, gconstpointer key), (table, key),
     READS(table), )
WRAP_VOID(g_hash_table_iter_init, (GHashTableIter *iter, GHashTable *table), (iter, table),
          READS(table), )
WRAP(gboolean, g_hash_table_add, (GHashTable *table, gpointer key), (table, key), WRITES(table), )
WRAP(gboolean, g_hash_table_insert, (GHashTable *table, gpointer key, gpointer value),
     (table, key, value), WRITES(table), )
WRAP(gboolean, g_hash_table_replace, (GHashTable *table, gpointer key, gpointer value),
     (table, key, value), WRITES(table), )
WRAP(gboolean, g_hash_table_remove, (GHashTable *table, gconstpointer key), (table, key),
     WRITES(table), )
WRAP_VOID(g_hash_table_remove_all, (GHashTable *table), (table), WRITES(table), )
WRAP_VOID(g_ptr_array_add, (GPtrArray *array, gpointer item), (array, item), WRITES(&array->len), )
WRAP(GArray *, g_array_append_vals, (GArray *array, gconstpointer items, guint count),
     (array, items, count), WRITES(&array->len), )
WRAP_VOID(g_queue_push_tail, (GQueue *queue, gpointer item), (queue, item), WRITES(queue), )
WRAP(gpointer, g_queue_pop_head, (GQueue *queue), (queue), WRITES(queue), )

/* clang-format on */

/* Work that another thread runs */

typedef struct {
  GCallback function;
  gpointer data;
  GDestroyNotify destroy;
} Closure;

/* Stands for the lock of a main context. */
static char posted;

static Closure *
closure_new(GCallback function, gpointer data, GDestroyNotify destroy)
{
  Closure *closure = malloc(sizeof *closure);

  if (!closure)
    abort();
  *closure = (Closure){function, data, destroy};
  return closure;
}

static void
closure_free(gpointer data)
{
  Closure *closure = data;

  acquire(&posted);
  if (closure->destroy)
    closure->destroy(closure->data);
  free(closure);
}

static void
run_in_pool(gpointer item, gpointer data)
{
  const Closure *closure = data;

  acquire(item);
  ((GFunc)closure->function)(item, closure->data);
  release(closure);
}

/* GTask runs its threads through these too. */
GThreadPool *
g_thread_pool_new(GFunc function, gpointer data, gint threads, gboolean exclusive, GError **error)
{
  return REAL(g_thread_pool_new)(run_in_pool, closure_new(G_CALLBACK(function), data, NULL),
                                 threads, exclusive, error);
}

gboolean
g_thread_pool_push(GThreadPool *pool, gpointer item, GError **error)
{
  release(item);
  return REAL(g_thread_pool_push)(pool, item, error);
}

void
g_thread_pool_free(GThreadPool *pool, gboolean immediately, gboolean wait)
{
  Closure *closure = pool->user_data;

  REAL(g_thread_pool_free)(pool, immediately, wait);
  if (wait) {
    acquire(closure);
    free(closure);
  }
}

guint
g_source_attach(GSource *source, GMainContext *context)
{
  release(&posted);
  return REAL(g_source_attach)(source, context);
}

static gboolean
run_source(gpointer data)
{
  const Closure *closure = data;

  acquire(&posted);
  return ((GSourceFunc)closure->function)(closure->data);
}

guint
g_idle_add_full(gint priority, GSourceFunc function, gpointer data, GDestroyNotify destroy)
{
  Closure *closure = closure_new(G_CALLBACK(function), data, destroy);

  release(&posted);
  return REAL(g_idle_add_full)(priority, run_source, closure, closure_free);
}

static void
run_once(gpointer data)
{
  Closure *closure = data;

  acquire(&posted);
  ((GSourceOnceFunc)closure->function)(closure->data);
  free(closure);
}

guint
g_timeout_add_once(guint interval, GSourceOnceFunc function, gpointer data)
{
  Closure *closure = closure_new(G_CALLBACK(function), data, NULL);

  release(&posted);
  return REAL(g_timeout_add_once)(interval, run_once, closure);
}

static void
finish_task(GObject *source, GAsyncResult *task, gpointer data)
{
  Closure *closure = data;

  acquire(&posted);
  ((GAsyncReadyCallback)closure->function)(source, task, closure->data);
  free(closure);
}

GTask *
g_task_new(gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  if (!callback || !is_ours(callback))
    return REAL(g_task_new)(source, cancellable, callback, data);
  return REAL(g_task_new)(source, cancellable, finish_task,
                          closure_new(G_CALLBACK(callback), data, NULL));
}
