/* drawscope-cli why */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-verdict.h"

static void
add_verdict(JsonBuilder *json, const DsVerdict *verdict)
{
  ds_json_begin_object(json, NULL);
  ds_json_int(json, "event", verdict->event);
  ds_json_string(json, "visibility", ds_visibility_to_string(verdict->visibility));
  ds_json_string(json, "summary", verdict->summary);
  ds_json_begin_array(json, "causes");
  for (guint i = 0; i < verdict->causes->len; i++) {
    const DsCause *cause = &g_array_index(verdict->causes, DsCause, i);
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "id", cause->id);
    ds_json_boolean(json, "certain", cause->certain);
    ds_json_string(json, "stage", ds_stage_get_id(cause->stage));
    ds_json_string(json, "message", cause->detail);
    if (cause->event)
      ds_json_int(json, "event", cause->event);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  ds_json_begin_array(json, "evidence");
  for (guint i = 0; i < verdict->evidence->len; i++)
    ds_json_string(json, NULL, verdict->evidence->pdata[i]);
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void
print_verdict(const DsVerdict *verdict)
{
  ds_cli_print("%s", verdict->summary);
  for (guint i = 0; i < verdict->causes->len; i++) {
    const DsCause *cause = &g_array_index(verdict->causes, DsCause, i);
    ds_cli_print("\n%s (%s, %s)\n  %s", cause->title, cause->id,
                 cause->certain ? _("certain") : _("possible"), cause->detail);
  }
  ds_cli_print("\n%s", _("Evidence"));
  for (guint i = 0; i < verdict->evidence->len; i++)
    ds_cli_print("  %s", (const char *)verdict->evidence->pdata[i]);
}

static void
add_row(DsTable *table, const DsEvent *event, const DsVerdict *verdict)
{
  g_autoptr(GString) causes = g_string_new(NULL);
  g_autofree char *groups = ds_event_get_group_path(event);

  for (guint i = 0; i < verdict->causes->len; i++) {
    const DsCause *cause = &g_array_index(verdict->causes, DsCause, i);
    g_string_append_printf(causes, "%s%s%s", i ? ", " : "", cause->id, cause->certain ? "" : "?");
    if (cause->event)
      g_string_append_printf(causes, " (%u)", cause->event);
  }
  ds_table_add_count(table, verdict->event);
  ds_table_add(table, "%s", ds_visibility_to_string(verdict->visibility));
  ds_table_add(table, "%s", causes->str);
  ds_table_add(table, "%s", *groups ? groups : event->pass->name);
}

static DsExit
explain_all(DsCli *cli, DsCapture *capture, GError **error)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table =
      ds_table_new(_(">Event"), _("Visibility"), _("Causes"), _("Where"), NULL);

  ds_json_begin_array(json, NULL);
  for (guint draw = 0; (draw = ds_capture_find_draw(capture, draw, 1));) {
    g_autoptr(DsVerdict) verdict = ds_verdict_new(capture, draw, NULL, error);
    if (!verdict)
      return DS_EXIT_ERROR;
    if (cli->json)
      add_verdict(json, verdict);
    else
      add_row(table, ds_capture_get_event(capture, draw), verdict);
  }
  return ds_cli_print_list(cli, json, table);
}

DsExit
ds_cli_why(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_OPTIONAL_EVENT, NULL, error))
    return DS_EXIT_ERROR;
  if (!reading.event)
    return explain_all(cli, reading.capture, error);

  g_autoptr(DsVerdict) verdict =
      ds_verdict_new(reading.capture, reading.event->number, NULL, error);
  if (!verdict)
    return DS_EXIT_ERROR;
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    add_verdict(json, verdict);
    ds_json_print(json);
  } else {
    print_verdict(verdict);
  }
  return DS_EXIT_SUCCESS;
}
