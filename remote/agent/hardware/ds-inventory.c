#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/hardware/ds-monitor.h"
#include "remote/agent/hardware/ds-naming.h"
#include "remote/agent/link/ds-log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Some drivers list tens of thousands. The catalogue keeps room for the other sources. */
#define MAX_QUANTITIES 2048
#define MAX_SIGNALS 32768
#define MAX_GROUPS 1024

#define ITEMS(buffer, Type) ((Type *)(buffer).data)
#define LENGTH(buffer, Type) ((buffer).length / sizeof(Type))

typedef struct {
  char id[DS_MAX_ID];
} Quantity;

static struct {
  const DsMonitorApi *api;
  DsBuffer groups, signals, quantities, formulas;
  DsPlan plan;
} inventory;

double
ds_signal_value(DsScalar type, const uint8_t *data, size_t offset, size_t size)
{
  union {
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
  } value = {0};
  size_t width = type == DS_SCALAR_U64 || type == DS_SCALAR_F64 ? 8 : 4;
  if (offset > size || size - offset < width)
    return NAN;
  memcpy(&value, data + offset, width);
  if (width == 8)
    return type == DS_SCALAR_U64 ? (double)value.u64 : value.f64;
  return type == DS_SCALAR_U32 ? (double)value.u32 : (double)value.f32;
}

const DsSignalGroup *
ds_inventory_group(const DsSignal *signal)
{
  return &ITEMS(inventory.groups, DsSignalGroup)[signal->group];
}

bool
ds_inventory_add_group(const DsSignalGroup *group)
{
  if (LENGTH(inventory.groups, DsSignalGroup) >= MAX_GROUPS)
    return false;
  ds_buffer_append(&inventory.groups, group, sizeof *group);
  return !inventory.groups.failed;
}

/* "GpuBusy" and "GPU Busy" are one name. */
static bool
same_letters(const char *a, const char *b)
{
  for (;; a++, b++) {
    a += *a == '_';
    b += *b == '_';
    if (*a != *b || !*a)
      return *a == *b;
  }
}

static int
find_quantity(const char *id)
{
  size_t skip = strlen(inventory.api->prefix);
  for (size_t i = 0; i < LENGTH(inventory.quantities, Quantity); i++)
    if (same_letters(ITEMS(inventory.quantities, Quantity)[i].id + skip, id + skip))
      return (int)i;
  return -1;
}

static void
define(const DsCounterRow *row, DsFormula formula)
{
  formula.index = ds_counters_define(&ds_monitor_source, row);
  if (formula.index < 0)
    return;
  ds_counters_set_unavailable(formula.index, NULL);
  ds_buffer_append(&inventory.formulas, &formula, sizeof formula);
}

bool
ds_inventory_add_signal(DsSignal signal, const char *name, const char *unit,
                        const char *description)
{
  Quantity quantity;
  const DsMonitorApi *api = inventory.api;
  size_t known = LENGTH(inventory.quantities, Quantity);
  if (known >= MAX_QUANTITIES || LENGTH(inventory.signals, DsSignal) >= MAX_SIGNALS)
    return false;

  signal.group = (unsigned)LENGTH(inventory.groups, DsSignalGroup) - 1;
  ds_make_id(quantity.id, api->prefix, name);
  int found = find_quantity(quantity.id);
  /* Metric sets overlap, whereas groups that can be counted together are separate hardware. */
  if (found >= 0 && !api->one_group_at_a_time) {
    char qualified[2 * DS_MAX_SIGNAL_NAME];
    snprintf(qualified, sizeof qualified, "%s %s", ds_inventory_group(&signal)->name, name);
    ds_make_id(quantity.id, api->prefix, qualified);
    if (find_quantity(quantity.id) >= 0)
      return true;
    found = -1;
  }
  if (found < 0) {
    found = (int)known;
    ds_buffer_append(&inventory.quantities, &quantity, sizeof quantity);
    DsCounterRow row = ds_hardware_row(quantity.id, name, unit, api->name, description);
    define(&row, (DsFormula){.quantity = found, .less = -1, .per = -1});
  }
  signal.quantity = (unsigned)found;
  ds_buffer_append(&inventory.signals, &signal, sizeof signal);
  return !inventory.signals.failed && !inventory.quantities.failed;
}

/* The first of `names` that the driver has, or -1. */
static int
find_named(const char *names)
{
  while (names && *names) {
    char name[DS_MAX_SIGNAL_NAME], id[DS_MAX_ID];
    int length = (int)strcspn(names, "|");
    snprintf(name, sizeof name, "%.*s", length, names);
    ds_make_id(id, inventory.api->prefix, name);
    int found = find_quantity(id);
    if (found >= 0)
      return found;
    names += length + (names[length] == '|');
  }
  return -1;
}

static void
pair(const DsPairing *pairing)
{
  bool is_intel = inventory.api == &ds_intel_query_api;
  bool is_share = strcmp(ds_counter_table[pairing->index].unit, "%") == 0;
  bool in_cycles = is_share && !is_intel;
  const char *names = is_intel ? pairing->intel : pairing->adreno;
  const char *less = is_intel ? NULL : pairing->adreno_less;
  DsFormula formula = {.quantity = find_named(names),
                       .less = find_named(less),
                       .per = in_cycles ? find_named("PERF_CP_ALWAYS_COUNT") : -1,
                       .is_rest = pairing->index == DS_COUNTER_GPU_IDLE};
  if (formula.quantity < 0 || (less && formula.less < 0) || (in_cycles && formula.per < 0))
    return;
  /* The pipeline statistics count the same things, and take none of the hardware's few slots. */
  if (pairing->has_core_source && !is_share && HAS(PIPELINE_STATISTICS))
    return;
  /* Cycles are summed over a block's copies, whose number the extension does not give. */
  DsCounterRow row = ds_paired_row(pairing->index, inventory.api->name, *names == '~' || in_cycles);
  define(&row, formula);
}

bool
ds_inventory_take(const DsMonitorApi *api)
{
  inventory.api = api;
  api->enumerate();
  size_t count = LENGTH(inventory.quantities, Quantity);
  if (count == 0)
    ds_buffer_clear(&inventory.groups);
  if (count == MAX_QUANTITIES)
    ds_log(DS_LOG_INFO, "Only the first %d counters of %s are listed.", MAX_QUANTITIES, api->name);
  for (size_t i = 0; i < ds_n_pairings; i++)
    pair(&ds_pairings[i]);
  return count > 0;
}

void
ds_inventory_explain_gaps(void)
{
  bool is_intel = ds_gpu_is("Intel");
  bool is_freedreno = ds_gpu_is("freedreno");
  if (inventory.api && (find_named("GpuBusy") >= 0 || find_named("PERF_CP_BUSY_CYCLES") >= 0))
    return;
  for (size_t i = 0; i < ds_n_pairings; i++) {
    const DsPairing *pairing = &ds_pairings[i];
    if (is_intel && pairing->intel && !pairing->has_core_source)
      ds_counters_set_unavailable((int)pairing->index, ds_intel_query_api.refusal);
    if (is_freedreno && pairing->adreno && !pairing->has_core_source)
      ds_counters_set_unavailable(
          (int)pairing->index, N_("The driver lists its counters only when the program is started "
                                  "with FD_MESA_DEBUG=perfcntrs."));
  }
}

/* Its position in the plan, or -1. */
static int
find_planned(const DsPlan *plan, int quantity)
{
  for (size_t i = 0; i < plan->count; i++)
    if ((int)plan->signals[i].quantity == quantity)
      return (int)i;
  return -1;
}

/* `group` is the only one that may be used, or -1. */
static bool
plan_quantity(DsPlan *plan, int quantity, int group)
{
  if (quantity < 0 || find_planned(plan, quantity) >= 0)
    return true;
  for (size_t i = 0; plan->count < DS_MAX_PLANNED && i < LENGTH(inventory.signals, DsSignal); i++) {
    const DsSignal *signal = &ITEMS(inventory.signals, DsSignal)[i];
    if ((int)signal->quantity != quantity || (group >= 0 && (int)signal->group != group))
      continue;
    unsigned taken = 0;
    for (size_t j = 0; j < plan->count; j++)
      taken += plan->signals[j].group == signal->group;
    if (taken >= ds_inventory_group(signal)->capacity)
      return false;
    plan->signals[plan->count++] = *signal;
    return true;
  }
  return false;
}

static bool
plan_formula(DsPlan *plan, const DsFormula *formula, int group)
{
  size_t before = plan->count;
  bool fits = plan_quantity(plan, formula->quantity, group) &&
              plan_quantity(plan, formula->less, group) && plan_quantity(plan, formula->per, group);
  if (!fits)
    plan->count = before;
  return fits;
}

/* The group that has the most of what is chosen. */
static int
best_group(void)
{
  uint16_t wanted[MAX_QUANTITIES] = {0}, scores[MAX_GROUPS] = {0};
  const DsFormula *formulas = ITEMS(inventory.formulas, DsFormula);
  const DsSignal *signals = ITEMS(inventory.signals, DsSignal);
  unsigned best = 0;
  for (size_t i = 0; i < LENGTH(inventory.formulas, DsFormula); i++)
    wanted[formulas[i].quantity] += formulas[i].chosen;
  for (size_t i = 0; i < LENGTH(inventory.signals, DsSignal); i++) {
    scores[signals[i].group] += wanted[signals[i].quantity];
    if (scores[signals[i].group] > scores[best])
      best = signals[i].group;
  }
  return (int)best;
}

const DsPlan *
ds_inventory_plan(void)
{
  DsFormula *formulas = ITEMS(inventory.formulas, DsFormula);
  size_t count = LENGTH(inventory.formulas, DsFormula);
  DsPlan *plan = &inventory.plan;
  bool changed = false;
  for (size_t i = 0; i < count; i++) {
    bool chosen = ds_counters_is_chosen(formulas[i].index);
    changed |= chosen != formulas[i].chosen;
    formulas[i].chosen = chosen;
  }
  if (!changed)
    return plan;

  char other_set[2 * DS_MAX_SIGNAL_NAME + 64];
  const char *crowded =
      N_("Its part of the GPU cannot count any more at once. Choose fewer hardware counters.");
  int group = inventory.api->one_group_at_a_time ? best_group() : -1;
  if (group >= 0) {
    crowded = other_set;
    snprintf(other_set, sizeof other_set,
             "The GPU counts one metric set at a time, and “%s” is in use for other counters.",
             ITEMS(inventory.groups, DsSignalGroup)[group].name);
  }
  plan->serial++;
  plan->count = 0;
  for (size_t i = 0; i < count; i++) {
    bool left_out = formulas[i].chosen && !plan_formula(plan, &formulas[i], group);
    ds_counters_set_unavailable(formulas[i].index, left_out ? crowded : NULL);
  }
  return plan;
}

void
ds_inventory_refuse(const char *reason, bool all)
{
  const DsFormula *formulas = ITEMS(inventory.formulas, DsFormula);
  for (size_t i = 0; i < LENGTH(inventory.formulas, DsFormula); i++)
    if (all || formulas[i].chosen)
      ds_counters_set_unavailable(formulas[i].index, reason);
}

static double
value_of(const DsPlan *plan, const double *values, int quantity)
{
  int position = find_planned(plan, quantity);
  return position < 0 ? NAN : values[position];
}

void
ds_inventory_report(const DsPlan *plan, const double *values, DsCountFunc func, void *data)
{
  for (size_t i = 0; i < LENGTH(inventory.formulas, DsFormula); i++) {
    const DsFormula *formula = &ITEMS(inventory.formulas, DsFormula)[i];
    if (!formula->chosen)
      continue;
    double value = value_of(plan, values, formula->quantity);
    if (formula->less >= 0)
      value -= value_of(plan, values, formula->less);
    if (formula->per >= 0)
      value = 100 * value / value_of(plan, values, formula->per);
    if (formula->is_rest)
      value = 100 - value;
    /* Signals are latched one after another, so a difference can come out just below zero. */
    if (value < 0 && (formula->is_rest || formula->less >= 0))
      value = 0;
    if (isfinite(value))
      func(formula->index, value, data);
  }
}
