/* Probes read a GPU's state from outside GL. Any reading may block, so a thread takes them, for as
 * long as one of a probe's counters is chosen. A frame gets the mean of the readings taken during
 * it, or the last mean if there were none. */
#pragma once

#include "remote/agent/hardware/ds-naming.h"
#include "remote/agent/util/ds-util.h"

#define DS_PROBE_INTERVAL 0.05

typedef struct {
  double interval; /* seconds between readings */
  /* With each new context current, until it returns true. Defines the probe's counters. */
  bool (*discover)(void);
  /* On the probes' thread. `open` and `read` return why they failed, or NULL. A `close` follows
   * each `open` that succeeded. Both of those may be NULL. */
  const char *(*open)(void);
  const char *(*read)(void);
  void (*close)(void);
} DsProbe;

extern const DsProbe ds_fdinfo_probe, ds_amdgpu_load_probe, ds_grbm_probe, ds_kgsl_probe,
    ds_nvml_probe;

/* For `discover`. With a reason the counter is only listed. Returns its index, or -1. */
int ds_probe_define(const DsProbe *probe, DsCounterRow row, const char *unavailable);

/* For `read`. */
void ds_probe_report(int index, double value);
