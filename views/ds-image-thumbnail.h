/* A small picture of an image, or of what an event changed, made off the main thread. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-capture.h"

G_BEGIN_DECLS

/* Nothing is read until the widget is drawn, so a long list may hold many of them. */
#define DS_TYPE_IMAGE_THUMBNAIL (ds_image_thumbnail_get_type())
G_DECLARE_FINAL_TYPE(DsImageThumbnail, ds_image_thumbnail, DS, IMAGE_THUMBNAIL, GtkWidget)

GtkWidget *ds_image_thumbnail_new(int width, int height);

/* A picture that cannot be read is shown crossed out, with the reason as its tooltip. */
void ds_image_thumbnail_set_image(DsImageThumbnail *self, DsCapture *capture,
                                  const DsImageRef *image);
void ds_image_thumbnail_set_change(DsImageThumbnail *self, DsCapture *capture, guint event);
/* Shows nothing, and lets go of the capture. */
void ds_image_thumbnail_clear(DsImageThumbnail *self);

G_END_DECLS
