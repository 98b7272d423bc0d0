#include "remote/agent/edits/ds-edits.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-event.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/edits/ds-edit.h"
#include "remote/agent/time/ds-time.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* How long a request waits for a context that can see its program. */
#define PATIENCE_FRAMES 30
#define ALL_EDITS (-1)

typedef struct Request {
  struct Request *next;
  int64_t number;
  DsEdit *edits;
  int64_t revert; /* an edit's id, ALL_EDITS or 0 */
  uint64_t start; /* it waits for this frame */
  int level;      /* of the captures that it asks for, or -1 */
  uint64_t before_frame;
  bool is_found, is_tried;
  unsigned waited;
  DsRefusal refusal;
} Request;

/* The listener's thread fills this, and never waits for the capture lock. */
static struct {
  pthread_mutex_t lock;
  Request *_Atomic first;
  atomic_bool abandoned;
} inbox = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct {
  DsEdit *active;
  unsigned last_id;
  Request *request; /* the one being served */
  const char *role; /* of this frame's capture: "before", "after", "reverted" or NULL */
  int64_t role_request;
} edits;

static void
free_requests(Request *request)
{
  while (request) {
    Request *next = request->next;
    ds_edit_free_all(request->edits);
    ds_buffer_clear(&request->refusal.log);
    free(request);
    request = next;
  }
}

static void
parse_edits(Request *request, const DsNode *command)
{
  DsEdit **link = &request->edits;
  DsNode list, description;
  if (!ds_node_find(command, "edits", &list) || list.type != DS_NODE_LIST)
    return;
  for (DsTreeReader reader = ds_tree_reader(list.data, list.size);
       ds_tree_next(&reader, &description); link = &(*link)->next) {
    *link = ds_edit_parse(&description);
    if (!*link) {
      request->refusal.reason = N_("The program’s agent does not understand the edit.");
      return;
    }
  }
}

static void
control(const DsNode *command)
{
  int64_t pid = ds_node_get_int(command, "pid", 0);
  Request *request = pid && pid != getpid() ? NULL : calloc(1, sizeof *request);
  if (!request)
    return;
  *request = (Request){.number = ds_node_get_int(command, "request", 0),
                       .revert = ds_node_get_int(command, "revert", 0),
                       .start = (uint64_t)ds_node_get_int(command, "start", 0),
                       .level = -1};
  for (int level = 0; level < DS_N_LEVELS; level++)
    if (ds_node_has_string(command, "capture", ds_level_names[level]))
      request->level = level;
  parse_edits(request, command);

  pthread_mutex_lock(&inbox.lock);
  Request *last = inbox.first;
  while (last && last->next)
    last = last->next;
  if (last)
    last->next = request;
  else
    inbox.first = request;
  pthread_mutex_unlock(&inbox.lock);
}

static void
host_left(void)
{
  pthread_mutex_lock(&inbox.lock);
  free_requests(atomic_exchange(&inbox.first, NULL));
  inbox.abandoned = true;
  pthread_mutex_unlock(&inbox.lock);
}

const DsTopic ds_edit_topic = {DS_EDIT_TOPIC, control, host_left};

DsEdit *
ds_edits_linked(void)
{
  return edits.active;
}

DsEdit *
ds_edits_active(void)
{
  return inbox.abandoned ? NULL : edits.active;
}

static void
write_active(DsBuffer *out)
{
  size_t list = ds_tree_list(out, "edits");
  for (const DsEdit *edit = edits.active; edit; edit = edit->next)
    ds_edit_write(out, NULL, edit);
  ds_tree_end(out, list);
}

static void
answer(const Request *request)
{
  const DsRefusal *refusal = &request->refusal;
  DsBuffer out = {0};
  size_t mark = ds_report_begin(&out, DS_EDIT_TOPIC);
  ds_tree_int(&out, "request", request->number);
  ds_tree_string(&out, "outcome",
                 refusal->reason  ? "refused"
                 : request->edits ? "applied"
                                  : "reverted");
  if (refusal->reason)
    ds_tree_string(&out, "reason", refusal->reason);
  if (refusal->reason && refusal->edit)
    ds_edit_write(&out, "refused", refusal->edit);
  if (refusal->log.length)
    ds_tree_text(&out, "log", (const char *)refusal->log.data, refusal->log.length);
  write_active(&out);
  ds_report_send(&out, mark);
}

/* Those that `newer` replaces, or else those that `id` names. */
static void
remove_edits(const DsEdit *newer, int64_t id)
{
  for (DsEdit **link = &edits.active; *link;) {
    DsEdit *edit = *link;
    if (newer ? ds_edit_replaces(newer, edit) : id == ALL_EDITS || id == edit->id) {
      *link = edit->next;
      edit->next = NULL;
      ds_edit_forget_variant(edit);
      ds_edit_free_all(edit);
    } else {
      link = &edit->next;
    }
  }
}

/* The request's edits pass to the active list. */
static void
take_effect(Request *request)
{
  DsEdit *next = request->edits;
  remove_edits(NULL, request->revert);
  while (next) {
    DsEdit *edit = next, **link = &edits.active;
    next = edit->next;
    edit->next = NULL;
    edit->id = ++edits.last_id;
    remove_edits(edit, 0);
    ds_edit_forget_variant(edit);
    while (*link)
      link = &(*link)->next;
    *link = edit;
  }
}

static void
find_draws(Request *request)
{
  DsRefusal *refusal = &request->refusal;
  for (DsEdit *edit = request->edits; edit && !refusal->reason; edit = edit->next) {
    refusal->edit = edit;
    refusal->reason = ds_finder_init(&edit->finder, edit->frame, edit->event);
  }
  request->is_found = true;
}

static bool
can_see_programs(const Request *request)
{
  for (const DsEdit *edit = request->edits; edit; edit = edit->next)
    for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
      if (edit->finder.landmark.programs.serials[stage] && !ds_edit_program(edit, stage))
        return false;
  return true;
}

static void
try_edits(Request *request, bool shaders)
{
  DsRefusal *refusal = &request->refusal;
  for (DsEdit *edit = request->edits; edit && !refusal->reason; edit = edit->next) {
    if (shaders != (edit->kind == DS_EDIT_SHADER))
      continue;
    refusal->edit = edit;
    if (shaders)
      ds_edit_try_shader(edit, request->edits, refusal);
    else if (edit->kind != DS_EDIT_HIDE)
      refusal->reason =
          (edit->kind == DS_EDIT_CONSTANT ? ds_edit_check_constant : ds_edit_check_state)(edit);
  }
}

/* Nothing that is tried stays in place, so a refusal leaves all as it was. */
void
ds_edits_try_waiting(void)
{
  Request *request = edits.request;
  if (!request || !request->is_found || request->is_tried || request->refusal.reason ||
      !ds_can_inspect() || ds_feedback_is_held() || !can_see_programs(request))
    return;
  ds_guard_enter();
  try_edits(request, true);
  try_edits(request, false);
  ds_guard_leave();
  for (const DsEdit *edit = request->edits; edit; edit = edit->next)
    ds_edit_forget_variant(edit);
  request->is_tried = true;
}

static void
capture_as(const Request *request, const char *role, uint64_t frame)
{
  edits.role = role;
  edits.role_request = request->number;
  if (request->level >= 0)
    ds_frames_request(&(DsRequest){.frame = frame, .count = 1, .level = (DsLevel)request->level});
}

/* Returns whether it is done with. Its draws may be those of the frame that begins now, which the
 * host then captures itself. */
static bool
serve(Request *request, uint64_t frame)
{
  DsRefusal *refusal = &request->refusal;
  if (frame < request->start)
    return false;
  if (request->edits && request->edits->frame >= frame) {
    request->before_frame = frame;
    capture_as(request, "before", frame);
    return false;
  }
  if (!request->is_found)
    find_draws(request);
  ds_edits_try_waiting();
  if (request->edits && !request->is_tried && !refusal->reason) {
    if (++request->waited < PATIENCE_FRAMES)
      return false;
    refusal->reason =
        N_("The draw’s program has been deleted, or its context is no longer drawn in.");
  }
  if (!refusal->reason && request->edits && request->level >= 0 && !request->before_frame) {
    request->before_frame = frame;
    capture_as(request, "before", frame);
    return false;
  }

  if (!refusal->reason) {
    take_effect(request);
    capture_as(request, request->edits ? "after" : "reverted", frame);
  }
  answer(request);
  if (!refusal->reason)
    request->edits = NULL;
  return true;
}

static Request *
take_request(void)
{
  pthread_mutex_lock(&inbox.lock);
  Request *request = inbox.abandoned ? NULL : inbox.first;
  if (request) {
    inbox.first = request->next;
    request->next = NULL;
  }
  pthread_mutex_unlock(&inbox.lock);
  return request;
}

static void
abandon(void)
{
  inbox.abandoned = false;
  remove_edits(NULL, ALL_EDITS);
  free_requests(edits.request);
  edits.request = NULL;
  edits.role = NULL;
  ds_landmarks_clear();
}

void
ds_edits_begin_frame(void)
{
  uint64_t frame = ds_frames_current();
  if (!ds_events_count())
    ds_landmarks_keep(frame - 1);
  for (DsEdit *edit = edits.active; edit; edit = edit->next)
    ds_finder_end_frame(&edit->finder);
  if (!(edits.active || edits.request || edits.role || inbox.first || inbox.abandoned) ||
      ds_is_capturing() || ds_feedback_is_held())
    return;

  edits.role = NULL;
  if (inbox.abandoned)
    abandon();
  while (frame && !edits.role && (edits.request || (edits.request = take_request())) &&
         serve(edits.request, frame)) {
    free_requests(edits.request);
    edits.request = NULL;
  }
  if (edits.request && edits.request->start <= frame)
    ds_time_nudge();
  ds_edit_set_hook(edits.active || (edits.request && edits.request->waited));
}

static void
report_capture(void)
{
  DsBuffer out = {0};
  size_t mark = ds_report_begin(&out, DS_EDIT_TOPIC);
  ds_tree_bool(&out, "in_capture", true);
  if (edits.role) {
    ds_tree_string(&out, "role", edits.role);
    ds_tree_int(&out, "request", edits.role_request);
  }
  write_active(&out);
  ds_report_send(&out, mark);
}

void
ds_edits_note_event(const DsCall *call, DsRole role, unsigned event, DsBuffer *fields)
{
  if (event == 1 && !inbox.abandoned && (edits.active || edits.role))
    report_capture();
  if (!(DS_EDITED_ROLES >> role & 1) || !ds_can_inspect())
    return;

  DsLandmark landmark;
  ds_landmark_begin(&landmark, call);
  ds_landmark_complete(&landmark, call);
  landmark.event = event;
  ds_landmarks_add(&landmark);

  size_t start = fields->length, list = ds_tree_list(fields, "edits");
  for (const DsEdit *edit = edits.active; edit && ds_edit_is_drawing(); edit = edit->next)
    if (edit->touches)
      ds_tree_int(fields, NULL, edit->id);
  ds_tree_end(fields, list);
  if (fields->length == list)
    fields->length = start;
}
