/* Topics: the CONTROL commands that a module takes, and the REPORT records that it sends. */
#pragma once

#include "model/codec/ds-tree.h"

/* Both run in the listener's thread, where no GL context is current. */
typedef struct {
  const char *name;
  void (*control)(const DsNode *command);
  void (*host_left)(void);
} DsTopic;

/* Opens a report on the frame in progress, and returns its mark. */
size_t ds_report_begin(DsBuffer *out, const char *topic);

/* Closes and queues it, if a host is listening, and empties the buffer. It is never dropped and
 * never waits, so send one only for something that the user or the host did. */
void ds_report_send(DsBuffer *out, size_t mark);
