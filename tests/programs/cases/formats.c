/* A texture of each format family, with one known texel that the program checks by sampling. */
#include <math.h>

#include "tests/programs/harness/harness.h"

typedef enum {
  FLOAT,
  SRGB,
  INT,
  UINT
} Class;

typedef struct {
  const char *name;
  int gl, es; /* the first versions to have it; 0 for none */
  Class class;
  GLenum internal, format, type; /* no format: compressed, in blocks of 4x4 */
  size_t size;
  const void *data;
  double value[4]; /* as stored */
} Format;

#define DATA(type, ...)                                                                            \
  sizeof((type[]){__VA_ARGS__}), (const type[])                                                    \
  {                                                                                                \
    __VA_ARGS__                                                                                    \
  }
#define BYTES(...) DATA(uint8_t, __VA_ARGS__)
#define ANY NAN
#define UBYTE GL_UNSIGNED_BYTE
#define ETC_BLOCK 0xff, 0x88, 0, 0, 0, 0, 0, 0
#define ETC_COLOR 1, 138 / 255.0, 2 / 255.0
#define DXT_BLOCK 0x1f, 0xf8, 0, 0, 0, 0, 0, 0
#define ASTC_BLOCK 0xfc, 0xfd, 255, 255, 255, 255, 255, 255, 51, 51, 102, 102, 153, 153, 255, 255

/* clang-format off */
static const Format formats[] = {
  {"rgba", 21, 20, FLOAT, GL_RGBA, GL_RGBA, UBYTE, BYTES(51, 102, 153, 204), {.2, .4, .6, .8}},
  {"rgb", 21, 20, FLOAT, GL_RGB, GL_RGB, UBYTE, BYTES(51, 102, 153), {.2, .4, .6, ANY}},
  {"bgra", 0, 20, FLOAT, GL_BGRA, GL_BGRA, UBYTE, BYTES(153, 102, 51, 204), {.2, .4, .6, .8}},
  {"luminance", 21, 20, FLOAT, GL_LUMINANCE, GL_LUMINANCE, UBYTE, BYTES(51), {.2, ANY, ANY, ANY}},
  {"luminance-alpha", 21, 20, FLOAT, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, UBYTE, BYTES(51, 204),
   {.2, ANY, ANY, .8}},
  {"alpha", 21, 20, FLOAT, GL_ALPHA, GL_ALPHA, UBYTE, BYTES(204), {ANY, ANY, ANY, .8}},
  {"intensity", 21, 0, FLOAT, GL_INTENSITY8, GL_LUMINANCE, UBYTE, BYTES(51), {.2, ANY, ANY, ANY}},
  {"rgb565", 21, 20, FLOAT, GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, DATA(uint16_t, 0xfaa0),
   {1, 1 / 3.0, 0, ANY}},
  {"rgba4", 21, 20, FLOAT, GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, DATA(uint16_t, 0x369c),
   {.2, .4, .6, .8}},
  {"r8", 30, 30, FLOAT, GL_R8, GL_RED, UBYTE, BYTES(51), {.2, ANY, ANY, ANY}},
  {"rg8-snorm", 31, 30, FLOAT, GL_RG8_SNORM, GL_RG, GL_BYTE, DATA(int8_t, -127, 64),
   {-1, 64 / 127.0, ANY, ANY}},
  {"rgba16", 21, 31, FLOAT, GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, DATA(uint16_t, 100, 2, 0, 65535),
   {100 / 65535.0, 2 / 65535.0, 0, 1}},
  {"rgb10-a2", 21, 30, FLOAT, GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV,
   DATA(uint32_t, 1 | 514 << 10 | 1023 << 20 | 1 << 30), {1 / 1023.0, 514 / 1023.0, 1, 1 / 3.0}},
  {"srgb8", 21, 30, SRGB, GL_SRGB8, GL_RGB, UBYTE, BYTES(1, 102, 153), {1 / 255.0, .4, .6, ANY}},
  {"srgb8-alpha8", 21, 30, SRGB, GL_SRGB8_ALPHA8, GL_RGBA, UBYTE, BYTES(51, 102, 153, 204),
   {.2, .4, .6, .8}},
  {"rgba16f", 30, 30, FLOAT, GL_RGBA16F, GL_RGBA, GL_FLOAT, DATA(float, -2.5f, 1000, .125f, 3),
   {-2.5, 1000, .125, 3}},
  {"rgb32f", 30, 30, FLOAT, GL_RGB32F, GL_RGB, GL_FLOAT, DATA(float, -1e20f, .1f, 7),
   {-1e20, .1, 7, ANY}},
  {"r32f", 30, 30, FLOAT, GL_R32F, GL_RED, GL_FLOAT, DATA(float, 1234.5678f),
   {1234.5678, ANY, ANY, ANY}},
  {"oes-float", 0, 20, FLOAT, GL_RGBA, GL_RGBA, GL_FLOAT, DATA(float, -2.5f, 1000, .125f, 3),
   {-2.5, 1000, .125, 3}},
  {"oes-half-float", 0, 20, FLOAT, GL_RGBA, GL_RGBA, GL_HALF_FLOAT_OES,
   DATA(uint16_t, 0xc100, 0x63d0, 0x3000, 0x4200), {-2.5, 1000, .125, 3}},
  {"r11f-g11f-b10f", 30, 30, FLOAT, GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT, DATA(float, 2.5f, 64, .25f),
   {2.5, 64, .25, ANY}},
  {"rgb9-e5", 30, 30, FLOAT, GL_RGB9_E5, GL_RGB, GL_FLOAT, DATA(float, 2.5f, 8, .25f),
   {2.5, 8, .25, ANY}},
  {"r8i", 30, 30, INT, GL_R8I, GL_RED_INTEGER, GL_BYTE, DATA(int8_t, -100), {-100, ANY, ANY, ANY}},
  {"rg16ui", 30, 30, UINT, GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT, DATA(uint16_t, 65535, 3),
   {65535, 3, ANY, ANY}},
  {"rgb8ui", 30, 30, UINT, GL_RGB8UI, GL_RGB_INTEGER, UBYTE, BYTES(1, 2, 250), {1, 2, 250, ANY}},
  {"rgba32i", 30, 30, INT, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT,
   DATA(int32_t, -2147483647, 16777217, 0, -1), {-2147483647, 16777217, 0, -1}},
  {"r32ui", 30, 30, UINT, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, DATA(uint32_t, 4000000001u),
   {4000000001, ANY, ANY, ANY}},
  {"rgb10-a2ui", 33, 30, UINT, GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV,
   DATA(uint32_t, 1 | 514 << 10 | 1023 << 20 | 1 << 30), {1, 514, 1023, 1}},
  {"depth", 21, 20, FLOAT, GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
   DATA(uint16_t, 0x3333), {.2, ANY, ANY, ANY}},
  {"depth32f", 30, 30, FLOAT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT,
   DATA(float, .7f), {.7, ANY, ANY, ANY}},
  {"depth24-stencil8", 30, 30, FLOAT, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
   DATA(uint32_t, 0x66666607), {.4, ANY, ANY, ANY}},
  {"stencil8", 44, 32, UINT, GL_STENCIL_INDEX8, GL_STENCIL_INDEX, UBYTE, BYTES(77),
   {77, ANY, ANY, ANY}},
  {"dxt1", 21, 20, FLOAT, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 0, 0, BYTES(DXT_BLOCK), {1, 0, 1, ANY}},
  {"dxt5", 21, 20, FLOAT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 0, 0,
   BYTES(102, 0, 0, 0, 0, 0, 0, 0, DXT_BLOCK), {1, 0, 1, .4}},
  {"rgtc2", 30, 30, FLOAT, GL_COMPRESSED_RG_RGTC2, 0, 0,
   BYTES(51, 0, 0, 0, 0, 0, 0, 0, 204, 0, 0, 0, 0, 0, 0, 0), {.2, .8, ANY, ANY}},
  {"bptc", 42, 30, FLOAT, GL_COMPRESSED_RGBA_BPTC_UNORM, 0, 0,
   BYTES(0xc0, 0x3f, 0, 0, 0, 0, 0xfe, 0x80, 0, 0, 0, 0, 0, 0, 0, 0), {1, 1 / 255.0, 1 / 255.0, 1}},
  {"etc1", 0, 20, FLOAT, GL_ETC1_RGB8_OES, 0, 0, BYTES(ETC_BLOCK), {ETC_COLOR, ANY}},
  {"etc2-eac", 43, 30, FLOAT, GL_COMPRESSED_RGBA8_ETC2_EAC, 0, 0,
   BYTES(105, 0x10, 0, 0, 0, 0, 0, 0, ETC_BLOCK), {ETC_COLOR, .4}},
  {"etc2-srgb", 43, 30, SRGB, GL_COMPRESSED_SRGB8_ETC2, 0, 0, BYTES(ETC_BLOCK), {ETC_COLOR, ANY}},
  {"astc", 21, 20, FLOAT, GL_COMPRESSED_RGBA_ASTC_4x4, 0, 0, BYTES(ASTC_BLOCK), {.2, .4, .6, 1}},
};
/* clang-format on */

/* All is zero but the bottom right texel, or block, of a 16x8 image or its mipmap. */
static void
upload_level(const Format *format, int level)
{
  int width = 16 >> level > 0 ? 16 >> level : 1, height = 8 >> level > 0 ? 8 >> level : 1;
  int columns = format->format ? width : (width + 3) / 4;
  uint8_t data[16 * 8 * 16] = {0};
  memcpy(data + (columns - 1) * format->size, format->data, format->size);
  if (format->format)
    glTexImage2D(GL_TEXTURE_2D, level, format->internal, width, height, 0, format->format,
                 format->type, data);
  else
    glCompressedTexImage2D(GL_TEXTURE_2D, level, format->internal, width, height, 0,
                           columns * ((height + 3) / 4) * format->size, data);
}

static GLuint
checking_program(const char *sampler)
{
  char source[512];
  snprintf(source, sizeof source,
           "uniform %s %s image; uniform vec4 wanted, tolerance; OUT(vec4)\n"
           "void main() {\n"
           "  vec4 texel = vec4(texture(image, vec2(0.97, 0.05)));\n"
           "  color = vec4(all(lessThanEqual(abs(texel - wanted), tolerance)));\n"
           "}\n",
           options.es ? "highp" : "", sampler);
  return program_new(plain_vertex, source);
}

static void
check_by_sampling(const Format *format, int column)
{
  float wanted[4], tolerance[4];
  for (int i = 0; i < 4; i++) {
    double value = format->value[i];
    if (format->class == SRGB && i < 3)
      value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    wanted[i] = isnan(value) ? 0 : value;
    tolerance[i] = isnan(value) ? 1e30 : 0.005 + fabs(value) * 1e-6;
  }
  glUniform4fv(uniform("wanted"), 1, wanted);
  glUniform4fv(uniform("tolerance"), 1, tolerance);
  glViewport(column, 0, 1, 1);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static bool
offered(const Format *format)
{
  bool legacy = format->format == GL_LUMINANCE || format->format == GL_LUMINANCE_ALPHA ||
                format->format == GL_ALPHA;
  return at_least(format->gl, format->es) && !(legacy && options.core);
}

/* One draw for each line "format NAME R G B A" of the report. */
CASE(texture_formats)
{
  GLuint programs[UINT + 1] = {0}, textures[COUNT(formats)] = {0};
  programs[FLOAT] = programs[SRGB] = checking_program("sampler2D");
  if (at_least(32, 30)) {
    programs[INT] = checking_program("isampler2D");
    programs[UINT] = checking_program("usampler2D");
  }
  use_quad();
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (int i = 0; i < COUNT(formats); i++) {
    if (!offered(&formats[i]))
      continue;
    textures[i] = texture_new(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 5; level++)
      upload_level(&formats[i], level);
  }

  next_frame();
  for (int i = 0; i < COUNT(formats); i++) {
    if (!textures[i])
      continue;
    const double *value = formats[i].value;
    report("format %s %.12g %.12g %.12g %.12g", formats[i].name, value[0], value[1], value[2],
           value[3]);
    glUseProgram(programs[formats[i].class]);
    glBindTexture(GL_TEXTURE_2D, textures[i]);
    check_by_sampling(&formats[i], i);
  }
  uint8_t verdicts[COUNT(formats)][4];
  glReadPixels(0, 0, COUNT(formats), 1, GL_RGBA, GL_UNSIGNED_BYTE, verdicts);
  for (int i = 0; i < COUNT(formats); i++)
    if (textures[i] && verdicts[i][0] != 255)
      fail(__FILE__, __LINE__, formats[i].name);
}
