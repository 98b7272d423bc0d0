/* Uniforms, and the buffers bound to indexed targets: blocks, storage and transform feedback. */
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/variants/ds-uniform.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  GLuint buffer;
  uint64_t offset, size;
} Binding;

static Binding
get_binding(GLenum binding, GLenum start, GLenum size, GLint index)
{
  GLint values[3] = {0};
  GL.GetIntegeri_v(binding, (GLuint)index, &values[0]);
  GL.GetIntegeri_v(start, (GLuint)index, &values[1]);
  GL.GetIntegeri_v(size, (GLuint)index, &values[2]);
  return (Binding){(GLuint)values[0], (GLuint)values[1],
                   values[2] ? (GLuint)values[2] : DS_TO_THE_END};
}

static size_t
element_size(const DsGlslType *type)
{
  return ds_scalar_size(type->scalar) * (size_t)(type->columns * type->rows);
}

static size_t
begin_member(DsBuffer *out, const DsVariable *uniform)
{
  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "name", uniform->name);
  ds_tree_string(out, "type", uniform->type.name);
  ds_tree_string(out, "base", uniform->type.base);
  ds_tree_int(out, "columns", uniform->type.columns);
  ds_tree_int(out, "rows", uniform->type.rows);
  ds_tree_int(out, "count", uniform->count);
  ds_write_stage_names(out, uniform->stages);
  return group;
}

static void
write_values(DsBuffer *out, const DsVariable *uniform, const DsBuffer *values)
{
  out->failed |= values->failed;
  ds_tree_array(out, "value", uniform->type.scalar, values->data,
                values->length / ds_scalar_size(uniform->type.scalar));
}

/* A value that is not zero came from an initialiser, and a sampler may well mean unit 0. */
static bool
was_never_set(const DsReflection *reflection, const DsVariable *uniform, const DsBuffer *values)
{
  for (int i = 0; i < uniform->count; i++)
    if ((GLuint)uniform->locations[i] >= DS_TRACKED_LOCATIONS ||
        reflection->object->uniform_set[uniform->locations[i]] & ~DS_UNIFORM_CHANGED)
      return false;
  for (size_t i = 0; i < values->length; i++)
    if (values->data[i])
      return false;
  return !uniform->type.target;
}

static void
write_default_block(DsBuffer *out, const DsReflection *reflection, DsBuffer *values)
{
  size_t start = out->length;
  DsShared set = ds_store_group(out, NULL);
  ds_store_write_object(out, "program", DS_OBJECT_PROGRAM, reflection->name);
  size_t list = ds_tree_list(out, "members");
  for (int u = 0; u < reflection->n_uniforms; u++) {
    const DsVariable *uniform = &reflection->uniforms[u];
    if (!uniform->locations)
      continue;
    ds_buffer_reset(values);
    for (int i = 0; i < uniform->count; i++) {
      double element[16] = {0};
      if (uniform->locations[i] >= 0)
        ds_uniform_get(reflection->name, uniform->locations[i], uniform->type.scalar, element);
      ds_buffer_append(values, element, element_size(&uniform->type));
    }
    size_t member = begin_member(out, uniform);
    write_values(out, uniform, values);
    ds_tree_int(out, "location", uniform->location);
    if (was_never_set(reflection, uniform, values))
      ds_tree_bool(out, "never_set", true);
    ds_tree_end(out, member);
  }
  if (out->length == list) {
    out->length = start;
    return;
  }
  ds_tree_end(out, list);
  ds_store_end(out, set);
}

/* False if the block's bytes end before the member does. */
static bool
gather_member(const DsVariable *uniform, const DsBuffer *block, DsBuffer *values)
{
  const DsGlslType *type = &uniform->type;
  size_t size = ds_scalar_size(type->scalar), matrix_stride = (size_t)uniform->matrix_stride;
  bool row_major = uniform->row_major && type->columns > 1;

  ds_buffer_reset(values);
  for (size_t i = 0; i < (size_t)uniform->count * (size_t)(type->columns * type->rows); i++) {
    size_t row = i % (size_t)type->rows, column = i / (size_t)type->rows % (size_t)type->columns;
    size_t at =
        (size_t)uniform->offset +
        i / (size_t)(type->columns * type->rows) * (size_t)uniform->array_stride +
        (row_major ? row * matrix_stride + column * size : column * matrix_stride + row * size);
    if (at + size > block->length)
      return false;
    ds_buffer_append(values, block->data + at, size);
  }
  return true;
}

static void
write_block(DsSnapshot *snapshot, const DsReflection *reflection, int index, DsBuffer *values)
{
  DsBuffer *out = &snapshot->state, bytes = {0};
  char name[DS_MAX_NAME] = "";
  GLint point = 0, size = 0;
  GL.GetActiveUniformBlockName(reflection->name, (GLuint)index, sizeof name, NULL, name);
  GL.GetActiveUniformBlockiv(reflection->name, (GLuint)index, GL_UNIFORM_BLOCK_BINDING, &point);
  GL.GetActiveUniformBlockiv(reflection->name, (GLuint)index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);

  Binding binding = get_binding(GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                GL_UNIFORM_BUFFER_SIZE, point);
  DsRange range = binding.buffer ? ds_range_store(binding.buffer, binding.offset,
                                                  DS_MIN(binding.size, (GLuint)size), &bytes)
                                 : (DsRange){.missing = N_("No buffer is bound for this block.")};
  ds_snapshot_add_buffer(snapshot, &range, "uniform", false);

  DsShared set = ds_store_group(out, NULL);
  ds_store_write_object(out, "program", DS_OBJECT_PROGRAM, reflection->name);
  ds_tree_string(out, "block", name);
  ds_tree_int(out, "binding", point);
  ds_tree_int(out, "offset", (int64_t)binding.offset);
  ds_tree_int(out, "size", size);
  ds_write_stage_names(out, ds_reflection_stages(reflection, GL_UNIFORM_BLOCK, index, name));
  ds_range_write(out, &range);

  /* The members of an array of blocks are listed for its first element only. */
  int listed = index;
  char *bracket = strchr(name, '[');
  for (int i = 0; bracket && i < index && listed == index; i++) {
    char other[DS_MAX_NAME] = "";
    GL.GetActiveUniformBlockName(reflection->name, (GLuint)i, sizeof other, NULL, other);
    listed = strncmp(other, name, (size_t)(bracket - name) + 1) == 0 ? i : index;
  }

  DsShared list = ds_store_list(out, "members");
  for (int u = 0; u < reflection->n_uniforms; u++) {
    const DsVariable *uniform = &reflection->uniforms[u];
    if (uniform->block != index && uniform->block != listed)
      continue;
    size_t member = begin_member(out, uniform);
    if (gather_member(uniform, &bytes, values))
      write_values(out, uniform, values);
    else
      ds_tree_missing(out, "value",
                      range.missing ? range.missing
                                    : N_("It lies past the end of the bound range."));
    ds_tree_int(out, "offset", uniform->offset);
    ds_tree_end(out, member);
  }
  ds_store_end(out, list);
  ds_store_end(out, set);
  ds_buffer_clear(&bytes);
}

/* The parameters that an ARB program names, as in program.env[3] or program.local[0..7]. */
static void
write_parameters(DsBuffer *out, const char *source, DsStage stage, const char *bank,
                 DsProc_GetProgramEnvParameterfvARB get)
{
  GLenum target = stage == DS_STAGE_VERTEX ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
  DsVariable parameter = {.type = ds_glsl_type(GL_FLOAT_VEC4), .count = 1, .stages = 1U << stage};
  bool named[1024] = {0};

  for (const char *at = source; (at = strstr(at, bank));) {
    at += strlen(bank);
    at += strspn(at, "[ ");
    int first = ds_parse_digits(&at);
    at += strspn(at, ". ");
    int last = ds_parse_digits(&at);
    for (int i = first; i <= DS_MAX(first, last) && i < (int)DS_COUNT_OF(named); i++)
      named[i] = true;
  }
  for (GLuint i = 0; i < DS_COUNT_OF(named); i++) {
    GLfloat value[4] = {0};
    if (!named[i])
      continue;
    get(target, i, value);
    snprintf(parameter.name, sizeof parameter.name, "%s[%u]", bank, i);
    size_t member = begin_member(out, &parameter);
    ds_tree_array(out, "value", DS_SCALAR_F32, value, 4);
    ds_tree_end(out, member);
  }
}

void
ds_constants_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsBuffer *out = &snapshot->state, values = {0};
  size_t list = ds_tree_list(out, "constants");
  for (size_t i = 0; i < programs->n_distinct; i++) {
    write_default_block(out, programs->distinct[i], &values);
    for (int block = 0; block < programs->distinct[i]->n_blocks; block++)
      write_block(snapshot, programs->distinct[i], block, &values);
  }
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (!programs->assembly[stage])
      continue;
    DsShared set = ds_store_group(out, NULL);
    size_t members = ds_tree_list(out, "members");
    write_parameters(out, programs->assembly[stage], stage, "program.env",
                     GL.GetProgramEnvParameterfvARB);
    write_parameters(out, programs->assembly[stage], stage, "program.local",
                     GL.GetProgramLocalParameterfvARB);
    ds_tree_end(out, members);
    ds_store_end(out, set);
  }
  ds_tree_end(out, list);
  ds_buffer_clear(&values);
}

static void
write_binding(DsSnapshot *snapshot, GLint point, Binding binding, const char *role)
{
  DsBuffer *out = &snapshot->state;
  ds_tree_int(out, "binding", point);
  ds_tree_int(out, "offset", (int64_t)binding.offset);
  if (binding.size != DS_TO_THE_END)
    ds_tree_int(out, "size", (int64_t)binding.size);
  if (binding.buffer)
    ds_snapshot_write_rewritten(snapshot, binding.buffer, binding.offset, binding.size, role);
  else
    ds_tree_missing(out, "data", N_("No buffer is bound here."));
}

static void
write_storage(DsSnapshot *snapshot, const DsReflection *reflection, bool atomic, int index)
{
  DsBuffer *out = &snapshot->state;
  GLenum interface = atomic ? GL_ATOMIC_COUNTER_BUFFER : GL_SHADER_STORAGE_BLOCK;
  GLint point = ds_resource_int(reflection->name, interface, index, GL_BUFFER_BINDING);
  const char *kind = atomic ? "atomic" : "storage";
  char name[DS_MAX_NAME] = "atomic_uint";
  if (!atomic)
    GL.GetProgramResourceName(reflection->name, interface, (GLuint)index, sizeof name, NULL, name);

  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "name", name);
  ds_tree_string(out, "kind", kind);
  ds_write_stage_names(out, ds_reflection_stages(reflection, interface, index, name));
  write_binding(snapshot, point,
                atomic
                    ? get_binding(GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START,
                                  GL_ATOMIC_COUNTER_BUFFER_SIZE, point)
                    : get_binding(GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                  GL_SHADER_STORAGE_BUFFER_SIZE, point),
                kind);
  ds_tree_end(out, group);
}

void
ds_storage_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsBuffer *out = &snapshot->state;
  size_t start = out->length, list = ds_tree_list(out, "storage");
  for (size_t i = 0; i < programs->n_distinct; i++) {
    for (int index = 0; index < programs->distinct[i]->n_storage_blocks; index++)
      write_storage(snapshot, programs->distinct[i], false, index);
    for (int index = 0; index < programs->distinct[i]->n_atomic_buffers; index++)
      write_storage(snapshot, programs->distinct[i], true, index);
  }
  ds_tree_end(out, list);
  if (out->length == list)
    out->length = start;
}

void
ds_feedback_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsBuffer *out = &snapshot->state;
  const DsReflection *last = NULL;
  for (DsStage stage = 0; stage <= DS_STAGE_GEOMETRY; stage++)
    last = programs->stages[stage] ? programs->stages[stage] : last;
  if (!last || !ds_thread.context->feedback_may_be_active ||
      (HAS(FEEDBACK_OBJECTS) && !ds_get_int(GL_TRANSFORM_FEEDBACK_ACTIVE)))
    return;

  size_t group = ds_tree_group(out, "stream_output");
  ds_tree_bool(out, "active", true);
  ds_tree_bool(out, "paused", HAS(FEEDBACK_OBJECTS) && ds_get_int(GL_TRANSFORM_FEEDBACK_PAUSED));
  size_t list = ds_tree_list(out, "varyings");
  for (GLint i = 0, count = ds_program_int(last->name, GL_TRANSFORM_FEEDBACK_VARYINGS); i < count;
       i++) {
    char name[DS_MAX_NAME] = "";
    GLsizei size;
    GLenum type;
    GL.GetTransformFeedbackVarying(last->name, (GLuint)i, sizeof name, NULL, &size, &type, name);
    ds_tree_string(out, NULL, name);
  }
  ds_tree_end(out, list);

  list = ds_tree_list(out, "buffers");
  for (GLint point = 0; point < 4; point++) {
    Binding binding =
        get_binding(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START,
                    GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, point);
    if (!binding.buffer)
      continue;
    size_t item = ds_tree_group(out, NULL);
    write_binding(snapshot, point, binding, "feedback");
    ds_tree_end(out, item);
  }
  ds_tree_end(out, list);
  ds_tree_end(out, group);
}
