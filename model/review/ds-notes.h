/* The notes of a session as people read them: threads, with their edits and resolutions applied. */
#pragma once

#include "model/review/ds-anchor.h"
#include "model/review/ds-note-store.h"

G_BEGIN_DECLS

/* A note or a reply. */
typedef struct _DsNote DsNote;
struct _DsNote {
  const char *id, *author;
  gint64 created;
  const char *text;    /* of its newest version */
  GPtrArray *versions; /* DsNoteRecord: as it was first written, then each edit */
  DsNote *thread;      /* the note that began its thread, which may be itself */

  /* Only in the note that began a thread. */
  GPtrArray *replies; /* DsNote, oldest first */
  DsAnchor *anchor;
  guint run, capture;             /* numbers in this session; 0 for none, or one that it lacks */
  const DsNoteRecord *resolution; /* NULL while it is open */
  gint64 touched;                 /* the time of the thread's last record */
};

/* Reference counted and immutable. It depends only on which records exist, not on their order of
 * arrival. */
typedef struct {
  GPtrArray *threads;  /* DsNote, oldest first */
  GPtrArray *runs;     /* DsRunInfo */
  GPtrArray *captures; /* DsCaptureInfo */

  GPtrArray *records;
  GHashTable *by_id;
  GHashTable *bookmarks; /* by "UUID EVENT": the last record that set or removed it */
} DsNotes;

/* Blocks. */
DsNotes *ds_notes_read(DsSession *session, GError **error);
DsNotes *ds_notes_ref(DsNotes *self);
void ds_notes_unref(DsNotes *self);

/* Takes an id, or the start of just one. */
const DsNote *ds_notes_find(const DsNotes *self, const char *id, GError **error);
/* The number for a UUID, or 0. */
guint ds_notes_find_run(const DsNotes *self, const char *uuid);
guint ds_notes_find_capture(const DsNotes *self, const char *uuid);
gboolean ds_notes_has_bookmark(const DsNotes *self, const char *capture, guint event);

/* Its place in words, with the capture or run where the session has several. */
char *ds_notes_describe_place(const DsNotes *self, const DsNote *thread);
/* Local time, such as "2026-03-01 14:05"; or with `exact`, ISO 8601 in UTC. */
char *ds_note_format_time(gint64 time, gboolean exact);

/* Records for ds_note_store_append(). `notes` may be NULL. */
DsNoteRecord *ds_note_compose(const DsAnchor *anchor, const char *author, const char *text);
DsNoteRecord *ds_note_compose_reply(const DsNote *note, const char *author, const char *text);
DsNoteRecord *ds_note_compose_edit(const DsNote *note, const char *author, const char *text);
DsNoteRecord *ds_note_compose_resolution(const DsNote *note, const char *author, gboolean resolved);
DsNoteRecord *ds_note_compose_bookmark(const DsNotes *notes, const char *capture, guint event,
                                       gboolean present);

/* git's user.name, or else the name of the account. Blocks. */
char *ds_note_find_author(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsNotes, ds_notes_unref)

G_END_DECLS
