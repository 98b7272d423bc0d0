/* Takes a capture when a counter crosses a threshold. */
#include "remote/agent/counters/ds-catalogue.h"

#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-log.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_TRIGGERS 32

typedef struct {
  char id[128];
  int index;
  bool above;
  double threshold;
  DsRequest request;
  int64_t remaining;
  bool was_beyond, warned;
} Trigger;

static Trigger triggers[MAX_TRIGGERS];
static size_t n_triggers;

static bool
read_threshold(const DsNode *group, const char *name, double *threshold)
{
  DsNode node;
  if (!ds_node_find(group, name, &node))
    return false;
  *threshold = node.type == DS_NODE_INT ? (double)node.integer : node.real;
  return node.type == DS_NODE_INT || node.type == DS_NODE_DOUBLE || node.type == DS_NODE_FLOAT;
}

static bool
read_trigger(const DsNode *group, Trigger *trigger)
{
  DsNode id;
  int64_t budget = ds_node_get_int(group, "budget", 0);
  *trigger = (Trigger){
      .index = -1,
      .request = {.count = 1, .level = DS_LEVEL_DRAW, .budget = (uint64_t)DS_MAX(budget, 0)},
      .remaining = ds_node_get_int(group, "limit", 1),
  };
  if (!ds_node_find(group, "counter", &id) || id.type != DS_NODE_STRING ||
      id.size >= sizeof trigger->id)
    return false;
  memcpy(trigger->id, id.data, id.size);
  for (DsLevel level = 0; level < DS_N_LEVELS; level++)
    if (ds_node_has_string(group, "level", ds_level_names[level]))
      trigger->request.level = level;
  trigger->above = read_threshold(group, "above", &trigger->threshold);
  return trigger->above || read_threshold(group, "below", &trigger->threshold);
}

void
ds_triggers_set(const DsNode *list)
{
  char ids[MAX_TRIGGERS * sizeof triggers->id + 1] = "";
  size_t length = 0;
  DsTreeReader reader = ds_tree_reader(list ? list->data : NULL, list ? list->size : 0);

  ds_counters_lock();
  n_triggers = 0;
  for (DsNode group; ds_tree_next(&reader, &group);) {
    if (n_triggers == MAX_TRIGGERS) {
      ds_log(DS_LOG_WARNING, "Only the first %d triggers are used.", MAX_TRIGGERS);
      break;
    }
    if (read_trigger(&group, &triggers[n_triggers]))
      length +=
          (size_t)snprintf(ids + length, sizeof ids - length, "%s,", triggers[n_triggers++].id);
    else
      ds_log(DS_LOG_WARNING, "A trigger with no counter or no threshold was ignored.");
  }
  ds_counters_watch(DS_WATCHER_TRIGGERS, ids);
  ds_counters_unlock();
}

static void
check(Trigger *trigger, uint64_t frame, const double *values, size_t count)
{
  DsCounterRow row;
  if (trigger->index < 0)
    trigger->index = ds_counters_find(trigger->id);
  const char *unavailable = ds_counters_describe(trigger->index, &row);
  if (unavailable && !trigger->warned)
    ds_log(DS_LOG_WARNING, "The trigger on %s cannot fire for now. %s", trigger->id, unavailable);
  trigger->warned |= unavailable != NULL;

  /* The first frame holds the program's start, which would set off any trigger on time. */
  if (trigger->index < 0 || (size_t)trigger->index >= count || isnan(values[trigger->index]) ||
      (frame == 1 && strcmp(row.category, "time") == 0))
    return;

  double value = values[trigger->index];
  bool beyond = trigger->above ? value > trigger->threshold : value < trigger->threshold;
  if (beyond && !trigger->was_beyond && ds_frames_request(&trigger->request)) {
    trigger->remaining--;
    ds_log(DS_LOG_INFO, "Trigger: %s was %g in frame %" PRIu64 ", %s %g. Capturing the next frame.",
           trigger->id, value, frame, trigger->above ? "above" : "below", trigger->threshold);
  }
  trigger->was_beyond = beyond;
}

void
ds_triggers_check(uint64_t frame, const double *values, size_t count)
{
  for (size_t i = 0; i < n_triggers; i++)
    if (triggers[i].remaining > 0 && ds_frames_has_host())
      check(&triggers[i], frame, values, count);
}
