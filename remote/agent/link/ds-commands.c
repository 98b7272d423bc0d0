#include "remote/agent/link/ds-commands.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-context.h"
#include "remote/agent/ds-delimiter.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/ds-program-api.h"
#include "remote/agent/edits/ds-edits.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-hud.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/link/ds-topic.h"
#include "remote/agent/profiler/ds-profiler.h"
#include "remote/agent/profiler/ds-trials.h"
#include "remote/agent/time/ds-time.h"
#include "remote/agent/track/ds-track.h"

static const DsTopic *const topics[] = {
    &ds_experiments_topic, &ds_profile_topic, &ds_edit_topic,
    &ds_time_topic,        &ds_trials_topic,  NULL,
};

/* The position of the string `name` among `choices`, or `fallback`. */
static int
choose(const DsNode *command, const char *name, const char *const *choices, int count, int fallback)
{
  for (int i = 0; i < count; i++)
    if (ds_node_has_string(command, name, choices[i]))
      return i;
  return fallback;
}

static uint64_t
get_count(const DsNode *command, const char *name)
{
  int64_t value = ds_node_get_int(command, name, 0);
  return value > 0 ? (uint64_t)value : 0;
}

static void
configure(const DsNode *command)
{
  int delimiter = choose(command, "delimiter", ds_delimiter_names, DS_N_DELIMITERS, -1);
  int64_t force_source = ds_node_get_int(command, "force_source", -1);
  if (delimiter >= 0)
    ds_delimiter_set((DsDelimiter)delimiter);
  if (force_source >= 0)
    ds_track_force_source(force_source);
  ds_hud_configure(command);
  ds_measure_configure(command);
}

static void
request_capture(const DsNode *command)
{
  DsRequest request = {
      .frame = get_count(command, "frame"),
      .count = DS_MAX(get_count(command, "count"), 1),
      .level = (DsLevel)choose(command, "level", ds_level_names, DS_N_LEVELS, DS_LEVEL_DRAW),
      .first_event = get_count(command, "first_event"),
      .last_event = get_count(command, "last_event"),
      .budget = get_count(command, "budget"),
  };
  if (!ds_frames_request(&request))
    ds_log(DS_LOG_ERROR, "There is no memory for another capture request.");
}

void
ds_commands_host_arrived(void)
{
  ds_process_describe();
  ds_contexts_lock();
  for (const DsContext *context = ds_contexts(); context; context = context->next)
    if (context->record.length)
      ds_outbox_post(DS_RECORD_CONTEXT, &context->record);
  ds_contexts_unlock();
  ds_counters_announce();
  ds_program_api_announce();
}

void
ds_commands_run(uint32_t type, const void *payload, size_t size)
{
  DsTreeReader reader = ds_tree_reader(payload, size);
  DsNode command;
  if (!ds_tree_next(&reader, &command))
    command = (DsNode){0};

  switch (type) {
  case DS_COMMAND_CONFIGURE:
    configure(&command);
    break;
  case DS_COMMAND_CONTROL:
    for (const DsTopic *const *topic = topics; *topic; topic++)
      if (ds_node_has_string(&command, "topic", (*topic)->name))
        (*topic)->control(&command);
    break;
  case DS_COMMAND_CAPTURE:
    request_capture(&command);
    break;
  case DS_COMMAND_START:
    ds_frames_start(get_count(&command, "frame_limit"));
    break;
  case DS_COMMAND_CANCEL:
    ds_frames_forget_requests();
    ds_capture_stop(N_("It was cancelled."));
    break;
  default:
    break;
  }
  if (!ds_node_has_string(&command, "topic", ds_time_topic.name))
    ds_time_nudge();
}

void
ds_commands_host_left(void)
{
  ds_frames_stop();
  ds_capture_abandon();
  ds_measure_host_left();
  ds_delimiter_set(DS_DELIMITER_PRESENT);
  ds_track_force_source(false);
  ds_hud_host_left();
  for (const DsTopic *const *topic = topics; *topic; topic++)
    (*topic)->host_left();
}
