/* The catalogue of this process, and which of its counters are chosen. */
#include "remote/agent/counters/ds-catalogue.h"

#include "model/codec/ds-tree.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/util/ds-map.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PUBLISHED 64
#define MAX_SOURCES 16

typedef struct {
  DsCounterRow row;
  const DsCounterSource *owner;
  const char *unavailable;
  bool chosen;
} Counter;

/* The PerfKit counters that core GL can give, and where from. */
static const struct {
  DsCounterIndex perfkit, from;
} pairings[] = {
    {DS_COUNTER_GPU_BUSY, DS_COUNTER_GPU_TIME},
    {DS_COUNTER_GPU_IDLE, DS_COUNTER_GPU_IDLE_TIME},
    {DS_COUNTER_SHADED_PIXEL_COUNT, DS_COUNTER_FRAGMENT_INVOCATIONS},
    {DS_COUNTER_SETUP_PRIMITIVE_COUNT, DS_COUNTER_CLIPPING_OUTPUT},
    {DS_COUNTER_SETUP_POINT_COUNT, DS_COUNTER_POINTS},
    {DS_COUNTER_SETUP_LINE_COUNT, DS_COUNTER_LINES},
    {DS_COUNTER_SETUP_TRIANGLE_COUNT, DS_COUNTER_TRIANGLES},
    {DS_COUNTER_GEOM_PRIMITIVE_IN_COUNT, DS_COUNTER_PRIMITIVES_SUBMITTED},
    {DS_COUNTER_GEOM_PRIMITIVE_OUT_COUNT, DS_COUNTER_CLIPPING_INPUT},
    {DS_COUNTER_GEOM_VERTEX_IN_COUNT, DS_COUNTER_VERTICES_SUBMITTED},
    {DS_COUNTER_GEOM_VERTEX_OUT_COUNT, DS_COUNTER_VERTEX_INVOCATIONS},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned held __attribute__((tls_model("initial-exec")));

static struct {
  Counter counters[DS_MAX_COUNTERS];
  int count;
  char *choices[DS_N_WATCHERS];
  bool choices_stale, announcement_stale;
  const DsCounterSource *wanted[MAX_SOURCES];
  size_t n_wanted;
  struct {
    int index;
    double value;
  } published[MAX_PUBLISHED];
  size_t n_published;
} catalogue;

/* A copy that is never freed, since ds_counters_describe() hands it out. Sources describe their
 * counters again and again, so each text is kept only once. */
static const char *
intern(const char *text)
{
  static DsMap texts;
  size_t size = strlen(text) + 1;
  DsHash hash = ds_hash(text, size);
  uint64_t key;

  memcpy(&key, &hash, sizeof key);
  for (key |= 1;; key += 2) {
    char *copy = ds_map_get_or_add(&texts, key, size);
    if (!copy)
      return "";
    if (!*copy)
      return memcpy(copy, text, size);
    if (strcmp(copy, text) == 0)
      return copy;
  }
}

static void
fill_from_table(void)
{
  for (; catalogue.count < DS_N_TABLE_COUNTERS; catalogue.count++) {
    Counter *counter = &catalogue.counters[catalogue.count];
    counter->row = ds_counter_table[catalogue.count];
    if (strcmp(counter->row.source, "hardware") == 0)
      counter->unavailable = N_("This GPU and its driver offer no counter that matches it.");
    catalogue.choices_stale = true;
  }
}

void
ds_counters_lock(void)
{
  if (held++ == 0)
    pthread_mutex_lock(&lock);
  fill_from_table();
}

bool
ds_counters_try_lock(void)
{
  if (held || pthread_mutex_trylock(&lock) != 0)
    return false;
  held++;
  fill_from_table();
  return true;
}

void
ds_counters_unlock(void)
{
  if (--held == 0)
    pthread_mutex_unlock(&lock);
}

void
ds_counters_after_fork(void)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  if (held)
    pthread_mutex_lock(&lock);
  ds_samples_after_fork();
  ds_measure_host_left();
}

static int
find(const char *id, size_t length)
{
  for (int i = 0; i < catalogue.count; i++) {
    const char *known = catalogue.counters[i].row.id;
    if (strncmp(known, id, length) == 0 && !known[length])
      return i;
  }
  return -1;
}

int
ds_counters_find(const char *id)
{
  ds_counters_lock();
  int index = find(id, strlen(id));
  ds_counters_unlock();
  return index;
}

static void
set_text(const char **field, const char *text)
{
  text = text ? text : "";
  if (*field && strcmp(*field, text) == 0)
    return;
  *field = *text ? intern(text) : "";
  catalogue.announcement_stale = true;
}

static bool
is_defined(int index)
{
  return index >= 0 && index < catalogue.count;
}

void
ds_counters_set_unavailable(int index, const char *reason)
{
  ds_counters_lock();
  Counter *counter = is_defined(index) ? &catalogue.counters[index] : NULL;
  if (counter && reason) {
    set_text(&counter->unavailable, reason);
  } else if (counter && counter->unavailable) {
    counter->unavailable = NULL;
    catalogue.announcement_stale = true;
  }
  ds_counters_unlock();
}

int
ds_counters_define(const DsCounterSource *source, const DsCounterRow *row)
{
  ds_counters_lock();
  int index = find(row->id, strlen(row->id));
  if (index < 0 && catalogue.count < DS_MAX_COUNTERS)
    index = catalogue.count++;
  if (index >= 0) {
    Counter *counter = &catalogue.counters[index];
    set_text(&counter->row.id, row->id);
    set_text(&counter->row.name, row->name);
    set_text(&counter->row.unit, row->unit);
    set_text(&counter->row.category, row->category);
    set_text(&counter->row.source, row->source);
    set_text(&counter->row.description, row->description);
    catalogue.announcement_stale |=
        counter->row.figure != row->figure || counter->row.costly != row->costly;
    counter->row.figure = row->figure;
    counter->row.costly = row->costly;
    counter->owner = source;
    catalogue.choices_stale = true;
    ds_counters_set_unavailable(index, NULL);
  }
  ds_counters_unlock();
  return index;
}

static const char *
describe(int index, DsCounterRow *row)
{
  const Counter *counter = &catalogue.counters[index];
  *row = counter->row;
  for (size_t i = 0; !counter->owner && i < DS_COUNT_OF(pairings); i++) {
    if ((int)pairings[i].perfkit == index) {
      row->costly = catalogue.counters[pairings[i].from].row.costly;
      return catalogue.counters[pairings[i].from].unavailable;
    }
  }
  return counter->unavailable;
}

const char *
ds_counters_describe(int index, DsCounterRow *row)
{
  const char *reason = N_("There is no such counter.");
  *row = (DsCounterRow){"", "", "", "", "", "", DS_FIGURE_MEASURED, false};
  ds_counters_lock();
  if (is_defined(index))
    reason = describe(index, row);
  ds_counters_unlock();
  return reason;
}

void
ds_catalogue_fill_pairings(double values[DS_N_TABLE_COUNTERS])
{
  for (size_t i = 0; i < DS_COUNT_OF(pairings); i++) {
    const Counter *counter = &catalogue.counters[pairings[i].perfkit];
    double value = values[pairings[i].from];
    if (counter->row.unit[0] == '%')
      value = DS_MIN(100, 100 * value / values[DS_COUNTER_FRAME_TIME]);
    if (!counter->owner)
      values[pairings[i].perfkit] = value;
  }
}

static void
note_wanted(const DsCounterSource *source)
{
  size_t at = 0;
  while (at < catalogue.n_wanted && catalogue.wanted[at] != source)
    at++;
  if (at == catalogue.n_wanted && at < MAX_SOURCES)
    catalogue.wanted[catalogue.n_wanted++] = source;
}

static void
apply_choices(void)
{
  Counter *counters = catalogue.counters;
  if (!catalogue.choices_stale)
    return;
  catalogue.choices_stale = false;

  for (int i = 0; i < catalogue.count; i++) {
    DsCounterRow row;
    describe(i, &row);
    counters[i].chosen = !row.costly;
  }
  for (int watcher = 0; watcher < DS_N_WATCHERS; watcher++) {
    for (const char *id = catalogue.choices[watcher]; id && *id;) {
      size_t length = strcspn(id, ",");
      int index = find(id, length);
      if (index >= 0)
        counters[index].chosen = true;
      id += length + (id[length] == ',');
    }
  }
  for (size_t i = 0; i < DS_COUNT_OF(pairings); i++)
    if (!counters[pairings[i].perfkit].owner && counters[pairings[i].perfkit].chosen)
      counters[pairings[i].from].chosen = true;

  catalogue.n_wanted = 0;
  for (int i = 0; i < catalogue.count; i++)
    if (counters[i].chosen && counters[i].owner)
      note_wanted(counters[i].owner);
}

bool
ds_counters_is_chosen(int index)
{
  ds_counters_lock();
  apply_choices();
  bool chosen = is_defined(index) && catalogue.counters[index].chosen;
  ds_counters_unlock();
  return chosen;
}

bool
ds_catalogue_wants(const DsCounterSource *source)
{
  apply_choices();
  for (size_t i = 0; i < catalogue.n_wanted; i++)
    if (catalogue.wanted[i] == source)
      return true;
  return false;
}

void
ds_counters_watch(DsWatcher watcher, const char *ids)
{
  ds_counters_lock();
  free(catalogue.choices[watcher]);
  catalogue.choices[watcher] = ids ? strdup(ids) : NULL;
  catalogue.choices_stale = true;
  /* These two watch whether or not there is a host. */
  ds_measure_set_hud(catalogue.choices[DS_WATCHER_HUD] ||
                     catalogue.choices[DS_WATCHER_EXPERIMENTS]);
  ds_counters_unlock();
}

static void
write_counter(DsBuffer *out, int index)
{
  DsCounterRow row;
  const char *unavailable = describe(index, &row);
  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "id", row.id);
  ds_tree_string(out, "name", row.name);
  ds_tree_string(out, "unit", row.unit);
  ds_tree_string(out, "category", row.category);
  ds_tree_string(out, "source", row.source);
  ds_tree_string(out, "description", row.description);
  ds_tree_string(out, "figure", ds_figure_names[row.figure]);
  ds_tree_bool(out, "costly", row.costly);
  if (unavailable)
    ds_tree_string(out, "unavailable", unavailable);
  ds_tree_end(out, group);
}

void
ds_counters_announce(void)
{
  DsBuffer record = {0};
  ds_counters_lock();
  size_t group = ds_tree_group(&record, NULL);
  size_t list = ds_tree_list(&record, "counters");
  for (int i = 0; i < catalogue.count; i++)
    write_counter(&record, i);
  ds_tree_end(&record, list);
  ds_tree_end(&record, group);
  ds_outbox_force(DS_RECORD_COUNTERS, &record);
  catalogue.announcement_stale = false;
  ds_counters_unlock();
  ds_buffer_clear(&record);
}

void
ds_catalogue_announce_changes(void)
{
  if (catalogue.announcement_stale)
    ds_counters_announce();
}

void
ds_counters_publish(const char *id, const char *unit, double value)
{
  char short_id[64], short_unit[16];
  size_t at = 0;

  ds_counters_lock();
  while (at < catalogue.n_published &&
         strncmp(catalogue.counters[catalogue.published[at].index].row.id, id,
                 sizeof short_id - 1) != 0)
    at++;
  if (at == catalogue.n_published && at < MAX_PUBLISHED) {
    snprintf(short_id, sizeof short_id, "%s", id);
    snprintf(short_unit, sizeof short_unit, "%s", unit);
    DsCounterRow row = {.id = short_id,
                        .name = short_id,
                        .unit = short_unit,
                        .category = "program",
                        .source = "program",
                        .description = N_("Published by the program.")};
    int index = ds_counters_find(short_id) < 0 ? ds_counters_define(NULL, &row) : -1;
    if (index >= 0)
      catalogue.published[catalogue.n_published++].index = index;
  }
  if (at < catalogue.n_published)
    catalogue.published[at].value = value;
  ds_counters_unlock();
}

void
ds_catalogue_take_published(uint64_t sample)
{
  for (size_t i = 0; i < catalogue.n_published; i++) {
    ds_counters_set(sample, catalogue.published[i].index, catalogue.published[i].value);
    catalogue.published[i].value = NAN;
  }
}
