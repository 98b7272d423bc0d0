/* Variables named like GL functions, as old extension loaders have them. */
#include "tests/programs/loading/scene.h"

#define DEFINE(type, name) type name;
GL_FUNCTIONS(DEFINE)
EGL_FUNCTIONS(DEFINE)
GLX_FUNCTIONS(DEFINE)

#define LOAD(type, name) name = (type)lookup(source, #name);

void
load_gl(Lookup lookup, void *source)
{
  GL_FUNCTIONS(LOAD);
}

void
load_egl(Lookup lookup, void *source)
{
  EGL_FUNCTIONS(LOAD);
}

void
load_glx(Lookup lookup, void *source)
{
  GLX_FUNCTIONS(LOAD);
}
