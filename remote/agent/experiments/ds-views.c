/* The views: wireframe, depth complexity, and colours by program or version.
 *
 * A program that renders to textures and then combines them would show only the last quad, so a
 * view leaves such compositing draws alone. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-event.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/util/ds-map.h"

#include <stdio.h>
#include <stdlib.h>

#define HIGHLIGHT 0xff00ff
#define MAX_QUAD_VERTICES 6
#define MAX_NOTED_ATTACHMENTS 4
#define MAX_IMAGES 4096

/* What each fragment adds. Red, then green, then blue saturates, which makes a ramp of heat. */
#define LAYER 0x301004

typedef struct {
  bool is_drawn_to;
  uint64_t cleared_in; /* the frame */
} Image;

typedef struct {
  GLuint framebuffer;
  Image *image; /* NULL without a colour attachment */
  int width, height;
  bool has_depth;
} Target;

static DsMap images; /* by serial */

static struct {
  uint64_t frame;
  unsigned surface;
  int width, height;
  bool has_diverted;
} window;

static uint32_t
layers_color(uint32_t count)
{
  return DS_MIN(count * (LAYER >> 16), 255) << 16 | DS_MIN(count * (LAYER >> 8 & 0xff), 255) << 8 |
         DS_MIN(count * (LAYER & 0xff), 255);
}

void
ds_views_begin(void)
{
  static const uint8_t counts[] = {1, 2, 3, 4, 6, 8, 12, 16, 32, 64};
  char label[32];
  for (size_t i = 0; DS_IS_ON(OVERDRAW) && i < DS_COUNT_OF(counts); i++) {
    snprintf(label, sizeof label, i + 1 < DS_COUNT_OF(counts) ? "%ux" : "%ux or more", counts[i]);
    ds_legend_add(layers_color(counts[i]), label);
  }
  if (images.count > MAX_IMAGES)
    ds_map_clear(&images, free);
}

/* Hues a golden angle apart, in three shades, so that neighbouring numbers look unlike. */
static uint32_t
color_of_number(uint32_t number)
{
  static const uint32_t shades[][2] = {{0x30, 0xf0}, {0x90, 0xff}, {0x20, 0xa8}};
  const uint32_t *shade = shades[number / 7 % 3];
  uint32_t hue = number * 587U % 1536, color = 0;
  for (uint32_t channel = 0; channel < 3; channel++) {
    int distance = abs((int)((hue + 1536 - 512 * channel) % 1536) - 768);
    uint32_t strength = (uint32_t)DS_MIN(DS_MAX(distance - 256, 0), 256);
    color = color << 8 | (shade[0] + (shade[1] - shade[0]) * strength / 256);
  }
  return color;
}

/* Programs are numbered as they are first drawn, since GL's names for them come in strides. */
static uint32_t
color_of_program(GLuint name)
{
  static DsMap numbers;
  uint32_t *number = name ? ds_map_get_or_add(&numbers, name, sizeof *number) : NULL;
  if (number && !*number)
    *number = (uint32_t)numbers.count;
  return color_of_number(number ? *number : 0);
}

static void
measure_window(void)
{
  const DsContext *context = ds_thread.context;
  if (window.frame == ds_running.frame + 1 && window.surface == context->surface->id)
    return;
  window.frame = ds_running.frame + 1;
  window.surface = context->surface->id;
  window.has_diverted = false;
  if (!context->surface->handle ||
      !context->system->surface_size(context->surface, &window.width, &window.height))
    window.width = window.height = 0;
}

static Image *
image_of(uint64_t serial)
{
  return ds_map_get_or_add(&images, serial, sizeof(Image));
}

static Target
window_target(void)
{
  measure_window();
  return (Target){0, image_of(ds_thread.context->surface->serials[0]), window.width, window.height,
                  true};
}

static void
measure_renderbuffer(GLuint name, Target *target)
{
  GLuint bound = (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING);
  if (!GL.IsRenderbuffer(name))
    return;
  GL.BindRenderbuffer(GL_RENDERBUFFER, name);
  GL.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &target->width);
  GL.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &target->height);
  GL.BindRenderbuffer(GL_RENDERBUFFER, bound);
}

static Target
attached(GLuint framebuffer, GLenum attachment)
{
  Target target = {.framebuffer = framebuffer};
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

/* Whether it has the window's shape, to within the rounding of a scaled size. With no window, any
 * target stands for it. */
static bool
is_like_window(const Target *target)
{
  int64_t across = (int64_t)target->width * window.height,
          down = (int64_t)target->height * window.width;
  return target->image && target->width > 0 && llabs(across - down) <= across / 50;
}

/* Finds what is being drawn to, and notes that it was. */
static Target
find_target(void)
{
  Target target = window_target();
  GLuint framebuffer = ds_bound_framebuffer(true);
  if (!framebuffer)
    return target;

  for (GLenum i = HAS(DRAW_BUFFERS) ? MAX_NOTED_ATTACHMENTS : 1; i--;) {
    target = attached(framebuffer, GL_COLOR_ATTACHMENT0 + i);
    if (target.image)
      target.image->is_drawn_to = true;
  }
  /* A shadow map is part of a scene, but the scene's own depth is read only to composite it. */
  Target depth = attached(framebuffer, GL_DEPTH_ATTACHMENT);
  if (target.image && is_like_window(&depth))
    depth.image->is_drawn_to = true;
  target.has_depth = depth.image != NULL;
  return target;
}

static bool
may_be_quad(const DsHooked *hooked)
{
  return hooked->role == DS_ROLE_DRAW
             ? ds_call_int(hooked->call, "count", 0) <= MAX_QUAD_VERTICES
             : hooked->role == DS_ROLE_BEGIN || hooked->role == DS_ROLE_RECT;
}

/* Such as a height map, which other draws need as it is. */
static bool
is_computing_texture(const DsDraw *draw, const Target *target)
{
  return target->framebuffer && !target->has_depth && !is_like_window(target) &&
         may_be_quad(draw->hooked);
}

static bool
is_compositing(const DsDraw *draw)
{
  DsSampled sampled[DS_MAX_SAMPLERS];
  size_t count = may_be_quad(draw->hooked) ? ds_textures_sampled(draw, sampled) : 0;
  for (size_t i = 0; i < count; i++) {
    const DsObject *texture = ds_object_find(DS_OBJECT_TEXTURE, sampled[i].texture);
    const Image *image = texture ? ds_map_get(&images, texture->serial) : NULL;
    if (image && image->is_drawn_to)
      return true;
  }
  return false;
}

static void
write_all_channels(void)
{
  ds_change((DsStateKey){.kind = DS_CHANGE_COLOR_MASK}, (DsStateValues){{1, 1, 1, 1}});
  ds_change_capability(GL_DITHER, false);
}

static void
count_as_cleared(const Target *target)
{
  if (target->image)
    target->image->cleared_in = ds_running.frame + 1;
}

/* Many programs never clear, since their draws cover everything. Lines and sums would pile up. */
static void
clear_once(const Target *target)
{
  size_t mark = ds_changes_mark();
  if (!target->image || target->image->cleared_in == ds_running.frame + 1)
    return;
  count_as_cleared(target);
  write_all_channels();
  ds_change_scissor_test(false);
  ds_change((DsStateKey){.kind = DS_CHANGE_CLEAR_COLOR}, (DsStateValues){{0, 0, 0, 1}});
  GL.Clear(GL_COLOR_BUFFER_BIT);
  ds_changes_undo(mark, false);
}

static void
scale_box(DsChangeKind kind, const Target *from)
{
  const DsStateKey key = {.kind = kind};
  DsStateValues box = ds_state_get(key);
  for (size_t i = 0; i < 4; i++)
    box.at[i] = (double)(int64_t)(i % 2 ? box.at[i] * window.height / from->height
                                        : box.at[i] * window.width / from->width);
  ds_change(key, box);
}

/* The draw first goes where the program sent it, so that what it renders once is not lost. */
static void
divert_to_window(const DsDraw *draw, const Target *from)
{
  window.has_diverted = true;
  ds_changes_settle();
  if (ds_hooked_repeat(draw->hooked) && ds_is_capturing())
    ds_event_skip(draw->hooked->call);
  ds_change((DsStateKey){.kind = DS_CHANGE_FRAMEBUFFER}, (DsStateValues){{0}});
  scale_box(DS_CHANGE_VIEWPORT, from);
  scale_box(DS_CHANGE_SCISSOR, from);
}

static void
pass_every_fragment(void)
{
  write_all_channels();
  ds_change_capability(GL_DEPTH_TEST, false);
  ds_change_capability(GL_STENCIL_TEST, false);
  ds_change_capability(GL_SAMPLE_ALPHA_TO_COVERAGE, false);
  if (HAS(FIXED_FUNCTION))
    ds_change_capability(GL_ALPHA_TEST, false);
  if (HAS(FIXED_FUNCTION) || HAS(DESKTOP))
    ds_change_capability(GL_COLOR_LOGIC_OP, false);
  if (HAS(SRGB_CONTROL))
    ds_change_capability(GL_FRAMEBUFFER_SRGB, false);
}

/* The window holds the sum, for every target of its shape. */
static void
count_fragments(DsDraw *draw, Target target)
{
  bool is_sum = !target.framebuffer || !window.width;
  DsStateValues viewport = ds_state_get((DsStateKey){.kind = DS_CHANGE_VIEWPORT});
  if (!is_like_window(&target) && viewport.at[2] == window.width &&
      viewport.at[3] == window.height) {
    target.width = window.width;
    target.height = window.height;
  }
  if (!is_like_window(&target) || ds_is_feeding_back())
    return;
  /* If nothing behind it was counted, a quad that shows a texture is all that there is to see. */
  if ((!is_sum || window.has_diverted) && is_compositing(draw)) {
    draw->hooked->skip = is_sum;
    return;
  }
  if (!is_sum) {
    divert_to_window(draw, &target);
    target = window_target();
  }

  clear_once(&target);
  draw->hooked->skip = !ds_flat_begin(draw, DS_EXPERIMENT_OVERDRAW, LAYER);
  pass_every_fragment();
  ds_change_blending(true);
  ds_change((DsStateKey){.kind = DS_CHANGE_BLEND_FUNCTION},
            (DsStateValues){{GL_ONE, GL_ONE, GL_ONE, GL_ONE}});
  if (HAS(GL_1_4))
    ds_change((DsStateKey){.kind = DS_CHANGE_BLEND_EQUATION},
              (DsStateValues){{GL_FUNC_ADD, GL_FUNC_ADD}});
}

static void
paint(DsDraw *draw, DsExperiment experiment, uint32_t color, const char *label)
{
  if (!ds_flat_begin(draw, experiment, color))
    return;
  ds_change_blending(false);
  ds_legend_add(color, label);
}

static void
recolor(DsDraw *draw)
{
  char label[32] = "Fixed function";
  if (draw->name)
    snprintf(label, sizeof label, "Program %u", draw->name);

  if (DS_IS_ON(HIGHLIGHT_PROGRAM) && draw->name == ds_running.highlighted_program) {
    paint(draw, DS_EXPERIMENT_HIGHLIGHT_PROGRAM, HIGHLIGHT, label);
  } else if (DS_IS_ON(PROGRAM_COLORS)) {
    paint(draw, DS_EXPERIMENT_PROGRAM_COLORS, color_of_program(draw->name), label);
  } else if (DS_IS_ON(VERSION_COLORS)) {
    if (draw->version > DS_FIXED_FUNCTION)
      snprintf(label, sizeof label, "GLSL %s", ds_glsl_label(draw->version));
    paint(draw, DS_EXPERIMENT_VERSION_COLORS, color_of_number((uint32_t)draw->version), label);
  }
}

void
ds_views_before_draw(DsDraw *draw)
{
  Target target = find_target();
  bool is_highlighted = DS_IS_ON(HIGHLIGHT_PROGRAM) && draw->name == ds_running.highlighted_program;
  if (DS_IS_ON(OVERDRAW)) {
    count_fragments(draw, target);
    if (DS_IS_ON(WIREFRAME) && draw->is_flat)
      ds_geometry_outline(draw);
    return;
  }
  if (!is_highlighted && (is_computing_texture(draw, &target) || is_compositing(draw))) {
    count_as_cleared(&target);
    return;
  }

  if (!target.image)
    return;
  if (DS_IS_ON(WIREFRAME) && is_like_window(&target))
    clear_once(&target);
  if (DS_IS_ON(WIREFRAME))
    ds_geometry_outline(draw);
  recolor(draw);
}

static void
note_copy(const DsCall *call)
{
  const DsObject *texture = ds_call_texture(call);
  Image *image = texture ? image_of(texture->serial) : NULL;
  if (image)
    image->is_drawn_to = true;
}

void
ds_views_before_transfer(DsHooked *hooked)
{
  const DsCall *call = hooked->call;
  if (hooked->role == DS_ROLE_COPY_TEXTURE)
    note_copy(call);
  DsArg *mask = ds_hooked_arg(hooked, "mask");
  if ((hooked->role != DS_ROLE_CLEAR && hooked->role != DS_ROLE_BLIT) ||
      !(mask ? mask->i & GL_COLOR_BUFFER_BIT : ds_call_int(call, "buffer", 0) == GL_COLOR))
    return;

  int64_t named = ds_call_int(call, "drawFramebuffer", ds_call_int(call, "framebuffer", -1));
  size_t mark = ds_changes_mark();
  if (named >= 0)
    ds_change((DsStateKey){.kind = DS_CHANGE_FRAMEBUFFER}, (DsStateValues){{(double)named}});
  Target target = find_target();
  if (!DS_IS_ON(OVERDRAW) || (target.framebuffer && window.width)) {
    count_as_cleared(&target);
  } else {
    clear_once(&target);
    if (mask)
      mask->i &= ~GL_COLOR_BUFFER_BIT;
    else
      hooked->skip = true;
  }
  ds_changes_undo(mark, false);
}
