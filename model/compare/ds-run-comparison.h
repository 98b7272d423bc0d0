/* The counters of two runs side by side, and budgets on how they may change. */
#pragma once

#include "model/ds-run-snapshot.h"

G_BEGIN_DECLS

typedef enum {
  DS_FIGURE_MEDIAN,
  DS_FIGURE_P95,
  DS_FIGURE_P99,
  DS_FIGURE_MEAN,
  DS_FIGURE_MAXIMUM,
  DS_N_FIGURES
} DsFigure;

typedef struct {
  DsCounterInfo counter;
  gsize frames[2];                 /* in which it was measured */
  double figures[2][DS_N_FIGURES]; /* NaN on a side that did not measure it */
} DsCounterChange;

/* Reference counted and immutable. */
typedef struct {
  DsRunSnapshot *runs[2]; /* a snapshot's `run` is NULL if its session has no frames */
  GArray *counters;       /* DsCounterChange: those that either run measured */
} DsRunComparison;

/* Each side is the run and surface of that capture, or with 0 the session's longest. Blocks. */
DsRunComparison *ds_run_comparison_new(DsSession *a, guint capture_a, DsSession *b, guint capture_b,
                                       GCancellable *cancellable, GError **error);
DsRunComparison *ds_run_comparison_new_for_runs(DsRunSnapshot *a, DsRunSnapshot *b,
                                                GCancellable *cancellable, GError **error);
DsRunComparison *ds_run_comparison_ref(DsRunComparison *self);
void ds_run_comparison_unref(DsRunComparison *self);

/* Whether both sides are the same frames of the same run. */
gboolean ds_run_comparison_is_one_run(const DsRunComparison *self);
/* NULL if neither run measured it. */
const DsCounterChange *ds_run_comparison_find(const DsRunComparison *self, const char *id);

/* One side's values for a graph, timed from its first frame. Like the figures, a time leaves out
 * that frame, which holds the program's start-up. Blocks. */
DsTimeline *ds_run_comparison_read_line(const DsRunComparison *self, guint side,
                                        const DsCounterChange *change, guint columns,
                                        GError **error);

/* Such as "p95". */
const char *ds_figure_get_id(DsFigure figure);

/* From A to B, such as "+12.5 %"; an amount if A's is 0, and "—" if either was not measured. */
char *ds_counter_change_format(const DsCounterChange *self, DsFigure figure);

/* The most that a figure of B's may be. */
typedef struct {
  char *id;
  DsFigure figure;
  gboolean growth;  /* `amount` is on top of A's figure */
  gboolean percent; /* and a percentage of it */
  double amount;
  /* Set by ds_budget_check(). */
  const DsCounterChange *change;
  double limit;
  gboolean exceeded;
} DsBudget;

/* Reads ID[:FIGURE]=LIMIT, as in "frame_time:p95=+10%", "draw_calls=+0" or "frame_time=16.7". */
DsBudget *ds_budget_parse(const char *text, GError **error);
/* Fails if a figure that it needs was not measured. */
gboolean ds_budget_check(DsBudget *self, const DsRunComparison *runs, GError **error);
void ds_budget_free(DsBudget *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsRunComparison, ds_run_comparison_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsBudget, ds_budget_free)

G_END_DECLS
