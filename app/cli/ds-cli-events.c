/* drawscope-cli events */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-event-query.h"
#include "model/profile/ds-profile.h"

static gboolean
print_json(DsCapture *capture, DsProfile *profile, GArray *numbers, GError **error)
{
  g_autoptr(GPtrArray) records = ds_session_read_events(ds_capture_get_session(capture),
                                                        ds_capture_get_number(capture), error);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!records)
    return FALSE;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < numbers->len; i++) {
    const DsEvent *event = ds_capture_get_event(capture, g_array_index(numbers, guint, i));
    ds_json_begin_object(json, NULL);
    if (event->number <= records->len)
      ds_json_members(json, records->pdata[event->number - 1]);
    /* These are always there, whatever the record lacks. */
    ds_json_int(json, "event", event->number);
    ds_json_string(json, "kind", event->kind_name);
    ds_json_string(json, "call", event->call);
    ds_json_count(json, "pixels_changed", event->pixels_changed);
    ds_json_int(json, "pass", event->pass->number);
    DsEstimate cost = ds_profile_get_event_cost(profile, event->number);
    if (profile)
      ds_cost_to_json(&cost, json);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
  return TRUE;
}

static void
print_table(DsCapture *capture, DsProfile *profile, GArray *numbers)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">Event"), _("Kind"), _("Call"), _(">Primitives"), _(">Pixels"), NULL);

  if (profile)
    ds_table_add_column(table, _(">Cost (ms)"));
  ds_table_add_column(table, _("Program"));
  ds_table_add_column(table, _("Pass"));
  ds_table_add_column(table, _("Group"));
  for (guint i = 0; i < numbers->len; i++) {
    const DsEvent *event = ds_capture_get_event(capture, g_array_index(numbers, guint, i));
    g_autofree char *call = ds_event_describe(event);
    g_autofree char *groups = ds_event_get_group_path(event);
    ds_table_add_count(table, event->number);
    ds_table_add(table, "%s", event->kind_name);
    ds_table_add(table, "%s%s%s", call, event->error ? " → " : "", event->error ?: "");
    ds_table_add_count(table, event->primitives);
    ds_table_add_count(table, event->pixels_changed);
    if (profile)
      ds_table_take(table, ds_format_cost(ds_profile_get_event_cost(profile, event->number).value));
    ds_table_add(table, "%s",
                 event->program ? ds_capture_get_resource_title(capture, event->program) : "-");
    ds_table_add(table, "%s", event->pass->name);
    ds_table_add(table, "%s", groups);
  }
  ds_table_print(table);
}

DsExit
ds_cli_events(DsCli *cli, GError **error)
{
  static const char *const sorts[] = {"event",   "call", "primitives", "pixels_changed",
                                      "program", "cost", NULL};
  g_autofree char *filter = NULL, *sort = NULL;
  gboolean descending = FALSE;
  const GOptionEntry entries[] = {
      {"filter", 0, 0, G_OPTION_ARG_STRING, &filter,
       N_("Terms such as “shadow”, “program:sky” or “depth_test=false”"), N_("TERMS")},
      {"sort", 0, 0, G_OPTION_ARG_STRING, &sort,
       N_("event, call, primitives, pixels_changed, program or cost"), N_("KEY")},
      {"descending", 0, 0, G_OPTION_ARG_NONE, &descending, N_("Put the greatest first"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_CAPTURE, entries, error) ||
      !ds_cli_parse_choice("--sort", sort, sorts, error))
    return DS_EXIT_ERROR;

  g_autoptr(GError) no_profile = NULL;
  g_autoptr(DsProfile) profile = ds_profile_load(reading.capture, &no_profile);
  if (!profile && g_strcmp0(sort, "cost") == 0)
    return ds_cli_fail(error, "%s", no_profile->message);
  if (!profile && !g_error_matches(no_profile, DS_ERROR, DS_ERROR_UNAVAILABLE))
    ds_cli_warn("%s", no_profile->message);

  g_autoptr(GArray) numbers = ds_event_query(
      reading.capture, filter, ds_cli_find_choice(sort, sorts), descending, NULL, error);
  if (!numbers)
    return DS_EXIT_ERROR;
  if (!cli->json)
    print_table(reading.capture, profile, numbers);
  else if (!print_json(reading.capture, profile, numbers, error))
    return DS_EXIT_ERROR;
  return DS_EXIT_SUCCESS;
}
