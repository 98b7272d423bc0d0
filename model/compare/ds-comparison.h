/* Two captures with their events aligned by what they draw, and the inputs in which they differ. */
#pragma once

#include "model/ds-image.h"

G_BEGIN_DECLS

/* Whatever there is one of for each capture is an array of two. */
typedef enum {
  DS_SIDE_A,
  DS_SIDE_B,
} DsSide;

/* All zeroes is exact. A difference up to the tolerance is none; where values are above 1 in size,
 * it is relative to the larger, except in integer images. */
typedef struct {
  double number; /* constants, state and vertex attributes that are floats */
  double pixel;  /* each channel of a pixel, as stored: 1 / 255.0 is one step of 8 bits */
} DsTolerance;

typedef enum {
  DS_DIFFERENCE_TARGET,
  DS_DIFFERENCE_SHADER,
  DS_DIFFERENCE_GEOMETRY,
  DS_DIFFERENCE_TEXTURE,
  DS_DIFFERENCE_CONSTANT,
  DS_DIFFERENCE_STATE,
  DS_N_DIFFERENCE_KINDS
} DsDifferenceKind;

/* One side of a difference. With neither text nor numbers, that side has no such input. */
typedef struct {
  const char *text; /* an enum, a description, or the whole source of a shader */
  const double *numbers;
  guint n_numbers;
  guint rows; /* of a matrix, whose numbers run column by column; else 0 */
  DsScalar scalar;
  gboolean array; /* false: `numbers` is a lone value */
  gboolean boolean;
  DsImageRef image; /* of a texture; its resource is 0 otherwise */
  guint64 digest;   /* of a texture's stored pixels, or 0 */
} DsOperand;

/* Pairs that differ in the same way share one. */
typedef struct {
  DsDifferenceKind kind;
  /* Such as "uniforms.u_color", "uniforms[Camera].view", "shaders[fragment].source",
   * "textures[u_albedo].pixels", "vertex_input.attributes[a_position].data" or
   * "raster_operations.depth_func". */
  const char *path;
  DsOperand sides[2];
  const char *detail; /* such as "First at vertex 12", or NULL */
  gboolean common;    /* a DsCommonDifference stands for it */
} DsDifference;

/* An input that differs in most of the draws that could have it, such as the camera's matrix. */
typedef struct {
  const DsDifference *example; /* that of the first such draw */
  guint first_row;
  guint n_draws;
  gboolean varies; /* the values are not the same in all those draws */
} DsCommonDifference;

typedef enum {
  DS_MATCH_SAME,
  DS_MATCH_CHANGED,
  DS_MATCH_ADDED,   /* only in B */
  DS_MATCH_REMOVED, /* only in A */
  DS_MATCH_MOVED,   /* out of order; it may have differences as well */
  DS_N_MATCHES
} DsMatch;

/* One line of the two lists side by side. Each list keeps its order, so a moved event has two rows:
 * one where it stands in A, and one where it stands in B. */
typedef struct {
  guint index;
  DsMatch match;
  guint events[2];    /* 0 on the side that lacks it */
  gboolean stands[2]; /* whether this is its place in that list */
  guint reached[2];   /* the last event of each list up to this row, or 0 */
  /* The event's own inputs: not what earlier events left in its targets, or rendered for it. */
  const DsDifference *const *differences;
  guint n_differences;
  guint n_particular;  /* the first so many are not common */
  gboolean incomplete; /* some input was not recorded, and so not compared */
} DsComparisonRow;

typedef struct {
  guint events[DS_N_MATCHES]; /* a moved event counts once, and only as moved */
  guint only_common;          /* of the changed, those with no particular difference */
  guint matched_draws;
  guint incomplete;
} DsComparisonCounts;

/* Reference counted and immutable, so it may be shared between threads. It owns all that its
 * getters return. */
typedef struct _DsComparison DsComparison;

/* The captures may be of different sessions. A NULL `tolerance` is exact. Blocks. */
DsComparison *ds_comparison_new(DsCapture *a, DsCapture *b, const DsTolerance *tolerance,
                                GCancellable *cancellable, GError **error);
DsComparison *ds_comparison_ref(DsComparison *self);
void ds_comparison_unref(DsComparison *self);

DsCapture *ds_comparison_get_capture(DsComparison *self, DsSide side);
const DsTolerance *ds_comparison_get_tolerance(DsComparison *self);
const DsComparisonCounts *ds_comparison_get_counts(DsComparison *self);
/* Such as "212 same, 3 changed, 1 added". */
char *ds_comparison_summarize(DsComparison *self);

/* Rows count from 0. NULL for a row or an event that does not exist. */
guint ds_comparison_get_n_rows(DsComparison *self);
const DsComparisonRow *ds_comparison_get_row(DsComparison *self, guint index);
const DsComparisonRow *ds_comparison_find_row(DsComparison *self, DsSide side, guint event);
/* The row's event on one side, or NULL; and on whichever side it stands, A first. */
const DsEvent *ds_comparison_get_event(DsComparison *self, const DsComparisonRow *row, DsSide side);
const DsEvent *ds_comparison_get_any_event(DsComparison *self, const DsComparisonRow *row);

/* Such as "Event 12" or "Event 12 (14 in B)". */
char *ds_comparison_row_dup_name(const DsComparisonRow *row);

/* The commonest first. */
guint ds_comparison_get_n_common(DsComparison *self);
const DsCommonDifference *ds_comparison_get_common(DsComparison *self, guint index);

/* The pictures to show for a row: the output called `output` (NULL, or one that it lacks: its main
 * one) after the event. Where one side lacks the event, that side has the corresponding image as it
 * is by then. A side with nothing to show has a resource of 0. */
void ds_comparison_get_images(DsComparison *self, const DsComparisonRow *row, const char *output,
                              DsImageRef images[2]);

/* Such as "added" and "constant"; and translated, for people. */
const char *ds_match_get_id(DsMatch match);
const char *ds_match_get_title(DsMatch match);
const char *ds_difference_kind_get_id(DsDifferenceKind kind);
const char *ds_difference_kind_get_title(DsDifferenceKind kind);

/* One side on one short line. Of a long array it has the part where the sides begin to differ, and
 * of a shader the number of lines: ds-line-diff.h has the rest. */
char *ds_difference_format(const DsDifference *self, DsSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsComparison, ds_comparison_unref)

G_END_DECLS
