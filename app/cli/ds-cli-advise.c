/* drawscope-cli advise */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-advice.h"

static void
add_numbers(JsonBuilder *json, const char *name, GArray *numbers)
{
  const gboolean wide = g_array_get_element_size(numbers) == sizeof(guint64);

  ds_json_begin_array(json, name);
  for (guint i = 0; i < numbers->len; i++)
    ds_json_int(json, NULL,
                wide ? (gint64)g_array_index(numbers, guint64, i)
                     : g_array_index(numbers, guint, i));
  json_builder_end_array(json);
}

static void
print_json(GPtrArray *list)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < list->len; i++) {
    const DsAdvice *advice = list->pdata[i];
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "id", advice->id);
    ds_json_string(json, "severity", ds_severity_to_string(advice->severity));
    ds_json_string(json, "title", advice->title);
    ds_json_string(json, "message", advice->message);
    ds_json_string(json, "remedy", advice->remedy);
    add_numbers(json, "events", advice->events);
    add_numbers(json, "calls", advice->calls);
    add_numbers(json, "resources", advice->resources);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

static void
print_list(GPtrArray *list)
{
  if (list->len == 0)
    ds_cli_print("%s", _("No advice: no error or notable waste was found in this frame"));
  for (guint i = 0; i < list->len; i++) {
    const DsAdvice *advice = list->pdata[i];
    g_autofree char *events = ds_cli_format_runs(advice->events);
    ds_cli_print("%s%u. %s (%s, %s)\n   %s\n   %s", i ? "\n" : "", i + 1, advice->title, advice->id,
                 ds_severity_to_string(advice->severity), advice->message, advice->remedy);
    if (*events)
      ds_cli_print(_("   Events: %s"), events);
  }
}

DsExit
ds_cli_advise(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_CAPTURE, NULL, error))
    return DS_EXIT_ERROR;
  g_autoptr(GPtrArray) list = ds_advice_list(reading.capture, NULL, error);
  if (!list)
    return DS_EXIT_ERROR;
  (cli->json ? print_json : print_list)(list);
  return DS_EXIT_SUCCESS;
}
