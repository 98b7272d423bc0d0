/* Experiments on the host: those that a user asks for, and those that an agent reports. */
#pragma once

#include "model/codec/ds-experiment-table.h"
#include "model/ds-report.h"

G_BEGIN_DECLS

/* Appends each "ID" or "ID=VALUE" of `text`, which has commas between, to an array of
 * DsExperimentChoice. Fails for one that is wrong, or that contradicts one before it. */
gboolean ds_experiment_list_parse(GArray *choices, const char *text, GError **error);

/* The reverse, as DS_ENV_EXPERIMENTS takes it. */
char *ds_experiment_list_format(GArray *choices);

/* For ds_target_control(). */
GBytes *ds_experiment_command_on(const DsExperimentChoice *choices, guint count);
GBytes *ds_experiment_command_off(DsExperiment experiment);
GBytes *ds_experiment_command_all_off(void);

/* The rest read a report, which may be NULL. An entry has `id`, `argument`?, `source` and `note`?.
 */
guint ds_experiments_count(DsValue *report);
DsValue *ds_experiments_get(DsValue *report, guint index);
DsValue *ds_experiments_find(DsValue *report, DsExperiment experiment);

/* For people, such as "Hide a program (3)". */
char *ds_experiment_describe(const char *id, const char *argument);

/* Such as "GLSL ES 3.00" for "300es". */
char *ds_experiment_describe_version(const char *version);

G_END_DECLS
