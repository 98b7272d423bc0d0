/* Controlling a live target: a launched program with all its processes, or one attached process. */
#pragma once

#include <gio/gio.h>

#include "model/ds-watch.h"

G_BEGIN_DECLS

/* For the main thread only; no function waits. What a target sends is read from its session.
 *
 *   "changed" ()                   the state or the name changed
 *   "output" (int fd, GBytes *)    a launched program wrote to descriptor 1 or 2
 *   "notice" (const char *)        something that the user should know while waiting
 *   "ended" (GError *)             once, with everything stored; NULL if all went as asked
 *
 * A target keeps itself alive until it has ended. */
#define DS_TYPE_TARGET (ds_target_get_type())
G_DECLARE_INTERFACE(DsTarget, ds_target, DS, TARGET, GObject)

typedef enum {
  DS_TARGET_WAITING, /* no process with a GL context is attached */
  DS_TARGET_RUNNING,
  DS_TARGET_CAPTURING, /* a capture of the next frame is due, or any is arriving */
  DS_TARGET_ENDING,
  DS_TARGET_ENDED,
} DsTargetState;

/* All zeroes asks for the next frame, whole, at level "draw". */
typedef struct {
  guint64 frame;
  guint count;       /* consecutive frames */
  const char *level; /* one of ds_capture_levels */
  guint first_event, last_event;
  guint64 budget; /* bytes, past which the level drops */
} DsCaptureRequest;

/* All zeroes is the default. */
typedef struct {
  const char *delimiter; /* one of ds_frame_delimiters */
  gboolean force_source;
} DsTargetConfig;

/* What is asked of each process as it is attached. All zeroes records counters without limit. */
typedef struct {
  DsTargetConfig config;
  DsWatch watch;
  GPtrArray *controls; /* GBytes, as for ds_target_control(); may be NULL */
  const DsCaptureRequest *captures;
  guint n_captures;
  guint64 frame_limit; /* at either limit, the target is ended as by ds_target_end() */
  double time_limit;   /* seconds */
} DsTargetPlan;

/* Both end in NULL. */
extern const char *const ds_capture_levels[];
extern const char *const ds_frame_delimiters[];

struct _DsTargetInterface {
  GTypeInterface parent;

  DsTargetState (*get_state)(DsTarget *self);
  const char *(*get_name)(DsTarget *self);
  gboolean (*is_launched)(DsTarget *self);
  void (*capture)(DsTarget *self, const DsCaptureRequest *request);
  void (*cancel_capture)(DsTarget *self);
  void (*watch)(DsTarget *self, const DsWatch *change);
  const DsWatch *(*get_watch)(DsTarget *self);
  void (*control)(DsTarget *self, GBytes *command);
  void (*detach)(DsTarget *self);
  void (*end)(DsTarget *self);
};

DsTargetState ds_target_get_state(DsTarget *self);
const char *ds_target_get_name(DsTarget *self);
gboolean ds_target_is_launched(DsTarget *self);

/* Asks every attached process, or the first to come if there is none yet. */
void ds_target_capture(DsTarget *self, const DsCaptureRequest *request);

/* The capture in progress is kept as incomplete, and those still due are forgotten. */
void ds_target_cancel_capture(DsTarget *self);

/* Applies to every process, now and to come. The getter gives the sum of all changes so far. */
void ds_target_watch(DsTarget *self, const DsWatch *change);
const DsWatch *ds_target_get_watch(DsTarget *self);

/* Sends a group made with ds_topic_begin() to every attached process, or to the first to come if
 * there is none yet. Answers come as reports in the session. */
void ds_target_control(DsTarget *self, GBytes *command);

/* Both let a capture in progress finish first, unless they are called a second time. Detaching
 * leaves the program running; ending does so only if it was not launched by this target. */
void ds_target_detach(DsTarget *self);
void ds_target_end(DsTarget *self);

G_END_DECLS
