#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/link/ds-listener.h"
#include "remote/agent/link/ds-log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These change no GL call that the draw hook takes. */
#define WITHOUT_DRAWS (DS_BIT(NO_VSYNC) | DS_BIT(SLOW_GPU))

typedef enum {
  OFF,
  FROM_LAUNCH,
  FROM_HOST,
  FROM_KEY,
  FROM_OVERRIDE
} Source;

typedef struct {
  Source source;
  char argument[DS_EXPERIMENT_ARGUMENT_SIZE];
} Setting;

DsRunning ds_running;

/* Guarded by the contexts' lock. */
static Setting chosen[DS_N_EXPERIMENTS];
static atomic_bool chosen_changed;

static const char *_Atomic shortfalls[DS_N_EXPERIMENTS];
static atomic_bool has_news;
static atomic_uint version;

/* Guarded by the capture lock. */
static Setting settings[DS_N_EXPERIMENTS];
static DsLegend legend;
static uint32_t launch_only, override_mask;
static bool overridden, override_changed, environment_is_wrong;

static void
choose(DsExperiment experiment, const char *argument, Source source)
{
  Setting *setting = &chosen[experiment];
  if (setting->source != OFF && strcmp(setting->argument, argument) == 0)
    return;
  for (size_t i = 0; ds_experiment_table[experiment].recolors && i < DS_N_EXPERIMENTS; i++)
    if (ds_experiment_table[i].recolors)
      chosen[i].source = OFF;
  setting->source = source;
  snprintf(setting->argument, sizeof setting->argument, "%s", argument);
}

static void
drop_live(void)
{
  for (size_t i = 0; i < DS_N_EXPERIMENTS; i++)
    if (!ds_experiment_table[i].launch_only)
      chosen[i].source = OFF;
}

static void
publish(void)
{
  chosen_changed = true;
  ds_contexts_unlock();
}

/* "@2" becomes the second GLSL version in use, once there is one. */
static const char *
resolve_argument(const char *argument)
{
  int found = argument[0] == '@' ? ds_glsl_find(argument) : DS_NO_VERSION;
  return found >= 0 ? ds_glsl_label(found) : argument;
}

void
ds_experiments_toggle(DsExperiment experiment, const char *argument)
{
  argument = resolve_argument(argument);
  ds_contexts_lock();
  if (chosen[experiment].source != OFF &&
      strcmp(resolve_argument(chosen[experiment].argument), argument) == 0)
    chosen[experiment].source = OFF;
  else
    choose(experiment, argument, FROM_KEY);
  publish();
}

void
ds_experiments_switch_all_off(void)
{
  ds_contexts_lock();
  drop_live();
  publish();
}

static DsTreeReader
read_list(const DsNode *command, const char *name)
{
  DsNode list;
  bool found = ds_node_find(command, name, &list) && list.type == DS_NODE_LIST;
  return found ? ds_tree_reader(list.data, list.size) : ds_tree_reader("", 0);
}

static const char *
parse_live(const DsNode *item, bool on, DsExperimentChoice *choice)
{
  const char *text = item->type == DS_NODE_STRING ? (const char *)item->data : "";
  size_t length = item->type == DS_NODE_STRING ? item->size : 0;
  int found = ds_experiment_find(text, length);
  const char *problem = ds_experiment_parse(text, length, choice);
  if (!on && found >= 0) {
    choice->experiment = (DsExperiment)found;
    problem = NULL;
  }
  return !problem && ds_experiment_table[choice->experiment].launch_only
             ? "It can be chosen only at launch."
             : problem;
}

static void
complain_of(const DsNode *command, const char *name, bool on)
{
  DsExperimentChoice choice;
  DsTreeReader reader = read_list(command, name);
  for (DsNode item; ds_tree_next(&reader, &item);) {
    const char *problem = parse_live(&item, on, &choice);
    if (problem && item.type == DS_NODE_STRING)
      ds_log(DS_LOG_ERROR, "The experiment \"%.*s\" was not switched %s. %s",
             (int)DS_MIN(item.size, 80), (const char *)item.data, name, problem);
  }
}

/* One command is one change, however many experiments it names. */
static void
control(const DsNode *command)
{
  DsExperimentChoice choice;
  DsTreeReader off = read_list(command, "off"), on = read_list(command, "on");
  complain_of(command, "off", false);
  complain_of(command, "on", true);

  ds_contexts_lock();
  if (ds_node_get_int(command, "only", 0))
    drop_live();
  for (DsNode item; ds_tree_next(&off, &item);)
    if (!parse_live(&item, false, &choice))
      chosen[choice.experiment].source = OFF;
  for (DsNode item; ds_tree_next(&on, &item);)
    if (!parse_live(&item, true, &choice))
      choose(choice.experiment, choice.argument, FROM_HOST);
  publish();
}

static void
host_left(void)
{
  ds_contexts_lock();
  for (size_t i = 0; i < DS_N_EXPERIMENTS; i++)
    if (chosen[i].source == FROM_HOST)
      chosen[i].source = OFF;
  publish();
}

const DsTopic ds_experiments_topic = {DS_TOPIC_EXPERIMENTS, control, host_left};

void
ds_experiments_override(uint32_t mask)
{
  override_changed |= !overridden || mask != override_mask;
  overridden = true;
  override_mask = mask;
}

void
ds_experiments_end_override(void)
{
  override_changed |= overridden;
  overridden = false;
}

static bool
is_overridden(DsExperiment experiment)
{
  return overridden && ds_experiment_table[experiment].group != DS_EXPERIMENT_GROUP_DEVICE &&
         !ds_experiment_table[experiment].launch_only;
}

const char *
ds_experiment_argument(DsExperiment experiment)
{
  if (!(ds_running.mask >> experiment & 1))
    return NULL;
  return is_overridden(experiment) ? "" : resolve_argument(settings[experiment].argument);
}

const char *
ds_experiment_shortfall(DsExperiment experiment)
{
  return shortfalls[experiment];
}

void
ds_experiment_falls_short(DsExperiment experiment, const char *sentence)
{
  const char *none = NULL;
  if (atomic_compare_exchange_strong(&shortfalls[experiment], &none, sentence)) {
    has_news = true;
    version++;
  }
}

const DsLegend *
ds_experiments_legend(void)
{
  return &legend;
}

void
ds_legend_add(uint32_t color, const char *label)
{
  for (size_t i = 0; i < legend.count; i++)
    if (legend.entries[i].color == color && strcmp(legend.entries[i].label, label) == 0)
      return;
  if (legend.count == DS_MAX_LEGEND)
    return;
  DsLegendEntry *entry = &legend.entries[legend.count++];
  entry->color = color;
  snprintf(entry->label, sizeof entry->label, "%s", label);
  has_news = true;
  version++;
}

unsigned
ds_experiments_version(void)
{
  return version;
}

static void
write_active(DsBuffer *out, DsExperiment experiment, const char *argument, Source source)
{
  static const char *const sources[] = {"", "launch", "host", "key", "diagnosis"};
  size_t group = ds_tree_group(out, NULL);
  ds_tree_string(out, "id", ds_experiment_table[experiment].id);
  if (*argument)
    ds_tree_string(out, "argument", argument);
  ds_tree_string(out, "source", sources[source]);
  if (shortfalls[experiment])
    ds_tree_string(out, "note", shortfalls[experiment]);
  ds_tree_end(out, group);
}

/* A capture is told what ran; the timeline, what the user chose. */
static void
report(bool in_capture)
{
  DsBuffer out = {0};
  size_t mark = ds_report_begin(&out, DS_TOPIC_EXPERIMENTS);
  if (in_capture)
    ds_tree_bool(&out, "in_capture", true);

  size_t list = ds_tree_list(&out, "active");
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    bool replaced = in_capture && is_overridden(i);
    if (replaced && ds_experiment_argument(i))
      write_active(&out, i, "", FROM_OVERRIDE);
    else if (!replaced && settings[i].source != OFF)
      write_active(&out, i, resolve_argument(settings[i].argument), settings[i].source);
  }
  ds_tree_end(&out, list);

  list = ds_tree_list(&out, "legend");
  for (size_t i = 0; i < legend.count; i++) {
    size_t group = ds_tree_group(&out, NULL);
    ds_tree_string(&out, "label", legend.entries[i].label);
    ds_tree_int(&out, "color", legend.entries[i].color);
    ds_tree_end(&out, group);
  }
  ds_tree_end(&out, list);

  list = ds_tree_list(&out, "versions");
  for (int i = 0; ds_glsl_in_use(i) >= 0; i++)
    ds_tree_string(&out, NULL, ds_glsl_label(ds_glsl_in_use(i)));
  ds_tree_end(&out, list);
  ds_report_send(&out, mark);
}

void
ds_experiments_report_capture(void)
{
  if (ds_running.mask)
    report(true);
}

/* Returns the experiments that differ from the last frame's. */
static uint32_t
take_chosen(void)
{
  uint32_t changed = 0;
  ds_contexts_lock();
  for (size_t i = 0; i < DS_N_EXPERIMENTS; i++) {
    bool on = chosen[i].source != OFF;
    if (on != (settings[i].source != OFF) ||
        (on && strcmp(chosen[i].argument, settings[i].argument) != 0)) {
      changed |= 1U << i;
      shortfalls[i] = ds_experiment_table[i].launch_only ? shortfalls[i] : NULL;
    }
    settings[i] = chosen[i];
  }
  ds_contexts_unlock();
  return changed;
}

static uint32_t
chosen_mask(void)
{
  uint32_t mask = 0;
  for (size_t i = 0; i < DS_N_EXPERIMENTS; i++)
    mask |= (uint32_t)(settings[i].source != OFF) << i;
  return mask;
}

static double
number_of(DsExperiment experiment, double fallback)
{
  const char *argument = ds_experiment_argument(experiment);
  return argument && *argument ? ds_experiment_number(argument) : fallback;
}

/* Returns the hook that the new set needs. */
static const DsDrawHook *
start_running(void)
{
  uint32_t mask = chosen_mask();
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    if (is_overridden(i))
      mask = (mask & ~(1U << i)) | (override_mask & 1U << i);
  ds_running.mask = mask;
  ds_running.hidden_program = (GLuint)number_of(DS_EXPERIMENT_HIDE_PROGRAM, 0);
  ds_running.highlighted_program = (GLuint)number_of(DS_EXPERIMENT_HIGHLIGHT_PROGRAM, 0);
  ds_running.slowdown = number_of(DS_EXPERIMENT_SLOW_GPU, 1);
  version++;

  if (mask & (DS_BIT(TEXTURES_2X2) | DS_BIT(NO_UPLOADS) | DS_BIT(WIDE_VERTICES)))
    return &ds_watching_draw_hook;
  return mask & ~(launch_only | WITHOUT_DRAWS) ? &ds_draw_hook : NULL;
}

static void
follow_program(void)
{
  if (DS_IS_ON(FLAT_SHADER))
    ds_running.flat_version = ds_glsl_find(ds_experiment_argument(DS_EXPERIMENT_FLAT_SHADER));
  if (DS_IS_ON(FLAT_SHADER) && ds_running.flat_version == DS_NO_VERSION && ds_running.frame > 1)
    ds_experiment_falls_short(DS_EXPERIMENT_FLAT_SHADER, N_("No program has this GLSL version."));
  if (ds_running.mask & ~launch_only)
    ds_views_begin();
}

static void
walk_environment(bool complains)
{
  const char *text = getenv(DS_ENV_EXPERIMENTS);
  for (size_t length; text && *(text += strspn(text, ", ")); text += length) {
    DsExperimentChoice choice;
    length = strcspn(text, ", ");
    const char *problem = ds_experiment_parse(text, length, &choice);
    environment_is_wrong |= problem != NULL;
    if (problem && complains)
      ds_log(DS_LOG_ERROR, "%s has \"%.*s\", which is left out. %s", DS_ENV_EXPERIMENTS,
             (int)DS_MIN(length, 80), text, problem);
    if (problem || complains)
      continue;
    choose(choice.experiment, choice.argument, FROM_LAUNCH);
    if (ds_experiment_table[choice.experiment].launch_only) {
      launch_only |= 1U << choice.experiment;
      ds_device_choose(&choice);
    }
  }
}

__attribute__((constructor)) static void
read_environment(void)
{
  walk_environment(false);
  if (take_chosen()) {
    ds_hook_set_now(DS_HOOK_EXPERIMENTS, start_running());
    follow_program();
  }
}

void
ds_experiments_begin_frame(void)
{
  /* Not in the constructor, or every script that starts the program would complain too. */
  if (!ds_running.frame++ && environment_is_wrong)
    walk_environment(true);
  if (HAS(FIXED_FUNCTION))
    ds_glsl_note_fixed_function();
  if (ds_running.mask & ~launch_only && ds_listener_is_forbidden())
    ds_experiments_switch_all_off();

  uint32_t changed = chosen_changed && atomic_exchange(&chosen_changed, false) ? take_chosen() : 0;
  if (changed & (DS_COLOR_VIEWS | DS_BIT(HIGHLIGHT_PROGRAM)))
    legend.count = 0;
  if (changed || override_changed)
    ds_hook_set(DS_HOOK_EXPERIMENTS, start_running());
  override_changed = false;
  ds_pace_set_slowdown(ds_running.slowdown);
  ds_own_objects_collect();
  if (DS_IS_ON(COLOR_16BIT))
    ds_shallow_check_window();
  follow_program();

  bool has_more = (has_news && atomic_exchange(&has_news, false)) || ds_frames_current() == 1;
  if (ds_frames_current() && (changed || (has_more && chosen_mask())))
    report(false);
}
