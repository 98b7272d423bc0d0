/* Choosing among the lines of a log, and folding those that repeat. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

typedef enum {
  DS_SEVERITY_INFO,
  DS_SEVERITY_WARNING,
  DS_SEVERITY_ERROR
} DsSeverity;

/* Of a DsLogLine's `level`. */
DsSeverity ds_severity_of(const char *level);

/* All zeroes lets everything through. */
typedef struct {
  GRegex *text;
  DsSeverity least;
  const char *const *sources; /* borrowed; NULL for any */
} DsLogFilter;

/* Looks for `text` in any case: as it is, or as a regular expression. NULL or "" finds all. On
 * failure the filter stays as it was. */
gboolean ds_log_filter_set_text(DsLogFilter *self, const char *text, gboolean is_pattern,
                                GError **error);
gboolean ds_log_filter_matches(const DsLogFilter *self, const DsLogLine *line);
void ds_log_filter_clear(DsLogFilter *self);

/* If `next` says the same as `line`, counts it there, moves `line` to its time, and returns TRUE.
 */
gboolean ds_log_line_fold(DsLogLine *line, const DsLogLine *next);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsLogFilter, ds_log_filter_clear)

G_END_DECLS
