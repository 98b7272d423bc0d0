#include "remote/agent/state/ds-draws.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/track/ds-count.h"

#include <string.h>

#define MAX_DRAWS (1 << 20)
#define UNREADABLE N_("The call's arrays cannot be read.")

static DsSubDraw *
items_of(const DsDraws *draws, size_t *count)
{
  *count = draws->items.length / sizeof(DsSubDraw);
  return (DsSubDraw *)draws->items.data;
}

static void
add(DsDraws *draws, DsSubDraw draw)
{
  draw.count = DS_MAX(draw.count, 0);
  draw.instances = DS_MAX(draw.instances, 0);
  ds_buffer_append(&draws->items, &draw, sizeof draw);
}

static int64_t
index_size(const DsDraws *draws)
{
  return draws->index_type == GL_UNSIGNED_BYTE ? 1 : draws->index_type == GL_UNSIGNED_SHORT ? 2 : 4;
}

static int64_t
index_at(const DsDraws *draws, size_t at)
{
  uint32_t index = 0;
  if (draws->index_type == GL_UNSIGNED_SHORT)
    memcpy(&index, draws->indices.data + at, 2);
  else if (draws->index_type == GL_UNSIGNED_BYTE)
    index = draws->indices.data[at];
  else
    memcpy(&index, draws->indices.data + at, 4);
  return index;
}

static void
cover(DsDraws *draws, int64_t first, int64_t last)
{
  draws->first_vertex = DS_MIN(draws->first_vertex, DS_MAX(first, 0));
  draws->last_vertex = DS_MAX(draws->last_vertex, last);
}

/* Returns the primitives of one instance. */
static int64_t
scan_indices(DsDraws *draws, const DsSubDraw *draw)
{
  int64_t size = index_size(draws), primitives = 0, run = 0, lowest = INT64_MAX, highest = -1;
  uint64_t at = draws->index_offset + (uint64_t)(draw->first * size) - draws->index_range.offset;
  int64_t i = 0;
  for (; i < draw->count && at + (uint64_t)size <= draws->indices.length;
       i++, at += (uint64_t)size) {
    int64_t index = index_at(draws, (size_t)at);
    if (index == draws->restart_index) {
      primitives += ds_count_primitives(draws->mode, run);
      run = 0;
      continue;
    }
    run++;
    lowest = DS_MIN(lowest, index);
    highest = DS_MAX(highest, index);
  }
  if (highest >= 0 && draw->instances)
    cover(draws, lowest + draw->base_vertex, highest + draw->base_vertex);
  return primitives + ds_count_primitives(draws->mode, run + draw->count - i);
}

static void
measure(DsDraws *draws)
{
  size_t count;
  const DsSubDraw *items = items_of(draws, &count);
  for (const DsSubDraw *draw = items; draw < items + count; draw++) {
    if (!draws->index_type && draw->count && draw->instances)
      cover(draws, draw->first, draw->first + draw->count - 1);
    draws->vertices += draw->count;
    int64_t each = draws->index_type ? scan_indices(draws, draw)
                                     : ds_count_primitives(draws->mode, draw->count);
    draws->primitives =
        (int64_t)((uint64_t)draws->primitives + (uint64_t)each * (uint64_t)draw->instances);
  }
}

/* Each draw's `first` comes in as the address or offset of its indices. */
static void
gather_client_indices(DsDraws *draws)
{
  DsBuffer piece = {0};
  const char *missing = NULL;
  size_t count;
  DsSubDraw *items = items_of(draws, &count);
  for (DsSubDraw *draw = items; draw < items + count; draw++) {
    if (!missing)
      missing = ds_range_read(0, (uint64_t)draw->first, (uint64_t)(draw->count * index_size(draws)),
                              &piece);
    draw->first = (int64_t)draws->indices.length / index_size(draws);
    ds_buffer_append(&draws->indices, piece.data, piece.length);
  }
  draws->index_range = missing ? (DsRange){.missing = missing} : ds_range_of_bytes(&draws->indices);
  ds_buffer_clear(&piece);
}

static void
gather_buffer_indices(DsDraws *draws, GLuint buffer)
{
  uint64_t start = UINT64_MAX, end = 0;
  size_t count;
  DsSubDraw *items = items_of(draws, &count);
  for (const DsSubDraw *draw = items; draw < items + count; draw++) {
    start = DS_MIN(start, (uint64_t)draw->first);
    end = DS_MAX(end, (uint64_t)draw->first + (uint64_t)(draw->count * index_size(draws)));
  }
  draws->index_offset = start = DS_MIN(start, end);
  for (DsSubDraw *draw = items; draw < items + count; draw++)
    draw->first = (int64_t)((uint64_t)draw->first - start) / index_size(draws);
  draws->index_range = ds_range_store(buffer, start, end - start, &draws->indices);
}

static void
find_restart(DsDraws *draws)
{
  if (HAS(FIXED_RESTART) && GL.IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
    draws->restart_index = (1LL << (8 * index_size(draws))) - 1;
  else if (HAS(RESTART) && GL.IsEnabled(GL_PRIMITIVE_RESTART))
    draws->restart_index = (GLuint)ds_get_int(GL_PRIMITIVE_RESTART_INDEX);
}

static void
gather_indices(DsDraws *draws)
{
  GLuint buffer = ds_bound_buffer(GL_ELEMENT_ARRAY_BUFFER);
  if (buffer)
    gather_buffer_indices(draws, buffer);
  else
    gather_client_indices(draws);
}

static void
decode_single(DsDraws *draws, const DsCall *call)
{
  add(draws,
      (DsSubDraw){
          .first = draws->index_type ? (int64_t)(uintptr_t)ds_call_pointer(call, "indices")
                                     : ds_call_int(call, "first", ds_call_int(call, "start", 0)),
          .count = ds_call_int(call, "count", 0),
          .instances = ds_call_int(call, "instancecount", ds_call_int(call, "primcount", 1)),
          .base_vertex = ds_call_int(call, "basevertex", 0),
          .base_instance = ds_call_int(call, "baseinstance", 0),
      });
}

static void
decode_multi(DsDraws *draws, const DsCall *call)
{
  const GLint *counts = ds_call_pointer(call, "count"), *firsts = ds_call_pointer(call, "first"),
              *bases = ds_call_pointer(call, "basevertex");
  const uintptr_t *indices = ds_call_pointer(call, "indices");
  int64_t total =
      DS_MIN(ds_call_int(call, "drawcount", ds_call_int(call, "primcount", 0)), MAX_DRAWS);

  for (int64_t i = 0; i < total; i++) {
    GLint count = 0, first = 0, base = 0;
    uintptr_t address = 0;
    bool readable = counts && ds_peek(&count, counts + i, sizeof count) &&
                    (!firsts || ds_peek(&first, firsts + i, sizeof first)) &&
                    (!bases || ds_peek(&base, bases + i, sizeof base)) &&
                    (!indices || ds_peek(&address, indices + i, sizeof address));
    if (!readable) {
      draws->missing = UNREADABLE;
      return;
    }
    add(draws, (DsSubDraw){indices ? (int64_t)address : first, count, 1, base, 0});
  }
}

static int64_t
count_indirect(const DsCall *call, bool stores, DsBuffer *scratch)
{
  const DsArg *most = ds_call_arg(call, "maxdrawcount");
  int64_t count = ds_call_int(call, "drawcount", ds_call_int(call, "primcount", 1));
  GLuint buffer = most ? ds_bound_buffer(GL_PARAMETER_BUFFER) : 0, stored = 0;
  if (!most)
    return count;
  if (buffer &&
      !(stores ? ds_range_read : ds_range_peek)(buffer, (uint64_t)count, sizeof stored, scratch) &&
      scratch->length == sizeof stored)
    memcpy(&stored, scratch->data, sizeof stored);
  return DS_MIN(most->i, (int64_t)stored);
}

static void
decode_indirect(DsDraws *draws, const DsCall *call, bool stores)
{
  DsBuffer bytes = {0};
  int64_t total = DS_MIN(count_indirect(call, stores, &bytes), MAX_DRAWS);
  size_t size = (draws->index_type ? 5 : 4) * sizeof(GLuint);
  size_t stride =
      ds_call_int(call, "stride", 0) > 0 ? (size_t)ds_call_int(call, "stride", 0) : size;

  GLuint buffer = ds_bound_buffer(GL_DRAW_INDIRECT_BUFFER);
  uint64_t offset = (uintptr_t)ds_call_pointer(call, "indirect");
  uint64_t length = total > 0 ? (uint64_t)(total - 1) * stride + size : 0;
  if (stores)
    draws->indirect = ds_range_store(buffer, offset, length, &bytes);
  else
    draws->indirect.missing = ds_range_peek(buffer, offset, length, &bytes);
  draws->missing = draws->indirect.missing;
  for (size_t at = 0; at + size <= bytes.length; at += stride) {
    GLuint words[5] = {0};
    memcpy(words, bytes.data + at, size);
    if (draws->index_type)
      add(draws,
          (DsSubDraw){words[2] * index_size(draws), words[0], words[1], (GLint)words[3], words[4]});
    else
      add(draws, (DsSubDraw){words[2], words[0], words[1], 0, words[3]});
  }
  ds_buffer_clear(&bytes);
}

static DsDraws
empty_draws(GLenum mode)
{
  return (DsDraws){.has_mode = true,
                   .mode = mode,
                   .restart_index = -1,
                   .first_vertex = INT64_MAX,
                   .last_vertex = -1};
}

static void
decode(DsDraws *draws, DsRole role, const DsCall *call, bool stores)
{
  draws->index_type = (GLenum)ds_call_int(call, "type", 0);
  if (role == DS_ROLE_DRAW)
    decode_single(draws, call);
  else if (role == DS_ROLE_MULTI_DRAW)
    decode_multi(draws, call);
  else
    decode_indirect(draws, call, stores);
  if (draws->index_type)
    find_restart(draws);
}

void
ds_draws_list(DsDraws *draws, DsRole role, const DsCall *call)
{
  *draws = empty_draws((GLenum)ds_call_int(call, "mode", 0));
  decode(draws, role, call, false);
}

void
ds_draws_decode(DsDraws *draws, DsRole role, const DsCall *call)
{
  *draws = empty_draws((GLenum)ds_call_int(call, "mode", 0));
  draws->has_mode =
      role <= DS_ROLE_INDIRECT_DRAW || strstr(call->function->name, "TransformFeedback");
  if (role > DS_ROLE_INDIRECT_DRAW) {
    draws->missing = role == DS_ROLE_CALL_LIST
                         ? N_("The vertices are in a display list, which GL does not give back.")
                     : role == DS_ROLE_OPAQUE_DRAW
                         ? N_("Only the driver knows which vertices this call draws.")
                         : N_("This call draws pixels, not vertices.");
    return;
  }

  decode(draws, role, call, true);
  if (draws->index_type)
    gather_indices(draws);
  measure(draws);

  /* The wrapper could not count these, so the frame's total is made whole here. */
  if (role == DS_ROLE_INDIRECT_DRAW && !draws->missing) {
    ds_thread.context->tally.uncounted--;
    ds_thread.context->tally.primitives += (uint64_t)draws->primitives;
  }
}

void
ds_draws_init(DsDraws *draws, GLenum mode, int64_t count, const DsBuffer *elements)
{
  *draws = empty_draws(mode);
  add(draws, (DsSubDraw){.count = count, .instances = 1});
  if (elements) {
    draws->index_type = GL_UNSIGNED_INT;
    ds_buffer_append(&draws->indices, elements->data, elements->length);
    draws->index_range = ds_range_of_bytes(elements);
  }
  measure(draws);
}

void
ds_draws_clear(DsDraws *draws)
{
  ds_buffer_clear(&draws->items);
  ds_buffer_clear(&draws->indices);
}

void
ds_draws_instance_range(const DsDraws *draws, int divisor, int64_t *first, int64_t *last)
{
  size_t count;
  const DsSubDraw *items = items_of(draws, &count);
  *first = INT64_MAX;
  *last = -1;
  for (const DsSubDraw *draw = items; draw < items + count; draw++) {
    if (draw->count && draw->instances) {
      *first = DS_MIN(*first, draw->base_instance);
      *last = DS_MAX(*last, draw->base_instance + (draw->instances - 1) / (GLuint)divisor);
    }
  }
}

static void
write_indices(DsSnapshot *snapshot, const DsDraws *draws)
{
  DsBuffer *out = &snapshot->state;
  size_t group = ds_tree_group(out, "indices");
  ds_write_enum(out, "type", DS_GROUP_Any, draws->index_type);
  ds_tree_int(out, "size", index_size(draws));
  ds_tree_int(out, "offset", (int64_t)draws->index_offset);
  if (draws->restart_index >= 0)
    ds_tree_int(out, "restart_index", draws->restart_index);
  ds_range_write(out, &draws->index_range);
  ds_tree_end(out, group);
  ds_snapshot_add_buffer(snapshot, &draws->index_range, "index", false);
}

void
ds_draws_write(DsSnapshot *snapshot, const DsDraws *draws)
{
  DsBuffer *out = &snapshot->state;
  size_t count;
  const DsSubDraw *items = items_of(draws, &count);
  int64_t instances = count ? 0 : 1;

  if (draws->has_mode) {
    ds_write_enum(out, "topology", DS_GROUP_PrimitiveType, draws->mode);
    ds_write_enum(&snapshot->fields, "topology", DS_GROUP_PrimitiveType, draws->mode);
  }
  if (draws->missing) {
    ds_tree_missing(out, "draws", draws->missing);
    return;
  }

  size_t list = ds_tree_list(out, "draws");
  for (const DsSubDraw *draw = items; draw < items + count; draw++) {
    size_t group = ds_tree_group(out, NULL);
    ds_tree_int(out, "first", draw->first);
    ds_tree_int(out, "count", draw->count);
    ds_tree_int(out, "instances", draw->instances);
    ds_tree_int(out, "base_vertex", draw->base_vertex);
    ds_tree_int(out, "base_instance", draw->base_instance);
    ds_tree_end(out, group);
    instances = DS_MAX(instances, draw->instances);
  }
  ds_tree_end(out, list);
  ds_tree_int(&snapshot->fields, "vertices", draws->vertices);
  ds_tree_int(&snapshot->fields, "instances", instances);
  ds_tree_int(&snapshot->fields, "primitives", draws->primitives);

  if (draws->index_type)
    write_indices(snapshot, draws);
  if (snapshot->role == DS_ROLE_INDIRECT_DRAW) {
    size_t group = ds_tree_group(out, "indirect");
    ds_range_write(out, &draws->indirect);
    ds_tree_end(out, group);
    ds_snapshot_add_buffer(snapshot, &draws->indirect, "indirect", false);
  }
}
