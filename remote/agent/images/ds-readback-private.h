/* What the routes of a readback share. */
#pragma once

#include "remote/agent/images/ds-readback.h"

#define DS_MAX_LEVEL_BYTES ((uint64_t)1 << 30)
#define DS_READ_REFUSED N_("The driver refused to read it.")

/* One read in progress. `pixels` has room for the whole rectangle. */
typedef struct {
  const DsImage *image;
  DsPlaneKey key;
  DsRect rect;
  const DsFormat *format;
  const DsPixelFormat *pixel;
  size_t count;
  uint8_t *pixels;
  const char *note;
  bool direct;
} DsRead;

/* ds-readback-pixels.c: from the framebuffer that is bound for reading. */
bool ds_can_read_pixels(const DsRead *read);
bool ds_read_pixels(DsRead *read);
GLenum ds_transfer_format(const DsRead *read, unsigned channels);
GLenum ds_transfer_type(DsScalar scalar);
void ds_read_pixels_clear(void);

/* ds-readback-texture.c: with no framebuffer. Each returns why it could not, or NULL. */
const char *ds_read_texture_image(const DsRead *read);
const char *ds_read_buffer_texture(DsRead *read);
void ds_read_texture_clear(void);
