/* Counting of draws and primitives. This runs in every frame, so it is a few instructions a call.
 */
#pragma once

#include "remote/agent/ds-context.h"

static inline __attribute__((always_inline)) int64_t
ds_count_primitives(GLenum mode, int64_t vertices)
{
  int64_t count;
  if (__builtin_expect(mode == GL_TRIANGLES, 1))
    return vertices > 0 ? vertices / 3 : 0;

  switch (mode) {
  case GL_POINTS:
    count = vertices;
    break;
  case GL_LINES:
    count = vertices / 2;
    break;
  case GL_LINE_LOOP:
    count = vertices > 1 ? vertices : 0;
    break;
  case GL_LINE_STRIP:
    count = vertices - 1;
    break;
  case GL_TRIANGLE_STRIP:
  case GL_TRIANGLE_FAN:
    count = vertices - 2;
    break;
  case GL_QUADS:
  case GL_LINES_ADJACENCY:
    count = vertices / 4;
    break;
  case GL_QUAD_STRIP:
    count = vertices / 2 - 1;
    break;
  case GL_POLYGON:
    count = vertices >= 3;
    break;
  case GL_LINE_STRIP_ADJACENCY:
    count = vertices - 3;
    break;
  case GL_TRIANGLES_ADJACENCY:
    count = vertices / 6;
    break;
  case GL_TRIANGLE_STRIP_ADJACENCY:
    count = vertices / 2 - 2;
    break;
  case GL_PATCHES:
    count = vertices / DS_MAX(ds_thread.context->patch_vertices, 1);
    break;
  default:
    count = 0;
  }
  return DS_MAX(count, 0);
}

/* GL refuses a negative amount. */
static inline void
ds_count(DsCounterIndex counter, int64_t amount)
{
  ds_thread.context->tally.counts[counter] += (uint64_t)DS_MAX(amount, 0);
}

static inline void
ds_count_batch(DsTally *tally, uint64_t primitives)
{
  int size = 63 - __builtin_clzll(primitives | 1);
  tally->draws++;
  tally->counts[DS_COUNTER_BATCHES_1 + DS_MIN(size, DS_N_BATCH_SIZES - 1)]++;
}

/* Adds the points, lines or triangles of a draw, and returns its primitives. */
static inline __attribute__((always_inline)) uint64_t
ds_count_shapes(DsTally *tally, GLenum mode, uint64_t vertices, uint64_t instances)
{
  uint64_t primitives = (uint64_t)ds_count_primitives(mode, (int64_t)vertices) * instances;
  if (mode == GL_POINTS)
    tally->counts[DS_COUNTER_POINTS] += primitives;
  else if (mode <= GL_LINE_STRIP || mode == GL_LINES_ADJACENCY || mode == GL_LINE_STRIP_ADJACENCY)
    tally->counts[DS_COUNTER_LINES] += primitives;
  else if (mode == GL_QUADS || mode == GL_QUAD_STRIP)
    tally->counts[DS_COUNTER_TRIANGLES] += 2 * primitives;
  else if (mode == GL_POLYGON)
    tally->counts[DS_COUNTER_TRIANGLES] += (vertices - 2) * primitives;
  else if (mode != GL_PATCHES)
    tally->counts[DS_COUNTER_TRIANGLES] += primitives;
  return primitives;
}

static inline __attribute__((always_inline)) uint64_t
ds_count_geometry(DsTally *tally, GLenum mode, int64_t vertices, GLsizei instances)
{
  uint64_t count = (uint64_t)DS_MAX(vertices, 0), copies = (uint64_t)DS_MAX(instances, 0);
  uint64_t primitives = count / 3 * copies;
  if (__builtin_expect(mode == GL_TRIANGLES, 1))
    tally->counts[DS_COUNTER_TRIANGLES] += primitives;
  else
    primitives = ds_count_shapes(tally, mode, count, copies);
  tally->counts[DS_COUNTER_VERTICES] += count * copies;
  tally->primitives += primitives;
  return primitives;
}

static inline __attribute__((always_inline)) void
ds_count_draw(GLenum mode, int64_t vertices, GLsizei instances)
{
  DsTally *tally = &ds_thread.context->tally;
  ds_count_batch(tally, ds_count_geometry(tally, mode, vertices, instances));
}

static inline void
ds_count_multi_draw(GLenum mode, const GLsizei *counts, GLsizei draws)
{
  DsTally *tally = &ds_thread.context->tally;
  uint64_t primitives = 0;
  for (GLsizei i = 0; counts && i < draws; i++)
    primitives += ds_count_geometry(tally, mode, counts[i], 1);
  tally->counts[DS_COUNTER_MULTI_DRAWS]++;
  ds_count_batch(tally, primitives);
}

static inline void
ds_count_unknown_draw(void)
{
  ds_thread.context->tally.draws++;
  ds_thread.context->tally.uncounted++;
  ds_count(DS_COUNTER_INDIRECT_DRAWS, 1);
}

static inline void
ds_count_event(void)
{
  ds_thread.context->tally.other_events++;
}

static inline void
ds_count_upload(void)
{
  ds_thread.context->tally.uploads++;
}

static inline void
ds_count_vertex(void)
{
  ds_thread.context->begin_vertices++;
}

static inline void
ds_count_begin(GLenum mode)
{
  DsContext *context = ds_thread.context;
  if (context->in_begin || mode > GL_PATCHES || !HAS(COMPATIBILITY))
    return;
  context->in_begin = true;
  context->begin_mode = mode;
  context->begin_vertices = 0;
}

static inline void
ds_count_end(void)
{
  DsContext *context = ds_thread.context;
  ds_count(DS_COUNTER_IMMEDIATE_DRAWS, context->in_begin);
  if (context->in_begin)
    ds_count_draw(context->begin_mode, (int64_t)context->begin_vertices, 1);
  context->in_begin = false;
  context->begin_vertices = 0;
}

static inline void
ds_count_set_patch(GLenum name, GLint value)
{
  if (name == GL_PATCH_VERTICES && value > 0)
    ds_thread.context->patch_vertices = value;
}

static inline uint64_t
ds_tally_events(const DsTally *tally)
{
  return tally->draws + tally->uploads + tally->other_events;
}

/* Adds what was counted between `from` and `to`. */
static inline void
ds_tally_add(DsTally *sum, const DsTally *from, const DsTally *to)
{
  sum->draws += to->draws - from->draws;
  sum->primitives += to->primitives - from->primitives;
  sum->uncounted += to->uncounted - from->uncounted;
  sum->uploads += to->uploads - from->uploads;
  sum->other_events += to->other_events - from->other_events;
  for (size_t i = 0; i < DS_COUNT_OF(sum->counts); i++)
    sum->counts[i] += to->counts[i] - from->counts[i];
}
