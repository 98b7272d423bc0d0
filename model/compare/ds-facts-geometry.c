/* A draw's geometry as facts: the values that it fetches, wherever in a buffer they lie. */
#include "model/compare/ds-facts.h"

/* Bounds the time that a damaged count can take. */
#define MAX_FETCHES (1U << 25)
#define MAX_SLOTS (1U << 20)

gboolean
ds_fetch_next(DsFetch *self, DsGeometry *geometry, guint attribute)
{
  const guint n_rows = MIN(ds_geometry_get_n_rows(geometry), MAX_FETCHES);
  const gboolean started = self->started;

  self->started = TRUE;
  if (ds_geometry_get_attribute(geometry, attribute)->divisor == 0) {
    for (self->row += started ? 1 : 0; self->row < n_rows; self->row++) {
      if (ds_geometry_get_value(geometry, attribute, self->row, 0, self->value))
        return TRUE;
      if (!ds_geometry_get_row(geometry, self->row).restart)
        break;
    }
    return FALSE;
  }

  /* Each instance, at the first vertex of each draw of a multi-draw. */
  for (self->instance += started ? 1 : 0; self->row < n_rows; self->instance = 0) {
    if (self->instance < MAX_FETCHES &&
        ds_geometry_get_value(geometry, attribute, self->row, self->instance, self->value))
      return TRUE;

    const guint draw = ds_geometry_get_row(geometry, self->row).draw;
    if (draw + 1 >= ds_geometry_get_n_draws(geometry))
      break;
    while (self->row < n_rows && ds_geometry_get_row(geometry, self->row).draw == draw)
      self->row++;
  }
  return FALSE;
}

typedef struct {
  DsFacts *facts;
  DsValue *state;
  /* These are read only for a digest that is not known yet. */
  gboolean tried;
  DsGeometry *geometry;
  GArray *distinct; /* guint: the rows that fetch a vertex for the first time */
  guint64 indices;
} Reader;

/* Indices count by their distance from the first, which stays the same when a mesh moves within
 * its buffer. */
static void
read_rows(Reader *reader)
{
  const guint n_rows = MIN(ds_geometry_get_n_rows(reader->geometry), MAX_FETCHES);
  const gint64 first = ds_geometry_get_row(reader->geometry, 0).vertex;
  const gsize n_slots = (gsize)1 << g_bit_storage(MIN(n_rows, MAX_SLOTS - 1));
  /* The vertex last seen in each slot, plus 1. A clash only has one fetched again. */
  g_autofree guint64 *seen = g_new0(guint64, n_slots);

  reader->distinct = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < n_rows; i++) {
    const DsVertexRow row = ds_geometry_get_row(reader->geometry, i);
    const guint64 distance = (guint64)(row.vertex - first);

    reader->indices = ds_digest_mix(reader->indices, row.restart ? G_MAXINT64 : distance);
    if (row.vertex >= 0 && seen[distance & (n_slots - 1)] != (guint64)row.vertex + 1) {
      seen[distance & (n_slots - 1)] = (guint64)row.vertex + 1;
      g_array_append_val(reader->distinct, i);
    }
  }
}

static guint64
mix_value(guint64 digest, const double value[4])
{
  guint64 words[4];

  memcpy(words, value, sizeof words);
  for (guint i = 0; i < 4; i++)
    digest = ds_digest_mix(digest, words[i]);
  return digest;
}

static guint64
digest_attribute(Reader *reader, guint attribute)
{
  DsFetch fetch = {0};
  guint64 digest = 0;

  if (ds_geometry_get_attribute(reader->geometry, attribute)->divisor != 0) {
    while (ds_fetch_next(&fetch, reader->geometry, attribute))
      digest = mix_value(digest, fetch.value);
    return digest;
  }

  if (!reader->distinct)
    read_rows(reader);
  for (guint i = 0; i < reader->distinct->len; i++)
    if (ds_geometry_get_value(reader->geometry, attribute,
                              g_array_index(reader->distinct, guint, i), 0, fetch.value))
      digest = mix_value(digest, fetch.value);
  return digest;
}

/* `attribute` is -1 for the indices. */
static const guint64 *
read_digest(Reader *reader, guint64 key, int attribute)
{
  DsFacts *self = reader->facts;

  if (!reader->tried)
    reader->geometry = ds_geometry_new(self->captures[self->side], reader->state, NULL);
  reader->tried = TRUE;
  if (!reader->geometry ||
      (attribute >= 0 && ds_geometry_get_attribute(reader->geometry, (guint)attribute)->missing))
    return NULL;
  if (attribute >= 0)
    return ds_facts_keep_digest(self, key, digest_attribute(reader, (guint)attribute));
  if (!reader->distinct)
    read_rows(reader);
  return ds_facts_keep_digest(self, key, reader->indices);
}

static void
add_data(Reader *reader, DsFactPath *path, guint64 key, int attribute)
{
  const guint64 *digest =
      ds_facts_find_digest(reader->facts, key) ?: read_digest(reader, key, attribute);

  if (digest)
    ds_facts_add_digest(reader->facts, path, *digest);
  else
    ds_facts_add_missing(reader->facts, path);
}

/* Which elements a draw fetches from per-vertex arrays, whatever its number of instances. */
static guint64
digest_selection(DsValue *input)
{
  static const char *const fields[] = {"first", "count", "base_vertex"};
  DsValue *draws = ds_value_lookup(input, "draws");
  guint64 digest = ds_digest_mix(2, ds_value_digest(ds_value_lookup(input, "indices")));

  for (guint i = 0; i < ds_value_get_n_children(draws); i++)
    for (guint j = 0; j < G_N_ELEMENTS(fields); j++)
      digest = ds_digest_mix(digest,
                             (guint64)ds_value_get_int(ds_value_get_child(draws, i), fields[j], 0));
  return digest;
}

/* Returns whether it has a value for each vertex. */
static gboolean
gather_attribute(Reader *reader, const DsFactPath *parent, DsValue *input, guint index,
                 guint64 selection)
{
  DsFacts *self = reader->facts;
  DsValue *entry = ds_value_get_child(ds_value_lookup(input, "attributes"), index);
  DsFactPath *attribute = ds_facts_entry(self, parent, ds_value_get_string(entry, "name"));

  if (!ds_value_get_boolean(entry, "enabled", FALSE)) {
    ds_facts_add_value(self, ds_facts_telling(self, attribute, "value", DS_ROLE_CONSTANT),
                       ds_value_lookup(entry, "value"));
    return FALSE;
  }

  const gboolean instanced = ds_value_get_int(entry, "divisor", 0) != 0;
  DsFactPath *path = instanced
                         ? ds_facts_telling(self, attribute, "instance_data", DS_ROLE_CONSTANT)
                         : ds_facts_telling(self, attribute, "data", DS_ROLE_VERTICES);
  path->form = instanced ? DS_FORM_INSTANCE_DATA : DS_FORM_VERTEX_DATA;
  if (instanced)
    selection = ds_digest_mix(3, ds_value_digest(ds_value_lookup(input, "draws")));
  ds_facts_gather_group(self, attribute, entry);
  add_data(reader, path, ds_digest_mix(selection, ds_value_digest(entry)), (int)index);
  return !instanced;
}

void
ds_facts_gather_geometry(DsFacts *self, DsValue *state)
{
  const DsFactPath *section = ds_facts_section(self, "vertex_input", DS_DIFFERENCE_GEOMETRY);
  const DsFactPath *attributes = ds_facts_member(self, section, "attributes");
  const DsEvent *event = self->current->event;
  DsValue *input = ds_value_lookup(state, "vertex_input");
  DsValue *draws = ds_value_lookup(input, "draws");
  Reader reader = {.facts = self, .state = state};
  gboolean has_vertices = FALSE;

  if (event->topology)
    ds_facts_add_text(self, ds_facts_telling(self, section, "topology", DS_ROLE_SHAPE),
                      event->topology);
  if (event->vertices >= 0)
    ds_facts_add_count(self, ds_facts_telling(self, section, "count", DS_ROLE_SHAPE),
                       event->vertices);
  if (event->instances >= 0)
    ds_facts_add_count(self, ds_facts_telling(self, section, "instances", DS_ROLE_CONSTANT),
                       event->instances);
  if (ds_value_get_kind(draws) != DS_NODE_LIST) {
    self->current->incomplete = TRUE; /* as a display list is */
    return;
  }

  const guint64 selection = digest_selection(input);
  for (guint i = 0; i < ds_value_get_n_children(ds_value_lookup(input, "attributes")); i++)
    has_vertices |= gather_attribute(&reader, attributes, input, i, selection);
  if (ds_value_lookup(input, "indices")) {
    DsFactPath *path = ds_facts_telling(self, section, "indices", DS_ROLE_VERTICES);
    path->form = DS_FORM_INDICES;
    path->notable = FALSE;
    add_data(&reader, path, selection, -1);
  }
  /* With no arrays, a shader has only the number of each vertex to go by. */
  if (!has_vertices)
    ds_facts_add_count(self, ds_facts_member(self, section, "first"),
                       ds_value_get_int(ds_value_get_child(draws, 0), "first", 0));
  g_clear_pointer(&reader.geometry, ds_geometry_unref);
  g_clear_pointer(&reader.distinct, g_array_unref);
}
