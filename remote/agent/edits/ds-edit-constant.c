/* Overrides a uniform for one draw. A member of a block is changed in a copy of the bound range, so
 * the program's buffer is never written. */
#include "remote/agent/edits/ds-edit.h"

#include <string.h>

typedef struct {
  const DsVariable *uniform;
  int element;
} Found;

/* An array's name alone stands for its first element, as it does in GL. */
static Found
find_uniform(const DsObject *program, const char *name)
{
  const DsReflection *reflection = program ? ds_reflect(program->name) : NULL;
  for (int i = 0; reflection && i < reflection->n_uniforms; i++) {
    const DsVariable *uniform = &reflection->uniforms[i];
    if (!ds_starts_with(name, uniform->name) || (!uniform->locations && uniform->block < 0))
      continue;
    const char *rest = name + strlen(uniform->name);
    if (!*rest)
      return (Found){uniform, 0};
    if (*rest++ != '[')
      continue;
    int element = ds_parse_digits(&rest);
    if (strcmp(rest, "]") == 0 && element >= 0 && element < uniform->count)
      return (Found){uniform, element};
  }
  return (Found){0};
}

static bool
is_whole_between(double number, double low, double high)
{
  return number >= low && number <= high && number == (double)(int64_t)number;
}

static const char *
check_value(const DsEdit *edit, const DsGlslType *type)
{
  bool is_unsigned = type->scalar == DS_SCALAR_U32 || type->scalar == DS_SCALAR_U64;
  bool is_wide = ds_scalar_size(type->scalar) == 8;
  double high = is_wide ? 0x1p53 : is_unsigned ? UINT32_MAX : INT32_MAX;
  double low = is_unsigned || type->target ? 0 : -high - 1;
  if (type->target)
    high = ds_get_int(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
  if (edit->n_numbers != (size_t)type->columns * (size_t)type->rows)
    return N_("The constant has a different number of components.");
  for (size_t i = 0; type->scalar < DS_SCALAR_F16 && i < edit->n_numbers; i++)
    if (!is_whole_between(edit->numbers[i], low, high))
      return N_("The constant’s type cannot hold that value.");
  return NULL;
}

const char *
ds_edit_check_constant(const DsEdit *edit)
{
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    DsObject *program = ds_edit_program(edit, stage);
    DsVariant *variant = ds_variant_find(program, DS_VARIANT_EDIT);
    if (program && !variant)
      variant = ds_edit_variant(program);
    if (variant && ds_variant_status(variant) == DS_VARIANT_READY)
      program = ds_object_find(DS_OBJECT_PROGRAM, ds_variant_name(variant));

    const DsVariable *uniform = find_uniform(program, edit->name).uniform;
    if (!uniform)
      continue;
    if (uniform->block >= 0 ? !HAS(COPY_BUFFER) : !ds_uniform_access(&uniform->type).set)
      return N_("This context cannot set a constant of that kind.");
    return check_value(edit, &uniform->type);
  }
  return N_("The draw’s program has no active constant of that name.");
}

static void
encode(double number, DsScalar scalar, void *out)
{
  float single = (float)number;
  int64_t whole = scalar < DS_SCALAR_F16 ? (int64_t)number : 0;
  memcpy(out,
         scalar == DS_SCALAR_F32   ? (void *)&single
         : scalar == DS_SCALAR_F64 ? (void *)&number
                                   : (void *)&whole,
         ds_scalar_size(scalar));
}

/* Variants of the program must follow, but the program has not set the uniform itself. */
static void
set_uniform(const DsDisplaced *where, const DsUniformValue *value)
{
  GLuint pipeline =
      ds_get_int(GL_CURRENT_PROGRAM) ? 0 : (GLuint)ds_get_int(GL_PROGRAM_PIPELINE_BINDING);
  GLint active = 0;
  if (pipeline) {
    GL.GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &active);
    GL.ActiveShaderProgram(pipeline, where->program->name);
  }
  ds_uniform_set(&where->access, where->location, value);
  if (pipeline)
    GL.ActiveShaderProgram(pipeline, (GLuint)active);
  if (where->location < DS_TRACKED_LOCATIONS)
    where->program->uniform_set[where->location] |= DS_UNIFORM_CHANGED;
}

static bool
displace_uniform(const DsEdit *edit, Found found, DsDisplaced *displaced)
{
  const DsGlslType *type = &found.uniform->type;
  DsUniformValue value = {0};
  displaced->location = found.uniform->locations[found.element];
  displaced->access = ds_uniform_access(type);
  if (displaced->location < 0 || !displaced->access.set)
    return false;
  for (size_t i = 0; i < edit->n_numbers; i++)
    encode(edit->numbers[i], type->scalar, (uint8_t *)&value + i * ds_scalar_size(type->scalar));
  ds_uniform_get(displaced->program->name, displaced->location, type->scalar, &displaced->value);
  set_uniform(displaced, &value);
  return true;
}

static void
patch_member(const DsEdit *edit, Found found)
{
  const DsVariable *member = found.uniform;
  GLintptr size = (GLintptr)ds_scalar_size(member->type.scalar), stride = member->matrix_stride;
  for (GLintptr i = 0; i < (GLintptr)edit->n_numbers; i++) {
    GLintptr row = i % member->type.rows, column = i / member->type.rows;
    GLintptr at = member->row_major && member->type.columns > 1 ? row * stride + column * size
                                                                : column * stride + row * size;
    double word;
    encode(edit->numbers[i], member->type.scalar, &word);
    GL.BufferSubData(GL_UNIFORM_BUFFER,
                     member->offset + (GLintptr)found.element * member->array_stride + at, size,
                     &word);
  }
}

static bool
displace_block(const DsEdit *edit, Found found, DsDisplaced *displaced)
{
  GLuint program = displaced->program->name, block = (GLuint)found.uniform->block;
  GLint point = 0, needed = 0, buffer = 0, offset = 0, size = 0, whole = 0;
  GL.GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_BINDING, &point);
  GL.GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &needed);
  GL.GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, (GLuint)point, &buffer);
  GL.GetIntegeri_v(GL_UNIFORM_BUFFER_START, (GLuint)point, &offset);
  GL.GetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, (GLuint)point, &size);
  if (!buffer)
    return false;
  *displaced = (DsDisplaced){.location = -1,
                             .point = (GLuint)point,
                             .buffer = (GLuint)buffer,
                             .offset = offset,
                             .size = size};

  GLuint generic = (GLuint)ds_get_int(GL_UNIFORM_BUFFER_BINDING);
  GLuint reading = (GLuint)ds_get_int(GL_COPY_READ_BUFFER_BINDING);
  GL.BindBuffer(GL_COPY_READ_BUFFER, displaced->buffer);
  GL.GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &whole);
  GL.GenBuffers(1, &displaced->copy);
  GL.BindBufferBase(GL_UNIFORM_BUFFER, displaced->point, displaced->copy);
  GL.BufferData(GL_UNIFORM_BUFFER, needed, NULL, GL_STREAM_DRAW);
  GL.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_UNIFORM_BUFFER, offset, 0,
                       DS_MIN(needed, whole - offset));
  patch_member(edit, found);
  GL.BindBuffer(GL_COPY_READ_BUFFER, reading);
  GL.BindBuffer(GL_UNIFORM_BUFFER, generic);
  return true;
}

static void
restore_block(const DsDisplaced *displaced)
{
  GLuint generic = (GLuint)ds_get_int(GL_UNIFORM_BUFFER_BINDING);
  if (displaced->size)
    GL.BindBufferRange(GL_UNIFORM_BUFFER, displaced->point, displaced->buffer, displaced->offset,
                       displaced->size);
  else
    GL.BindBufferBase(GL_UNIFORM_BUFFER, displaced->point, displaced->buffer);
  GL.BindBuffer(GL_UNIFORM_BUFFER, generic);
  GL.DeleteBuffers(1, &displaced->copy);
  ds_object_forget(DS_OBJECT_BUFFER, displaced->copy);
}

bool
ds_edit_set_constant(DsEdit *edit, bool compute)
{
  const DsObject *last = NULL;
  edit->n_displaced = 0;
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    DsObject *program = compute == (stage == DS_STAGE_COMPUTE) ? ds_stage_program(stage) : NULL;
    if (!program || program == last)
      continue;
    last = program;
    Found found = find_uniform(program, edit->name);
    DsDisplaced *displaced = &edit->displaced[edit->n_displaced];
    displaced->program = program;
    if (found.uniform && !check_value(edit, &found.uniform->type))
      edit->n_displaced +=
          (found.uniform->block < 0 ? displace_uniform : displace_block)(edit, found, displaced);
  }
  return edit->n_displaced > 0;
}

void
ds_edit_restore_constant(DsEdit *edit)
{
  while (edit->n_displaced) {
    const DsDisplaced *displaced = &edit->displaced[--edit->n_displaced];
    if (displaced->location < 0)
      restore_block(displaced);
    else
      set_uniform(displaced, &displaced->value);
  }
}
