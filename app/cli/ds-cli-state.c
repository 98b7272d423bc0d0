/* drawscope-cli state */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-pipeline.h"

static void
add_uniforms(JsonBuilder *json, DsValue *sets)
{
  ds_json_begin_array(json, "uniforms");
  for (guint i = 0; i < ds_value_get_n_children(sets); i++) {
    DsValue *set = ds_value_get_child(sets, i), *members = ds_value_lookup(set, "members");
    for (guint j = 0; j < ds_value_get_n_children(members); j++) {
      DsValue *member = ds_value_get_child(members, j), *value = ds_value_lookup(member, "value");
      ds_json_begin_object(json, NULL);
      ds_json_members(json, member);
      ds_json_begin_array(json, "value");
      for (guint k = 0; k < ds_value_get_n_numbers(value); k++)
        ds_json_double(json, NULL, ds_value_get_number(value, k));
      json_builder_end_array(json);
      if (ds_value_get_missing(value, NULL))
        ds_json_string(json, "missing", ds_value_get_missing(value, NULL));
      if (ds_value_get_string(set, "block"))
        ds_json_string(json, "block", ds_value_get_string(set, "block"));
      json_builder_end_object(json);
    }
  }
  json_builder_end_array(json);
}

static void
print_json(const DsEvent *event, DsValue *state)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  const guint stages = ds_pipeline_get_stages(event, state);

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "event", event->number);
  ds_json_begin_array(json, "stages");
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    if (stages & 1U << stage)
      ds_json_string(json, NULL, ds_stage_get_id(stage));
  json_builder_end_array(json);
  ds_json_members(json, state);
  if (!ds_value_lookup(state, "shaders"))
    ds_json_numbers(json, "shaders", NULL, 0);
  add_uniforms(json, ds_value_lookup(state, "constants"));
  ds_json_print(json_builder_end_object(json));
}

static char *
describe(DsCapture *capture, DsValue *value)
{
  if (!value)
    return g_strdup("-");
  if (ds_value_get_kind(value) != DS_NODE_RESOURCE)
    return ds_value_to_string(value);
  gint64 serial = ds_value_get_int(value, NULL, 0);
  return g_strdup_printf("%s (#%" G_GINT64_FORMAT ")",
                         ds_capture_get_resource_title(capture, (guint64)serial), serial);
}

/* The members of a set of uniforms are listed one to a line. */
static gboolean
print_uniform(DsValue *node, int indent)
{
  const char *type = ds_value_get_string(node, "type"), *name = ds_value_get_string(node, "name");
  if (!type || !name || !ds_value_lookup(node, "base"))
    return FALSE;

  g_autofree char *value = ds_value_to_string(ds_value_lookup(node, "value"));
  ds_cli_print("%*s%s %s = %s%s", indent, "", type, name, value,
               ds_value_get_boolean(node, "never_set", FALSE) ? _(" (never set)") : "");
  return TRUE;
}

static void
print_tree(DsCapture *capture, DsValue *node, int indent)
{
  for (guint i = 0; i < ds_value_get_n_children(node); i++) {
    DsValue *child = ds_value_get_child(node, i);
    const char *name = ds_value_get_name(child), *text = ds_value_get_string(child, NULL);
    g_autofree char *label = *name ? ds_cli_escape(name, FALSE) : g_strdup_printf("[%u]", i);

    if (text && strchr(text, '\n')) {
      g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
      ds_cli_print("%*s%s:", indent, "", label);
      for (char **line = lines; *line && (**line || line[1]); line++)
        ds_cli_print("%*s  | %s", indent, "", g_strchomp(*line));
    } else if (!ds_value_get_n_children(ds_value_get_child(child, 0)) &&
               ds_value_get_kind(child) != DS_NODE_GROUP) {
      g_autofree char *value = describe(capture, child);
      ds_cli_print("%*s%s: %s", indent, "", label, value);
    } else if (!print_uniform(child, indent)) {
      ds_cli_print("%*s%s:", indent, "", label);
      print_tree(capture, child, indent + 2);
    }
  }
}

static void
print_changes_json(DsStateDiff *diff)
{
  GArray *changes = ds_state_diff_get_changes(diff);
  guint previous = ds_state_diff_get_previous_event(diff);
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  ds_json_count(json, "previous", previous ? (gint64)previous : DS_UNKNOWN);
  ds_json_begin_array(json, "changes");
  for (guint i = 0; i < changes->len; i++) {
    const DsStateChange *change = &g_array_index(changes, DsStateChange, i);
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "path", change->path);
    ds_json_value(json, "before", change->before);
    ds_json_value(json, "after", change->after);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  ds_json_print(json_builder_end_object(json));
}

static void
add_short_cell(DsTable *table, DsCapture *capture, DsValue *value)
{
  const glong limit = 48;
  g_autofree char *text = describe(capture, value);
  g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), limit));
  ds_table_add(table, "%s%s", start, g_str_equal(start, text) ? "" : "…");
}

static void
print_changes(DsCapture *capture, DsStateDiff *diff)
{
  GArray *changes = ds_state_diff_get_changes(diff);
  guint previous = ds_state_diff_get_previous_event(diff);

  if (!previous) {
    ds_cli_print("%s", _("No earlier event of this kind has state to compare with"));
    return;
  }
  g_autofree char *heading = g_strdup_printf(_("At event %u"), previous);
  g_autoptr(DsTable) table = ds_table_new(_("State"), heading, _("Now"), NULL);
  for (guint i = 0; i < changes->len; i++) {
    const DsStateChange *change = &g_array_index(changes, DsStateChange, i);
    ds_table_add(table, "%s", change->path);
    add_short_cell(table, capture, change->before);
    add_short_cell(table, capture, change->after);
  }
  ds_table_print(table);
}

DsExit
ds_cli_state(DsCli *cli, GError **error)
{
  gboolean changes = FALSE;
  const GOptionEntry entries[] = {
      {"changes", 0, 0, G_OPTION_ARG_NONE, &changes,
       N_("Only what differs from the previous event of the same kind"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_EVENT, entries, error))
    return DS_EXIT_ERROR;
  g_autoptr(DsStateDiff) diff =
      ds_state_diff_new_for_event(reading.capture, reading.event->number, error);
  if (!diff)
    return DS_EXIT_ERROR;

  DsValue *state = ds_state_diff_get_state(diff);
  if (cli->json && changes)
    print_changes_json(diff);
  else if (cli->json)
    print_json(reading.event, state);
  else if (ds_value_get_missing(state, NULL))
    ds_cli_print("%s", ds_value_get_missing(state, NULL));
  else if (changes)
    print_changes(reading.capture, diff);
  else
    print_tree(reading.capture, state, 0);
  return DS_EXIT_SUCCESS;
}
