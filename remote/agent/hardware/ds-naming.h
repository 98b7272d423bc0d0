/* What hardware counters are called, and which PerfKit counters they stand in for. */
#pragma once

#include "model/codec/ds-counter-table.h"

#include <stddef.h>
#include <stdint.h>

#define DS_MAX_ID 64

/* The busy bits of an AMD GPU's GRBM_STATUS register. From Navi on, GE replaces VGT and IA. */
#define DS_GRBM_TA (1U << 14)
#define DS_GRBM_VGT (1U << 17)
#define DS_GRBM_IA (1U << 19)
#define DS_GRBM_SX (1U << 20)
#define DS_GRBM_GE (1U << 21)
#define DS_GRBM_SPI (1U << 22)
#define DS_GRBM_SC (1U << 24)
#define DS_GRBM_PA (1U << 25)
#define DS_GRBM_DB (1U << 26)
#define DS_GRBM_CP (1U << 29)
#define DS_GRBM_CB (1U << 30)
#define DS_GRBM_GUI (1U << 31)

/* A driver's names are separated by '|', best first. A leading '~' marks a loose pairing. */
typedef struct {
  DsCounterIndex index;
  bool has_core_source;
  const char *intel;
  uint32_t grbm; /* busy while any of these is */
  const char *adreno, *adreno_less;
} DsPairing;

extern const DsPairing ds_pairings[];
extern const size_t ds_n_pairings;

/* The row of a PerfKit counter, as measured by `source`. */
DsCounterRow ds_paired_row(DsCounterIndex index, const char *source, bool approximate);

DsCounterRow ds_hardware_row(const char *id, const char *name, const char *unit, const char *source,
                             const char *description);

/* Writes `prefix`, then the words of `name` in lower case with underscores between them. */
void ds_make_id(char id[DS_MAX_ID], const char *prefix, const char *name);

/* Whether the current context's vendor or renderer has `word` in it. */
bool ds_gpu_is(const char *word);
