/* glReadPixels, in whichever format this GL gives a plane. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/images/ds-readback-private.h"

#include <string.h>

static DsBuffer scratch;

void
ds_read_pixels_clear(void)
{
  ds_buffer_clear(&scratch);
}

GLenum
ds_transfer_type(DsScalar scalar)
{
  static const GLenum types[DS_N_SCALARS] = {
      [DS_SCALAR_U8] = GL_UNSIGNED_BYTE,   [DS_SCALAR_I8] = GL_BYTE,
      [DS_SCALAR_U16] = GL_UNSIGNED_SHORT, [DS_SCALAR_I16] = GL_SHORT,
      [DS_SCALAR_U32] = GL_UNSIGNED_INT,   [DS_SCALAR_I32] = GL_INT,
      [DS_SCALAR_F16] = GL_HALF_FLOAT,     [DS_SCALAR_F32] = GL_FLOAT,
  };
  return types[scalar];
}

GLenum
ds_transfer_format(const DsRead *read, unsigned channels)
{
  static const GLenum colors[2][5] = {{0, GL_RED, GL_RG, 0, GL_RGBA},
                                      {0, GL_RED_INTEGER, GL_RG_INTEGER, 0, GL_RGBA_INTEGER}};
  if (read->key.aspect != DS_ASPECT_COLOR)
    return read->key.aspect == DS_ASPECT_DEPTH ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX;
  return colors[ds_format_is_integer(read->pixel)][channels];
}

static void
unpack_rgb10_a2(const uint32_t *in, uint16_t *out, size_t count)
{
  for (size_t i = 0; i < count; i++, out += 4) {
    for (unsigned channel = 0; channel < 3; channel++)
      out[channel] = (uint16_t)(((in[i] >> (10 * channel) & 1023) * 65535 + 511) / 1023);
    out[3] = (uint16_t)((in[i] >> 30) * (65535 / 3));
  }
}

/* Mesa's GLES 2 gives stencil only together with depth. */
static bool
read_packed_stencil(const DsRead *read)
{
  ds_buffer_reset(&scratch);
  uint32_t *packed = ds_buffer_grow(&scratch, read->count * sizeof *packed);
  if (!packed)
    return false;
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height, GL_DEPTH_STENCIL,
                GL_UNSIGNED_INT_24_8, packed);
  if (ds_guard_failed())
    return false;
  for (size_t i = 0; i < read->count; i++)
    read->pixels[i] = (uint8_t)packed[i];
  return true;
}

/* GLES gives colour only as RGBA, in one type per kind. */
static bool
read_converted(const DsRead *read)
{
  const DsPixelFormat *pixel = read->pixel;
  DsScalar scalar = pixel->scalar;
  unsigned channels = pixel->channels;
  bool packed = GL.es && pixel->normalized && pixel->bits[0] == 10;

  if (GL.es && read->key.aspect == DS_ASPECT_COLOR) {
    channels = 4;
    if (ds_format_is_integer(pixel))
      scalar = DS_SCALAR_U32 + (scalar & 1);
    else if (scalar == DS_SCALAR_F16 &&
             ds_get_int(GL_IMPLEMENTATION_COLOR_READ_TYPE) != GL_HALF_FLOAT)
      scalar = DS_SCALAR_F32;
    else if (scalar == DS_SCALAR_F16 && ds_get_int(GL_IMPLEMENTATION_COLOR_READ_FORMAT) != GL_RGBA)
      scalar = DS_SCALAR_F32;
  }
  bool direct = !packed && scalar == pixel->scalar && channels == pixel->channels;
  ds_buffer_reset(&scratch);
  void *into = direct ? read->pixels
                      : ds_buffer_grow(&scratch, read->count * channels * ds_scalar_size(scalar));
  if (!into)
    return false;

  ds_guard_plain_reads();
  ds_guard_failed();
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height,
                ds_transfer_format(read, channels),
                packed ? GL_UNSIGNED_INT_2_10_10_10_REV : ds_transfer_type(scalar), into);
  if (ds_guard_failed())
    return GL.es && read->key.aspect == DS_ASPECT_STENCIL && read_packed_stencil(read);
  if (packed)
    unpack_rgb10_a2(into, (uint16_t *)read->pixels, read->count);
  else if (!direct)
    ds_format_convert(pixel, read->pixels, scalar, channels, into, read->count);
  return true;
}

/* Drivers widen these floats one at a time, though each is a half that lacks its last bits. */
static bool
read_small_floats(const DsRead *read)
{
  if (GL.es || read->format->internal != GL_R11F_G11F_B10F || read->pixel->bits[0] != 11)
    return false;
  uint32_t *packed = (uint32_t *)read->pixels + read->count;
  ds_guard_plain_reads();
  ds_guard_failed();
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height, GL_RGB,
                GL_UNSIGNED_INT_10F_11F_11F_REV, packed);
  if (ds_guard_failed())
    return false;
  for (size_t i = 0; i < read->count; i++) {
    uint64_t bits = packed[i];
    bits = (bits & 0x7ff) << 4 | (bits >> 11 & 0x7ff) << 20 | bits >> 22 << 37 | 0x3c00ULL << 48;
    memcpy(read->pixels + i * sizeof bits, &bits, sizeof bits);
  }
  return true;
}

bool
ds_read_pixels(DsRead *read)
{
  read->direct = read_small_floats(read) || read_converted(read);
  return read->direct;
}

/* GLES has no way to stop glReadPixels from clamping signed normalised values at 0. */
bool
ds_can_read_pixels(const DsRead *read)
{
  if (read->key.aspect != DS_ASPECT_COLOR)
    return read->key.aspect == DS_ASPECT_DEPTH ? HAS(READ_DEPTH) : HAS(READ_STENCIL);
  DsScalar scalar = read->pixel->scalar;
  return !(GL.es && read->pixel->normalized && (scalar == DS_SCALAR_I8 || scalar == DS_SCALAR_I16));
}
