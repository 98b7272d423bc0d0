/* Folds the differences that most draws have into one line each. */
#include "model/compare/ds-comparison-private.h"

#define MIN_DRAWS 4
/* A constant, a piece of state or one set of data may be common to the draws of some shaders only,
 * as a camera is to the scene and not to its shadows. Those must be one in this many of all draws.
 */
#define MIN_SHARE 25

typedef struct {
  DsCommonDifference common;
  GHashTable *programs; /* of the draws in which it differs */
  gboolean folded;
} Tally;

static void
free_tally(gpointer tally)
{
  g_hash_table_unref(((Tally *)tally)->programs);
  g_free(tally);
}

static void
tally_row(const DsComparisonRow *row, guint64 *program, GHashTable *tallies)
{
  for (guint i = 0; i < row->n_differences; i++) {
    const DsDifference *difference = row->differences[i];
    Tally *tally = g_hash_table_lookup(tallies, difference->path);

    if (!tally) {
      tally = g_new0(Tally, 1);
      tally->common = (DsCommonDifference){.example = difference, .first_row = row->index};
      tally->programs = g_hash_table_new(g_int64_hash, g_int64_equal);
      g_hash_table_insert(tallies, (gpointer)difference->path, tally);
    }
    tally->common.n_draws++;
    tally->common.varies |= difference != tally->common.example;
    g_hash_table_add(tally->programs, program);
  }
}

static gboolean
is_common(DsComparison *self, const Tally *tally, GHashTable *draws_by_program)
{
  const DsDifferenceKind kind = tally->common.example->kind;
  const guint64 count = tally->common.n_draws;
  guint candidates = 0;
  GHashTableIter iter;
  gpointer program;

  if (count < MIN_DRAWS)
    return FALSE;
  if (kind == DS_DIFFERENCE_SHADER ||
      (tally->common.varies && kind != DS_DIFFERENCE_CONSTANT && kind != DS_DIFFERENCE_STATE))
    return 2 * count > self->counts.matched_draws;
  for (g_hash_table_iter_init(&iter, tally->programs);
       g_hash_table_iter_next(&iter, &program, NULL);)
    candidates += GPOINTER_TO_UINT(g_hash_table_lookup(draws_by_program, program));
  return 2 * count > candidates && MIN_SHARE * count >= self->counts.matched_draws;
}

static int
compare_common(gconstpointer first, gconstpointer second)
{
  const DsCommonDifference *a = first, *b = second;

  if (a->n_draws != b->n_draws)
    return a->n_draws > b->n_draws ? -1 : 1;
  return strcmp(a->example->path, b->example->path);
}

static int
compare_differences(gconstpointer first, gconstpointer second, gpointer data)
{
  const DsDifference *a = *(const DsDifference *const *)first;
  const DsDifference *b = *(const DsDifference *const *)second;

  return a->common != b->common ? a->common - b->common : (int)a->kind - (int)b->kind;
}

static void
sort_row(DsComparisonRow *row, GHashTable *tallies)
{
  for (guint i = 0; i < row->n_differences; i++) {
    DsDifference *difference = (DsDifference *)row->differences[i];
    const Tally *tally = g_hash_table_lookup(tallies, difference->path);

    difference->common = tally && tally->folded;
    row->n_particular += difference->common ? 0 : 1;
  }
  if (row->n_differences > 1)
    g_qsort_with_data(row->differences, (int)row->n_differences, sizeof(gpointer),
                      compare_differences, NULL);
}

void
ds_comparison_fold(DsComparison *self)
{
  /* Each path is stored once, so its address is key enough. */
  g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, free_tally);
  g_autoptr(GHashTable) draws_by_program = g_hash_table_new(g_int64_hash, g_int64_equal);
  DsComparisonRow *rows = (DsComparisonRow *)self->rows->data;
  GHashTableIter iter;
  gpointer item;

  for (guint i = 0; i < self->rows->len; i++) {
    if (!rows[i].stands[DS_SIDE_A] || !rows[i].events[DS_SIDE_B])
      continue;

    DsEventFacts *event = &self->facts->events[DS_SIDE_A][rows[i].events[DS_SIDE_A] - 1];
    if (event->event->kind != DS_EVENT_DRAW)
      continue;
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(draws_by_program, &event->program));
    g_hash_table_insert(draws_by_program, &event->program, GUINT_TO_POINTER(count + 1));
    tally_row(&rows[i], &event->program, tallies);
  }

  for (g_hash_table_iter_init(&iter, tallies); g_hash_table_iter_next(&iter, NULL, &item);) {
    Tally *tally = item;
    tally->folded = is_common(self, tally, draws_by_program);
    if (tally->folded)
      g_array_append_val(self->common, tally->common);
  }
  g_array_sort(self->common, compare_common);
  for (guint i = 0; i < self->rows->len; i++)
    sort_row(&rows[i], tallies);
}
