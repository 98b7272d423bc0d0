#include "remote/agent/track/ds-objects.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/util/ds-map.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct DsNamespace {
  atomic_uint references;
  DsMap objects;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static DsObject *free_objects[DS_OBJECT_PIPELINE + 1];
static _Atomic uint64_t total_bytes[DS_OBJECT_PIPELINE + 1];

void
ds_objects_after_fork(void)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

uint64_t
ds_next_serial(void)
{
  static _Atomic uint64_t last;
  return ++last;
}

void
ds_object_set_bytes(DsObject *object, uint64_t bytes)
{
  DsObjectKind kind = object->kind == DS_OBJECT_DEFAULT_TEXTURE ? DS_OBJECT_TEXTURE : object->kind;
  total_bytes[kind] += bytes - object->bytes;
  object->bytes = bytes;
}

uint64_t
ds_objects_bytes(DsObjectKind kind)
{
  return total_bytes[kind];
}

static size_t
size_of(DsObjectKind kind)
{
  return sizeof(DsObject) + (kind == DS_OBJECT_PROGRAM ? DS_TRACKED_LOCATIONS : 0);
}

static void
recycle(void *data)
{
  DsObject *object = data;
  ds_object_set_bytes(object, 0);
  if (object->kind == DS_OBJECT_BUFFER) {
    ds_buffer_clear(&object->buffer.contents);
  } else if (object->kind == DS_OBJECT_PROGRAM || object->kind == DS_OBJECT_SHADER) {
    ds_buffer_clear(&object->program.pieces);
    ds_buffer_clear(&object->program.previous_pieces);
    ds_buffer_clear(&object->program.bindings);
    memset((void *)object->program.variants, 0, sizeof object->program.variants);
  }
  object->next_free = free_objects[object->kind];
  free_objects[object->kind] = object;
}

DsNamespace *
ds_namespace_ref(DsNamespace *names)
{
  if (!names)
    names = calloc(1, sizeof *names);
  if (names)
    names->references++;
  return names;
}

void
ds_namespace_unref(DsNamespace *names)
{
  if (!names || --names->references)
    return;
  pthread_mutex_lock(&lock);
  ds_map_clear(&names->objects, recycle);
  pthread_mutex_unlock(&lock);
  free(names);
}

static DsMap *
map_of(DsObjectKind kind)
{
  const DsContext *context = ds_thread.context;
  if (!context->usable)
    return NULL;
  return kind >= DS_OBJECT_DEFAULT_TEXTURE ? &context->own->objects : &context->shared->objects;
}

static uint64_t
key_of(DsObjectKind kind, GLuint name)
{
  return (uint64_t)kind << 32 | name;
}

static DsObject *
add(DsMap *map, DsObjectKind kind, GLuint name)
{
  DsObject *object = free_objects[kind];
  if (object)
    free_objects[kind] = object->next_free;
  else if (!(object = malloc(size_of(kind))))
    return NULL;

  memset(object, 0, size_of(kind));
  object->kind = kind;
  object->name = name;
  object->serial = ds_next_serial();
  if (ds_map_put(map, key_of(kind, name), object))
    return object;
  recycle(object);
  return NULL;
}

static DsObject *
look_up(DsObjectKind kind, GLuint name, bool create)
{
  DsMap *map = map_of(kind);
  if (!map || !name)
    return NULL;
  pthread_mutex_lock(&lock);
  DsObject *object = ds_map_get(map, key_of(kind, name));
  if (!object && create)
    object = add(map, kind, name);
  pthread_mutex_unlock(&lock);
  return object;
}

DsObject *
ds_object_find(DsObjectKind kind, GLuint name)
{
  return look_up(kind, name, false);
}

DsObject *
ds_object_get(DsObjectKind kind, GLuint name)
{
  return look_up(kind, name, true);
}

DsObject *
ds_texture_get(GLenum target, GLuint name)
{
  DsObject *texture = name ? ds_object_get(DS_OBJECT_TEXTURE, name)
                           : ds_object_get(DS_OBJECT_DEFAULT_TEXTURE, target);
  if (texture && !texture->image.target)
    texture->image.target = target;
  return texture;
}

void
ds_object_forget(DsObjectKind kind, GLuint name)
{
  DsMap *map = map_of(kind);
  if (!map)
    return;
  pthread_mutex_lock(&lock);
  DsObject *object = ds_map_remove(map, key_of(kind, name));
  if (object)
    recycle(object);
  pthread_mutex_unlock(&lock);
}
