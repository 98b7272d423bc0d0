#include "remote/agent/state/ds-attributes.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-reflection.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *name;
  GLenum array, size, type, stride, pointer, buffer, current;
  int components; /* if there is no `size` to ask for */
  DsFeature feature;
} fixed_arrays[] = {
    {"gl_Vertex", GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE,
     GL_VERTEX_ARRAY_STRIDE, GL_VERTEX_ARRAY_POINTER, GL_VERTEX_ARRAY_BUFFER_BINDING, 0, 0,
     DS_HAS_FIXED_FUNCTION},
    {"gl_Normal", GL_NORMAL_ARRAY, 0, GL_NORMAL_ARRAY_TYPE, GL_NORMAL_ARRAY_STRIDE,
     GL_NORMAL_ARRAY_POINTER, GL_NORMAL_ARRAY_BUFFER_BINDING, GL_CURRENT_NORMAL, 3,
     DS_HAS_FIXED_FUNCTION},
    {"gl_Color", GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_STRIDE,
     GL_COLOR_ARRAY_POINTER, GL_COLOR_ARRAY_BUFFER_BINDING, GL_CURRENT_COLOR, 0,
     DS_HAS_FIXED_FUNCTION},
    {"gl_SecondaryColor", GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE,
     GL_SECONDARY_COLOR_ARRAY_TYPE, GL_SECONDARY_COLOR_ARRAY_STRIDE,
     GL_SECONDARY_COLOR_ARRAY_POINTER, GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
     GL_CURRENT_SECONDARY_COLOR, 0, DS_HAS_COMPATIBILITY},
    {"gl_FogCoord", GL_FOG_COORD_ARRAY, 0, GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY_STRIDE,
     GL_FOG_COORD_ARRAY_POINTER, GL_FOG_COORD_ARRAY_BUFFER_BINDING, GL_CURRENT_FOG_COORD, 1,
     DS_HAS_COMPATIBILITY},
    {"gl_MultiTexCoord", GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE,
     GL_TEXTURE_COORD_ARRAY_TYPE, GL_TEXTURE_COORD_ARRAY_STRIDE, GL_TEXTURE_COORD_ARRAY_POINTER,
     GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING, GL_CURRENT_TEXTURE_COORDS, 0, DS_HAS_FIXED_FUNCTION},
};

typedef struct {
  char name[DS_MAX_NAME + 16];
  DsSlot slot;
  bool enabled, normalized, integer, bgra;
  GLint type, components, stride, divisor;
  GLuint buffer;
  uint64_t offset; /* or an address */

  uint64_t start, end; /* the bytes that are read, joined with those of its neighbours */
  uint64_t base;       /* what `offset` counts from */
} Attribute;

typedef struct {
  Attribute items[DS_N_SLOTS];
  size_t count;
  const DsBuffer *immediate;
} Attributes;

static bool
exists(DsSlot slot)
{
  if (slot >= DS_SLOT_GENERIC)
    return (HAS(SHADERS) || HAS(ARB_VERTEX_PROGRAM)) &&
           (int)(slot - DS_SLOT_GENERIC) < ds_get_int(GL_MAX_VERTEX_ATTRIBS);
  if (slot <= DS_SLOT_TEXTURE)
    return GL.has[fixed_arrays[slot].feature];
  return HAS(FIXED_FUNCTION) && HAS(MULTITEXTURE) &&
         (int)(slot - DS_SLOT_TEXTURE) <
             ds_get_int(HAS(SHADERS) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
}

/* Makes a texture slot's unit the active one, and returns the unit to restore, or 0. */
static GLenum
select_unit(DsSlot slot, GLenum query, DsProc_ActiveTexture select)
{
  GLenum previous = slot >= DS_SLOT_TEXTURE && HAS(MULTITEXTURE) ? (GLenum)ds_get_int(query) : 0;
  if (previous)
    select(GL_TEXTURE0 + (slot - DS_SLOT_TEXTURE));
  return previous;
}

void
ds_attribute_current(DsSlot slot, GLfloat value[4])
{
  memcpy(value, (GLfloat[]){0, 0, 0, 1}, 4 * sizeof *value);
  if (slot == DS_SLOT_POSITION || !exists(slot) || (slot == DS_SLOT_GENERIC && HAS(COMPATIBILITY)))
    return;
  if (slot >= DS_SLOT_GENERIC) {
    GL.GetVertexAttribfv(slot - DS_SLOT_GENERIC, GL_CURRENT_VERTEX_ATTRIB, value);
    return;
  }
  GLenum previous = select_unit(slot, GL_ACTIVE_TEXTURE, GL.ActiveTexture);
  GL.GetFloatv(fixed_arrays[DS_MIN(slot, DS_SLOT_TEXTURE)].current, value);
  if (previous)
    GL.ActiveTexture(previous);
}

static int
vertex_size(const Attribute *attribute)
{
  switch (attribute->type) {
  case GL_BYTE:
  case GL_UNSIGNED_BYTE:
    return attribute->components;
  case GL_SHORT:
  case GL_UNSIGNED_SHORT:
  case GL_HALF_FLOAT:
  case GL_HALF_FLOAT_OES:
    return 2 * attribute->components;
  case GL_DOUBLE:
  case GL_INT64_ARB:
  case GL_UNSIGNED_INT64_ARB:
    return 8 * attribute->components;
  case GL_INT_2_10_10_10_REV:
  case GL_UNSIGNED_INT_2_10_10_10_REV:
  case GL_UNSIGNED_INT_10F_11F_11F_REV:
    return 4;
  default:
    return 4 * attribute->components;
  }
}

static void
set_layout(Attribute *attribute, GLint size, GLint stride, const void *pointer)
{
  attribute->bgra = size == GL_BGRA;
  attribute->components = attribute->bgra ? 4 : size;
  attribute->stride = stride ? stride : vertex_size(attribute);
  attribute->offset = (uintptr_t)pointer;
}

static void
query_fixed(Attribute *attribute)
{
  size_t row = DS_MIN(attribute->slot, DS_SLOT_TEXTURE);
  GLenum previous = select_unit(attribute->slot, GL_CLIENT_ACTIVE_TEXTURE, GL.ClientActiveTexture);
  void *pointer = NULL;

  attribute->enabled = GL.IsEnabled(fixed_arrays[row].array);
  if (attribute->enabled) {
    GL.GetPointerv(fixed_arrays[row].pointer, &pointer);
    attribute->type = ds_get_int(fixed_arrays[row].type);
    attribute->buffer = HAS(BUFFERS) ? (GLuint)ds_get_int(fixed_arrays[row].buffer) : 0;
    attribute->normalized = row >= DS_SLOT_NORMAL && row <= DS_SLOT_SECONDARY_COLOR &&
                            attribute->type != GL_FLOAT && attribute->type != GL_DOUBLE &&
                            attribute->type != GL_FIXED && attribute->type != GL_HALF_FLOAT;
    set_layout(attribute,
               fixed_arrays[row].size ? ds_get_int(fixed_arrays[row].size)
                                      : fixed_arrays[row].components,
               ds_get_int(fixed_arrays[row].stride), pointer);
  }
  if (previous)
    GL.ClientActiveTexture(previous);
}

GLint
ds_attribute_int(GLuint index, GLenum name)
{
  GLint value = 0;
  GL.GetVertexAttribiv(index, name, &value);
  return value;
}

static void
query_generic(Attribute *attribute)
{
  GLuint index = attribute->slot - DS_SLOT_GENERIC;
  void *pointer = NULL;
  attribute->enabled = ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
  if (!attribute->enabled)
    return;

  GL.GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
  attribute->type = ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_TYPE);
  attribute->normalized = ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED);
  attribute->integer = HAS(GL3) && ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER);
  attribute->divisor = HAS(DIVISOR) ? ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) : 0;
  attribute->buffer = (GLuint)ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
  set_layout(attribute, ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_SIZE),
             ds_attribute_int(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE), pointer);

  if (HAS(VERTEX_BINDINGS) && attribute->buffer) {
    GLuint binding = (GLuint)ds_attribute_int(index, GL_VERTEX_ATTRIB_BINDING);
    GLint offset = 0;
    GL.GetIntegeri_v(GL_VERTEX_BINDING_OFFSET, binding, &offset);
    GL.GetIntegeri_v(GL_VERTEX_BINDING_STRIDE, binding, &attribute->stride);
    attribute->offset = (uint64_t)(GLuint)offset +
                        (GLuint)ds_attribute_int(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
  }
}

/* In immediate mode, generic attribute 0 is the position. */
static const DsBuffer *
immediate_data(const Attributes *attributes, DsSlot slot)
{
  return &attributes->immediate[slot == DS_SLOT_GENERIC ? DS_SLOT_POSITION : slot];
}

static void
name_slot(char *name, size_t size, DsSlot slot)
{
  if (slot >= DS_SLOT_GENERIC)
    snprintf(name, size, "vertex.attrib[%u]", slot - DS_SLOT_GENERIC);
  else
    snprintf(name, size, slot >= DS_SLOT_TEXTURE ? "%s%u" : "%s",
             fixed_arrays[DS_MIN(slot, DS_SLOT_TEXTURE)].name, slot - DS_SLOT_TEXTURE);
}

static void
query(const Attributes *attributes, Attribute *attribute)
{
  if (attributes->immediate) {
    attribute->enabled = immediate_data(attributes, attribute->slot)->length > 0;
    attribute->type = GL_FLOAT;
    set_layout(attribute, attribute->slot == DS_SLOT_NORMAL ? 3 : 4, 4 * sizeof(GLfloat), NULL);
  } else if (attribute->slot >= DS_SLOT_GENERIC) {
    query_generic(attribute);
  } else {
    query_fixed(attribute);
  }
}

/* `name` may be NULL. One that is not `always` listed is left out while its array is off. */
static void
add(Attributes *attributes, DsSlot slot, const char *name, bool always)
{
  Attribute attribute = {.slot = slot};
  if (attributes->count == DS_N_SLOTS || slot >= DS_N_SLOTS || !exists(slot))
    return;
  query(attributes, &attribute);

  /* With fixed function, the position and generic attribute 0 stand in for each other. */
  DsSlot twin = slot == DS_SLOT_POSITION ? DS_SLOT_GENERIC : DS_SLOT_POSITION;
  if (!attribute.enabled && always && (slot == DS_SLOT_POSITION || slot == DS_SLOT_GENERIC) &&
      exists(twin)) {
    attribute.slot = twin;
    query(attributes, &attribute);
    attribute.slot = slot;
  }
  if (name)
    snprintf(attribute.name, sizeof attribute.name, "%s", name);
  else
    name_slot(attribute.name, sizeof attribute.name, slot);
  if (attribute.enabled || always)
    attributes->items[attributes->count++] = attribute;
}

static void
add_declared(Attributes *attributes, const DsVariable *variable)
{
  char name[DS_MAX_NAME + 16];
  for (DsSlot slot = 0; variable->location < 0 && slot < DS_SLOT_GENERIC; slot++) {
    name_slot(name, sizeof name, slot);
    if (strcmp(name, variable->name) == 0)
      add(attributes, slot, NULL, true);
  }
  int locations = variable->count * variable->type.columns;
  for (int i = 0; variable->location >= 0 && i < locations; i++) {
    snprintf(name, sizeof name, locations > 1 ? "%s[%d]" : "%s", variable->name, i);
    add(attributes, DS_SLOT_GENERIC + variable->location + i, name, true);
  }
}

static void
collect(Attributes *attributes, const DsPrograms *programs)
{
  const DsReflection *vertex = programs->stages[DS_STAGE_VERTEX];
  for (int i = 0; vertex && i < vertex->n_attributes; i++)
    add_declared(attributes, &vertex->attributes[i]);
  if (vertex || !HAS(FIXED_FUNCTION))
    return;

  for (DsSlot slot = 0; slot < DS_SLOT_GENERIC; slot++)
    add(attributes, slot, NULL,
        slot == DS_SLOT_POSITION || slot == DS_SLOT_COLOR ||
            (slot == DS_SLOT_NORMAL && GL.IsEnabled(GL_LIGHTING)));
  for (DsSlot slot = DS_SLOT_GENERIC + 1; programs->assembly[DS_STAGE_VERTEX] && slot < DS_N_SLOTS;
       slot++)
    add(attributes, slot, NULL, false);
}

/* Interleaved attributes overlap, and share one range. */
static void
find_ranges(Attributes *attributes, const DsDraws *draws)
{
  Attribute *items = attributes->items, *end = items + attributes->count;
  for (Attribute *a = items; a < end; a++) {
    int64_t first = draws->first_vertex, last = draws->last_vertex;
    if (a->divisor)
      ds_draws_instance_range(draws, a->divisor, &first, &last);
    a->base = a->start = a->end = a->offset;
    if (a->enabled && last >= first) {
      a->start += (uint64_t)first * (GLuint)a->stride;
      a->end += (uint64_t)last * (GLuint)a->stride + (GLuint)vertex_size(a);
    }
  }
  for (bool joined = true; joined;) {
    joined = false;
    for (Attribute *a = items; a < end; a++) {
      for (Attribute *b = items; b < a; b++) {
        if (a->buffer != b->buffer || a->start >= b->end || b->start >= a->end ||
            (a->start == b->start && a->end == b->end && a->base == b->base))
          continue;
        a->start = b->start = DS_MIN(a->start, b->start);
        a->end = b->end = DS_MAX(a->end, b->end);
        a->base = b->base = DS_MIN(a->base, b->base);
        joined = true;
      }
    }
  }
}

static DsRange
store_range(const Attributes *attributes, const Attribute *attribute, const DsDraws *draws)
{
  if (attributes->immediate)
    return ds_range_of_bytes(immediate_data(attributes, attribute->slot));
  if (draws->missing || (draws->index_range.missing && !attribute->buffer))
    return (DsRange){.missing = draws->missing ? draws->missing : draws->index_range.missing};
  DsRange range = ds_range_store_vertices(attribute->buffer, attribute->start,
                                          attribute->end - attribute->start);
  if (!attribute->buffer)
    range.offset = attribute->start - attribute->base;
  return range;
}

static void
write_attribute(DsSnapshot *snapshot, const Attribute *attribute, const DsRange *range)
{
  DsBuffer *out = &snapshot->state;
  GLfloat value[4];
  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "name", attribute->name);
  if (attribute->slot >= DS_SLOT_GENERIC)
    ds_tree_int(out, "location", attribute->slot - DS_SLOT_GENERIC);
  ds_tree_bool(out, "enabled", attribute->enabled);
  if (attribute->enabled) {
    ds_write_enum(out, "type", DS_GROUP_Any, (GLenum)attribute->type);
    ds_tree_int(out, "components", attribute->components);
    ds_tree_bool(out, "normalized", attribute->normalized);
    ds_tree_bool(out, "integer", attribute->integer);
    if (attribute->bgra)
      ds_tree_bool(out, "bgra", true);
    ds_tree_int(out, "stride", attribute->stride);
    ds_tree_int(out, "offset",
                (int64_t)(attribute->offset - (attribute->buffer ? 0 : attribute->base)));
    ds_tree_int(out, "divisor", attribute->divisor);
    ds_range_write(out, range);
    ds_snapshot_add_buffer(snapshot, range, "vertex", false);
  } else {
    ds_attribute_current(attribute->slot, value);
    ds_tree_array(out, "value", DS_SCALAR_F32, value, attribute->slot == DS_SLOT_NORMAL ? 3 : 4);
  }
  ds_tree_end(out, group);
}

void
ds_attributes_write(DsSnapshot *snapshot, const DsPrograms *programs, const DsDraws *draws,
                    const DsBuffer immediate[DS_N_SLOTS])
{
  static Attributes attributes;
  DsBuffer *out = &snapshot->state;
  DsRange ranges[DS_N_SLOTS] = {0};

  attributes.count = 0;
  attributes.immediate = immediate;
  if (snapshot->role < DS_ROLE_CALL_LIST)
    collect(&attributes, programs);
  find_ranges(&attributes, draws);

  DsShared group = ds_store_group(out, "vertex_input");
  ds_draws_write(snapshot, draws);
  if (HAS(VERTEX_ARRAYS) && !immediate)
    ds_store_write_object(out, "vertex_array", DS_OBJECT_VERTEX_ARRAY,
                          (GLuint)ds_get_int(GL_VERTEX_ARRAY_BINDING));

  DsShared list = ds_store_list(out, "attributes");
  for (size_t i = 0; i < attributes.count; i++) {
    const Attribute *attribute = &attributes.items[i], *same = attributes.items;
    while (same < attribute && (immediate || !same->enabled || same->buffer != attribute->buffer ||
                                same->start != attribute->start || same->end != attribute->end))
      same++;
    if (attribute->enabled)
      ranges[i] = same < attribute ? ranges[same - attributes.items]
                                   : store_range(&attributes, attribute, draws);
    write_attribute(snapshot, attribute, &ranges[i]);
  }
  ds_store_end(out, list);
  ds_store_end(out, group);
}
