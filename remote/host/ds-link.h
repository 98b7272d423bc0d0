/* The host's end of one connection to an agent, over any transport. A thread of its own reads the
 * stream and appends it to a session as one run. */
#pragma once

#include "remote/host/machine/ds-handshake.h"

G_BEGIN_DECLS

typedef struct {
  int pid;
  char name[DS_WIRE_NAME_SIZE];
  guint run; /* 0 until the agent has accepted */
  guint64 frames;
  gint64 last_heard; /* monotonic; 0 until the stream is open */
  gboolean capturing;
  gboolean can_be_lost; /* its endpoint has a timeout */
  guint requests_done;
  gboolean closed;
  /* Once closed; the link owns them. */
  const char *ending; /* see DsRunInfo; NULL if there was no run */
  const GError *error;
  const GError *incomplete; /* about the first capture that was cut short */
} DsLinkStatus;

typedef struct _DsLink DsLink;

/* Sends the plan, but for its time limit, as soon as the agent accepts. */
DsLink *ds_link_new(const DsEndpoint *endpoint, const DsTargetPlan *plan, DsRecorder *recorder);

/* For a link that was cut: a new one to the same process, which takes over the endpoint and keeps
 * trying. NULL if the endpoint is not to be tried again. */
DsLink *ds_link_resume(DsLink *self, const DsTargetPlan *plan);
void ds_link_free(DsLink *self);

DsLinkStatus ds_link_get_status(DsLink *self);

/* The first frame of a request of which nothing was stored, or 0. For a link that is closed. */
guint64 ds_link_find_missed_frame(DsLink *self, const DsCaptureRequest *request);

/* These only queue commands. The first takes over a whole message, with its header. */
void ds_link_send(DsLink *self, GBytes *message);
void ds_link_send_plan(DsLink *self, const DsTargetPlan *plan);
void ds_link_capture(DsLink *self, const DsCaptureRequest *request);
void ds_link_cancel_capture(DsLink *self);
void ds_link_watch(DsLink *self, const DsWatch *watch);
void ds_link_control(DsLink *self, GBytes *command);

/* Hangs up: after the capture in progress, or `at_once`. */
void ds_link_stop(DsLink *self, gboolean at_once);

G_END_DECLS
