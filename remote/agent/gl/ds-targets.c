#include "remote/agent/gl/ds-targets.h"

#include "remote/agent/ds-context.h"

const DsTextureTarget ds_texture_targets[] = {
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, DS_HAS_TEXTURE_EXTERNAL, false,
     "ExternalOES"},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, DS_HAS_TEXTURE_CUBE, true, "Cube"},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, DS_HAS_TEXTURE_3D, true, "3D"},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, DS_HAS_TEXTURE_RECTANGLE, false, "2DRect"},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, DS_HAS_ALWAYS, true, "2D"},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, DS_HAS_DESKTOP, true, "1D"},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, DS_HAS_DESKTOP_GL3, true, "1DArray"},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, DS_HAS_TEXTURE_ARRAY, true, "2DArray"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, DS_HAS_TEXTURE_CUBE_ARRAY, true,
     "CubeArray"},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, DS_HAS_TEXTURE_BUFFER, false, "Buffer"},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, DS_HAS_TEXTURE_MULTISAMPLE,
     false, "2DMS"},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
     DS_HAS_TEXTURE_MULTISAMPLE_ARRAY, false, "2DMSArray"},
    {0},
};

static const struct {
  GLenum target, binding;
  DsFeature feature;
} buffer_targets[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, DS_HAS_BUFFERS},
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, DS_HAS_BUFFERS},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, DS_HAS_UNIFORM_BLOCKS},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, DS_HAS_PIXEL_BUFFERS},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, DS_HAS_PIXEL_BUFFERS},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, DS_HAS_COPY_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, DS_HAS_COPY_BUFFER},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING, DS_HAS_TEXTURE_BUFFER},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, DS_HAS_FEEDBACK},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, DS_HAS_STORAGE_BLOCKS},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, DS_HAS_ATOMIC_COUNTERS},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING, DS_HAS_INDIRECT},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING, DS_HAS_COMPUTE},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING, DS_HAS_INDIRECT_COUNT},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, DS_HAS_QUERY_BUFFER},
};

int
ds_cube_face(GLenum target)
{
  GLenum face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
  return face < 6 ? (int)face : -1;
}

const DsTextureTarget *
ds_texture_target(GLenum target)
{
  if (ds_cube_face(target) >= 0)
    target = GL_TEXTURE_CUBE_MAP;
  for (const DsTextureTarget *row = ds_texture_targets; row->target; row++)
    if (row->target == target)
      return GL.has[row->feature] ? row : NULL;
  return NULL;
}

GLuint
ds_bound_texture(const DsTextureTarget *target)
{
  return (GLuint)ds_get_int(target->binding);
}

GLuint
ds_bound_buffer(GLenum target)
{
  for (size_t i = 0; i < DS_COUNT_OF(buffer_targets); i++)
    if (buffer_targets[i].target == target && GL.has[buffer_targets[i].feature])
      return (GLuint)ds_get_int(buffer_targets[i].binding);
  return 0;
}

GLuint
ds_bind_texture(GLenum target, GLuint name)
{
  const DsTextureTarget *row = ds_texture_target(target);
  GLuint previous = row ? ds_bound_texture(row) : name;
  if (previous != name)
    GL.BindTexture(target, name);
  return previous;
}

GLenum
ds_framebuffer_target(bool for_drawing)
{
  return !HAS(BLIT) ? GL_FRAMEBUFFER : for_drawing ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
}

GLuint
ds_bound_framebuffer(bool for_drawing)
{
  GLenum binding =
      for_drawing || !HAS(BLIT) ? GL_DRAW_FRAMEBUFFER_BINDING : GL_READ_FRAMEBUFFER_BINDING;
  return HAS(FRAMEBUFFERS) ? (GLuint)ds_get_int(binding) : 0;
}

GLuint
ds_bind_framebuffer(bool for_drawing, GLuint name)
{
  GLuint previous = ds_bound_framebuffer(for_drawing);
  if (previous != name)
    GL.BindFramebuffer(ds_framebuffer_target(for_drawing), name);
  return previous;
}

GLint
ds_attachment_int(bool for_drawing, GLenum attachment, GLenum name)
{
  GLint value = 0;
  GL.GetFramebufferAttachmentParameteriv(ds_framebuffer_target(for_drawing), attachment, name,
                                         &value);
  return value;
}
