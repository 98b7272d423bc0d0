/* make-seed OUTPUT FRAME PROGRAM [ARGUMENT…]: saves what the agent sends for a capture of that
 * frame, with its blobs expanded so that changing them reaches their readers. */
#include <stdio.h>

#include "model/codec/ds-blob.h"
#include "remote/host/ds-local.h"
#include "remote/wire/ds-wire.h"

#define MAX_RECORD_SIZE 16384 /* the catalogue of counters is larger, and would swamp the rest */

G_DECLARE_FINAL_TYPE(Tap, tap, FUZZ, TAP, GObject)

struct _Tap {
  GObject parent;
  DsBuffer stream;
  guint lines;
};

static guint
begin_run(DsRecorder *self, const char *target, GError **error)
{
  return 1;
}

static gboolean
append(DsRecorder *self, guint run, DsRecordType type, const void *payload, gsize size,
       GError **error)
{
  DsBuffer record = {0};
  DsBlob blob;

  if (type == DS_RECORD_BLOB && ds_blob_parse(payload, size, &blob)) {
    g_autofree void *data = g_malloc(blob.size + 1);
    g_assert_true(ds_blob_decode(&blob, data));
    ds_blob_write(&record, &blob.hash, data, blob.size, false);
  } else if (type != DS_RECORD_PROCESS && (type != DS_RECORD_LOG || FUZZ_TAP(self)->lines++ == 0)) {
    ds_buffer_append(&record, payload, size);
  }
  if (record.length > 0 && record.length <= MAX_RECORD_SIZE) {
    DsWireHeader header = {type, (guint32)record.length};
    ds_buffer_append(&FUZZ_TAP(self)->stream, &header, sizeof header);
    ds_buffer_append(&FUZZ_TAP(self)->stream, record.data, record.length);
  }
  ds_buffer_clear(&record);
  return TRUE;
}

static void
log_line(DsRecorder *self, guint run, const char *level, const char *source, const char *text)
{
}

static gboolean
end_run(DsRecorder *self, guint run, const char *ending, GError **error)
{
  return TRUE;
}

static void
recorder_init(DsRecorderInterface *iface)
{
  iface->begin_run = begin_run;
  iface->append = append;
  iface->log = log_line;
  iface->end_run = end_run;
}

G_DEFINE_TYPE_WITH_CODE(Tap, tap, G_TYPE_OBJECT,
                        G_IMPLEMENT_INTERFACE(DS_TYPE_RECORDER, recorder_init))

static void
tap_class_init(TapClass *class)
{
}

static void
tap_init(Tap *self)
{
}

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  Tap *tap = g_object_new(tap_get_type(), NULL);

  g_assert_cmpint(argc, >, 3);
  DsCaptureRequest request = {.frame = g_ascii_strtoull(argv[2], NULL, 10)};
  DsTarget *target = ds_local_launch(&(DsCommandLine){.argv = (const char *const *)argv + 3},
                                     &(DsTargetPlan){.captures = &request, .n_captures = 1},
                                     DS_RECORDER(tap), &error);
  g_assert_no_error(error);
  while (ds_target_get_state(target) != DS_TARGET_ENDED)
    g_main_context_iteration(NULL, TRUE);
  return !g_file_set_contents(argv[1], (char *)tap->stream.data, (gssize)tap->stream.length, NULL);
}
