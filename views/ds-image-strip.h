/* Thumbnails of the selected event's outputs and inputs; choosing one puts it on view. */
#pragma once

#include <adwaita.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

#define DS_TYPE_IMAGE_STRIP (ds_image_strip_get_type())
G_DECLARE_FINAL_TYPE(DsImageStrip, ds_image_strip, DS, IMAGE_STRIP, AdwBin)

/* `selection` is not referenced, and must outlive the strip. */
void ds_image_strip_update(DsImageStrip *self, DsSelection *selection);

/* Puts the next (`direction` 1) or previous (-1) thumbnail on view. */
void ds_image_strip_step(DsImageStrip *self, int direction);

G_END_DECLS
