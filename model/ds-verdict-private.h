/* The inquiry into one draw, shared by the files that weigh its evidence. */
#pragma once

#include "model/ds-draw-facts.h"
#include "model/ds-verdict.h"

/* In pipeline order. */
typedef enum {
  DS_CAUSE_SKIPPED,
  DS_CAUSE_GL_ERROR,
  DS_CAUSE_CONDITIONAL,
  DS_CAUSE_NO_VERTICES,
  DS_CAUSE_CLIPPED,
  DS_CAUSE_CULLED,
  DS_CAUSE_RASTERIZER_DISCARD,
  DS_CAUSE_SCISSORED,
  DS_CAUSE_DISCARDED,
  DS_CAUSE_STENCIL_FAILED,
  DS_CAUSE_DEPTH_FAILED,
  DS_CAUSE_BLENDED_AWAY,
  DS_CAUSE_MASKED,
  DS_CAUSE_NO_CHANGE,
  DS_CAUSE_OVERWRITTEN,
  DS_CAUSE_TARGET_UNUSED,
} DsCauseKind;

typedef struct {
  DsCapture *capture;
  const DsEvent *event;
  DsValue *state; /* a missing node if it was not recorded */
  GCancellable *cancellable;
  DsVerdict *verdict;
} DsInquiry;

/* Returns the cause, which lasts until the next is added. */
DsCause *ds_inquiry_add_cause(DsInquiry *self, DsCauseKind kind, gboolean certain,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);
void ds_inquiry_add_evidence(DsInquiry *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds the causes that could have stopped every fragment before it was written. Unless
 * `none_passed`, it adds only those that are proved. */
void ds_inquiry_find_rejections(DsInquiry *self, gboolean none_passed);

/* Adds that cause if nothing that matters reads what the draw writes. */
gboolean ds_inquiry_check_unused(DsInquiry *self);

/* Follows the pixels that the draw changed in one output until something reads them. Returns their
 * visibility, and if `explain`, adds the cause and the evidence. */
DsVisibility ds_inquiry_follow_pixels(DsInquiry *self, const DsOutput *output, gboolean explain);
