/* Runs one kind of request off the main thread, a newer request superseding an older one. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

/* One request runs at a time and at most one waits, so `work` may use an object that is not thread
 * safe. The running request is finished and delivered even if a newer one waits: while a key is
 * held, the display keeps moving, and it always ends on the newest. */
typedef struct _DsWorker DsWorker;

/* Runs on another thread, and must touch only `request`. Returns NULL with `error` set to fail. */
typedef gpointer (*DsWorkFunc)(gpointer request, GCancellable *cancellable, GError **error);
/* Runs on the thread that submitted. All is borrowed: take a reference to `result`, or steal it
 * with ds_worker_steal_result(). */
typedef void (*DsWorkDoneFunc)(gpointer owner, gpointer request, gpointer result,
                               const GError *error);

DsWorker *ds_worker_new(DsWorkFunc work, DsWorkDoneFunc done, gpointer owner,
                        GDestroyNotify free_request, GDestroyNotify free_result);
/* `done` is never called again. Does not wait for the running request. */
void ds_worker_free(DsWorker *self);

/* Takes `request`. */
void ds_worker_submit(DsWorker *self, gpointer request);
/* The same after a delay, for news that comes too often to follow. A newer request of either kind
 * takes its place, and does not put the time off. For the main thread only. */
void ds_worker_submit_later(DsWorker *self, gpointer request, guint milliseconds);
/* Nothing submitted so far is delivered. Use it when a late result would be wrong, or the running
 * request is slow and no longer wanted. */
void ds_worker_cancel(DsWorker *self);
/* Whether a request runs or waits. Inside `done`: whether a newer one is on its way. */
gboolean ds_worker_is_busy(DsWorker *self);
/* Only inside `done`: hands the result over to the caller. */
gpointer ds_worker_steal_result(DsWorker *self);

/* The commonest request. */
typedef struct {
  DsCapture *capture;
  guint event;
} DsEventRequest;

DsEventRequest *ds_event_request_new(DsCapture *capture, guint event);
void ds_event_request_free(gpointer request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsWorker, ds_worker_free)

G_END_DECLS
