/* Gathers a live session's news from any thread, and emits it in the main context. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

typedef struct _DsNotifier DsNotifier;

/* Does not keep the session alive. */
DsNotifier *ds_notifier_new(DsSession *session);
void ds_notifier_unref(DsNotifier *self);

/* `signal` is a literal. News that is already waiting is not repeated. */
void ds_notifier_post(DsNotifier *self, const char *signal, guint number);
void ds_notifier_post_progress(DsNotifier *self, guint capture, guint events, guint64 bytes);
void ds_notifier_post_failure(DsNotifier *self, const GError *error);

G_END_DECLS
