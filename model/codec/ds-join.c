#include "model/codec/ds-join.h"

#include <stdlib.h>

/* Events that are alike are paired in order. That is safe where both frames have as many of them,
 * and otherwise a guess, which is made last and only among events that draw as much. */
static const struct {
  DsLikeness likeness;
  bool needs_as_many;
} stages[] = {
    {DS_LIKE_VALUES, false},   {DS_LIKE_BINDINGS, true}, {DS_LIKE_SIZE, true},
    {DS_LIKE_BINDINGS, false}, {DS_LIKE_SIZE, false},    {DS_LIKE_STATE, true},
    {DS_LIKE_PROGRAM, true},
};

typedef struct {
  uint64_t hash;
  uint32_t position;
  bool joined;
} Item;

/* The events of one frame that have no partner yet. */
typedef struct {
  const DsEventKey *keys;
  Item *items;
  size_t count;
} Side;

static int
compare_items(const void *a, const void *b)
{
  const Item *first = a, *second = b;
  if (first->hash != second->hash)
    return first->hash < second->hash ? -1 : 1;
  return (first->position > second->position) - (first->position < second->position);
}

static Side
open_side(const DsEventKey *keys, size_t count)
{
  Side side = {keys, calloc(count + 1, sizeof(Item)), count};
  for (size_t i = 0; side.items && i < count; i++)
    side.items[i].position = (uint32_t)i;
  return side;
}

static void
sort_by(Side *side, DsLikeness likeness)
{
  size_t kept = 0;
  for (size_t i = 0; i < side->count; i++) {
    Item item = side->items[i];
    item.hash = side->keys[item.position].hashes[likeness];
    if (!item.joined)
      side->items[kept++] = item;
  }
  side->count = kept;
  qsort(side->items, kept, sizeof(Item), compare_items);
}

static size_t
count_run(const Side *side, size_t from, uint64_t hash)
{
  size_t end = from;
  while (end < side->count && side->items[end].hash == hash)
    end++;
  return end - from;
}

static void
pair_runs(Side *before, Side *after, bool needs_as_many, uint32_t *partners)
{
  for (size_t a = 0, b = 0; a < before->count && b < after->count;) {
    uint64_t hash =
        before->items[a].hash < after->items[b].hash ? before->items[a].hash : after->items[b].hash;
    size_t n_before = count_run(before, a, hash), n_after = count_run(after, b, hash);

    for (size_t i = 0; i < n_before && i < n_after && (n_before == n_after || !needs_as_many);
         i++) {
      partners[after->items[b + i].position] = before->items[a + i].position;
      before->items[a + i].joined = after->items[b + i].joined = true;
    }
    a += n_before;
    b += n_after;
  }
}

bool
ds_join(const DsEventKey *reference, size_t n_reference, const DsEventKey *events, size_t n_events,
        uint32_t *partners)
{
  Side before = open_side(reference, n_reference), after = open_side(events, n_events);
  bool has_memory = before.items && after.items;

  for (size_t i = 0; i < n_events; i++)
    partners[i] = DS_UNJOINED;
  for (size_t i = 0; has_memory && i < sizeof stages / sizeof *stages; i++) {
    sort_by(&before, stages[i].likeness);
    sort_by(&after, stages[i].likeness);
    pair_runs(&before, &after, stages[i].needs_as_many, partners);
  }
  free(before.items);
  free(after.items);
  return has_memory;
}
