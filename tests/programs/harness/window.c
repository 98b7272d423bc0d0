/* Contexts and surfaces on "glx", "x11" (EGL), "wayland", "pbuffer" and "surfaceless". */
#include "tests/programs/harness/harness.h"

#include <epoxy/glx.h>
#include <wayland-client.h>
#include <wayland-egl.h>

_Thread_local Context *current;

static Display *x_display;
static struct wl_compositor *compositor;
static EGLDisplay egl_display;

static bool
on(const char *window)
{
  return strcmp(options.window, window) == 0;
}

static void
open_x_display(void)
{
  XInitThreads();
  x_display = XOpenDisplay(NULL);
  require(x_display);
}

static Window
x_window_new(VisualID visual)
{
  int count;
  XVisualInfo *info =
      XGetVisualInfo(x_display, VisualIDMask, &(XVisualInfo){.visualid = visual}, &count);
  require(info);
  Window root = DefaultRootWindow(x_display);
  XSetWindowAttributes attributes = {
      .colormap = XCreateColormap(x_display, root, info->visual, AllocNone),
      .override_redirect = True,
  };
  Window window =
      XCreateWindow(x_display, root, 0, 0, WIDTH, HEIGHT, 0, info->depth, InputOutput, info->visual,
                    CWColormap | CWBorderPixel | CWOverrideRedirect, &attributes);
  XFree(info);
  XMapWindow(x_display, window);
  XSync(x_display, False);
  return window;
}

static void
glx_create(Context *context, const Context *share)
{
  if (!x_display)
    open_x_display();
  /* clang-format off */
  const int wanted[] = {
      GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, GLX_ALPHA_SIZE, 8, GLX_DEPTH_SIZE, 24,
      GLX_STENCIL_SIZE, 8, GLX_SAMPLES, options.samples, None};
  const int version[] = {
      GLX_CONTEXT_MAJOR_VERSION_ARB, options.version / 10,
      GLX_CONTEXT_MINOR_VERSION_ARB, options.version % 10,
      GLX_CONTEXT_PROFILE_MASK_ARB,
      options.es     ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT
      : options.core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB
                     : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB, None};
  /* clang-format on */
  int count, visual;
  GLXFBConfig *configs = glXChooseFBConfig(x_display, DefaultScreen(x_display), wanted, &count);
  require(configs && count > 0);
  glXGetFBConfigAttrib(x_display, configs[0], GLX_VISUAL_ID, &visual);
  GLXContext shared = share ? share->handle : NULL;
  context->handle = options.es || options.version >= 30
                        ? glXCreateContextAttribsARB(x_display, configs[0], shared, True, version)
                        : glXCreateNewContext(x_display, configs[0], GLX_RGBA_TYPE, shared, True);
  context->surface = (void *)x_window_new(visual);
  XFree(configs);
}

static void
wayland_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
               uint32_t version)
{
  if (strcmp(interface, wl_compositor_interface.name) == 0)
    compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
}

static void
egl_open(void)
{
  if (on("x11")) {
    open_x_display();
    egl_display = eglGetPlatformDisplayEXT(EGL_PLATFORM_X11_EXT, x_display, NULL);
  } else if (on("wayland")) {
    static const struct wl_registry_listener listener = {.global = wayland_global};
    struct wl_display *display = wl_display_connect(NULL);
    require(display);
    wl_registry_add_listener(wl_display_get_registry(display), &listener, NULL);
    wl_display_roundtrip(display);
    require(compositor);
    egl_display = eglGetPlatformDisplayEXT(EGL_PLATFORM_WAYLAND_EXT, display, NULL);
  } else {
    egl_display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  }
  require(eglInitialize(egl_display, NULL, NULL));
}

static EGLSurface
egl_surface_new(EGLConfig config)
{
  if (on("x11")) {
    EGLint visual;
    eglGetConfigAttrib(egl_display, config, EGL_NATIVE_VISUAL_ID, &visual);
    return eglCreateWindowSurface(egl_display, config, x_window_new(visual), NULL);
  }
  if (on("wayland")) {
    void *window = wl_egl_window_create(wl_compositor_create_surface(compositor), WIDTH, HEIGHT);
    return eglCreateWindowSurface(egl_display, config, (EGLNativeWindowType)window, NULL);
  }
  require(on("pbuffer"));
  return eglCreatePbufferSurface(egl_display, config,
                                 (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
}

static void
egl_create(Context *context, const Context *share)
{
  if (!egl_display)
    egl_open();
  /* clang-format off */
  const EGLint wanted[] = {
      EGL_SURFACE_TYPE, on("x11") || on("wayland") ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
      EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8,
      EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, options.samples, EGL_NONE};
  const EGLint version[] = {
      EGL_CONTEXT_MAJOR_VERSION, options.version / 10,
      EGL_CONTEXT_MINOR_VERSION, options.version % 10,
      options.es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
      options.core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                   : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_NONE};
  /* clang-format on */
  EGLConfig config;
  EGLint count;
  require(eglChooseConfig(egl_display, wanted, &config, 1, &count) && count == 1);
  eglBindAPI(options.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  context->handle = eglCreateContext(egl_display, config, share ? share->handle : NULL, version);
  if (!on("surfaceless")) {
    context->surface = egl_surface_new(config);
    require(context->surface);
  }
}

Context *
context_new(const Context *share)
{
  static Context contexts[8];
  static int count;
  require(count < COUNT(contexts));
  Context *context = &contexts[count++];
  context->group = share ? share->group : context;
  if (on("glx"))
    glx_create(context, share);
  else
    egl_create(context, share);
  require(context->handle);
  return context;
}

void
context_bind(Context *context)
{
  void *surface = context ? context->surface : NULL;
  void *handle = context ? context->handle : NULL;
  if (on("glx")) {
    require(glXMakeCurrent(x_display, (GLXDrawable)surface, handle));
  } else {
    eglBindAPI(options.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    require(eglMakeCurrent(egl_display, surface, surface, handle));
  }
  current = context;
  /* A surface with no role is never shown, so it would wait for a frame callback for ever. */
  if (context && on("wayland"))
    eglSwapInterval(egl_display, 0);
  if (context && !options.no_callback)
    report_debug_messages();
}

void
present(void)
{
  if (on("glx"))
    glXSwapBuffers(x_display, (GLXDrawable)current->surface);
  else if (current->surface)
    require(eglSwapBuffers(egl_display, current->surface));
}

void
report_window_system(void)
{
  if (on("glx")) {
    require(glXGetCurrentContext() == current->handle);
    require(glXGetCurrentDrawable() == (GLXDrawable)current->surface);
    require(glXGetCurrentReadDrawable() == (GLXDrawable)current->surface);
    return;
  }
  report("egl error %#x", eglGetError());
  report("egl api %#x", eglQueryAPI());
  require(eglGetCurrentContext() == current->handle);
  require(eglGetCurrentSurface(EGL_DRAW) == current->surface);
  require(eglGetCurrentSurface(EGL_READ) == current->surface);
}
