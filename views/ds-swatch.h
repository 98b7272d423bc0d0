/* A small sample of a colour, whose right half shows its alpha over a checkerboard. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_SWATCH (ds_swatch_get_type())
G_DECLARE_FINAL_TYPE(DsSwatch, ds_swatch, DS, SWATCH, GtkWidget)

GtkWidget *ds_swatch_new(void);

/* Takes red, green, blue and, if `count` is 4, alpha. Each is clamped to 0..1. */
void ds_swatch_set_color(DsSwatch *self, const double *components, guint count);

G_END_DECLS
