/* Keeps a variant's uniforms, block bindings and subroutines in step with those of its original. */
#include "remote/agent/track/ds-track.h"
#include "remote/agent/variants/ds-variant-private.h"

#include <string.h>

#define MAX_SUBROUTINES 256

/* One for each element of an array. */
typedef struct {
  DsUniformAccess access;
  GLint from, to;
  int elements; /* from this one to the end of the array */
  GLint limit;  /* of a sampler's unit, past which it holds a bindless handle */
} Uniform;

typedef struct {
  bool is_storage;
  GLuint from, to;
  GLint binding;
} Block;

/* Of one stage. The uniforms are by location, and the functions by index. */
typedef struct {
  DsStage stage;
  GLint n_from, n_to;
  GLuint chosen[MAX_SUBROUTINES];
  GLint source_of[MAX_SUBROUTINES];
  GLuint function_for[MAX_SUBROUTINES];
} Subroutines;

static const DsVariable *
find_twin(const DsReflection *reflection, const DsVariable *uniform)
{
  for (int i = 0; i < reflection->n_uniforms; i++)
    if (reflection->uniforms[i].locations &&
        strcmp(reflection->uniforms[i].name, uniform->name) == 0 &&
        strcmp(reflection->uniforms[i].type.name, uniform->type.name) == 0)
      return &reflection->uniforms[i];
  return NULL;
}

static void
match_uniform(DsVariant *variant, const DsReflection *from, const DsVariable *uniform)
{
  const DsVariable *twin = find_twin(from, uniform);
  if (!twin) {
    if (variant->own_uniforms.length)
      ds_buffer_append(&variant->own_uniforms, " ", 1);
    ds_buffer_append(&variant->own_uniforms, uniform->name, strlen(uniform->name));
    return;
  }
  Uniform row = {.access = ds_uniform_access(&uniform->type)};
  int count = row.access.set ? DS_MIN(uniform->count, twin->count) : 0;
  if (uniform->type.target)
    row.limit = ds_get_int(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
  for (int i = 0; i < count; i++) {
    row.from = twin->locations[i];
    row.to = uniform->locations[i];
    row.elements = count - i;
    ds_buffer_append(&variant->uniforms, &row, sizeof row);
  }
}

static void
match_blocks(DsVariant *variant, const DsReflection *from, const DsReflection *to)
{
  /* In GLES a storage block's binding is fixed by its source. */
  int count = to->n_blocks + (GL.es ? 0 : to->n_storage_blocks);
  for (int i = 0; i < count; i++) {
    char name[DS_MAX_NAME] = "";
    Block block = {.is_storage = i >= to->n_blocks, .binding = -1};
    block.to = (GLuint)(block.is_storage ? i - to->n_blocks : i);
    if (block.is_storage) {
      GL.GetProgramResourceName(to->name, GL_SHADER_STORAGE_BLOCK, block.to, sizeof name, NULL,
                                name);
      block.from = DS_PROC(GetProgramResourceIndex)(from->name, GL_SHADER_STORAGE_BLOCK, name);
      variant->bind_storage = DS_PROC(ShaderStorageBlockBinding);
    } else {
      GL.GetActiveUniformBlockName(to->name, block.to, sizeof name, NULL, name);
      block.from = DS_PROC(GetUniformBlockIndex)(from->name, name);
      variant->bind_block = DS_PROC(UniformBlockBinding);
    }
    if (block.from != GL_INVALID_INDEX)
      ds_buffer_append(&variant->blocks, &block, sizeof block);
  }
}

static GLint
stage_count(const DsReflection *reflection, DsStage stage, GLenum what)
{
  GLint count = 0;
  if (reflection->stages >> stage & 1)
    DS_PROC(GetProgramStageiv)(reflection->name, ds_stages[stage].type, what, &count);
  return DS_MIN(count, MAX_SUBROUTINES);
}

static void
match_subroutines(DsVariant *variant, const DsReflection *from, const DsReflection *to,
                  DsStage stage)
{
  GLenum type = ds_stages[stage].type;
  char name[DS_MAX_NAME] = "";
  Subroutines row = {.stage = stage,
                     .n_from = stage_count(from, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS),
                     .n_to = stage_count(to, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS)};
  if (!row.n_from)
    return;
  memset(row.source_of, 0xff, sizeof row.source_of);
  memset(row.function_for, 0xff, sizeof row.function_for);

  for (GLint i = row.n_to ? stage_count(from, stage, GL_ACTIVE_SUBROUTINES) : 0; i-- > 0;) {
    DS_PROC(GetActiveSubroutineName)(from->name, type, (GLuint)i, sizeof name, NULL, name);
    row.function_for[i] = DS_PROC(GetSubroutineIndex)(to->name, type, name);
  }
  for (GLint i = stage_count(to, stage, GL_ACTIVE_SUBROUTINE_UNIFORMS); i-- > 0;) {
    GLint size = 1;
    DS_PROC(GetActiveSubroutineUniformName)(to->name, type, (GLuint)i, sizeof name, NULL, name);
    DS_PROC(GetActiveSubroutineUniformiv)(to->name, type, (GLuint)i, GL_UNIFORM_SIZE, &size);
    GLint target = DS_PROC(GetSubroutineUniformLocation)(to->name, type, name);
    GLint source = DS_PROC(GetSubroutineUniformLocation)(from->name, type, name);
    for (GLint k = 0; source >= 0 && target >= 0 && k < size; k++)
      if (target + k < row.n_to && source + k < row.n_from)
        row.source_of[target + k] = source + k;
  }
  variant->get_subroutine = DS_PROC(GetUniformSubroutineuiv);
  variant->set_subroutines = DS_PROC(UniformSubroutinesuiv);
  ds_buffer_append(&variant->subroutines, &row, sizeof row);
}

void
ds_variant_match(DsVariant *variant, const DsReflection *from, const DsReflection *to)
{
  for (int i = 0; i < to->n_uniforms; i++)
    if (to->uniforms[i].locations)
      match_uniform(variant, from, &to->uniforms[i]);
  match_blocks(variant, from, to);
  for (DsStage stage = 0; !GL.es && GL.version >= 40 && stage < DS_N_STAGES; stage++)
    match_subroutines(variant, from, to, stage);
}

/* What the program has never set keeps the variant's own initial value. */
static bool
take_change(DsVariant *variant, GLint location)
{
  uint8_t bit = (uint8_t)(2U << variant->kind);
  if ((GLuint)location >= DS_TRACKED_LOCATIONS)
    return location >= 0;
  uint8_t *flags = &variant->original->uniform_set[location];
  bool changed = *flags & (variant->is_synchronised ? bit : DS_UNIFORM_SET);
  *flags &= (uint8_t)~bit;
  return changed;
}

static void
copy_uniform(DsVariant *variant, const Uniform *uniform)
{
  DsUniformValue value = {0};
  GLuint unit;
  if (uniform->from < 0 || uniform->to < 0)
    return;
  ds_uniform_get(variant->original_name, uniform->from, uniform->access.scalar, &value);
  memcpy(&unit, &value, sizeof unit);
  if (uniform->limit && unit >= (GLuint)uniform->limit)
    return;
  ds_uniform_set(&uniform->access, uniform->to, &value);
  if (uniform->to < DS_TRACKED_LOCATIONS)
    variant->object->uniform_set[uniform->to] = DS_UNIFORM_SET;
}

static void
copy_block(DsVariant *variant, Block *block)
{
  GLint binding = 0;
  if (block->is_storage)
    binding = ds_resource_int(variant->original_name, GL_SHADER_STORAGE_BLOCK, (int)block->from,
                              GL_BUFFER_BINDING);
  else
    GL.GetActiveUniformBlockiv(variant->original_name, block->from, GL_UNIFORM_BLOCK_BINDING,
                               &binding);
  if (binding != block->binding)
    (block->is_storage ? variant->bind_storage : variant->bind_block)(variant->name, block->to,
                                                                      (GLuint)binding);
  block->binding = binding;
}

void
ds_variant_synchronise(DsVariant *variant)
{
  const Uniform *uniforms = (const Uniform *)variant->uniforms.data;
  Block *blocks = (Block *)variant->blocks.data;
  bool all = ds_lists_touch_programs();

  /* One call can set the rest of an array, and marks only the element that it names. */
  int pending = 0;
  for (size_t i = 0; i < variant->uniforms.length / sizeof *uniforms; i++) {
    if (take_change(variant, uniforms[i].from) || all)
      pending = uniforms[i].elements;
    if (pending > 0) {
      pending--;
      copy_uniform(variant, &uniforms[i]);
    }
  }
  for (size_t i = 0; i < variant->blocks.length / sizeof *blocks; i++)
    copy_block(variant, &blocks[i]);
  variant->is_synchronised = true;
}

void
ds_variant_save_subroutines(DsVariant *variant, GLbitfield stage_bits)
{
  Subroutines *rows = (Subroutines *)variant->subroutines.data;
  for (size_t i = 0; i < variant->subroutines.length / sizeof *rows; i++)
    for (GLint k = 0; stage_bits & ds_stages[rows[i].stage].bit && k < rows[i].n_from; k++)
      variant->get_subroutine(ds_stages[rows[i].stage].type, k, &rows[i].chosen[k]);
}

static void
choose_in_variant(const DsVariant *variant, const Subroutines *row)
{
  GLenum type = ds_stages[row->stage].type;
  GLuint chosen[MAX_SUBROUTINES];
  for (GLint k = 0; k < row->n_to; k++) {
    GLuint function = row->source_of[k] < 0 ? GL_INVALID_INDEX : row->chosen[row->source_of[k]];
    chosen[k] = function < MAX_SUBROUTINES ? row->function_for[function] : GL_INVALID_INDEX;
    if (chosen[k] == GL_INVALID_INDEX)
      variant->get_subroutine(type, k, &chosen[k]);
  }
  if (row->n_to > 0)
    variant->set_subroutines(type, row->n_to, chosen);
}

void
ds_variant_set_subroutines(const DsVariant *variant, GLbitfield stage_bits, bool original)
{
  const Subroutines *rows = (const Subroutines *)variant->subroutines.data;
  for (size_t i = 0; i < variant->subroutines.length / sizeof *rows; i++) {
    if (!(stage_bits & ds_stages[rows[i].stage].bit))
      continue;
    if (original)
      variant->set_subroutines(ds_stages[rows[i].stage].type, rows[i].n_from, rows[i].chosen);
    else
      choose_in_variant(variant, &rows[i]);
  }
}
