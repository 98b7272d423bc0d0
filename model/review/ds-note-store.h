/* Where a session keeps its notes: records that are only ever added, so that copies can be united.
 */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A row of the table `note` (docs/file-format.md). */
typedef struct {
  char *id;
  gint64 created; /* microseconds since 1970 */
  char *kind;
  char *author, *text;
  char *parent; /* this and the other texts below may be NULL */
  char *run, *capture;
  guint64 frame;
  guint event;
  char *anchor;
} DsNoteRecord;

/* It has a new id and the present time, but is later than `after` whatever the clock says. */
DsNoteRecord *ds_note_record_new(const char *kind, const char *author, const char *text,
                                 gint64 after);
void ds_note_record_free(DsNoteRecord *self);

/* A DsSession is also this. Both functions may be called from any thread, and block. */
#define DS_TYPE_NOTE_STORE (ds_note_store_get_type())
G_DECLARE_INTERFACE(DsNoteStore, ds_note_store, DS, NOTE_STORE, GObject)

struct _DsNoteStoreInterface {
  GTypeInterface parent;

  GPtrArray *(*read)(DsNoteStore *self, GError **error);
  gboolean (*append)(DsNoteStore *self, const DsNoteRecord *record, GError **error);
};

/* Every DsNoteRecord, by time and then by id. */
GPtrArray *ds_note_store_read(DsNoteStore *self, GError **error);

/* The record is on the disk when this returns, even if the session was opened for viewing. Adding
 * it again does nothing. */
gboolean ds_note_store_append(DsNoteStore *self, const DsNoteRecord *record, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsNoteRecord, ds_note_record_free)

G_END_DECLS
