#include "remote/host/machine/ds-shell-keeper.h"

#include <gio/gunixoutputstream.h>

#include "model/ds-error.h"

#define N_STREAMS 2
#define FETCH_SIZE ((gint64)256 << 10)
#define BRISK_POLL_MS 40 /* while a process is expected to come or go */
#define CALM_POLL_MS 250 /* each look starts a process on a machine that is being measured */
#define BRISK_PERIOD (2 * G_TIME_SPAN_SECOND)
#define RETRY_MS 1000

/* In the launch's folder, $ds_launch: `1` and `2` have the output, and start again when they reach
 * a few megabytes, which adds a byte to `N.wraps`. `N.open` goes when the stream closes. Once the
 * folder has gone, output is thrown away. */
static const char start[] =
    "for ds_dir in \"$ds_registry\"/*.launch; do\n"
    "  [ -f \"$ds_dir/status\" ] && read -r ds_pid <\"$ds_dir/host\" && [ ! -d /proc/$ds_pid ] &&\n"
    "    rm -rf \"$ds_dir\"\n"
    "done\n"
    "ds_spool() {\n"
    "  until (trap '' XFSZ; ulimit -f 16384; exec cat >>\"$1\"); do\n"
    "    true >\"$1\" && echo >>\"$1.wraps\" || break\n"
    "  done\n"
    "  rm -f \"$1.open\"; exec cat >/dev/null\n"
    "}\n"
    "if mkdir -m 700 \"$ds_launch\"; then\n"
    "  for ds_file in 1 2 1.wraps 2.wraps 1.open 2.open; do true >\"$ds_launch/$ds_file\"; done\n"
    "  echo $$ >\"$ds_launch/host\"\n"
    "  ({ { (trap - INT QUIT; exec 2>&4 4>&-; sh -c 'echo $PPID' >\"$ds_launch/pid\"\n"
    "        export " DS_ENV_LAUNCH "=\"$$-$ds_id\"; ds_program)\n"
    "       echo $? >\"$ds_launch/status\"\n"
    "     } | ds_spool \"$ds_launch/1\" 4>&- >/dev/null\n"
    "   } 4>&1 | ds_spool \"$ds_launch/2\") >/dev/null &\n"
    "fi";

/* `ds_look` prints the Fields. `ds_members` prints the processes of the launch: the first, and
 * those that carry its mark. */
static const char functions[] =
    "ds_launch=$ds_registry/$ds_id.launch\n"
    "echo $$ >\"$ds_launch/host\"\n"
    "ds_look() {\n"
    "  ds_status=-1 ds_open=0\n"
    "  [ -s \"$ds_launch/status\" ] && read -r ds_status <\"$ds_launch/status\"\n"
    "  [ -d \"$ds_launch\" ] || ds_status=0\n"
    "  [ -e \"$ds_launch/1.open\" ] || [ -e \"$ds_launch/2.open\" ] && ds_open=1\n"
    "  set -- $(cd \"$ds_launch\" && exec wc -c 1 2 1.wraps 2.wraps)\n"
    "  echo $ds_status $ds_open ${1:-0} ${3:-0} ${5:-0} ${7:-0}\n"
    "}\n"
    "ds_members() {\n"
    "  [ ! -s \"$ds_launch/status\" ] && read -r ds_pid <\"$ds_launch/pid\" && echo $ds_pid\n"
    "  for ds_file in $(grep -l -s \"" DS_ENV_LAUNCH "=[0-9]*-$ds_id\" /proc/[0-9]*/environ); do\n"
    "    ds_file=${ds_file%/*}; echo ${ds_file##*/}\n"
    "  done\n"
    "}";

/* A process that dies of a signal cannot withdraw its own entry. */
static const char clean_up[] =
    "for ds_file in \"$ds_registry\"/*[0-9]; do\n"
    "  [ ! -d \"/proc/${ds_file##*/}\" ] &&\n"
    "    grep -q \"^launch=.*$ds_id\" \"$ds_file\" && rm -f \"$ds_file\"\n"
    "done\n"
    "rm -rf \"$ds_launch\"";

typedef enum {
  FIELD_STATUS,
  FIELD_OPEN,
  FIELD_SIZES,
  FIELD_WRAPS = FIELD_SIZES + N_STREAMS,
  N_FIELDS = FIELD_WRAPS + N_STREAMS
} Field;

struct _DsKeeper {
  GCancellable *cancellable;

  /* The thread's own. */
  DsShellMachine *machine;
  GStrv argv, environment;
  char *folder, *id;
  DsScript *script;
  GOutputStream *outputs[N_STREAMS];
  gint64 offsets[N_STREAMS], wraps[N_STREAMS];
  GHashTable *seen;   /* the registry entries that have been announced */
  GHashTable *ending; /* the pids that have been asked to end */
  guint empty_scans;
  gboolean backlog;
  gint64 brisk_until;

  GMutex lock;
  GCond woken;
  DsKeeperNews news;
  gboolean finishing;
  DsProgramFate fate;
};

void
ds_keeper_news_clear(DsKeeperNews *news)
{
  g_clear_pointer(&news->newcomers, g_array_unref);
  g_clear_error(&news->error);
}

static void
keeper_clear(gpointer data)
{
  DsKeeper *self = data;

  g_object_unref(self->cancellable);
  g_strfreev(self->argv);
  g_strfreev(self->environment);
  g_free(self->folder);
  g_free(self->id);
  g_hash_table_unref(self->seen);
  g_hash_table_unref(self->ending);
  ds_keeper_news_clear(&self->news);
  g_cond_clear(&self->woken);
  g_mutex_clear(&self->lock);
}

static gboolean
succeeded(GString *answer)
{
  g_autoptr(GString) discarded = answer;
  return discarded != NULL;
}

static gboolean
open_script(DsKeeper *self, GError **error)
{
  if (self->script)
    return TRUE;
  self->script = ds_shell_machine_open_script(self->machine, self->cancellable, error);
  return self->script &&
         succeeded(ds_script_run(self->script, error, "ds_id=%s\n%s", self->id, functions));
}

static gboolean
start_program(DsKeeper *self, GError **error)
{
  DsCommandLine command = {(const char *const *)self->argv, self->folder,
                           (const char *const *)self->environment, FALSE};
  g_autofree char *program =
      ds_shell_prepare_launch(self->machine, &command, self->cancellable, error);
  if (!program || !open_script(self, error))
    return FALSE;

  g_mutex_lock(&self->lock);
  gboolean wanted = self->news.started = !self->finishing;
  self->news.last_contact = g_get_monotonic_time();
  g_mutex_unlock(&self->lock);

  /* If the link fails now the program may or may not have started, which the next look tells. */
  if (wanted &&
      !succeeded(ds_script_run(self->script, NULL, "ds_program() {\n%s\n}\n%s", program, start)))
    g_clear_pointer(&self->script, ds_script_free);
  return wanted;
}

static gboolean
fetch_output(DsKeeper *self, int stream, gint64 size, GError **error)
{
  gint64 wanted = MIN(size - self->offsets[stream], FETCH_SIZE);
  if (wanted <= 0)
    return TRUE;

  g_autoptr(GString) text =
      ds_script_run(self->script, error, "tail -c +%lld \"$ds_launch/%d\" | head -c %lld",
                    (long long)self->offsets[stream] + 1, stream + 1, (long long)wanted);
  if (!text)
    return FALSE;
  self->offsets[stream] += (gint64)text->len;
  self->backlog |= text->len > 0 && self->offsets[stream] < size;
  g_output_stream_write_all(self->outputs[stream], text->str, text->len, NULL, NULL, NULL);
  return TRUE;
}

/* With the lock held. A process that calls exec keeps its pid, and gets another token. */
static void
announce_newcomers(DsKeeper *self, const char *registry)
{
  g_autoptr(GArray) entries = ds_shell_parse_registry(registry);

  for (guint i = 0; i < entries->len; i++) {
    const DsRegistryEntry *entry = &g_array_index(entries, DsRegistryEntry, i);
    if (!g_str_has_suffix(entry->launch, self->id) ||
        !g_hash_table_add(self->seen, g_strdup_printf("%d %s", entry->pid, entry->token)))
      continue;
    if (!self->news.newcomers)
      self->news.newcomers = g_array_new(FALSE, FALSE, sizeof *entry);
    g_array_append_vals(self->news.newcomers, entry, 1);
    self->brisk_until = 0;
  }
}

/* Counts the processes, and signals them as `fate` says. One scan can miss a process that is forked
 * as its parent exits. */
static gboolean
scan_members(DsKeeper *self, DsProgramFate fate, GError **error)
{
  g_autoptr(GString) members = ds_script_run(self->script, error, "ds_members");
  g_autoptr(GString) pids = g_string_new(NULL);
  if (!members)
    return FALSE;

  self->empty_scans = members->len > 0 ? 0 : self->empty_scans + 1;
  g_auto(GStrv) lines = g_strsplit(members->str, "\n", -1);
  for (GStrv line = lines; *line && fate != DS_PROGRAM_LEAVE; line++)
    if (g_ascii_string_to_unsigned(*line, 10, 2, G_MAXINT, NULL, NULL) &&
        (g_hash_table_add(self->ending, g_strdup(*line)) || fate == DS_PROGRAM_KILL))
      g_string_append_printf(pids, " %s", *line);
  return pids->len == 0 ||
         succeeded(ds_script_run(self->script, error, "kill -%s%s; kill -CONT%s",
                                 fate == DS_PROGRAM_KILL ? "KILL" : "TERM", pids->str, pids->str));
}

static gboolean
look(DsKeeper *self, DsProgramFate fate, GError **error)
{
  gint64 fields[N_FIELDS];
  guint overflows = 0;

  if (!open_script(self, error) ||
      ((self->news.exited || fate != DS_PROGRAM_LEAVE) && !scan_members(self, fate, error)))
    return FALSE;
  g_autoptr(GString) answer = ds_script_run(self->script, error, "ds_look; " DS_PRINT_REGISTRY);
  if (!answer)
    return FALSE;

  char *rest = answer->str;
  for (int i = 0; i < N_FIELDS; i++)
    fields[i] = g_ascii_strtoll(rest, &rest, 10);
  self->backlog = FALSE;
  for (int stream = 0; stream < N_STREAMS; stream++) {
    if (fields[FIELD_WRAPS + stream] != self->wraps[stream]) {
      self->wraps[stream] = fields[FIELD_WRAPS + stream];
      self->offsets[stream] = 0;
      overflows++;
    }
    if (!fetch_output(self, stream, MAX(fields[FIELD_SIZES + stream], 0), error))
      return FALSE;
  }

  g_mutex_lock(&self->lock);
  announce_newcomers(self, rest);
  if (!self->news.exited && fields[FIELD_STATUS] >= 0)
    self->brisk_until = g_get_monotonic_time() + BRISK_PERIOD;
  self->news.exited = fields[FIELD_STATUS] >= 0;
  self->news.status = (int)fields[FIELD_STATUS];
  self->news.writing = fields[FIELD_OPEN] || self->backlog;
  self->news.deserted = self->empty_scans > 1 && self->news.exited && !self->backlog;
  self->news.overflows += overflows;
  self->news.last_contact = g_get_monotonic_time();
  g_mutex_unlock(&self->lock);
  return TRUE;
}

static void
keep(DsKeeper *self)
{
  gboolean over = FALSE;

  self->brisk_until = g_get_monotonic_time() + BRISK_PERIOD;
  g_mutex_lock(&self->lock);
  while (!over && !g_cancellable_is_cancelled(self->cancellable)) {
    gboolean finishing = self->finishing;
    DsProgramFate fate = self->fate;
    GError *error = NULL;
    g_mutex_unlock(&self->lock);

    if (!look(self, fate, &error))
      g_clear_pointer(&self->script, ds_script_free);
    else if (finishing && (fate == DS_PROGRAM_LEAVE || self->news.deserted))
      over = succeeded(ds_script_run(self->script, &error, "%s", clean_up));
    over |= g_error_matches(error, DS_ERROR, DS_ERROR_REFUSED);

    gint64 now = g_get_monotonic_time();
    int pause = finishing || now < self->brisk_until ? BRISK_POLL_MS : CALM_POLL_MS;
    g_mutex_lock(&self->lock);
    if (error && self->news.error)
      pause = RETRY_MS;
    g_clear_error(&self->news.error);
    self->news.error = error;
    if (!over && (error || !self->backlog) && finishing == self->finishing)
      g_cond_wait_until(&self->woken, &self->lock, now + pause * G_TIME_SPAN_MILLISECOND);
  }
  g_mutex_unlock(&self->lock);
}

static gpointer
run_keeper(gpointer data)
{
  DsKeeper *self = data;
  GError *error = NULL;

  if (start_program(self, &error))
    keep(self);
  g_clear_pointer(&self->script, ds_script_free);
  g_clear_object(&self->machine);
  for (int stream = 0; stream < N_STREAMS; stream++)
    g_clear_object(&self->outputs[stream]);

  g_mutex_lock(&self->lock);
  if (error)
    self->news.error = error;
  self->news.done = TRUE;
  g_mutex_unlock(&self->lock);
  g_atomic_rc_box_release_full(self, keeper_clear);
  return NULL;
}

DsKeeper *
ds_keeper_new(DsShellMachine *machine, const DsCommandLine *command, const int outputs[2])
{
  DsKeeper *self = g_atomic_rc_box_new0(DsKeeper);

  self->cancellable = g_cancellable_new();
  self->machine = g_object_ref(machine);
  self->argv = g_strdupv((char **)command->argv);
  self->environment = g_strdupv((char **)command->environment);
  self->folder = g_strdup(command->folder);
  self->id = g_uuid_string_random();
  for (int stream = 0; stream < N_STREAMS; stream++)
    self->outputs[stream] = g_unix_output_stream_new(outputs[stream], TRUE);
  self->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->ending = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_mutex_init(&self->lock);
  g_cond_init(&self->woken);
  g_thread_unref(g_thread_new("ds-keeper", run_keeper, g_atomic_rc_box_acquire(self)));
  return self;
}

DsKeeperNews
ds_keeper_take_news(DsKeeper *self)
{
  g_mutex_lock(&self->lock);
  DsKeeperNews news = self->news;
  news.error = news.error ? g_error_copy(news.error) : NULL;
  self->news.newcomers = NULL;
  g_mutex_unlock(&self->lock);
  return news;
}

void
ds_keeper_finish(DsKeeper *self, DsProgramFate fate)
{
  g_mutex_lock(&self->lock);
  if (!self->finishing || fate != self->fate)
    g_cond_signal(&self->woken);
  self->finishing = TRUE;
  self->fate = fate;
  g_mutex_unlock(&self->lock);
}

void
ds_keeper_release(DsKeeper *self)
{
  g_cancellable_cancel(self->cancellable);
  ds_keeper_finish(self, self->fate);
  g_atomic_rc_box_release_full(self, keeper_clear);
}
