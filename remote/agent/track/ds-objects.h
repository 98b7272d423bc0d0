/* The program's GL objects: their serials, and what GL cannot give back about them later. */
#pragma once

#include "model/codec/ds-buffer.h"
#include "model/codec/ds-counter-table.h"
#include "remote/agent/ds-gl-api.h"
#include "remote/agent/util/ds-util.h"

#define DS_MAX_LEVELS 16
#define DS_MAX_ATTACHMENTS (32 + 2)
#define DS_ALL_FACES 0x3f
#define DS_TRACKED_LOCATIONS 1024
#define DS_N_VARIANT_KINDS 7

/* Setting a uniform sets every bit of its byte. The lowest stays, and each kind of variant clears
 * one of the others as it catches up. */
#define DS_UNIFORM_SET 0xff
#define DS_UNIFORM_CHANGED 0xfe

typedef enum {
  DS_OBJECT_TEXTURE = 1,
  DS_OBJECT_RENDERBUFFER,
  DS_OBJECT_BUFFER,
  DS_OBJECT_PROGRAM,
  DS_OBJECT_SHADER,
  DS_OBJECT_SAMPLER,
  DS_OBJECT_LIST,
  DS_OBJECT_DEFAULT_TEXTURE, /* named by its target; this and the rest belong to one context */
  DS_OBJECT_FRAMEBUFFER,
  DS_OBJECT_VERTEX_ARRAY,
  DS_OBJECT_PIPELINE,
} DsObjectKind;

typedef struct {
  uint64_t draws;
  uint64_t primitives;
  uint64_t uncounted; /* draws whose primitives only the GPU knows */
  uint64_t uploads;
  uint64_t other_events;
  uint64_t counts[DS_COUNTER_BATCHES_32768 + 1]; /* by DsCounterIndex */
} DsTally;

typedef struct {
  int width, height, depth;
  uint8_t faces; /* a bit for each cube face that is defined */
} DsLevelSize;

typedef struct {
  GLenum target;
  GLenum format, type;
  DsLevelSize levels[DS_MAX_LEVELS];
  int samples;
  bool aliased;          /* a view or an EGLImage: it can change with no call that names it */
  bool implicit_resolve; /* its samples live only in the GPU's tile memory */
  bool is_protected;
} DsTrackedImage;

typedef struct {
  DsBuffer contents; /* kept only where GL cannot read buffers back */
  const uint8_t *mapping;
  size_t mapped_offset, mapped_size;
} DsTrackedBuffer;

/* Each piece is a shader's type, source and log, as a GLenum and two strings with their NULs. */
typedef struct {
  DsBuffer pieces;
  DsBuffer previous_pieces; /* still in use if the last link failed */
  unsigned link;            /* counts links */
  bool from_binary;
  bool is_deleted;   /* it lives only while it is in use */
  DsBuffer bindings; /* from glBindAttribLocation: each a GLuint and a name with its NUL */
  GLuint stands_for; /* of a variant: the program's own */
  struct DsVariant *variants[DS_N_VARIANT_KINDS];
} DsTrackedProgram;

/* The counts of the calls that a display list can hold, apart from its draws. */
#define DS_FIRST_LISTED DS_COUNTER_DISPATCHES
#define DS_N_LISTED (DS_COUNTER_TEXTURE_BYTES_UPLOADED - DS_FIRST_LISTED + 1)

typedef struct {
  uint64_t primitives, uncounted, uploads, other_events;
  uint64_t counts[DS_N_LISTED];
  uint64_t vertices;
  bool opens_begin; /* it leaves a glBegin for its caller to end */
  GLenum begin_mode;
} DsTrackedList;

/* The memory of an object is never freed, only reused for another of its kind, so a stale pointer
 * is harmless to write `uniform_set` through. */
typedef struct DsObject {
  DsObjectKind kind;
  GLuint name;
  uint64_t serial;
  uint64_t bytes; /* of its storage */
  struct DsObject *next_free;
  union {
    DsTrackedImage image;
    DsTrackedBuffer buffer;
    DsTrackedProgram program; /* of a shader too */
    DsTrackedList list;
    int attached_layers[DS_MAX_ATTACHMENTS]; /* of a framebuffer: colours, depth, stencil */
  };
  uint8_t uniform_set[]; /* of a program: DS_TRACKED_LOCATIONS of them */
} DsObject;

typedef struct DsNamespace DsNamespace;

/* With NULL, makes a new one. */
DsNamespace *ds_namespace_ref(DsNamespace *names);
void ds_namespace_unref(DsNamespace *names);

uint64_t ds_next_serial(void);

/* These work on the current context, and return NULL for name 0 or without memory. */
DsObject *ds_object_find(DsObjectKind kind, GLuint name);
DsObject *ds_object_get(DsObjectKind kind, GLuint name);
DsObject *ds_texture_get(GLenum target, GLuint name);
void ds_object_forget(DsObjectKind kind, GLuint name);

void ds_object_set_bytes(DsObject *object, uint64_t bytes);

/* The storage of all objects of a kind. */
uint64_t ds_objects_bytes(DsObjectKind kind);

void ds_objects_after_fork(void);
