#include "app/cli/ds-cli-recording.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "app/cli/ds-cli-prompter.h"
#include "model/ds-catalogue.h"

#define SUFFIX ".drawscope"
#define PROGRESS_INTERVAL_MS 200

typedef struct {
  DsRecordingJob *job;
  char *draft; /* where it is recorded, if it replaces a file */
  gboolean is_new;
  DsDatabase *database;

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
  int stem = (int)(strlen(recording->job->path) -
                   (g_str_has_suffix(recording->job->path, SUFFIX) ? strlen(SUFFIX) : 0));

  for (guint attempt = 1; !recording->draft || g_file_test(recording->draft, G_FILE_TEST_EXISTS);
       attempt++) {
    g_free(recording->draft);
    recording->draft =
        g_strdup_printf("%.*s.partial-%u" SUFFIX, stem, recording->job->path, attempt);
  }
  return ds_database_create(recording->draft, error);
}

static gboolean
open_output(Recording *recording, GError **error)
{
  const gboolean append = recording->job->append, force = recording->job->force;
  GStatBuf status;
  gboolean exists = g_stat(recording->job->path, &status) == 0;

  if (exists && !S_ISREG(status.st_mode))
    ds_cli_fail(error, _("“%s” exists, and is not a file"), recording->job->path);
  else if (exists && !append && !force)
    ds_cli_fail(error,
                _("“%s” already exists; add to it with --append, or replace it with --force"),
                recording->job->path);
  else if (exists && append && status.st_size > 0)
    recording->database = ds_database_open_for_append(recording->job->path, error);
  else if (exists)
    recording->database = create_draft(recording, error);
  else
    recording->database = ds_database_create(recording->job->path, error);
  recording->is_new = !exists || recording->draft;

  g_autoptr(GPtrArray) runs =
      recording->database ? ds_session_list_runs(DS_SESSION(recording->database), error) : NULL;
  recording->job->first_run = runs ? runs->len + 1 : 0;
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
  } else {
    g_autofree char *line = recording->job->describe(recording->job, runs->pdata[runs->len - 1]);
    (void)fputs(line, stderr);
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
  FILE *stream = fd == STDOUT_FILENO && recording->job->shares_stdout ? stdout : stderr;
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
  if (!run || run->frames == 0 || number < recording->job->first_run)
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
  if (recording->job->began)
    recording->job->began(recording->job, recording->target, DS_SESSION(recording->database));
  g_main_loop_run(loop);
  check_counters(recording, recording->job->first_run);
  begin_own_line(recording);
}

/* Closes the session, and returns where it is, or NULL if nothing was worth keeping. */
static const char *
put_away(Recording *recording)
{
  const char *written = recording->draft ? recording->draft : recording->job->path;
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
      (recording->verdict && g_stat(recording->job->path, &old) == 0 && old.st_size > 0))
    return written;
  return ds_database_move(written, recording->job->path,
                          recording->verdict ? NULL : &recording->verdict)
             ? recording->job->path
             : written;
}

static DsExit
conclude(Recording *recording, GError **error)
{
  const char *kept = put_away(recording);
  DsRecordingJob *job = recording->job;

  if (!recording->verdict)
    return job->print(job, kept, NULL, error) ? DS_EXIT_SUCCESS : DS_EXIT_ERROR;
  if (kept)
    job->print(job, kept, recording->verdict, NULL);
  if (kept && kept == recording->draft)
    return ds_cli_fail(error, _("%s. “%s” is unchanged, and what was recorded is in “%s”"),
                       recording->verdict->message, recording->job->path, kept);
  g_propagate_error(error, g_steal_pointer(&recording->verdict));
  return DS_EXIT_ERROR;
}

DsExit
ds_cli_run_job(DsCli *cli, DsRecordingJob *job, DsTargetOptions *target, const DsTargetPlan *plan,
               GError **error)
{
  g_auto(Recording) recording = {.job = job};

  if (job->append && job->force)
    return ds_cli_fail(error, _("%s and %s cannot be given together"), "--append", "--force");
  if (!ds_target_options_connect(target, cli, error) || !open_output(&recording, error))
    return DS_EXIT_ERROR;
  record(&recording, cli, target, plan);
  job->ended(job, DS_SESSION(recording.database), &recording.verdict);
  return conclude(&recording, error);
}
