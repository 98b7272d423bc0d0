/* Programs for the heads-up display to be drawn over. */
#include <unistd.h>

#include "tests/programs/harness/harness.h"

/* Shows yellow, under state that would spoil a careless overlay, while the argument's file lasts.
 */
CASE(yellow)
{
  glClearColor(1, 1, 0, 1);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_NEVER);
  glViewport(1, 2, 3, 4);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
  glClear(GL_COLOR_BUFFER_BIT);
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  do {
    present();
    usleep(10000);
  } while (access(options.argument, F_OK) == 0);
}

static void
paint_without_shaders(int cell)
{
  const float *color = color_of(cell);
  select_cell(cell);
  glColor4f(color[0], color[1], color[2], color[3]);
  glVertexPointer(2, GL_FLOAT, 0, quad_vertices);
  glEnableClientState(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Never clears: each frame adds a cell to the last, inside one occlusion query where there is one.
 * The report holds the names of new objects, which an overlay with shared objects would shift. */
CASE(accumulate)
{
  GLuint query = 0, samples = 0, texture = 0;
  if (at_least(15, 0)) {
    query = make(QUERY);
    glBeginQuery(GL_SAMPLES_PASSED, query);
  }
  for (int cell = 0; cell < 4; cell++) {
    (at_least(20, 20) ? paint : paint_without_shaders)(cell);
    present();
    if (cell == 0) {
      glGenTextures(1, &texture);
      report("name %u", texture);
    }
  }
  if (query) {
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    report("samples %u", samples);
  }
}
