/* Everything that the image viewer shows of one image, prepared in one go off the main thread. */
#pragma once

#include "model/ds-overlay.h"

G_BEGIN_DECLS

typedef struct {
  DsImageReader *reader;
  DsImageRef image;
  DsDisplay display;
  gboolean with_overlay;
  DsOverlayKind overlay;
  gboolean with_statistics;
  gboolean with_boxes; /* the event's viewport and scissor */
  /* A bitmap with no overlay, to use again if it is of the same pixels; may be NULL. */
  DsBitmap *last_bitmap;
  guint64 last_version;
} DsPictureRequest;

typedef struct {
  DsImage *image;
  DsBitmap *bitmap; /* with the overlay painted on */
  DsDisplay display;
  guint64 version;
  double black, white;
  DsOverlay *overlay;
  char *overlay_failure;         /* why there is no overlay, though one was asked for */
  DsImageStatistics *statistics; /* if asked for */
  gboolean has_viewport, has_scissor;
  DsRect viewport, scissor;
} DsPicture;

/* Copies `request`, and takes references to what it holds. */
DsPictureRequest *ds_picture_request_copy(const DsPictureRequest *request);
void ds_picture_request_free(gpointer request);

/* A DsWorkFunc from a DsPictureRequest to a DsPicture. */
gpointer ds_picture_prepare(gpointer request, GCancellable *cancellable, GError **error);
void ds_picture_free(gpointer picture);

G_END_DECLS
