/* Stands in for Android's libEGL and libGLESv2, in front of Mesa. Preload it, and name the layer in
 * ANDROID_LAYER. It follows frameworks/native/opengl/libs/EGL, in these respects:
 *
 * - the layer is opened privately, initialized, and then offered each function of a fixed table;
 * - eglGetProcAddress() returns stubs, which lead to the top of the chain;
 * - a function outside the table is offered to the layer each time that anyone asks for it, and the
 *   layer's own get-next function answers for it with such a stub. */
#include "tests/programs/android/loader.h"

#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Proc (*driver_lookup)(const char *name);
static Proc (*layer_lookup)(const char *name, Proc next);

/* Android's stubs for extensions are assembly that suits any function; C needs one for each. */
#define EXTENSION(name, parameters, arguments)                                                     \
  static Proc top_##name;                                                                          \
  static void stub_##name parameters                                                               \
  {                                                                                                \
    ((__typeof__(&stub_##name))top_##name) arguments;                                              \
  }

EXTENSION(glPushDebugGroupKHR, (GLenum source, GLuint id, GLsizei length, const GLchar *text),
          (source, id, length, text))
EXTENSION(glPopDebugGroupKHR, (void), ())
EXTENSION(glGetQueryObjectui64vEXT, (GLuint id, GLenum name, GLuint64 *value), (id, name, value))

static const struct {
  const char *name;
  Proc stub, *top;
} extensions[] = {
    {"glPushDebugGroupKHR", (Proc)stub_glPushDebugGroupKHR, &top_glPushDebugGroupKHR},
    {"glPopDebugGroupKHR", stub_glPopDebugGroupKHR, &top_glPopDebugGroupKHR},
    {"glGetQueryObjectui64vEXT", (Proc)stub_glGetQueryObjectui64vEXT,
     &top_glGetQueryObjectui64vEXT},
};

static Entry *
find_entry(const char *name)
{
  Entry *entry = entries;
  while (entry->name && strcmp(entry->name, name) != 0)
    entry++;
  return entry->name ? entry : NULL;
}

static Proc
get_proc_address(const char *name)
{
  const Entry *entry = find_entry(name);
  Proc proc = entry ? NULL : driver_lookup(name);

  if (entry)
    return entry->stub;
  if (proc && layer_lookup)
    proc = layer_lookup(name, proc);
  for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
    if (strcmp(extensions[i].name, name) == 0) {
      *extensions[i].top = proc;
      return extensions[i].stub;
    }
  }
  return proc;
}

static void *
get_next(void *layer, const char *name)
{
  const Entry *entry = find_entry(name);

  if (layer != entries)
    abort();
  return (void *)(entry ? entry->below : get_proc_address(name));
}

static void *
require(void *found)
{
  if (!found) {
    fprintf(stderr, "%s\n", dlerror());
    abort();
  }
  return found;
}

static void
load(void)
{
  void *egl = require(dlopen("libEGL.so.1", RTLD_NOW));
  void *gles = require(dlopen("libGLESv2.so.2", RTLD_NOW));
  const char *path = getenv("ANDROID_LAYER");

  driver_lookup = (Proc(*)(const char *))require(dlsym(egl, "eglGetProcAddress"));
  for (Entry *entry = entries; entry->name; entry++)
    entry->top = entry->below =
        strcmp(entry->name, "eglGetProcAddress") == 0
            ? (Proc)get_proc_address
            : (Proc)require(dlsym(entry->name[0] == 'e' ? egl : gles, entry->name));
  if (!path || !*path)
    return;

  void *layer = require(dlopen(path, RTLD_NOW | RTLD_LOCAL));
  void (*initialize)(void *, void *(*)(void *, const char *)) =
      (__typeof__(initialize))require(dlsym(layer, "AndroidGLESLayer_Initialize"));
  initialize(entries, get_next);
  layer_lookup = (__typeof__(layer_lookup))require(dlsym(layer, "AndroidGLESLayer_GetProcAddress"));
  for (Entry *entry = entries; entry->name; entry++)
    entry->top = layer_lookup(entry->name, entry->below);
}

Proc
top_of(int index)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once(&once, load);
  return entries[index].top;
}
