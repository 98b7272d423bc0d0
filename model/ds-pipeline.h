/* The stages that an event uses, and how its state differs from an earlier event's. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef enum {
  DS_STAGE_VERTEX_INPUT,
  DS_STAGE_VERTEX,
  DS_STAGE_TESS_CONTROL,
  DS_STAGE_TESS_EVALUATION,
  DS_STAGE_GEOMETRY,
  DS_STAGE_STREAM_OUTPUT,
  DS_STAGE_RASTERIZER,
  DS_STAGE_FRAGMENT,
  DS_STAGE_RASTER_OPERATIONS,
  DS_STAGE_COMPUTE,
  DS_N_STAGES
} DsStage;

#define DS_ALL_STAGES ((1U << DS_N_STAGES) - 1)

/* As the state spells it, such as "tess_control"; and translated, for people. */
const char *ds_stage_get_id(DsStage stage);
const char *ds_stage_get_title(DsStage stage);
/* DS_N_STAGES if there is none of that name. */
DsStage ds_stage_from_id(const char *id);

/* 1 << DsStage for each stage that the event runs. */
guint ds_pipeline_get_stages(const DsEvent *event, DsValue *state);
/* The stages that an entry of the state lists in its `stages`; all of them if it does not say. */
guint ds_pipeline_get_entry_stages(DsValue *entry);
/* The stage's entry in `shaders`, or NULL. */
DsValue *ds_pipeline_get_shader(DsValue *state, DsStage stage);

typedef struct {
  /* Such as "rasterizer.viewport". An entry of a list goes by what identifies it:
   * "textures[2].parameters.wrap_s" by unit, "constants[Lights].members[u_color].value". */
  char *path;
  DsValue *before, *after; /* NULL where it is absent */
} DsStateChange;

/* The differences between two state trees. */
typedef struct _DsStateDiff DsStateDiff;

/* With `before` NULL, nothing counts as changed. */
DsStateDiff *ds_state_diff_new(DsValue *before, DsValue *after);
/* Against the previous event of the same kind. Blocks. */
DsStateDiff *ds_state_diff_new_for_event(DsCapture *capture, guint event, GError **error);
void ds_state_diff_free(DsStateDiff *self);

/* The later state, whose nodes the two functions below take. */
DsValue *ds_state_diff_get_state(DsStateDiff *self);
/* Whether `node`, or anything inside it, is changed or new. */
gboolean ds_state_diff_is_changed(DsStateDiff *self, DsValue *node);
/* What a changed `node` was before; NULL if it is new or unchanged. */
DsValue *ds_state_diff_get_previous(DsStateDiff *self, DsValue *node);
/* The event compared with, or 0. */
guint ds_state_diff_get_previous_event(DsStateDiff *self);
/* Every DsStateChange; borrowed. */
GArray *ds_state_diff_get_changes(DsStateDiff *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsStateDiff, ds_state_diff_free)

G_END_DECLS
