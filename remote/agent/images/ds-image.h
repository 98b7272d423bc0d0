/* The textures, renderbuffers and windows that a capture has met, and the shapes of their levels.
 */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/images/ds-format.h"
#include "remote/agent/util/ds-map.h"

typedef struct {
  int width, height, layers; /* all 0 if the level is not defined */
  uint8_t faces;             /* a bit for each cube face that is */
  DsFormat format;
} DsImageLevel;

typedef struct {
  uint64_t serial;
  DsObjectKind kind; /* 0 for a window */
  GLuint name;
  GLenum target;
  int samples;
  DsImageLevel levels[DS_MAX_LEVELS];
  const char *missing; /* why none of it can be read */
  bool aliased, implicit_resolve;

  const DsSurface *surface; /* of a window */
  bool is_front, double_buffered;

  GLuint buffer; /* of a buffer texture, with its range */
  uint64_t buffer_offset, buffer_size;

  unsigned version, described_in;
  DsMap planes;
  bool all_recorded; /* every plane is up to date */
} DsImage;

/* A rectangle as GL has it, from the bottom left. */
typedef struct {
  int x, y, width, height;
} DsRect;

#define DS_WHOLE_IMAGE ((DsRect){0, 0, 1 << 28, 1 << 28})

DsRect ds_rect_intersect(DsRect a, DsRect b);

/* Each declares its resource at first use, and returns NULL if there is no such thing. A texture's
 * `target` may be 0 if the caller does not know it. The window is the current context's. */
DsImage *ds_image_of_texture(GLenum target, GLuint name);
DsImage *ds_image_of_renderbuffer(GLuint name);
DsImage *ds_image_of_window(bool front);

/* Fills in the shape of an image whose kind, name and target (or surface) are set, and declares
 * nothing. `tracked` is NULL for a window. */
void ds_image_examine(DsImage *image, const DsTrackedImage *tracked);

/* A level that the image lacks has no size. */
const DsImageLevel *ds_image_level(const DsImage *image, int level);

/* Makes the next use of one image, or of any, ask GL for its shape again. */
void ds_image_forget_shape(DsImage *image);
void ds_images_forget_shapes(void);

/* For when anything may have been written. */
void ds_images_mark_stale(void);
void ds_images_clear(void);
