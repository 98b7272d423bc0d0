#include "model/ds-recorder.h"

G_DEFINE_INTERFACE(DsRecorder, ds_recorder, G_TYPE_OBJECT)

static void
ds_recorder_default_init(DsRecorderInterface *iface)
{
}

guint
ds_recorder_begin_run(DsRecorder *self, const char *target, GError **error)
{
  return DS_RECORDER_GET_IFACE(self)->begin_run(self, target, error);
}

gboolean
ds_recorder_append(DsRecorder *self, guint run, DsRecordType type, const void *payload, gsize size,
                   GError **error)
{
  return DS_RECORDER_GET_IFACE(self)->append(self, run, type, payload, size, error);
}

void
ds_recorder_log(DsRecorder *self, guint run, const char *level, const char *source,
                const char *text)
{
  DS_RECORDER_GET_IFACE(self)->log(self, run, level, source, text);
}

gboolean
ds_recorder_report(DsRecorder *self, guint run, guint capture, GBytes *record, GError **error)
{
  return DS_RECORDER_GET_IFACE(self)->report(self, run, capture, record, error);
}

gboolean
ds_recorder_end_run(DsRecorder *self, guint run, const char *ending, GError **error)
{
  return DS_RECORDER_GET_IFACE(self)->end_run(self, run, ending, error);
}
