#include "data/demo/demo-window.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <SDL.h>
#include <gio/gio.h>
#include <glib/gi18n.h>

struct DemoWindow {
  SDL_Window *window;
  SDL_GLContext context;
  EGLDisplay display;
  EGLSurface surface;
  int width, height;
};

static bool
open_window(DemoWindow *self)
{
  SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
  SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_OPENGL_ES_DRIVER, "1");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0)
    return false;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
  SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  self->window =
      SDL_CreateWindow(_("Drawscope Demo"), SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                       self->width, self->height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (!self->window)
    return false;
  self->context = SDL_GL_CreateContext(self->window);
  if (!self->context)
    return false;
  SDL_GL_SetSwapInterval(1);
  return true;
}

static bool
open_offscreen(DemoWindow *self)
{
  static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                  EGL_PBUFFER_BIT,
                                  EGL_RENDERABLE_TYPE,
                                  EGL_OPENGL_ES3_BIT,
                                  EGL_RED_SIZE,
                                  8,
                                  EGL_GREEN_SIZE,
                                  8,
                                  EGL_BLUE_SIZE,
                                  8,
                                  EGL_NONE};
  static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, self->width, EGL_HEIGHT, self->height, EGL_NONE};
  EGLConfig configs[64];
  EGLint count, red_bits = 0;
  EGLContext context;
  int chosen = -1;

  self->display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (self->display == EGL_NO_DISPLAY)
    self->display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  if (!eglInitialize(self->display, NULL, NULL) ||
      !eglChooseConfig(self->display, wanted, configs, G_N_ELEMENTS(configs), &count))
    return false;
  /* EGL lists deeper colours first. */
  while (red_bits != 8 && ++chosen < count)
    eglGetConfigAttrib(self->display, configs[chosen], EGL_RED_SIZE, &red_bits);
  if (red_bits != 8)
    return false;
  self->surface = eglCreatePbufferSurface(self->display, configs[chosen], size);
  if (self->surface == EGL_NO_SURFACE)
    return false;
  context = eglCreateContext(self->display, configs[chosen], EGL_NO_CONTEXT, version);
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(self->display, self->surface, self->surface, context);
}

static bool
is_set(const char *variable)
{
  const char *value = g_getenv(variable);

  return value && *value;
}

DemoWindow *
demo_window_new(int width, int height, bool offscreen, GError **error)
{
  DemoWindow *self = g_new0(DemoWindow, 1);

  self->width = width;
  self->height = height;
  if (offscreen || (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))) {
    if (open_offscreen(self))
      return self;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                _("The driver offers no offscreen OpenGL ES 3 context (EGL error 0x%x)"),
                eglGetError());
  } else {
    if (open_window(self))
      return self;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                _("Cannot open an OpenGL ES 3 window (%s); --offscreen needs none"),
                SDL_GetError());
  }
  demo_window_free(self);
  return NULL;
}

void
demo_window_free(DemoWindow *self)
{
  if (self->display != EGL_NO_DISPLAY) {
    eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(self->display);
  }
  if (self->context)
    SDL_GL_DeleteContext(self->context);
  if (self->window)
    SDL_DestroyWindow(self->window);
  SDL_Quit();
  g_free(self);
}

void
demo_window_get_size(DemoWindow *self, int *width, int *height)
{
  if (self->window)
    SDL_GL_GetDrawableSize(self->window, &self->width, &self->height);
  *width = self->width;
  *height = self->height;
}

bool
demo_window_present(DemoWindow *self)
{
  SDL_Event event;

  if (!self->window) {
    /* Presenting a pbuffer waits for nothing, so frames would pile up in the driver. */
    eglWaitClient();
    return eglSwapBuffers(self->display, self->surface);
  }
  SDL_GL_SwapWindow(self->window);
  while (SDL_PollEvent(&event))
    if (event.type == SDL_QUIT ||
        (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
      return false;
  return true;
}
