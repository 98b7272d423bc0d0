/* What `drawscope-cli diff` found, for the files that print it. */
#pragma once

#include "app/cli/ds-cli.h"
#include "model/compare/ds-first-difference.h"
#include "model/compare/ds-image-difference.h"
#include "model/compare/ds-run-comparison.h"

/* A part that was not compared is NULL. */
typedef struct {
  DsComparison *comparison;
  DsFirstDifference *first;
  DsImageDifference *image;
  char *image_failure; /* why there is no `image` */
  DsRunComparison *runs;
  GPtrArray *budgets; /* DsBudget */
  GPtrArray *failed;  /* static text: "events", "pixels" and "counters" */
} DsDiff;

/* With `all`, common differences are listed for each event too, and so is every counter. */
void ds_diff_print(const DsDiff *self, gboolean all);
void ds_diff_print_json(const DsDiff *self);
