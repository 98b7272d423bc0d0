#include "remote/agent/queries/ds-queries.h"

#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/gl/ds-targets.h"

enum {
  SAMPLES,
  ANY_SAMPLES,
  CONSERVATIVE_SAMPLES,
  FIRST_STATISTIC
};

/* The first three are one occlusion counter, so at most one of them can be active. */
static const struct {
  const char *name;
  GLenum target;
  DsFeature feature;
} kinds[DS_N_DRAW_STATISTICS] = {
    {"samples_passed", GL_SAMPLES_PASSED, DS_HAS_SAMPLE_COUNTS},
    {"any_samples_passed", GL_ANY_SAMPLES_PASSED, DS_HAS_ANY_SAMPLES},
    {NULL, GL_ANY_SAMPLES_PASSED_CONSERVATIVE, DS_HAS_CONSERVATIVE_SAMPLES},
    {"vertices_submitted", GL_VERTICES_SUBMITTED, DS_HAS_PIPELINE_STATISTICS},
    {"primitives_submitted", GL_PRIMITIVES_SUBMITTED, DS_HAS_PIPELINE_STATISTICS},
    {"vertex_invocations", GL_VERTEX_SHADER_INVOCATIONS, DS_HAS_PIPELINE_STATISTICS},
    {"clipping_input", GL_CLIPPING_INPUT_PRIMITIVES, DS_HAS_PIPELINE_STATISTICS},
    {"clipping_output", GL_CLIPPING_OUTPUT_PRIMITIVES, DS_HAS_PIPELINE_STATISTICS},
    {"fragment_invocations", GL_FRAGMENT_SHADER_INVOCATIONS, DS_HAS_PIPELINE_STATISTICS},
};

/* Made and deleted within one event, so they cannot collide with names that a program picks. */
static GLuint active[DS_COUNT_OF(kinds)];

static bool
exists(size_t kind)
{
  /* On GLES 2, the extension that brings queries brings just these two. */
  return GL.has[kinds[kind].feature] ||
         (GL.es && (kind == ANY_SAMPLES || kind == CONSERVATIVE_SAMPLES));
}

static bool
is_taken(size_t kind)
{
  GLint query = 0;
  ds_queries_yield_target(kinds[kind].target);
  if (exists(kind))
    GL.GetQueryiv(kinds[kind].target, GL_CURRENT_QUERY, &query);
  return query != 0;
}

static void
begin(size_t kind)
{
  GL.GenQueries(1, &active[kind]);
  GL.BeginQuery(kinds[kind].target, active[kind]);
  if (ds_guard_failed()) {
    GL.DeleteQueries(1, &active[kind]);
    active[kind] = 0;
  }
}

void
ds_queries_begin(void)
{
  if (!HAS(QUERIES))
    return;
  ds_guard_failed();
  if (!is_taken(SAMPLES) && !is_taken(ANY_SAMPLES) && !is_taken(CONSERVATIVE_SAMPLES))
    begin(exists(SAMPLES) ? SAMPLES : ANY_SAMPLES);
  for (size_t kind = FIRST_STATISTIC; kind < DS_COUNT_OF(kinds); kind++)
    if (exists(kind) && !is_taken(kind))
      begin(kind);
}

const char *
ds_queries_name_statistic(int statistic)
{
  return kinds[statistic].name;
}

void
ds_queries_read(int64_t values[DS_N_DRAW_STATISTICS])
{
  bool any = false;
  for (size_t kind = 0; kind < DS_COUNT_OF(kinds); kind++) {
    values[kind] = -1;
    if (active[kind])
      GL.EndQuery(kinds[kind].target);
    any |= active[kind] != 0;
  }
  if (!any)
    return;

  GLuint query_buffer = ds_bound_buffer(GL_QUERY_BUFFER);
  if (query_buffer)
    GL.BindBuffer(GL_QUERY_BUFFER, 0);
  for (size_t kind = 0; kind < DS_COUNT_OF(kinds); kind++) {
    GLuint value = UINT32_MAX;
    if (!active[kind])
      continue;
    GL.GetQueryObjectuiv(active[kind], GL_QUERY_RESULT, &value);
    GL.DeleteQueries(1, &active[kind]);
    active[kind] = 0;
    if (value != UINT32_MAX)
      values[kind] = value;
  }
  if (query_buffer)
    GL.BindBuffer(GL_QUERY_BUFFER, query_buffer);
}

int64_t
ds_queries_end(DsBuffer *out)
{
  int64_t values[DS_N_DRAW_STATISTICS];
  bool any = false;

  ds_queries_read(values);
  for (size_t kind = 0; kind < DS_COUNT_OF(kinds); kind++)
    any |= values[kind] >= 0;
  if (!any)
    return -1;

  size_t group = ds_tree_group(out, "statistics");
  for (size_t kind = 0; kind < DS_COUNT_OF(kinds); kind++) {
    if (values[kind] >= 0 && kind == ANY_SAMPLES)
      ds_tree_bool(out, kinds[kind].name, values[kind]);
    else if (values[kind] >= 0)
      ds_tree_int(out, kinds[kind].name, values[kind]);
  }
  ds_tree_end(out, group);
  return values[ANY_SAMPLES] == 0 ? 0 : values[SAMPLES];
}
