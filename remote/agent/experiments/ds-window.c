/* What the experiments change in EGL and GLX: the swap interval, and the depth of a window's
 * colour. The few values that this needs are declared here, as in ds-egl.c and ds-glx.c. */
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/platform/ds-window-call.h"

#include <stdlib.h>
#include <string.h>

#define GLX_SCREEN 0x800C
#define GLX_SWAP_INTERVAL_EXT 0x20F1
#define N_SURFACES 64
#define MAX_CONFIGS 64

typedef unsigned long Xid;

typedef struct {
  unsigned surface;
  int interval; /* the program's own */
  bool is_forced, is_tried;
} Vsync;

/* The names of a configuration's attributes. */
typedef struct {
  int32_t end, bits, red, green, blue, alpha;
} Names;

static const Names egl_names = {0x3038, 0x3020, 0x3024, 0x3023, 0x3022, 0x3021};
static const Names glx_names = {0, 2, 8, 9, 10, 11};

static unsigned (*real_eglSwapInterval)(void *, int32_t);
static unsigned (*real_eglChooseConfig)(void *, const int32_t *, void **, int32_t, int32_t *);
static void (*real_glXSwapIntervalEXT)(void *, Xid, int);
static int (*real_glXSwapIntervalMESA)(unsigned);
static int (*real_glXSwapIntervalSGI)(int);
static int (*real_glXGetSwapIntervalMESA)(void);
static void (*real_glXQueryDrawable)(void *, Xid, int, unsigned *);
static void **(*real_glXChooseFBConfig)(void *, int, const int *, int *);

/* Each is used by the thread that has its surface current. */
static Vsync surfaces[N_SURFACES];

static Vsync *
vsync_of(const DsSurface *surface)
{
  Vsync *vsync = &surfaces[surface->id % N_SURFACES];
  if (vsync->surface != surface->id)
    *vsync = (Vsync){.surface = surface->id, .interval = 1};
  return vsync;
}

static bool
has_glx_extension(const DsContext *context, const char *name)
{
  int (*query)(void *, void *, int, int *) =
      (int (*)(void *, void *, int, int *))ds_platform_find("glXQueryContext");
  DS_FIND(const char *, glXQueryExtensionsString, void *, int);
  int screen = 0;
  if (!proc || !query || query(context->display, context->handle, GLX_SCREEN, &screen) != 0)
    return false;
  const char *names = proc(context->display, screen);
  return names && strstr(names, name);
}

/* `previous`, if given, gets the interval that GLX had. */
static bool
set_glx_interval(const DsSurface *surface, int interval, int *previous)
{
  const DsContext *context = ds_thread.context;
  DsProc (*resolve)(const char *) = context->system->resolve;
  DS_FIND(void, glXQueryDrawable, void *, Xid, int, int *);
  if (proc && has_glx_extension(context, "GLX_EXT_swap_control")) {
    if (previous)
      proc(surface->display, surface->handle, GLX_SWAP_INTERVAL_EXT, previous);
    ((void (*)(void *, Xid, int))resolve("glXSwapIntervalEXT"))(surface->display, surface->handle,
                                                                interval);
    return true;
  }
  if (!has_glx_extension(context, "GLX_MESA_swap_control"))
    return false;
  if (previous)
    *previous = ((int (*)(void))resolve("glXGetSwapIntervalMESA"))();
  return ((int (*)(unsigned))resolve("glXSwapIntervalMESA"))((unsigned)interval) == 0;
}

static bool
set_interval(const DsSurface *surface, int interval, int *previous)
{
  if (strcmp(ds_thread.context->system->name, "GLX") == 0)
    return set_glx_interval(surface, interval, previous);
  DS_FIND(unsigned, eglSwapInterval, void *, int32_t);
  return proc && proc(surface->display, interval);
}

void
ds_window_set_vsync(const DsSurface *surface, bool allowed)
{
  const DsContext *context = ds_thread.context;
  Vsync *vsync = context->is_current && context->surface == surface && surface->handle
                     ? vsync_of(surface)
                     : NULL;
  if (!vsync || vsync->is_tried != allowed)
    return;
  vsync->is_tried = !allowed;
  if (allowed && vsync->is_forced)
    set_interval(surface, vsync->interval, NULL);
  vsync->is_forced = !allowed && set_interval(surface, 0, &vsync->interval);
  if (!allowed && !vsync->is_forced)
    ds_experiment_falls_short(DS_EXPERIMENT_NO_VSYNC,
                              N_("The window system has no swap interval to change."));
}

/* Notes the program's choice. True if it has to wait until the experiment ends. */
static bool
holds_back(const DsSurface *surface, int interval)
{
  Vsync *vsync = vsync_of(surface);
  vsync->interval = interval;
  return vsync->is_forced;
}

static unsigned
wrap_eglSwapInterval(void *display, int32_t interval)
{
  return holds_back(ds_thread.context->surface, interval) ||
         real_eglSwapInterval(display, interval);
}

static void
wrap_glXSwapIntervalEXT(void *display, Xid drawable, int interval)
{
  if (!holds_back(ds_surface_get(display, drawable), interval))
    real_glXSwapIntervalEXT(display, drawable, interval);
}

static int
wrap_glXSwapIntervalMESA(unsigned interval)
{
  return holds_back(ds_thread.context->surface, (int)interval) ? 0
                                                               : real_glXSwapIntervalMESA(interval);
}

static int
wrap_glXSwapIntervalSGI(int interval)
{
  return interval > 0 && holds_back(ds_thread.context->surface, interval)
             ? 0
             : real_glXSwapIntervalSGI(interval);
}

static int
wrap_glXGetSwapIntervalMESA(void)
{
  const Vsync *vsync = vsync_of(ds_thread.context->surface);
  return vsync->is_forced ? abs(vsync->interval) : real_glXGetSwapIntervalMESA();
}

static void
wrap_glXQueryDrawable(void *display, Xid drawable, int name, unsigned *value)
{
  const Vsync *vsync =
      name == GLX_SWAP_INTERVAL_EXT && value ? vsync_of(ds_surface_get(display, drawable)) : NULL;
  real_glXQueryDrawable(display, drawable, name, value);
  if (vsync && vsync->is_forced)
    *value = (unsigned)abs(vsync->interval);
}

/* The same request with no wish about colour, which sorts the shallowest configurations first. */
static const int32_t *
without_color(const int32_t *attributes, const Names *names, int32_t room[DS_MAX_WINDOW_ATTRIBUTES])
{
  size_t count = 0;
  for (const int32_t *pair = attributes;
       pair && pair[0] != names->end && count + 2 < DS_MAX_WINDOW_ATTRIBUTES; pair += 2) {
    if (pair[0] != names->bits && pair[0] != names->red && pair[0] != names->green &&
        pair[0] != names->blue && pair[0] != names->alpha) {
      room[count++] = pair[0];
      room[count++] = pair[1];
    }
  }
  room[count] = names->end;
  return room;
}

/* Moves those of 16 bits to the front, and returns how many they are. */
static int32_t
keep_shallow(void *display, void **configs, int32_t count, const Names *names)
{
  int (*get)(void *, void *, int32_t, int32_t *) =
      (int (*)(void *, void *, int32_t, int32_t *))ds_platform_find(
          names == &egl_names ? "eglGetConfigAttrib" : "glXGetFBConfigAttrib");
  int32_t kept = 0;
  for (int32_t i = 0; get && i < count; i++) {
    int32_t bits = 0;
    get(display, configs[i], names->bits, &bits);
    if (bits == 16)
      configs[kept++] = configs[i];
  }
  return kept;
}

static unsigned
wrap_eglChooseConfig(void *display, const int32_t *attributes, void **configs, int32_t size,
                     int32_t *count)
{
  int32_t room[DS_MAX_WINDOW_ATTRIBUTES], found = 0;
  void *shallow[MAX_CONFIGS];
  if (DS_IS_ON(COLOR_16BIT) && count && (!configs || size > 0) &&
      real_eglChooseConfig(display, without_color(attributes, &egl_names, room), shallow,
                           MAX_CONFIGS, &found))
    found = keep_shallow(display, shallow, found, &egl_names);
  if (!found)
    return real_eglChooseConfig(display, attributes, configs, size, count);
  *count = configs ? DS_MIN(found, size) : found;
  if (configs)
    memcpy((void *)configs, (void *)shallow, (size_t)*count * sizeof *configs);
  return true;
}

static void **
wrap_glXChooseFBConfig(void *display, int screen, const int *attributes, int *count)
{
  int32_t room[DS_MAX_WINDOW_ATTRIBUTES];
  DS_FIND(int, XFree, void *);
  void **configs = DS_IS_ON(COLOR_16BIT) && attributes && count && proc
                       ? real_glXChooseFBConfig(display, screen,
                                                without_color(attributes, &glx_names, room), count)
                       : NULL;
  if (configs && (*count = keep_shallow(display, configs, *count, &glx_names)))
    return configs;
  if (configs)
    proc((void *)configs);
  return real_glXChooseFBConfig(display, screen, attributes, count);
}

const DsHook ds_experiment_hooks[] = {
    DS_HOOK(eglChooseConfig),        DS_HOOK(eglSwapInterval),    DS_HOOK(glXChooseFBConfig),
    DS_HOOK(glXGetSwapIntervalMESA), DS_HOOK(glXQueryDrawable),   DS_HOOK(glXSwapIntervalEXT),
    DS_HOOK(glXSwapIntervalMESA),    DS_HOOK(glXSwapIntervalSGI), {0},
};
