#include "remote/agent/counters/ds-debug-output.h"

#include "remote/agent/ds-frames.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/link/ds-log.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static atomic_uint error_count;

/* The driver may call this from any thread. */
static void
on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
           const GLchar *text, const void *data)
{
  DsDebugOutput *output = (DsDebugOutput *)data;
  bool is_error = type == GL_DEBUG_TYPE_ERROR && source == GL_DEBUG_SOURCE_API;
  DsLogLevel level = is_error || severity == GL_DEBUG_SEVERITY_HIGH ? DS_LOG_ERROR
                     : severity == GL_DEBUG_SEVERITY_NOTIFICATION   ? DS_LOG_INFO
                                                                    : DS_LOG_WARNING;
  int saved = errno;
  if (is_error) {
    error_count++;
    atomic_store_explicit(&output->error_told, true, memory_order_relaxed);
  }
  if (text && type != GL_DEBUG_TYPE_PUSH_GROUP && type != GL_DEBUG_TYPE_POP_GROUP)
    ds_log_text(is_error ? DS_LOG_GL : DS_LOG_DEBUG, level, text,
                length < 0 ? strlen(text) : strnlen(text, (size_t)length));
  errno = saved;

  GLDEBUGPROC callback = output->program_callback;
  if (callback && output->program_enabled)
    callback(source, type, id, severity, length, text, output->program_data);
}

void
ds_debug_output_step_aside(void)
{
  DsDebugOutput *output = &ds_thread.context->debug_output;
  if (!output->installed || !ds_can_inspect())
    return;
  if (!output->program_enabled)
    GL.Disable(GL_DEBUG_OUTPUT);
  GL.DebugMessageCallback(output->program_callback, output->program_data);
  output->installed = false;
}

void
ds_debug_output_step_in(void)
{
  DsDebugOutput *output = &ds_thread.context->debug_output;
  if (!output->following || output->installed || !HAS(DEBUG) || !ds_can_inspect())
    return;
  DsProc_GetPointerv get_pointer = GL.es && GL.version < 32 ? GL.GetPointervKHR : GL.GetPointerv;
  void *callback = NULL, *data = NULL;
  if (!get_pointer || !GL.DebugMessageCallback)
    return;
  get_pointer(GL_DEBUG_CALLBACK_FUNCTION, &callback);
  get_pointer(GL_DEBUG_CALLBACK_USER_PARAM, &data);
  output->program_enabled = GL.IsEnabled(GL_DEBUG_OUTPUT);
  output->program_callback = (GLDEBUGPROC)callback;
  output->program_data = data;

  /* Messages then go to a log that the program may read, and any callback would divert them. */
  if (output->program_enabled && !callback)
    return;
  GL.DebugMessageCallback(on_message, output);
  GL.Enable(GL_DEBUG_OUTPUT);
  output->installed = true;
}

void
ds_debug_output_follow_host(void)
{
  DsDebugOutput *output = &ds_thread.context->debug_output;
  bool has_host = ds_frames_has_host();
  if (output->following == has_host || !ds_can_inspect())
    return;
  output->following = has_host;
  if (has_host)
    ds_debug_output_step_in();
  else
    ds_debug_output_step_aside();
}

void
ds_debug_output_note_error(GLenum error)
{
  DsDebugOutput *output = &ds_thread.context->debug_output;
  char text[64];
  if (atomic_exchange(&output->error_told, false))
    return;
  error_count++;
  if (!output->following)
    return;

  const char *name = ds_enum_name(DS_GROUP_ErrorCode, error);
  if (!name)
    snprintf(text, sizeof text, "GL error 0x%04x", error);
  name = name ? name : text;
  ds_log_text(DS_LOG_GL, DS_LOG_ERROR, name, strlen(name));
}

unsigned
ds_debug_output_take_error_count(void)
{
  return atomic_exchange(&error_count, 0);
}
