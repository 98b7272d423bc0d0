/* The page of a stage that runs a shader, or the fixed function that stands in for it. */
#include "config.h"

#include "views/ds-pages.h"

#include <glib/gi18n.h>

static gboolean
is_used_by(DsValue *entry, guint stages)
{
  return (ds_pipeline_get_entry_stages(entry) & stages) != 0;
}

static guint
count_lines(const char *source)
{
  guint count = 0;

  for (const char *at = source; *at != '\0'; at++)
    count += *at == '\n' || at[1] == '\0' ? 1 : 0;
  return count;
}

static void
add_source(DsSheet *sheet, DsStage stage, const char *label)
{
  DsValue *shader = ds_pipeline_get_shader(sheet->state, stage);
  const char *source = ds_value_get_string(shader, "source");
  gboolean assembly = g_strcmp0(ds_value_get_string(shader, "language"), "arb") == 0;
  DsSheetRow *row;

  if (source == NULL) {
    ds_sheet_add_value(sheet, label, shader, "source");
    return;
  }

  guint lines = count_lines(source);

  row =
      ds_sheet_add_printf(sheet, DS_ROW_LINK, label, ngettext("%s, %u line", "%s, %u lines", lines),
                          assembly ? _("ARB assembly") : "GLSL", lines);
  row->link = (DsLinkTarget){.panel = "shader", .stage = stage};
  row->changed = ds_sheet_take_all(sheet, shader, "source");
}

static void
add_constants_link(DsSheet *sheet, guint stages)
{
  DsValue *sets = ds_page_take_list(sheet, sheet->state, "constants");
  guint count = 0, changed = 0;
  DsSheetRow *row;

  for (guint i = 0; i < ds_value_get_n_children(sets); i++) {
    DsValue *set = ds_value_get_child(sets, i);
    DsValue *members = ds_value_lookup(set, "members");

    for (guint j = 0; j < ds_value_get_n_children(members) && is_used_by(set, stages); j++) {
      DsValue *member = ds_value_get_child(members, j);

      if (is_used_by(member, stages)) {
        count++;
        changed += ds_state_diff_get_previous(sheet->diff, ds_value_lookup(member, "value")) != NULL
                       ? 1
                       : 0;
      }
    }
  }
  if (count == 0)
    return;
  if (changed > 0)
    row = ds_sheet_add_printf(sheet, DS_ROW_LINK, _("Constants"),
                              ngettext("%u of %u changed", "%u of %u changed", changed), changed,
                              count);
  else
    row = ds_sheet_add_printf(sheet, DS_ROW_LINK, _("Constants"),
                              ngettext("%u uniform", "%u uniforms", count), count);
  row->link.panel = "constants";
  row->changed = changed > 0;
}

static void
add_program(DsSheet *sheet, DsStage stage, guint stages)
{
  DsValue *program = ds_value_lookup(sheet->state, "program");
  DsValue *shader = ds_pipeline_get_shader(sheet->state, stage);
  DsValue *owner = ds_value_lookup(shader, "program") != NULL ? shader : program;

  ds_sheet_add_section(sheet, _("Shader"));

  DsValue *shaders = ds_page_take_list(sheet, sheet->state, "shaders");
  gboolean known = shaders == NULL || ds_value_get_kind(shaders) == DS_NODE_LIST;

  if (shader == NULL && ds_value_get_int(program, "program", 0) == 0) {
    if (known && (stage == DS_STAGE_VERTEX || stage == DS_STAGE_FRAGMENT))
      ds_sheet_add(sheet, DS_ROW_NOTE, NULL, _("None: the stage runs in fixed function."));
    return;
  }
  ds_sheet_add_value(sheet, _("Program"), owner, "program");
  ds_sheet_add_value(sheet, _("Pipeline"), program, "pipeline");
  if (stage == DS_STAGE_TESS_EVALUATION)
    add_source(sheet, DS_STAGE_TESS_CONTROL, _("Control"));
  add_source(sheet, stage, stage == DS_STAGE_TESS_EVALUATION ? _("Evaluation") : _("Source"));
  add_constants_link(sheet, stages);
  if (!ds_value_get_boolean(program, "linked", TRUE))
    ds_sheet_add(sheet, DS_ROW_WARNING, NULL, _("The program’s last link failed."));
  ds_sheet_take_all(sheet, program, "program linked log");
  ds_sheet_add_rest(sheet, program);
}

static void
add_sampling(DsSheet *sheet, DsValue *parameters, const char *target)
{
  static const DsSheetField fields[] = {
      {"max_anisotropy", N_("Anisotropy"), "1"},
      {"base_level", N_("Base level"), "0"},
      {"max_level", N_("Last level"), "1000"},
      {"min_lod", N_("Least LOD"), "-1000"},
      {"max_lod", N_("Greatest LOD"), "1000"},
      {"lod_bias", N_("LOD bias"), "0"},
      {"border_color", N_("Border"), "0, 0, 0, 0"},
      {"compare_mode", N_("Comparison"), "NONE"},
      {NULL},
  };
  static const DsSheetField function[] = {{"compare_func", N_("Function"), NULL}, {NULL}};
  DsSheetRow *swizzle;
  gboolean deep = target != NULL && (strstr(target, "3D") || strstr(target, "CUBE"));

  ds_sheet_add_formula(sheet, _("Filter"), parameters, "min_filter mag_filter",
                       ds_sheet_format_list);
  if (!deep || !ds_sheet_add_formula(sheet, _("Wrap"), parameters, "wrap_s wrap_t wrap_r",
                                     ds_sheet_format_list))
    ds_sheet_add_formula(sheet, _("Wrap"), parameters, "wrap_s wrap_t", ds_sheet_format_list);
  ds_sheet_take(sheet, parameters, "wrap_r");
  ds_sheet_add_fields(sheet, parameters, fields);
  ds_sheet_add_fields_if(sheet, ds_value_get_int(parameters, "compare_mode", 0) != 0, parameters,
                         function);
  swizzle = ds_sheet_add_formula(sheet, _("Swizzle"), parameters,
                                 "swizzle_r swizzle_g swizzle_b swizzle_a", ds_sheet_format_list);
  if (swizzle != NULL && swizzle->previous == NULL &&
      g_str_equal(swizzle->text, "RED, GREEN, BLUE, ALPHA"))
    swizzle->unused = TRUE;
  ds_sheet_add_rest(sheet, parameters);
}

static void
add_texture(DsSheet *sheet, DsValue *entry)
{
  g_autofree char *unit = ds_sheet_format_node(sheet, ds_value_lookup(entry, "unit"));
  const char *uniform = ds_value_get_string(entry, "uniform");
  const char *target = ds_value_get_string(entry, "target");
  const char *reason = ds_value_get_string(entry, "incomplete_reason");
  DsSheetRow *row = ds_sheet_add_slot(
      sheet, unit, uniform != NULL ? uniform : ds_enum_short_name(target), entry, "texture");

  if (ds_value_get_int(entry, "texture", 0) == 0)
    ds_sheet_add(sheet, DS_ROW_WARNING, NULL, _("No texture is bound to this unit."));
  else if (!ds_value_get_boolean(entry, "complete", TRUE))
    ds_sheet_add_printf(sheet, DS_ROW_WARNING, NULL, _("The texture is incomplete. %s"),
                        reason != NULL ? reason : "");
  row->changed |= ds_sheet_take_all(sheet, entry, "target");
  ds_sheet_take_all(sheet, entry, "unit uniform stages complete incomplete_reason");
  ds_sheet_add_value(sheet, _("Sampler"), entry, "sampler");
  add_sampling(sheet, ds_sheet_take(sheet, entry, "parameters"), target);
  ds_page_add_environment(sheet, ds_sheet_take(sheet, entry, "environment"));
}

static void
add_block(DsSheet *sheet, DsValue *entry)
{
  if (ds_value_lookup(entry, "block") != NULL)
    ds_page_add_binding(sheet, ds_value_get_string(entry, "block"), entry);
  ds_sheet_take_all(sheet, entry, "block members program stages");
}

static void
add_storage(DsSheet *sheet, DsValue *entry)
{
  const char *name = ds_value_get_string(entry, "name");

  ds_page_add_binding(sheet, name != NULL && *name != '\0' ? name : _("Atomic counters"), entry);
  ds_sheet_take_all(sheet, entry, "name kind stages");
}

static void
add_image(DsSheet *sheet, DsValue *entry)
{
  static const DsSheetField fields[] = {
      {"access", N_("Access"), NULL},    {"format", N_("Format"), NULL},
      {"level", N_("Level"), "0"},       {"layer", N_("Layer"), "0"},
      {"layered", N_("Layered"), "Off"}, {NULL},
  };
  g_autofree char *unit = ds_sheet_format_node(sheet, ds_value_lookup(entry, "unit"));

  ds_sheet_add_slot(sheet, unit, ds_value_get_string(entry, "uniform"), entry, "texture");
  ds_sheet_take_all(sheet, entry, "unit uniform stages");
  ds_sheet_add_fields(sheet, entry, fields);
}

static void
add_bindings(DsSheet *sheet, DsStage stage, guint stages)
{
  static const struct {
    const char *path, *title;
    void (*add)(DsSheet *sheet, DsValue *entry);
  } lists[] = {
      {"textures", N_("Textures"), add_texture},
      {"constants", N_("Uniform Blocks"), add_block},
      {"storage", N_("Storage Buffers"), add_storage},
      {"images", N_("Images"), add_image},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
    ds_sheet_add_section(sheet, _(lists[i].title));

    DsValue *list = ds_page_take_list(sheet, sheet->state, lists[i].path);

    for (guint j = 0; j < ds_value_get_n_children(list); j++) {
      DsValue *entry = ds_value_get_child(list, j);
      /* A texture whose stages the driver cannot tell is nearly always the fragment stage's. */
      gboolean elsewhere = lists[i].add == add_texture &&
                           ds_value_lookup(entry, "stages") == NULL && stage != DS_STAGE_FRAGMENT &&
                           stage != DS_STAGE_COMPUTE;

      if (is_used_by(entry, stages)) {
        sheet->unused = elsewhere;
        lists[i].add(sheet, entry);
        ds_sheet_add_rest(sheet, entry);
      }
    }
  }
}

void
ds_page_add_shader_stage(DsSheet *sheet, DsStage stage, DsValue *group)
{
  static const DsSheetField tessellation_fields[] = {
      {"patch_vertices", N_("Vertices in"), NULL},
      {"output_vertices", N_("Vertices out"), NULL},
      {"mode", N_("Domain"), NULL},
      {"spacing", N_("Spacing"), NULL},
      {"vertex_order", N_("Winding"), NULL},
      {"point_mode", N_("Point mode"), "Off"},
      {NULL},
  };
  static const DsSheetField geometry_fields[] = {
      {"input_type", N_("Input"), NULL},
      {"output_type", N_("Output"), NULL},
      {"vertices_out", N_("Most vertices out"), NULL},
      {NULL},
  };
  static const DsSheetField compute_fields[] = {
      {"groups", N_("Work groups"), NULL},
      {"local_size", N_("Local size"), NULL},
      {NULL},
  };

  guint stages = 1U << stage;

  if (stage == DS_STAGE_TESS_EVALUATION)
    stages |= 1U << DS_STAGE_TESS_CONTROL;
  add_program(sheet, stage, stages);

  if (stage == DS_STAGE_TESS_EVALUATION) {
    ds_sheet_add_section(sheet, _("Patches"));
    ds_sheet_add_fields(sheet, group, tessellation_fields);
  } else if (stage == DS_STAGE_GEOMETRY) {
    ds_sheet_add_section(sheet, _("Primitives"));
    ds_sheet_add_fields(sheet, group, geometry_fields);
  } else if (stage == DS_STAGE_COMPUTE) {
    ds_sheet_add_section(sheet, sheet->event->call);
    ds_sheet_add_fields(sheet, group, compute_fields);
  }
  add_bindings(sheet, stage, stages);
  if (stage == DS_STAGE_VERTEX)
    ds_page_add_vertex_state(sheet, group);
  else if (stage == DS_STAGE_FRAGMENT)
    ds_page_add_fragment_state(sheet, group);
}
