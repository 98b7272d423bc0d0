/* The agent's messages to the user. */
#pragma once

#include "remote/agent/util/ds-util.h"

typedef enum {
  DS_LOG_INFO,
  DS_LOG_WARNING,
  DS_LOG_ERROR,
} DsLogLevel;

typedef enum {
  DS_LOG_AGENT,
  DS_LOG_GL,
  DS_LOG_DEBUG,
} DsLogSource;

/* Goes to the host. With none attached, an error goes to standard error and the rest are dropped.
 */
void ds_log(DsLogLevel level, const char *format, ...) DS_PRINTF(2);

/* From any thread, as often as it likes: repeats are folded, and past a rate messages are dropped.
 */
void ds_log_text(DsLogSource source, DsLogLevel level, const char *text, size_t length);

/* Sends the counts of repeated and dropped messages, `now` or else if it is time to. */
void ds_log_flush(bool now);

void ds_log_after_fork(void);
