/* A second preloaded library, which wraps the swap as overlays do. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <unistd.h>

#include "tests/programs/loading/say.h"

EGLBoolean
eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
  say("overlay swap");
  return ((PFNEGLSWAPBUFFERSPROC)dlsym(RTLD_NEXT, "eglSwapBuffers"))(dpy, surface);
}

pid_t
getppid(void)
{
  return ((pid_t(*)(void))dlsym(RTLD_NEXT, "getppid"))();
}
