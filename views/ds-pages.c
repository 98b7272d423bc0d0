#include "config.h"

#include "views/ds-pages.h"

#include <glib/gi18n.h>

#define MAX_LISTED_DRAWS 16

DsValue *
ds_page_take_list(DsSheet *sheet, DsValue *group, const char *path)
{
  const char *missing = ds_value_get_missing(ds_value_lookup(group, path), NULL);
  DsValue *list = ds_sheet_take(sheet, group, path);

  if (list != NULL && missing != NULL)
    ds_sheet_add(sheet, DS_ROW_MISSING, _("Not recorded"), missing);
  return list;
}

DsSheetRow *
ds_page_add_range(DsSheet *sheet, const char *badge, const char *label, DsValue *range)
{
  DsSheetRow *row = ds_sheet_add_slot(sheet, badge, label, range, "buffer");
  DsValue *data = ds_value_lookup(range, "data");

  g_clear_pointer(&row->detail, g_free);
  if (row->link.resource == 0 && ds_value_get_kind(data) == DS_NODE_BLOB) {
    g_free(row->text);
    row->text = g_strdup(_("Client memory"));
    row->link.panel = "buffer";
  }
  if (ds_value_get_kind(data) == DS_NODE_MISSING)
    ds_sheet_add_value(sheet, _("Contents"), data, NULL);
  ds_sheet_take_all(sheet, range, "data data_offset data_after");
  return row;
}

DsSheetRow *
ds_page_add_binding(DsSheet *sheet, const char *label, DsValue *range)
{
  g_autofree char *binding = ds_sheet_format_node(sheet, ds_value_lookup(range, "binding"));
  DsSheetRow *row = ds_page_add_range(sheet, binding, label, range);
  g_autofree char *size = g_format_size((guint64)MAX(ds_value_get_int(range, "size", 0), 0));
  g_autofree char *offset = ds_sheet_format_node(sheet, ds_value_lookup(range, "offset"));

  if (row->link.resource != 0)
    row->detail = g_strdup_printf(_("%s at offset %s"), size, offset);
  row->changed |= ds_sheet_take_all(sheet, range, "binding offset size");
  return row;
}

static void
add_count(DsSheet *sheet, const char *label, gint64 count)
{
  if (count != DS_UNKNOWN)
    ds_sheet_add_printf(sheet, DS_ROW_VALUE, label, "%" G_GINT64_FORMAT, count);
}

static void
add_draws(DsSheet *sheet, DsValue *input)
{
  static const DsSheetField fields[] = {
      {"first", N_("First"), "0"},
      {"instances", N_("Instances"), "1"},
      {"base_vertex", N_("Base vertex"), "0"},
      {"base_instance", N_("Base instance"), "0"},
      {NULL},
  };
  DsValue *draws = ds_page_take_list(sheet, input, "draws");
  const char *counted = ds_value_lookup(input, "indices") != NULL ? _("Indices") : _("Vertices");
  guint n_draws = ds_value_get_n_children(draws);

  if (n_draws == 1) {
    ds_sheet_add_value(sheet, counted, ds_value_get_child(draws, 0), "count");
    ds_sheet_add_fields(sheet, ds_value_get_child(draws, 0), fields);
    ds_sheet_add_rest(sheet, ds_value_get_child(draws, 0));
    return;
  }
  add_count(sheet, counted, sheet->event->vertices);
  for (guint i = 0; i < MIN(n_draws, MAX_LISTED_DRAWS); i++) {
    DsValue *draw = ds_value_get_child(draws, i);
    g_autofree char *label = g_strdup_printf(_("Draw %u"), i);

    ds_sheet_add_printf(sheet, DS_ROW_VALUE, label, _("%u from %u, base %d, ×%u"),
                        (guint)ds_value_get_int(draw, "count", 0),
                        (guint)ds_value_get_int(draw, "first", 0),
                        (int)ds_value_get_int(draw, "base_vertex", 0),
                        (guint)ds_value_get_int(draw, "instances", 1));
  }
  if (n_draws > MAX_LISTED_DRAWS)
    ds_sheet_add_printf(sheet, DS_ROW_NOTE, NULL, _("…and %u more."), n_draws - MAX_LISTED_DRAWS);
}

static char *
describe_attribute(DsSheet *sheet, DsValue *attribute, gboolean in_buffer)
{
  g_autofree char *type = ds_sheet_format_node(sheet, ds_value_lookup(attribute, "type"));
  g_autofree char *offset = ds_sheet_format_node(sheet, ds_value_lookup(attribute, "offset"));
  int divisor = (int)ds_value_get_int(attribute, "divisor", 0);
  GString *text = g_string_new(NULL);

  g_string_printf(text, "%d × %s", (int)ds_value_get_int(attribute, "components", 0), type);
  if (ds_value_get_boolean(attribute, "normalized", FALSE))
    g_string_append(text, _(", normalized"));
  if (ds_value_get_boolean(attribute, "integer", FALSE))
    g_string_append(text, _(", integer"));
  if (ds_value_get_boolean(attribute, "bgra", FALSE))
    g_string_append(text, ", BGRA");
  if (in_buffer)
    g_string_append_printf(text, _(" · offset %s"), offset);
  g_string_append_printf(text, _(" · stride %d"), (int)ds_value_get_int(attribute, "stride", 0));
  if (divisor != 0)
    g_string_append_printf(text, _(" · divisor %d"), divisor);
  return g_string_free(text, FALSE);
}

static void
add_attribute(DsSheet *sheet, DsValue *attribute)
{
  g_autofree char *location = ds_sheet_format_node(sheet, ds_value_lookup(attribute, "location"));
  const char *name = ds_value_get_string(attribute, "name");
  DsSheetRow *row;

  if (ds_value_get_boolean(attribute, "enabled", TRUE)) {
    row = ds_page_add_range(sheet, location, name, attribute);
    row->detail = describe_attribute(sheet, attribute, row->link.resource != 0);
    /* The address of a client array says nothing about the draw. */
    row->changed |= ds_sheet_take_all(sheet, attribute, "offset") && row->link.resource != 0;
  } else {
    g_autofree char *value = ds_sheet_format_node(sheet, ds_value_lookup(attribute, "value"));

    row = ds_sheet_add(sheet, DS_ROW_SLOT, name, value);
    row->badge = g_steal_pointer(&location);
    row->detail = g_strdup(_("No array: the same for every vertex"));
  }
  row->changed |= ds_sheet_take_all(
      sheet, attribute,
      "name location enabled type components normalized integer bgra stride divisor value");
  ds_sheet_add_rest(sheet, attribute);
}

static void
add_vertex_input(DsSheet *sheet, DsValue *input)
{
  static const DsSheetField index_fields[] = {
      {"type", N_("Type"), NULL},
      {"offset", N_("Offset"), "0"},
      {"restart_index", N_("Restart index"), NULL},
      {NULL},
  };
  DsValue *indices = ds_sheet_take(sheet, input, "indices");
  DsValue *indirect = ds_sheet_take(sheet, input, "indirect");
  DsValue *attributes;

  ds_sheet_add_section(sheet, sheet->event->call);
  ds_sheet_add_value(sheet, _("Topology"), input, "topology");
  add_draws(sheet, input);
  add_count(sheet, _("Primitives"), sheet->event->primitives);
  ds_sheet_add_value(sheet, _("Vertex array"), input, "vertex_array");
  if (input != NULL)
    ds_sheet_add(sheet, DS_ROW_LINK, _("Geometry"), _("Table and preview"))->link.panel =
        "geometry";
  if (indices != NULL)
    ds_page_add_range(sheet, NULL, _("Index buffer"), indices);
  ds_sheet_take(sheet, indices, "size");
  ds_sheet_add_fields(sheet, indices, index_fields);
  ds_sheet_add_rest(sheet, indices);
  if (indirect != NULL)
    ds_page_add_range(sheet, NULL, _("Indirect commands"), indirect);
  ds_sheet_add_rest(sheet, indirect);

  ds_sheet_add_section(sheet, _("Attributes"));
  attributes = ds_page_take_list(sheet, input, "attributes");
  for (guint i = 0; i < ds_value_get_n_children(attributes); i++)
    add_attribute(sheet, ds_value_get_child(attributes, i));
  if (ds_value_get_kind(attributes) == DS_NODE_LIST && ds_value_get_n_children(attributes) == 0)
    ds_sheet_add(sheet, DS_ROW_NOTE, NULL, _("The vertex stage reads no attributes."));
}

static void
add_stream_output(DsSheet *sheet, DsValue *output)
{
  DsValue *list;

  ds_sheet_add_switched_section(sheet, _("Transform Feedback"), output, "active");
  ds_sheet_add_fields(sheet, output, (DsSheetField[]){{"paused", N_("Paused"), "Off"}, {NULL}});
  list = ds_page_take_list(sheet, output, "buffers");
  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    ds_page_add_binding(sheet, _("Buffer"), ds_value_get_child(list, i));
    ds_sheet_add_rest(sheet, ds_value_get_child(list, i));
  }

  ds_sheet_add_section(sheet, _("Varyings"));
  list = ds_page_take_list(sheet, output, "varyings");
  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    g_autofree char *label = g_strdup_printf("%u", i);

    ds_sheet_add_value(sheet, label, ds_value_get_child(list, i), NULL);
  }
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

static void
add_rasterizer(DsSheet *sheet, DsValue *rasterizer)
{
  static const DsSheetField primitive_fields[] = {
      {"front_face", N_("Front face"), NULL},
      {NULL},
  };
  static const DsSheetField bias_fields[] = {
      {"polygon_offset_fill", N_("Filled"), NULL},
      {NULL},
  };
  static const DsSheetField sample_fields[] = {
      {"multisample", N_("Multisample"), NULL},
      {NULL},
  };
  static const DsSheetField viewport_fields[] = {
      {"depth_range", N_("Depth range"), NULL},
      {NULL},
  };

  if (ds_value_get_boolean(rasterizer, "discard", FALSE))
    ds_sheet_add(sheet, DS_ROW_NOTE, NULL, _("Rasterizer discard is on: no fragment is made."));

  ds_sheet_add_section(sheet, _("Viewport"));
  add_regions(sheet, rasterizer);
  add_box(sheet, _("Viewport"), rasterizer, "viewport");
  ds_sheet_add_fields(sheet, rasterizer, viewport_fields);
  ds_page_add_scissor(sheet, rasterizer);

  ds_sheet_add_switched_section(sheet, _("Face Culling"), rasterizer, "cull_face");
  ds_sheet_add_value(sheet, _("Culled faces"), rasterizer, "cull_mode");
  ds_sheet_add_section(sheet, _("Primitives"));
  ds_sheet_add_fields(sheet, rasterizer, primitive_fields);
  ds_sheet_add_section(sheet, _("Depth Bias"));
  ds_sheet_add_fields(sheet, rasterizer, bias_fields);
  ds_sheet_add_section(sheet, _("Multisampling"));
  ds_sheet_add_fields(sheet, rasterizer, sample_fields);
}

static char *
format_blend_term(const char *operand, const char *factor)
{
  if (g_str_equal(factor, "ZERO"))
    return g_strdup("0");
  return g_str_equal(factor, "ONE") ? g_strdup(operand)
                                    : g_strdup_printf("%s × %s", operand, factor);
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
add_blending(DsSheet *sheet, DsValue *target, guint index, guint count)
{
  g_autofree char *attachment = ds_sheet_format_node(sheet, ds_value_lookup(target, "attachment"));
  g_autofree char *title = count > 1 ? g_strdup_printf(_("Blending %u: %s"), index, attachment)
                                     : g_strdup(_("Blending"));
  guint first = sheet->rows->len;

  ds_sheet_add_switched_section(sheet, title, target, "blend");
  ds_sheet_add_formula(sheet, _("RGB"), target, "src_rgb dst_rgb equation_rgb", format_blend);
  ds_sheet_add_formula(sheet, _("Alpha"), target, "src_alpha dst_alpha equation_alpha",
                       format_blend);
  ds_sheet_take(sheet, target, "attachment");
  sheet->unused = FALSE;
  ds_sheet_add_value(sheet, _("Write mask"), target, "color_mask");
  ds_sheet_add_rest(sheet, target);
  if (g_ascii_strcasecmp(attachment, "none") == 0)
    ds_sheet_mark_unused(sheet, first);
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

static void
add_raster_operations(DsSheet *sheet, DsValue *operations)
{
  static const DsSheetField output_fields[] = {
      {"dither", N_("Dither"), NULL},
      {NULL},
  };

  DsValue *targets;
  guint first;

  add_framebuffer(sheet);
  targets = ds_page_take_list(sheet, operations, "targets");
  for (guint i = 0; i < ds_value_get_n_children(targets); i++)
    add_blending(sheet, ds_value_get_child(targets, i), i, ds_value_get_n_children(targets));

  ds_sheet_add_switched_section(sheet, _("Depth Test"), operations, "depth_test");
  ds_sheet_add_value(sheet, _("Function"), operations, "depth_func");
  ds_sheet_add_value(sheet, _("Write"), operations, "depth_write");
  add_stencil(sheet, operations);

  ds_sheet_add_section(sheet, _("Colour Output"));
  ds_sheet_add_fields(sheet, operations, output_fields);
  first = sheet->rows->len;
  ds_sheet_add_section(sheet, _("Clear Values"));
  ds_sheet_add_fields(sheet, operations, ds_page_clear_fields);
  ds_sheet_mark_unused(sheet, first);
}

/* Indexed by stage; the two of tessellation share a group. */
static const char *const stage_groups[DS_N_STAGES] = {
    "vertex_input",  "vertex",     "tessellation", "tessellation",      "geometry",
    "stream_output", "rasterizer", "fragment",     "raster_operations", "compute",
};

static void
add_other_state(DsSheet *sheet, DsValue *group)
{
  ds_sheet_add_section(sheet, _("Other State"));
  ds_sheet_add_rest(sheet, group);

  /* A group at the top that no page knows belongs to no stage, so every page lists it. */
  ds_sheet_take_all(sheet, sheet->state,
                    "program shaders constants storage textures images framebuffer");
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    ds_sheet_take(sheet, sheet->state, stage_groups[stage]);
  ds_sheet_add_rest(sheet, sheet->state);
}

void
ds_page_write_stage(DsSheet *sheet, DsStage stage, gboolean used)
{
  DsValue *group = ds_value_lookup(sheet->state, stage_groups[stage]);
  guint first;

  if (sheet->event->error != NULL)
    ds_sheet_add_printf(sheet, DS_ROW_WARNING, NULL, _("The call raised %s."), sheet->event->error);
  if (!used)
    ds_sheet_add(sheet, DS_ROW_NOTE, NULL, _("This event does not use the stage."));
  first = sheet->rows->len;

  if (stage == DS_STAGE_VERTEX_INPUT)
    add_vertex_input(sheet, group);
  else if (stage == DS_STAGE_STREAM_OUTPUT)
    add_stream_output(sheet, group);
  else if (stage == DS_STAGE_RASTERIZER)
    add_rasterizer(sheet, group);
  else if (stage == DS_STAGE_RASTER_OPERATIONS)
    add_raster_operations(sheet, group);
  else
    ds_page_add_shader_stage(sheet, stage, group);
  add_other_state(sheet, group);
  if (!used)
    ds_sheet_mark_unused(sheet, first);
}
