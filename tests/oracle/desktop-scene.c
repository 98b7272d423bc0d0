/* A small desktop GL frame with one of each thing that the oracle compares. An argument makes one
 * difference from it: "texel", "uniform" (one that no pixel shows), "depth" or "draw". */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <SDL.h>
#include <stdbool.h>

enum {
  WIDTH = 96,
  HEIGHT = 64
};

static const char vertex_source[] =
    "#version 150 compatibility\n"
    "uniform mat3 u_transform;\n"
    "void main() { gl_Position = vec4(u_transform * vec3(gl_Vertex.xy, 1.0), 1.0); }\n";

static const char fragment_source[] =
    "#version 150 compatibility\n"
    "struct Tint { vec3 color; int steps; };\n"
    "uniform Tint u_tint;\n"
    "uniform float u_weights[3];\n"
    "uniform float u_limit;\n"
    "layout(std140) uniform Shared { vec4 glow; };\n"
    "void main() {\n"
    "  float weight = min(u_weights[int(gl_FragCoord.x) % u_tint.steps], u_limit);\n"
    "  gl_FragData[0] = vec4(u_tint.color * weight, 0.5);\n"
    "  gl_FragData[1] = glow * weight;\n"
    "}\n";

static const char *difference = "";

static bool
differs(const char *name)
{
  return strcmp(difference, name) == 0;
}

static void
attach_shader(GLuint program, GLenum stage, const char *source)
{
  GLuint shader = glCreateShader(stage);

  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

static GLuint
new_program(void)
{
  GLuint program = glCreateProgram(), block;

  attach_shader(program, GL_VERTEX_SHADER, vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program);
  glUseProgram(program);
  glUniform1fv(glGetUniformLocation(program, "u_weights"), 3, (const float[]){0.25f, 0.5f, 1});
  glUniform1i(glGetUniformLocation(program, "u_tint.steps"), 3);
  glUniform1f(glGetUniformLocation(program, "u_limit"), differs("uniform") ? 2.001f : 2);
  glGenBuffers(1, &block);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, block);
  glBufferData(GL_UNIFORM_BUFFER, 16, (const float[]){3, 0.7f, 0.2f, 1}, GL_STATIC_DRAW);
  return program;
}

static GLuint
new_texture(GLenum format, int width, int height, const void *pixels)
{
  GLuint texture;

  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

/* Its draw buffers are in the opposite order to its attachments. */
static GLuint
new_framebuffer(void)
{
  GLuint framebuffer;

  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                       new_texture(GL_RGBA16F, WIDTH, HEIGHT, NULL), 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1,
                       new_texture(GL_RGBA8, WIDTH, HEIGHT, NULL), 0);
  glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT0});
  return framebuffer;
}

static void
draw_immediate(float x, float z)
{
  glBegin(GL_TRIANGLES);
  glTexCoord2f(0, 0);
  glVertex3f(x - 0.6f, -0.8f, z);
  glTexCoord2f(1, 0);
  glVertex3f(x + 0.6f, -0.5f, z);
  glTexCoord2f(0, 1);
  glVertex3f(x, 0.9f, -z);
  glEnd();
}

static void
draw_shaded(GLuint program, GLuint framebuffer, int frame)
{
  static const float corners[] = {-1, -1, 1, -1, 0, 1};

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glClear(GL_COLOR_BUFFER_BIT);
  glUseProgram(program);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, corners);
  for (int i = 0; i < 2; i++) {
    const float transform[] = {0.5f, 0.1f * frame, 0, 0, 0.7f, 0, 0.6f * i - 0.3f, 0, 0};

    glUniformMatrix3fv(glGetUniformLocation(program, "u_transform"), 1, GL_FALSE, transform);
    glUniform3f(glGetUniformLocation(program, "u_tint.color"), 0.9f, 0.3f * i, 0.1f * frame);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glUseProgram(0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void
draw_fixed_function(GLuint list)
{
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glCallList(list);
  glEnable(GL_TEXTURE_2D);
  draw_immediate(0.3f, differs("depth") ? 0.0002f : 0);
  glDisable(GL_TEXTURE_2D);
  if (differs("draw"))
    glCallList(list);
}

int
main(int argc, char **argv)
{
  GLubyte texels[] = {255, 0, 0, 255, 0, 200, 0, 255, 0, 0, 255, 255, 90, 90, 90, 255};
  GLuint program, framebuffer, list;
  SDL_Window *window;

  difference = argc > 1 ? argv[1] : "";
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
  window = SDL_CreateWindow("Oracle", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
  if (!window || !SDL_GL_CreateContext(window)) {
    fprintf(stderr, "No OpenGL window: %s\n", SDL_GetError());
    return 2;
  }

  program = new_program();
  framebuffer = new_framebuffer();
  texels[5] += differs("texel");
  new_texture(GL_RGBA8, 2, 2, texels);
  list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  draw_immediate(-0.9f, 0.5f);
  glEndList();
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);

  for (int frame = 1; frame <= 3; frame++) {
    draw_shaded(program, framebuffer, frame);
    draw_fixed_function(list);
    SDL_GL_SwapWindow(window);
  }
  SDL_Quit();
  return 0;
}
