/* Edited shaders, which run in a variant of their program. */
#include "remote/agent/edits/ds-edit.h"
#include "remote/agent/track/ds-track.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SOURCES 32

typedef struct {
  DsVariantSource items[MAX_SOURCES];
  size_t count;
} Sources;

static const char *const failures[] = {
    [DS_VARIANT_NO_SOURCE] = N_("The program was loaded as a binary, so it cannot be linked again. "
                                "Launch it with program binaries refused."),
    [DS_VARIANT_COMPILE_FAILED] = N_("The shader does not compile."),
    [DS_VARIANT_LINK_FAILED] = N_("The program does not link."),
};

static bool
is_shader_of(const DsEdit *edit, const DsObject *program)
{
  return edit->kind == DS_EDIT_SHADER &&
         edit->finder.landmark.programs.serials[edit->stage] == program->serial;
}

/* A later edit of a shader takes the place of an earlier one. */
static void
add_source(Sources *sources, const DsEdit *edit)
{
  size_t at = 0;
  while (at < sources->count &&
         (sources->items[at].stage != edit->stage || sources->items[at].piece != edit->piece))
    at++;
  if (at == MAX_SOURCES)
    return;
  sources->items[at] = (DsVariantSource){edit->stage, edit->piece, edit->source};
  sources->count = DS_MAX(sources->count, at + 1);
}

static void
add_sources(Sources *sources, const DsEdit *first, const DsObject *program)
{
  for (const DsEdit *edit = first; edit; edit = edit->next)
    if (is_shader_of(edit, program))
      add_source(sources, edit);
}

DsVariant *
ds_edit_variant(DsObject *program)
{
  Sources sources;
  sources.count = 0;
  add_sources(&sources, ds_edits_linked(), program);
  if (!sources.count)
    return NULL;
  DsVariant *variant = ds_variant_find(program, DS_VARIANT_EDIT);
  if (variant)
    return variant;

  variant = ds_variant_build(program, DS_VARIANT_EDIT, sources.items, sources.count);
  for (DsEdit *edit = ds_edits_linked(); variant && edit; edit = edit->next)
    if (is_shader_of(edit, program))
      edit->problem = failures[ds_variant_status(variant)];
  return variant;
}

static const char *
check_piece(const DsEdit *edit, const DsObject *program)
{
  DsShaderPiece piece;
  int count = 0;
  if (!program)
    return N_("The draw has no GLSL shader of that stage.");
  if (program->program.from_binary)
    return failures[DS_VARIANT_NO_SOURCE];
  for (size_t at = 0; ds_next_piece(&program->program.pieces, &at, &piece);)
    count += piece.type == ds_stages[edit->stage].type;
  return edit->piece < count ? NULL : N_("The draw has no GLSL shader of that stage.");
}

/* The variant is left in place for the request's constants to be checked against. */
void
ds_edit_try_shader(DsEdit *edit, DsEdit *request, DsRefusal *refusal)
{
  DsObject *program = ds_edit_program(edit, edit->stage);
  Sources sources = {0};
  refusal->reason = check_piece(edit, program);
  if (refusal->reason || edit->unset_uniforms)
    return;

  add_sources(&sources, ds_edits_linked(), program);
  add_sources(&sources, request, program);
  DsVariant *variant = ds_variant_build(program, DS_VARIANT_EDIT, sources.items, sources.count);
  if (!variant) {
    refusal->reason = N_("The program ran out of memory.");
    return;
  }
  const char *log = ds_variant_log(variant);
  const DsVariantSource *culprit = ds_variant_culprit(variant);
  refusal->reason = failures[ds_variant_status(variant)];
  if (refusal->reason)
    ds_buffer_append(&refusal->log, log, strlen(log));

  for (DsEdit *other = edit; other; other = other->next) {
    if (!is_shader_of(other, program))
      continue;
    if (culprit && culprit->stage == other->stage && culprit->piece == other->piece)
      refusal->edit = other;
    other->unset_uniforms = strdup(ds_variant_own_uniforms(variant));
    other->feeds_back = HAS(FEEDBACK_OBJECTS) &&
                        (ds_program_int(program->name, GL_TRANSFORM_FEEDBACK_VARYINGS) > 0);
  }
}

void
ds_edit_forget_variant(const DsEdit *edit)
{
  const DsStagePrograms *programs = &edit->finder.landmark.programs;
  DsObject *program = edit->kind == DS_EDIT_SHADER ? programs->objects[edit->stage] : NULL;
  if (program && program->serial == programs->serials[edit->stage])
    ds_variant_drop(ds_variant_find(program, DS_VARIANT_EDIT));
}
