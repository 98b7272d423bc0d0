/* What AMD_performance_monitor and INTEL_performance_query have in common: groups of signals, some
 * of which an object counts between a begin and an end. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/hardware/ds-hardware.h"

#define DS_MAX_PLANNED 256
#define DS_MAX_SIGNAL_NAME 96

typedef struct {
  GLuint id;
  unsigned capacity; /* how many of its signals can be counted at once */
  size_t result_size;
  char name[DS_MAX_SIGNAL_NAME];
} DsSignalGroup;

typedef struct {
  unsigned group;    /* a position in the inventory */
  unsigned quantity; /* the same for every signal that counts the same thing */
  GLuint id;
  unsigned offset;
  DsScalar type;
} DsSignal;

/* One counter of the catalogue, and the quantities that it is worked out from. */
typedef struct {
  int index;
  int quantity, less, per; /* the last two may be -1; with `per` it is a percentage */
  bool is_rest;            /* what is left of 100 % */
  bool chosen;
} DsFormula;

/* The signals to count for the chosen counters. */
typedef struct {
  unsigned serial;
  size_t count;
  DsSignal signals[DS_MAX_PLANNED];
} DsPlan;

typedef struct {
  const char *name, *prefix;
  const char *refusal; /* why a begin may fail */
  DsFeature feature;
  bool one_group_at_a_time;
  void (*enumerate)(void);
  GLuint (*create)(const DsPlan *plan);
  void (*destroy)(GLuint object);
  void (*begin)(GLuint object);
  void (*end)(GLuint object);
  /* False, at once, if the GPU has not got that far. `values` are in the order of the plan. */
  bool (*read)(GLuint object, const DsPlan *plan, double *values);
} DsMonitorApi;

extern const DsMonitorApi ds_amd_monitor_api, ds_intel_query_api;

/* The inventory: what the driver can count, and the counters made of that. */

/* For `enumerate`. A signal belongs to the group that was added last. False if there is no room. */
bool ds_inventory_add_group(const DsSignalGroup *group);
bool ds_inventory_add_signal(DsSignal signal, const char *name, const char *unit,
                             const char *description);

const DsSignalGroup *ds_inventory_group(const DsSignal *signal);

/* Lists what `api` offers in the current context, and defines its counters. False if nothing. */
bool ds_inventory_take(const DsMonitorApi *api);

/* Tells the user of any setting that would give this GPU more PerfKit counters. */
void ds_inventory_explain_gaps(void);

/* Follows the choice of counters. Those that do not fit are made unavailable. */
const DsPlan *ds_inventory_plan(void);

/* Makes the counters of the plan unavailable, or with `all` every one. */
void ds_inventory_refuse(const char *reason, bool all);

void ds_inventory_report(const DsPlan *plan, const double *values, DsCountFunc func, void *data);

/* A number of a driver's result, which need not be aligned. NaN if it lies beyond `size`. */
double ds_signal_value(DsScalar type, const uint8_t *data, size_t offset, size_t size);
