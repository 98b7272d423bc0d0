#include "remote/agent/time/ds-standstill.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/time/ds-glimpse.h"

#include <string.h>

/* Reading the window slows a frame, and the frame rate is what a paused program is watched for. */
#define SECONDS_BETWEEN_LOOKS 2.0

/* A program may be drawing, or have prepared, frames from before the clock stopped or stepped. */
#define SETTLING_FRAMES 2

typedef enum {
  UNKNOWN,
  STILL,
  CREEPING,
  MOVING,
  UNREADABLE
} Finding;

static const char *const finding_names[] = {"unknown", "still", "creeping", "moving", "unreadable"};

static atomic_uint settling;
static _Atomic Finding seen; /* by the last look, until a frame's end takes it */

static struct {
  Finding finding;
  int64_t crept;
} told;

/* Guarded by the capture lock. */
static struct {
  unsigned surface; /* that of `hash`, or 0 if there is no first picture yet */
  DsHash hash;
  double first, next;
  bool differed;
} look;

void
ds_standstill_restart(void)
{
  told.finding = UNKNOWN;
  seen = UNKNOWN;
  settling = SETTLING_FRAMES;
}

static void
compare(const DsSurface *surface, double now)
{
  DsGlimpse glimpse = {0};
  bool read = ds_glimpse_take(&glimpse, surface->handle != 0);
  DsHash hash = ds_hash(glimpse.pixels.data, glimpse.pixels.length);
  ds_buffer_clear(&glimpse.pixels);

  /* One difference may be an experiment or an edit taking effect, so it takes two in a row. */
  bool same = memcmp(&hash, &look.hash, sizeof hash) == 0;
  if (read && (!look.surface || (!same && !look.differed))) {
    look.differed = look.surface != 0;
    look.surface = surface->id;
    look.hash = hash;
    look.first = now;
    return;
  }
  seen = !read ? UNREADABLE : same ? STILL : MOVING;
  look.surface = 0;
  look.next = now + SECONDS_BETWEEN_LOOKS;
}

bool
ds_standstill_look(const DsSurface *surface)
{
  double now = ds_now();
  if (surface != ds_thread.context->surface)
    return false;

  ds_capture_lock();
  bool looked = false;
  bool elsewhere = look.surface && look.surface != surface->id;
  if (settling || (elsewhere && now - look.first > SECONDS_BETWEEN_LOOKS)) {
    look.surface = 0;
    look.next = 0;
  } else if (!elsewhere && now >= look.next) {
    compare(surface, now);
    looked = true;
  }
  ds_capture_unlock();
  return looked;
}

bool
ds_standstill_end_frame(DsCreep creep)
{
  Finding finding = atomic_exchange(&seen, UNKNOWN);
  settling = creep.stepped ? SETTLING_FRAMES : settling - (settling > 0);
  if (finding == MOVING && creep.crept)
    finding = CREEPING;
  if (finding == UNKNOWN || finding == told.finding)
    return false;
  told.finding = finding;
  told.crept = creep.crept;
  return true;
}

void
ds_standstill_describe(DsBuffer *out)
{
  ds_tree_string(out, "standstill", finding_names[told.finding]);
  if (told.finding == CREEPING)
    ds_tree_double(out, "creep", (double)told.crept / DS_MILLISECOND);
  if (told.finding == MOVING)
    ds_tree_bool(out, "reads_clock", ds_creep_has_readings());
}
