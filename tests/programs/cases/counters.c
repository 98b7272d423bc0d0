/* Programs whose work and time are known. Each sets up in frame 1, like every case. */
#include <link.h>
#include <time.h>

#include "tests/programs/harness/harness.h"

static const uint8_t zeros[64 * 64 * 4];

static double
seconds_on(clockid_t clock)
{
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Frame 2 draws, frame 3 sets state, frame 4 makes and fills objects, frame 5 deletes them. */
CASE(known_work)
{
  static const GLushort indices[12] = {0, 1, 2, 2, 1, 3};
  use_flat();
  buffer_new(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
  present();

  glClear(GL_COLOR_BUFFER_BIT);
  glDrawArrays(GL_POINTS, 0, 4);
  glDrawArrays(GL_LINE_STRIP, 0, 4);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDrawElements(GL_TRIANGLES, 12, GL_UNSIGNED_SHORT, NULL);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 20);
  present();

  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ZERO);
  glDisable(GL_BLEND);
  glUseProgram(current->flat);
  glUniform4fv(uniform("tint"), 1, color_of(0));
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  present();

  GLuint textures[3] = {texture_new(GL_TEXTURE_2D)};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
  glGenerateMipmap(GL_TEXTURE_2D);
  textures[1] = texture_new(GL_TEXTURE_CUBE_MAP);
  glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RG16F, 8, 8);
  textures[2] = texture_new(GL_TEXTURE_2D);
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 16, 16, 0, 128, zeros);
  GLuint buffer = buffer_new(GL_COPY_READ_BUFFER, 1000, NULL);
  glBufferSubData(GL_COPY_READ_BUFFER, 0, 100, zeros);
  require(glMapBufferRange(GL_COPY_READ_BUFFER, 0, 30, GL_MAP_READ_BIT));
  glUnmapBuffer(GL_COPY_READ_BUFFER);
  GLuint renderbuffer = make(RENDERBUFFER);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, 10, 10);
  make(FRAMEBUFFER);
  make(SAMPLER);
  make(VERTEX_ARRAY);
  program_new(plain_vertex, flat_fragment);
  uint8_t pixels[5 * 2 * 4];
  glReadPixels(0, 0, 5, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  present();

  glDeleteTextures(COUNT(textures), textures);
  glDeleteBuffers(1, &buffer);
  glDeleteRenderbuffers(1, &renderbuffer);
}

CASE(direct_storage)
{
  GLuint texture, buffer, renderbuffer;
  present();
  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
  glTextureStorage3D(texture, 1, GL_R8, 8, 8, 3);
  glTextureSubImage3D(texture, 0, 0, 0, 0, 8, 8, 2, GL_RED, GL_UNSIGNED_BYTE, zeros);
  uint8_t pixels[8 * 8 * 3];
  glGetTextureImage(texture, 0, GL_RED, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(buffer, 500, zeros, 0);
  glCreateRenderbuffers(1, &renderbuffer);
  glNamedRenderbufferStorage(renderbuffer, GL_RGBA16F, 3, 3);
}

static void
draw_polygon(GLenum mode, int vertices)
{
  glBegin(mode);
  for (int i = 0; i < vertices; i++)
    glVertex2f(0, 0);
  glEnd();
}

CASE(legacy_work)
{
  glNewList(1, GL_COMPILE);
  draw_polygon(GL_QUADS, 8);
  glShadeModel(GL_FLAT);
  draw_polygon(GL_LINES, 4);
  glEndList();
  present();
  glCallList(1);
  glCallList(1);
  draw_polygon(GL_POLYGON, 7);
}

static void
wait_for_fence(void)
{
  if (argument_is("fence")) {
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX / 4);
    glDeleteSync(sync);
  } else if (argument_is("egl-fence")) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLSyncKHR sync = eglCreateSyncKHR(display, EGL_SYNC_FENCE_KHR, NULL);
    require(sync);
    eglClientWaitSyncKHR(display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR, EGL_FOREVER_KHR);
    eglDestroySyncKHR(display, sync);
  }
}

/* After frame 1 come three frames with the cost that the argument names. */
CASE(planted_time)
{
  program_new(plain_vertex, "OUT(vec4) uniform int rounds;\n"
                            "void main() { vec4 sum = gl_FragCoord;\n"
                            "  for (int i = 0; i < rounds; i++) sum = sin(sum * 1.1 + sum.yzwx);\n"
                            "  color = sum; }\n");
  use_quad();
  GLuint target = texture_new(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
  GLuint framebuffer = framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
  static uint8_t bulk[16 << 20];
  buffer_new(GL_COPY_READ_BUFFER, sizeof bulk, NULL);
  bool in_pass = argument_is("pass"),
       on_gpu = in_pass || argument_is("gpu") || argument_is("fence") || argument_is("egl-fence");
  glUniform1i(uniform("rounds"), on_gpu ? 10000 : 1);

  for (int frame = 1; frame <= 4; frame++) {
    glBindFramebuffer(GL_FRAMEBUFFER, in_pass ? framebuffer : 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    wait_for_fence();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (in_pass)
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
    for (double end = seconds_on(CLOCK_MONOTONIC) + 0.1;
         argument_is("cpu") && seconds_on(CLOCK_MONOTONIC) < end;)
      continue;
    for (int i = 0; argument_is("driver") && i < 20; i++)
      glBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof bulk, bulk);
    present();
  }
  options.no_final_present = true;
}

/* Frame N makes N draws, and then from frame 7 the count starts again, up to frame 18. */
CASE(rising_draws)
{
  use_flat();
  for (int frame = 1; frame <= 18; frame++) {
    for (int i = 0; i <= (frame - 1) % 6; i++)
      paint(i);
    GLint disjoint = 0;
    if (argument_is("disjoint"))
      glGetIntegerv(GL_GPU_DISJOINT_EXT, &disjoint);
    if (disjoint)
      report("disjoint");
    present();
  }
  options.no_final_present = true;
}

/* In frame 2 it takes a statistic for itself, and names queries that it never generated. */
CASE(picked_queries)
{
  use_flat();
  present();
  GLint active = -1;
  glGetQueryiv(GL_PRIMITIVES_SUBMITTED_ARB, GL_CURRENT_QUERY, &active);
  report("active %d", active);
  for (GLuint name = 1; name <= 40; name++) {
    GLuint result = 0;
    report("is %d", glIsQuery(name));
    glBeginQuery(GL_VERTICES_SUBMITTED_ARB, name);
    paint(0);
    glEndQuery(GL_VERTICES_SUBMITTED_ARB);
    glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
    report("query %u", result);
  }
  present();
  paint(1);
}

static void
say(GLenum severity, const char *text)
{
  glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, severity, -1, text);
}

/* One error and one message in frame 2. With "log", it reads them from GL's own log. */
CASE(complaints)
{
  bool has_debug = epoxy_has_gl_extension("GL_KHR_debug");
  if (argument_is("log"))
    glEnable(GL_DEBUG_OUTPUT);
  present();
  glEnable(0x1234);
  if (has_debug)
    say(GL_DEBUG_SEVERITY_MEDIUM, "mind the gap");
  present();
  report_errors();
  if (!has_debug)
    return;

  void *callback = NULL;
  glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
  report("callback %d enabled %d", callback != NULL, glIsEnabled(GL_DEBUG_OUTPUT));
  for (char text[256]; glGetDebugMessageLog(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text);)
    report("logged %s", text);
}

/* 100,000 equal errors, and 20,000 messages that all differ. */
CASE(flood)
{
  char text[32];
  for (int frame = 0; frame < 10; frame++) {
    for (int i = 0; i < 10000; i++)
      glEnable(0x1234);
    for (int i = 0; i < 2000; i++) {
      snprintf(text, sizeof text, "message %d", frame * 2000 + i);
      say(GL_DEBUG_SEVERITY_MEDIUM, text);
    }
    present();
  }
}

static int
report_library(struct dl_phdr_info *library, size_t size, void *data)
{
  report("library %s", library->dlpi_name);
  return 0;
}

/* Makes frames of 6,000 calls for a while, and returns how many. */
static double
make_calls(const GLuint textures[2], int vertices, double seconds)
{
  const double end = seconds_on(CLOCK_MONOTONIC) + seconds;
  GLint tint = uniform("tint");
  int frames = 0;

  for (; frames < 3 || seconds_on(CLOCK_MONOTONIC) < end; frames++) {
    for (int i = 0; i < 1000; i++) {
      glBindTexture(GL_TEXTURE_2D, textures[i % 2]);
      glUniform4fv(tint, 1, color_of(i));
      glDepthMask(i % 2);
      glDisable(GL_BLEND);
      glViewport(i % WIDTH, 0, 2, 2);
      glDrawArrays(GL_TRIANGLES, 0, vertices);
    }
    present();
  }
  return frames;
}

/* For measuring what a tool costs. Draws nothing, and then tiny triangles, each for the seconds
 * that the argument gives. Reports the elapsed and processor time of a frame, and what is loaded.
 */
CASE(call_bound)
{
  const double seconds = strtod(options.argument, NULL);
  use_flat();
  const GLuint textures[] = {solid_texture(0), solid_texture(1)};

  for (int vertices = 0; vertices <= 3; vertices += 3) {
    make_calls(textures, vertices, seconds / 4);
    double start = seconds_on(CLOCK_MONOTONIC), used = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    double frames = make_calls(textures, vertices, seconds);
    report("frame %g %g", (seconds_on(CLOCK_MONOTONIC) - start) / frames,
           (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - used) / frames);
  }
  dl_iterate_phdr(report_library, NULL);
}
