#include "remote/agent/ds-hooks.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/track/ds-count.h"

#include <errno.h>
#include <string.h>

#define N_COUNTED_SURFACES 64

typedef struct {
  DsHooked hooked;
  const DsDrawHook *hooks[DS_N_HOOKS]; /* those that took the call */
} Taken;

static const DsDrawHook *_Atomic wanted[DS_N_HOOKS], *_Atomic active[DS_N_HOOKS];
static _Atomic uint64_t event_roles, other_roles;

/* The events of the frame so far. Those of surfaces that never present are in every frame. */
static atomic_uint surface_events[N_COUNTED_SURFACES], common_events;

/* Guarded by the capture lock. An event stays open from glBegin to glEnd, so it has its own call.
 */
static struct {
  Taken taken;
  DsCall call;
  DsArg args[DS_MAX_PARAMS];
  bool skipping, discarding, was_enabled;
  GLint scissor[4];
} event;

static _Thread_local struct {
  bool in_call;  /* so a call from a debug callback is only passed on */
  bool in_event; /* between glBegin and glEnd */
  bool skips_vertices;
} self __attribute__((tls_model("initial-exec")));

static void
publish(void)
{
  uint64_t events = 0, others = 0;
  bool any = false;
  for (size_t i = 0; i < DS_N_HOOKS; i++) {
    const DsDrawHook *hook = active[i];
    any |= hook != NULL;
    events |= hook ? hook->events : 0;
    others |= hook ? hook->others : 0;
  }
  event_roles = events;
  other_roles = others;
  ds_detour_set(DS_DETOUR_HOOKS, any || self.in_event);
}

void
ds_hook_set(DsHookSlot slot, const DsDrawHook *hook)
{
  wanted[slot] = hook;
}

void
ds_hook_set_now(DsHookSlot slot, const DsDrawHook *hook)
{
  ds_capture_lock();
  active[slot] = wanted[slot] = hook;
  publish();
  ds_capture_unlock();
}

void
ds_hooks_begin_frame(const DsSurface *surface)
{
  bool changed = false;
  for (size_t i = 0; i < DS_N_HOOKS; i++) {
    const DsDrawHook *hook = wanted[i];
    changed |= atomic_exchange(&active[i], hook) != hook;
  }
  if (changed)
    publish();
  if (surface)
    surface_events[surface->id % N_COUNTED_SURFACES] = 0;
  common_events = 0;
}

static unsigned
number_event(const DsSurface *surface)
{
  if (surface->last_frame_end > 0)
    return common_events + ++surface_events[surface->id % N_COUNTED_SURFACES];
  unsigned longest = 0;
  for (size_t i = 0; i < N_COUNTED_SURFACES; i++)
    longest = DS_MAX(longest, surface_events[i]);
  return longest + ++common_events;
}

void
ds_hooks_present(DsSurface *surface)
{
  if (!(ds_detours & DS_DETOUR_HOOKS))
    return;
  int saved = errno;
  unsigned number = number_event(surface);
  ds_capture_lock();
  for (size_t i = 0; i < DS_N_HOOKS; i++) {
    const DsDrawHook *hook = active[i];
    if (hook && hook->present)
      hook->present(surface, number);
  }
  ds_capture_unlock();
  errno = saved;
}

bool
ds_hooked_repeat(const DsHooked *hooked)
{
  DsArg result;
  if (hooked->role == DS_ROLE_BEGIN || hooked->role == DS_ROLE_CALL_LIST)
    return false;
  hooked->invoke(ds_real[hooked->call->function - ds_functions], hooked->args, &result);
  return true;
}

bool
ds_hooks_skip_event(void)
{
  return event.skipping;
}

DsArg *
ds_hooked_arg(const DsHooked *hooked, const char *name)
{
  const DsArg *arg = ds_call_arg(hooked->call, name);
  return arg ? hooked->args + (arg - hooked->call->args) : NULL;
}

static void
run_before(Taken *taken)
{
  int saved = errno;
  DsHooked *hooked = &taken->hooked;
  for (size_t i = 0; i < DS_N_HOOKS; i++) {
    const DsDrawHook *hook = active[i];
    bool takes = hook && (hooked->event ? hook->events : hook->others) >> hooked->role & 1;
    taken->hooks[i] = takes ? hook : NULL;
    if (takes && hook->before)
      hook->before(hooked);
  }
  errno = saved;
}

static void
run_after(Taken *taken)
{
  int saved = errno;
  for (size_t i = DS_N_HOOKS; i--;)
    if (taken->hooks[i] && taken->hooks[i]->after)
      taken->hooks[i]->after(&taken->hooked);
  errno = saved;
}

static void
perform(DsHooked *hooked, DsProc proc, bool skip)
{
  DsCall *call = hooked->call;
  double began = ds_detour_begin(call);
  if (!skip && !hooked->instead) {
    hooked->invoke(proc, call->args, &call->result);
  } else {
    if (!skip)
      hooked->instead(hooked);
    if (hooked->event && DS_DRAW_ROLES >> hooked->role & 1)
      ds_count_draw(GL_TRIANGLES, 0, 1);
    else if (hooked->event)
      ds_count_event();
  }
  ds_detour_end(call, began);
}

/* A list is far likelier to set the scissor itself, so that is used only where it must be. */
static GLenum
discarding_capability(void)
{
  return HAS(GL3) ? GL_RASTERIZER_DISCARD : GL_SCISSOR_TEST;
}

static void
begin_discarding(void)
{
  ds_guard_enter();
  event.was_enabled = GL.IsEnabled(discarding_capability());
  GL.Enable(discarding_capability());
  if (!HAS(GL3)) {
    GL.GetIntegerv(GL_SCISSOR_BOX, event.scissor);
    GL.Scissor(-1, -1, 0, 0);
  }
  ds_guard_leave();
}

/* A scissor that the list set is the program's, and stays. */
static void
end_discarding(void)
{
  GLint box[4] = {0};
  ds_guard_enter();
  if (!HAS(GL3))
    GL.GetIntegerv(GL_SCISSOR_BOX, box);
  if (box[0] == -1 && !box[2])
    GL.Scissor(event.scissor[0], event.scissor[1], event.scissor[2], event.scissor[3]);
  if (!event.was_enabled)
    GL.Disable(discarding_capability());
  ds_guard_leave();
}

static void
end_event(void)
{
  self.in_event = self.skips_vertices;
  if (self.skips_vertices || ds_thread.context->in_begin) {
    self.in_event = true;
    return;
  }
  if (event.discarding)
    end_discarding();
  event.skipping = false;
  run_after(&event.taken);
  ds_capture_unlock();
}

static void
take_event(const DsHooked *hooked, DsProc proc)
{
  DsHooked *own = &event.taken.hooked;
  DsRole role = hooked->role;
  ds_capture_lock();
  memcpy(event.args, hooked->args, hooked->call->function->n_params * sizeof *event.args);
  event.call = (DsCall){.function = hooked->call->function, .args = event.args};
  *own = *hooked;
  own->call = &event.call;
  own->args = event.args;

  run_before(&event.taken);
  event.skipping = own->skip;
  event.discarding = own->skip && (role == DS_ROLE_CALL_LIST || role == DS_ROLE_PIXELS);
  self.skips_vertices = own->skip && role == DS_ROLE_BEGIN && HAS(COMPATIBILITY);
  if (event.discarding)
    begin_discarding();
  perform(own, proc, own->skip && !event.discarding);
  hooked->call->result = event.call.result;
  end_event();
}

/* Colours and the like outlive glEnd, so of a skipped pair only the vertices are left out. */
static bool
makes_vertex(const DsCall *call)
{
  const char *name = call->function->name;
  if (ds_starts_with(name, "glVertexAttrib"))
    return call->args[0].i == 0;
  return ds_starts_with(name, "glVertex") || ds_starts_with(name, "glEval") ||
         call->function->role == DS_ROLE_ARRAY_ELEMENT;
}

static void
continue_event(DsHooked *hooked, DsProc proc)
{
  bool ends = hooked->role == DS_ROLE_END;
  unsigned limit = event.taken.hooked.vertex_limit;
  bool is_full = self.skips_vertices || (limit && ds_thread.context->begin_vertices >= limit);
  perform(hooked, proc, ends ? self.skips_vertices : is_full && makes_vertex(hooked->call));
  self.skips_vertices &= !ends;
  end_event();
}

void
ds_hooks_call(DsCall *call, DsArg *args, DsProc proc, DsInvoker invoke)
{
  DsRole role = call->function->role;
  Taken taken;
  DsHooked *hooked = &taken.hooked;
  *hooked = (DsHooked){.call = call, .args = args, .role = role, .invoke = invoke};
  if (self.in_call || !(self.in_event || ds_detours & DS_DETOUR_HOOKS)) {
    perform(hooked, proc, false);
    return;
  }

  self.in_call = true;
  unsigned number =
      !self.in_event && ds_role_is_event(role) ? number_event(ds_thread.context->surface) : 0;
  hooked->event = ds_thread.context->list_mode ? 0 : number;
  if (self.in_event) {
    continue_event(hooked, proc);
  } else if (!((hooked->event ? event_roles : other_roles) >> role & 1)) {
    perform(hooked, proc, false);
  } else if (hooked->event) {
    take_event(hooked, proc);
  } else {
    run_before(&taken);
    perform(hooked, proc, hooked->skip);
    run_after(&taken);
  }
  self.in_call = false;
}
