#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/queries/ds-queries.h"

static const struct {
  GLenum target;
  DsFeature feature;
} statistics[DS_N_STATISTICS] = {
    {GL_VERTICES_SUBMITTED, DS_HAS_ALWAYS},
    {GL_PRIMITIVES_SUBMITTED, DS_HAS_ALWAYS},
    {GL_VERTEX_SHADER_INVOCATIONS, DS_HAS_ALWAYS},
    {GL_TESS_CONTROL_SHADER_PATCHES, DS_HAS_TESSELLATION},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, DS_HAS_TESSELLATION},
    {GL_GEOMETRY_SHADER_INVOCATIONS, DS_HAS_GEOMETRY},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, DS_HAS_GEOMETRY},
    {GL_CLIPPING_INPUT_PRIMITIVES, DS_HAS_ALWAYS},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, DS_HAS_ALWAYS},
    {GL_FRAGMENT_SHADER_INVOCATIONS, DS_HAS_ALWAYS},
    {GL_COMPUTE_SHADER_INVOCATIONS, DS_HAS_COMPUTE},
};

static DsQueryRing *
ring_of(DsRingKind kind)
{
  return &ds_thread.context->queries.rings[kind];
}

static DsQuerySet *
set_at(DsQueryRing *ring, unsigned position)
{
  return &ring->sets[position % DS_RING_FRAMES];
}

static void
delete_query(GLuint *name)
{
  if (*name)
    GL.DeleteQueries(1, name);
  *name = 0;
}

bool
ds_ring_has_timestamps(void)
{
  GLint bits = 0;
  if (HAS(TIMERS) && HAS(QUERIES))
    GL.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
  return bits > 0;
}

bool
ds_ring_has_statistic(int statistic)
{
  return HAS(PIPELINE_STATISTICS) && GL.has[statistics[statistic].feature];
}

static void
stamp(GLuint *name)
{
  GL.GenQueries(1, name);
  GL.QueryCounter(*name, GL_TIMESTAMP);
}

void
ds_ring_begin(DsRingKind kind)
{
  DsQueryRing *ring = ring_of(kind);
  if (ring->open || ring->ended - ring->taken == DS_RING_FRAMES)
    return;
  DsQuerySet *set = set_at(ring, ring->ended);
  *set = (DsQuerySet){0};
  ring->open = true;
  if (kind != DS_RING_STATISTICS) {
    stamp(&set->names[0]);
    return;
  }

  ds_guard_failed();
  for (int i = 0; i < DS_N_STATISTICS; i++) {
    GLint active = 1;
    if (ds_ring_has_statistic(i))
      GL.GetQueryiv(statistics[i].target, GL_CURRENT_QUERY, &active);
    if (active)
      continue;
    GL.GenQueries(1, &set->names[i]);
    GL.BeginQuery(statistics[i].target, set->names[i]);
    if (ds_guard_failed())
      delete_query(&set->names[i]);
  }
}

void
ds_ring_end(DsRingKind kind)
{
  DsQueryRing *ring = ring_of(kind);
  ring->unassigned = ring->open;
  if (!ring->open)
    return;
  DsQuerySet *set = set_at(ring, ring->ended++);
  ring->open = false;
  if (kind != DS_RING_STATISTICS)
    stamp(&set->names[1]);
  for (int i = 0; kind == DS_RING_STATISTICS && i < DS_N_STATISTICS; i++)
    if (set->names[i])
      GL.EndQuery(statistics[i].target);
}

void
ds_ring_assign(DsRingKind kind, uint64_t sample)
{
  DsQueryRing *ring = ring_of(kind);
  if (ring->unassigned)
    set_at(ring, ring->ended - 1)->sample = sample;
  ring->unassigned = false;
}

static bool
is_ready(const DsQuerySet *set)
{
  GLuint ready = GL_TRUE;
  for (int i = DS_N_STATISTICS - 1; ready && i >= 0; i--)
    if (set->names[i])
      GL.GetQueryObjectuiv(set->names[i], GL_QUERY_RESULT_AVAILABLE, &ready);
  return ready;
}

static void
read_set(DsQuerySet *set, DsQueryResults *results)
{
  *results = (DsQueryResults){.sample = set->sample};
  for (int i = 0; i < DS_N_STATISTICS; i++) {
    GLuint narrow = 0;
    results->known[i] = set->names[i] && set->sample;
    if (results->known[i] && HAS(TIMERS))
      GL.GetQueryObjectui64v(set->names[i], GL_QUERY_RESULT, &results->values[i]);
    else if (results->known[i])
      GL.GetQueryObjectuiv(set->names[i], GL_QUERY_RESULT, &narrow);
    results->values[i] |= narrow;
    delete_query(&set->names[i]);
  }
}

bool
ds_ring_take(DsRingKind kind, bool wait, DsQueryResults *results)
{
  DsQueryRing *ring = ring_of(kind);
  if (ring->taken == ring->ended)
    return false;

  DsQuerySet *set = set_at(ring, ring->taken);
  GLuint query_buffer = ds_bound_buffer(GL_QUERY_BUFFER);
  if (query_buffer)
    GL.BindBuffer(GL_QUERY_BUFFER, 0);
  bool ready = wait || !set->sample || is_ready(set);
  if (ready)
    read_set(set, results);
  if (query_buffer)
    GL.BindBuffer(GL_QUERY_BUFFER, query_buffer);
  ring->taken += ready;
  return ready;
}

uint64_t
ds_ring_oldest(DsRingKind kind)
{
  DsQueryRing *ring = ring_of(kind);
  return ring->taken == ring->ended ? 0 : set_at(ring, ring->taken)->sample;
}

void
ds_ring_clear(DsRingKind kind)
{
  DsQueryRing *ring = ring_of(kind);
  ds_ring_end(kind);
  for (int frame = 0; frame < DS_RING_FRAMES; frame++)
    for (int i = 0; i < DS_N_STATISTICS; i++)
      delete_query(&ring->sets[frame].names[i]);
  *ring = (DsQueryRing){0};
}

bool
ds_ring_was_disjoint(void)
{
  DsFrameQueries *queries = &ds_thread.context->queries;
  bool now = GL.es && ds_get_int(GL_GPU_DISJOINT_EXT);
  bool disjoint = now || queries->disjoint_for_agent;
  queries->disjoint_for_program |= now;
  queries->disjoint_for_agent = false;
  return disjoint;
}

bool
ds_queries_share_disjoint(bool disjoint)
{
  DsFrameQueries *queries = &ds_thread.context->queries;
  bool owed = queries->disjoint_for_program;
  queries->disjoint_for_agent |= disjoint;
  queries->disjoint_for_program = false;
  return disjoint || owed;
}

void
ds_queries_yield_target(GLenum target)
{
  DsQueryRing *ring = ring_of(DS_RING_STATISTICS);
  for (int i = 0; ring->open && i < DS_N_STATISTICS; i++) {
    GLuint *name = &set_at(ring, ring->ended)->names[i];
    if (statistics[i].target == target && *name && ds_can_inspect()) {
      GL.EndQuery(target);
      delete_query(name);
    }
  }
}

/* `active` gets the query's target if it is running, and otherwise 0. */
static GLuint *
find_name(GLuint name, GLenum *active)
{
  for (DsRingKind kind = 0; name && kind < DS_N_RINGS; kind++) {
    DsQueryRing *ring = ring_of(kind);
    int count = kind != DS_RING_STATISTICS ? 2 : DS_N_STATISTICS;
    for (unsigned at = ring->taken; at != ring->ended + ring->open; at++) {
      for (int i = 0; i < count; i++) {
        if (set_at(ring, at)->names[i] != name)
          continue;
        *active = kind == DS_RING_STATISTICS && at == ring->ended ? statistics[i].target : 0;
        return &set_at(ring, at)->names[i];
      }
    }
  }
  return NULL;
}

bool
ds_queries_owns(GLuint name)
{
  GLenum active;
  return find_name(name, &active) != NULL;
}

void
ds_queries_yield_names(GLsizei count, const GLuint *names)
{
  for (GLsizei i = 0; names && i < count; i++) {
    GLenum active;
    GLuint *name = find_name(names[i], &active);
    if (name && active)
      ds_queries_yield_target(active);
    else if (name && ds_can_query())
      delete_query(name);
  }
}
