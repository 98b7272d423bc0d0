/* drawscope-cli constant */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-constants.h"

static void
add_members(JsonBuilder *json, const DsConstant *constant)
{
  static const char *const flags[] = {"nan", "infinite", "never_set", "changed", "color"};

  ds_json_string(json, "name", constant->path);
  ds_json_string(json, "type", constant->type);
  if (constant->block)
    ds_json_string(json, "block", constant->block);
  if (constant->offset >= 0)
    ds_json_int(json, "offset", constant->offset);
  if (constant->resource)
    ds_json_int(json, "resource", (gint64)constant->resource);
  if (constant->missing)
    ds_json_string(json, "missing", constant->missing);
  if (constant->values)
    ds_json_numbers(json, "value", constant->values, constant->columns * constant->rows);

  ds_json_begin_array(json, "flags");
  for (guint i = 0; i < G_N_ELEMENTS(flags); i++)
    if (constant->flags & 1U << i)
      ds_json_string(json, NULL, flags[i]);
  json_builder_end_array(json);

  if (constant->kind >= DS_CONSTANT_VALUE)
    return;
  ds_json_begin_array(json, "members");
  for (guint i = 0; i < constant->children->len; i++) {
    ds_json_begin_object(json, NULL);
    add_members(json, constant->children->pdata[i]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static DsExit
show_event(DsCli *cli, const DsReading *reading, const char *name, GError **error)
{
  g_autoptr(DsConstant) root = ds_constants_read(reading->capture, reading->event->number, error);
  if (!root)
    return DS_EXIT_ERROR;
  if (root->missing && root->children->len == 0)
    return ds_cli_fail(error, _("Event %u has no recorded uniforms: %s"), reading->event->number,
                       root->missing);

  const DsConstant *constant = name ? ds_constant_lookup(root, name) : root;
  if (!constant)
    return ds_cli_fail(error, _("Event %u has no uniform “%s”"), reading->event->number, name);
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    add_members(json, constant);
    ds_json_print(json_builder_end_object(json));
  } else {
    g_autofree char *text = ds_constant_to_text(constant);
    ds_cli_print("%s", *text ? g_strchomp(text) : _("This event has no uniforms"));
  }
  return DS_EXIT_SUCCESS;
}

static DsExit
show_frame(DsCli *cli, DsCapture *capture, const char *name, GError **error)
{
  g_autoptr(GArray) uses = ds_constant_across_frame(capture, name, NULL, error);
  g_autoptr(DsTable) table =
      ds_table_new(_(">Event"), _("Program"), _("Changed"), _("Value"), NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!uses)
    return DS_EXIT_ERROR;
  if (uses->len == 0)
    return ds_cli_fail(error, _("No event has a uniform “%s”"), name);

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < uses->len; i++) {
    const DsConstantUse *use = &g_array_index(uses, DsConstantUse, i);
    if (cli->json) {
      ds_json_begin_object(json, NULL);
      ds_json_int(json, "event", use->event);
      ds_json_boolean(json, "changed", use->changed);
      add_members(json, use->constant);
      json_builder_end_object(json);
    } else {
      g_autofree char *value = ds_constant_format_value(use->constant);
      ds_table_add_count(table, use->event);
      ds_table_add(table, "%s",
                   ds_capture_get_resource_title(
                       capture, ds_capture_get_event(capture, use->event)->program));
      ds_table_add(table, "%s", use->changed ? _("yes") : "");
      ds_table_add(table, "%s", value);
    }
  }
  return ds_cli_print_list(cli, json, table);
}

DsExit
ds_cli_constant(DsCli *cli, GError **error)
{
  g_autofree char *name = NULL;
  const GOptionEntry entries[] = {
      {"name", 0, 0, G_OPTION_ARG_STRING, &name, N_("One uniform, such as “lights[2].color”"),
       N_("NAME")},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_OPTIONAL_EVENT, entries, error))
    return DS_EXIT_ERROR;
  if (!reading.event && !name)
    return ds_cli_fail(error, _("--event or --name is needed, or both"));
  return reading.event ? show_event(cli, &reading, name, error)
                       : show_frame(cli, reading.capture, name, error);
}
