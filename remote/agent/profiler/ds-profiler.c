#include "remote/agent/profiler/ds-profiler.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/profiler/ds-event-key.h"
#include "remote/agent/profiler/ds-stopwatch.h"
#include "remote/agent/time/ds-time.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Draws and passes take turns, so that whatever a short run yields is of use. */
#define FRAMES 15
#define COUNTERS_FRAME 2
#define FEWEST_FRAMES 7 /* where they take longer than this: */
#define PATIENCE_SECONDS 10.0
#define SURFACE_WAIT_SECONDS 30.0
#define MAX_WAITING 64

typedef enum {
  WANT_NONE,
  WANT_NEXT,
  WANT_ALL
} Want;

/* A capture whose events are being timed. */
typedef struct {
  uint64_t frame;
  unsigned surface;
  DsBuffer keys; /* DsEventKey, for each event */
  unsigned frames;
  double began;
} Subject;

static _Atomic Want want;
static atomic_bool abandoned;

static struct {
  Subject arriving, waiting[MAX_WAITING];
  size_t n_waiting;
  bool is_arriving, is_timing, holds_time;
  DsStopwatchMode mode;
  unsigned serial, step;
} profiler;

static void
control(const DsNode *command)
{
  want = ds_node_has_string(command, "captures", "all")    ? WANT_ALL
         : ds_node_has_string(command, "captures", "next") ? WANT_NEXT
                                                           : WANT_NONE;
}

static void
host_left(void)
{
  want = WANT_NONE;
  abandoned = true;
}

const DsTopic ds_profile_topic = {"profile", control, host_left};

static void
hold_time(bool hold)
{
  if (hold != profiler.holds_time)
    ds_time_hold(hold);
  profiler.holds_time = hold;
}

static void
forget_if_abandoned(void)
{
  if (!atomic_exchange(&abandoned, false))
    return;
  while (profiler.n_waiting)
    ds_buffer_clear(&profiler.waiting[--profiler.n_waiting].keys);
}

void
ds_profiler_capture_began(void)
{
  Want next = WANT_NEXT;

  forget_if_abandoned();
  profiler.is_arriving =
      atomic_compare_exchange_strong(&want, &next, WANT_NONE) || want == WANT_ALL;
  profiler.serial++;
  /* Another capture that is due soon should not show the same moment. */
  if (profiler.is_arriving)
    hold_time(!ds_frames_has_request_within(FRAMES));
}

void
ds_profiler_capture_call(const DsCall *call, unsigned event)
{
  DsBuffer *keys = &profiler.arriving.keys;

  if (!profiler.is_arriving)
    return;
  if (!event) {
    ds_event_key_follow(call, profiler.serial);
    return;
  }
  DsEventKey key = ds_event_key_take(call, profiler.serial);
  while (!keys->failed && keys->length / sizeof key < event)
    ds_buffer_append(keys, &key, sizeof key);
}

void
ds_profiler_capture_ended(uint64_t frame, unsigned surface, bool complete)
{
  Subject *subject = &profiler.arriving;

  if (profiler.is_arriving && complete && profiler.n_waiting < MAX_WAITING &&
      !subject->keys.failed) {
    subject->frame = frame;
    subject->surface = surface;
    profiler.waiting[profiler.n_waiting++] = *subject;
  } else {
    if (profiler.is_arriving && complete)
      ds_log(DS_LOG_WARNING, "Too many captures are waiting to be profiled, so this one is not.");
    ds_buffer_clear(&subject->keys);
  }
  *subject = (Subject){0};
  profiler.is_arriving = false;
}

/* The timed frame, laid over a capture's events. */
typedef struct {
  const DsStopwatchFrame *frame;
  const uint32_t *partners;
  size_t n_events;
  double *column; /* one value for each of the capture's events */
  size_t n_rows;
} Overlay;

static void
clear_column(const Overlay *overlay)
{
  for (size_t i = 0; i < overlay->n_rows; i++)
    overlay->column[i] = NAN;
}

/* The cost of a span goes to the first of its events that the capture has. */
static void
write_costs(DsBuffer *out, const Overlay *overlay)
{
  const DsStopwatchFrame *frame = overlay->frame;
  const DsStopwatchSpan *spans = (const DsStopwatchSpan *)frame->spans.data;
  const uint32_t *span_ids = (const uint32_t *)frame->span_ids.data;
  bool *spent = calloc(frame->spans.length / sizeof *spans + 1, sizeof *spent);

  clear_column(overlay);
  for (size_t i = 0; spent && i < overlay->n_events; i++) {
    const DsStopwatchSpan *span = &spans[span_ids[i]];
    double seconds = frame->timer_fault ? span->fenced : span->timer;
    if (overlay->partners[i] == DS_UNJOINED || isnan(seconds))
      continue;
    overlay->column[overlay->partners[i]] = spent[span_ids[i]] ? 0 : seconds * 1000;
    spent[span_ids[i]] = true;
  }
  free(spent);
  ds_tree_string(out, "method", frame->timer_fault ? "fenced" : "timer");
  if (frame->timer_fault)
    ds_tree_string(out, "method_reason", frame->timer_fault);
  ds_tree_array(out, "costs", DS_SCALAR_F64, overlay->column, overlay->n_rows);
}

static void
write_counter(DsBuffer *out, const Overlay *overlay, int counter)
{
  const DsStopwatchCount *counts = (const DsStopwatchCount *)overlay->frame->counts.data;
  DsCounterRow row = {.unit = "count"};

  clear_column(overlay);
  for (size_t i = 0; i < overlay->frame->counts.length / sizeof *counts; i++)
    if (counts[i].counter == counter && overlay->partners[counts[i].event] != DS_UNJOINED)
      overlay->column[overlay->partners[counts[i].event]] = counts[i].value;
  if (counter >= DS_MAX_COUNTERS)
    row.id = ds_queries_name_statistic(counter - DS_MAX_COUNTERS);
  else
    ds_counters_describe(counter, &row);

  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "id", row.id);
  if (row.name)
    ds_tree_string(out, "name", row.name);
  ds_tree_string(out, "unit", row.unit);
  ds_tree_array(out, "values", DS_SCALAR_F64, overlay->column, overlay->n_rows);
  ds_tree_end(out, group);
}

static void
write_counters(DsBuffer *out, const Overlay *overlay)
{
  const DsStopwatchCount *counts = (const DsStopwatchCount *)overlay->frame->counts.data;
  bool written[DS_MAX_COUNTERS + DS_N_DRAW_STATISTICS] = {0};
  size_t list = ds_tree_list(out, "counters");

  for (size_t i = 0; i < overlay->frame->counts.length / sizeof *counts; i++) {
    if (!written[counts[i].counter])
      write_counter(out, overlay, counts[i].counter);
    written[counts[i].counter] = true;
  }
  ds_tree_end(out, list);
}

static void
report(const Subject *subject, const DsStopwatchFrame *frame, bool is_last)
{
  static const char *const modes[] = {"draws", "passes", "counters"};
  size_t n_events = frame->keys.length / sizeof(DsEventKey);
  size_t n_rows = subject->keys.length / sizeof(DsEventKey);
  uint32_t *partners = calloc(n_events + 1, sizeof *partners);
  Overlay overlay = {frame, partners, n_events, calloc(n_rows + 1, sizeof(double)), n_rows};

  if (partners && overlay.column &&
      ds_join((const DsEventKey *)subject->keys.data, n_rows, (const DsEventKey *)frame->keys.data,
              n_events, partners)) {
    DsBuffer out = {0};
    size_t mark = ds_report_begin(&out, ds_profile_topic.name);
    ds_tree_int(&out, "captured_frame", (int64_t)subject->frame);
    ds_tree_string(&out, "measured", modes[profiler.mode]);
    ds_tree_int(&out, "events", (int64_t)n_events);
    ds_tree_int(&out, "pending", is_last ? 0 : FRAMES - subject->frames);
    (profiler.mode == DS_STOPWATCH_COUNTERS ? write_counters : write_costs)(&out, &overlay);
    ds_report_send(&out, mark);
  }
  free(partners);
  free(overlay.column);
}

/* Returns whether it wants more frames. */
static bool
serve(Subject *subject, const DsStopwatchFrame *frame, const DsSurface *surface)
{
  if (subject->began == 0)
    subject->began = ds_now();

  double waited = ds_now() - subject->began;
  if (subject->surface != surface->id)
    return waited < SURFACE_WAIT_SECONDS;
  bool is_last = ++subject->frames == FRAMES ||
                 (subject->frames >= FEWEST_FRAMES && waited > PATIENCE_SECONDS);
  if (frame)
    report(subject, frame, is_last);
  return !is_last;
}

bool
ds_profiler_end_frame(const DsSurface *surface)
{
  if (!profiler.is_timing)
    return false;

  const DsStopwatchFrame *frame = ds_stopwatch_stop();
  size_t kept = 0;
  forget_if_abandoned();
  /* With several surfaces taking turns, each is to see every mode. */
  profiler.step += profiler.n_waiting && profiler.waiting[0].surface == surface->id;
  for (size_t i = 0; i < profiler.n_waiting; i++) {
    if (serve(&profiler.waiting[i], frame, surface))
      profiler.waiting[kept++] = profiler.waiting[i];
    else
      ds_buffer_clear(&profiler.waiting[i].keys);
  }
  profiler.n_waiting = kept;
  profiler.is_timing = false;
  ds_stopwatch_clear();
  return true;
}

void
ds_profiler_begin_frame(void)
{
  if (!profiler.n_waiting && !profiler.holds_time) {
    profiler.step = 0;
    return;
  }
  forget_if_abandoned();
  if (!ds_profiler_is_busy())
    hold_time(false);
  if (!profiler.n_waiting)
    profiler.step = 0;
  if (!profiler.n_waiting || ds_is_capturing())
    return;

  unsigned step = profiler.step % FRAMES;
  profiler.mode = step == COUNTERS_FRAME                 ? DS_STOPWATCH_COUNTERS
                  : (step + (step > COUNTERS_FRAME)) % 2 ? DS_STOPWATCH_PASSES
                                                         : DS_STOPWATCH_DRAWS;
  profiler.is_timing = true;
  ds_stopwatch_start(profiler.mode, ++profiler.serial);
}

void
ds_profiler_end_at_exit(void)
{
  for (size_t i = 0; i < profiler.n_waiting; i++)
    if (!profiler.waiting[i].frames)
      ds_log(DS_LOG_WARNING,
             "The program ended before frame %" PRIu64 " could be profiled, which takes the frames "
             "after it.",
             profiler.waiting[i].frame);
}

bool
ds_profiler_is_busy(void)
{
  return profiler.n_waiting || profiler.is_arriving;
}
