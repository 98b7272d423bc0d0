/* A growable run of bytes that remembers a failed allocation instead of aborting. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeroes is an empty buffer. Once `failed` is set, appends do nothing. */
typedef struct {
  uint8_t *data;
  size_t length;
  size_t capacity;
  bool failed;
} DsBuffer;

/* Adds `size` uninitialised bytes and returns them, or NULL on failure. */
void *ds_buffer_grow(DsBuffer *buffer, size_t size);
void ds_buffer_append(DsBuffer *buffer, const void *data, size_t size);

/* Empties the buffer and forgets a failure, but keeps the memory. */
void ds_buffer_reset(DsBuffer *buffer);
void ds_buffer_clear(DsBuffer *buffer);
