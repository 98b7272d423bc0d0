/* The sizes of objects, and of what is copied to and from them. */
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/images/ds-format.h"
#include "remote/agent/track/ds-count.h"
#include "remote/agent/track/ds-track.h"

#include <string.h>

typedef struct {
  uint64_t width, height, bits;
} Block;

static Block
compressed_block(const char *name)
{
  static const char *const half_sized[] = {"DXT1",    "ETC1",        "RGTC1", "LATC1",   "_R11_EAC",
                                           "B8_ETC2", "ALPHA1_ETC2", "4BPP",  "ATC_RGB_"};
  const char *size = strstr(name, "ASTC_");
  if (size) {
    size += strlen("ASTC_");
    int width = ds_parse_digits(&size);
    size += *size == 'x';
    int height = ds_parse_digits(&size);
    return (Block){(uint64_t)DS_MAX(width, 1), (uint64_t)DS_MAX(height, 1), 128};
  }
  for (size_t i = 0; i < DS_COUNT_OF(half_sized); i++)
    if (strstr(name, half_sized[i]))
      return (Block){4, 4, 64};
  return (Block){strstr(name, "2BPP") || strstr(name, "FXT1") ? 8 : 4, 4,
                 strstr(name, "2BPP") ? 64 : 128};
}

static Block
block_of(GLenum internal, GLenum type)
{
  static const struct {
    GLenum format;
    unsigned bits;
  } packed[] = {
      {GL_RGB565, 16},         {GL_RGB5_A1, 16}, {GL_R3_G3_B2, 8},
      {GL_R11F_G11F_B10F, 32}, {GL_RGB9_E5, 32}, {GL_DEPTH32F_STENCIL8, 64},
  };
  for (size_t i = 0; i < DS_COUNT_OF(packed); i++)
    if (packed[i].format == internal)
      return (Block){1, 1, packed[i].bits};

  DsFormat format = ds_format_describe(internal, GL.es ? type : 0, &(DsFormatFacts){0});
  if (format.compressed)
    return compressed_block(ds_enum_name(DS_GROUP_InternalFormat, internal));
  return (Block){1, 1, ds_format_bits(&format)};
}

static uint64_t
image_bytes(const Block *block, int width, int height)
{
  return ((uint64_t)DS_MAX(width, 0) + block->width - 1) / block->width *
         (((uint64_t)DS_MAX(height, 0) + block->height - 1) / block->height) * block->bits / 8;
}

uint64_t
ds_image_bytes(GLenum format, GLenum type, int width, int height)
{
  Block block = block_of(format, type);
  return image_bytes(&block, width, height);
}

void
ds_track_texture_size(DsObject *texture)
{
  const DsTrackedImage *image = &texture->image;
  Block block = block_of(image->format, image->type);
  uint64_t bytes = 0;
  for (const DsLevelSize *level = image->levels; level < image->levels + DS_MAX_LEVELS; level++)
    bytes +=
        image_bytes(&block, level->width, level->height) * (uint64_t)level->depth *
        (uint64_t)(image->target == GL_TEXTURE_CUBE_MAP ? __builtin_popcount(level->faces) : 1);
  ds_object_set_bytes(texture, bytes * (uint64_t)DS_MAX(image->samples, 1));
}

void
ds_track_renderbuffer_size(GLuint name, GLenum format, int width, int height, int samples)
{
  if (!name && ds_can_query() && HAS(FRAMEBUFFERS))
    name = (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING);
  DsObject *object = ds_object_get(DS_OBJECT_RENDERBUFFER, name);
  if (!object || width < 0 || height < 0)
    return;
  Block block = block_of(format, 0);
  ds_object_set_bytes(object, image_bytes(&block, width, height) * (uint64_t)DS_MAX(samples, 1));
  ds_count(DS_COUNTER_RENDERBUFFERS_CREATED, 1);
}

static DsObject *
find_buffer(GLenum target, GLuint name)
{
  return ds_object_get(DS_OBJECT_BUFFER, name || !ds_can_query() ? name : ds_bound_buffer(target));
}

void
ds_track_buffer_size(GLenum target, GLuint name, GLsizeiptr size, const void *data)
{
  DsObject *object = size >= 0 ? find_buffer(target, name) : NULL;
  if (!object)
    return;
  ds_object_set_bytes(object, (uint64_t)size);
  ds_count(DS_COUNTER_BUFFERS_CREATED, 1);
  ds_count(DS_COUNTER_BUFFER_BYTES_UPLOADED, data ? size : 0);
}

void
ds_track_mapped_range(GLsizeiptr size, GLbitfield access)
{
  if (access & GL_MAP_READ_BIT)
    ds_count(DS_COUNTER_BYTES_READ_BACK, size);
  if (access & GL_MAP_WRITE_BIT && !(access & (GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_PERSISTENT_BIT)))
    ds_count(DS_COUNTER_BUFFER_BYTES_UPLOADED, size);
}

void
ds_track_mapped_buffer(GLenum target, GLuint name, GLenum access)
{
  const DsObject *object = find_buffer(target, name);
  if (object)
    ds_track_mapped_range((GLsizeiptr)object->bytes,
                          (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
                              (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0));
}

static int64_t
count_components(GLenum format)
{
  switch (format) {
  case GL_RGBA:
  case GL_BGRA:
  case GL_RGBA_INTEGER:
  case GL_BGRA_INTEGER:
  case GL_ABGR_EXT:
  case GL_SRGB_ALPHA:
    return 4;
  case GL_RGB:
  case GL_BGR:
  case GL_RGB_INTEGER:
  case GL_BGR_INTEGER:
  case GL_SRGB:
    return 3;
  case GL_RG:
  case GL_RG_INTEGER:
  case GL_LUMINANCE_ALPHA:
    return 2;
  default:
    return 1;
  }
}

int64_t
ds_pixel_bytes(GLenum format, GLenum type, int width, int height, int depth)
{
  int64_t size = 4; /* the packed types that are not named below */
  switch (type) {
  case GL_UNSIGNED_BYTE:
  case GL_BYTE:
    size = count_components(format);
    break;
  case GL_UNSIGNED_SHORT:
  case GL_SHORT:
  case GL_HALF_FLOAT:
  case GL_HALF_FLOAT_OES:
    size = 2 * count_components(format);
    break;
  case GL_UNSIGNED_INT:
  case GL_INT:
  case GL_FLOAT:
    size = 4 * count_components(format);
    break;
  case GL_UNSIGNED_BYTE_3_3_2:
  case GL_UNSIGNED_BYTE_2_3_3_REV:
    size = 1;
    break;
  case GL_UNSIGNED_SHORT_5_6_5:
  case GL_UNSIGNED_SHORT_5_6_5_REV:
  case GL_UNSIGNED_SHORT_4_4_4_4:
  case GL_UNSIGNED_SHORT_4_4_4_4_REV:
  case GL_UNSIGNED_SHORT_5_5_5_1:
  case GL_UNSIGNED_SHORT_1_5_5_5_REV:
    size = 2;
    break;
  case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
    size = 8;
    break;
  default:
    break;
  }
  /* No driver takes a side this long, and the product must not overflow. */
  return (unsigned)(width | height | depth) >> 19 ? 0 : size * width * height * depth;
}

void
ds_track_texture_upload(const void *pixels, int64_t bytes)
{
  if (pixels || (ds_can_query() && ds_bound_buffer(GL_PIXEL_UNPACK_BUFFER)))
    ds_count(DS_COUNTER_TEXTURE_BYTES_UPLOADED, bytes);
}

void
ds_track_texture_readback(GLenum target, GLuint name, GLint level, GLenum format, GLenum type)
{
  const DsObject *texture =
      name ? ds_object_find(DS_OBJECT_TEXTURE, name) : ds_track_bound_texture(target);
  if (!texture || level < 0 || level >= DS_MAX_LEVELS)
    return;
  const DsLevelSize *size = &texture->image.levels[level];
  int depth = !target && texture->image.target == GL_TEXTURE_CUBE_MAP ? 6 : size->depth;
  if (type) {
    ds_count(DS_COUNTER_BYTES_READ_BACK,
             ds_pixel_bytes(format, type, size->width, size->height, depth));
  } else {
    Block block = block_of(texture->image.format, 0);
    ds_count(DS_COUNTER_BYTES_READ_BACK,
             (int64_t)image_bytes(&block, size->width, size->height) * depth);
  }
}
