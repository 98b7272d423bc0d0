/* A hash map from non-zero 64-bit keys to pointers. */
#pragma once

#include "model/codec/ds-blob.h"
#include "remote/agent/util/ds-util.h"

typedef struct {
  uint64_t key; /* 0 in an empty slot */
  void *value;
} DsMapSlot;

/* All zeroes is an empty map. Walk `slots` up to `capacity` to visit every entry. */
typedef struct {
  DsMapSlot *slots;
  size_t capacity;
  size_t count;
} DsMap;

void *ds_map_get(const DsMap *map, uint64_t key);

/* `value` must not be NULL. False without memory. */
bool ds_map_put(DsMap *map, uint64_t key, void *value);

/* Returns the value that was removed, if any. */
void *ds_map_remove(DsMap *map, uint64_t key);

/* `destroy` may be NULL. */
void ds_map_clear(DsMap *map, void (*destroy)(void *));

/* Uses the map as a set of hashes. False if this one was there already. */
bool ds_map_add_hash(DsMap *map, const DsHash *hash);

/* Returns the value, first adding `size` zeroed bytes as one if there is none. NULL without memory.
 */
void *ds_map_get_or_add(DsMap *map, uint64_t key, size_t size);
