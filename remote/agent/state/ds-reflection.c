#include "remote/agent/state/ds-reflection.h"

#include "remote/agent/track/ds-track.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const DsStageInfo ds_stages[DS_N_STAGES] = {
    {GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT, "vertex", DS_HAS_SHADERS,
     GL_REFERENCED_BY_VERTEX_SHADER},
    {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT, "tess_control", DS_HAS_TESSELLATION,
     GL_REFERENCED_BY_TESS_CONTROL_SHADER},
    {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT, "tess_evaluation",
     DS_HAS_TESSELLATION, GL_REFERENCED_BY_TESS_EVALUATION_SHADER},
    {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT, "geometry", DS_HAS_GEOMETRY,
     GL_REFERENCED_BY_GEOMETRY_SHADER},
    {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, "fragment", DS_HAS_SHADERS,
     GL_REFERENCED_BY_FRAGMENT_SHADER},
    {GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT, "compute", DS_HAS_COMPUTE,
     GL_REFERENCED_BY_COMPUTE_SHADER},
};

static DsMap reflections;

GLint
ds_program_int(GLuint program, GLenum name)
{
  GLint values[3] = {0};
  GL.GetProgramiv(program, name, values);
  return values[0];
}

GLint
ds_resource_int(GLuint program, GLenum interface, int index, GLenum property)
{
  GLint value = 0;
  GL.GetProgramResourceiv(program, interface, (GLuint)index, 1, &property, 1, NULL, &value);
  return value;
}

/* The stages whose source holds some text. */
static unsigned
stages_with(const DsReflection *reflection, const char *text)
{
  DsShaderPiece piece;
  unsigned stages = 0;
  for (size_t at = 0; ds_next_piece(&reflection->pieces, &at, &piece);)
    for (unsigned stage = 0; stage < DS_N_STAGES; stage++)
      if (ds_stages[stage].type == piece.type && strstr(piece.source, text))
        stages |= 1U << stage;
  return stages;
}

unsigned
ds_reflection_stages(const DsReflection *reflection, GLenum interface, int index, const char *name)
{
  char root[DS_MAX_NAME];
  unsigned stages = 0;
  if (!HAS(PROGRAM_INTERFACE)) {
    snprintf(root, sizeof root, "%.*s", (int)strcspn(name, ".["), name);
    return stages_with(reflection, root);
  }
  for (unsigned stage = 0; stage < DS_N_STAGES; stage++)
    if (GL.has[ds_stages[stage].feature] &&
        ds_resource_int(reflection->name, interface, index, ds_stages[stage].referenced))
      stages |= 1U << stage;
  return stages;
}

static void
get_variable(DsVariable *variable, DsProc_GetActiveUniform get, GLuint program, int index)
{
  GLenum type = 0;
  get(program, (GLuint)index, sizeof variable->name, NULL, &variable->count, &type, variable->name);
  size_t length = strlen(variable->name);
  if (length > 3 && strcmp(variable->name + length - 3, "[0]") == 0)
    variable->name[length - 3] = '\0';
  variable->type = ds_glsl_type(type);
  variable->count = DS_MAX(variable->count, 1);
  variable->block = variable->location = -1;
}

static void
locate_uniform(DsVariable *uniform, GLuint program, GLuint index)
{
  char element[DS_MAX_NAME + 16];
  if (HAS(UNIFORM_BLOCKS))
    GL.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_BLOCK_INDEX, &uniform->block);
  if (uniform->block >= 0) {
    GL.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &uniform->offset);
    GL.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &uniform->array_stride);
    GL.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &uniform->matrix_stride);
    GL.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &uniform->row_major);
    return;
  }

  /* A uniform from SPIR-V may have a location and no name. */
  bool unnamed = !uniform->name[0] && HAS(PROGRAM_INTERFACE);
  uniform->location = unnamed ? ds_resource_int(program, GL_UNIFORM, (int)index, GL_LOCATION)
                              : GL.GetUniformLocation(program, uniform->name);
  if (unnamed)
    snprintf(uniform->name, sizeof uniform->name, "location%d", uniform->location);
  uniform->locations =
      uniform->location >= 0 ? calloc((size_t)uniform->count, sizeof(GLint)) : NULL;
  for (int i = 0; uniform->locations && i < uniform->count; i++) {
    snprintf(element, sizeof element, "%s[%d]", uniform->name, i);
    uniform->locations[i] =
        i == 0 || unnamed ? uniform->location + i : GL.GetUniformLocation(program, element);
  }
}

static DsVariable *
allocate(int *count, GLint wanted)
{
  DsVariable *variables = wanted > 0 ? calloc((size_t)wanted, sizeof *variables) : NULL;
  *count = variables ? wanted : 0;
  return variables;
}

static int
by_location(const void *left, const void *right)
{
  const DsVariable *a = left, *b = right;
  return (a->location > b->location) - (a->location < b->location);
}

static void
read_interface(DsReflection *reflection)
{
  GLuint program = reflection->name;
  reflection->uniforms =
      allocate(&reflection->n_uniforms, ds_program_int(program, GL_ACTIVE_UNIFORMS));
  for (int i = 0; i < reflection->n_uniforms; i++) {
    DsVariable *uniform = &reflection->uniforms[i];
    get_variable(uniform, GL.GetActiveUniform, program, i);
    locate_uniform(uniform, program, (GLuint)i);
    uniform->stages = ds_reflection_stages(reflection, GL_UNIFORM, i, uniform->name);
    reflection->reads_fixed_state |= ds_starts_with(uniform->name, "gl_");
    reflection->has_stores |= strcmp(uniform->type.base, "image") == 0;
  }

  reflection->attributes =
      allocate(&reflection->n_attributes, ds_program_int(program, GL_ACTIVE_ATTRIBUTES));
  for (int i = 0; i < reflection->n_attributes; i++) {
    DsVariable *attribute = &reflection->attributes[i];
    get_variable(attribute, GL.GetActiveAttrib, program, i);
    attribute->location = GL.GetAttribLocation(program, attribute->name);
  }
  if (reflection->attributes)
    qsort(reflection->attributes, (size_t)reflection->n_attributes, sizeof(DsVariable),
          by_location);

  if (HAS(UNIFORM_BLOCKS))
    reflection->n_blocks = ds_program_int(program, GL_ACTIVE_UNIFORM_BLOCKS);
  if (HAS(STORAGE_BLOCKS) && HAS(PROGRAM_INTERFACE))
    GL.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                             &reflection->n_storage_blocks);
  if (HAS(ATOMIC_COUNTERS) && HAS(PROGRAM_INTERFACE))
    GL.GetProgramInterfaceiv(program, GL_ATOMIC_COUNTER_BUFFER, GL_ACTIVE_RESOURCES,
                             &reflection->n_atomic_buffers);
  reflection->has_stores |= reflection->n_storage_blocks || reflection->n_atomic_buffers;
}

/* A binary does not say which stages it has, but asking about one that it lacks is an error. */
static unsigned
guess_stages(GLuint program)
{
  if (HAS(COMPUTE) && ds_program_int(program, GL_COMPUTE_WORK_GROUP_SIZE))
    return 1U << DS_STAGE_COMPUTE;
  return 1U << DS_STAGE_VERTEX | 1U << DS_STAGE_FRAGMENT |
         (HAS(GEOMETRY) && ds_program_int(program, GL_GEOMETRY_VERTICES_OUT)
              ? 1U << DS_STAGE_GEOMETRY
              : 0) |
         (HAS(TESSELLATION) && ds_program_int(program, GL_TESS_CONTROL_OUTPUT_VERTICES)
              ? 1U << DS_STAGE_TESS_CONTROL
              : 0) |
         (HAS(TESSELLATION) && ds_program_int(program, GL_TESS_GEN_MODE)
              ? 1U << DS_STAGE_TESS_EVALUATION
              : 0);
}

static void
reflect(DsReflection *reflection, const DsObject *object)
{
  GLuint program = object->name;
  *reflection = (DsReflection){.name = program,
                               .object = object,
                               .link = object->program.link,
                               .linked = ds_program_int(program, GL_LINK_STATUS)};
  const DsBuffer *pieces =
      reflection->linked ? &object->program.pieces : &object->program.previous_pieces;
  ds_buffer_append(&reflection->pieces, pieces->data, pieces->length);

  GLint length = ds_program_int(program, GL_INFO_LOG_LENGTH);
  reflection->log = calloc((size_t)DS_MAX(length, 0) + 1, 1);
  if (reflection->log && length > 0)
    GL.GetProgramInfoLog(program, length, NULL, reflection->log);

  reflection->stages = pieces->length ? stages_with(reflection, "") : guess_stages(program);
  if (reflection->linked)
    read_interface(reflection);
  reflection->reads_fixed_state |=
      stages_with(reflection, "ftransform") || stages_with(reflection, "gl_ModelView");
  reflection->picks_viewport =
      reflection->stages & ~(1U << DS_STAGE_VERTEX | 1U << DS_STAGE_FRAGMENT) ||
      stages_with(reflection, "gl_Viewport");
}

static void
release(DsReflection *reflection)
{
  for (int i = 0; i < reflection->n_uniforms; i++)
    free(reflection->uniforms[i].locations);
  free(reflection->uniforms);
  free(reflection->attributes);
  free(reflection->log);
  ds_buffer_clear(&reflection->pieces);
}

DsReflection *
ds_reflect(GLuint program)
{
  const DsObject *object = ds_object_get(DS_OBJECT_PROGRAM, program);
  DsReflection *reflection =
      object ? ds_map_get_or_add(&reflections, object->serial, sizeof *reflection) : NULL;
  if (reflection && (!reflection->name || reflection->link != object->program.link)) {
    release(reflection);
    reflect(reflection, object);
  }
  return reflection;
}

static void
free_reflection(void *reflection)
{
  release(reflection);
  free(reflection);
}

void
ds_reflections_clear(void)
{
  ds_map_clear(&reflections, free_reflection);
}
