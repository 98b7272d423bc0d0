/* What must be set up once before any view is made. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Starts the libraries, chooses GTK's renderer, and loads the icons and every style sheet of
 * views/css. Needs a display. */
void ds_views_init(void);

G_END_DECLS
