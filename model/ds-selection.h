/* What the user is looking at. One selection drives every panel of a window. */
#pragma once

#include "model/ds-capture.h"
#include "model/ds-pipeline.h"

G_BEGIN_DECLS

typedef enum {
  DS_VIEW_OUTPUT,   /* follows the event: the output named `output`, or else its main one */
  DS_VIEW_INPUT,    /* follows the event: the texture on `unit`, or else its first input */
  DS_VIEW_RESOURCE, /* stays on `resource`, shown as it is after the event */
} DsViewKind;

/* Which image is on view. All zeroes is the main output after the event. */
typedef struct {
  DsViewKind kind;
  char output[16];
  int unit;
  guint64 resource;
  /* With `subresource` unset, the part that the event itself uses is shown. With it set, these
   * choose the part, each held to what the image has. */
  gboolean subresource;
  DsAspect aspect;
  guint level, layer;
  int sample;
  gboolean before; /* show an output or a resource as the event found it */
} DsView;

/* For the main thread only. These properties notify when they change:
 *
 *   session    DsSession; a change clears the capture
 *   capture    DsCapture; a change selects its last draw, and resets the view, resource and pixel
 *   event      guint, 0 for none; also notifies whenever the capture changes
 *   view       pointer to a DsView
 *   resource   guint64, 0 for none
 *   pixel      gboolean: whether one is picked; also notifies when it moves
 *   stage      guint: a DsStage, whose shader and page are shown
 *   bookmarks  guint: how many this capture has
 *
 * The signal "reveal" (const char *panel) asks the window to raise the panel with that id. */
#define DS_TYPE_SELECTION (ds_selection_get_type())
G_DECLARE_FINAL_TYPE(DsSelection, ds_selection, DS, SELECTION, GObject)

DsSelection *ds_selection_new(void);

DsSession *ds_selection_get_session(DsSelection *self);
void ds_selection_set_session(DsSelection *self, DsSession *session);

DsCapture *ds_selection_get_capture(DsSelection *self);
void ds_selection_set_capture(DsSelection *self, DsCapture *capture);

guint ds_selection_get_event(DsSelection *self);
/* NULL if no event is selected. */
const DsEvent *ds_selection_get_event_info(DsSelection *self);
/* A number past the end selects the last event. */
void ds_selection_set_event(DsSelection *self, guint event);
/* Moves by `steps` events, or draws, and stops at either end. */
void ds_selection_step(DsSelection *self, int steps, gboolean draws_only);

const DsView *ds_selection_get_view(DsSelection *self);
void ds_selection_set_view(DsSelection *self, const DsView *view);
/* The picture that the view stands for at the selected event. An event with no outputs shows its
 * pass's target. False if there is nothing to show. */
gboolean ds_selection_get_image(DsSelection *self, DsImageRef *image);

guint64 ds_selection_get_resource(DsSelection *self);
void ds_selection_set_resource(DsSelection *self, guint64 resource);

/* In the viewed image, from its top left. False if none is picked. */
gboolean ds_selection_get_pixel(DsSelection *self, guint *x, guint *y);
void ds_selection_set_pixel(DsSelection *self, guint x, guint y);
void ds_selection_clear_pixel(DsSelection *self);

DsStage ds_selection_get_stage(DsSelection *self);
void ds_selection_set_stage(DsSelection *self, DsStage stage);

/* Each capture of the session keeps its own bookmarks. */
gboolean ds_selection_has_bookmark(DsSelection *self, guint event);
void ds_selection_toggle_bookmark(DsSelection *self, guint event);
/* The next (`direction` 1) or previous (-1) bookmark, wrapping round; 0 if there are none. */
guint ds_selection_find_bookmark(DsSelection *self, guint event, int direction);

void ds_selection_reveal(DsSelection *self, const char *panel);
/* Follows a link to a resource: selects it, and reveals "image" (where it is pinned), "buffer",
 * "shader" or "resources", whichever suits its kind. */
void ds_selection_open_resource(DsSelection *self, guint64 resource);

G_END_DECLS
