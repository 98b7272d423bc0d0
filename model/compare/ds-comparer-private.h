/* What the files of DsComparer share. */
#pragma once

#include "model/compare/ds-comparer.h"
#include "model/ds-worker.h"

struct _DsComparer {
  GObject parent;

  DsSelection *selection; /* which owns this */
  DsSession *session, *other_session;
  char *other_name;
  DsWorker *lister, *aligner, *finder;
  GPtrArray *choices;
  gboolean awake, automatic, wants_other;
  DsChoice chosen[2];
  DsTolerance tolerance;
  const char *view; /* interned */
  gboolean folded, only_differences;

  DsComparison *comparison;
  GError *error;
  guint row;
  char *output;
  gboolean has_pixel, syncing;
  guint x, y;
  DsFirstDifference *first, *at_pixel;
  gboolean wants_first;
};

void ds_comparer_changed(DsComparer *self);

/* ds-comparer-position.c */
void ds_comparer_init_position(DsComparer *self);
/* Takes `comparison`, which may be NULL. The place is kept if it is of the same captures. */
void ds_comparer_take_comparison(DsComparer *self, DsComparison *comparison);
void ds_comparer_follow_selection(DsComparer *self);
