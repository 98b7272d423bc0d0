/* A thin layer over OpenGL ES 3 that names its objects and never sets a state twice. */
#pragma once

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>
#include <glib.h>
#include <stdbool.h>

#include "data/demo/demo-math.h"

enum {
  DEMO_MAX_UNIFORMS = 12
};

typedef struct {
  const char *name;
  GLint location;
  float value[16];
} DemoUniform;

typedef struct {
  GLuint name;
  DemoUniform uniforms[DEMO_MAX_UNIFORMS];
} DemoProgram;

typedef struct {
  GLuint framebuffer, texture, depth_stencil;
  int width, height;
} DemoTarget;

typedef enum {
  DEMO_BLEND_OFF,
  DEMO_BLEND_ALPHA,
  DEMO_BLEND_ADD
} DemoBlend;

typedef struct {
  bool depth_test, depth_write, cull, clockwise;
  DemoBlend blend;
} DemoRaster;

/* Call once, with a current context. */
void demo_gl_init(void);
/* RGBA16F where the driver can draw to it, else RGBA8. */
GLenum demo_gl_hdr_format(void);

void demo_gl_label(GLenum kind, GLuint name, const char *label);
void demo_gl_push_group(const char *name);
void demo_gl_pop_group(void);

void demo_gl_set_raster(DemoRaster raster);
void demo_gl_bind_texture(int unit, GLuint texture);
void demo_gl_bind_vertex_array(GLuint vertex_array);
/* Binds the buffer for the block `Frame`, and as GL_UNIFORM_BUFFER. */
void demo_gl_bind_frame_block(GLuint buffer);
GLuint demo_gl_new_buffer(GLenum target, const char *label, size_t size, const void *data,
                          GLenum usage);
/* Leaves the texture bound on the active unit, with no storage. */
GLuint demo_gl_new_texture(const char *label, GLenum min_filter, GLenum wrap);

/* Builds from files in shaders/; `defines` goes before both. Samplers take the units that
 * `sampler_units` in demo-gl.c gives their names. Exits if the driver refuses the source. */
void demo_program_init(DemoProgram *program, const char *label, const char *vertex,
                       const char *fragment, const char *defines);
void demo_program_use(DemoProgram *program);
/* These set a uniform of the program in use. `name` must outlive the program. */
void demo_uniform_float(const char *name, float value);
void demo_uniform_vec2(const char *name, float x, float y);
void demo_uniform_vec3(const char *name, Vec3 value);
void demo_uniform_mat4(const char *name, Mat4 value);

/* Makes a target, replacing what `target` held. A depth format gives a shadow map. */
void demo_target_init(DemoTarget *target, const char *label, int width, int height, GLenum format,
                      bool with_depth_stencil);
void demo_target_bind(const DemoTarget *target);
