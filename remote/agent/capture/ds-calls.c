#include "remote/agent/capture/ds-calls.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/ds-context.h"
#include "remote/agent/gl/ds-enums.h"

#include <string.h>

#define BATCH_SIZE ((size_t)256 << 10)
#define BATCH_SECONDS 0.2
#define MAX_ARRAY_SIZE 16384
#define MAX_STRING_SIZE 4096 /* shader source is kept whole with its program, not here */
#define MAX_STRINGS 64

/* How many values go with a parameter's name, where that is not one. */
static const struct {
  uint8_t count;
  GLenum names[32];
} value_counts[] = {
    {16,
     {GL_MODELVIEW_MATRIX, GL_PROJECTION_MATRIX, GL_TEXTURE_MATRIX, GL_TRANSPOSE_MODELVIEW_MATRIX,
      GL_TRANSPOSE_PROJECTION_MATRIX}},
    {4,
     {GL_AMBIENT,
      GL_DIFFUSE,
      GL_SPECULAR,
      GL_EMISSION,
      GL_AMBIENT_AND_DIFFUSE,
      GL_POSITION,
      GL_LIGHT_MODEL_AMBIENT,
      GL_FOG_COLOR,
      GL_TEXTURE_ENV_COLOR,
      GL_TEXTURE_BORDER_COLOR,
      GL_TEXTURE_SWIZZLE_RGBA,
      GL_TEXTURE_CROP_RECT_OES,
      GL_OBJECT_PLANE,
      GL_EYE_PLANE,
      GL_VIEWPORT,
      GL_SCISSOR_BOX,
      GL_COLOR,
      GL_COLOR_CLEAR_VALUE,
      GL_COLOR_WRITEMASK,
      GL_BLEND_COLOR,
      GL_CURRENT_COLOR,
      GL_CURRENT_VERTEX_ATTRIB,
      GL_PATCH_DEFAULT_OUTER_LEVEL}},
    {3,
     {GL_SPOT_DIRECTION, GL_POINT_DISTANCE_ATTENUATION, GL_CURRENT_NORMAL, GL_COLOR_INDEXES,
      GL_COMPUTE_WORK_GROUP_SIZE}},
    {2,
     {GL_DEPTH_RANGE, GL_MAX_VIEWPORT_DIMS, GL_ALIASED_LINE_WIDTH_RANGE,
      GL_ALIASED_POINT_SIZE_RANGE, GL_PATCH_DEFAULT_INNER_LEVEL}},
};

/* Parameters whose value is an enum, though it is passed as a number. */
static const GLenum enum_valued[] = {GL_TEXTURE_MIN_FILTER,
                                     GL_TEXTURE_MAG_FILTER,
                                     GL_TEXTURE_WRAP_S,
                                     GL_TEXTURE_WRAP_T,
                                     GL_TEXTURE_WRAP_R,
                                     GL_TEXTURE_COMPARE_MODE,
                                     GL_TEXTURE_COMPARE_FUNC,
                                     GL_DEPTH_TEXTURE_MODE,
                                     GL_DEPTH_STENCIL_TEXTURE_MODE,
                                     GL_TEXTURE_SRGB_DECODE_EXT,
                                     GL_TEXTURE_ENV_MODE,
                                     GL_COMBINE_RGB,
                                     GL_COMBINE_ALPHA,
                                     GL_SRC0_RGB,
                                     GL_SRC1_RGB,
                                     GL_SRC2_RGB,
                                     GL_SRC0_ALPHA,
                                     GL_SRC1_ALPHA,
                                     GL_SRC2_ALPHA,
                                     GL_OPERAND0_RGB,
                                     GL_OPERAND1_RGB,
                                     GL_OPERAND2_RGB,
                                     GL_OPERAND0_ALPHA,
                                     GL_OPERAND1_ALPHA,
                                     GL_OPERAND2_ALPHA,
                                     GL_TEXTURE_GEN_MODE,
                                     GL_FOG_MODE,
                                     GL_LIGHT_MODEL_COLOR_CONTROL};

static struct Calls {
  DsBuffer batch;
  size_t mark;
  size_t whole; /* the length of `batch` after its last whole call, in case of a crash */
  unsigned count, sent;
  const char *last;
  double sent_at;
} calls;

void
ds_calls_begin(void)
{
  calls = (struct Calls){.sent_at = ds_now()};
}

void
ds_calls_clear(void)
{
  ds_buffer_clear(&calls.batch);
}

unsigned
ds_calls_count(void)
{
  return calls.count;
}

const char *
ds_calls_last(void)
{
  return calls.last;
}

static bool
contains(const GLenum *names, size_t count, int64_t name)
{
  for (size_t i = 0; i < count && names[i]; i++)
    if (names[i] == name)
      return true;
  return false;
}

static int64_t
count_elements(const DsCall *call, const DsParam *param)
{
  if (param->count_from != DS_COUNT_BY_NAME)
    return param->count *
           (param->count_from == DS_COUNT_FIXED ? 1 : call->args[param->count_from].i);

  int64_t name = ds_call_int(call, "pname", ds_call_int(call, "buffer", 0));
  for (size_t i = 0; i < DS_COUNT_OF(value_counts); i++)
    if (contains(value_counts[i].names, DS_COUNT_OF(value_counts[i].names), name))
      return value_counts[i].count;
  return 1;
}

static bool
write_array(DsBuffer *out, const DsCall *call, const DsParam *param, const void *address)
{
  static uint64_t values[MAX_ARRAY_SIZE / sizeof(uint64_t)];
  int64_t count = count_elements(call, param);
  int64_t size = count * (int64_t)ds_scalar_size(param->scalar);
  if (count < 0 || size > MAX_ARRAY_SIZE || !ds_peek(values, address, (size_t)size))
    return false;

  if (param->kind == DS_PARAM_ARRAY) {
    ds_tree_array(out, param->name, param->scalar, values, (size_t)count);
    return true;
  }
  size_t list = ds_tree_list(out, param->name);
  for (size_t i = 0; i < (size_t)count; i++)
    ds_write_enum(out, NULL, param->group, (GLenum)ds_scalar_read(DS_SCALAR_U32, values, i));
  ds_tree_end(out, list);
  return true;
}

static void
write_string(DsBuffer *out, const char *name, const char *address, int64_t length)
{
  static char text[MAX_STRING_SIZE + sizeof "…"];
  size_t size = ds_peek_string(text, MAX_STRING_SIZE + 1, address, length);
  if (size == MAX_STRING_SIZE)
    memcpy(text + size, "…", sizeof "…");
  ds_tree_string(out, name, text);
}

static bool
write_strings(DsBuffer *out, const DsCall *call, const DsParam *param, const void *address)
{
  const char *strings[MAX_STRINGS];
  GLint lengths[MAX_STRINGS];
  int64_t count = ds_call_int(call, "count", ds_call_int(call, "uniformCount", -1));
  if (count < 0 || count > MAX_STRINGS ||
      !ds_peek((void *)strings, address, (size_t)count * sizeof *strings))
    return false;

  bool has_lengths =
      ds_peek(lengths, ds_call_pointer(call, "length"), (size_t)count * sizeof *lengths);
  size_t list = ds_tree_list(out, param->name);
  for (int64_t i = 0; i < count; i++)
    write_string(out, NULL, strings[i], has_lengths ? lengths[i] : -1);
  ds_tree_end(out, list);
  return true;
}

/* The EXT markers and labels take a length of 0 where others take -1. */
static int64_t
string_length(const DsCall *call)
{
  int64_t length = ds_call_int(call, "length", -1);
  return length == 0 && strstr(call->function->name, "EXT") ? -1 : length;
}

static bool
is_enum_as_number(const DsCall *call, const DsParam *param)
{
  return strcmp(param->name, "param") == 0 &&
         contains(enum_valued, DS_COUNT_OF(enum_valued), ds_call_int(call, "pname", 0));
}

static bool
write_pointee(DsBuffer *out, const DsCall *call, const DsParam *param, const void *address)
{
  switch (param->kind) {
  case DS_PARAM_ARRAY:
  case DS_PARAM_ENUMS:
    return write_array(out, call, param, address);
  case DS_PARAM_STRINGS:
    return write_strings(out, call, param, address);
  case DS_PARAM_STRING:
    write_string(out, param->name, address, string_length(call));
    return true;
  default:
    return false;
  }
}

static void
write_value(DsBuffer *out, const DsCall *call, const DsParam *param, DsArg arg, bool finished)
{
  switch (param->kind) {
  case DS_PARAM_VOID:
    break;
  case DS_PARAM_INT:
  case DS_PARAM_FIXED:
    if (is_enum_as_number(call, param))
      ds_write_enum(out, param->name, DS_GROUP_Any, (GLenum)arg.i);
    else
      ds_tree_int(out, param->name, arg.i);
    break;
  case DS_PARAM_REAL:
    if (is_enum_as_number(call, param) && arg.d >= 0 && arg.d <= UINT16_MAX)
      ds_write_enum(out, param->name, DS_GROUP_Any, (GLenum)arg.d);
    else if (param->scalar == DS_SCALAR_F32)
      ds_tree_float(out, param->name, (float)arg.d);
    else
      ds_tree_double(out, param->name, arg.d);
    break;
  case DS_PARAM_BOOL:
    ds_tree_bool(out, param->name, arg.i);
    break;
  case DS_PARAM_ENUM:
    ds_write_enum(out, param->name, param->group, (GLenum)arg.i);
    break;
  case DS_PARAM_BITS:
    ds_write_bits(out, param->name, param->group, (GLbitfield)arg.i);
    break;
  default:
    if (!arg.p || !finished || !write_pointee(out, call, param, arg.p))
      ds_tree_pointer(out, param->name, (uintptr_t)arg.p);
  }
}

static void
add(const DsCall *call, GLenum error, bool finished)
{
  const DsFunction *function = call->function;
  DsBuffer *out = &calls.batch;
  out->length = calls.whole;
  if (!out->length)
    calls.mark = ds_tree_list(out, NULL);

  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "call", function->name);
  size_t arguments = ds_tree_group(out, "arguments");
  for (unsigned i = 0; i < function->n_params; i++)
    write_value(out, call, &function->params[i], call->args[i], finished);
  ds_tree_end(out, arguments);
  if (finished) {
    write_value(out, call, &function->params[function->n_params], call->result, true);
    ds_tree_int(out, "context", ds_thread.context->id);
    ds_tree_int(out, "thread", ds_thread_id());
  }
  if (error)
    ds_write_enum(out, "error", DS_GROUP_ErrorCode, error);
  ds_tree_end(out, group);

  calls.whole = out->length;
  calls.count++;
  calls.last = function->name;
  if (calls.whole >= BATCH_SIZE)
    ds_calls_flush();
}

void
ds_calls_add(const DsCall *call, GLenum error)
{
  add(call, error, true);
}

void
ds_calls_add_unfinished(const DsCall *call)
{
  add(call, GL_NO_ERROR, false);
}

void
ds_calls_flush(void)
{
  DsBuffer record = {0};
  if (calls.batch.failed)
    ds_store_fail(DS_NO_MEMORY);
  if (calls.count == calls.sent || calls.batch.failed)
    return;

  calls.batch.length = calls.whole;
  ds_tree_end(&calls.batch, calls.mark);
  DsHash hash = ds_store_blob(calls.batch.data, calls.batch.length);

  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "first", calls.sent + 1);
  ds_tree_int(&record, "count", calls.count - calls.sent);
  ds_tree_link(&record, "calls", &hash);
  ds_tree_end(&record, group);
  ds_store_record(DS_RECORD_CALLS, &record);
  ds_buffer_clear(&record);

  calls.sent = calls.count;
  calls.whole = 0;
  calls.sent_at = ds_now();
}

void
ds_calls_flush_if_due(void)
{
  if (ds_now() - calls.sent_at >= BATCH_SECONDS)
    ds_calls_flush();
}
