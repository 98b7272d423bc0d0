#include "tests/programs/vendor.h"

#include <dlfcn.h>
#include <glvnd/libeglabi.h>
#include <string.h>

void *(*mesa_lookup)(const char *name);

static void *
lookup(const char *name)
{
  for (const Replacement *const *table = replacements; *table; table++)
    for (const Replacement *row = *table; row->name; row++)
      if (strcmp(name, row->name) == 0)
        return row->function;
  return mesa_lookup(name);
}

EGLBoolean
__egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
           __EGLapiImports *imports)
{
  void *mesa = dlopen("libEGL_mesa.so.0", RTLD_NOW);
  __PFNEGLMAINPROC mesa_main = mesa ? (__PFNEGLMAINPROC)dlsym(mesa, __EGL_MAIN_PROTO_NAME) : NULL;
  if (!mesa_main || !mesa_main(version, exports, vendor, imports))
    return EGL_FALSE;
  mesa_lookup = imports->getProcAddress;
  imports->getProcAddress = lookup;
  return EGL_TRUE;
}
