/* INTEL_performance_query. A query is a metric set, and always counts all that is in it. */
#include "remote/agent/hardware/ds-monitor.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RESULT_SIZE (1 << 20)
#define MAX_SETS 4096

/* The extension has no units, but Mesa ends each description with one. */
static const char *
find_unit(const char *description, bool is_real, GLuint64 maximum)
{
  static const struct {
    const char *words, *unit;
  } units[] = {{"Unit: percent", "%"}, {"Unit: bytes", "bytes"}, {"Unit: ns", "ns"},
               {"Unit: us", "µs"},     {"Unit: Hz", "Hz"},       {"Unit: cycles", "cycles"}};
  for (size_t i = 0; i < DS_COUNT_OF(units); i++)
    if (strstr(description, units[i].words))
      return units[i].unit;
  return is_real && maximum == 100 ? "%" : "count";
}

static bool
add_counter(GLuint query, GLuint id)
{
  char name[DS_MAX_SIGNAL_NAME] = "", description[512] = "";
  GLuint size = 0, kind = 0, type = 0;
  GLuint64 maximum = 0;
  DsSignal signal = {.id = id};
  GL.GetPerfCounterInfoINTEL(query, id, sizeof name - 1, name, sizeof description - 1, description,
                             &signal.offset, &size, &kind, &type, &maximum);
  if (!*name || (size != 4 && size != 8))
    return true;

  bool is_real = type == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL ||
                 type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL;
  if (is_real)
    signal.type = size == 8 ? DS_SCALAR_F64 : DS_SCALAR_F32;
  else
    signal.type = size == 8 ? DS_SCALAR_U64 : DS_SCALAR_U32;
  return ds_inventory_add_signal(signal, name, find_unit(description, is_real, maximum),
                                 *description ? description : name);
}

static bool
add_set(GLuint query)
{
  GLuint size = 0, count = 0, instances = 0, capabilities = 0;
  DsSignalGroup group = {.id = query};
  GL.GetPerfQueryInfoINTEL(query, sizeof group.name - 1, group.name, &size, &count, &instances,
                           &capabilities);
  /* The raw sets are register dumps for Intel's own tools, which configure them by other means. */
  if (size == 0 || size > MAX_RESULT_SIZE || count > size ||
      ds_starts_with(group.name, "Intel_Raw"))
    return true;

  group.capacity = count;
  group.result_size = size;
  bool has_room = ds_inventory_add_group(&group);
  for (GLuint id = 1; has_room && id <= count; id++)
    has_room = add_counter(query, id);
  return has_room;
}

static void
enumerate(void)
{
  GLuint query = 0;
  GL.GetFirstPerfQueryIdINTEL(&query);
  for (int count = 0; query && count < MAX_SETS && add_set(query); count++) {
    GLuint next = 0;
    GL.GetNextPerfQueryIdINTEL(query, &next);
    query = next;
  }
}

static GLuint
create(const DsPlan *plan)
{
  GLuint instance = 0;
  GL.CreatePerfQueryINTEL(ds_inventory_group(plan->signals)->id, &instance);
  return instance;
}

static void
destroy(GLuint instance)
{
  GL.DeletePerfQueryINTEL(instance);
}

static void
begin(GLuint instance)
{
  GL.BeginPerfQueryINTEL(instance);
}

static void
end(GLuint instance)
{
  GL.EndPerfQueryINTEL(instance);
}

static bool
read_results(GLuint instance, const DsPlan *plan, double *values)
{
  size_t size = ds_inventory_group(plan->signals)->result_size;
  uint8_t *data = calloc(1, size);
  GLuint written = 0;
  if (data)
    GL.GetPerfQueryDataINTEL(instance, GL_PERFQUERY_DONOT_FLUSH_INTEL, (GLsizei)size, data,
                             &written);
  for (size_t i = 0; written && i < plan->count; i++)
    values[i] = ds_signal_value(plan->signals[i].type, data, plan->signals[i].offset,
                                DS_MIN(size, written));
  free(data);
  return written > 0;
}

const DsMonitorApi ds_intel_query_api = {
    .name = "INTEL_performance_query",
    .prefix = "intel",
    .refusal = N_("Intel's metrics need root, or the sysctl dev.i915.perf_stream_paranoid=0 "
                  "(dev.xe.observation_paranoid=0 with xe), and serve one profiler at a time."),
    .feature = DS_HAS_PERF_QUERY,
    .one_group_at_a_time = true,
    .enumerate = enumerate,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .end = end,
    .read = read_results,
};
