/* Sharing sessions: merging one into another, and extracting a part to send. All of these block. */
#pragma once

#include "db/ds-database.h"

G_BEGIN_DECLS

/* What an extract leaves out. The numbers are stored in session files. */
typedef enum {
  DS_WITHHOLD_SHADERS = 1 << 0,  /* with every log, since compilers and programs quote source */
  DS_WITHHOLD_TEXTURES = 1 << 1, /* but for those that the frame only renders to */
  DS_WITHHOLD_TARGETS = 1 << 2,  /* those too */
  DS_WITHHOLD_GEOMETRY = 1 << 3, /* all buffer contents, since one buffer may serve many ends */
  DS_WITHHOLD_COUNTERS = 1 << 4,
  DS_WITHHOLD_LOG = 1 << 5,
} DsWithhold;

/* What was added. Runs and captures include those replaced by a fuller copy. */
typedef struct {
  guint runs, captures;
  guint notes; /* records: notes, replies, edits, resolutions and bookmarks */
} DsCopyTotals;

/* Adds what only `from` has, in one transaction. What `self` has keeps its numbers. It may have
 * been opened for viewing, but no other program may be recording into it. */
gboolean ds_database_merge(DsDatabase *self, DsDatabase *from, DsCopyTotals *totals,
                           GCancellable *cancellable, GError **error);

/* Writes a new session with these captures, their runs and the notes on them and on the session.
 * It replaces `path` only once it is whole. */
gboolean ds_database_extract(DsDatabase *self, const guint *captures, guint n_captures,
                             DsWithhold withhold, const char *path, DsCopyTotals *totals,
                             GCancellable *cancellable, GError **error);

/* Fails if `path` is the session's own file, which nothing else may be written over. */
gboolean ds_database_check_output(DsDatabase *self, const char *path, GError **error);

/* Call after ds_database_save_as(), so that notes and merges go to the copy from now on. A session
 * that is open for viewing becomes the copy. A recording keeps its own file, and writes its notes
 * to both; but if that file can no longer be written, and the copy `is_final`, with nothing
 * recorded since it was begun, the recording becomes the copy too. */
gboolean ds_database_follow_copy(DsDatabase *self, const char *path, gboolean is_final,
                                 GError **error);

/* Whether merging and extracting carry a table; and, unless `column` is NULL, whether they know
 * what that BLOB column of it holds. */
gboolean ds_database_can_copy(const char *name, const char *column);

/* Such as "1 run, 2 captures and 5 changes to notes". */
char *ds_copy_totals_describe(const DsCopyTotals *totals);

G_END_DECLS
