/* Programs for the experiments to change. */
#include "tests/programs/harness/harness.h"

static const char vertex[] =
    "in vec4 position; out vec2 at;\n"
    "void main() { at = position.xy * 0.5 + 0.5; gl_Position = position; }\n";
static const char sampling[] = "uniform sampler2D image; in vec2 at; OUT(vec4)\n"
                               "void main() { color = texture(image, at); }\n";
static const int8_t corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};

static struct {
  bool fixed;
  GLuint tinted, textured, vertices, streamed, red, ramp, video, offscreen, target;
  int frame;
} scene;

static void
use_texture(GLuint texture)
{
  glBindTexture(GL_TEXTURE_2D, texture);
  if (scene.fixed) {
    glEnable(GL_TEXTURE_2D);
    glColor4f(1, 1, 1, 1);
  } else {
    glUseProgram(scene.textured);
  }
}

static void
use_color(float red, float green, float blue, float alpha)
{
  if (scene.fixed) {
    glDisable(GL_TEXTURE_2D);
    glColor4f(red, green, blue, alpha);
  } else {
    glUseProgram(scene.tinted);
    glUniform4f(uniform("tint"), red, green, blue, alpha);
  }
}

static void
use_vertices(GLuint buffer, GLenum type)
{
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  if (scene.fixed)
    glVertexPointer(2, type, 0, NULL);
  else
    glVertexAttribPointer(0, 2, type, GL_FALSE, 0, NULL);
}

static void
set_up_arrays(void)
{
  static const float coordinates[] = {0, 0, 1, 0, 0, 1, 1, 1};
  int16_t shorts[COUNT(corners)];
  for (int i = 0; i < COUNT(corners); i++)
    shorts[i] = (int16_t)corners[i];
  if (options.core || at_least(0, 31))
    glBindVertexArray(make(VERTEX_ARRAY));
  if (scene.fixed) {
    buffer_new(GL_ARRAY_BUFFER, sizeof coordinates, coordinates);
    glTexCoordPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnableClientState(GL_VERTEX_ARRAY);
  } else {
    glEnableVertexAttribArray(0);
  }
  scene.vertices = buffer_new(GL_ARRAY_BUFFER, sizeof shorts, shorts);
  scene.streamed = buffer_new(GL_ARRAY_BUFFER, sizeof quad_vertices, quad_vertices);
  buffer_new(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

static void
set_up(void)
{
  static const uint8_t ramp[] = {0, 0, 0, 255, 0, 0, 255, 255};
  scene.fixed = !at_least(21, 20);
  if (!scene.fixed) {
    scene.tinted = program_new(vertex, flat_fragment);
    scene.textured = program_new(vertex, sampling);
    report("programs %u %u", scene.tinted, scene.textured);
  }
  set_up_arrays();
  scene.red = solid_texture(0);
  scene.video = solid_texture(0);
  scene.ramp = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, ramp);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glDisable(GL_DITHER);
}

/* What it uploads is wrong at first and right by the time of the draw, in every frame. */
static void
draw_uploads(void)
{
  static const float nothing[COUNT(quad_vertices)];
  uint8_t texels[16][4];
  use_texture(scene.video);
  for (int color = 0; color < 2; color++) {
    for (int i = 0; i < COUNT(texels); i++)
      color_bytes(color ? 5 : 3, texels[i]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    draw_cell(5 + color);
  }
  use_color(1, 1, 1, 1);
  use_vertices(scene.streamed, GL_FLOAT);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof nothing, nothing);
  draw_cell(7);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof quad_vertices, quad_vertices);
  draw_cell(8);
}

/* Cell 9 takes whichever unusual way of drawing the context has. */
static void
draw_unusually(void)
{
  static GLuint commands;
  select_cell(9);
  if (at_least(43, 31) && !commands)
    commands = buffer_new(GL_DRAW_INDIRECT_BUFFER, 5 * sizeof(GLuint), (GLuint[]){6, 1, 0, 0, 0});
  if (commands) {
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL);
  } else if (options.es || options.core) {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  } else {
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < COUNT(indices); i++)
      glVertex2fv(quad_vertices + (size_t)2 * indices[i]);
    glEnd();
  }
}

/* 0 is textured red; 1 green, by indices; 2 half blue over red; 3 a filtered ramp; 4 has two draws
 * hidden behind a yellow one. */
static void
draw_scene(void)
{
  use_vertices(scene.vertices, GL_SHORT);
  use_texture(scene.red);
  draw_cell(0);
  use_color(0, 1, 0, 1);
  select_cell(1);
  glDrawElements(GL_TRIANGLES, COUNT(indices), GL_UNSIGNED_SHORT, NULL);
  use_color(1, 0, 0, 1);
  draw_cell(2);
  glEnable(GL_BLEND);
  use_color(0, 0, 1, 0.5F);
  draw_cell(2);
  glDisable(GL_BLEND);
  use_texture(scene.ramp);
  draw_cell(3);
  glEnable(GL_DEPTH_TEST);
  for (int i = 0; i < 3; i++) {
    use_color(1, i ? 0 : 1, 0, 1);
    draw_cell(4);
  }
  glDisable(GL_DEPTH_TEST);
  draw_uploads();
  draw_unusually();
}

static void
draw_through_texture(void)
{
  if (!scene.offscreen) {
    scene.target = texture_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    scene.offscreen = framebuffer_new();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene.target, 0);
    require_complete();
  }
  glBindFramebuffer(GL_FRAMEBUFFER, scene.offscreen);
  clear();
  draw_scene();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, WIDTH, HEIGHT);
  use_texture(scene.target);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static bool
argument_has(const char *word)
{
  return strstr(options.argument, word) != NULL;
}

/* The report has all the state that the program can see. */
static void
draw_frame(uint8_t *pixels)
{
  clear();
  if (argument_has("interval"))
    eglSwapInterval(eglGetCurrentDisplay(), 2);
  if (argument_has("scissor")) {
    glScissor(20, 40, 8, 4);
    glEnable(GL_SCISSOR_TEST);
  }
  (argument_has("offscreen") ? draw_through_texture : draw_scene)();
  report("frame %d", ++scene.frame);
  report_errors();
  report_state();
  glDisable(GL_SCISSOR_TEST);
  if (argument_has("read-late"))
    present();
  glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  if (!argument_has("read-late"))
    present();
}

/* Draws a frame for each line of standard input, and once the next has begun, answers with its
 * pixels. With "twice" it draws two frames unasked. */
CASE(experiments)
{
  static uint8_t pixels[HEIGHT * WIDTH * 4];
  set_up();
  present();
  if (argument_has("twice")) {
    draw_frame(pixels);
    draw_frame(pixels);
    return;
  }

  puts("ready");
  for (char line[16]; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);) {
    draw_frame(pixels);
    for (size_t i = 0; i < sizeof pixels; i++)
      printf("%02x", pixels[i]);
    puts("");
  }
}

/* Cell 0 is a list that changes state; cell 1 takes its colour from that list. */
CASE(experiment_list)
{
  GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 1);
  glScissor(0, 0, 70, 40);
  glEndList();
  next_frame();
  select_cell(0);
  glCallList(list);
  select_cell(1);
  glRectf(-1, -1, 1, 1);
}

/* Takes, after each frame, the next texture name that GL has not given it. */
CASE(experiment_names)
{
  set_up();
  GLuint name = make(TEXTURE);
  for (int frame = 0; frame < 3; frame++) {
    draw_scene();
    require(frame != 1 || !glIsTexture(name + 1));
    glBindTexture(GL_TEXTURE_2D, ++name);
    GLint width = -1;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    report("width %d", width);
    upload_solid(2);
    next_frame();
  }
  draw_scene();
}

static int
get(GLenum name)
{
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

static void
try_texture(const char *key, int width, int height)
{
  texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  report("%s %#x", key, glGetError());
}

CASE(device)
{
  report("shading %s", glGetString(GL_SHADING_LANGUAGE_VERSION));
  report("largest %d", get(GL_MAX_TEXTURE_SIZE));
  if (at_least(30, 30)) {
    report("numbers %d.%d", get(GL_MAJOR_VERSION), get(GL_MINOR_VERSION));
    for (int i = 0; i < get(GL_NUM_EXTENSIONS); i++)
      report("extension %s", glGetStringi(GL_EXTENSIONS, (GLuint)i));
  }
  for (const char *at = options.core ? "" : (const char *)glGetString(GL_EXTENSIONS); *at;) {
    size_t length = strcspn(at, " ");
    report("listed %.*s", (int)length, at);
    at += length + (at[length] == ' ');
  }

  try_texture("wide", 1024, 1);
  try_texture("first", 512, 384);
  GLuint first = (GLuint)get(GL_TEXTURE_BINDING_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 512, 384, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  report("again %#x", glGetError());
  try_texture("second", 512, 384);
  buffer_new(GL_ARRAY_BUFFER, 1 << 19, NULL);
  report("buffer %#x", glGetError());
  glDeleteTextures(1, &first);
  try_texture("freed", 512, 384);
}
