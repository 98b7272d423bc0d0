/* Walks an event's state tree for facts, leaving out what cannot affect the event. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-facts.h"

/* What an event does, which decides the state that it uses. */
typedef enum {
  NEVER = 0,
  SHADES = 1 << 0,
  DRAWS_LINES = 1 << 1,
  DRAWS_POINTS = 1 << 2,
  BLENDS_CONSTANT = 1 << 3,
  CLEARS = 1 << 4,
  CLEARS_COLOR = 1 << 5,
  CLEARS_DEPTH = 1 << 6,
  CLEARS_STENCIL = 1 << 7,
  BLITS = 1 << 8,
  WRITES = SHADES | CLEARS | BLITS,
} Activity;

struct _DsFactRule {
  const char *name;
  guint used_when;  /* Activity */
  const char *gate; /* the switch beside it, without which it has no effect */
  gboolean notable;
};

static const DsFactRule plain_rule = {"", .used_when = SHADES};

static const DsFactRule rules[] = {
    /* Where things are bound or stored, and what GL calls them. */
    {"attachment", .used_when = NEVER},
    {"binding", .used_when = NEVER},
    {"buffer", .used_when = NEVER},
    {"data", .used_when = NEVER},
    {"data_after", .used_when = NEVER},
    {"data_offset", .used_when = NEVER},
    {"drawFramebuffer", .used_when = NEVER},
    {"dstName", .used_when = NEVER},
    {"framebuffer", .used_when = NEVER},
    {"incomplete_reason", .used_when = NEVER},
    {"light", .used_when = NEVER},
    {"location", .used_when = NEVER},
    {"name", .used_when = NEVER},
    {"offset", .used_when = NEVER},
    {"readFramebuffer", .used_when = NEVER},
    {"size", .used_when = NEVER},
    {"srcName", .used_when = NEVER},
    {"stages", .used_when = NEVER},
    {"stride", .used_when = NEVER},
    {"texture", .used_when = NEVER},
    {"uniform", .used_when = NEVER},
    {"unit", .used_when = NEVER},

    /* Recorded only while they are on. */
    {"active", SHADES, .notable = TRUE},
    {"bgra", SHADES, .notable = TRUE},
    {"conditional_render", WRITES, .notable = TRUE},

    {"clear_color", .used_when = CLEARS_COLOR},
    {"clear_depth", .used_when = CLEARS_DEPTH},
    {"clear_stencil", .used_when = CLEARS_STENCIL},
    {"color_mask", .used_when = SHADES | CLEARS},
    {"discard", .used_when = WRITES},
    {"dither", .used_when = SHADES | CLEARS},
    {"framebuffer_srgb", .used_when = WRITES},
    {"scissor_box", WRITES, .gate = "scissor_test"},
    {"scissor_test", .used_when = WRITES},
    {"write_mask", .used_when = SHADES | CLEARS_STENCIL},

    {"line_smooth", .used_when = DRAWS_LINES},
    {"line_stipple", .used_when = DRAWS_LINES},
    {"line_width", .used_when = DRAWS_LINES},
    {"point_size", .used_when = DRAWS_POINTS},
    {"point_smooth", .used_when = DRAWS_POINTS},
    {"program_point_size", .used_when = DRAWS_POINTS},
    {"blend_color", .used_when = BLENDS_CONSTANT},

    {"alpha_func", SHADES, .gate = "alpha_test"},
    {"alpha_ref", SHADES, .gate = "alpha_test"},
    {"cull_mode", SHADES, .gate = "cull_face"},
    {"depth_bounds", SHADES, .gate = "depth_bounds_test"},
    {"depth_func", SHADES, .gate = "depth_test"},
    {"depth_write", SHADES, .gate = "depth_test"},
    {"dst_alpha", SHADES, .gate = "blend"},
    {"dst_rgb", SHADES, .gate = "blend"},
    {"equation_alpha", SHADES, .gate = "blend"},
    {"equation_rgb", SHADES, .gate = "blend"},
    {"logic_op_mode", SHADES, .gate = "logic_op"},
    {"min_sample_shading", SHADES, .gate = "sample_shading"},
    {"sample_coverage_value", SHADES, .gate = "sample_coverage"},
    {"src_alpha", SHADES, .gate = "blend"},
    {"src_rgb", SHADES, .gate = "blend"},
    {"stencil_back", SHADES, .gate = "stencil_test"},
    {"stencil_front", SHADES, .gate = "stencil_test"},
};

const DsFactRule *
ds_fact_rule_find(const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
    if (g_str_equal(rules[i].name, name))
      return &rules[i];
  return &plain_rule;
}

gboolean
ds_range_digest(DsCapture *capture, DsValue *entry, const char *name, guint64 *digest)
{
  g_autoptr(GBytes) bytes = ds_capture_read_data(capture, ds_value_lookup(entry, name), NULL);
  gsize length = 0;

  if (!bytes)
    return FALSE;

  const guint8 *data = g_bytes_get_data(bytes, &length);
  const guint64 base = (guint64)ds_value_get_int(entry, "data_offset", 0);
  const guint64 start =
      MIN((guint64)ds_value_get_int(entry, "offset", (gint64)base) - base, length);
  const guint64 size = (guint64)ds_value_get_int(entry, "size", 0);
  *digest = ds_digest_bytes(0, data + start, MIN(size ? size : length, length - start));
  return TRUE;
}

static void
gather_range(DsFacts *self, DsFactPath *parent, DsValue *entry)
{
  DsFactPath *path = ds_facts_telling(self, parent, "data", DS_ROLE_CONSTANT);
  const guint64 key = ds_value_digest(entry);
  const guint64 *known = ds_facts_find_digest(self, key);
  guint64 digest;

  if (!known && ds_range_digest(self->captures[self->side], entry, "data", &digest))
    known = ds_facts_keep_digest(self, key, digest);
  if (!known) {
    ds_facts_add_missing(self, path);
    return;
  }

  DsFact *fact = ds_facts_add_digest(self, path, *known);
  if (!fact->value.text) {
    g_autofree char *text = g_strdup_printf(_("Contents %08x"), (guint32)*known);
    fact->value.text = g_string_chunk_insert(self->texts, text);
  }
}

static void gather_node(DsFacts *self, DsFactPath *path, DsValue *node, guint activity);

static void
gather_members(DsFacts *self, DsFactPath *parent, DsValue *group, guint activity)
{
  for (guint i = 0; i < ds_value_get_n_children(group); i++) {
    DsValue *child = ds_value_get_child(group, i);
    DsFactPath *path = ds_facts_member(self, parent, ds_value_get_name(child));
    const DsFactRule *rule = path->rule;
    const gboolean used = (rule->used_when & activity) != 0;

    if (used && rule->gate && !ds_value_get_boolean(group, rule->gate, TRUE))
      continue;
    if (used || (rule->used_when && ds_value_get_n_children(child) > 0))
      gather_node(self, path, child, activity);
  }
  if ((ds_value_get_hash(group, "data") || ds_value_get_missing(group, "data")) &&
      !ds_value_lookup(group, "stride"))
    gather_range(self, parent, group);
}

static void
gather_entries(DsFacts *self, DsFactPath *parent, DsValue *list, guint activity)
{
  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    DsValue *entry = ds_value_get_child(list, i);
    const char *key =
        ds_value_get_string(entry, "name") ?: ds_value_get_string(entry, "attachment");
    char number[24];

    if (!key)
      g_snprintf(number, sizeof number, "%" G_GINT64_FORMAT, ds_value_get_int(entry, "light", i));
    gather_members(self, ds_facts_entry(self, parent, key ?: number), entry, activity);
  }
}

static void
gather_node(DsFacts *self, DsFactPath *path, DsValue *node, guint activity)
{
  const DsNodeType kind = ds_value_get_kind(node);

  if (kind == DS_NODE_GROUP) {
    gather_members(self, path, node, activity);
  } else if (kind == DS_NODE_LIST &&
             ds_value_get_kind(ds_value_get_child(node, 0)) == DS_NODE_GROUP) {
    gather_entries(self, path, node, activity);
  } else if (kind == DS_NODE_ARRAY && g_str_has_suffix(path->name, "_matrix")) {
    /* The matrices of fixed function do the work of uniforms. */
    path->kind = DS_DIFFERENCE_CONSTANT;
    if (!path->latest)
      path->role = DS_ROLE_CONSTANT;
    ds_facts_add_value(self, path, node)->value.rows = 4;
  } else if (kind != DS_NODE_RESOURCE && kind != DS_NODE_POINTER) {
    path->notable |= path->rule->notable;
    ds_facts_add_value(self, path, node);
  }
}

void
ds_facts_gather_group(DsFacts *self, DsFactPath *path, DsValue *group)
{
  gather_members(self, path, group, SHADES);
}

static void
gather_shaders(DsFacts *self, DsValue *list)
{
  const DsFactPath *section = ds_facts_section(self, "shaders", DS_DIFFERENCE_SHADER);

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    DsValue *shader = ds_value_get_child(list, i);
    const DsFactPath *stage = ds_facts_entry(self, section, ds_value_get_string(shader, "stage"));
    ds_facts_add_value(self, ds_facts_telling(self, stage, "source", DS_ROLE_SHADER),
                       ds_value_lookup(shader, "source"));
  }
}

static void
gather_constants(DsFacts *self, DsValue *sets)
{
  const DsFactPath *section = ds_facts_section(self, "uniforms", DS_DIFFERENCE_CONSTANT);

  for (guint i = 0; i < ds_value_get_n_children(sets); i++) {
    DsValue *set = ds_value_get_child(sets, i), *members = ds_value_lookup(set, "members");
    const char *block = ds_value_get_string(set, "block");
    const DsFactPath *parent = block ? ds_facts_entry(self, section, block) : section;

    for (guint j = 0; j < ds_value_get_n_children(members); j++) {
      DsValue *member = ds_value_get_child(members, j);

      /* Which unit a sampler names is of no account, and what is bound there is a texture. */
      if (ds_value_has_string(member, "base", "sampler") ||
          ds_value_has_string(member, "base", "image"))
        continue;
      DsFactPath *path =
          ds_facts_telling(self, parent, ds_value_get_string(member, "name"), DS_ROLE_CONSTANT);
      DsFact *fact = ds_facts_add_value(self, path, ds_value_lookup(member, "value"));
      const gint64 rows = ds_value_get_int(member, "rows", 0);
      if (ds_value_get_int(member, "columns", 1) > 1)
        fact->value.rows = (guint)CLAMP(rows, 0, 4);
    }
  }
}

static gboolean
mentions(DsValue *group, const char *path, const char *word)
{
  return strstr(ds_value_get_string(group, path) ?: "", word) != NULL;
}

static guint
find_draw_activity(const DsEvent *event, DsValue *state)
{
  DsValue *targets = ds_value_lookup(state, "raster_operations.targets");
  const char *topology = event->topology ?: "LINE POINT";
  const gboolean reshaped =
      ds_value_lookup(state, "geometry") || ds_value_lookup(state, "tessellation");
  guint activity = SHADES;

  if (reshaped || strstr(topology, "LINE") || mentions(state, "rasterizer.polygon_mode", "LINE"))
    activity |= DRAWS_LINES;
  if (reshaped || strstr(topology, "POINT") || mentions(state, "rasterizer.polygon_mode", "POINT"))
    activity |= DRAWS_POINTS;
  for (guint i = 0; i < ds_value_get_n_children(targets); i++) {
    DsValue *target = ds_value_get_child(targets, i);
    if (ds_value_get_boolean(target, "blend", FALSE) &&
        (mentions(target, "src_rgb", "CONSTANT") || mentions(target, "dst_rgb", "CONSTANT") ||
         mentions(target, "src_alpha", "CONSTANT") || mentions(target, "dst_alpha", "CONSTANT")))
      activity |= BLENDS_CONSTANT;
  }
  return activity;
}

static guint
find_activity(const DsEvent *event, DsValue *state)
{
  guint activity = CLEARS;

  if (event->kind == DS_EVENT_BLIT)
    return BLITS;
  if (event->kind != DS_EVENT_CLEAR)
    return find_draw_activity(event, state);
  /* glClearBuffer and its like take the values as arguments. */
  if (strstr(event->call, "Buffer") || strstr(event->call, "Framebuffer"))
    return activity;
  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].written)
      activity |= (guint)CLEARS_COLOR << event->outputs[i].aspect;
  return activity;
}

/* What is not in the state of a clear or a transfer is in its call. */
static void
gather_call(DsFacts *self, const DsEvent *event)
{
  g_autoptr(DsValue) call = ds_capture_read_call(self->captures[self->side], event->call_index);

  ds_facts_add_text(self, ds_facts_section(self, "call", DS_DIFFERENCE_STATE), event->call);
  ds_facts_gather_group(self, ds_facts_section(self, "arguments", DS_DIFFERENCE_STATE),
                        ds_value_lookup(call, "arguments"));
}

static void
gather_labels(DsFacts *self, const DsEvent *event)
{
  const DsFactPath *section = self->labels;
  DsCapture *capture = self->captures[self->side];
  guint64 groups = 0, objects = 0;

  for (const DsGroup *group = event->group; group; group = group->parent)
    groups = ds_digest_text(groups, group->name);
  for (guint i = 0; i <= event->n_inputs; i++) {
    const DsResource *resource = ds_capture_lookup_resource(
        capture, i < event->n_inputs ? event->inputs[i].resource : event->program);
    if (resource && resource->label)
      objects += ds_digest_text(0, resource->label);
  }
  ds_facts_add_digest(self, ds_facts_telling(self, section, "groups", DS_ROLE_LABEL), groups);
  /* A label follows its object, whose replacement counts already. */
  ds_facts_add_digest(self, ds_facts_telling(self, section, "objects", DS_ROLE_CONSTANT), objects);
}

void
ds_facts_gather_event(DsFacts *self, DsValue *state)
{
  static const char *const gathered_elsewhere[] = {"constants", "framebuffer",  "images",
                                                   "program",   "shaders",      "skipped",
                                                   "textures",  "vertex_input", NULL};
  const DsEvent *event = self->current->event;
  const guint activity = find_activity(event, state);

  ds_facts_gather_targets(self);
  if (event->kind == DS_EVENT_PRESENT || event->kind == DS_EVENT_OTHER)
    return;

  self->current->incomplete = !self->current->has_state;
  gather_labels(self, event);
  if (self->current->has_state)
    ds_facts_add_text(self, ds_facts_section(self, "skipped", DS_DIFFERENCE_STATE),
                      ds_value_get_boolean(state, "skipped", FALSE) ? "true" : "false");
  gather_shaders(self, ds_value_lookup(state, "shaders"));
  gather_constants(self, ds_value_lookup(state, "constants"));
  ds_facts_gather_textures(self, state);
  if (event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_LIST)
    ds_facts_gather_geometry(self, state);
  else if (event->kind != DS_EVENT_DISPATCH)
    gather_call(self, event);

  for (guint i = 0; i < ds_value_get_n_children(state); i++) {
    DsValue *child = ds_value_get_child(state, i);
    const char *name = ds_value_get_name(child);

    if (ds_value_get_missing(child, NULL))
      self->current->incomplete = TRUE;
    else if (!g_strv_contains(gathered_elsewhere, name))
      gather_node(self, ds_facts_member(self, self->root, name), child, activity);
  }
}
