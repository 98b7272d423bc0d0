/* A copy of one of the program's linked programs with some shaders replaced, which stands in for it
 * during a draw.
 *
 * The original is never changed, so the program's calls and queries go on meaning what they did.
 * Attribute, output and feedback bindings are copied when the variant is linked; uniforms, block
 * bindings and subroutines follow before each draw. A variant can itself have variants. */
#pragma once

#include "remote/agent/state/ds-state.h"

/* A program has at most one variant of each kind. The kinds up to DS_N_VARIANT_KINDS that follow
 * DS_VARIANT_EXPERIMENT are the experiments' too. */
enum {
  DS_VARIANT_EDIT,
  DS_VARIANT_EXPERIMENT
};

#define DS_WHOLE_STAGE (-1)

typedef struct {
  DsStage stage;
  int piece; /* which of the stage's shader objects it replaces, or DS_WHOLE_STAGE */
  const char *source;
} DsVariantSource;

typedef enum {
  DS_VARIANT_READY,
  DS_VARIANT_NO_SOURCE, /* a shader that it keeps was given to GL as a binary */
  DS_VARIANT_COMPILE_FAILED,
  DS_VARIANT_LINK_FAILED,
} DsVariantStatus;

typedef struct DsVariant DsVariant;

/* What ds_variant_end() has to put back. */
typedef struct {
  DsVariant *variant; /* NULL if it did not begin */
  DsObject *tracked;
  GLuint pipeline, keeper;
  GLbitfield stage_bits;
} DsVariantUse;

/* The program that runs a stage now, be it in use or in the bound pipeline. NULL for none. */
DsObject *ds_stage_program(DsStage stage);

/* Whether transform feedback is recording, during which GL allows no change of program. */
bool ds_is_feeding_back(void);

/* NULL if there is none, or if it was dropped or the program was linked again since. */
DsVariant *ds_variant_find(DsObject *program, unsigned kind);

/* Compiles and links, where ds_can_inspect() holds. One that fails is kept too, so that it is not
 * tried again at every draw. NULL without memory. Pointers to variants last until the frame ends.
 */
DsVariant *ds_variant_build(DsObject *program, unsigned kind, const DsVariantSource *sources,
                            size_t count);

DsVariantStatus ds_variant_status(const DsVariant *variant);
GLuint ds_variant_name(const DsVariant *variant);

/* Why it failed, in the words of the compiler or the linker. */
const char *ds_variant_log(const DsVariant *variant);

/* The stage and piece of the first shader that did not compile, or NULL. */
const DsVariantSource *ds_variant_culprit(const DsVariant *variant);

/* Its uniforms that the original lacks or gives another type, separated by spaces. */
const char *ds_variant_own_uniforms(const DsVariant *variant);

/* Around a call with this role, while the variant's original is the one in use or in the bound
 * pipeline. False, with nothing changed, if `variant` is NULL or failed, or if GL allows no change
 * of program now. Neither raises a GL error, and the second may follow a false. */
bool ds_variant_begin(DsVariant *variant, DsRole role, DsVariantUse *use);
void ds_variant_end(DsVariantUse *use);

/* From any thread. Its GL objects are deleted as a frame ends. */
void ds_variant_drop(DsVariant *variant);

/* At the end of a frame. */
void ds_variants_collect(void);
