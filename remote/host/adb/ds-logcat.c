#include "remote/host/adb/ds-logcat.h"

#include "remote/host/adb/ds-adb-command.h"

#define MAX_EARLY_LINES 2000
#define MAX_LINE 16384
#define RETRY_MS 1000
#define FINISH_TIMEOUT (10 * G_TIME_SPAN_SECOND)

typedef struct {
  const char *level;
  char *text;
} Line;

struct _DsLogcat {
  char *serial;
  DsRecorder *recorder;
  GRegex *format;
  GCancellable *stop, *give_up;
  GHashTable *followed; /* pids */
  gint64 stopped;
  int readers; /* atomic */

  GMutex lock;
  guint run;
  GQueue early; /* Line */
  char *crash;
  gboolean exception_follows;
};

/* logcat starts from the beginning each time, so a reader counts what it has had. */
typedef struct {
  DsLogcat *logcat;
  int pid;
  double latest; /* the time of the last line taken, and how many had that time */
  guint at_latest;
  guint to_skip;
  gboolean caught_up;
} Reader;

static void
line_free(gpointer data)
{
  g_free(((Line *)data)->text);
  g_free(data);
}

/* Java's report names the exception on the first line that is not about the thread or the process.
 */
static void
look_for_crash(DsLogcat *self, const char *tag, const char *message)
{
  gboolean is_runtime = g_str_equal(tag, "AndroidRuntime");

  if (is_runtime && g_str_has_prefix(message, "FATAL EXCEPTION"))
    self->exception_follows = TRUE;
  else if (!self->crash &&
           ((is_runtime && self->exception_follows && !g_str_has_prefix(message, "Process:")) ||
            (g_str_equal(tag, "libc") && g_str_has_prefix(message, "Fatal signal"))))
    self->crash = g_strdup(message);
}

static void
store(DsLogcat *self, char priority, const char *tag, const char *message)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  const char *level = strchr("EFA", priority) ? "error" : priority == 'W' ? "warning" : "info";
  g_autofree char *text = g_strdup_printf("%s: %s", tag, message);

  look_for_crash(self, tag, message);
  if (self->run) {
    ds_recorder_log(self->recorder, self->run, level, "logcat", text);
    return;
  }
  g_queue_push_tail(&self->early, g_memdup2(&(Line){level, g_steal_pointer(&text)}, sizeof(Line)));
  if (self->early.length > MAX_EARLY_LINES)
    line_free(g_queue_pop_head(&self->early));
}

static gboolean
is_new(Reader *reader, double time)
{
  if (!reader->caught_up && time < reader->latest)
    return FALSE;
  if (!reader->caught_up && time == reader->latest && reader->to_skip > 0) {
    reader->to_skip--;
    return FALSE;
  }
  reader->caught_up = TRUE;
  if (time > reader->latest) {
    reader->latest = time;
    reader->at_latest = 0;
  }
  reader->at_latest += time == reader->latest;
  return TRUE;
}

static void
take_line(Reader *reader, const char *bytes, gsize size)
{
  g_autofree char *line = g_utf8_make_valid(bytes, (gssize)size);
  g_autoptr(GMatchInfo) match = NULL;

  if (!g_regex_match(reader->logcat->format, line, 0, &match))
    return;
  g_auto(GStrv) parts = g_match_info_fetch_all(match);
  if (is_new(reader, g_ascii_strtod(parts[1], NULL)))
    store(reader->logcat, parts[2][0], parts[3], parts[4]);
}

static void
read_log(Reader *reader, const char *options, GCancellable *cancellable)
{
  g_autofree char *script = g_strdup_printf(
      "exec logcat -v threadtime -v epoch -v usec --pid=%d %s 2>/dev/null", reader->pid, options);
  g_autoptr(GSocketConnection) command =
      ds_adb_command_start(reader->logcat->serial, script, cancellable, NULL);
  g_autoptr(GString) pending = g_string_new(NULL);
  DsAdbPacket kind;

  if (!command)
    return;
  g_socket_set_timeout(g_socket_connection_get_socket(command), 0);
  reader->caught_up = FALSE;
  reader->to_skip = reader->at_latest;
  while (ds_adb_command_read(command, &kind, pending, cancellable, NULL) && kind != DS_ADB_EXIT) {
    gsize start = 0;
    for (const char *end; (end = memchr(pending->str + start, '\n', pending->len - start));) {
      gsize length = (gsize)(end - pending->str) - start;
      take_line(reader, pending->str + start, MIN(length, MAX_LINE));
      start += length + 1;
    }
    g_string_erase(pending, 0, (gssize)start);
  }
}

static gpointer
run_reader(gpointer data)
{
  g_autofree Reader *reader = data;
  DsLogcat *self = reader->logcat;
  GPollFD stop;

  g_cancellable_make_pollfd(self->stop, &stop);
  do
    read_log(reader, "", self->stop);
  while (g_poll(&stop, 1, RETRY_MS) <= 0);
  g_cancellable_release_fd(self->stop);

  /* A crash's lines may still have been on their way. */
  read_log(reader, "-d", self->give_up);
  g_atomic_int_add(&self->readers, -1);
  return NULL;
}

DsLogcat *
ds_logcat_new(const char *serial, DsRecorder *recorder)
{
  DsLogcat *self = g_new(DsLogcat, 1);

  *self = (DsLogcat){
      .serial = g_strdup(serial),
      .recorder = g_object_ref(recorder),
      .format = g_regex_new("^ *(\\d+\\.\\d+) +\\d+ +\\d+ ([A-Z]) (.*?) *: (.*)", 0, 0, NULL),
      .stop = g_cancellable_new(),
      .give_up = g_cancellable_new(),
      .followed = g_hash_table_new(NULL, NULL),
  };
  g_mutex_init(&self->lock);
  return self;
}

void
ds_logcat_follow(DsLogcat *self, int pid)
{
  if (self->stopped || !g_hash_table_add(self->followed, GINT_TO_POINTER(pid)))
    return;
  g_atomic_int_inc(&self->readers);
  g_thread_unref(g_thread_new("ds-logcat", run_reader,
                              g_memdup2(&(Reader){self, .pid = pid}, sizeof(Reader))));
}

void
ds_logcat_set_run(DsLogcat *self, guint run)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  self->run = run;
  for (Line *line; (line = g_queue_pop_head(&self->early)); line_free(line))
    ds_recorder_log(self->recorder, run, line->level, "logcat", line->text);
}

gboolean
ds_logcat_finish(DsLogcat *self)
{
  if (!self->stopped) {
    self->stopped = g_get_monotonic_time();
    g_cancellable_cancel(self->stop);
  }
  if (g_get_monotonic_time() - self->stopped > FINISH_TIMEOUT)
    g_cancellable_cancel(self->give_up);
  if (g_atomic_int_get(&self->readers) > 0)
    return FALSE;
  g_clear_object(&self->recorder);
  return TRUE;
}

const char *
ds_logcat_get_crash(DsLogcat *self)
{
  return self->crash;
}

GBytes *
ds_logcat_dup_unstored(DsLogcat *self)
{
  if (self->early.length == 0)
    return NULL;

  GString *text = g_string_new(NULL);
  for (GList *link = self->early.head; link; link = link->next)
    g_string_append_printf(text, "%s\n", ((Line *)link->data)->text);
  return g_string_free_to_bytes(text);
}

void
ds_logcat_free(DsLogcat *self)
{
  g_queue_clear_full(&self->early, line_free);
  g_mutex_clear(&self->lock);
  g_hash_table_unref(self->followed);
  g_object_unref(self->stop);
  g_object_unref(self->give_up);
  g_regex_unref(self->format);
  g_clear_object(&self->recorder);
  g_free(self->crash);
  g_free(self->serial);
  g_free(self);
}
