/* Small pictures of images, of whole captures and of what one event changed. */
#pragma once

#include "model/ds-display.h"

G_BEGIN_DECLS

/* Each result keeps the image's shape and fits in `width` by `height`. All of these block. */

/* Reads the smallest recorded mip level that is large enough. */
DsBitmap *ds_thumbnail_of_image(DsImageReader *reader, const DsImageRef *ref, guint width,
                                guint height, GError **error);

/* The final image of capture `number`. It is read only if no thumbnail was stored. */
DsBitmap *ds_thumbnail_of_capture(DsSession *session, guint number, guint width, guint height,
                                  GError **error);

/* The part of its target that the event changed, with the other pixels dimmed. Fails with
 * DS_ERROR_NOT_FOUND if it changed nothing. Fastest when asked in order of event. */
DsBitmap *ds_thumbnail_of_change(DsImageReader *reader, guint event, guint width, guint height,
                                 GError **error);

G_END_DECLS
