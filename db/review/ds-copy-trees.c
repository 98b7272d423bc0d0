/* Copying trees with the blobs that they refer to, and leaving out what an extract withholds. */
#include "db/review/ds-copy.h"

#define REASON N_("It was left out when this capture was extracted")

/* The calls that carry withheld data. Of some, each argument is data; of the rest, only what was
 * passed by pointer. */
static const struct {
  DsWithhold withhold;
  gboolean every_argument;
  const char *pattern;
} call_rules[] = {
    {DS_WITHHOLD_SHADERS, FALSE,
     "ShaderSource|ShaderProgram|ProgramString|LoadProgram|NamedString|Binary|InfoLog|"
     "DebugMessage"},
    {DS_WITHHOLD_TEXTURES, FALSE,
     "Tex.*Image|ClearTex|Pixels|Bitmap|Color(Sub)?Table|Stipple|Convolution|PixelMap"},
    {DS_WITHHOLD_TEXTURES | DS_WITHHOLD_GEOMETRY, FALSE, "Buffer((Sub)?Data|Storage)"},
    {DS_WITHHOLD_GEOMETRY, FALSE, "^gl(Getn?)?Map[12dfix]|^glGet(Vertex|Current)|Path"},
    {DS_WITHHOLD_GEOMETRY, TRUE,
     "^gl((Vertex(Attribs?[IL]?|Stream)?|Normal(Stream)?|(Secondary)?Color|(Multi)?TexCoord|"
     "EvalCoord|Tangent|Binormal|RasterPos|WindowPos)P?[1-4]|(FogCoord|Rect|Index|Weight)u?["
     "bdfhisx]|"
     "ReplacementCode|ArrayElement|EdgeFlagv?$)"},
};

static gboolean
has_name(const DsNode *node, const char *name)
{
  return node->name_length == strlen(name) && memcmp(node->name, name, node->name_length) == 0;
}

static sqlite3_stmt *
find_blob(DsCopy *copy, const DsHash *hash)
{
  sqlite3_stmt *row = ds_sql_query(
      copy->from, "SELECT hash, encoding, size, data FROM blob WHERE hash = ?", SQL_HASH(hash));
  return ds_sql_next(copy->from, row) ? row : NULL;
}

/* A damaged blob must not spread: it would stand in for every later one with its hash. */
static GBytes *
decode_blob(DsCopy *copy, sqlite3_stmt *row, const DsHash *hash)
{
  GBytes *bytes = ds_blob_row_decode(row);

  if (!bytes) {
    g_autofree char *name = ds_hash_to_string(hash);
    g_autofree char *what = g_strdup_printf(_("Blob %s is damaged"), name);
    ds_sql_damaged(copy->from, what);
  }
  return bytes;
}

void
ds_copy_blob(DsCopy *copy, const DsHash *hash)
{
  if (g_hash_table_contains(copy->blobs, hash))
    return;
  g_hash_table_add(copy->blobs, g_memdup2(hash, sizeof *hash));
  if (ds_blob_is_sound(copy->to, hash))
    return;

  sqlite3_stmt *row = find_blob(copy, hash);
  g_autoptr(GBytes) bytes = row ? decode_blob(copy, row, hash) : NULL;
  if (!bytes)
    return;
  const void *data = sqlite3_column_blob(row, 3);
  ds_sql_run(copy->to, "INSERT OR REPLACE INTO blob VALUES (?, ?, ?, ?)", SQL_HASH(hash),
             SQL_INT(sqlite3_column_int(row, 1)), SQL_INT(g_bytes_get_size(bytes)),
             SQL_BLOB(data ? data : "", sqlite3_column_bytes(row, 3)));
}

static DsHash
store_tree(DsCopy *copy, const DsBuffer *tree)
{
  DsHash hash = ds_hash(tree->data, tree->length);
  DsBuffer payload = {0};
  DsBlob blob;

  ds_blob_write(&payload, &hash, tree->data, tree->length, true);
  if (!tree->failed && !payload.failed && ds_blob_parse(payload.data, payload.length, &blob))
    ds_sql_run(copy->to, "INSERT OR IGNORE INTO blob VALUES (?, ?, ?, ?)", SQL_HASH(&hash),
               SQL_INT(blob.encoding), SQL_INT(blob.size), SQL_BLOB(blob.data, blob.data_size));
  else
    ds_sql_check(copy->to, SQLITE_NOMEM);
  ds_buffer_clear(&payload);
  return hash;
}

typedef enum {
  ARGUMENTS_KEPT,
  ARGUMENTS_WITHOUT_POINTEES,
  ARGUMENTS_WITHHELD,
} Arguments;

typedef struct {
  DsZone zone;
  Arguments of_call; /* what becomes of the arguments of the call that this is in */
  Arguments here;    /* the same, once within them */
} Scope;

static Arguments
judge_call(DsCopy *copy, const DsNode *call)
{
  static GRegex *patterns[G_N_ELEMENTS(call_rules)];
  static gsize compiled;
  DsSqlValue name = ds_text_field(call, "call");
  Arguments verdict = ARGUMENTS_KEPT;

  if (g_once_init_enter(&compiled)) {
    for (gsize i = 0; i < G_N_ELEMENTS(call_rules); i++)
      patterns[i] = g_regex_new(call_rules[i].pattern, G_REGEX_RAW, 0, NULL);
    g_once_init_leave(&compiled, 1);
  }
  for (gsize i = 0; name.data && i < G_N_ELEMENTS(call_rules); i++)
    if (copy->withhold & call_rules[i].withhold &&
        g_regex_match_full(patterns[i], name.data, name.size, 0, 0, NULL, NULL))
      verdict = call_rules[i].every_argument ? ARGUMENTS_WITHHELD : ARGUMENTS_WITHOUT_POINTEES;
  return verdict;
}

/* Reports have topics that this file does not know, so any text that looks like code goes. */
static gboolean
may_be_source(const DsNode *node)
{
  return node->type == DS_NODE_STRING &&
         (memchr(node->data, '\n', node->size) || memchr(node->data, '{', node->size));
}

static gboolean
is_withheld(DsCopy *copy, const DsNode *node, Scope scope)
{
  const DsWithhold withhold = copy->withhold;

  if (node->type == DS_NODE_MISSING)
    return FALSE;
  if (scope.here != ARGUMENTS_KEPT)
    return scope.here == ARGUMENTS_WITHHELD || node->type == DS_NODE_STRING ||
           node->type == DS_NODE_ARRAY || node->type == DS_NODE_LIST ||
           node->type == DS_NODE_BLOB || node->type == DS_NODE_LINK;
  if (node->type == DS_NODE_BLOB)
    return withhold & DS_WITHHOLD_GEOMETRY ||
           (withhold & DS_WITHHOLD_TEXTURES &&
            (scope.zone == DS_ZONE_TEXTURES || scope.zone == DS_ZONE_REPORT)) ||
           (withhold & DS_WITHHOLD_SHADERS &&
            (scope.zone == DS_ZONE_SHADERS || scope.zone == DS_ZONE_REPORT));
  if (!(withhold & DS_WITHHOLD_SHADERS) ||
      (scope.zone != DS_ZONE_SHADERS && scope.zone != DS_ZONE_REPORT))
    return FALSE;
  return (has_name(node, "log") && node->size > 0) ||
         (scope.zone == DS_ZONE_REPORT ? may_be_source(node) : has_name(node, "source"));
}

static Scope
enter(Scope scope, const DsNode *node)
{
  if (scope.zone == DS_ZONE_STATE && (has_name(node, "shaders") || has_name(node, "program")))
    scope.zone = DS_ZONE_SHADERS;
  else if (scope.zone == DS_ZONE_STATE && (has_name(node, "textures") || has_name(node, "images")))
    scope.zone = DS_ZONE_TEXTURES;
  else if (has_name(node, "arguments"))
    scope.here = scope.of_call;
  return scope;
}

static void copy_nodes(DsCopy *copy, const void *data, gsize size, Scope scope, guint depth,
                       DsBuffer *out);

/* Returns the hash of what the link is to name. One that names nothing stays as it is. */
static DsHash
copy_link(DsCopy *copy, const DsHash *hash, Scope scope, guint depth)
{
  DsHash parts[] = {*hash, {{(guint8)scope.zone, (guint8)scope.of_call, (guint8)scope.here}}};
  DsHash key = ds_hash(parts, sizeof parts), result = *hash;
  const DsHash *known = g_hash_table_lookup(copy->links, &key);
  DsBuffer tree = {0};

  if (known)
    return *known;

  sqlite3_stmt *row = find_blob(copy, hash);
  g_autoptr(GBytes) bytes = row ? decode_blob(copy, row, hash) : NULL;
  if (bytes) {
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);

    copy_nodes(copy, data, size, scope, depth, &tree);
    if (size > 0 && (tree.failed || tree.length != size || memcmp(tree.data, data, size) != 0))
      result = store_tree(copy, &tree);
    else
      ds_copy_blob(copy, hash);
  }
  ds_buffer_clear(&tree);
  g_hash_table_insert(copy->links, g_memdup2(&key, sizeof key), g_memdup2(&result, sizeof result));
  return result;
}

static void
copy_branch(DsCopy *copy, const DsNode *node, Scope scope, guint depth, DsBuffer *out)
{
  g_autofree char *name = g_strndup(node->name, node->name_length);

  if (is_withheld(copy, node, scope)) {
    ds_tree_missing(out, name, REASON);
  } else if (node->type == DS_NODE_LINK) {
    DsHash hash = copy_link(copy, &node->hash, enter(scope, node), depth);
    ds_tree_link(out, name, &hash);
  } else {
    size_t mark = node->type == DS_NODE_GROUP ? ds_tree_group(out, name) : ds_tree_list(out, name);

    scope = enter(scope, node);
    if (scope.zone == DS_ZONE_CALLS && node->type == DS_NODE_GROUP && !scope.of_call)
      scope.of_call = judge_call(copy, node);
    copy_nodes(copy, node->data, node->size, scope, depth, out);
    ds_tree_end(out, mark);
  }
}

static void
copy_nodes(DsCopy *copy, const void *data, gsize size, Scope scope, guint depth, DsBuffer *out)
{
  DsTreeReader reader = ds_tree_reader(data, size);
  DsNode node;

  reader.failed = depth > 2 * DS_TREE_MAX_DEPTH;
  for (const guint8 *start = reader.at;
       !reader.failed && !copy->from->error && ds_tree_next(&reader, &node); start = reader.at) {
    if (node.type == DS_NODE_GROUP || node.type == DS_NODE_LIST || node.type == DS_NODE_LINK ||
        is_withheld(copy, &node, scope)) {
      copy_branch(copy, &node, scope, depth + 1, out);
      continue;
    }
    if (node.type == DS_NODE_BLOB)
      ds_copy_blob(copy, &node.hash);
    ds_buffer_append(out, start, (gsize)(reader.at - start));
  }
  if (reader.failed)
    ds_sql_damaged(copy->from, _("a record is malformed"));
}

void
ds_copy_tree(DsCopy *copy, DsZone zone, const void *data, gsize size, DsBuffer *out)
{
  copy_nodes(copy, data, size, (Scope){.zone = zone}, 0, out);
}

void
ds_copy_withheld_plane(const DsNode *plane, DsBuffer *out)
{
  size_t mark = ds_tree_group(out, NULL);
  DsNode missing;

  ds_buffer_append(out, plane->data, plane->size);
  if (!ds_node_find(plane, "missing", &missing))
    ds_tree_string(out, "missing", N_("it was left out when this capture was extracted"));
  ds_tree_end(out, mark);
}
