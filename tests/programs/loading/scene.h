/* One small scene, for programs that differ only in how they get at GL.
 *
 * It is compiled either to call GL directly or, with THROUGH_POINTERS, to call through global
 * variables that have the names of the GL functions. */
#pragma once

#ifdef THROUGH_POINTERS
#define GL_GLES_PROTOTYPES 0
#define EGL_EGL_PROTOTYPES 0
#endif
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdbool.h>

#define WIDTH 80
#define HEIGHT 48

/* clang-format off */
#define GL_FUNCTIONS(F) \
  F(PFNGLATTACHSHADERPROC, glAttachShader) \
  F(PFNGLBINDATTRIBLOCATIONPROC, glBindAttribLocation) \
  F(PFNGLCLEARPROC, glClear) \
  F(PFNGLCLEARCOLORPROC, glClearColor) \
  F(PFNGLCOMPILESHADERPROC, glCompileShader) \
  F(PFNGLCREATEPROGRAMPROC, glCreateProgram) \
  F(PFNGLCREATESHADERPROC, glCreateShader) \
  F(PFNGLDRAWARRAYSPROC, glDrawArrays) \
  F(PFNGLENABLEVERTEXATTRIBARRAYPROC, glEnableVertexAttribArray) \
  F(PFNGLGETERRORPROC, glGetError) \
  F(PFNGLGETUNIFORMLOCATIONPROC, glGetUniformLocation) \
  F(PFNGLLINKPROGRAMPROC, glLinkProgram) \
  F(PFNGLREADPIXELSPROC, glReadPixels) \
  F(PFNGLSHADERSOURCEPROC, glShaderSource) \
  F(PFNGLUNIFORM4FPROC, glUniform4f) \
  F(PFNGLUSEPROGRAMPROC, glUseProgram) \
  F(PFNGLVERTEXATTRIBPOINTERPROC, glVertexAttribPointer) \
  F(PFNGLVIEWPORTPROC, glViewport)

#define EGL_FUNCTIONS(F) \
  F(PFNEGLCHOOSECONFIGPROC, eglChooseConfig) \
  F(PFNEGLCREATECONTEXTPROC, eglCreateContext) \
  F(PFNEGLCREATEPBUFFERSURFACEPROC, eglCreatePbufferSurface) \
  F(PFNEGLGETPLATFORMDISPLAYPROC, eglGetPlatformDisplay) \
  F(PFNEGLINITIALIZEPROC, eglInitialize) \
  F(PFNEGLMAKECURRENTPROC, eglMakeCurrent) \
  F(PFNEGLSWAPBUFFERSPROC, eglSwapBuffers) \
  F(PFNEGLTERMINATEPROC, eglTerminate)

#define GLX_FUNCTIONS(F) \
  F(GlxChooseVisual *, glXChooseVisual) \
  F(GlxCreateContext *, glXCreateContext) \
  F(GlxMakeCurrent *, glXMakeCurrent) \
  F(GlxSwapBuffers *, glXSwapBuffers)
/* clang-format on */

/* <GL/glx.h> cannot be told to leave out its prototypes. */
typedef XVisualInfo *GlxChooseVisual(Display *display, int screen, int *attributes);
typedef void *GlxCreateContext(Display *display, XVisualInfo *visual, void *share, Bool direct);
typedef Bool GlxMakeCurrent(Display *display, Drawable drawable, void *context);
typedef void GlxSwapBuffers(Display *display, Drawable drawable);

#ifdef THROUGH_POINTERS
#define DECLARE(type, name) extern type name;
GL_FUNCTIONS(DECLARE)
EGL_FUNCTIONS(DECLARE)
GLX_FUNCTIONS(DECLARE)

typedef void *(*Lookup)(void *source, const char *name);
void load_gl(Lookup lookup, void *source);
void load_egl(Lookup lookup, void *source);
void load_glx(Lookup lookup, void *source);
#else
GlxChooseVisual glXChooseVisual;
GlxCreateContext glXCreateContext;
GlxMakeCurrent glXMakeCurrent;
GlxSwapBuffers glXSwapBuffers;
#endif

/* Draws two frames of three cells, and reports what it sees. Each returns an exit status. */
int scene_draw(void (*swap)(void *window), void *window);
int scene_on_egl(void);
int scene_on_glx(void);
