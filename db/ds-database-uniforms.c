/* Copies uniform values out of the state trees, for the `uniforms` view. Each distinct value is one
 * row, however many draws of the capture use it. */
#include "db/ds-database-private.h"

#include "db/ds-numbers.h"

/* Longer arrays, which are rare and large, are left to the state tree. */
#define MAX_NUMBERS 256

struct _DsUniformIndex {
  GHashTable *members; /* the hash of a block's name and a member → its id, as text */
  GHashTable *sets;    /* the hash of a linked set of uniforms → its ids, each with a comma */
};

DsUniformIndex *
ds_uniform_index_new(void)
{
  DsUniformIndex *index = g_new(DsUniformIndex, 1);
  *index = (DsUniformIndex){ds_hash_table_new(g_free), ds_hash_table_new(g_free)};
  return index;
}

void
ds_uniform_index_free(DsUniformIndex *index)
{
  g_hash_table_unref(index->members);
  g_hash_table_unref(index->sets);
  g_free(index);
}

static char *
format_value(const DsNode *member)
{
  DsNode value;
  if (!ds_node_find(member, "value", &value) || value.type != DS_NODE_ARRAY ||
      value.integer > MAX_NUMBERS)
    return NULL;

  GString *text = g_string_new("[");
  for (gint64 i = 0; i < value.integer; i++) {
    if (i > 0)
      g_string_append_c(text, ',');
    ds_numbers_append(text, ds_scalar_read(value.scalar, value.data, (gsize)i),
                      value.scalar == DS_SCALAR_F32);
  }
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}

static const char *
index_member(DsDatabase *self, DsUniformIndex *index, DsSqlValue block, const DsNode *member)
{
  DsHash parts[] = {ds_hash(block.data, (gsize)block.size), ds_hash(member->data, member->size)};
  DsHash key = ds_hash(parts, sizeof parts);

  char *id = g_hash_table_lookup(index->members, &key);
  if (!id) {
    g_autofree char *value = format_value(member);
    ds_sql_run(&self->sql, "INSERT INTO uniform VALUES (NULL, ?, ?, ?, ?)", block,
               ds_text_field(member, "name"), ds_text_field(member, "type"), SQL_TEXT(value));
    id = g_strdup_printf("%lld,", sqlite3_last_insert_rowid(self->sql.db));
    g_hash_table_insert(index->members, g_memdup2(&key, sizeof key), id);
  }
  return id;
}

static void
index_set(DsDatabase *self, DsUniformIndex *index, DsNode set, GString *ids)
{
  g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  DsNode link = set, members, member;
  gsize start = ids->len;

  const char *known =
      link.type == DS_NODE_LINK ? g_hash_table_lookup(index->sets, &link.hash) : NULL;
  if (known) {
    g_string_append(ids, known);
    return;
  }
  if (!ds_database_follow(self, &set, keep) ||
      !ds_database_find(self, &set, "members", &members, keep) || members.type != DS_NODE_LIST)
    return;

  DsSqlValue block = ds_text_field(&set, "block");
  DsTreeReader reader = ds_tree_reader(members.data, members.size);
  while (ds_tree_next(&reader, &member))
    if (ds_database_follow(self, &member, keep) && member.type == DS_NODE_GROUP)
      g_string_append(ids, index_member(self, index, block, &member));
  if (link.type == DS_NODE_LINK)
    g_hash_table_insert(index->sets, g_memdup2(&link.hash, sizeof link.hash),
                        g_strdup(ids->str + start));
}

char *
ds_database_index_uniforms(DsDatabase *self, DsUniformIndex *index, const DsNode *state)
{
  g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autoptr(GString) ids = g_string_new("[");
  DsNode tree = *state, sets, set;

  if (!ds_database_follow(self, &tree, keep) ||
      !ds_database_find(self, &tree, "constants", &sets, keep) || sets.type != DS_NODE_LIST)
    return NULL;
  DsTreeReader reader = ds_tree_reader(sets.data, sets.size);
  while (ds_tree_next(&reader, &set))
    index_set(self, index, set, ids);
  if (ids->len == 1)
    return NULL;
  ids->str[ids->len - 1] = ']';
  return g_string_free(g_steal_pointer(&ids), FALSE);
}
