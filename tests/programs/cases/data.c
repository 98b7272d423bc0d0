/* Data that changes in mid-frame, or that is hard to get at. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/programs/harness/harness.h"

static const char colored_vertex[] = "in vec4 position; in vec4 extra; out vec4 shade;\n"
                                     "void main() { shade = extra; gl_Position = position; }\n";
static const char colored_fragment[] = "in vec4 shade; OUT(vec4)\n"
                                       "void main() { color = shade; }\n";

/* One texture takes a new colour for each draw, each time by another route. */
CASE(texture_versions)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  GLuint texture = solid_texture(0);
  GLuint framebuffer = framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  next_frame();
  draw_cell(0);

  uint8_t texels[64][4];
  for (int i = 0; i < COUNT(texels); i++)
    color_bytes(1, texels[i]);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  draw_cell(1);

  for (int i = 0; i < COUNT(texels); i++)
    color_bytes(2, texels[i]);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  draw_cell(2);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glClearColor(1, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  draw_cell(3);

  /* The name comes back, for a new texture. */
  glDeleteFramebuffers(1, &framebuffer);
  glDeleteTextures(1, &texture);
  solid_texture(4);
  draw_cell(4);

  glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, HEIGHT - 4, 4, 4);
  draw_cell(5); /* red, from cell 0 */
}

static void
fill_colors(float out[4][4], int cell)
{
  for (int i = 0; i < 4; i++)
    memcpy(out[i], color_of(cell), sizeof out[i]);
}

/* The same for a vertex buffer. */
CASE(buffer_versions)
{
  float colors[4][4];
  program_new(colored_vertex, colored_fragment);
  use_quad();
  fill_colors(colors, 0);
  buffer_new(GL_ARRAY_BUFFER, sizeof colors, colors);
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(1);
  next_frame();
  draw_cell(0);

  fill_colors(colors, 1);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof colors, colors);
  draw_cell(1);

  fill_colors(colors, 2);
  glBufferData(GL_ARRAY_BUFFER, sizeof colors, colors, GL_STREAM_DRAW);
  draw_cell(2);

  fill_colors(options.es ? glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY)
                         : glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY),
              3);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  draw_cell(3);

  if (at_least(31, 30)) {
    fill_colors(colors, 4);
    buffer_new(GL_COPY_READ_BUFFER, sizeof colors, colors);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, sizeof colors);
    draw_cell(4);
  }
}

/* A uniform block and a vertex buffer, both written with no GL call between the draws. */
CASE(persistent_mapping)
{
  const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  program_new(colored_vertex, "layout(std140, binding = 1) uniform Block { vec4 tint; };\n"
                              "in vec4 shade; OUT(vec4) void main() { color = tint * shade; }\n");
  use_quad();
  glBindBuffer(GL_ARRAY_BUFFER, make(BUFFER));
  glBufferStorage(GL_ARRAY_BUFFER, 64, NULL, flags);
  float(*colors)[4] = glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, flags);
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(1);
  GLuint block = make(BUFFER);
  glBindBuffer(GL_UNIFORM_BUFFER, block);
  glBufferStorage(GL_UNIFORM_BUFFER, 512, NULL, flags);
  glBindBufferRange(GL_UNIFORM_BUFFER, 1, block, 256, 16);
  float *tint = glMapBufferRange(GL_UNIFORM_BUFFER, 256, 16, flags);
  next_frame();
  for (int cell = 0; cell < 3; cell++) {
    fill_colors(colors, cell);
    memcpy(tint, color_of(cell), 16);
    draw_cell(cell);
    glFinish();
  }
  void *pointer;
  glGetBufferPointerv(GL_UNIFORM_BUFFER, GL_BUFFER_MAP_POINTER, &pointer);
  require(pointer == tint);
}

CASE(program_pipeline)
{
  GLuint vertex = separable_new(
      GL_VERTEX_SHADER, "out gl_PerVertex { vec4 gl_Position; }; uniform float scale;\n"
                        "in vec4 position; void main() { gl_Position = position * scale; }\n");
  GLuint first = separable_new(GL_FRAGMENT_SHADER, flat_fragment);
  const char *source = options.es ? "#version 310 es\nuniform lowp vec4 other; out lowp vec4 c;\n"
                                    "void main() { c = other; }\n"
                                  : "#version 410\nuniform vec4 other; out vec4 c;\n"
                                    "void main() { c = other; }\n";
  GLuint second = remember(PROGRAM, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source));
  glProgramUniform1f(vertex, glGetUniformLocation(vertex, "scale"), 2);
  glProgramUniform4fv(first, glGetUniformLocation(first, "tint"), 1, color_of(0));
  glProgramUniform4fv(second, glGetUniformLocation(second, "other"), 1, color_of(1));
  GLuint pipeline = make(PIPELINE);
  glBindProgramPipeline(pipeline);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, first);
  use_quad();
  next_frame();
  draw_cell(0);
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, second);
  draw_cell(1);
}

/* The shader is edited and compiled again after the link, which the program never sees. */
CASE(source_pieces)
{
  const char *pieces[] = {"#version 100\n", "not this", "void main() { but not this",
                          "gl_FragColor = vec4(1, 0, 0, 1); }\n"};
  const char *whole = "#version 100\nattribute vec4 position;\n"
                      "void main() { gl_Position = position; }\n";
  GLuint vertex = glCreateShader(GL_VERTEX_SHADER);
  glShaderSource(vertex, 1, &whole, NULL);
  glCompileShader(vertex);
  GLuint fragment = glCreateShader(GL_FRAGMENT_SHADER);
  glShaderSource(fragment, COUNT(pieces), pieces, (GLint[]){-1, 0, 14, -1});
  glCompileShader(fragment);
  GLuint program = program_with(vertex, fragment, 0);
  const char *later = "#version 100\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }\n";
  glShaderSource(fragment, 1, &later, NULL);
  glCompileShader(fragment);
  glDetachShader(program, fragment);
  glDeleteShader(fragment);
  use_quad();
  next_frame();
  draw_cell(0);

  fragment = glCreateShader(GL_FRAGMENT_SHADER);
  glShaderSource(fragment, 1, &later, NULL);
  glCompileShader(fragment);
  glAttachShader(program, fragment);
  program_link(program);
  draw_cell(1);
}

CASE(uniform_types)
{
  program_new(plain_vertex,
              "struct Lamp { vec3 place; float power; };\n"
              "uniform Lamp lamps[2]; uniform float weights[3]; uniform mat2x3 skew;\n"
              "uniform ivec2 shift; uniform uint mask; uniform bool lit;\n"
              "layout(std140, binding = 2) uniform Block {\n"
              "  float gains[2]; layout(row_major) mat2 turn; ivec3 steps; };\n"
              "OUT(vec4) void main() {\n"
              "  float sum = lamps[0].place.x + lamps[1].power + weights[2] + skew[1].z +\n"
              "      float(shift.y) + float(mask) + gains[1] + turn[0].y + float(steps.z);\n"
              "  color = vec4(lit && sum > 0.0, 0, 0, 1);\n"
              "}\n");
  glUniform3f(uniform("lamps[0].place"), 1, 2, 3);
  glUniform1f(uniform("lamps[1].power"), 0.5f);
  glUniform1fv(uniform("weights"), 3, (float[]){4, 5, 6});
  glUniformMatrix2x3fv(uniform("skew"), 1, GL_FALSE, (float[]){1, 2, 3, 4, 5, 6});
  glUniform2i(uniform("shift"), -7, 16777217);
  glUniform1ui(uniform("mask"), 4000000001u);
  glUniform1i(uniform("lit"), 1);
  const struct {
    float gains[2][4], turn[2][4];
    GLint steps[4];
  } block = {{{8}, {9}}, {{1, 2}, {3, 4}}, {-1, -2, -3}};
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer_new(GL_UNIFORM_BUFFER, sizeof block, &block));
  use_quad();
  next_frame();
  draw_cell(0);
}

/* A copy of the bytes whose last is the last of its page, or whose first is the first, with
 * unreadable pages on both sides. */
static char *
guarded(const void *data, size_t size, bool at_start)
{
  size_t page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(pages != MAP_FAILED && mprotect(pages + page, page, PROT_READ | PROT_WRITE) == 0);
  return memcpy(at_start ? pages + page : pages + 2 * page - size, data, size);
}

CASE(client_arrays)
{
  program_new(colored_vertex, colored_fragment);
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  next_frame();

  /* Interleaved, and the last vertex lacks the padding that the stride implies. */
  float mixed[4][8];
  for (int i = 0; i < 4; i++) {
    memcpy(&mixed[i][0], color_of(0), 16);
    memcpy(&mixed[i][4], &quad_vertices[2 * i], 8);
    mixed[i][6] = mixed[i][7] = 0;
  }
  char *start = guarded(mixed, sizeof mixed - 8, false);
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 32, start);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 32, start + 16);
  draw_cell(0);

  /* Only vertices 100 to 103 exist. An enabled array that the shader ignores points nowhere. */
  glDisableVertexAttribArray(1);
  glVertexAttrib4fv(1, color_of(1));
  start = guarded(quad_vertices, sizeof quad_vertices, true);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, start - 100 * 8);
  glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, 0, start - 2048);
  glEnableVertexAttribArray(2);
  select_cell(1);
  glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE,
                 guarded((GLubyte[]){100, 101, 102, 103}, 4, false));
  glDisableVertexAttribArray(2);
  if (!at_least(43, 32))
    return;

  /* Six instances, with a divisor of 3, read two colours. */
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0,
                        guarded(quad_vertices, sizeof quad_vertices, false));
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0,
                        guarded((GLubyte[]){255, 255, 255, 255, 0, 0, 255, 255}, 8, false));
  glEnableVertexAttribArray(1);
  glVertexAttribDivisor(1, 3);
  select_cell(2);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 6);
  glDisableVertexAttribArray(1);

  glVertexAttrib4fv(1, color_of(3));
  select_cell(3);
  glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT,
                           guarded((GLushort[]){500, 501, 502, 503}, 8, false), -500);

  glVertexAttrib4fv(1, color_of(4));
  glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  select_cell(4);
  glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT,
                 guarded((GLushort[]){0, 1, 2, 0xffff, 1, 3, 2}, 14, false));
}

/* Invalidates the colour of a texture, or with "window" the window's depth, between two draws. */
CASE(invalidate)
{
  GLenum attachment = GL_DEPTH;
  if (!argument_is("window")) {
    GLuint texture = texture_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    framebuffer_new();
    attachment = GL_COLOR_ATTACHMENT0;
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
  }
  next_frame();
  paint(0);
  if (at_least(43, 30))
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &attachment);
  else
    glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &attachment);
  clear();
  paint(1);
}
