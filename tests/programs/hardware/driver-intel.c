/* INTEL_performance_query, with Mesa's names: those for people, or with TEST_NAMES=symbols those
 * for programs. TEST_FAULT=unprivileged leaves only the set that needs no permission. */
#include "tests/programs/hardware/driver.h"

#define SET_ID(index) (40 + 2 * (GLuint)(index))
#define STRIDE 8
#define PERCENT GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL
#define WIDE GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL

enum {
  STATISTICS = 1,
  BASIC = 2,
  PROFILE = 4
};

static const char *const sets[] = {"Pipeline Statistics Registers", "Render Metrics Basic set",
                                   "Render Metrics for 3D Pipeline Profile"};

/* A percentage is its weight, whatever was drawn. */
static const struct Counter {
  int sets;
  const char *name, *symbol;
  GLuint type;
  double weight;
} counters[] = {
    {STATISTICS, "N vertices submitted", "N vertices submitted", WIDE, 4},
    {BASIC | PROFILE, "GPU Busy", "GpuBusy", PERCENT, 87.5},
    {BASIC | PROFILE, "EU Active", "EuActive", PERCENT, 61},
    {BASIC, "VS FPU0 Pipe Active", "VsFpu0Active", PERCENT, 12},
    {BASIC, "PS FPU Pipe Active", "PsFpuActive", PERCENT, 43},
    {BASIC, "GS FPU Pipe Active", "GsFpuActive", PERCENT, 2},
    {BASIC, "Samplers Busy", "SamplersBusy", PERCENT, 26},
    {BASIC, "Samplers Bottleneck", "SamplerBottleneck", PERCENT, 9},
    {BASIC | PROFILE, "Early Hi-Depth Test Fails", "HiDepthTestFails", WIDE, 44},
    {PROFILE, "Clipper Bottleneck", "ClBottleneck", PERCENT, 15},
    {PROFILE, "SO Bottleneck", "SoBottleneck", PERCENT, 3},
    {PROFILE, "VF Bottleneck", "VfBottleneck", PERCENT, 17},
    {BASIC, "Narrow", "Narrow", GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL, 3},
    {BASIC, "Wide", "Wide", WIDE, 5e9},
    {BASIC, "Precise", "Precise", GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL, 0.125},
    {BASIC, "Flag", "Flag", GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL, 1},
};

static int
count_sets(void)
{
  return setting_is("TEST_FAULT", "unprivileged") ? 1 : COUNT(sets);
}

static int
find_set(GLuint id)
{
  for (int i = 0; i < count_sets(); i++)
    if (SET_ID(i) == id)
      return i;
  check(false, GL_INVALID_VALUE, "no such query");
  return -1;
}

/* Counter ids run from 1 within a set. */
static const struct Counter *
counter_at(int set, GLuint id)
{
  for (int i = 0; set >= 0 && i < COUNT(counters); i++)
    if (counters[i].sets >> set & 1 && --id == 0)
      return &counters[i];
  return NULL;
}

static GLuint
count_counters(int set)
{
  GLuint count = 0;
  while (counter_at(set, count + 1))
    count++;
  return count;
}

static GLuint
size_of(const struct Counter *counter)
{
  return counter->type == WIDE || counter->type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL ? 8 : 4;
}

static void
get_first(GLuint *id)
{
  *id = SET_ID(0);
}

static void
get_next(GLuint id, GLuint *next)
{
  int set = find_set(id);
  *next = set >= 0 && set + 1 < count_sets() ? SET_ID(set + 1) : 0;
}

static void
get_query_info(GLuint id, GLuint length, GLchar *name, GLuint *size, GLuint *count,
               GLuint *instances, GLuint *capabilities)
{
  int set = find_set(id);
  if (set < 0)
    return;
  snprintf(name, length, "%s", sets[set]);
  *count = count_counters(set);
  *size = STRIDE * *count;
  *instances = 0;
  *capabilities = GL_PERFQUERY_SINGLE_CONTEXT_INTEL;
}

static void
get_counter_info(GLuint query, GLuint id, GLuint name_length, GLchar *name, GLuint text_length,
                 GLchar *text, GLuint *offset, GLuint *size, GLuint *kind, GLuint *type,
                 GLuint64 *most)
{
  const struct Counter *counter = counter_at(find_set(query), id);
  if (!counter) {
    check(false, GL_INVALID_VALUE, "no such counter");
    return;
  }
  snprintf(name, name_length, "%s",
           setting_is("TEST_NAMES", "symbols") ? counter->symbol : counter->name);
  snprintf(text, text_length, "About %s.", counter->name);
  *offset = STRIDE * (id - 1);
  *size = size_of(counter);
  *kind = GL_PERFQUERY_COUNTER_RAW_INTEL;
  *type = counter->type;
  *most = counter->type == PERCENT ? 100 : 0;
}

static void
create_query(GLuint id, GLuint *name)
{
  int set = find_set(id);
  *name = set >= 0 ? measurement_new() : 0;
  if (*name)
    measurement_find(*name)->set = set;
}

static void
delete_query(GLuint name)
{
  Measurement *query = measurement_find(name);
  if (!query)
    return;
  if (query->active || (query->ended && !measurement_is_ready(query)))
    used("wait");
  used("delete");
  query->exists = false;
}

static void
begin_query(GLuint name)
{
  Measurement *query = measurement_find(name);
  if (query && check(!other_set_is_busy(query->set), GL_INVALID_OPERATION, "two sets at once"))
    measurement_begin(query);
}

static void
end_query(GLuint name)
{
  measurement_end(measurement_find(name));
}

static void
get_data(GLuint name, GLuint flags, GLsizei size, void *out, GLuint *written)
{
  const Measurement *query = measurement_find(name);
  check(out && written, GL_INVALID_VALUE, "no room for the answer");
  if (!query || !out || !written ||
      !check(query->ended, GL_INVALID_OPERATION, "read but not ended"))
    return;
  GLuint count = count_counters(query->set);
  expect(flags == GL_PERFQUERY_DONOT_FLUSH_INTEL, "stall: flushed or waited for a result");
  *written = 0;
  if (!measurement_is_ready(query) ||
      !expect((GLuint)size >= STRIDE * count, "no room for the results"))
    return;
  for (GLuint i = 0; i < count; i++) {
    const struct Counter *counter = counter_at(query->set, i + 1);
    double value = counter->weight * query->draws;
    union {
      GLuint narrow;
      GLuint64 wide;
      GLfloat single;
      double precise;
    } cell = {.wide = ~0ULL};
    if (counter->type == PERCENT)
      cell.single = counter->weight;
    else if (counter->type == WIDE)
      cell.wide = value;
    else if (size_of(counter) == 8)
      cell.precise = value;
    else
      cell.narrow = value;
    memcpy((char *)out + STRIDE * i, &cell, STRIDE);
  }
  *written = STRIDE * count;
}

const Replacement intel_functions[] = {
    {"glBeginPerfQueryINTEL", begin_query},          {"glCreatePerfQueryINTEL", create_query},
    {"glDeletePerfQueryINTEL", delete_query},        {"glEndPerfQueryINTEL", end_query},
    {"glGetFirstPerfQueryIdINTEL", get_first},       {"glGetNextPerfQueryIdINTEL", get_next},
    {"glGetPerfCounterInfoINTEL", get_counter_info}, {"glGetPerfQueryDataINTEL", get_data},
    {"glGetPerfQueryInfoINTEL", get_query_info},     {0},
};
