#include "model/compare/ds-sequence.h"

#define MIN_REACH 16
/* The most that a difference in length widens the search. */
#define MAX_SHIFT 256

typedef enum {
  SKIP_A,
  SKIP_B,
  PAIR,
} Step;

/* The items of B that are tried for one of A. */
typedef struct {
  guint n_a, n_b, width;
} Band;

static guint
band_get_start(const Band *band, guint a)
{
  const gint64 middle = (gint64)(((guint64)a * 2 + 1) * band->n_b / ((guint64)band->n_a * 2));
  return (guint)CLAMP(middle - band->width / 2, 0, (gint64)(band->n_b - band->width));
}

guint *
ds_sequence_pair(guint n_a, guint n_b, gsize budget, DsPairScoreFunc score, gpointer data)
{
  guint *partners = g_new(guint, n_a + 1);

  memset(partners, 0xff, n_a * sizeof *partners);
  if (n_a == 0 || n_b == 0)
    return partners;

  const gsize shift = MIN(MAX(n_a, n_b) - MIN(n_a, n_b), MAX_SHIFT);
  const gsize least = 2 * (MIN_REACH + shift + n_b / n_a);
  const Band band = {n_a, n_b, (guint)MIN(MAX(budget / n_a, least), n_b)};
  g_autofree guint8 *steps = g_malloc((gsize)n_a * band.width);
  /* best[b] is the highest sum for the items of A so far and the first b of B. */
  g_autofree guint64 *best = g_new0(guint64, (gsize)n_b + 1);
  guint filled = 0;

  for (guint a = 0; a < n_a; a++) {
    const guint start = band_get_start(&band, a);

    for (; filled < start + band.width; filled++)
      best[filled + 1] = best[filled];

    guint64 diagonal = best[start];
    for (guint b = start; b < start + band.width; b++) {
      const guint gain = score(a, b, data);
      const guint64 above = best[b + 1];
      Step step = above >= best[b] ? SKIP_A : SKIP_B;

      best[b + 1] = MAX(above, best[b]);
      if (gain > 0 && diagonal + gain > best[b + 1]) {
        best[b + 1] = diagonal + gain;
        step = PAIR;
      }
      steps[(gsize)a * band.width + b - start] = (guint8)step;
      diagonal = above;
    }
  }

  for (guint a = n_a, b = n_b; a > 0 && b > 0;) {
    const guint start = band_get_start(&band, a - 1);

    b = MIN(b, start + band.width);
    const Step step = b <= start ? SKIP_A : steps[(gsize)(a - 1) * band.width + b - 1 - start];
    if (step == PAIR)
      partners[a - 1] = b - 1;
    a -= step != SKIP_B;
    b -= step != SKIP_A;
  }
  return partners;
}

gboolean *
ds_sequence_find_in_order(const guint *partners, guint count)
{
  gboolean *in_order = g_new0(gboolean, count + 1);
  /* ends[n] is the item with the lowest partner that ends a run of n + 1. */
  g_autofree guint *ends = g_new(guint, count + 1);
  g_autofree guint *previous = g_new(guint, count + 1);
  guint length = 0;

  for (guint i = 0; i < count; i++) {
    guint low = 0, high = length;

    if (partners[i] == DS_UNPAIRED)
      continue;
    while (low < high) {
      const guint middle = low + (high - low) / 2;
      if (partners[ends[middle]] < partners[i])
        low = middle + 1;
      else
        high = middle;
    }
    previous[i] = low ? ends[low - 1] : DS_UNPAIRED;
    ends[low] = i;
    length = MAX(length, low + 1);
  }
  for (guint i = length ? ends[length - 1] : DS_UNPAIRED; i != DS_UNPAIRED; i = previous[i])
    in_order[i] = TRUE;
  return in_order;
}
