/* A GLVND vendor library that gives Mesa the timers and memory figures of a real GPU.
 *
 * Its clock gains a tenth of a millisecond with each draw, and a timestamp is ready two frames
 * after it was taken; reading it sooner is reported as a "stall". TEST_TIMERS names a fault:
 * "zero" and "slow" last throughout, and "backwards" and "disjoint" strike in frame 10. Each
 * swap interval that reaches it is reported. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>

#define GPU_DISJOINT 0x8fbb
#define FAULTY_FRAME 10
#define MAX_NAMES 1024

#include "tests/programs/doubles.h"
#include "tests/programs/vendor.h"

static uint64_t nanoseconds = 1000000000;
static int frame = 1;
static bool disjoint;
static struct {
  uint64_t value;
  int ready_in; /* the frame; 0 if this is no timestamp */
} stamps[MAX_NAMES];

static bool
has_fault(const char *name)
{
  return setting_is("TEST_TIMERS", name);
}

static void
report(const char *key, int value)
{
  char text[16];
  snprintf(text, sizeof text, "%d", value);
  append_line("TEST_REPORT", key, text);
}

static EGLBoolean
swap_interval(EGLDisplay display, EGLint interval)
{
  report("interval", interval);
  return EGL_TRUE;
}

static EGLBoolean
swap(EGLDisplay display, EGLSurface surface)
{
  frame++;
  return MESA(eglSwapBuffers)(display, surface);
}

static void
draw_arrays(GLenum mode, GLint first, GLsizei count)
{
  nanoseconds += 100000;
  if (frame == FAULTY_FRAME && has_fault("backwards"))
    nanoseconds -= 200000;
  disjoint |= frame == FAULTY_FRAME && has_fault("disjoint");
  MESA(glDrawArrays)(mode, first, count);
}

static void
finish(void)
{
  if (has_fault("slow"))
    usleep(10000);
  for (int i = 0; i < MAX_NAMES; i++)
    if (stamps[i].ready_in)
      stamps[i].ready_in = frame;
}

static void
query_counter(GLuint name, GLenum target)
{
  MESA(glQueryCounter)(name, target);
  stamps[name % MAX_NAMES].value = has_fault("zero") ? 0 : nanoseconds;
  stamps[name % MAX_NAMES].ready_in = frame + 2;
}

static void
get_availability(GLuint name, GLenum what, GLuint *out)
{
  *out = stamps[name % MAX_NAMES].ready_in <= frame;
}

static void
get_result(GLuint name, GLenum what, GLuint64 *out)
{
  if (stamps[name % MAX_NAMES].ready_in > frame)
    report("stall", frame);
  *out = stamps[name % MAX_NAMES].value;
}

static void
get_integer(GLenum name, GLint *out)
{
  if (name == GPU_DISJOINT) {
    *out = disjoint;
    disjoint = false;
  } else if (name == GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX) {
    *out = 8000;
  } else if (name == GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX) {
    *out = 5000;
  } else if (name == GL_TEXTURE_FREE_MEMORY_ATI) {
    memcpy(out, (GLint[]){5000, 4000, 700, 600}, 4 * sizeof *out);
  } else {
    MESA(glGetIntegerv)(name, out);
  }
}

/* llvmpipe would crash on the memory queries that it is made to advertise. */
static void
get_float(GLenum name, GLfloat *out)
{
  if ((name < GL_VBO_FREE_MEMORY_ATI || name > GL_RENDERBUFFER_FREE_MEMORY_ATI) &&
      (name < GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX ||
       name > GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX))
    MESA(glGetFloatv)(name, out);
}

static const GLubyte *
get_string(GLenum name)
{
  return name == GL_RENDERER ? (const GLubyte *)"Test GPU" : MESA(glGetString)(name);
}

static const Replacement functions[] = {
    {"eglSwapBuffers", swap},
    {"eglSwapInterval", swap_interval},
    {"glDrawArrays", draw_arrays},
    {"glFinish", finish},
    {"glGetFloatv", get_float},
    {"glGetIntegerv", get_integer},
    {"glGetQueryObjectui64v", get_result},
    {"glGetQueryObjectui64vEXT", get_result},
    {"glGetQueryObjectuiv", get_availability},
    {"glGetString", get_string},
    {"glQueryCounter", query_counter},
    {"glQueryCounterEXT", query_counter},
    {0},
};

const Replacement *const replacements[] = {functions, NULL};
