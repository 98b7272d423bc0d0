/* The inside of a DsComparison, for the files that build it. */
#pragma once

#include "model/compare/ds-align.h"

struct _DsComparison {
  DsFacts *facts;
  DsTolerance tolerance;
  DsComparisonCounts counts;
  GArray *rows;            /* DsComparisonRow */
  guint *places[2];        /* the row in which event i + 1 stands */
  GArray *common;          /* DsCommonDifference */
  GPtrArray *owned;        /* the rows' lists, and whatever else is freed with g_free() */
  GHashTable *differences; /* by the two facts */
  /* Images that matched events render to: each one's first counterpart, and all the pairs. */
  GHashTable *counterparts[2], *target_pairs;
};

/* Gives the row of a pair its differences. */
void ds_comparison_find_differences(DsComparison *self, DsComparisonRow *row);
/* Finds the common differences, and moves them to the end of each row's list. */
void ds_comparison_fold(DsComparison *self);

/* The image that the other side renders to where this side renders to `serial`, or 0. */
guint64 ds_comparison_find_counterpart(DsComparison *self, DsSide side, guint64 serial);
gboolean ds_comparison_targets_correspond(DsComparison *self, guint64 a, guint64 b);

/* The output of `other` that is to it what output `index` is to `event`, or NULL. Several may have
 * one name, as the levels of a mipmap do. */
const DsOutput *ds_event_find_same_output(const DsEvent *other, const DsEvent *event, guint index);
/* The input of `event` that is used as `input` is in another, or NULL. */
const DsInput *ds_event_find_same_input(const DsEvent *event, const DsInput *input);
/* Such as "textures[u_albedo].pixels", with `member` at the end. */
char *ds_input_dup_path(const DsInput *input, const char *member);
/* Its title and summary. */
char *ds_capture_describe_image(DsCapture *capture, guint64 serial);

gboolean ds_numbers_differ(double a, double b, double tolerance, gboolean relative);
