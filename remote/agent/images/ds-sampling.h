/* Reads a texture by drawing with it, for what no GL call will copy out: on GLES, formats that
 * cannot be attached, and everywhere the single samples of a multisampled texture. */
#pragma once

#include "remote/agent/images/ds-readback.h"

/* Call it in the helper context. Fills `out` in `format`; returns NULL, or why it cannot. */
const char *ds_sample_texture(const DsImage *image, const DsPlaneKey *key, DsRect rect,
                              const DsPixelFormat *format, uint8_t *out);
