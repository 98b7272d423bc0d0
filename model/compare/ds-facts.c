/* Stores paths and facts, each once. */
#include "model/compare/ds-facts.h"

#include "model/compare/ds-state-queue.h"

guint64
ds_digest_text(guint64 digest, const char *text)
{
  for (; text && *text; text++)
    digest = (digest ^ (guchar)*text) * 0x100000001b3U;
  return ds_digest_mix(digest, 0);
}

guint64
ds_digest_bytes(guint64 digest, const void *data, gsize size)
{
  const DsHash hash = ds_hash(data, size);
  guint64 word;

  memcpy(&word, hash.bytes, sizeof word);
  return ds_digest_mix(digest, word);
}

static DsFactPath *
intern_path(DsFacts *self, const DsFactPath *parent, const char *name, gboolean entry)
{
  const guint64 id = ds_digest_text(parent->id + (entry ? 1 : 0), name);
  DsFactPath *path = g_hash_table_lookup(self->paths, &id);

  if (path)
    return path;

  g_autofree char *text = entry ? g_strconcat(parent->text, "[", name, "]", NULL)
                                : g_strconcat(parent->text, *parent->text ? "." : "", name, NULL);
  path = g_new(DsFactPath, 1);
  *path = (DsFactPath){
      .id = id,
      .index = g_hash_table_size(self->paths),
      .text = g_string_chunk_insert(self->texts, text),
      .name = g_string_chunk_insert(self->texts, name),
      .parent = parent,
      .rule = ds_fact_rule_find(entry ? "" : name),
      .kind = parent->kind,
      .role = DS_ROLE_STATE,
  };
  g_hash_table_add(self->paths, path);
  return path;
}

DsFactPath *
ds_facts_member(DsFacts *self, const DsFactPath *parent, const char *name)
{
  return intern_path(self, parent, name ?: "", FALSE);
}

DsFactPath *
ds_facts_entry(DsFacts *self, const DsFactPath *parent, const char *key)
{
  return intern_path(self, parent, key ?: "", TRUE);
}

DsFactPath *
ds_facts_section(DsFacts *self, const char *name, DsDifferenceKind kind)
{
  DsFactPath *path = ds_facts_member(self, self->root, name);

  path->kind = kind;
  return path;
}

DsFactPath *
ds_facts_telling(DsFacts *self, const DsFactPath *parent, const char *name, DsFactRole role)
{
  DsFactPath *path = ds_facts_member(self, parent, name);

  if (!path->latest)
    path->role = role; /* never afterwards, since events' facts are sorted by it */
  path->notable = TRUE;
  return path;
}

DsFact *
ds_facts_add_digest(DsFacts *self, DsFactPath *path, guint64 digest)
{
  const guint64 id = ds_digest_mix(ds_digest_mix(0, path->id), digest);
  DsFact *fact =
      path->latest && path->latest->id == id ? path->latest : g_hash_table_lookup(self->facts, &id);

  if (!fact) {
    fact = g_new0(DsFact, 1);
    fact->id = id;
    fact->path = path;
    g_hash_table_add(self->facts, fact);
  }
  path->latest = fact;
  fact->uses[self->side]++;
  fact->events[self->side] = self->current->event->number;
  g_ptr_array_add(self->gathered, fact);
  return fact;
}

static gboolean
is_new(const DsFact *fact)
{
  return fact->uses[DS_SIDE_A] + fact->uses[DS_SIDE_B] == 1;
}

void
ds_facts_add_text(DsFacts *self, DsFactPath *path, const char *text)
{
  DsFact *fact = ds_facts_add_digest(self, path, ds_digest_text(0, text));

  if (is_new(fact))
    fact->value.text = g_string_chunk_insert(self->texts, text ?: "");
}

void
ds_facts_add_count(DsFacts *self, DsFactPath *path, gint64 count)
{
  DsFact *fact = ds_facts_add_digest(self, path, (guint64)count);
  const double number = (double)count;

  if (is_new(fact))
    fact->value = (DsOperand){
        .numbers = g_memdup2(&number, sizeof number), .n_numbers = 1, .scalar = DS_SCALAR_I64};
}

void
ds_facts_add_missing(DsFacts *self, DsFactPath *path)
{
  ds_facts_add_digest(self, path, ds_digest_text(1, "missing"))->missing = TRUE;
  self->current->incomplete = TRUE;
}

DsFact *
ds_facts_add_value(DsFacts *self, DsFactPath *path, DsValue *value)
{
  const DsNodeType kind = ds_value_get_kind(value);

  if (kind == DS_NODE_MISSING) {
    ds_facts_add_missing(self, path);
    return path->latest;
  }

  DsFact *fact = ds_facts_add_digest(self, path, ds_value_digest(value));
  if (!is_new(fact))
    return fact;

  const guint count = kind == DS_NODE_ENUM ? 0 : ds_value_get_n_numbers(value);
  if (count == 0) {
    g_autofree char *text = kind == DS_NODE_STRING ? NULL : ds_value_to_string(value);
    fact->value.text = g_string_chunk_insert(self->texts, text ?: ds_value_get_string(value, NULL));
    return fact;
  }

  double *numbers = g_new(double, count);
  for (guint i = 0; i < count; i++)
    numbers[i] = ds_value_get_number(value, i);
  fact->value = (DsOperand){
      .numbers = numbers,
      .n_numbers = count,
      .scalar = ds_value_get_scalar(value),
      .array = kind == DS_NODE_ARRAY,
      .boolean = kind == DS_NODE_BOOL,
  };
  return fact;
}

const guint64 *
ds_facts_find_digest(DsFacts *self, guint64 key)
{
  const guint64 *pair = g_hash_table_lookup(self->digests, &key);
  return pair ? pair + 1 : NULL;
}

const guint64 *
ds_facts_keep_digest(DsFacts *self, guint64 key, guint64 digest)
{
  guint64 *pair = g_memdup2((guint64[]){key, digest}, 2 * sizeof *pair);

  g_hash_table_add(self->digests, pair);
  return pair + 1;
}

int
ds_fact_compare(const DsFact *a, const DsFact *b)
{
  const DsFactPath *first = a->path, *second = b->path;
  const int order = (first->role == DS_ROLE_STATE) - (second->role == DS_ROLE_STATE);

  return order ? order : (first->index > second->index) - (first->index < second->index);
}

static int
compare_entries(gconstpointer a, gconstpointer b)
{
  return ds_fact_compare(*(DsFact *const *)a, *(DsFact *const *)b);
}

static void
finish_event(DsFacts *self, DsEventFacts *event)
{
  g_ptr_array_sort(self->gathered, compare_entries);
  event->n_facts = self->gathered->len;
  event->facts = g_memdup2(self->gathered->pdata, event->n_facts * sizeof(DsFact *));
  for (; event->n_telling < event->n_facts; event->n_telling++) {
    const DsFact *fact = event->facts[event->n_telling];
    if (fact->path->role == DS_ROLE_STATE)
      break;
    if (fact->path->role == DS_ROLE_SHADER)
      event->program = ds_digest_mix(event->program, fact->id);
  }
  g_ptr_array_set_size(self->gathered, 0);
}

static gboolean
read_side(DsFacts *self, DsSide side, GCancellable *cancellable, GError **error)
{
  DsCapture *capture = self->captures[side];
  g_autoptr(DsStateQueue) states = ds_state_queue_new(capture);

  self->side = side;
  self->n_events[side] = ds_capture_get_n_events(capture);
  self->events[side] = g_new0(DsEventFacts, self->n_events[side]);
  g_hash_table_remove_all(self->images);

  for (guint i = 0; i < self->n_events[side]; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    DsValue *state = ds_state_queue_take(states, error);
    if (!state)
      return FALSE;

    self->current = &self->events[side][i];
    self->current->event = ds_capture_get_event(capture, i + 1);
    self->current->has_state = ds_value_get_kind(state) == DS_NODE_GROUP;
    ds_facts_gather_event(self, state);
    ds_facts_note_writes(self);
    finish_event(self, self->current);
  }
  return TRUE;
}

static void
free_fact(gpointer fact)
{
  g_free((gpointer)((DsFact *)fact)->value.numbers);
  g_free(fact);
}

DsFacts *
ds_facts_read(DsCapture *a, DsCapture *b, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsFacts) self = g_new0(DsFacts, 1);

  self->captures[DS_SIDE_A] = g_object_ref(a);
  self->captures[DS_SIDE_B] = g_object_ref(b);
  self->paths = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  self->facts = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_fact, NULL);
  self->images = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  self->digests = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  self->texts = g_string_chunk_new(65536);
  self->gathered = g_ptr_array_new();
  self->root = g_new(DsFactPath, 1);
  *self->root = (DsFactPath){.id = 1, .text = "", .name = "", .kind = DS_DIFFERENCE_STATE};
  self->labels = ds_facts_member(self, self->root, "labels");

  if (!read_side(self, DS_SIDE_A, cancellable, error) ||
      !read_side(self, DS_SIDE_B, cancellable, error))
    return NULL;
  g_hash_table_remove_all(self->images);
  g_hash_table_remove_all(self->digests);
  return g_steal_pointer(&self);
}

void
ds_facts_free(DsFacts *self)
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    for (guint i = 0; i < self->n_events[side]; i++)
      g_free(self->events[side][i].facts);
    g_free(self->events[side]);
    g_object_unref(self->captures[side]);
  }
  g_hash_table_unref(self->paths);
  g_hash_table_unref(self->facts);
  g_hash_table_unref(self->images);
  g_hash_table_unref(self->digests);
  g_string_chunk_free(self->texts);
  g_ptr_array_unref(self->gathered);
  g_free(self->root);
  g_free(self);
}
