/* Reads and stores the bytes that draws take from buffers and from the program's memory. */
#pragma once

#include "remote/agent/gl/ds-function.h"

#define DS_TO_THE_END UINT64_MAX

typedef struct {
  uint64_t serial; /* 0 for the program's memory */
  uint64_t offset;
  size_t size;
  DsHash hash;
  const char *missing;
} DsRange;

/* Replaces `out` with as much of the range as the buffer has. With `buffer` 0, `offset` is an
 * address. Returns NULL, or why it cannot. */
const char *ds_range_read(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *out);

/* The same outside a capture, which learns nothing of the buffer. */
const char *ds_range_peek(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *out);

/* Reads and stores a range. `bytes`, if given, gets a copy. */
DsRange ds_range_store(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *bytes);

/* The same, but a buffer that is not changing is read once and stored whole. */
DsRange ds_range_store_vertices(GLuint buffer, uint64_t offset, uint64_t size);

DsRange ds_range_of_bytes(const DsBuffer *bytes);

/* Writes the fields `buffer`, `data` and `data_offset`. */
void ds_range_write(DsBuffer *out, const DsRange *range);

/* While this is set, nothing is read in a way that makes the GPU flush. */
void ds_ranges_avoid_flushes(bool avoid);

void ds_ranges_note_write(GLuint buffer);
void ds_ranges_note_any_write(void);
void ds_ranges_note_call(const DsCall *call);
void ds_ranges_clear(void);
