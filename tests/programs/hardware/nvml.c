/* A stand-in for libnvidia-ml.so.1, with two GPUs: the program draws with the second.
 * TEST_FAULT=no-driver makes it fail to start. */
#include "tests/programs/doubles.h"

#pragma weak test_sampled

enum {
  SUCCESS,
  UNINITIALIZED,
  INVALID_ARGUMENT,
  NOT_FOUND = 6,
  DRIVER_NOT_LOADED = 9
};

typedef struct {
  unsigned gpu, memory;
} Utilization;

typedef struct {
  unsigned long long total, free, used;
} Memory;

static const struct Device {
  const char *uuid;
  Utilization utilization;
  Memory memory;
} devices[] = {
    {"GPU-ffffffff-ffff-ffff-ffff-ffffffffffff", {1, 2}, {3 << 20, 2 << 20, 1 << 20}},
    {"GPU-00112233-4455-6677-8899-aabbccddeeff", {73, 31}, {8ULL << 30, 3ULL << 30, 5ULL << 30}},
};
static int users;

#define FUNCTION(head)                                                                             \
  EXPORT head;                                                                                     \
  head

static int
enter(const struct Device *device)
{
  expect_background("stall: NVML called on the program's thread");
  if (!expect(users > 0, "NVML is not started"))
    return UNINITIALIZED;
  return expect(device == &devices[0] || device == &devices[1], "no such device")
             ? SUCCESS
             : INVALID_ARGUMENT;
}

FUNCTION(int nvmlInit_v2(void))
{
  expect_background("stall: NVML started on the program's thread");
  used("nvml");
  if (setting_is("TEST_FAULT", "no-driver"))
    return DRIVER_NOT_LOADED;
  users++;
  return SUCCESS;
}

FUNCTION(int nvmlShutdown(void))
{
  int status = enter(devices);
  users -= status == SUCCESS;
  return status;
}

FUNCTION(const char *nvmlErrorString(int status))
{
  return status == DRIVER_NOT_LOADED ? "Driver Not Loaded" : "Unknown Error";
}

FUNCTION(int nvmlDeviceGetCount_v2(unsigned *count))
{
  *count = COUNT(devices);
  return enter(devices);
}

FUNCTION(int nvmlDeviceGetHandleByIndex_v2(unsigned index, const struct Device **device))
{
  *device = index < COUNT(devices) ? &devices[index] : NULL;
  return enter(*device);
}

FUNCTION(int nvmlDeviceGetHandleByUUID(const char *uuid, const struct Device **device))
{
  for (int i = 0; i < COUNT(devices); i++)
    if (strcmp(uuid, devices[i].uuid) == 0)
      return nvmlDeviceGetHandleByIndex_v2(i, device);
  return NOT_FOUND;
}

FUNCTION(int nvmlDeviceGetUtilizationRates(const struct Device *device, Utilization *out))
{
  int status = enter(device);
  if (status == SUCCESS)
    *out = device->utilization;
  if (test_sampled)
    test_sampled("utilization");
  return status;
}

FUNCTION(int nvmlDeviceGetMemoryInfo(const struct Device *device, Memory *out))
{
  int status = enter(device);
  if (status == SUCCESS)
    *out = device->memory;
  return status;
}
