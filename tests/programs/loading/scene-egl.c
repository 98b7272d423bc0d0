#include "tests/programs/loading/scene.h"

#include <EGL/eglext.h>

static EGLDisplay display;

static void
swap(void *surface)
{
  eglSwapBuffers(display, surface);
}

int
scene_on_egl(void)
{
  /* clang-format off */
  static const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
      EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE};
  /* clang-format on */
  EGLConfig config;
  EGLint count;
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count))
    return 3;
  EGLSurface surface = eglCreatePbufferSurface(
      display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
  EGLContext context =
      eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
  if (!context || !eglMakeCurrent(display, surface, surface, context))
    return 3;
  int status = scene_draw(swap, surface);
  eglMakeCurrent(display, NULL, NULL, NULL);
  eglTerminate(display);
  return status;
}
