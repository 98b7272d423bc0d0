/* The session file: the DsSession, the DsNoteStore and, when it is open for recording, the
 * DsRecorder. */
#pragma once

#include "model/ds-recorder.h"
#include "model/ds-session.h"

G_BEGIN_DECLS

/* Every function may be called from any thread, and waits for the disk. */
#define DS_TYPE_DATABASE (ds_database_get_type())
G_DECLARE_FINAL_TYPE(DsDatabase, ds_database, DS, DATABASE, GObject)

/* For viewing. Nothing is written, unless a note is added or another session is merged in. */
DsDatabase *ds_database_open(const char *path, GError **error);

/* A sentence on what the file lacked when it was opened, or NULL. */
const char *ds_database_get_warning(DsDatabase *self);

/* For recording: a new file (DS_ERROR_EXISTS if there is one), or more runs in an existing one. */
DsDatabase *ds_database_create(const char *path, GError **error);
DsDatabase *ds_database_open_for_append(const char *path, GError **error);

const char *ds_database_get_path(DsDatabase *self);
int ds_database_get_format_version(DsDatabase *self);

/* Whether a run could begin: it is open for recording, and that has not failed. Never waits. */
gboolean ds_database_can_record(DsDatabase *self);

/* Whether it holds neither a frame nor a capture. */
gboolean ds_database_is_empty(DsDatabase *self);

/* Writes a copy of all that has arrived, which replaces `path` only once it is whole. A recording
 * goes on meanwhile, and afterwards, in its own file. */
gboolean ds_database_save_as(DsDatabase *self, const char *path, GCancellable *cancellable,
                             GError **error);

/* Verifies the database, every record and every blob. Returns a sentence for each fault. */
GPtrArray *ds_database_check(DsDatabase *self, GCancellable *cancellable, GError **error);

/* Ends any run still going and leaves one plain file. Later calls fail. The last unref closes too,
 * but cannot report an error. */
gboolean ds_database_close(DsDatabase *self, GError **error);

/* For files that are closed: both take care of the journal that a crashed recording leaves. */
gboolean ds_database_move(const char *from, const char *to, GError **error);
void ds_database_delete(const char *path);

G_END_DECLS
