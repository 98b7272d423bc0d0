/* What the heads-up display shows: the strip, graphs, the histogram, help and notices. */
#pragma once

#include "remote/agent/hud/ds-canvas.h"

typedef struct {
  const char *name; /* as ds_key_parse() reads it */
  const char *help;
  void (*run)(void); /* on whichever thread reads the program's events */
} DsHotKey;

typedef enum {
  DS_NOTICE_NONE,
  DS_NOTICE_CAPTURE,
  DS_NOTICE_NO_HOST
} DsNotice;

typedef struct {
  unsigned surface;
  double elapsed;
  const char *counters;       /* the ids to graph, with commas between */
  const char *activation_key; /* NULL where keys cannot be read */
  const DsHotKey *hot_keys;
  size_t n_hot_keys;
  bool has_keyboard, hidden, histogram, help, experiment_keys;
  DsNotice notice;
} DsPanels;

/* Makes `canvas` just large enough, within a window of this size; with nothing to show, empty. */
void ds_panels_draw(const DsPanels *panels, DsCanvas *canvas, int width, int height);
