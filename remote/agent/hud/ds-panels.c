#include "remote/agent/hud/ds-panels.h"

#include "model/codec/ds-experiment-table.h"
#include "remote/agent/hud/ds-graphs.h"
#include "remote/agent/hud/ds-listing.h"
#include "remote/agent/util/ds-util.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PANEL_WIDTH 288
#define MARGIN 8
#define GAP 5
#define PADDING 10
#define RADIUS 7
#define KEY_LINE_HEIGHT 18
#define PANEL_INK 0x12151dd8U
#define ACTIVE_INK 0x1c62c4ecU
#define EXPERIMENT_INK 0x8a3a00ecU
#define MAX_KEYS (DS_N_EXPERIMENTS + 1)
#define KEY_INK 0xffffff30U

typedef enum {
  STRIP,
  KEYBOARD,
  NOTICE,
  GRAPH,
  HISTOGRAM,
  EXPERIMENTS,
  LEGEND,
  EXPERIMENT_KEYS,
  HELP
} Kind;

typedef struct {
  Kind kind;
  const DsGraph *graph;
  DsBox box;
} Panel;

/* Panels run down the left edge, and then on into more columns. */
typedef struct {
  Panel panels[DS_MAX_GRAPHS + HELP];
  size_t count;
  int room;          /* the window's height */
  int x, y;          /* of the next panel */
  int right, bottom; /* of them all */
} Layout;

static void
place(Layout *layout, Kind kind, const DsGraph *graph, int contents)
{
  int height = contents + 2 * (kind == KEYBOARD ? PADDING / 2 + 1 : PADDING);
  if (layout->count && layout->y + height > layout->room) {
    layout->x += PANEL_WIDTH + GAP;
    layout->y = MARGIN;
  }
  layout->panels[layout->count++] =
      (Panel){kind, graph, {layout->x, layout->y, PANEL_WIDTH, height}};
  layout->right = layout->x + PANEL_WIDTH;
  layout->bottom = DS_MAX(layout->bottom, layout->y + height);
  layout->y += height + GAP;
}

static void
draw_keyboard(DsCanvas *canvas, DsBox box, const DsPanels *panels)
{
  char text[128];
  if (!panels->has_keyboard)
    snprintf(text, sizeof text, "Press %s for hot-keys", panels->activation_key);
  else
    snprintf(text, sizeof text, "Hot-keys on.  F1: help.  %s: off", panels->activation_key);
  ds_canvas_label(canvas, box.x, box.y, box.width, panels->has_keyboard ? DS_INK : DS_DIM_INK,
                  text);
}

static void
draw_notice(DsCanvas *canvas, DsBox box, DsNotice notice)
{
  char command[64];
  if (notice == DS_NOTICE_CAPTURE) {
    ds_canvas_text(canvas, box.x, box.y, DS_TEXT_LEFT, DS_INK, "Capture requested");
    ds_canvas_text(canvas, box.x, box.y + DS_LINE_HEIGHT, DS_TEXT_LEFT, DS_DIM_INK,
                   "It goes into the session being recorded.");
    return;
  }
  snprintf(command, sizeof command, "drawscope-cli record -o FILE --pid %d", (int)getpid());
  ds_canvas_text(canvas, box.x, box.y, DS_TEXT_LEFT, DS_WARNING_INK,
                 "Not captured: nothing is recording");
  ds_canvas_text(canvas, box.x, box.y + DS_LINE_HEIGHT, DS_TEXT_LEFT, DS_DIM_INK,
                 "Attach from Drawscope, or run");
  ds_canvas_text(canvas, box.x, box.y + 2 * DS_LINE_HEIGHT, DS_TEXT_LEFT, DS_INK, command);
}

static size_t
list_hot_keys(const DsPanels *panels, DsHotKey keys[MAX_KEYS])
{
  size_t count = DS_MIN(panels->n_hot_keys, MAX_KEYS - 1);
  memcpy(keys, panels->hot_keys, count * sizeof *keys);
  keys[count] = (DsHotKey){panels->activation_key, "Switch the keyboard over", NULL};
  return count + 1;
}

static size_t
list_experiment_keys(DsHotKey keys[MAX_KEYS])
{
  size_t count = 0;
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    const DsExperimentRow *row = &ds_experiment_table[i];
    if (row->hot_key)
      keys[count++] = (DsHotKey){row->hot_key, row->title, NULL};
    if (i == DS_EXPERIMENT_FLAT_SHADER)
      keys[count++] = (DsHotKey){"Ctrl+1-9", "The same for one GLSL version", NULL};
  }
  return count;
}

static int
keys_height(size_t count)
{
  return DS_TEXT_HEIGHT + KEY_LINE_HEIGHT * (int)count;
}

static void
draw_keys(DsCanvas *canvas, DsBox box, const char *title, const DsHotKey *keys, size_t count)
{
  int column = 0;
  for (size_t i = 0; i < count; i++)
    column = DS_MAX(column, ds_canvas_text_width(canvas, DS_TEXT_LEFT, keys[i].name) + 18);

  ds_canvas_text(canvas, box.x, box.y, DS_TEXT_LEFT, DS_INK, title);
  for (size_t i = 0; i < count; i++) {
    int y = box.y + (int)(i + 1) * KEY_LINE_HEIGHT;
    int width = ds_canvas_text_width(canvas, DS_TEXT_LEFT, keys[i].name);
    ds_canvas_fill(canvas, (DsBox){box.x, y - 3, width + 8, 15}, 3, KEY_INK);
    ds_canvas_text(canvas, box.x + 5, y, DS_TEXT_LEFT, DS_INK, keys[i].name);
    ds_canvas_label(canvas, box.x + column, y, box.width - column, DS_DIM_INK, keys[i].help);
  }
}

static void
draw_panel(DsCanvas *canvas, const Panel *panel, const DsPanels *panels, DsSpan span)
{
  DsHotKey keys[MAX_KEYS];
  DsBox box = panel->box;
  bool active = panel->kind == KEYBOARD && panels->has_keyboard;
  int above = panel->kind == KEYBOARD ? PADDING / 2 + 1 : PADDING;
  ds_canvas_fill(canvas, box, RADIUS,
                 active                       ? ACTIVE_INK
                 : panel->kind == EXPERIMENTS ? EXPERIMENT_INK
                                              : PANEL_INK);
  box = (DsBox){box.x + PADDING, box.y + above, box.width - 2 * PADDING, box.height - 2 * above};

  switch (panel->kind) {
  case STRIP:
    ds_strip_draw(canvas, box, span, panels->elapsed);
    break;
  case KEYBOARD:
    draw_keyboard(canvas, box, panels);
    break;
  case NOTICE:
    draw_notice(canvas, box, panels->notice);
    break;
  case GRAPH:
    ds_graph_draw(canvas, box, panel->graph, span);
    break;
  case HISTOGRAM:
    ds_histogram_draw(canvas, box, span);
    break;
  case EXPERIMENTS:
    ds_listing_draw(canvas, box);
    break;
  case LEGEND:
    ds_legend_draw(canvas, box);
    break;
  case EXPERIMENT_KEYS:
    draw_keys(canvas, box, "Experiments", keys, list_experiment_keys(keys));
    break;
  case HELP:
    draw_keys(canvas, box, "Hot-keys", keys, list_hot_keys(panels, keys));
    break;
  }
}

/* Whole numbers keep strokes even; 1.5 is for the windows between. */
static float
choose_scale(int width, int height)
{
  int size = DS_MIN(height, width * 3 / 4);
  return size >= 2000 ? 3 : size >= 1300 ? 2 : size >= 1000 ? 1.5F : 1;
}

void
ds_panels_draw(const DsPanels *panels, DsCanvas *canvas, int width, int height)
{
  static DsGraph graphs[DS_MAX_GRAPHS];
  DsHotKey keys[MAX_KEYS];
  canvas->scale = choose_scale(width, height);
  Layout layout = {.room = (int)((float)height / canvas->scale), .x = MARGIN, .y = MARGIN};
  bool visible = !panels->hidden;

  /* What a key asked for comes first, since a small window may have no room for the rest. */
  if (visible)
    place(&layout, STRIP, NULL, DS_STRIP_HEIGHT);
  if (ds_listing_height())
    place(&layout, EXPERIMENTS, NULL, ds_listing_height());
  if (panels->activation_key && (visible || panels->has_keyboard))
    place(&layout, KEYBOARD, NULL, DS_TEXT_HEIGHT);
  if (panels->notice != DS_NOTICE_NONE)
    place(&layout, NOTICE, NULL,
          DS_TEXT_HEIGHT + DS_LINE_HEIGHT * (panels->notice == DS_NOTICE_NO_HOST ? 2 : 1));
  if (visible && panels->help && panels->has_keyboard)
    place(&layout, HELP, NULL, keys_height(list_hot_keys(panels, keys)));
  if (visible && panels->experiment_keys && panels->has_keyboard)
    place(&layout, EXPERIMENT_KEYS, NULL, keys_height(list_experiment_keys(keys)));
  int legend = ds_legend_height(layout.room - MARGIN - 2 * PADDING);
  if (legend)
    place(&layout, LEGEND, NULL, legend);
  if (visible && panels->histogram)
    place(&layout, HISTOGRAM, NULL, DS_HISTOGRAM_HEIGHT);
  size_t n_graphs = visible ? ds_graphs_parse(panels->counters, graphs) : 0;
  for (size_t i = 0; i < n_graphs; i++)
    place(&layout, GRAPH, &graphs[i], ds_graph_height(&graphs[i]));

  ds_canvas_reset(canvas, DS_MIN(ds_canvas_pixels(canvas, layout.right), width),
                  DS_MIN(ds_canvas_pixels(canvas, layout.bottom), height), canvas->scale);
  DsSpan span = ds_span_latest(panels->surface);
  for (size_t i = 0; i < layout.count; i++)
    draw_panel(canvas, &layout.panels[i], panels, span);
}
