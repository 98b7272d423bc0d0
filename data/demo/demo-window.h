/* An OpenGL ES 3 context over EGL, in a window on X11 or Wayland, or offscreen. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct DemoWindow DemoWindow;

/* Makes the context current. Goes offscreen by itself where no display is named. */
DemoWindow *demo_window_new(int width, int height, bool offscreen, GError **error);
void demo_window_free(DemoWindow *self);
void demo_window_get_size(DemoWindow *self, int *width, int *height);
/* Returns false once the user has closed the window. */
bool demo_window_present(DemoWindow *self);
