/* One frame with something known in every inspector. Needs --api gl4.5. Its draws, in order: fixed
 * function into a texture, two of an indexed shape that samples it, every stage, and ARB assembly.
 * A dispatch and a blit follow. */
#include <math.h>

#include "tests/programs/harness/harness.h"

static const char shape_vertex[] =
    "in vec3 position;\n"
    "in vec4 extra;\n"
    "layout(std140) uniform Camera { mat4 view; vec4 eye; };\n"
    "out vec4 shade;\n"
    "void main() { shade = extra + eye; gl_Position = view * vec4(position, 1.0); }\n";

static const char shape_fragment[] =
    "struct Light { vec3 color; float power; };\n"
    "uniform float u_gain;\n"
    "uniform float u_broken, u_huge, u_forgotten, u_weights[6];\n"
    "uniform Light u_lights[2];\n"
    "uniform sampler2D u_backdrop;\n"
    "in vec4 shade; OUT(vec4)\n"
    "void main() {\n"
    "  int i = int(gl_FragCoord.x);\n"
    "  float unwritten;\n"
    "  color = texture(u_backdrop, shade.xy) * u_gain + u_weights[i % 6];\n"
    "  color.rgb += u_lights[i % 2].color * u_lights[i % 2].power;\n"
    "  color.a = i < 0 ? u_broken + u_huge + u_forgotten + unwritten : 0.5;\n"
    "}\n";

static void
label(GLenum kind, GLuint name, const char *text)
{
  glObjectLabel(kind, name, -1, text);
}

static void
draw_fixed_function(void)
{
  glUseProgram(0);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glTranslatef(0.125f, 0, 0);
  glEnable(GL_LIGHTING);
  glEnable(GL_LIGHT1);
  glLightfv(GL_LIGHT1, GL_DIFFUSE, (const float[]){1, 0.5f, 0.25f, 1});
  glEnable(GL_FOG);
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.375f);
  glBegin(GL_TRIANGLES);
  glVertex2f(-1, -1);
  glVertex2f(1, -1);
  glVertex2f(0, 1);
  glEnd();
  glDisable(GL_LIGHTING);
  glDisable(GL_FOG);
  glDisable(GL_ALPHA_TEST);
}

static void
draw_shapes(GLuint backdrop)
{
  static const struct {
    float position[3];
    uint8_t color[4];
  } vertices[] = {{{-0.75f, -0.5f, 0.5f}, {255, 0, 0, 255}},
                  {{0.625f, -0.5f, 0.5f}, {0, 255, 0, 255}},
                  {{0, 0.875f, 0}, {0, 0, 255, 255}},
                  {{0, -0.5f, -0.5f}, {51, 51, 51, 255}}};
  static const uint16_t indices[] = {2, 0, 1, 2, 1, 3, 2, 3, 0};
  static const float camera[20] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.0625f, 0, 0, 1};

  label(GL_PROGRAM, program_new(shape_vertex, shape_fragment), "Shape program");
  label(GL_BUFFER, buffer_new(GL_ARRAY_BUFFER, sizeof vertices, vertices), "Shape <vertices>");
  label(GL_BUFFER, buffer_new(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices), "Shape indices");
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_new(GL_UNIFORM_BUFFER, sizeof camera, camera));
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof vertices[0], NULL);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof vertices[0], (const void *)12);
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glBindTexture(GL_TEXTURE_2D, backdrop);
  glUniform1i(uniform("u_backdrop"), 0);
  glUniform1f(uniform("u_gain"), 0.4375f);
  glUniform1f(uniform("u_broken"), NAN);
  glUniform1f(uniform("u_huge"), INFINITY);
  glUniform1fv(uniform("u_weights"), 6, (const float[]){0, 0, 0, 0, 0, 0.03125f});
  glUniform3f(uniform("u_lights[1].color"), 1, 0.5f, 0);
  glUniform1f(uniform("u_lights[1].power"), 0.25f);
  glEnable(GL_DEPTH_TEST);
  glDrawElements(GL_TRIANGLES, COUNT(indices), GL_UNSIGNED_SHORT, NULL);

  glUniform1f(uniform("u_gain"), 0.8125f);
  glDepthFunc(GL_GEQUAL);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE);
  glEnable(GL_SCISSOR_TEST);
  glScissor(8, 4, 40, 24);
  glEnable(GL_STENCIL_TEST);
  glDrawElements(GL_TRIANGLES, COUNT(indices), GL_UNSIGNED_SHORT, NULL);
  glDisable(GL_SCISSOR_TEST);
}

static void
draw_every_stage(void)
{
  GLuint program = program_with(
      shader_new(GL_VERTEX_SHADER, plain_vertex),
      shader_new(GL_TESS_EVALUATION_SHADER, "layout(triangles) in;\n"
                                            "void main() { gl_Position = gl_TessCoord.xyzz; }\n"),
      shader_new(GL_GEOMETRY_SHADER,
                 "layout(triangles) in; layout(points, max_vertices = 7) out;\n"
                 "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }\n"),
      shader_new(GL_FRAGMENT_SHADER, flat_fragment), 0);

  glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
  program_link(program);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                   buffer_new(GL_TRANSFORM_FEEDBACK_BUFFER, 64, (const char[64]){0}));
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_PATCHES, 0, 3);
  glEndTransformFeedback();
}

static void
draw_assembly(void)
{
  static const char text[] = "!!ARBfp1.0\nMOV result.color, program.local[0];\nEND\n";

  glUseProgram(0);
  glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, 1);
  glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof text - 1, text);
  glEnable(GL_FRAGMENT_PROGRAM_ARB);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDisable(GL_FRAGMENT_PROGRAM_ARB);
}

static void
dispatch(void)
{
  GLuint totals = buffer_new(GL_SHADER_STORAGE_BUFFER, 12, (const uint32_t[]){0, 0, 0});

  label(GL_BUFFER, totals, "Totals");
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, totals);
  program_with(shader_new(GL_COMPUTE_SHADER,
                          "layout(local_size_x = 1) in;\n"
                          "layout(std430, binding = 0) buffer Totals { uint totals[]; };\n"
                          "void main() { totals[gl_WorkGroupID.x] = 0xCAFEu; }\n"),
               0);
  glDispatchCompute(3, 1, 1);
}

CASE(inspected)
{
  GLuint backdrop = texture_new(GL_TEXTURE_2D);
  GLuint framebuffer = framebuffer_new();

  label(GL_TEXTURE, backdrop, "Backdrop");
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, backdrop, 0);
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  next_frame();

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glClearColor(0.25f, 0.5f, 0.75f, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_fixed_function();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  draw_shapes(backdrop);
  draw_every_stage();
  draw_assembly();
  dispatch();
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, WIDTH, HEIGHT, 0, 0, CELL, CELL, GL_COLOR_BUFFER_BIT,
                         GL_LINEAR);
}
