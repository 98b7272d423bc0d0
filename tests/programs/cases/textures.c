/* A texture of each kind, and textures whose parameters hide what they hold. */
#include "tests/programs/harness/harness.h"

/* Every texel spells out where it is: 16 * x, 16 * y, 16 * layer and 255 - level. */
static const void *
pattern(int width, int height, int first_layer, int layers, int level)
{
  static uint8_t texels[8 * 8 * 12][4];
  int i = 0;
  for (int z = first_layer; z < first_layer + layers; z++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++)
        memcpy(texels[i++], (uint8_t[]){16 * x, 16 * y, 16 * z, 255 - level}, 4);
  return texels;
}

typedef struct {
  const char *name;
  int gl, es;
  GLenum target;
  int width, height, layers, levels;
  const char *sampler, *lookup;
} TextureKind;

/* clang-format off */
static const TextureKind kinds[] = {
  {"1d", 21, 0, GL_TEXTURE_1D, 4, 1, 1, 3, "sampler1D", "texture1D(image, 0.5)"},
  {"2d", 21, 20, GL_TEXTURE_2D, 8, 2, 1, 4, "sampler2D", "texture(image, vec2(0.5))"},
  {"3d", 21, 30, GL_TEXTURE_3D, 4, 2, 4, 3, "sampler3D", "texture3D(image, vec3(0.5))"},
  {"cube", 21, 20, GL_TEXTURE_CUBE_MAP, 2, 2, 6, 2, "samplerCube", "textureCube(image, vec3(1))"},
  {"rectangle", 32, 0, GL_TEXTURE_RECTANGLE, 5, 3, 1, 1, "sampler2DRect", "texture(image, vec2(1))"},
  {"1d-array", 32, 0, GL_TEXTURE_1D_ARRAY, 2, 1, 3, 2, "sampler1DArray", "texture(image, vec2(1))"},
  {"2d-array", 32, 30, GL_TEXTURE_2D_ARRAY, 3, 2, 3, 2, "sampler2DArray", "texture(image, vec3(1))"},
  {"cube-array", 40, 32, GL_TEXTURE_CUBE_MAP_ARRAY, 2, 2, 12, 2, "samplerCubeArray",
   "texture(image, vec4(1))"},
};
/* clang-format on */

static int
mip_size(int size, int level)
{
  return size >> level > 0 ? size >> level : 1;
}

static void
upload_level(const TextureKind *kind, int level)
{
  const GLenum target = kind->target, rgba = GL_RGBA, type = GL_UNSIGNED_BYTE;
  int width = mip_size(kind->width, level), height = mip_size(kind->height, level);
  int layers = target == GL_TEXTURE_3D ? mip_size(kind->layers, level) : kind->layers;
  const void *texels = pattern(width, height, 0, layers, level);
  if (target == GL_TEXTURE_1D) {
    glTexImage1D(target, level, rgba, width, 0, rgba, type, texels);
  } else if (target == GL_TEXTURE_CUBE_MAP) {
    for (int face = 0; face < 6; face++)
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, rgba, width, height, 0, rgba, type,
                   pattern(width, height, face, 1, level));
  } else if (kind->layers == 1 || target == GL_TEXTURE_1D_ARRAY) {
    glTexImage2D(target, level, rgba, width, height * layers, 0, rgba, type, texels);
  } else {
    glTexImage3D(target, level, GL_RGBA8, width, height, layers, 0, rgba, type, texels);
  }
  report("plane %s %d %d %d %d", kind->name, level, width, height, layers);
}

static GLuint
sampling_program(const char *sampler, const char *lookup)
{
  char source[512];
  snprintf(source, sizeof source,
           "%s\nuniform %s %s image; OUT(vec4)\nvoid main() { color = vec4(%s); }\n",
           at_least(32, 30) ? "#define texture1D texture\n#define texture3D texture\n"
                              "#define textureCube texture"
                            : "",
           options.es ? "highp" : "", sampler, lookup);
  return program_new(plain_vertex, source);
}

/* All the kinds are bound to unit 0 at once. One draw for each kind that the report's lines
 * "plane KIND LEVEL WIDTH HEIGHT LAYERS" name. */
CASE(texture_kinds)
{
  GLuint programs[COUNT(kinds)] = {0};
  for (int k = 0; k < COUNT(kinds); k++) {
    if (!at_least(kinds[k].gl, kinds[k].es))
      continue;
    programs[k] = sampling_program(kinds[k].sampler, kinds[k].lookup);
    texture_new(kinds[k].target);
    if (kinds[k].levels > 1)
      glTexParameteri(kinds[k].target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < kinds[k].levels; level++)
      upload_level(&kinds[k], level);
  }
  use_quad();
  next_frame();
  for (int k = 0; k < COUNT(kinds); k++) {
    if (programs[k]) {
      glUseProgram(programs[k]);
      draw_cell(k);
    }
  }
}

/* Texels 4 to 7 of a buffer whose texel N has the colour of cell N; then the buffer changes. */
CASE(buffer_texture)
{
  float texels[8][4];
  for (int i = 0; i < COUNT(texels); i++)
    memcpy(texels[i], color_of(i), sizeof texels[i]);
  sampling_program("samplerBuffer", "texelFetch(image, 3)");
  GLuint buffer = buffer_new(GL_TEXTURE_BUFFER, sizeof texels, texels);
  texture_new(GL_TEXTURE_BUFFER);
  glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer, 64, 64);
  use_quad();
  next_frame();
  draw_cell(0);
  glBufferSubData(GL_TEXTURE_BUFFER, 7 * 16, 16, color_of(1));
  draw_cell(1);
}

/* Sample N holds the colour of cell N, except that sample 3 is black. */
CASE(multisample_texture)
{
  bool array = argument_is("array");
  GLenum target = array ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
  GLuint sampling = array ? sampling_program("sampler2DMSArray", "texelFetch(image, ivec3(1), 0)")
                          : sampling_program("sampler2DMS", "texelFetch(image, ivec2(1), 0)");
  GLuint texture = texture_new(target);
  framebuffer_new();
  if (array) {
    glTexStorage3DMultisample(target, 4, GL_RGBA8, 8, 8, 2, GL_TRUE);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1);
  } else {
    glTexStorage2DMultisample(target, 4, GL_RGBA8, 8, 8, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, 0);
  }
  require_complete();
  use_flat();
  next_frame();
  glViewport(0, 0, 8, 8);
  glEnable(GL_SAMPLE_MASK);
  for (int sample = 0; sample < 3; sample++) {
    glSampleMaski(0, 1u << sample);
    glUniform4fv(uniform("tint"), 1, color_of(sample));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
  glDisable(GL_SAMPLE_MASK);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glUseProgram(sampling);
  draw_cell(0);
}

/* An EGLImage of a patterned texture, sampled as an external one. */
CASE(external_texture)
{
  GLuint source = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pattern(8, 4, 0, 1, 0));
  EGLImageKHR image =
      eglCreateImageKHR(eglGetCurrentDisplay(), current->handle, EGL_GL_TEXTURE_2D_KHR,
                        (EGLClientBuffer)(uintptr_t)source, NULL);
  require(image != EGL_NO_IMAGE_KHR);
  texture_new(GL_TEXTURE_EXTERNAL_OES);
  glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
  program_new(plain_vertex, at_least(0, 30)
                                ? "#extension GL_OES_EGL_image_external_essl3 : require\n"
                                  "uniform samplerExternalOES image; OUT(vec4)\n"
                                  "void main() { color = texture(image, vec2(0.5)); }\n"
                                : "#extension GL_OES_EGL_image_external : require\n"
                                  "uniform samplerExternalOES image;\n"
                                  "void main() { color = texture(image, vec2(0.5)); }\n");
  use_quad();
  next_frame();
  draw_cell(0);
}

/* Needs the tiling driver. */
CASE(protected_texture)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  texture_new(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_PROTECTED_EXT, GL_TRUE);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\xff\x00\x00\xff");
  next_frame();
  draw_cell(0);
}

/* Draw 0 samples a swizzled sRGB texture above its base level, which GLES cannot attach to a
 * framebuffer. Draw 1 samples a depth of 0.2 through a comparison. */
CASE(texture_parameters)
{
  GLuint plain = program_new(plain_vertex, textured_fragment);
  texture_new(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 2, GL_SRGB8, 2, 2);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, "333333333333");
  glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, "\x00\x00\xff");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_ZERO);
  glActiveTexture(GL_TEXTURE1);
  texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 1, 1, 0, GL_DEPTH_COMPONENT,
               GL_UNSIGNED_SHORT, "33");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  GLuint shadow = sampling_program("sampler2DShadow", "0, texture(image, vec3(0.1)), 0, 1");
  glUniform1i(uniform("image"), 1);
  use_quad();
  next_frame();
  glUseProgram(plain);
  draw_cell(0);
  glUseProgram(shadow);
  draw_cell(1);
}

/* The mipmap is red for the first draw, and is made again, green, for the second. */
CASE(generated_mipmap)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  solid_texture(0);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  next_frame();
  draw_cell(0);
  upload_solid(1);
  glGenerateMipmap(GL_TEXTURE_2D);
  draw_cell(1);
}

/* Draws sample a view of layer 1 of an array, which is written under its own name. */
CASE(texture_view)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  GLuint array = texture_new(GL_TEXTURE_2D_ARRAY), view = make(TEXTURE);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 1, 1, 2);
  glTextureView(view, GL_TEXTURE_2D, array, GL_RGBA8, 0, 1, 1, 1);
  glBindTexture(GL_TEXTURE_2D, view);
  next_frame();
  for (int cell = 0; cell < 2; cell++) {
    uint8_t texel[4];
    color_bytes(cell, texel);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    draw_cell(cell);
  }
}
