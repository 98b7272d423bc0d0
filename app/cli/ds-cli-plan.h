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

/* clang-format off */
#define DS_CONFIG_OPTION_ENTRIES(options) \
  {"delimiter", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).delimiter, \
   N_("What ends a frame: present (the default), finish, flush, clear, marker or exit"), N_("NAME")}, \
  {"force-source", 0, 0, G_OPTION_ARG_NONE, &(options).force_source, \
   N_("Refuse program binaries, so that shaders are compiled from source"), NULL}
/* clang-format on */

/* `plan` borrows from `options`. */
gboolean ds_plan_options_parse(DsPlanOptions *options, DsTargetPlan *plan, GError **error);
void ds_plan_options_clear(DsPlanOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsPlanOptions, ds_plan_options_clear)

G_END_DECLS
