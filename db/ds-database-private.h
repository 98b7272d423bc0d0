/* What the parts of DsDatabase share. Functions need the lock unless they say otherwise. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#include "db/ds-cache.h"
#include "db/ds-database.h"
#include "db/ds-notifier.h"
#include "db/ds-sql.h"
#include "model/ds-error.h"
#include "model/review/ds-note-store.h"

G_BEGIN_DECLS

typedef struct _DsUniformIndex DsUniformIndex;

/* The capture that a run is receiving. It gets its number with its first event, so that one which
 * is discarded leaves no gap. */
typedef struct {
  gint64 id; /* 0: none */
  guint number;
  guint events;
  guint64 calls, bytes, tile_rows;
  char *last_call;
  guint64 last_call_index;
  DsUniformIndex *uniforms;
} DsOpenCapture;

typedef struct {
  guint number;
  gint64 began; /* monotonic */
  gboolean ended;
  guint64 frame;
  double time;
  gboolean has_new_frames, has_too_many_surfaces;
  GHashTable *surfaces; /* id → samples that are not final yet */
  DsOpenCapture capture;
  guint unannounced; /* a capture that has just ended, or 0 */
} DsOpenRun;

/* Readers and the recorder share one connection, which is how readers see what is not committed. */
struct _DsDatabase {
  GObject parent;
  char *path;
  int format_version;
  DsNotifier *notifier; /* only if it was opened for recording */
  char *warning;

  GMutex lock;
  DsSql sql;
  char *home;             /* the file that the user knows it by: `path`, or a copy saved since */
  guint64 device, inode;  /* of the file being viewed */
  GHashTable *runs;       /* number → DsOpenRun: those begun by this process */
  int recording;          /* `sql` is the recorder's connection; set atomically */
  GError *failure;        /* why nothing more can be recorded; set atomically */
  gboolean change_failed; /* the last note or merge could not be written */
  gint64 commit_due;      /* monotonic; 0 outside a transaction */
  GCond commit_changed;
  GThread *committer;
  DsCache blobs, summaries;
};

/* Unlocking reports the first error since locking. */
void ds_database_lock(DsDatabase *self);
gboolean ds_database_unlock(DsDatabase *self, GError **error);

/* The same around writes. An error in writing ends the recording, and keeps what was committed. */
void ds_database_begin_write(DsDatabase *self);
gboolean ds_database_end_write(DsDatabase *self, GError **error);
void ds_database_commit(DsDatabase *self);

/* Puts the samples held in memory where queries find them. */
void ds_database_flush(DsDatabase *self);

/* Opens `sql`, which is closed, for viewing a file that becomes the session's home. */
void ds_database_open_reader(DsDatabase *self, const char *path);
/* Closes `sql`, and first ends the recording if there is one. */
gboolean ds_database_close_file(DsDatabase *self, GError **error);

/* ds-database-drafts.c. Makes an empty hidden file in `folder`, which is its caller's until the
 * descriptor is closed. Returns -1 with errno set if it cannot. */
int ds_draft_open(const char *folder, char **path);

/* ds-database-files.c; none needs the lock. */
char *ds_resolve_links(const char *path);
gboolean ds_database_is_home(DsDatabase *self, const char *path);
/* Fills an empty database, which replaces `path` once it is whole. */
typedef gboolean (*DsFillFunc)(DsSql *file, gpointer data, GError **error);
gboolean ds_replace_file(const char *path, DsFillFunc fill, gpointer data, GError **error);
/* It is a session from the moment it has its name. DS_ERROR_EXISTS if that is taken. */
gboolean ds_create_empty_session(const char *path, GError **error);

/* review/; none needs the lock. A change is one transaction, which is undone if it leaves an error
 * in `sql`, and is on the disk on return. One that is `lengthy` is refused while another program
 * records into the file. */
typedef void (*DsChangeFunc)(DsSql *sql, gpointer data);
gboolean ds_change_file(const char *path, gboolean lengthy, DsChangeFunc change, gpointer data,
                        GError **error);
gboolean ds_database_change(DsDatabase *self, gboolean lengthy, DsChangeFunc change, gpointer data,
                            GError **error);
/* Where a recording was last saved, or NULL. */
char *ds_database_dup_saved_copy(DsDatabase *self);
/* Gives the session at `path` the notes that it lacks. This one needs the lock, and leaves its
 * error in `sql`. */
void ds_database_give_notes(DsDatabase *self, const char *path);
/* Adds the notes of the session at `path`, if there is one. */
gboolean ds_database_take_notes(DsDatabase *self, const char *path, GError **error);
void ds_database_note_store_init(DsNoteStoreInterface *iface);

/* ds-database-blobs.c */
/* It takes the place of a damaged one with its hash. */
void ds_database_store_blob(DsDatabase *self, const DsBlob *blob);
/* Whether a blob is there, and is what its hash says. */
gboolean ds_blob_is_sound(DsSql *sql, const DsHash *hash);
GBytes *ds_database_read_blob(DsSession *session, const DsHash *hash, GError **error); /* locks */
/* Of the columns hash, encoding, size and data. NULL if it is damaged. */
GBytes *ds_blob_row_decode(sqlite3_stmt *row);
/* Replaces a link by the node that it names, whose bytes `keep` then holds. */
gboolean ds_database_follow(DsDatabase *self, DsNode *node, GPtrArray *keep);
gboolean ds_database_find(DsDatabase *self, const DsNode *group, const char *name, DsNode *child,
                          GPtrArray *keep);
char *ds_hash_to_string(const DsHash *hash);

/* ds-database-record.c and ds-database-capture.c. FALSE is a malformed record. */
#define DS_MAX_CHUNK_CALLS (1 << 20)
#define DS_THUMBNAIL_SIDE 256
void ds_database_recorder_init(DsRecorderInterface *iface);
void ds_open_run_free(gpointer data);
/* Adds a warning of the host's to the log. */
void ds_database_warn(DsDatabase *self, const DsOpenRun *run, const char *text);
void ds_database_close_run(DsDatabase *self, DsOpenRun *run, const char *ending);
gboolean ds_database_add_to_capture(DsDatabase *self, DsOpenRun *run, DsRecordType type,
                                    const DsNode *record, DsSqlValue payload);
void ds_database_cut_capture(DsDatabase *self, DsOpenRun *run, const char *reason);
/* Adds the thumbnail, which means reading the capture back, so this one takes the lock itself. */
void ds_database_announce_capture(DsDatabase *self, guint number);
void ds_open_capture_clear(DsOpenCapture *capture);

/* A field of a record as a column: NULL if it is absent. Text is a string or an enum's name. */
DsSqlValue ds_text_field(const DsNode *record, const char *name);
DsSqlValue ds_int_field(const DsNode *record, const char *name);
/* The `fields` of a report. */
char *ds_record_to_json(DsSqlValue payload);

/* ds-database-uniforms.c. Returns the ids of a state's uniforms as a JSON array, or NULL. */
DsUniformIndex *ds_uniform_index_new(void);
void ds_uniform_index_free(DsUniformIndex *index);
char *ds_database_index_uniforms(DsDatabase *self, DsUniformIndex *index, const DsNode *state);

/* ds-database-samples.c, -series.c and -summaries.c; the last three lock. */
#define DS_CHUNK_FRAMES 64
#define DS_SUMMARY_FAN_OUT 8
#define DS_SUMMARY_LEVELS 6
#define DS_MAX_COUNTERS 1024
GHashTable *ds_open_surfaces_new(void);
gboolean ds_database_add_frame(DsDatabase *self, DsOpenRun *run, const DsNode *record);
void ds_database_flush_samples(DsDatabase *self, DsOpenRun *run);
GArray *ds_database_read_samples(DsSession *session, const DsSeries *series, double from, double to,
                                 GError **error);
gboolean ds_database_summarize(DsSession *session, const DsSeries *series, double from, double to,
                               DsSummary *buckets, guint n_buckets, GError **error);
double ds_database_find_frame(DsSession *session, guint run, guint surface, guint64 frame);

/* ds-database-read.c */
void ds_database_session_init(DsSessionInterface *iface);

G_END_DECLS
