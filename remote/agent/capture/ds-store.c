#include "remote/agent/capture/ds-store.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/util/ds-map.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define MAX_NOTICES 16
#define SMALLEST_SHARED 80

static const struct {
  const char *name;
  GLenum identifier, old_identifier;
} kinds[] = {
    [0] = {"window", 0, 0},
    [DS_OBJECT_TEXTURE] = {"texture", GL_TEXTURE, GL_TEXTURE},
    [DS_OBJECT_DEFAULT_TEXTURE] = {"texture", 0, 0},
    [DS_OBJECT_RENDERBUFFER] = {"renderbuffer", GL_RENDERBUFFER, GL_RENDERBUFFER},
    [DS_OBJECT_BUFFER] = {"buffer", GL_BUFFER, GL_BUFFER_OBJECT_EXT},
    [DS_OBJECT_PROGRAM] = {"program", GL_PROGRAM, GL_PROGRAM_OBJECT_EXT},
    [DS_OBJECT_SAMPLER] = {"sampler", GL_SAMPLER, GL_SAMPLER},
    [DS_OBJECT_FRAMEBUFFER] = {"framebuffer", GL_FRAMEBUFFER, GL_FRAMEBUFFER},
    [DS_OBJECT_VERTEX_ARRAY] = {"vertex_array", GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_OBJECT_EXT},
    [DS_OBJECT_PIPELINE] = {"pipeline", GL_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_OBJECT_EXT},
};

static struct Store {
  DsMap blobs, objects;
  const char *failure;
  unsigned event;
  char notices[MAX_NOTICES][256];
  size_t n_notices;
} store;

static atomic_bool abandoned;

void
ds_store_begin(void)
{
  store = (struct Store){.event = 1};
  abandoned = false;
}

void
ds_store_clear(void)
{
  ds_map_clear(&store.blobs, NULL);
  ds_map_clear(&store.objects, NULL);
}

void
ds_store_fail(const char *reason)
{
  if (!store.failure)
    store.failure = reason;
}

const char *
ds_store_failure(void)
{
  return store.failure;
}

void
ds_store_abandon(void)
{
  abandoned = true;
}

bool
ds_store_is_abandoned(void)
{
  return abandoned;
}

void
ds_store_notice(const char *format, ...)
{
  if (store.n_notices == MAX_NOTICES)
    return;
  char *text = store.notices[store.n_notices];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof store.notices[0], format, arguments);
  va_end(arguments);

  for (size_t i = 0; i < store.n_notices; i++)
    if (strcmp(store.notices[i], text) == 0)
      return;
  store.n_notices++;
}

void
ds_store_write_notices(DsBuffer *out)
{
  size_t list = ds_tree_list(out, "notices");
  for (size_t i = 0; i < store.n_notices; i++)
    ds_tree_string(out, NULL, store.notices[i]);
  ds_tree_end(out, list);
}

/* Once one record is lost, later ones could refer to it, so none follows. */
static bool
may_send(void)
{
  return !abandoned && !store.failure;
}

static void
check(bool sent)
{
  if (!sent)
    ds_store_fail(ds_outbox_drain() ? DS_NO_MEMORY : DS_HOST_STALLED);
}

void
ds_store_record(DsRecordType type, const DsBuffer *payload)
{
  if (may_send())
    check(ds_outbox_send(type, payload));
}

void
ds_store_tiles(const DsTileBatch *batch, const uint8_t *plane)
{
  if (may_send())
    check(ds_outbox_send_tiles(batch, plane));
}

DsHash
ds_store_blob(const void *data, size_t size)
{
  DsHash hash = ds_hash(data, size);
  if (may_send() && ds_map_add_hash(&store.blobs, &hash))
    check(ds_outbox_send_blob(&hash, data, size));
  return hash;
}

DsShared
ds_store_group(DsBuffer *out, const char *name)
{
  size_t start = out->length;
  return (DsShared){name, start, ds_tree_group(out, name)};
}

DsShared
ds_store_list(DsBuffer *out, const char *name)
{
  size_t start = out->length;
  return (DsShared){name, start, ds_tree_list(out, name)};
}

void
ds_store_end(DsBuffer *out, DsShared shared)
{
  ds_tree_end(out, shared.mark);
  if (out->failed || out->length - shared.start < SMALLEST_SHARED)
    return;
  DsHash hash = ds_store_blob(out->data + shared.start, out->length - shared.start);
  out->length = shared.start;
  ds_tree_link(out, shared.name, &hash);
}

void
ds_store_set_event(unsigned event)
{
  store.event = event;
}

void
ds_store_resource(DsObjectKind kind, GLuint name, uint64_t serial, unsigned version,
                  const DsBuffer *fields)
{
  DsBuffer record = {0};
  char label[256] = "";
  if (kinds[kind].identifier && HAS(DEBUG))
    GL.GetObjectLabel(kinds[kind].identifier, name, sizeof label, NULL, label);
  else if (kinds[kind].identifier && HAS(DEBUG_LABEL))
    GL.GetObjectLabelEXT(kinds[kind].old_identifier, name, sizeof label, NULL, label);

  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "serial", (int64_t)serial);
  ds_tree_int(&record, "version", version);
  ds_tree_int(&record, "event", store.event);
  ds_tree_string(&record, "kind", kinds[kind].name);
  ds_tree_int(&record, "name", name);
  if (label[0])
    ds_tree_string(&record, "label", label);
  if (fields)
    ds_buffer_append(&record, fields->data, fields->length);
  ds_tree_end(&record, group);
  ds_store_record(DS_RECORD_RESOURCE, &record);
  ds_buffer_clear(&record);
}

void
ds_store_write_object(DsBuffer *out, const char *field, DsObjectKind kind, GLuint name)
{
  DsObject *object = ds_object_get(kind, name);
  if (object && kind == DS_OBJECT_PROGRAM && object->program.stands_for)
    object = ds_object_get(kind, name = object->program.stands_for);
  if (!object)
    return;
  if (!ds_map_get(&store.objects, object->serial)) {
    ds_map_put(&store.objects, object->serial, object);
    ds_store_resource(kind, name, object->serial, 1, NULL);
  }
  ds_tree_resource(out, field, object->serial);
}
