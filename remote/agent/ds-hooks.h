/* Hooks, by which a module runs around the program's draws and other calls, and may change, skip or
 * repeat them. While none is set they cost nothing: wrappers test the one flag that they always do.
 *
 * Hooks run outside a capture's event, so a capture records the state and arguments that they leave
 * for the draw. Put your own GL calls between ds_guard_enter() and ds_guard_leave(). */
#pragma once

#include "remote/agent/ds-context.h"

#define DS_ROLE_BIT(role) (UINT64_C(1) << DS_ROLE_##role)
#define DS_DRAW_ROLES                                                                              \
  (DS_ROLE_BIT(DRAW) | DS_ROLE_BIT(MULTI_DRAW) | DS_ROLE_BIT(INDIRECT_DRAW) |                      \
   DS_ROLE_BIT(OPAQUE_DRAW) | DS_ROLE_BIT(RECT) | DS_ROLE_BIT(BEGIN) | DS_ROLE_BIT(CALL_LIST) |    \
   DS_ROLE_BIT(DRAW_PIXELS))
#define DS_WORK_ROLES                                                                              \
  (DS_DRAW_ROLES | DS_ROLE_BIT(PIXELS) | DS_ROLE_BIT(CLEAR) | DS_ROLE_BIT(BLIT) |                  \
   DS_ROLE_BIT(DISPATCH))
#define DS_ALL_ROLES UINT64_MAX

/* `before` runs in this order, and `after` in the reverse. */
typedef enum {
  DS_HOOK_DEVICE,
  DS_HOOK_CUT,
  DS_HOOK_EDIT,
  DS_HOOK_EXPERIMENTS,
  DS_HOOK_PROFILE,
  DS_N_HOOKS
} DsHookSlot;

typedef struct DsHooked {
  DsCall *call;
  DsArg *args;    /* those of `call`, which `before` may change */
  DsRole role;    /* that of the call which began the event: BEGIN still, at glEnd */
  unsigned event; /* from 1, as a capture of this frame numbers it; 0 if the call is no event */

  /* Set by `before`. Later hooks still run, and see it. A skipped draw is counted with no
   * primitives, and is still an event. A display list and glBitmap also change state, so those are
   * run with their drawing discarded. A call with a result returns `call->result`. */
  bool skip;

  /* Set by `before`: runs in place of the driver's function. The draw is counted as skipped. */
  void (*instead)(struct DsHooked *hooked);

  /* Set by `before` at glBegin: the vertices to let through, or 0 for all. */
  unsigned vertex_limit;

  DsInvoker invoke;
} DsHooked;

/* Any function may be NULL. */
typedef struct {
  /* The roles of the events to take. The capture lock is held from `before` to `after`, and both
   * may call GL: they surround a whole glBegin and glEnd pair, and never run while a display list
   * is compiled. */
  uint64_t events;

  /* The roles of the other calls to take. There is no lock; ask ds_can_inspect() before calling GL.
   */
  uint64_t others;

  void (*before)(DsHooked *hooked);
  void (*after)(DsHooked *hooked);

  /* Before a present, and before a capture reads its image, with the capture lock held. */
  void (*present)(DsSurface *surface, unsigned event);
} DsDrawHook;

/* From any thread. It takes effect as the next frame begins, so a hook sees whole frames only.
 * `hook` must last for ever; NULL removes it. */
void ds_hook_set(DsHookSlot slot, const DsDrawHook *hook);

/* The same at once, for a hook that needs no event numbers. */
void ds_hook_set_now(DsHookSlot slot, const DsDrawHook *hook);

/* From `before` or `after`: makes the call once more, straight to the driver, where no counter or
 * capture sees it. False for glBegin and display lists, which cannot be repeated. */
bool ds_hooked_repeat(const DsHooked *hooked);

/* With the capture lock held: whether the event in progress is being skipped. */
bool ds_hooks_skip_event(void);

/* The argument that the registry calls `name`, to be changed; NULL if there is none. */
DsArg *ds_hooked_arg(const DsHooked *hooked, const char *name);

/* For the wrappers and the frame clock. The last takes the surface that has just ended a frame, or
 * NULL before the first, with the capture lock held. */
void ds_hooks_call(DsCall *call, DsArg *args, DsProc proc, DsInvoker invoke);
void ds_hooks_present(DsSurface *surface);
void ds_hooks_begin_frame(const DsSurface *surface);
