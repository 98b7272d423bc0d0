/* What the two halves of DsLiveTarget share. */
#pragma once

#include "remote/host/ds-live-target.h"

G_BEGIN_DECLS

#define SECONDS(n) ((gint64)((n)*G_TIME_SPAN_SECOND))
#define PATIENCE SECONDS(5) /* before saying that nothing is happening */

typedef struct {
  DsLink *link;
  DsLinkStatus status;
  guint requests; /* the value of `requests_done` at which no capture is due */
  gint64 attached;
  gboolean warned;
  guint64 frame_limit;
  guint lost_run; /* the run that was cut, if this link takes its place */
  gint64 lost;
} Process;

typedef struct {
  char *name;
  DsRecorder *recorder;
  DsTargetPlan plan;
  GArray *planned; /* DsCaptureRequest: the plan's, then those made before any process came */
  GArray *missed;  /* guint64, for each of the plan's: a frame that no process has stored, or 0 */
  GPtrArray *controls; /* GBytes: the plan's, then those sent before any process came */
  guint n_planned_controls;
  GPtrArray *processes; /* those whose link is open */
  DsTargetState state;

  guint last_run;
  guint64 most_frames;
  GError *link_error, *refusal, *incomplete;
  gboolean cut, lost, warned;

  gint64 started, deadline; /* monotonic, as are all times here; 0 for never */
  gint64 limit_reached, stop_asked, links_closed;
  gboolean ended_by_itself, hurry;
  DsProgramFate fate;
} DsLiveTargetPrivate;

DsLiveTargetPrivate *ds_live_target_private(gpointer self);

/* Looks at each link, and returns the state that they add up to. */
DsTargetState ds_live_target_follow_links(DsLiveTarget *self, gint64 now);
void ds_live_target_give_verdict(DsLiveTarget *self, GError **error);

G_END_DECLS
