#include "config.h"

#include "model/review/ds-notes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void
note_free(gpointer data)
{
  DsNote *note = data;

  g_ptr_array_unref(note->versions);
  g_ptr_array_unref(note->replies);
  g_clear_pointer(&note->anchor, ds_anchor_free);
  g_free(note);
}

static gboolean
is_kind(const DsNoteRecord *record, const char *kind)
{
  return g_str_equal(record->kind, kind);
}

static DsAnchor *
place_program_note(DsNotes *self, DsSession *session, const DsNoteRecord *record)
{
  DsAnchor *anchor = ds_anchor_new(record->run ? DS_ANCHOR_FRAME : DS_ANCHOR_SESSION);
  guint number = ds_notes_find_run(self, record->run);
  const DsRunInfo *run = number ? self->runs->pdata[number - 1] : NULL;

  anchor->run = g_strdup(record->run);
  anchor->frame = record->frame;
  if (run && run->surfaces->len > 0) {
    const DsSurfaceInfo *surface = &g_array_index(run->surfaces, DsSurfaceInfo, 0);
    double time = ds_session_find_frame(session, number, surface->surface, record->frame);

    anchor->surface = surface->surface;
    anchor->from = anchor->to = isnan(time) ? surface->last_time : time;
  }
  return anchor;
}

/* A note whose place cannot be understood is still shown, as one on the session. */
static void
begin_thread(DsNotes *self, DsSession *session, DsNote *note, const DsNoteRecord *record)
{
  if (is_kind(record, "program"))
    note->anchor = place_program_note(self, session, record);
  else if (record->anchor)
    note->anchor = ds_anchor_parse(record->anchor, NULL);
  if (!note->anchor)
    note->anchor = ds_anchor_new(DS_ANCHOR_SESSION);
  note->thread = note;
  note->run = ds_notes_find_run(self, note->anchor->run);
  note->capture = ds_notes_find_capture(self, note->anchor->capture);
  g_ptr_array_add(self->threads, note);
}

static DsNote *
add_note(DsNotes *self, const DsNoteRecord *record)
{
  DsNote *note = g_new(DsNote, 1);

  *note = (DsNote){
      .id = record->id,
      .author = record->author ? record->author : "",
      .created = record->created,
      .text = record->text,
      .versions = g_ptr_array_new(),
      .replies = g_ptr_array_new(),
      .touched = record->created,
  };
  g_ptr_array_add(note->versions, (gpointer)record);
  g_hash_table_insert(self->by_id, record->id, note);
  return note;
}

static DsNote *
find_parent(DsNotes *self, const DsNoteRecord *record)
{
  DsNote *parent = record->parent ? g_hash_table_lookup(self->by_id, record->parent) : NULL;

  if (parent)
    parent->thread->touched = MAX(parent->thread->touched, record->created);
  return parent;
}

static void
add_reply(DsNotes *self, DsSession *session, const DsNoteRecord *record)
{
  DsNote *parent = find_parent(self, record);
  DsNote *note = add_note(self, record);

  if (parent) {
    note->thread = parent->thread;
    g_ptr_array_add(note->thread->replies, note);
  } else {
    begin_thread(self, session, note, record);
  }
}

static char *
make_bookmark_key(const char *capture, guint event)
{
  return g_strdup_printf("%s %u", capture, event);
}

/* Records come oldest first, so the last word stands. Kinds from a later version are ignored. */
static void
apply_change(DsNotes *self, const DsNoteRecord *record)
{
  DsNote *parent = find_parent(self, record);

  if (parent && is_kind(record, "edit")) {
    parent->text = record->text;
    g_ptr_array_add(parent->versions, (gpointer)record);
  } else if (parent && (is_kind(record, "resolve") || is_kind(record, "reopen"))) {
    parent->thread->resolution = is_kind(record, "resolve") ? record : NULL;
  } else if (record->capture && (is_kind(record, "bookmark") || is_kind(record, "unbookmark"))) {
    g_hash_table_insert(self->bookmarks, make_bookmark_key(record->capture, record->event),
                        (gpointer)record);
  }
}

/* In three passes, so that nothing depends on a parent being older than its child. */
static void
assemble(DsNotes *self, DsSession *session)
{
  DsNoteRecord **records = (DsNoteRecord **)self->records->pdata;

  for (guint i = 0; i < self->records->len; i++)
    if ((is_kind(records[i], "note") || is_kind(records[i], "program")) &&
        !g_hash_table_contains(self->by_id, records[i]->id))
      begin_thread(self, session, add_note(self, records[i]), records[i]);
  for (guint i = 0; i < self->records->len; i++)
    if (is_kind(records[i], "reply") && !g_hash_table_contains(self->by_id, records[i]->id))
      add_reply(self, session, records[i]);
  for (guint i = 0; i < self->records->len; i++)
    apply_change(self, records[i]);
}

DsNotes *
ds_notes_read(DsSession *session, GError **error)
{
  g_autoptr(GPtrArray) records = ds_note_store_read(DS_NOTE_STORE(session), error);
  g_autoptr(GPtrArray) captures = records ? ds_session_list_captures(session, error) : NULL;
  GPtrArray *runs = captures ? ds_session_list_runs(session, error) : NULL;

  if (!runs)
    return NULL;

  DsNotes *self = g_atomic_rc_box_new(DsNotes);
  *self = (DsNotes){
      .threads = g_ptr_array_new(),
      .runs = runs,
      .captures = g_steal_pointer(&captures),
      .records = g_steal_pointer(&records),
      .by_id = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, note_free),
      .bookmarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
  };
  assemble(self, session);
  return self;
}

DsNotes *
ds_notes_ref(DsNotes *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_notes(gpointer data)
{
  DsNotes *self = data;

  g_hash_table_unref(self->by_id);
  g_hash_table_unref(self->bookmarks);
  g_ptr_array_unref(self->threads);
  g_ptr_array_unref(self->runs);
  g_ptr_array_unref(self->captures);
  g_ptr_array_unref(self->records);
}

void
ds_notes_unref(DsNotes *self)
{
  g_atomic_rc_box_release_full(self, clear_notes);
}

const DsNote *
ds_notes_find(const DsNotes *self, const char *id, GError **error)
{
  const DsNote *found = g_hash_table_lookup(self->by_id, id);
  GHashTableIter iter;
  gpointer key, note;

  if (found)
    return found;
  for (g_hash_table_iter_init(&iter, self->by_id); g_hash_table_iter_next(&iter, &key, &note);) {
    if (*id == '\0' || !g_str_has_prefix(key, id))
      continue;
    if (found) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("The ids of several notes start with “%s”"),
                  id);
      return NULL;
    }
    found = note;
  }
  if (!found)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("There is no note “%s”"), id);
  return found;
}

guint
ds_notes_find_run(const DsNotes *self, const char *uuid)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (g_strcmp0(((DsRunInfo *)self->runs->pdata[i])->uuid, uuid) == 0)
      return i + 1;
  return 0;
}

guint
ds_notes_find_capture(const DsNotes *self, const char *uuid)
{
  for (guint i = 0; i < self->captures->len; i++)
    if (g_strcmp0(((DsCaptureInfo *)self->captures->pdata[i])->uuid, uuid) == 0)
      return i + 1;
  return 0;
}

static const DsNoteRecord *
find_bookmark(const DsNotes *self, const char *capture, guint event)
{
  g_autofree char *key = make_bookmark_key(capture, event);

  return g_hash_table_lookup(self->bookmarks, key);
}

gboolean
ds_notes_has_bookmark(const DsNotes *self, const char *capture, guint event)
{
  const DsNoteRecord *record = find_bookmark(self, capture, event);

  return record && is_kind(record, "bookmark");
}

char *
ds_notes_describe_place(const DsNotes *self, const DsNote *thread)
{
  const DsAnchor *anchor = thread->anchor;
  g_autofree char *place = ds_anchor_describe(anchor, thread->capture);

  if (anchor->capture && !thread->capture)
    return g_strdup_printf(_("%s, in a capture that this session lacks"), place);
  if (anchor->capture && anchor->kind != DS_ANCHOR_CAPTURE && self->captures->len > 1)
    return g_strdup_printf(_("%s of capture %u"), place, thread->capture);
  if (!anchor->capture && thread->run && self->runs->len > 1)
    return g_strdup_printf(_("%s of run %u"), place, thread->run);
  return g_steal_pointer(&place);
}

char *
ds_note_format_time(gint64 time, gboolean exact)
{
  g_autoptr(GDateTime) date = exact ? g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC)
                                    : g_date_time_new_from_unix_local(time / G_USEC_PER_SEC);
  char *text = date ? g_date_time_format(date, exact ? "%FT%TZ" : "%F %R") : NULL;

  return text ? text : g_strdup("");
}

DsNoteRecord *
ds_note_compose(const DsAnchor *anchor, const char *author, const char *text)
{
  DsNoteRecord *record = ds_note_record_new("note", author, text, 0);

  record->run = g_strdup(anchor->run);
  record->capture = g_strdup(anchor->capture);
  record->event = anchor->kind == DS_ANCHOR_CAPTURE ? 0 : anchor->event;
  record->anchor = ds_anchor_to_string(anchor);
  return record;
}

/* Later than all that its author has seen of the thread, even if their clock is behind. */
static DsNoteRecord *
compose_child(const char *kind, const DsNote *parent, const char *author, const char *text)
{
  DsNoteRecord *record = ds_note_record_new(kind, author, text, parent->thread->touched);

  record->parent = g_strdup(parent->id);
  record->run = g_strdup(parent->thread->anchor->run);
  record->capture = g_strdup(parent->thread->anchor->capture);
  return record;
}

DsNoteRecord *
ds_note_compose_reply(const DsNote *note, const char *author, const char *text)
{
  return compose_child("reply", note->thread, author, text);
}

DsNoteRecord *
ds_note_compose_edit(const DsNote *note, const char *author, const char *text)
{
  return compose_child("edit", note, author, text);
}

DsNoteRecord *
ds_note_compose_resolution(const DsNote *note, const char *author, gboolean resolved)
{
  return compose_child(resolved ? "resolve" : "reopen", note->thread, author, "");
}

DsNoteRecord *
ds_note_compose_bookmark(const DsNotes *notes, const char *capture, guint event, gboolean present)
{
  const DsNoteRecord *last = notes ? find_bookmark(notes, capture, event) : NULL;
  DsNoteRecord *record =
      ds_note_record_new(present ? "bookmark" : "unbookmark", NULL, "", last ? last->created : 0);

  record->capture = g_strdup(capture);
  record->event = event;
  return record;
}

char *
ds_note_find_author(void)
{
  g_autoptr(GSubprocess) git =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                       "git", "config", "--get", "user.name", NULL);
  g_autofree char *name = NULL;

  if (git && g_subprocess_communicate_utf8(git, NULL, NULL, &name, NULL, NULL) && name &&
      *g_strstrip(name) != '\0')
    return g_steal_pointer(&name);

  const char *real = g_get_real_name();
  return g_utf8_make_valid(*real && !g_str_equal(real, "Unknown") ? real : g_get_user_name(), -1);
}
