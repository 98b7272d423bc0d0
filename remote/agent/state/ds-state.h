/* Reads the state going into an event. docs/records.md describes the tree that results. */
#pragma once

#include "remote/agent/capture/ds-snapshot.h"

typedef enum {
  DS_STAGE_VERTEX,
  DS_STAGE_TESS_CONTROL,
  DS_STAGE_TESS_EVALUATION,
  DS_STAGE_GEOMETRY,
  DS_STAGE_FRAGMENT,
  DS_STAGE_COMPUTE,
  DS_N_STAGES
} DsStage;

typedef struct DsReflection DsReflection;

/* The programs that an event runs. */
typedef struct {
  GLuint program, pipeline;
  DsReflection *stages[DS_N_STAGES]; /* NULL where there is no GLSL */
  DsReflection *distinct[DS_N_STAGES];
  size_t n_distinct;
  char *assembly[DS_N_STAGES]; /* the source of an enabled ARB program */
} DsPrograms;

/* ds-state.c. These run within the guard: the first two before the call, and the third after. */
void ds_state_find_outputs(DsSnapshot *snapshot, const DsCall *call);
void ds_state_write(DsSnapshot *snapshot, const DsCall *call);
void ds_state_write_after(DsSnapshot *snapshot, const DsCall *call);
void ds_state_clear(void);

/* ds-state-framebuffer.c */
void ds_framebuffer_find_outputs(DsSnapshot *snapshot, const DsCall *call);
void ds_framebuffer_find_sources(DsSnapshot *snapshot, const DsCall *call);
void ds_framebuffer_write(DsSnapshot *snapshot, const DsCall *call);
void ds_framebuffer_write_targets(DsBuffer *out);

/* ds-state-transfers.c */
void ds_transfer_find_outputs(DsSnapshot *snapshot, const DsCall *call);
void ds_transfer_find_sources(DsSnapshot *snapshot, const DsCall *call);

/* ds-state-table.c: the plain values of one group, written into the open group of that name. */
void ds_table_write(DsBuffer *out, const char *group);

/* ds-state-fixed.c */
void ds_fixed_write_vertex(DsBuffer *out, bool all_lights);
void ds_fixed_write_environment(DsBuffer *out);

/* ds-state-programs.c */
void ds_programs_find(DsPrograms *programs, bool compute);
void ds_programs_clear(DsPrograms *programs);
void ds_programs_write(DsSnapshot *snapshot, const DsPrograms *programs);
void ds_programs_write_stages(DsBuffer *out, const DsPrograms *programs, const DsCall *call);
void ds_write_stage_names(DsBuffer *out, unsigned stages);

/* ds-state-constants.c */
void ds_constants_write(DsSnapshot *snapshot, const DsPrograms *programs);
void ds_storage_write(DsSnapshot *snapshot, const DsPrograms *programs);
void ds_feedback_write(DsSnapshot *snapshot, const DsPrograms *programs);

/* ds-state-textures.c */
void ds_textures_write(DsSnapshot *snapshot, const DsPrograms *programs);
void ds_images_write(DsSnapshot *snapshot, const DsPrograms *programs);

/* ds-immediate.c */
void ds_immediate_begin(void);
void ds_immediate_add(const DsCall *call);
void ds_immediate_write(DsSnapshot *snapshot, const DsPrograms *programs);
void ds_immediate_write_rect(DsSnapshot *snapshot, const DsPrograms *programs, const DsCall *call);
void ds_immediate_clear(void);
