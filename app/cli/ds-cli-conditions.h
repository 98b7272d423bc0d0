/* The options that change how a program runs: experiments and a fixed step. */
#pragma once

#include "app/cli/ds-cli.h"

G_BEGIN_DECLS

typedef struct {
  GStrv experiments; /* as given */
  char *fixed_step;

  /* What ds_condition_options_parse() makes of them. */
  GPtrArray *controls; /* for a DsTargetPlan */
  GStrv environment;   /* for a program that is launched */
} DsConditionOptions;

/* clang-format off */
#define DS_FIXED_STEP_OPTION(options) \
  {"fixed-step", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).fixed_step, \
   N_("Let exactly MS milliseconds pass in each frame, so that every run is the same"), "MS"}

#define DS_CONDITION_OPTION_ENTRIES(options) \
  {"experiment", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(options).experiments, \
   N_("Run these experiments; “experiments” lists them"), N_("NAME[=VALUE]")}, \
  DS_FIXED_STEP_OPTION(options)
/* clang-format on */

gboolean ds_condition_options_parse(DsConditionOptions *options, gboolean launched, GError **error);

/* Puts `environment` into this process's own. */
void ds_condition_options_export(const DsConditionOptions *options);

void ds_condition_options_clear(DsConditionOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsConditionOptions, ds_condition_options_clear)

G_END_DECLS
