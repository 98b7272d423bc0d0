/* Memory: as tracked, as the driver tells it, and as the kernel does. */
#include "remote/agent/counters/ds-catalogue.h"
#include "remote/agent/ds-context.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* The driver and the kernel are asked no more often than this. */
#define INTERVAL_SECONDS 0.1

static double
read_resident_bytes(void)
{
  char text[128];
  ds_read_text("/proc/self/statm", text, sizeof text);

  const char *pages = strchr(text, ' ');
  if (!pages++) {
    ds_counters_set_unavailable(DS_COUNTER_PROCESS_MEMORY, N_("/proc/self/statm cannot be read."));
    return NAN;
  }
  return (double)ds_parse_digits(&pages) * (double)sysconf(_SC_PAGESIZE);
}

void
ds_memory_sample(uint64_t sample)
{
  static double read_at, resident;
  double now = ds_now();
  if (now - read_at >= INTERVAL_SECONDS) {
    resident = read_resident_bytes();
    read_at = now;
  }
  ds_counters_set(sample, DS_COUNTER_PROCESS_MEMORY, resident);
  ds_counters_set(sample, DS_COUNTER_TEXTURE_MEMORY, (double)ds_objects_bytes(DS_OBJECT_TEXTURE));
  ds_counters_set(sample, DS_COUNTER_BUFFER_MEMORY, (double)ds_objects_bytes(DS_OBJECT_BUFFER));
  ds_counters_set(sample, DS_COUNTER_RENDERBUFFER_MEMORY,
                  (double)ds_objects_bytes(DS_OBJECT_RENDERBUFFER));
}

static void
define(DsCounterIndex index, bool available, const char *reason)
{
  ds_counters_define(&ds_video_memory_source, &ds_counter_table[index]);
  ds_counters_set_unavailable(index, available ? NULL : reason);
}

static void
discover(void)
{
  define(DS_COUNTER_VIDEO_MEMORY, HAS(NVX_MEMORY), N_("The driver lacks NVX_gpu_memory_info."));
  define(DS_COUNTER_VIDEO_MEMORY_FREE, HAS(NVX_MEMORY) || HAS(ATI_MEMORY),
         N_("The driver lacks NVX_gpu_memory_info and ATI_meminfo."));
  define(DS_COUNTER_SYSTEM_MEMORY_FREE, HAS(ATI_MEMORY), N_("The driver lacks ATI_meminfo."));
}

static double
get_kibibytes(GLenum name, int element)
{
  GLint values[4] = {-1, -1, -1, -1};
  GL.GetIntegerv(name, values);
  return values[element] < 0 ? NAN : 1024.0 * values[element];
}

static void
read_driver(DsVideoMemory *memory)
{
  *memory = (DsVideoMemory){ds_now(), NAN, NAN, NAN};
  if (HAS(ATI_MEMORY)) {
    memory->free = get_kibibytes(GL_TEXTURE_FREE_MEMORY_ATI, 0);
    memory->system_free = get_kibibytes(GL_TEXTURE_FREE_MEMORY_ATI, 2);
  }
  if (HAS(NVX_MEMORY)) {
    memory->free = get_kibibytes(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, 0);
    memory->used = get_kibibytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, 0) - memory->free;
  }
}

static uint64_t
collect(uint64_t sample, bool wait)
{
  DsVideoMemory *memory = &ds_thread.context->video_memory;
  if (ds_now() - memory->read_at >= INTERVAL_SECONDS)
    read_driver(memory);
  ds_counters_set(sample, DS_COUNTER_VIDEO_MEMORY, memory->used);
  ds_counters_set(sample, DS_COUNTER_VIDEO_MEMORY_FREE, memory->free);
  ds_counters_set(sample, DS_COUNTER_SYSTEM_MEMORY_FREE, memory->system_free);
  return 0;
}

const DsCounterSource ds_video_memory_source = {.discover = discover, .collect = collect};
