#include "model/ds-draw-facts.h"

DsValue *
ds_draw_find_target(DsValue *state, const char *attachment)
{
  DsValue *targets = ds_value_lookup(state, "raster_operations.targets");

  for (guint i = 0; i < ds_value_get_n_children(targets); i++)
    if (ds_value_has_string(ds_value_get_child(targets, i), "attachment", attachment))
      return ds_value_get_child(targets, i);
  return ds_value_get_n_children(targets) == 1 ? ds_value_get_child(targets, 0) : NULL;
}

DsBlendEffect
ds_draw_get_blend_effect(DsValue *target)
{
  const char *source = ds_enum_short_name(ds_value_get_string(target, "src_rgb"));
  const char *destination = ds_enum_short_name(ds_value_get_string(target, "dst_rgb"));
  const char *equation = ds_value_get_string(target, "equation_rgb") ?: "GL_FUNC_ADD";

  if (!ds_value_get_boolean(target, "blend", FALSE))
    return DS_BLEND_REPLACES;
  if (!g_str_has_prefix(equation, "GL_FUNC_"))
    return DS_BLEND_MAY_COVER;
  if (g_str_equal(destination, "ONE"))
    return g_str_equal(source, "ZERO") && !g_str_equal(equation, "GL_FUNC_SUBTRACT")
               ? DS_BLEND_IGNORES
               : DS_BLEND_KEEPS;
  if (strstr(source, "DST_COLOR") || g_str_equal(destination, "SRC_COLOR"))
    return DS_BLEND_KEEPS;
  return g_str_equal(destination, "ZERO") && !strstr(source, "DST") ? DS_BLEND_REPLACES
                                                                    : DS_BLEND_MAY_COVER;
}

guint
ds_draw_count_unmasked(DsValue *target)
{
  DsValue *mask = ds_value_lookup(target, "color_mask");
  guint count = 0;

  for (guint i = 0; i < 3; i++)
    count += ds_value_get_n_numbers(mask) > i
                 ? ds_value_get_number(mask, i) != 0
                 : ds_value_get_boolean(ds_value_get_child(mask, i), NULL, TRUE);
  return count;
}

gboolean
ds_draw_has_side_effects(const DsEvent *event)
{
  for (guint i = 0; i < event->n_buffers; i++)
    if (event->buffers[i].written)
      return TRUE;
  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].written && !ds_output_is_attachment(&event->outputs[i]))
      return TRUE;
  return FALSE;
}

gint64
ds_draw_get_samples_passed(const DsEvent *event)
{
  const gint64 samples = ds_event_get_statistic(event, "samples_passed");
  return samples >= 0 ? samples : ds_event_get_statistic(event, "any_samples_passed");
}

gboolean
ds_draw_compare(const char *function, double incoming, double stored)
{
  /* GL numbers these so that bits 0, 1 and 2 stand for less, equal and greater. */
  static const char *const names[] = {"NEVER",   "LESS",     "EQUAL", "LEQUAL",
                                      "GREATER", "NOTEQUAL", "GEQUAL"};
  const guint order = incoming < stored ? 1 : incoming == stored ? 2 : 4;

  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(ds_enum_short_name(function), names[i]))
      return (i & order) != 0;
  return TRUE;
}

gboolean
ds_rect_intersect(DsRect *rect, const DsRect *other)
{
  const int right = MIN(rect->x + rect->width, other->x + other->width);
  const int bottom = MIN(rect->y + rect->height, other->y + other->height);

  rect->x = MAX(rect->x, other->x);
  rect->y = MAX(rect->y, other->y);
  rect->width = MAX(right - rect->x, 0);
  rect->height = MAX(bottom - rect->y, 0);
  return rect->width > 0 && rect->height > 0;
}
