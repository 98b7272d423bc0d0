#include "remote/agent/images/ds-image.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/images/ds-plane.h"
#include "remote/agent/track/ds-track.h"

#include <stdlib.h>
#include <string.h>

#define PROTECTED N_("It is protected content.")
#define DELETED N_("The program has deleted it, though it is still attached or bound.")

static const DsFormatFacts no_facts;
static DsMap images;
static unsigned shape_epoch = 1;

DsRect
ds_rect_intersect(DsRect a, DsRect b)
{
  int64_t x = DS_MAX(a.x, b.x), y = DS_MAX(a.y, b.y);
  int64_t right = DS_MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width);
  int64_t top = DS_MIN((int64_t)a.y + a.height, (int64_t)b.y + b.height);
  return right > x && top > y ? (DsRect){(int)x, (int)y, (int)(right - x), (int)(top - y)}
                              : (DsRect){0};
}

const DsImageLevel *
ds_image_level(const DsImage *image, int level)
{
  static const DsImageLevel undefined;
  return level >= 0 && level < DS_MAX_LEVELS ? &image->levels[level] : &undefined;
}

static GLint
level_int(GLenum target, int level, GLenum name)
{
  GLint value = 0;
  GL.GetTexLevelParameteriv(target, level, name, &value);
  return value;
}

static DsFormat
query_format(GLenum target, int level, GLenum internal, GLenum upload_type)
{
  DsFormatFacts facts = {
      .red = level_int(target, level, GL_TEXTURE_RED_SIZE),
      .green = level_int(target, level, GL_TEXTURE_GREEN_SIZE),
      .blue = level_int(target, level, GL_TEXTURE_BLUE_SIZE),
      .alpha = level_int(target, level, GL_TEXTURE_ALPHA_SIZE),
      .depth = level_int(target, level, GL_TEXTURE_DEPTH_SIZE),
  };
  if (HAS(COMPATIBILITY) && !facts.red)
    facts.red = facts.green = facts.blue = level_int(target, level, GL_TEXTURE_LUMINANCE_SIZE) |
                                           level_int(target, level, GL_TEXTURE_INTENSITY_SIZE);
  if (HAS(TEXTURE_TYPES)) {
    facts.color_type = level_int(target, level, GL_TEXTURE_RED_TYPE);
    facts.depth_type = level_int(target, level, GL_TEXTURE_DEPTH_TYPE);
  }
  return ds_format_describe(internal, GL.es ? upload_type : 0, &facts);
}

static void
query_level(DsImage *image, int index, GLenum upload_type)
{
  DsImageLevel *level = &image->levels[index];
  GLenum target = image->target;
  int faces = target == GL_TEXTURE_CUBE_MAP ? 6 : 1;

  for (int face = 0; face < faces; face++) {
    GLenum face_target = faces == 1 ? image->target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face;
    GLint width = level_int(face_target, index, GL_TEXTURE_WIDTH);
    if (width && !level->width) {
      level->width = width;
      target = face_target;
    }
    if (width && width == level->width)
      level->faces |= faces == 1 ? DS_ALL_FACES : 1 << face;
  }
  if (!level->width)
    return;
  level->height = level_int(target, index, GL_TEXTURE_HEIGHT);
  level->layers = level_int(target, index, GL_TEXTURE_DEPTH);

  GLenum internal = (GLenum)level_int(target, index, GL_TEXTURE_INTERNAL_FORMAT);
  bool same = index > 0 && level[-1].format.internal == internal;
  level->format = same ? level[-1].format : query_format(target, index, internal, upload_type);
}

static void
query_buffer_texture(DsImage *image)
{
  DsImageLevel *level = &image->levels[0];
  image->buffer = (GLuint)level_int(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
  image->buffer_size = UINT64_MAX;
  if (HAS(TEXTURE_BUFFER_RANGE)) {
    image->buffer_offset = (GLuint)level_int(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_OFFSET);
    image->buffer_size = (GLuint)level_int(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_SIZE);
  }
  image->aliased = true;
  level->width = image->buffer ? DS_MIN(level->width, DS_IMAGE_MAX_SIDE) : 0;
  level->format = ds_format_describe(level->format.internal, 0, &no_facts);
}

static void
describe_texture(DsImage *image, const DsTrackedImage *tracked)
{
  const DsTextureTarget *row = ds_texture_target(image->target);
  if (!row || (image->name && !GL.IsTexture(image->name))) {
    image->missing = DELETED;
    return;
  }

  bool can_ask = HAS(LEVEL_QUERY) && image->target != GL_TEXTURE_EXTERNAL_OES;
  GLint largest = ds_get_int(GL_MAX_TEXTURE_SIZE);
  GLuint previous = ds_bind_texture(image->target, image->name);
  for (int i = 0; i < (row->mipmapped ? DS_MAX_LEVELS : 1) && largest >> i; i++) {
    DsImageLevel *level = &image->levels[i];
    const DsLevelSize *size = &tracked->levels[i];
    if (can_ask)
      query_level(image, i, tracked->type);
    else if (size->width)
      *level = (DsImageLevel){size->width, size->height, size->depth, size->faces,
                              ds_format_describe(tracked->format, tracked->type, &no_facts)};

    if (image->target == GL_TEXTURE_1D_ARRAY) {
      level->layers = level->height;
      level->height = 1;
    } else if (image->target == GL_TEXTURE_CUBE_MAP) {
      level->layers = 6;
    }
  }
  if (image->target == GL_TEXTURE_2D_MULTISAMPLE ||
      image->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
    image->samples = level_int(image->target, 0, GL_TEXTURE_SAMPLES);
  if (image->target == GL_TEXTURE_BUFFER)
    query_buffer_texture(image);
  if (!image->levels[0].width && tracked->aliased && !can_ask)
    image->missing = N_("Neither GL nor EGL gives the size of this external image.");
  GLint is_protected = GL_FALSE;
  if (HAS(PROTECTED_TEXTURES) && image->target != GL_TEXTURE_BUFFER)
    GL.GetTexParameteriv(image->target, GL_TEXTURE_PROTECTED_EXT, &is_protected);
  if (is_protected)
    image->missing = PROTECTED;
  ds_bind_texture(image->target, previous);
}

static GLint
renderbuffer_int(GLenum name)
{
  GLint value = 0;
  GL.GetRenderbufferParameteriv(GL_RENDERBUFFER, name, &value);
  return value;
}

static void
describe_renderbuffer(DsImage *image)
{
  if (!GL.IsRenderbuffer(image->name)) {
    image->missing = DELETED;
    return;
  }
  GLuint previous = (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING);
  GL.BindRenderbuffer(GL_RENDERBUFFER, image->name);
  DsFormatFacts facts = {
      .red = renderbuffer_int(GL_RENDERBUFFER_RED_SIZE),
      .green = renderbuffer_int(GL_RENDERBUFFER_GREEN_SIZE),
      .blue = renderbuffer_int(GL_RENDERBUFFER_BLUE_SIZE),
      .alpha = renderbuffer_int(GL_RENDERBUFFER_ALPHA_SIZE),
      .depth = renderbuffer_int(GL_RENDERBUFFER_DEPTH_SIZE),
  };
  image->levels[0] = (DsImageLevel){
      renderbuffer_int(GL_RENDERBUFFER_WIDTH), renderbuffer_int(GL_RENDERBUFFER_HEIGHT), 1,
      DS_ALL_FACES,
      ds_format_describe((GLenum)renderbuffer_int(GL_RENDERBUFFER_INTERNAL_FORMAT), 0, &facts)};
  image->samples = HAS(BLIT) ? renderbuffer_int(GL_RENDERBUFFER_SAMPLES) : 0;
  GL.BindRenderbuffer(GL_RENDERBUFFER, previous);
}

/* Core GL dropped GL_RED_BITS and its kin; GL 2 and GLES 2 have nothing else. */
static GLint
window_bits(GLenum attachment, GLenum size, GLenum old_name)
{
  if (GL.es || HAS(COMPATIBILITY))
    return ds_get_int(old_name);
  return ds_attachment_int(true, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
             ? ds_attachment_int(true, attachment, size)
             : 0;
}

static DsFormat
window_format(const DsImage *image)
{
  GLenum color = GL.es ? GL_BACK : image->double_buffered ? GL_BACK_LEFT : GL_FRONT_LEFT;
  DsFormatFacts facts = {
      .red = window_bits(color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, GL_RED_BITS),
      .green = window_bits(color, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE, GL_GREEN_BITS),
      .blue = window_bits(color, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE, GL_BLUE_BITS),
      .alpha = window_bits(color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, GL_ALPHA_BITS),
      .depth = window_bits(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH_BITS),
      .stencil = window_bits(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, GL_STENCIL_BITS),
      .color_type =
          HAS(GL3) ? ds_attachment_int(true, color, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) : 0,
  };
  GLenum internal = facts.red > 10     ? (facts.alpha ? GL_RGBA16F : GL_RGB16F)
                    : facts.red == 10  ? (facts.alpha ? GL_RGB10_A2 : GL_RGB10)
                    : facts.green == 6 ? GL_RGB565
                    : facts.alpha      ? GL_RGBA8
                                       : GL_RGB8;
  DsFormat format = ds_format_describe(internal, 0, &facts);
  if (facts.depth && !image->is_front)
    format.aspects[DS_ASPECT_DEPTH] =
        ds_format_describe(GL_DEPTH_COMPONENT, 0, &facts).aspects[DS_ASPECT_DEPTH];
  if (facts.stencil && !image->is_front)
    format.aspects[DS_ASPECT_STENCIL] =
        ds_format_describe(GL_STENCIL_INDEX8, 0, &facts).aspects[DS_ASPECT_STENCIL];
  return format;
}

static void
describe_window(DsImage *image)
{
  DsImageLevel *level = &image->levels[0];
  if (!ds_thread.context->system->surface_size(image->surface, &level->width, &level->height)) {
    image->missing = N_("The window system does not give the size of the surface.");
    return;
  }
  GLuint previous = ds_bind_framebuffer(true, 0);
  image->double_buffered = !GL.es && ds_get_int(GL_DOUBLEBUFFER);
  image->samples = ds_get_int(GL_SAMPLES);
  level->layers = 1;
  level->faces = DS_ALL_FACES;
  level->format = window_format(image);
  ds_bind_framebuffer(true, previous);
}

static uint64_t
count_bytes(const DsImage *image)
{
  uint64_t bits = 0;
  for (int i = 0; i < DS_MAX_LEVELS; i++) {
    const DsImageLevel *level = &image->levels[i];
    bits += (uint64_t)level->width * (uint64_t)level->height * (uint64_t)level->layers *
            ds_format_bits(&level->format);
  }
  return bits / 8 * (uint64_t)DS_MAX(image->samples, 1);
}

/* 0 where the driver cannot be asked. */
static uint64_t
count_compressed_bytes(const DsImage *image)
{
  uint64_t bytes = 0;
  bool cube = image->target == GL_TEXTURE_CUBE_MAP;
  if (GL.es)
    return 0;
  GLuint previous = ds_bind_texture(image->target, image->name);
  for (int i = 0; i < DS_MAX_LEVELS; i++)
    if (image->levels[i].format.compressed)
      bytes += (uint64_t)level_int(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : image->target, i,
                                   GL_TEXTURE_COMPRESSED_IMAGE_SIZE) *
               (cube ? 6 : 1);
  ds_bind_texture(image->target, previous);
  return bytes;
}

static void
declare(DsImage *image)
{
  DsBuffer fields = {0};
  int first = 0, levels = 0;
  for (int i = DS_MAX_LEVELS - 1; i >= 0; i--) {
    first = image->levels[i].width ? i : first;
    levels = image->levels[i].width ? DS_MAX(levels, i + 1) : levels;
  }

  const DsImageLevel *level = &image->levels[first];
  uint64_t bytes = level->format.compressed ? count_compressed_bytes(image) : count_bytes(image);
  if (image->target)
    ds_write_enum(&fields, "target", DS_GROUP_Any, image->target);
  if (image->is_front)
    ds_tree_string(&fields, "label", "Front buffer");
  ds_write_enum(&fields, "format", DS_GROUP_InternalFormat, level->format.internal);
  ds_tree_int(&fields, "width", (int64_t)level->width << first);
  ds_tree_int(&fields, "height",
              level->height > 1 ? (int64_t)level->height << first : level->height);
  ds_tree_int(&fields, "layers", level->layers);
  ds_tree_int(&fields, "levels", levels);
  ds_tree_int(&fields, "samples", DS_MAX(image->samples, 1));
  if (bytes)
    ds_tree_int(&fields, "bytes", (int64_t)bytes);
  ds_store_resource(image->kind, image->name, image->serial, ++image->version, &fields);
  ds_buffer_clear(&fields);
}

static bool
same_shape(const DsImageLevel *a, const DsImageLevel *b)
{
  return a->width == b->width && a->height == b->height && a->layers == b->layers &&
         a->format.internal == b->format.internal &&
         a->format.aspects[DS_ASPECT_COLOR].scalar == b->format.aspects[DS_ASPECT_COLOR].scalar &&
         a->format.aspects[DS_ASPECT_DEPTH].scalar == b->format.aspects[DS_ASPECT_DEPTH].scalar;
}

void
ds_image_examine(DsImage *image, const DsTrackedImage *tracked)
{
  memset(image->levels, 0, sizeof image->levels);
  image->missing = NULL;
  image->aliased = tracked && tracked->aliased;
  if (!tracked)
    describe_window(image);
  else if (image->kind == DS_OBJECT_RENDERBUFFER)
    describe_renderbuffer(image);
  else
    describe_texture(image, tracked);
  if (ds_thread.context->is_protected || (tracked && tracked->is_protected))
    image->missing = PROTECTED;
}

static void
describe(DsImage *image, const DsTrackedImage *tracked)
{
  DsImageLevel before[DS_MAX_LEVELS];
  int samples_before = image->samples;
  bool changed = !image->version;

  memcpy(before, image->levels, sizeof before);
  ds_image_examine(image, tracked);
  for (int i = 0; i < DS_MAX_LEVELS; i++) {
    DsImageLevel *level = &image->levels[i];
    if (level->width <= 0 || level->height <= 0 || level->layers <= 0)
      *level = (DsImageLevel){0};
    if (!same_shape(level, &before[i]) || image->samples != samples_before) {
      ds_planes_forget_level(image, i);
      changed = true;
    }
  }
  image->described_in = shape_epoch;
  if (changed)
    declare(image);
}

static DsImage *
image_of(const DsObject *object, GLuint name)
{
  DsImage *image = object ? ds_map_get_or_add(&images, object->serial, sizeof *image) : NULL;
  if (!image)
    return NULL;
  image->implicit_resolve = object->image.implicit_resolve;
  if (image->described_in != shape_epoch || image->target == GL_TEXTURE_BUFFER) {
    image->serial = object->serial;
    image->kind = object->kind;
    image->name = name;
    image->target = object->image.target;
    describe(image, &object->image);
  }
  return image;
}

DsImage *
ds_image_of_texture(GLenum target, GLuint name)
{
  if (!target && !name)
    return NULL;
  /* Only a real texture's target is remembered: a name that is free may become any kind. */
  DsObject *texture = ds_texture_get(name ? 0 : target, name);
  if (texture && !texture->image.target)
    texture->image.target = ds_track_find_target(name);
  DsImage *image = image_of(texture, name);
  if (image && !image->target) {
    image->target = target ? target : GL_TEXTURE_2D;
    ds_image_forget_shape(image);
  }
  return image;
}

DsImage *
ds_image_of_renderbuffer(GLuint name)
{
  return image_of(ds_object_get(DS_OBJECT_RENDERBUFFER, name), name);
}

DsImage *
ds_image_of_window(bool front)
{
  const DsSurface *surface = ds_thread.context->surface;
  DsImage *image =
      surface->handle ? ds_map_get_or_add(&images, surface->serials[front], sizeof *image) : NULL;
  if (image && image->described_in != shape_epoch) {
    image->serial = surface->serials[front];
    image->surface = surface;
    image->is_front = front;
    describe(image, NULL);
  }
  return image;
}

void
ds_image_forget_shape(DsImage *image)
{
  image->described_in = 0;
}

void
ds_images_forget_shapes(void)
{
  shape_epoch++;
}

void
ds_images_mark_stale(void)
{
  for (size_t i = 0; i < images.capacity; i++)
    if (images.slots[i].key)
      ds_planes_mark_all_stale(images.slots[i].value);
  ds_images_forget_shapes();
}

static void
free_image(void *image)
{
  ds_planes_free(image);
  free(image);
}

void
ds_images_clear(void)
{
  ds_map_clear(&images, free_image);
  ds_planes_clear();
}
