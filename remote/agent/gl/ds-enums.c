#include "remote/agent/gl/ds-enums.h"

#include <stdio.h>
#include <stdlib.h>

static int
compare_enums(const void *left, const void *right)
{
  const DsEnumName *a = left, *b = right;
  if (a->group != b->group)
    return a->group < b->group ? -1 : 1;
  return a->value < b->value ? -1 : a->value > b->value;
}

static const char *
find(DsEnumGroup group, GLenum value)
{
  DsEnumName key = {.group = group, .value = value};
  const DsEnumName *found =
      bsearch(&key, ds_enum_names, ds_n_enum_names, sizeof key, compare_enums);
  return found ? found->name : NULL;
}

const char *
ds_enum_name(DsEnumGroup group, GLenum value)
{
  const char *name = find(group, value);
  /* Zero has many names, and these groups list more than one. */
  if (value == 0 && (group == DS_GROUP_BlendingFactor || group == DS_GROUP_StencilOp))
    return "GL_ZERO";
  if (!name)
    name = value == GL_NONE ? "GL_NONE" : find(DS_GROUP_Any, value);
  return name;
}

void
ds_write_enum(DsBuffer *out, const char *name, DsEnumGroup group, GLenum value)
{
  char number[16];
  const char *label = ds_enum_name(group, value);
  if (!label)
    snprintf(number, sizeof number, value < 10 ? "%u" : "0x%04x", value);
  ds_tree_enum(out, name, value, label ? label : number);
}

void
ds_write_bits(DsBuffer *out, const char *name, DsEnumGroup group, GLbitfield value)
{
  char text[1024] = "0";
  size_t length = 0;
  GLbitfield unnamed = value;
  const char *whole = group == DS_GROUP_Any ? NULL : find(group, value);

  for (GLbitfield bit = 1; bit && !whole && group != DS_GROUP_Any; bit <<= 1) {
    const char *label = value & bit ? find(group, bit) : NULL;
    if (label && length < sizeof text - 128) {
      length +=
          (size_t)snprintf(text + length, sizeof text - length, "%s%s", length ? " | " : "", label);
      unnamed &= ~bit;
    }
  }
  if (unnamed)
    snprintf(text + length, sizeof text - length, "%s0x%x", length ? " | " : "", unnamed);
  ds_tree_enum(out, name, value, whole ? whole : text);
}
