/* The programmable stages and the kinds of draw of GL 4 and GLES 3.2. */
#include "tests/programs/harness/harness.h"

/* One point becomes the whole cell. */
CASE(geometry_shader)
{
  GLuint vertex = shader_new(GL_VERTEX_SHADER, plain_vertex);
  GLuint geometry = shader_new(GL_GEOMETRY_SHADER,
                               "layout(points) in; layout(triangle_strip, max_vertices = 4) out;\n"
                               "uniform float reach; void main() {\n"
                               "  for (int i = 0; i < 4; i++) {\n"
                               "    gl_Position = vec4(vec2(i & 1, i / 2) * reach - 1.0, 0, 1);\n"
                               "    EmitVertex();\n"
                               "  }\n"
                               "}\n");
  program_with(vertex, geometry, shader_new(GL_FRAGMENT_SHADER, flat_fragment), 0);
  glUniform1f(uniform("reach"), 2);
  glUniform4fv(uniform("tint"), 1, color_of(0));
  use_quad();
  next_frame();
  select_cell(0);
  glDrawArrays(GL_POINTS, 0, 1);
}

CASE(tessellation)
{
  GLuint vertex = shader_new(GL_VERTEX_SHADER, plain_vertex);
  GLuint control = shader_new(GL_TESS_CONTROL_SHADER,
                              "layout(vertices = 1) out; uniform float detail; void main() {\n"
                              "  for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = detail;\n"
                              "  gl_TessLevelInner[0] = gl_TessLevelInner[1] = detail;\n"
                              "}\n");
  GLuint evaluation =
      shader_new(GL_TESS_EVALUATION_SHADER,
                 "layout(quads) in;\n"
                 "void main() { gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0, 1); }\n");
  program_with(vertex, control, evaluation, shader_new(GL_FRAGMENT_SHADER, flat_fragment), 0);
  glUniform1f(uniform("detail"), 2);
  glUniform4fv(uniform("tint"), 1, color_of(0));
  glPatchParameteri(GL_PATCH_VERTICES, 4);
  use_quad();
  next_frame();
  select_cell(0);
  glDrawArrays(GL_PATCHES, 0, 4);
}

static void
bind_image(int size)
{
  static const uint8_t zeros[CELL * CELL * 4];
  GLuint texture = texture_new(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, size, size);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
}

/* Each dispatch doubles four numbers, counts to four and colours an image, which a draw samples.
 * The second is indirect. */
CASE(compute)
{
  GLuint textured = program_new(plain_vertex, textured_fragment);
  GLuint compute = program_with(
      shader_new(GL_COMPUTE_SHADER,
                 "layout(local_size_x = 2) in; uniform vec4 tint;\n"
                 "layout(std430, binding = 1) buffer Numbers { uint numbers[]; };\n"
                 "layout(binding = 0) uniform atomic_uint visits;\n"
                 "layout(rgba8, binding = 0) writeonly uniform highp image2D canvas;\n"
                 "void main() {\n"
                 "  int i = int(gl_GlobalInvocationID.x);\n"
                 "  numbers[i] *= 2u; atomicCounterIncrement(visits);\n"
                 "  for (int y = 0; y < 4; y++) imageStore(canvas, ivec2(i, y), tint);\n"
                 "}\n"),
      0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1,
                   buffer_new(GL_SHADER_STORAGE_BUFFER, 16, (GLuint[]){1, 2, 3, 4}));
  glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0,
                   buffer_new(GL_ATOMIC_COUNTER_BUFFER, 4, (GLuint[]){0}));
  buffer_new(GL_DISPATCH_INDIRECT_BUFFER, 16, (GLuint[]){9, 2, 1, 1});
  bind_image(4);
  use_quad();
  next_frame();
  for (int cell = 0; cell < 2; cell++) {
    glUseProgram(compute);
    glUniform4fv(uniform("tint"), 1, color_of(cell));
    if (cell == 0)
      glDispatchCompute(2, 1, 1);
    else
      glDispatchComputeIndirect(4);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(textured);
    draw_cell(cell);
  }
}

/* Every fragment is discarded, after it has written to an image and a storage buffer. */
CASE(fragment_side_effects)
{
  program_new(plain_vertex, "layout(rgba8, binding = 0) writeonly uniform highp image2D canvas;\n"
                            "layout(std430, binding = 0) buffer Total { uint total; }; OUT(vec4)\n"
                            "void main() {\n"
                            "  imageStore(canvas, ivec2(gl_FragCoord.xy), vec4(0, 0, 1, 1));\n"
                            "  atomicAdd(total, 1u); discard;\n"
                            "}\n");
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                   buffer_new(GL_SHADER_STORAGE_BUFFER, 4, (GLuint[]){0}));
  bind_image(CELL);
  use_quad();
  next_frame();
  glViewport(0, 0, 4, 4);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  report("total %u", *(GLuint *)glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 4, GL_MAP_READ_BIT));
  glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

static void
prepare_cell(int cell)
{
  select_cell(cell);
  glUniform4fv(uniform("tint"), 1, color_of(cell));
}

/* The quad is vertices 2 to 5 of its buffer. */
CASE(draw_kinds)
{
  float vertices[12] = {9, 9, 9, 9};
  memcpy(vertices + 4, quad_vertices, sizeof quad_vertices);
  static const GLuint commands[] = {
      4, 2, 2, 0,                   /* 0: arrays */
      6, 1, 2, 2, 0,                /* 16: elements */
      3, 1, 2, 0, 3, 1, 3, 0,       /* 36: two of arrays */
      3, 1, 2, 2, 0, 3, 1, 5, 2, 0, /* 68: two of elements */
  };
  use_flat();
  glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
  buffer_new(GL_ELEMENT_ARRAY_BUFFER, 16, (GLushort[]){7, 7, 0, 1, 2, 2, 1, 3});
  buffer_new(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
  next_frame();
  prepare_cell(0);
  glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
  prepare_cell(1);
  glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, (void *)16);
  prepare_cell(2);
  glDrawRangeElementsBaseVertex(GL_TRIANGLES, 0, 3, 6, GL_UNSIGNED_SHORT, (void *)4, 2);
  prepare_cell(3);
  glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, (void *)4, 3, 2);
  prepare_cell(4);
  glMultiDrawArrays(GL_TRIANGLES, (GLint[]){2, 3}, (GLsizei[]){3, 3}, 2);
  if (options.es)
    return;
  prepare_cell(5);
  glMultiDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei[]){3, 3}, GL_UNSIGNED_SHORT,
                                (const void *[]){(void *)4, (void *)10}, 2, (GLint[]){2, 2});
  prepare_cell(6);
  glMultiDrawArraysIndirect(GL_TRIANGLES, (void *)36, 2, 0);
  prepare_cell(7);
  glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, (void *)68, 2, 0);
  prepare_cell(8);
  glDrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 2, 4, 2, 5);
}

/* Nothing is bound in order to be edited. */
CASE(direct_state_access)
{
  GLuint texture, buffer, array, framebuffer;
  program_new(plain_vertex, textured_fragment);
  glUniform1i(uniform("image"), 2);
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(remember(TEXTURE, texture), 1, GL_RGBA8, 1, 1);
  glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, color_of(0));
  glBindTextureUnit(2, texture);
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(remember(FRAMEBUFFER, framebuffer), GL_COLOR_ATTACHMENT0, texture, 0);
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(remember(BUFFER, buffer), 64, NULL, GL_DYNAMIC_STORAGE_BIT);
  glNamedBufferSubData(buffer, 24, sizeof quad_vertices, quad_vertices);
  glCreateVertexArrays(1, &array);
  glVertexArrayVertexBuffer(remember(VERTEX_ARRAY, array), 3, buffer, 16, 8);
  glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 8);
  glVertexArrayAttribBinding(array, 0, 3);
  glEnableVertexArrayAttrib(array, 0);
  glBindVertexArray(array);
  next_frame();
  draw_cell(0);
  glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, color_of(1));
  glNamedBufferSubData(buffer, 24, 32, (float[]){-2, -2, 2, -2, -2, 2, 2, 2});
  draw_cell(1);
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, color_of(2));
  draw_cell(2);
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, color_of(3));
  draw_cell(3);
  GLuint source = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, color_of(4));
  glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, texture, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1,
                     1);
  draw_cell(4);
}

/* The texture lacks the mipmaps that its own filter needs; the sampler's filter needs none. */
CASE(sampler_object)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
  solid_texture(0);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  GLuint sampler = make(SAMPLER);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
  next_frame();
  glBindSampler(0, sampler);
  draw_cell(0);
  glBindSampler(0, 0);
  draw_cell(1);
  glBindSampler(0, sampler);
}

CASE(debug_groups)
{
  use_flat();
  glObjectLabel(GL_PROGRAM, current->flat, -1, "Flat");
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "Outer");
  next_frame();
  paint(0);
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 5, "Inner, but not this");
  paint(1);
  glPopDebugGroup();
  glPopDebugGroup();
  paint(2);
}
