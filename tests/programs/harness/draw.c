/* Objects, shaders and cells. */
#include <stdarg.h>
#include <stdatomic.h>

#include "tests/programs/harness/harness.h"

const float quad_vertices[8] = {-1, -1, 1, -1, -1, 1, 1, 1};

const char plain_vertex[] = "in vec4 position;\n"
                            "void main() { gl_Position = position; }\n";
const char flat_fragment[] = "uniform vec4 tint; OUT(vec4)\n"
                             "void main() { color = tint; }\n";
const char textured_fragment[] = "uniform sampler2D image; OUT(vec4)\n"
                                 "void main() { color = texture(image, vec2(0.5)); }\n";

static struct {
  const Context *group;
  Kind kind;
  GLuint name;
} objects[512];
static atomic_int object_count;

GLuint
remember(Kind kind, GLuint name)
{
  int slot = object_count++;
  require(slot < COUNT(objects));
  objects[slot].group = current->group;
  objects[slot].kind = kind;
  objects[slot].name = name;
  return name;
}

int
ordinal(Kind kind, GLuint name)
{
  int found = name ? -1 : 0;
  for (int i = 0, seen = 0; i < object_count; i++) {
    if (objects[i].group != current->group || objects[i].kind != kind)
      continue;
    seen++;
    if (objects[i].name == name)
      found = seen;
  }
  return found;
}

GLuint
make(Kind kind)
{
  if (kind == PROGRAM)
    return remember(kind, glCreateProgram());
  const PFNGLGENTEXTURESPROC generate[] = {
      [TEXTURE] = glGenTextures,          [BUFFER] = glGenBuffers,
      [FRAMEBUFFER] = glGenFramebuffers,  [RENDERBUFFER] = glGenRenderbuffers,
      [VERTEX_ARRAY] = glGenVertexArrays, [SAMPLER] = glGenSamplers,
      [PIPELINE] = glGenProgramPipelines, [QUERY] = glGenQueries,
  };
  GLuint name;
  generate[kind](1, &name);
  return remember(kind, name);
}

const float *
color_of(int cell)
{
  static const float colors[][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 0, 1},
                                    {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};
  return colors[cell % COUNT(colors)];
}

void
color_bytes(int cell, uint8_t out[4])
{
  for (int i = 0; i < 4; i++)
    out[i] = color_of(cell)[i] > 0 ? 255 : 0;
}

GLuint
shader_new(GLenum stage, const char *body)
{
  bool modern = at_least(32, 30);
  int number = !options.es && options.version == 32 ? 150 : options.version * 10;
  char version[64];
  snprintf(version, sizeof version, "#version %d%s\n",
           modern       ? number
           : options.es ? 100
                        : 120,
           modern && options.es ? " es" : "");
  const char *dialect = modern ? "#define OUT(type) out type color;\n"
                        : stage == GL_VERTEX_SHADER
                            ? "#define in attribute\n#define out varying\n"
                            : "#define in varying\n#define OUT(type)\n"
                              "#define color gl_FragColor\n#define texture texture2D\n";
  /* A body's #extension line has to come before any statement. */
  const char *rest = body[0] == '#' ? strchr(body, '\n') + 1 : body;
  const char *pieces[] = {version, body, dialect,
                          options.es ? "precision highp float; precision highp int;\n" : "", rest};
  const GLint lengths[] = {-1, rest - body, -1, -1, -1};

  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, COUNT(pieces), pieces, lengths);
  glCompileShader(shader);
  GLint compiled;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) {
    char log[1024];
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    fail(body, 0, log);
  }
  return shader;
}

void
program_link(GLuint program)
{
  glBindAttribLocation(program, 0, "position");
  glBindAttribLocation(program, 1, "extra");
  glLinkProgram(program);
  GLint linked;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) {
    char log[1024];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fail(__FILE__, __LINE__, log);
  }
}

GLuint
program_with(GLuint first_shader, ...)
{
  GLuint program = make(PROGRAM);
  va_list shaders;
  va_start(shaders, first_shader);
  for (GLuint shader = first_shader; shader; shader = va_arg(shaders, GLuint))
    glAttachShader(program, shader);
  va_end(shaders);
  program_link(program);
  glUseProgram(program);
  return program;
}

GLuint
separable_new(GLenum stage, const char *body)
{
  GLuint program = make(PROGRAM);
  glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
  glAttachShader(program, shader_new(stage, body));
  program_link(program);
  return program;
}

GLuint
program_new(const char *vertex, const char *fragment)
{
  GLuint first = shader_new(GL_VERTEX_SHADER, vertex);
  return program_with(first, shader_new(GL_FRAGMENT_SHADER, fragment), 0);
}

GLint
uniform(const char *name)
{
  GLint program;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  GLint location = glGetUniformLocation(program, name);
  require(location >= 0);
  return location;
}

GLuint
buffer_new(GLenum target, size_t size, const void *data)
{
  GLuint buffer = make(BUFFER);
  glBindBuffer(target, buffer);
  glBufferData(target, size, data, GL_DYNAMIC_DRAW);
  return buffer;
}

GLuint
texture_new(GLenum target)
{
  GLuint texture = make(TEXTURE);
  glBindTexture(target, texture);
  if (target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE &&
      target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  return texture;
}

void
upload_solid(int cell)
{
  uint8_t texels[16][4];
  for (int i = 0; i < COUNT(texels); i++)
    color_bytes(cell, texels[i]);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

GLuint
solid_texture(int cell)
{
  GLuint texture = texture_new(GL_TEXTURE_2D);
  upload_solid(cell);
  return texture;
}

GLuint
framebuffer_new(void)
{
  GLuint framebuffer = make(FRAMEBUFFER);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

void
require_complete(void)
{
  require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
}

void
use_quad(void)
{
  if (!current->quad) {
    if (options.core || at_least(0, 31))
      glBindVertexArray(make(VERTEX_ARRAY));
    current->quad = buffer_new(GL_ARRAY_BUFFER, sizeof quad_vertices, quad_vertices);
  }
  glBindBuffer(GL_ARRAY_BUFFER, current->quad);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(0);
}

void
use_flat(void)
{
  if (!current->flat)
    current->flat = program_new(plain_vertex, flat_fragment);
  glUseProgram(current->flat);
  use_quad();
}

void
select_cell(int cell)
{
  const int columns = WIDTH / CELL;
  glViewport(cell % columns * CELL, HEIGHT - (cell / columns + 1) * CELL, CELL, CELL);
}

void
draw_cell(int cell)
{
  select_cell(cell);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Binds nothing after its first use, so that a binding lost to the agent spoils the picture. */
void
paint(int cell)
{
  if (!current->flat)
    use_flat();
  glUniform4fv(uniform("tint"), 1, color_of(cell));
  draw_cell(cell);
}

void
clear(void)
{
  if (!current->surface && !current->flat) {
    framebuffer_new();
    GLuint texture = texture_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    use_flat();
  }
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void
next_frame(void)
{
  present();
  clear();
}
