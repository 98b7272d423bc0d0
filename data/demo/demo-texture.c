#include "data/demo/demo-texture.h"

static Vec3
paint_brass(float u, float v)
{
  float tick = demo_smoothstep(0.75f, 0.95f, cosf(u * DEMO_TAU * 24)) *
               demo_smoothstep(0, 0.4f, -cosf(v * 2 * DEMO_TAU));
  Vec3 metal =
      vec3_mix((Vec3){0.85f, 0.62f, 0.3f}, (Vec3){1, 0.86f, 0.52f}, demo_noise(u, v, 8, 4));

  return vec3_mix(metal, (Vec3){0.45f, 0.28f, 0.14f}, 0.8f * tick);
}

static Vec3
paint_crystal(float u, float v)
{
  float glow = (0.2f + 0.8f * v) * (0.4f + 0.6f * u) * (0.8f + 0.2f * demo_noise(u, v, 6, 3));

  return (Vec3){glow, glow, glow};
}

static Vec3
paint_marble(float u, float v)
{
  float vein = fabsf(sinf(DEMO_TAU * (u + v) + 11 * demo_noise(u, v, 4, 5)));

  return vec3_mix((Vec3){0.6f, 0.56f, 0.6f}, (Vec3){0.93f, 0.9f, 0.86f},
                  demo_smoothstep(-0.25f, 0.5f, vein));
}

static Vec3
paint_noise(float u, float v)
{
  return (Vec3){demo_noise(u, v, 12, 2), demo_noise(v, u + 0.3f, 14, 2), demo_noise(u, v, 5, 6)};
}

static Vec3
paint_paper(float u, float v)
{
  float rib = 0.9f + 0.1f * demo_smoothstep(-1, -0.5f, cosf(u * DEMO_TAU * 10));

  return vec3_scale(
      vec3_mix((Vec3){1, 0.86f, 0.52f}, (Vec3){0.62f, 0.26f, 0.12f}, demo_smoothstep(0, 0.75f, v)),
      rib);
}

static Vec3
paint_planet(float u, float v)
{
  float band = demo_noise(0.2f, v + 0.09f * demo_noise(u, v, 6, 3), 11, 2);

  return vec3_mix((Vec3){0.5f, 0.5f, 0.6f}, (Vec3){1, 0.98f, 0.94f},
                  demo_smoothstep(0.3f, 0.65f, band));
}

static Vec3
paint_plasma(float u, float v)
{
  return vec3_mix((Vec3){0.85f, 0.42f, 0.12f}, (Vec3){1, 0.82f, 0.48f},
                  demo_smoothstep(0.25f, 0.7f, demo_noise(u, v, 12, 4)));
}

static Vec3
paint_stone(float u, float v)
{
  float strata = demo_noise(0.5f, v + 0.07f * demo_noise(u, v, 6, 3), 14, 3);

  return vec3_mix((Vec3){0.42f, 0.45f, 0.55f}, (Vec3){0.8f, 0.78f, 0.8f},
                  0.5f * strata + 0.5f * demo_noise(u, v, 12, 5));
}

static const struct {
  const char *label;
  Vec3 (*paint)(float u, float v);
  int size;
  GLenum format;
} recipes[DEMO_N_TEXTURES] = {
    [DEMO_TEXTURE_BRASS] = {"Engraved brass", paint_brass, 256, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_CRYSTAL] = {"Crystal", paint_crystal, 64, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_MARBLE] = {"Marble", paint_marble, 256, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_NOISE] = {"Ripples and clouds", paint_noise, 256, GL_RGBA8},
    [DEMO_TEXTURE_PAPER] = {"Lantern paper", paint_paper, 64, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_PLANET] = {"Planet bands", paint_planet, 128, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_PLASMA] = {"Plasma", paint_plasma, 128, GL_SRGB8_ALPHA8},
    [DEMO_TEXTURE_STONE] = {"Basalt", paint_stone, 256, GL_SRGB8_ALPHA8},
};

GLuint
demo_texture_new(DemoTexture texture)
{
  int size = recipes[texture].size;
  g_autofree GLubyte *pixels = g_new(GLubyte, size * size * 4);
  GLuint name = demo_gl_new_texture(recipes[texture].label, GL_LINEAR_MIPMAP_NEAREST, GL_REPEAT);
  GLubyte *pixel = pixels;

  for (int y = 0; y < size; y++) {
    for (int x = 0; x < size; x++) {
      Vec3 color = recipes[texture].paint((x + 0.5f) / size, (y + 0.5f) / size);

      *pixel++ = 255 * color.x;
      *pixel++ = 255 * color.y;
      *pixel++ = 255 * color.z;
      *pixel++ = 255;
    }
  }
  glTexImage2D(GL_TEXTURE_2D, 0, recipes[texture].format, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pixels);
  glGenerateMipmap(GL_TEXTURE_2D);
  return name;
}
