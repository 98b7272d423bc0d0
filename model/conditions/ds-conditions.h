/* The conditions under which frames were drawn: the experiments that were on, and the clock. */
#pragma once

#include "model/conditions/ds-experiment-list.h"
#include "model/conditions/ds-time-control.h"
#include "model/ds-json.h"
#include "model/ds-session.h"

G_BEGIN_DECLS

/* All zeroes is a program left to itself. The reports are borrowed from a history. */
typedef struct {
  guint64 frame; /* the first that they apply to */
  double time;
  DsValue *experiments;
  DsValue *clock; /* for ds_time_state_parse() */
  gboolean diagnosing;
} DsConditions;

/* Those of a whole session. Immutable, so it may be shared between threads. */
typedef struct _DsConditionHistory DsConditionHistory;

/* Blocks. */
DsConditionHistory *ds_condition_history_read(DsSession *session, GError **error);
void ds_condition_history_free(DsConditionHistory *self);

/* DsConditions, one for each time that a run's differed from those before. */
GArray *ds_condition_history_list_changes(const DsConditionHistory *self, guint run);

/* Run 0 is the one that reported last. */
DsConditions ds_condition_history_get_latest(const DsConditionHistory *self, guint run);
DsConditions ds_condition_history_get_for_capture(const DsConditionHistory *self,
                                                  const DsCaptureInfo *capture);

/* In a line for people; NULL for a program left to itself. */
char *ds_conditions_summarize(const DsConditions *conditions);

/* Adds the members "experiments", "legend" and "clock" to the object that is open. */
void ds_conditions_add_json(const DsConditions *conditions, JsonBuilder *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsConditionHistory, ds_condition_history_free)

G_END_DECLS
