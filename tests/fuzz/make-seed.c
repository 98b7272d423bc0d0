/* Linked into the command line, this saves what an agent sends in the file $SEED, with its blobs
 * expanded so that changing them reaches their readers. */
#include <stdio.h>

#include "model/codec/ds-blob.h"
#include "model/ds-recorder.h"
#include "remote/wire/ds-wire.h"
#include "tests/fuzz/fuzz.h"

/* Anything larger would swamp the rest. */
#define MAX_RECORD_SIZE 16384

FUZZ_WRAP(ds_recorder_append);

static gboolean
is_wanted(DsRecordType type, gsize size)
{
  static guint lines;

  if (type == DS_RECORD_COUNTERS)
    return g_getenv("SEED_COUNTERS") != NULL;
  /* PROCESS describes the machine, and one line of the log is as good as many. */
  return type != DS_RECORD_PROCESS && (type != DS_RECORD_LOG || lines++ == 0) &&
         size <= MAX_RECORD_SIZE;
}

gboolean
wrap_ds_recorder_append(DsRecorder *self, guint run, DsRecordType type, const void *payload,
                        gsize size, GError **error)
{
  DsBuffer record = {0};
  DsBlob blob;

  if (type == DS_RECORD_BLOB && ds_blob_parse(payload, size, &blob)) {
    g_autofree void *data = g_malloc(blob.size + 1);
    g_assert_true(ds_blob_decode(&blob, data));
    ds_blob_write(&record, &blob.hash, data, blob.size, false);
  } else {
    ds_buffer_append(&record, payload, size);
  }
  if (record.length > 0 && is_wanted(type, record.length)) {
    DsWireHeader header = {type, (guint32)record.length};
    FILE *seed = fopen(g_getenv("SEED"), "ab");

    g_assert_true(seed && fwrite(&header, sizeof header, 1, seed) == 1 &&
                  fwrite(record.data, record.length, 1, seed) == 1 && fclose(seed) == 0);
  }
  ds_buffer_clear(&record);
  return real_ds_recorder_append(self, run, type, payload, size, error);
}
