#include "db/ds-notifier.h"

#define INTERVAL_MS 50

static const char progress_signal[] = "capture-progress";
static const char failure_signal[] = "failed";

typedef struct {
  const char *signal;
  guint number;
  guint events;
  guint64 bytes;
} News;

struct _DsNotifier {
  GWeakRef session;
  GMutex lock;
  GArray *waiting; /* News; NULL unless a timeout is pending */
  GError *failure; /* set once */
};

DsNotifier *
ds_notifier_new(DsSession *session)
{
  DsNotifier *self = g_atomic_rc_box_new0(DsNotifier);
  g_weak_ref_init(&self->session, session);
  g_mutex_init(&self->lock);
  return self;
}

static void
clear(gpointer data)
{
  DsNotifier *self = data;
  g_weak_ref_clear(&self->session);
  g_mutex_clear(&self->lock);
  g_clear_error(&self->failure);
}

void
ds_notifier_unref(DsNotifier *self)
{
  g_atomic_rc_box_release_full(self, clear);
}

static void
emit_waiting(gpointer data)
{
  DsNotifier *self = data;
  g_autoptr(DsSession) session = g_weak_ref_get(&self->session);

  g_mutex_lock(&self->lock);
  g_autoptr(GArray) waiting = g_steal_pointer(&self->waiting);
  g_mutex_unlock(&self->lock);

  for (guint i = 0; session && i < waiting->len; i++) {
    const News *news = &g_array_index(waiting, News, i);
    if (news->signal == progress_signal)
      g_signal_emit_by_name(session, news->signal, news->number, news->events, news->bytes);
    else if (news->signal == failure_signal)
      g_signal_emit_by_name(session, news->signal, self->failure);
    else
      g_signal_emit_by_name(session, news->signal, news->number);
  }
  ds_notifier_unref(self);
}

static void
post(DsNotifier *self, News news)
{
  g_mutex_lock(&self->lock);
  if (!self->waiting) {
    self->waiting = g_array_new(FALSE, FALSE, sizeof(News));
    g_timeout_add_once(INTERVAL_MS, emit_waiting, g_atomic_rc_box_acquire(self));
  }

  guint at = 0;
  for (; at < self->waiting->len; at++) {
    const News *earlier = &g_array_index(self->waiting, News, at);
    if (earlier->number == news.number && g_str_equal(earlier->signal, news.signal))
      break;
  }
  if (at == self->waiting->len)
    g_array_set_size(self->waiting, at + 1);
  g_array_index(self->waiting, News, at) = news;
  g_mutex_unlock(&self->lock);
}

void
ds_notifier_post(DsNotifier *self, const char *signal, guint number)
{
  post(self, (News){.signal = signal, .number = number});
}

void
ds_notifier_post_progress(DsNotifier *self, guint capture, guint events, guint64 bytes)
{
  post(self, (News){progress_signal, capture, events, bytes});
}

void
ds_notifier_post_failure(DsNotifier *self, const GError *error)
{
  g_assert(!self->failure);
  self->failure = g_error_copy(error);
  post(self, (News){.signal = failure_signal});
}
