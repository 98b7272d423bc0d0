/* Sends the records, blobs and resources of the capture in progress, each only once. */
#pragma once

#include "model/codec/ds-record.h"
#include "model/codec/ds-tree.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/track/ds-objects.h"

#define DS_NO_MEMORY N_("The program ran out of memory.")
#define DS_HOST_STALLED N_("The host stopped reading.")

void ds_store_begin(void);
void ds_store_clear(void);

/* The first failure ends the capture, with this reason. */
void ds_store_fail(const char *reason);
const char *ds_store_failure(void);

/* From any thread: sends nothing more until the next capture begins. */
void ds_store_abandon(void);
bool ds_store_is_abandoned(void);

/* Something that the user should know about the capture as a whole. Repeats are dropped. */
void ds_store_notice(const char *format, ...) DS_PRINTF(1);
void ds_store_write_notices(DsBuffer *out);

void ds_store_record(DsRecordType type, const DsBuffer *payload);
void ds_store_tiles(const DsTileBatch *batch, const uint8_t *plane);
DsHash ds_store_blob(const void *data, size_t size);

/* A group or list that becomes a link to a blob when it ends, so that equal ones are stored once.
 */
typedef struct {
  const char *name;
  size_t start, mark;
} DsShared;

DsShared ds_store_group(DsBuffer *out, const char *name);
DsShared ds_store_list(DsBuffer *out, const char *name);
void ds_store_end(DsBuffer *out, DsShared shared);

/* The event that resources declared from now on first apply to. */
void ds_store_set_event(unsigned event);

/* Sends a RESOURCE record, with the object's label. `fields` may be NULL. Kind 0 is a window. */
void ds_store_resource(DsObjectKind kind, GLuint name, uint64_t serial, unsigned version,
                       const DsBuffer *fields);

/* Writes a resource node for an object that is no image or buffer; nothing for name 0. */
void ds_store_write_object(DsBuffer *out, const char *field, DsObjectKind kind, GLuint name);
