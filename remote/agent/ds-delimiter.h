/* Decides which calls end a frame: presents, unless the user has chosen otherwise. */
#pragma once

#include "remote/agent/ds-context.h"

typedef enum {
  DS_DELIMITER_PRESENT,
  DS_DELIMITER_FINISH,
  DS_DELIMITER_FLUSH,
  DS_DELIMITER_CLEAR,
  DS_DELIMITER_MARKER,
  DS_DELIMITER_EXIT,
  DS_N_DELIMITERS
} DsDelimiter;

extern const char *const ds_delimiter_names[DS_N_DELIMITERS];

void ds_delimiter_set(DsDelimiter delimiter);

/* Around each GL call that could end a frame. */
void ds_delimiter_before(const DsCall *call);
void ds_delimiter_after(const DsCall *call);

/* The program's own mark, from drawscope.h. */
void ds_delimiter_mark(void);

/* Around each present. The first returns what the second takes. */
DsSurface *ds_present_begin(DsCall *call, void *display, uintptr_t handle);
void ds_present_end(DsCall *call, DsSurface *surface);
