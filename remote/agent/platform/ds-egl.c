/* The EGL functions that the agent wraps. The few types and values that it needs are declared here,
 * so that it builds with no EGL headers. */
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-painter.h"
#include "remote/agent/platform/ds-window-call.h"
#include "remote/agent/track/ds-track.h"

#define EGL_NONE 0x3038
#define EGL_HEIGHT 0x3056
#define EGL_WIDTH 0x3057
#define EGL_CONTEXT_CLIENT_VERSION 0x3098
#define EGL_OPENGL_ES_API 0x30A0
#define EGL_OPENGL_API 0x30A2
#define EGL_GL_TEXTURE_2D 0x30B1
#define EGL_GL_TEXTURE_LEVEL 0x30BC
#define EGL_PROTECTED_CONTENT_EXT 0x32C0

static DsProc (*real_eglGetProcAddress)(const char *);
static void *(*real_eglCreateContext)(void *, void *, void *, const int32_t *);
static unsigned (*real_eglDestroyContext)(void *, void *);
static unsigned (*real_eglMakeCurrent)(void *, void *, void *, void *);
static unsigned (*real_eglReleaseThread)(void);
static int32_t (*real_eglClientWaitSync)(void *, void *, int32_t, uint64_t);
static int32_t (*real_eglClientWaitSyncKHR)(void *, void *, int32_t, uint64_t);
static unsigned (*real_eglTerminate)(void *);
static unsigned (*real_eglDestroySurface)(void *, void *);
static unsigned (*real_eglSwapBuffers)(void *, void *);
static unsigned (*real_eglSwapBuffersWithDamageKHR)(void *, void *, const int32_t *, int32_t);
static unsigned (*real_eglSwapBuffersWithDamageEXT)(void *, void *, const int32_t *, int32_t);
static unsigned (*real_eglSwapBuffersRegionNOK)(void *, void *, int32_t, const int32_t *);
static unsigned (*real_eglPostSubBufferNV)(void *, void *, int32_t, int32_t, int32_t, int32_t);
static void *(*real_eglCreateImage)(void *, void *, unsigned, void *, const intptr_t *);
static void *(*real_eglCreateImageKHR)(void *, void *, unsigned, void *, const int32_t *);
static unsigned (*real_eglDestroyImage)(void *, void *);
static unsigned (*real_eglDestroyImageKHR)(void *, void *);

/* Before EGL 1.5, eglGetProcAddress need not know the core functions. */
static DsProc
resolve(const char *name)
{
  DS_FIND(DsProc, eglGetProcAddress, const char *);
  DsProc found = proc ? proc(name) : NULL;
  return found ? found : ds_platform_find(name);
}

static bool
surface_size(const DsSurface *surface, int *width, int *height)
{
  DS_FIND(unsigned, eglQuerySurface, void *, void *, int32_t, int32_t *);
  return proc && proc(surface->display, (void *)surface->handle, EGL_WIDTH, width) &&
         proc(surface->display, (void *)surface->handle, EGL_HEIGHT, height);
}

static void
bind_api(unsigned api)
{
  DS_FIND(unsigned, eglBindAPI, unsigned);
  if (proc)
    proc(api);
}

static unsigned
query_api(void)
{
  DS_FIND(unsigned, eglQueryAPI, void);
  return proc ? proc() : EGL_OPENGL_ES_API;
}

static void *
create_helper(const DsContext *context)
{
  static const int32_t es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
  const int32_t *attributes =
      context->creation.length ? (const int32_t *)context->creation.data : NULL;
  if (!real_eglCreateContext)
    return NULL;

  unsigned api = query_api();
  bind_api(context->gl.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  void *helper =
      real_eglCreateContext(context->display, context->config, context->handle,
                            context->gl.es && context->gl.version < 20 ? es2 : attributes);
  bind_api(api);
  return helper;
}

static void
destroy_helper(const DsContext *context, void *helper)
{
  DS_FIND(unsigned, eglDestroyContext, void *, void *);
  if (proc)
    proc(context->display, helper);
}

static bool
make_current(const DsContext *context, void *handle, uintptr_t draw, uintptr_t read)
{
  return real_eglMakeCurrent(context->display, (void *)draw, (void *)read, handle);
}

static const DsWindowSystem egl = {"EGL",         true,           resolve,     surface_size,
                                   create_helper, destroy_helper, make_current};

static DsProc
wrap_eglGetProcAddress(const char *name)
{
  return ds_platform_intercept(name, real_eglGetProcAddress(name), __builtin_return_address(0));
}

static void *
wrap_eglCreateContext(void *display, void *config, void *share, const int32_t *attributes)
{
  int32_t room[DS_MAX_WINDOW_ATTRIBUTES];
  void *handle = real_eglCreateContext(display, config, share,
                                       ds_experiments_context_attributes(attributes, true, room));
  if (!handle)
    return NULL;

  bool is_protected = false;
  for (const int32_t *pair = attributes; pair && pair[0] != EGL_NONE; pair += 2)
    is_protected |= pair[0] == EGL_PROTECTED_CONTENT_EXT && pair[1];
  DsContext *context = ds_context_created(&egl, display, handle, share, config, attributes,
                                          ds_attributes_size(attributes, EGL_NONE));
  if (context)
    context->is_protected = is_protected;
  return handle;
}

static unsigned
wrap_eglDestroyContext(void *display, void *handle)
{
  if (handle) {
    ds_capture_leave_context();
    ds_context_destroyed(&egl, display, handle);
  }
  return real_eglDestroyContext(display, handle);
}

static unsigned
wrap_eglTerminate(void *display)
{
  ds_capture_leave_context();
  ds_context_destroyed(&egl, display, NULL);
  return real_eglTerminate(display);
}

static unsigned
wrap_eglDestroySurface(void *display, void *surface)
{
  ds_capture_leave_context();
  ds_surface_destroyed(display, (uintptr_t)surface);
  return real_eglDestroySurface(display, surface);
}

static unsigned
wrap_eglMakeCurrent(void *display, void *draw, void *read, void *handle)
{
  static const DsParam params[] = {DS_POINTER_PARAM("dpy"), DS_POINTER_PARAM("draw"),
                                   DS_POINTER_PARAM("read"), DS_POINTER_PARAM("ctx"),
                                   DS_INT_PARAM("result")};
  DS_WINDOW_CALL(eglMakeCurrent, DS_ROLE_MAKE_CURRENT, params, {.p = display}, {.p = draw},
                 {.p = read}, {.p = handle});

  ds_make_current_begin(&call);
  unsigned result = real_eglMakeCurrent(display, draw, read, handle);
  if (result)
    ds_context_made_current(&egl, display, handle, (uintptr_t)draw, (uintptr_t)read);
  ds_make_current_end(&call, result);
  return result;
}

static unsigned
wrap_eglReleaseThread(void)
{
  ds_capture_leave_context();
  ds_context_made_current(&egl, NULL, NULL, 0, 0);
  return real_eglReleaseThread();
}

static const DsParam swap_params[] = {DS_POINTER_PARAM("dpy"), DS_POINTER_PARAM("surface"),
                                      DS_INT_PARAM("result")};

#define PRESENT(name, ...)                                                                         \
  DS_WINDOW_CALL(name, DS_ROLE_PRESENT, swap_params, {.p = display}, {.p = surface});              \
  DsSurface *presented = ds_present_begin(&call, display, (uintptr_t)surface);                     \
  call.result.i = real_##name(__VA_ARGS__);                                                        \
  ds_present_end(&call, presented);                                                                \
  return (unsigned)call.result.i

static unsigned
wrap_eglSwapBuffers(void *display, void *surface)
{
  PRESENT(eglSwapBuffers, display, surface);
}

static unsigned
wrap_eglSwapBuffersWithDamageKHR(void *display, void *surface, const int32_t *rects, int32_t count)
{
  PRESENT(eglSwapBuffersWithDamageKHR, display, surface, rects,
          ds_painter_damages_window() ? 0 : count);
}

static unsigned
wrap_eglSwapBuffersWithDamageEXT(void *display, void *surface, const int32_t *rects, int32_t count)
{
  PRESENT(eglSwapBuffersWithDamageEXT, display, surface, rects,
          ds_painter_damages_window() ? 0 : count);
}

static unsigned
wrap_eglSwapBuffersRegionNOK(void *display, void *surface, int32_t count, const int32_t *rects)
{
  PRESENT(eglSwapBuffersRegionNOK, display, surface, count, rects);
}

static unsigned
wrap_eglPostSubBufferNV(void *display, void *surface, int32_t x, int32_t y, int32_t width,
                        int32_t height)
{
  PRESENT(eglPostSubBufferNV, display, surface, x, y, width, height);
}

/* GL cannot be asked for the size of an external texture, so it is noted when its image is made. */
static void
note_image(void *image, unsigned target, void *buffer, const void *attributes, DsScalar scalar)
{
  DsTrackedImage source = {.format = GL_RGBA, .type = GL_UNSIGNED_BYTE, .levels[0] = {.depth = 1}};
  int level = 0;

  for (size_t i = 0; attributes && ds_scalar_read(scalar, attributes, i) != EGL_NONE; i += 2) {
    int name = (int)ds_scalar_read(scalar, attributes, i);
    int value = (int)(int64_t)ds_scalar_read(scalar, attributes, i + 1);
    if (name == EGL_WIDTH)
      source.levels[0].width = value;
    else if (name == EGL_HEIGHT)
      source.levels[0].height = value;
    else if (name == EGL_GL_TEXTURE_LEVEL)
      level = value;
    else if (name == EGL_PROTECTED_CONTENT_EXT)
      source.is_protected = value;
  }

  DsObject *texture = target == EGL_GL_TEXTURE_2D
                          ? ds_object_find(DS_OBJECT_TEXTURE, (GLuint)(uintptr_t)buffer)
                          : NULL;
  if (texture && level >= 0 && level < DS_MAX_LEVELS) {
    texture->image.aliased = true;
    source.format = texture->image.format;
    source.type = texture->image.type;
    source.levels[0] = texture->image.levels[level];
  }
  ds_track_egl_image_source(image, &source);
}

static void *
wrap_eglCreateImage(void *display, void *context, unsigned target, void *buffer,
                    const intptr_t *attributes)
{
  void *image = real_eglCreateImage(display, context, target, buffer, attributes);
  if (image)
    note_image(image, target, buffer, attributes, DS_SCALAR_SIZE);
  return image;
}

static void *
wrap_eglCreateImageKHR(void *display, void *context, unsigned target, void *buffer,
                       const int32_t *attributes)
{
  void *image = real_eglCreateImageKHR(display, context, target, buffer, attributes);
  if (image)
    note_image(image, target, buffer, attributes, DS_SCALAR_I32);
  return image;
}

static unsigned
wrap_eglDestroyImage(void *display, void *image)
{
  ds_track_egl_image_source(image, NULL);
  return real_eglDestroyImage(display, image);
}

static unsigned
wrap_eglDestroyImageKHR(void *display, void *image)
{
  ds_track_egl_image_source(image, NULL);
  return real_eglDestroyImageKHR(display, image);
}

static int32_t
wrap_eglClientWaitSync(void *display, void *sync, int32_t flags, uint64_t timeout)
{
  double began = ds_wait_begin();
  int32_t result = real_eglClientWaitSync(display, sync, flags, timeout);
  ds_wait_end(began, true);
  return result;
}

static int32_t
wrap_eglClientWaitSyncKHR(void *display, void *sync, int32_t flags, uint64_t timeout)
{
  double began = ds_wait_begin();
  int32_t result = real_eglClientWaitSyncKHR(display, sync, flags, timeout);
  ds_wait_end(began, true);
  return result;
}

const DsHook ds_egl_hooks[] = {
    DS_HOOK(eglClientWaitSync),
    DS_HOOK(eglClientWaitSyncKHR),
    DS_HOOK(eglCreateContext),
    DS_HOOK(eglCreateImage),
    DS_HOOK(eglCreateImageKHR),
    DS_HOOK(eglDestroyContext),
    DS_HOOK(eglDestroyImage),
    DS_HOOK(eglDestroyImageKHR),
    DS_HOOK(eglDestroySurface),
    DS_HOOK(eglGetProcAddress),
    DS_HOOK(eglMakeCurrent),
    DS_HOOK(eglPostSubBufferNV),
    DS_HOOK(eglReleaseThread),
    DS_HOOK(eglSwapBuffers),
    DS_HOOK(eglSwapBuffersRegionNOK),
    DS_HOOK(eglSwapBuffersWithDamageEXT),
    DS_HOOK(eglSwapBuffersWithDamageKHR),
    DS_HOOK(eglTerminate),
    {0},
};
