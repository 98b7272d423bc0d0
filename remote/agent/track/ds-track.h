/* What the wrappers do in every frame to keep what GL cannot give back; see gen/rules.py.
 *
 * These run beside the program's own calls, valid or not, so they raise no GL error of their own
 * and change no state. */
#pragma once

#include "remote/agent/ds-context.h"

/* ds-track-images.c */
void ds_track_before_image(void);
void ds_track_texture_image(GLenum target, GLint level, GLenum format, GLenum type, int width,
                            int height, int depth);
/* Here and below, a `name` of 0 stands for the object that is bound. */
void ds_track_texture_storage(GLenum target, GLuint name, int levels, GLenum format,
                              const DsLevelSize *size, int samples);
DsObject *ds_track_bound_texture(GLenum target);
/* Of a texture that was only ever used by name, or 0. It raises errors, so it needs the guard. */
GLenum ds_track_find_target(GLuint name);
void ds_track_mipmap(GLenum target);
void ds_track_texture_view(GLuint view, GLenum target, GLuint original);
void ds_track_implicit_resolve(DsObjectKind kind, GLuint name, GLsizei samples);
void ds_track_implicit_renderbuffer(GLsizei samples);
void ds_track_layer(GLenum target, GLenum attachment, GLint layer);
void ds_track_named_layer(GLuint framebuffer, GLenum attachment, GLint layer);
int ds_tracked_layer(GLuint framebuffer, GLenum attachment);
void ds_track_egl_image(GLenum target, const void *image);
/* From EGL: what is known of an image, or NULL once it is destroyed. */
void ds_track_egl_image_source(const void *image, const DsTrackedImage *source);

/* ds-track-buffers.c */
void ds_track_buffer_data(GLenum target, GLsizeiptr size, const void *data);
void ds_track_buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void *data);
/* A `size` below zero maps the whole buffer. */
void ds_track_map(GLenum target, GLintptr offset, GLsizeiptr size, const void *mapping);
void ds_track_unmap(GLenum target);

/* ds-track-memory.c */
uint64_t ds_image_bytes(GLenum format, GLenum type, int width, int height);
void ds_track_texture_size(DsObject *texture);
void ds_track_renderbuffer_size(GLuint name, GLenum format, int width, int height, int samples);
void ds_track_buffer_size(GLenum target, GLuint name, GLsizeiptr size, const void *data);
void ds_track_mapped_range(GLsizeiptr size, GLbitfield access);
void ds_track_mapped_buffer(GLenum target, GLuint name, GLenum access);
int64_t ds_pixel_bytes(GLenum format, GLenum type, int width, int height, int depth);
void ds_track_texture_upload(const void *pixels, int64_t bytes);
/* A `type` of 0 reads compressed blocks. */
void ds_track_texture_readback(GLenum target, GLuint name, GLint level, GLenum format, GLenum type);

/* ds-track-programs.c */
typedef struct {
  GLenum type;
  const char *source;
  const char *log;
} DsShaderPiece;

/* Walks a program's pieces; `at` starts at 0. */
bool ds_next_piece(const DsBuffer *pieces, size_t *at, DsShaderPiece *piece);
void ds_track_compile(GLuint shader);
void ds_track_bind_attribute(GLuint program, GLuint index, const char *name);
void ds_track_link(GLuint program);
void ds_track_shader_program(GLuint program, GLenum type, GLsizei count,
                             const GLchar *const *strings);
void ds_track_program_binary(DsProc_ProgramBinary real, GLuint program, GLenum format,
                             const void *binary, GLsizei length);
void ds_track_force_source(bool force);
void ds_track_delete_program(GLuint name);
bool ds_track_is_variant(GLuint name);
void ds_track_use_program(GLuint program);
void ds_track_program_uniform(GLuint program, GLint location);
void ds_track_pipeline_uniform(GLint location);

static inline void
ds_track_uniform(GLint location)
{
  DsObject *program = ds_thread.context->program;
  if (__builtin_expect(!program, 0))
    ds_track_pipeline_uniform(location);
  else if ((GLuint)location < DS_TRACKED_LOCATIONS)
    program->uniform_set[location] = DS_UNIFORM_SET;
}

/* ds-track-lists.c */
void ds_track_new_list(GLuint list, GLenum mode);
void ds_track_end_list(void);
void ds_track_call_list(GLuint list);
void ds_track_call_lists(GLsizei count, GLenum type, const void *lists);
void ds_track_delete_lists(GLuint first, GLsizei count);
/* Whether any list sets a uniform or changes the program, which no wrapper sees it do. */
bool ds_lists_touch_programs(void);

/* ds-track-context.c */
void ds_track_delete(DsObjectKind kind, GLsizei count, const GLuint *names);
GLenum ds_track_get_error(GLenum from_driver);
void ds_track_conditional_render(bool active);
void ds_track_feedback(bool active);
void ds_track_push_group(const char *name, GLsizei length);
void ds_track_pop_group(void);
