/* An orbiting preview of a mesh, or a notice of why there is none. */
#pragma once

#include <adwaita.h>

#include "views/ds-mesh-shape.h"

G_BEGIN_DECLS

/* Emits "picked" (guint row) when a vertex is clicked. The property "solid" fills the faces. */
#define DS_TYPE_MESH_VIEW (ds_mesh_view_get_type())
G_DECLARE_FINAL_TYPE(DsMeshView, ds_mesh_view, DS, MESH_VIEW, AdwBin)

/* Takes `shape`. Without one, `reason` is shown. */
void ds_mesh_view_set_shape(DsMeshView *self, DsMeshShape *shape, const char *reason);

/* Highlights a vertex and its primitives; GTK_INVALID_LIST_POSITION for none. */
void ds_mesh_view_set_row(DsMeshView *self, guint row);

G_END_DECLS
