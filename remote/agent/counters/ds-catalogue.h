/* What the files of this folder share about the catalogue and the samples. */
#pragma once

#include "remote/agent/counters/ds-counters.h"

/* Comes after the capture's lock and before all others. A thread may take it more than once. */
void ds_counters_lock(void);
bool ds_counters_try_lock(void);
void ds_counters_unlock(void);

/* The rest need the lock. */

/* ds-counters.c */
bool ds_catalogue_wants(const DsCounterSource *source);
void ds_catalogue_announce_changes(void);
void ds_catalogue_take_published(uint64_t sample);

/* Fills in those of a sample's PerfKit counters that no hardware has taken over. */
void ds_catalogue_fill_pairings(double values[DS_N_TABLE_COUNTERS]);

/* ds-samples.c */

/* Starts a sample with every value NaN. `frame` is 0 if it is not for the host. */
uint64_t ds_samples_add(uint64_t frame, unsigned surface, double time);

/* The current context's samples from `oldest` on, or with 0 none, wait for source `source`. */
void ds_samples_owe(unsigned source, uint64_t oldest);

/* Finishes and sends the samples that have their values or have waited too long, or `all`. */
void ds_samples_finish(bool all);
void ds_samples_after_fork(void);

/* ds-triggers.c */
void ds_triggers_check(uint64_t frame, const double *values, size_t count);

/* The sources that every agent has. */
extern const DsCounterSource ds_gpu_time_source, ds_statistics_source, ds_video_memory_source;

/* ds-gpu-time.c, without the lock: where time is fenced, waits for the frame's commands. */
void ds_gpu_time_fence(void);

/* ds-memory.c */
void ds_memory_sample(uint64_t sample);
