/* One captured frame: its events, passes and resources, with state read on demand. */
#pragma once

#include "model/ds-error.h"
#include "model/ds-event.h"
#include "model/ds-session.h"

G_BEGIN_DECLS

/* Immutable, and safe to use from any thread. A function marked "Blocks", here or in another
 * header, reads the session: call it through a DsWorker, never on the window's thread. */
#define DS_TYPE_CAPTURE (ds_capture_get_type())
G_DECLARE_FINAL_TYPE(DsCapture, ds_capture, DS, CAPTURE, GObject)

/* `number` counts from 1 within the session, and 0 is the last capture. Blocks. */
DsCapture *ds_capture_load(DsSession *session, guint number, GError **error);

DsSession *ds_capture_get_session(DsCapture *self);
guint ds_capture_get_number(DsCapture *self);
const DsCaptureInfo *ds_capture_get_info(DsCapture *self);

/* Events and passes count from 1. Each getter returns NULL for a number that does not exist. */
guint ds_capture_get_n_events(DsCapture *self);
const DsEvent *ds_capture_get_event(DsCapture *self, guint number);
/* The same, with an error that says how many there are. */
const DsEvent *ds_capture_require_event(DsCapture *self, guint number, GError **error);
guint ds_capture_get_n_passes(DsCapture *self);
const DsPass *ds_capture_get_pass(DsCapture *self, guint number);

/* The nearest draw after `event` (`direction` 1) or before it (-1), or 0 if there is none. */
guint ds_capture_find_draw(DsCapture *self, guint event, int direction);

/* False if the frame was cut short or only a range of it was recorded, so that an image with no
 * known reader may still have one. */
gboolean ds_capture_knows_all_reads(DsCapture *self);

/* In order of creation, from index 0. */
guint ds_capture_get_n_resources(DsCapture *self);
const DsResource *ds_capture_get_resource(DsCapture *self, guint index);
const DsResource *ds_capture_lookup_resource(DsCapture *self, guint64 serial);
/* Never NULL: "None" for serial 0, and "Unknown resource" for one that was not recorded. */
const char *ds_capture_get_resource_title(DsCapture *self, guint64 serial);

/* A resource's picture after `event`: its colour, or else its depth or stencil. */
DsImageRef ds_capture_get_resource_image(DsCapture *self, guint64 serial, guint event);
/* What the frame shows in the end. False if it drew to no image. */
gboolean ds_capture_get_final_image(DsCapture *self, DsImageRef *image);

/* The state tree going into an event (docs/records.md), with its links followed. Blocks. */
DsValue *ds_capture_read_state(DsCapture *self, guint event, GError **error);
/* The state of the nearest earlier event of the same kind, or NULL. Blocks. */
DsValue *ds_capture_read_previous_state(DsCapture *self, guint event, guint *previous);
/* The record of one call, with its `arguments` and `result`; NULL if there is none. Blocks. */
DsValue *ds_capture_read_call(DsCapture *self, guint number);
/* The bytes of a blob node of the state. Blocks. */
GBytes *ds_capture_read_data(DsCapture *self, DsValue *blob, GError **error);

G_END_DECLS
