/* A GLVND vendor library that makes Mesa behave like a phone's tiling GPU, beneath the agent.
 *
 * It implements just enough of EXT_multisampled_render_to_texture, EXT_shader_pixel_local_storage
 * and EXT_protected_textures for one context, and reports "lost" when a pass that lives in tile
 * memory goes on after it was interrupted. MESA_EXTENSION_OVERRIDE advertises the extensions. */
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

#include "tests/programs/doubles.h"
#include "tests/programs/vendor.h"

static bool local_storage, pass_open;
static GLint multisampled_framebuffer = -1, protected_texture = -1;
static const char *interruption;

static GLint
bound(GLenum binding)
{
  GLint name = 0;
  MESA(glGetIntegerv)(binding, &name);
  return name;
}

static void
interrupt(const char *call)
{
  if (pass_open && !interruption)
    interruption = call;
}

static void
draw_arrays(GLenum mode, GLint first, GLsizei count)
{
  if (local_storage || bound(GL_FRAMEBUFFER_BINDING) == multisampled_framebuffer) {
    if (interruption)
      append_line("TEST_REPORT", "lost", interruption);
    pass_open = true;
    interruption = NULL;
  }
  MESA(glDrawArrays)(mode, first, count);
}

static void
read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *out)
{
  interrupt("glReadPixels");
  MESA(glReadPixels)(x, y, width, height, format, type, out);
}

static void
bind_framebuffer(GLenum target, GLuint framebuffer)
{
  interrupt("glBindFramebuffer");
  MESA(glBindFramebuffer)(target, framebuffer);
}

static void
flush(void)
{
  interrupt("glFlush");
  MESA(glFlush)();
}

static void
finish(void)
{
  interrupt("glFinish");
  MESA(glFinish)();
}

static void
enable(GLenum capability)
{
  if (capability == GL_SHADER_PIXEL_LOCAL_STORAGE_EXT)
    local_storage = true;
  else
    MESA(glEnable)(capability);
}

static void
disable(GLenum capability)
{
  if (capability == GL_SHADER_PIXEL_LOCAL_STORAGE_EXT)
    local_storage = false;
  else
    MESA(glDisable)(capability);
}

static GLboolean
is_enabled(GLenum capability)
{
  return capability == GL_SHADER_PIXEL_LOCAL_STORAGE_EXT ? local_storage
                                                         : MESA(glIsEnabled)(capability);
}

static void
attach_multisampled(GLenum target, GLenum attachment, GLenum kind, GLuint texture, GLint level,
                    GLsizei samples)
{
  multisampled_framebuffer = bound(GL_FRAMEBUFFER_BINDING);
  MESA(glFramebufferTexture2D)(target, attachment, kind, texture, level);
}

static void
get_attachment_parameter(GLenum target, GLenum attachment, GLenum name, GLint *out)
{
  if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT)
    *out = bound(GL_FRAMEBUFFER_BINDING) == multisampled_framebuffer ? 4 : 0;
  else
    MESA(glGetFramebufferAttachmentParameteriv)(target, attachment, name, out);
}

static void
set_texture_parameter(GLenum target, GLenum name, GLint value)
{
  if (name == GL_TEXTURE_PROTECTED_EXT)
    protected_texture = value ? bound(GL_TEXTURE_BINDING_2D) : -1;
  else
    MESA(glTexParameteri)(target, name, value);
}

static void
get_texture_parameter(GLenum target, GLenum name, GLint *out)
{
  if (name == GL_TEXTURE_PROTECTED_EXT)
    *out = bound(GL_TEXTURE_BINDING_2D) == protected_texture;
  else
    MESA(glGetTexParameteriv)(target, name, out);
}

static const Replacement functions[] = {
    {"glBindFramebuffer", bind_framebuffer},
    {"glDisable", disable},
    {"glDrawArrays", draw_arrays},
    {"glEnable", enable},
    {"glFinish", finish},
    {"glFlush", flush},
    {"glFramebufferTexture2DMultisampleEXT", attach_multisampled},
    {"glGetFramebufferAttachmentParameteriv", get_attachment_parameter},
    {"glGetTexParameteriv", get_texture_parameter},
    {"glIsEnabled", is_enabled},
    {"glReadPixels", read_pixels},
    {"glTexParameteri", set_texture_parameter},
    {0},
};

const Replacement *const replacements[] = {functions, NULL};
