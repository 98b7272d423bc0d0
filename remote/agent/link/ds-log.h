/* The agent's messages to the user. */
#pragma once

#include "remote/agent/util/ds-util.h"

typedef enum {
  DS_LOG_INFO,
  DS_LOG_WARNING,
  DS_LOG_ERROR,
} DsLogLevel;

/* Goes to the host. With none attached, an error goes to standard error and the rest are dropped.
 */
void ds_log(DsLogLevel level, const char *format, ...) DS_PRINTF(2);
