/* What the panels of a window share for reviewing: the session's notes, the place that a new one
 * would be about, and the way back to the place of an old one. It also saves bookmarks. */
#pragma once

#include "model/review/ds-notes.h"

G_BEGIN_DECLS

/* For the main thread only. The property "author" is who writes; if empty, git's user does.
 *
 * Signals:
 *   "changed"              the notes, the current thread or the region; or a place was reached
 *   "pointed"              what ds_review_new_anchor() and ds_review_get_subject() give may differ
 *   "bookmark-failed" (GError *)   a change to one is shown, but could not be saved
 *   "look" (DsAnchor *)    panels add how they look to a new anchor
 *   "travel" (DsAnchor *, guint capture)   the window is to show that capture, if it is not 0,
 *                          and then call ds_review_arrive() */
#define DS_TYPE_REVIEW (ds_review_get_type())
G_DECLARE_FINAL_TYPE(DsReview, ds_review, DS, REVIEW, GObject)

/* The one that belongs to a selection, and follows its session. */
DsReview *ds_review_get(DsSelection *selection);

/* NULL until they have been read. If that failed, the error says why. */
DsNotes *ds_review_get_notes(DsReview *self);
const GError *ds_review_get_error(DsReview *self);
/* For when a merge or another program has changed the file. */
void ds_review_reload(DsReview *self);

const char *ds_review_get_author(DsReview *self);

/* Takes `record`, and saves it. A note or a reply makes its thread the current one. */
void ds_review_add_async(DsReview *self, DsNoteRecord *record, GAsyncReadyCallback callback,
                         gpointer data);
gboolean ds_review_add_finish(DsReview *self, GAsyncResult *result, GError **error);

/* The threads to mark in views of the selected capture, or on graphs: those that are open, and the
 * current one. Borrowed until the next change. */
GPtrArray *ds_review_get_capture_marks(DsReview *self);
GPtrArray *ds_review_get_time_marks(DsReview *self);
/* The thread that was last visited or written in, or NULL. */
const DsNote *ds_review_get_current(DsReview *self);

/* Panels tell what is chosen in them; NULL is nothing. With `by_user` it becomes the subject. */
void ds_review_point_at_region(DsReview *self, const DsRect *region);
void ds_review_point_at_line(DsReview *self, const DsShaderLine *line, gboolean by_user);
void ds_review_point_at_constant(DsReview *self, const char *path, gboolean by_user);
const DsRect *ds_review_get_region(DsReview *self);

/* The kind of place that the user chose last, among those that there are. */
DsAnchorKind ds_review_get_subject(DsReview *self);
void ds_review_set_subject(DsReview *self, DsAnchorKind kind);
/* The place of that kind that is chosen now, or NULL. */
DsAnchor *ds_review_new_anchor(DsReview *self, DsAnchorKind kind);

/* Shows a place as its author saw it. Fails if the session lacks it. */
gboolean ds_review_can_visit(DsReview *self, const DsAnchor *anchor, GError **error);
gboolean ds_review_visit(DsReview *self, const DsAnchor *anchor, GError **error);
gboolean ds_review_visit_thread(DsReview *self, const DsNote *thread, GError **error);
/* False if the selection has some other capture. */
gboolean ds_review_arrive(DsReview *self);
/* Gives each panel, once, the place that was reached, unless the selection has moved on since.
 * `event` is the one that the panel has loaded. */
const DsAnchor *ds_review_take_arrival(DsReview *self, const char *panel, guint event);

/* The key of the look by which a reference names a thread. */
#define DS_LOOK_THREAD "notes.thread"

G_END_DECLS
