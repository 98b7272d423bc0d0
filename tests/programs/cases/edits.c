/* Programs to edit while they run. Each sets up in a frame of its own, and then draws five, counted
 * from 1, with colours that move on by one in every frame, and reports what it can see
 * of GL. Event 1 is the clear. */
#include "tests/programs/harness/harness.h"

#define FRAMES 5

static void
run_frames(void (*draw)(int frame))
{
  options.no_final_present = true;
  present();
  for (int frame = 1; frame <= FRAMES; frame++) {
    clear();
    draw(frame);
    report_errors();
    if (frame == 3)
      report_state();
    present();
  }
}

static void
report_uniform(GLuint program, const char *name)
{
  float value[16] = {0};
  glGetUniformfv(program, glGetUniformLocation(program, name), value);
  report("uniform %s %g %g %g", name, value[0], value[1], value[2]);
}

static GLuint program;

/* Cells 0 to 2 in colours frame, frame + 1 and frame + 2. */
static void
draw_tinted(int frame)
{
  for (int cell = 0; cell < 3; cell++) {
    float tints[3][4] = {{0}};
    memcpy(tints[2], color_of(frame + cell), sizeof tints[2]);
    glUniform4fv(uniform("tints"), 3, tints[0]);
    draw_cell(cell);
    report_uniform(program, "tints[2]");
  }
}

/* All that the shaders need is set once, before any edit, and the attributes are out of order. */
CASE(edit_uniforms)
{
  program = make(PROGRAM);
  glAttachShader(
      program,
      shader_new(
          GL_VERTEX_SHADER,
          "in vec4 unused; in vec4 shade; in vec4 position; uniform mat2 turn; out vec4 passed;\n"
          "void main() { gl_Position = vec4(turn * position.xy, 0, 1); passed = shade; }\n"));
  glAttachShader(program,
                 shader_new(GL_FRAGMENT_SHADER, "uniform vec4 tints[3]; uniform sampler2D image; "
                                                "uniform bool lit; in vec4 passed; OUT(vec4)\n"
                                                "#line 100\n"
                                                "void main() { color = lit ? tints[2] * passed * "
                                                "texture(image, vec2(0.5)) : vec4(0); }\n"));
  glBindAttribLocation(program, 5, "shade");
  glBindAttribLocation(program, 3, "unused");
  program_link(program);
  glUseProgram(program);
  glVertexAttrib4f(5, 1, 1, 1, 1);
  glVertexAttrib4f(3, 0, 1, 0, 1);
  glUniformMatrix2fv(uniform("turn"), 1, GL_FALSE, (float[]){0, 1, -1, 0});
  glUniform1i(uniform("lit"), 1);
  glUniform1i(uniform("image"), 2);
  glActiveTexture(GL_TEXTURE2);
  solid_texture(6);
  if (argument_is("deleted"))
    glDeleteProgram(program);
  use_quad();
  run_frames(draw_tinted);
}

/* The block's binding changes in every frame. */
static void
draw_from_block(int frame)
{
  float block[2][4] = {{0}};
  GLuint buffer = make(BUFFER);
  memcpy(block[1], color_of(frame), sizeof block[1]);
  glBindBufferBase(GL_UNIFORM_BUFFER, frame % 3, buffer);
  glBufferData(GL_UNIFORM_BUFFER, sizeof block, block, GL_STATIC_DRAW);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Look"), frame % 3);
  draw_cell(0);
  draw_cell(1);
}

CASE(edit_block)
{
  program = program_new(plain_vertex,
                        "layout(std140) uniform Look { vec4 added; vec4 tint; }; OUT(vec4)\n"
                        "void main() { color = tint + added; }\n");
  use_quad();
  run_frames(draw_from_block);
}

static void
draw_with_subroutine(int frame)
{
  GLuint chosen = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, frame % 2 ? "red" : "green"),
         kept;
  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &chosen);
  draw_cell(0);
  draw_cell(1);
  glGetUniformSubroutineuiv(GL_FRAGMENT_SHADER, 0, &kept);
  require(kept == chosen);
}

/* The window gets the second output, and the colour comes from a subroutine. */
CASE(edit_outputs)
{
  program = make(PROGRAM);
  glAttachShader(program, shader_new(GL_VERTEX_SHADER, plain_vertex));
  glAttachShader(program, shader_new(GL_FRAGMENT_SHADER,
                                     "out vec4 aside; out vec4 color; subroutine vec4 Paint(); "
                                     "subroutine uniform Paint paint;\n"
                                     "subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 1); }\n"
                                     "subroutine(Paint) vec4 green() { return vec4(0, 1, 0, 1); }\n"
                                     "void main() { aside = vec4(1); color = paint(); }\n"));
  glBindFragDataLocation(program, 1, "aside");
  glBindFragDataLocation(program, 0, "color");
  program_link(program);
  glUseProgram(program);
  use_quad();
  run_frames(draw_with_subroutine);
}

static void
draw_separately(int frame)
{
  GLint pipeline, stage, active;
  for (int cell = 0; cell < 2; cell++) {
    glProgramUniform4fv(program, glGetUniformLocation(program, "tint"), 1, color_of(frame + cell));
    draw_cell(cell);
  }
  glGetIntegerv(GL_PROGRAM_PIPELINE_BINDING, &pipeline);
  glGetProgramPipelineiv(pipeline, GL_FRAGMENT_SHADER, &stage);
  glGetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &active);
  require((GLuint)stage == program && active == 0);
}

CASE(edit_pipeline)
{
  GLuint pipeline = make(PIPELINE);
  const char *vertex = options.es ? plain_vertex
                                  : "in vec4 position; out gl_PerVertex { vec4 gl_Position; "
                                    "};\nvoid main() { gl_Position = position; }\n";
  program = separable_new(GL_FRAGMENT_SHADER, flat_fragment);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, separable_new(GL_VERTEX_SHADER, vertex));
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, program);
  glBindProgramPipeline(pipeline);
  use_quad();
  run_frames(draw_separately);
}

/* Three points, of which the second is drawn while feedback is paused. */
static void
draw_with_feedback(int frame)
{
  glBeginTransformFeedback(GL_POINTS);
  for (int i = 0; i < 3; i++) {
    GLint paused;
    if (i > 0)
      (i == 1 ? glPauseTransformFeedback : glResumeTransformFeedback)();
    glUniform1f(uniform("number"), frame * 10 + i);
    glDrawArrays(GL_POINTS, 0, 1);
    glGetIntegerv(GL_TRANSFORM_FEEDBACK_PAUSED, &paused);
    require(paused == (i == 1));
  }
  glEndTransformFeedback();
  const float *fed = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 8, GL_MAP_READ_BIT);
  report("fed %g %g", fed[0], fed[1]);
  glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
}

CASE(edit_feedback)
{
  program = make(PROGRAM);
  glAttachShader(program, shader_new(GL_VERTEX_SHADER,
                                     "in vec4 position; uniform float number; out float fed;\n"
                                     "void main() { gl_Position = position; fed = number; }\n"));
  glAttachShader(program, shader_new(GL_FRAGMENT_SHADER, flat_fragment));
  glTransformFeedbackVaryings(program, 1, (const char *[]){"fed"}, GL_INTERLEAVED_ATTRIBS);
  program_link(program);
  glUseProgram(program);
  use_quad();
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                   buffer_new(GL_TRANSFORM_FEEDBACK_BUFFER, 8, NULL));
  run_frames(draw_with_feedback);
}

static void
dispatch(int frame)
{
  glUniform1f(uniform("number"), frame);
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  report("fed %g",
         *(const float *)glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 4, GL_MAP_READ_BIT));
  glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

CASE(edit_compute)
{
  program = program_with(
      shader_new(
          GL_COMPUTE_SHADER,
          "layout(local_size_x = 1) in; uniform float number; buffer Result { float fed; };\n"
          "void main() { fed = number; }\n"),
      0);
  if (!options.es)
    glShaderStorageBlockBinding(program, 0, 2);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, options.es ? 0 : 2,
                   buffer_new(GL_SHADER_STORAGE_BUFFER, 4, NULL));
  run_frames(dispatch);
}

/* Cell 0 is red under green, 1 is blue hiding yellow, and 2 is magenta. */
static void
draw_layers(int frame)
{
  for (int i = 0; i < 5; i++) {
    glDepthFunc(i == 3 ? GL_LESS : GL_LEQUAL);
    glUniform4fv(uniform("tint"), 1, color_of(i));
    draw_cell(i / 2);
  }
}

CASE(edit_state)
{
  use_flat();
  glEnable(GL_DEPTH_TEST);
  if (at_least(40, 32))
    glBlendFunci(1, GL_DST_COLOR, GL_SRC_ALPHA);
  run_frames(draw_layers);
}

/* Cell N is drawn from the Nth quad of a buffer. Frame 3 starts at cell 1, frame 4 goes backwards,
 * and frame 5 lacks cell 2. With "streamed", each frame has its own part of the buffer instead. */
static void
draw_changing(int frame)
{
  bool streamed = argument_is("streamed");
  for (int i = !streamed && frame == 3; i < 4; i++) {
    int cell = !streamed && frame == 4 ? 3 - i : i;
    if (!streamed && frame == 5 && cell == 2)
      continue;
    glUniform4fv(uniform("tint"), 1, color_of(cell));
    select_cell(cell);
    glDrawArrays(GL_TRIANGLE_STRIP, 4 * (cell + (streamed ? frame % 2 * 4 : 0)), 4);
  }
}

CASE(edit_changing)
{
  use_flat();
  glBufferData(GL_ARRAY_BUFFER, 8 * sizeof quad_vertices, NULL, GL_STATIC_DRAW);
  for (int i = 0; i < 8; i++)
    glBufferSubData(GL_ARRAY_BUFFER, i * sizeof quad_vertices, sizeof quad_vertices, quad_vertices);
  run_frames(draw_changing);
}

static GLuint list;

static void
emit_quad(void)
{
  glBegin(GL_TRIANGLE_STRIP);
  for (int i = 0; i < 4; i++)
    glVertex2fv(quad_vertices + 2 * i);
  glEnd();
}

/* Cells 0 and 1 between glBegin and glEnd, and cell 2 from a display list. */
static void
draw_immediately(int frame)
{
  for (int cell = 0; cell < 3; cell++) {
    glUniform4fv(uniform("tint"), 1, color_of(frame + cell));
    select_cell(cell);
    if (cell < 2)
      emit_quad();
    else
      glCallList(list);
  }
}

CASE(edit_legacy)
{
  program_new("void main() { gl_Position = gl_Vertex; }\n", flat_fragment);
  list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  emit_quad();
  glEndList();
  run_frames(draw_immediately);
}
