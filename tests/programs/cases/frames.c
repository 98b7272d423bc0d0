/* Ways to shape, end and break off frames. */
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/programs/harness/harness.h"

static void
paint_cells(int count)
{
  for (int cell = 0; cell < count; cell++)
    paint(cell);
}

/* Three cells at depths 0.25, 0.5 and 0.75, with stencil values 1, 2 and 3. */
CASE(scene)
{
  program_new("in vec4 position; uniform float depth;\n"
              "void main() { gl_Position = vec4(position.xy, depth * 2.0 - 1.0, 1.0); }\n",
              flat_fragment);
  use_quad();
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  next_frame();
  for (int cell = 0; cell < 3; cell++) {
    glStencilFunc(GL_ALWAYS, cell + 1, 0xff);
    glUniform1f(uniform("depth"), 0.25f * (cell + 1));
    glUniform4fv(uniform("tint"), 1, color_of(cell));
    draw_cell(cell);
  }
}

/* Frame N has N draws. The argument says what ends a frame. */
CASE(frames)
{
  typedef EGLBoolean (*SwapWithDamage)(EGLDisplay, EGLSurface, const EGLint *, EGLint);
  options.no_final_present = true;
  use_flat();
  for (int frame = 1; frame <= 4; frame++) {
    paint_cells(frame);
    if (argument_is("finish")) {
      glFinish();
    } else if (argument_is("flush")) {
      glFlush();
    } else if (argument_is("clear")) {
      clear();
    } else if (argument_is("debug-message")) {
      glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                           GL_DEBUG_SEVERITY_NOTIFICATION, -1, "drawscope-frame");
    } else if (strncmp(options.argument, "eglSwap", 7) == 0) {
      SwapWithDamage swap = (SwapWithDamage)eglGetProcAddress(options.argument);
      require(swap(eglGetCurrentDisplay(), current->surface, (EGLint[]){0, 0, WIDTH, HEIGHT}, 1));
    } else if (argument_is("twice")) {
      present();
      present();
    } else if (!argument_is("never")) {
      present();
    }
    if (frame < 4 && !argument_is("clear"))
      clear();
  }
}

CASE(startup_only)
{
  paint_cells(2);
  for (int frame = 0; frame < 3; frame++)
    present();
}

/* Draws frames of three cells until the file that the argument names is gone. */
CASE(loop)
{
  paint_cells(3);
  present();
  report("ready %d", getpid());
  while (access(options.argument, F_OK) == 0) {
    clear();
    paint_cells(3);
    present();
    usleep(5000);
  }
}

/* Frame 2 goes on until the file that the argument names is gone. */
CASE(endless_frame)
{
  next_frame();
  paint_cells(3);
  report("ready %d", getpid());
  while (access(options.argument, F_OK) == 0) {
    paint(3);
    usleep(20000);
  }
}

CASE(crash)
{
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGSEGV, SIG_DFL); /* a sanitizer would handle it */
  next_frame();
  paint_cells(2);
  glLineWidth(1);
  if (argument_is("abort"))
    abort();
  if (argument_is("driver"))
    glBufferSubData(GL_ARRAY_BUFFER, 0, 16, (const void *)16);
  raise(SIGSEGV);
}

static volatile sig_atomic_t handled;

static void
on_signal(int number)
{
  handled = number;
}

/* A program that survives its own faults, as runtimes with guard pages do. */
CASE(own_signal_handler)
{
  signal(SIGSEGV, on_signal);
  next_frame();
  paint(0);
  raise(SIGSEGV);
  report("handled %d", handled);
  paint(1);
  struct sigaction action;
  present();
  sigaction(SIGSEGV, NULL, &action);
  require(action.sa_handler == on_signal);
}

/* Two passes of two draws: cells 0 and 1 in a texture, then 2 and 3 in the window. */
CASE(passes)
{
  GLuint texture = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  GLuint framebuffer = framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  use_flat();
  next_frame();
  paint_cells(2);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  clear();
  paint(2);
  paint(3);
  glDeleteFramebuffers(1, &framebuffer);
}

/* Each of 100 draws fills the window with new noise: 11 kB that cannot be compressed. */
CASE(noise)
{
  program_new(plain_vertex,
              "uniform uint seed; OUT(vec4)\n"
              "void main() {\n"
              "  uint h = uint(gl_FragCoord.x) + 128u * uint(gl_FragCoord.y) + 16384u * seed;\n"
              "  for (int i = 0; i < 3; i++) h = (h ^ (h >> 15)) * 0x2c1b3c6du;\n"
              "  color = vec4(unpackUnorm4x8(h ^ (h >> 15)).rgb, 1.0);\n"
              "}\n");
  use_quad();
  next_frame();
  for (GLuint seed = 0; seed < 100; seed++) {
    glUniform1ui(uniform("seed"), seed);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

/* Three frames of the same draws; the comments give their primitives. */
CASE(counting)
{
  static const float zeros[12][2];
  static const GLushort indices[9];
  use_flat();
  glBufferData(GL_ARRAY_BUFFER, sizeof zeros, zeros, GL_STATIC_DRAW);
  buffer_new(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
  options.no_final_present = true;
  for (int frame = 0; frame < 3; frame++) {
    glDrawArrays(GL_TRIANGLES, 0, 7);                         /* 2 */
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 6);                    /* 4 */
    glDrawArrays(GL_TRIANGLE_FAN, 0, 5);                      /* 3 */
    glDrawArrays(GL_LINES, 0, 6);                             /* 3 */
    glDrawArrays(GL_LINE_STRIP, 0, 6);                        /* 5 */
    glDrawArrays(GL_LINE_LOOP, 0, 6);                         /* 6 */
    glDrawArrays(GL_POINTS, 0, 11);                           /* 11 */
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 1);                    /* 0 */
    glDrawElements(GL_TRIANGLES, 9, GL_UNSIGNED_SHORT, NULL); /* 3 */
    if (at_least(31, 30))
      glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 10); /* 20 */
    if (!options.es) {
      glMultiDrawArrays(GL_TRIANGLE_STRIP, (GLint[]){0, 4}, (GLsizei[]){4, 5}, 2); /* 5 */
      glDrawBuffer(GL_BACK); /* named like a draw, but none */
    }
    present();
  }
}
