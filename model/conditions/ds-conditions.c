#include "config.h"

#include "model/conditions/ds-conditions.h"

#include <glib/gi18n-lib.h>

struct _DsConditionHistory {
  GPtrArray *reports; /* DsReport: all those topics, oldest first */
};

static int
compare_ids(gconstpointer a, gconstpointer b)
{
  gint64 first = (*(DsReport *const *)a)->id, second = (*(DsReport *const *)b)->id;
  return (first > second) - (first < second);
}

DsConditionHistory *
ds_condition_history_read(DsSession *session, GError **error)
{
  static const char *const topics[] = {DS_TOPIC_EXPERIMENTS, DS_TOPIC_TIME, "trials", "diagnosis"};
  g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)ds_report_free);

  for (guint i = 0; i < G_N_ELEMENTS(topics); i++) {
    GPtrArray *some = ds_session_read_reports(session, 0, topics[i], 0, error);
    if (some == NULL)
      return NULL;
    g_ptr_array_extend_and_steal(reports, some);
  }
  g_ptr_array_sort(reports, compare_ids);

  DsConditionHistory *self = g_new(DsConditionHistory, 1);
  self->reports = g_steal_pointer(&reports);
  return self;
}

void
ds_condition_history_free(DsConditionHistory *self)
{
  g_ptr_array_unref(self->reports);
  g_free(self);
}

static gboolean
is_of_clock(const DsReport *report)
{
  return ds_value_has_string(report->record, "topic", DS_TOPIC_TIME);
}

static void
apply(DsConditions *conditions, const DsReport *report)
{
  if (ds_value_has_string(report->record, "topic", "trials"))
    conditions->diagnosing |= ds_value_get_int(report->record, "round", 0) == 0;
  else if (ds_value_has_string(report->record, "topic", "diagnosis"))
    conditions->diagnosing = FALSE;
  else
    *(is_of_clock(report) ? &conditions->clock : &conditions->experiments) = report->record;
  conditions->frame = MAX(report->frame, MAX(conditions->frame, 1));
  conditions->time = report->time;
}

/* Legends, notes and findings are reported too, and change nothing for the program. */
static gboolean
are_alike(const DsConditions *a, const DsConditions *b)
{
  g_autofree char *first = ds_conditions_summarize(a);
  g_autofree char *second = ds_conditions_summarize(b);
  return g_strcmp0(first, second) == 0;
}

GArray *
ds_condition_history_list_changes(const DsConditionHistory *self, guint run)
{
  static const DsConditions untouched;
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(DsConditions));
  DsConditions now = {0};

  for (guint i = 0; i < self->reports->len; i++) {
    const DsReport *report = self->reports->pdata[i];
    if (report->run != run || report->capture != 0)
      continue;
    apply(&now, report);

    const DsConditions *all = (const DsConditions *)changes->data;
    if (changes->len > 0 && all[changes->len - 1].frame == now.frame)
      g_array_set_size(changes, changes->len - 1);
    if (!are_alike(changes->len > 0 ? &all[changes->len - 1] : &untouched, &now))
      g_array_append_val(changes, now);
  }
  return changes;
}

DsConditions
ds_condition_history_get_latest(const DsConditionHistory *self, guint run)
{
  DsConditions conditions = {0};

  if (run == 0 && self->reports->len > 0)
    run = ((const DsReport *)self->reports->pdata[self->reports->len - 1])->run;
  for (guint i = 0; i < self->reports->len; i++) {
    const DsReport *report = self->reports->pdata[i];
    if (report->run == run && report->capture == 0)
      apply(&conditions, report);
  }
  return conditions;
}

/* A capture carries its own experiments, while the clock is reported only as it changes. */
DsConditions
ds_condition_history_get_for_capture(const DsConditionHistory *self, const DsCaptureInfo *capture)
{
  DsConditions conditions = {0};

  for (guint i = 0; i < self->reports->len; i++) {
    const DsReport *report = self->reports->pdata[i];
    if (is_of_clock(report) ? report->run == capture->run && report->frame <= capture->frame
                            : report->capture == capture->number)
      apply(&conditions, report);
  }
  conditions.frame = capture->frame;
  conditions.time = capture->time;
  return conditions;
}

char *
ds_conditions_summarize(const DsConditions *conditions)
{
  DsTimeState time = ds_time_state_parse(conditions->clock);
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  char *clock = ds_time_state_summarize(&time);

  if (conditions->diagnosing)
    g_ptr_array_add(parts, g_strdup(_("Diagnosing")));
  for (guint i = 0; !conditions->diagnosing && i < ds_experiments_count(conditions->experiments);
       i++) {
    DsValue *entry = ds_experiments_get(conditions->experiments, i);
    g_ptr_array_add(parts, ds_experiment_describe(ds_value_get_string(entry, "id"),
                                                  ds_value_get_string(entry, "argument")));
  }
  if (clock != NULL)
    g_ptr_array_add(parts, clock);
  return parts->len > 0 ? g_strjoinv(" · ", (char **)parts->pdata) : NULL;
}

static void
add_legend(DsValue *legend, JsonBuilder *json)
{
  ds_json_begin_array(json, "legend");
  for (guint i = 0; i < ds_value_get_n_children(legend); i++) {
    DsValue *entry = ds_value_get_child(legend, i);
    g_autofree char *color =
        g_strdup_printf("#%06x", (guint)(ds_value_get_int(entry, "color", 0) & 0xffffff));

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "label", ds_value_get_string(entry, "label"));
    ds_json_string(json, "color", color);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void
ds_conditions_add_json(const DsConditions *conditions, JsonBuilder *json)
{
  DsTimeState time = ds_time_state_parse(conditions->clock);

  ds_json_begin_array(json, "experiments");
  for (guint i = 0; i < ds_experiments_count(conditions->experiments); i++) {
    DsValue *entry = ds_experiments_get(conditions->experiments, i);

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "name", ds_value_get_string(entry, "id"));
    ds_json_string(json, "value", ds_value_get_string(entry, "argument"));
    ds_json_string(json, "source", ds_value_get_string(entry, "source"));
    ds_json_string(json, "note", ds_value_get_string(entry, "note"));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  add_legend(ds_value_lookup(conditions->experiments, "legend"), json);

  ds_json_begin_object(json, "clock");
  ds_json_double(json, "speed", time.speed);
  ds_json_boolean(json, "paused", time.paused);
  if (time.fixed_step > 0)
    ds_json_double(json, "fixed_step_ms", time.fixed_step);
  else
    ds_json_null(json, "fixed_step_ms");
  json_builder_end_object(json);
}
