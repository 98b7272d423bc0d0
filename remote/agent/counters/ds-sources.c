/* Runs the sources around each frame, and turns what was counted into its sample. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/counters/ds-catalogue.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/counters/ds-debug-output.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/link/ds-log.h"

#include <errno.h>
#include <math.h>

static const DsCounterSource *const sources[] = {
    &ds_gpu_time_source, &ds_statistics_source, &ds_video_memory_source,
    &ds_probe_source,    &ds_monitor_source,
};

static atomic_bool hud_is_watching;
static DsBuffer discovered; /* the ids of contexts; guarded by the counters' lock */

static bool
is_wanted(void)
{
  return hud_is_watching || ds_frames_has_host();
}

void
ds_measure_set_hud(bool watching)
{
  hud_is_watching = watching;
}

static void
enter(void)
{
  ds_capture_lock();
  ds_counters_lock();
  ds_guard_enter();
}

static void
leave(void)
{
  ds_guard_leave();
  ds_counters_unlock();
  ds_capture_unlock();
}

static bool
is_alive(unsigned id)
{
  ds_contexts_lock();
  const DsContext *context = ds_contexts();
  while (context && context->id != id)
    context = context->next;
  ds_contexts_unlock();
  return context != NULL;
}

static void
forget_dead_contexts(void)
{
  unsigned *ids = (unsigned *)discovered.data;
  size_t kept = 0;
  for (size_t at = 0; at < discovered.length / sizeof *ids; at++) {
    bool alive = ids[at] == ds_thread.context->id || is_alive(ids[at]);
    for (size_t i = 0; !alive && i < DS_COUNT_OF(sources); i++)
      if (sources[i]->forget)
        sources[i]->forget(ids[at]);
    if (alive)
      ids[kept++] = ids[at];
  }
  discovered.length = kept * sizeof *ids;
}

static void
discover(DsContext *context)
{
  context->sources.discovered = true;
  ds_buffer_append(&discovered, &context->id, sizeof context->id);
  for (size_t i = 0; i < DS_COUNT_OF(sources); i++)
    if (sources[i]->discover)
      sources[i]->discover();
}

static void
end_sources(DsSourceState *state)
{
  for (size_t i = DS_COUNT_OF(sources); i-- > 0;)
    if (state->open & 1U << i && sources[i]->end)
      sources[i]->end();
  state->ended |= state->open;
  state->open = 0;
}

static void
begin_sources(DsSourceState *state, bool wanted)
{
  for (size_t i = 0; i < DS_COUNT_OF(sources); i++) {
    const DsCounterSource *source = sources[i];
    unsigned bit = 1U << i;
    if (wanted && ds_catalogue_wants(source)) {
      if (ds_is_capturing() || ds_is_profiling())
        continue;
      state->running |= bit;
      state->open |= bit;
      if (source->begin)
        source->begin();
    } else if (state->running & bit && !(source->is_busy && source->is_busy())) {
      state->running &= ~bit;
      ds_samples_owe((unsigned)i, 0);
      if (source->stop)
        source->stop();
    }
  }
}

void
ds_measure_open_frame(void)
{
  DsContext *context = ds_thread.context;
  bool wanted = is_wanted();
  ds_clock_set(wanted, wanted && ds_counters_is_chosen(DS_COUNTER_DRIVER_TIME));
  ds_debug_output_follow_host();
  if ((!wanted && !context->sources.running) || !ds_can_inspect())
    return;

  enter();
  forget_dead_contexts();
  if (!context->sources.discovered)
    discover(context);
  /* Those left open by a frame that ended where GL could not be called. */
  end_sources(&context->sources);
  context->sources.ended = 0;
  begin_sources(&context->sources, wanted);
  leave();
}

void
ds_measure_enter_context(void)
{
  const DsContext *context = ds_thread.context;
  int saved = errno;
  if (ds_frames_current() == 1 && !context->sources.discovered)
    ds_measure_open_frame();
  else
    ds_debug_output_follow_host();
  errno = saved;
}

void
ds_measure_close_frame(void)
{
  DsSourceState *state = &ds_thread.context->sources;
  if (!state->open || !ds_can_inspect())
    return;
  ds_gpu_time_fence();
  enter();
  end_sources(state);
  leave();
}

static void
collect(uint64_t sample, bool wait)
{
  DsSourceState *state = &ds_thread.context->sources;
  if (!state->running || !ds_can_inspect())
    return;
  enter();
  for (unsigned i = 0; i < DS_COUNT_OF(sources); i++)
    if (state->running & 1U << i && sources[i]->collect)
      ds_samples_owe(i, sources[i]->collect(state->ended & 1U << i ? sample : 0, wait));
  state->ended = 0;
  leave();
}

static void
set_counts(uint64_t sample, const DsTally *work, DsCounterIndex first, DsCounterIndex last)
{
  for (DsCounterIndex index = first; index <= last; index++)
    ds_counters_set(sample, index, (double)work->counts[index]);
}

static void
set_work(uint64_t sample, const DsTally *work)
{
  const uint64_t *counts = work->counts;
  set_counts(sample, work, DS_COUNTER_ARRAY_DRAWS, DS_COUNTER_CLEARS);
  if (!work->uncounted && !counts[DS_COUNTER_INDIRECT_DRAWS])
    set_counts(sample, work, DS_COUNTER_VERTICES, DS_COUNTER_TRIANGLES);
  set_counts(sample, work, DS_COUNTER_STATE_CHANGES, DS_COUNTER_PROGRAM_LINKS);
  set_counts(sample, work, DS_COUNTER_TEXTURES_CREATED, DS_COUNTER_BATCHES_32768);

  ds_counters_set(sample, DS_COUNTER_DRAW_CALLS, (double)work->draws);
  ds_counters_set(sample, DS_COUNTER_PRIMITIVES, work->uncounted ? NAN : (double)work->primitives);
  ds_counters_set(sample, DS_COUNTER_STATE_CHANGES,
                  (double)(counts[DS_COUNTER_STATE_CHANGES] + counts[DS_COUNTER_PROGRAM_SWITCHES] +
                           counts[DS_COUNTER_TEXTURE_SWITCHES] +
                           counts[DS_COUNTER_FRAMEBUFFER_SWITCHES]));
  ds_counters_set(sample, DS_COUNTER_BYTES_UPLOADED,
                  (double)(counts[DS_COUNTER_TEXTURE_BYTES_UPLOADED] +
                           counts[DS_COUNTER_BUFFER_BYTES_UPLOADED]));
}

static void
set_times(uint64_t sample, double frame, const DsClockSpan *span)
{
  double own = frame - span->waiting - (isnan(span->driver) ? 0 : span->driver);
  ds_counters_set(sample, DS_COUNTER_FRAME_TIME, frame * 1000);
  ds_counters_set(sample, DS_COUNTER_CPU_TIME, own < 0 ? 0 : own * 1000);
  ds_counters_set(sample, DS_COUNTER_DRIVER_TIME, span->driver * 1000);
  ds_counters_set(sample, DS_COUNTER_WAIT_TIME, span->waiting * 1000);
}

void
ds_measure_report(const DsFrameEnd *end)
{
  DsClockSpan span = ds_clock_take_span(&end->surface->clock);
  bool timed = !isnan(end->duration);
  if (!end->frame && !hud_is_watching)
    return;

  ds_counters_lock();
  uint64_t sample = ds_samples_add(end->frame, end->surface->id, end->time);
  set_work(sample, end->work);
  if (timed)
    set_times(sample, end->duration, &span);
  ds_memory_sample(sample);
  ds_catalogue_take_published(sample);
  if (!end->at_exit)
    collect(timed ? sample : 0, end->is_last);
  ds_counters_set(sample, DS_COUNTER_GL_ERRORS, ds_debug_output_take_error_count());
  ds_samples_finish(false);
  ds_counters_unlock();
  ds_log_flush(false);
}

void
ds_measure_tend(bool all)
{
  if (ds_counters_try_lock()) {
    ds_samples_finish(all);
    ds_counters_unlock();
  }
  if (!all)
    ds_log_flush(false);
}

void
ds_measure_flush(void)
{
  ds_counters_lock();
  ds_samples_finish(true);
  ds_catalogue_announce_changes();
  ds_counters_unlock();
  ds_log_flush(true);
}

void
ds_measure_configure(const DsNode *command)
{
  DsNode list;
  if (ds_node_find(command, "triggers", &list) && list.type == DS_NODE_LIST)
    ds_triggers_set(&list);
  if (!ds_node_find(command, "counters", &list) || list.type != DS_NODE_LIST)
    return;

  DsBuffer ids = {0};
  DsTreeReader reader = ds_tree_reader(list.data, list.size);
  for (DsNode id; ds_tree_next(&reader, &id);) {
    if (id.type == DS_NODE_STRING) {
      ds_buffer_append(&ids, id.data, id.size);
      ds_buffer_append(&ids, ",", 1);
    }
  }
  ds_buffer_append(&ids, "", 1);
  if (!ids.failed)
    ds_counters_watch(DS_WATCHER_HOST, (const char *)ids.data);
  ds_buffer_clear(&ids);
}

void
ds_measure_host_left(void)
{
  ds_triggers_set(NULL);
  ds_counters_watch(DS_WATCHER_HOST, NULL);
  ds_measure_flush();
}
