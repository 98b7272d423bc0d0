#include "remote/agent/hud/ds-hud.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-painter.h"
#include "remote/agent/hud/ds-panels.h"
#include "remote/agent/hud/ds-x11-keys.h"
#include "remote/agent/link/ds-listener.h"
#include "remote/agent/link/ds-log.h"
#include "remote/wire/ds-wire.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_KEY "Shift+F12"
#define DEFAULT_COUNTERS                                                                           \
  "frame_time,cpu_time,wait_time,gpu_time,draw_calls,texture_memory,buffer_memory,"                \
  "renderbuffer_memory"
#define MAX_IDS 2048
#define REDRAW_SECONDS 0.05
#define NOTICE_SECONDS 6.0

typedef enum {
  HOST_SILENT,
  HOST_OFF,
  HOST_ON
} HostChoice;

/* Set once, from the environment. */
static struct {
  bool on;
  char counters[MAX_IDS];
  char key_name[48];
  DsKey key;
} launch;

/* Any thread may change these, and then adds one to `changes`. */
static struct {
  _Atomic HostChoice host;
  char host_counters[MAX_IDS]; /* guarded by the contexts' lock */
  atomic_bool listening, has_keyboard, hidden, histogram, help, experiment_keys;
  _Atomic DsNotice notice;
  atomic_uint changes;
} shared;

/* Guarded by the capture lock. */
static struct {
  DsCanvas canvas;
  char counters[MAX_IDS];
  unsigned changes, surface;
  int width, height;
  double drawn, notice_ends;
  DsNotice notice;
} shown;

static atomic_bool watching;

static void
toggle_display(void)
{
  shared.hidden = !shared.hidden;
}

static void
toggle_panel(atomic_bool *panel)
{
  *panel = shared.hidden || !*panel;
  shared.hidden = false;
}

static void
toggle_histogram(void)
{
  toggle_panel(&shared.histogram);
}

static void
toggle_help(void)
{
  toggle_panel(&shared.help);
}

static void
toggle_experiment_keys(void)
{
  toggle_panel(&shared.experiment_keys);
}

static void
capture(void)
{
  bool asked =
      ds_frames_has_host() && ds_frames_request(&(DsRequest){.count = 1, .level = DS_LEVEL_DRAW});
  shared.notice = asked ? DS_NOTICE_CAPTURE : DS_NOTICE_NO_HOST;
}

/* A row is all that a new hot-key needs: the help lists them in this order. */
static const DsHotKey hot_keys[] = {
    {"H", "Show or hide the display", toggle_display},
    {"B", "Show or hide the batch sizes", toggle_histogram},
    {"C", "Capture the next frame", capture},
    {"E", "Show or hide the experiments' keys", toggle_experiment_keys},
    {"X", "Switch all experiments off", ds_experiments_switch_all_off},
    {"F1", "Show or hide this help", toggle_help},
};

static bool
is_same_key(DsKey a, DsKey b)
{
  return a.symbol == b.symbol && a.modifiers == b.modifiers;
}

static bool
is_named_key(DsKey key, const char *name)
{
  DsKey named;
  return name && ds_key_parse(name, &named) && is_same_key(key, named);
}

static void
press_for_experiments(DsKey key)
{
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    if (is_named_key(key, ds_experiment_table[i].hot_key))
      ds_experiments_toggle(i, "");
  if (key.modifiers == DS_KEY_CTRL && key.symbol >= '1' && key.symbol <= '9')
    ds_experiments_toggle(DS_EXPERIMENT_FLAT_SHADER, (const char[]){'@', (char)key.symbol, '\0'});
}

bool
ds_hud_is_listening(void)
{
  return shared.listening;
}

bool
ds_hud_has_keyboard(void)
{
  return shared.listening && shared.has_keyboard;
}

bool
ds_hud_press(DsKey key)
{
  if (shared.listening && is_same_key(key, launch.key)) {
    shared.has_keyboard = !shared.has_keyboard;
    shared.changes++;
    return true;
  }
  if (!ds_hud_has_keyboard())
    return false;

  for (size_t i = 0; i < DS_COUNT_OF(hot_keys); i++) {
    if (is_named_key(key, hot_keys[i].name)) {
      hot_keys[i].run();
      shared.changes++;
    }
  }
  press_for_experiments(key);
  return true;
}

__attribute__((constructor)) static void
read_environment(void)
{
  const char *on = getenv(DS_ENV_HUD), *counters = getenv(DS_ENV_HUD_COUNTERS);
  const char *key = getenv(DS_ENV_HUD_KEY);
  launch.on = on && *on && strcmp(on, "0") != 0;
  snprintf(launch.counters, sizeof launch.counters, "%s",
           counters && *counters ? counters : DEFAULT_COUNTERS);
  snprintf(launch.key_name, sizeof launch.key_name, "%s", key && *key ? key : DEFAULT_KEY);
}

/* Not in the constructor, or every script that starts the program would complain too. */
static void
choose_key(void)
{
  if (launch.key.symbol || ds_key_parse(launch.key_name, &launch.key))
    return;
  ds_log(DS_LOG_ERROR, "%s is \"%s\", which is not a key, so the heads-up display uses %s.",
         DS_ENV_HUD_KEY, launch.key_name, DEFAULT_KEY);
  snprintf(launch.key_name, sizeof launch.key_name, DEFAULT_KEY);
  ds_key_parse(launch.key_name, &launch.key);
}

static void
set_host_counters(const char *ids)
{
  ds_contexts_lock();
  snprintf(shared.host_counters, sizeof shared.host_counters, "%s", ids);
  ds_contexts_unlock();
}

void
ds_hud_configure(const DsNode *command)
{
  DsNode list;
  if (ds_node_find(command, "hud_counters", &list) && list.type == DS_NODE_LIST) {
    char ids[MAX_IDS] = "";
    size_t length = 0;
    DsTreeReader reader = ds_tree_reader(list.data, list.size);
    for (DsNode id; ds_tree_next(&reader, &id);)
      if (id.type == DS_NODE_STRING && id.size < sizeof ids - length - 1)
        length += (size_t)snprintf(ids + length, sizeof ids - length, "%.*s,", (int)id.size,
                                   (const char *)id.data);
    set_host_counters(ids);
  }

  int64_t on = ds_node_get_int(command, "hud", -1);
  HostChoice choice = on ? HOST_ON : HOST_OFF;
  if (on >= 0 && atomic_exchange(&shared.host, choice) != choice)
    shared.hidden = false;
  shared.changes++;
}

void
ds_hud_host_left(void)
{
  shared.host = HOST_SILENT;
  set_host_counters("");
  shared.changes++;
}

static bool
is_on(void)
{
  HostChoice host = shared.host;
  return (host == HOST_SILENT ? launch.on : host == HOST_ON) && !ds_listener_is_forbidden();
}

static void
follow_settings(double now)
{
  char ids[MAX_IDS];
  ds_contexts_lock();
  memcpy(ids, *shared.host_counters ? shared.host_counters : launch.counters, sizeof ids);
  ds_contexts_unlock();
  if (!atomic_exchange(&watching, true) || strcmp(ids, shown.counters) != 0) {
    memcpy(shown.counters, ids, sizeof ids);
    ds_counters_watch(DS_WATCHER_HUD, ids);
  }
  choose_key();

  DsNotice notice = atomic_exchange(&shared.notice, DS_NOTICE_NONE);
  if (notice != DS_NOTICE_NONE) {
    shown.notice = notice;
    shown.notice_ends = now + NOTICE_SECONDS;
  }
}

static void
redraw(const DsSurface *surface, int width, int height)
{
  double now = ds_now();
  unsigned changes = shared.changes + ds_experiments_version();
  if (changes != shown.changes || !watching)
    follow_settings(now);
  else if (surface->id == shown.surface && width == shown.width && height == shown.height &&
           now - shown.drawn < REDRAW_SECONDS)
    return;

  shown.changes = changes;
  shown.surface = surface->id;
  shown.width = width;
  shown.height = height;
  shown.drawn = now;
  const DsPanels panels = {
      .surface = surface->id,
      .elapsed = ds_frames_has_host()           ? ds_frames_elapsed()
                 : surface->first_frame_end > 0 ? now - surface->first_frame_end
                                                : 0,
      .counters = shown.counters,
      .activation_key = ds_x11_reads_events() ? launch.key_name : NULL,
      .hot_keys = hot_keys,
      .n_hot_keys = DS_COUNT_OF(hot_keys),
      .has_keyboard = shared.has_keyboard,
      .hidden = shared.hidden,
      .histogram = shared.histogram,
      .help = shared.help,
      .experiment_keys = shared.experiment_keys,
      .notice = now < shown.notice_ends ? shown.notice : DS_NOTICE_NONE,
  };
  ds_panels_draw(&panels, &shown.canvas, width, height);
}

static void
cover(const DsSurface *surface)
{
  int width = 0, height = 0;
  if (!ds_painter_measure(surface, &width, &height))
    return;

  ds_capture_lock();
  redraw(surface, width, height);
  /* A display that could never be drawn must not take the keyboard unseen. */
  if (shown.canvas.width && ds_painter_cover(&shown.canvas, height))
    shared.listening = true;
  ds_capture_unlock();
}

void
ds_hud_before_present(const DsSurface *surface)
{
  int saved = errno;
  if (is_on()) {
    cover(surface);
  } else if (watching && atomic_exchange(&watching, false)) {
    shared.listening = shared.has_keyboard = shared.hidden = false;
    ds_counters_watch(DS_WATCHER_HUD, NULL);
  }
  errno = saved;
}
