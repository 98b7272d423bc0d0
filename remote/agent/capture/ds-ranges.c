#include "remote/agent/capture/ds-ranges.h"

#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RANGE_SIZE ((uint64_t)256 << 20)
#define MAX_WHOLE_SIZE ((uint64_t)16 << 20)

/* What this capture knows of a buffer. */
typedef struct {
  uint64_t serial;
  uint64_t size;
  unsigned version;
  bool changing; /* written during the capture, or mapped */
  bool has_whole;
  DsRange whole;
} Known;

static DsMap known_buffers;
static DsBuffer scratch;
static bool avoid_flushes;

void
ds_ranges_clear(void)
{
  ds_map_clear(&known_buffers, free);
  ds_buffer_clear(&scratch);
}

void
ds_ranges_avoid_flushes(bool avoid)
{
  avoid_flushes = avoid;
}

static Known *
know(GLuint buffer)
{
  const DsObject *object = ds_object_get(DS_OBJECT_BUFFER, buffer);
  return object ? ds_map_get_or_add(&known_buffers, object->serial, sizeof(Known)) : NULL;
}

void
ds_ranges_note_write(GLuint buffer)
{
  Known *known = know(buffer);
  if (known)
    known->changing = true;
}

void
ds_ranges_note_any_write(void)
{
  for (size_t i = 0; i < known_buffers.capacity; i++)
    if (known_buffers.slots[i].key)
      ((Known *)known_buffers.slots[i].value)->changing = true;
}

void
ds_ranges_note_call(const DsCall *call)
{
  if (!ds_can_query())
    return;
  GLenum target = call->function->role == DS_ROLE_QUERY_RESULT
                      ? GL_QUERY_BUFFER
                      : (GLenum)ds_call_int(call, "writeTarget", ds_call_int(call, "target", 0));
  ds_ranges_note_write(
      target ? ds_bound_buffer(target)
             : (GLuint)ds_call_int(call, "writeBuffer", ds_call_int(call, "buffer", 0)));
}

static GLint
buffer_int(GLenum target, GLenum name)
{
  GLint value = 0;
  GL.GetBufferParameteriv(target, name, &value);
  return value;
}

static void
declare(Known *known, GLuint buffer, uint64_t size, GLenum usage)
{
  DsBuffer fields = {0};
  if (known->version && known->size == size)
    return;
  known->serial = ds_object_get(DS_OBJECT_BUFFER, buffer)->serial;
  known->size = size;
  ds_tree_int(&fields, "bytes", (int64_t)size);
  ds_write_enum(&fields, "usage", DS_GROUP_Any, usage);
  ds_store_resource(DS_OBJECT_BUFFER, buffer, known->serial, ++known->version, &fields);
  ds_buffer_clear(&fields);
}

static bool
fetch(GLenum target, size_t offset, size_t size, void *out)
{
  if (!GL.es) {
    GL.GetBufferSubData(target, (GLintptr)offset, (GLsizeiptr)size, out);
    return !ds_guard_failed();
  }
  const void *mapping =
      GL.MapBufferRange(target, (GLintptr)offset, (GLsizeiptr)size, GL_MAP_READ_BIT);
  if (mapping) {
    memcpy(out, mapping, size);
    GL.UnmapBuffer(target);
  }
  return mapping != NULL;
}

/* From the buffer bound to GL_COPY_READ_BUFFER. */
static bool
fetch_through_staging(size_t offset, size_t size, void *out)
{
  GLuint staging = 0, previous = ds_bound_buffer(GL_COPY_WRITE_BUFFER);
  GL.GenBuffers(1, &staging);
  GL.BindBuffer(GL_COPY_WRITE_BUFFER, staging);
  GL.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
  GL.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)offset, 0,
                       (GLsizeiptr)size);
  bool fetched = !ds_guard_failed() && fetch(GL_COPY_WRITE_BUFFER, 0, size, out);
  GL.BindBuffer(GL_COPY_WRITE_BUFFER, previous);
  GL.DeleteBuffers(1, &staging);
  return fetched;
}

static const char *
read_bound(GLenum target, GLuint buffer, Known *known, size_t offset, DsBuffer *out)
{
  if (GL.es && !HAS(GL3)) {
    const DsBuffer *copy = &ds_object_get(DS_OBJECT_BUFFER, buffer)->buffer.contents;
    if (copy->failed || offset + out->length > copy->length)
      return N_("GLES 2 cannot read buffers, and the agent did not see this one filled.");
    memcpy(out->data, copy->data + offset, out->length);
    return NULL;
  }

  bool mapped = buffer_int(target, GL_BUFFER_MAPPED);
  bool immutable = HAS(BUFFER_STORAGE) && buffer_int(target, GL_BUFFER_IMMUTABLE_STORAGE);
  known->changing |= mapped;
  if (mapped && !(immutable && buffer_int(target, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
    return N_("The program has the buffer mapped.");

  bool staged = mapped || (GL.es && immutable);
  if (staged && avoid_flushes)
    return N_("Copying the buffer would have interrupted a pass that lives in tile memory.");
  ds_guard_failed();
  bool fetched = staged ? fetch_through_staging(offset, out->length, out->data)
                        : fetch(target, offset, out->length, out->data);
  return fetched ? NULL : N_("The driver refused to read the buffer.");
}

static const char *
make_room(DsBuffer *out, uint64_t size)
{
  if (size > MAX_RANGE_SIZE)
    return N_("The range is larger than 256 MiB.");
  return ds_buffer_grow(out, (size_t)size) ? NULL : DS_NO_MEMORY;
}

static const char *
read_buffer(GLuint buffer, uint64_t offset, uint64_t size, bool records, DsBuffer *out)
{
  Known unrecorded = {0};
  GLenum target = HAS(COPY_BUFFER) ? GL_COPY_READ_BUFFER : GL_ARRAY_BUFFER;

  /* Binding a deleted name would make a new buffer. */
  if (!GL.IsBuffer(buffer))
    return N_("The program has deleted the buffer, though it still uses it.");
  Known *known = records ? know(buffer) : &unrecorded;
  if (!known || !ds_object_get(DS_OBJECT_BUFFER, buffer))
    return DS_NO_MEMORY;

  GLuint previous = ds_bound_buffer(target);
  GL.BindBuffer(target, buffer);
  unrecorded.size = (GLuint)buffer_int(target, GL_BUFFER_SIZE);
  if (records)
    declare(known, buffer, unrecorded.size, (GLenum)buffer_int(target, GL_BUFFER_USAGE));
  const char *missing =
      make_room(out, offset < known->size ? DS_MIN(size, known->size - offset) : 0);
  if (!missing && out->length)
    missing = read_bound(target, buffer, known, (size_t)offset, out);
  GL.BindBuffer(target, previous);
  return missing;
}

static const char *
read_range(GLuint buffer, uint64_t offset, uint64_t size, bool records, DsBuffer *out)
{
  ds_buffer_reset(out);
  const char *missing =
      buffer ? read_buffer(buffer, offset, size, records, out) : make_room(out, size);
  if (!missing && !buffer && !ds_peek(out->data, (const void *)(uintptr_t)offset, out->length))
    missing = N_("The program's pointer leads to memory that cannot be read.");
  if (missing)
    ds_buffer_reset(out);
  return missing;
}

const char *
ds_range_read(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *out)
{
  return read_range(buffer, offset, size, true, out);
}

const char *
ds_range_peek(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *out)
{
  return read_range(buffer, offset, size, false, out);
}

DsRange
ds_range_of_bytes(const DsBuffer *bytes)
{
  if (bytes->failed)
    return (DsRange){.missing = DS_NO_MEMORY};
  return (DsRange){.size = bytes->length, .hash = ds_store_blob(bytes->data, bytes->length)};
}

DsRange
ds_range_store(GLuint buffer, uint64_t offset, uint64_t size, DsBuffer *bytes)
{
  bytes = bytes ? bytes : &scratch;
  const char *missing = ds_range_read(buffer, offset, size, bytes);
  DsRange range = missing ? (DsRange){.missing = missing} : ds_range_of_bytes(bytes);
  const Known *known = know(buffer);
  range.serial = known ? known->serial : 0;
  range.offset = buffer ? offset : 0;
  return range;
}

DsRange
ds_range_store_vertices(GLuint buffer, uint64_t offset, uint64_t size)
{
  Known *known = know(buffer);
  if (known && !known->changing && !known->has_whole) {
    /* One byte tells its size and whether it is mapped. */
    if (!ds_range_read(buffer, 0, 1, &scratch) && !known->changing &&
        known->size <= MAX_WHOLE_SIZE) {
      known->whole = ds_range_store(buffer, 0, DS_TO_THE_END, NULL);
      known->has_whole = true;
    }
  }
  if (known && known->has_whole && !known->changing)
    return known->whole;
  return ds_range_store(buffer, offset, size, NULL);
}

void
ds_range_write(DsBuffer *out, const DsRange *range)
{
  if (range->serial)
    ds_tree_resource(out, "buffer", range->serial);
  if (range->missing)
    ds_tree_missing(out, "data", range->missing);
  else
    ds_tree_blob(out, "data", &range->hash, range->size);
  ds_tree_int(out, "data_offset", (int64_t)range->offset);
}
