/* All the nodes of a tree live in one arena, and a reference to any node keeps the whole tree. */
#include "config.h"

#include "model/ds-value.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-error.h"

/* Links can repeat a blob many times over, so a small file could otherwise fill the memory. */
#define MAX_TREE_BYTES ((gsize)512 << 20)
#define MAX_CHUNK ((gsize)64 << 10)
#define MAX_SHOWN 64

typedef struct {
  gatomicrefcount references;
  GPtrArray *chunks;
} Arena;

struct _DsValue {
  Arena *arena;
  const char *name;
  union {
    gint64 integer;
    double real;
  };
  union {
    DsValue *children;
    const char *text;
    const void *numbers;
    const DsHash *hash;
  };
  guint count;
  guint8 kind;
  guint8 scalar;
};

typedef struct {
  Arena *arena;
  guint8 *free;
  gsize n_free;
  gsize next_chunk;
  gsize total, limit;
  gboolean too_deep;
  DsValueResolver resolver;
  gpointer data;
} Parser;

G_DEFINE_BOXED_TYPE(DsValue, ds_value, ds_value_ref, ds_value_unref)

static gpointer
allocate(Parser *parser, gsize size)
{
  size = (size + 7) & ~(gsize)7;
  parser->total += size;
  if (size > parser->n_free) {
    gsize chunk_size = MAX(size, parser->next_chunk);
    guint8 *chunk = g_malloc(chunk_size);
    g_ptr_array_add(parser->arena->chunks, chunk);
    if (chunk_size == size)
      return chunk;
    parser->free = chunk;
    parser->n_free = chunk_size;
    parser->next_chunk = MIN(chunk_size * 2, MAX_CHUNK);
  }
  parser->free += size;
  parser->n_free -= size;
  return parser->free - size;
}

static gpointer
copy_bytes(Parser *parser, const void *data, gsize size)
{
  return size ? memcpy(allocate(parser, size), data, size) : NULL;
}

static const char *
copy_text(Parser *parser, const char *text, gsize length)
{
  g_autofree char *valid = NULL;

  if (length == 0)
    return "";
  if (!g_utf8_validate_len(text, length, NULL)) {
    text = valid = g_utf8_make_valid(text, (gssize)length);
    length = strlen(valid);
  }
  char *copy = allocate(parser, length + 1);
  memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

static gboolean fill(Parser *parser, DsValue *value, const DsNode *node, guint depth);

static gboolean
fill_children(Parser *parser, DsValue *value, const DsNode *node, guint depth)
{
  DsTreeReader reader = ds_tree_reader(node->data, node->size);
  DsNode child;
  gsize count = 0;

  while (ds_tree_next(&reader, &child))
    count++;
  if (reader.failed)
    return FALSE;
  if (count > parser->limit / sizeof(DsValue)) {
    parser->total = parser->limit + 1;
    return FALSE;
  }
  if (count == 0)
    return TRUE;

  value->children = allocate(parser, count * sizeof(DsValue));
  reader = ds_tree_reader(node->data, node->size);
  while (ds_tree_next(&reader, &child)) {
    DsValue *slot = &value->children[value->count++];
    *slot = (DsValue){.arena = parser->arena};
    slot->name = copy_text(parser, child.name, child.name_length);
    if (!fill(parser, slot, &child, depth + 1))
      return FALSE;
  }
  return TRUE;
}

static gboolean
follow_link(Parser *parser, DsValue *value, const DsHash *hash, guint depth)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = parser->resolver(hash, parser->data, &error);

  if (bytes) {
    DsTreeReader reader = ds_tree_reader(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    DsNode target;
    if (ds_tree_next(&reader, &target) && fill(parser, value, &target, depth + 1))
      return TRUE;
  }
  const char *reason = error              ? error->message
                       : parser->too_deep ? _("The stored value is nested too deeply")
                                          : _("The stored value is damaged");
  value->kind = DS_NODE_MISSING;
  value->count = 0;
  value->text = copy_text(parser, reason, strlen(reason));
  parser->too_deep = FALSE;
  return parser->total <= parser->limit;
}

/* The agent writes these in English, so that each reader of a session gets their own language. */
static gboolean
holds_agent_sentence(const char *name)
{
  static const char *const names[] = {"images_reason", "incomplete_reason", "missing",
                                      "note",          "unavailable",       NULL};
  return name && g_strv_contains(names, name);
}

static gboolean
fill(Parser *parser, DsValue *value, const DsNode *node, guint depth)
{
  parser->too_deep = depth > DS_TREE_MAX_DEPTH;
  if (parser->too_deep || parser->total > parser->limit)
    return FALSE;

  value->kind = (guint8)node->type;
  value->integer = node->integer;
  switch (node->type) {
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
    return fill_children(parser, value, node, depth);
  case DS_NODE_FLOAT:
  case DS_NODE_DOUBLE:
    value->real = node->real;
    break;
  case DS_NODE_STRING:
  case DS_NODE_ENUM:
  case DS_NODE_MISSING:
    value->text = copy_text(parser, (const char *)node->data, node->size);
    if (*value->text && (node->type == DS_NODE_MISSING || holds_agent_sentence(value->name)))
      value->text = _(value->text);
    break;
  case DS_NODE_ARRAY:
    value->scalar = (guint8)node->scalar;
    value->count = (guint)node->integer;
    value->numbers = copy_bytes(parser, node->data, node->size);
    break;
  case DS_NODE_LINK:
  case DS_NODE_BLOB:
    if (node->type == DS_NODE_LINK && parser->resolver)
      return follow_link(parser, value, &node->hash, depth);
    value->hash = copy_bytes(parser, &node->hash, sizeof node->hash);
    break;
  default:
    break;
  }
  return TRUE;
}

DsValue *
ds_value_parse(GBytes *bytes, DsValueResolver resolver, gpointer data, GError **error)
{
  return ds_value_parse_within(bytes, resolver, data, &(gint64){MAX_TREE_BYTES}, error);
}

DsValue *
ds_value_parse_within(GBytes *bytes, DsValueResolver resolver, gpointer data, gint64 *allowance,
                      GError **error)
{
  gsize size = 0;
  const void *encoded = g_bytes_get_data(bytes, &size);
  DsTreeReader reader = ds_tree_reader(encoded, size);
  DsNode node;
  Parser parser = {
      .arena = g_new(Arena, 1),
      .next_chunk = MIN(size * 5 + 2 * sizeof(DsValue), MAX_CHUNK),
      .limit = (gsize)CLAMP(*allowance, 0, (gint64)MAX_TREE_BYTES),
      .resolver = resolver,
      .data = data,
  };

  g_atomic_ref_count_init(&parser.arena->references);
  parser.arena->chunks = g_ptr_array_new_full(2, g_free);
  DsValue *root = allocate(&parser, sizeof *root);
  *root = (DsValue){.arena = parser.arena};

  if (ds_tree_next(&reader, &node)) {
    root->name = copy_text(&parser, node.name, node.name_length);
    if (fill(&parser, root, &node, 0)) {
      *allowance -= (gint64)parser.total;
      return root;
    }
  }
  ds_value_unref(root);
  if (parser.too_deep)
    g_set_error(error, DS_ERROR, DS_ERROR_DAMAGED,
                _("A record is nested over the limit of %d levels"), DS_TREE_MAX_DEPTH);
  else
    g_set_error_literal(error, DS_ERROR, DS_ERROR_DAMAGED,
                        parser.total > parser.limit ? _("A record is too large to read")
                                                    : _("A record is damaged"));
  return NULL;
}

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
  Arena *arena = self ? self->arena : NULL;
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

static DsValue *
find_child(DsValue *group, const char *name, gsize length)
{
  for (guint i = 0; group->kind == DS_NODE_GROUP && i < group->count; i++) {
    const char *other = group->children[i].name;
    if (other[0] == name[0] && strncmp(other, name, length) == 0 && other[length] == '\0')
      return &group->children[i];
  }
  return NULL;
}

/* Stops early at a missing node, leaving the rest of the path in `path`. */
static DsValue *
descend(DsValue *self, const char **path)
{
  while (self && self->kind != DS_NODE_MISSING && *path && **path) {
    gsize length = strcspn(*path, ".");
    self = find_child(self, *path, length);
    *path += length + ((*path)[length] == '.');
  }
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

void
ds_number_append(GString *text, double number, DsScalar scalar)
{
  static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.16g", "%.17g"};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite(number)) {
    g_string_append(text, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    return;
  }
  if (number == floor(number) && fabs(number) < (scalar < DS_SCALAR_F16 ? 1e20 : 1e9)) {
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.0f", number));
    return;
  }
  if (scalar == DS_SCALAR_F16) { /* five digits tell any two half floats apart */
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.5g", number));
    return;
  }
  gboolean single = scalar == DS_SCALAR_F32;
  for (guint i = single ? 0 : 4; i < G_N_ELEMENTS(formats); i++) {
    double read = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], number), NULL);
    if (single ? (float)read == (float)number : read == number)
      break;
  }
  g_string_append(text, digits);
}

char *
ds_number_to_string(double number, DsScalar scalar)
{
  GString *text = g_string_new(NULL);
  ds_number_append(text, number, scalar);
  return g_string_free(text, FALSE);
}

static void
append_line(GString *text, const char *line)
{
  for (; *line; line++) {
    if (*line == '\n')
      g_string_append(text, "\\n");
    else
      g_string_append_c(text, g_ascii_iscntrl(*line) ? ' ' : *line);
  }
}

static void append_value(GString *text, DsValue *self, gboolean nested);

static void
append_items(GString *text, DsValue *self)
{
  g_string_append_c(text, self->kind == DS_NODE_GROUP ? '{' : '[');
  for (guint i = 0; i < MIN(self->count, MAX_SHOWN); i++) {
    g_string_append(text, i ? ", " : "");
    if (self->kind == DS_NODE_GROUP) {
      append_line(text, self->children[i].name);
      g_string_append(text, " = ");
    }
    if (self->kind == DS_NODE_ARRAY)
      ds_number_append(text, ds_value_get_number(self, i), self->scalar);
    else
      append_value(text, &self->children[i], TRUE);
  }
  g_string_append(text, self->count > MAX_SHOWN ? ", …" : "");
  g_string_append_c(text, self->kind == DS_NODE_GROUP ? '}' : ']');
}

static void
append_value(GString *text, DsValue *self, gboolean nested)
{
  switch (self->kind) {
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
  case DS_NODE_ARRAY:
    append_items(text, self);
    break;
  case DS_NODE_BOOL:
    g_string_append(text, self->integer ? "true" : "false");
    break;
  case DS_NODE_FLOAT:
  case DS_NODE_DOUBLE:
    ds_number_append(text, self->real, ds_value_get_scalar(self));
    break;
  case DS_NODE_STRING:
    g_string_append(text, nested ? "\"" : "");
    append_line(text, self->text);
    g_string_append(text, nested ? "\"" : "");
    break;
  case DS_NODE_ENUM:
  case DS_NODE_POINTER:
    if (self->kind == DS_NODE_ENUM && *self->text)
      append_line(text, self->text);
    else
      g_string_append_printf(text, "%#" G_GINT64_MODIFIER "x", (guint64)self->integer);
    break;
  case DS_NODE_BLOB: {
    g_autofree char *size = g_format_size((guint64)self->integer);
    g_string_append(text, size);
    break;
  }
  case DS_NODE_LINK:
    g_string_append(text, "…");
    break;
  case DS_NODE_RESOURCE:
    g_string_append_printf(text, "#%" G_GINT64_FORMAT, self->integer);
    break;
  case DS_NODE_MISSING:
    g_string_append(text, _("Missing: "));
    append_line(text, self->text);
    break;
  default:
    g_string_append_printf(text, "%" G_GINT64_FORMAT, self->integer);
  }
}

char *
ds_value_to_string(DsValue *self)
{
  GString *text = g_string_new(NULL);
  if (self)
    append_value(text, self, FALSE);
  return g_string_free(text, FALSE);
}
