/* Arranges a list of events as the rows of a tree of passes and debug groups. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef enum {
  DS_OUTLINE_ROW_EVENT,
  DS_OUTLINE_ROW_GROUP,
  DS_OUTLINE_ROW_PASS,
} DsOutlineRowKind;

/* A heading sums up those of its events that are listed. */
typedef struct {
  DsOutlineRowKind kind;
  guint depth;
  const DsEvent *event; /* of a heading: its last */
  guint first_event;
  gconstpointer subject; /* of a heading: its DsPass or DsGroup */
  gboolean collapsed;
  gboolean has_error;
  guint n_events;
  gint64 primitives, pixels_changed;
} DsOutlineRow;

/* Returns DsOutlineRows for `events` (guint), which must be in order if `nested`. `collapsed` is a
 * set of subjects. A group around one event gets no heading: see ds_event_outline_get_label(). */
GArray *ds_event_outline_new(DsCapture *capture, GArray *events, gboolean nested,
                             GHashTable *collapsed);

/* The row of an event, or the collapsed heading that hides it; -1 if it is not listed. */
int ds_event_outline_find(GArray *rows, guint event);

/* The name of the debug group that holds nothing but this event, or NULL. */
const char *ds_event_outline_get_label(const DsEvent *event);

G_END_DECLS
