/* The pages of the rasterizer and the raster operations. */
#include "config.h"

#include "views/ds-pages.h"

#include <glib/gi18n.h>

static gboolean
is_on(DsValue *group, const char *path)
{
  return ds_value_get_boolean(group, path, FALSE);
}

static void
add_box(DsSheet *sheet, const char *label, DsValue *group, const char *path)
{
  DsSheetRow *row = ds_sheet_add_value(sheet, label, group, path);

  if (row == NULL || row->n_numbers != 4)
    return;
  for (int before = 0; before < (row->previous != NULL ? 2 : 1); before++) {
    const double *box = before ? row->previous_numbers : row->numbers;
    char **text = before ? &row->previous : &row->text;

    g_free(*text);
    *text = g_strdup_printf(_("%.8g×%.8g at %.8g, %.8g"), box[2], box[3], box[0], box[1]);
  }
  if (row->numbers[2] <= 0 || row->numbers[3] <= 0)
    ds_sheet_add(sheet, DS_ROW_WARNING, NULL, _("It is empty, so no pixel can be drawn."));
}

void
ds_page_add_scissor(DsSheet *sheet, DsValue *rasterizer)
{
  ds_sheet_add_switched_section(sheet, _("Scissor Test"), rasterizer, "scissor_test");
  add_box(sheet, _("Box"), rasterizer, "scissor_box");
}

static void
add_regions(DsSheet *sheet, DsValue *rasterizer)
{
  const DsOutput *output = ds_event_get_main_output(sheet->event);
  const DsResource *target =
      output != NULL ? ds_capture_lookup_resource(sheet->capture, output->resource) : NULL;
  DsValue *viewport = ds_value_lookup(rasterizer, "viewport");
  DsSheetRow *row;

  if (target == NULL || ds_value_get_n_numbers(viewport) != 4)
    return;
  row = ds_sheet_add(sheet, DS_ROW_REGIONS, NULL, NULL);
  row->on = ds_value_get_boolean(rasterizer, "scissor_test", FALSE);
  row->numbers[0] = MAX(target->width >> MIN(output->level, 31), 1);
  row->numbers[1] = MAX(target->height >> MIN(output->level, 31), 1);
  for (guint i = 0; i < 4; i++) {
    row->numbers[2 + i] = ds_value_get_number(viewport, i);
    row->numbers[6 + i] = ds_value_get_number(ds_value_lookup(rasterizer, "scissor_box"), i);
  }
}

void
ds_page_add_rasterizer(DsSheet *sheet, DsValue *rasterizer)
{
  static const DsSheetField gate_fields[] = {
      {"discard", N_("Discard every primitive"), "Off"},
      {"conditional_render", N_("Conditional rendering"), "Off"},
      {NULL},
  };
  static const DsSheetField viewport_fields[] = {
      {"depth_range", N_("Depth range"), NULL},
      {"depth_clamp", N_("Depth clamp"), "Off"},
      {NULL},
  };
  static const DsSheetField polygon_fields[] = {
      {"front_face", N_("Front face"), NULL},
      {"polygon_mode", N_("Polygon mode"), "FILL"},
      {"polygon_stipple", N_("Polygon stipple"), "Off"},
      {"provoking_vertex", N_("Provoking vertex"), "LAST_VERTEX_CONVENTION"},
      {"line_width", N_("Line width"), "1"},
      {"line_smooth", N_("Smooth lines"), "Off"},
      {"line_stipple", N_("Line stipple"), "Off"},
      {"point_size", N_("Point size"), "1"},
      {"point_smooth", N_("Smooth points"), "Off"},
      {NULL},
  };
  static const DsSheetField bias_switches[] = {
      {"polygon_offset_fill", N_("On polygons"), "Off"},
      {"polygon_offset_line", N_("On outlines"), "Off"},
      {NULL},
  };
  static const DsSheetField bias_fields[] = {
      {"polygon_offset_factor", N_("Slope factor"), NULL},
      {"polygon_offset_units", N_("Units"), NULL},
      {NULL},
  };
  static const DsSheetField sample_fields[] = {
      {"multisample", N_("Enabled"), NULL},
      {"samples", N_("Samples"), NULL},
      {NULL},
  };

  ds_sheet_add_section(sheet, _("Rasterization"));
  ds_sheet_add_fields(sheet, rasterizer, gate_fields);

  ds_sheet_add_section(sheet, _("Viewport"));
  add_regions(sheet, rasterizer);
  add_box(sheet, _("Box"), rasterizer, "viewport");
  ds_sheet_add_fields(sheet, rasterizer, viewport_fields);
  ds_page_add_scissor(sheet, rasterizer);

  ds_sheet_add_switched_section(sheet, _("Face Culling"), rasterizer, "cull_face");
  ds_sheet_add_value(sheet, _("Culled faces"), rasterizer, "cull_mode");
  ds_sheet_add_section(sheet, _("Primitives"));
  ds_sheet_add_fields(sheet, rasterizer, polygon_fields);

  ds_sheet_add_section(sheet, _("Depth Bias"));
  ds_sheet_add_fields(sheet, rasterizer, bias_switches);
  ds_sheet_add_fields_if(
      sheet, is_on(rasterizer, "polygon_offset_fill") || is_on(rasterizer, "polygon_offset_line"),
      rasterizer, bias_fields);
  ds_sheet_add_section(sheet, _("Multisampling"));
  ds_sheet_add_fields_if(sheet, ds_value_get_int(rasterizer, "samples", 2) > 1, rasterizer,
                         sample_fields);
}

/* Its spaces do not break, so that a long formula wraps between its terms. */
static char *
format_blend_term(const char *operand, const char *factor)
{
  if (g_str_equal(factor, "ZERO"))
    return g_strdup("0");
  return g_str_equal(factor, "ONE") ? g_strdup(operand)
                                    : g_strdup_printf("%s\u00a0×\u00a0%s", operand, factor);
}

/* Takes the source factor, the destination factor and the equation. */
static char *
format_blend(char **texts)
{
  g_autofree char *source = format_blend_term("src", texts[0]);
  g_autofree char *target = format_blend_term("dst", texts[1]);

  if (g_str_equal(texts[2], "FUNC_ADD"))
    return g_strdup_printf("%s + %s", source, target);
  if (g_str_equal(texts[2], "FUNC_SUBTRACT"))
    return g_strdup_printf("%s − %s", source, target);
  if (g_str_equal(texts[2], "FUNC_REVERSE_SUBTRACT"))
    return g_strdup_printf("%s − %s", target, source);
  return g_strdup_printf("%s(src, dst)", texts[2]);
}

static void
add_blending(DsSheet *sheet, DsValue *target, gboolean one_of_several)
{
  g_autofree char *attachment = ds_sheet_format_node(sheet, ds_value_lookup(target, "attachment"));
  g_autofree char *title = g_strdup_printf(_("Blending of %s"), attachment);

  ds_sheet_add_switched_section(sheet, one_of_several ? title : _("Blending"), target, "blend");
  ds_sheet_add_formula(sheet, _("RGB"), target, "src_rgb dst_rgb equation_rgb", format_blend);
  ds_sheet_add_formula(sheet, _("Alpha"), target, "src_alpha dst_alpha equation_alpha",
                       format_blend);
  ds_sheet_take_all(sheet, target, "attachment draw_buffer");
  sheet->unused = FALSE;
  ds_sheet_add_value(sheet, _("Write mask"), target, "color_mask");
  ds_sheet_add_rest(sheet, target);
}

static gboolean
blends_with_constant(DsValue *target)
{
  for (guint i = 0; i < ds_value_get_n_children(target) && is_on(target, "blend"); i++) {
    const char *factor = ds_value_get_string(ds_value_get_child(target, i), NULL);

    if (factor != NULL && strstr(factor, "CONSTANT") != NULL)
      return TRUE;
  }
  return FALSE;
}

static char *
format_stencil_test(char **texts)
{
  return g_strdup_printf(_("%s, ref %s, mask %s"), texts[0], texts[1], texts[2]);
}

static void
add_stencil_face(DsSheet *sheet, const char *title, DsValue *face)
{
  static const DsSheetField fields[] = {
      {"fail", N_("On stencil fail"), NULL},
      {"depth_fail", N_("On depth fail"), NULL},
      {"depth_pass", N_("On pass"), NULL},
      {"write_mask", N_("Write mask"), NULL},
      {NULL},
  };

  ds_sheet_add_formula(sheet, title, face, "func ref value_mask", format_stencil_test);
  ds_sheet_add_fields(sheet, face, fields);
  ds_sheet_add_rest(sheet, face);
}

static void
add_stencil(DsSheet *sheet, DsValue *operations)
{
  DsValue *front = ds_sheet_take(sheet, operations, "stencil_front");
  DsValue *back = ds_sheet_take(sheet, operations, "stencil_back");
  gboolean alike = TRUE;

  for (guint i = 0; i < ds_value_get_n_children(back); i++)
    alike &= ds_value_equal(ds_value_get_child(front, i), ds_value_get_child(back, i));
  ds_sheet_add_switched_section(sheet, _("Stencil Test"), operations, "stencil_test");
  add_stencil_face(sheet, alike ? _("Both faces") : _("Front faces"), front);
  if (!alike)
    add_stencil_face(sheet, _("Back faces"), back);
}

static void
add_framebuffer(DsSheet *sheet)
{
  DsValue *framebuffer = ds_value_lookup(sheet->state, "framebuffer");
  const char *status = ds_value_get_string(framebuffer, "status");

  ds_sheet_add_section(sheet, _("Render Targets"));
  ds_sheet_add_value(sheet, _("Framebuffer"), framebuffer, "framebuffer");
  ds_sheet_add_fields(sheet, framebuffer,
                      (DsSheetField[]){{"status", N_("Status"), "FRAMEBUFFER_COMPLETE"}, {NULL}});
  if (status != NULL && strstr(status, "_COMPLETE") == NULL)
    ds_sheet_add(sheet, DS_ROW_WARNING, NULL, _("The framebuffer is incomplete."));
  ds_sheet_take(sheet, framebuffer, "attachments");
  ds_sheet_add_rest(sheet, framebuffer);
  ds_page_add_outputs(sheet);
}

void
ds_page_add_raster_operations(DsSheet *sheet, DsValue *operations)
{
  static const DsSheetField depth_fields[] = {
      {"depth_func", N_("Function"), NULL},
      {"depth_write", N_("Write"), NULL},
      {NULL},
  };
  static const DsSheetField output_fields[] = {
      {"framebuffer_srgb", N_("sRGB encoding"), "Off"},
      {"dither", N_("Dither"), "On"},
      {"alpha_to_coverage", N_("Alpha to coverage"), "Off"},
      {"sample_mask", N_("Sample mask"), "Off"},
      {NULL},
  };
  static const DsSheetField blend_color[] = {{"blend_color", N_("Blend constant"), NULL}, {NULL}};
  /* Each is a switch, and the value that it puts into effect. */
  static const DsSheetField rare[][2][2] = {
      {{{"logic_op", N_("Logic operation"), "Off"}}, {{"logic_op_mode", N_("Operation"), NULL}}},
      {{{"sample_coverage", N_("Sample coverage"), "Off"}},
       {{"sample_coverage_value", N_("Coverage"), NULL}}},
      {{{"depth_bounds_test", N_("Depth bounds test"), "Off"}},
       {{"depth_bounds", N_("Depth bounds"), NULL}}},
  };
  gboolean constant = FALSE;
  DsValue *targets;

  targets = ds_page_take_list(sheet, operations, "targets");
  for (guint i = 0; i < ds_value_get_n_children(targets); i++) {
    add_blending(sheet, ds_value_get_child(targets, i), ds_value_get_n_children(targets) > 1);
    constant |= blends_with_constant(ds_value_get_child(targets, i));
  }
  ds_sheet_add_fields_if(sheet, constant, operations, blend_color);

  ds_sheet_add_switched_section(sheet, _("Depth Test"), operations, "depth_test");
  ds_sheet_add_fields(sheet, operations, depth_fields);
  add_stencil(sheet, operations);

  ds_sheet_add_section(sheet, _("Output"));
  ds_sheet_add_fields(sheet, operations, output_fields);
  for (gsize i = 0; i < G_N_ELEMENTS(rare); i++) {
    ds_sheet_add_fields(sheet, operations, rare[i][0]);
    ds_sheet_add_fields_if(sheet, is_on(operations, rare[i][0][0].path), operations, rare[i][1]);
  }
  add_framebuffer(sheet);
  ds_sheet_add_section(sheet, _("Clear Values"));
  ds_sheet_add_fields_if(sheet, FALSE, operations, ds_page_clear_fields);
}
