/* A profile as a table: of events, of passes, or of buckets of draws that have something alike. */
#pragma once

#include "model/profile/ds-profile.h"

G_BEGIN_DECLS

typedef enum {
  DS_COSTS_BY_EVENT,
  DS_COSTS_BY_PASS,
  DS_COSTS_BY_PROGRAM,
  DS_COSTS_BY_TEXTURE, /* a draw counts for each texture that it samples */
  DS_COSTS_BY_TARGET,
  DS_COSTS_BY_BLEND,
} DsCostGrouping;

/* In that order, and ending in NULL: "event", "pass"… */
extern const char *const ds_cost_groupings[];

typedef struct {
  char *title;
  char *detail;     /* may be empty */
  guint number;     /* of an event or a pass, or else 0 */
  guint64 resource; /* that the bucket stands for, or 0 */
  GArray *events;   /* guint, in order; never empty */
  guint costliest;  /* of those */
  DsEstimate cost;
  double share; /* of the frame's total */
  guint draws;
  double primitives, pixels_changed; /* NaN where a count is not known, as for the counters */
  double *counters;                  /* one for each of the profile's */
} DsCostRow;

/* A column to sort by. The profile's counter `i` is DS_COST_FIRST_COUNTER + i. */
typedef enum {
  DS_COST_ORDER, /* in the frame */
  DS_COST_TITLE,
  DS_COST_DETAIL,
  DS_COST_MS,
  DS_COST_SPREAD,
  DS_COST_DRAWS,
  DS_COST_PRIMITIVES,
  DS_COST_PIXELS_CHANGED,
  DS_COST_FIRST_COUNTER,
} DsCostColumn;

/* DsCostRow, the costliest first. Blocks. */
GPtrArray *ds_cost_rows_new(DsProfile *profile, DsCostGrouping grouping, GCancellable *cancellable,
                            GError **error);

/* Rows with no value come last either way. */
void ds_cost_rows_sort(GPtrArray *rows, guint column, gboolean descending);

/* Of any column but the two of text. The spread is half the distance between the quartiles. */
double ds_cost_row_get_number(const DsCostRow *row, guint column);
gboolean ds_cost_row_has_event(const DsCostRow *row, guint event);

G_END_DECLS
