#include "config.h"

#include "model/edits/ds-edit-history.h"

#include <glib/gi18n-lib.h>

static const char *const outcomes[] = {"applied", "reverted", "refused"};
static const char *const roles[] = {NULL, "before", "after", "reverted"};

const char *
ds_edit_outcome_get_id(DsEditOutcome outcome)
{
  return outcomes[outcome];
}

const char *
ds_edit_role_get_id(DsEditRole role)
{
  return roles[role];
}

static void
free_answer(gpointer data)
{
  DsEditAnswer *answer = data;

  g_free(answer->reason);
  g_free(answer->log);
  g_clear_pointer(&answer->refused, ds_edit_free);
  g_ptr_array_unref(answer->active);
  g_free(answer);
}

static void
free_capture(gpointer data)
{
  g_ptr_array_unref(((DsEditedCapture *)data)->active);
  g_free(data);
}

static GPtrArray *
read_active(DsValue *record)
{
  DsValue *list = ds_value_lookup(record, "edits");
  GPtrArray *edits = ds_edit_array_new();

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    DsEdit *edit = ds_edit_new_from_value(ds_value_get_child(list, i));
    if (edit)
      g_ptr_array_add(edits, edit);
  }
  return edits;
}

static void
add_answer(DsEditHistory *self, const DsReport *report)
{
  const char *reason = ds_value_get_string(report->record, "reason");
  DsEditAnswer *answer = g_new(DsEditAnswer, 1);

  *answer =
      (DsEditAnswer){.run = report->run,
                     .request = (guint)ds_value_get_int(report->record, "request", 0),
                     .frame = report->frame,
                     .reason = g_strdup(reason && *reason ? _(reason) : ""),
                     .log = g_strdup(ds_value_get_string(report->record, "log")),
                     .refused = ds_edit_new_from_value(ds_value_lookup(report->record, "refused")),
                     .active = read_active(report->record)};
  while (answer->outcome < DS_OUTCOME_REFUSED &&
         !ds_value_has_string(report->record, "outcome", outcomes[answer->outcome]))
    answer->outcome++;
  g_ptr_array_add(self->answers, answer);
}

static void
add_capture(DsEditHistory *self, const DsReport *report)
{
  DsEditAnswer *answer = (DsEditAnswer *)ds_edit_history_find_answer(
      self, report->run, (guint)ds_value_get_int(report->record, "request", 0));
  DsEditedCapture *capture = g_new(DsEditedCapture, 1);

  *capture = (DsEditedCapture){report->capture, DS_EDIT_ROLE_REVERTED, read_active(report->record)};
  while (capture->role != DS_EDIT_ROLE_NONE &&
         !ds_value_has_string(report->record, "role", roles[capture->role]))
    capture->role--;
  if (answer && capture->role != DS_EDIT_ROLE_NONE)
    *(capture->role == DS_EDIT_ROLE_BEFORE ? &answer->before : &answer->after) = report->capture;
  g_ptr_array_add(self->captures, capture);
}

DsEditHistory *
ds_edit_history_read(DsSession *session, GError **error)
{
  g_autoptr(GPtrArray) reports = ds_session_read_reports(session, 0, DS_EDIT_TOPIC, 0, error);

  if (!reports)
    return NULL;
  DsEditHistory *self = g_new(DsEditHistory, 1);
  self->answers = g_ptr_array_new_with_free_func(free_answer);
  self->captures = g_ptr_array_new_with_free_func(free_capture);
  for (guint i = 0; i < reports->len; i++)
    if (ds_value_lookup(((DsReport *)reports->pdata[i])->record, "outcome"))
      add_answer(self, reports->pdata[i]);
  for (guint i = 0; i < reports->len; i++)
    if (((DsReport *)reports->pdata[i])->capture)
      add_capture(self, reports->pdata[i]);
  return self;
}

void
ds_edit_history_free(DsEditHistory *self)
{
  g_ptr_array_unref(self->answers);
  g_ptr_array_unref(self->captures);
  g_free(self);
}

const DsEditAnswer *
ds_edit_history_find_answer(const DsEditHistory *self, guint run, guint request)
{
  for (guint i = 0; self && i < self->answers->len; i++) {
    const DsEditAnswer *answer = self->answers->pdata[i];
    if (answer->run == run && answer->request == request)
      return answer;
  }
  return NULL;
}

const DsEditedCapture *
ds_edit_history_find_capture(const DsEditHistory *self, guint capture)
{
  for (guint i = 0; self && i < self->captures->len; i++)
    if (((DsEditedCapture *)self->captures->pdata[i])->capture == capture)
      return self->captures->pdata[i];
  return NULL;
}

char *
ds_edited_capture_describe(const DsEditedCapture *self)
{
  const char *const titles[] = {NULL, _("Before editing"), _("After editing"),
                                _("After reverting")};
  guint count = self->active->len;

  if (self->role != DS_EDIT_ROLE_NONE)
    return g_strdup(titles[self->role]);
  return g_strdup_printf(ngettext("%u edit", "%u edits", count), count);
}

gboolean
ds_event_has_edit(const DsEvent *event, guint id)
{
  for (guint i = 0; i < event->n_edits; i++)
    if (event->edits[i] == id)
      return TRUE;
  return FALSE;
}

guint
ds_capture_find_edited_event(DsCapture *capture, guint id, guint near)
{
  guint best = 0;

  for (guint event = 1; event <= ds_capture_get_n_events(capture); event++)
    if (ds_event_has_edit(ds_capture_get_event(capture, event), id) &&
        (!best || ABS((gint64)event - near) < ABS((gint64)best - near)))
      best = event;
  return best;
}
