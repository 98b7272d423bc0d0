/* The capture of a frame: its start and end, and the path of each call while it runs. */
#pragma once

#include "remote/agent/capture/ds-request.h"
#include "remote/agent/ds-context.h"

#include <stdatomic.h>

extern DS_HIDDEN atomic_bool ds_capturing;

static inline bool
ds_is_capturing(void)
{
  return __builtin_expect(atomic_load_explicit(&ds_capturing, memory_order_relaxed), 0);
}

/* Whether a call of this role, made by this thread now, is an event. */
bool ds_role_is_event(DsRole role);

/* Around a call. The second does nothing for a call that the first did not take. */
void ds_call_begin(DsCall *call);
void ds_call_end(DsCall *call);

/* One lock guards all of capture/, images/ and state/. It is held through an event, but not through
 * other calls, which may wait for another thread. A thread may take it more than once. */
void ds_capture_lock(void);
bool ds_capture_lock_at_exit(void);
void ds_capture_unlock(void);

/* With the lock held. Given several surfaces, each gets a capture of its next whole frame. */
void ds_capture_start(const DsRequest *request, const unsigned *surfaces, size_t count);

/* With the lock held. These return whether a capture has held the program up since last asked. */
bool ds_capture_end_frame(const DsSurface *surface);
bool ds_capture_end_at_exit(void);

/* Adds an event that shows the image at the call that is about to end the frame. */
void ds_capture_add_delimiter(const DsCall *call);

/* Before this thread's context or surface goes away: reads what was left for later. */
void ds_capture_leave_context(void);

/* From any thread. The capture ends as incomplete at the next call or ds_capture_tend(). */
void ds_capture_stop(const char *reason);

/* The same once the host has gone; nothing more of this capture is sent, to any host. */
void ds_capture_abandon(void);

/* Moves things along while the program makes no calls. Never waits for the lock. */
void ds_capture_tend(void);

/* Ends the capture without the lock, for a process that is about to die. `call` may be NULL. */
void ds_capture_salvage(const char *reason, const DsCall *call);

void ds_capture_after_fork(void);
