/* The first event of a comparison whose output differs, and why it does. */
#pragma once

#include "model/compare/ds-comparison.h"

G_BEGIN_DECLS

typedef enum {
  DS_CAUSE_NONE,       /* no output differs */
  DS_CAUSE_INPUTS,     /* the row's differences */
  DS_CAUSE_ADDED,      /* only B has the event */
  DS_CAUSE_REMOVED,    /* only A has it */
  DS_CAUSE_MOVED,      /* it comes at another point of the frame */
  DS_CAUSE_UPLOAD,     /* the program sent other pixels */
  DS_CAUSE_INHERITED,  /* it read, or drew over, pixels that already differed */
  DS_CAUSE_UNRECORDED, /* no recorded input differs, but not all were recorded */
  DS_CAUSE_DEVICE,     /* no input differs, which points at the driver or the device */
} DsDifferenceCause;

typedef struct {
  DsDifferenceCause cause;
  const DsComparisonRow *row; /* the comparison's; NULL if no event is the cause */
  char *output;               /* "color0", "depth", the name of a storage block…, or NULL */
  gint64 n_pixels;            /* that it changed and that differ, or DS_UNKNOWN */
  gboolean has_pixel;
  guint x, y;        /* one of them, in A's image (or else B's) */
  char *headline;    /* such as "Event 12 (14 in B) is the first whose output differs" */
  char *explanation; /* sentences that name the inputs that differ */
} DsFirstDifference;

/* An event's output is the pixels that it changed on either side, and the buffers that it wrote.
 * Blocks. */
DsFirstDifference *ds_first_difference_find(DsComparison *comparison, GCancellable *cancellable,
                                            GError **error);

/* The event since which one pixel of `images` has differed; or, if it is the same there, the first
 * after which it did. A difference that a full-screen pass or a blit only handed on is followed
 * into its source. `x` and `y` are in A's image. Blocks. */
DsFirstDifference *ds_first_difference_find_at(DsComparison *comparison, const DsImageRef images[2],
                                               guint x, guint y, GError **error);

void ds_first_difference_free(DsFirstDifference *self);

/* Such as "inputs" or "device". */
const char *ds_cause_get_id(DsDifferenceCause cause);

/* A DsDifference for each image that a matched pair read, that earlier events rendered, and that
 * differs. The array owns them. Blocks. */
GPtrArray *ds_comparison_read_inherited(DsComparison *comparison, const DsComparisonRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsFirstDifference, ds_first_difference_free)

G_END_DECLS
