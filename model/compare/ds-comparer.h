/* What the panels of the Compare mode share: the two sides, their comparison, and a place in it. */
#pragma once

#include "model/compare/ds-first-difference.h"
#include "model/ds-selection.h"

G_BEGIN_DECLS

/* A capture, or a run that has none. */
typedef struct {
  DsSession *session; /* NULL if nothing is chosen */
  guint capture;      /* 0 for a run */
  guint run, surface; /* only for a run */
  char *title;        /* only in the list of choices */
} DsChoice;

/* For the main thread only. The signal "changed" follows any change.
 *
 * Properties: "view" ("side-by-side", "wipe", "blink" or "heat-map"), "folded" (common differences
 * are) and "only-differences" (the list leaves out the rest). */
#define DS_TYPE_COMPARER (ds_comparer_get_type())
G_DECLARE_FINAL_TYPE(DsComparer, ds_comparer, DS, COMPARER, GObject)

/* The selection owns it. */
DsComparer *ds_comparer_get(DsSelection *selection);

/* Nothing is read before this. Until the user chooses, it has the selected capture compared with
 * its neighbour. */
void ds_comparer_wake(DsComparer *self);

/* DsChoice: those of the selection's session, then those of the other one. */
GPtrArray *ds_comparer_get_choices(DsComparer *self);
const DsChoice *ds_comparer_get_chosen(DsComparer *self, DsSide side);
/* Its position among the choices, or G_MAXUINT. */
guint ds_comparer_find_chosen(DsComparer *self, DsSide side);
gboolean ds_choice_equal(const DsChoice *a, const DsChoice *b);
void ds_comparer_choose(DsComparer *self, const DsChoice *a, const DsChoice *b);
/* Offers the captures of a second session, and makes its last one A. */
void ds_comparer_set_other_session(DsComparer *self, DsSession *session, const char *name);

const DsTolerance *ds_comparer_get_tolerance(DsComparer *self);
void ds_comparer_set_tolerance(DsComparer *self, const DsTolerance *tolerance);
const char *ds_comparer_get_view(DsComparer *self);
gboolean ds_comparer_get_folded(DsComparer *self);
gboolean ds_comparer_get_only_differences(DsComparer *self);

/* NULL while it is being made, if it failed, or unless both sides are captures. */
DsComparison *ds_comparer_get_comparison(DsComparer *self);
gboolean ds_comparer_is_busy(DsComparer *self);
const GError *ds_comparer_get_error(DsComparer *self);

/* NULL with no comparison. The selection's event and the row follow each other while the selected
 * capture is one of the two. */
const DsComparisonRow *ds_comparer_get_row(DsComparer *self);
void ds_comparer_set_row(DsComparer *self, guint index);
/* Whether a row is more than the same, given "folded". */
gboolean ds_comparer_row_differs(DsComparer *self, const DsComparisonRow *row);

typedef enum {
  DS_STRIDE_EVENT,
  DS_STRIDE_DRAW,
  DS_STRIDE_PASS,
  DS_STRIDE_DIFFERENCE,
} DsStride;

/* False if there is no further such row. */
gboolean ds_comparer_step(DsComparer *self, DsStride stride, int direction);

/* The name of the output on view, or NULL for the main one. */
const char *ds_comparer_get_output(DsComparer *self);
void ds_comparer_set_output(DsComparer *self, const char *name);
/* In A's image, or B's if A has none. False if none is picked. */
gboolean ds_comparer_get_pixel(DsComparer *self, guint *x, guint *y);
void ds_comparer_set_pixel(DsComparer *self, gboolean picked, guint x, guint y);

/* Each goes there once it is known. */
void ds_comparer_go_to_first_difference(DsComparer *self);
void ds_comparer_go_to_pixel_difference(DsComparer *self);
/* What the later of those found, or else the frame's first difference. NULL until it is known. */
const DsFirstDifference *ds_comparer_get_finding(DsComparer *self);

G_END_DECLS
