/* The bounded queue of records for the host, and the thread that compresses and sends them. */
#pragma once

#include "remote/agent/link/ds-encoder.h"

#include "remote/agent/util/ds-util.h"

/* Starts sending to a connected socket, which stays the caller's to close after ds_outbox_close().
 */
bool ds_outbox_open(int fd);
void ds_outbox_close(void);
bool ds_outbox_is_open(void);

/* For everything but a capture: never waits. False if it was dropped, as the host is far behind. */
bool ds_outbox_post(DsRecordType type, const DsBuffer *payload);

/* For a capture: these wait for room. They return false if the host has gone or has stalled, or
 * there is no memory. */
bool ds_outbox_send(DsRecordType type, const DsBuffer *payload);
bool ds_outbox_send_blob(const DsHash *hash, const void *data, size_t size);

/* `plane` is all of the plane's pixels, in GL's row order. */
bool ds_outbox_send_tiles(const DsTileBatch *batch, const uint8_t *plane);

/* Queues a small record however full the queue is. */
void ds_outbox_force(DsRecordType type, const DsBuffer *payload);

/* Waits until everything has been sent. False if the host has gone or has stalled. */
bool ds_outbox_drain(void);

/* Also waits until the peer has it all. Once the process has ended, any word from the host would
 * make the kernel discard the rest. */
void ds_outbox_deliver(void);

/* A tunnel takes data in large gulps, so on a slow link only the host knows that it is `arriving`.
 */
void ds_outbox_answer_heartbeat(bool arriving);

/* The bytes sent since the last CAPTURE_BEGIN was. */
uint64_t ds_outbox_capture_bytes(void);

/* Whether the sender has had to drop part of that capture. */
bool ds_outbox_capture_damaged(void);

void ds_outbox_after_fork(void);
