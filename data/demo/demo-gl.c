#include "data/demo/demo-gl.h"

#include <EGL/egl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>

enum {
  TEXTURE_UNITS = 6
};

static const struct {
  const char *name;
  int unit;
} sampler_units[] = {
    {"u_albedo", 0},     {"u_source", 0},     {"u_shadow_map", 1}, {"u_noise", 2},
    {"u_reflection", 3}, {"u_bloom_near", 4}, {"u_bloom_far", 5},
};

static PFNGLOBJECTLABELKHRPROC object_label;
static PFNGLPUSHDEBUGGROUPKHRPROC push_debug_group;
static PFNGLPOPDEBUGGROUPKHRPROC pop_debug_group;

/* Mirrors the context, from GL's initial state on. */
static struct {
  DemoRaster raster;
  DemoBlend blend_function;
  DemoProgram *program;
  GLuint textures[TEXTURE_UNITS], vertex_array, frame_block, framebuffer;
  int unit, width, height;
} current = {.raster.depth_write = true};

static bool
has_extension(const char *name)
{
  g_auto(GStrv) names = g_strsplit((const char *)glGetString(GL_EXTENSIONS), " ", -1);

  return g_strv_contains((const char *const *)names, name);
}

void
demo_gl_init(void)
{
  if (!has_extension("GL_KHR_debug"))
    return;
  object_label = (PFNGLOBJECTLABELKHRPROC)eglGetProcAddress("glObjectLabelKHR");
  push_debug_group = (PFNGLPUSHDEBUGGROUPKHRPROC)eglGetProcAddress("glPushDebugGroupKHR");
  pop_debug_group = (PFNGLPOPDEBUGGROUPKHRPROC)eglGetProcAddress("glPopDebugGroupKHR");
}

GLenum
demo_gl_hdr_format(void)
{
  return has_extension("GL_EXT_color_buffer_half_float") ||
                 has_extension("GL_EXT_color_buffer_float")
             ? GL_RGBA16F
             : GL_RGBA8;
}

void
demo_gl_label(GLenum kind, GLuint name, const char *label)
{
  if (object_label)
    object_label(kind, name, -1, label);
}

void
demo_gl_push_group(const char *name)
{
  if (push_debug_group)
    push_debug_group(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, name);
}

void
demo_gl_pop_group(void)
{
  if (pop_debug_group)
    pop_debug_group();
}

static void
switch_capability(GLenum capability, bool was, bool wanted)
{
  if (wanted && !was)
    glEnable(capability);
  else if (was && !wanted)
    glDisable(capability);
}

void
demo_gl_set_raster(DemoRaster raster)
{
  switch_capability(GL_DEPTH_TEST, current.raster.depth_test, raster.depth_test);
  switch_capability(GL_CULL_FACE, current.raster.cull, raster.cull);
  switch_capability(GL_BLEND, current.raster.blend, raster.blend);
  if (raster.depth_write != current.raster.depth_write)
    glDepthMask(raster.depth_write);
  if (raster.clockwise != current.raster.clockwise)
    glFrontFace(raster.clockwise ? GL_CW : GL_CCW);
  if (raster.blend && raster.blend != current.blend_function) {
    /* The target stays opaque. */
    glBlendFuncSeparate(GL_SRC_ALPHA,
                        raster.blend == DEMO_BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                        GL_ONE);
    current.blend_function = raster.blend;
  }
  current.raster = raster;
}

void
demo_gl_bind_texture(int unit, GLuint texture)
{
  if (current.textures[unit] == texture)
    return;
  if (current.unit != unit)
    glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  current.unit = unit;
  current.textures[unit] = texture;
}

void
demo_gl_bind_vertex_array(GLuint vertex_array)
{
  if (current.vertex_array != vertex_array)
    glBindVertexArray(vertex_array);
  current.vertex_array = vertex_array;
}

void
demo_gl_bind_frame_block(GLuint buffer)
{
  if (current.frame_block != buffer)
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
  current.frame_block = buffer;
}

GLuint
demo_gl_new_buffer(GLenum target, const char *label, size_t size, const void *data, GLenum usage)
{
  GLuint buffer;

  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, size, data, usage);
  demo_gl_label(GL_BUFFER_KHR, buffer, label);
  return buffer;
}

GLuint
demo_gl_new_texture(const char *label, GLenum min_filter, GLenum wrap)
{
  GLuint texture;

  glGenTextures(1, &texture);
  demo_gl_bind_texture(current.unit, texture);
  demo_gl_label(GL_TEXTURE, texture, label);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
  if (wrap != GL_REPEAT) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  }
  return texture;
}

static void
append_file(GString *source, const char *file)
{
  g_autofree char *path = g_strconcat("/org/drawscope/Demo/shaders/", file, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);

  g_assert(bytes);
  g_string_append(source, g_bytes_get_data(bytes, NULL));
}

static void
attach_shader(GLuint program, GLenum stage, const char *file, const char *defines)
{
  g_autoptr(GString) source = g_string_new("#version 300 es\n");
  g_autoptr(GString) frame_block = g_string_new(NULL);
  GLuint shader = glCreateShader(stage);
  GLint compiled;

  g_string_append_printf(source, "%sprecision highp float;\n\n", defines);
  append_file(source, file);
  append_file(frame_block, "frame.glsl");
  g_string_replace(source, "#include \"frame.glsl\"\n", frame_block->str, 1);
  glShaderSource(shader, 1, (const char *const *)&source->str, NULL);
  glCompileShader(shader);
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) {
    char log[2048];

    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    g_printerr(_("The driver could not compile %s: %s\n"), file, log);
    exit(2);
  }
  demo_gl_label(GL_SHADER_KHR, shader, file);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

void
demo_program_init(DemoProgram *program, const char *label, const char *vertex, const char *fragment,
                  const char *defines)
{
  GLint linked;

  *program = (DemoProgram){.name = glCreateProgram()};
  attach_shader(program->name, GL_VERTEX_SHADER, vertex, defines);
  attach_shader(program->name, GL_FRAGMENT_SHADER, fragment, defines);
  glLinkProgram(program->name);
  glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
  if (!linked) {
    char log[2048];

    glGetProgramInfoLog(program->name, sizeof log, NULL, log);
    g_printerr(_("The driver could not link %s: %s\n"), label, log);
    exit(2);
  }
  demo_gl_label(GL_PROGRAM_KHR, program->name, label);

  glUseProgram(program->name);
  current.program = program;
  for (size_t i = 0; i < G_N_ELEMENTS(sampler_units); i++) {
    GLint location = glGetUniformLocation(program->name, sampler_units[i].name);

    if (location >= 0)
      glUniform1i(location, sampler_units[i].unit);
  }
}

void
demo_program_use(DemoProgram *program)
{
  if (current.program != program)
    glUseProgram(program->name);
  current.program = program;
}

/* Remembers the value, and returns where to send it, or -1 if the program already has it. */
static GLint
stale_location(const char *name, const void *value, size_t size)
{
  DemoUniform *uniform = current.program->uniforms;

  while (uniform->name && !g_str_equal(uniform->name, name)) {
    uniform++;
    g_assert(uniform < current.program->uniforms + DEMO_MAX_UNIFORMS);
  }
  if (!uniform->name) {
    uniform->name = name;
    uniform->location = glGetUniformLocation(current.program->name, name);
  } else if (memcmp((const void *)uniform->value, value, size) == 0) {
    return -1;
  }
  memcpy(uniform->value, value, size);
  return uniform->location;
}

void
demo_uniform_float(const char *name, float value)
{
  GLint location = stale_location(name, &value, sizeof value);

  if (location >= 0)
    glUniform1f(location, value);
}

void
demo_uniform_vec2(const char *name, float x, float y)
{
  float value[] = {x, y};
  GLint location = stale_location(name, value, sizeof value);

  if (location >= 0)
    glUniform2f(location, x, y);
}

void
demo_uniform_vec3(const char *name, Vec3 value)
{
  GLint location = stale_location(name, &value, sizeof value);

  if (location >= 0)
    glUniform3f(location, value.x, value.y, value.z);
}

void
demo_uniform_mat4(const char *name, Mat4 value)
{
  GLint location = stale_location(name, &value, sizeof value);

  if (location >= 0)
    glUniformMatrix4fv(location, 1, GL_FALSE, value.m);
}

static void
delete_target(DemoTarget *target)
{
  /* GL unbinds what is deleted, and may hand the same names out again. */
  for (int unit = 0; unit < TEXTURE_UNITS; unit++)
    if (current.textures[unit] == target->texture)
      current.textures[unit] = 0;
  if (current.framebuffer == target->framebuffer)
    current.framebuffer = 0;
  glDeleteFramebuffers(1, &target->framebuffer);
  glDeleteTextures(1, &target->texture);
  glDeleteRenderbuffers(1, &target->depth_stencil);
}

void
demo_target_init(DemoTarget *target, const char *label, int width, int height, GLenum format,
                 bool with_depth_stencil)
{
  bool shadow = format == GL_DEPTH_COMPONENT16;

  if (target->framebuffer)
    delete_target(target);
  *target = (DemoTarget){.width = MAX(width, 1), .height = MAX(height, 1)};
  target->texture = demo_gl_new_texture(label, GL_LINEAR, GL_CLAMP_TO_EDGE);
  glTexStorage2D(GL_TEXTURE_2D, 1, format, target->width, target->height);
  if (shadow)
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

  glGenFramebuffers(1, &target->framebuffer);
  demo_target_bind(target);
  demo_gl_label(GL_FRAMEBUFFER, target->framebuffer, label);
  glFramebufferTexture2D(GL_FRAMEBUFFER, shadow ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                         GL_TEXTURE_2D, target->texture, 0);
  if (with_depth_stencil) {
    g_autofree char *depth_label = g_strconcat(label, " depth", NULL);

    glGenRenderbuffers(1, &target->depth_stencil);
    glBindRenderbuffer(GL_RENDERBUFFER, target->depth_stencil);
    demo_gl_label(GL_RENDERBUFFER, target->depth_stencil, depth_label);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              target->depth_stencil);
  }
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    g_printerr(_("The driver cannot draw to a target of %d×%d pixels\n"), width, height);
    exit(2);
  }
}

void
demo_target_bind(const DemoTarget *target)
{
  if (current.framebuffer != target->framebuffer)
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  if (current.width != target->width || current.height != target->height)
    glViewport(0, 0, target->width, target->height);
  current.framebuffer = target->framebuffer;
  current.width = target->width;
  current.height = target->height;
}
