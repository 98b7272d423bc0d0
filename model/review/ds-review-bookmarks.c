#include "model/review/ds-review-bookmarks.h"

typedef struct {
  DsReview *review;
  DsSelection *selection;
  GHashTable *toggled; /* by "UUID EVENT": what the user made it here, saved or not */
  gboolean applying;
} Keeper;

static char *
make_key(const char *capture, guint event)
{
  return g_strdup_printf("%s %u", capture, event);
}

/* This is asked of every event, and most sessions have no bookmark. */
static gboolean
is_wanted(Keeper *self, const char *capture, guint event)
{
  g_autofree char *key = g_hash_table_size(self->toggled) ? make_key(capture, event) : NULL;
  DsNotes *notes = ds_review_get_notes(self->review);
  gpointer toggled;

  if (key && g_hash_table_lookup_extended(self->toggled, key, NULL, &toggled))
    return toggled != NULL;
  return notes && g_hash_table_size(notes->bookmarks) &&
         ds_notes_has_bookmark(notes, capture, event);
}

static void
on_saved(GObject *review, GAsyncResult *result, gpointer data)
{
  g_autoptr(GError) error = NULL;

  if (!ds_review_add_finish(DS_REVIEW(review), result, &error))
    g_signal_emit_by_name(review, "bookmark-failed", error);
}

/* Where the two differ, either the selection is changed, or it is taken to be the user's wish. */
static void
reconcile(Keeper *self, gboolean from_selection)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);

  if (!capture || self->applying)
    return;

  const char *uuid = ds_capture_get_info(capture)->uuid;
  self->applying = TRUE;
  for (guint event = 1; event <= ds_capture_get_n_events(capture); event++) {
    gboolean present = ds_selection_has_bookmark(self->selection, event);

    if (present == is_wanted(self, uuid, event))
      continue;
    if (!from_selection) {
      ds_selection_toggle_bookmark(self->selection, event);
      continue;
    }
    g_hash_table_insert(self->toggled, make_key(uuid, event), present ? self : NULL);
    ds_review_add_async(
        self->review,
        ds_note_compose_bookmark(ds_review_get_notes(self->review), uuid, event, present), on_saved,
        NULL);
  }
  self->applying = FALSE;
}

static void
apply(Keeper *self)
{
  reconcile(self, FALSE);
}

static void
save(Keeper *self)
{
  reconcile(self, TRUE);
}

static void
keeper_free(gpointer data)
{
  g_hash_table_unref(((Keeper *)data)->toggled);
  g_free(data);
}

void
ds_review_keep_bookmarks(DsReview *review, DsSelection *selection)
{
  Keeper *self = g_new(Keeper, 1);

  *self = (Keeper){review, selection, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   FALSE};
  g_object_set_data_full(G_OBJECT(review), "bookmarks", self, keeper_free);
  g_object_connect(selection, "swapped-signal::notify::capture", apply, self,
                   "swapped-signal::notify::bookmarks", save, self,
                   "swapped-signal::notify::session", g_hash_table_remove_all, self->toggled, NULL);
  g_signal_connect_swapped(review, "changed", G_CALLBACK(apply), self);
}
