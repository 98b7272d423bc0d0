/* Gets the pixels of one plane out of the driver, by whichever route this GL allows. */
#pragma once

#include "remote/agent/images/ds-image.h"

typedef struct {
  DsAspect aspect;
  int level, layer;
  int sample; /* -1 if there is only one, or for all of them resolved */
} DsPlaneKey;

typedef struct {
  const char *missing; /* why it could not be read, or NULL */
  const char *note;
  bool direct; /* it took just a glReadPixels */

} DsReadback;

/* Replaces `out` with the rectangle's pixels, in the plane's format and GL's row order. `often`
 * says that parts of this plane will be read again and again. */
DsReadback ds_readback(const DsImage *image, const DsPlaneKey *key, DsRect rect, bool often,
                       DsBuffer *out);

/* Desktop GL gives all layers at once, so they are kept until this is called. */
void ds_readback_forget(void);
void ds_readback_clear(void);
