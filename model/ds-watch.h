/* What a live target watches for its host: costly counters, triggers and the heads-up display. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Captures the next whole frame when a counter crosses a threshold. Its text is interned. */
typedef struct {
  const char *counter;
  gboolean below;
  double threshold;
  guint limit;       /* the most captures that it takes; 0 for one */
  const char *level; /* as in DsCaptureRequest */
  guint64 budget;
} DsTrigger;

typedef enum {
  DS_SWITCH_KEEP,
  DS_SWITCH_OFF,
  DS_SWITCH_ON,
} DsSwitch;

/* A field that is zero leaves the target's as it is, and a list replaces the one before. */
typedef struct {
  GStrv counters;   /* the ids of the costly counters to measure; others are harmless */
  GArray *triggers; /* DsTrigger */
  DsSwitch hud;
  GStrv hud_counters;
} DsWatch;

/* Reads "ID>VALUE" or "ID<VALUE". */
gboolean ds_trigger_parse(DsTrigger *self, const char *text, GError **error);
char *ds_trigger_to_string(const DsTrigger *self);

/* Copies into `self` the fields that `change` sets. */
void ds_watch_merge(DsWatch *self, const DsWatch *change);
void ds_watch_clear(DsWatch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsWatch, ds_watch_clear)

G_END_DECLS
