/* Immediate mode: collects the vertices given between glBegin and glEnd into arrays. */
#include "remote/agent/state/ds-attributes.h"

#include <string.h>

/* The first whose name begins the function's decides. */
static const struct {
  const char *start;
  DsSlot slot;
  bool indexed, normalized;
} functions[] = {
    {"glVertexAttrib4N", DS_SLOT_GENERIC, true, true},
    {"glVertexAttrib", DS_SLOT_GENERIC, true, false},
    {"glVertex", DS_SLOT_POSITION, false, false},
    {"glColor", DS_SLOT_COLOR, false, true},
    {"glTexCoord", DS_SLOT_TEXTURE, false, false},
    {"glNormal", DS_SLOT_NORMAL, false, true},
    {"glMultiTexCoord", DS_SLOT_TEXTURE, true, false},
    {"glSecondaryColor", DS_SLOT_SECONDARY_COLOR, false, true},
    {"", DS_SLOT_FOG, false, false},
};

static struct Immediate {
  GLfloat current[DS_N_SLOTS][4];
  bool varies[DS_N_SLOTS];
  DsBuffer arrays[DS_N_SLOTS];
  DsBuffer elements; /* from glArrayElement */
  int64_t count;
  GLenum mode;
  bool incomplete;
} immediate;

void
ds_immediate_clear(void)
{
  for (DsSlot slot = 0; slot < DS_N_SLOTS; slot++)
    ds_buffer_clear(&immediate.arrays[slot]);
  ds_buffer_clear(&immediate.elements);
  immediate = (struct Immediate){0};
}

void
ds_immediate_begin(void)
{
  ds_immediate_clear();
  for (DsSlot slot = 0; slot < DS_N_SLOTS; slot++)
    ds_attribute_current(slot, immediate.current[slot]);
}

static void
set(DsSlot slot, const GLfloat value[4])
{
  for (int64_t i = 0; !immediate.varies[slot] && i < immediate.count; i++)
    ds_buffer_append(&immediate.arrays[slot], immediate.current[slot],
                     sizeof immediate.current[slot]);
  immediate.varies[slot] = true;
  memcpy(immediate.current[slot], value, sizeof immediate.current[slot]);
  if (slot != DS_SLOT_POSITION)
    return;

  for (DsSlot each = 0; each < DS_N_SLOTS; each++)
    if (immediate.varies[each])
      ds_buffer_append(&immediate.arrays[each], immediate.current[each],
                       sizeof immediate.current[each]);
  immediate.count++;
}

static GLfloat
to_float(const DsParam *param, double value, bool normalized)
{
  if (!normalized || param->scalar > DS_SCALAR_I32)
    return (GLfloat)value;
  return (GLfloat)DS_MAX(
      value / (double)((1ULL << (8 * ds_scalar_size(param->scalar) - (param->scalar & 1))) - 1),
      -1);
}

/* Reads the numbers from argument `first` on, whether they are given one by one or as arrays. */
static void
read_numbers(const DsCall *call, unsigned first, bool normalized, GLfloat values[4])
{
  size_t count = 0;
  for (unsigned i = first; i < call->function->n_params && count < 4; i++) {
    const DsParam *param = &call->function->params[i];
    uint64_t array[4];
    size_t length = DS_MIN((size_t)param->count, 4 - count);
    if (param->kind != DS_PARAM_ARRAY)
      values[count++] =
          to_float(param, param->kind == DS_PARAM_REAL ? call->args[i].d : (double)call->args[i].i,
                   normalized);
    else if (ds_peek(array, call->args[i].p, length * ds_scalar_size(param->scalar)))
      for (size_t k = 0; k < length; k++)
        values[count++] = to_float(param, ds_scalar_read(param->scalar, array, k), normalized);
  }
}

static void
add_attribute(const DsCall *call)
{
  GLfloat value[4] = {0, 0, 0, 1};
  size_t row = 0;
  while (!ds_starts_with(call->function->name, functions[row].start))
    row++;

  DsSlot slot = functions[row].slot;
  uint64_t index = functions[row].indexed
                       ? (uint64_t)call->args[0].i - (slot == DS_SLOT_TEXTURE ? GL_TEXTURE0 : 0)
                       : 0;
  if (index >= (slot == DS_SLOT_TEXTURE ? DS_SLOT_GENERIC : DS_N_SLOTS) - slot)
    return;
  read_numbers(call, functions[row].indexed, functions[row].normalized, value);
  set(slot + index == DS_SLOT_GENERIC ? DS_SLOT_POSITION : (DsSlot)(slot + index), value);
}

void
ds_immediate_add(const DsCall *call)
{
  if (call->function->role == DS_ROLE_ATTRIBUTE) {
    add_attribute(call);
  } else if (call->function->role == DS_ROLE_ARRAY_ELEMENT) {
    ds_buffer_append(&immediate.elements, &(GLuint){(GLuint)call->args[0].i}, sizeof(GLuint));
  } else if (call->function->role == DS_ROLE_BEGIN) {
    immediate.mode = ds_thread.context->begin_mode;
  }
  size_t seen = (size_t)immediate.count + immediate.elements.length / sizeof(GLuint);
  immediate.incomplete =
      seen != ds_thread.context->begin_vertices || (immediate.count && immediate.elements.length);
}

void
ds_immediate_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsDraws draws;
  const DsBuffer *elements = immediate.elements.length ? &immediate.elements : NULL;
  ds_draws_init(&draws, immediate.mode,
                elements ? (int64_t)(elements->length / sizeof(GLuint)) : immediate.count,
                elements);
  if (immediate.incomplete)
    draws.missing =
        N_("Some of the vertices came from evaluators, display lists, packed values or arrays.");
  ds_attributes_write(snapshot, programs, &draws, elements ? NULL : immediate.arrays);
  ds_draws_clear(&draws);
}

void
ds_immediate_write_rect(DsSnapshot *snapshot, const DsPrograms *programs, const DsCall *call)
{
  static const int corners[4][2] = {{0, 1}, {2, 1}, {2, 3}, {0, 3}};
  GLfloat edges[4] = {0};
  ds_immediate_clear();
  immediate.mode = GL_QUADS;
  read_numbers(call, 0, false, edges);
  for (size_t i = 0; i < DS_COUNT_OF(corners); i++)
    set(DS_SLOT_POSITION, (GLfloat[]){edges[corners[i][0]], edges[corners[i][1]], 0, 1});
  ds_immediate_write(snapshot, programs);
}
