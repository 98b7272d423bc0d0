/* Chooses the aspect, mip level, layer and sample of the image on view. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

#define DS_TYPE_SUBRESOURCE_BAR (ds_subresource_bar_get_type())
G_DECLARE_FINAL_TYPE(DsSubresourceBar, ds_subresource_bar, DS, SUBRESOURCE_BAR, GtkBox)

/* Hides the bar if there is no choice. `selection` is not referenced, and must outlive the bar. */
void ds_subresource_bar_update(DsSubresourceBar *self, DsSelection *selection);

/* Makes `view` name the very part that `image` is. */
void ds_view_take_part(DsView *view, const DsImageRef *image);

G_END_DECLS
