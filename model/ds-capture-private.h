/* The inside of a DsCapture, for the files that build it. */
#pragma once

#include "model/ds-capture.h"

struct _DsCapture {
  GObject parent;

  DsSession *session;
  DsCaptureInfo *info;
  GPtrArray *records; /* the arrays of DsValue that the structs borrow their text from */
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

/* The steps of loading, in their order. */
void ds_capture_add_planes(DsCapture *self, GPtrArray *records);
void ds_capture_add_resources(DsCapture *self, GPtrArray *records);
void ds_capture_add_events(DsCapture *self, GPtrArray *records);
void ds_capture_find_uses(DsCapture *self);
void ds_capture_find_passes(DsCapture *self);
