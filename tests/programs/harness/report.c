/* Writes down all that a program can see of GL, to be compared with and without a capture. */
#include <math.h>
#include <pthread.h>
#include <stdarg.h>

#include "tests/programs/harness/harness.h"

static _Thread_local bool probing;

void
report(const char *format, ...)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static FILE *out;
  pthread_mutex_lock(&lock);
  if (!out) {
    const char *path = getenv("TEST_REPORT");
    out = path ? fopen(path, "a") : stdout;
    require(out);
  }
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fputc('\n', out);
  fflush(out);
  pthread_mutex_unlock(&lock);
}

void
report_bytes(const char *key, const void *data, size_t size)
{
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
  report("%s %016llx", key, (unsigned long long)hash);
}

static void
on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
           const GLchar *text, const void *data)
{
  if (!probing)
    report("%s %.*s", type == GL_DEBUG_TYPE_ERROR ? "complaint" : "message",
           (int)strcspn(text, "\n"), text);
}

void
report_debug_messages(void)
{
  glDebugMessageCallback(on_message, NULL);
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

void
report_errors(void)
{
  for (GLenum error; (error = glGetError()) != GL_NO_ERROR;)
    report("error %#x", error);
}

/* The kind of object whose name `pname` holds, or -1. */
static int
kind_named_by(GLenum pname)
{
  static const GLenum bindings[][32] = {
      [TEXTURE] = {GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D,
                   GL_TEXTURE_BINDING_1D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY,
                   GL_TEXTURE_BINDING_RECTANGLE, GL_TEXTURE_BINDING_CUBE_MAP,
                   GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_BUFFER,
                   GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
                   GL_TEXTURE_BINDING_EXTERNAL_OES, GL_IMAGE_BINDING_NAME},
      [BUFFER] = {GL_ARRAY_BUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
                  GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
                  GL_UNIFORM_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING,
                  GL_COPY_WRITE_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
                  GL_DRAW_INDIRECT_BUFFER_BINDING, GL_DISPATCH_INDIRECT_BUFFER_BINDING,
                  GL_SHADER_STORAGE_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_BINDING,
                  GL_QUERY_BUFFER_BINDING, GL_TEXTURE_BUFFER_BINDING,
                  GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_VERTEX_ARRAY_BUFFER_BINDING,
                  GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING},
      [FRAMEBUFFER] = {GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING},
      [RENDERBUFFER] = {GL_RENDERBUFFER_BINDING},
      [PROGRAM] = {GL_CURRENT_PROGRAM},
      [VERTEX_ARRAY] = {GL_VERTEX_ARRAY_BINDING},
      [SAMPLER] = {GL_SAMPLER_BINDING},
      [PIPELINE] = {GL_PROGRAM_PIPELINE_BINDING},
  };
  for (int kind = 0; kind < COUNT(bindings); kind++)
    for (const GLenum *entry = bindings[kind]; *entry; entry++)
      if (*entry == pname)
        return kind;
  return -1;
}

/* Getters leave `values` alone when they refuse a name. */
static void
report_values(const char *scope, int index, GLenum pname, float *values)
{
  if (isnan(values[0]))
    return;
  int kind = kind_named_by(pname);
  if (kind >= 0)
    values[0] = ordinal(kind, values[0]);
  char text[512];
  int used = 0;
  for (int i = 0; i < 16 && !isnan(values[i]); i++) {
    used += snprintf(text + used, sizeof text - used, " %.9g", values[i]);
    values[i] = NAN;
  }
  report("state %s[%#x] %#06x%s", scope, index, pname, text);
}

static bool
changes_by_itself(GLenum pname)
{
  return pname == GL_TIMESTAMP || pname == GL_GPU_DISJOINT_EXT;
}

/* Asks for every number that GL has given to state, so that no list can fall behind. */
static void
report_globals(float *values)
{
  static const GLenum ranges[][2] = {
      {0x0b00, 0x0e00}, {0x2a00, 0x2a01}, {0x3000, 0x3008}, {0x4000, 0x4008}, {0x8000, 0x9400}};
  for (int i = 0; i < COUNT(ranges); i++)
    for (GLenum pname = ranges[i][0]; pname < ranges[i][1]; pname++)
      if (!changes_by_itself(pname)) {
        glGetFloatv(pname, values);
        report_values("global", 0, pname, values);
      }
}

static void
report_texture_unit(int unit, float *values)
{
  static const GLenum targets[][2] = {
      {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
      {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
      {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
      {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
      {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
      {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
      {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES},
  };
  static const GLenum parameters[] = {
      GL_TEXTURE_MIN_FILTER,   GL_TEXTURE_MAG_FILTER,      GL_TEXTURE_WRAP_S,
      GL_TEXTURE_WRAP_T,       GL_TEXTURE_BASE_LEVEL,      GL_TEXTURE_MAX_LEVEL,
      GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_SWIZZLE_R,       GL_TEXTURE_SWIZZLE_A,
      GL_TEXTURE_MIN_LOD,      GL_TEXTURE_SRGB_DECODE_EXT, GL_DEPTH_STENCIL_TEXTURE_MODE,
  };
  glActiveTexture(GL_TEXTURE0 + unit);
  glGetFloatv(GL_SAMPLER_BINDING, values);
  report_values("unit", unit, GL_SAMPLER_BINDING, values);
  for (int t = 0; t < COUNT(targets); t++) {
    glGetFloatv(targets[t][1], values);
    bool bound = values[0] > 0;
    report_values("unit", unit, targets[t][1], values);
    for (int p = 0; bound && p < COUNT(parameters); p++) {
      glGetTexParameterfv(targets[t][0], parameters[p], values);
      report_values("texture", targets[t][0], parameters[p], values);
    }
  }
}

static void
report_indexed(int index, float *values)
{
  static const GLenum attribute[] = {
      GL_VERTEX_ATTRIB_ARRAY_ENABLED,        GL_VERTEX_ATTRIB_ARRAY_SIZE,
      GL_VERTEX_ATTRIB_ARRAY_STRIDE,         GL_VERTEX_ATTRIB_ARRAY_TYPE,
      GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, GL_VERTEX_ATTRIB_ARRAY_DIVISOR,
  };
  static const GLenum bindings[] = {
      GL_UNIFORM_BUFFER_BINDING,
      GL_SHADER_STORAGE_BUFFER_BINDING,
      GL_ATOMIC_COUNTER_BUFFER_BINDING,
      GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
      GL_IMAGE_BINDING_NAME,
  };
  for (int i = 0; at_least(20, 20) && i < COUNT(attribute); i++) {
    glGetVertexAttribfv(index, attribute[i], values);
    report_values("attribute", index, attribute[i], values);
  }
  for (int i = 0; at_least(30, 30) && i < COUNT(bindings); i++) {
    GLint name = -1;
    glGetIntegeri_v(bindings[i], index, &name);
    values[0] = name < 0 ? NAN : name;
    report_values("binding", index, bindings[i], values);
  }
}

static void
report_objects(void)
{
  const struct {
    const char *kind;
    PFNGLISTEXTUREPROC exists;
    int gl, es;
  } kinds[] = {
      {"textures", glIsTexture, 11, 11},
      {"buffers", glIsBuffer, 15, 11},
      {"programs", glIsProgram, 20, 20},
      {"shaders", glIsShader, 20, 20},
      {"framebuffers", glIsFramebuffer, 21, 20},
      {"renderbuffers", glIsRenderbuffer, 21, 20},
      {"queries", glIsQuery, 15, 30},
      {"vertex arrays", glIsVertexArray, 30, 30},
      {"samplers", glIsSampler, 33, 30},
  };
  for (int k = 0; k < COUNT(kinds); k++) {
    int count = 0;
    for (GLuint name = 1; at_least(kinds[k].gl, kinds[k].es) && name < 512; name++)
      count += kinds[k].exists(name);
    report("objects %s %d", kinds[k].kind, count);
  }
}

/* Forgets any pending error: call report_errors() first. */
void
report_state(void)
{
  float values[512];
  for (int i = 0; i < COUNT(values); i++)
    values[i] = NAN;
  probing = true;
  report_globals(values);
  GLint active;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
  for (int i = 0; i < 3; i++) {
    report_texture_unit(i, values);
    report_indexed(i, values);
  }
  glActiveTexture(active);
  report_objects();
  while (glGetError() != GL_NO_ERROR)
    continue;
  probing = false;
}

/* Mesa's software drivers keep the back buffer across a swap. */
void
report_image(void)
{
  static uint8_t pixels[HEIGHT][WIDTH][4];
  if (current->surface && at_least(21, 20))
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
  if (at_least(21, 30)) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
  }
  if (!options.es)
    glPixelStorei(GL_PACK_INVERT_MESA, GL_FALSE);
  glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  report_bytes("image", pixels, sizeof pixels);

  /* A letter for the middle of each cell, so that a case can be checked by eye. */
  char cells[(WIDTH / CELL) * (HEIGHT / CELL) + 1] = "";
  for (int i = 0; i < COUNT(cells) - 1; i++) {
    const uint8_t *pixel =
        pixels[HEIGHT - i / (WIDTH / CELL) * CELL - CELL / 2][i % (WIDTH / CELL) * CELL + CELL / 2];
    cells[i] = ".rgybmcw"[(pixel[0] > 127) + 2 * (pixel[1] > 127) + 4 * (pixel[2] > 127)];
  }
  report("cells %s", cells);
}
