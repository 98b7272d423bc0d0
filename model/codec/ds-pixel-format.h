/* How the pixels of a stored image are laid out, whatever API and format they came from. */
#pragma once

#include "model/codec/ds-tree.h"

#define DS_IMAGE_MAX_SIDE 32768
#define DS_PIXEL_MAX_SIZE 16

/* Channels are R, RG or RGBA; depth and stencil have one. A normalised channel spans the whole
 * range of `scalar`, while `bits` is its precision on the device (0: the format lacks it). */
typedef struct {
  DsScalar scalar;
  uint8_t channels;
  uint8_t bits[4];
  bool normalized;
  bool srgb;
} DsPixelFormat;

size_t ds_pixel_format_size(const DsPixelFormat *format);

/* The value that the device stored: 0 to 1 (or -1 to 1) if normalised, sRGB left encoded. */
double ds_pixel_format_read(const DsPixelFormat *format, const void *pixel, unsigned channel);

void ds_pixel_format_write(DsBuffer *out, const char *name, const DsPixelFormat *format);

/* Reads what ds_pixel_format_write() wrote. False if that is not a usable format. */
bool ds_pixel_format_parse(const DsNode *group, DsPixelFormat *format);
