#include "remote/agent/ds-program-api.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/ds-delimiter.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/include/drawscope.h"
#include "remote/agent/link/ds-listener.h"
#include "remote/agent/link/ds-outbox.h"

#define MAX_BUILD_INFO 64

/* Guarded by the contexts' lock. */
static DsBuffer build_records[MAX_BUILD_INFO];

DS_EXPORT const DrawscopeApi *drawscope_get_api(unsigned version);

static bool
capture(unsigned frames)
{
  ds_process_start();
  return frames && ds_frames_has_host() &&
         ds_frames_request(&(DsRequest){.count = frames, .level = DS_LEVEL_DRAW});
}

static void
note(const char *text)
{
  DsBuffer record = {0};
  ds_process_start();
  if (!text || !ds_frames_has_host())
    return;
  size_t group = ds_tree_group(&record, NULL);
  ds_tree_string(&record, "text", text);
  ds_tree_int(&record, "frame", (int64_t)ds_frames_current());
  ds_tree_end(&record, group);
  ds_outbox_post(DS_RECORD_NOTE, &record);
  ds_buffer_clear(&record);
}

static bool
is_free_for(const DsBuffer *record, const char *key)
{
  DsTreeReader reader = ds_tree_reader(record->data, record->length);
  DsNode group;
  return !ds_tree_next(&reader, &group) || ds_node_has_string(&group, "key", key);
}

static void
build_info(const char *key, const char *value)
{
  ds_contexts_lock();
  for (DsBuffer *record = build_records; key && record < build_records + MAX_BUILD_INFO; record++) {
    if (!is_free_for(record, key))
      continue;
    ds_buffer_reset(record);
    size_t group = ds_tree_group(record, NULL);
    ds_tree_string(record, "key", key);
    ds_tree_string(record, "value", value);
    ds_tree_end(record, group);
    if (!ds_listener_is_forbidden())
      ds_outbox_post(DS_RECORD_BUILD_INFO, record);
    break;
  }
  ds_contexts_unlock();
}

void
ds_program_api_announce(void)
{
  ds_contexts_lock();
  for (size_t i = 0; i < MAX_BUILD_INFO && build_records[i].length; i++)
    ds_outbox_post(DS_RECORD_BUILD_INFO, &build_records[i]);
  ds_contexts_unlock();
}

static void
counter(const char *id, const char *unit, double value)
{
  if (id && *id && !ds_listener_is_forbidden())
    ds_counters_publish(id, unit ? unit : "", value);
}

static void
forbid(void)
{
  ds_listener_forbid();
  ds_frames_stop();
  ds_capture_stop(N_("The program forbade being inspected."));
  ds_capture_lock();
  ds_capture_tend();
  ds_capture_unlock();
  ds_process_say_goodbye("forbidden");
  ds_listener_hang_up();
}

const DrawscopeApi *
drawscope_get_api(unsigned version)
{
  static const DrawscopeApi api = {capture, ds_delimiter_mark, note, build_info, counter, forbid};
  return version <= DRAWSCOPE_API_VERSION ? &api : NULL;
}
