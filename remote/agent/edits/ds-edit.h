/* One live edit, and what the files of edits/ share. The capture lock guards all of it. */
#pragma once

#include "model/codec/ds-edit-table.h"
#include "remote/agent/ds-hooks.h"
#include "remote/agent/edits/ds-landmarks.h"
#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/variants/ds-uniform.h"
#include "remote/agent/variants/ds-variant.h"

#define DS_MAX_BLENDED_BUFFERS 16
#define DS_EDITED_ROLES (DS_DRAW_ROLES | DS_ROLE_BIT(DISPATCH))

/* What a constant's override displaced in one program. */
typedef struct {
  DsObject *program;
  DsUniformAccess access;
  GLint location; /* below 0 for a member of a block */
  DsUniformValue value;
  GLuint point, buffer, copy;
  GLint64 offset, size;
} DsDisplaced;

typedef struct DsEdit {
  struct DsEdit *next;
  unsigned id;
  DsEditKind kind;
  uint64_t frame;
  unsigned event;
  bool whole_program; /* it applies to every draw with the programs of this one */
  DsDrawFinder finder;
  char name[DS_MAX_NAME]; /* of a stage, a constant or a setting */
  const char *problem;    /* why it no longer takes effect */

  DsStage stage;
  int piece;
  char *source, *unset_uniforms;
  bool feeds_back;

  double numbers[16];
  size_t n_numbers;

  DsSetting setting;
  const DsSettingChoice *choice;

  /* During a draw: */
  bool touches;
  struct DsEdit *undo_next;
  DsDisplaced displaced[DS_N_STAGES];
  size_t n_displaced;
  GLuint saved[DS_MAX_BLENDED_BUFFERS];
} DsEdit;

/* Why a request was refused. `reason` is NULL if it was not. */
typedef struct {
  const char *reason;
  const DsEdit *edit;
  DsBuffer log;
} DsRefusal;

/* ds-edit.c. The first returns NULL for a description that makes no sense. */
DsEdit *ds_edit_parse(const DsNode *description);
void ds_edit_free_all(DsEdit *first);
void ds_edit_write(DsBuffer *out, const char *name, const DsEdit *edit);
bool ds_edit_replaces(const DsEdit *edit, const DsEdit *older);

/* The program that ran a stage of the edit's draw, if it lives and this context can see it. */
DsObject *ds_edit_program(const DsEdit *edit, DsStage stage);

/* ds-edit-shader.c. The second makes sure that `edit` and those after it link with the active. */
DsVariant *ds_edit_variant(DsObject *program);
void ds_edit_try_shader(DsEdit *edit, DsEdit *request, DsRefusal *refusal);
void ds_edit_forget_variant(const DsEdit *edit);

/* ds-edit-constant.c and ds-edit-state.c: within the guard. A check returns why not, or NULL. */
const char *ds_edit_check_constant(const DsEdit *edit);
bool ds_edit_set_constant(DsEdit *edit, bool compute);
void ds_edit_restore_constant(DsEdit *edit);
const char *ds_edit_check_state(const DsEdit *edit);
void ds_edit_set_state(DsEdit *edit);
void ds_edit_restore_state(const DsEdit *edit);

/* ds-edit-draws.c */
void ds_edit_set_hook(bool wanted);
size_t ds_edit_begin_variants(const DsLandmark *landmark, DsRole role,
                              DsVariantUse uses[DS_N_STAGES]);
void ds_edit_end_variants(DsVariantUse *uses, size_t count);
bool ds_edit_is_drawing(void);

/* ds-edit-feedback.c. Feedback is held while any that an edited shader began goes on, and owed to a
 * draw if the program believes that the bound object is recording. */
void ds_feedback_intercept(DsHooked *hooked);
bool ds_feedback_is_held(void);
bool ds_feedback_is_owed(void);

/* ds-edits.c. The edits in effect, oldest first. Once their host has gone none is active, but they
 * stay linked until the frame ends. */
DsEdit *ds_edits_active(void);
DsEdit *ds_edits_linked(void);
void ds_edits_try_waiting(void);
