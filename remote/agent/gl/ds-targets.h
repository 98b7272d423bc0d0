/* GL's binding points for textures and buffers. */
#pragma once

#include "remote/agent/gl/ds-features.h"

typedef struct {
  GLenum target;
  GLenum binding;
  DsFeature feature;
  bool mipmapped;
  const char *glsl; /* what follows "sampler" */
} DsTextureTarget;

/* In fixed function's order of priority. Ends with a zero target. */
extern const DsTextureTarget ds_texture_targets[];

/* A cube face counts as its cube. NULL for a proxy, or a target that the context lacks. */
const DsTextureTarget *ds_texture_target(GLenum target);

/* Of the active unit; 0 for the default texture. */
GLuint ds_bound_texture(const DsTextureTarget *target);

/* 0 also for a target that the context lacks. */
GLuint ds_bound_buffer(GLenum target);

/* The face from 0 to 5, or -1 if this is no cube face. */
int ds_cube_face(GLenum target);

/* These bind for the agent's use, and return the name to restore. */
GLuint ds_bind_texture(GLenum target, GLuint name);
GLuint ds_bind_framebuffer(bool for_drawing, GLuint name);

/* Before GL 3 one binding may serve for both drawing and reading. */
GLenum ds_framebuffer_target(bool for_drawing);
GLuint ds_bound_framebuffer(bool for_drawing);
GLint ds_attachment_int(bool for_drawing, GLenum attachment, GLenum name);
