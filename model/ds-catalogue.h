/* The counters that a run has, or that every agent has, and searching among them. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

/* Its text is borrowed from the run, and only `unavailable` is ever NULL. */
typedef struct {
  guint position;
  const char *id, *name, *unit, *category, *source, *description;
  const char *figure; /* "measured", "derived" or "approximate" */
  const char *unavailable;
  gboolean costly;
} DsCounterInfo;

/* With a NULL `run`, these describe the counters of the agent's own table. */
guint ds_catalogue_get_length(const DsRunInfo *run);
DsCounterInfo ds_catalogue_get(const DsRunInfo *run, guint position);
gboolean ds_catalogue_find(const DsRunInfo *run, const char *id, DsCounterInfo *counter);

/* Whether each word of `search` is somewhere in what describes the counter, in any case. */
gboolean ds_counter_info_matches(const DsCounterInfo *self, const char *search);

/* Such as "measured", "derived, costly" or "unavailable", translated. */
char *ds_counter_info_dup_status(const DsCounterInfo *self);

/* The heading of a category, translated; an unknown one is its own. */
const char *ds_catalogue_get_category_title(const char *category);

G_END_DECLS
