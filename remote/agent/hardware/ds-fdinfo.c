/* The process's own share of each GPU engine and memory region, from DRM fdinfo. */
#include "remote/agent/hardware/ds-drm.h"
#include "remote/agent/hardware/ds-probe.h"

#include <stdio.h>
#include <string.h>

#define SOURCE "DRM fdinfo"
#define READINGS_PER_SCAN 20 /* a process may have thousands of files to look through */

typedef struct {
  size_t count;
  struct {
    char name[DS_MAX_DRM_NAME];
    double value;
  } items[DS_MAX_DRM_ITEMS];
} Totals;

typedef struct {
  size_t count;
  DsDrmClient clients[DS_MAX_DRM_FILES];
} Reading;

/* A counter for all the items together, and one for each that was there at the start. */
typedef struct {
  Totals known;
  int whole, parts[DS_MAX_DRM_ITEMS];
} Family;

static struct {
  Family engines, regions;
  DsDrmFile files[DS_MAX_DRM_FILES];
  size_t n_files;
  unsigned n_readings;
  Reading readings[2];
} fdinfo;

static size_t
find_item(const Totals *totals, const char *name)
{
  size_t at = 0;
  while (at < totals->count && strcmp(totals->items[at].name, name) != 0)
    at++;
  return at;
}

static void
add(Totals *totals, const char name[DS_MAX_DRM_NAME], double value)
{
  size_t at = find_item(totals, name);
  if (at == DS_MAX_DRM_ITEMS)
    return;
  totals->count += at == totals->count;
  memcpy(totals->items[at].name, name, DS_MAX_DRM_NAME);
  totals->items[at].value += value;
}

static const DsDrmClient *
find_client(const Reading *reading, const DsDrmClient *wanted)
{
  for (size_t i = 0; i < reading->count; i++)
    if (reading->clients[i].id == wanted->id &&
        strcmp(reading->clients[i].file.node, wanted->file.node) == 0)
      return &reading->clients[i];
  return NULL;
}

/* Duplicates of a file are one client, and count once. */
static void
read_clients(Reading *reading, Totals *regions)
{
  reading->count = 0;
  for (size_t i = 0; i < fdinfo.n_files; i++) {
    DsDrmClient *client = &reading->clients[reading->count];
    if (!ds_drm_read(&fdinfo.files[i], client) || find_client(reading, client))
      continue;
    reading->count++;
    for (size_t j = 0; j < client->n_regions; j++)
      add(regions, client->regions[j].name, (double)client->regions[j].bytes);
  }
}

static bool
is_measurable(const DsDrmEngine *engine)
{
  return engine->has_time || engine->total_cycles;
}

static void
define_parts(Family *family, const char *prefix, const char *title, const char *unit,
             const char *description)
{
  for (size_t i = 0; i < family->known.count; i++) {
    char id[DS_MAX_ID], name[2 * DS_MAX_DRM_NAME];
    ds_make_id(id, prefix, family->known.items[i].name);
    snprintf(name, sizeof name, "%s: %s", title, family->known.items[i].name);
    family->parts[i] = ds_probe_define(&ds_fdinfo_probe,
                                       ds_hardware_row(id, name, unit, SOURCE, description), NULL);
  }
}

static bool
discover(void)
{
  Reading *reading = &fdinfo.readings[0];
  Family *engines = &fdinfo.engines, *regions = &fdinfo.regions;
  fdinfo.n_files = ds_drm_list(fdinfo.files);
  read_clients(reading, &regions->known);
  for (const DsDrmClient *client = reading->clients; client < reading->clients + reading->count;
       client++)
    for (size_t i = 0; i < client->n_engines; i++)
      if (is_measurable(&client->engines[i]))
        add(&engines->known, client->engines[i].name, 0);

  const char *absent = fdinfo.n_files ? N_("The kernel's driver for this GPU does not report it.")
                                      : N_("The program has no DRM device open.");
  engines->whole = ds_probe_define(
      &ds_fdinfo_probe,
      ds_hardware_row(
          "drm_busy", N_("Busiest engine"), "%", SOURCE,
          N_("Share of the time that the GPU's busiest engine worked for this process.")),
      engines->known.count ? NULL : absent);
  regions->whole = ds_probe_define(
      &ds_fdinfo_probe,
      ds_hardware_row("drm_memory", N_("GPU memory of the process"), "bytes", SOURCE,
                      N_("Memory that the kernel holds for this process's GPU buffers.")),
      regions->known.count ? NULL : absent);
  define_parts(engines, "drm_busy", "Engine busy", "%",
               N_("Share of the time that this engine worked for this process."));
  define_parts(regions, "drm_memory", "GPU memory", "bytes",
               N_("Memory of this region that holds this process's GPU buffers."));
  return engines->known.count || regions->known.count;
}

static const char *
start(void)
{
  fdinfo.n_readings = 0;
  fdinfo.readings[0].count = fdinfo.readings[1].count = 0;
  return NULL;
}

static void
add_loads(Totals *loads, DsDrmClient *client, const DsDrmClient *before)
{
  for (DsDrmEngine *now = client->engines; now < client->engines + client->n_engines; now++) {
    const DsDrmEngine *then = ds_drm_engine(before, now->name);
    if (!then || !is_measurable(now))
      continue;
    /* A total may dip for a while. The larger one stands until it has caught up. */
    now->nanoseconds = DS_MAX(now->nanoseconds, then->nanoseconds);
    now->cycles = DS_MAX(now->cycles, then->cycles);
    uint64_t busy =
        now->has_time ? now->nanoseconds - then->nanoseconds : now->cycles - then->cycles;
    double span = now->has_time ? (client->time - before->time) * 1e9
                                : (double)(int64_t)(now->total_cycles - then->total_cycles);
    if (span > 0)
      add(loads, now->name, 100 * (double)busy / span / (double)DS_MAX(now->capacity, 1));
  }
}

static void
report(const Family *family, const Totals *totals, bool as_largest)
{
  double whole = 0;
  for (size_t i = 0; i < totals->count; i++) {
    double value = totals->items[i].value;
    size_t part = find_item(&family->known, totals->items[i].name);
    if (part < family->known.count)
      ds_probe_report(family->parts[part], value);
    whole = as_largest ? DS_MAX(whole, value) : whole + value;
  }
  if (totals->count)
    ds_probe_report(family->whole, whole);
}

static const char *
take_reading(void)
{
  Totals loads = {0}, regions = {0};
  Reading *now = &fdinfo.readings[fdinfo.n_readings % 2];
  const Reading *before = &fdinfo.readings[(fdinfo.n_readings + 1) % 2];
  if (fdinfo.n_readings++ % READINGS_PER_SCAN == 0)
    fdinfo.n_files = ds_drm_list(fdinfo.files);

  read_clients(now, &regions);
  for (size_t i = 0; i < now->count; i++) {
    const DsDrmClient *earlier = find_client(before, &now->clients[i]);
    if (earlier)
      add_loads(&loads, &now->clients[i], earlier);
  }
  report(&fdinfo.engines, &loads, true);
  report(&fdinfo.regions, &regions, false);
  return NULL;
}

const DsProbe ds_fdinfo_probe = {
    .interval = DS_PROBE_INTERVAL,
    .discover = discover,
    .open = start,
    .read = take_reading,
};
