#include "remote/agent/link/ds-topic.h"

#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-outbox.h"

size_t
ds_report_begin(DsBuffer *out, const char *topic)
{
  size_t mark = ds_tree_group(out, NULL);
  ds_tree_string(out, "topic", topic);
  ds_tree_int(out, "frame", (int64_t)ds_frames_current());
  ds_tree_double(out, "time", ds_frames_elapsed());
  return mark;
}

void
ds_report_send(DsBuffer *out, size_t mark)
{
  ds_tree_end(out, mark);
  if (!out->failed && ds_outbox_is_open())
    ds_outbox_force(DS_RECORD_REPORT, out);
  ds_buffer_clear(out);
}
