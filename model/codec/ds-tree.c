#include "model/codec/ds-tree.h"

#include <string.h>

size_t
ds_scalar_size(DsScalar scalar)
{
  static const uint8_t sizes[DS_N_SCALARS] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return (unsigned)scalar < DS_N_SCALARS ? sizes[scalar] : 0;
}

static float
half_to_float(uint16_t half)
{
  uint32_t bits = (uint32_t)(half & 0x7fff) << 13;
  float value;
  if ((half & 0x7c00) == 0x7c00)
    bits |= 0x7f800000;
  memcpy(&value, &bits, sizeof value);
  value *= 0x1p112f; /* moves the exponent's bias from 15 to 127, subnormals included */
  return half & 0x8000 ? -value : value;
}

double
ds_scalar_read(DsScalar scalar, const void *data, size_t index)
{
#define READ(type, convert)                                                                        \
  {                                                                                                \
    type value;                                                                                    \
    memcpy(&value, (const uint8_t *)data + index * sizeof value, sizeof value);                    \
    return convert(value);                                                                         \
  }
  switch (scalar) {
  case DS_SCALAR_U8:
    READ(uint8_t, (double));
  case DS_SCALAR_I8:
    READ(int8_t, (double));
  case DS_SCALAR_U16:
    READ(uint16_t, (double));
  case DS_SCALAR_I16:
    READ(int16_t, (double));
  case DS_SCALAR_U32:
    READ(uint32_t, (double));
  case DS_SCALAR_I32:
    READ(int32_t, (double));
  case DS_SCALAR_U64:
    READ(uint64_t, (double));
  case DS_SCALAR_I64:
    READ(int64_t, (double));
  case DS_SCALAR_F16:
    READ(uint16_t, half_to_float);
  case DS_SCALAR_F32:
    READ(float, (double));
  case DS_SCALAR_F64:
    READ(double, (double));
  default:
    return 0;
  }
#undef READ
}

static void
put_varint(DsBuffer *out, uint64_t value)
{
  uint8_t bytes[10];
  size_t count = 0;
  for (; value >= 0x80; value >>= 7)
    bytes[count++] = (uint8_t)(value | 0x80);
  bytes[count++] = (uint8_t)value;
  ds_buffer_append(out, bytes, count);
}

static void
put_signed(DsBuffer *out, int64_t value)
{
  put_varint(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

static void
put_text(DsBuffer *out, const char *text, size_t length)
{
  put_varint(out, length);
  ds_buffer_append(out, text, length);
}

static void
put_string(DsBuffer *out, const char *text)
{
  put_text(out, text, text ? strlen(text) : 0);
}

static void
put_head(DsBuffer *out, DsNodeType type, const char *name)
{
  put_varint(out, type);
  put_string(out, name);
}

static size_t
open_container(DsBuffer *out, DsNodeType type, const char *name)
{
  put_head(out, type, name);
  ds_buffer_grow(out, sizeof(uint32_t));
  return out->length;
}

size_t
ds_tree_group(DsBuffer *out, const char *name)
{
  return open_container(out, DS_NODE_GROUP, name);
}

size_t
ds_tree_list(DsBuffer *out, const char *name)
{
  return open_container(out, DS_NODE_LIST, name);
}

void
ds_tree_end(DsBuffer *out, size_t mark)
{
  if (out->failed)
    return;
  uint32_t size = (uint32_t)(out->length - mark);
  memcpy(out->data + mark - sizeof size, &size, sizeof size);
}

void
ds_tree_bool(DsBuffer *out, const char *name, bool value)
{
  put_head(out, DS_NODE_BOOL, name);
  put_varint(out, value);
}

void
ds_tree_int(DsBuffer *out, const char *name, int64_t value)
{
  put_head(out, DS_NODE_INT, name);
  put_signed(out, value);
}

void
ds_tree_float(DsBuffer *out, const char *name, float value)
{
  put_head(out, DS_NODE_FLOAT, name);
  ds_buffer_append(out, &value, sizeof value);
}

void
ds_tree_double(DsBuffer *out, const char *name, double value)
{
  put_head(out, DS_NODE_DOUBLE, name);
  ds_buffer_append(out, &value, sizeof value);
}

void
ds_tree_string(DsBuffer *out, const char *name, const char *text)
{
  put_head(out, DS_NODE_STRING, name);
  put_string(out, text);
}

void
ds_tree_text(DsBuffer *out, const char *name, const char *text, size_t length)
{
  put_head(out, DS_NODE_STRING, name);
  put_text(out, text, length);
}

void
ds_tree_enum(DsBuffer *out, const char *name, int64_t value, const char *label)
{
  put_head(out, DS_NODE_ENUM, name);
  put_signed(out, value);
  put_string(out, label);
}

void
ds_tree_pointer(DsBuffer *out, const char *name, uint64_t address)
{
  put_head(out, DS_NODE_POINTER, name);
  put_varint(out, address);
}

void
ds_tree_array(DsBuffer *out, const char *name, DsScalar scalar, const void *data, size_t count)
{
  put_head(out, DS_NODE_ARRAY, name);
  put_varint(out, scalar);
  put_varint(out, count);
  ds_buffer_append(out, data, count * ds_scalar_size(scalar));
}

void
ds_tree_blob(DsBuffer *out, const char *name, const DsHash *hash, size_t size)
{
  put_head(out, DS_NODE_BLOB, name);
  ds_buffer_append(out, hash, sizeof *hash);
  put_varint(out, size);
}

void
ds_tree_link(DsBuffer *out, const char *name, const DsHash *hash)
{
  put_head(out, DS_NODE_LINK, name);
  ds_buffer_append(out, hash, sizeof *hash);
}

void
ds_tree_resource(DsBuffer *out, const char *name, uint64_t serial)
{
  put_head(out, DS_NODE_RESOURCE, name);
  put_varint(out, serial);
}

void
ds_tree_missing(DsBuffer *out, const char *name, const char *reason)
{
  put_head(out, DS_NODE_MISSING, name);
  put_string(out, reason);
}

DsTreeReader
ds_tree_reader(const void *data, size_t size)
{
  const uint8_t *bytes = data;
  return (DsTreeReader){.at = bytes, .end = size ? bytes + size : bytes};
}

static const uint8_t *
take(DsTreeReader *reader, uint64_t size)
{
  if (reader->failed || size > (uint64_t)(reader->end - reader->at)) {
    reader->failed = true;
    return NULL;
  }
  reader->at += size;
  return reader->at - size;
}

static void
take_into(DsTreeReader *reader, void *out, size_t size)
{
  const uint8_t *bytes = take(reader, size);
  if (bytes)
    memcpy(out, bytes, size);
}

static uint64_t
take_varint(DsTreeReader *reader)
{
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint8_t *byte = take(reader, 1);
    if (!byte)
      return 0;
    value |= (uint64_t)(*byte & 0x7f) << shift;
    if (*byte < 0x80)
      return value;
  }
  reader->failed = true;
  return 0;
}

static int64_t
take_signed(DsTreeReader *reader)
{
  uint64_t value = take_varint(reader);
  return (int64_t)(value & 1 ? ~(value >> 1) : value >> 1);
}

static void
take_data(DsTreeReader *reader, DsNode *node, uint64_t size)
{
  node->data = take(reader, size);
  node->size = node->data ? (size_t)size : 0;
}

static void
take_array(DsTreeReader *reader, DsNode *node)
{
  uint64_t scalar = take_varint(reader);
  uint64_t count = take_varint(reader);
  if (scalar >= DS_N_SCALARS || count > UINT32_MAX) {
    reader->failed = true;
    return;
  }
  node->scalar = (DsScalar)scalar;
  node->integer = (int64_t)count;
  take_data(reader, node, count * ds_scalar_size(node->scalar));
}

bool
ds_tree_next(DsTreeReader *reader, DsNode *node)
{
  uint32_t size = 0;
  float single = 0;

  *node = (DsNode){0};
  if (reader->failed || reader->at == reader->end)
    return false;

  uint64_t type = take_varint(reader);
  uint64_t name_length = take_varint(reader);
  node->name = (const char *)take(reader, name_length);
  node->name_length = (size_t)name_length;
  node->type = (DsNodeType)type;

  switch (type) {
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
    take_into(reader, &size, sizeof size);
    take_data(reader, node, size);
    break;
  case DS_NODE_BOOL:
  case DS_NODE_POINTER:
  case DS_NODE_RESOURCE:
    node->integer = (int64_t)take_varint(reader);
    break;
  case DS_NODE_INT:
    node->integer = take_signed(reader);
    break;
  case DS_NODE_FLOAT:
    take_into(reader, &single, sizeof single);
    node->real = single;
    break;
  case DS_NODE_DOUBLE:
    take_into(reader, &node->real, sizeof node->real);
    break;
  case DS_NODE_ENUM:
    node->integer = take_signed(reader);
    take_data(reader, node, take_varint(reader));
    break;
  case DS_NODE_STRING:
  case DS_NODE_MISSING:
    take_data(reader, node, take_varint(reader));
    break;
  case DS_NODE_ARRAY:
    take_array(reader, node);
    break;
  case DS_NODE_BLOB:
    take_into(reader, &node->hash, sizeof node->hash);
    node->integer = (int64_t)take_varint(reader);
    break;
  case DS_NODE_LINK:
    take_into(reader, &node->hash, sizeof node->hash);
    break;
  default:
    reader->failed = true;
  }
  return !reader->failed;
}

static bool
equals(const void *data, size_t size, const char *text)
{
  return size == strlen(text) && (size == 0 || memcmp(data, text, size) == 0);
}

bool
ds_node_find(const DsNode *group, const char *name, DsNode *child)
{
  if (group->type != DS_NODE_GROUP)
    return false;
  DsTreeReader reader = ds_tree_reader(group->data, group->size);
  while (ds_tree_next(&reader, child))
    if (equals(child->name, child->name_length, name))
      return true;
  return false;
}

int64_t
ds_node_get_int(const DsNode *group, const char *name, int64_t fallback)
{
  DsNode child;
  if (!ds_node_find(group, name, &child))
    return fallback;
  bool integral = child.type == DS_NODE_INT || child.type == DS_NODE_BOOL ||
                  child.type == DS_NODE_ENUM || child.type == DS_NODE_RESOURCE;
  return integral ? child.integer : fallback;
}

bool
ds_node_has_string(const DsNode *group, const char *name, const char *text)
{
  DsNode child;
  return ds_node_find(group, name, &child) && child.type == DS_NODE_STRING &&
         equals(child.data, child.size, text);
}
