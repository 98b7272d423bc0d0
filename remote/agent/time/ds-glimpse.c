#include "remote/agent/time/ds-glimpse.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"

static bool
find_attached(GLenum point, DsImage *image, DsPlaneKey *key)
{
  GLint type = ds_attachment_int(true, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  GLint name = type ? ds_attachment_int(true, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
  const DsObject *object =
      name ? ds_object_get(type == GL_TEXTURE ? DS_OBJECT_TEXTURE : DS_OBJECT_RENDERBUFFER,
                           (GLuint)name)
           : NULL;
  if (!object)
    return false;

  *image = (DsImage){.serial = object->serial,
                     .kind = object->kind,
                     .name = (GLuint)name,
                     .target = object->image.target,
                     .implicit_resolve = object->image.implicit_resolve};
  ds_image_examine(image, &object->image);
  if (type == GL_TEXTURE)
    key->level = ds_attachment_int(true, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
  if (image->target == GL_TEXTURE_CUBE_MAP) {
    GLint face = ds_attachment_int(true, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    key->layer = DS_MAX(ds_cube_face((GLenum)face), 0);
  } else if (ds_image_level(image, key->level)->layers > 1) {
    key->layer = ds_attachment_int(true, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
  }
  return true;
}

static bool
find_image(bool of_window, DsImage *image, DsPlaneKey *key)
{
  if (of_window || !ds_bound_framebuffer(true)) {
    image->surface = ds_thread.context->surface;
    if (image->surface->handle)
      ds_image_examine(image, NULL);
    return image->surface->handle != 0;
  }
  GLenum color = HAS(DRAW_BUFFERS) ? (GLenum)ds_get_int(GL_DRAW_BUFFER0) : GL_COLOR_ATTACHMENT0;
  if (color != GL_NONE && find_attached(color, image, key))
    return true;
  key->aspect = DS_ASPECT_DEPTH;
  return find_attached(GL_DEPTH_ATTACHMENT, image, key);
}

bool
ds_glimpse_take(DsGlimpse *glimpse, bool of_window)
{
  DsImage image = {0};
  DsPlaneKey key = {.aspect = DS_ASPECT_COLOR, .sample = -1};
  if (!ds_can_inspect())
    return false;

  ds_guard_enter();
  bool read = find_image(of_window, &image, &key);
  if (read) {
    const DsImageLevel *level = ds_image_level(&image, key.level);
    glimpse->format = level->format.aspects[key.aspect];
    glimpse->width = level->width;
    glimpse->height = level->height;
    glimpse->is_depth = key.aspect == DS_ASPECT_DEPTH;
    read = !ds_readback(&image, &key, (DsRect){0, 0, level->width, level->height}, true,
                        &glimpse->pixels)
                .missing;
    if (ds_is_capturing())
      ds_readback_forget();
    else
      ds_readback_clear();
  }
  ds_guard_leave();
  return read;
}
