/* The program's clock: the commands that control it, and what an agent reports of it. */
#pragma once

#include "model/codec/ds-time-topic.h"
#include "model/ds-report.h"

G_BEGIN_DECLS

/* What a paused program's frames do. */
typedef enum {
  DS_STANDSTILL_UNKNOWN,
  DS_STANDSTILL_STILL,
  DS_STANDSTILL_CREEPING, /* it draws only once time has passed */
  DS_STANDSTILL_MOVING,   /* although no time passes */
  DS_STANDSTILL_UNREADABLE,
} DsStandstill;

typedef struct {
  double speed;
  double fixed_step; /* milliseconds, or 0 */
  gboolean paused;
  gboolean suspend;       /* while paused, the program is kept from drawing at all */
  guint last_event;       /* while paused, its window shows the frame up to this event; 0 for all */
  gboolean event_missing; /* its frames have fewer events, or that one's target cannot be read */
  guint steps;            /* since it was paused */
  double step;            /* the length of the last, in milliseconds */
  DsStandstill standstill;
  double creep; /* milliseconds in each frame */
  gboolean reads_clock;
} DsTimeState;

/* A NULL `record` gives normal time. */
DsTimeState ds_time_state_parse(DsValue *record);

/* A few words, such as "Paused" or "0.25× speed"; NULL for normal time. */
char *ds_time_state_summarize(const DsTimeState *state);

/* Whether the frame stands still, in a sentence or two; NULL unless paused. */
char *ds_time_state_explain(const DsTimeState *state);

char *ds_time_format_speed(double speed);

/* Reads a fixed step in milliseconds, and puts it in the environment of a program to launch. */
gboolean ds_time_set_fixed_step(GStrv *environment, const char *text, GError **error);

/* For ds_target_control(). A step pauses first, and one of 0 lasts a frame. */
GBytes *ds_time_command_speed(double speed);
GBytes *ds_time_command_fixed_step(double milliseconds);
GBytes *ds_time_command_pause(gboolean paused);
GBytes *ds_time_command_suspend(gboolean suspend);
GBytes *ds_time_command_step(double milliseconds);
GBytes *ds_time_command_last_event(guint event);

G_END_DECLS
