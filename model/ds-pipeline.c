#include "config.h"

#include "model/ds-pipeline.h"

#include <glib/gi18n-lib.h>

#define BIT(stage) (1U << (stage))

static const struct {
  const char *id;
  const char *title;
} stages[DS_N_STAGES] = {
    {"vertex_input", N_("Vertex Input")},
    {"vertex", N_("Vertex")},
    {"tess_control", N_("Tessellation Control")},
    {"tess_evaluation", N_("Tessellation Evaluation")},
    {"geometry", N_("Geometry")},
    {"stream_output", N_("Stream Output")},
    {"rasterizer", N_("Rasterizer")},
    {"fragment", N_("Fragment")},
    {"raster_operations", N_("Raster Operations")},
    {"compute", N_("Compute")},
};

const char *
ds_stage_get_id(DsStage stage)
{
  return stage < DS_N_STAGES ? stages[stage].id : "";
}

const char *
ds_stage_get_title(DsStage stage)
{
  return stage < DS_N_STAGES ? _(stages[stage].title) : "";
}

DsStage
ds_stage_from_id(const char *id)
{
  DsStage stage = 0;
  while (stage < DS_N_STAGES && g_strcmp0(stages[stage].id, id) != 0)
    stage++;
  return stage;
}

DsValue *
ds_pipeline_get_shader(DsValue *state, DsStage stage)
{
  DsValue *shaders = ds_value_lookup(state, "shaders");
  for (guint i = 0; i < ds_value_get_n_children(shaders); i++)
    if (ds_value_has_string(ds_value_get_child(shaders, i), "stage", ds_stage_get_id(stage)))
      return ds_value_get_child(shaders, i);
  return NULL;
}

guint
ds_pipeline_get_stages(const DsEvent *event, DsValue *state)
{
  guint used = BIT(DS_STAGE_VERTEX_INPUT) | BIT(DS_STAGE_VERTEX) | BIT(DS_STAGE_RASTERIZER);

  switch (event->kind) {
  case DS_EVENT_DISPATCH:
    return BIT(DS_STAGE_COMPUTE);
  case DS_EVENT_CLEAR:
  case DS_EVENT_BLIT:
    return BIT(DS_STAGE_RASTERIZER) | BIT(DS_STAGE_RASTER_OPERATIONS);
  case DS_EVENT_PIXELS:
    used = BIT(DS_STAGE_RASTERIZER);
    break;
  case DS_EVENT_DRAW:
  case DS_EVENT_LIST:
    break;
  default:
    return 0;
  }

  for (DsStage stage = DS_STAGE_TESS_CONTROL; stage <= DS_STAGE_GEOMETRY; stage++)
    used |= ds_pipeline_get_shader(state, stage) ? BIT(stage) : 0;
  if (ds_value_get_boolean(state, "stream_output.active", FALSE) &&
      !ds_value_get_boolean(state, "stream_output.paused", FALSE))
    used |= BIT(DS_STAGE_STREAM_OUTPUT);
  if (!ds_value_get_boolean(state, "rasterizer.discard", FALSE))
    used |= BIT(DS_STAGE_FRAGMENT) | BIT(DS_STAGE_RASTER_OPERATIONS);
  return used;
}

guint
ds_pipeline_get_entry_stages(DsValue *entry)
{
  DsValue *list = ds_value_lookup(entry, "stages");
  guint mask = 0;

  for (guint i = 0; i < ds_value_get_n_children(list); i++)
    mask |= BIT(ds_stage_from_id(ds_value_get_string(ds_value_get_child(list, i), NULL)));
  return mask & DS_ALL_STAGES ? mask & DS_ALL_STAGES : DS_ALL_STAGES;
}

struct _DsStateDiff {
  DsValue *before, *after;
  guint previous_event;
  GHashTable *changed; /* a node of `after` to its counterpart, or to NULL */
  GArray *changes;
};

/* What tells an entry of a list from the others, whatever its position. */
static char *
identify(DsValue *list, guint index)
{
  static const char *const keys[] = {"block", "stage",   "unit", "attachment",
                                     "name",  "binding", "index"};
  DsValue *entry = ds_value_get_child(list, index);

  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    if (ds_value_lookup(entry, keys[i]))
      return ds_value_to_string(ds_value_lookup(entry, keys[i]));
  return ds_value_lookup(entry, "members") ? g_strdup("default") : g_strdup_printf("%u", index);
}

/* Maps each child's key to the child, and lists the keys in order. */
static GHashTable *
index_children(DsValue *node, GPtrArray *keys)
{
  GHashTable *children = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < ds_value_get_n_children(node); i++) {
    DsValue *child = ds_value_get_child(node, i);
    char *key = ds_value_get_kind(node) == DS_NODE_LIST ? identify(node, i)
                                                        : g_strdup(ds_value_get_name(child));
    if (g_hash_table_contains(children, key)) {
      g_autofree char *shared = key;
      key = g_strdup_printf("%s#%u", shared, i);
    }
    g_ptr_array_add(keys, key);
    g_hash_table_insert(children, key, child);
  }
  return children;
}

static void
mark_new(DsStateDiff *self, DsValue *node)
{
  g_hash_table_insert(self->changed, node, NULL);
  for (guint i = 0; i < ds_value_get_n_children(node); i++)
    mark_new(self, ds_value_get_child(node, i));
}

static gboolean
has_entries(DsValue *node)
{
  return ds_value_get_kind(node) == DS_NODE_GROUP ||
         (ds_value_get_kind(node) == DS_NODE_LIST &&
          (!ds_value_get_n_children(node) ||
           ds_value_get_kind(ds_value_get_child(node, 0)) == DS_NODE_GROUP));
}

static void compare(DsStateDiff *self, DsValue *before, DsValue *after, GString *path);

static void
compare_children(DsStateDiff *self, DsValue *before, DsValue *after, GString *path)
{
  g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) new_children = index_children(after, keys);
  const guint n_new = keys->len;
  g_autoptr(GHashTable) old_children = index_children(before, keys);
  const gsize length = path->len;
  const char *format = ds_value_get_kind(after) == DS_NODE_LIST ? "[%s]" : length ? ".%s" : "%s";

  for (guint i = 0; i < keys->len; i++) {
    DsValue *old = g_hash_table_lookup(old_children, keys->pdata[i]);
    DsValue *new = g_hash_table_lookup(new_children, keys->pdata[i]);
    if ((i >= n_new && new) || ds_value_equal(old, new))
      continue;
    g_string_append_printf(path, format, (const char *)keys->pdata[i]);
    compare(self, old, new, path);
    g_string_truncate(path, length);
  }
}

/* For nodes that are known to differ. */
static void
compare(DsStateDiff *self, DsValue *before, DsValue *after, GString *path)
{
  const guint n_changes = self->changes->len;

  if (has_entries(before) && has_entries(after) &&
      ds_value_get_kind(before) == ds_value_get_kind(after)) {
    compare_children(self, before, after, path);
  } else {
    DsStateChange change = {g_strdup(path->str), before, after};
    g_array_append_val(self->changes, change);
    if (after)
      mark_new(self, after);
  }
  if (after && self->changes->len > n_changes)
    g_hash_table_insert(self->changed, after, before);
}

static void
clear_change(gpointer change)
{
  g_free(((DsStateChange *)change)->path);
}

DsStateDiff *
ds_state_diff_new(DsValue *before, DsValue *after)
{
  DsStateDiff *self = g_new0(DsStateDiff, 1);
  g_autoptr(GString) path = g_string_new(NULL);

  self->before = ds_value_ref(before);
  self->after = ds_value_ref(after);
  self->changed = g_hash_table_new(NULL, NULL);
  self->changes = g_array_new(FALSE, FALSE, sizeof(DsStateChange));
  g_array_set_clear_func(self->changes, clear_change);

  if (ds_value_get_kind(before) == DS_NODE_GROUP && ds_value_get_kind(after) == DS_NODE_GROUP)
    compare(self, before, after, path);
  return self;
}

DsStateDiff *
ds_state_diff_new_for_event(DsCapture *capture, guint event, GError **error)
{
  g_autoptr(DsValue) after = ds_capture_read_state(capture, event, error);
  if (!after)
    return NULL;

  guint previous;
  g_autoptr(DsValue) before = ds_capture_read_previous_state(capture, event, &previous);
  DsStateDiff *self = ds_state_diff_new(before, after);
  self->previous_event = previous;
  return self;
}

void
ds_state_diff_free(DsStateDiff *self)
{
  g_array_unref(self->changes);
  g_hash_table_unref(self->changed);
  ds_value_unref(self->before);
  ds_value_unref(self->after);
  g_free(self);
}

DsValue *
ds_state_diff_get_state(DsStateDiff *self)
{
  return self->after;
}

gboolean
ds_state_diff_is_changed(DsStateDiff *self, DsValue *node)
{
  return g_hash_table_contains(self->changed, node);
}

DsValue *
ds_state_diff_get_previous(DsStateDiff *self, DsValue *node)
{
  return g_hash_table_lookup(self->changed, node);
}

guint
ds_state_diff_get_previous_event(DsStateDiff *self)
{
  return self->previous_event;
}

GArray *
ds_state_diff_get_changes(DsStateDiff *self)
{
  return self->changes;
}
