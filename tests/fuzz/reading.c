/* Sessions are read as the command line reads them, which reaches every analysis of the model. */
#include "tests/fuzz/reading.h"

#include <glib/gstdio.h>
#include <sqlite3.h>
#include <stdio.h>

#include "app/cli/ds-cli.h"
#include "db/ds-format.h"
#include "remote/host/ds-link.h"

#define EVENTS 8

/* F stands for the session, G for a sound one, O for an output and N for an event. */
static const struct {
  DsCommand *run;
  const char *arguments;
} commands[] = {
    {ds_cli_advise, "F"},
    {ds_cli_batches, "F"},
    {ds_cli_buffer, "F --event N --range 1 --rows 0-9"},
    {ds_cli_calls, "F"},
    {ds_cli_calls, "F --redundant"},
    {ds_cli_catalogue, "F --search draw"},
    {ds_cli_check, "F"},
    {ds_cli_constant, "F --event N"},
    {ds_cli_constant, "F --name tint"},
    {ds_cli_counters, "F"},
    {ds_cli_diagnoses, "F"},
    {ds_cli_diff, "G F --all"},
    {ds_cli_edits, "F"},
    {ds_cli_events, "F"},
    {ds_cli_events, "F --filter blend"},
    {ds_cli_export, "F --format trace -o O"},
    {ds_cli_extract, "F --without shaders,textures,geometry -o O"},
    {ds_cli_geometry, "F --event N --rows 0-9"},
    {ds_cli_history, "F --event N --at 9,9"},
    {ds_cli_hitches, "F"},
    {ds_cli_image, "F --event N --statistics"},
    {ds_cli_image, "F --event N --overlay change-count -o O.png"},
    {ds_cli_info, "F"},
    {ds_cli_log, "F"},
    {ds_cli_merge, "O F"},
    {ds_cli_note, "list F"},
    {ds_cli_passes, "F"},
    {ds_cli_pixel, "F --event N --attachment depth --at 9,9"},
    {ds_cli_pixel, "F --event N --texture 0 --at 0,0"},
    {ds_cli_profile, "F"},
    {ds_cli_profile, "F --by pass --counters"},
    {ds_cli_report, "F -o O"},
    {ds_cli_resources, "F"},
    {ds_cli_state, "F --event N"},
    {ds_cli_state, "F --event N --changes"},
    {ds_cli_statistics, "F"},
    {ds_cli_why, "F"},
};

static char *folder, *session, *output, *picture;
static char *empty; /* the bytes of a new session */
static gsize empty_size;

/* Opening costs more than most commands do, so they are given what is open. */
static DsDatabase *being_read, *sound;
static gboolean schema_is_sound;

FUZZ_WRAP(ds_blob_decode);
FUZZ_WRAP(ds_database_open);
FUZZ_WRAP(ds_format_identify);

/* A changed blob would never pass its hash, and so never reach the code that a forged one would. */
bool
wrap_ds_blob_decode(const DsBlob *blob, void *out)
{
  if (blob->encoding != DS_BLOB_RAW || blob->size != blob->data_size || !blob->size)
    return real_ds_blob_decode(blob, out);
  memcpy(out, blob->data, blob->size);
  return true;
}

DsDatabase *
wrap_ds_database_open(const char *path, GError **error)
{
  if (being_read && g_str_equal(path, session))
    return g_object_ref(being_read);
  if (sound && g_str_equal(path, FIXTURE))
    return g_object_ref(sound);
  return real_ds_database_open(path, error);
}

/* Checking the schema is most of the cost of opening. */
int
wrap_ds_format_identify(DsSql *sql)
{
  return schema_is_sound ? ds_format_get_newest() : real_ds_format_identify(sql);
}

static void
remove_folder(void)
{
  ds_database_delete(session);
  g_rmdir(folder);
}

/* For speed: small pages, and none of the views, which are parsed at every opening and never used.
 */
static void
slim_down(const char *path)
{
  sqlite3_stmt *row;
  sqlite3 *db;

  sqlite3_open(path, &db);
  sqlite3_prepare_v2(db,
                     "SELECT group_concat(printf('DROP VIEW %w;', name), '') || "
                     "'PRAGMA page_size = 1024; VACUUM' FROM sqlite_master WHERE type = 'view'",
                     -1, &row, NULL);
  g_assert_cmpint(sqlite3_step(row), ==, SQLITE_ROW);
  g_autofree char *script = g_strdup((const char *)sqlite3_column_text(row, 0));
  sqlite3_finalize(row);
  g_assert_cmpint(sqlite3_exec(db, script, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close(db);
}

static void
prepare(void)
{
  if (folder)
    return;
  folder = g_dir_make_tmp("drawscope-fuzz-XXXXXX", NULL);
  session = g_build_filename(folder, "fuzz.drawscope", NULL);
  output = g_build_filename(folder, "output", NULL);
  picture = g_build_filename(folder, "output.png", NULL);
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
  g_assert_nonnull(freopen("/dev/null", "w", stdout));
  g_assert_cmpint(atexit(remove_folder), ==, 0);

  sound = ds_database_open(FIXTURE, NULL);
  g_assert_nonnull(sound);
  g_object_unref(ds_database_create(session, NULL));
  slim_down(session);
  g_assert_true(g_file_get_contents(session, &empty, &empty_size, NULL));
}

static void
write_file(const char *path, const void *bytes, gsize size)
{
  ds_database_delete(path);
  g_assert_true(
      g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

DsDatabase *
fuzz_open_session(const void *bytes, gsize size, gboolean has_sound_schema)
{
  prepare();
  write_file(session, bytes, size);
  schema_is_sound = has_sound_schema;
  return ds_database_open(session, NULL);
}

static GIOStream *
open_stream(gpointer bytes, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable,
            GError **error)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new();
  g_autoptr(GOutputStream) ignored = g_memory_output_stream_new_resizable();
  DsWireWelcome welcome;

  /* An input that starts as a welcome does is its own. */
  ds_wire_welcome_init(&welcome, DS_WIRE_ACCEPTED, 1, "fuzz");
  if (g_bytes_get_size(bytes) == 0 ||
      *(const char *)g_bytes_get_data(bytes, NULL) != *welcome.magic)
    g_memory_input_stream_add_data(G_MEMORY_INPUT_STREAM(input),
                                   g_memdup2(&welcome, sizeof welcome), sizeof welcome, g_free);
  g_memory_input_stream_add_bytes(G_MEMORY_INPUT_STREAM(input), bytes);
  return g_simple_io_stream_new(input, ignored);
}

DsDatabase *
fuzz_record_session(GBytes *stream)
{
  DsEndpoint endpoint = {.target = "local", .open = open_stream, .data = stream};

  prepare();
  write_file(session, empty, empty_size);
  schema_is_sound = TRUE;
  DsDatabase *database = ds_database_open_for_append(session, NULL);
  DsLink *link = ds_link_new(&endpoint, &(DsTargetPlan){0}, DS_RECORDER(database));
  while (!ds_link_get_status(link).closed)
    g_usleep(100);
  ds_link_free(link);
  return database;
}

static char *
expand(const char *word, guint event)
{
  const char *const names[] = {"F", "G", "O", "O.png"};
  const char *const paths[] = {session, FIXTURE, output, picture};

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(word, names[i]))
      return g_strdup(paths[i]);
  return g_str_equal(word, "N") ? g_strdup_printf("%u", event) : g_strdup(word);
}

void
fuzz_read_session(DsDatabase *database, guint choice)
{
  gsize index = choice / EVENTS / 2 % G_N_ELEMENTS(commands);
  g_auto(GStrv) words = g_strsplit(commands[index].arguments, " ", -1);
  DsCli cli = {.name = "fuzz", .usage = "", .summary = "", .json = choice % 2};
  g_autoptr(GError) error = NULL;

  cli.arguments = g_new0(char *, g_strv_length(words) + 1);
  for (guint i = 0; words[i]; i++)
    cli.arguments[i] = expand(words[i], choice / 2 % EVENTS + 1);
  if (commands[index].run == ds_cli_merge)
    write_file(output, empty, empty_size);

  being_read = database;
  DsExit status = commands[index].run(&cli, &error);
  being_read = NULL;
  g_assert_true((status == DS_EXIT_ERROR) == (error != NULL));

  g_strfreev(cli.arguments);
  ds_database_delete(output);
  g_unlink(picture);
  while (g_main_context_iteration(NULL, FALSE))
    continue;
}
