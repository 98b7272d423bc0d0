#include "config.h"

#include "model/conditions/ds-time-control.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

#define MIN_STEP 0.001
#define MAX_STEP 3600000.0

DsTimeState
ds_time_state_parse(DsValue *record)
{
  static const char *const names[] = {"unknown", "still", "creeping", "moving", "unreadable"};
  DsTimeState state = {
      .speed = ds_value_get_double(record, "speed", 1),
      .fixed_step = ds_value_get_double(record, "fixed_step", 0),
      .paused = ds_value_get_boolean(record, "paused", FALSE),
      .suspend = ds_value_get_boolean(record, "suspend", FALSE),
      .last_event = (guint)ds_value_get_int(record, "last_event", 0),
      .event_missing = ds_value_get_boolean(record, "event_missing", FALSE),
      .steps = (guint)ds_value_get_int(record, "steps", 0),
      .step = ds_value_get_double(record, "step", 0),
      .creep = ds_value_get_double(record, "creep", 0),
      .reads_clock = ds_value_get_boolean(record, "reads_clock", TRUE),
  };

  if (!(state.speed > 0 && state.speed <= G_MAXINT))
    state.speed = 1;
  if (!(state.fixed_step > 0 && state.fixed_step <= MAX_STEP))
    state.fixed_step = 0;
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (ds_value_has_string(record, "standstill", names[i]))
      state.standstill = (DsStandstill)i;
  return state;
}

char *
ds_time_format_speed(double speed)
{
  /* Translators: how fast time passes, such as 0.25× */
  return g_strdup_printf(_("%.3g×"), speed);
}

char *
ds_time_state_summarize(const DsTimeState *state)
{
  g_autofree char *speed = ds_time_format_speed(state->speed);

  if (state->paused)
    return g_strdup(_("Paused"));
  if (state->fixed_step > 0)
    return g_strdup_printf(_("Fixed step of %g ms"), state->fixed_step * state->speed);
  return state->speed != 1 ? g_strdup_printf(_("%s speed"), speed) : NULL;
}

char *
ds_time_state_explain(const DsTimeState *state)
{
  if (!state->paused)
    return NULL;
  if (state->suspend)
    return g_strdup(_("The program is suspended. It draws a frame only for a step, a capture or "
                      "another change."));

  switch (state->standstill) {
  case DS_STANDSTILL_STILL:
    return g_strdup(
        _("The frame stands still: the program draws the same pixels again and again."));
  case DS_STANDSTILL_CREEPING:
    return g_strdup_printf(_("The frame does not stand still. The program draws nothing until "
                             "time has passed, so its clock creeps by %.2g ms a frame."),
                           state->creep);
  case DS_STANDSTILL_MOVING:
    return g_strdup(
        state->reads_clock
            ? _("The frame does not stand still. The clock has stopped, but the program "
                "also moves by frames, input or chance.")
            : _("The frame does not stand still. The program reads no clock that "
                "Drawscope can stop."));
  case DS_STANDSTILL_UNREADABLE:
    return g_strdup(_("The window cannot be read, so whether the frame stands still is unknown."));
  default:
    return g_strdup(_("Whether the frame stands still is not known yet."));
  }
}

gboolean
ds_time_set_fixed_step(GStrv *environment, const char *text, GError **error)
{
  char *end, exact[G_ASCII_DTOSTR_BUF_SIZE];
  double step = g_ascii_strtod(text, &end);

  if (*end || !(step >= MIN_STEP && step <= MAX_STEP)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("A fixed step is a number of milliseconds from 0.001 to 3600000, not “%s”"),
                text);
    return FALSE;
  }
  *environment = g_environ_setenv(*environment, DS_ENV_FIXED_STEP,
                                  g_ascii_formatd(exact, sizeof exact, "%.6f", step), TRUE);
  return TRUE;
}

static GBytes *
command_with_number(const char *name, double number)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_TIME);
  ds_tree_double(&out, name, number);
  return ds_topic_end(&out, mark);
}

static GBytes *
command_with_flag(const char *name, gboolean flag)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_TIME);
  ds_tree_bool(&out, name, flag);
  return ds_topic_end(&out, mark);
}

GBytes *
ds_time_command_speed(double speed)
{
  return command_with_number("speed", speed);
}

GBytes *
ds_time_command_fixed_step(double milliseconds)
{
  return command_with_number("fixed_step", milliseconds);
}

GBytes *
ds_time_command_pause(gboolean paused)
{
  return command_with_flag("paused", paused);
}

GBytes *
ds_time_command_suspend(gboolean suspend)
{
  return command_with_flag("suspend", suspend);
}

GBytes *
ds_time_command_step(double milliseconds)
{
  return command_with_number("step", milliseconds);
}

GBytes *
ds_time_command_last_event(guint event)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_TIME);
  ds_tree_int(&out, "last_event", event);
  return ds_topic_end(&out, mark);
}
