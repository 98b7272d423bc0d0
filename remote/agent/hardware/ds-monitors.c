/* Measures each frame with one of a ring of objects, none of which is touched until its result is
 * ready: drivers wait for the GPU when a busy one is read, begun again or deleted. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/hardware/ds-monitor.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RING_SIZE 8

typedef struct {
  GLuint object;
  bool in_flight;
  uint64_t sample; /* 0 if its result is not wanted */
} Slot;

typedef struct Ring {
  struct Ring *next;
  unsigned context_id;
  DsPlan plan;
  bool refused; /* the driver would not count this plan */
  bool has_begun;
  Slot slots[RING_SIZE];
  Slot *active, *ended;
} Ring;

/* Guarded by the capture lock, which every call of a source holds. */
static struct {
  const DsMonitorApi *api;
  char renderer[128];
  Ring *rings;
  bool yield_is_known;
} monitors;

static _Atomic bool yielded;

static Ring *
current_ring(void)
{
  Ring *ring = monitors.rings;
  while (ring && ring->context_id != ds_thread.context->id)
    ring = ring->next;
  return ring;
}

static void
empty(Ring *ring)
{
  if (ring->active)
    monitors.api->end(ring->active->object);
  for (size_t i = 0; i < RING_SIZE; i++)
    if (ring->slots[i].object)
      monitors.api->destroy(ring->slots[i].object);
  memset(ring->slots, 0, sizeof ring->slots);
  ring->active = ring->ended = NULL;
  ring->has_begun = false;
}

static bool
has_yielded(void)
{
  if (yielded && !monitors.yield_is_known) {
    monitors.yield_is_known = true;
    ds_inventory_refuse(N_("The program uses the GPU's performance counters itself."), true);
  }
  return yielded;
}

static void
discover(void)
{
  /* Intel's driver has both, over the same hardware, and only its own tells which go together. */
  static const DsMonitorApi *const apis[] = {&ds_intel_query_api, &ds_amd_monitor_api};
  const char *renderer = (const char *)GL.GetString(GL_RENDERER);
  int saved = errno;

  for (size_t i = 0; renderer && !monitors.api && i < DS_COUNT_OF(apis); i++) {
    if (GL.has[apis[i]->feature] && ds_inventory_take(apis[i])) {
      monitors.api = apis[i];
      snprintf(monitors.renderer, sizeof monitors.renderer, "%s", renderer);
    }
  }
  ds_inventory_explain_gaps();

  bool same_gpu = renderer && monitors.api && GL.has[monitors.api->feature] &&
                  ds_starts_with(renderer, monitors.renderer);
  Ring *ring = same_gpu && !has_yielded() && !current_ring() ? calloc(1, sizeof *ring) : NULL;
  if (ring) {
    ring->context_id = ds_thread.context->id;
    ring->next = monitors.rings;
    monitors.rings = ring;
  }
  errno = saved;
}

static bool
is_idle(const Ring *ring)
{
  for (size_t i = 0; i < RING_SIZE; i++)
    if (ring->slots[i].in_flight)
      return false;
  return true;
}

static void
refuse(Ring *ring)
{
  ring->refused = true;
  ring->has_begun = false;
  for (const Ring *other = monitors.rings; other; other = other->next)
    if (other->has_begun)
      return;
  ds_inventory_refuse(monitors.api->refusal, false);
}

static void
begin(void)
{
  Ring *ring = current_ring();
  if (has_yielded() || !ring)
    return;

  const DsPlan *plan = ds_inventory_plan();
  if (plan->serial != ring->plan.serial) {
    /* The hardware cannot be set up anew while it owes results. */
    if (!is_idle(ring))
      return;
    empty(ring);
    ring->plan = *plan;
    ring->refused = false;
  }

  Slot *slot = ring->slots;
  while (slot < ring->slots + RING_SIZE && slot->in_flight)
    slot++;
  if (ring->refused || !plan->count || slot == ring->slots + RING_SIZE)
    return;

  ds_guard_failed();
  if (!slot->object)
    slot->object = monitors.api->create(plan);
  bool failed = ds_guard_failed() || !slot->object;
  if (!failed)
    monitors.api->begin(slot->object);
  if (failed || ds_guard_failed()) {
    refuse(ring);
    return;
  }
  ring->active = slot;
  ring->has_begun = true;
}

static void
end(void)
{
  Ring *ring = current_ring();
  if (!ring || !ring->active)
    return;
  monitors.api->end(ring->active->object);
  ring->active->in_flight = true;
  ring->active->sample = 0;
  ring->ended = ring->active;
  ring->active = NULL;
}

static void
set_sample(int counter, double value, void *slot)
{
  if (((Slot *)slot)->sample)
    ds_counters_set(((Slot *)slot)->sample, counter, value);
}

static void
poll_slot(const Ring *ring, Slot *slot, DsCountFunc func, void *data)
{
  double values[DS_MAX_PLANNED];
  for (size_t i = 0; i < ring->plan.count; i++)
    values[i] = NAN;
  bool ready = monitors.api->read(slot->object, &ring->plan, values);
  bool failed = ds_guard_failed();
  if (ready && !failed)
    ds_inventory_report(&ring->plan, values, func, data);
  slot->in_flight = !ready && !failed;
}

static uint64_t
collect(uint64_t sample, bool wait)
{
  Ring *ring = current_ring();
  uint64_t owed = 0;
  if (!ring)
    return 0;
  if (ring->ended)
    ring->ended->sample = sample;
  ring->ended = NULL;
  if (wait && !is_idle(ring))
    GL.Finish();

  ds_guard_failed();
  for (Slot *slot = ring->slots; slot < ring->slots + RING_SIZE; slot++) {
    if (slot->in_flight)
      poll_slot(ring, slot, set_sample, slot);
    if (sample > slot->sample + DS_MAX_LATE_SAMPLES)
      slot->sample = 0;
    if (slot->in_flight && slot->sample && (!owed || slot->sample < owed))
      owed = slot->sample;
  }
  if (has_yielded() && is_idle(ring))
    empty(ring);
  return owed;
}

static bool
is_busy(void)
{
  const Ring *ring = current_ring();
  collect(0, false);
  return ring && !is_idle(ring);
}

static void
stop(void)
{
  Ring *ring = current_ring();
  if (ring)
    empty(ring);
  if (monitors.api && !has_yielded())
    ds_inventory_plan();
}

static void
forget(unsigned context_id)
{
  for (Ring **link = &monitors.rings; *link; link = &(*link)->next) {
    Ring *ring = *link;
    if (ring->context_id == context_id) {
      *link = ring->next;
      free(ring);
      return;
    }
  }
}

const DsCounterSource ds_monitor_source = {
    .discover = discover,
    .begin = begin,
    .end = end,
    .collect = collect,
    .is_busy = is_busy,
    .stop = stop,
    .forget = forget,
};

void
ds_monitors_begin_draw(void)
{
  const Ring *ring = current_ring();
  if (!ring || ring->active)
    return;
  collect(0, true);
  begin();
}

void
ds_monitors_end_draw(DsCountFunc func, void *data)
{
  Ring *ring = current_ring();
  Slot *slot = ring ? ring->active : NULL;
  if (!slot)
    return;
  end();
  ring->ended = NULL;
  GL.Finish();
  ds_guard_failed();
  poll_slot(ring, slot, func, data);
}

void
ds_monitors_yield(void)
{
  int saved = errno;
  yielded = true;
  ds_capture_lock();
  Ring *ring = ds_can_inspect() ? current_ring() : NULL;
  if (ring && ring->slots[0].object) {
    ds_guard_enter();
    empty(ring);
    ds_guard_leave();
  }
  ds_capture_unlock();
  errno = saved;
}
