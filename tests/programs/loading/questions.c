/* An EGL program that reports the dynamic loader's answers, before and after it draws, and that
 * has functions of its own with the names of common libraries'. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "tests/programs/loading/say.h"
#include "tests/programs/loading/scene.h"

#pragma weak glXSwapBuffers
extern void glBegin(GLenum mode) __attribute__((weak));

#define IMPOSTOR(name)                                                                             \
  void name(void);                                                                                 \
  void name(void)                                                                                  \
  {                                                                                                \
    say("clash " #name);                                                                           \
    abort();                                                                                       \
  }
IMPOSTOR(XXH3_128bits)
IMPOSTOR(XXH128_canonicalFromHash)
IMPOSTOR(ds_hash)
IMPOSTOR(png_create_write_struct)
IMPOSTOR(stbi_write_png)
IMPOSTOR(ZSTD_compress)
IMPOSTOR(ZSTD_compressBound)
IMPOSTOR(ZSTD_compressCCtx)
IMPOSTOR(ZSTD_createCCtx)
IMPOSTOR(ZSTD_isError)

/* Names the file that holds an address. */
static void
say_owner(const char *question, void *address)
{
  Dl_info info;
  const char *file = address && dladdr(address, &info) ? info.dli_fname : "/none";
  say("answer %s %s", question, strrchr(file, '/') ? strrchr(file, '/') + 1 : file);
}

static void
say_error(const char *question)
{
  const char *error = dlerror();
  say("answer %s %s", question, error ? error : "none");
}

static void
ask(void)
{
  say_error("first-error");
  void *private = dlopen("libprivate.so", RTLD_NOW);
  say_owner("runpath", private ? dlsym(private, "scene_private") : NULL);
  say_owner("self", dlsym(dlopen(NULL, RTLD_NOW), "ZSTD_compress"));
  say_owner("default", dlsym(RTLD_DEFAULT, "XXH3_128bits"));
  say_owner("next", dlsym(RTLD_NEXT, "fopen"));
  say_owner("next-preloaded", dlsym(RTLD_NEXT, "getppid"));
  say_owner("weak-glx", (void *)glXSwapBuffers);
  say_owner("weak-gl", (void *)glBegin);
  say_owner("glx", dlsym(RTLD_DEFAULT, "glXSwapBuffers"));
  say_error("glx-error");
  say_owner("glx-in-egl", dlsym(dlopen("libEGL.so.1", RTLD_NOW), "glXGetProcAddressARB"));
  say_error("glx-in-egl-error");
  say("answer gl %s", dlsym(RTLD_DEFAULT, "glClear") ? "found" : "none");
  say_error("gl-error");
  say_owner("libgl", dlopen("libGL.so.1", RTLD_NOW | RTLD_NOLOAD));
  dlopen("libabsent.so", RTLD_NOW);
  say_error("absent-error");
  say_error("last-error");
}

int
main(void)
{
  say("answer errno %d", errno);
  ask();
  int status = scene_on_egl();
  dlerror(); /* the driver's own probes leave one */
  ask();
  return status;
}
