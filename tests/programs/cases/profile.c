/* A scene that moves, for the frame profiler. */
#include "tests/programs/harness/harness.h"

#define FRAMES 22

/* Object N is N instances, so the pipeline statistics show which draw was which. */
static void
draw_object(int object, GLuint program)
{
  use_flat();
  if (program)
    glUseProgram(program);
  select_cell(object);
  glUniform4fv(uniform("tint"), 1, color_of(object));
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, object);
}

/* Objects 1 to 4 are drawn in an order that turns, after a number of plain draws that varies.
 * Object 5 has a program of its own in frame 2. */
CASE(moving_scene)
{
  GLuint rare = program_new(plain_vertex, flat_fragment);

  for (int frame = 1; frame <= FRAMES; frame++) {
    use_flat();
    for (int i = 0; i < frame % 3; i++)
      paint(8 + i);
    for (int i = 0; i < 4; i++)
      draw_object((i + frame) % 4 + 1, 0);
    draw_object(5, frame == 2 ? rare : 0);
    next_frame();
  }
}

/* A pass of two draws to a texture, and one of three to the window, the same in every frame. With
 * "immediate" the last draw is a glBegin, and with "query" the program counts its samples. */
CASE(two_passes)
{
  GLuint framebuffer = framebuffer_new(), query = argument_is("query") ? make(QUERY) : 0, count = 0;

  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, solid_texture(0), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  for (int frame = 1; frame <= FRAMES; frame++) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint(0);
    paint(1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (query)
      glBeginQuery(GL_SAMPLES_PASSED, query);
    paint(2);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    paint(3);
    glDisable(GL_BLEND);
    if (query) {
      glEndQuery(GL_SAMPLES_PASSED);
      glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
      report("samples %u", count);
    }
    if (argument_is("immediate")) {
      glBegin(GL_POINTS);
      glVertex2f(0, 0);
      glEnd();
    } else {
      paint(4);
    }
    next_frame();
  }
}
