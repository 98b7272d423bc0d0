/* A frame with what the image viewer's overlays are for. */
#include <math.h>

#include "tests/programs/harness/harness.h"

/* Cells 0 to 2 of a float target get NaN, +Inf and -Inf; cell 3 gets a half-transparent green,
 * scissored to its left half. */
CASE(odd_values)
{
  program_new(plain_vertex, flat_fragment);
  use_quad();
  GLuint target = texture_new(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, WIDTH, HEIGHT);
  next_frame();
  framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
  require_complete();
  glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.25F, 0.25F, 0.25F, 1});

  const float reds[] = {NAN, INFINITY, -INFINITY};
  for (int cell = 0; cell < COUNT(reds); cell++) {
    glUniform4f(uniform("tint"), reds[cell], 0, 0, 1);
    draw_cell(cell);
  }
  glEnable(GL_SCISSOR_TEST);
  glScissor(3 * CELL, 0, CELL / 2, HEIGHT);
  glUniform4f(uniform("tint"), 0, 1, 0, 0.5F);
  draw_cell(3);
  glDisable(GL_SCISSOR_TEST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
