#include "remote/agent/experiments/ds-render-targets.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-event.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>

#define MAX_QUAD_VERTICES 6
#define MAX_NOTED_ATTACHMENTS 4
#define MAX_IMAGES 4096

struct DsTargetImage {
  bool is_drawn_to;
  uint64_t cleared_in; /* the frame */
};

static DsMap images; /* by serial */

static struct {
  uint64_t frame;
  unsigned surface;
  int width, height;
  bool has_depth, has_gathered;
} window;

int
ds_window_bits(bool of_depth)
{
  GLuint previous = ds_bind_framebuffer(true, 0);
  GLint bits = 0;
  if (!HAS(DESKTOP_GL3))
    bits = ds_get_int(of_depth ? GL_DEPTH_BITS : GL_RED_BITS);
  else if (of_depth)
    bits = ds_attachment_int(true, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  else
    bits = ds_attachment_int(true, ds_get_int(GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT,
                             GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
  ds_bind_framebuffer(true, previous);
  return bits;
}

static void
measure_window(void)
{
  const DsContext *context = ds_thread.context;
  if (window.frame == ds_running.frame + 1 && window.surface == context->surface->id)
    return;
  window.frame = ds_running.frame + 1;
  window.surface = context->surface->id;
  window.has_gathered = false;
  if (!context->surface->handle ||
      !context->system->surface_size(context->surface, &window.width, &window.height))
    window.width = window.height = 0;
  window.has_depth = window.width && ds_window_bits(true) > 0;
  if (images.count > MAX_IMAGES)
    ds_map_clear(&images, free);
}

static DsTargetImage *
image_of(uint64_t serial)
{
  return ds_map_get_or_add(&images, serial, sizeof(DsTargetImage));
}

DsTarget
ds_window_target(void)
{
  measure_window();
  return (DsTarget){0, image_of(ds_thread.context->surface->serials[0]), window.width,
                    window.height, window.has_depth};
}

static void
measure_renderbuffer(GLuint name, DsTarget *target)
{
  GLuint bound = (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING);
  if (!GL.IsRenderbuffer(name))
    return;
  GL.BindRenderbuffer(GL_RENDERBUFFER, name);
  GL.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &target->width);
  GL.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &target->height);
  GL.BindRenderbuffer(GL_RENDERBUFFER, bound);
}

static DsTarget
attached(GLuint framebuffer, GLenum attachment)
{
  DsTarget target = {.framebuffer = framebuffer};
  GLint type = ds_attachment_int(true, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  if (type != GL_TEXTURE && type != GL_RENDERBUFFER)
    return target;
  GLuint name = (GLuint)ds_attachment_int(true, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  const DsObject *object =
      ds_object_find(type == GL_TEXTURE ? DS_OBJECT_TEXTURE : DS_OBJECT_RENDERBUFFER, name);
  target.image = object ? image_of(object->serial) : NULL;
  if (type == GL_RENDERBUFFER) {
    measure_renderbuffer(name, &target);
  } else if (object && object->image.target != GL_TEXTURE_CUBE_MAP) {
    target.width = object->image.levels[0].width;
    target.height = object->image.levels[0].height;
  }
  return target;
}

bool
ds_target_is_like_window(const DsTarget *target)
{
  int64_t across = (int64_t)target->width * window.height,
          down = (int64_t)target->height * window.width;
  return target->width > 0 && llabs(across - down) <= across / 50;
}

DsTarget
ds_target_find(void)
{
  DsTarget target = ds_window_target();
  GLuint framebuffer = ds_bound_framebuffer(true);
  if (!framebuffer)
    return target;

  for (GLenum i = HAS(DRAW_BUFFERS) ? MAX_NOTED_ATTACHMENTS : 1; i--;) {
    target = attached(framebuffer, GL_COLOR_ATTACHMENT0 + i);
    if (target.image)
      target.image->is_drawn_to = true;
  }
  /* A shadow map is part of a scene, but the scene's own depth is read only to composite it. */
  DsTarget depth = attached(framebuffer, GL_DEPTH_ATTACHMENT);
  if (target.image && depth.image && ds_target_is_like_window(&depth))
    depth.image->is_drawn_to = true;
  target.has_depth = depth.image != NULL;
  if (!target.image) {
    target.width = depth.width;
    target.height = depth.height;
  }
  return target;
}

static bool
may_be_quad(const DsHooked *hooked)
{
  return hooked->role == DS_ROLE_DRAW
             ? ds_call_int(hooked->call, "count", 0) <= MAX_QUAD_VERTICES
             : hooked->role == DS_ROLE_BEGIN || hooked->role == DS_ROLE_RECT;
}

bool
ds_is_computing_texture(const DsDraw *draw, const DsTarget *target)
{
  return target->framebuffer && !target->has_depth && !ds_target_is_like_window(target) &&
         may_be_quad(draw->hooked);
}

bool
ds_is_compositing(const DsDraw *draw)
{
  DsSampled sampled[DS_MAX_SAMPLERS];
  size_t count = may_be_quad(draw->hooked) ? ds_textures_sampled(draw, sampled) : 0;
  for (size_t i = 0; i < count; i++) {
    const DsObject *texture = ds_object_find(DS_OBJECT_TEXTURE, sampled[i].texture);
    const DsTargetImage *image = texture ? ds_map_get(&images, texture->serial) : NULL;
    if (image && image->is_drawn_to)
      return true;
  }
  return false;
}

void
ds_write_all_channels(void)
{
  ds_change((DsStateKey){.kind = DS_CHANGE_COLOR_MASK}, (DsStateValues){{1, 1, 1, 1}});
  ds_change_capability(GL_DITHER, false);
}

void
ds_target_count_as_cleared(const DsTarget *target)
{
  if (target->image)
    target->image->cleared_in = ds_running.frame + 1;
}

void
ds_target_clear_once(const DsTarget *target)
{
  size_t mark = ds_changes_mark();
  if (!target->image || target->image->cleared_in == ds_running.frame + 1)
    return;
  ds_target_count_as_cleared(target);
  ds_write_all_channels();
  ds_change_scissor_test(false);
  ds_change((DsStateKey){.kind = DS_CHANGE_CLEAR_COLOR}, (DsStateValues){{0, 0, 0, 1}});
  GL.Clear(GL_COLOR_BUFFER_BIT);
  ds_changes_undo(mark, false);
}

static void
scale_box(DsChangeKind kind, const DsTarget *from)
{
  const DsStateKey key = {.kind = kind};
  DsStateValues box = ds_state_get(key);
  for (size_t i = 0; i < 4; i++)
    box.at[i] = (double)(int64_t)(i % 2 ? box.at[i] * window.height / from->height
                                        : box.at[i] * window.width / from->width);
  ds_change(key, box);
}

void
ds_divert_to_window(const DsDraw *draw, const DsTarget *from)
{
  window.has_gathered = true;
  ds_changes_settle();
  if (ds_hooked_repeat(draw->hooked) && ds_is_capturing())
    ds_event_skip(draw->hooked->call);
  ds_change((DsStateKey){.kind = DS_CHANGE_FRAMEBUFFER}, (DsStateValues){{0}});
  scale_box(DS_CHANGE_VIEWPORT, from);
  scale_box(DS_CHANGE_SCISSOR, from);
}

void
ds_target_note_copy(const DsCall *call)
{
  const DsObject *texture = ds_call_texture(call);
  DsTargetImage *image = texture ? image_of(texture->serial) : NULL;
  if (image)
    image->is_drawn_to = true;
}

bool
ds_target_is_shown(const DsTarget *target)
{
  return !target->framebuffer || !window.width;
}

bool
ds_window_has_gathered(void)
{
  return window.has_gathered;
}
