/* drawscope-cli record */
#include "app/cli/ds-cli-info.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "app/cli/ds-cli-plan.h"
#include "app/cli/ds-cli-prompter.h"
#include "app/cli/ds-cli-record.h"
#include "model/ds-catalogue.h"

#define SUFFIX ".drawscope"
#define PROGRESS_INTERVAL_MS 200

typedef struct {
  const char *path;
  char *draft; /* where it is recorded, if it replaces a file */
  gboolean is_new;
  guint first_run;
  DsDatabase *database;

  DsRecordingJob *job; /* NULL for `record` itself */
  gboolean json;
  DsTarget *target;
  GMainLoop *loop;
  GError *verdict;
  gboolean progress_shown, mid_line, counters_checked;
  guint capture, events; /* of the capture that is arriving */
  guint64 bytes;
} Recording;

static void
recording_clear(Recording *recording)
{
  g_clear_object(&recording->target);
  g_clear_object(&recording->database);
  g_clear_error(&recording->verdict);
  g_free(recording->draft);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

/* A name that a user would open, since the file stays if the recording fails or is killed. */
static DsDatabase *
create_draft(Recording *recording, GError **error)
{
  int stem = (int)(strlen(recording->path) -
                   (g_str_has_suffix(recording->path, SUFFIX) ? strlen(SUFFIX) : 0));

  for (guint attempt = 1; !recording->draft || g_file_test(recording->draft, G_FILE_TEST_EXISTS);
       attempt++) {
    g_free(recording->draft);
    recording->draft = g_strdup_printf("%.*s.partial-%u" SUFFIX, stem, recording->path, attempt);
  }
  return ds_database_create(recording->draft, error);
}

static gboolean
open_output(Recording *recording, gboolean append, gboolean force, GError **error)
{
  GStatBuf status;
  gboolean exists = g_stat(recording->path, &status) == 0;

  if (exists && !S_ISREG(status.st_mode))
    ds_cli_fail(error, _("“%s” exists, and is not a file"), recording->path);
  else if (exists && !append && !force)
    ds_cli_fail(error,
                _("“%s” already exists; add to it with --append, or replace it with --force"),
                recording->path);
  else if (exists && append && status.st_size > 0)
    recording->database = ds_database_open_for_append(recording->path, error);
  else if (exists)
    recording->database = create_draft(recording, error);
  else
    recording->database = ds_database_create(recording->path, error);
  recording->is_new = !exists || recording->draft;

  g_autoptr(GPtrArray) runs =
      recording->database ? ds_session_list_runs(DS_SESSION(recording->database), error) : NULL;
  recording->first_run = runs ? runs->len + 1 : 0;
  return runs != NULL;
}

static void
hide_progress(Recording *recording)
{
  if (recording->progress_shown)
    (void)fputs("\r\033[K", stderr);
  recording->progress_shown = FALSE;
}

static gboolean
show_progress(gpointer data)
{
  Recording *recording = data;
  DsTargetState state = ds_target_get_state(recording->target);
  g_autoptr(GPtrArray) runs = ds_session_list_runs(DS_SESSION(recording->database), NULL);
  g_autofree char *size = g_format_size(recording->bytes);

  if (recording->mid_line || !runs || ds_cli_is_prompting())
    return G_SOURCE_CONTINUE;
  hide_progress(recording);
  if (recording->capture) {
    (void)fprintf(stderr, _("Capture %u: %u events, %s"), recording->capture, recording->events,
                  size);
  } else if (state == DS_TARGET_ENDING) {
    (void)fputs(_("Stopping…"), stderr);
  } else if (state == DS_TARGET_WAITING || runs->len == 0) {
    (void)fputs(_("Waiting for the program to use OpenGL…"), stderr);
  } else if (recording->job) {
    g_autofree char *line = recording->job->describe(recording->job);
    (void)fputs(line, stderr);
  } else {
    const DsRunInfo *run = runs->pdata[runs->len - 1];
    (void)fprintf(stderr, _("Recording: frame %llu, %.1f s (Ctrl+C stops)"),
                  (unsigned long long)run->frames, run->seconds);
  }
  recording->progress_shown = TRUE;
  return G_SOURCE_CONTINUE;
}

static void
on_capture_progress(Recording *recording, guint capture, guint events, guint64 bytes)
{
  recording->capture = capture;
  recording->events = events;
  recording->bytes = bytes;
}

static void
on_capture_finished(Recording *recording)
{
  recording->capture = 0;
}

static void
on_output(Recording *recording, int fd, GBytes *bytes)
{
  FILE *stream = fd == STDOUT_FILENO && !recording->json && !recording->job ? stdout : stderr;
  gsize size;
  const char *data = g_bytes_get_data(bytes, &size);

  hide_progress(recording);
  (void)fwrite(data, 1, size, stream);
  (void)fflush(stream);
  if (stream == stderr || isatty(STDOUT_FILENO))
    recording->mid_line = data[size - 1] != '\n';
}

static void
begin_own_line(Recording *recording)
{
  hide_progress(recording);
  if (recording->mid_line)
    (void)fputc('\n', stderr);
  recording->mid_line = FALSE;
}

static void
on_notice(Recording *recording, const char *text)
{
  begin_own_line(recording);
  ds_cli_warn("%s", text);
}

static void
check_counter(Recording *recording, const DsRunInfo *run, const char *id)
{
  DsCounterInfo counter;

  if (!ds_catalogue_find(run, id, &counter)) {
    begin_own_line(recording);
    ds_cli_warn(_("The program has no counter “%s”; “drawscope-cli catalogue” lists them"), id);
  } else if (counter.unavailable) {
    begin_own_line(recording);
    ds_cli_warn(_("%s is unavailable: %s"), id, counter.unavailable);
  }
}

/* Only the target knows which counters it has, and it has said so by its first frame. */
static void
check_counters(Recording *recording, guint number)
{
  const DsWatch *watch = ds_target_get_watch(recording->target);

  if (recording->counters_checked)
    return;
  recording->counters_checked = TRUE;
  g_autoptr(DsRunInfo) run = ds_session_get_run(DS_SESSION(recording->database), number, NULL);
  if (!run || run->frames == 0 || number < recording->first_run)
    return;
  for (GStrv id = watch->counters; id && *id; id++)
    check_counter(recording, run, *id);
  for (guint i = 0; watch->triggers && i < watch->triggers->len; i++)
    check_counter(recording, run, g_array_index(watch->triggers, DsTrigger, i).counter);
}

static void
on_ended(Recording *recording, const GError *verdict)
{
  recording->verdict = verdict ? g_error_copy(verdict) : NULL;
  g_main_loop_quit(recording->loop);
}

static gboolean
on_interrupt(gpointer data)
{
  ds_target_end(((Recording *)data)->target);
  return G_SOURCE_CONTINUE;
}

static void
record(Recording *recording, const DsCli *cli, const DsTargetOptions *target,
       const DsTargetPlan *plan)
{
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  DsRecorder *recorder = DS_RECORDER(recording->database);

  /* These stay for good, so that a late signal cannot interrupt the closing of the file. */
  g_unix_signal_add(SIGINT, on_interrupt, recording);
  g_unix_signal_add(SIGTERM, on_interrupt, recording);
  if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
    g_unix_signal_add(SIGHUP, on_interrupt, recording);

  recording->loop = loop;
  recording->target = ds_target_options_start(target, cli, plan, recorder, &recording->verdict);
  if (!recording->target)
    return;

  /* Only now, since the program would inherit them. */
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  g_signal_connect_swapped(recording->target, "output", G_CALLBACK(on_output), recording);
  g_signal_connect_swapped(recording->target, "notice", G_CALLBACK(on_notice), recording);
  g_signal_connect_swapped(recording->target, "ended", G_CALLBACK(on_ended), recording);
  g_signal_connect_swapped(recording->database, "capture-progress", G_CALLBACK(on_capture_progress),
                           recording);
  g_signal_connect_swapped(recording->database, "capture-finished", G_CALLBACK(on_capture_finished),
                           recording);
  g_signal_connect_swapped(recording->database, "samples-added", G_CALLBACK(check_counters),
                           recording);
  if (isatty(STDERR_FILENO))
    g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, recording);
  if (recording->job)
    recording->job->began(recording->job, recording->target, DS_SESSION(recording->database));
  g_main_loop_run(loop);
  check_counters(recording, recording->first_run);
  begin_own_line(recording);
}

/* Closes the session, and returns where it is, or NULL if nothing was worth keeping. */
static const char *
put_away(Recording *recording)
{
  const char *written = recording->draft ? recording->draft : recording->path;
  gboolean worthless =
      recording->verdict &&
      (!recording->target || (recording->is_new && ds_database_is_empty(recording->database)));
  GStatBuf old;

  ds_database_close(recording->database, recording->verdict ? NULL : &recording->verdict);
  if (worthless) {
    if (recording->is_new)
      ds_database_delete(written);
    return NULL;
  }
  if (!recording->draft ||
      (recording->verdict && g_stat(recording->path, &old) == 0 && old.st_size > 0))
    return written;
  return ds_database_move(written, recording->path, recording->verdict ? NULL : &recording->verdict)
             ? recording->path
             : written;
}

static gboolean
print_result(const Recording *recording, const char *kept, GError **error)
{
  g_autoptr(DsDatabase) database = ds_database_open(kept, error);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (!database)
    return FALSE;
  if (recording->job) {
    recording->job->print(recording->job, kept);
    return TRUE;
  }
  if (!recording->json) {
    gboolean printed = ds_cli_print_summary(database, recording->first_run, error);
    ds_cli_print(_("Saved in %s"), kept);
    return printed;
  }
  ds_json_begin_object(json, NULL);
  ds_json_string(json, "file", kept);
  ds_json_string(json, "error", recording->verdict ? recording->verdict->message : NULL);
  if (!ds_cli_add_summary(json, database, recording->first_run, error))
    return FALSE;
  ds_json_print(json_builder_end_object(json));
  return TRUE;
}

static DsExit
conclude(Recording *recording, GError **error)
{
  const char *kept = put_away(recording);

  if (!recording->verdict)
    return print_result(recording, kept, error) ? DS_EXIT_SUCCESS : DS_EXIT_ERROR;
  if (kept)
    print_result(recording, kept, NULL);
  if (kept && kept == recording->draft)
    return ds_cli_fail(error, _("%s. “%s” is unchanged, and what was recorded is in “%s”"),
                       recording->verdict->message, recording->path, kept);
  g_propagate_error(error, g_steal_pointer(&recording->verdict));
  return DS_EXIT_ERROR;
}

DsExit
ds_cli_run_job(DsCli *cli, DsRecordingJob *job, const DsTargetOptions *target,
               const DsTargetPlan *plan, GError **error)
{
  g_auto(Recording) recording = {.path = job->path, .job = job, .json = cli->json};

  if (!open_output(&recording, job->append, job->force, error))
    return DS_EXIT_ERROR;
  record(&recording, cli, target, plan);
  job->ended(job, &recording.verdict);
  return conclude(&recording, error);
}

DsExit
ds_cli_record(DsCli *cli, GError **error)
{
  g_auto(DsPlanOptions) options = {0};
  g_autofree char *path = NULL;
  g_auto(DsTargetOptions) target = {0};
  gboolean append = FALSE, force = FALSE;
  DsTargetPlan plan;
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, N_("The session to write"), N_("FILE")},
    {"append", 0, 0, G_OPTION_ARG_NONE, &append, N_("Add to the session if it exists"), NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, N_("Replace the file if it exists"), NULL},
    DS_TARGET_OPTION_ENTRIES(target),
    {"frame", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.frame,
     N_("Capture these frames, counted from 1"), "N[,N…]"},
    {"burst", 0, 0, G_OPTION_ARG_STRING, (void *)&options.burst,
     N_("Capture N consecutive frames from each of them"), "N"},
    {"level", 0, 0, G_OPTION_ARG_STRING, (void *)&options.level,
     N_("How much to capture: state, pass or draw (the default)"), N_("LEVEL")},
    {"events", 0, 0, G_OPTION_ARG_STRING, (void *)&options.events,
     N_("Keep state and images for these events only"), "A-B"},
    {"budget", 0, 0, G_OPTION_ARG_STRING, (void *)&options.budget,
     N_("Lower the level once a capture has this size, such as 64M"), N_("SIZE")},
    {"profile", 0, 0, G_OPTION_ARG_NONE, &options.profile,
     N_("Time the draws and passes of each capture, over the 15 frames after it"), NULL},
    {"counter", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.counter,
     N_("Measure these costly counters too; “catalogue” lists them"), "ID[,ID…]"},
    {"trigger", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.trigger,
     N_("Capture a frame when a counter rises above (>) or falls below (<) a value"), N_("ID>VALUE")},
    {"trigger-limit", 0, 0, G_OPTION_ARG_STRING, (void *)&options.trigger_limit,
     N_("Let each trigger take up to N captures (default: 1)"), "N"},
    {"frames", 0, 0, G_OPTION_ARG_STRING, (void *)&options.frames, N_("Stop after N frames"), "N"},
    {"seconds", 0, 0, G_OPTION_ARG_STRING, (void *)&options.seconds, N_("Stop after S seconds"), "S"},
    {"delimiter", 0, 0, G_OPTION_ARG_STRING, (void *)&options.delimiter,
     N_("What ends a frame: present (the default), finish, flush, clear, marker or exit"), N_("NAME")},
    {"force-source", 0, 0, G_OPTION_ARG_NONE, &options.force_source,
     N_("Refuse program binaries, so that shaders are compiled from source"), NULL},
    DS_CONDITION_OPTION_ENTRIES(options.conditions),
    DS_EDIT_OPTION_ENTRIES(options.edits),
    DS_HUD_OPTION_ENTRIES(options.hud),
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  if (!ds_cli_parse(cli, entries, 0, DS_CLI_PROGRAM, error) ||
      !ds_hud_options_apply(&options.hud, cli->n_arguments > 0, error) ||
      !ds_condition_options_parse(&options.conditions, cli->n_arguments > 0, error) ||
      !ds_edit_options_parse(&options.edits, options.conditions.controls, &options.frame, error) ||
      !ds_plan_options_parse(&options, &plan, error))
    return DS_EXIT_ERROR;
  if (!path || !*path)
    return ds_cli_fail(error, _("Name the session to write with -o FILE"));
  if (append && force)
    return ds_cli_fail(error, _("%s and %s cannot be given together"), "--append", "--force");
  if (!ds_target_options_connect(&target, cli, error))
    return DS_EXIT_ERROR;
  ds_target_options_add_environment(&target, options.conditions.environment);

  g_auto(Recording) recording = {.path = path, .json = cli->json};
  if (!open_output(&recording, append, force, error))
    return DS_EXIT_ERROR;
  record(&recording, cli, &target, &plan);
  if (!recording.verdict)
    ds_edit_options_check(&options.edits, DS_SESSION(recording.database), recording.first_run,
                          &recording.verdict);
  return conclude(&recording, error);
}
