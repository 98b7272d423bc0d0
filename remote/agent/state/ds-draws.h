/* Every kind of draw call as one list of plain draws, with the indices that they use. */
#pragma once

#include "remote/agent/capture/ds-snapshot.h"

typedef struct {
  int64_t first, count, instances, base_vertex, base_instance;
} DsSubDraw;

typedef struct {
  bool has_mode;
  GLenum mode;
  DsBuffer items;      /* DsSubDraw */
  const char *missing; /* why the draws are not known */
  DsRange indirect;

  GLenum index_type; /* 0 without indices */
  uint64_t index_offset;
  DsBuffer indices; /* the bytes of `index_range` */
  DsRange index_range;
  int64_t restart_index; /* -1 for none */

  /* With no vertex at all, `last_vertex` is below `first_vertex`. */
  int64_t first_vertex, last_vertex;
  int64_t vertices, primitives;
} DsDraws;

void ds_draws_decode(DsDraws *draws, DsRole role, const DsCall *call);

/* The same for a draw that is not being captured: nothing is stored, and no index is read, so with
 * indices each `first` is their address or offset. */
void ds_draws_list(DsDraws *draws, DsRole role, const DsCall *call);

/* One draw of `count` vertices, or if `elements` is given, of those 32-bit indices. */
void ds_draws_init(DsDraws *draws, GLenum mode, int64_t count, const DsBuffer *elements);
void ds_draws_clear(DsDraws *draws);

/* The instances that an attribute with this divisor is read for. */
void ds_draws_instance_range(const DsDraws *draws, int divisor, int64_t *first, int64_t *last);

/* Writes the event's counts, and the draws into the open `vertex_input` group. */
void ds_draws_write(DsSnapshot *snapshot, const DsDraws *draws);
