/* Counters as a table, with a row for each frame in the order in which they ended. */
#pragma once

#include "model/ds-catalogue.h"

G_BEGIN_DECLS

typedef struct {
  guint64 frame;
  double time;
  guint surface;
  guint index; /* among its surface's samples */
} DsCounterRowInfo;

/* `run` and `counters` are borrowed. */
typedef struct {
  const DsRunInfo *run;
  const DsCounterInfo *counters;
  guint n_counters;
  GArray *rows;       /* DsCounterRowInfo */
  GPtrArray *columns; /* for each counter, a double for each row */
} DsCounterRows;

/* `counters` holds DsCounterInfo. A NULL `surface` is every surface. Blocks. */
DsCounterRows *ds_counter_rows_read(DsSession *session, const DsRunInfo *run, GArray *counters,
                                    const guint64 *surface, GError **error);
void ds_counter_rows_free(DsCounterRows *self);

/* NaN where it was not measured. */
double ds_counter_rows_get(const DsCounterRows *self, guint counter, guint row);

/* A DsCounterInfo for each counter that has a value in some frame. One that cannot be read is
 * among them, so that reading its rows says why. Blocks. */
GArray *ds_counter_rows_find_measured(DsSession *session, const DsRunInfo *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsCounterRows, ds_counter_rows_free)

G_END_DECLS
