/* From what is chosen in a window to an anchor, and back. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/review/ds-review-private.h"

static void
point(DsReview *self, DsAnchorKind kind, gboolean by_user)
{
  if (by_user)
    self->subject = kind;
  g_signal_emit_by_name(self, "pointed");
}

void
ds_review_point_at_region(DsReview *self, const DsRect *region)
{
  if (!region && self->region.width == 0)
    return;
  self->region = region && ds_selection_get_image(self->selection, &self->region_image)
                     ? *region
                     : (DsRect){0};
  point(self, DS_ANCHOR_REGION, region != NULL);
}

const DsRect *
ds_review_get_region(DsReview *self)
{
  DsImageRef image;

  return self->region.width > 0 && ds_selection_get_image(self->selection, &image) &&
                 image.resource == self->region_image.resource &&
                 image.level == self->region_image.level
             ? &self->region
             : NULL;
}

void
ds_review_point_at_line(DsReview *self, const DsShaderLine *line, gboolean by_user)
{
  self->line = line ? *line : (DsShaderLine){0};
  point(self, DS_ANCHOR_LINE, line && by_user);
}

void
ds_review_point_at_constant(DsReview *self, const char *path, gboolean by_user)
{
  g_free(self->constant);
  self->constant = g_strdup(path);
  point(self, DS_ANCHOR_CONSTANT, path && by_user);
}

static gboolean
is_available(DsReview *self, DsAnchorKind kind)
{
  DsDashboard *dashboard = ds_dashboard_get(self->selection);
  const gboolean has_event = ds_selection_get_event(self->selection) != 0;
  DsImageRef image;
  double from, to;

  switch (kind) {
  case DS_ANCHOR_SESSION:
    return TRUE;
  case DS_ANCHOR_CAPTURE:
    return ds_selection_get_capture(self->selection) != NULL;
  case DS_ANCHOR_EVENT:
    return has_event;
  case DS_ANCHOR_PIXEL:
    return ds_selection_get_pixel(self->selection, NULL, NULL) &&
           ds_selection_get_image(self->selection, &image);
  case DS_ANCHOR_REGION:
    return ds_review_get_region(self) != NULL;
  case DS_ANCHOR_LINE:
    return has_event && self->line.line != 0;
  case DS_ANCHOR_CONSTANT:
    return has_event && self->constant != NULL;
  case DS_ANCHOR_TIME:
    return ds_dashboard_get_frames(dashboard) && ds_dashboard_get_range(dashboard, &from, &to);
  default:
    return FALSE;
  }
}

DsAnchorKind
ds_review_get_subject(DsReview *self)
{
  DsAnchorKind kind = is_available(self, self->subject) ? self->subject : DS_ANCHOR_EVENT;

  while (!is_available(self, kind))
    kind--;
  return kind;
}

void
ds_review_set_subject(DsReview *self, DsAnchorKind kind)
{
  point(self, kind, TRUE);
}

static DsAnchor *
new_time_anchor(DsDashboard *dashboard)
{
  const DsRunSnapshot *snapshot = ds_dashboard_get_frames(dashboard);
  g_autofree char *graphs = ds_graph_set_to_string(ds_dashboard_get_graphs(dashboard));
  DsAnchor *anchor = ds_anchor_new(DS_ANCHOR_TIME);
  double from, to;

  anchor->run = g_strdup(snapshot->run->uuid);
  anchor->surface = snapshot->source.surface;
  ds_dashboard_get_range(dashboard, &anchor->from, &anchor->to);
  ds_dashboard_get_span(dashboard, &from, &to);
  ds_anchor_set_look_number(anchor, "counters.from", from);
  ds_anchor_set_look_number(anchor, "counters.to", to);
  ds_anchor_set_look(anchor, "counters.graphs", graphs);
  return anchor;
}

DsAnchor *
ds_review_new_anchor(DsReview *self, DsAnchorKind kind)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);
  const guint run = capture ? ds_capture_get_info(capture)->run : 0;

  if (!self->notes || !is_available(self, kind))
    return NULL;
  if (kind == DS_ANCHOR_TIME)
    return new_time_anchor(ds_dashboard_get(self->selection));

  DsAnchor *anchor =
      ds_anchor_new_from_selection(kind, self->selection,
                                   run > 0 && run <= self->notes->runs->len
                                       ? ((DsRunInfo *)self->notes->runs->pdata[run - 1])->uuid
                                       : NULL);
  if (kind == DS_ANCHOR_REGION)
    anchor->area = self->region;
  if (kind == DS_ANCHOR_LINE || (anchor->capture && self->line.line > 1))
    anchor->shader = self->line;
  if (anchor->capture) {
    anchor->constant = g_strdup(self->constant);
    g_signal_emit_by_name(self, "look", anchor);
  }
  return anchor;
}

gboolean
ds_review_can_visit(DsReview *self, const DsAnchor *anchor, GError **error)
{
  if (self->notes &&
      (anchor->capture ? ds_notes_find_capture(self->notes, anchor->capture)
                       : !anchor->run || ds_notes_find_run(self->notes, anchor->run)))
    return TRUE;
  g_set_error_literal(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                      !self->notes ? _("Open the session that it refers to, and try again")
                      : anchor->capture
                          ? _("This session lacks that capture. Open or merge one that has it")
                          : _("This session lacks that run. Open or merge one that has it"));
  return FALSE;
}

gboolean
ds_review_visit(DsReview *self, const DsAnchor *anchor, GError **error)
{
  const char *thread = ds_anchor_get_look(anchor, DS_LOOK_THREAD);

  if (!ds_review_can_visit(self, anchor, error))
    return FALSE;
  if (thread) {
    g_free(self->current);
    self->current = g_strdup(thread);
  }

  DsAnchor *destination = ds_anchor_copy(anchor);
  g_clear_pointer(&self->destination, ds_anchor_free);
  self->destination = destination;
  g_signal_emit_by_name(self, "travel", destination,
                        ds_notes_find_capture(self->notes, destination->capture));
  return TRUE;
}

gboolean
ds_review_visit_thread(DsReview *self, const DsNote *thread, GError **error)
{
  g_autoptr(DsAnchor) anchor = ds_anchor_copy(thread->anchor);

  ds_anchor_set_look(anchor, DS_LOOK_THREAD, thread->id);
  return ds_review_visit(self, anchor, error);
}

/* The dashboard reads another run in its own time, so this is tried whenever it has read one. */
static void
show_time(DsReview *self, DsDashboard *dashboard)
{
  const DsRunSnapshot *snapshot = ds_dashboard_get_frames(dashboard);
  const DsAnchor *anchor = self->arrival;

  if (!snapshot || g_strcmp0(snapshot->run->uuid, anchor->run) != 0 ||
      snapshot->source.surface != anchor->surface)
    return;
  self->awaits_run = FALSE;

  const double margin = fmax(anchor->to - anchor->from, 0.5);
  ds_dashboard_show_graphs(dashboard, ds_anchor_get_look(anchor, "counters.graphs"));
  ds_dashboard_set_span(dashboard,
                        ds_anchor_get_look_number(anchor, "counters.from", anchor->from - margin),
                        ds_anchor_get_look_number(anchor, "counters.to", anchor->to + margin));
  if (anchor->kind == DS_ANCHOR_TIME)
    ds_dashboard_set_range(dashboard, anchor->from, anchor->to);
  else
    ds_dashboard_set_cursor(dashboard, anchor->from);
}

gboolean
ds_review_arrive(DsReview *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);
  DsDashboard *dashboard = ds_dashboard_get(self->selection);
  g_autoptr(DsAnchor) anchor = g_steal_pointer(&self->destination);

  if (!anchor || (anchor->capture &&
                  (!capture || !g_str_equal(ds_capture_get_info(capture)->uuid, anchor->capture))))
    return FALSE;
  if (anchor->capture) {
    ds_anchor_select(anchor, self->selection);
    /* Panels look for an arrival when the event changes. */
    g_object_notify(G_OBJECT(self->selection), "event");
    ds_review_point_at_region(self, anchor->kind == DS_ANCHOR_REGION ? &anchor->area : NULL);
  }
  g_clear_pointer(&self->arrival, ds_anchor_free);
  g_hash_table_remove_all(self->served);
  self->arrival = g_steal_pointer(&anchor);
  self->awaits_run = !self->arrival->capture && self->arrival->run;
  if (self->awaits_run) {
    ds_dashboard_set_source(
        dashboard,
        (DsRunSource){ds_notes_find_run(self->notes, self->arrival->run), self->arrival->surface});
    show_time(self, dashboard);
  }
  point(self, self->arrival->kind, TRUE);
  ds_review_emit_changed(self);
  return TRUE;
}

const DsAnchor *
ds_review_take_arrival(DsReview *self, const char *panel, guint event)
{
  return self->arrival && self->arrival->capture &&
                 event == ds_selection_get_event(self->selection) &&
                 g_hash_table_add(self->served, (gpointer)g_intern_string(panel))
             ? self->arrival
             : NULL;
}

static void
on_event_changed(DsReview *self)
{
  if (!self->awaits_run)
    g_clear_pointer(&self->arrival, ds_anchor_free);
  /* Hidden panels learn of the event late, and until then their choices are of another one. */
  self->line.line = 0;
  g_clear_pointer(&self->constant, g_free);
  point(self, DS_ANCHOR_EVENT, TRUE);
}

static void
on_pixel_changed(DsReview *self)
{
  self->region = (DsRect){0};
  point(self, DS_ANCHOR_PIXEL, ds_selection_get_pixel(self->selection, NULL, NULL));
}

static void
on_view_changed(DsReview *self)
{
  point(self, self->subject, FALSE);
}

static void
on_dashboard_changed(DsReview *self, guint changes, DsDashboard *dashboard)
{
  if (changes & DS_DASHBOARD_RUN && self->awaits_run)
    show_time(self, dashboard);
  if (changes & DS_DASHBOARD_RANGE)
    point(self, DS_ANCHOR_TIME, is_available(self, DS_ANCHOR_TIME));
}

void
ds_review_follow_places(DsReview *self)
{
  g_object_connect(self->selection, "swapped-signal::notify::event", on_event_changed, self,
                   "swapped-signal::notify::pixel", on_pixel_changed, self,
                   "swapped-signal::notify::view", on_view_changed, self, NULL);
  g_signal_connect_object(ds_dashboard_get(self->selection), "changed",
                          G_CALLBACK(on_dashboard_changed), self, G_CONNECT_SWAPPED);
}

void
ds_review_forget_places(DsReview *self)
{
  g_clear_pointer(&self->destination, ds_anchor_free);
  g_clear_pointer(&self->arrival, ds_anchor_free);
  g_clear_pointer(&self->constant, g_free);
  self->awaits_run = FALSE;
  self->subject = DS_ANCHOR_EVENT;
}
