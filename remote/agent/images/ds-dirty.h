/* Finds the tiles of a plane that have changed, sends them, and counts the pixels. */
#pragma once

#include "remote/agent/images/ds-image.h"
#include "remote/agent/link/ds-encoder.h"

/* The pixels that one event changed, in any of its outputs. */
typedef struct {
  uint64_t count;
  uint64_t most;                /* if not 0, `count` cannot pass it */
  int left, top, right, bottom; /* from the top left; the last two are exclusive */
} DsChanges;

/* Starts on another layer of an event's outputs: a pixel counts once in `DsChanges` for each. */
void ds_dirty_next_layer(void);

/* In all of these, planes are in GL's row order, and `changes` may be NULL. */

/* The part of a region in which pixels may yet have changed, in a plane of this height. */
DsRect ds_dirty_narrow(const DsChanges *changes, DsRect region, int height);

/* Brings the copy of a plane up to date with the pixels of a region, and returns how many differed.
 * Their tiles join the batch, whose last few are left for ds_dirty_send(). */
int64_t ds_dirty_merge(DsTileBatch *batch, uint8_t *copy, const uint8_t *pixels, DsRect region,
                       DsChanges *changes);
void ds_dirty_send(DsTileBatch *batch, const uint8_t *plane);

/* Sends a plane that there is nothing to compare with, and counts all of it. */
void ds_dirty_take_all(DsTileBatch *batch, const uint8_t *plane, DsChanges *changes);

void ds_dirty_clear(void);
