#include "config.h"

#include "model/ds-advice.h"

#include <glib/gi18n-lib.h>

#include "model/ds-call-trace.h"
#include "model/ds-draw-facts.h"
#include "model/ds-minification.h"

#define MIN_REDUNDANT_CALLS 20
#define MIN_REDUNDANT_PERCENT 2
#define TINY_PRIMITIVES 10
#define MIN_TINY_RUN 8
#define MIN_TINY_DRAWS 32
#define MAX_NAMED 3

/* Most pressing first. */
typedef enum {
  GL_ERROR,
  INCOMPLETE_TEXTURE,
  COMPILE,
  READBACK,
  DUPLICATE_DRAW,
  NO_MIPMAPS,
  TINY_BATCHES,
  NO_CHANGE,
  REDUNDANT_STATE,
  N_KINDS
} Kind;

static const struct {
  const char *id;
  DsSeverity severity;
  const char *title, *remedy;
} kinds[N_KINDS] = {
    {"gl-error", DS_SEVERITY_ERROR, N_("GL errors"),
     N_("GL ignores a call that raises an error. Mend the first one, as the rest may follow from "
        "it.")},
    {"incomplete-texture", DS_SEVERITY_ERROR, N_("Incomplete textures"),
     N_("An incomplete texture samples as black. Give it every mip level, or a minification filter "
        "that needs none.")},
    {"compile", DS_SEVERITY_WARNING, N_("Shaders built during the frame"),
     N_("Compiling and linking cause hitches. Build programs while loading, and keep them.")},
    {"readback", DS_SEVERITY_WARNING, N_("Readbacks in mid-frame"),
     N_("A readback waits for all the work before it. Read into a pixel buffer, and map that a "
        "frame later.")},
    {"duplicate-draw", DS_SEVERITY_WARNING, N_("The same draw twice"),
     N_("Unless it is meant to be blended twice, issue it once.")},
    {"no-mipmaps", DS_SEVERITY_HINT, N_("Minified textures without mipmaps"),
     N_("Mipmaps stop the shimmer and save bandwidth. Generate them, and choose a mipmap filter.")},
    {"tiny-batches", DS_SEVERITY_HINT, N_("Tiny batches"),
     N_("Each draw has a fixed cost in the driver. Merge their vertices, or draw them as "
        "instances.")},
    {"no-change", DS_SEVERITY_HINT, N_("Draws that changed nothing"),
     N_("Each draw’s verdict says why. Those that are out of view or hidden can be culled before "
        "they are issued.")},
    {"redundant-state", DS_SEVERITY_HINT, N_("Redundant state calls"),
     N_("Keep a copy of the current state, and skip the calls that would not change it.")},
};

typedef struct {
  DsCapture *capture;
  DsCallTrace *trace;
  DsAdvice *items[N_KINDS];
  guint n_draws, first_draw, last_draw;
  const char *incomplete_reason;
} Advisor;

static void
free_advice(gpointer data)
{
  DsAdvice *advice = data;
  g_free(advice->message);
  g_array_unref(advice->events);
  g_array_unref(advice->calls);
  g_array_unref(advice->resources);
  g_free(advice);
}

static DsAdvice *
new_advice(Kind kind)
{
  DsAdvice *advice = g_new(DsAdvice, 1);
  *advice = (DsAdvice){
      .id = kinds[kind].id,
      .title = _(kinds[kind].title),
      .severity = kinds[kind].severity,
      .remedy = _(kinds[kind].remedy),
      .events = g_array_new(FALSE, FALSE, sizeof(guint)),
      .calls = g_array_new(FALSE, FALSE, sizeof(guint)),
      .resources = g_array_new(FALSE, FALSE, sizeof(guint64)),
  };
  return advice;
}

/* Events are added in order. */
static void
add_event(DsAdvice *advice, guint event)
{
  GArray *events = advice->events;
  if (event && (events->len == 0 || g_array_index(events, guint, events->len - 1) != event))
    g_array_append_val(events, event);
}

static void
add_call(DsAdvice *advice, const DsCall *call)
{
  g_array_append_val(advice->calls, call->number);
  add_event(advice, call->event);
}

static void
add_texture(DsAdvice *advice, guint event, guint64 texture)
{
  add_event(advice, event);
  for (guint i = 0; i < advice->resources->len; i++)
    if (g_array_index(advice->resources, guint64, i) == texture)
      return;
  g_array_append_val(advice->resources, texture);
}

static gboolean
builds_shader(const char *call)
{
  return g_str_has_prefix(call, "glCompileShader") || g_str_has_prefix(call, "glLinkProgram") ||
         g_str_has_prefix(call, "glCreateShaderProgram") ||
         g_str_has_prefix(call, "glSpecializeShader") || g_str_has_prefix(call, "glProgramString");
}

/* A read into a pixel buffer does not wait. */
static gboolean
reads_back(const DsCall *call, const DsEvent *event)
{
  if (event && event->call_index == call->number && event->kind == DS_EVENT_READBACK)
    return !ds_draw_has_side_effects(event);
  return g_str_has_prefix(call->name, "glGetBufferSubData") ||
         g_str_has_prefix(call->name, "glGetNamedBufferSubData");
}

static void
examine_calls(Advisor *self)
{
  /* Before the first draw of its first frame, a program is still loading. */
  const gboolean first_frame = ds_capture_get_info(self->capture)->frame <= 1;

  for (guint number = 1; number <= ds_call_trace_get_n_calls(self->trace); number++) {
    const DsCall *call = ds_call_trace_get_call(self->trace, number);
    const gboolean started =
        self->first_draw && (call->event > self->first_draw || call->event == 0);

    if (call->error)
      add_call(self->items[GL_ERROR], call);
    if (call->redundant && (started || !first_frame))
      add_call(self->items[REDUNDANT_STATE], call);
    if (builds_shader(call->name) && (started || !first_frame))
      add_call(self->items[COMPILE], call);
    if (started && call->event && call->event <= self->last_draw &&
        reads_back(call, ds_capture_get_event(self->capture, call->event)))
      add_call(self->items[READBACK], call);
  }
}

static gboolean
is_tiny(const DsEvent *event)
{
  return event && event->kind == DS_EVENT_DRAW && event->primitives > 0 &&
         event->primitives <= TINY_PRIMITIVES;
}

/* Only neighbours with one program and target could be merged. */
static void
find_tiny_runs(Advisor *self)
{
  for (guint start = 1, end; start <= ds_capture_get_n_events(self->capture); start = end) {
    const DsEvent *first = ds_capture_get_event(self->capture, start), *next;

    for (end = start + 1;
         is_tiny(first) && is_tiny(next = ds_capture_get_event(self->capture, end)); end++)
      if (next->program != first->program || next->pass != first->pass)
        break;
    for (guint number = start; end - start >= MIN_TINY_RUN && number < end; number++)
      add_event(self->items[TINY_BATCHES], number);
  }
}

static void
examine_textures(Advisor *self, const DsEvent *event, DsValue *state, GStringChunk *text)
{
  DsValue *textures = ds_value_lookup(state, "textures");

  for (guint i = 0; i < ds_value_get_n_children(textures); i++) {
    DsValue *entry = ds_value_get_child(textures, i);
    const guint64 texture = (guint64)ds_value_get_int(entry, "texture", 0);
    const DsResource *resource = ds_capture_lookup_resource(self->capture, texture);
    const char *reason = ds_value_get_string(entry, "incomplete_reason");

    /* The default texture, name 0, is how programs say that a unit is not in use. */
    if (!resource || resource->name == 0)
      continue;
    if (!ds_value_get_boolean(entry, "complete", TRUE)) {
      add_texture(self->items[INCOMPLETE_TEXTURE], event->number, texture);
      if (reason && !self->incomplete_reason)
        self->incomplete_reason = g_string_chunk_insert(text, reason);
    } else if (ds_minification_lacks_mipmaps(self->capture, event, state, entry)) {
      add_texture(self->items[NO_MIPMAPS], event->number, texture);
    }
  }
}

/* Two states are the same draw only if nothing that decides the draw went unrecorded. */
static gboolean
is_whole(DsValue *node)
{
  for (guint i = 0; i < ds_value_get_n_children(node); i++)
    if (!is_whole(ds_value_get_child(node, i)))
      return FALSE;
  return ds_value_get_kind(node) != DS_NODE_MISSING;
}

static gboolean
can_be_duplicate(const DsEvent *event, DsValue *state)
{
  DsValue *constants = ds_value_lookup(state, "constants");
  return event->primitives > 0 && !event->error && !ds_draw_has_side_effects(event) &&
         !g_str_has_prefix(event->call, "glCallList") &&
         is_whole(ds_value_lookup(state, "vertex_input")) && (!constants || is_whole(constants));
}

static gboolean
examine_draws(Advisor *self, GStringChunk *text, GCancellable *cancellable, GError **error)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint number = 1; number <= ds_capture_get_n_events(self->capture); number++) {
    const DsEvent *event = ds_capture_get_event(self->capture, number);
    const DsOutput *stencil = ds_event_find_output(event, "stencil");

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    /* After any of these the same draw may do something new. */
    if (event->kind != DS_EVENT_DRAW || event->pass->first_event == number ||
        (stencil && stencil->pixels_changed > 0))
      g_hash_table_remove_all(seen);
    if (event->kind != DS_EVENT_DRAW && event->kind != DS_EVENT_DISPATCH)
      continue;

    g_autoptr(DsValue) state = ds_capture_read_state(self->capture, number, NULL);
    examine_textures(self, event, state, text);
    if (event->kind != DS_EVENT_DRAW)
      continue;
    if (event->images == DS_IMAGES_EXACT && event->pixels_changed == 0 &&
        !ds_draw_has_side_effects(event))
      add_event(self->items[NO_CHANGE], number);
    const guint64 digest = ds_value_digest(state);
    if (can_be_duplicate(event, state) &&
        !g_hash_table_add(seen, g_memdup2(&digest, sizeof digest)))
      add_event(self->items[DUPLICATE_DRAW], number);
  }
  return TRUE;
}

static char *
name_textures(Advisor *self, const DsAdvice *advice)
{
  GString *names = g_string_new(NULL);

  for (guint i = 0; i < MIN(advice->resources->len, MAX_NAMED); i++)
    g_string_append_printf(
        names, "%s“%s”", i ? ", " : "",
        ds_capture_get_resource_title(self->capture, g_array_index(advice->resources, guint64, i)));
  if (advice->resources->len > MAX_NAMED)
    g_string_append_printf(names, _(" and %u more"), advice->resources->len - MAX_NAMED);
  return g_string_free(names, FALSE);
}

static const char *
find_commonest_call(Advisor *self, const DsAdvice *advice, guint *most)
{
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  const char *found = "";

  for (guint i = 0; i < advice->calls->len; i++) {
    const char *name =
        ds_call_trace_get_call(self->trace, g_array_index(advice->calls, guint, i))->name;
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, (gpointer)name, GUINT_TO_POINTER(count));
    found = count > *most ? name : found;
    *most = MAX(*most, count);
  }
  return found;
}

/* NULL if there is too little to be worth saying. */
static char *
write_message(Advisor *self, Kind kind)
{
  const DsAdvice *advice = self->items[kind];
  const guint events = advice->events->len, calls = advice->calls->len,
              total = ds_call_trace_get_n_calls(self->trace);
  const DsCall *first =
      ds_call_trace_get_call(self->trace, calls ? g_array_index(advice->calls, guint, 0) : 0);
  g_autofree char *textures = name_textures(self, advice);
  guint most = 0;
  const char *commonest = find_commonest_call(self, advice, &most);

  if (events == 0 && calls == 0)
    return NULL;
  switch (kind) {
  case GL_ERROR:
    return first ? g_strdup_printf(
                       g_dngettext(GETTEXT_PACKAGE, "%u call raised an error: %s, with %s.",
                                   "%u calls raised errors; the first is %s, with %s.", calls),
                       calls, first->name, first->error)
                 : NULL;
  case INCOMPLETE_TEXTURE:
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u event samples an incomplete texture: %s. %s",
                    "%u events sample an incomplete texture: %s. %s", events),
        events, textures, self->incomplete_reason ?: _("No reason was recorded."));
  case COMPILE:
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                       "%u call compiles or links a shader during the frame.",
                                       "%u calls compile or link shaders during the frame.", calls),
                           calls);
  case READBACK:
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u call, %s, waits for data with draws still to come.",
                    "%u calls, such as %s, wait for data with draws still to come.", calls),
        calls, commonest);
  case DUPLICATE_DRAW:
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE,
                    "%u draw repeats an earlier one of its pass, with the same state and data.",
                    "%u draws repeat earlier ones of their passes, with the same state and data.",
                    events),
        events);
  case NO_MIPMAPS:
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE,
                    "%u draw appears to shrink a texture fourfold or more without mipmaps: %s.",
                    "%u draws appear to shrink a texture fourfold or more without mipmaps: %s.",
                    events),
        events, textures);
  case TINY_BATCHES:
    return events < MIN_TINY_DRAWS ? NULL
                                   : g_strdup_printf(_("%u of %u draws have at most %d primitives "
                                                       "each, in runs that share a program."),
                                                     events, self->n_draws, TINY_PRIMITIVES);
  case NO_CHANGE:
    return g_strdup_printf(_("%u of %u draws changed no pixel."), events, self->n_draws);
  default:
    if (calls < MIN_REDUNDANT_CALLS ||
        (guint64)calls * 100 < (guint64)total * MIN_REDUNDANT_PERCENT)
      return NULL;
    return g_strdup_printf(
        _("%u of %u calls set state to the value that it had; %u of them are %s."), calls, total,
        most, commonest);
  }
}

/* Hints are ranked by how many events they touch; the rest keep the order of the table. */
static int
compare_advice(gconstpointer first, gconstpointer second)
{
  const DsAdvice *a = *(DsAdvice *const *)first, *b = *(DsAdvice *const *)second;

  if (a->severity != DS_SEVERITY_HINT || b->severity != DS_SEVERITY_HINT)
    return (int)b->severity - (int)a->severity;
  return (b->events->len > a->events->len) - (b->events->len < a->events->len);
}

GPtrArray *
ds_advice_list(DsCapture *capture, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsCallTrace) trace = ds_call_trace_read(capture, cancellable, error);
  if (!trace)
    return NULL;

  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_advice);
  g_autoptr(GStringChunk) text = g_string_chunk_new(128);
  Advisor self = {
      .capture = capture,
      .trace = trace,
      .first_draw = ds_capture_find_draw(capture, 0, 1),
      .last_draw = ds_capture_find_draw(capture, G_MAXUINT, -1),
  };
  for (Kind kind = 0; kind < N_KINDS; kind++)
    g_ptr_array_add(list, self.items[kind] = new_advice(kind));
  for (guint number = 1; number <= ds_capture_get_n_passes(capture); number++)
    self.n_draws += ds_capture_get_pass(capture, number)->n_draws;

  examine_calls(&self);
  find_tiny_runs(&self);
  if (!examine_draws(&self, text, cancellable, error))
    return NULL;

  for (Kind kind = 0; kind < N_KINDS; kind++) {
    self.items[kind]->message = write_message(&self, kind);
    if (!self.items[kind]->message)
      g_ptr_array_remove(list, self.items[kind]);
  }
  g_ptr_array_sort(list, compare_advice);
  return g_steal_pointer(&list);
}

const char *
ds_severity_to_string(DsSeverity severity)
{
  static const char *const names[] = {"hint", "warning", "error"};
  return names[severity];
}
