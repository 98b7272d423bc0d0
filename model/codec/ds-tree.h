/* The encoding of a tree of named, typed values: state, calls and every structured record. */
#pragma once

#include "model/codec/ds-blob.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The encodings assume a little-endian machine"
#endif

#define DS_TREE_MAX_DEPTH 32

/* The numbers are stored in session files. */
typedef enum {
  DS_NODE_GROUP = 1,     /* named children */
  DS_NODE_LIST = 2,      /* children in order, whose names are empty */
  DS_NODE_BOOL = 3,      /* `integer` */
  DS_NODE_INT = 4,       /* `integer` */
  DS_NODE_FLOAT = 5,     /* `real`, of single precision */
  DS_NODE_DOUBLE = 6,    /* `real` */
  DS_NODE_STRING = 7,    /* `data`: text that need not be valid UTF-8 */
  DS_NODE_ENUM = 8,      /* `integer`, and its name (or the names of its bits) in `data` */
  DS_NODE_POINTER = 9,   /* `integer`: an address, or an offset passed as one */
  DS_NODE_ARRAY = 10,    /* `integer` unaligned numbers of type `scalar` in `data` */
  DS_NODE_BLOB = 11,     /* `hash` of `integer` bytes of bulk data */
  DS_NODE_LINK = 12,     /* `hash` of a blob that holds one node, which takes this node's name */
  DS_NODE_RESOURCE = 13, /* `integer`: the serial of a resource */
  DS_NODE_MISSING = 14,  /* `data`: why the value could not be read */
} DsNodeType;

/* The numbers are stored in session files. */
typedef enum {
  DS_SCALAR_U8 = 0,
  DS_SCALAR_I8 = 1,
  DS_SCALAR_U16 = 2,
  DS_SCALAR_I16 = 3,
  DS_SCALAR_U32 = 4,
  DS_SCALAR_I32 = 5,
  DS_SCALAR_U64 = 6,
  DS_SCALAR_I64 = 7,
  DS_SCALAR_F16 = 8,
  DS_SCALAR_F32 = 9,
  DS_SCALAR_F64 = 10,
  DS_N_SCALARS
} DsScalar;

size_t ds_scalar_size(DsScalar scalar);

/* Reads element `index` of an unaligned array. */
double ds_scalar_read(DsScalar scalar, const void *data, size_t index);

/* Writing. A name may be NULL inside a list. Check `out->failed` once, at the end. */

/* Opens a group or a list, and returns the mark that ds_tree_end() takes. */
size_t ds_tree_group(DsBuffer *out, const char *name);
size_t ds_tree_list(DsBuffer *out, const char *name);
void ds_tree_end(DsBuffer *out, size_t mark);

void ds_tree_bool(DsBuffer *out, const char *name, bool value);
void ds_tree_int(DsBuffer *out, const char *name, int64_t value);
void ds_tree_float(DsBuffer *out, const char *name, float value);
void ds_tree_double(DsBuffer *out, const char *name, double value);
void ds_tree_string(DsBuffer *out, const char *name, const char *text);
void ds_tree_text(DsBuffer *out, const char *name, const char *text, size_t length);
void ds_tree_enum(DsBuffer *out, const char *name, int64_t value, const char *label);
void ds_tree_pointer(DsBuffer *out, const char *name, uint64_t address);
void ds_tree_array(DsBuffer *out, const char *name, DsScalar scalar, const void *data,
                   size_t count);
void ds_tree_blob(DsBuffer *out, const char *name, const DsHash *hash, size_t size);
void ds_tree_link(DsBuffer *out, const char *name, const DsHash *hash);
void ds_tree_resource(DsBuffer *out, const char *name, uint64_t serial);
void ds_tree_missing(DsBuffer *out, const char *name, const char *reason);

/* Reading. Nothing is copied or allocated, and any bytes at all are safe to read. */

typedef struct {
  const uint8_t *at;
  const uint8_t *end;
  bool failed; /* the bytes were malformed */
} DsTreeReader;

/* Neither `name` nor `data` ends in a NUL. For a group or a list, `data` holds the children. */
typedef struct {
  DsNodeType type;
  const char *name;
  size_t name_length;
  int64_t integer;
  double real;
  DsScalar scalar;
  DsHash hash;
  const uint8_t *data;
  size_t size;
} DsNode;

DsTreeReader ds_tree_reader(const void *data, size_t size);

/* Reads the next sibling. False at the end, or on malformed bytes, which sets `failed`. */
bool ds_tree_next(DsTreeReader *reader, DsNode *node);

bool ds_node_find(const DsNode *group, const char *name, DsNode *child);
int64_t ds_node_get_int(const DsNode *group, const char *name, int64_t fallback);

/* Whether the child `name` is a string equal to `text`. */
bool ds_node_has_string(const DsNode *group, const char *name, const char *text);
