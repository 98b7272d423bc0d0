/* Which graphs the dashboard has, which counters are on each, and how they look. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define DS_MAX_GRAPHS 24
#define DS_MAX_GRAPH_LINES 8
#define DS_MIN_GRAPH_HEIGHT 90
#define DS_MAX_GRAPH_HEIGHT 1200

/* Text is interned and never NULL, so a set is a plain value that may be copied. */
typedef struct {
  const char *counter;
  const char *label; /* "" for the counter's name */
  guint32 color;     /* 0xRRGGBB */
} DsGraphLine;

typedef struct {
  const char *title;
  int height; /* 0 to share the room that there is */
  gboolean percent;
  guint n_lines;
  DsGraphLine lines[DS_MAX_GRAPH_LINES];
} DsGraphSpec;

typedef struct {
  guint n_graphs;
  DsGraphSpec graphs[DS_MAX_GRAPHS];
} DsGraphSet;

/* Timing, draws and memory. */
void ds_graph_set_init_default(DsGraphSet *self);

/* As a key file. Parsing leaves `self` alone if `text` is NULL or is not a set. */
char *ds_graph_set_to_string(const DsGraphSet *self);
gboolean ds_graph_set_parse(DsGraphSet *self, const char *text);

/* NULL if the set is full. */
DsGraphSpec *ds_graph_set_add(DsGraphSet *self, const char *title);
void ds_graph_set_remove(DsGraphSet *self, guint graph);
void ds_graph_set_swap(DsGraphSet *self, guint a, guint b);

/* Each id once, in order. */
GStrv ds_graph_set_list_counters(const DsGraphSet *self);

/* Gives the line a colour that the graph does not use yet. False if the graph is full. */
gboolean ds_graph_spec_add(DsGraphSpec *self, const char *counter, const char *label);
void ds_graph_spec_remove(DsGraphSpec *self, guint line);
/* The counter's line, or -1. */
int ds_graph_spec_find(const DsGraphSpec *self, const char *counter);

G_END_DECLS
