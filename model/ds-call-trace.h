/* Every call of a captured frame, with errors and redundant calls flagged. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

#define DS_MAX_CALLS 20000000U

typedef struct {
  guint number; /* from 1 */
  const char *name;
  const char *error; /* the GL error that it raised, or NULL */
  guint event;       /* the event that it is or leads up to; 0 after the last */
  guint redundant;   /* the earlier call that had already set the same state, or 0 */
  guint context, thread;
} DsCall;

/* Reference counted and immutable. Nothing but ds_call_trace_read() blocks. */
typedef struct _DsCallTrace DsCallTrace;

DsCallTrace *ds_call_trace_read(DsCapture *capture, GCancellable *cancellable, GError **error);
DsCallTrace *ds_call_trace_ref(DsCallTrace *self);
void ds_call_trace_unref(DsCallTrace *self);

guint ds_call_trace_get_n_calls(DsCallTrace *self);
/* NULL for a number that does not exist. */
const DsCall *ds_call_trace_get_call(DsCallTrace *self, guint number);
/* What follows the name, such as "(target = GL_TEXTURE_2D, texture = 4)" or "() = GL_NO_ERROR". */
char *ds_call_trace_format_arguments(DsCallTrace *self, guint number);

typedef enum {
  DS_CALLS_ALL = 0,
  DS_CALLS_ERRORS = 1 << 0,
  DS_CALLS_REDUNDANT = 1 << 1,
} DsCallFilter;

/* The numbers (guint) of the calls that belong to `event` (0: any), have one of `flags`, and hold
 * `text` (NULL: any) in their name or arguments, in any letter case. */
GArray *ds_call_trace_filter(DsCallTrace *self, guint event, DsCallFilter flags, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsCallTrace, ds_call_trace_unref)

G_END_DECLS
