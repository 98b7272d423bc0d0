#include "config.h"

#include "model/ds-counter-rows.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-error.h"

static int
compare_rows(gconstpointer a, gconstpointer b)
{
  const DsCounterRowInfo *first = a, *second = b;
  return (first->frame > second->frame) - (first->frame < second->frame);
}

static gboolean
read_rows(DsCounterRows *self, DsSession *session, const guint64 *only, GError **error)
{
  const DsRunInfo *run = self->run;

  for (guint source = 0; source < run->surfaces->len; source++) {
    DsSeries series = {run->number, g_array_index(run->surfaces, DsSurfaceInfo, source).surface, 0};
    if (only && series.surface != *only)
      continue;
    g_autoptr(GArray) samples =
        ds_session_read_samples(session, &series, -INFINITY, INFINITY, error);
    if (!samples)
      return FALSE;
    for (guint i = 0; i < samples->len; i++) {
      const DsSample *sample = &g_array_index(samples, DsSample, i);
      DsCounterRowInfo row = {sample->frame, sample->time, series.surface, i};
      g_array_append_val(self->rows, row);
    }
  }
  if (only && self->rows->len == 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("Run %u has no surface %u; “drawscope-cli info” lists them"), run->number,
                (guint)*only);
    return FALSE;
  }
  g_array_sort(self->rows, compare_rows);
  return TRUE;
}

static gboolean
read_column(DsCounterRows *self, DsSession *session, guint counter, GError **error)
{
  g_autoptr(GHashTable) surfaces =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  double *values = g_new(double, self->rows->len);

  g_ptr_array_add(self->columns, values);
  for (guint i = 0; i < self->rows->len; i++) {
    const DsCounterRowInfo *row = &g_array_index(self->rows, DsCounterRowInfo, i);
    GArray *samples = g_hash_table_lookup(surfaces, GUINT_TO_POINTER(row->surface));
    if (!samples) {
      DsSeries series = {self->run->number, row->surface, self->counters[counter].position};
      samples = ds_session_read_samples(session, &series, -INFINITY, INFINITY, error);
      if (!samples)
        return FALSE;
      g_hash_table_insert(surfaces, GUINT_TO_POINTER(row->surface), samples);
    }
    values[i] =
        row->index < samples->len ? g_array_index(samples, DsSample, row->index).value : NAN;
  }
  return TRUE;
}

DsCounterRows *
ds_counter_rows_read(DsSession *session, const DsRunInfo *run, GArray *counters,
                     const guint64 *surface, GError **error)
{
  g_autoptr(DsCounterRows) self = g_new(DsCounterRows, 1);

  *self = (DsCounterRows){run, (const DsCounterInfo *)counters->data, counters->len,
                          g_array_new(FALSE, FALSE, sizeof(DsCounterRowInfo)),
                          g_ptr_array_new_with_free_func(g_free)};
  if (!read_rows(self, session, surface, error))
    return NULL;
  for (guint counter = 0; counter < self->n_counters; counter++)
    if (!read_column(self, session, counter, error))
      return NULL;
  return g_steal_pointer(&self);
}

void
ds_counter_rows_free(DsCounterRows *self)
{
  g_array_unref(self->rows);
  g_ptr_array_unref(self->columns);
  g_free(self);
}

double
ds_counter_rows_get(const DsCounterRows *self, guint counter, guint row)
{
  return ((const double *)self->columns->pdata[counter])[row];
}

GArray *
ds_counter_rows_find_measured(DsSession *session, const DsRunInfo *run)
{
  GArray *counters = g_array_new(FALSE, FALSE, sizeof(DsCounterInfo));

  for (guint position = 0; position < ds_catalogue_get_length(run); position++) {
    DsCounterInfo counter = ds_catalogue_get(run, position);
    DsSummary summary = {0};
    gboolean kept = FALSE;
    for (guint i = 0; i < run->surfaces->len && !kept; i++) {
      DsSeries series = {run->number, g_array_index(run->surfaces, DsSurfaceInfo, i).surface,
                         position};
      kept = !ds_session_summarize(session, &series, 0, run->seconds + 1, &summary, 1, NULL) ||
             summary.count > 0;
    }
    if (kept)
      g_array_append_val(counters, counter);
  }
  return counters;
}
