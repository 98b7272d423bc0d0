#include "remote/agent/counters/ds-counters.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-outbox.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_PUBLISHED 64

enum {
  FRAME_TIME,
  DRAW_CALLS,
  PRIMITIVES,
  N_BUILT_IN
};

static const struct {
  const char *id, *name, *unit, *source, *description;
} built_in[N_BUILT_IN] = {
    [FRAME_TIME] = {"frame_time", "Frame time", "ms", "clock",
                    "Time since the previous frame of the same surface ended. Not measured for a "
                    "captured frame."},
    [DRAW_CALLS] = {"draw_calls", "Draw calls", "count", "calls",
                    "Draw calls, glBegin and glEnd pairs, and calls of display lists."},
    [PRIMITIVES] = {"primitives", "Primitives", "count", "calls",
                    "Primitives that the draws asked for, ignoring primitive restart. Not measured "
                    "for a frame with indirect draws."},
};

/* Guarded by the contexts' lock. */
static struct {
  char id[64], unit[16];
  double value;
} published[MAX_PUBLISHED];
static size_t n_published;

static void
write_counter(DsBuffer *out, const char *id, const char *name, const char *unit, const char *source,
              const char *description)
{
  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "id", id);
  ds_tree_string(out, "name", name);
  ds_tree_string(out, "unit", unit);
  ds_tree_string(out, "source", source);
  ds_tree_string(out, "description", description);
  ds_tree_end(out, group);
}

static void
announce(void)
{
  DsBuffer record = {0};
  size_t group = ds_tree_group(&record, NULL);
  size_t list = ds_tree_list(&record, "counters");
  for (size_t i = 0; i < N_BUILT_IN; i++)
    write_counter(&record, built_in[i].id, built_in[i].name, built_in[i].unit, built_in[i].source,
                  built_in[i].description);
  for (size_t i = 0; i < n_published; i++)
    write_counter(&record, published[i].id, published[i].id, published[i].unit, "program",
                  "Published by the program.");
  ds_tree_end(&record, list);
  ds_tree_end(&record, group);
  ds_outbox_force(DS_RECORD_COUNTERS, &record);
  ds_buffer_clear(&record);
}

void
ds_counters_announce(void)
{
  ds_contexts_lock();
  announce();
  ds_contexts_unlock();
}

void
ds_counters_publish(const char *id, const char *unit, double value)
{
  size_t index = 0;
  for (size_t i = 0; i < N_BUILT_IN; i++)
    if (strcmp(id, built_in[i].id) == 0)
      return;

  ds_contexts_lock();
  while (index < n_published && strncmp(published[index].id, id, sizeof published->id - 1) != 0)
    index++;
  if (index == n_published && index < MAX_PUBLISHED) {
    snprintf(published[index].id, sizeof published->id, "%s", id);
    snprintf(published[index].unit, sizeof published->unit, "%s", unit);
    n_published++;
    announce();
  }
  if (index < n_published)
    published[index].value = value;
  ds_contexts_unlock();
}

void
ds_counters_sample(DsBuffer *out, double milliseconds, const DsTally *work)
{
  double values[N_BUILT_IN + MAX_PUBLISHED] = {
      [FRAME_TIME] = milliseconds,
      [DRAW_CALLS] = (double)work->draws,
      [PRIMITIVES] = work->uncounted ? NAN : (double)work->primitives,
  };

  ds_contexts_lock();
  size_t count = n_published;
  for (size_t i = 0; i < count; i++) {
    values[N_BUILT_IN + i] = published[i].value;
    published[i].value = NAN;
  }
  ds_contexts_unlock();
  ds_tree_array(out, "values", DS_SCALAR_F64, values, N_BUILT_IN + count);
}
