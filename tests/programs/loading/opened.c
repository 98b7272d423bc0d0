/* Opens GL at run time: opened WINDOW_LIBRARY GL_LIBRARY|get-proc-address|next|escape */
#include <dlfcn.h>
#include <string.h>

#include "tests/programs/loading/scene.h"

static void *
by_symbol(void *library, const char *name)
{
  /* Not a tail call, so that RTLD_NEXT is relative to this program. */
  void *volatile address = dlsym(library, name);
  return address;
}

static void *
by_proc_address(void *get_proc_address, const char *name)
{
  return ((void *(*)(const char *))get_proc_address)(name);
}

int
main(int argc, char **argv)
{
  void *window_library = argc == 3 ? dlopen(argv[1], RTLD_LAZY) : NULL;
  if (!window_library)
    return 2;
  bool egl = strstr(argv[1], "EGL");
  (egl ? load_egl : load_glx)(by_symbol, window_library);

  if (strcmp(argv[2], "get-proc-address") == 0) {
    void *get = dlsym(window_library, egl ? "eglGetProcAddress" : "glXGetProcAddressARB");
    load_gl(by_proc_address, get);
    (egl ? load_egl : load_glx)(by_proc_address, get);
  } else if (strcmp(argv[2], "next") == 0) {
    dlopen("libGLESv2.so.2", RTLD_LAZY | RTLD_GLOBAL);
    load_gl(by_symbol, RTLD_NEXT);
  } else if (strcmp(argv[2], "escape") == 0) {
    /* No relocation leads to this dlsym, so the agent cannot stand in its way. */
    load_gl((Lookup)dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.34"),
            dlopen("libGLESv2.so.2", RTLD_LAZY));
  } else {
    load_gl(by_symbol, dlopen(argv[2], RTLD_LAZY));
  }
  return egl ? scene_on_egl() : scene_on_glx();
}
