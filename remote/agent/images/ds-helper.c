#include "remote/agent/images/ds-helper.h"

#include "remote/agent/ds-context.h"

#include <stdlib.h>

static bool
switch_to(DsContext *owner, void *handle)
{
  const DsWindowSystem *system = owner->system;
  return (system->may_be_surfaceless && system->make_current(owner, handle, 0, 0)) ||
         system->make_current(owner, handle, owner->draw_surface, owner->draw_surface);
}

static void
switch_back(DsContext *owner)
{
  owner->system->make_current(owner, owner->handle, owner->draw_surface, owner->read_surface);
  ds_thread.context = owner;
}

static bool
create(DsContext *owner)
{
  DsContext *helper = calloc(1, sizeof *helper);
  void *handle = helper ? owner->system->create_helper(owner) : NULL;
  char *extensions = handle && switch_to(owner, handle)
                         ? ds_gl_examine(&helper->gl, owner->system->resolve)
                         : NULL;
  if (!extensions) {
    switch_back(owner);
    if (handle)
      owner->system->destroy_helper(owner, handle);
    free(helper);
    owner->helper_failed = true;
    return false;
  }

  free(extensions);
  helper->handle = handle;
  helper->usable = true;
  helper->owner = owner;
  helper->shared = owner->shared;
  helper->own = owner->own;
  helper->surface = owner->surface;
  helper->gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
  helper->gl.Disable(GL_DITHER);
  if (helper->gl.has[DS_HAS_READ_CLAMP])
    helper->gl.ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
  owner->helper = helper;
  return true;
}

bool
ds_helper_enter(void)
{
  DsContext *context = ds_thread.context;
  if (context->owner) {
    context->entered++;
    return true;
  }

  /* A destroyed context or surface could not be made current again. */
  if (context->helper_failed || context->surface->handle != context->draw_surface)
    return false;
  GL.Finish();
  if (context->helper ? !switch_to(context, context->helper->handle) : !create(context))
    return false;
  ds_thread.context = context->helper;
  context->helper->entered = 1;
  return true;
}

void
ds_helper_leave(void)
{
  DsContext *helper = ds_thread.context;
  if (--helper->entered)
    return;
  GL.Finish();
  switch_back(helper->owner);
}

void
ds_helper_release(void)
{
  DsContext *context = ds_thread.context;
  if (!context->helper || !ds_can_inspect())
    return;
  if (ds_helper_enter()) {
    for (size_t i = 0; i < DS_N_HELPER_PROGRAMS; i++)
      if (context->helper->helper_programs[i])
        GL.DeleteProgram(context->helper->helper_programs[i]);
    ds_helper_leave();
  }
  context->system->destroy_helper(context, context->helper->handle);
  free(context->helper);
  context->helper = NULL;
}
