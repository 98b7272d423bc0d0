/* Appending what a target sends to a session. */
#pragma once

#include <gio/gio.h>

#include "model/codec/ds-record.h"

G_BEGIN_DECLS

/* Every function may be called from any thread, but those of one run from one thread at a time,
 * ds_recorder_log() excepted. What is appended can be read at once, and is on disk within
 * a second. */
#define DS_TYPE_RECORDER (ds_recorder_get_type())
G_DECLARE_INTERFACE(DsRecorder, ds_recorder, DS, RECORDER, GObject)

struct _DsRecorderInterface {
  GTypeInterface parent;

  guint (*begin_run)(DsRecorder *self, const char *target, GError **error);
  gboolean (*append)(DsRecorder *self, guint run, DsRecordType type, const void *payload,
                     gsize size, GError **error);
  void (*log)(DsRecorder *self, guint run, const char *level, const char *source, const char *text);
  gboolean (*report)(DsRecorder *self, guint run, guint capture, GBytes *record, GError **error);
  gboolean (*end_run)(DsRecorder *self, guint run, const char *ending, GError **error);
};

/* Returns the number of the new run, or 0. */
guint ds_recorder_begin_run(DsRecorder *self, const char *target, GError **error);

/* Stores one record of docs/records.md. The payload is untrusted: DS_ERROR_DAMAGED if it is
 * malformed or out of place. A type that is not known is skipped. */
gboolean ds_recorder_append(DsRecorder *self, guint run, DsRecordType type, const void *payload,
                            gsize size, GError **error);

/* Adds a line that did not come from the agent, also to a run that has ended. See DsLogLine. */
void ds_recorder_log(DsRecorder *self, guint run, const char *level, const char *source,
                     const char *text);

/* Adds a report of the host's own, made with ds_topic_begin(), also to a run that has ended.
 * `capture` is the number of the capture that it belongs to, or 0. */
gboolean ds_recorder_report(DsRecorder *self, guint run, guint capture, GBytes *record,
                            GError **error);

/* A capture still in progress is kept as incomplete. See DsRunInfo for `ending`. */
gboolean ds_recorder_end_run(DsRecorder *self, guint run, const char *ending, GError **error);

G_END_DECLS
