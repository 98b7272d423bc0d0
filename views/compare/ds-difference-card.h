/* One input in which two events differ, with its two values in the form that suits them. */
#pragma once

#include <gtk/gtk.h>

#include "model/compare/ds-comparison.h"

G_BEGIN_DECLS

/* `remark` goes under the path, and may be NULL. The card copies all that it shows. */
GtkWidget *ds_difference_card_new(DsComparison *comparison, const DsDifference *difference,
                                  const char *remark);

G_END_DECLS
