/* Programs that would notice an agent at work in their context. */
#include "tests/programs/harness/harness.h"

/* A compatibility context lets a program bind names that it never generated. */
CASE(own_names)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  next_frame();
  GLuint name = 1;
  for (int cell = 0; cell < 6; cell++, name++) {
    require(!glIsTexture(name));
    glBindTexture(GL_TEXTURE_2D, remember(TEXTURE, name));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    upload_solid(cell);
    draw_cell(cell);
  }
  present();
  for (int cell = 0; cell < 6; cell++) {
    glBindTexture(GL_TEXTURE_2D, cell + 1);
    draw_cell(cell);
  }
}

static void
report_buffer(GLenum target, size_t size)
{
  report_bytes("buffer", glMapBufferRange(target, 0, size, GL_MAP_READ_BIT), size);
  glUnmapBuffer(target);
}

CASE(pixel_store)
{
  static uint8_t bytes[32768];
  for (int i = 0; i < COUNT(bytes); i++)
    bytes[i] = i * 7;
  /* Rows of 7 RGB texels padded to 24 bytes; the 3x2 image starts at row 1, texel 2. */
  for (int y = 1; y < 3; y++)
    for (int x = 2; x < 5; x++)
      memcpy(&bytes[y * 24 + x * 3], (uint8_t[]){0, 255, 0}, 3);
  GLuint textured = program_new(plain_vertex, textured_fragment);
  use_flat();
  texture_new(GL_TEXTURE_2D);
  buffer_new(GL_PIXEL_PACK_BUFFER, sizeof bytes, bytes);
  buffer_new(GL_PIXEL_UNPACK_BUFFER, sizeof bytes, bytes);
  static const GLint settings[][2] = {
      {GL_PACK_ALIGNMENT, 8},     {GL_PACK_ROW_LENGTH, 13},   {GL_PACK_SKIP_ROWS, 3},
      {GL_PACK_SKIP_PIXELS, 5},   {GL_UNPACK_ALIGNMENT, 8},   {GL_UNPACK_ROW_LENGTH, 7},
      {GL_UNPACK_SKIP_ROWS, 1},   {GL_UNPACK_SKIP_PIXELS, 2}, {GL_UNPACK_IMAGE_HEIGHT, 9},
      {GL_UNPACK_SKIP_IMAGES, 1},
  };
  for (int i = 0; i < COUNT(settings); i++)
    glPixelStorei(settings[i][0], settings[i][1]);
  if (!options.es) {
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
    glPixelStorei(GL_PACK_SKIP_IMAGES, 2);
    glPixelStorei(GL_PACK_INVERT_MESA, GL_TRUE);
  }
  next_frame();
  paint(0);
  glUseProgram(textured);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 3, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
  draw_cell(1);
  glReadPixels(14, HEIGHT - 2, 4, 2, GL_RGBA, GL_UNSIGNED_BYTE, (void *)1024);
  use_flat();
  paint(2);
  present();
  report_buffer(GL_PIXEL_PACK_BUFFER, sizeof bytes);
  report_buffer(GL_PIXEL_UNPACK_BUFFER, sizeof bytes);
}

/* Pixel transfer state scales whatever a compatibility context reads back. */
CASE(pixel_transfer)
{
  use_flat();
  glPixelTransferf(GL_RED_SCALE, 0.5f);
  glPixelTransferf(GL_GREEN_BIAS, 0.25f);
  glPixelTransferf(GL_DEPTH_SCALE, 0.5f);
  next_frame();
  paint(0);
  paint(1);
}

CASE(read_framebuffer)
{
  GLuint white = solid_texture(6);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, make(FRAMEBUFFER));
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, white, 0);
  glReadBuffer(GL_COLOR_ATTACHMENT1);
  next_frame();
  paint(0);
  paint(1);
  uint8_t pixel[4];
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  require(memcmp(pixel, "\xff\xff\xff\xff", 4) == 0);
  glBlitFramebuffer(0, 0, 4, 4, CELL, 0, 2 * CELL, CELL, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* One error is pending as the frame starts, one is raised by a draw, one is left at its end. */
CASE(errors)
{
  GLuint textured = program_new(plain_vertex, textured_fragment);
  solid_texture(1);
  use_flat();
  if (argument_is("log"))
    glEnable(GL_DEBUG_OUTPUT);
  glLineWidth(-1);
  next_frame();
  paint(0);
  report_errors();
  report("between errors");
  glUseProgram(textured);
  draw_cell(1);
  report_errors();
  report("between errors");
  glDrawArrays(0x7777, 0, 3);
  glLineWidth(-1); /* GL keeps only the first error */
  use_flat();
  paint(2);
  report_errors();
  report("between errors");
  glUniform1i(uniform("tint"), 1);
  present();
  char text[256];
  while (argument_is("log") &&
         glGetDebugMessageLog(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text))
    report("logged %s", text);
}

static GLuint
begin_query(GLenum target)
{
  GLuint query = make(QUERY);
  glBeginQuery(target, query);
  return query;
}

static void
end_query(GLenum target, GLuint query)
{
  GLuint result = 12345;
  glEndQuery(target);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
  report("query %u", result);
}

/* Draws 0 and 1 lie inside the program's queries, the first of which began a frame earlier. */
CASE(own_queries)
{
  GLenum occlusion = options.es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
  use_flat();
  GLuint samples = begin_query(occlusion);
  next_frame();
  GLuint primitives = begin_query(GL_PRIMITIVES_GENERATED);
  GLuint vertices = options.es ? 0 : begin_query(GL_VERTICES_SUBMITTED_ARB);
  paint(0);
  paint(1);
  end_query(occlusion, samples);
  end_query(GL_PRIMITIVES_GENERATED, primitives);
  if (vertices)
    end_query(GL_VERTICES_SUBMITTED_ARB, vertices);
  paint(2);

  /* Nothing is drawn inside this one, though the agent has images to read. */
  GLuint nothing = begin_query(occlusion);
  glClear(GL_DEPTH_BUFFER_BIT);
  end_query(occlusion, nothing);
}

/* With a query buffer bound, the pointer given to glGetQueryObject is an offset. */
CASE(query_buffer)
{
  use_flat();
  GLuint results[64] = {0};
  buffer_new(GL_QUERY_BUFFER, sizeof results, results);
  next_frame();
  GLuint query = begin_query(GL_SAMPLES_PASSED);
  paint(0);
  glEndQuery(GL_SAMPLES_PASSED);
  paint(1);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, (GLuint *)4);
  paint(2);
  present();
  glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof results, results);
  report("query %u", results[1]);
  report_bytes("buffer", results, sizeof results);
}

/* Draws 0 and 2 are carried out, and draw 1, over cell 9, is not. */
CASE(conditional_render)
{
  use_flat();
  GLuint passed = begin_query(GL_ANY_SAMPLES_PASSED);
  paint(0);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  GLuint failed = begin_query(GL_ANY_SAMPLES_PASSED);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  GLuint textured = program_new(plain_vertex, textured_fragment);
  solid_texture(3);
  use_flat();
  next_frame();
  glBeginConditionalRender(passed, GL_QUERY_WAIT);
  paint(0);
  glEndConditionalRender();
  glBeginConditionalRender(failed, GL_QUERY_WAIT);
  glUseProgram(textured);
  draw_cell(9);
  glEndConditionalRender();
  use_flat();
  paint(1);
}

/* Two draws append three vertices each: the position, times 2 and then times 3. */
CASE(transform_feedback)
{
  GLuint program = program_new("in vec4 position; uniform float scale; out vec2 scaled;\n"
                               "void main() { scaled = position.xy * scale;\n"
                               "              gl_Position = position; }\n",
                               flat_fragment);
  glTransformFeedbackVaryings(program, 1, (const char *[]){"scaled"}, GL_INTERLEAVED_ATTRIBS);
  program_link(program);
  use_quad();
  float zeros[16] = {0};
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                   buffer_new(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof zeros, zeros));
  next_frame();
  GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
  glBeginTransformFeedback(GL_TRIANGLES);
  for (int cell = 0; cell < 2; cell++) {
    select_cell(cell);
    glUniform4fv(uniform("tint"), 1, color_of(cell));
    glUniform1f(uniform("scale"), cell + 2);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glEndTransformFeedback();
  end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written);
  report_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof zeros);
}

/* A deleted program lives only as long as it stays current. */
CASE(deleted_program)
{
  use_flat();
  glDeleteProgram(current->flat);
  next_frame();
  paint(0);
  paint(1);
  present();
  paint(2);
}

/* The program holds a mapping of a buffer that stays bound while it draws from another. */
CASE(mapped_elsewhere)
{
  use_flat();
  buffer_new(GL_COPY_READ_BUFFER, 64, NULL);
  buffer_new(GL_COPY_WRITE_BUFFER, 64, NULL);
  buffer_new(GL_ARRAY_BUFFER, 64, NULL);
  void *mapping = glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_WRITE_BIT);
  next_frame();
  paint(0);
  paint(1);
  memset(mapping, 7, 64);
  require(glUnmapBuffer(GL_ARRAY_BUFFER));
  report_buffer(GL_ARRAY_BUFFER, 64);
}

/* The argument names the binary's file, which is written if it does not exist. A file named
 * "...optional" is a cache, with source to fall back on. */
CASE(program_binary)
{
  static struct {
    GLenum format;
    GLsizei size;
    char data[65536];
  } binary;
  FILE *file = fopen(options.argument, "rb");
  if (file) {
    require(fread(&binary, sizeof binary, 1, file) == 1);
  } else {
    glGetProgramBinary(program_new(plain_vertex, flat_fragment), sizeof binary.data, &binary.size,
                       &binary.format, binary.data);
    file = fopen(options.argument, "wb");
    require(file && binary.size > 0 && fwrite(&binary, sizeof binary, 1, file) == 1);
  }
  fclose(file);

  GLint linked;
  current->flat = make(PROGRAM);
  glProgramBinary(current->flat, binary.format, binary.data, binary.size);
  glGetProgramiv(current->flat, GL_LINK_STATUS, &linked);
  report("binary %s", linked ? "loaded" : "refused");
  if (!linked) {
    require(strstr(options.argument, "optional"));
    current->flat = 0;
  }
  use_flat();
  next_frame();
  paint(0);
  paint(1);
}

/* Needs the tiling driver. Three cells in a pass that loses data if it is interrupted, and then
 * one in the window. */
CASE(fragile_pass)
{
  bool local_storage = argument_is("pixel-local-storage");
  GLuint texture = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  framebuffer_new();
  if (local_storage)
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  else
    glFramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                         texture, 0, 4);
  GLuint textured = program_new(plain_vertex, textured_fragment);
  solid_texture(1);
  use_flat();
  next_frame();
  if (local_storage)
    glEnable(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
  paint(0);
  glUseProgram(textured);
  draw_cell(1);
  use_flat();
  if (argument_is("interrupted"))
    glFlush();
  paint(2);
  if (local_storage)
    glDisable(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  clear();
  paint(3);
}
