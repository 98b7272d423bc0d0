/* Reads a session as the command line does, which reaches every analysis of the model. */
#include "tests/fuzz/fuzz.h"

#include <glib/gstdio.h>
#include <stdio.h>

#include "app/cli/ds-cli.h"

#define COMMANDS_EACH_TIME 3
#define EVENTS 8

/* F stands for the session, and N for an event. */
static const struct {
  DsCommand *run;
  const char *arguments;
} commands[] = {
    {ds_cli_advise, "F"},
    {ds_cli_batches, "F"},
    {ds_cli_buffer, "F --event N --range 1 --rows 0-9"},
    {ds_cli_calls, "F --redundant"},
    {ds_cli_check, "F"},
    {ds_cli_constant, "F --event N"},
    {ds_cli_counters, "F"},
    {ds_cli_diagnoses, "F"},
    {ds_cli_diff, "F F"},
    {ds_cli_edits, "F"},
    {ds_cli_events, "F --filter blend"},
    {ds_cli_geometry, "F --event N --rows 0-9"},
    {ds_cli_history, "F --event N --at 9,9"},
    {ds_cli_hitches, "F"},
    {ds_cli_image, "F --event N --statistics"},
    {ds_cli_info, "F"},
    {ds_cli_log, "F"},
    {ds_cli_note, "list F"},
    {ds_cli_passes, "F"},
    {ds_cli_pixel, "F --event N --attachment depth --at 9,9"},
    {ds_cli_pixel, "F --event N --texture 0 --at 0,0"},
    {ds_cli_profile, "F"},
    {ds_cli_resources, "F"},
    {ds_cli_state, "F --event N --changes"},
    {ds_cli_statistics, "F"},
    {ds_cli_why, "F"},
};

static char *folder, *session;

static void
remove_folder(void)
{
  ds_database_delete(session);
  g_rmdir(folder);
}

const char *
fuzz_fresh_path(void)
{
  if (!folder) {
    folder = g_dir_make_tmp("drawscope-fuzz-XXXXXX", NULL);
    session = g_build_filename(folder, "fuzz.drawscope", NULL);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    g_assert_nonnull(freopen("/dev/null", "w", stdout));
    g_assert_cmpint(atexit(remove_folder), ==, 0);
  }
  ds_database_delete(session);
  return session;
}

void
fuzz_read_session(const char *path, unsigned choice)
{
  for (unsigned i = 0; i < COMMANDS_EACH_TIME; i++) {
    gsize index = (choice / EVENTS / 2 + i) % G_N_ELEMENTS(commands);
    DsCli cli = {"fuzz", "", "", g_strsplit(commands[index].arguments, " ", -1), 0, choice % 2};
    g_autoptr(GError) error = NULL;

    for (char **word = cli.arguments; *word; word++) {
      g_autofree char *old = *word;
      *word = g_str_equal(old, "N") ? g_strdup_printf("%u", choice / 2 % EVENTS + 1)
                                    : g_strdup(g_str_equal(old, "F") ? path : old);
    }
    DsExit status = commands[index].run(&cli, &error);
    g_assert_true((status == DS_EXIT_ERROR) == (error != NULL));
    g_strfreev(cli.arguments);
  }
}

/* The linker sends ds_blob_decode() here. A changed blob would never pass its hash, and so never
 * reach the code that a forged one would. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __real_ds_blob_decode(const DsBlob *blob, void *out);
bool __wrap_ds_blob_decode(const DsBlob *blob, void *out);

bool
__wrap_ds_blob_decode(const DsBlob *blob, void *out)
{
  if (blob->encoding != DS_BLOB_RAW || blob->size != blob->data_size || !blob->size)
    return __real_ds_blob_decode(blob, out);
  memcpy(out, blob->data, blob->size);
  return true;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
