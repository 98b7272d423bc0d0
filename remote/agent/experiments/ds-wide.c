/* Wider vertex formats: each attribute is fetched from a copy that has four floats a vertex. */
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/state/ds-attributes.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>

#define WIDE_STRIDE (4 * sizeof(GLfloat))
#define MAX_ARRAYS 32
#define MAX_COPIES 4096
#define MAX_BYTES ((size_t)512 << 20)
#define MAX_TEXTURE_ARRAYS 8

/* A buffer that was written this lately is streamed, and copying it would cost more than it. */
#define QUIET_FRAMES 2

typedef struct {
  GLenum kind; /* such as GL_VERTEX_ARRAY; 0 for a generic attribute */
  GLuint index, buffer;
  GLint size, type, normalized, stride;
  void *pointer;
} Array;

/* Holds every element of a buffer that has this layout, from the one `phase` bytes in. */
typedef struct {
  unsigned context;
  uint64_t serial;
  GLint size, type, normalized, stride;
  size_t phase;
} Layout;

typedef struct {
  Layout layout;
  GLuint name; /* 0 if it cannot be made */
  size_t bytes;
  bool stale;
} Copy;

static const struct {
  GLenum kind, size, type, stride, pointer, buffer;
} fixed_arrays[] = {
#define ARRAY(name, size)                                                                          \
  {                                                                                                \
    GL_##name##_ARRAY, size, GL_##name##_ARRAY_TYPE, GL_##name##_ARRAY_STRIDE,                     \
        GL_##name##_ARRAY_POINTER, GL_##name##_ARRAY_BUFFER_BINDING                                \
  }
    ARRAY(VERTEX, GL_VERTEX_ARRAY_SIZE),
    ARRAY(NORMAL, 0),
    ARRAY(COLOR, GL_COLOR_ARRAY_SIZE),
    ARRAY(TEXTURE_COORD, GL_TEXTURE_COORD_ARRAY_SIZE),
};

static const struct {
  GLint type;
  DsScalar scalar;
  double top; /* what stands for 1 if it is normalised */
} types[] = {
    {GL_BYTE, DS_SCALAR_I8, 127},        {GL_UNSIGNED_BYTE, DS_SCALAR_U8, 255},
    {GL_SHORT, DS_SCALAR_I16, 32767},    {GL_UNSIGNED_SHORT, DS_SCALAR_U16, 65535},
    {GL_INT, DS_SCALAR_I32, 2147483647}, {GL_UNSIGNED_INT, DS_SCALAR_U32, 4294967295.0},
    {GL_HALF_FLOAT, DS_SCALAR_F16, 0},   {GL_HALF_FLOAT_OES, DS_SCALAR_F16, 0},
    {GL_FLOAT, DS_SCALAR_F32, 0},
};

static Copy copies[MAX_COPIES];
static size_t n_copies, total_bytes;
static DsMap written_in; /* the frame, by a buffer's serial */
static bool gpu_writes;  /* a shader may have written any buffer */

static Array replaced[MAX_ARRAYS];
static size_t n_replaced;

static void
fall_short(void)
{
  ds_experiment_falls_short(DS_EXPERIMENT_WIDE_VERTICES,
                            N_("Some attributes keep their format: those that are streamed, "
                               "packed, integer, in client memory or on shared bindings."));
}

void
ds_wide_note_write(GLuint buffer)
{
  const DsObject *object = ds_object_find(DS_OBJECT_BUFFER, buffer);
  uint64_t *frame = object ? ds_map_get_or_add(&written_in, object->serial, sizeof *frame) : NULL;
  if (!frame || *frame == ds_running.frame + 1)
    return;
  *frame = ds_running.frame + 1;
  for (size_t i = 0; i < n_copies; i++)
    copies[i].stale |= copies[i].layout.serial == object->serial;
}

void
ds_wide_note_dispatch(void)
{
  gpu_writes = true;
}

/* Writes go unseen while the experiment is off, so no copy outlasts it. */
void
ds_wide_collect(void)
{
  size_t kept = 0;
  for (Copy *copy = copies; copy < copies + n_copies; copy++) {
    copy->stale |= !DS_IS_ON(WIDE_VERTICES);
    if (!copy->stale || copy->layout.context != ds_thread.context->id) {
      copies[kept++] = *copy;
      continue;
    }
    GL.DeleteBuffers(1, &copy->name);
    ds_object_forget(DS_OBJECT_BUFFER, copy->name);
    total_bytes -= copy->bytes;
  }
  n_copies = kept;
  if (!DS_IS_ON(WIDE_VERTICES))
    ds_map_clear(&written_in, free);
}

static GLint
bound_int(GLenum name)
{
  GLint value = 0;
  GL.GetBufferParameteriv(GL_ARRAY_BUFFER, name, &value);
  return value;
}

static bool
holds_still(GLuint buffer)
{
  GL.BindBuffer(GL_ARRAY_BUFFER, buffer);
  return !bound_int(GL_BUFFER_MAPPED) &&
         (bound_int(GL_BUFFER_USAGE) == GL_STATIC_DRAW ||
          !(gpu_writes || ds_thread.context->feedback_may_be_active));
}

static void
fill(Copy *copy, GLuint buffer, size_t row)
{
  const Layout *layout = &copy->layout;
  DsBuffer narrow = {0}, wide = {0};
  size_t element = (size_t)layout->size * ds_scalar_size(types[row].scalar);
  double top = layout->normalized ? types[row].top : 0;

  if (holds_still(buffer))
    ds_range_peek(buffer, layout->phase, DS_TO_THE_END, &narrow);
  for (size_t at = 0; at + element <= narrow.length && !wide.failed; at += (size_t)layout->stride) {
    GLfloat vertex[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < (size_t)layout->size; i++) {
      double value = ds_scalar_read(types[row].scalar, narrow.data + at, i);
      vertex[i] = (GLfloat)(top > 0 ? DS_MAX(value / top, -1) : value);
    }
    ds_buffer_append(&wide, vertex, sizeof vertex);
    wide.failed |= total_bytes + wide.length > MAX_BYTES;
  }
  if (wide.length && !wide.failed) {
    GL.GenBuffers(1, &copy->name);
    GL.BindBuffer(GL_ARRAY_BUFFER, copy->name);
    GL.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)wide.length, wide.data, GL_STATIC_DRAW);
    ds_track_buffer_data(GL_ARRAY_BUFFER, (GLsizeiptr)wide.length, wide.data);
    total_bytes += copy->bytes = wide.length;
  }
  ds_buffer_clear(&narrow);
  ds_buffer_clear(&wide);
}

static bool
is_same_layout(const Layout *a, const Layout *b)
{
  return a->serial == b->serial && a->phase == b->phase && a->context == b->context &&
         a->size == b->size && a->type == b->type && a->normalized == b->normalized &&
         a->stride == b->stride;
}

static size_t
find_type(const Array *array)
{
  size_t row = 0;
  while (row < DS_COUNT_OF(types) && types[row].type != array->type)
    row++;
  return row;
}

/* 0 for a format that is left as it is. */
static GLint
stride_of(const Array *array)
{
  size_t row = find_type(array);
  if (row == DS_COUNT_OF(types) || array->size < 1 || array->size > 4)
    return 0;
  return array->stride ? array->stride : array->size * (GLint)ds_scalar_size(types[row].scalar);
}

static const Copy *
find_copy(const Array *array)
{
  GLint stride = stride_of(array);
  const DsObject *buffer = ds_object_find(DS_OBJECT_BUFFER, array->buffer);
  if (!buffer || !stride)
    return NULL;

  const Layout layout = {ds_thread.context->id,
                         buffer->serial,
                         array->size,
                         array->type,
                         array->normalized,
                         stride,
                         (uintptr_t)array->pointer % (size_t)stride};
  for (const Copy *copy = copies; copy < copies + n_copies; copy++)
    if (!copy->stale && is_same_layout(&copy->layout, &layout))
      return copy;

  const uint64_t *written = ds_map_get(&written_in, buffer->serial);
  if (n_copies == MAX_COPIES || (written && *written + QUIET_FRAMES > ds_running.frame + 1))
    return NULL;
  copies[n_copies] = (Copy){.layout = layout};
  fill(&copies[n_copies], array->buffer, find_type(array));
  return &copies[n_copies++];
}

static void
point(const Array *array)
{
  GL.BindBuffer(GL_ARRAY_BUFFER, array->buffer);
  GLenum type = (GLenum)array->type;
  if (array->kind == GL_TEXTURE_COORD_ARRAY && HAS(MULTITEXTURE))
    GL.ClientActiveTexture(GL_TEXTURE0 + array->index);

  if (!array->kind)
    GL.VertexAttribPointer(array->index, array->size, type, array->normalized != 0, array->stride,
                           array->pointer);
  else if (array->kind == GL_NORMAL_ARRAY)
    GL.NormalPointer(type, array->stride, array->pointer);
  else if (array->kind == GL_VERTEX_ARRAY)
    GL.VertexPointer(array->size, type, array->stride, array->pointer);
  else if (array->kind == GL_COLOR_ARRAY)
    GL.ColorPointer(array->size, type, array->stride, array->pointer);
  else
    GL.TexCoordPointer(array->size, type, array->stride, array->pointer);
}

static void
widen(const Array *array)
{
  if (array->type == GL_FLOAT && array->size == 4)
    return;
  const Copy *copy = n_replaced < MAX_ARRAYS ? find_copy(array) : NULL;
  if (!copy || !copy->name) {
    fall_short();
    return;
  }
  replaced[n_replaced++] = *array;
  uintptr_t first = (uintptr_t)array->pointer / (size_t)copy->layout.stride;
  point(&(Array){array->kind, array->index, copy->name, 4, GL_FLOAT, false, WIDE_STRIDE,
                 (void *)(first * WIDE_STRIDE)});
}

/* Whether glVertexAttribPointer could have made this attribute, and so can restore it. */
static bool
has_own_binding(const Array *array)
{
  GLint offset = 0, stride = 0;
  if (!HAS(VERTEX_BINDINGS) || !array->buffer)
    return true;
  GL.GetIntegeri_v(GL_VERTEX_BINDING_OFFSET, array->index, &offset);
  GL.GetIntegeri_v(GL_VERTEX_BINDING_STRIDE, array->index, &stride);
  return (!stride_of(array) || stride == stride_of(array)) &&
         (GLuint)ds_attribute_int(array->index, GL_VERTEX_ATTRIB_BINDING) == array->index &&
         !ds_attribute_int(array->index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET) &&
         (uintptr_t)offset == (uintptr_t)array->pointer;
}

static void
widen_generic(void)
{
  Array arrays[MAX_ARRAYS];
  size_t count = 0;
  GLuint limit = (GLuint)DS_MIN(ds_get_int(GL_MAX_VERTEX_ATTRIBS), MAX_ARRAYS);
  for (GLuint i = 0; i < limit; i++) {
    if (!ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
      continue;
    Array array = {.index = i,
                   .buffer = (GLuint)ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
                   .size = ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_SIZE),
                   .type = ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_TYPE),
                   .normalized = ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED),
                   .stride = ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_STRIDE)};
    GL.GetVertexAttribPointerv(i, GL_VERTEX_ATTRIB_ARRAY_POINTER, &array.pointer);
    if (!has_own_binding(&array)) {
      fall_short();
      return;
    }
    if (HAS(GL3) && ds_attribute_int(i, GL_VERTEX_ATTRIB_ARRAY_INTEGER))
      fall_short();
    else
      arrays[count++] = array;
  }
  for (size_t i = 0; i < count; i++)
    widen(&arrays[i]);
}

static void
widen_fixed(size_t row, GLuint unit)
{
  GLenum kind = fixed_arrays[row].kind;
  if (kind == GL_TEXTURE_COORD_ARRAY && HAS(MULTITEXTURE))
    GL.ClientActiveTexture(GL_TEXTURE0 + unit);
  if (!GL.IsEnabled(kind))
    return;
  Array array = {.kind = kind,
                 .index = unit,
                 .buffer = (GLuint)ds_get_int(fixed_arrays[row].buffer),
                 .size = fixed_arrays[row].size ? ds_get_int(fixed_arrays[row].size) : 3,
                 .type = ds_get_int(fixed_arrays[row].type),
                 .normalized = kind == GL_NORMAL_ARRAY || kind == GL_COLOR_ARRAY,
                 .stride = ds_get_int(fixed_arrays[row].stride)};
  GL.GetPointerv(fixed_arrays[row].pointer, &array.pointer);
  widen(&array);
}

static void
widen_all(void)
{
  if (HAS(SHADERS))
    widen_generic();
  if (!HAS(FIXED_FUNCTION))
    return;
  GLint units = ds_get_int(HAS(SHADERS) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
  for (size_t row = 0; row < DS_COUNT_OF(fixed_arrays); row++)
    for (GLint unit = 0;
         unit <
         (fixed_arrays[row].kind == GL_TEXTURE_COORD_ARRAY ? DS_MIN(units, MAX_TEXTURE_ARRAYS) : 1);
         unit++)
      widen_fixed(row, (GLuint)unit);
}

static void
restore_all(void)
{
  while (n_replaced)
    point(&replaced[--n_replaced]);
}

static void
keeping_selectors(void (*run)(void))
{
  GLuint buffer = ds_bound_buffer(GL_ARRAY_BUFFER);
  GLint unit = HAS(FIXED_FUNCTION) && HAS(MULTITEXTURE) ? ds_get_int(GL_CLIENT_ACTIVE_TEXTURE) : 0;
  run();
  GL.BindBuffer(GL_ARRAY_BUFFER, buffer);
  if (unit)
    GL.ClientActiveTexture((GLenum)unit);
}

void
ds_wide_begin(const DsHooked *hooked)
{
  if (hooked->role <= DS_ROLE_INDIRECT_DRAW && HAS(BUFFERS) && ds_own_objects())
    keeping_selectors(widen_all);
  else if (hooked->role != DS_ROLE_DRAW_PIXELS)
    fall_short();
}

void
ds_wide_end(void)
{
  if (n_replaced)
    keeping_selectors(restore_all);
}
