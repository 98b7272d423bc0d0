/* Pairs the items of two sequences without changing their order. */
#pragma once

#include <glib.h>

/* Stands for no partner. */
#define DS_UNPAIRED G_MAXUINT

/* How good a pair two items are; 0 if they cannot be one. */
typedef guint (*DsPairScoreFunc)(guint a, guint b, gpointer data);

/* Returns the partner of each item of A, such that the sum of scores is highest. Of equal choices
 * it takes the earliest items. Long sequences are searched only near the diagonal, so as to score
 * about `budget` pairs. */
guint *ds_sequence_pair(guint n_a, guint n_b, gsize budget, DsPairScoreFunc score, gpointer data);

/* For each item, whether it is in the longest run of rising `partners`. */
gboolean *ds_sequence_find_in_order(const guint *partners, guint count);
