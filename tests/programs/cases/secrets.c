/* A frame whose shader, textures and vertices can be recognised wherever they end up. */
#include "tests/programs/harness/harness.h"

static const char fragment[] = "uniform sampler2D image;\n"
                               "uniform vec4 tint;\n"
                               "OUT(vec4)\n"
                               "/* SECRET-SHADER */\n"
                               "void main() { color = tint * texture(image, vec2(0.5)).a; }\n";

/* The words are in the red channel of a single row, where the tests look for them. */
static void
upload_words(const char *words)
{
  uint8_t texels[32][4] = {{0}};

  for (int i = 0; i < COUNT(texels); i++) {
    texels[i][0] = i < (int)strlen(words) ? (uint8_t)words[i] : 0;
    texels[i][3] = 255;
  }
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, COUNT(texels), 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

CASE(secrets)
{
  struct {
    float corners[8];
    char words[16];
  } vertices = {.words = "SECRET-VERTICES"};
  float words[4];

  texture_new(GL_TEXTURE_2D);
  upload_words("SECRET-CANVAS");
  GLint canvas = 0;
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &canvas);
  GLuint framebuffer = framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, (GLuint)canvas, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  memcpy(vertices.corners, quad_vertices, sizeof vertices.corners);
  buffer_new(GL_ARRAY_BUFFER, sizeof vertices, &vertices);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(0);
  next_frame();

  puts(fragment);
  glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, GL_DEBUG_SEVERITY_HIGH,
                       -1, fragment);
  texture_new(GL_TEXTURE_2D);
  upload_words("SECRET-TEXELS");
  program_new(plain_vertex, fragment);
  glUniform4fv(uniform("tint"), 1, color_of(0));
  select_cell(0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

  memcpy(words, "SECRET-IMMEDIATE", sizeof words);
  glBegin(GL_POINTS);
  glVertex4fv(words);
  glEnd();

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(31, 0, 1, 1);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
