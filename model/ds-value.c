#include "model/ds-value-private.h"

G_DEFINE_BOXED_TYPE(DsValue, ds_value, ds_value_ref, ds_value_unref)

DsValue *
ds_value_ref(DsValue *self)
{
  if (self)
    g_atomic_ref_count_inc(&self->arena->references);
  return self;
}

void
ds_value_unref(DsValue *self)
{
  DsArena *arena = self ? self->arena : NULL;
  if (arena && g_atomic_ref_count_dec(&arena->references)) {
    g_ptr_array_unref(arena->chunks);
    g_free(arena);
  }
}

DsNodeType
ds_value_get_kind(DsValue *self)
{
  return self ? self->kind : DS_NODE_MISSING;
}

const char *
ds_value_get_name(DsValue *self)
{
  return self ? self->name : NULL;
}

guint
ds_value_get_n_children(DsValue *self)
{
  DsNodeType kind = ds_value_get_kind(self);
  return kind == DS_NODE_GROUP || kind == DS_NODE_LIST ? self->count : 0;
}

DsValue *
ds_value_get_child(DsValue *self, guint index)
{
  return index < ds_value_get_n_children(self) ? &self->children[index] : NULL;
}

/* The child that the first name of `path` stands for. Moves `path` past that name. */
static DsValue *
find_child(DsValue *group, const char **path)
{
  const guint count = group->kind == DS_NODE_GROUP ? group->count : 0;
  const char first = **path;

  for (guint i = 0; i < count; i++) {
    const char *name = group->children[i].name, *at = *path;

    if (*name != first)
      continue;
    for (; *name && *name == *at && *at != '.'; at++)
      name++;
    if (!*name && (!*at || *at == '.')) {
      *path = at + (*at == '.');
      return &group->children[i];
    }
  }
  return NULL;
}

/* Stops early at a missing node, leaving the rest of the path in `path`. */
static DsValue *
descend(DsValue *self, const char **path)
{
  while (self && self->kind != DS_NODE_MISSING && *path && **path)
    self = find_child(self, path);
  return self;
}

DsValue *
ds_value_lookup(DsValue *self, const char *path)
{
  self = descend(self, &path);
  return path && *path ? NULL : self;
}

static gboolean
is_integral(DsValue *self)
{
  DsNodeType kind = ds_value_get_kind(self);
  return kind == DS_NODE_INT || kind == DS_NODE_BOOL || kind == DS_NODE_ENUM ||
         kind == DS_NODE_POINTER || kind == DS_NODE_RESOURCE;
}

static gboolean
is_real(DsValue *self)
{
  DsNodeType kind = ds_value_get_kind(self);
  return kind == DS_NODE_FLOAT || kind == DS_NODE_DOUBLE;
}

gboolean
ds_value_get_boolean(DsValue *self, const char *path, gboolean fallback)
{
  self = ds_value_lookup(self, path);
  return is_integral(self) ? self->integer != 0 : fallback;
}

gint64
ds_value_get_int(DsValue *self, const char *path, gint64 fallback)
{
  self = ds_value_lookup(self, path);
  return is_integral(self) || ds_value_get_kind(self) == DS_NODE_BLOB ? self->integer : fallback;
}

double
ds_value_get_double(DsValue *self, const char *path, double fallback)
{
  self = ds_value_lookup(self, path);
  if (is_real(self))
    return self->real;
  return is_integral(self) ? (double)self->integer : fallback;
}

const char *
ds_value_get_string(DsValue *self, const char *path)
{
  self = ds_value_lookup(self, path);
  DsNodeType kind = ds_value_get_kind(self);
  return kind == DS_NODE_STRING || kind == DS_NODE_ENUM ? self->text : NULL;
}

gboolean
ds_value_has_string(DsValue *self, const char *path, const char *text)
{
  const char *found = ds_value_get_string(self, path);
  return found && g_str_equal(found, text);
}

const char *
ds_value_get_missing(DsValue *self, const char *path)
{
  self = descend(self, &path);
  return self && self->kind == DS_NODE_MISSING ? self->text : NULL;
}

const DsHash *
ds_value_get_hash(DsValue *self, const char *path)
{
  self = ds_value_lookup(self, path);
  DsNodeType kind = ds_value_get_kind(self);
  return kind == DS_NODE_BLOB || kind == DS_NODE_LINK ? self->hash : NULL;
}

guint
ds_value_get_n_numbers(DsValue *self)
{
  if (ds_value_get_kind(self) == DS_NODE_ARRAY)
    return self->count;
  return is_integral(self) || is_real(self);
}

double
ds_value_get_number(DsValue *self, guint index)
{
  if (index >= ds_value_get_n_numbers(self))
    return 0;
  if (self->kind == DS_NODE_ARRAY)
    return ds_scalar_read(self->scalar, self->numbers, index);
  return ds_value_get_double(self, NULL, 0);
}

DsScalar
ds_value_get_scalar(DsValue *self)
{
  switch (ds_value_get_kind(self)) {
  case DS_NODE_ARRAY:
    return self->scalar;
  case DS_NODE_FLOAT:
    return DS_SCALAR_F32;
  case DS_NODE_DOUBLE:
    return DS_SCALAR_F64;
  default:
    return DS_SCALAR_I64;
  }
}

static gsize
array_size(DsValue *self)
{
  return self->count * ds_scalar_size(self->scalar);
}

gboolean
ds_value_equal(DsValue *a, DsValue *b)
{
  if (a == b)
    return TRUE;
  if (!a || !b || a->kind != b->kind || a->count != b->count)
    return FALSE;

  switch (a->kind) {
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
    for (guint i = 0; i < a->count; i++)
      if (!g_str_equal(a->children[i].name, b->children[i].name) ||
          !ds_value_equal(&a->children[i], &b->children[i]))
        return FALSE;
    return TRUE;
  case DS_NODE_STRING:
  case DS_NODE_MISSING:
    return g_str_equal(a->text, b->text);
  case DS_NODE_ARRAY:
    return a->scalar == b->scalar &&
           (a->count == 0 || memcmp(a->numbers, b->numbers, array_size(a)) == 0);
  case DS_NODE_BLOB:
  case DS_NODE_LINK:
    return memcmp(a->hash, b->hash, sizeof *a->hash) == 0;
  default:
    return a->integer == b->integer; /* the bits of a real too, so that a NaN equals itself */
  }
}

static guint64
mix(guint64 hash, guint64 word)
{
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

static guint64
mix_bytes(guint64 hash, const void *data, gsize size)
{
  DsHash digest = ds_hash(data, size);
  guint64 word;
  memcpy(&word, digest.bytes, sizeof word);
  return mix(hash, word);
}

guint64
ds_value_digest(DsValue *self)
{
  guint64 hash = mix(1, ds_value_get_kind(self));

  switch (self ? self->kind : 0) {
  case 0:
    return 0;
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
    for (guint i = 0; i < self->count; i++)
      hash =
          mix(mix(hash, g_str_hash(self->children[i].name)), ds_value_digest(&self->children[i]));
    return hash;
  case DS_NODE_STRING:
  case DS_NODE_MISSING:
    return mix_bytes(hash, self->text, strlen(self->text));
  case DS_NODE_ARRAY:
    return mix_bytes(mix(hash, self->scalar), self->numbers, array_size(self));
  case DS_NODE_BLOB:
  case DS_NODE_LINK:
    return mix_bytes(hash, self->hash, sizeof *self->hash);
  default:
    return mix(hash, (guint64)self->integer);
  }
}
