/* Experiments on a draw's primitives: only the first of them, and only their edges. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/state/ds-draws.h"
#include "remote/agent/track/ds-count.h"

#include <string.h>

#define MAX_PRIMITIVE_VERTICES 64

static GLsizei
primitive_size(GLenum mode)
{
  GLsizei size = 1;
  while (size < MAX_PRIMITIVE_VERTICES && !ds_count_primitives(mode, size))
    size++;
  return size;
}

static void
limit(const DsHooked *hooked, const char *name, int64_t most)
{
  DsArg *arg = ds_hooked_arg(hooked, name);
  if (arg)
    arg->i = DS_MIN(arg->i, most);
}

static void
cut_multi(const DsHooked *hooked, GLsizei size)
{
  static GLsizei count;
  DsArg *counts = ds_hooked_arg(hooked, "count");
  if (counts && ds_peek(&count, counts->p, sizeof count)) {
    count = DS_MIN(count, size);
    counts->p = &count;
    limit(hooked, "drawcount", 1);
    limit(hooked, "primcount", 1);
  }
}

/* The draw takes its first command, cut down, from a buffer of the agent's. */
static bool
cut_indirect(const DsHooked *hooked, GLsizei size)
{
  static DsBuffer bytes;
  GLuint command[5] = {0};
  DsArg *offset = ds_hooked_arg(hooked, "indirect");
  size_t length = (ds_call_arg(hooked->call, "type") ? 5 : 4) * sizeof *command;
  if (!offset ||
      ds_range_peek(ds_bound_buffer(GL_DRAW_INDIRECT_BUFFER), (uintptr_t)offset->p, length,
                    &bytes) ||
      bytes.length != length)
    return false;
  memcpy(command, bytes.data, length);
  command[0] = DS_MIN(command[0], (GLuint)size);
  command[1] = DS_MIN(command[1], 1);
  if (!ds_bind_scratch(GL_DRAW_INDIRECT_BUFFER, command, sizeof command))
    return false;
  offset->p = NULL;
  limit(hooked, ds_call_arg(hooked->call, "maxdrawcount") ? "maxdrawcount" : "drawcount", 1);
  limit(hooked, "primcount", 1);
  return true;
}

void
ds_geometry_cut(DsHooked *hooked)
{
  GLsizei size = primitive_size((GLenum)ds_call_int(hooked->call, "mode", GL_POINTS));
  DsRole role = hooked->role;
  if (role == DS_ROLE_DRAW) {
    limit(hooked, "count", size);
    limit(hooked, "instancecount", 1);
    limit(hooked, "primcount", 1);
  } else if (role == DS_ROLE_MULTI_DRAW) {
    cut_multi(hooked, size);
  } else if (role == DS_ROLE_BEGIN) {
    hooked->vertex_limit = (unsigned)size;
  } else if (role == DS_ROLE_CALL_LIST || role == DS_ROLE_OPAQUE_DRAW ||
             (role == DS_ROLE_INDIRECT_DRAW && !cut_indirect(hooked, size))) {
    ds_experiment_falls_short(DS_EXPERIMENT_ONE_PRIMITIVE,
                              N_("Display lists, and draws whose vertices only the driver knows, "
                                 "cannot be cut."));
  }
}

static DsBuffer edges; /* pairs of 32-bit indices */

/* Adds the triangle that `vertex` completes. `run` counts the vertices before it in its strip. */
static void
add_triangle(GLenum mode, int64_t run, uint32_t corners[2], uint32_t vertex)
{
  if (mode == GL_TRIANGLES ? run % 3 == 2 : run >= 2) {
    const uint32_t pairs[] = {corners[0], corners[1], corners[1], vertex, vertex, corners[0]};
    ds_buffer_append(&edges, pairs, sizeof pairs);
  }
  if (mode != GL_TRIANGLE_FAN || run < 2)
    corners[0] = corners[1];
  corners[1] = vertex;
}

/* Returns the highest vertex. */
static uint32_t
list_edges(const DsDraws *draws, const DsSubDraw *draw)
{
  static DsBuffer indices;
  DsScalar scalar = draws->index_type == GL_UNSIGNED_BYTE    ? DS_SCALAR_U8
                    : draws->index_type == GL_UNSIGNED_SHORT ? DS_SCALAR_U16
                                                             : DS_SCALAR_U32;
  int64_t count = draw->count, run = 0;
  uint32_t corners[2] = {0}, highest = 0;
  if (draws->index_type) {
    ds_range_peek(ds_bound_buffer(GL_ELEMENT_ARRAY_BUFFER), (uint64_t)draw->first,
                  (uint64_t)count * ds_scalar_size(scalar), &indices);
    count = (int64_t)(indices.length / ds_scalar_size(scalar));
  }

  ds_buffer_reset(&edges);
  for (int64_t i = 0; i < count && !edges.failed; i++) {
    int64_t index = draws->index_type ? (int64_t)ds_scalar_read(scalar, indices.data, (size_t)i)
                                      : draw->first + i;
    if (index == draws->restart_index) {
      run = 0;
      continue;
    }
    uint32_t vertex = (uint32_t)(index + draw->base_vertex);
    add_triangle(draws->mode, run++, corners, vertex);
    highest = DS_MAX(highest, vertex);
  }
  return highest;
}

/* GLES 2 need not have 32-bit indices. */
static void
draw_edges(const DsDraws *draws, const DsSubDraw *draw)
{
  bool narrow = list_edges(draws, draw) < UINT16_MAX;
  size_t count = edges.failed ? 0 : edges.length / sizeof(uint32_t), mark = ds_changes_mark();
  GLenum type = narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
  for (size_t i = 0; narrow && i < count; i++)
    memmove(edges.data + 2 * i, edges.data + 4 * i, 2);

  if (count && ds_bind_scratch(GL_ELEMENT_ARRAY_BUFFER, edges.data, count * (narrow ? 2 : 4))) {
    if (draw->instances == 1)
      GL.DrawElements(GL_LINES, (GLsizei)count, type, NULL);
    else if (HAS(DIVISOR))
      GL.DrawElementsInstanced(GL_LINES, (GLsizei)count, type, NULL, (GLsizei)draw->instances);
  }
  ds_changes_undo(mark, false);
  ds_count_geometry(&ds_thread.context->tally, draws->mode, draw->count, (GLsizei)draw->instances);
}

static void
draw_as_lines(DsHooked *hooked)
{
  DsDraws draws;
  ds_guard_enter();
  ds_draws_list(&draws, hooked->role, hooked->call);
  const DsSubDraw *items = (const DsSubDraw *)draws.items.data;
  for (size_t i = 0; i < draws.items.length / sizeof *items; i++)
    draw_edges(&draws, &items[i]);
  ds_draws_clear(&draws);
  ds_guard_leave();
}

void
ds_geometry_outline(DsDraw *draw)
{
  DsHooked *hooked = draw->hooked;
  if (HAS(DESKTOP)) {
    ds_change((DsStateKey){.kind = DS_CHANGE_POLYGON_MODE}, (DsStateValues){{GL_LINE, GL_LINE}});
    return;
  }

  int64_t mode = ds_call_int(hooked->call, "mode", GL_POINTS);
  if (mode < GL_TRIANGLES || hooked->role > DS_ROLE_INDIRECT_DRAW)
    return;
  if (mode > GL_TRIANGLE_FAN || (draw->facts && draw->facts->has_geometry) || ds_is_feeding_back())
    ds_experiment_falls_short(DS_EXPERIMENT_WIREFRAME,
                              N_("On OpenGL ES, draws with tessellation, a geometry shader or "
                                 "transform feedback stay filled."));
  else
    hooked->instead = draw_as_lines;
}
