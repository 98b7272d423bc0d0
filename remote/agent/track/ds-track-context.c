/* Errors, debug groups and other things that are tracked for a context as a whole. */
#include "remote/agent/counters/ds-debug-output.h"
#include "remote/agent/track/ds-track.h"

#include <stdatomic.h>
#include <string.h>

void
ds_track_delete(DsObjectKind kind, GLsizei count, const GLuint *names)
{
  for (GLsizei i = 0; names && i < count; i++)
    ds_object_forget(kind, names[i]);
}

/* GL keeps the first error and drops the rest, so one that the agent holds hides any later one. */
GLenum
ds_track_get_error(GLenum from_driver)
{
  DsContext *context = ds_thread.context;
  GLenum held = context->held_error;
  if (from_driver)
    ds_debug_output_note_error(from_driver);
  if (!held || !ds_can_query())
    return from_driver;
  context->held_error = GL_NO_ERROR;
  return held;
}

void
ds_track_conditional_render(bool active)
{
  ds_thread.context->conditional_render = active;
}

/* With feedback objects, another one may be active still. */
void
ds_track_feedback(bool active)
{
  ds_thread.context->feedback_may_be_active = active || HAS(FEEDBACK_OBJECTS);
}

void
ds_track_push_group(const char *name, GLsizei length)
{
  static _Atomic uint64_t last_id;
  DsContext *context = ds_thread.context;
  if (context->group_depth++ >= DS_MAX_GROUP_DEPTH)
    return;

  DsDebugGroup *group = &context->groups[context->group_depth - 1];
  size_t limit =
      length < 0 ? sizeof group->name - 1 : DS_MIN((size_t)length, sizeof group->name - 1);
  size_t size = name ? strnlen(name, limit) : 0;
  if (size)
    memcpy(group->name, name, size);
  group->name[size] = '\0';
  group->id = ++last_id;
}

void
ds_track_pop_group(void)
{
  if (ds_thread.context->group_depth)
    ds_thread.context->group_depth--;
}
