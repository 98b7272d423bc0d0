/* A row of buttons, one for each stage of the pipeline, which shows those in use and changed. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-pipeline.h"

G_BEGIN_DECLS

typedef enum {
  DS_STAGE_HIDDEN,
  DS_STAGE_UNUSED,
  DS_STAGE_USED,
  DS_STAGE_CHANGED,
  DS_STAGE_FAULTY,
} DsStageStatus;

/* Emits "chosen" (guint stage) when the user picks a stage. */
#define DS_TYPE_STAGE_STRIP (ds_stage_strip_get_type())
G_DECLARE_FINAL_TYPE(DsStageStrip, ds_stage_strip, DS, STAGE_STRIP, GtkBox)

/* The stage whose button and page stand for `stage`: the two of tessellation share one. */
DsStage ds_stage_get_page(DsStage stage);
const char *ds_stage_get_page_title(DsStage stage);

void ds_stage_strip_set_status(DsStageStrip *self, DsStage stage, DsStageStatus status);

/* Presses the button of `stage` or, if that is hidden, the first that is not. Returns which. */
DsStage ds_stage_strip_select(DsStageStrip *self, DsStage stage);

G_END_DECLS
