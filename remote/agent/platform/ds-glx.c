/* The GLX and Xlib functions that the agent wraps. The few types and values that it needs are
 * declared here, so that it builds with no X11 headers. */
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/platform/ds-window-call.h"

#define GLX_RGBA_TYPE 0x8014
#define GLX_WIDTH 0x801D
#define GLX_HEIGHT 0x801E

typedef unsigned long Xid;

/* An XVisualInfo, which the program may free once its context is made. */
typedef struct {
  void *visual;
  Xid id;
  int screen, depth, visual_class;
  unsigned long masks[3];
  int colormap_size, bits_per_rgb;
} VisualInfo;

static DsProc (*real_glXGetProcAddress)(const char *);
static DsProc (*real_glXGetProcAddressARB)(const char *);
static void *(*real_glXCreateContext)(void *, const VisualInfo *, void *, int);
static void *(*real_glXCreateNewContext)(void *, void *, int, void *, int);
static void *(*real_glXCreateContextWithConfigSGIX)(void *, void *, int, void *, int);
static void *(*real_glXCreateContextAttribsARB)(void *, void *, void *, int, const int *);
static void (*real_glXDestroyContext)(void *, void *);
static int (*real_glXMakeCurrent)(void *, Xid, void *);
static int (*real_glXMakeContextCurrent)(void *, Xid, Xid, void *);
static int (*real_glXMakeCurrentReadSGI)(void *, Xid, Xid, void *);
static void (*real_glXSwapBuffers)(void *, Xid);
static int64_t (*real_glXSwapBuffersMscOML)(void *, Xid, int64_t, int64_t, int64_t);
static void (*real_glXCopySubBufferMESA)(void *, Xid, int, int, int, int);
static Xid (*real_glXCreateWindow)(void *, void *, Xid, const int *);
static Xid (*real_glXCreatePixmap)(void *, void *, Xid, const int *);
static Xid (*real_glXCreatePbuffer)(void *, void *, const int *);
static Xid (*real_glXCreateGLXPixmap)(void *, void *, Xid);
static Xid (*real_glXCreateGLXPbufferSGIX)(void *, void *, unsigned, unsigned, int *);
static void (*real_glXDestroyWindow)(void *, Xid);
static void (*real_glXDestroyPixmap)(void *, Xid);
static void (*real_glXDestroyPbuffer)(void *, Xid);
static void (*real_glXDestroyGLXPixmap)(void *, Xid);
static int (*real_XDestroyWindow)(void *, Xid);
static int (*real_XCloseDisplay)(void *);

static DsProc
resolve(const char *name)
{
  DS_FIND(DsProc, glXGetProcAddressARB, const char *);
  return proc ? proc(name) : NULL;
}

static bool
window_size(void *display, Xid window, unsigned *width, unsigned *height)
{
  DS_FIND(int, XGetGeometry, void *, Xid, Xid *, int *, int *, unsigned *, unsigned *, unsigned *,
          unsigned *);
  Xid root;
  int x, y;
  unsigned border, depth;
  return proc && proc(display, window, &root, &x, &y, width, height, &border, &depth);
}

/* Asking the wrong half of X about a drawable is an X error, which ends most programs. */
static bool
surface_size(const DsSurface *surface, int *width, int *height)
{
  DS_FIND(void, glXQueryDrawable, void *, Xid, int, int *);
  if (!surface->is_glx_drawable)
    return window_size(surface->display, surface->handle, (unsigned *)width, (unsigned *)height);
  if (!proc)
    return false;
  proc(surface->display, surface->handle, GLX_WIDTH, width);
  proc(surface->display, surface->handle, GLX_HEIGHT, height);
  return true;
}

/* Made just as the program's own was, since a failure here is an X error too. */
static void *
create_helper(const DsContext *context)
{
  DS_FIND(void *, glXCreateNewContext, void *, void *, int, void *, int);
  const void *creation = context->creation.length ? context->creation.data : NULL;
  if (context->config && creation)
    return real_glXCreateContextAttribsARB(context->display, context->config, context->handle, 1,
                                           creation);
  if (context->config)
    return proc ? proc(context->display, context->config, GLX_RGBA_TYPE, context->handle, 1) : NULL;
  return creation ? real_glXCreateContext(context->display, creation, context->handle, 1) : NULL;
}

static void
destroy_helper(const DsContext *context, void *helper)
{
  DS_FIND(void, glXDestroyContext, void *, void *);
  if (proc)
    proc(context->display, helper);
}

static bool
make_current(const DsContext *context, void *handle, uintptr_t draw, uintptr_t read)
{
  DS_FIND(int, glXMakeContextCurrent, void *, Xid, Xid, void *);
  return proc && proc(context->display, draw, read, handle);
}

static const DsWindowSystem glx = {"GLX",         false,          resolve,     surface_size,
                                   create_helper, destroy_helper, make_current};

static DsProc
wrap_glXGetProcAddress(const char *name)
{
  return ds_platform_intercept(name, real_glXGetProcAddress(name), __builtin_return_address(0));
}

static DsProc
wrap_glXGetProcAddressARB(const char *name)
{
  return ds_platform_intercept(name, real_glXGetProcAddressARB(name), __builtin_return_address(0));
}

static void *
wrap_glXCreateContext(void *display, const VisualInfo *visual, void *share, int direct)
{
  void *handle = real_glXCreateContext(display, visual, share, direct);
  ds_context_created(&glx, display, handle, share, NULL, visual, sizeof *visual);
  return handle;
}

static void *
wrap_glXCreateNewContext(void *display, void *config, int type, void *share, int direct)
{
  void *handle = real_glXCreateNewContext(display, config, type, share, direct);
  ds_context_created(&glx, display, handle, share, config, NULL, 0);
  return handle;
}

static void *
wrap_glXCreateContextWithConfigSGIX(void *display, void *config, int type, void *share, int direct)
{
  void *handle = real_glXCreateContextWithConfigSGIX(display, config, type, share, direct);
  ds_context_created(&glx, display, handle, share, config, NULL, 0);
  return handle;
}

static void *
wrap_glXCreateContextAttribsARB(void *display, void *config, void *share, int direct,
                                const int *attributes)
{
  int32_t room[DS_MAX_WINDOW_ATTRIBUTES];
  void *handle = real_glXCreateContextAttribsARB(
      display, config, share, direct, ds_experiments_context_attributes(attributes, false, room));
  if (handle)
    ds_context_created(&glx, display, handle, share, config, attributes,
                       ds_attributes_size(attributes, 0));
  return handle;
}

static void
wrap_glXDestroyContext(void *display, void *handle)
{
  if (handle) {
    ds_capture_leave_context();
    ds_context_destroyed(&glx, display, handle);
  }
  real_glXDestroyContext(display, handle);
}

static const DsParam current_params[] = {DS_POINTER_PARAM("dpy"), DS_INT_PARAM("draw"),
                                         DS_INT_PARAM("read"), DS_POINTER_PARAM("ctx"),
                                         DS_INT_PARAM("result")};

#define MAKE_CURRENT(name, read, ...)                                                              \
  DS_WINDOW_CALL(name, DS_ROLE_MAKE_CURRENT, current_params, {.p = display}, {.i = (int64_t)draw}, \
                 {.i = (int64_t)(read)}, {.p = handle});                                           \
  ds_make_current_begin(&call);                                                                    \
  int result = real_##name(__VA_ARGS__);                                                           \
  if (result)                                                                                      \
    ds_context_made_current(&glx, display, handle, draw, read);                                    \
  ds_make_current_end(&call, result);                                                              \
  return result

static int
wrap_glXMakeCurrent(void *display, Xid draw, void *handle)
{
  MAKE_CURRENT(glXMakeCurrent, draw, display, draw, handle);
}

static int
wrap_glXMakeContextCurrent(void *display, Xid draw, Xid read, void *handle)
{
  MAKE_CURRENT(glXMakeContextCurrent, read, display, draw, read, handle);
}

static int
wrap_glXMakeCurrentReadSGI(void *display, Xid draw, Xid read, void *handle)
{
  MAKE_CURRENT(glXMakeCurrentReadSGI, read, display, draw, read, handle);
}

static const DsParam swap_params[] = {DS_POINTER_PARAM("dpy"), DS_INT_PARAM("drawable"),
                                      DS_VOID_RESULT};

#define PRESENT(name, statement)                                                                   \
  DS_WINDOW_CALL(name, DS_ROLE_PRESENT, swap_params, {.p = display}, {.i = (int64_t)drawable});    \
  DsSurface *presented = ds_present_begin(&call, display, drawable);                               \
  statement;                                                                                       \
  ds_present_end(&call, presented)

static void
wrap_glXSwapBuffers(void *display, Xid drawable)
{
  PRESENT(glXSwapBuffers, real_glXSwapBuffers(display, drawable));
}

static int64_t
wrap_glXSwapBuffersMscOML(void *display, Xid drawable, int64_t target, int64_t divisor,
                          int64_t remainder)
{
  int64_t result;
  PRESENT(glXSwapBuffersMscOML,
          result = real_glXSwapBuffersMscOML(display, drawable, target, divisor, remainder));
  return result;
}

static void
wrap_glXCopySubBufferMESA(void *display, Xid drawable, int x, int y, int width, int height)
{
  PRESENT(glXCopySubBufferMESA, real_glXCopySubBufferMESA(display, drawable, x, y, width, height));
}

static Xid
note_drawable(void *display, Xid drawable)
{
  if (drawable)
    ds_surface_get(display, drawable)->is_glx_drawable = true;
  return drawable;
}

static Xid
wrap_glXCreateWindow(void *display, void *config, Xid window, const int *attributes)
{
  return note_drawable(display, real_glXCreateWindow(display, config, window, attributes));
}

static Xid
wrap_glXCreatePixmap(void *display, void *config, Xid pixmap, const int *attributes)
{
  return note_drawable(display, real_glXCreatePixmap(display, config, pixmap, attributes));
}

static Xid
wrap_glXCreatePbuffer(void *display, void *config, const int *attributes)
{
  return note_drawable(display, real_glXCreatePbuffer(display, config, attributes));
}

static Xid
wrap_glXCreateGLXPixmap(void *display, void *visual, Xid pixmap)
{
  return note_drawable(display, real_glXCreateGLXPixmap(display, visual, pixmap));
}

static Xid
wrap_glXCreateGLXPbufferSGIX(void *display, void *config, unsigned width, unsigned height,
                             int *attributes)
{
  return note_drawable(display,
                       real_glXCreateGLXPbufferSGIX(display, config, width, height, attributes));
}

static void
forget_drawable(void *display, Xid drawable)
{
  if (ds_thread.context->surface->handle == drawable)
    ds_capture_leave_context();
  ds_surface_destroyed(display, drawable);
}

static void
wrap_glXDestroyWindow(void *display, Xid drawable)
{
  forget_drawable(display, drawable);
  real_glXDestroyWindow(display, drawable);
}

static void
wrap_glXDestroyPixmap(void *display, Xid drawable)
{
  forget_drawable(display, drawable);
  real_glXDestroyPixmap(display, drawable);
}

static void
wrap_glXDestroyPbuffer(void *display, Xid drawable)
{
  forget_drawable(display, drawable);
  real_glXDestroyPbuffer(display, drawable);
}

static void
wrap_glXDestroyGLXPixmap(void *display, Xid drawable)
{
  forget_drawable(display, drawable);
  real_glXDestroyGLXPixmap(display, drawable);
}

static int
wrap_XDestroyWindow(void *display, Xid window)
{
  forget_drawable(display, window);
  return real_XDestroyWindow(display, window);
}

static int
wrap_XCloseDisplay(void *display)
{
  if (ds_thread.context->display == display) {
    ds_capture_leave_context();
    ds_context_made_current(&glx, display, NULL, 0, 0);
  }
  ds_context_destroyed(&glx, display, NULL);
  return real_XCloseDisplay(display);
}

const DsHook ds_glx_hooks[] = {
    DS_HOOK(XCloseDisplay),
    DS_HOOK(XDestroyWindow),
    DS_HOOK(glXCopySubBufferMESA),
    DS_HOOK(glXCreateContext),
    DS_HOOK(glXCreateContextAttribsARB),
    DS_HOOK(glXCreateContextWithConfigSGIX),
    DS_HOOK(glXCreateGLXPbufferSGIX),
    DS_HOOK(glXCreateGLXPixmap),
    DS_HOOK(glXCreateNewContext),
    DS_HOOK(glXCreatePbuffer),
    DS_HOOK(glXCreatePixmap),
    DS_HOOK(glXCreateWindow),
    DS_HOOK(glXDestroyContext),
    DS_HOOK(glXDestroyGLXPixmap),
    DS_HOOK(glXDestroyPbuffer),
    DS_HOOK(glXDestroyPixmap),
    DS_HOOK(glXDestroyWindow),
    DS_HOOK(glXGetProcAddress),
    DS_HOOK(glXGetProcAddressARB),
    DS_HOOK(glXMakeContextCurrent),
    DS_HOOK(glXMakeCurrent),
    DS_HOOK(glXMakeCurrentReadSGI),
    DS_HOOK(glXSwapBuffers),
    DS_HOOK(glXSwapBuffersMscOML),
    {0},
};
