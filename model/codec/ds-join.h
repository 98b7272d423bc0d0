/* Finds the events of one frame again in another, in which the scene may have moved. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How alike two events can be, from the most to the least. Each includes those after it. */
typedef enum {
  DS_LIKE_VALUES,   /* the same values were set on the way to it */
  DS_LIKE_BINDINGS, /* the same objects and integers were, and its arguments are equal */
  DS_LIKE_SIZE,     /* it draws as much */
  DS_LIKE_STATE,    /* it has the same target and texture */
  DS_LIKE_PROGRAM,  /* it is the same call, with the same program, in the same debug group */
  DS_N_LIKENESSES
} DsLikeness;

typedef struct {
  uint64_t hashes[DS_N_LIKENESSES];
} DsEventKey;

#define DS_UNJOINED UINT32_MAX

/* Sets `partners[i]` to the position in `reference` of `events[i]`, or to DS_UNJOINED. No position
 * is given twice. Order counts only among events that are otherwise alike, so draws may come, go
 * and change places. False without memory. */
bool ds_join(const DsEventKey *reference, size_t n_reference, const DsEventKey *events,
             size_t n_events, uint32_t *partners);
