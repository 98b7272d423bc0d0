/* A format's name says all that is needed, for every format in the registry: GL_RGBA16F,
 * GL_RGB10_A2UI, GL_COMPRESSED_SIGNED_RG11_EAC. The driver then corrects the sizes. */
#include "remote/agent/images/ds-format.h"

#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/util/ds-util.h"

#include <string.h>

const char *const ds_aspect_names[DS_N_ASPECTS] = {"color", "depth", "stencil"};

/* The first whose name appears decides. */
static const struct {
  const char *name;
  uint8_t colors;
  bool alpha;
  DsLayout layout;
} layouts[] = {
    {"LUMINANCE", 3, false, DS_LAYOUT_LUMINANCE},
    {"INTENSITY", 3, true, DS_LAYOUT_INTENSITY},
    {"RGBA", 3, true, DS_LAYOUT_PLAIN},
    {"BGRA", 3, true, DS_LAYOUT_PLAIN},
    {"RGB", 3, false, DS_LAYOUT_PLAIN},
    {"BGR", 3, false, DS_LAYOUT_PLAIN},
    {"_G3_", 3, false, DS_LAYOUT_PLAIN},
    {"_G11F", 3, false, DS_LAYOUT_PLAIN},
    {"_RED_GREEN", 2, false, DS_LAYOUT_PLAIN},
    {"_RED", 1, false, DS_LAYOUT_PLAIN},
    {"RG", 2, false, DS_LAYOUT_PLAIN},
    {"_R", 1, false, DS_LAYOUT_PLAIN},
    {"_SR8", 1, false, DS_LAYOUT_PLAIN},
    {"ALPHA", 0, true, DS_LAYOUT_ALPHA},
    {"", 3, true, DS_LAYOUT_PLAIN},
};

static const struct {
  GLenum upload_type, type;
  int bits;
} upload_types[] = {
    {GL_FLOAT, GL_FLOAT, 32},
    {GL_HALF_FLOAT, GL_FLOAT, 16},
    {GL_HALF_FLOAT_OES, GL_FLOAT, 16},
    {GL_UNSIGNED_SHORT, GL_UNSIGNED_NORMALIZED, 16},
    {GL_UNSIGNED_INT, GL_UNSIGNED_NORMALIZED, 24},
    {GL_UNSIGNED_INT_2_10_10_10_REV, GL_UNSIGNED_NORMALIZED, 10},
};

bool
ds_format_is_integer(const DsPixelFormat *format)
{
  return !format->normalized && format->scalar < DS_SCALAR_F16;
}

static DsPixelFormat
choose_scalar(GLenum type, int bits)
{
  static const DsScalar integers[] = {DS_SCALAR_U8, DS_SCALAR_U16, DS_SCALAR_U32};
  if (type == GL_FLOAT)
    return (DsPixelFormat){.scalar = bits > 16 ? DS_SCALAR_F32 : DS_SCALAR_F16};
  bool is_signed = type == GL_INT || type == GL_SIGNED_NORMALIZED;
  return (DsPixelFormat){.scalar = integers[(bits > 8) + (bits > 16)] + is_signed,
                         .normalized = type != GL_INT && type != GL_UNSIGNED_INT};
}

/* Reads the size and type that a name spells out, as in 16F or 8UI. The size is 0 if it has none.
 */
static int
parse_size(const char *name, GLenum *type)
{
  const char *text = name + strcspn(name, "0123456789");
  int bits = ds_parse_digits(&text);
  if (*text == 'F' || strstr(name, "FLOAT") || strstr(name, "_E5"))
    *type = GL_FLOAT;
  else if (ds_starts_with(text, "UI") || strstr(text, "A2UI"))
    *type = GL_UNSIGNED_INT;
  else if (*text == 'I')
    *type = GL_INT;
  else
    *type = strstr(name, "SNORM") || strstr(name, "_SIGNED") ? GL_SIGNED_NORMALIZED
                                                             : GL_UNSIGNED_NORMALIZED;
  return bits == 565 ? 6 : bits;
}

static void
describe_color(DsFormat *format, const char *name, GLenum type, int bits,
               const DsFormatFacts *facts)
{
  const GLint measured[4] = {facts->red, facts->green, facts->blue, facts->alpha};
  size_t row = 0;
  while (!strstr(name, layouts[row].name))
    row++;
  bool alpha =
      layouts[row].alpha || strstr(name, "ALPHA") || strstr(name, "_A1") || strstr(name, "_A2");

  if (format->compressed) {
    bits = type == GL_FLOAT || strstr(name, "11_EAC") ? 16 : 8;
  } else {
    int largest = DS_MAX(measured[0], measured[1]);
    largest = largest ? largest : measured[3];
    bits = largest ? largest : DS_MAX(bits, 8);
    type = facts->color_type ? (GLenum)facts->color_type : type;
  }

  DsPixelFormat *color = &format->aspects[DS_ASPECT_COLOR];
  *color = choose_scalar(type, bits);
  color->channels = !alpha && layouts[row].colors < 3 ? layouts[row].colors : 4;
  color->srgb = strstr(name, "_SR") || strstr(name, "SLUMINANCE");
  for (int i = 0; i < 4; i++) {
    int assumed = i == 3 && bits == 10 ? 2 : bits;
    if (i == 3 ? alpha : i < layouts[row].colors)
      color->bits[i] = (uint8_t)(measured[i] && !format->compressed ? measured[i] : assumed);
  }
  format->layout = layouts[row].layout;
}

DsFormat
ds_format_describe(GLenum internal, GLenum upload_type, const DsFormatFacts *facts)
{
  static const GLenum by_count[] = {GL_RGBA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
  DsFormat format = {.internal = internal < DS_COUNT_OF(by_count) ? by_count[internal] : internal};
  const char *name = ds_enum_name(DS_GROUP_InternalFormat, format.internal);
  GLenum type;

  name = name ? name : "GL_RGBA";
  format.compressed = strstr(name, "COMPRESSED") || strstr(name, "ETC1") ||
                      strstr(name, "PALETTE") || strstr(name, "S3TC") || strstr(name, "_ATC_");
  int bits = parse_size(name, &type);
  for (size_t i = 0; !bits && i < DS_COUNT_OF(upload_types); i++) {
    if (upload_types[i].upload_type == upload_type) {
      bits = upload_types[i].bits;
      type = upload_types[i].type;
    }
  }

  if (strstr(name, "DEPTH")) {
    DsPixelFormat *depth = &format.aspects[DS_ASPECT_DEPTH];
    bits = facts->depth ? facts->depth : bits ? bits : 24;
    *depth = choose_scalar(facts->depth_type ? (GLenum)facts->depth_type : type, DS_MAX(bits, 16));
    depth->channels = 1;
    depth->bits[0] = (uint8_t)bits;
  }
  if (strstr(name, "STENCIL"))
    format.aspects[DS_ASPECT_STENCIL] =
        (DsPixelFormat){.scalar = DS_SCALAR_U8, .channels = 1, .bits = {8}};
  else if (!strstr(name, "DEPTH"))
    describe_color(&format, name, type, bits, facts);
  return format;
}

unsigned
ds_format_bits(const DsFormat *format)
{
  const uint8_t *color = format->aspects[DS_ASPECT_COLOR].bits;
  if (format->layout != DS_LAYOUT_PLAIN)
    return color[0] + (format->layout == DS_LAYOUT_INTENSITY ? 0 : color[3]);
  return color[0] + color[1] + color[2] + color[3] + format->aspects[DS_ASPECT_DEPTH].bits[0] +
         format->aspects[DS_ASPECT_STENCIL].bits[0];
}

/* Exact for every value that came from a half; others are cut short. */
static uint16_t
float_to_half(float value)
{
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint16_t sign = bits >> 16 & 0x8000;
  bits &= 0x7fffffff;
  if (bits >= 0x47800000)
    return sign | (bits > 0x7f800000 ? 0x7e00 : 0x7c00);
  if (bits >= 0x38800000)
    return sign | (uint16_t)((bits - 0x38000000) >> 13);
  return sign | (uint16_t)((sign ? -value : value) * 0x1p24F);
}

static uint32_t
encode(const DsPixelFormat *format, double value)
{
  float single = (float)value;
  uint32_t bits;
  if (format->scalar == DS_SCALAR_F16)
    return float_to_half(single);
  if (format->scalar == DS_SCALAR_F32) {
    memcpy(&bits, &single, sizeof bits);
    return bits;
  }
  if (format->normalized) {
    unsigned sign = format->scalar & 1;
    value = value > -(double)sign ? DS_MIN(value, 1) : -(double)sign;
    value = value * (double)((1ULL << (8 * ds_scalar_size(format->scalar) - sign)) - 1) +
            (value < 0 ? -0.5 : 0.5);
  }
  return (uint32_t)(int64_t)value;
}

void
ds_format_convert(const DsPixelFormat *format, void *out, DsScalar from, unsigned from_channels,
                  const void *in, size_t count)
{
  const size_t size = ds_scalar_size(format->scalar), from_size = ds_scalar_size(from);
  const unsigned common = DS_MIN(format->channels, from_channels);
  const uint32_t defaults[4] = {0, 0, 0, encode(format, 1)};
  const uint8_t *source = in;
  uint8_t *to = out;

  if (from == DS_SCALAR_F32 && format->scalar == DS_SCALAR_F16 && common == format->channels) {
    for (size_t i = 0; i < count; i++)
      for (unsigned channel = 0; channel < common; channel++)
        ((uint16_t *)out)[i * common + channel] =
            float_to_half(((const float *)in)[i * from_channels + channel]);
    return;
  }

  for (size_t i = 0; i < count; i++, source += from_channels * from_size) {
    for (unsigned channel = 0; channel < format->channels; channel++, to += size) {
      uint32_t value = defaults[channel & 3];
      if (channel < common && from == format->scalar)
        memcpy(&value, source + channel * size, size);
      else if (channel < common)
        value = encode(format, ds_scalar_read(from, source, channel));
      memcpy(to, &value, size);
    }
  }
}
