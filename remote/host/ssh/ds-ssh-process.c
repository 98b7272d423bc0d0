#include "config.h"

#include "remote/host/ssh/ds-ssh-process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "model/ds-error.h"
#include "remote/host/ds-processes.h"

#define POLL_MS 10
#define MAX_FOLDER_LENGTH 60 /* a socket in it must have a short path */

/* `ssh` runs this for each question. Questions and answers go through FIFOs, and so touch no disk.
 */
static const char askpass[] =
    "#!/bin/sh\n"
    "[ \"$SSH_ASKPASS_PROMPT\" = none ] && exit\n"
    "printf '%s\\n%s\\000' \"$SSH_ASKPASS_PROMPT\" \"$1\" >\"${0%/*}/question\"\n"
    "IFS= read -r answer <\"${0%/*}/answer\"\n"
    "case $answer in +*) printf '%s\\n' \"${answer#+}\" ;; *) exit 1 ;; esac\n";

/* When descriptor 3 closes, it removes the folder, $0, and ends its process group, which includes
 * whatever `ssh` started for a jump host. */
static const char guard[] = "{ read -r line <&3; rm -rf \"$0\"; kill 0; } >/dev/null 2>&1 &\n"
                            "exec \"$@\" 3<&-";

struct _DsSshProcess {
  DsSshConfig *config;
  char *folder, *config_link;
  int questions, answers, lifeline;
  GSubprocess *process;
};

static const char *const files[] = {"askpass", "question", "answer", "errors", "config", NULL};

static char *
path_of(const DsSshProcess *self, const char *name)
{
  return g_build_filename(self->folder, name, NULL);
}

void
ds_ssh_process_free(DsSshProcess *self)
{
  for (const char *const *name = files; self->folder && *name; name++) {
    g_autofree char *path = path_of(self, *name);
    (void)g_unlink(path);
  }
  if (self->folder)
    (void)g_rmdir(self->folder);
  int fds[] = {self->questions, self->answers, self->lifeline};
  for (gsize i = 0; i < G_N_ELEMENTS(fds); i++)
    if (fds[i] >= 0)
      close(fds[i]);
  g_clear_object(&self->process);
  ds_ssh_config_unref(self->config);
  g_free(self->folder);
  g_free(self->config_link);
  g_free(self);
}

static int
open_fifo(const DsSshProcess *self, const char *name)
{
  g_autofree char *path = path_of(self, name);
  return mkfifo(path, 0600) == 0 ? g_open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC, 0) : -1;
}

static char *
make_folder(void)
{
  const char *parents[] = {g_getenv("XDG_RUNTIME_DIR"), g_get_tmp_dir(), "/tmp"};

  for (gsize i = 0; i < G_N_ELEMENTS(parents); i++) {
    if (!parents[i] || *parents[i] != '/' || strpbrk(parents[i], " %$\"'\\"))
      continue;
    g_autofree char *folder = g_build_filename(parents[i], "drawscope-XXXXXX", NULL);
    if (strlen(folder) <= MAX_FOLDER_LENGTH && g_mkdtemp(folder))
      return g_steal_pointer(&folder);
  }
  return NULL;
}

DsSshProcess *
ds_ssh_process_new(DsSshConfig *config, GError **error)
{
  g_autoptr(DsSshProcess) self = g_new(DsSshProcess, 1);

  *self = (DsSshProcess){ds_ssh_config_ref(config), make_folder(), NULL, -1, -1, -1, NULL};
  if (self->folder) {
    self->questions = open_fifo(self, "question");
    self->answers = open_fifo(self, "answer");
  }
  if (self->questions < 0 || self->answers < 0) {
    int cause = errno;
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Cannot make a temporary folder for “ssh”: %s"),
                g_strerror(cause));
    return NULL;
  }
  /* `ssh` hands its configuration's name to a shell, unquoted, for each jump host. */
  g_autofree char *link = path_of(self, "config");
  g_autofree char *file = config->file && !g_str_equal(config->file, "none")
                              ? g_canonicalize_filename(config->file, NULL)
                              : NULL;
  if (file && symlink(file, link) == 0)
    self->config_link = g_steal_pointer(&link);

  g_autofree char *script = path_of(self, "askpass");
  return g_file_set_contents_full(script, askpass, -1, G_FILE_SET_CONTENTS_NONE, 0700, error)
             ? g_steal_pointer(&self)
             : NULL;
}

const char *
ds_ssh_process_get_folder(const DsSshProcess *self)
{
  return self->folder;
}

void
ds_ssh_process_add_program(const DsSshProcess *self, GStrvBuilder *argv)
{
  g_autofree char *timeout = g_strdup_printf("-oConnectTimeout=%d", self->config->timeout);

  ds_ssh_config_add_program(self->config, argv);
  if (self->config_link)
    g_strv_builder_add_many(argv, "-F", self->config_link, NULL);
  g_strv_builder_add_many(argv, timeout, "-oLogLevel=INFO", "-oPermitLocalCommand=no",
                          "-oRemoteCommand=none", "-oControlPersist=no", "-x", "-a", "-T", NULL);
  if (!self->config->prompter)
    g_strv_builder_add(argv, "-oBatchMode=yes");
}

gboolean
ds_ssh_process_start(DsSshProcess *self, const char *const *argv, int fd, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
      fd < 0 ? G_SUBPROCESS_FLAGS_STDOUT_SILENCE : G_SUBPROCESS_FLAGS_NONE);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *script = path_of(self, "askpass"), *errors = path_of(self, "errors");
  int lifeline[2];

  if (fd >= 0) {
    g_subprocess_launcher_take_stdin_fd(launcher, fcntl(fd, F_DUPFD_CLOEXEC, 4));
    g_subprocess_launcher_take_stdout_fd(launcher, fd);
  }
  if (!g_unix_open_pipe(lifeline, FD_CLOEXEC, error))
    return FALSE;
  self->lifeline = lifeline[1];
  g_subprocess_launcher_take_fd(launcher, lifeline[0], 3);
  g_subprocess_launcher_set_stderr_file_path(launcher, errors);
  g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS", script, TRUE);
  g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS_REQUIRE", "force", TRUE);
  g_subprocess_launcher_unsetenv(launcher, "SSH_ASKPASS_PROMPT");
  /* In a session of its own, Ctrl+C does not cut the link before a capture is stored. */
  g_subprocess_launcher_set_child_setup(launcher, ds_process_begin_session, NULL, NULL);

  g_strv_builder_add_many(builder, "/bin/sh", "-c", guard, self->folder, NULL);
  g_strv_builder_addv(builder, (const char **)argv);
  g_auto(GStrv) guarded = g_strv_builder_end(builder);
  self->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)guarded, error);
  return self->process != NULL;
}

gboolean
ds_ssh_process_is_running(DsSshProcess *self)
{
  return g_subprocess_get_identifier(self->process) != NULL;
}

/* `text` is the kind of question on a line, then the question. */
static gboolean
answer_question(DsSshProcess *self, char *text, GCancellable *cancellable, GError **error)
{
  char *details = g_strchomp(text + strcspn(text, "\n") + (strchr(text, '\n') != NULL));
  char *newline = strrchr(details, '\n'), *prompt = newline ? newline + 1 : details;
  char *choices = strstr(prompt, " (yes/no");
  gboolean trust = choices || g_str_has_prefix(text, "confirm");

  if (newline)
    *newline = '\0';
  if (choices)
    memcpy(choices, "?", sizeof "?");
  g_autoptr(DsSecret) answer =
      ds_ssh_ask(self->config, trust ? DS_QUESTION_TRUST : DS_QUESTION_SECRET,
                 newline ? details : NULL, prompt, cancellable, error);
  if (answer)
    dprintf(self->answers, "+%.*s\n", trust ? 3 : (int)strcspn(answer, "\n"),
            trust ? "yes" : answer);
  return answer != NULL;
}

static char *
read_errors(const DsSshProcess *self)
{
  g_autofree char *path = path_of(self, "errors");
  char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* Whatever StrictHostKeyChecking says, and also for a jump host. */
static gboolean
check_host_keys(const DsSshProcess *self, GError **error)
{
  g_autofree char *text = read_errors(self);

  if (strstr(text, "REVOKED HOST KEY") || strstr(text, " revoked by file"))
    g_set_error_literal(error, DS_ERROR, DS_ERROR_REFUSED,
                        _("The host key of the target, or of a jump host, is revoked"));
  else if (strstr(text, "REMOTE HOST IDENTIFICATION HAS CHANGED"))
    g_set_error_literal(
        error, DS_ERROR, DS_ERROR_REFUSED,
        _("The host key of the target, or of a jump host, has changed, so someone may "
          "be posing as it. If you expected this, remove the old key with “ssh-keygen -R”"));
  else
    return TRUE;
  return FALSE;
}

static void
explain_end(const DsSshProcess *self, GError **error)
{
  static const char *const refusals[] = {"Permission denied", "Host key verification failed",
                                         "Too many authentication failures"};
  g_autofree char *text = read_errors(self);
  DsError code = DS_ERROR_FAILED;

  /* What follows such a line is only its consequence. */
  for (gsize i = 0; i < G_N_ELEMENTS(refusals) && code == DS_ERROR_FAILED; i++) {
    char *found = g_strrstr(text, refusals[i]);
    if (found) {
      found[strcspn(found, "\n")] = '\0';
      code = DS_ERROR_REFUSED;
    }
  }
  g_autofree char *line = ds_ssh_last_line(text);
  if (code == DS_ERROR_REFUSED && !self->config->prompter)
    g_set_error(
        error, DS_ERROR, code,
        _("%s There is no terminal on which to ask about a host key, a passphrase or a password"),
        line);
  else
    g_set_error_literal(error, DS_ERROR, code, *line ? line : _("“ssh” ended without a reason"));
}

gboolean
ds_ssh_process_await(DsSshProcess *self, gboolean (*is_ready)(gpointer data), gpointer data,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr(GString) question = g_string_new(NULL);
  gint64 give_up = g_get_monotonic_time() + DS_SSH_LOGIN_TIMEOUT;
  char byte;

  while (!is_ready(data)) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    if (!ds_ssh_process_is_running(self)) {
      if (check_host_keys(self, error))
        explain_end(self, error);
      return FALSE;
    }
    if (g_get_monotonic_time() > give_up) {
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _("The server did not answer"));
      return FALSE;
    }

    g_poll(&(GPollFD){self->questions, G_IO_IN, 0}, 1, POLL_MS);
    while (read(self->questions, &byte, 1) == 1) {
      g_string_append_c(question, byte);
      if (byte != '\0')
        continue;
      if (!check_host_keys(self, error) ||
          !answer_question(self, question->str, cancellable, error))
        return FALSE;
      g_string_truncate(question, 0);
      give_up = g_get_monotonic_time() + DS_SSH_LOGIN_TIMEOUT;
    }
  }
  return check_host_keys(self, error);
}
