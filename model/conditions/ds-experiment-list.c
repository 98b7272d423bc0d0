#include "config.h"

#include "model/conditions/ds-experiment-list.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

static gboolean
add_choice(GArray *choices, const char *text, GError **error)
{
  DsExperimentChoice choice;
  const char *problem = ds_experiment_parse(text, strlen(text), &choice);

  if (problem != NULL) {
    /* Translators: the second %s is a sentence that says why. */
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("Cannot run the experiment “%s”. %s"), text,
                _(problem));
    return FALSE;
  }

  const DsExperimentRow *row = &ds_experiment_table[choice.experiment];
  for (guint i = 0; i < choices->len; i++) {
    const DsExperimentChoice *other = &g_array_index(choices, DsExperimentChoice, i);
    const DsExperimentRow *other_row = &ds_experiment_table[other->experiment];

    if (other_row == row && g_str_equal(other->argument, choice.argument))
      return TRUE;
    if (other_row == row) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("The experiment “%s” is given two values."),
                  row->id);
      return FALSE;
    }
    if (other_row->recolors && row->recolors) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                  _("The views “%s” and “%s” cannot be shown together."), other_row->id, row->id);
      return FALSE;
    }
  }
  g_array_append_val(choices, choice);
  return TRUE;
}

gboolean
ds_experiment_list_parse(GArray *choices, const char *text, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);

  for (GStrv part = parts; *part != NULL; part++)
    if (!add_choice(choices, g_strstrip(*part), error))
      return FALSE;
  return parts[0] != NULL || add_choice(choices, "", error);
}

static char *
spell(const DsExperimentChoice *choice)
{
  return g_strconcat(ds_experiment_table[choice->experiment].id, choice->argument[0] ? "=" : "",
                     choice->argument, NULL);
}

char *
ds_experiment_list_format(GArray *choices)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < choices->len; i++) {
    g_autofree char *one = spell(&g_array_index(choices, DsExperimentChoice, i));
    g_string_append_printf(text, i > 0 ? ",%s" : "%s", one);
  }
  return g_string_free(text, FALSE);
}

GBytes *
ds_experiment_command_on(const DsExperimentChoice *choices, guint count)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_EXPERIMENTS);
  size_t list = ds_tree_list(&out, "on");

  for (guint i = 0; i < count; i++) {
    g_autofree char *text = spell(&choices[i]);
    ds_tree_string(&out, NULL, text);
  }
  ds_tree_end(&out, list);
  return ds_topic_end(&out, mark);
}

GBytes *
ds_experiment_command_off(DsExperiment experiment)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_EXPERIMENTS);
  size_t list = ds_tree_list(&out, "off");

  ds_tree_string(&out, NULL, ds_experiment_table[experiment].id);
  ds_tree_end(&out, list);
  return ds_topic_end(&out, mark);
}

GBytes *
ds_experiment_command_all_off(void)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_TOPIC_EXPERIMENTS);

  ds_tree_bool(&out, "only", TRUE);
  return ds_topic_end(&out, mark);
}

guint
ds_experiments_count(DsValue *report)
{
  return ds_value_get_n_children(ds_value_lookup(report, "active"));
}

DsValue *
ds_experiments_get(DsValue *report, guint index)
{
  return ds_value_get_child(ds_value_lookup(report, "active"), index);
}

DsValue *
ds_experiments_find(DsValue *report, DsExperiment experiment)
{
  for (guint i = 0; i < ds_experiments_count(report); i++)
    if (ds_value_has_string(ds_experiments_get(report, i), "id",
                            ds_experiment_table[experiment].id))
      return ds_experiments_get(report, i);
  return NULL;
}

char *
ds_experiment_describe_version(const char *version)
{
  if (g_str_equal(version, "fixed"))
    return g_strdup(_("Fixed function"));
  if (strspn(version, "0123456789") != 3)
    return g_strdup(version);
  return g_strdup_printf("GLSL %s%c.%.2s", version[3] || g_str_equal(version, "100") ? "ES " : "",
                         version[0], version + 1);
}

static char *
describe_argument(DsExperimentArgument kind, const char *argument)
{
  switch (kind) {
  case DS_ARGUMENT_GLSL:
    return ds_experiment_describe_version(argument);
  case DS_ARGUMENT_MEBIBYTES:
    return g_strdup_printf(_("%s MiB"), argument);
  case DS_ARGUMENT_FACTOR:
    return g_strdup_printf(_("%s×"), argument);
  default:
    return g_strdup(argument);
  }
}

char *
ds_experiment_describe(const char *id, const char *argument)
{
  int found = id != NULL ? ds_experiment_find(id, strlen(id)) : -1;
  const char *title = found >= 0 ? _(ds_experiment_table[found].title) : id != NULL ? id : "?";

  if (argument == NULL || argument[0] == '\0')
    return g_strdup(title);

  g_autofree char *value = describe_argument(
      found >= 0 ? ds_experiment_table[found].argument : DS_ARGUMENT_NONE, argument);
  /* Translators: an experiment and its value. */
  return g_strdup_printf(C_("experiment", "%s (%s)"), title, value);
}
