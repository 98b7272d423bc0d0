/* The targets, formats and sizes of textures, which GLES before 3.1 cannot be asked for. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/track/ds-count.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>
#include <string.h>

static DsMap egl_images; /* guarded by the contexts' lock */

DsObject *
ds_track_bound_texture(GLenum target)
{
  const DsTextureTarget *row = ds_can_query() ? ds_texture_target(target) : NULL;
  return row ? ds_texture_get(row->target, ds_bound_texture(row)) : NULL;
}

/* Mesa refuses the query outside the core profile. Binding to the wrong target is merely an error.
 */
GLenum
ds_track_find_target(GLuint name)
{
  GLint target = 0;
  if (!GL.IsTexture(name))
    return 0;
  if (HAS(DIRECT_ACCESS))
    GL.GetTextureParameteriv(name, GL_TEXTURE_TARGET, &target);

  for (const DsTextureTarget *row = ds_texture_targets; !target && row->target; row++) {
    if (!GL.has[row->feature])
      continue;
    GLuint previous = ds_bind_texture(row->target, name);
    target = ds_bind_texture(row->target, previous) == name ? (GLint)row->target : 0;
  }
  return (GLenum)target;
}

/* `target` may be 0, for GL to be asked. */
static DsObject *
named_texture(GLenum target, GLuint name)
{
  if (!target && ds_can_inspect()) {
    ds_guard_peek_error();
    ds_guard_enter();
    target = ds_track_find_target(name);
    ds_guard_leave();
  }
  return target ? ds_texture_get(target, name) : NULL;
}

/* Where GL cannot be asked for a level's size, only its error tells that an upload made none. */
static bool
relies_on_errors(void)
{
  return ds_can_query() && !HAS(LEVEL_QUERY);
}

void
ds_track_before_image(void)
{
  if (relies_on_errors())
    ds_guard_take_error();
}

void
ds_track_texture_image(GLenum target, GLint level, GLenum format, GLenum type, int width,
                       int height, int depth)
{
  if (level < 0 || level >= DS_MAX_LEVELS || width < 0 || height < 0 || depth < 0 ||
      (relies_on_errors() && ds_guard_peek_error()))
    return;
  DsObject *texture = ds_track_bound_texture(target);
  if (!texture)
    return;

  DsTrackedImage *image = &texture->image;
  DsLevelSize *size = &image->levels[level];
  int face = ds_cube_face(target);
  uint8_t faces =
      face < 0 ? DS_ALL_FACES : (uint8_t)(1 << face | (size->width == width ? size->faces : 0));
  *size = (DsLevelSize){width, height, depth, faces};
  if (level == 0 || !image->format) {
    image->format = format;
    image->type = type;
  }
  ds_count(DS_COUNTER_TEXTURES_CREATED, level == 0 && face <= 0);
  ds_track_texture_size(texture);
}

static void
fill_chain(DsTrackedImage *image, int from, int levels)
{
  for (int level = from + 1; level < DS_MIN(levels, DS_MAX_LEVELS); level++) {
    DsLevelSize size = image->levels[level - 1];
    bool volume = image->target == GL_TEXTURE_3D;
    if (size.width <= 1 && size.height <= 1 && (!volume || size.depth <= 1))
      break;
    size.width = DS_MAX(size.width / 2, 1);
    size.height = image->target == GL_TEXTURE_1D_ARRAY ? size.height : DS_MAX(size.height / 2, 1);
    size.depth = volume ? DS_MAX(size.depth / 2, 1) : size.depth;
    image->levels[level] = size;
  }
}

void
ds_track_texture_storage(GLenum target, GLuint name, int levels, GLenum format,
                         const DsLevelSize *size, int samples)
{
  if (levels <= 0 || size->width <= 0 || size->height <= 0 || size->depth <= 0)
    return;
  DsObject *texture = name ? named_texture(target, name) : ds_track_bound_texture(target);
  if (!texture)
    return;

  DsTrackedImage *image = &texture->image;
  memset(image->levels, 0, sizeof image->levels);
  image->format = format;
  image->type = 0;
  image->samples = samples;
  image->levels[0] = *size;
  fill_chain(image, 0, levels);
  ds_count(DS_COUNTER_TEXTURES_CREATED, 1);
  ds_track_texture_size(texture);
}

void
ds_track_mipmap(GLenum target)
{
  DsObject *texture = ds_track_bound_texture(target);
  DsTrackedImage *image = texture ? &texture->image : NULL;
  GLint base = 0, last = DS_MAX_LEVELS;
  if (!image || image->target != target || !ds_texture_target(target)->mipmapped)
    return;
  if (HAS(TEXTURE_LEVELS)) {
    GL.GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &base);
    GL.GetTexParameteriv(target, GL_TEXTURE_MAX_LEVEL, &last);
  }
  if (base >= 0 && base < DS_MAX_LEVELS)
    fill_chain(image, base, DS_MIN(last, DS_MAX_LEVELS) + 1);
  ds_track_texture_size(texture);
}

void
ds_track_texture_view(GLuint view, GLenum target, GLuint original)
{
  DsObject *textures[] = {view ? ds_texture_get(target, view) : NULL,
                          ds_object_get(DS_OBJECT_TEXTURE, original)};
  for (size_t i = 0; i < DS_COUNT_OF(textures); i++)
    if (textures[i])
      textures[i]->image.aliased = true;
}

void
ds_track_implicit_resolve(DsObjectKind kind, GLuint name, GLsizei samples)
{
  DsObject *object = ds_object_get(kind, name);
  if (object)
    object->image.implicit_resolve = samples > 0;
}

void
ds_track_implicit_renderbuffer(GLsizei samples)
{
  /* On the desktop, the function of this name makes an ordinary multisampled renderbuffer. */
  if (GL.es && HAS(FRAMEBUFFERS))
    ds_track_implicit_resolve(DS_OBJECT_RENDERBUFFER, (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING),
                              samples);
}

static int *
attached_layer(GLuint framebuffer, GLenum attachment)
{
  GLenum slot = attachment == GL_DEPTH_ATTACHMENT     ? DS_MAX_ATTACHMENTS - 2
                : attachment == GL_STENCIL_ATTACHMENT ? DS_MAX_ATTACHMENTS - 1
                                                      : attachment - GL_COLOR_ATTACHMENT0;
  DsObject *object =
      slot < DS_MAX_ATTACHMENTS ? ds_object_get(DS_OBJECT_FRAMEBUFFER, framebuffer) : NULL;
  return object ? &object->attached_layers[slot] : NULL;
}

void
ds_track_named_layer(GLuint framebuffer, GLenum attachment, GLint layer)
{
  bool both = attachment == GL_DEPTH_STENCIL_ATTACHMENT;
  int *kept = attached_layer(framebuffer, both ? GL_DEPTH_ATTACHMENT : attachment);
  if (kept && layer >= 0)
    kept[0] = kept[both] = layer;
}

void
ds_track_layer(GLenum target, GLenum attachment, GLint layer)
{
  if (ds_can_query() && HAS(TEXTURE_ARRAY) && HAS(FRAMEBUFFERS))
    ds_track_named_layer(ds_bound_framebuffer(target != GL_READ_FRAMEBUFFER), attachment, layer);
}

int
ds_tracked_layer(GLuint framebuffer, GLenum attachment)
{
  const int *kept = attached_layer(framebuffer, attachment);
  return kept ? *kept : 0;
}

void
ds_track_egl_image(GLenum target, const void *egl_image)
{
  DsObject *texture = ds_track_bound_texture(target);
  if (!texture)
    return;
  DsTrackedImage *image = &texture->image;
  ds_object_set_bytes(texture, 0);
  ds_contexts_lock();
  const DsTrackedImage *source = ds_map_get(&egl_images, (uintptr_t)egl_image);
  *image = source ? *source : (DsTrackedImage){0};
  ds_contexts_unlock();
  image->target = target;
  image->aliased = true;
}

void
ds_track_egl_image_source(const void *image, const DsTrackedImage *source)
{
  ds_contexts_lock();
  free(ds_map_remove(&egl_images, (uintptr_t)image));
  DsTrackedImage *copy = image && source ? malloc(sizeof *copy) : NULL;
  if (copy) {
    *copy = *source;
    if (!ds_map_put(&egl_images, (uintptr_t)image, copy))
      free(copy);
  }
  ds_contexts_unlock();
}
