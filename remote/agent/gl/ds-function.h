/* Descriptions of the functions that the agent wraps, and of one call to one of them. */
#pragma once

#include "model/codec/ds-tree.h"
#include "remote/agent/ds-gl-api.h"
#include "remote/agent/util/ds-util.h"

/* What a call means to a capture. gen/rules.py gives each function its role. */
typedef enum {
  DS_ROLE_NONE,

  /* Events */
  DS_ROLE_DRAW,
  DS_ROLE_MULTI_DRAW,
  DS_ROLE_INDIRECT_DRAW,
  DS_ROLE_OPAQUE_DRAW, /* only the driver knows its vertices */
  DS_ROLE_RECT,
  DS_ROLE_BEGIN,
  DS_ROLE_CALL_LIST,
  DS_ROLE_DRAW_PIXELS,
  DS_ROLE_PIXELS,
  DS_ROLE_END_LIST,
  DS_ROLE_CLEAR,
  DS_ROLE_BLIT,
  DS_ROLE_DISPATCH,
  DS_ROLE_TEXTURE_IMAGE,
  DS_ROLE_CLEAR_TEXTURE,
  DS_ROLE_COPY_TEXTURE,
  DS_ROLE_COPY_IMAGE,
  DS_ROLE_MIPMAP,
  DS_ROLE_READ_PIXELS,
  DS_ROLE_READ_TEXTURE,
  DS_ROLE_INVALIDATE,
  DS_ROLE_INVALIDATE_TEXTURE,
  DS_ROLE_PRESENT,
  DS_ROLE_DELIMITER, /* stands for the end of a frame that is not a present */
  DS_N_EVENT_ROLES,

  DS_ROLE_END = DS_N_EVENT_ROLES,
  DS_ROLE_ATTRIBUTE,
  DS_ROLE_ARRAY_ELEMENT,
  DS_ROLE_STORAGE, /* redefines an image without filling it */
  DS_ROLE_DELETE_IMAGE,
  DS_ROLE_BUFFER_WRITE,
  DS_ROLE_QUERY_RESULT,
  DS_ROLE_GET_ERROR,
  DS_ROLE_GET_STRING,
  DS_ROLE_GET_NUMBER,
  DS_ROLE_TEXTURE_NAME,
  DS_ROLE_ATTACH,
  DS_ROLE_FINISH,
  DS_ROLE_FLUSH,
  DS_ROLE_MARKER,
  DS_ROLE_MAKE_CURRENT,
} DsRole;

typedef enum {
  DS_PARAM_VOID,
  DS_PARAM_INT,
  DS_PARAM_BOOL,
  DS_PARAM_ENUM,
  DS_PARAM_BITS,
  DS_PARAM_FIXED,
  DS_PARAM_REAL,
  DS_PARAM_POINTER,
  DS_PARAM_STRING,
  DS_PARAM_STRINGS,
  DS_PARAM_ARRAY,
  DS_PARAM_ENUMS,
} DsParamKind;

#define DS_SCALAR_SIZE (sizeof(intptr_t) == 8 ? DS_SCALAR_I64 : DS_SCALAR_I32)
#define DS_COUNT_FIXED (-1)
#define DS_COUNT_BY_NAME (-2) /* follows from the `pname` or `buffer` argument */

typedef struct {
  const char *name;
  uint8_t kind;
  uint8_t scalar;
  int8_t count_from; /* an array has `count` elements, times this argument if it is one */
  uint8_t count;
  uint16_t group;
} DsParam;

typedef struct {
  const char *name;
  const DsParam *params; /* followed by one for the result */
  uint8_t n_params;
  uint8_t role;
} DsFunction;

typedef union {
  int64_t i;
  double d;
  const void *p;
} DsArg;

/* Calls `proc`, a function of the signature that it was made for. */
typedef void (*DsInvoker)(DsProc proc, const DsArg *args, DsArg *result);

typedef struct {
  const DsFunction *function;
  const DsArg *args;
  DsArg result;
  unsigned capture; /* the capture that is recording it, or 0 */
  bool is_event;
  struct DsSurface *surface; /* of a present */
} DsCall;

/* Sorted by name. The other two tables are in the same order. */
extern DS_HIDDEN const DsFunction ds_functions[DS_N_FUNCTIONS];
extern DS_HIDDEN const DsProc ds_wrappers[DS_N_FUNCTIONS];

/* Each is set before its wrapper is given to the program. */
extern DS_HIDDEN DsProc ds_real[DS_N_FUNCTIONS];

/* The index of a GL function, or -1. */
int ds_function_find(const char *name);

/* Arguments by the registry's names for them, which are alike across a family of functions. */
const DsArg *ds_call_arg(const DsCall *call, const char *name);
int64_t ds_call_int(const DsCall *call, const char *name, int64_t fallback);
const void *ds_call_pointer(const DsCall *call, const char *name);
