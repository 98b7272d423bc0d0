/* Transform feedback from an edited shader.
 *
 * GL ties feedback to the program that began it, and allows no other while it records. So it is
 * begun with the variant and kept paused between draws, and the program is told that it is not. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/edits/ds-edit.h"
#include "remote/agent/track/ds-track.h"

#include <string.h>

#define MAX_HELD 16

typedef struct {
  const DsContext *context; /* NULL in a free entry */
  unsigned context_id;
  GLuint object;
  bool paused; /* by the program */
} Held;

static Held held[MAX_HELD];

static bool
is_in_use(const Held *entry)
{
  return entry->context && entry->context->id == entry->context_id;
}

static Held *
find_bound(void)
{
  for (Held *entry = held; entry < held + MAX_HELD; entry++)
    if (entry->context == ds_thread.context && is_in_use(entry) &&
        entry->object == (GLuint)ds_get_int(GL_TRANSFORM_FEEDBACK_BINDING))
      return entry;
  return NULL;
}

bool
ds_feedback_is_held(void)
{
  for (const Held *entry = held; entry < held + MAX_HELD; entry++)
    if (is_in_use(entry))
      return true;
  return false;
}

bool
ds_feedback_is_owed(void)
{
  const Held *entry = find_bound();
  return entry && !entry->paused;
}

static void
call_driver(DsHooked *hooked)
{
  hooked->invoke(ds_real[hooked->call->function - ds_functions], hooked->args,
                 &hooked->call->result);
}

static void
begin(DsHooked *hooked)
{
  DsVariantUse uses[DS_N_STAGES];
  DsLandmark landmark;
  Held *entry = held;
  ds_capture_lock();
  while (entry < held + MAX_HELD && is_in_use(entry))
    entry++;
  ds_landmark_begin(&landmark, hooked->call);
  size_t count =
      entry < held + MAX_HELD && ds_edits_active() && !ds_get_int(GL_TRANSFORM_FEEDBACK_ACTIVE)
          ? ds_edit_begin_variants(&landmark, DS_ROLE_NONE, uses)
          : 0;
  call_driver(hooked);
  ds_track_feedback(true);
  if (count && ds_get_int(GL_TRANSFORM_FEEDBACK_ACTIVE)) {
    GL.PauseTransformFeedback();
    *entry = (Held){ds_thread.context, ds_thread.context->id,
                    (GLuint)ds_get_int(GL_TRANSFORM_FEEDBACK_BINDING), false};
  }
  ds_edit_end_variants(uses, count);
  ds_capture_unlock();
}

static void
deny_pause(DsHooked *hooked)
{
  const DsParam *answer = &hooked->call->function->params[1];
  call_driver(hooked);
  if (hooked->args[1].p)
    memset((void *)hooked->args[1].p, 0, ds_scalar_size(answer->scalar));
}

static bool
asks_if_paused(const DsCall *call)
{
  const DsFunction *function = call->function;
  return function->n_params == 2 && function->params[0].kind == DS_PARAM_ENUM &&
         call->args[0].i == GL_TRANSFORM_FEEDBACK_PAUSED && ds_starts_with(function->name, "glGet");
}

void
ds_feedback_intercept(DsHooked *hooked)
{
  const char *name = hooked->call->function->name;
  bool asks = asks_if_paused(hooked->call);
  if (!(asks || strstr(name, "TransformFeedback")) || !ds_can_inspect() || !HAS(FEEDBACK_OBJECTS))
    return;

  ds_capture_lock();
  Held *entry = find_bound();
  if (ds_starts_with(name, "glBegin")) {
    hooked->instead = begin;
  } else if (entry && ds_starts_with(name, "glEnd")) {
    entry->context = NULL;
  } else if (entry && ds_starts_with(name, entry->paused ? "glResume" : "glPause")) {
    entry->paused = !entry->paused;
    hooked->skip = true;
  } else if (entry && asks && !entry->paused) {
    hooked->instead = deny_pause;
  }
  ds_capture_unlock();
}
