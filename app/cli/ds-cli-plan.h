/* The options that say what to record, and the plan that they make. */
#pragma once

#include "app/cli/ds-cli-conditions.h"
#include "app/cli/ds-cli-editing.h"
#include "app/cli/ds-cli-hud.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

/* The text of each option as given, or NULL. */
typedef struct {
  GStrv frame, counter, trigger;
  char *frames, *seconds, *level, *burst, *events, *budget, *delimiter, *trigger_limit;
  gboolean force_source, profile;
  DsHudOptions hud;
  DsEditOptions edits;
  DsConditionOptions conditions;
  GArray *captures; /* these back the plan */
  DsWatch watch;
} DsPlanOptions;

/* `plan` borrows from `options`. */
gboolean ds_plan_options_parse(DsPlanOptions *options, DsTargetPlan *plan, GError **error);
void ds_plan_options_clear(DsPlanOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsPlanOptions, ds_plan_options_clear)

G_END_DECLS
