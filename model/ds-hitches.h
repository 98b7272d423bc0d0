/* Finding the frames that took far longer than those before them, and what happened in each. */
#pragma once

#include "model/ds-statistics.h"

G_BEGIN_DECLS

#define DS_N_HITCH_CAUSES 11

/* A counter that was more than twice its usual value in the frame. */
typedef struct {
  const char *counter; /* static */
  double value, usual;
} DsHitchCause;

/* A frame that took over twice the usual time, and at least 5 ms more. What is usual is the median
 * of the 31 frames before, so a live run and a saved one have the same hitches. */
typedef struct {
  guint64 frame;
  double time;
  double frame_time, usual; /* milliseconds */
  guint n_causes;
  DsHitchCause causes[DS_N_HITCH_CAUSES];
} DsHitch;

/* For one surface, and one thread at a time. */
typedef struct _DsHitchFinder DsHitchFinder;

DsHitchFinder *ds_hitch_finder_new(void);
void ds_hitch_finder_free(DsHitchFinder *self);

/* Looks at the frames of `span` that it has not seen yet, and returns a copy of every DsHitch so
 * far, oldest first. Blocks. */
GArray *ds_hitch_finder_update(DsHitchFinder *self, const DsSpan *span, GCancellable *cancellable,
                               GError **error);

/* Such as "Shaders compiled: 2 · Read back: 3.69 MB". */
char *ds_hitch_describe_causes(const DsHitch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsHitchFinder, ds_hitch_finder_free)

G_END_DECLS
