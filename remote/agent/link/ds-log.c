#include "remote/agent/link/ds-log.h"

#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-outbox.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void
ds_log(DsLogLevel level, const char *format, ...)
{
  static const char *const levels[] = {"info", "warning", "error"};
  char text[512];
  va_list arguments;

  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  if (!ds_outbox_is_open()) {
    if (level == DS_LOG_ERROR)
      dprintf(STDERR_FILENO, "drawscope: %s\n", text);
    return;
  }

  DsBuffer record = {0};
  size_t group = ds_tree_group(&record, NULL);
  ds_tree_string(&record, "level", levels[level]);
  ds_tree_string(&record, "text", text);
  ds_tree_int(&record, "frame", (int64_t)ds_frames_current());
  ds_tree_end(&record, group);
  ds_outbox_post(DS_RECORD_LOG, &record);
  ds_buffer_clear(&record);
}
