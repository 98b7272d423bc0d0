#include "remote/agent/util/ds-map.h"

#include <stdlib.h>
#include <string.h>

static size_t
home_of(const DsMap *map, uint64_t key)
{
  return (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15ULL) >> 32) & (map->capacity - 1);
}

static DsMapSlot *
slot_of(const DsMap *map, uint64_t key)
{
  size_t at = home_of(map, key);
  while (map->slots[at].key && map->slots[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->slots[at];
}

void *
ds_map_get(const DsMap *map, uint64_t key)
{
  return map->capacity ? slot_of(map, key)->value : NULL;
}

bool
ds_map_put(DsMap *map, uint64_t key, void *value)
{
  if (map->count * 2 >= map->capacity) {
    DsMap larger = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
      return false;
    for (size_t i = 0; i < map->capacity; i++)
      if (map->slots[i].key)
        *slot_of(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
  }
  DsMapSlot *slot = slot_of(map, key);
  map->count += !slot->key;
  *slot = (DsMapSlot){key, value};
  return true;
}

void *
ds_map_remove(DsMap *map, uint64_t key)
{
  void *value = ds_map_get(map, key);
  if (!value)
    return NULL;

  /* Later entries of the same run move back into the hole, unless that is before their home. */
  size_t mask = map->capacity - 1, hole = (size_t)(slot_of(map, key) - map->slots);
  for (size_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
    if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
      map->slots[hole] = map->slots[at];
      hole = at;
    }
  }
  map->slots[hole] = (DsMapSlot){0};
  map->count--;
  return value;
}

void
ds_map_clear(DsMap *map, void (*destroy)(void *))
{
  for (size_t i = 0; destroy && i < map->capacity; i++)
    if (map->slots[i].key)
      destroy(map->slots[i].value);
  free(map->slots);
  *map = (DsMap){0};
}

bool
ds_map_add_hash(DsMap *map, const DsHash *hash)
{
  uint64_t halves[2];
  memcpy(halves, hash, sizeof halves);
  void *rest = (void *)(uintptr_t)(halves[1] | 1);
  if (ds_map_get(map, halves[0] | 1) == rest)
    return false;
  ds_map_put(map, halves[0] | 1, rest);
  return true;
}

void *
ds_map_get_or_add(DsMap *map, uint64_t key, size_t size)
{
  void *value = ds_map_get(map, key);
  if (value)
    return value;
  value = calloc(1, size);
  if (value && ds_map_put(map, key, value))
    return value;
  free(value);
  return NULL;
}
