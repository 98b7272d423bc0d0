#include "remote/agent/capture/ds-event.h"

#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-outputs.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/ds-hooks.h"
#include "remote/agent/edits/ds-edits.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/queries/ds-queries.h"
#include "remote/agent/state/ds-state.h"

#include <inttypes.h>

enum {
  RENDERS = 1,  /* it draws to the framebuffer, and so belongs to a pass */
  COUNTED = 2,  /* queries can measure it */
  SHOWS = 4,    /* it ends a frame, and its image is kept at every level */
  TRANSFERS = 8 /* it fills a texture from memory, and leaves the framebuffer alone */
};

static const struct {
  const char *kind;
  unsigned flags;
} roles[DS_N_EVENT_ROLES] = {
    [DS_ROLE_DRAW] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_MULTI_DRAW] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_INDIRECT_DRAW] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_OPAQUE_DRAW] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_RECT] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_BEGIN] = {"draw", RENDERS | COUNTED},
    [DS_ROLE_CALL_LIST] = {"draw", RENDERS},
    [DS_ROLE_DRAW_PIXELS] = {"draw", RENDERS},
    [DS_ROLE_PIXELS] = {"pixels", RENDERS},
    [DS_ROLE_END_LIST] = {"list", RENDERS},
    [DS_ROLE_CLEAR] = {"clear", RENDERS},
    [DS_ROLE_BLIT] = {"blit", 0},
    [DS_ROLE_DISPATCH] = {"dispatch", 0},
    [DS_ROLE_TEXTURE_IMAGE] = {"upload", TRANSFERS},
    [DS_ROLE_CLEAR_TEXTURE] = {"clear", TRANSFERS},
    [DS_ROLE_COPY_TEXTURE] = {"copy", 0},
    [DS_ROLE_COPY_IMAGE] = {"copy", 0},
    [DS_ROLE_MIPMAP] = {"mipmap", TRANSFERS},
    [DS_ROLE_READ_PIXELS] = {"readback", 0},
    [DS_ROLE_READ_TEXTURE] = {"readback", 0},
    [DS_ROLE_INVALIDATE] = {"invalidate", 0},
    [DS_ROLE_INVALIDATE_TEXTURE] = {"invalidate", 0},
    [DS_ROLE_PRESENT] = {"present", SHOWS},
    [DS_ROLE_DELIMITER] = {"delimiter", SHOWS},
};

typedef enum {
  EXACT,
  DEFERRED,
  NONE
} Images;

typedef struct {
  DsSnapshot snapshot;
  unsigned number;
  const DsContext *context;
  Images images;
  const char *reason; /* why they are not exact */
  bool fragile;       /* its pass lives in tile memory, where any read could lose data */
  bool measured;
  DsChanges changes;
} Event;

/* The last event of a pass so far is `held` back when its images may yet be read. */
static struct Events {
  unsigned count;
  Event open, held;
  bool is_open, is_held;
  bool has_snapshot; /* that of the open event is whole */
  DsTally tally_before;
  DsBuffer postponed;
  unsigned postponed_from;
} events;

unsigned
ds_events_count(void)
{
  return events.count;
}

bool
ds_event_is_open(void)
{
  return events.is_open;
}

static unsigned
flags_of(const Event *event)
{
  return roles[event->snapshot.role].flags;
}

static void
write_children(DsBuffer *out, size_t mark, const DsBuffer *children)
{
  out->failed |= children->failed;
  ds_buffer_append(out, children->data, children->length);
  ds_tree_end(out, mark);
}

static void
send_event(Event *event)
{
  static const char *const images[] = {"exact", "deferred", "none"};
  DsSnapshot *snapshot = &event->snapshot;
  const DsChanges *changes = &event->changes;
  DsBuffer record = {0};

  size_t group = ds_tree_group(&record, NULL);
  ds_buffer_append(&record, snapshot->fields.data, snapshot->fields.length);
  ds_outputs_write(&record, &snapshot->outputs);
  write_children(&record, ds_tree_list(&record, "inputs"), &snapshot->inputs);
  write_children(&record, ds_tree_list(&record, "buffers"), &snapshot->buffers);
  if (event->measured)
    ds_tree_int(&record, "pixels_changed", (int64_t)changes->count);
  if (event->measured && changes->count)
    ds_tree_array(&record, "changed_bounds", DS_SCALAR_I32,
                  (int32_t[]){changes->left, changes->top, changes->right - changes->left,
                              changes->bottom - changes->top},
                  4);
  ds_tree_string(&record, "images", images[event->images]);
  if (event->images != EXACT)
    ds_tree_string(&record, "images_reason", event->reason);

  if (snapshot->detailed) {
    DsShared state = ds_store_group(&record, "state");
    record.failed |= snapshot->state.failed || snapshot->fields.failed;
    ds_buffer_append(&record, snapshot->state.data, snapshot->state.length);
    ds_store_end(&record, state);
  } else {
    ds_tree_missing(&record, "state", event->reason);
  }
  ds_tree_end(&record, group);
  ds_store_record(DS_RECORD_EVENT, &record);
  ds_buffer_clear(&record);
  ds_snapshot_clear(snapshot);
}

static void
record_sources(const DsBuffer *views, unsigned event)
{
  const DsView *sources = (const DsView *)views->data;
  for (size_t i = 0; i < views->length / sizeof *sources; i++) {
    if (sources[i].layers)
      ds_view_record_before(&sources[i], event, false);
    else
      ds_image_record_before(sources[i].image, event);
  }
}

/* The textures of a fragile pass are read at its end, as of its first event. */
static void
postpone_sources(const Event *event)
{
  if (!events.postponed.length)
    events.postponed_from = event->number;
  ds_buffer_append(&events.postponed, event->snapshot.sources.data, event->snapshot.sources.length);
}

static void
release_held(void)
{
  if (events.is_held)
    send_event(&events.held);
  events.is_held = false;
}

static void
end_pass(void)
{
  Event *held = &events.held;
  if (events.is_held && held->context == ds_thread.context && ds_can_inspect()) {
    ds_guard_enter();
    ds_ranges_avoid_flushes(false);
    ds_outputs_end_pass(&held->snapshot.outputs, held->number, held->images == DEFERRED);
    held->images = EXACT;

    record_sources(&events.postponed, events.postponed_from);
    ds_buffer_clear(&events.postponed);
    ds_guard_leave();
  }
  release_held();
}

void
ds_events_settle(void)
{
  if (!events.is_open && events.held.context == ds_thread.context)
    end_pass();
}

void
ds_events_before_storage(bool redefines)
{
  if (!events.held.fragile)
    ds_events_settle();
  if (redefines)
    ds_images_forget_shapes();
}

static void
choose_images(Event *event, DsLevel level, bool in_range, bool in_fragile_pass)
{
  unsigned flags = flags_of(event);
  event->images = NONE;
  if (flags & SHOWS) {
    event->images = EXACT;
  } else if (!in_range) {
    event->reason = N_("The event is outside the range that was captured.");
  } else if (level == DS_LEVEL_STATE) {
    event->reason = N_("At level \"state\" no images are recorded.");
  } else if (event->fragile || in_fragile_pass) {
    event->images = event->fragile ? DEFERRED : NONE;
    event->reason = N_("This pass lives in the GPU's tile memory, so it is read only at its end.");
    ds_store_notice("A pass uses multisampled render-to-texture or pixel local storage. Reading it "
                    "early could lose data, so it was read only at its end.");
  } else if (level == DS_LEVEL_PASS && flags & (RENDERS | TRANSFERS)) {
    event->images = flags & RENDERS ? DEFERRED : NONE;
    event->reason = N_("At level \"pass\" images are recorded only at the end of each pass.");
  } else {
    event->images = EXACT;
  }
}

static void
write_identity(Event *event, const DsCall *call)
{
  DsBuffer *out = &event->snapshot.fields;
  const DsContext *context = ds_thread.context;
  ds_tree_int(out, "event", event->number);
  ds_tree_string(out, "kind", roles[event->snapshot.role].kind);
  ds_tree_string(out, "call", call->function->name);
  ds_tree_int(out, "context", context->id);
  ds_tree_int(out, "thread", ds_thread_id());
  ds_tree_int(out, "surface", (call->surface ? call->surface : context->surface)->id);

  size_t list = ds_tree_list(out, "groups");
  for (unsigned i = 0; i < DS_MIN(context->group_depth, DS_MAX_GROUP_DEPTH); i++) {
    size_t group = ds_tree_group(out, NULL);
    ds_tree_int(out, "id", (int64_t)context->groups[i].id);
    ds_tree_string(out, "name", context->groups[i].name);
    ds_tree_end(out, group);
  }
  ds_tree_end(out, list);
}

/* What is presented is always read, which also exposes drawing that escaped the agent. */
static void
verify_presented(const Event *event)
{
  const DsOutputs *outputs = &event->snapshot.outputs;
  uint64_t unexplained =
      outputs->count ? ds_view_verify(&outputs->items[0].view, event->number) : 0;
  if (unexplained)
    ds_store_notice("%" PRIu64 " pixels of the presented image were changed by no recorded event. "
                    "The program may reach GL by a route that the agent cannot see.",
                    unexplained);
}

static void
take_snapshot(Event *event, const DsCall *call, DsLevel level, bool in_range)
{
  DsSnapshot *snapshot = &event->snapshot;
  unsigned flags = flags_of(event);
  ds_state_find_outputs(snapshot, call);
  event->fragile = flags & RENDERS && ds_outputs_are_fragile(&snapshot->outputs);

  const Event *held = events.is_held && events.held.context == event->context ? &events.held : NULL;
  bool in_fragile_pass = held && held->fragile && flags & TRANSFERS;
  choose_images(event, level, in_range, in_fragile_pass);
  if (in_fragile_pass || (held && flags & RENDERS && event->fragile == held->fragile &&
                          (event->images == held->images || event->fragile) &&
                          ds_outputs_are_same(&held->snapshot.outputs, &snapshot->outputs)))
    release_held();
  else
    end_pass();

  ds_ranges_avoid_flushes(event->fragile);
  snapshot->detailed = in_range;
  if (!in_range && !event->reason)
    event->reason = N_("The event is outside the range that was captured.");
  ds_state_write(snapshot, call);
  if (ds_hooks_skip_event())
    ds_tree_bool(&snapshot->state, "skipped", true);
  if (snapshot->role == DS_ROLE_PRESENT)
    verify_presented(event);

  if (event->fragile && event->images == DEFERRED)
    postpone_sources(event);
  else if (event->images != NONE)
    record_sources(&snapshot->sources, event->number);
  for (size_t i = 0; i < snapshot->outputs.count; i++) {
    const DsOutput *output = &snapshot->outputs.items[i];
    bool wanted = event->images == EXACT &&
                  (level != DS_LEVEL_STATE || output->view.aspect == DS_ASPECT_COLOR);
    if (wanted && ds_image_level(output->view.image, output->view.level)->width)
      ds_view_record_before(&output->view, event->number, output->written);
  }
  if (event->images == EXACT && flags & COUNTED)
    ds_queries_begin();
}

void
ds_event_begin(const DsCall *call, DsRole role, DsLevel level, bool in_range)
{
  Event *event = &events.open;
  *event = (Event){.snapshot = {.role = role, .region = DS_WHOLE_IMAGE},
                   .number = ++events.count,
                   .context = ds_thread.context};
  events.is_open = true;
  events.has_snapshot = false;
  events.tally_before = ds_thread.context->tally;
  ds_store_set_event(event->number);
  write_identity(event, call);
  ds_edits_note_event(call, role, event->number, &event->snapshot.fields);

  if (ds_can_inspect()) {
    ds_guard_enter();
    take_snapshot(event, call, level, in_range);
    ds_guard_leave();
    events.has_snapshot = true;
    return;
  }

  release_held();
  choose_images(event, level, in_range, false);
  if (role != DS_ROLE_END_LIST || event->images == NONE) {
    event->images = NONE;
    event->reason =
        ds_thread.context->usable
            ? N_("GL allows no reading while a display list is compiled or after glBegin.")
            : N_("No context was current.");
  } else {
    event->reason = N_("This event stands for the whole of a display list that was compiled and "
                       "executed at once.");
  }
}

void
ds_event_add_immediate(const DsCall *call)
{
  if (events.open.snapshot.role == DS_ROLE_BEGIN && events.open.snapshot.detailed)
    ds_immediate_add(call);
}

static void
read_results(Event *event, const DsCall *call)
{
  DsSnapshot *snapshot = &event->snapshot;
  int64_t passed = ds_queries_end(&snapshot->fields);
  if (snapshot->has_stores && HAS(IMAGES) && !event->fragile)
    GL.MemoryBarrier(GL_ALL_BARRIER_BITS);
  ds_state_write_after(snapshot, call);
  if (!event->fragile)
    ds_snapshot_read_rewritten(snapshot);

  /* A list can upload to any texture. */
  if (snapshot->role == DS_ROLE_END_LIST ||
      (snapshot->role == DS_ROLE_CALL_LIST &&
       event->context->tally.uploads != events.tally_before.uploads))
    ds_images_mark_stale();
  if (event->images == EXACT)
    event->measured = ds_outputs_record(snapshot, event->number, passed, &event->changes);
  if (snapshot->role == DS_ROLE_END_LIST)
    event->measured = false;
}

/* Where the vertices were not looked at, the wrapper's own count stands in. */
static void
write_counted_primitives(Event *event)
{
  const DsTally *before = &events.tally_before, *after = &event->context->tally;
  DsRole role = event->snapshot.role;
  if ((role == DS_ROLE_CALL_LIST || (role <= DS_ROLE_BEGIN && !event->snapshot.detailed)) &&
      before->uncounted == after->uncounted)
    ds_tree_int(&event->snapshot.fields, "primitives",
                (int64_t)(after->primitives - before->primitives));
}

void
ds_event_end(const DsCall *call, unsigned call_index, GLenum error)
{
  Event *event = &events.open;
  DsSnapshot *snapshot = &event->snapshot;
  DsOutputs *outputs = &snapshot->outputs;
  ds_tree_int(&snapshot->fields, "call_index", call_index);
  write_counted_primitives(event);
  if (error)
    ds_write_enum(&snapshot->fields, "error", DS_GROUP_ErrorCode, error);

  if (ds_can_inspect()) {
    ds_guard_enter();
    read_results(event, call);
    ds_guard_leave();
  } else if (ds_thread.context->list_mode && !(flags_of(event) & RENDERS)) {
    ds_images_mark_stale();
  }

  for (size_t i = 0; i < outputs->count; i++)
    if (outputs->items[i].undefined || (event->images != EXACT && outputs->items[i].written) ||
        snapshot->role == DS_ROLE_PRESENT)
      ds_view_mark_stale(&outputs->items[i].view);
  if (snapshot->role == DS_ROLE_PRESENT)
    ds_images_forget_shapes();

  events.is_open = false;
  events.is_held =
      event->images == DEFERRED ||
      (event->images == EXACT && !(flags_of(event) & SHOWS) && ds_outputs_defer_samples(outputs));
  if (events.is_held)
    events.held = *event;
  else
    send_event(event);
  ds_store_set_event(events.count + 1);
}

void
ds_event_skip(const DsCall *call)
{
  DsSnapshot snapshot = {.role = call->function->role};
  if (!ds_can_inspect() || snapshot.role == DS_ROLE_PRESENT)
    return;
  /* Its own window is no part of this capture. */
  if (roles[snapshot.role].flags & RENDERS && !ds_bound_framebuffer(true))
    return;
  ds_guard_enter();
  ds_state_find_outputs(&snapshot, call);
  ds_outputs_mark_stale(&snapshot.outputs);
  ds_images_forget_shapes();
  ds_guard_leave();
  ds_snapshot_clear(&snapshot);
}

void
ds_events_end(unsigned call_index)
{
  release_held();
  if (!events.is_open)
    return;

  Event *event = &events.open;
  event->snapshot.detailed &= events.has_snapshot;
  event->images = NONE;
  event->reason = N_("The program ended during this event.");
  ds_tree_int(&event->snapshot.fields, "call_index", call_index);
  send_event(event);
  events.is_open = false;
}

void
ds_events_clear(void)
{
  ds_buffer_clear(&events.postponed);
  events = (struct Events){0};
  ds_state_clear();
  ds_images_clear();
  ds_ranges_clear();
}
