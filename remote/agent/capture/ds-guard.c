#include "remote/agent/capture/ds-guard.h"

#include "remote/agent/counters/ds-debug-output.h"

/* More than a driver has error flags; a lost context may report errors for ever. */
#define MAX_ERRORS 8

typedef enum {
  STORE,
  TRANSFER,
  CLAMP,
  BUFFER,
  CAPABILITY
} Setter;

static const struct {
  GLenum name;
  float plain;
  Setter setter;
  DsFeature feature;
} read_settings[] = {
    {GL_PIXEL_PACK_BUFFER_BINDING, 0, BUFFER, DS_HAS_PIXEL_BUFFERS},
    {GL_PACK_ALIGNMENT, 1, STORE, DS_HAS_ALWAYS},
    {GL_PACK_ROW_LENGTH, 0, STORE, DS_HAS_PACK_ROWS},
    {GL_PACK_SKIP_ROWS, 0, STORE, DS_HAS_PACK_ROWS},
    {GL_PACK_SKIP_PIXELS, 0, STORE, DS_HAS_PACK_ROWS},
    {GL_PACK_IMAGE_HEIGHT, 0, STORE, DS_HAS_DESKTOP},
    {GL_PACK_SKIP_IMAGES, 0, STORE, DS_HAS_DESKTOP},
    {GL_PACK_SWAP_BYTES, 0, STORE, DS_HAS_DESKTOP},
    {GL_PACK_INVERT_MESA, 0, STORE, DS_HAS_PACK_INVERT},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0, STORE, DS_HAS_PACK_REVERSE},
    {GL_CLAMP_READ_COLOR, GL_FALSE, CLAMP, DS_HAS_READ_CLAMP},
    {GL_FRAMEBUFFER_SRGB, 0, CAPABILITY, DS_HAS_SRGB_CONTROL},
    {GL_RED_SCALE, 1, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_GREEN_SCALE, 1, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_BLUE_SCALE, 1, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_ALPHA_SCALE, 1, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_DEPTH_SCALE, 1, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_RED_BIAS, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_GREEN_BIAS, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_BLUE_BIAS, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_ALPHA_BIAS, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_DEPTH_BIAS, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_INDEX_SHIFT, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_INDEX_OFFSET, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_MAP_COLOR, 0, TRANSFER, DS_HAS_COMPATIBILITY},
    {GL_MAP_STENCIL, 0, TRANSFER, DS_HAS_COMPATIBILITY},
};

static struct {
  unsigned depth;
  bool debug_output;
  bool reads_are_plain;
  double saved[DS_COUNT_OF(read_settings)];
} guard;

GLenum
ds_guard_take_error(void)
{
  DsContext *context = ds_thread.context;
  if (!ds_can_query())
    return GL_NO_ERROR;
  GLenum error = context->peeked_error ? context->peeked_error : GL.GetError();
  context->peeked_error = GL_NO_ERROR;
  if (!context->held_error)
    context->held_error = error;
  if (error) {
    ds_debug_output_note_error(error);
    ds_guard_failed();
  }
  return error;
}

GLenum
ds_guard_peek_error(void)
{
  GLenum error = ds_guard_take_error();
  if (ds_thread.call)
    ds_thread.context->peeked_error = error;
  return error;
}

bool
ds_guard_failed(void)
{
  int count = 0;
  while (count < MAX_ERRORS && GL.GetError() != GL_NO_ERROR)
    count++;
  return count > 0;
}

bool
ds_suspend_capability(DsFeature feature, GLenum capability)
{
  bool enabled = GL.has[feature] && GL.IsEnabled(capability);
  if (enabled)
    GL.Disable(capability);
  return enabled;
}

void
ds_restore_capability(GLenum capability, bool enabled)
{
  if (enabled)
    GL.Enable(capability);
}

static void
apply(size_t index, double value)
{
  GLenum name = read_settings[index].name;
  switch (read_settings[index].setter) {
  case STORE:
    GL.PixelStorei(name, (GLint)value);
    break;
  case TRANSFER:
    GL.PixelTransferf(name, (GLfloat)value);
    break;
  case CLAMP:
    GL.ClampColor(name, (GLenum)value);
    break;
  case BUFFER:
    GL.BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)(int64_t)value);
    break;
  case CAPABILITY:
    (value != 0 ? GL.Enable : GL.Disable)(name);
    break;
  }
}

static double
query(size_t index)
{
  GLenum name = read_settings[index].name;
  GLfloat value = read_settings[index].plain;
  if (!GL.has[read_settings[index].feature])
    return value;
  if (read_settings[index].setter == CAPABILITY)
    return GL.IsEnabled(name);
  if (read_settings[index].setter != TRANSFER)
    return ds_get_int(name);
  GL.GetFloatv(name, &value);
  return value;
}

void
ds_guard_plain_reads(void)
{
  if (guard.reads_are_plain || ds_thread.context->owner)
    return;
  guard.reads_are_plain = true;
  for (size_t i = 0; i < DS_COUNT_OF(read_settings); i++) {
    guard.saved[i] = query(i);
    if (guard.saved[i] != read_settings[i].plain)
      apply(i, read_settings[i].plain);
  }
}

void
ds_guard_enter(void)
{
  if (guard.depth++)
    return;
  ds_guard_take_error();
  guard.debug_output = ds_suspend_capability(DS_HAS_DEBUG, GL_DEBUG_OUTPUT);
}

void
ds_guard_leave(void)
{
  if (--guard.depth)
    return;
  for (size_t i = 0; guard.reads_are_plain && i < DS_COUNT_OF(read_settings); i++)
    if (guard.saved[i] != read_settings[i].plain)
      apply(i, guard.saved[i]);
  guard.reads_are_plain = false;
  ds_guard_failed();
  ds_restore_capability(GL_DEBUG_OUTPUT, guard.debug_output);
}
