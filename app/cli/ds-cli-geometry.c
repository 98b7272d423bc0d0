/* drawscope-cli geometry */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-geometry.h"

typedef struct {
  DsGeometry *geometry;
  guint instance, first, end;
} Listing;

static void
add_vertex(JsonBuilder *json, const Listing *listing, guint row)
{
  const DsVertexRow vertex = ds_geometry_get_row(listing->geometry, row);
  double value[4];

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "row", row);
  ds_json_int(json, "draw", vertex.draw);
  ds_json_count(json, "index", vertex.index);
  ds_json_count(json, "vertex", vertex.vertex);
  ds_json_boolean(json, "restart", vertex.restart);
  ds_json_begin_array(json, "values");
  for (guint i = 0; i < ds_geometry_get_n_attributes(listing->geometry); i++) {
    if (ds_geometry_get_value(listing->geometry, i, row, listing->instance, value))
      ds_json_numbers(json, NULL, value,
                      ds_geometry_get_attribute(listing->geometry, i)->components);
    else
      ds_json_null(json, NULL);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void
print_json(const Listing *listing)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  DsGeometry *geometry = listing->geometry;

  ds_json_begin_object(json, NULL);
  ds_json_string(json, "topology", ds_geometry_get_topology(geometry));
  ds_json_int(json, "rows", ds_geometry_get_n_rows(geometry));
  ds_json_int(json, "draws", ds_geometry_get_n_draws(geometry));
  ds_json_int(json, "instances", ds_geometry_get_n_instances(geometry));
  ds_json_begin_array(json, "attributes");
  for (guint i = 0; i < ds_geometry_get_n_attributes(geometry); i++) {
    const DsAttribute *attribute = ds_geometry_get_attribute(geometry, i);
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "name", attribute->name);
    ds_json_count(json, "location", attribute->location);
    ds_json_boolean(json, "enabled", attribute->enabled);
    ds_json_int(json, "components", attribute->components);
    ds_json_int(json, "divisor", attribute->divisor);
    if (attribute->missing)
      ds_json_string(json, "missing", attribute->missing);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  ds_json_begin_array(json, "vertices");
  for (guint row = listing->first; row < listing->end; row++)
    add_vertex(json, listing, row);
  json_builder_end_array(json);
  ds_json_print(json_builder_end_object(json));
}

static void
add_row(DsTable *table, const Listing *listing, guint row)
{
  const DsVertexRow vertex = ds_geometry_get_row(listing->geometry, row);
  g_autoptr(GString) text = g_string_new(NULL);
  double value[4];

  ds_table_add_count(table, row);
  ds_table_add_count(table, vertex.index);
  if (vertex.restart)
    ds_table_add(table, "%s", _("restart"));
  else
    ds_table_add_count(table, vertex.vertex);
  for (guint i = 0; i < ds_geometry_get_n_attributes(listing->geometry); i++) {
    const DsAttribute *attribute = ds_geometry_get_attribute(listing->geometry, i);
    const gboolean known =
        ds_geometry_get_value(listing->geometry, i, row, listing->instance, value);
    g_string_assign(text, known ? "" : "-");
    for (guint c = 0; known && c < attribute->components; c++)
      ds_number_append(g_string_append(text, c ? ", " : ""), value[c], attribute->scalar);
    ds_table_add(table, "%s", text->str);
  }
}

static void
print_table(const Listing *listing)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Row"), _(">Index"), _(">Vertex"), NULL);
  DsGeometry *geometry = listing->geometry;

  ds_cli_print(_("%s; rows: %u; instances: %u"), ds_geometry_get_topology(geometry),
               ds_geometry_get_n_rows(geometry), ds_geometry_get_n_instances(geometry));
  for (guint i = 0; i < ds_geometry_get_n_attributes(geometry); i++) {
    const DsAttribute *attribute = ds_geometry_get_attribute(geometry, i);
    ds_table_add_column(table, attribute->name);
    if (attribute->missing)
      ds_cli_print(_("%s is missing: %s"), attribute->name, attribute->missing);
  }
  for (guint row = listing->first; row < listing->end; row++)
    add_row(table, listing, row);
  ds_table_print(table);
}

DsExit
ds_cli_geometry(DsCli *cli, GError **error)
{
  g_autofree char *instance_text = NULL, *rows = NULL;
  const GOptionEntry entries[] = {
      {"instance", 0, 0, G_OPTION_ARG_STRING, &instance_text, N_("The instance, from 0"), "N"},
      DS_ROWS_OPTION(&rows),
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};
  guint64 instance = 0;

  if (!ds_reading_open(&reading, cli, DS_READ_EVENT, entries, error))
    return DS_EXIT_ERROR;
  g_autoptr(DsGeometry) geometry = ds_geometry_read(reading.capture, reading.event->number, error);
  Listing listing = {.geometry = geometry};
  if (!geometry ||
      !ds_cli_parse_number("--instance", instance_text, 0,
                           MAX(ds_geometry_get_n_instances(geometry), 1) - 1, &instance, error) ||
      !ds_cli_parse_rows(rows, ds_geometry_get_n_rows(geometry), &listing.first, &listing.end,
                         error))
    return DS_EXIT_ERROR;

  listing.instance = (guint)instance;
  (cli->json ? print_json : print_table)(&listing);
  return DS_EXIT_SUCCESS;
}
