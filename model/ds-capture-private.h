/* The inside of a DsCapture, for the files that build it. */
#pragma once

#include "model/ds-capture.h"

struct _DsCapture {
  GObject parent;

  DsSession *session;
  DsCaptureInfo *info;
  GPtrArray *records; /* the arrays of DsValue that planes and resources borrow from */
  GStringChunk *text; /* of events, whose records are too many to keep */
  GPtrArray *owned;   /* everything else that they point to */

  DsEvent *events;
  guint n_events;
  GPtrArray *passes;
  DsResource *resources; /* by serial */
  guint n_resources;
  GArray *planes; /* DsPlane, by resource, aspect, level, layer, sample and event */
};

/* Frees `memory`, which came from g_malloc(), along with the capture. */
gpointer ds_capture_own(DsCapture *self, gpointer memory);

/* A field that counts something, held to 0 to G_MAXINT. */
guint ds_record_get_count(DsValue *record, const char *name, guint fallback);

/* A capture as far as the first step below: it has planes, but no resources or events. Blocks. */
DsCapture *ds_capture_load_planes(DsSession *session, guint number, GError **error);

/* All of an event that does not depend on the others: not its first call, group or pass. */
void ds_capture_parse_event(DsCapture *self, DsEvent *event, guint number, DsValue *record);

/* The steps of loading, in their order. */
void ds_capture_add_planes(DsCapture *self, GPtrArray *records);
void ds_capture_add_resources(DsCapture *self, GPtrArray *records);
gboolean ds_capture_read_events(DsCapture *self, GError **error);
void ds_capture_find_uses(DsCapture *self);
void ds_capture_find_passes(DsCapture *self);
