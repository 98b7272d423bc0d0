#include "tests/programs/loading/scene.h"

enum {
  GLX_RGBA = 4,
  GLX_DOUBLEBUFFER = 5,
  GLX_RED_SIZE = 8
};

static Display *display;

static void
swap(void *window)
{
  glXSwapBuffers(display, *(Window *)window);
}

int
scene_on_glx(void)
{
  display = XOpenDisplay(NULL);
  if (!display)
    return 3;
  XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display),
                                        (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
  if (!visual)
    return 3;
  Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes = {
      .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
      .override_redirect = True,
  };
  Window window =
      XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput,
                    visual->visual, CWColormap | CWBorderPixel | CWOverrideRedirect, &attributes);
  XMapWindow(display, window);
  if (!glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)))
    return 3;
  XFree(visual);
  return scene_draw(swap, &window);
}
