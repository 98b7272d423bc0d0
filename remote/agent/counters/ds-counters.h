/* The values that are reported for every frame: their catalogue, their sources and their history.
 *
 * Each frame that ends while a host or the heads-up display is watching gives one sample. Samples
 * are numbered from 1 for the life of the process, and wait a few frames for their late values. */
#pragma once

#include "model/codec/ds-counter-table.h"
#include "remote/agent/track/ds-objects.h"

#define DS_MAX_COUNTERS 4096
#define DS_MAX_LATE_SAMPLES 16 /* a sample goes without the values that are later than this */
#define DS_RECENT_SAMPLES 256

/* For sources. Their functions run one at a time, on the thread that draws, with a usable context
 * current, inside the guard of capture/ds-guard.h, and only while someone is watching. Several
 * contexts may take turns, so a source keeps its GL objects by `ds_thread.context->id`. Any
 * function may be NULL. */
typedef struct {
  /* Once for each context, before any other call for it. Defines the source's counters. */
  void (*discover)(void);
  /* Around a frame's own commands, while any of the source's counters is chosen and no capture is
   * running. Each `begin` gets its `end` on the same context, unless that is destroyed first. */
  void (*begin)(void);
  void (*end)(void);
  /* After each present, from the first `begin` until `stop`. The frame that last had its `end` is
   * `sample`; that is 0 if there was no such frame, or it is not wanted. Sets
   * whatever values are ready, of this sample and of earlier ones, and returns the oldest sample
   * that it still owes values, or 0. It may block only with `wait`, at the end of a run. */
  uint64_t (*collect)(uint64_t sample, bool wait);
  /* Whether `stop` would have to wait for the GPU. If so it is put off to a later frame. */
  bool (*is_busy)(void);
  /* None of its counters is chosen any longer: it deletes what it has in the current context. */
  void (*stop)(void);
  /* The context has been destroyed, and its objects with it. No context need be current. */
  void (*forget)(unsigned context_id);
} DsCounterSource;

/* The next four are for a source's functions only. */

/* Adds a counter, or takes over the one with the same id, such as a PerfKit row of the table. The
 * strings are copied. Returns its index, or -1 if there is no room. */
int ds_counters_define(const DsCounterSource *source, const DsCounterRow *row);

/* Says why a counter cannot be measured here, or with NULL that it can again. */
void ds_counters_set_unavailable(int index, const char *reason);
bool ds_counters_is_chosen(int index);
void ds_counters_set(uint64_t sample, int index, double value);

/* For anyone else, from any thread. */

typedef enum {
  DS_WATCHER_HOST,
  DS_WATCHER_HUD,
  DS_WATCHER_TRIGGERS,
  DS_WATCHER_EXPERIMENTS,
  DS_WATCHER_TRIALS,
  DS_N_WATCHERS
} DsWatcher;

/* `ids` has commas between the counters that `watcher` wants beyond the default set, and may be
 * empty. They need not be defined yet. With NULL it stops watching. */
void ds_counters_watch(DsWatcher watcher, const char *ids);

/* The index of a counter, or -1. */
int ds_counters_find(const char *id);

/* Fills in `row`, whose strings last for ever. Returns why it is unavailable, or NULL. */
const char *ds_counters_describe(int index, DsCounterRow *row);

/* Copies the newest finished samples of one counter, oldest first, and returns how many. They are
 * those of `surface`, or with 0 of all. A value that was not measured is NaN. */
size_t ds_counters_recent(int index, unsigned surface, float *values, size_t capacity);

/* Sends the COUNTERS record. */
void ds_counters_announce(void);

/* Sets one of the program's own counters for the current frame. */
void ds_counters_publish(const char *id, const char *unit, double value);
