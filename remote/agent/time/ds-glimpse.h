/* Reads one whole image outside a capture, leaving no trace in the program's context. */
#pragma once

#include "remote/agent/images/ds-readback.h"

typedef struct {
  DsBuffer pixels; /* in GL's row order */
  DsPixelFormat format;
  int width, height;
  bool is_depth;
} DsGlimpse;

/* Of the window, or else of what is being drawn to: its first colour buffer, or failing that its
 * depth. The capture lock must be held. */
bool ds_glimpse_take(DsGlimpse *glimpse, bool of_window);
