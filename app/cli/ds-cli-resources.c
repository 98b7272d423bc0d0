/* drawscope-cli resources */
#include "app/cli/ds-cli-reading.h"

static void
add_resource(JsonBuilder *json, const DsResource *resource)
{
  ds_json_begin_object(json, NULL);
  ds_json_members(json, resource->record);
  ds_json_string(json, "title", resource->title);
  ds_json_begin_array(json, "uses");
  for (guint i = 0; i < resource->n_uses; i++) {
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "event", resource->uses[i].event);
    ds_json_string(json, "role", resource->uses[i].role);
    ds_json_boolean(json, "read", resource->uses[i].read);
    ds_json_boolean(json, "written", resource->uses[i].written);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void
add_row(DsTable *table, const DsResource *resource)
{
  guint reads = 0, writes = 0;

  for (guint i = 0; i < resource->n_uses; i++) {
    reads += resource->uses[i].read != FALSE;
    writes += resource->uses[i].written != FALSE;
  }
  ds_table_add(table, "%" G_GUINT64_FORMAT, resource->serial);
  ds_table_add(table, "%s", resource->kind_name);
  ds_table_add(table, "%s", resource->title);
  ds_table_add_count(table, resource->bytes);
  ds_table_add_count(table, reads);
  ds_table_add_count(table, writes);
  ds_table_add(table, "%s", resource->summary);
}

DsExit
ds_cli_resources(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table = ds_table_new(_(">Serial"), _("Kind"), _("Name"), _(">Bytes"),
                                          _(">Reads"), _(">Writes"), _("Description"), NULL);

  if (!ds_reading_open(&reading, cli, DS_READ_CAPTURE, NULL, error))
    return DS_EXIT_ERROR;

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < ds_capture_get_n_resources(reading.capture); i++) {
    if (cli->json)
      add_resource(json, ds_capture_get_resource(reading.capture, i));
    else
      add_row(table, ds_capture_get_resource(reading.capture, i));
  }
  return ds_cli_print_list(cli, json, table);
}
