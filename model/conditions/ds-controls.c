#include "model/conditions/ds-controls.h"

#include "model/ds-dashboard.h"
#include "model/ds-worker.h"

/* A program that has not done as asked by then, never will. */
#define ANSWER_SECONDS 10

typedef struct {
  gboolean pending;
  char *value; /* NULL for off */
} Wish;

typedef struct {
  DsConditionHistory *history;
  GPtrArray *runs, *captures;
} Reading;

struct _DsControls {
  GObject parent_instance;
  DsSelection *selection; /* which owns this */
  GSignalGroup *session_signals;
  DsWorker *reader;
  Reading *reading;
  DsConditions conditions;
  guint run; /* the live one that is shown */

  Wish wishes[DS_N_EXPERIMENTS];
  guint wish_source;
  DsTimeState time;
  gboolean follow_selection;
  guint last_event; /* as last sent */
};

G_DEFINE_FINAL_TYPE(DsControls, ds_controls, G_TYPE_OBJECT)

static guint changed_signal;

static DsTarget *
get_target(DsControls *self)
{
  return ds_dashboard_get_target(ds_dashboard_get(self->selection));
}

gboolean
ds_controls_is_live(DsControls *self)
{
  return get_target(self) != NULL;
}

/* Takes `command`. */
static gboolean
send_command(DsControls *self, GBytes *command)
{
  if (get_target(self) != NULL)
    ds_target_control(get_target(self), command);
  g_bytes_unref(command);
  return get_target(self) != NULL;
}

static void
reading_free(gpointer data)
{
  Reading *reading = data;

  g_clear_pointer(&reading->history, ds_condition_history_free);
  g_clear_pointer(&reading->runs, g_ptr_array_unref);
  g_clear_pointer(&reading->captures, g_ptr_array_unref);
  g_free(reading);
}

static gpointer
read_session(gpointer session, GCancellable *cancellable, GError **error)
{
  Reading *reading = g_new0(Reading, 1);

  reading->history = ds_condition_history_read(session, error);
  reading->runs = reading->history ? ds_session_list_runs(session, error) : NULL;
  reading->captures = reading->runs ? ds_session_list_captures(session, error) : NULL;
  if (reading->captures == NULL)
    g_clear_pointer(&reading, reading_free);
  return reading;
}

static const char *
get_reported(DsControls *self, DsExperiment experiment)
{
  DsValue *entry = ds_experiments_find(self->conditions.experiments, experiment);
  const char *value = ds_value_get_string(entry, "argument");

  return entry == NULL ? NULL : value != NULL ? value : "";
}

static void
forget_wish(Wish *wish)
{
  g_free(wish->value);
  *wish = (Wish){0};
}

static guint
find_live_run(const Reading *reading)
{
  for (guint i = reading != NULL ? reading->runs->len : 0; i-- > 0;)
    if (((const DsRunInfo *)reading->runs->pdata[i])->live)
      return ((const DsRunInfo *)reading->runs->pdata[i])->number;
  return 0;
}

static DsConditions
find_conditions(DsControls *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);

  if (self->reading == NULL || (ds_controls_is_live(self) && self->run == 0))
    return (DsConditions){0};
  for (guint i = 0; self->run == 0 && capture != NULL && i < self->reading->captures->len; i++) {
    const DsCaptureInfo *info = self->reading->captures->pdata[i];
    if (info->number == ds_capture_get_number(capture))
      return ds_condition_history_get_for_capture(self->reading->history, info);
  }
  return ds_condition_history_get_latest(self->reading->history, self->run);
}

static void
update(DsControls *self)
{
  guint run = ds_controls_is_live(self) ? find_live_run(self->reading) : 0;
  gboolean same_program = ds_controls_is_live(self) && (run == self->run || self->run == 0);
  DsTimeState asked = self->time;

  self->run = run;
  self->conditions = find_conditions(self);
  self->time = ds_time_state_parse(self->conditions.clock);

  /* Only this host changes these, so a report can only be as new, or older. */
  if (same_program) {
    self->time.speed = asked.speed;
    self->time.paused = asked.paused;
    self->time.suspend = asked.suspend;
  } else {
    self->follow_selection = FALSE;
    self->last_event = 0;
  }
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    if (!same_program || g_strcmp0(self->wishes[i].value, get_reported(self, i)) == 0)
      forget_wish(&self->wishes[i]);
  g_signal_emit(self, changed_signal, 0);
}

static void
on_read(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsControls *self = owner;

  g_clear_pointer(&self->reading, reading_free);
  self->reading = ds_worker_steal_result(self->reader);
  update(self);
}

static void
refresh(DsControls *self)
{
  DsSession *session = ds_selection_get_session(self->selection);

  if (session != NULL)
    ds_worker_submit(self->reader, g_object_ref(session));
}

static void
on_session_changed(DsControls *self)
{
  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  ds_worker_cancel(self->reader);
  g_clear_pointer(&self->reading, reading_free);
  self->time = ds_time_state_parse(NULL);
  update(self);
  refresh(self);
}

static void
on_dashboard_changed(DsControls *self, guint changes)
{
  if (changes & DS_DASHBOARD_TARGET)
    update(self);
}

static void
send_last_event(DsControls *self)
{
  guint event = self->follow_selection ? ds_selection_get_event(self->selection) : 0;

  if (event != self->last_event && send_command(self, ds_time_command_last_event(event)))
    self->last_event = event;
}

static void
on_event_changed(DsControls *self)
{
  send_last_event(self);
  g_signal_emit(self, changed_signal, 0);
}

const DsConditions *
ds_controls_get_conditions(DsControls *self)
{
  return &self->conditions;
}

const char *
ds_controls_get_experiment(DsControls *self, DsExperiment experiment)
{
  const Wish *wish = &self->wishes[experiment];
  return wish->pending ? wish->value : get_reported(self, experiment);
}

static gboolean
give_up_wishes(gpointer data)
{
  DsControls *self = data;

  self->wish_source = 0;
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    forget_wish(&self->wishes[i]);
  update(self);
  return G_SOURCE_REMOVE;
}

static void
wish_for(DsControls *self, DsExperiment experiment, const char *value)
{
  char *copy = g_strdup(value);

  forget_wish(&self->wishes[experiment]);
  self->wishes[experiment] = (Wish){TRUE, copy};
  g_clear_handle_id(&self->wish_source, g_source_remove);
  self->wish_source = g_timeout_add_seconds(ANSWER_SECONDS, give_up_wishes, self);
}

static gboolean
switch_on(DsControls *self, DsExperiment experiment, const char *value)
{
  DsExperimentChoice choice = {experiment, ""};

  g_strlcpy(choice.argument, value, sizeof choice.argument);
  return send_command(self, ds_experiment_command_on(&choice, 1));
}

void
ds_controls_set_experiment(DsControls *self, DsExperiment experiment, const char *value)
{
  if (g_strcmp0(value, ds_controls_get_experiment(self, experiment)) == 0 ||
      !(value != NULL ? switch_on(self, experiment, value)
                      : send_command(self, ds_experiment_command_off(experiment))))
    return;
  wish_for(self, experiment, value);
  for (DsExperiment i = 0; value != NULL && i < DS_N_EXPERIMENTS; i++)
    if (i != experiment && ds_experiment_table[i].recolors &&
        ds_experiment_table[experiment].recolors)
      wish_for(self, i, NULL);
  g_signal_emit(self, changed_signal, 0);
}

void
ds_controls_end_experiments(DsControls *self)
{
  if (!send_command(self, ds_experiment_command_all_off()))
    return;
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    if (!ds_experiment_table[i].launch_only)
      wish_for(self, i, NULL);
  g_signal_emit(self, changed_signal, 0);
}

/* The agent lists its versions only once an experiment has been on. */
void
ds_controls_toggle_flat_version(DsControls *self, guint index)
{
  DsValue *versions = ds_value_lookup(self->conditions.experiments, "versions");
  const char *version = ds_value_get_string(ds_value_get_child(versions, index - 1), NULL);
  const char *now = ds_controls_get_experiment(self, DS_EXPERIMENT_FLAT_SHADER);
  g_autofree char *ordinal = g_strdup_printf("@%u", index);

  if (now != NULL && (g_strcmp0(now, version) == 0 || g_str_equal(now, ordinal))) {
    ds_controls_set_experiment(self, DS_EXPERIMENT_FLAT_SHADER, NULL);
  } else if (version != NULL) {
    ds_controls_set_experiment(self, DS_EXPERIMENT_FLAT_SHADER, version);
  } else {
    forget_wish(&self->wishes[DS_EXPERIMENT_FLAT_SHADER]);
    switch_on(self, DS_EXPERIMENT_FLAT_SHADER, ordinal);
  }
}

char *
ds_controls_dup_selected_program(DsControls *self)
{
  const DsEvent *event = ds_selection_get_event_info(self->selection);

  if (event == NULL || event->kind != DS_EVENT_DRAW)
    return NULL;
  const DsResource *program =
      ds_capture_lookup_resource(ds_selection_get_capture(self->selection), event->program);
  return g_strdup_printf("%u", program != NULL ? (guint)program->name : 0);
}

const DsTimeState *
ds_controls_get_time(DsControls *self)
{
  return &self->time;
}

void
ds_controls_set_speed(DsControls *self, double speed)
{
  if (speed == self->time.speed || !send_command(self, ds_time_command_speed(speed)))
    return;
  self->time.speed = speed;
  g_signal_emit(self, changed_signal, 0);
}

void
ds_controls_set_paused(DsControls *self, gboolean paused)
{
  if (paused == self->time.paused || !send_command(self, ds_time_command_pause(paused)))
    return;
  self->time.paused = paused;
  self->time.standstill = DS_STANDSTILL_UNKNOWN;
  g_signal_emit(self, changed_signal, 0);
}

void
ds_controls_set_suspend(DsControls *self, gboolean suspend)
{
  if (!send_command(self, ds_time_command_suspend(suspend)))
    return;
  self->time.suspend = suspend;
  g_signal_emit(self, changed_signal, 0);
}

void
ds_controls_step(DsControls *self, double milliseconds)
{
  if (!send_command(self, ds_time_command_step(milliseconds)))
    return;
  self->time.paused = TRUE;
  g_signal_emit(self, changed_signal, 0);
}

gboolean
ds_controls_get_follow_selection(DsControls *self)
{
  return self->follow_selection;
}

void
ds_controls_set_follow_selection(DsControls *self, gboolean follow)
{
  self->follow_selection = follow && ds_controls_is_live(self);
  if (self->follow_selection)
    ds_controls_set_paused(self, TRUE);
  on_event_changed(self);
}

static void
ds_controls_dispose(GObject *object)
{
  DsControls *self = DS_CONTROLS(object);

  g_clear_handle_id(&self->wish_source, g_source_remove);
  g_clear_pointer(&self->reader, ds_worker_free);
  g_clear_pointer(&self->reading, reading_free);
  g_clear_object(&self->session_signals);
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    forget_wish(&self->wishes[i]);
  G_OBJECT_CLASS(ds_controls_parent_class)->dispose(object);
}

static void
ds_controls_class_init(DsControlsClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_controls_dispose;
  changed_signal = g_signal_new("changed", DS_TYPE_CONTROLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
ds_controls_init(DsControls *self)
{
  static const char *const signals[] = {"report-added", "run-changed", "run-ended",
                                        "capture-finished"};

  self->reader = ds_worker_new(read_session, on_read, self, g_object_unref, reading_free);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  for (guint i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_group_connect_swapped(self->session_signals, signals[i], G_CALLBACK(refresh), self);
}

DsControls *
ds_controls_get(DsSelection *selection)
{
  DsControls *self = g_object_get_data(G_OBJECT(selection), "controls");

  if (self == NULL) {
    self = g_object_new(DS_TYPE_CONTROLS, NULL);
    self->selection = selection;
    g_object_set_data_full(G_OBJECT(selection), "controls", self, g_object_unref);
    g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                     "swapped-signal::notify::capture", update, self,
                     "swapped-signal::notify::event", on_event_changed, self, NULL);
    g_signal_connect_object(ds_dashboard_get(selection), "changed",
                            G_CALLBACK(on_dashboard_changed), self, G_CONNECT_SWAPPED);
    on_session_changed(self);
  }
  return self;
}
