/* Render targets of each format family and shape. */
#include "tests/programs/harness/harness.h"

typedef struct {
  const char *name;
  GLenum internal;
  const char *type, *written;
  const char *stored; /* for the report */
} Target;

static const Target targets[] = {
    {"rgba8", GL_RGBA8, "vec4", "0.2, 0.4, 0.6, 0.8", "0.2 0.4 0.6 0.8"},
    {"rgb565", GL_RGB565, "vec4", "1, 1.0 / 3.0, 0, 1", "1 0.3333333 0 nan"},
    {"r8", GL_R8, "vec4", "0.2", "0.2 nan nan nan"},
    {"rg8-snorm", GL_RG8_SNORM, "vec4", "-1, 64.0 / 127.0, 0, 1", "-1 0.5039370 nan nan"},
    {"rgba16f", GL_RGBA16F, "vec4", "-2.5, 1000, 0.125, 3", "-2.5 1000 0.125 3"},
    {"rg32f", GL_RG32F, "vec4", "-1e20, 0.1, 0, 0", "-1e20 0.1 nan nan"},
    {"r11f-g11f-b10f", GL_R11F_G11F_B10F, "vec4", "2.5, 64, 0.25, 1", "2.5 64 0.25 nan"},
    {"rgb10-a2", GL_RGB10_A2, "vec4", "vec3(1, 514, 1023) / 1023.0, 1.0 / 3.0",
     "0.0009775 0.5024438 1 0.3333333"},
    {"srgb8-alpha8", GL_SRGB8_ALPHA8, "vec4", "0.21586, 0, 1, 0.2", "0.5019608 0 1 0.2"},
    {"rgba8i", GL_RGBA8I, "ivec4", "-100, 100, 0, -1", "-100 100 0 -1"},
    {"r32ui", GL_R32UI, "uvec4", "4000000001u", "4000000001 nan nan nan"},
};

static void
attach_new(GLenum attachment, GLenum internal, int samples)
{
  if (argument_is("texture")) {
    GLuint texture = texture_new(GL_TEXTURE_2D);
    if (at_least(42, 30))
      glTexStorage2D(GL_TEXTURE_2D, 1, internal, WIDTH, HEIGHT);
    else
      glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, WIDTH, HEIGHT, 0, GL_DEPTH_COMPONENT,
                   GL_UNSIGNED_INT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return;
  }
  GLuint renderbuffer = make(RENDERBUFFER);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  if (samples)
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal, WIDTH, HEIGHT);
  else
    glRenderbufferStorage(GL_RENDERBUFFER, internal, WIDTH, HEIGHT);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

/* One draw, over cell 1 of a cleared renderbuffer or "texture", for each line "format NAME R G B A"
 * of the report. */
CASE(target_formats)
{
  GLuint framebuffers[COUNT(targets)], programs[COUNT(targets)];
  for (int i = 0; i < COUNT(targets); i++) {
    char source[256];
    snprintf(source, sizeof source, "OUT(%s) void main() { color = %s(%s); }\n", targets[i].type,
             targets[i].type, targets[i].written);
    programs[i] = program_new(plain_vertex, source);
    framebuffers[i] = framebuffer_new();
    attach_new(GL_COLOR_ATTACHMENT0, targets[i].internal, 0);
    require_complete();
    if (targets[i].type[0] == 'v')
      glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    else if (targets[i].type[0] == 'i')
      glClearBufferiv(GL_COLOR, 0, (GLint[4]){0});
    else
      glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
  }
  glDisable(GL_DITHER);
  if (!options.es)
    glEnable(GL_FRAMEBUFFER_SRGB);
  use_quad();
  present();
  for (int i = 0; i < COUNT(targets); i++) {
    report("format %s %s", targets[i].name, targets[i].stored);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
    glUseProgram(programs[i]);
    draw_cell(1);
  }
}

/* Cell 1 of a renderbuffer or "texture" gets a depth of 0.5. */
CASE(depth_only)
{
  framebuffer_new();
  attach_new(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0);
  if (!options.es) {
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
  }
  require_complete();
  glEnable(GL_DEPTH_TEST);
  next_frame();
  paint(1);
}

/* Cells 0 and 1, at a depth of 0.5, then resolved by a blit. */
CASE(multisample_target)
{
  GLuint resolved = framebuffer_new();
  attach_new(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
  framebuffer_new();
  attach_new(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
  attach_new(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
  require_complete();
  glEnable(GL_DEPTH_TEST);
  next_frame();
  paint(0);
  paint(1);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
  glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* Attachments 0 and 2 are written, red and blue; attachment 1 is not a draw buffer. */
CASE(multiple_targets)
{
  program_new(plain_vertex,
              "layout(location = 0) out vec4 first; layout(location = 2) out vec4 third;\n"
              "void main() { first = vec4(1, 0, 0, 1); third = vec4(0, 0, 1, 1); }\n");
  use_quad();
  framebuffer_new();
  for (int i = 0; i < 3; i++)
    attach_new(GL_COLOR_ATTACHMENT0 + i, GL_RGBA8, 0);
  glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_NONE, GL_COLOR_ATTACHMENT2});
  next_frame();
  draw_cell(0);
  GLint read_buffer;
  glGetIntegerv(GL_READ_BUFFER, &read_buffer);
  require(read_buffer == GL_COLOR_ATTACHMENT0);
}

static void
paint_both(int x, int y, int width, int height, int first, int second)
{
  glViewport(x, y, width, height);
  glUniform4fv(uniform("colors[0]"), 1, color_of(first));
  glUniform4fv(uniform("colors[1]"), 1, color_of(second));
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Too large to be read at once. The first draw changes as many pixels as pass, in each image; the
 * second, fewer in the first image; and the third changes stencil where none pass. */
CASE(large_targets)
{
  const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_STENCIL_ATTACHMENT};

  program_new(plain_vertex, "uniform vec4 colors[2]; out vec4 outputs[2];\n"
                            "void main() { outputs[0] = colors[0]; outputs[1] = colors[1]; }\n");
  use_quad();
  framebuffer_new();
  for (int i = 0; i < COUNT(points); i++) {
    GLuint renderbuffer = make(RENDERBUFFER);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, i < 2 ? GL_RGBA8 : GL_DEPTH24_STENCIL8, 1000, 700);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, renderbuffer);
  }
  glDrawBuffers(2, points);
  require_complete();
  next_frame();

  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  paint_both(13, 390, 900, 301, 0, 1);
  glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  paint_both(5, 77, 990, 620, 0, 2);
  glStencilFunc(GL_EQUAL, 1, 0xff);
  glStencilOp(GL_INVERT, GL_KEEP, GL_KEEP);
  paint_both(0, 0, 1000, 700, 3, 4);
}

static GLuint
cube_new(void)
{
  GLuint cube = texture_new(GL_TEXTURE_CUBE_MAP);
  for (int level = 0; level < 4; level++)
    for (int face = 0; face < 6; face++)
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA, 8 >> level, 8 >> level, 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[8 * 8 * 4]){0});
  return cube;
}

/* Draw N fills face N of level 1 with colour N. */
CASE(cube_faces)
{
  GLuint cube = cube_new();
  use_flat();
  framebuffer_new();
  present();
  glViewport(0, 0, 4, 4);
  for (int face = 0; face < 6; face++) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, cube, 1);
    glUniform4fv(uniform("tint"), 1, color_of(face));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

/* Draw N fills layer 5 + N of a cube array with colour N, at a depth of 0.5. */
CASE(cube_array_layers)
{
  GLuint colors = texture_new(GL_TEXTURE_CUBE_MAP_ARRAY);
  glTexStorage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 1, GL_RGBA8, 8, 8, 12);
  GLuint depths = texture_new(GL_TEXTURE_CUBE_MAP_ARRAY);
  glTexStorage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 1, GL_DEPTH24_STENCIL8, 8, 8, 12);
  use_flat();
  GLuint framebuffer = framebuffer_new();
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depths, 0, 9);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  present();
  glViewport(0, 0, 8, 8);
  for (int i = 0; i < 2; i++) {
    if (options.es || i == 0)
      glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colors, 0, 5 + i);
    else
      glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, colors, 0, 5 + i);
    glUniform4fv(uniform("tint"), 1, color_of(i));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

/* One draw gives layer N of six the red (N + 1) / 255 and the depth (N + 1) / 8. The argument is
 * "array", "cube" or "3d", which has no depth. */
CASE(layered_target)
{
  GLuint vertex = shader_new(GL_VERTEX_SHADER, plain_vertex);
  GLuint geometry =
      shader_new(GL_GEOMETRY_SHADER,
                 "layout(triangles, invocations = 6) in;\n"
                 "layout(triangle_strip, max_vertices = 3) out; flat out float number;\n"
                 "void main() {\n"
                 "  for (int i = 0; i < 3; i++) {\n"
                 "    gl_Layer = gl_InvocationID; number = float(gl_InvocationID + 1);\n"
                 "    gl_Position = vec4(gl_in[i].gl_Position.xy, number / 4.0 - 1.0, 1);\n"
                 "    EmitVertex();\n"
                 "  }\n"
                 "}\n");
  program_with(vertex, geometry,
               shader_new(GL_FRAGMENT_SHADER,
                          "flat in float number; OUT(vec4)\n"
                          "void main() { color = vec4(number / 255.0, 0, 0, 1); }\n"),
               0);
  use_quad();
  GLenum target = argument_is("cube") ? GL_TEXTURE_CUBE_MAP
                  : argument_is("3d") ? GL_TEXTURE_3D
                                      : GL_TEXTURE_2D_ARRAY;
  static const GLenum attachments[][2] = {{GL_COLOR_ATTACHMENT0, GL_RGBA8},
                                          {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}};
  framebuffer_new();
  for (int i = 0; i < (target == GL_TEXTURE_3D ? 1 : 2); i++) {
    GLuint texture = texture_new(target);
    if (target == GL_TEXTURE_CUBE_MAP)
      glTexStorage2D(target, 1, attachments[i][1], 8, 8);
    else
      glTexStorage3D(target, 1, attachments[i][1], 8, 8, 6);
    glFramebufferTexture(GL_FRAMEBUFFER, attachments[i][0], texture, 0);
  }
  require_complete();
  glEnable(GL_DEPTH_TEST);
  next_frame();
  glViewport(0, 0, 8, 8);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Writes that an agent which reads too little would miss. Draw 0 passes no sample but sets the
 * stencil of cell 0 to 9. Draw 1 is a point whose size takes it outside a viewport of one pixel.
 * Then a clear, which ignores the viewport, fills cell 4 through the scissor box. */
CASE(hidden_writes)
{
  use_flat();
  next_frame();
  glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_NEVER, 9, 0xff);
  glStencilOp(GL_REPLACE, GL_KEEP, GL_KEEP);
  paint(0);
  glDisable(GL_STENCIL_TEST);
  glViewport(40, 8, 1, 1);
  glPointSize(9);
  glDisableVertexAttribArray(0);
  glVertexAttrib4f(0, 0, 0, 0, 1);
  glDrawArrays(GL_POINTS, 0, 1);
  glEnable(GL_SCISSOR_TEST);
  glScissor(4 * CELL, HEIGHT - CELL, CELL, CELL);
  glClearColor(1, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

/* Cell 0 goes to the back buffer, and cell 1 to the front. */
CASE(front_buffer)
{
  use_flat();
  next_frame();
  paint(0);
  glDrawBuffer(GL_FRONT);
  paint(1);
  glDrawBuffer(GL_BACK);
}

/* An attached renderbuffer is red at 8x8, and then green at 40x4 in another format. */
CASE(redefined_target)
{
  framebuffer_new();
  attach_new(GL_COLOR_ATTACHMENT0, GL_RGBA4, 0);
  use_flat();
  present();
  glViewport(0, 0, WIDTH, HEIGHT);
  for (int i = 0; i < 2; i++) {
    glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_RGB5_A1 : GL_RGBA4, i ? 40 : 8, i ? 4 : 8);
    glUniform4fv(uniform("tint"), 1, color_of(i));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

/* Conditional rendering, a scissor box and colour masks are all left on over a multisampled
 * target, none of which may affect the agent's resolve. Cell 0 is drawn, and cell 1 is not. */
CASE(restricted_resolve)
{
  framebuffer_new();
  attach_new(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
  GLuint never = make(QUERY);
  glBeginQuery(GL_ANY_SAMPLES_PASSED, never);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  clear();
  paint(0);
  present();
  glEnable(GL_SCISSOR_TEST);
  glScissor(CELL, HEIGHT - CELL, CELL, CELL);
  glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_FALSE);
  glBeginConditionalRender(never, GL_QUERY_WAIT);
  paint(1);
  glEndConditionalRender();
}
