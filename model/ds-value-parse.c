/* Decodes untrusted bytes into a DsValue. Loading a capture spends most of its time here. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "model/ds-value-private.h"

/* Links can repeat a blob many times over, so a small file could otherwise fill the memory. */
#define MAX_TREE_BYTES ((gsize)512 << 20)
#define MAX_CHUNK ((gsize)64 << 10)
/* Children have to be counted before they are filled. This many are kept, and not decoded twice. */
#define KEPT_CHILDREN 24

typedef struct {
  DsArena *arena;
  guint8 *free;
  gsize n_free;
  gsize next_chunk;
  gsize total, limit;
  gboolean too_deep;
  DsValueResolver resolver;
  gpointer data;
} Parser;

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
  if (length == 0)
    return "";

  char *copy = allocate(parser, length + 1);
  gboolean ascii = TRUE;
  for (gsize i = 0; i < length; i++) {
    copy[i] = text[i];
    ascii &= (gint8)text[i] > 0;
  }
  copy[length] = '\0';
  if (ascii || g_utf8_validate_len(text, length, NULL))
    return copy;

  g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
  return copy_bytes(parser, valid, strlen(valid) + 1);
}

static gboolean fill(Parser *parser, DsValue *value, const DsNode *node, guint depth);

static gboolean
fill_children(Parser *parser, DsValue *value, const DsNode *node, guint depth)
{
  DsTreeReader reader = ds_tree_reader(node->data, node->size);
  DsNode kept[KEPT_CHILDREN], other;
  gsize count = 0;

  while (count < KEPT_CHILDREN && ds_tree_next(&reader, &kept[count]))
    count++;
  DsTreeReader rest = reader;
  while (count >= KEPT_CHILDREN && ds_tree_next(&reader, &other))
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
  for (gsize i = 0; i < count; i++) {
    const DsNode *child = i < KEPT_CHILDREN ? &kept[i] : &other;
    DsValue *slot = &value->children[value->count++];

    if (child == &other)
      ds_tree_next(&rest, &other);
    *slot = (DsValue){.arena = parser->arena};
    slot->name = copy_text(parser, child->name, child->name_length);
    if (!fill(parser, slot, child, depth + 1))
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
  static const char *const names[] = {"images_reason", "incomplete_reason", "missing", "note",
                                      "unavailable"};

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (names[i][0] == name[0] && g_str_equal(names[i], name))
      return TRUE;
  return FALSE;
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
      .arena = g_new(DsArena, 1),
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
