#include "model/ds-report.h"

void
ds_report_free(DsReport *self)
{
  g_clear_pointer(&self->record, ds_value_unref);
  g_free(self);
}

size_t
ds_topic_begin(DsBuffer *out, const char *topic)
{
  size_t mark = ds_tree_group(out, NULL);
  ds_tree_string(out, "topic", topic);
  return mark;
}

GBytes *
ds_topic_end(DsBuffer *out, size_t mark)
{
  ds_tree_end(out, mark);
  if (out->failed)
    g_error("Out of memory");
  GBytes *bytes = g_bytes_new(out->data, out->length);
  ds_buffer_clear(out);
  return bytes;
}
