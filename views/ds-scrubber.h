/* The frame as a strip of passes and events, with a playhead that the user drags. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

/* The signal "scrubbed" (guint event) asks the owner to select that event. */
#define DS_TYPE_SCRUBBER (ds_scrubber_get_type())
G_DECLARE_FINAL_TYPE(DsScrubber, ds_scrubber, DS, SCRUBBER, GtkWidget)

/* Shows the selection's capture, costs, event and bookmarks, and where `resource` (0: none) is
 * used. */
void ds_scrubber_update(DsScrubber *self, DsSelection *selection, guint64 resource);

G_END_DECLS
