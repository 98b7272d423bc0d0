/* A run's counters for other tools: CSV, JSON, or a trace in the format that Perfetto opens. */
#pragma once

#include <json-glib/json-glib.h>

#include "model/ds-counter-rows.h"

G_BEGIN_DECLS

typedef enum {
  DS_EXPORT_CSV,
  DS_EXPORT_JSON,
  DS_EXPORT_TRACE
} DsExportFormat;

/* In the order of DsExportFormat, and then NULL. */
extern const char *const ds_export_format_names[];

/* A trace also has the run's captures, notes and log. Blocks. */
gboolean ds_run_export(DsSession *session, const DsCounterRows *rows, DsExportFormat format,
                       GOutputStream *stream, GError **error);

/* Every counter that was measured in run `number` (0: the main one). A failure leaves the file as
 * it was.
 */
gboolean ds_run_export_to_file(DsSession *session, guint number, DsExportFormat format,
                               const char *path, GError **error);

/* Adds the members that describe a counter to the open object. */
void ds_counter_info_build_json(const DsCounterInfo *counter, JsonBuilder *json);

G_END_DECLS
