/* Choosing among the lines of a log, and folding those that repeat. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

typedef enum {
  DS_LOG_INFO,
  DS_LOG_WARNING,
  DS_LOG_ERROR
} DsLogSeverity;

/* Of a DsLogLine's `level`. */
DsLogSeverity ds_severity_of(const char *level);

/* All zeroes lets everything through. */
typedef struct {
  GRegex *text;
  DsLogSeverity least;
  const char *const *sources; /* borrowed; NULL for any */
} DsLogFilter;

/* Looks for `text` in any case: as it is, or as a regular expression. NULL or "" finds all. On
 * failure the filter stays as it was. */
gboolean ds_log_filter_set_text(DsLogFilter *self, const char *text, gboolean is_pattern,
                                GError **error);
gboolean ds_log_filter_matches(const DsLogFilter *self, const DsLogLine *line);
void ds_log_filter_clear(DsLogFilter *self);

/* If `next` says the same as `line`, counts it there and moves `line` to its time. Else false. */
gboolean ds_log_line_fold(DsLogLine *line, const DsLogLine *next);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsLogFilter, ds_log_filter_clear)

G_END_DECLS
