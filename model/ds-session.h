/* Reading a session, saved or live: its runs, counters, log and captures. */
#pragma once

#include "model/codec/ds-tile.h"
#include "model/ds-report.h"

G_BEGIN_DECLS

/* Every function may be called from any thread and may wait for the disk. What it returns is a
 * snapshot that the caller owns; arrays free their elements. Text is valid UTF-8. Runs and captures
 * count from 1 within a session, with no gaps. docs/records.md has the fields of each DsValue.
 *
 * While a session is recorded, these signals come in the main context, at most every 50 ms:
 *   "run-changed" (guint run)       it began, or has new contexts, counters, notes or build info
 *   "run-ended" (guint run)
 *   "samples-added" (guint run)
 *   "log-added" (guint run)
 *   "report-added" (guint run)
 *   "capture-progress" (guint capture, guint events, guint64 bytes)
 *   "capture-finished" (guint capture)   complete or not
 *   "failed" (GError *)             nothing more can be stored, as when the disk is full */
#define DS_TYPE_SESSION (ds_session_get_type())
G_DECLARE_INTERFACE(DsSession, ds_session, DS, SESSION, GObject)

/* What was presented to one surface. Times are seconds from the start of the run. */
typedef struct {
  guint surface;
  guint64 frames; /* the samples stored */
  double first_time, last_time;
  /* The frames that have a `frame_time`, but for the first, which includes start-up. */
  guint64 timed_frames;
  double timed_seconds;
} DsSurfaceInfo;

/* One process, from when a host attached to it. */
typedef struct {
  guint number;
  char *uuid;
  char *target;     /* as the command line spells it: "local" */
  gint64 started;   /* microseconds since 1970 */
  gboolean live;    /* this process is recording it now */
  char *ending;     /* "exit", "limit", "forbidden", "detached" or "cut"; NULL if it never ended */
  guint64 frames;   /* the number of the last frame */
  double seconds;   /* when that frame ended */
  DsValue *process; /* the PROCESS record, or NULL */
  GPtrArray *contexts;   /* DsValue: CONTEXT records */
  DsValue *counters;     /* the list in the last COUNTERS record, or NULL */
  GArray *surfaces;      /* DsSurfaceInfo, the one with most frames first */
  GPtrArray *notes;      /* DsValue: the program's NOTE records */
  GPtrArray *build_info; /* DsValue: BUILD_INFO records, the last for each key */
} DsRunInfo;

typedef struct {
  guint number;
  guint run;
  char *uuid;
  guint64 frame;
  guint surface;
  double time; /* when it began, in seconds from the start of the run */
  guint events;
  guint64 calls;
  guint64 bytes; /* received from the agent */
  char *level;   /* the lowest used */
  gboolean live; /* still arriving */
  gboolean complete;
  char *reason;    /* why it is not complete, or NULL */
  char *last_call; /* of an incomplete capture, or NULL */
  GStrv notices;   /* never NULL */
} DsCaptureInfo;

typedef struct {
  gint64 id; /* grows with each line of the session */
  guint run;
  double time;
  guint64 frame;
  char *level;  /* "info", "warning" or "error" */
  char *source; /* "agent", "gl", "debug", "host", "stdout", "stderr" or "logcat" */
  char *text;
  guint64 repeats; /* how many equal messages it stands for: at least 1 */
  guint64 dropped; /* it marks a gap, in which this many messages were lost */
} DsLogLine;

/* A TILES record. Tile `tiles[i]` is at slot `i` of the blob `pack`. */
typedef struct {
  guint event;
  gboolean after;
  guint n_tiles;
  guint32 tiles[DS_TILES_PER_PACK];
  DsHash pack;
} DsTileRow;

typedef struct {
  guint64 frame;
  double time;  /* when the frame ended */
  double value; /* NaN where it was not measured */
} DsSample;

/* The measured values in a span of time. With a `count` of 0, the rest means nothing. */
typedef struct {
  guint64 count;
  double min, max, sum;
} DsSummary;

/* One counter of one surface. `counter` is its position in DsRunInfo.counters. */
typedef struct {
  guint run;
  guint surface;
  guint counter;
} DsSeries;

/* `record` is borrowed. */
typedef void (*DsRecordFunc)(DsValue *record, gpointer data);

struct _DsSessionInterface {
  GTypeInterface parent;

  GPtrArray *(*list_runs)(DsSession *self, GError **error);
  GPtrArray *(*list_captures)(DsSession *self, GError **error);
  DsCaptureInfo *(*get_capture)(DsSession *self, guint capture, GError **error);
  GPtrArray *(*read_log)(DsSession *self, guint run, gint64 after, guint limit, GError **error);
  GPtrArray *(*read_reports)(DsSession *self, guint run, const char *topic, gint64 after,
                             GError **error);
  char *(*read_setting)(DsSession *self, const char *key);
  gboolean (*write_setting)(DsSession *self, const char *key, const char *value);
  GArray *(*read_samples)(DsSession *self, const DsSeries *series, double from, double to,
                          GError **error);
  gboolean (*summarize)(DsSession *self, const DsSeries *series, double from, double to,
                        DsSummary *buckets, guint n_buckets, GError **error);
  double (*find_frame)(DsSession *self, guint run, guint surface, guint64 frame);
  gboolean (*visit_events)(DsSession *self, guint capture, DsRecordFunc func, gpointer data,
                           GError **error);
  DsValue *(*read_event)(DsSession *self, guint capture, guint event, GError **error);
  DsValue *(*read_state)(DsSession *self, guint capture, guint event, GError **error);
  GPtrArray *(*read_resources)(DsSession *self, guint capture, GError **error);
  GPtrArray *(*read_planes)(DsSession *self, guint capture, GError **error);
  GArray *(*read_tiles)(DsSession *self, guint capture, guint plane, GError **error);
  GArray *(*read_newest_tiles)(DsSession *self, guint capture, guint plane, guint event,
                               guint n_tiles, GError **error);
  GPtrArray *(*read_calls)(DsSession *self, guint capture, guint64 first, guint count,
                           GError **error);
  GBytes *(*read_blob)(DsSession *self, const DsHash *hash, GError **error);
  GBytes *(*read_thumbnail)(DsSession *self, guint capture, guint *width, guint *height,
                            GError **error);
};

/* DsRunInfo and DsCaptureInfo, in order: element i has the number i + 1. */
GPtrArray *ds_session_list_runs(DsSession *self, GError **error);
GPtrArray *ds_session_list_captures(DsSession *self, GError **error);

/* Capture 0 is the last one. DS_ERROR_NOT_FOUND says how many there are. */
DsCaptureInfo *ds_session_get_capture(DsSession *self, guint capture, GError **error);

/* Run 0 is the one with the last capture, or else the one with most frames. */
DsRunInfo *ds_session_get_run(DsSession *self, guint run, GError **error);

/* Up to `limit` DsLogLine whose id is above `after`, oldest first. Run 0 is every run. */
GPtrArray *ds_session_read_log(DsSession *self, guint run, gint64 after, guint limit,
                               GError **error);

/* The DsReport on a topic whose id is above `after`, oldest first. Run 0 is every run. */
GPtrArray *ds_session_read_reports(DsSession *self, guint run, const char *topic, gint64 after,
                                   GError **error);

/* How the session was being looked at. Reading gives NULL for a key that was never written. Writing
 * does nothing, and says so, unless the session is open for recording. */
char *ds_session_read_setting(DsSession *self, const char *key);
gboolean ds_session_write_setting(DsSession *self, const char *key, const char *value);

/* A DsSample for each frame that ended between the two times, inclusive. They may be infinite. */
GArray *ds_session_read_samples(DsSession *self, const DsSeries *series, double from, double to,
                                GError **error);

/* Divides a finite span of time evenly among `buckets`, at a cost that does not grow with the span.
 * Where a bucket holds many frames, a value may count for the bucket next to its own. */
gboolean ds_session_summarize(DsSession *self, const DsSeries *series, double from, double to,
                              DsSummary *buckets, guint n_buckets, GError **error);

/* When the surface's first frame with this number or a later one ended; NaN if there is none. */
double ds_session_find_frame(DsSession *self, guint run, guint surface, guint64 frame);

/* DsValue: the EVENT records in order, links followed, without their `state` unless that is a
 * missing node. Element i is event i + 1. */
GPtrArray *ds_session_read_events(DsSession *self, guint capture, GError **error);
/* The same one by one, in little memory; and one alone. */
gboolean ds_session_visit_events(DsSession *self, guint capture, DsRecordFunc func, gpointer data,
                                 GError **error);
DsValue *ds_session_read_event(DsSession *self, guint capture, guint event, GError **error);

/* The `state` of an event, links followed. A missing node if it has none. */
DsValue *ds_session_read_state(DsSession *self, guint capture, guint event, GError **error);

/* DsValue: the RESOURCE records by serial, then version; the PLANE records by id. */
GPtrArray *ds_session_read_resources(DsSession *self, guint capture, GError **error);
GPtrArray *ds_session_read_planes(DsSession *self, guint capture, GError **error);

/* DsTileRow, oldest first: by event, with those before it ahead of those after it. Tile numbers are
 * as the agent sent them, so check them with ds_tile_rect(). */
GArray *ds_session_read_tiles(DsSession *self, guint capture, guint plane, GError **error);

/* Of those, only the rows that hold the newest version after `event` of a tile below `n_tiles`. It
 * reads back no further than it must to find each. */
GArray *ds_session_read_newest_tiles(DsSession *self, guint capture, guint plane, guint event,
                                     guint n_tiles, GError **error);

/* DsValue: up to `count` calls from number `first`, which counts from 1. A call that cannot be read
 * is a missing node, so element i is always call `first` + i. */
GPtrArray *ds_session_read_calls(DsSession *self, guint capture, guint64 first, guint count,
                                 GError **error);

/* The uncompressed bytes, checked against the hash. Recent blobs are cached. */
GBytes *ds_session_read_blob(DsSession *self, const DsHash *hash, GError **error);

/* The capture's last image, at most 256 pixels a side: opaque RGBA of 8 bits, top row first.
 * DS_ERROR_UNAVAILABLE if it has none. */
GBytes *ds_session_read_thumbnail(DsSession *self, guint capture, guint *width, guint *height,
                                  GError **error);

void ds_run_info_free(DsRunInfo *run);
void ds_capture_info_free(DsCaptureInfo *capture);
void ds_log_line_free(DsLogLine *line);

/* The position of the counter `id`, or -1. */
int ds_run_info_find_counter(const DsRunInfo *run, const char *id);

/* Frames per second over the whole run, captured frames left out; NaN if no frame was timed. */
double ds_surface_info_get_rate(const DsSurfaceInfo *surface);

/* Adds the values that `other` stands for. */
void ds_summary_merge(DsSummary *summary, const DsSummary *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsRunInfo, ds_run_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsCaptureInfo, ds_capture_info_free)

G_END_DECLS
