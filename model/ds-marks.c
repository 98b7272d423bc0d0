#include "config.h"

#include "model/ds-marks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/conditions/ds-conditions.h"

struct _DsMarkFinder {
  DsHitchFinder *hitches;
  GArray *notes; /* DsMark */
};

DsMarkFinder *
ds_mark_finder_new(void)
{
  DsMarkFinder *self = g_atomic_rc_box_new(DsMarkFinder);

  self->hitches = ds_hitch_finder_new();
  self->notes = g_array_new(FALSE, FALSE, sizeof(DsMark));
  return self;
}

DsMarkFinder *
ds_mark_finder_ref(DsMarkFinder *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_finder(gpointer data)
{
  DsMarkFinder *self = data;

  ds_hitch_finder_free(self->hitches);
  g_array_unref(self->notes);
}

void
ds_mark_finder_unref(DsMarkFinder *self)
{
  g_atomic_rc_box_release_full(self, clear_finder);
}

/* NaN while the frame's sample is still on its way. */
static double
find_time(const DsRunSnapshot *snapshot, guint64 frame)
{
  double time = ds_session_find_frame(snapshot->session, snapshot->source.run,
                                      snapshot->source.surface, frame);

  return isnan(time) && !snapshot->run->live ? snapshot->surface->last_time : time;
}

static void
add_captures(DsMarks *self)
{
  const DsRunSnapshot *snapshot = self->snapshot;

  for (guint i = 0; i < snapshot->captures->len; i++) {
    const DsCaptureInfo *capture = snapshot->captures->pdata[i];
    DsMark mark = {DS_MARK_CAPTURE, capture->time, capture->frame, i};

    if (capture->run == snapshot->source.run && !capture->live)
      g_array_append_val(self->marks, mark);
  }
}

static void
clear_spell(gpointer spell)
{
  g_free(((DsSpell *)spell)->summary);
}

static void
add_spells(DsMarks *self, const DsConditionHistory *history)
{
  g_autoptr(GArray) changes =
      ds_condition_history_list_changes(history, self->snapshot->source.run);

  self->spells = g_array_new(FALSE, FALSE, sizeof(DsSpell));
  g_array_set_clear_func(self->spells, clear_spell);
  for (guint i = 0; i < changes->len; i++) {
    const DsConditions *change = &g_array_index(changes, DsConditions, i);
    DsSpell spell = {change->time,
                     i + 1 < changes->len ? change[1].time : self->snapshot->surface->last_time,
                     ds_conditions_summarize(change)};
    DsMark mark = {DS_MARK_CONDITIONS, change->time, change->frame, i};

    g_array_append_val(self->spells, spell);
    g_array_append_val(self->marks, mark);
  }
}

static void
find_notes(DsMarkFinder *self, const DsRunSnapshot *snapshot)
{
  for (guint i = self->notes->len; i < snapshot->run->notes->len; i++) {
    guint64 frame = (guint64)ds_value_get_int(snapshot->run->notes->pdata[i], "frame", 0);
    DsMark mark = {DS_MARK_NOTE, find_time(snapshot, frame), frame, i};

    if (isnan(mark.time))
      return;
    g_array_append_val(self->notes, mark);
  }
}

DsMarks *
ds_mark_finder_update(DsMarkFinder *self, DsRunSnapshot *snapshot, GCancellable *cancellable,
                      GError **error)
{
  DsSpan span = ds_run_snapshot_get_span(snapshot, -INFINITY, INFINITY);
  g_autoptr(DsConditionHistory) history = ds_condition_history_read(snapshot->session, error);
  GArray *hitches =
      history ? ds_hitch_finder_update(self->hitches, &span, cancellable, error) : NULL;
  DsMarks *marks;

  if (hitches == NULL)
    return NULL;
  marks = g_new(DsMarks, 1);
  *marks = (DsMarks){ds_run_snapshot_ref(snapshot), g_array_new(FALSE, FALSE, sizeof(DsMark)),
                     hitches, NULL};
  add_captures(marks);
  add_spells(marks, history);
  find_notes(self, snapshot);
  g_array_append_vals(marks->marks, self->notes->data, self->notes->len);
  for (guint i = 0; i < hitches->len; i++) {
    const DsHitch *hitch = &g_array_index(hitches, DsHitch, i);
    DsMark mark = {DS_MARK_HITCH, hitch->time, hitch->frame, i};

    g_array_append_val(marks->marks, mark);
  }
  return marks;
}

void
ds_marks_free(DsMarks *self)
{
  ds_run_snapshot_unref(self->snapshot);
  g_array_unref(self->marks);
  g_array_unref(self->hitches);
  g_array_unref(self->spells);
  g_free(self);
}

const DsMark *
ds_marks_find(const DsMarks *self, double time, double tolerance)
{
  const DsMark *nearest = NULL;

  for (guint i = 0; self != NULL && i < self->marks->len; i++) {
    const DsMark *mark = &g_array_index(self->marks, DsMark, i);

    if (nearest != NULL && mark->kind != nearest->kind)
      break;
    if (fabs(mark->time - time) <= tolerance) {
      tolerance = fabs(mark->time - time);
      nearest = mark;
    }
  }
  return nearest;
}

char *
ds_marks_describe(const DsMarks *self, const DsMark *mark)
{
  unsigned long long frame = mark->frame;

  if (mark->kind == DS_MARK_CAPTURE)
    return g_strdup_printf(_("Capture %u, of frame %llu. Click to open it"), mark->index + 1,
                           frame);
  if (mark->kind == DS_MARK_CONDITIONS) {
    const char *summary = g_array_index(self->spells, DsSpell, mark->index).summary;

    return g_strdup_printf(_("From frame %llu: %s"), frame,
                           summary != NULL ? summary : _("back to normal"));
  }
  if (mark->kind == DS_MARK_NOTE) {
    const char *text = ds_value_get_string(self->snapshot->run->notes->pdata[mark->index], "text");

    return g_strdup_printf(_("Note in frame %llu: %s"), frame, text != NULL ? text : "");
  }

  const DsHitch *hitch = &g_array_index(self->hitches, DsHitch, mark->index);
  g_autofree char *took = ds_series_format(hitch->frame_time, "ms");
  g_autofree char *usual = ds_series_format(hitch->usual, "ms");
  g_autofree char *causes = ds_hitch_describe_causes(hitch);
  return g_strdup_printf(_("Frame %llu took %s instead of %s\n%s"), frame, took, usual, causes);
}
