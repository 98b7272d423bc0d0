/* What a capture is to record. */
#pragma once

#include <stdint.h>

#define DS_MAX_PRESENTING 16

typedef enum {
  DS_LEVEL_STATE, /* no image but the one presented */
  DS_LEVEL_PASS,  /* textures, and render targets at the end of each pass */
  DS_LEVEL_DRAW,  /* render targets after every event */
  DS_N_LEVELS
} DsLevel;

extern const char *const ds_level_names[DS_N_LEVELS];

/* Zero means "the next" for `frame`, and "no limit" for the last three. */
typedef struct {
  uint64_t frame;
  uint64_t count;
  DsLevel level;
  uint64_t first_event, last_event;
  uint64_t budget;
} DsRequest;
