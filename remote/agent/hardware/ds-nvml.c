/* An NVIDIA GPU's load and memory, from the management library that comes with its driver. The
 * library is loaded on the probes' thread, so the program's dlerror() is untouched. */
#include "remote/agent/ds-context.h"
#include "remote/agent/hardware/ds-probe.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define LIBRARY "libnvidia-ml.so.1"

typedef struct {
  unsigned gpu, memory;
} Utilization;

typedef struct {
  unsigned long long total, free, used;
} Memory;

/* Each function but the first returns 0 for success. */
static struct {
  const char *(*describe)(int status);
  int (*start)(void);
  int (*shut_down)(void);
  int (*count_devices)(unsigned *count);
  int (*find_by_index)(unsigned index, void **device);
  int (*find_by_uuid)(const char *uuid, void **device);
  int (*get_utilization)(void *device, Utilization *utilization);
  int (*get_memory)(void *device, Memory *memory);

  void *library, *device;
  char uuid[48], failure[160];
  int load, memory_load, memory_used;
} nvml;

static void
read_uuid(void)
{
  GLubyte bytes[GL_UUID_SIZE_EXT] = {0};
  size_t length = (size_t)snprintf(nvml.uuid, sizeof nvml.uuid, "GPU");
  GL.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, bytes);
  for (size_t i = 0; i < sizeof bytes; i++)
    length += (size_t)snprintf(nvml.uuid + length, sizeof nvml.uuid - length, "%s%02x",
                               i % 2 == 0 && i != 2 && i <= 10 ? "-" : "", bytes[i]);
}

static bool
discover(void)
{
  /* Asking NVML itself would wake a laptop's sleeping second GPU. */
  const char *absent =
      ds_gpu_is("NVIDIA") ? NULL : N_("The program does not draw with an NVIDIA GPU.");
  if (!absent && HAS(DEVICE_UUID))
    read_uuid();
  nvml.load = ds_probe_define(
      &ds_nvml_probe,
      ds_hardware_row("nvml_load", N_("NVIDIA GPU load"), "%", "NVML",
                      N_("Share of the driver's last period in which the whole GPU was working.")),
      absent);
  nvml.memory_load = ds_probe_define(
      &ds_nvml_probe,
      ds_hardware_row("nvml_memory_load", N_("NVIDIA memory load"), "%", "NVML",
                      N_("Share of the driver's last period in which video memory was read or "
                         "written.")),
      absent);
  nvml.memory_used =
      ds_probe_define(&ds_nvml_probe,
                      ds_hardware_row("nvml_memory_used", N_("NVIDIA memory in use"), "bytes",
                                      "NVML", N_("Video memory in use by all programs.")),
                      absent);
  return !absent;
}

/* It is never unloaded, since it may have started threads. */
static bool
load_library(void)
{
  static const struct {
    const char *name;
    void *field;
  } functions[] = {
      {"nvmlErrorString", &nvml.describe},
      {"nvmlInit_v2", &nvml.start},
      {"nvmlShutdown", &nvml.shut_down},
      {"nvmlDeviceGetCount_v2", &nvml.count_devices},
      {"nvmlDeviceGetHandleByIndex_v2", &nvml.find_by_index},
      {"nvmlDeviceGetHandleByUUID", &nvml.find_by_uuid},
      {"nvmlDeviceGetUtilizationRates", &nvml.get_utilization},
      {"nvmlDeviceGetMemoryInfo", &nvml.get_memory},
  };
  if (!nvml.library)
    nvml.library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  for (size_t i = 0; i < DS_COUNT_OF(functions); i++) {
    void *function = nvml.library ? dlsym(nvml.library, functions[i].name) : NULL;
    if (!function)
      return false;
    memcpy(functions[i].field, (void *)&function, sizeof function);
  }
  return true;
}

static const char *
explain(int status)
{
  snprintf(nvml.failure, sizeof nvml.failure, "NVML failed: %.120s.", nvml.describe(status));
  return nvml.failure;
}

static void
shut_down(void)
{
  nvml.shut_down();
}

static const char *
start(void)
{
  unsigned count = 0;
  if (!load_library())
    return N_("libnvidia-ml.so.1 cannot be loaded. It comes with NVIDIA's own driver.");
  int status = nvml.start();
  if (status != 0)
    return explain(status);
  if (*nvml.uuid && nvml.find_by_uuid(nvml.uuid, &nvml.device) == 0)
    return NULL;
  if (nvml.count_devices(&count) == 0 && count == 1 && nvml.find_by_index(0, &nvml.device) == 0)
    return NULL;
  shut_down();
  return N_("NVML cannot tell which of its GPUs the program draws with.");
}

static const char *
take_reading(void)
{
  Utilization utilization;
  Memory memory;
  int load_status = nvml.get_utilization(nvml.device, &utilization);
  int memory_status = nvml.get_memory(nvml.device, &memory);
  if (load_status == 0) {
    ds_probe_report(nvml.load, utilization.gpu);
    ds_probe_report(nvml.memory_load, utilization.memory);
  }
  if (memory_status == 0)
    ds_probe_report(nvml.memory_used, (double)memory.used);
  return load_status && memory_status ? explain(load_status) : NULL;
}

const DsProbe ds_nvml_probe = {
    .interval = DS_PROBE_INTERVAL,
    .discover = discover,
    .open = start,
    .read = take_reading,
    .close = shut_down,
};
