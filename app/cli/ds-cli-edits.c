/* drawscope-cli edits */
#include "app/cli/ds-cli.h"

#include "model/edits/ds-edit-history.h"

/* `capture` may be NULL. */
static void
add_edit(JsonBuilder *json, const char *name, const DsEdit *edit, DsCapture *capture)
{
  g_autofree char *caveat = ds_edit_describe_caveat(edit);

  ds_json_begin_object(json, name);
  ds_json_int(json, "id", edit->id);
  ds_json_string(json, "kind", ds_edit_kind_names[edit->kind]);
  ds_json_int(json, "frame", (gint64)edit->frame);
  ds_json_int(json, "event", edit->event);
  ds_json_string(json, "scope", edit->whole_program ? "program" : "draw");
  ds_json_count(json, "program", edit->program ? (gint64)edit->program : DS_UNKNOWN);
  ds_json_string(json, "name", *edit->name ? edit->name : NULL);
  if (edit->kind == DS_EDIT_CONSTANT)
    ds_json_numbers(json, "value", edit->numbers, edit->n_numbers);
  else
    ds_json_string(json, "value", *edit->text ? edit->text : NULL);
  ds_json_string(json, "caveat", caveat);
  if (capture) {
    ds_json_begin_array(json, "events");
    for (guint event = 1; event <= ds_capture_get_n_events(capture); event++)
      if (ds_event_has_edit(ds_capture_get_event(capture, event), edit->id))
        ds_json_int(json, NULL, event);
    json_builder_end_array(json);
  }
  json_builder_end_object(json);
}

static void
add_answer(JsonBuilder *json, const DsEditAnswer *answer)
{
  ds_json_begin_object(json, NULL);
  ds_json_int(json, "run", answer->run);
  ds_json_int(json, "frame", (gint64)answer->frame);
  ds_json_string(json, "outcome", ds_edit_outcome_get_id(answer->outcome));
  ds_json_count(json, "before", answer->before ? (gint64)answer->before : DS_UNKNOWN);
  ds_json_count(json, "after", answer->after ? (gint64)answer->after : DS_UNKNOWN);
  ds_json_string(json, "reason", *answer->reason ? answer->reason : NULL);
  ds_json_string(json, "log", answer->log);
  if (answer->refused)
    add_edit(json, "refused", answer->refused, NULL);
  json_builder_end_object(json);
}

static gboolean
print_json(DsSession *session, const DsEditHistory *history, GError **error)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  ds_json_begin_array(json, "requests");
  for (guint i = 0; i < history->answers->len; i++)
    add_answer(json, history->answers->pdata[i]);
  json_builder_end_array(json);

  ds_json_begin_array(json, "captures");
  for (guint i = 0; i < history->captures->len; i++) {
    const DsEditedCapture *edited = history->captures->pdata[i];
    g_autoptr(DsCapture) capture = ds_capture_load(session, edited->capture, error);

    if (!capture)
      return FALSE;
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "capture", edited->capture);
    ds_json_string(json, "role", ds_edit_role_get_id(edited->role));
    ds_json_begin_array(json, "edits");
    for (guint k = 0; k < edited->active->len; k++)
      add_edit(json, NULL, edited->active->pdata[k], capture);
    json_builder_end_object(json_builder_end_array(json));
  }
  ds_json_print(json_builder_end_object(json_builder_end_array(json)));
  return TRUE;
}

static void
print_table(const DsEditHistory *history)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">Capture"), _("Taken"), _("Active edit"), _("Applies to"), NULL);

  for (guint i = 0; i < history->captures->len; i++) {
    const DsEditedCapture *edited = history->captures->pdata[i];
    g_autofree char *role = ds_edited_capture_describe(edited);

    for (guint k = 0; k < MAX(edited->active->len, 1); k++) {
      const DsEdit *edit = edited->active->len ? edited->active->pdata[k] : NULL;
      g_autofree char *what = edit ? ds_edit_describe(edit) : g_strdup(_("None"));
      g_autofree char *scope = edit ? ds_edit_describe_scope(edit, NULL) : g_strdup("");

      ds_table_add(table, "%u", edited->capture);
      ds_table_add(table, "%s", edited->role != DS_EDIT_ROLE_NONE ? role : _("While edited"));
      ds_table_add(table, "%s", what);
      ds_table_add(table, "%s", scope);
    }
  }
  if (history->captures->len > 0)
    ds_table_print(table);
  else
    ds_cli_print("%s", _("No capture has any edit"));
  for (guint i = 0; i < history->answers->len; i++) {
    const DsEditAnswer *answer = history->answers->pdata[i];
    if (answer->outcome == DS_OUTCOME_REFUSED)
      ds_cli_print(_("Refused at frame %llu: %s"), (unsigned long long)answer->frame,
                   answer->reason);
  }
}

DsExit
ds_cli_edits(DsCli *cli, GError **error)
{
  g_autoptr(DsDatabase) database = ds_cli_open(cli, NULL, error);
  g_autoptr(DsEditHistory) history =
      database ? ds_edit_history_read(DS_SESSION(database), error) : NULL;

  if (!history)
    return DS_EXIT_ERROR;
  if (cli->json)
    return print_json(DS_SESSION(database), history, error) ? DS_EXIT_SUCCESS : DS_EXIT_ERROR;
  print_table(history);
  return DS_EXIT_SUCCESS;
}
