/* Shader source as it was compiled and linked, and which uniforms the program has set. */
#include "remote/agent/track/ds-track.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ATTACHED 64

static atomic_bool force_source;

bool
ds_next_piece(const DsBuffer *pieces, size_t *at, DsShaderPiece *piece)
{
  if (pieces->failed || *at >= pieces->length)
    return false;
  const char *start = (const char *)pieces->data + *at;
  memcpy(&piece->type, start, sizeof piece->type);
  piece->source = start + sizeof piece->type;
  piece->log = piece->source + strlen(piece->source) + 1;
  *at += (size_t)(piece->log - start) + strlen(piece->log) + 1;
  return true;
}

static GLint
shader_int(GLuint shader, GLenum name)
{
  GLint value = 0;
  GL.GetShaderiv(shader, name, &value);
  return value;
}

static void
append_shader_text(DsBuffer *out, GLuint shader, GLenum length_name, DsProc_GetShaderSource get)
{
  GLint size = shader_int(shader, length_name);
  size_t start = out->length;
  char *text = size > 0 ? ds_buffer_grow(out, (size_t)size + 1) : NULL;
  if (text) {
    text[0] = '\0';
    get(shader, size + 1, NULL, text);
    out->length = start + strnlen(text, (size_t)size);
  }
  ds_buffer_append(out, "", 1);
}

static bool
has_shaders(void)
{
  return ds_can_query() && HAS(SHADERS);
}

void
ds_track_compile(GLuint shader)
{
  DsObject *object =
      has_shaders() && GL.IsShader(shader) ? ds_object_get(DS_OBJECT_SHADER, shader) : NULL;
  if (!object)
    return;
  ds_buffer_reset(&object->program.pieces);
  append_shader_text(&object->program.pieces, shader, GL_SHADER_SOURCE_LENGTH, GL.GetShaderSource);
}

static DsTrackedProgram *
begin_link(GLuint program)
{
  DsObject *object =
      has_shaders() && GL.IsProgram(program) ? ds_object_get(DS_OBJECT_PROGRAM, program) : NULL;
  if (!object)
    return NULL;
  DsTrackedProgram *tracked = &object->program;
  GLint deleted = 0;
  GL.GetProgramiv(program, GL_DELETE_STATUS, &deleted);
  ds_buffer_clear(&tracked->previous_pieces);
  *tracked = (DsTrackedProgram){.previous_pieces = tracked->pieces,
                                .link = tracked->link + 1,
                                .is_deleted = deleted,
                                .bindings = tracked->bindings};
  memset(object->uniform_set, 0, DS_TRACKED_LOCATIONS);
  return tracked;
}

void
ds_track_bind_attribute(GLuint program, GLuint index, const char *name)
{
  DsObject *object = name && has_shaders() && GL.IsProgram(program)
                         ? ds_object_get(DS_OBJECT_PROGRAM, program)
                         : NULL;
  if (!object)
    return;
  DsBuffer *bindings = &object->program.bindings;
  for (size_t at = 0; !bindings->failed && at < bindings->length;) {
    const char *bound = (const char *)bindings->data + at + sizeof index;
    if (strcmp(bound, name) == 0) {
      memcpy(bindings->data + at, &index, sizeof index);
      return;
    }
    at += sizeof index + strlen(bound) + 1;
  }
  ds_buffer_append(bindings, &index, sizeof index);
  ds_buffer_append(bindings, name, strlen(name) + 1);
}

void
ds_track_link(GLuint program)
{
  GLuint shaders[MAX_ATTACHED];
  GLsizei count = 0;
  DsTrackedProgram *tracked = begin_link(program);
  if (!tracked)
    return;

  GL.GetAttachedShaders(program, MAX_ATTACHED, &count, shaders);
  for (GLsizei i = 0; i < count; i++) {
    const DsObject *shader = ds_object_find(DS_OBJECT_SHADER, shaders[i]);
    GLenum type = (GLenum)shader_int(shaders[i], GL_SHADER_TYPE);
    ds_buffer_append(&tracked->pieces, &type, sizeof type);
    if (shader && shader->program.pieces.length && !shader->program.pieces.failed)
      ds_buffer_append(&tracked->pieces, shader->program.pieces.data,
                       shader->program.pieces.length);
    else
      ds_buffer_append(&tracked->pieces, "", 1);

    /* Asking for the log would wait for a compile that the program wants to run in parallel. */
    if (!HAS(PARALLEL_COMPILE) || shader_int(shaders[i], GL_COMPLETION_STATUS_KHR))
      append_shader_text(&tracked->pieces, shaders[i], GL_INFO_LOG_LENGTH, GL.GetShaderInfoLog);
    else
      ds_buffer_append(&tracked->pieces, "", 1);
  }
}

void
ds_track_shader_program(GLuint program, GLenum type, GLsizei count, const GLchar *const *strings)
{
  DsTrackedProgram *tracked = begin_link(program);
  if (!tracked)
    return;
  ds_buffer_append(&tracked->pieces, &type, sizeof type);
  for (GLsizei i = 0; strings && i < count; i++)
    if (strings[i])
      ds_buffer_append(&tracked->pieces, strings[i], strlen(strings[i]));
  ds_buffer_append(&tracked->pieces, "\0", 2);
}

void
ds_track_force_source(bool force)
{
  force_source = force;
}

void
ds_track_program_binary(DsProc_ProgramBinary real, GLuint program, GLenum format,
                        const void *binary, GLsizei length)
{
  /* A driver refuses zeroes as it does an outdated binary: no error, and the link fails. */
  void *zeroes = force_source && length > 0 ? calloc(1, (size_t)length) : NULL;
  real(program, format, zeroes ? zeroes : binary, length);
  free(zeroes);

  DsTrackedProgram *tracked = begin_link(program);
  if (tracked)
    tracked->from_binary = true;
}

/* A deleted shader or program lives on while it is attached or in use. */
void
ds_track_delete_program(GLuint name)
{
  if (!has_shaders())
    return;
  if (!GL.IsShader(name))
    ds_object_forget(DS_OBJECT_SHADER, name);
  if (!GL.IsProgram(name))
    ds_object_forget(DS_OBJECT_PROGRAM, name);
  DsObject *survivor = ds_object_find(DS_OBJECT_PROGRAM, name);
  if (survivor)
    survivor->program.is_deleted = true;
}

bool
ds_track_is_variant(GLuint name)
{
  const DsObject *object = ds_object_find(DS_OBJECT_PROGRAM, name);
  return object && object->program.stands_for;
}

void
ds_track_use_program(GLuint program)
{
  DsContext *context = ds_thread.context;
  DsObject *object = ds_object_find(DS_OBJECT_PROGRAM, program);
  /* A list sets its uniforms in whichever program is in use when it is called. */
  if (object && context->list_mode)
    memset(object->uniform_set, DS_UNIFORM_SET, DS_TRACKED_LOCATIONS);
  if (context->list_mode != GL_COMPILE)
    context->program = object;
}

void
ds_track_program_uniform(GLuint program, GLint location)
{
  DsObject *object = ds_object_find(DS_OBJECT_PROGRAM, program);
  if (object && (GLuint)location < DS_TRACKED_LOCATIONS)
    object->uniform_set[location] = DS_UNIFORM_SET;
}

void
ds_track_pipeline_uniform(GLint location)
{
  if (!has_shaders())
    return;
  GLint program = ds_get_int(GL_CURRENT_PROGRAM);
  GLint pipeline = !program && HAS(PIPELINES) ? ds_get_int(GL_PROGRAM_PIPELINE_BINDING) : 0;
  if (pipeline)
    GL.GetProgramPipelineiv((GLuint)pipeline, GL_ACTIVE_PROGRAM, &program);
  ds_track_program_uniform((GLuint)program, location);
}
