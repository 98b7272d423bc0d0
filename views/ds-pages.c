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

/* A link to where the bytes of a range are: a buffer, or client memory. It has no detail. */
static DsSheetRow *
add_range(DsSheet *sheet, const char *badge, const char *label, DsValue *range)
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
  DsSheetRow *row = add_range(sheet, binding, label, range);
  g_autofree char *size = g_format_size((guint64)MAX(ds_value_get_int(range, "size", 0), 0));
  g_autofree char *offset = ds_sheet_format_node(sheet, ds_value_lookup(range, "offset"));

  if (row->link.resource != 0 && ds_value_get_int(range, "size", 0) > 0)
    row->detail = g_strdup_printf(_("%s at offset %s"), size, offset);
  else if (row->link.resource != 0)
    row->detail = g_strdup(_("The whole buffer"));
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
    row = add_range(sheet, location, name, attribute);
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
    add_range(sheet, NULL, _("Index buffer"), indices);
  ds_sheet_take(sheet, indices, "size");
  ds_sheet_add_fields(sheet, indices, index_fields);
  ds_sheet_add_rest(sheet, indices);
  if (indirect != NULL)
    add_range(sheet, NULL, _("Indirect commands"), indirect);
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
    ds_page_add_rasterizer(sheet, group);
  else if (stage == DS_STAGE_RASTER_OPERATIONS)
    ds_page_add_raster_operations(sheet, group);
  else
    ds_page_add_shader_stage(sheet, stage, group);
  add_other_state(sheet, group);
  if (!used)
    ds_sheet_mark_unused(sheet, first);
}
