/* The hook that applies the running experiments to each draw, and undoes them after it. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>

#define FLAT_COLOR 0x30c060
#define VIEWS (DS_COLOR_VIEWS | DS_BIT(WIREFRAME) | DS_BIT(HIGHLIGHT_PROGRAM))
#define BY_PROGRAM                                                                                 \
  (VIEWS | DS_BIT(HIDE_PROGRAM) | DS_BIT(FLAT_SHADER) | DS_BIT(TEXTURES_2X2) |                     \
   DS_BIT(PLAIN_FILTERING))
#define EVENTS (DS_WORK_ROLES | DS_ROLE_BIT(TEXTURE_IMAGE) | DS_ROLE_BIT(COPY_TEXTURE))

static DsDraw draw;
static DsMap own_objects; /* by the context's id */

DsOwnObjects *
ds_own_objects(void)
{
  return ds_map_get_or_add(&own_objects, ds_thread.context->id, sizeof(DsOwnObjects));
}

bool
ds_bind_scratch(GLenum target, const void *data, size_t size)
{
  DsOwnObjects *own = ds_own_objects();
  GLuint bound = ds_bound_buffer(target);
  /* A buffer that was deleted while a vertex array held it could not be bound again. */
  if (!own || (bound && !GL.IsBuffer(bound)))
    return false;
  if (!own->scratch_buffer)
    GL.GenBuffers(1, &own->scratch_buffer);
  ds_change((DsStateKey){.kind = DS_CHANGE_BUFFER, .target = target},
            (DsStateValues){{own->scratch_buffer}});
  GL.BufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
  if (ds_is_capturing())
    ds_ranges_note_write(own->scratch_buffer);
  return true;
}

void
ds_own_objects_collect(void)
{
  if (!own_objects.count || !ds_can_inspect())
    return;
  DsOwnObjects *own = ds_map_get(&own_objects, ds_thread.context->id);
  if (!own)
    return;
  for (size_t i = 0; !DS_IS_ON(TEXTURES_2X2) && i < DS_N_STAND_INS; i++)
    ds_stand_in_delete(&own->stand_ins[i]);
  ds_wide_collect();
  if (ds_running.mask)
    return;
  if (own->scratch_buffer) {
    GL.DeleteBuffers(1, &own->scratch_buffer);
    ds_object_forget(DS_OBJECT_BUFFER, own->scratch_buffer);
  }
  free(ds_map_remove(&own_objects, ds_thread.context->id));
}

static GLuint
name_of(const DsObject *program)
{
  return !program ? 0 : program->program.stands_for ? program->program.stands_for : program->name;
}

static void
identify(void)
{
  DsObject *program = ds_stage_program(DS_STAGE_FRAGMENT);
  draw.facts = program ? ds_program_facts(program) : NULL;
  draw.version = draw.facts ? draw.facts->version : DS_FIXED_FUNCTION;
  draw.name = name_of(program ? program : ds_stage_program(DS_STAGE_VERTEX));
  if (draw.facts && !draw.facts->has_fragment)
    draw.facts = NULL;
  draw.program = draw.facts ? program : NULL;
}

/* The pixel is within the program's own scissor, so nothing is drawn that would not have been. */
static void
clip_to_one_pixel(void)
{
  const DsStateKey key = {.kind = DS_CHANGE_SCISSOR};
  DsStateValues box =
      GL.IsEnabled(GL_SCISSOR_TEST) ? ds_state_get(key) : (DsStateValues){{0, 0, 1, 1}};
  ds_change(key, (DsStateValues){{box.at[0], box.at[1], box.at[2] > 0, box.at[3] > 0}});
  ds_change_scissor_test(true);
}

static void
change_draw(DsHooked *hooked)
{
  if (ds_running.mask & BY_PROGRAM)
    identify();
  hooked->skip = DS_IS_ON(HIDE_PROGRAM) && draw.name == ds_running.hidden_program;
  if (hooked->skip)
    return;

  if (DS_IS_ON(ONE_PRIMITIVE))
    ds_geometry_cut(hooked);
  if (DS_IS_ON(WIDE_VERTICES))
    ds_wide_begin(hooked);
  if (DS_IS_ON(NO_BLEND))
    ds_change_blending(false);
  if (ds_running.mask & VIEWS)
    ds_views_before_draw(&draw);
  if (DS_IS_ON(SCISSOR_1X1))
    clip_to_one_pixel();
  if (DS_IS_ON(FLAT_SHADER) && !draw.is_flat &&
      (ds_running.flat_version == DS_ANY_VERSION ||
       (ds_running.flat_version == draw.version && draw.version != DS_NO_VERSION)))
    ds_flat_begin(&draw, DS_EXPERIMENT_FLAT_SHADER, FLAT_COLOR);

  if (DS_IS_ON(TEXTURES_2X2) && !draw.is_flat)
    ds_textures_shrink(&draw);
  if (DS_IS_ON(PLAIN_FILTERING) && !draw.is_flat)
    ds_textures_filter_plainly(&draw);
}

static void
before_event(DsHooked *hooked)
{
  DsRole role = hooked->role;
  bool draws = DS_DRAW_ROLES >> role & 1;
  draw = (DsDraw){0};
  if (DS_IS_ON(NULL_DRAWS) && (draws || role == DS_ROLE_PIXELS || role == DS_ROLE_DISPATCH))
    hooked->skip = true;
  if (role == DS_ROLE_DISPATCH)
    ds_wide_note_dispatch();
  if (role == DS_ROLE_TEXTURE_IMAGE && DS_IS_ON(NO_UPLOADS))
    ds_uploads_skip_texture(hooked);
  if (hooked->skip || !(draws || ds_running.mask & VIEWS))
    return;

  draw.hooked = hooked;
  ds_guard_enter();
  if (draws)
    change_draw(hooked);
  else
    ds_views_before_transfer(hooked);
  ds_changes_settle();
  ds_guard_leave();
}

/* Outside core profiles a program may pick names itself, and so may pick one of the agent's. */
static void
yield_texture_name(GLuint name)
{
  ds_capture_lock();
  DsOwnObjects *own = ds_map_get(&own_objects, ds_thread.context->id);
  for (size_t i = 0; own && i < DS_N_STAND_INS; i++)
    if (own->stand_ins[i] == name)
      ds_stand_in_delete(&own->stand_ins[i]);
  ds_capture_unlock();
}

static void
before_buffer_write(DsHooked *hooked)
{
  GLuint buffer = ds_call_buffer(hooked->call);
  ds_capture_lock();
  if (DS_IS_ON(NO_UPLOADS))
    ds_uploads_skip_buffer(hooked, buffer);
  if (DS_IS_ON(WIDE_VERTICES) && !hooked->skip)
    ds_wide_note_write(buffer);
  ds_capture_unlock();
}

static void
before(DsHooked *hooked)
{
  if (hooked->event)
    before_event(hooked);
  else if (hooked->role == DS_ROLE_TEXTURE_NAME && DS_IS_ON(TEXTURES_2X2) && ds_can_query())
    yield_texture_name((GLuint)ds_call_int(hooked->call, "texture", 0));
  else if (hooked->role == DS_ROLE_BUFFER_WRITE && ds_can_query())
    before_buffer_write(hooked);
}

static void
after(DsHooked *hooked)
{
  if (!hooked->event || !draw.hooked)
    return;
  ds_guard_enter();
  ds_variant_end(&draw.use);
  ds_wide_end();
  ds_changes_undo(0, hooked->role == DS_ROLE_CALL_LIST);
  ds_guard_leave();
}

const DsDrawHook ds_draw_hook = {.events = EVENTS, .before = before, .after = after};
const DsDrawHook ds_watching_draw_hook = {.events = EVENTS,
                                          .others =
                                              DS_ROLE_BIT(TEXTURE_NAME) | DS_ROLE_BIT(BUFFER_WRITE),
                                          .before = before,
                                          .after = after};
