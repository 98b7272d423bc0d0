/* The state of the vertex and fragment stages that is no shader's: mostly fixed function. */
#include "config.h"

#include "views/ds-pages.h"

#include <glib/gi18n.h>

/* Takes the function, then the source and the operand of each of its three arguments. */
static char *
format_combiner(char **texts)
{
  int count = g_str_equal(texts[0], "REPLACE") ? 1 : g_str_equal(texts[0], "INTERPOLATE") ? 3 : 2;
  GString *text = g_string_new(texts[0]);

  for (int i = 0; i < count; i++)
    g_string_append_printf(text, "%s%s.%s", i == 0 ? "(" : ", ", texts[1 + 2 * i],
                           texts[2 + 2 * i]);
  return g_string_free(g_string_append_c(text, ')'), FALSE);
}

void
ds_page_add_environment(DsSheet *sheet, DsValue *environment)
{
  static const DsSheetField fields[] = {
      {"rgb_scale", N_("RGB scale"), "1"},
      {"alpha_scale", N_("Alpha scale"), "1"},
      {"color", N_("Constant"), "0, 0, 0, 0"},
      {"generate_s", N_("Generated S"), NULL},
      {"generate_t", N_("Generated T"), NULL},
      {"generate_r", N_("Generated R"), NULL},
      {"generate_q", N_("Generated Q"), NULL},
      {"texture_matrix", N_("Texture matrix"), "1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1"},
      {NULL},
  };

  ds_sheet_add_value(sheet, _("Environment"), environment, "mode");
  ds_sheet_add_formula(sheet, _("RGB"), environment,
                       "combine_rgb source0_rgb operand0_rgb source1_rgb operand1_rgb source2_rgb "
                       "operand2_rgb",
                       format_combiner);
  ds_sheet_add_formula(sheet, _("Alpha"), environment,
                       "combine_alpha source0_alpha operand0_alpha source1_alpha operand1_alpha "
                       "source2_alpha operand2_alpha",
                       format_combiner);
  ds_sheet_add_fields(sheet, environment, fields);
  ds_sheet_add_rest(sheet, environment);
}

static void
add_light(DsSheet *sheet, DsValue *light)
{
  static const DsSheetField fields[] = {
      {"position", N_("Position"), NULL},
      {"ambient", N_("Ambient"), NULL},
      {"diffuse", N_("Diffuse"), NULL},
      {"specular", N_("Specular"), NULL},
      {"constant_attenuation", N_("Constant attenuation"), "1"},
      {"linear_attenuation", N_("Linear attenuation"), "0"},
      {"quadratic_attenuation", N_("Quadratic attenuation"), "0"},
      {NULL},
  };
  static const DsSheetField spot_fields[] = {
      {"spot_direction", N_("Spot direction"), NULL},
      {"spot_cutoff", N_("Spot cut-off"), NULL},
      {"spot_exponent", N_("Spot exponent"), NULL},
      {NULL},
  };
  g_autofree char *title = g_strdup_printf(
      _("Light %d"), (int)ds_value_get_int(ds_sheet_take(sheet, light, "light"), NULL, 0));
  guint first = sheet->rows->len;

  ds_sheet_add_switched_section(sheet, title, light, "enabled");
  ds_sheet_add_fields(sheet, light, fields);
  ds_sheet_add_fields_if(sheet, ds_value_get_double(light, "spot_cutoff", 0) != 180, light,
                         spot_fields);
  ds_sheet_add_rest(sheet, light);
  if (sheet->unused)
    ds_sheet_mark_unused(sheet, first);
}

static void
add_material(DsSheet *sheet, const char *title, DsValue *material)
{
  static const DsSheetField fields[] = {
      {"ambient", N_("Ambient"), NULL},     {"diffuse", N_("Diffuse"), NULL},
      {"specular", N_("Specular"), NULL},   {"emission", N_("Emission"), NULL},
      {"shininess", N_("Shininess"), NULL}, {NULL},
  };

  ds_sheet_add_section(sheet, title);
  ds_sheet_add_fields(sheet, material, fields);
  ds_sheet_add_rest(sheet, material);
}

static void
add_lighting(DsSheet *sheet, DsValue *vertex)
{
  static const DsSheetField fields[] = {
      {"light_model_ambient", N_("Ambient"), NULL},
      {"light_model_two_side", N_("Two-sided"), "Off"},
      {"light_model_local_viewer", N_("Local viewer"), "Off"},
      {"light_model_color_control", N_("Specular"), "SINGLE_COLOR"},
      {"normalize", N_("Normalize"), "Off"},
      {"rescale_normal", N_("Rescale normals"), "Off"},
      {"color_material", N_("Colour material"), "Off"},
      {NULL},
  };
  static const DsSheetField tracked[] = {{"color_material_parameter", N_("Colour sets"), NULL},
                                         {NULL}};
  DsValue *lights;

  ds_sheet_add_switched_section(sheet, _("Lighting"), vertex, "lighting");
  ds_sheet_add_fields(sheet, vertex, fields);
  ds_sheet_add_fields_if(sheet, ds_value_get_boolean(vertex, "color_material", TRUE), vertex,
                         tracked);
  lights = ds_page_take_list(sheet, vertex, "lights");
  for (guint i = 0; i < ds_value_get_n_children(lights); i++)
    add_light(sheet, ds_value_get_child(lights, i));
  add_material(sheet, _("Material"), ds_sheet_take(sheet, vertex, "material"));
  add_material(sheet, _("Back Material"), ds_sheet_take(sheet, vertex, "back_material"));
}

void
ds_page_add_vertex_state(DsSheet *sheet, DsValue *vertex)
{
  static const DsSheetField transform_fields[] = {
      {"modelview_matrix", N_("Modelview"), NULL},
      {"projection_matrix", N_("Projection"), NULL},
      {NULL},
  };
  static const DsSheetField output_fields[] = {
      {"shade_model", N_("Shading"), "SMOOTH"},
      {"program_point_size", N_("Shader sets point size"), "Off"},
      {"clip_origin", N_("Clip origin"), "LOWER_LEFT"},
      {"clip_depth_mode", N_("Clip depth"), "NEGATIVE_ONE_TO_ONE"},
      {NULL},
  };
  DsValue *distances;

  ds_sheet_add_section(sheet, _("Transform"));
  ds_sheet_add_fields(sheet, vertex, transform_fields);
  add_lighting(sheet, vertex);

  ds_sheet_add_section(sheet, _("Output and Clipping"));
  ds_sheet_add_fields(sheet, vertex, output_fields);
  distances = ds_page_take_list(sheet, vertex, "clip_distances");
  for (guint i = 0; i < MIN(ds_value_get_n_children(distances), 32); i++) {
    int index = (int)ds_value_get_int(ds_value_get_child(distances, i), NULL, 0);
    g_autofree char *label = g_strdup_printf(_("Clip distance %d"), index);
    g_autofree char *plane = g_strdup_printf("clip_plane%d", index);
    DsSheetRow *row = ds_sheet_add(sheet, DS_ROW_SWITCH, label, _("On"));

    row->on = TRUE;
    row->changed = ds_sheet_take_all(sheet, vertex, "clip_distances");
    ds_sheet_add_value(sheet, _("Plane"), vertex, plane);
  }
}

void
ds_page_add_fragment_state(DsSheet *sheet, DsValue *fragment)
{
  static const DsSheetField alpha_fields[] = {
      {"alpha_func", N_("Function"), NULL},
      {"alpha_ref", N_("Reference"), NULL},
      {NULL},
  };
  static const DsSheetField fog_fields[] = {
      {"fog_mode", N_("Mode"), NULL},
      {"fog_color", N_("Colour"), NULL},
      {NULL},
  };
  static const DsSheetField linear_fields[] = {
      {"fog_start", N_("Start"), NULL},
      {"fog_end", N_("End"), NULL},
      {NULL},
  };
  static const DsSheetField density[] = {{"fog_density", N_("Density"), NULL}, {NULL}};
  static const DsSheetField shading[] = {{"sample_shading", N_("Enabled"), "Off"}, {NULL}};
  static const DsSheetField share[] = {{"min_sample_shading", N_("Least share"), NULL}, {NULL}};
  gboolean linear = ds_value_has_string(fragment, "fog_mode", "GL_LINEAR");

  ds_sheet_add_switched_section(sheet, _("Fog"), fragment, "fog");
  ds_sheet_add_fields(sheet, fragment, fog_fields);
  ds_sheet_add_fields_if(sheet, linear, fragment, linear_fields);
  ds_sheet_add_fields_if(sheet, !linear, fragment, density);
  ds_sheet_add_switched_section(sheet, _("Alpha Test"), fragment, "alpha_test");
  ds_sheet_add_fields(sheet, fragment, alpha_fields);
  ds_sheet_add_section(sheet, _("Sample Shading"));
  ds_sheet_add_fields(sheet, fragment, shading);
  ds_sheet_add_fields_if(sheet, ds_value_get_boolean(fragment, "sample_shading", TRUE), fragment,
                         share);
}
