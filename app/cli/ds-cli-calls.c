/* drawscope-cli calls */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-call-trace.h"

#define BATCH 4096

static gboolean
print_json(DsCapture *capture, DsCallTrace *trace, GArray *numbers, GError **error)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(GPtrArray) batch = g_ptr_array_new();
  guint first = 1;

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < numbers->len; i++) {
    const DsCall *call = ds_call_trace_get_call(trace, g_array_index(numbers, guint, i));
    if (call->number - first >= batch->len) {
      first = call->number;
      g_ptr_array_unref(batch);
      batch = ds_session_read_calls(ds_capture_get_session(capture), ds_capture_get_number(capture),
                                    first, BATCH, error);
      if (!batch)
        return FALSE;
    }
    DsValue *record = batch->len ? batch->pdata[call->number - first] : NULL;

    ds_json_begin_object(json, NULL);
    ds_json_int(json, "number", call->number);
    ds_json_count(json, "event", call->event ? (gint64)call->event : DS_UNKNOWN);
    ds_json_string(json, "call", call->name);
    ds_json_members(json, record);
    if (!ds_value_lookup(record, "arguments")) {
      ds_json_begin_object(json, "arguments");
      json_builder_end_object(json);
    }
    if (call->redundant)
      ds_json_int(json, "redundant", call->redundant);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
  return TRUE;
}

static void
print_table(DsCallTrace *trace, GArray *numbers)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Number"), _(">Event"), _("Flag"), _("Call"), NULL);

  for (guint i = 0; i < numbers->len; i++) {
    const DsCall *call = ds_call_trace_get_call(trace, g_array_index(numbers, guint, i));
    g_autofree char *arguments = ds_call_trace_format_arguments(trace, call->number);
    ds_table_add_count(table, call->number);
    ds_table_add_count(table, call->event ? (gint64)call->event : DS_UNKNOWN);
    ds_table_add(table, "%s", call->error ? call->error : call->redundant ? _("redundant") : "");
    ds_table_add(table, "%s%s", call->name, arguments);
  }
  ds_table_print(table);
}

DsExit
ds_cli_calls(DsCli *cli, GError **error)
{
  g_autofree char *text = NULL;
  gboolean errors = FALSE, redundant = FALSE;
  const GOptionEntry entries[] = {
      {"filter", 0, 0, G_OPTION_ARG_STRING, &text,
       N_("Only calls with this in their name or arguments"), N_("TEXT")},
      {"errors", 0, 0, G_OPTION_ARG_NONE, &errors, N_("Only calls that raised a GL error"), NULL},
      {"redundant", 0, 0, G_OPTION_ARG_NONE, &redundant,
       N_("Only calls that set state to the value that it had"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_OPTIONAL_EVENT, entries, error))
    return DS_EXIT_ERROR;
  g_autoptr(DsCallTrace) trace = ds_call_trace_read(reading.capture, NULL, error);
  if (!trace)
    return DS_EXIT_ERROR;

  DsCallFilter flags = (errors ? DS_CALLS_ERRORS : 0) | (redundant ? DS_CALLS_REDUNDANT : 0);
  g_autoptr(GArray) numbers =
      ds_call_trace_filter(trace, reading.event ? reading.event->number : 0, flags, text);
  if (cli->json)
    return print_json(reading.capture, trace, numbers, error) ? DS_EXIT_SUCCESS : DS_EXIT_ERROR;
  print_table(trace, numbers);
  return DS_EXIT_SUCCESS;
}
