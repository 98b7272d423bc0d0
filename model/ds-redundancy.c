#include "model/ds-redundancy.h"

#define MAX_UNIFORM_ELEMENTS 1024

/* Calls of one family can overwrite each other's state. */
typedef enum {
  ALONE, /* nothing but the same function sets it */
  ENABLE,
  ACTIVE_TEXTURE,
  TEXTURE,
  SAMPLER,
  BUFFER,
  VERTEX_ARRAY,
  FRAMEBUFFER,
  PROGRAM,
  UNIFORM,
  BLEND_FUNC,
  BLEND_EQUATION,
  COLOR_MASK,
  STENCIL_FUNC,
  STENCIL_OP,
  STENCIL_MASK,
  VIEWPORT,
  SCISSOR,
  DEPTH_RANGE,
  CLEAR_DEPTH,
  POLYGON_OFFSET,
  N_FAMILIES,
  EVERYTHING = N_FAMILIES,
} Family;

#define FORGETS (-1)

typedef struct {
  const char *name; /* without "gl" or a vendor's suffix; a final "*" matches any ending */
  Family family;
  int n_keys; /* the leading arguments that choose which state is set, or FORGETS */
} Rule;

/* The first match counts. */
static const Rule rules[] = {
    {"Enable", ENABLE, 1},
    {"Disable", ENABLE, 1},
    {"Enablei", ENABLE, FORGETS},
    {"Disablei", ENABLE, FORGETS},
    {"EnableIndexed", ENABLE, FORGETS},
    {"DisableIndexed", ENABLE, FORGETS},
    {"ActiveTexture", ACTIVE_TEXTURE, 0},
    {"BindTexture", TEXTURE, 1},
    {"BindTexture*", TEXTURE, FORGETS},
    {"BindMultiTexture", TEXTURE, FORGETS},
    {"DeleteTextures", TEXTURE, FORGETS},
    {"BindSampler", SAMPLER, 1},
    {"BindSamplers", SAMPLER, FORGETS},
    {"DeleteSamplers", SAMPLER, FORGETS},
    {"BindBuffer", BUFFER, 1},
    {"BindBuffer*", BUFFER, FORGETS},
    {"BindTransformFeedback", BUFFER, FORGETS},
    {"VertexArrayElementBuffer", BUFFER, FORGETS},
    {"DeleteBuffers", BUFFER, FORGETS},
    {"BindVertexArray", VERTEX_ARRAY, 0},
    {"BindFramebuffer", FRAMEBUFFER, 0},
    {"DeleteFramebuffers", FRAMEBUFFER, FORGETS},
    {"UseProgram", PROGRAM, 0},
    {"UseProgramObject", PROGRAM, 0},
    {"UniformBlockBinding", UNIFORM, FORGETS},
    {"UniformSubroutines*", UNIFORM, FORGETS},
    {"Uniform*", UNIFORM, 1},
    {"ProgramUniform*", UNIFORM, FORGETS},
    {"ActiveShaderProgram", UNIFORM, FORGETS},
    {"BindProgramPipeline", UNIFORM, FORGETS},
    {"BlendFunc", BLEND_FUNC, 0},
    {"BlendFuncSeparate", BLEND_FUNC, 0},
    {"BlendFunc*", BLEND_FUNC, FORGETS},
    {"BlendEquation*", BLEND_EQUATION, 0},
    {"ColorMask*", COLOR_MASK, 0},
    {"StencilFunc*", STENCIL_FUNC, 0},
    {"StencilOp*", STENCIL_OP, 0},
    {"StencilMask*", STENCIL_MASK, 0},
    {"Viewport", VIEWPORT, 0},
    {"Viewport*", VIEWPORT, FORGETS},
    {"Scissor", SCISSOR, 0},
    {"Scissor*", SCISSOR, FORGETS},
    {"DepthRange*", DEPTH_RANGE, 0},
    {"ClearDepth*", CLEAR_DEPTH, 0},
    {"PolygonOffset*", POLYGON_OFFSET, 0},
    {"AlphaFunc", ALONE, 0},
    {"AlphaFunc*", ALONE, FORGETS},
    {"BlendColor", ALONE, 0},
    {"ClearColor", ALONE, 0},
    {"ClearColor*", ALONE, FORGETS},
    {"ClearStencil", ALONE, 0},
    {"ClientActiveTexture", ALONE, 0},
    {"CullFace", ALONE, 0},
    {"DepthFunc", ALONE, 0},
    {"DepthMask", ALONE, 0},
    {"FrontFace", ALONE, 0},
    {"LineWidth", ALONE, 0},
    {"LineWidth*", ALONE, FORGETS},
    {"MatrixMode", ALONE, 0},
    {"PixelStorei", ALONE, 1},
    {"PointSize", ALONE, 0},
    {"PointSize*", ALONE, FORGETS},
    {"PolygonMode", ALONE, 0},
    {"ShadeModel", ALONE, 0},
    {"ActiveStencilFace", EVERYTHING, FORGETS},
    {"CallList*", EVERYTHING, FORGETS},
    {"ClientAttribDefault", EVERYTHING, FORGETS},
    {"DeleteVertexArrays", EVERYTHING, FORGETS},
    {"EndList", EVERYTHING, FORGETS},
    {"LinkProgram", EVERYTHING, FORGETS},
    {"NewList", EVERYTHING, FORGETS},
    {"PixelStoref", EVERYTHING, FORGETS},
    {"PopAttrib", EVERYTHING, FORGETS},
    {"PopClientAttrib", EVERYTHING, FORGETS},
    {"ProgramBinary", EVERYTHING, FORGETS},
};

typedef struct {
  guint64 key; /* first, to serve as the key of a hash table */
  guint64 value;
  guint call;
} Slot;

struct _DsRedundancy {
  GHashTable *rules; /* a function's name to its Rule, or to NULL */
  GHashTable *slots;
  gint64 context;
  gboolean compiling; /* a display list, whose calls may not be executed */
  /* A family is forgotten by moving on to a new generation of keys. */
  guint64 generations[N_FAMILIES];
  /* What other calls are relative to: digests of the arguments that last set each. */
  guint64 current[N_FAMILIES];
};

DsRedundancy *
ds_redundancy_new(void)
{
  DsRedundancy *self = g_new0(DsRedundancy, 1);
  self->rules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  return self;
}

void
ds_redundancy_free(DsRedundancy *self)
{
  g_hash_table_unref(self->rules);
  g_hash_table_unref(self->slots);
  g_free(self);
}

static const Rule *
find_rule(DsRedundancy *self, const char *name)
{
  static const char *const suffixes[] = {"ARB", "EXT", "OES", "APPLE", "NV"};
  gpointer rule = NULL;

  if (g_hash_table_lookup_extended(self->rules, name, NULL, &rule) || !g_str_has_prefix(name, "gl"))
    return rule;

  g_autofree char *core = g_strdup(name + 2);
  for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++)
    if (g_str_has_suffix(core, suffixes[i]))
      core[strlen(core) - strlen(suffixes[i])] = '\0';
  for (guint i = 0; !rule && i < G_N_ELEMENTS(rules); i++)
    if (g_pattern_match_simple(rules[i].name, core))
      rule = (gpointer)&rules[i];
  g_hash_table_insert(self->rules, g_strdup(name), rule);
  return rule;
}

static guint64
combine(guint64 a, guint64 b)
{
  return (a ^ (a >> 31)) * 0x9e3779b97f4a7c15U + b;
}

static gboolean
has_undecoded_pointer(DsValue *arguments)
{
  for (guint i = 0; i < ds_value_get_n_children(arguments); i++) {
    DsNodeType kind = ds_value_get_kind(ds_value_get_child(arguments, i));
    if (kind == DS_NODE_POINTER || kind == DS_NODE_MISSING)
      return TRUE;
  }
  return FALSE;
}

/* The binding that a call's effect depends on, besides its arguments. */
static guint64
get_scope(DsRedundancy *self, const Rule *rule, DsValue *first_argument)
{
  const char *name = ds_value_get_string(first_argument, NULL);

  if (rule->family == TEXTURE || (rule->family == ENABLE && name && strstr(name, "TEXTURE")))
    return self->current[ACTIVE_TEXTURE];
  if (rule->family == BUFFER && name && strstr(name, "ELEMENT_ARRAY"))
    return self->current[VERTEX_ARRAY];
  if (rule->family == UNIFORM)
    return self->current[PROGRAM];
  return rule->family == ALONE ? (guint64)(rule - rules) : 0;
}

/* Returns the call that had stored the same value, or 0. */
static guint
store(DsRedundancy *self, guint64 key, guint64 value, guint call)
{
  Slot *slot = g_hash_table_lookup(self->slots, &key);

  if (slot && slot->value == value)
    return slot->call;
  if (!slot) {
    slot = g_new(Slot, 1);
    slot->key = key;
    g_hash_table_add(self->slots, slot);
  }
  slot->value = value;
  slot->call = call;
  return 0;
}

static guint
apply(DsRedundancy *self, const Rule *rule, guint number, const char *name, DsValue *arguments)
{
  DsValue *first = ds_value_get_child(arguments, 0);
  const guint64 digest = ds_value_digest(arguments);
  const guint64 key =
      combine(combine(rule->family, self->generations[rule->family]), get_scope(self, rule, first));
  const guint64 index = rule->n_keys ? (guint64)ds_value_get_int(first, NULL, 0) : 0;
  /* The elements of an array of uniforms can also be set one by one, at the next locations. */
  const gint64 count = rule->family == UNIFORM ? ds_value_get_int(arguments, "count", 1) : 1;
  guint earlier = 0;
  gboolean redundant = TRUE;

  if (count > MAX_UNIFORM_ELEMENTS || has_undecoded_pointer(arguments)) {
    self->generations[rule->family]++;
    return 0;
  }
  self->current[rule->family] = digest;
  for (gint64 i = 0; i < count; i++) {
    earlier =
        store(self, combine(key, index + (guint64)i), combine(digest, g_str_hash(name)), number);
    redundant &= earlier != 0;
  }
  return redundant ? earlier : 0;
}

guint
ds_redundancy_add(DsRedundancy *self, guint number, DsValue *call)
{
  const char *name = ds_value_get_string(call, "call");
  const Rule *rule = name ? find_rule(self, name) : NULL;
  const gint64 context = ds_value_get_int(call, "context", 0);

  if (!name || context != self->context || (rule && rule->family == EVERYTHING)) {
    g_hash_table_remove_all(self->slots);
    memset(self->current, 0, sizeof self->current);
    self->context = context;
  }
  if (!rule || ds_value_lookup(call, "error"))
    return 0;

  if (g_str_has_suffix(rule->name, "List"))
    self->compiling = g_str_equal(rule->name, "NewList");
  if (rule->family == EVERYTHING || self->compiling)
    return 0;
  if (rule->n_keys == FORGETS) {
    self->generations[rule->family]++;
    return 0;
  }
  return apply(self, rule, number, name, ds_value_lookup(call, "arguments"));
}
