/* Builds the tree of constants from the flat lists of the state. */
#include "config.h"

#include "model/ds-constants.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_NESTING 32

typedef struct {
  DsValue *state;
  GHashTable *previous; /* "block member" to the member's value in the previous state */
  GHashTable *parents;  /* a path to its struct or array, within the set being read */
  const char *only;     /* if set, members that this path cannot lead to are left out */
} Builder;

static void
clear_constant(gpointer data)
{
  DsConstant *self = data;
  g_free(self->name);
  g_free(self->path);
  g_free(self->type);
  g_free(self->block);
  g_free(self->missing);
  g_free(self->values);
  g_free(self->previous);
  g_ptr_array_unref(self->children);
}

DsConstant *
ds_constant_ref(DsConstant *self)
{
  return g_atomic_rc_box_acquire(self);
}

void
ds_constant_unref(DsConstant *self)
{
  g_atomic_rc_box_release_full(self, clear_constant);
}

/* The node's name is the end of `path` from `name_start`. Takes `path`. */
static DsConstant *
add_node(DsConstant *parent, DsConstantKind kind, char *path, gsize name_start, const char *type)
{
  DsConstant *node = g_atomic_rc_box_new(DsConstant);

  *node = (DsConstant){
      .kind = kind,
      .name = g_strdup(path + name_start),
      .path = path,
      .type = g_strdup(type),
      .block = parent ? g_strdup(parent->block) : NULL,
      .children = g_ptr_array_new_with_free_func((GDestroyNotify)ds_constant_unref),
      .location = DS_UNKNOWN,
      .offset = DS_UNKNOWN,
      .binding = DS_UNKNOWN,
      .size = DS_UNKNOWN,
      .unit = -1,
  };
  if (parent)
    g_ptr_array_add(parent->children, node);
  return node;
}

static gboolean
holds_any(const char *text, const char *const *words)
{
  for (; *words; words++)
    if (strcasestr(text, *words))
      return TRUE;
  return FALSE;
}

static gboolean
looks_like_color(const DsConstant *node)
{
  static const char *const hints[] = {"color",   "colour", "tint", "albedo", "diffuse", "specular",
                                      "ambient", "emiss",  "rgb",  "_col",   NULL};
  static const char *const others[] = {"dir",   "pos",   "coord",  "matrix",
                                       "param", "scale", "offset", NULL};
  const char *dot = strrchr(node->path, '.'), *name = dot ? dot + 1 : node->path;

  if (node->scalar != DS_SCALAR_F32 || node->columns != 1 || node->rows < 3)
    return FALSE;
  for (guint i = 0; i < node->rows; i++)
    if (!(node->values[i] >= 0 && node->values[i] <= 1000))
      return FALSE;
  return (holds_any(name, hints) || g_ascii_strcasecmp(name, "col") == 0) &&
         !holds_any(name, others);
}

/* One unit can hold a texture for each target, so the uniform's own entry is preferred. */
static guint64
find_texture(DsValue *list, const char *uniform, int unit)
{
  guint64 found = 0;

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    DsValue *entry = ds_value_get_child(list, i);
    if (ds_value_get_int(entry, "unit", -1) == unit &&
        (!found || ds_value_has_string(entry, "uniform", uniform)))
      found = (guint64)ds_value_get_int(entry, "texture", 0);
  }
  return found;
}

static double *
copy_numbers(DsValue *array, guint element, guint count)
{
  if (((guint64)element + 1) * count > ds_value_get_n_numbers(array))
    return NULL;
  double *numbers = g_new(double, count);
  for (guint i = 0; i < count; i++)
    numbers[i] = ds_value_get_number(array, element * count + i);
  return numbers;
}

static void
fill_leaf(Builder *builder, DsConstant *node, DsValue *member, DsValue *previous, guint element)
{
  DsValue *value = ds_value_lookup(member, "value");
  const gboolean image = ds_value_has_string(member, "base", "image");
  const gint64 columns = ds_value_get_int(member, "columns", 1),
               rows = ds_value_get_int(member, "rows", 1);

  node->columns = (guint)CLAMP(columns, 1, 4);
  node->rows = (guint)CLAMP(rows, 1, 4);
  node->scalar = ds_value_get_scalar(value);
  node->boolean = ds_value_has_string(member, "base", "bool");
  node->stages = ds_pipeline_get_entry_stages(member);
  node->flags = ds_value_get_boolean(member, "never_set", FALSE) ? DS_CONSTANT_NEVER_SET : 0;
  if (image || ds_value_has_string(member, "base", "sampler"))
    node->kind = DS_CONSTANT_SAMPLER;

  const guint count = node->columns * node->rows;
  node->values = copy_numbers(value, element, count);
  if (!node->values) {
    node->missing = g_strdup(ds_value_get_missing(value, NULL) ?: _("The value was not recorded"));
    return;
  }
  for (guint i = 0; i < count; i++)
    node->flags |= isnan(node->values[i])   ? DS_CONSTANT_NAN
                   : isinf(node->values[i]) ? DS_CONSTANT_INFINITE
                                            : 0;
  node->flags |= looks_like_color(node) ? DS_CONSTANT_COLOR : 0;

  node->previous = copy_numbers(previous, element, count);
  if (node->previous && memcmp(node->previous, node->values, count * sizeof(double)) == 0)
    g_clear_pointer(&node->previous, g_free);
  node->flags |= node->previous ? DS_CONSTANT_CHANGED : 0;

  if (node->kind == DS_CONSTANT_SAMPLER && node->values[0] >= 0 && node->values[0] <= G_MAXINT) {
    node->unit = (int)node->values[0];
    node->resource = find_texture(ds_value_lookup(builder->state, image ? "images" : "textures"),
                                  node->path, node->unit);
  }
}

/* Makes the structs and arrays that a member's name passes through, and returns the innermost. */
static DsConstant *
add_parents(Builder *builder, DsConstant *parent, const char *name, gsize *start)
{
  for (guint depth = 0; depth < MAX_NESTING && name[*start]; depth++) {
    gsize end = *start + 1 + strcspn(name + *start + 1, ".[");
    if (!name[end])
      break;

    char *path = g_strndup(name, end);
    DsConstant *node = g_hash_table_lookup(builder->parents, path);
    if (node) {
      g_free(path);
    } else {
      node = name[end] == '.' ? add_node(parent, DS_CONSTANT_STRUCT, path, *start, "struct")
                              : add_node(parent, DS_CONSTANT_ARRAY, path, *start, NULL);
      g_hash_table_insert(builder->parents, node->path, node);
    }
    parent = node;
    *start = end + (name[end] == '.');
  }
  return parent;
}

static char *
member_key(DsValue *set, DsValue *member)
{
  return g_strconcat(ds_value_get_string(set, "block") ?: "", " ",
                     ds_value_get_string(member, "name"), NULL);
}

static void
add_member(Builder *builder, DsConstant *owner, DsValue *set, DsValue *member)
{
  const char *name = ds_value_get_string(member, "name"),
             *type = ds_value_get_string(member, "type") ?: "?";
  if (!name ||
      (builder->only && !g_str_has_prefix(name, builder->only) &&
       !g_str_has_prefix(builder->only, name) && g_strcmp0(builder->only, owner->block) != 0))
    return;

  /* GL puts the block's name ahead of a member's if the block has an instance name. */
  gsize start = owner->block ? strcspn(owner->block, "[") : 0;
  start = start && strncmp(name, owner->block, start) == 0 && name[start] == '.' ? start + 1 : 0;
  DsConstant *parent = add_parents(builder, owner, name, &start);

  g_autofree char *key = member_key(set, member);
  DsValue *previous = g_hash_table_lookup(builder->previous, key);
  const gint64 recorded = MAX(ds_value_get_n_numbers(ds_value_lookup(member, "value")), 1);
  const gint64 count = ds_value_get_int(member, "count", 1);
  DsConstant *node;

  if (count > 1 && recorded > 1) {
    node = add_node(parent, DS_CONSTANT_ARRAY, g_strdup(name), start, NULL);
    for (guint i = 0; i < MIN(count, recorded); i++)
      fill_leaf(
          builder,
          add_node(node, DS_CONSTANT_VALUE, g_strdup_printf("%s[%u]", name, i), strlen(name), type),
          member, previous, i);
  } else {
    node = add_node(parent, DS_CONSTANT_VALUE, g_strdup(name), start, type);
    fill_leaf(builder, node, member, previous, 0);
  }
  node->location = ds_value_get_int(member, "location", DS_UNKNOWN);
  node->offset = ds_value_get_int(member, "offset", DS_UNKNOWN);
}

static int
compare_children(gconstpointer first, gconstpointer second)
{
  const DsConstant *a = *(DsConstant *const *)first, *b = *(DsConstant *const *)second;

  if (a->name[0] == '[')
    return strverscmp(a->name, b->name);
  if (a->kind == DS_CONSTANT_BLOCK || b->kind == DS_CONSTANT_BLOCK)
    return (a->kind == DS_CONSTANT_BLOCK) - (b->kind == DS_CONSTANT_BLOCK);
  return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Gives each parent what follows from its children. */
static void
finish(DsConstant *node)
{
  DsConstantFlags all = DS_CONSTANT_NEVER_SET, any = 0;
  guint stages = 0;

  if (node->children->len == 0)
    return;
  for (guint i = 0; i < node->children->len; i++) {
    DsConstant *child = node->children->pdata[i];
    finish(child);
    all &= child->flags;
    any |= child->flags & (DS_CONSTANT_NAN | DS_CONSTANT_INFINITE | DS_CONSTANT_CHANGED);
    stages |= child->stages;
  }
  g_ptr_array_sort(node->children, compare_children);

  const DsConstant *first = node->children->pdata[0];
  node->flags = all | any;
  node->stages = node->stages && node->stages != DS_ALL_STAGES ? node->stages : stages;
  if (node->offset < 0 && node->kind > DS_CONSTANT_BLOCK)
    node->offset = first->offset;
  if (!node->type) {
    int length = (int)strcspn(first->type, "[");
    node->type = g_strdup_printf("%.*s[%u]%s", length, first->type, node->children->len,
                                 first->type + length);
  }
}

static void
add_set(Builder *builder, DsConstant *root, DsValue *set)
{
  const char *block = ds_value_get_string(set, "block");
  DsValue *members = ds_value_lookup(set, "members");
  DsConstant *owner = root;

  if (block) {
    owner = add_node(root, DS_CONSTANT_BLOCK, g_strdup(block), 0, "block");
    owner->block = g_strdup(block);
    owner->stages = ds_pipeline_get_entry_stages(set);
    owner->binding = ds_value_get_int(set, "binding", DS_UNKNOWN);
    owner->offset = ds_value_get_int(set, "offset", DS_UNKNOWN);
    owner->size = ds_value_get_int(set, "size", DS_UNKNOWN);
    owner->resource = (guint64)ds_value_get_int(set, "buffer", 0);
  }
  if (!owner->missing)
    owner->missing =
        g_strdup(ds_value_get_missing(set, "members") ?: ds_value_get_missing(set, "data"));

  g_hash_table_remove_all(builder->parents);
  for (guint i = 0; i < ds_value_get_n_children(members); i++)
    add_member(builder, owner, set, ds_value_get_child(members, i));
}

static DsConstant *
build(DsValue *state, DsValue *previous, const char *only)
{
  g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) parents = g_hash_table_new(g_str_hash, g_str_equal);
  DsValue *sets = ds_value_lookup(previous, "constants");
  DsConstant *root = add_node(NULL, DS_CONSTANT_ROOT, g_strdup(""), 0, "");
  Builder builder = {state, earlier, parents, only};

  for (guint i = 0; i < ds_value_get_n_children(sets); i++) {
    DsValue *set = ds_value_get_child(sets, i), *members = ds_value_lookup(set, "members");
    for (guint j = 0; j < ds_value_get_n_children(members); j++) {
      DsValue *member = ds_value_get_child(members, j);
      g_hash_table_insert(earlier, member_key(set, member), ds_value_lookup(member, "value"));
    }
  }

  sets = ds_value_lookup(state, "constants");
  root->missing = g_strdup(ds_value_get_missing(state, "constants"));
  for (guint i = 0; i < ds_value_get_n_children(sets); i++)
    add_set(&builder, root, ds_value_get_child(sets, i));
  finish(root);
  return root;
}

DsConstant *
ds_constants_new(DsValue *state, DsValue *previous)
{
  return build(state, previous, NULL);
}

DsConstant *
ds_constants_read(DsCapture *capture, guint event, GError **error)
{
  g_autoptr(DsValue) state = ds_capture_read_state(capture, event, error);
  if (!state)
    return NULL;
  g_autoptr(DsValue) previous = ds_capture_read_previous_state(capture, event, NULL);
  return build(state, previous, NULL);
}

static DsConstant *
find_path(DsConstant *node, const char *path)
{
  if (node->kind != DS_CONSTANT_ROOT && g_str_equal(node->path, path))
    return node;
  if (node->kind > DS_CONSTANT_BLOCK && !g_str_has_prefix(path, node->path))
    return NULL;
  for (guint i = 0; i < node->children->len; i++) {
    DsConstant *found = find_path(node->children->pdata[i], path);
    if (found)
      return found;
  }
  return NULL;
}

/* The node of the longest start of `expression` that is a path, beyond its first `keep` bytes. */
static DsConstant *
find_longest(DsConstant *root, const char *expression, gsize keep)
{
  g_autofree char *path = g_strdup(expression);

  for (gsize end = strlen(path); end > keep; end--) {
    if (path[end] && path[end] != '.' && path[end] != '[')
      continue;
    path[end] = '\0';
    DsConstant *found = find_path(root, path);
    if (found)
      return found;
  }
  return NULL;
}

DsConstant *
ds_constant_lookup(DsConstant *root, const char *expression)
{
  g_autoptr(GString) text = g_string_new(expression);

  g_string_replace(text, " ", "", 0);
  DsConstant *found = find_longest(root, text->str, 0);
  const char *member = strchr(text->str, '.');

  for (guint i = 0; !found && member && i < root->children->len; i++) {
    DsConstant *block = root->children->pdata[i];
    if (block->kind == DS_CONSTANT_BLOCK) {
      int length = (int)strcspn(block->name, "[");
      g_autofree char *path = g_strdup_printf("%.*s%s", length, block->name, member);
      found = find_longest(block, path, (gsize)length);
    }
  }
  return found;
}

static gboolean
same_values(const DsConstant *a, const DsConstant *b)
{
  if (a->children->len != b->children->len || a->columns != b->columns || a->rows != b->rows ||
      a->resource != b->resource || !a->values != !b->values)
    return FALSE;
  for (guint i = 0; i < a->children->len; i++)
    if (!same_values(a->children->pdata[i], b->children->pdata[i]))
      return FALSE;
  return !a->values || memcmp(a->values, b->values, sizeof(double) * a->columns * a->rows) == 0;
}

static void
clear_use(gpointer use)
{
  ds_constant_unref(((DsConstantUse *)use)->constant);
}

GArray *
ds_constant_across_frame(DsCapture *capture, const char *path, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(DsConstantUse));
  DsConstant *last = NULL;

  g_array_set_clear_func(uses, clear_use);
  for (guint number = 1; number <= ds_capture_get_n_events(capture); number++) {
    const DsEventKind kind = ds_capture_get_event(capture, number)->kind;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (kind != DS_EVENT_DRAW && kind != DS_EVENT_DISPATCH)
      continue;

    g_autoptr(DsValue) state = ds_capture_read_state(capture, number, NULL);
    g_autoptr(DsConstant) root = build(state, NULL, path);
    DsConstant *found = find_path(root, path);
    if (!found)
      continue;

    /* An unchanged value shares its node, which matters for a large array. */
    gboolean same = last && same_values(last, found);
    last = same && last->flags == found->flags ? last : found;
    DsConstantUse use = {number, ds_constant_ref(last), uses->len > 0 && !same};
    g_array_append_val(uses, use);
  }
  return g_steal_pointer(&uses);
}
