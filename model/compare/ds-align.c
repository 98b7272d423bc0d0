/* Events are paired in rounds, from the surest evidence to the weakest:
 *
 * 1. those that are equal and unique in both frames;
 * 2. the same, ignoring what differs throughout the frame, as the camera does;
 * 3. between those that kept their order, the most alike, in order;
 * 4. of what is left anywhere, those that are equal, or alike and share something unique. */
#include "model/compare/ds-align.h"

#include <math.h>

/* The pairs that round 3 scores in all. */
#define BUDGET ((gsize)1 << 20)
/* Fewer values than this, on both sides together, are single changes and not a drift. */
#define MIN_DRIFT 6
#define SKETCH_SIZE 4

/* What it costs to differ in each role, and the cost from which two events are not the same one. */
static const int weights[DS_N_ROLES] = {
    [DS_ROLE_TARGET] = 100, [DS_ROLE_TARGET_SIZE] = 40, [DS_ROLE_SHADER] = 100,
    [DS_ROLE_SHAPE] = 90,   [DS_ROLE_VERTICES] = 55,    [DS_ROLE_TEXTURE] = 100,
    [DS_ROLE_LABEL] = 80,   [DS_ROLE_CONSTANT] = 35,    [DS_ROLE_STATE] = 15,
};
#define TOO_COSTLY 140
#define SURE 60
#define RARE_BONUS 40

typedef enum {
  KEY_EXACT,
  KEY_STEADY,   /* without what drifts */
  KEY_IDENTITY, /* nor constants and state */
  KEY_STATE,    /* the state that does not drift */
  N_KEYS
} Key;

typedef struct {
  guint64 keys[N_KEYS];
  /* Its constants, reduced to a few numbers that are close where the constants are. */
  double sketch[SKETCH_SIZE];
} Summary;

typedef struct {
  DsFacts *facts;
  Summary *summaries[2];
  guint **partners;
} Aligner;

static void
find_drift(DsFacts *facts)
{
  g_autofree gint64 *alone = g_new0(gint64, g_hash_table_size(facts->paths) + 1);
  g_autofree gint64 *shared = g_new0(gint64, g_hash_table_size(facts->paths) + 1);
  gint64 steady_geometry = 0;
  GHashTableIter iter;
  gpointer item;

  for (g_hash_table_iter_init(&iter, facts->facts); g_hash_table_iter_next(&iter, &item, NULL);) {
    const DsFact *fact = item;
    const gboolean in_both = fact->uses[DS_SIDE_A] && fact->uses[DS_SIDE_B];
    const gint64 uses = (gint64)fact->uses[DS_SIDE_A] + fact->uses[DS_SIDE_B];

    (in_both ? shared : alone)[fact->path->index] += uses;
    if (fact->path->role == DS_ROLE_VERTICES)
      steady_geometry += in_both ? uses : -uses;
  }

  for (g_hash_table_iter_init(&iter, facts->paths); g_hash_table_iter_next(&iter, &item, NULL);) {
    DsFactPath *path = item;
    const DsFactRole role = path->role;
    /* Two builds may have other shaders and labels throughout. Two programs differ in more. */
    const gboolean may_drift =
        role == DS_ROLE_CONSTANT || role == DS_ROLE_STATE || role == DS_ROLE_TARGET_SIZE ||
        ((role == DS_ROLE_SHADER || role == DS_ROLE_LABEL) && steady_geometry > 0);

    path->drifts =
        may_drift && alone[path->index] >= MIN_DRIFT && alone[path->index] > shared[path->index];
  }
}

static void
add_to_sketch(Summary *summary, const DsFact *fact)
{
  for (guint i = 0; i < fact->value.n_numbers; i++) {
    const guint64 choice = ds_digest_mix(fact->path->id, i);
    if (isfinite(fact->value.numbers[i]))
      summary->sketch[choice % SKETCH_SIZE] += fact->value.numbers[i] * (choice & 256 ? 1 : -1);
  }
}

static Summary
summarize(const DsEventFacts *event)
{
  Summary summary = {0};

  for (Key key = 0; key < N_KEYS; key++)
    summary.keys[key] = ds_digest_mix(0, event->event->kind);
  for (guint i = 0; i < event->n_facts; i++) {
    const DsFact *fact = event->facts[i];
    const DsFactRole role = fact->path->role;

    summary.keys[KEY_EXACT] += fact->id;
    if (role == DS_ROLE_CONSTANT)
      add_to_sketch(&summary, fact);
    if (fact->path->drifts)
      continue;
    summary.keys[KEY_STEADY] += fact->id;
    if (role != DS_ROLE_CONSTANT)
      summary.keys[role == DS_ROLE_STATE ? KEY_STATE : KEY_IDENTITY] += fact->id;
  }
  return summary;
}

static gboolean
is_rare(const DsFact *fact)
{
  return fact->uses[DS_SIDE_A] == 1 && fact->uses[DS_SIDE_B] == 1;
}

static int
measure_cost(const Aligner *self, guint a, guint b)
{
  const DsEventFacts *first = &self->facts->events[DS_SIDE_A][a];
  const DsEventFacts *second = &self->facts->events[DS_SIDE_B][b];
  const guint64 *keys_a = self->summaries[DS_SIDE_A][a].keys;
  const guint64 *keys_b = self->summaries[DS_SIDE_B][b].keys;
  int both[DS_N_ROLES] = {0}, unequal[DS_N_ROLES] = {0}, lone[DS_N_ROLES] = {0};
  int cost = keys_a[KEY_STATE] == keys_b[KEY_STATE] ? 0 : weights[DS_ROLE_STATE], bonus = 0;

  if (first->event->kind != second->event->kind)
    return TOO_COSTLY;
  if (keys_a[KEY_STEADY] == keys_b[KEY_STEADY] || first->event->kind == DS_EVENT_PRESENT)
    return 0;

  for (guint i = 0, j = 0; i < first->n_telling || j < second->n_telling;) {
    const int order = i == first->n_telling    ? 1
                      : j == second->n_telling ? -1
                                               : ds_fact_compare(first->facts[i], second->facts[j]);
    const DsFact *fact = order <= 0 ? first->facts[i++] : NULL;
    const DsFact *other = order >= 0 ? second->facts[j++] : NULL;
    const DsFactPath *path = (order <= 0 ? fact : other)->path;

    if (fact == other && is_rare(fact))
      bonus = RARE_BONUS;
    if (path->drifts)
      continue;
    (order == 0 ? both : lone)[path->role]++;
    unequal[path->role] += order == 0 && fact != other && !fact->missing && !other->missing;
  }

  for (DsFactRole role = 0; role < DS_ROLE_STATE; role++) {
    if (unequal[role] > 0)
      cost += weights[role] * (both[role] + unequal[role]) / (2 * MAX(both[role], 1));
    else if (lone[role] > 0 && first->has_state && second->has_state)
      /* An edit to a shader takes with it the inputs that it no longer uses. */
      cost += weights[role] / (unequal[DS_ROLE_SHADER] && role > DS_ROLE_SHADER ? 10 : 2);
  }
  return MAX(cost - bonus, 1);
}

static guint
score_pair(const Aligner *self, guint a, guint b)
{
  const Summary *first = &self->summaries[DS_SIDE_A][a], *second = &self->summaries[DS_SIDE_B][b];
  const int cost = measure_cost(self, a, b);
  double distance = 0;

  if (cost >= TOO_COSTLY)
    return 0;
  if (first->keys[KEY_EXACT] == second->keys[KEY_EXACT])
    return (TOO_COSTLY + 20) * 1000;
  for (guint i = 0; i < SKETCH_SIZE; i++)
    distance += fabs(first->sketch[i] - second->sketch[i]);
  return (guint)(TOO_COSTLY - cost) * 1000 + (distance >= 0 ? (guint)(999 / (1 + distance)) : 0);
}

static void
join(Aligner *self, guint a, guint b)
{
  self->partners[DS_SIDE_A][a] = b;
  self->partners[DS_SIDE_B][b] = a;
}

static gboolean
is_free(const Aligner *self, DsSide side, guint event)
{
  return self->partners[side][event] == DS_UNPAIRED;
}

typedef struct {
  guint64 key;
  DsSide side;
  guint event;
} Keyed;

static int
compare_keyed(gconstpointer first, gconstpointer second)
{
  const Keyed *a = first, *b = second;

  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  if (a->side != b->side)
    return a->side < b->side ? -1 : 1;
  return (a->event > b->event) - (a->event < b->event);
}

/* Pairs the free events that have equal keys, in order. With `unique`, only where no other event
 * has the key, whether it is free or not. */
static void
pair_by_key(Aligner *self, Key key, gboolean unique)
{
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Keyed));

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    for (guint i = 0; i < self->facts->n_events[side]; i++) {
      const Keyed item = {self->summaries[side][i].keys[key], side, i};
      if (unique || is_free(self, side, i))
        g_array_append_val(list, item);
    }
  }
  g_array_sort(list, compare_keyed);

  const Keyed *items = (const Keyed *)list->data;
  for (guint start = 0, end = 0; start < list->len; start = end) {
    guint n_a = 0;

    for (; end < list->len && items[end].key == items[start].key; end++)
      n_a += items[end].side == DS_SIDE_A;
    if (unique && end - start != 2)
      continue;
    for (guint i = 0; i < MIN(n_a, end - start - n_a); i++) {
      const guint a = items[start + i].event, b = items[start + n_a + i].event;
      if (is_free(self, DS_SIDE_A, a) && is_free(self, DS_SIDE_B, b))
        join(self, a, b);
    }
  }
}

typedef struct {
  guint a, b;
  int cost;
} Candidate;

static int
compare_candidates(gconstpointer a, gconstpointer b)
{
  return ((const Candidate *)a)->cost - ((const Candidate *)b)->cost;
}

/* Pairs free events that have a fact which no other event has, the most alike first. */
static void
pair_by_rare_facts(Aligner *self, int limit)
{
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

  for (guint a = 0; a < self->facts->n_events[DS_SIDE_A]; a++) {
    const DsEventFacts *event = &self->facts->events[DS_SIDE_A][a];
    guint tried = DS_UNPAIRED;

    for (guint i = 0; is_free(self, DS_SIDE_A, a) && i < event->n_telling; i++) {
      const guint b = event->facts[i]->events[DS_SIDE_B] - 1;

      if (!is_rare(event->facts[i]) || b == tried || !is_free(self, DS_SIDE_B, b))
        continue;
      const Candidate candidate = {a, b, measure_cost(self, a, b)};
      if (candidate.cost < limit)
        g_array_append_val(candidates, candidate);
      tried = b;
    }
  }
  g_array_sort(candidates, compare_candidates);
  for (guint i = 0; i < candidates->len; i++) {
    const Candidate *best = &g_array_index(candidates, Candidate, i);
    if (is_free(self, DS_SIDE_A, best->a) && is_free(self, DS_SIDE_B, best->b))
      join(self, best->a, best->b);
  }
}

/* The free events between two pairs that are in order. */
typedef struct {
  Aligner *aligner;
  GArray *events[2];
} Gap;

static guint
score_in_gap(guint a, guint b, gpointer data)
{
  const Gap *gap = data;
  return score_pair(gap->aligner, g_array_index(gap->events[DS_SIDE_A], guint, a),
                    g_array_index(gap->events[DS_SIDE_B], guint, b));
}

static void
close_gap(Gap *gap)
{
  const GArray *first = gap->events[DS_SIDE_A], *second = gap->events[DS_SIDE_B];
  const gsize share = BUDGET / MAX(gap->aligner->facts->n_events[DS_SIDE_A], 1) * first->len;
  g_autofree guint *partners = ds_sequence_pair(first->len, second->len, share, score_in_gap, gap);

  for (guint i = 0; i < first->len; i++)
    if (partners[i] != DS_UNPAIRED)
      join(gap->aligner, g_array_index(first, guint, i), g_array_index(second, guint, partners[i]));
}

/* Returns the pairs that the gaps hold, and closes them if asked to. */
static guint64
visit_gaps(Aligner *self, gboolean close)
{
  const guint *counts = self->facts->n_events;
  g_autofree gboolean *in_order =
      ds_sequence_find_in_order(self->partners[DS_SIDE_A], counts[DS_SIDE_A]);
  g_autoptr(GArray) first = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autoptr(GArray) second = g_array_new(FALSE, FALSE, sizeof(guint));
  Gap gap = {self, {first, second}};
  guint64 size = 0;

  for (guint a = 0, b = 0; a <= counts[DS_SIDE_A]; a++) {
    const gboolean last = a == counts[DS_SIDE_A];

    if (!last && is_free(self, DS_SIDE_A, a))
      g_array_append_val(first, a);
    if (!last && !in_order[a])
      continue;
    for (; b < (last ? counts[DS_SIDE_B] : self->partners[DS_SIDE_A][a]); b++)
      if (is_free(self, DS_SIDE_B, b))
        g_array_append_val(second, b);
    size += (guint64)first->len * second->len;
    if (close && first->len > 0 && second->len > 0)
      close_gap(&gap);
    g_array_set_size(first, 0);
    g_array_set_size(second, 0);
  }
  return size;
}

void
ds_align(DsFacts *facts, guint *partners[2])
{
  Aligner self = {.facts = facts, .partners = partners};

  find_drift(facts);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    partners[side] = g_new(guint, facts->n_events[side] + 1);
    self.summaries[side] = g_new0(Summary, facts->n_events[side] + 1);
    for (guint i = 0; i < facts->n_events[side]; i++) {
      partners[side][i] = DS_UNPAIRED;
      self.summaries[side][i] = summarize(&facts->events[side][i]);
    }
  }

  pair_by_key(&self, KEY_EXACT, TRUE);
  pair_by_key(&self, KEY_STEADY, TRUE);
  pair_by_key(&self, KEY_IDENTITY, TRUE);
  if (visit_gaps(&self, FALSE) > BUDGET)
    pair_by_rare_facts(&self, SURE);
  visit_gaps(&self, TRUE);
  pair_by_key(&self, KEY_EXACT, FALSE);
  pair_by_rare_facts(&self, TOO_COSTLY);
  pair_by_key(&self, KEY_STEADY, FALSE);

  g_free(self.summaries[DS_SIDE_A]);
  g_free(self.summaries[DS_SIDE_B]);
}
