/* What an agent or a host has reported about a run, by topic: see REPORT in docs/records.md. */
#pragma once

#include "model/ds-value.h"

G_BEGIN_DECLS

typedef struct {
  gint64 id; /* grows with each report of the session */
  guint run;
  guint capture; /* the one that it belongs to, or 0 */
  guint64 frame;
  double time; /* seconds from the start of the run */
  DsValue *record;
} DsReport;

void ds_report_free(DsReport *self);

/* Opens the group of a CONTROL command or a REPORT record, and returns its mark. */
size_t ds_topic_begin(DsBuffer *out, const char *topic);

/* Closes it, and empties the buffer into the result. */
GBytes *ds_topic_end(DsBuffer *out, size_t mark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsReport, ds_report_free)

G_END_DECLS
