/* From GL's internal formats to the way their pixels are stored. */
#pragma once

#include "model/codec/ds-pixel-format.h"
#include "remote/agent/ds-gl-api.h"

typedef enum {
  DS_ASPECT_COLOR,
  DS_ASPECT_DEPTH,
  DS_ASPECT_STENCIL,
  DS_N_ASPECTS
} DsAspect;

extern const char *const ds_aspect_names[DS_N_ASPECTS];

typedef enum {
  DS_LAYOUT_PLAIN,
  DS_LAYOUT_ALPHA,
  DS_LAYOUT_LUMINANCE,
  DS_LAYOUT_INTENSITY
} DsLayout;

typedef struct {
  GLenum internal;
  DsPixelFormat aspects[DS_N_ASPECTS]; /* an aspect that it lacks has no channels */
  DsLayout layout;
  bool compressed;
} DsFormat;

/* What the driver says of an image, where it can be asked; 0 where not. */
typedef struct {
  GLint red, green, blue, alpha, depth, stencil;
  GLint color_type, depth_type; /* such as GL_FLOAT or GL_UNSIGNED_NORMALIZED */
} DsFormatFacts;

/* `upload_type` gives an unsized GLES format its size, and may be 0. */
DsFormat ds_format_describe(GLenum internal, GLenum upload_type, const DsFormatFacts *facts);

bool ds_format_is_integer(const DsPixelFormat *format);

/* The bits of one uncompressed pixel, in all aspects. */
unsigned ds_format_bits(const DsFormat *format);

/* Converts `count` pixels of `from_channels` channels each to `format`. `from` is F32, U32 or I32,
 * or the format's own scalar. Floats are scaled if the format is normalised. Channels that are
 * lacking become 0, 0, 0, 1. `out` must not overlap `in`. */
void ds_format_convert(const DsPixelFormat *format, void *out, DsScalar from,
                       unsigned from_channels, const void *in, size_t count);
