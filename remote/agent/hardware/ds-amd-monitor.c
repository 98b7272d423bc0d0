/* AMD_performance_monitor, which Mesa has for many GPUs, and Qualcomm for its own. */
#include "remote/agent/hardware/ds-monitor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_IDS 65536
#define ENTRY_HEAD (2 * sizeof(GLuint)) /* a result is a group, a counter and a value */

static bool
add_counter(const DsSignalGroup *group, GLuint id)
{
  char name[DS_MAX_SIGNAL_NAME] = "", description[2 * DS_MAX_SIGNAL_NAME];
  GLenum type = 0;
  DsSignal signal = {.id = id, .type = DS_SCALAR_F32};
  GL.GetPerfMonitorCounterStringAMD(group->id, id, sizeof name - 1, NULL, name);
  GL.GetPerfMonitorCounterInfoAMD(group->id, id, GL_COUNTER_TYPE_AMD, &type);

  if (type == GL_UNSIGNED_INT)
    signal.type = DS_SCALAR_U32;
  else if (type == GL_UNSIGNED_INT64_AMD)
    signal.type = DS_SCALAR_U64;
  else if (type != GL_FLOAT && type != GL_PERCENTAGE_AMD)
    return true;
  if (!*name)
    snprintf(name, sizeof name, "%.64s %u", group->name, id);
  snprintf(description, sizeof description, "A counter of the driver's group “%s”.", group->name);
  return ds_inventory_add_signal(signal, name, type == GL_PERCENTAGE_AMD ? "%" : "count",
                                 description);
}

static bool
add_group(GLuint id)
{
  GLint count = 0, capacity = 0;
  DsSignalGroup group = {.id = id};
  GL.GetPerfMonitorGroupStringAMD(id, sizeof group.name - 1, NULL, group.name);
  GL.GetPerfMonitorCountersAMD(id, &count, &capacity, 0, NULL);
  if (count <= 0 || count > MAX_IDS || capacity <= 0)
    return true;

  group.capacity = (unsigned)capacity;
  GLuint *ids = calloc((size_t)count, sizeof *ids);
  bool has_room = ids && ds_inventory_add_group(&group);
  if (has_room)
    GL.GetPerfMonitorCountersAMD(id, &(GLint){0}, &capacity, count, ids);
  for (GLint i = 0; has_room && i < count; i++)
    has_room = add_counter(&group, ids[i]);
  free(ids);
  return has_room;
}

static void
enumerate(void)
{
  GLint count = 0;
  GL.GetPerfMonitorGroupsAMD(&count, 0, NULL);
  GLuint *ids = count > 0 && count <= MAX_IDS ? calloc((size_t)count, sizeof *ids) : NULL;
  if (!ids)
    return;
  GL.GetPerfMonitorGroupsAMD(&(GLint){0}, count, ids);
  for (GLint i = 0; i < count; i++)
    if (!add_group(ids[i]))
      break;
  free(ids);
}

static GLuint
create(const DsPlan *plan)
{
  GLuint monitor = 0;
  GL.GenPerfMonitorsAMD(1, &monitor);
  for (size_t i = 0; monitor && i < plan->count; i++) {
    GLuint id = plan->signals[i].id;
    GL.SelectPerfMonitorCountersAMD(monitor, GL_TRUE, ds_inventory_group(&plan->signals[i])->id, 1,
                                    &id);
  }
  return monitor;
}

static void
destroy(GLuint monitor)
{
  GL.DeletePerfMonitorsAMD(1, &monitor);
}

static void
begin(GLuint monitor)
{
  GL.BeginPerfMonitorAMD(monitor);
}

static void
end(GLuint monitor)
{
  GL.EndPerfMonitorAMD(monitor);
}

static const DsSignal *
find_signal(const DsPlan *plan, GLuint group, GLuint id)
{
  for (const DsSignal *signal = plan->signals; signal < plan->signals + plan->count; signal++)
    if (signal->id == id && ds_inventory_group(signal)->id == group)
      return signal;
  return NULL;
}

static bool
read_results(GLuint monitor, const DsPlan *plan, double *values)
{
  GLuint ready = 0, words[4 * DS_MAX_PLANNED];
  GLint written = 0;
  GL.GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof ready, &ready,
                                  NULL);
  if (!ready)
    return false;
  GL.GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD, sizeof words, words, &written);

  size_t size = DS_MIN((size_t)DS_MAX(written, 0), sizeof words);
  for (size_t at = 0; at + ENTRY_HEAD < size;) {
    const DsSignal *signal = find_signal(plan, words[at / 4], words[at / 4 + 1]);
    if (!signal) /* of unknown width, so nothing after it can be found */
      break;
    at += ENTRY_HEAD;
    values[signal - plan->signals] = ds_signal_value(signal->type, (uint8_t *)words, at, size);
    at += signal->type == DS_SCALAR_U64 ? 8 : 4;
  }
  return true;
}

const DsMonitorApi ds_amd_monitor_api = {
    .name = "AMD_performance_monitor",
    .prefix = "monitor",
    .refusal = N_("The driver refused to count the chosen counters. They may not go together, or "
                  "another profiler may be using the GPU."),
    .feature = DS_HAS_PERF_MONITOR,
    .enumerate = enumerate,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .end = end,
    .read = read_results,
};
