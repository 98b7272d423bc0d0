/* Answers "Why can't I see this draw?" from recorded evidence. */
#pragma once

#include "model/ds-pipeline.h"

G_BEGIN_DECLS

typedef enum {
  DS_VISIBILITY_VISIBLE,
  DS_VISIBILITY_INVISIBLE,
  DS_VISIBILITY_UNKNOWN, /* too little was recorded */
} DsVisibility;

typedef struct {
  const char *id;    /* such as "depth-failed"; docs/analyses.md has them all */
  const char *title; /* translated: "Failed the depth test" */
  char *detail;      /* the evidence for it, in a sentence or two */
  gboolean certain;  /* false: the evidence allows it, but allows others too */
  DsStage stage;     /* where to look */
  guint event;       /* another event that is involved, such as the one that overwrote it; or 0 */
} DsCause;

typedef struct {
  guint event;
  DsVisibility visibility;
  char *summary;       /* one sentence */
  GArray *causes;      /* DsCause: the certain ones first, then in pipeline order */
  GPtrArray *evidence; /* sentences, each a measured fact */
} DsVerdict;

/* Fails with DS_ERROR_NOT_FOUND if the event is not a draw. Blocks. */
DsVerdict *ds_verdict_new(DsCapture *capture, guint event, GCancellable *cancellable,
                          GError **error);
void ds_verdict_free(DsVerdict *self);

/* "visible", "invisible" or "unknown". */
const char *ds_visibility_to_string(DsVisibility visibility);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsVerdict, ds_verdict_free)

G_END_DECLS
