/* The host's end of the wire: what an agent sends is recorded, and then read back. */
#include "tests/fuzz/reading.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  g_autoptr(DsDatabase) database = fuzz_record_session(bytes);

  fuzz_read_session(database, g_bytes_hash(bytes));
  g_assert_true(ds_database_close(database, NULL));
  return 0;
}
