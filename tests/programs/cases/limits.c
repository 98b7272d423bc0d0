/* Frames that reach Drawscope's limits, and one program that says when it presents. */
#include "tests/programs/harness/harness.h"

#include <time.h>
#include <unistd.h>

static long
get_count(void)
{
  return strtol(options.argument, NULL, 10);
}

/* With its clear and its present, frame 2 has as many events as the argument says. */
CASE(many_events)
{
  next_frame();
  use_flat();
  for (long i = 2; i < get_count(); i++)
    glDrawArrays(GL_TRIANGLES, 0, 0);
}

CASE(deep_groups)
{
  char name[32];

  next_frame();
  for (long depth = 1; depth <= get_count(); depth++) {
    snprintf(name, sizeof name, "depth %ld", depth);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
  }
  paint(1);
  for (long depth = 1; depth <= get_count(); depth++)
    glPopDebugGroup();
  paint(2);
}

CASE(many_vertices)
{
  next_frame();
  use_flat();
  buffer_new(GL_ARRAY_BUFFER, 2 * (size_t)get_count(), NULL);
  glVertexAttribPointer(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
  glEnable(GL_RASTERIZER_DISCARD);
  glDrawArrays(GL_TRIANGLES, 0, (GLsizei)get_count());
}

/* It samples a texture that takes 1 GiB if the argument, its height, is 4096. */
CASE(tall_image)
{
  next_frame();
  texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 16384, (GLsizei)get_count(), 0, GL_RGBA, GL_FLOAT,
               NULL);
  program_new(plain_vertex, textured_fragment);
  use_quad();
  draw_cell(1);
}

/* Draws for ever, resting for the argument's milliseconds after each frame. It reports the
 * monotonic time at which each present returned. */
CASE(timed_presents)
{
  struct timespec now;

  report("ready %d", getpid());
  for (int frame = 0;; frame++) {
    clear();
    for (int i = 0; i < 100; i++)
      paint(1 + (frame + i * i) % 15);
    present();
    clock_gettime(CLOCK_MONOTONIC, &now);
    report("presented %lld.%09ld", (long long)now.tv_sec, now.tv_nsec);
    usleep((useconds_t)get_count() * 1000);
  }
}
