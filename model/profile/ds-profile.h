/* What each event and pass of a capture costs, from the frames that were timed after it. */
#pragma once

#include "model/ds-capture.h"
#include "model/ds-json.h"
#include "model/profile/ds-estimate.h"

G_BEGIN_DECLS

/* Immutable and reference counted. Costs are in milliseconds: the median over the timed frames,
 * between its quartiles. One that was not measured is NaN. */
typedef struct _DsProfile DsProfile;

typedef struct {
  guint frames;
  gboolean by_timer;  /* or else fenced */
  const char *reason; /* why it is fenced, or NULL */
  double total_ms;    /* the sum of the costs, but for presenting; NaN with no frames */
} DsTiming;

typedef struct {
  DsTiming draws, passes;
  double most_ms;      /* the cost of the costliest event */
  guint pending;       /* frames that were still to come */
  guint unjoined;      /* events that no timed frame had */
  double joined_share; /* of the events, in a typical timed frame */
} DsProfileInfo;

/* A pipeline statistic or a hardware counter. */
typedef struct {
  const char *id, *title, *unit;
  double *values; /* by event number; NaN where it was not measured */
} DsDrawCounter;

/* DS_ERROR_UNAVAILABLE if the capture was not profiled. Blocks. */
DsProfile *ds_profile_load(DsCapture *capture, GError **error);
DsProfile *ds_profile_ref(DsProfile *self);
void ds_profile_unref(DsProfile *self);

/* The CONTROL command that says which captures to profile: "next", "all" or "none". */
GBytes *ds_profile_new_control(const char *captures);

DsCapture *ds_profile_get_capture(DsProfile *self);
const DsProfileInfo *ds_profile_get_info(DsProfile *self);

/* These take a NULL profile, and any number. */
DsEstimate ds_profile_get_event_cost(DsProfile *self, guint event);
DsEstimate ds_profile_get_pass_cost(DsProfile *self, guint pass);

/* Of several events together, each timed alone. */
DsEstimate ds_profile_sum_events(DsProfile *self, const guint *events, guint count);

/* Presenting mostly waits, so it counts in no total, share or ranking. */
gboolean ds_profile_counts_event(const DsEvent *event);

guint ds_profile_get_n_counters(DsProfile *self);
const DsDrawCounter *ds_profile_get_counter(DsProfile *self, guint index);

/* "timer" or "fenced". */
const char *ds_timing_get_method(const DsTiming *timing);
/* Sentences on how the costs were measured, and on what is missing from them. */
char *ds_profile_describe(DsProfile *self);
/* With three significant digits at least, and no unit; a dash for NaN. */
char *ds_format_cost(double ms);
/* Such as "1.25 ms (1.20 to 1.31, over 7 frames)"; NULL if it was not measured. */
char *ds_describe_cost(DsEstimate cost);
/* Adds `cost_ms`, `cost_low_ms`, `cost_high_ms` and `cost_frames` to the open object. */
void ds_cost_to_json(const DsEstimate *cost, JsonBuilder *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsProfile, ds_profile_unref)

G_END_DECLS
