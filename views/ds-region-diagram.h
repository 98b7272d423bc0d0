/* A drawing of where the viewport and the scissor box lie on the render target. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_REGION_DIAGRAM (ds_region_diagram_get_type())
G_DECLARE_FINAL_TYPE(DsRegionDiagram, ds_region_diagram, DS, REGION_DIAGRAM, GtkWidget)

GtkWidget *ds_region_diagram_new(void);

/* Rectangles are x, y, width and height, from the bottom left. `scissor` may be NULL. */
void ds_region_diagram_set(DsRegionDiagram *self, const double size[2], const double viewport[4],
                           const double scissor[4]);

G_END_DECLS
