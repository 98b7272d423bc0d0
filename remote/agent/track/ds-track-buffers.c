/* Copies of buffer contents, on GLES before 3.0, where nothing reads a buffer back. */
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/track/ds-track.h"

#include <string.h>

static DsTrackedBuffer *
copy_of(GLenum target)
{
  if (!GL.es || HAS(GL3))
    return NULL;
  DsObject *object = ds_object_get(DS_OBJECT_BUFFER, ds_bound_buffer(target));
  return object ? &object->buffer : NULL;
}

static bool
fits(const DsTrackedBuffer *buffer, GLintptr offset, GLsizeiptr size)
{
  return offset >= 0 && size > 0 && (size_t)offset <= buffer->contents.length &&
         (size_t)size <= buffer->contents.length - (size_t)offset;
}

void
ds_track_buffer_data(GLenum target, GLsizeiptr size, const void *data)
{
  DsTrackedBuffer *buffer = size >= 0 ? copy_of(target) : NULL;
  if (!buffer)
    return;
  buffer->mapping = NULL;
  ds_buffer_reset(&buffer->contents);
  void *contents = ds_buffer_grow(&buffer->contents, (size_t)size);
  if (contents && !(data && ds_peek(contents, data, (size_t)size)))
    memset(contents, 0, (size_t)size);
}

void
ds_track_buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
  DsTrackedBuffer *buffer = copy_of(target);
  if (buffer && data && fits(buffer, offset, size))
    memcpy(buffer->contents.data + offset, data, (size_t)size);
}

void
ds_track_map(GLenum target, GLintptr offset, GLsizeiptr size, const void *mapping)
{
  DsTrackedBuffer *buffer = mapping ? copy_of(target) : NULL;
  if (buffer && size < 0)
    size = (GLsizeiptr)buffer->contents.length;
  if (!buffer || !fits(buffer, offset, size))
    return;
  buffer->mapping = mapping;
  buffer->mapped_offset = (size_t)offset;
  buffer->mapped_size = (size_t)size;
}

void
ds_track_unmap(GLenum target)
{
  DsTrackedBuffer *buffer = copy_of(target);
  if (!buffer || !buffer->mapping)
    return;
  memcpy(buffer->contents.data + buffer->mapped_offset, buffer->mapping, buffer->mapped_size);
  buffer->mapping = NULL;
}
