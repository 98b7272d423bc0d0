/* Display lists: what each draws is counted as it is compiled, and added whenever it is called. */
#include "remote/agent/track/ds-count.h"
#include "remote/agent/track/ds-track.h"

#include "model/codec/ds-tree.h"

#include <stdatomic.h>
#include <string.h>

static atomic_bool touch_programs;

bool
ds_lists_touch_programs(void)
{
  return touch_programs;
}

void
ds_track_new_list(GLuint list, GLenum mode)
{
  DsContext *context = ds_thread.context;
  if (!list || context->list_mode || context->in_begin || !HAS(COMPATIBILITY) ||
      (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE))
    return;
  context->tally_before_list = context->tally;
  context->begin_vertices = 0;
  context->list = list;
  context->list_mode = mode;
}

void
ds_track_end_list(void)
{
  DsContext *context = ds_thread.context;
  if (!context->list_mode || (context->list_mode == GL_COMPILE_AND_EXECUTE && context->in_begin))
    return;

  DsObject *object = ds_object_get(DS_OBJECT_LIST, context->list);
  if (object) {
    DsTally made = {0};
    ds_tally_add(&made, &context->tally_before_list, &context->tally);
    object->list = (DsTrackedList){.primitives = made.primitives,
                                   .uncounted = made.uncounted,
                                   .uploads = made.uploads,
                                   .other_events = made.other_events,
                                   .vertices = context->begin_vertices,
                                   .opens_begin = context->in_begin,
                                   .begin_mode = context->begin_mode};
    memcpy(object->list.counts, &made.counts[DS_FIRST_LISTED], sizeof object->list.counts);
    if (made.counts[DS_COUNTER_UNIFORM_UPDATES] || made.counts[DS_COUNTER_PROGRAM_SWITCHES])
      touch_programs = true;
  }
  if (context->list_mode == GL_COMPILE) {
    context->tally = context->tally_before_list;
    context->in_begin = false;
  }
  context->list_mode = 0;
}

static void
add_list(GLuint name)
{
  DsContext *context = ds_thread.context;
  const DsObject *object = ds_object_find(DS_OBJECT_LIST, name);
  if (!object)
    return;

  context->tally.primitives += object->list.primitives;
  context->tally.uncounted += object->list.uncounted;
  context->tally.uploads += object->list.uploads;
  context->tally.other_events += object->list.other_events;
  for (int i = 0; i < DS_N_LISTED; i++)
    context->tally.counts[DS_FIRST_LISTED + i] += object->list.counts[i];
  if (object->list.opens_begin)
    ds_count_begin(object->list.begin_mode);
  context->begin_vertices += object->list.vertices;
}

/* A call of lists is one draw, unless it only adds vertices to a glBegin. */
static void
count_call(bool in_begin, uint64_t primitives_before)
{
  DsTally *tally = &ds_thread.context->tally;
  if (in_begin)
    return;
  tally->counts[DS_COUNTER_LIST_DRAWS]++;
  ds_count_batch(tally, tally->primitives - primitives_before);
}

void
ds_track_call_list(GLuint list)
{
  bool in_begin = ds_thread.context->in_begin;
  uint64_t primitives = ds_thread.context->tally.primitives;
  add_list(list);
  count_call(in_begin, primitives);
}

static GLuint
list_offset(GLenum type, const uint8_t *lists, size_t index)
{
  static const DsScalar scalars[] = {DS_SCALAR_I8,  DS_SCALAR_U8,  DS_SCALAR_I16, DS_SCALAR_U16,
                                     DS_SCALAR_I32, DS_SCALAR_U32, DS_SCALAR_F32};
  if (type <= GL_FLOAT)
    return (GLuint)(int64_t)ds_scalar_read(scalars[type - GL_BYTE], lists, index);

  size_t size = type - GL_2_BYTES + 2;
  GLuint offset = 0;
  for (size_t i = 0; i < size; i++)
    offset = offset << 8 | lists[index * size + i];
  return offset;
}

void
ds_track_call_lists(GLsizei count, GLenum type, const void *lists)
{
  bool in_begin = ds_thread.context->in_begin;
  uint64_t primitives = ds_thread.context->tally.primitives;
  if (lists && type >= GL_BYTE && type <= GL_4_BYTES && ds_can_query() && HAS(COMPATIBILITY)) {
    GLuint base = (GLuint)ds_get_int(GL_LIST_BASE);
    for (GLsizei i = 0; i < count; i++)
      add_list(base + list_offset(type, lists, (size_t)i));
  }
  count_call(in_begin, primitives);
}

void
ds_track_delete_lists(GLuint first, GLsizei count)
{
  /* Some programs delete a vast range to be sure; what is left is replaced when it is compiled. */
  for (GLsizei i = 0; i < DS_MIN(count, 1 << 16); i++)
    ds_object_forget(DS_OBJECT_LIST, first + (GLuint)i);
}
