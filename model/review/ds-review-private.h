/* What the parts of DsReview share. */
#pragma once

#include "model/ds-dashboard.h"
#include "model/ds-worker.h"
#include "model/review/ds-review.h"

G_BEGIN_DECLS

struct _DsReview {
  GObject parent;

  DsSelection *selection; /* which owns this; NULL once it is gone */
  GSignalGroup *session_signals;
  DsWorker *reader;
  DsNotes *notes;
  GError *error;
  GPtrArray *capture_marks, *time_marks;
  char *current;
  char *author, *usual_author;

  DsAnchorKind subject;
  DsRect region;
  DsImageRef region_image;
  DsShaderLine line;
  char *constant;

  DsAnchor *destination, *arrival;
  GHashTable *served; /* the panels that have taken the arrival */
  gboolean awaits_run;
};

/* ds-review.c */
void ds_review_emit_changed(DsReview *self);

/* ds-review-places.c */
void ds_review_follow_places(DsReview *self);
void ds_review_forget_places(DsReview *self);

G_END_DECLS
