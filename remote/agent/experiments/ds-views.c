/* The views: wireframe, depth complexity, and colours by program or version.
 *
 * A program that renders to textures and then combines them would show only the last quad, so a
 * view leaves such compositing draws alone, or gathers the scene in the window and drops them. */
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/experiments/ds-render-targets.h"
#include "remote/agent/util/ds-map.h"

#include <stdio.h>
#include <stdlib.h>

#define HIGHLIGHT 0xff00ff

/* What each fragment adds. Red, then green, then blue saturates, which makes a ramp of heat. */
#define LAYER 0x301004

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
pass_every_fragment(void)
{
  ds_write_all_channels();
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

/* A target that is larger than the window but is used at the window's size counts as that size. */
static bool
shows_the_scene(DsTarget *target)
{
  DsStateValues viewport = ds_state_get((DsStateKey){.kind = DS_CHANGE_VIEWPORT});
  DsTarget window = ds_window_target();
  if (!ds_target_is_like_window(target) && window.width && viewport.at[2] == window.width &&
      viewport.at[3] == window.height) {
    target->width = window.width;
    target->height = window.height;
  }
  return ds_target_is_like_window(target) && !ds_is_feeding_back();
}

/* Sends a draw of the scene to the window, and drops the compositing that would cover it there.
 * False if the view has no more to do with this draw. */
static bool
gather_in_window(DsDraw *draw, DsTarget *target)
{
  bool is_there = ds_target_is_shown(target);
  /* If nothing behind it was gathered, a quad that shows a texture is all that there is to see. */
  if ((!is_there || ds_window_has_gathered()) && ds_is_compositing(draw)) {
    draw->hooked->skip = is_there;
    return false;
  }
  if (!is_there) {
    ds_divert_to_window(draw, target);
    *target = ds_window_target();
    ds_target_clear_once(target);
  }
  return true;
}

static void
count_fragments(DsDraw *draw, DsTarget target)
{
  if (!target.image || !shows_the_scene(&target) || !gather_in_window(draw, &target))
    return;
  ds_target_clear_once(&target);
  draw->hooked->skip = !ds_flat_begin(draw, DS_EXPERIMENT_OVERDRAW, LAYER);
  pass_every_fragment();
  ds_change_blending(true);
  ds_change((DsStateKey){.kind = DS_CHANGE_BLEND_FUNCTION},
            (DsStateValues){{GL_ONE, GL_ONE, GL_ONE, GL_ONE}});
  if (HAS(GL_1_4))
    ds_change((DsStateKey){.kind = DS_CHANGE_BLEND_EQUATION},
              (DsStateValues){{GL_FUNC_ADD, GL_FUNC_ADD}});
  if (DS_IS_ON(WIREFRAME))
    ds_geometry_outline(draw);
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

/* Lighting and tone mapping would change the colours, so they are gathered in the window too, if
 * it has a depth buffer to sort them with. */
static bool
gathers_colors(void)
{
  return (DS_IS_ON(PROGRAM_COLORS) || DS_IS_ON(VERSION_COLORS)) && ds_window_target().has_depth;
}

static bool
gather_colors(DsDraw *draw, DsTarget *target)
{
  const DsTarget from = *target;
  if (!gather_in_window(draw, target))
    return false;
  ds_change_capability(GL_STENCIL_TEST, false);
  if (!from.has_depth)
    ds_change_capability(GL_DEPTH_TEST, false);
  if (!from.image)
    ds_change((DsStateKey){.kind = DS_CHANGE_COLOR_MASK}, (DsStateValues){{0}});
  return true;
}

void
ds_views_before_draw(DsDraw *draw)
{
  DsTarget target = ds_target_find();
  bool is_highlighted = DS_IS_ON(HIGHLIGHT_PROGRAM) && draw->name == ds_running.highlighted_program;
  if (DS_IS_ON(OVERDRAW)) {
    count_fragments(draw, target);
    return;
  }

  if (gathers_colors() && (target.framebuffer || ds_window_has_gathered()) &&
      shows_the_scene(&target)) {
    if (!gather_colors(draw, &target))
      return;
  } else if (!target.image || (!is_highlighted && (ds_is_computing_texture(draw, &target) ||
                                                   ds_is_compositing(draw)))) {
    ds_target_count_as_cleared(&target);
    return;
  }

  if (DS_IS_ON(WIREFRAME) && ds_target_is_like_window(&target))
    ds_target_clear_once(&target);
  if (DS_IS_ON(WIREFRAME))
    ds_geometry_outline(draw);
  recolor(draw);
}

/* The window's depth buffer follows that of the scene. */
static void
clear_depth_in_window(const DsHooked *hooked, DsArg *mask)
{
  int64_t bits = mask ? mask->i : 0, buffer = ds_call_int(hooked->call, "buffer", 0);
  DsArg *named = ds_hooked_arg(hooked, "framebuffer");
  int64_t name = named ? named->i : 0;
  if (!(bits & GL_DEPTH_BUFFER_BIT) && buffer != GL_DEPTH && buffer != GL_DEPTH_STENCIL)
    return;

  ds_change((DsStateKey){.kind = DS_CHANGE_FRAMEBUFFER}, (DsStateValues){{0}});
  ds_change_scissor_test(false);
  if (mask)
    GL.Clear(GL_DEPTH_BUFFER_BIT);
  if (named)
    named->i = 0;
  if (!mask)
    ds_hooked_repeat(hooked);
  if (named)
    named->i = name;
}

void
ds_views_before_transfer(DsHooked *hooked)
{
  const DsCall *call = hooked->call;
  if (hooked->role == DS_ROLE_COPY_TEXTURE)
    ds_target_note_copy(call);
  if (hooked->role != DS_ROLE_CLEAR && hooked->role != DS_ROLE_BLIT)
    return;

  DsArg *mask = ds_hooked_arg(hooked, "mask");
  bool colors = mask ? mask->i & GL_COLOR_BUFFER_BIT : ds_call_int(call, "buffer", 0) == GL_COLOR;
  int64_t named = ds_call_int(call, "drawFramebuffer", ds_call_int(call, "framebuffer", -1));
  size_t mark = ds_changes_mark();
  if (named >= 0)
    ds_change((DsStateKey){.kind = DS_CHANGE_FRAMEBUFFER}, (DsStateValues){{(double)named}});

  DsTarget target = ds_target_find();
  if (colors && ds_target_is_shown(&target) && (DS_IS_ON(OVERDRAW) || ds_window_has_gathered())) {
    ds_target_clear_once(&target);
    if (mask)
      mask->i &= ~GL_COLOR_BUFFER_BIT;
    hooked->skip = !mask;
  } else if (colors) {
    ds_target_count_as_cleared(&target);
  }
  if (hooked->role == DS_ROLE_CLEAR && target.framebuffer && target.has_depth && gathers_colors() &&
      shows_the_scene(&target))
    clear_depth_in_window(hooked, mask);
  ds_changes_undo(mark, false);
}
