/* The row, output and pixel on view, and going to differences. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparer-private.h"

typedef struct {
  DsComparison *comparison;
  gboolean at_pixel;
  DsImageRef images[2];
  guint x, y;
} Search;

static void
free_search(gpointer search)
{
  ds_comparison_unref(((Search *)search)->comparison);
  g_free(search);
}

static gpointer
search_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const Search *search = data;

  if (!search->at_pixel)
    return ds_first_difference_find(search->comparison, cancellable, error);
  return ds_first_difference_find_at(search->comparison, search->images, search->x, search->y,
                                     error);
}

static void
submit_search(DsComparer *self, Search search)
{
  search.comparison = ds_comparison_ref(self->comparison);
  ds_worker_cancel(self->finder);
  ds_worker_submit(self->finder, g_memdup2(&search, sizeof search));
}

static void
go_to(DsComparer *self, const DsFirstDifference *finding)
{
  if (finding->row) {
    ds_comparer_set_output(self, finding->output);
    ds_comparer_set_pixel(self, finding->has_pixel, finding->x, finding->y);
    ds_comparer_set_row(self, finding->row->index);
  }
  ds_comparer_changed(self);
}

static void
on_found(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsComparer *self = owner;
  const Search *search = data;
  DsFirstDifference **slot = search->at_pixel ? &self->at_pixel : &self->first;

  g_clear_pointer(slot, ds_first_difference_free);
  *slot = result ? ds_worker_steal_result(self->finder) : g_new0(DsFirstDifference, 1);
  if (!result) {
    (*slot)->headline = g_strdup(_("Cannot find the first difference"));
    (*slot)->explanation = g_utf8_make_valid(error->message, -1);
  }
  if (search->at_pixel || self->wants_first)
    go_to(self, *slot);
  else
    ds_comparer_changed(self);
  self->wants_first = FALSE;
}

void
ds_comparer_init_position(DsComparer *self)
{
  self->finder = ds_worker_new(search_in_thread, on_found, self, free_search,
                               (GDestroyNotify)ds_first_difference_free);
}

void
ds_comparer_take_comparison(DsComparer *self, DsComparison *comparison)
{
  /* Panels point into the old one until they are told. */
  g_autoptr(DsComparison) old = self->comparison;

  ds_worker_cancel(self->finder);
  g_clear_pointer(&self->first, ds_first_difference_free);
  g_clear_pointer(&self->at_pixel, ds_first_difference_free);
  self->comparison = comparison;
  if (!old) {
    /* The last row shows the two finished frames. */
    self->row = comparison ? ds_comparison_get_n_rows(comparison) - 1 : 0;
    self->has_pixel = FALSE;
    g_clear_pointer(&self->output, g_free);
  }
  if (comparison)
    submit_search(self, (Search){0});
  ds_comparer_changed(self);
}

const DsComparisonRow *
ds_comparer_get_row(DsComparer *self)
{
  return self->comparison ? ds_comparison_get_row(self->comparison, self->row) : NULL;
}

static gboolean
find_selected_side(DsComparer *self, DsSide *side)
{
  DsCapture *selected = ds_selection_get_capture(self->selection);

  for (guint i = 2; selected && self->comparison && i > 0; i--) {
    *side = i - 1;
    if (self->chosen[*side].session == ds_capture_get_session(selected) &&
        self->chosen[*side].capture == ds_capture_get_number(selected))
      return TRUE;
  }
  return FALSE;
}

void
ds_comparer_set_row(DsComparer *self, guint index)
{
  const guint count = self->comparison ? ds_comparison_get_n_rows(self->comparison) : 0;
  DsSide side;

  if (count == 0)
    return;
  self->row = MIN(index, count - 1);
  if (find_selected_side(self, &side)) {
    const DsComparisonRow *row = ds_comparer_get_row(self);

    self->syncing = TRUE;
    ds_selection_set_event(self->selection, row->events[side] ?: MAX(row->reached[side], 1));
    self->syncing = FALSE;
  }
  ds_comparer_changed(self);
}

void
ds_comparer_follow_selection(DsComparer *self)
{
  DsSide side;

  if (self->syncing || !find_selected_side(self, &side))
    return;

  const DsComparisonRow *row =
      ds_comparison_find_row(self->comparison, side, ds_selection_get_event(self->selection));
  if (row) {
    self->row = row->index;
    ds_comparer_changed(self);
  }
}

gboolean
ds_comparer_row_differs(DsComparer *self, const DsComparisonRow *row)
{
  return row->match == DS_MATCH_CHANGED ? !self->folded || row->n_particular > 0
                                        : row->match != DS_MATCH_SAME;
}

static gboolean
is_stop(DsComparer *self, const DsComparisonRow *row, DsStride stride)
{
  const DsEvent *event = ds_comparison_get_any_event(self->comparison, row);

  if (stride == DS_STRIDE_PASS)
    return event->number == event->pass->last_event;
  if ((stride == DS_STRIDE_DIFFERENCE || self->only_differences) &&
      !ds_comparer_row_differs(self, row))
    return FALSE;
  return stride != DS_STRIDE_DRAW || event->kind == DS_EVENT_DRAW;
}

gboolean
ds_comparer_step(DsComparer *self, DsStride stride, int direction)
{
  const DsComparisonRow *row = ds_comparer_get_row(self);

  while (row && (row = ds_comparison_get_row(self->comparison, row->index + (guint)direction))) {
    if (is_stop(self, row, stride)) {
      ds_comparer_set_row(self, row->index);
      return TRUE;
    }
  }
  return FALSE;
}

const char *
ds_comparer_get_output(DsComparer *self)
{
  return self->output;
}

void
ds_comparer_set_output(DsComparer *self, const char *name)
{
  g_autofree char *old = self->output;

  self->output = g_strdup(name);
  ds_comparer_changed(self);
}

gboolean
ds_comparer_get_pixel(DsComparer *self, guint *x, guint *y)
{
  *x = self->x;
  *y = self->y;
  return self->has_pixel && self->comparison;
}

void
ds_comparer_set_pixel(DsComparer *self, gboolean picked, guint x, guint y)
{
  self->has_pixel = picked;
  self->x = x;
  self->y = y;
  ds_comparer_changed(self);
}

void
ds_comparer_go_to_first_difference(DsComparer *self)
{
  g_clear_pointer(&self->at_pixel, ds_first_difference_free);
  self->wants_first = !self->first;
  if (self->first)
    go_to(self, self->first);
  else if (self->comparison)
    submit_search(self, (Search){0});
}

void
ds_comparer_go_to_pixel_difference(DsComparer *self)
{
  Search search = {.at_pixel = TRUE, .x = self->x, .y = self->y};

  if (!self->has_pixel || !ds_comparer_get_row(self))
    return;
  ds_comparison_get_images(self->comparison, ds_comparer_get_row(self), self->output,
                           search.images);
  submit_search(self, search);
}

const DsFirstDifference *
ds_comparer_get_finding(DsComparer *self)
{
  return self->at_pixel ?: self->first;
}
