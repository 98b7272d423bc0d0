/* What the files of variants/ share. */
#pragma once

#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/variants/ds-uniform.h"
#include "remote/agent/variants/ds-variant.h"

#include <stdatomic.h>

/* A function that only variants call. The context must have it. */
#define DS_PROC(name) ((DsProc_##name)ds_thread.context->system->resolve("gl" #name))

struct DsVariant {
  DsVariant *next;
  DsNamespace *names;
  const DsContext *user; /* the last to ask for it */
  unsigned kind;
  atomic_bool dropped;

  DsObject *original, *object;
  GLuint original_name, name;
  DsVariantStatus status;
  DsVariantSource culprit;
  DsBuffer log, own_uniforms;

  DsBuffer uniforms, blocks, subroutines;
  bool is_synchronised; /* it has been once */
  DsProc_UseProgramStages use_stages;
  DsProc_UniformBlockBinding bind_block;
  DsProc_ShaderStorageBlockBinding bind_storage;
  DsProc_GetUniformSubroutineuiv get_subroutine;
  DsProc_UniformSubroutinesuiv set_subroutines;
};

/* ds-variant-link.c: within the guard. Sets `name`, `status` and `log`. */
void ds_variant_link(DsVariant *variant, const DsReflection *original,
                     const DsVariantSource *sources, size_t count);

/* ds-variant-uniforms.c: the first within the guard, and the second with the variant in use. */
void ds_variant_match(DsVariant *variant, const DsReflection *from, const DsReflection *to);
void ds_variant_synchronise(DsVariant *variant);

/* GL forgets the choice of subroutines whenever the program changes. These take the stages that the
 * variant stands in for. */
void ds_variant_save_subroutines(DsVariant *variant, GLbitfield stage_bits);
void ds_variant_set_subroutines(const DsVariant *variant, GLbitfield stage_bits, bool original);
