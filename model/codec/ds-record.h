/* The kinds of record that pass between an agent and its host; docs/records.md has their fields. */
#pragma once

/* Of one capture. The agent ends it there. */
#define DS_MAX_EVENTS 1000000

/* The numbers are part of the protocol. A reader skips a kind that it does not know. */
typedef enum {
  /* From the agent. Each payload is one group, except a blob's. */
  DS_RECORD_PROCESS = 1,
  DS_RECORD_CONTEXT = 2,
  DS_RECORD_COUNTERS = 3,
  DS_RECORD_FRAME = 4,
  DS_RECORD_LOG = 5,
  DS_RECORD_NOTE = 6,
  DS_RECORD_BUILD_INFO = 7,
  DS_RECORD_GOODBYE = 8,
  DS_RECORD_REPORT = 9,
  DS_RECORD_CAPTURE_BEGIN = 16,
  DS_RECORD_BLOB = 17,
  DS_RECORD_RESOURCE = 18,
  DS_RECORD_PLANE = 19,
  DS_RECORD_TILES = 20,
  DS_RECORD_CALLS = 21,
  DS_RECORD_EVENT = 22,
  DS_RECORD_CAPTURE_END = 23,

  /* From the host. */
  DS_COMMAND_START = 64,
  DS_COMMAND_CAPTURE = 65,
  DS_COMMAND_CANCEL = 66,
  DS_COMMAND_CONFIGURE = 67,
  DS_COMMAND_CONTROL = 68,
} DsRecordType;
