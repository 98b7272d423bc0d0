/* What is wrong or wasteful in a frame, most pressing first. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef enum {
  DS_SEVERITY_HINT,
  DS_SEVERITY_WARNING,
  DS_SEVERITY_ERROR,
} DsSeverity;

typedef struct {
  const char *id;    /* such as "tiny-batches"; docs/analyses.md has them all */
  const char *title; /* translated: "Tiny batches" */
  DsSeverity severity;
  char *message;      /* what was found, with figures */
  const char *remedy; /* what to do about it */
  GArray *events;     /* guint, in order */
  GArray *calls;      /* guint, in order; may be empty */
  GArray *resources;  /* guint64; may be empty */
} DsAdvice;

/* Returns DsAdvice, at most one for each id. Blocks. */
GPtrArray *ds_advice_list(DsCapture *capture, GCancellable *cancellable, GError **error);

/* "hint", "warning" or "error". */
const char *ds_severity_to_string(DsSeverity severity);

G_END_DECLS
