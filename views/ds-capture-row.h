/* One row of the list of captures. Out of view it is only a name and a height, so that a long run
 * does not gather widgets and thumbnails. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-session.h"

G_BEGIN_DECLS

#define DS_TYPE_CAPTURE_ROW (ds_capture_row_get_type())
G_DECLARE_FINAL_TYPE(DsCaptureRow, ds_capture_row, DS, CAPTURE_ROW, GtkListBoxRow)

/* `conditions` says what was altered while it was taken, and may be NULL. It starts out of view. */
GtkWidget *ds_capture_row_new(const DsCaptureInfo *info, const char *conditions);
guint ds_capture_row_get_number(DsCaptureRow *self);

void ds_capture_row_set_in_view(DsCaptureRow *self, gboolean in_view);

/* A row forgets its thumbnail when it leaves the view, and takes none while it is out of it. */
gboolean ds_capture_row_wants_thumbnail(DsCaptureRow *self);
void ds_capture_row_set_thumbnail(DsCaptureRow *self, GdkTexture *thumbnail);

G_END_DECLS
