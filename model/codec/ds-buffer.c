#include "model/codec/ds-buffer.h"

#include <stdlib.h>
#include <string.h>

void *
ds_buffer_grow(DsBuffer *buffer, size_t size)
{
  if (buffer->failed || size > SIZE_MAX / 2 - buffer->length) {
    buffer->failed = true;
    return NULL;
  }
  size_t needed = buffer->length + size;
  if (needed > buffer->capacity || !buffer->data) {
    size_t capacity = buffer->capacity + buffer->capacity / 2 + 256;
    if (capacity < needed)
      capacity = needed;
    uint8_t *data = realloc(buffer->data, capacity);
    if (!data) {
      buffer->failed = true;
      return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
  }
  buffer->length = needed;
  return buffer->data + needed - size;
}

void
ds_buffer_append(DsBuffer *buffer, const void *data, size_t size)
{
  void *room = ds_buffer_grow(buffer, size);
  if (room && size)
    memcpy(room, data, size);
}

void
ds_buffer_reset(DsBuffer *buffer)
{
  buffer->length = 0;
  buffer->failed = false;
}

void
ds_buffer_clear(DsBuffer *buffer)
{
  free(buffer->data);
  *buffer = (DsBuffer){0};
}
