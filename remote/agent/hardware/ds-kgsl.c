/* An Adreno's load and clock, from Qualcomm's kernel driver. Both are of the whole GPU. */
#include "remote/agent/hardware/ds-probe.h"

#include <errno.h>
#include <unistd.h>

#define DEVICE "/sys/class/kgsl/kgsl-3d0/"

static struct {
  const char *busy_path, *clock_path;
  int load, clock;
} kgsl;

/* Sets `*found` to `path` if that can be read, and otherwise returns why not. */
static const char *
try_path(const char *path, const char **found)
{
  if (access(path, R_OK) == 0) {
    *found = path;
    return NULL;
  }
  return errno == EACCES || errno == EPERM
             ? N_("This program is not allowed to read the kgsl device's files.")
             : N_("The kernel has no kgsl device that reports it.");
}

static bool
discover(void)
{
  const char *no_load = try_path(DEVICE "gpubusy", &kgsl.busy_path);
  const char *no_clock = try_path(DEVICE "gpuclk", &kgsl.clock_path);
  if (no_clock)
    no_clock = try_path(DEVICE "devfreq/cur_freq", &kgsl.clock_path);

  kgsl.load = ds_probe_define(
      &ds_kgsl_probe,
      ds_hardware_row(
          "kgsl_load", N_("Adreno load"), "%", "kgsl",
          N_("How busy the whole GPU was in the kernel's last period of about a second.")),
      no_load);
  kgsl.clock = ds_probe_define(
      &ds_kgsl_probe,
      ds_hardware_row("kgsl_clock", N_("Adreno clock"), "MHz", "kgsl", N_("The GPU's clock rate.")),
      no_clock);
  return !no_load || !no_clock;
}

static bool
read_numbers(const char *path, uint64_t *numbers, size_t count)
{
  char text[64];
  const char *at = text;
  bool good = path && ds_read_text(path, text, sizeof text);
  for (size_t i = 0; good && i < count; i++)
    good = ds_parse_number(&at, &numbers[i]);
  return good;
}

static const char *
take_reading(void)
{
  uint64_t times[2], hertz;
  bool has_load = read_numbers(kgsl.busy_path, times, 2);
  bool has_clock = read_numbers(kgsl.clock_path, &hertz, 1);
  /* The busy and the total time. The driver clears both while the GPU is powered down. */
  if (has_load)
    ds_probe_report(kgsl.load, times[1] ? 100 * (double)times[0] / (double)times[1] : 0);
  if (has_clock)
    ds_probe_report(kgsl.clock, (double)hertz / 1e6);
  return has_load || has_clock ? NULL : N_("The kgsl device's files cannot be read.");
}

const DsProbe ds_kgsl_probe = {
    .interval = DS_PROBE_INTERVAL,
    .discover = discover,
    .read = take_reading,
};
