#include "remote/agent/ds-context.h"

#include "model/codec/ds-record.h"
#include "model/codec/ds-tree.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/hud/ds-painter.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/track/ds-count.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static DsSurface no_surface;
static DsContext no_context = {.surface = &no_surface};
_Thread_local DsThread ds_thread
    __attribute__((tls_model("initial-exec"))) = {.context = &no_context};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static DsContext *contexts;
static DsSurface *surfaces, *last_surface = &no_surface;
static unsigned last_context_id, last_surface_id;

unsigned
ds_thread_id(void)
{
  static atomic_uint last_id;
  if (!ds_thread.id)
    ds_thread.id = ++last_id;
  return ds_thread.id;
}

void
ds_contexts_lock(void)
{
  pthread_mutex_lock(&lock);
}

void
ds_contexts_unlock(void)
{
  pthread_mutex_unlock(&lock);
}

DsContext *
ds_contexts(void)
{
  return contexts;
}

DsSurface *
ds_surfaces(void)
{
  return surfaces;
}

DsSurface *
ds_last_surface(void)
{
  return ds_thread.context->is_current ? ds_thread.context->surface : last_surface;
}

void
ds_contexts_after_fork(void)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static DsContext *
find_context(const DsWindowSystem *system, const void *handle)
{
  DsContext *context = contexts;
  while (context &&
         (context->system != system || context->handle != handle || context->is_destroyed))
    context = context->next;
  return context;
}

/* The entry stays in the list, to be reused, so that work it counted is still reported. */
static void
retire(DsContext *context)
{
  ds_namespace_unref(context->shared);
  ds_namespace_unref(context->own);
  ds_buffer_clear(&context->creation);
  ds_buffer_clear(&context->record);
  free(context->painter);
  *context = (DsContext){.next = context->next,
                         .tally = context->tally,
                         .tally_reported = context->tally_reported,
                         .events_elsewhere = context->events_elsewhere,
                         .surface = context->surface};
}

static DsContext *
add_context(const DsWindowSystem *system, void *display, void *handle, void *share)
{
  DsContext *context = find_context(NULL, NULL);
  if (!context) {
    context = calloc(1, sizeof *context);
    if (!context)
      return NULL;
    context->next = contexts;
    context->surface = &no_surface;
    contexts = context;
  }
  const DsContext *partner = share ? find_context(system, share) : NULL;
  context->shared = ds_namespace_ref(partner ? partner->shared : NULL);
  context->own = ds_namespace_ref(NULL);
  context->id = ++last_context_id;
  context->system = system;
  context->display = display;
  context->handle = handle;
  context->patch_vertices = 3;
  return context;
}

DsContext *
ds_context_created(const DsWindowSystem *system, void *display, void *handle, void *share,
                   void *config, const void *creation, size_t creation_size)
{
  if (!handle)
    return NULL;
  ds_context_destroyed(system, display, handle); /* an earlier one that went with its display */

  ds_contexts_lock();
  DsContext *context = add_context(system, display, handle, share);
  if (context) {
    context->config = config;
    ds_buffer_append(&context->creation, creation, creation_size);
  }
  ds_contexts_unlock();
  return context;
}

void
ds_context_destroyed(const DsWindowSystem *system, void *display, void *handle)
{
  ds_contexts_lock();
  for (DsContext *context = contexts; context; context = context->next) {
    if (context->system != system ||
        (handle ? context->handle != handle : context->display != display))
      continue;
    if (context->helper)
      system->destroy_helper(context, context->helper->handle);
    free(context->helper);
    context->helper = NULL;
    context->helper_failed = true;
    ds_painter_release(context);
    context->is_destroyed = true;
    if (!context->is_current)
      retire(context);
  }
  ds_contexts_unlock();
}

static void
write_gl_string(DsBuffer *out, const char *name, GLenum which)
{
  ds_tree_string(out, name, (const char *)GL.GetString(which));
}

static void
examine(DsContext *context)
{
  DsBuffer record = {0};
  char *extensions = ds_gl_examine(&context->gl, context->system->resolve);
  context->examined = true;
  context->usable = extensions && context->shared && context->own;
  if (!context->usable) {
    ds_log(DS_LOG_ERROR, "Context %u could not be examined, so its calls are only passed on.",
           context->id);
    free(extensions);
    return;
  }

  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "context", context->id);
  ds_tree_string(&record, "api", GL.es ? "OpenGL ES" : "OpenGL");
  ds_tree_int(&record, "major", GL.version / 10);
  ds_tree_int(&record, "minor", GL.version % 10);
  ds_tree_string(&record, "profile", GL.es ? "es" : HAS(COMPATIBILITY) ? "compatibility" : "core");
  ds_tree_string(&record, "window_system", context->system->name);
  write_gl_string(&record, "vendor", GL_VENDOR);
  write_gl_string(&record, "renderer", GL_RENDERER);
  write_gl_string(&record, "version", GL_VERSION);
  if (HAS(SHADERS))
    write_gl_string(&record, "shading_language", GL_SHADING_LANGUAGE_VERSION);
  ds_tree_string(&record, "extensions", extensions);
  ds_tree_end(&record, group);
  free(extensions);

  /* Before anyone can connect, and in one step, so that no host finds the context missing. */
  ds_contexts_lock();
  context->record = record;
  ds_outbox_post(DS_RECORD_CONTEXT, &record);
  ds_contexts_unlock();
  ds_process_start();
}

void
ds_context_made_current(const DsWindowSystem *system, void *display, void *handle, uintptr_t draw,
                        uintptr_t read)
{
  DsContext *previous = ds_thread.context, *context = NULL;
  if (!handle && previous->system != system)
    return;
  DsSurface *surface = handle ? ds_surface_get(display, draw) : NULL;

  ds_contexts_lock();
  if (handle) {
    context = previous->handle == handle ? previous : find_context(system, handle);
    if (!context)
      context = add_context(system, display, handle, NULL);
  }
  previous->surface->has_events |= ds_tally_events(&previous->tally) != previous->events_elsewhere;
  previous->events_elsewhere = ds_tally_events(&previous->tally);
  previous->is_current = false;
  if (context) {
    context->is_current = true;
    context->surface = last_surface = surface;
    context->draw_surface = draw;
    context->read_surface = read;
  }
  if (previous->is_destroyed && !previous->is_current)
    retire(previous);
  ds_contexts_unlock();

  ds_thread.context = context ? context : &no_context;
  if (context && !context->examined)
    examine(context);
  if (context)
    ds_measure_enter_context();
}

static DsSurface *
find_surface(const void *display, uintptr_t handle)
{
  DsSurface *surface = surfaces;
  while (surface && (surface->display != display || surface->handle != handle))
    surface = surface->next;
  return surface;
}

DsSurface *
ds_surface_get(void *display, uintptr_t handle)
{
  ds_contexts_lock();
  DsSurface *surface = find_surface(display, handle);
  if (!surface) {
    surface = find_surface(NULL, 0);
    if (!surface && (surface = calloc(1, sizeof *surface))) {
      surface->next = surfaces;
      surfaces = surface;
    }
    if (surface)
      *surface = (DsSurface){.next = surface->next,
                             .display = display,
                             .handle = handle,
                             .id = ++last_surface_id,
                             .serials = {ds_next_serial(), ds_next_serial()}};
  }
  ds_contexts_unlock();
  return surface ? surface : &no_surface;
}

void
ds_surface_destroyed(void *display, uintptr_t handle)
{
  ds_contexts_lock();
  DsSurface *surface = handle ? find_surface(display, handle) : NULL;
  if (surface)
    *surface = (DsSurface){.next = surface->next, .id = surface->id};
  ds_contexts_unlock();
}
