/* The attachments of framebuffers: which an event reads, which it can write, and where. */
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-state.h"
#include "remote/agent/track/ds-track.h"

#include <stdio.h>
#include <string.h>

#define MAX_COLORS 8

static int
count_draw_buffers(void)
{
  return HAS(DRAW_BUFFERS) ? DS_MIN(ds_get_int(GL_MAX_DRAW_BUFFERS), MAX_COLORS) : 1;
}

static GLenum
draw_buffer(int index)
{
  if (HAS(DRAW_BUFFERS))
    return (GLenum)ds_get_int(GL_DRAW_BUFFER0 + (GLenum)index);
  if (!GL.es)
    return (GLenum)ds_get_int(GL_DRAW_BUFFER);
  return ds_bound_framebuffer(true) ? GL_COLOR_ATTACHMENT0 : GL_BACK;
}

static bool
has_aspect(const DsImage *image, int level, DsAspect aspect)
{
  return image && ds_image_level(image, level)->format.aspects[aspect].channels;
}

static DsView
attached_view(bool for_drawing, GLenum attachment, DsAspect aspect)
{
  DsView view = {.aspect = aspect, .layers = 1};
  GLint type = ds_attachment_int(for_drawing, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  GLuint name = type ? (GLuint)ds_attachment_int(for_drawing, attachment,
                                                 GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
                     : 0;
  view.image = type == GL_TEXTURE ? ds_image_of_texture(0, name) : ds_image_of_renderbuffer(name);
  if (type != GL_TEXTURE || !view.image)
    return view;

  view.level = ds_attachment_int(for_drawing, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
  int layers = ds_image_level(view.image, view.level)->layers;
  int views = HAS(MULTIVIEW) ? ds_attachment_int(for_drawing, attachment,
                                                 GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
                             : 0;
  if (layers <= 1)
    return view;
  if (views > 1) {
    view.layer = ds_attachment_int(for_drawing, attachment,
                                   GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR);
    view.layers = views;
  } else if (HAS(GEOMETRY) &&
             ds_attachment_int(for_drawing, attachment, GL_FRAMEBUFFER_ATTACHMENT_LAYERED)) {
    view.layers = layers;
  } else if (view.image->target == GL_TEXTURE_CUBE_MAP) {
    view.layer =
        DS_MAX(ds_cube_face((GLenum)ds_attachment_int(
                   for_drawing, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)),
               0);
  } else if (view.image->target == GL_TEXTURE_3D || view.image->target == GL_TEXTURE_2D_ARRAY) {
    view.layer =
        ds_attachment_int(for_drawing, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
  } else {
    /* Mesa answers 0 for 1D, cube and multisample arrays. */
    view.layer = ds_tracked_layer(ds_bound_framebuffer(for_drawing), attachment);
  }
  return view;
}

/* `buffer` is what the program draws to or reads from, such as GL_BACK. */
static void
add_window(DsOutputs *outputs, GLenum buffer)
{
  DsImage *window = ds_image_of_window(false);
  bool separate_front = window && window->double_buffered;
  bool only_front = separate_front && (buffer == GL_FRONT || buffer == GL_FRONT_LEFT);
  ds_outputs_add(
      outputs, "color", 0,
      (DsView){only_front ? ds_image_of_window(true) : window, DS_ASPECT_COLOR, 0, 0, 1});
  if (separate_front && (buffer == GL_FRONT_AND_BACK || buffer == GL_LEFT))
    ds_outputs_add(outputs, "color", 1,
                   (DsView){ds_image_of_window(true), DS_ASPECT_COLOR, 0, 0, 1});
  for (DsAspect aspect = DS_ASPECT_DEPTH; aspect < DS_N_ASPECTS; aspect++)
    if (has_aspect(window, 0, aspect))
      ds_outputs_add(outputs, ds_aspect_names[aspect], -1, (DsView){window, aspect, 0, 0, 1});
}

static void
add_attachments(DsOutputs *outputs, bool for_drawing, GLenum window_buffer)
{
  if (!ds_bound_framebuffer(for_drawing)) {
    add_window(outputs, window_buffer);
    return;
  }
  int colors = HAS(DRAW_BUFFERS) ? DS_MIN(ds_get_int(GL_MAX_COLOR_ATTACHMENTS), MAX_COLORS) : 1;
  for (int i = 0; i < DS_MAX(colors, 1); i++)
    ds_outputs_add(outputs, "color", i,
                   attached_view(for_drawing, GL_COLOR_ATTACHMENT0 + (GLenum)i, DS_ASPECT_COLOR));
  ds_outputs_add(outputs, "depth", -1,
                 attached_view(for_drawing, GL_DEPTH_ATTACHMENT, DS_ASPECT_DEPTH));
  ds_outputs_add(outputs, "stencil", -1,
                 attached_view(for_drawing, GL_STENCIL_ATTACHMENT, DS_ASPECT_STENCIL));
}

/* Whether a colour output is the one that a name such as GL_COLOR_ATTACHMENT1 or GL_BACK means. */
static bool
is_named_by(const DsOutput *output, GLenum buffer)
{
  if (!output->view.image->kind)
    return buffer != GL_NONE;
  return buffer == GL_COLOR_ATTACHMENT0 + (GLenum)(output->name[strlen("color")] - '0');
}

static void
get_color_mask(int index, GLint mask[4])
{
  GLboolean flags[4] = {0};
  if (!index || !HAS(INDEXED_MASKS)) {
    GL.GetIntegerv(GL_COLOR_WRITEMASK, mask);
    return;
  }
  GL.GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)index, flags);
  for (int i = 0; i < 4; i++)
    mask[i] = flags[i];
}

/* `only` is one draw buffer, or -1 for all. */
static bool
writes_color(const DsOutput *output, int only, bool masked)
{
  for (int i = 0, count = count_draw_buffers(); i < count; i++) {
    GLint mask[4] = {1};
    if ((only >= 0 && i != only) || !is_named_by(output, draw_buffer(i)))
      continue;
    if (masked)
      get_color_mask(i, mask);
    if (mask[0] || mask[1] || mask[2] || mask[3])
      return true;
  }
  return false;
}

static GLbitfield
cleared_aspects(const DsCall *call)
{
  switch (ds_call_int(call, "buffer", 0)) {
  case GL_COLOR:
    return GL_COLOR_BUFFER_BIT;
  case GL_DEPTH:
    return GL_DEPTH_BUFFER_BIT;
  case GL_STENCIL:
    return GL_STENCIL_BUFFER_BIT;
  case GL_DEPTH_STENCIL:
    return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  default:
    return (GLbitfield)ds_call_int(call, "mask", 0);
  }
}

static bool
in_mask(const DsOutput *output, GLbitfield mask)
{
  static const GLbitfield bits[DS_N_ASPECTS] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                GL_STENCIL_BUFFER_BIT};
  return mask & bits[output->view.aspect];
}

static bool
is_invalidated(const DsOutput *output, const DsCall *call)
{
  GLenum names[32];
  size_t count = (size_t)DS_MAX(
      DS_MIN(ds_call_int(call, "numAttachments", 0), (int64_t)DS_COUNT_OF(names)), 0);
  if (!ds_peek(names, ds_call_pointer(call, "attachments"), count * sizeof *names))
    return false;
  for (size_t i = 0; i < count; i++) {
    bool both = names[i] == GL_DEPTH_STENCIL_ATTACHMENT;
    bool depth = both || names[i] == GL_DEPTH_ATTACHMENT || names[i] == GL_DEPTH;
    bool stencil = both || names[i] == GL_STENCIL_ATTACHMENT || names[i] == GL_STENCIL;
    if (output->view.aspect == DS_ASPECT_COLOR ? !depth && !stencil && is_named_by(output, names[i])
        : output->view.aspect == DS_ASPECT_DEPTH ? depth
                                                 : stencil)
      return true;
  }
  return false;
}

static bool
is_written(const DsOutput *output, DsRole role, const DsCall *call)
{
  DsAspect aspect = output->view.aspect;
  if (role >= DS_ROLE_INVALIDATE)
    return false;
  if (role == DS_ROLE_CALL_LIST || role == DS_ROLE_END_LIST ||
      ((role == DS_ROLE_DRAW_PIXELS || role == DS_ROLE_PIXELS) && aspect != DS_ASPECT_COLOR))
    return true;
  if ((role == DS_ROLE_BLIT || role == DS_ROLE_CLEAR) && !in_mask(output, cleared_aspects(call)))
    return false;
  if (aspect == DS_ASPECT_COLOR)
    return writes_color(output, (int)ds_call_int(call, "drawbuffer", -1), role != DS_ROLE_BLIT);
  if (role == DS_ROLE_BLIT)
    return true;
  if (aspect == DS_ASPECT_DEPTH)
    return ds_get_int(GL_DEPTH_WRITEMASK) && (role == DS_ROLE_CLEAR || GL.IsEnabled(GL_DEPTH_TEST));
  return role == DS_ROLE_CLEAR || GL.IsEnabled(GL_STENCIL_TEST);
}

static DsRect
get_rect(GLenum name)
{
  GLint values[4] = {0};
  GL.GetIntegerv(name, values);
  return (DsRect){values[0], values[1], values[2], values[3]};
}

/* Wide points and lines can leave the viewport. See also `picks_viewport` in ds-reflection.h. */
static bool
stays_in_viewport(DsRole role, const DsCall *call)
{
  int64_t mode = ds_call_int(call, "mode", GL_POINTS);
  GLint polygon_modes[2] = {GL_FILL, GL_FILL};
  if (!GL.es)
    GL.GetIntegerv(GL_POLYGON_MODE, polygon_modes);
  return role <= DS_ROLE_BEGIN && mode >= GL_TRIANGLES && mode <= GL_POLYGON &&
         polygon_modes[0] == GL_FILL && polygon_modes[1] == GL_FILL;
}

static DsRect
find_region(DsRole role, const DsCall *call)
{
  if (role == DS_ROLE_CALL_LIST || role == DS_ROLE_END_LIST)
    return DS_WHOLE_IMAGE;
  DsRect region = GL.IsEnabled(GL_SCISSOR_TEST) ? get_rect(GL_SCISSOR_BOX) : DS_WHOLE_IMAGE;
  if (stays_in_viewport(role, call)) {
    /* A viewport may lie between pixels. */
    DsRect viewport = get_rect(GL_VIEWPORT);
    region = ds_rect_intersect(
        region, (DsRect){viewport.x - 1, viewport.y - 1, viewport.width + 2, viewport.height + 2});
  }
  return region;
}

/* The framebuffer that a call writes: one that it names, or else the one bound. */
static GLuint
framebuffer_of(DsRole role, const DsCall *call)
{
  if (role == DS_ROLE_PRESENT)
    return 0;
  GLuint bound = ds_bound_framebuffer(ds_call_int(call, "target", 0) != GL_READ_FRAMEBUFFER);
  GLuint name =
      (GLuint)ds_call_int(call, "drawFramebuffer", ds_call_int(call, "framebuffer", bound));
  return name == bound || !name || GL.IsFramebuffer(name) ? name : bound;
}

void
ds_framebuffer_find_outputs(DsSnapshot *snapshot, const DsCall *call)
{
  DsOutputs *outputs = &snapshot->outputs;
  DsRole role = snapshot->role;
  if (role == DS_ROLE_PRESENT && call->surface != ds_thread.context->surface) {
    ds_store_notice(
        N_("The surface that was presented was not current, so its image could not be read."));
    return;
  }

  GLuint previous = ds_bind_framebuffer(true, framebuffer_of(role, call));
  add_attachments(outputs, true, role == DS_ROLE_PRESENT ? GL_BACK : draw_buffer(0));
  for (DsOutput *output = outputs->items; output < outputs->items + outputs->count; output++) {
    output->written = is_written(output, role, call);
    output->undefined = role == DS_ROLE_INVALIDATE && is_invalidated(output, call);
  }
  snapshot->region = find_region(role, call);
  ds_bind_framebuffer(true, previous);
}

void
ds_framebuffer_find_sources(DsSnapshot *snapshot, const DsCall *call)
{
  DsOutputs attachments = {0};
  int64_t format = ds_call_int(call, "format", GL_RGBA);
  GLbitfield mask = format == GL_DEPTH_COMPONENT ? GL_DEPTH_BUFFER_BIT
                    : format == GL_STENCIL_INDEX ? GL_STENCIL_BUFFER_BIT
                    : format == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                                 : GL_COLOR_BUFFER_BIT;
  if (snapshot->role == DS_ROLE_COPY_TEXTURE && snapshot->outputs.count &&
      snapshot->outputs.items[0].view.aspect == DS_ASPECT_DEPTH)
    mask = GL_DEPTH_BUFFER_BIT;
  mask = (GLbitfield)ds_call_int(call, "mask", mask);

  GLuint name = (GLuint)ds_call_int(call, "readFramebuffer", ds_bound_framebuffer(false));
  if (name && !GL.IsFramebuffer(name))
    return;
  GLuint previous = ds_bind_framebuffer(false, name);
  GLenum buffer = HAS(READ_BUFFER) ? (GLenum)ds_get_int(GL_READ_BUFFER)
                  : name           ? GL_COLOR_ATTACHMENT0
                                   : GL_BACK;
  add_attachments(&attachments, false, buffer);
  ds_bind_framebuffer(false, previous);

  for (const DsOutput *source = attachments.items; source < attachments.items + attachments.count;
       source++)
    if (in_mask(source, mask) &&
        (source->view.aspect != DS_ASPECT_COLOR || is_named_by(source, buffer)))
      ds_snapshot_add_source(snapshot, source);
}

void
ds_framebuffer_write(DsSnapshot *snapshot, const DsCall *call)
{
  DsBuffer *out = &snapshot->state;
  GLuint name = framebuffer_of(snapshot->role, call);
  ds_store_write_object(&snapshot->fields, "framebuffer", DS_OBJECT_FRAMEBUFFER, name);
  if (!snapshot->detailed)
    return;

  DsShared group = ds_store_group(out, "framebuffer");
  ds_store_write_object(out, "framebuffer", DS_OBJECT_FRAMEBUFFER, name);
  if (HAS(FRAMEBUFFERS) && name == ds_bound_framebuffer(true))
    ds_write_enum(out, "status", DS_GROUP_FramebufferStatus,
                  GL.CheckFramebufferStatus(ds_framebuffer_target(true)));
  size_t list = ds_tree_list(out, "attachments");
  for (size_t i = 0; i < snapshot->outputs.count; i++) {
    const DsOutput *output = &snapshot->outputs.items[i];
    size_t item = ds_tree_group(out, NULL);
    ds_tree_string(out, "name", output->name);
    ds_tree_resource(out, "image", output->view.image->serial);
    ds_tree_int(out, "level", output->view.level);
    ds_tree_int(out, "layer", output->view.layer);
    ds_tree_int(out, "layers", output->view.layers);
    ds_tree_end(out, item);
  }
  ds_tree_end(out, list);
  ds_store_end(out, group);
}

static void
write_blend(DsBuffer *out, int index)
{
  static const struct {
    const char *name;
    GLenum query, old_query;
    DsEnumGroup group;
  } values[] = {
      {"src_rgb", GL_BLEND_SRC_RGB, GL_BLEND_SRC, DS_GROUP_BlendingFactor},
      {"dst_rgb", GL_BLEND_DST_RGB, GL_BLEND_DST, DS_GROUP_BlendingFactor},
      {"equation_rgb", GL_BLEND_EQUATION_RGB, 0, DS_GROUP_BlendEquationModeEXT},
      {"src_alpha", GL_BLEND_SRC_ALPHA, GL_BLEND_SRC, DS_GROUP_BlendingFactor},
      {"dst_alpha", GL_BLEND_DST_ALPHA, GL_BLEND_DST, DS_GROUP_BlendingFactor},
      {"equation_alpha", GL_BLEND_EQUATION_ALPHA, 0, DS_GROUP_BlendEquationModeEXT},
  };
  ds_tree_bool(out, "blend",
               index && HAS(INDEXED_MASKS) ? GL.IsEnabledi(GL_BLEND, (GLuint)index)
                                           : GL.IsEnabled(GL_BLEND));
  for (size_t i = 0; i < DS_COUNT_OF(values); i++) {
    GLint value = GL_FUNC_ADD;
    if (index && HAS(INDEXED_BLEND))
      GL.GetIntegeri_v(values[i].query, (GLuint)index, &value);
    else if (HAS(GL_1_4) || values[i].old_query)
      GL.GetIntegerv(HAS(GL_1_4) ? values[i].query : values[i].old_query, &value);

    ds_write_enum(out, values[i].name, values[i].group, (GLenum)value);
  }
}

void
ds_framebuffer_write_targets(DsBuffer *out)
{
  size_t list = ds_tree_list(out, "targets");
  for (int i = 0, count = count_draw_buffers(); i < count; i++) {
    GLenum buffer = draw_buffer(i);
    GLint mask[4] = {0};
    char name[16];
    if (buffer == GL_NONE)
      continue;
    snprintf(name, sizeof name, "color%u",
             buffer >= GL_COLOR_ATTACHMENT0 ? (buffer - GL_COLOR_ATTACHMENT0) & 31 : 0);
    get_color_mask(i, mask);

    size_t group = ds_tree_group(out, NULL);
    ds_tree_string(out, "attachment", name);
    ds_tree_int(out, "draw_buffer", i);
    ds_tree_array(out, "color_mask", DS_SCALAR_I32, mask, 4);
    write_blend(out, i);
    ds_tree_end(out, group);
  }
  ds_tree_end(out, list);
}
