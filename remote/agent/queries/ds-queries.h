/* All of the agent's GL queries. They yield to the program's: a target that it has active is left
 * out, and a name that it picks is given up. */
#pragma once

#include "model/codec/ds-buffer.h"
#include "model/codec/ds-counter-table.h"
#include "remote/agent/gl/ds-features.h"

/* ds-draw-queries.c: for a capture and for the profiler. */

#define DS_N_DRAW_STATISTICS 9

/* Starts counting the samples and pipeline work of one draw. */
void ds_queries_begin(void);

/* Writes `statistics`, if there are any. Returns how many samples passed, or -1 if that is not
 * known. */
int64_t ds_queries_end(DsBuffer *out);

/* The same as numbers, -1 for those that were not counted, and the name of each. */
void ds_queries_read(int64_t values[DS_N_DRAW_STATISTICS]);
const char *ds_queries_name_statistic(int statistic);

/* ds-frame-queries.c: for counters. Each context has a ring of each kind, so that the results of a
 * frame are read once they are ready. */

#define DS_N_STATISTICS (DS_COUNTER_COMPUTE_INVOCATIONS - DS_COUNTER_VERTICES_SUBMITTED + 1)
#define DS_RING_FRAMES 8

typedef enum {
  DS_RING_TIMESTAMPS, /* two values: before the frame's commands, and after them */
  DS_RING_STATISTICS, /* in the order of the counter table */
  DS_RING_SPAN,       /* timestamps around the events that the profiler is timing */
  DS_N_RINGS
} DsRingKind;

typedef struct {
  uint64_t sample; /* 0 if its results are not wanted */
  GLuint names[DS_N_STATISTICS];
} DsQuerySet;

typedef struct {
  DsQuerySet sets[DS_RING_FRAMES];
  unsigned taken, ended; /* counts of sets; the open one is at `ended` */
  bool open;
  bool unassigned; /* the last set to end has no sample yet */
} DsQueryRing;

typedef struct {
  DsQueryRing rings[DS_N_RINGS];
  bool disjoint_for_agent, disjoint_for_program;
} DsFrameQueries;

typedef struct {
  uint64_t sample;
  uint64_t values[DS_N_STATISTICS];
  bool known[DS_N_STATISTICS];
} DsQueryResults;

bool ds_ring_has_timestamps(void);
bool ds_ring_has_statistic(int statistic);

/* These need the guard. A frame that finds the ring full is not measured. */
void ds_ring_begin(DsRingKind kind);
void ds_ring_end(DsRingKind kind);
void ds_ring_assign(DsRingKind kind, uint64_t sample);

/* Takes the oldest frame's results if they are ready, or with `wait` once they are. */
bool ds_ring_take(DsRingKind kind, bool wait, DsQueryResults *results);

/* The oldest sample whose results have not been taken, or 0. */
uint64_t ds_ring_oldest(DsRingKind kind);
void ds_ring_clear(DsRingKind kind);

/* Whether the GPU's clock has jumped since this was last asked. */
bool ds_ring_was_disjoint(void);

/* Before a call of the program's, or a capture's, that uses a target or names queries. */
void ds_queries_yield_target(GLenum target);
void ds_queries_yield_names(GLsizei count, const GLuint *names);

/* Whether a name is one of the agent's, which the program must not see. */
bool ds_queries_owns(GLuint name);

/* Reading GL_GPU_DISJOINT_EXT clears it. Given what the program read, returns what it should see.
 */
bool ds_queries_share_disjoint(bool disjoint);
