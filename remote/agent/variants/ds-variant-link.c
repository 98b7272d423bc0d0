/* Compiles a variant's shaders, and links them with the interface of the original. */
#include "remote/agent/track/ds-track.h"
#include "remote/agent/variants/ds-variant-private.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

static void
append_log(DsBuffer *log, GLuint object, DsProc_GetShaderiv get, DsProc_GetShaderInfoLog read)
{
  GLint size = 0;
  GLsizei length = 0;
  get(object, GL_INFO_LOG_LENGTH, &size);
  char *text = size > 1 ? ds_buffer_grow(log, (size_t)size) : NULL;
  if (!text)
    return;
  read(object, size, &length, text);
  log->length -= (size_t)(size - length);
  if (length && text[length - 1] != '\n')
    ds_buffer_append(log, "\n", 1);
}

/* Drivers disagree on what #line means, so it is blanked for a log that counts the source's own
 * lines. */
static void
append_errors(DsBuffer *log, GLuint shader, GLenum type, const char *source)
{
  char *plain = strstr(source, "line") ? strdup(source) : NULL;
  for (char *line = plain; line && *line; line += strcspn(line, "\n"), line += *line != '\0') {
    const char *at = line + strspn(line, " \t");
    if (*at == '#' && ds_starts_with(at + 1 + strspn(at + 1, " \t"), "line"))
      memset(line, ' ', strcspn(line, "\n"));
  }
  size_t length = log->length;
  GLuint second = plain ? GL.CreateShader(type) : 0;
  if (second) {
    GL.ShaderSource(second, 1, (const char *const *)&plain, NULL);
    GL.CompileShader(second);
    append_log(log, second, GL.GetShaderiv, GL.GetShaderInfoLog);
    GL.DeleteShader(second);
  }
  if (log->length == length)
    append_log(log, shader, GL.GetShaderiv, GL.GetShaderInfoLog);
  free(plain);
}

static void
attach(DsVariant *variant, DsVariantSource shader_source)
{
  if (variant->status != DS_VARIANT_READY)
    return;
  GLint compiled = 0;
  GLuint shader = GL.CreateShader(ds_stages[shader_source.stage].type);
  GL.ShaderSource(shader, 1, &shader_source.source, NULL);
  GL.CompileShader(shader);
  GL.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) {
    append_errors(&variant->log, shader, ds_stages[shader_source.stage].type, shader_source.source);
    variant->status = DS_VARIANT_COMPILE_FAILED;
    variant->culprit = (DsVariantSource){shader_source.stage, shader_source.piece, NULL};
  }
  ds_track_compile(shader);
  GL.AttachShader(variant->name, shader);
  GL.DeleteShader(shader);
}

static bool
is_replaced(const DsVariantSource *sources, size_t count, DsStage stage, int piece)
{
  for (size_t i = 0; i < count; i++)
    if (sources[i].stage == stage &&
        (sources[i].piece == piece || sources[i].piece == DS_WHOLE_STAGE))
      return true;
  return false;
}

/* In the original's order, so that a piece has the same number in both. */
static void
attach_stage(DsVariant *variant, const DsReflection *original, DsStage stage,
             const DsVariantSource *sources, size_t count)
{
  GLenum type = ds_stages[stage].type;
  DsShaderPiece piece;
  int number = 0;
  for (size_t i = 0; i < count; i++)
    if (sources[i].stage == stage && sources[i].piece == DS_WHOLE_STAGE)
      attach(variant, sources[i]);

  for (size_t at = 0; ds_next_piece(&original->pieces, &at, &piece);) {
    if (piece.type != type)
      continue;
    for (size_t i = 0; i < count; i++)
      if (sources[i].stage == stage && sources[i].piece == number)
        attach(variant, sources[i]);
    if (is_replaced(sources, count, stage, number++))
      continue;
    if (*piece.source)
      attach(variant, (DsVariantSource){stage, number - 1, piece.source});
    else
      variant->status = DS_VARIANT_NO_SOURCE;
  }
}

/* An attribute that only the variant uses goes where the program asked for it. */
static void
copy_attributes(GLuint to, const DsReflection *original)
{
  const DsBuffer *bindings = &original->object->program.bindings;
  for (size_t at = 0; !bindings->failed && at < bindings->length;) {
    GLuint index;
    const char *name = (const char *)bindings->data + at + sizeof index;
    memcpy(&index, bindings->data + at, sizeof index);
    GL.BindAttribLocation(to, index, name);
    at += sizeof index + strlen(name) + 1;
  }
  for (int i = 0; i < original->n_attributes; i++)
    if (original->attributes[i].location >= 0)
      GL.BindAttribLocation(to, (GLuint)original->attributes[i].location,
                            original->attributes[i].name);
}

/* Before GL 4.3 outputs cannot be listed, so every word of the source is asked about. */
static void
copy_outputs(GLuint to, GLuint from, const char *source)
{
  DsProc_GetFragDataLocation get_location = DS_PROC(GetFragDataLocation);
  for (const char *at = source; *(at += strcspn(at, WORD_CHARACTERS));) {
    char name[DS_MAX_NAME];
    size_t length = strspn(at, WORD_CHARACTERS);
    snprintf(name, sizeof name, "%.*s", (int)length, at);
    at += length;
    GLint location = ds_starts_with(name, "gl_") ? -1 : get_location(from, name);
    if (location >= 0 && GL.version >= 33) {
      GLuint index = (GLuint)DS_PROC(GetFragDataIndex)(from, name);
      DS_PROC(BindFragDataLocationIndexed)(to, (GLuint)location, index, name);
    } else if (location >= 0) {
      DS_PROC(BindFragDataLocation)(to, (GLuint)location, name);
    }
  }
}

static void
copy_feedback(GLuint to, GLuint from)
{
  GLint count = ds_program_int(from, GL_TRANSFORM_FEEDBACK_VARYINGS);
  if (count <= 0)
    return;
  char *text = calloc((size_t)count, DS_MAX_NAME);
  const char **names = (const char **)calloc((size_t)count, sizeof *names);
  for (GLint i = 0; text && names && i < count; i++) {
    GLsizei size;
    GLenum type;
    char *name = text + (size_t)i * DS_MAX_NAME;
    GL.GetTransformFeedbackVarying(from, (GLuint)i, DS_MAX_NAME, NULL, &size, &type, name);
    names[i] = name;
  }
  GLenum mode = (GLenum)ds_program_int(from, GL_TRANSFORM_FEEDBACK_BUFFER_MODE);
  if (text && names)
    DS_PROC(TransformFeedbackVaryings)(to, count, names, mode);
  free(text);
  free((void *)names);
}

static void
copy_interface(GLuint to, const DsReflection *original)
{
  DsShaderPiece piece;
  copy_attributes(to, original);
  for (size_t at = 0; HAS(DESKTOP_GL3) && ds_next_piece(&original->pieces, &at, &piece);)
    if (piece.type == GL_FRAGMENT_SHADER)
      copy_outputs(to, original->name, piece.source);
  if (HAS(GL3))
    copy_feedback(to, original->name);
  if (HAS(PIPELINES) && ds_program_int(original->name, GL_PROGRAM_SEPARABLE))
    DS_PROC(ProgramParameteri)(to, GL_PROGRAM_SEPARABLE, GL_TRUE);
}

void
ds_variant_link(DsVariant *variant, const DsReflection *original, const DsVariantSource *sources,
                size_t count)
{
  if (!original->linked || !original->pieces.length || original->pieces.failed) {
    variant->status = DS_VARIANT_NO_SOURCE;
    return;
  }
  variant->name = GL.CreateProgram();
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    attach_stage(variant, original, stage, sources, count);
  if (variant->status != DS_VARIANT_READY)
    return;

  copy_interface(variant->name, original);
  GL.LinkProgram(variant->name);
  if (ds_program_int(variant->name, GL_LINK_STATUS))
    return;
  append_log(&variant->log, variant->name, GL.GetProgramiv, GL.GetProgramInfoLog);
  variant->status = DS_VARIANT_LINK_FAILED;
}
