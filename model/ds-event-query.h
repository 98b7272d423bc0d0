/* Chooses and orders the events of a capture, below any list model. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef enum {
  DS_SORT_EVENT,
  DS_SORT_CALL,
  DS_SORT_PRIMITIVES,
  DS_SORT_PIXELS_CHANGED,
  DS_SORT_PROGRAM,
  DS_SORT_COST, /* only a profiled capture has costs */
} DsEventSort;

/* `filter` is terms that must all hold, in any letter case. Quotes keep spaces in a term, and a
 * leading "-" negates it.
 *
 *   shadow              in the call, kind, pass, debug groups, or a resource's title
 *   kind:draw  call:Elements  pass:Shadow  group:Trees
 *   program:sky  texture:12  target:hdr  buffer:3    part of a title, or a whole GL name
 *   resource:41         uses the resource with that serial
 *   depth_test=false    a value of the state, or a uniform, by its name or the end of its path;
 *   primitives>100      also != < <= >=, and the event's own primitives, vertices, instances,
 *                       pixels_changed and event
 *
 * Returns the numbers (guint) of the events that match. Those with no value to sort by come last.
 * Blocks. */
GArray *ds_event_query(DsCapture *capture, const char *filter, DsEventSort sort,
                       gboolean descending, GCancellable *cancellable, GError **error);

G_END_DECLS
