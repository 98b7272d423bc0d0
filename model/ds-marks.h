/* The moments of a run that are marked on its graphs. */
#pragma once

#include "model/ds-hitches.h"
#include "model/ds-run-snapshot.h"

G_BEGIN_DECLS

/* Where several are at one place, the earliest kind is the one that a click means. */
typedef enum {
  DS_MARK_CAPTURE,
  DS_MARK_CONDITIONS, /* an experiment or the clock changed */
  DS_MARK_NOTE,
  DS_MARK_HITCH,
  DS_N_MARK_KINDS,
} DsMarkKind;

typedef struct {
  DsMarkKind kind;
  double time;
  guint64 frame;
  guint index; /* among the session's captures, the spells, the run's notes or the hitches */
} DsMark;

/* A stretch of the run under one set of conditions. */
typedef struct {
  double from, to;
  char *summary; /* NULL where the program was left to itself */
} DsSpell;

typedef struct {
  DsRunSnapshot *snapshot;
  GArray *marks;   /* DsMark: kind by kind, each in order of time */
  GArray *hitches; /* DsHitch */
  GArray *spells;  /* DsSpell */
} DsMarks;

/* Follows one surface as it grows, on one thread at a time. Reference counted. */
typedef struct _DsMarkFinder DsMarkFinder;

DsMarkFinder *ds_mark_finder_new(void);
DsMarkFinder *ds_mark_finder_ref(DsMarkFinder *self);
void ds_mark_finder_unref(DsMarkFinder *self);

/* Blocks. */
DsMarks *ds_mark_finder_update(DsMarkFinder *self, DsRunSnapshot *snapshot,
                               GCancellable *cancellable, GError **error);
void ds_marks_free(DsMarks *self);

/* The mark within `tolerance` seconds of `time`, or NULL. Takes a NULL `self`. */
const DsMark *ds_marks_find(const DsMarks *self, double time, double tolerance);
char *ds_marks_describe(const DsMarks *self, const DsMark *mark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsMarks, ds_marks_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsMarkFinder, ds_mark_finder_unref)

G_END_DECLS
