/* The host's end of the wire: what an agent sends is recorded, and then read back. */
#include "tests/fuzz/fuzz.h"

#include "db/ds-database.h"
#include "remote/host/ds-link.h"

static GIOStream *
open_stream(gpointer bytes, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable,
            GError **error)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new();
  g_autoptr(GOutputStream) output = g_memory_output_stream_new_resizable();
  DsWireWelcome welcome;

  /* An input that starts as a welcome does is its own. */
  ds_wire_welcome_init(&welcome, DS_WIRE_ACCEPTED, 1, "fuzz");
  if (g_bytes_get_size(bytes) == 0 ||
      *(const char *)g_bytes_get_data(bytes, NULL) != *welcome.magic)
    g_memory_input_stream_add_data(G_MEMORY_INPUT_STREAM(input),
                                   g_memdup2(&welcome, sizeof welcome), sizeof welcome, g_free);
  g_memory_input_stream_add_bytes(G_MEMORY_INPUT_STREAM(input), bytes);
  return g_simple_io_stream_new(input, output);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  const char *path = fuzz_fresh_path();
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  g_autoptr(DsDatabase) database = ds_database_create(path, NULL);
  DsEndpoint endpoint = {.target = "local", .open = open_stream, .data = bytes};
  DsLink *link = ds_link_new(&endpoint, &(DsTargetPlan){0}, DS_RECORDER(database));

  while (!ds_link_get_status(link).closed)
    g_usleep(200);
  ds_link_free(link);
  g_assert_true(ds_database_close(database, NULL));
  while (g_main_context_iteration(NULL, FALSE))
    continue;
  fuzz_read_session(path, g_bytes_hash(bytes));
  return 0;
}
