/* TEST_RENDERER names the GPU, and MESA_EXTENSION_OVERRIDE advertises its extensions. TEST_FAULT
 * may be "refuse" (nothing can begin) or "stuck" (no result ever comes). */
#include "tests/programs/hardware/driver.h"

static Measurement measurements[32];
static int clears;
static GLenum pending_error;

bool
raise_error(GLenum error)
{
  if (!pending_error)
    pending_error = error;
  return false;
}

bool
check(bool condition, GLenum error, const char *otherwise)
{
  return expect(condition, otherwise) || raise_error(error);
}

GLuint
measurement_new(void)
{
  used("measurement");
  for (int i = 1; i < COUNT(measurements); i++) {
    if (!measurements[i].exists) {
      measurements[i] = (Measurement){.exists = true};
      return i;
    }
  }
  return check(false, GL_OUT_OF_MEMORY, "too many objects");
}

Measurement *
measurement_find(GLuint name)
{
  bool exists = name < COUNT(measurements) && measurements[name].exists;
  return check(exists, GL_INVALID_VALUE, "no such object") ? &measurements[name] : NULL;
}

bool
measurement_begin(Measurement *measurement)
{
  for (int i = 0; i < COUNT(measurements); i++)
    if (!check(!measurements[i].exists || !measurements[i].active, GL_INVALID_OPERATION,
               "begun while another is active"))
      return false;
  if (setting_is("TEST_FAULT", "refuse"))
    return raise_error(GL_INVALID_OPERATION);
  expect(!measurement->ended || measurement_is_ready(measurement), "stall: reused before ready");
  measurement->active = true;
  measurement->ended = false;
  measurement->draws = 0;
  return true;
}

void
measurement_end(Measurement *measurement)
{
  if (measurement && check(measurement->active, GL_INVALID_OPERATION, "ended but not begun")) {
    measurement->active = false;
    measurement->ended = true;
    measurement->ended_at = clears;
  }
}

bool
measurement_is_ready(const Measurement *measurement)
{
  return measurement->ended && clears >= measurement->ended_at + 2 &&
         !setting_is("TEST_FAULT", "stuck");
}

bool
other_set_is_busy(int set)
{
  for (int i = 0; i < COUNT(measurements); i++)
    if (measurements[i].exists && measurements[i].ended && measurements[i].set != set)
      return true;
  return false;
}

static void
draw_arrays(GLenum mode, GLint first, GLsizei count)
{
  for (int i = 0; i < COUNT(measurements); i++)
    measurements[i].draws += measurements[i].active;
  MESA(glDrawArrays)(mode, first, count);
}

static void
clear(GLbitfield mask)
{
  clears++;
  MESA(glClear)(mask);
}

static void
finish(void)
{
  clears += 2;
  MESA(glFinish)();
}

static GLenum
get_error(void)
{
  GLenum error = pending_error;
  pending_error = GL_NO_ERROR;
  return error ? error : MESA(glGetError)();
}

static const GLubyte *
get_string(GLenum name)
{
  const char *renderer = name == GL_RENDERER ? getenv("TEST_RENDERER") : NULL;
  return renderer ? (const GLubyte *)renderer : MESA(glGetString)(name);
}

static void
get_device_bytes(GLenum name, GLuint index, GLubyte *out)
{
  if (check(name == GL_DEVICE_UUID_EXT && index == 0, GL_INVALID_ENUM, "not the device's UUID"))
    for (int i = 0; i < GL_UUID_SIZE_EXT; i++)
      out[i] = 0x11 * i;
}

static const Replacement functions[] = {
    {"glClear", clear},
    {"glDrawArrays", draw_arrays},
    {"glFinish", finish},
    {"glGetError", get_error},
    {"glGetString", get_string},
    {"glGetUnsignedBytei_vEXT", get_device_bytes},
    {0},
};

const Replacement *const replacements[] = {functions, amd_functions, intel_functions, NULL};
