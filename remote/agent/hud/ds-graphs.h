/* The panels of the heads-up display that show counters, and the look that all panels share. */
#pragma once

#include "model/codec/ds-counter-table.h"
#include "remote/agent/hud/ds-canvas.h"

#define DS_INK 0xffffffffU
#define DS_DIM_INK 0xb8bfccffU
#define DS_WARNING_INK 0xffd35cffU
#define DS_TEXT_HEIGHT 10
#define DS_LINE_HEIGHT 14

#define DS_MAX_GRAPHS 12
#define DS_MAX_SERIES 4

/* The heights of contents, without the panel's padding. */
#define DS_STRIP_HEIGHT 31
#define DS_HISTOGRAM_HEIGHT 106

typedef struct {
  int index; /* -1 if the target has no such counter */
  char id[64];
  DsCounterRow row;
  const char *unavailable;
} DsSeries;

typedef struct {
  DsSeries series[DS_MAX_SERIES];
  int count;
} DsGraph;

/* The frames whose values are averaged into figures that can be read. */
typedef struct {
  unsigned surface;
  size_t count;
} DsSpan;

DsSpan ds_span_latest(unsigned surface);

/* Neighbours with the same unit share a graph, except for counts. Returns how many there are. */
size_t ds_graphs_parse(const char *ids, DsGraph graphs[DS_MAX_GRAPHS]);

int ds_graph_height(const DsGraph *graph);
void ds_graph_draw(DsCanvas *canvas, DsBox box, const DsGraph *graph, DsSpan span);
void ds_strip_draw(DsCanvas *canvas, DsBox box, DsSpan span, double elapsed);
void ds_histogram_draw(DsCanvas *canvas, DsBox box, DsSpan span);
