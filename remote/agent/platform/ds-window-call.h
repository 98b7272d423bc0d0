/* What the GLX and EGL wrappers share: presents and changes of context, as calls of a frame. */
#pragma once

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/ds-context.h"
#include "remote/agent/ds-delimiter.h"
#include "remote/agent/platform/ds-platform.h"

#define DS_POINTER_PARAM(label)                                                                    \
  {                                                                                                \
    .name = (label), .kind = DS_PARAM_POINTER                                                      \
  }
#define DS_INT_PARAM(label)                                                                        \
  {                                                                                                \
    .name = (label), .kind = DS_PARAM_INT                                                          \
  }
#define DS_VOID_RESULT                                                                             \
  {                                                                                                \
    .name = "result", .kind = DS_PARAM_VOID                                                        \
  }

/* Declares `call`. `params` ends with the result's description; the arguments follow. */
#define DS_WINDOW_CALL(name, role, params, ...)                                                    \
  static const DsFunction function = {#name, params, DS_COUNT_OF(params) - 1, role};               \
  const DsArg args[] = {__VA_ARGS__};                                                              \
  DsCall call = {.function = &function, .args = args}

/* Declares `proc`, a function of the window system that the program may never have asked for. */
#define DS_FIND(result, name, ...)                                                                 \
  result (*proc)(__VA_ARGS__) = (result(*)(__VA_ARGS__))ds_platform_find(#name)

static inline void
ds_make_current_begin(DsCall *call)
{
  ds_platform_rescan();
  ds_capture_leave_context();
  if (ds_is_capturing())
    ds_call_begin(call);
}

static inline void
ds_make_current_end(DsCall *call, int64_t result)
{
  call->result.i = result;
  ds_call_end(call);
}

/* The length of a list of attribute pairs, with its terminator. */
static inline size_t
ds_attributes_size(const int32_t *attributes, int32_t terminator)
{
  size_t count = 0;
  while (attributes && attributes[count] != terminator)
    count += 2;
  return attributes ? (count + 1) * sizeof *attributes : 0;
}
