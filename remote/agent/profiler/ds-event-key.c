#include "remote/agent/profiler/ds-event-key.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/gl/ds-targets.h"

#include <string.h>

/* One matrix, which is what usually tells one object from the next. */
#define MAX_VALUE_BYTES 64

static _Thread_local struct Trail {
  unsigned frame;
  uint64_t integers, values;
} trail __attribute__((tls_model("initial-exec")));

static uint64_t
mix_bytes(uint64_t hash, const void *data, size_t size)
{
  DsHash digest = ds_hash(data, size);
  uint64_t value;
  memcpy(&value, digest.bytes, sizeof value);
  return ds_mix(hash, value);
}

static uint64_t
mix_array(uint64_t hash, const DsCall *call, int index)
{
  const DsParam *param = &call->function->params[index];
  int64_t repeats = param->count_from >= 0 ? call->args[param->count_from].i : 1;
  size_t count = (size_t)DS_MIN(DS_MAX(repeats, 0), MAX_VALUE_BYTES) * param->count;
  size_t size = DS_MIN(count * ds_scalar_size(param->scalar), MAX_VALUE_BYTES);
  uint8_t data[MAX_VALUE_BYTES];
  return ds_peek(data, call->args[index].p, size) ? mix_bytes(hash, data, size) : hash;
}

/* Addresses are left out, as are arrays that the call fills in. */
static void
add_arguments(const DsCall *call)
{
  const char *name = call->function->name;
  bool sets_values = strstr(name, "Uniform") || strstr(name, "Matrix") || strstr(name, "Color");

  if (ds_starts_with(name, "glGet") || ds_starts_with(name, "glGen"))
    return;
  trail.integers = ds_mix(trail.integers, (uintptr_t)call->function);
  for (int i = 0; i < call->function->n_params; i++) {
    DsParamKind kind = call->function->params[i].kind;
    if (kind == DS_PARAM_REAL || kind == DS_PARAM_FIXED)
      trail.values = ds_mix(trail.values, (uint64_t)call->args[i].i);
    else if (kind == DS_PARAM_ARRAY && sets_values)
      trail.values = mix_array(trail.values, call, i);
    else if (kind < DS_PARAM_FIXED)
      trail.integers = ds_mix(trail.integers, (uint64_t)call->args[i].i);
  }
}

void
ds_event_key_follow(const DsCall *call, unsigned frame)
{
  if (trail.frame != frame)
    trail = (struct Trail){.frame = frame};
  if (!ds_thread.context->in_begin && call->function->role != DS_ROLE_MAKE_CURRENT &&
      call->function->role != DS_ROLE_MARKER)
    add_arguments(call);
}

static uint64_t
hash_program(const DsCall *call)
{
  const DsContext *context = ds_thread.context;
  uint64_t hash = ds_mix(context->id, (uintptr_t)call->function);
  unsigned depth = DS_MIN(context->group_depth, DS_MAX_GROUP_DEPTH);

  if (call->function->role <= DS_ROLE_CALL_LIST || call->function->role == DS_ROLE_DISPATCH)
    hash = ds_mix(hash, context->program ? context->program->name : 0);
  /* Digits are skipped, since a group may be named for its frame. */
  for (const char *at = depth ? context->groups[depth - 1].name : ""; *at; at++)
    if (*at < '0' || *at > '9')
      hash = ds_mix(hash, (uint8_t)*at);
  return hash;
}

DsEventKey
ds_event_key_take(const DsCall *call, unsigned frame)
{
  static const char *const sizes[] = {"mode",      "count", "instancecount",
                                      "primcount", "list",  "mask"};
  DsEventKey key;
  uint64_t hash = key.hashes[DS_LIKE_PROGRAM] = hash_program(call);

  if (ds_can_query() && call->function->role != DS_ROLE_PRESENT)
    hash = ds_mix(ds_mix(hash, ds_bound_framebuffer(true)),
                  (uint64_t)ds_get_int(GL_TEXTURE_BINDING_2D));
  key.hashes[DS_LIKE_STATE] = hash;
  for (size_t i = 0; call->function->role != DS_ROLE_MULTI_DRAW && i < DS_COUNT_OF(sizes); i++)
    hash = ds_mix(hash, (uint64_t)ds_call_int(call, sizes[i], 0));
  key.hashes[DS_LIKE_SIZE] = hash;

  ds_event_key_follow(call, frame);
  hash = ds_mix(ds_mix(hash, trail.integers), (uintptr_t)ds_call_pointer(call, "indices"));
  key.hashes[DS_LIKE_BINDINGS] = hash;
  key.hashes[DS_LIKE_VALUES] = ds_mix(hash, trail.values);
  trail = (struct Trail){.frame = frame};
  return key;
}
