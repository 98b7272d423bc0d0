/* The image viewer: a render target or a texture, as it is at the selected event. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_IMAGE_PANEL (ds_image_panel_get_type())
G_DECLARE_FINAL_TYPE(DsImagePanel, ds_image_panel, DS, IMAGE_PANEL, DsPanel)

G_END_DECLS
