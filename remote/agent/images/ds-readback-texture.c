/* glGetTexImage, and the buffers of buffer textures. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/images/ds-readback-private.h"

#include <string.h>

static DsBuffer scratch;
static struct {
  uint64_t serial;
  DsAspect aspect;
  int level;
  DsBuffer pixels;
} whole_level;

void
ds_readback_forget(void)
{
  whole_level.serial = 0;
}

void
ds_read_texture_clear(void)
{
  ds_readback_forget();
  ds_buffer_clear(&scratch);
  ds_buffer_clear(&whole_level.pixels);
}

/* glGetTexImage gives luminance and intensity in red alone. */
static void
spread_red(const DsRead *read)
{
  size_t size = ds_scalar_size(read->pixel->scalar);
  size_t channels = read->format->layout == DS_LAYOUT_INTENSITY ? 4 : 3;
  for (uint8_t *pixel = read->pixels; pixel < read->pixels + read->count * 4 * size;
       pixel += 4 * size)
    for (size_t channel = 1; channel < channels; channel++)
      memcpy(pixel + channel * size, pixel, size);
}

static bool
get_level(const DsRead *read, void *into)
{
  const DsImage *image = read->image;
  GLuint previous = ds_bind_texture(image->target, image->name);
  ds_guard_plain_reads();
  ds_guard_failed();
  GL.GetTexImage(image->target == GL_TEXTURE_CUBE_MAP
                     ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)read->key.layer
                     : image->target,
                 read->key.level, ds_transfer_format(read, read->pixel->channels),
                 ds_transfer_type(read->pixel->scalar), into);
  bool failed = ds_guard_failed();
  ds_bind_texture(image->target, previous);
  return !failed;
}

/* For a part of what glGetTexImage gives, which is `layers` layers. */
static const char *
get_part_of_level(const DsRead *read, int layers)
{
  const DsImage *image = read->image;
  const DsImageLevel *level = ds_image_level(image, read->key.level);
  size_t size = ds_pixel_format_size(read->pixel);
  uint64_t layer_size = (uint64_t)level->width * (uint64_t)level->height * size;
  uint64_t total = layer_size * (uint64_t)layers;

  if (layers == 1 || whole_level.serial != image->serial ||
      whole_level.aspect != read->key.aspect || whole_level.level != read->key.level) {
    ds_readback_forget();
    ds_buffer_reset(&whole_level.pixels);
    if (total > DS_MAX_LEVEL_BYTES || !ds_buffer_grow(&whole_level.pixels, (size_t)total))
      return N_("It is too large to read at once.");
    if (!get_level(read, whole_level.pixels.data))
      return DS_READ_REFUSED;
    whole_level.serial = image->serial;
    whole_level.aspect = read->key.aspect;
    whole_level.level = read->key.level;
  }

  const uint8_t *layer =
      whole_level.pixels.data + (layers == 1 ? 0 : (size_t)read->key.layer * layer_size);
  size_t row_size = (size_t)read->rect.width * size;
  for (size_t y = 0; y < (size_t)read->rect.height; y++)
    memcpy(read->pixels + y * row_size,
           layer +
               ((y + (size_t)read->rect.y) * (size_t)level->width + (size_t)read->rect.x) * size,
           row_size);
  return NULL;
}

const char *
ds_read_texture_image(const DsRead *read)
{
  const DsImageLevel *level = ds_image_level(read->image, read->key.level);
  int layers = read->image->target == GL_TEXTURE_CUBE_MAP ? 1 : level->layers;
  bool whole = layers == 1 && read->count == (size_t)level->width * (size_t)level->height;
  const char *missing = !whole                          ? get_part_of_level(read, layers)
                        : get_level(read, read->pixels) ? NULL
                                                        : DS_READ_REFUSED;
  if (!missing &&
      (read->format->layout == DS_LAYOUT_LUMINANCE || read->format->layout == DS_LAYOUT_INTENSITY))
    spread_red(read);
  return missing;
}

const char *
ds_read_buffer_texture(DsRead *read)
{
  size_t texel_size = ds_format_bits(read->format) / 8;
  if (read->format->layout != DS_LAYOUT_PLAIN)
    return N_("Its format is a legacy one; see its buffer instead.");
  const char *missing = ds_range_read(
      read->image->buffer, read->image->buffer_offset + (size_t)read->rect.x * texel_size,
      read->count * texel_size, &scratch);
  if (missing)
    return missing;
  memset(read->pixels, 0, read->count * ds_pixel_format_size(read->pixel));
  ds_format_convert(read->pixel, read->pixels, read->pixel->scalar,
                    (unsigned)(texel_size / ds_scalar_size(read->pixel->scalar)), scratch.data,
                    scratch.length / texel_size);
  if (read->image->levels[0].width == DS_IMAGE_MAX_SIDE)
    read->note = N_("Only the first 32768 texels are shown; its buffer has them all.");
  return NULL;
}
