/* Shading with one colour: by a variant of the program, or without shaders, by fog. */
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/track/ds-track.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each experiment's colour for a program never changes, so it is compiled in. */
static unsigned
kind_for(DsExperiment experiment)
{
  switch (experiment) {
  case DS_EXPERIMENT_OVERDRAW:
    return DS_VARIANT_EXPERIMENT + 1;
  case DS_EXPERIMENT_PROGRAM_COLORS:
    return DS_VARIANT_EXPERIMENT + 2;
  case DS_EXPERIMENT_VERSION_COLORS:
    return DS_VARIANT_EXPERIMENT + 3;
  case DS_EXPERIMENT_HIGHLIGHT_PROGRAM:
    return DS_VARIANT_EXPERIMENT + 4;
  default:
    return DS_VARIANT_EXPERIMENT;
  }
}

DS_PRINTF(2) static void append(DsBuffer *out, const char *format, ...)
{
  char text[DS_MAX_NAME + 128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  ds_buffer_append(out, text, strlen(text));
}

/* Writes the program's own outputs, whatever their types. False if it declares none. */
static bool
write_outputs(DsBuffer *head, DsBuffer *body, GLuint program, bool declares)
{
  GLint count = 0;
  bool any = false;
  GL.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
  for (GLint i = 0; i < count; i++) {
    char name[DS_MAX_NAME] = "";
    GL.GetProgramResourceName(program, GL_PROGRAM_OUTPUT, (GLuint)i, sizeof name, NULL, name);
    if (ds_starts_with(name, "gl_"))
      continue;
    any = true;
    DsGlslType type = ds_glsl_type((GLenum)ds_resource_int(program, GL_PROGRAM_OUTPUT, i, GL_TYPE));
    GLint size = ds_resource_int(program, GL_PROGRAM_OUTPUT, i, GL_ARRAY_SIZE);
    char *bracket = strchr(name, '[');
    if (bracket)
      *bracket = '\0';

    /* On the desktop the variant's outputs are bound by name. */
    if (declares && GL.es)
      append(head, "layout(location = %d) ",
             ds_resource_int(program, GL_PROGRAM_OUTPUT, i, GL_LOCATION));
    if (declares)
      append(head, bracket ? "out %s %s[%d];\n" : "out %s %s;\n", type.name, name, size);
    for (GLint k = 0; bracket && k < size; k++)
      append(body, "  %s[%d] = %s(DRAWSCOPE_COLOR);\n", name, k, type.name);
    if (!bracket)
      append(body, "  %s = %s(DRAWSCOPE_COLOR);\n", name, type.name);
  }
  return any;
}

static const char *
fragment_source(const DsObject *program)
{
  DsShaderPiece piece;
  for (size_t at = 0; ds_next_piece(&program->program.pieces, &at, &piece);)
    if (piece.type == GL_FRAGMENT_SHADER)
      return piece.source;
  return "";
}

/* GLES refuses a pipeline whose stages disagree, so there the shader keeps its declarations. */
static void
keep_declarations(DsBuffer *out, const char *source)
{
  const char *line = ds_glsl_version_line(source);
  append(out, "#define main drawscope_main\n");
  line = line ? line + strcspn(line, "\n") : source;
  ds_buffer_append(out, line, strlen(line));
  append(out, "\n#undef main\n");
}

static DsVariant *
build(const DsDraw *draw, unsigned kind, uint32_t color)
{
  DsBuffer source = {0}, body = {0};
  GLuint name = draw->program->name;
  const char *suffix = ds_glsl_label(draw->version);
  int number = ds_parse_digits(&suffix);
  bool declares = !(GL.es && HAS(PIPELINES) && ds_program_int(name, GL_PROGRAM_SEPARABLE));
  bool legacy = number < 130;

  append(&source, "#version %d %s\n", number, suffix);
  if (!declares)
    keep_declarations(&source, fragment_source(draw->program));
  if (GL.es)
    append(&source, "precision mediump float;\n");
  append(&source, "#define DRAWSCOPE_COLOR (vec4(%u.0, %u.0, %u.0, 255.0) / 255.0)\n", color >> 16,
         color >> 8 & 0xff, color & 0xff);

  if (legacy || (!HAS(PROGRAM_INTERFACE) && !GL.es && number < 420)) {
    append(&body, "  gl_FragColor = DRAWSCOPE_COLOR;\n");
  } else if (!(HAS(PROGRAM_INTERFACE) && write_outputs(&source, &body, name, declares))) {
    append(&source, "out vec4 drawscope_color;\n");
    append(&body, "  drawscope_color = DRAWSCOPE_COLOR;\n");
  }
  append(&source, "void main() {\n");
  ds_buffer_append(&source, body.data, body.length);
  ds_buffer_append(&source, "}\n", sizeof "}\n");

  const DsVariantSource stage = {DS_STAGE_FRAGMENT, DS_WHOLE_STAGE, (const char *)source.data};
  DsVariant *variant =
      source.failed || body.failed ? NULL : ds_variant_build(draw->program, kind, &stage, 1);
  ds_buffer_clear(&source);
  ds_buffer_clear(&body);
  return variant;
}

/* Returns NULL, or why it cannot. */
static const char *
use_variant(DsDraw *draw, unsigned kind, uint32_t color)
{
  if (draw->version == DS_NO_VERSION)
    return N_("Programs that were loaded as binaries are left as they are. Force source to "
              "include them.");
  DsVariant *variant = ds_variant_find(draw->program, kind);
  if (!variant)
    variant = build(draw, kind, color);
  if (!variant || ds_variant_status(variant) != DS_VARIANT_READY)
    return N_("Some programs could not be linked with another fragment shader, and are left as "
              "they are.");
  if (!ds_variant_begin(variant, draw->hooked->role, &draw->use))
    return N_("Some draws are left as they are, since GL allows no change of program there.");
  return NULL;
}

static void
change_fog(GLenum name, GLfloat value)
{
  ds_change((DsStateKey){.kind = DS_CHANGE_FOG, .name = name}, (DsStateValues){{value}});
}

/* Fog that has ended far behind the eye replaces every colour, even those that a display list or
 * glColor gives between glBegin and glEnd. */
static void
use_fog(uint32_t color)
{
  if (HAS(ARB_FRAGMENT_PROGRAM))
    ds_change_capability(GL_FRAGMENT_PROGRAM_ARB, false);
  ds_textures_disable_fixed();
  ds_change_capability(GL_FOG, true);
  change_fog(GL_FOG_MODE, GL_LINEAR);
  change_fog(GL_FOG_START, -0x1p30F);
  change_fog(GL_FOG_END, -0x1p29F);
  ds_change((DsStateKey){.kind = DS_CHANGE_FOG_COLOR},
            (DsStateValues){{(GLfloat)(color >> 16) / 255, (GLfloat)(color >> 8 & 0xff) / 255,
                             (GLfloat)(color & 0xff) / 255, 1}});
}

bool
ds_flat_begin(DsDraw *draw, DsExperiment experiment, uint32_t color)
{
  const char *problem = draw->program ? use_variant(draw, kind_for(experiment), color) : NULL;
  if (problem)
    ds_experiment_falls_short(experiment, problem);
  if (!draw->program && HAS(FIXED_FUNCTION))
    use_fog(color);
  draw->is_flat = draw->program ? !problem : HAS(FIXED_FUNCTION);
  return draw->is_flat;
}
