#include "config.h"

#include "remote/host/ds-relay.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "remote/host/ds-processes.h"

#define N_STREAMS 2
#define READ_SIZE 65536
#define MAX_LINE 16384
#define MAX_EARLY_LINES 2000
/* Storing a flood would slow the program down. Its start and its end are what matter. */
#define BURST_LINES 5000
#define LINES_PER_SECOND 500
#define TAIL_LINES 50
#define QUIET_MS 250
#define MAX_UNDELIVERED ((gsize)4 << 20)

static const char *const sources[N_STREAMS] = {"stdout", "stderr"};

typedef struct {
  int stream;
  GBytes *bytes;
} Piece;

struct _DsRelay {
  DsRecorder *recorder;
  GSubprocess *keeper;
  GCancellable *stop;
  GThread *thread;
  int pipes[N_STREAMS];
  GString *lines[N_STREAMS]; /* the thread's own: what has no newline yet */

  double allowance; /* the thread's own: the lines that may be stored now */
  gint64 allowance_time;
  GQueue tail; /* Piece: the newest lines of a flood */
  guint64 dropped;
  guint flooded_run;

  GMutex lock;
  GCond delivered;
  guint run;
  GQueue early;       /* Piece: lines from before the first run */
  GQueue undelivered; /* Piece */
  gsize undelivered_size;
  gboolean closed;
};

static void
push_piece(GQueue *queue, int stream, const void *data, gsize size)
{
  Piece *piece = g_new(Piece, 1);
  *piece = (Piece){stream, g_bytes_new(data, size)};
  g_queue_push_tail(queue, piece);
}

static void
piece_free(gpointer data)
{
  Piece *piece = data;
  g_bytes_unref(piece->bytes);
  g_free(piece);
}

static void
end_flood(DsRelay *self)
{
  guint run = self->flooded_run;
  if (self->dropped > 0) {
    g_autofree char *text =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%.0f line of output came too fast to keep",
                                    "%.0f lines of output came too fast to keep", self->dropped),
                        (double)self->dropped);
    ds_recorder_log(self->recorder, run, "warning", "host", text);
  }
  self->dropped = 0;
  for (Piece *line; (line = g_queue_pop_head(&self->tail)); piece_free(line))
    ds_recorder_log(self->recorder, run, "info", sources[line->stream],
                    g_bytes_get_data(line->bytes, NULL));
}

static void
store_line(DsRelay *self, guint run, int stream, const char *text)
{
  gint64 now = g_get_monotonic_time();
  self->allowance = MIN(self->allowance + (double)(now - self->allowance_time) * LINES_PER_SECOND /
                                              G_USEC_PER_SEC,
                        BURST_LINES);
  self->allowance_time = now;

  /* Once it has run out, a second's worth must gather, so that gaps are few. */
  if (self->allowance >= (self->tail.length > 0 ? LINES_PER_SECOND : 1)) {
    end_flood(self);
    ds_recorder_log(self->recorder, run, "info", sources[stream], text);
    self->allowance--;
    return;
  }
  self->flooded_run = run;
  push_piece(&self->tail, stream, text, strlen(text) + 1);
  if (self->tail.length > TAIL_LINES) {
    piece_free(g_queue_pop_head(&self->tail));
    self->dropped++;
  }
}

static void
end_line(DsRelay *self, int stream)
{
  GString *line = self->lines[stream];

  if (line->len > 0 && line->str[line->len - 1] == '\r')
    g_string_truncate(line, line->len - 1);
  g_autofree char *text = g_utf8_make_valid(line->str, (gssize)line->len);
  g_string_truncate(line, 0);

  g_mutex_lock(&self->lock);
  guint run = self->run;
  if (!run)
    push_piece(&self->early, stream, text, strlen(text) + 1);
  if (self->early.length > MAX_EARLY_LINES)
    piece_free(g_queue_pop_head(&self->early));
  g_mutex_unlock(&self->lock);
  if (run)
    store_line(self, run, stream, text);
}

static void
take(DsRelay *self, int stream, const char *data, gsize size)
{
  /* A program that outruns the host waits, as it would for a slow terminal. */
  g_mutex_lock(&self->lock);
  while (self->undelivered_size > MAX_UNDELIVERED && !g_cancellable_is_cancelled(self->stop))
    g_cond_wait(&self->delivered, &self->lock);
  push_piece(&self->undelivered, stream, data, size);
  self->undelivered_size += size;
  g_mutex_unlock(&self->lock);

  for (gsize i = 0; i < size; i++) {
    if (data[i] != '\n')
      g_string_append_c(self->lines[stream], data[i]);
    if (data[i] == '\n' || self->lines[stream]->len >= MAX_LINE)
      end_line(self, stream);
  }
}

static gpointer
relay(gpointer data)
{
  DsRelay *self = data;
  g_autofree char *buffer = g_malloc(READ_SIZE);
  GPollFD polled[N_STREAMS + 1] = {{self->pipes[0], G_IO_IN, 0}, {self->pipes[1], G_IO_IN, 0}};
  gboolean last_round = FALSE;

  g_cancellable_make_pollfd(self->stop, &polled[N_STREAMS]);
  while (!last_round && (polled[0].fd >= 0 || polled[1].fd >= 0)) {
    last_round = g_cancellable_is_cancelled(self->stop);
    int ready = g_poll(polled, G_N_ELEMENTS(polled), self->tail.length > 0 ? QUIET_MS : -1);
    if (ready == 0)
      end_flood(self);
    if (ready <= 0)
      continue;
    for (int stream = 0; stream < N_STREAMS; stream++) {
      gssize size = polled[stream].revents ? read(polled[stream].fd, buffer, READ_SIZE) : -1;
      if (size > 0)
        take(self, stream, buffer, (gsize)size);
      else if (size == 0)
        polled[stream].fd = -1;
    }
  }
  g_cancellable_release_fd(self->stop);

  for (int stream = 0; stream < N_STREAMS; stream++)
    if (self->lines[stream]->len > 0)
      end_line(self, stream);
  end_flood(self);
  g_mutex_lock(&self->lock);
  self->closed = TRUE;
  g_mutex_unlock(&self->lock);
  return NULL;
}

/* A program that outlives its host would die of SIGPIPE at its next line. So a shell holds the
 * pipes open too, and starts to drain them when its own input, which comes from here, closes. */
static GSubprocess *
start_keeper(const int pipes[N_STREAMS])
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE |
                                G_SUBPROCESS_FLAGS_STDERR_SILENCE);

  for (int stream = 0; stream < N_STREAMS; stream++)
    g_subprocess_launcher_take_fd(launcher, fcntl(pipes[stream], F_DUPFD_CLOEXEC, 5), 3 + stream);
  g_subprocess_launcher_set_cwd(launcher, "/");
  g_subprocess_launcher_set_child_setup(launcher, ds_process_begin_session, NULL, NULL);
  return g_subprocess_launcher_spawn(launcher, NULL, "/bin/sh", "-c",
                                     "read -r line; cat <&3 & exec cat <&4", NULL);
}

DsRelay *
ds_relay_new(int outputs[2], DsRecorder *recorder, GError **error)
{
  int output[2], errors[2];

  if (!g_unix_open_pipe(output, FD_CLOEXEC, error))
    return NULL;
  if (!g_unix_open_pipe(errors, FD_CLOEXEC, error)) {
    close(output[0]);
    close(output[1]);
    return NULL;
  }
  outputs[0] = output[1];
  outputs[1] = errors[1];

  DsRelay *self = g_new(DsRelay, 1);
  *self = (DsRelay){
      .recorder = g_object_ref(recorder),
      .stop = g_cancellable_new(),
      .allowance = BURST_LINES,
      .pipes = {output[0], errors[0]},
      .lines = {g_string_new(NULL), g_string_new(NULL)},
  };
  g_mutex_init(&self->lock);
  g_cond_init(&self->delivered);
  self->keeper = start_keeper(self->pipes);
  self->thread = g_thread_new("ds-relay", relay, self);
  return self;
}

void
ds_relay_set_run(DsRelay *self, guint run)
{
  g_mutex_lock(&self->lock);
  self->run = run;
  for (Piece *line; (line = g_queue_pop_head(&self->early)); piece_free(line))
    ds_recorder_log(self->recorder, run, "info", sources[line->stream],
                    g_bytes_get_data(line->bytes, NULL));
  g_mutex_unlock(&self->lock);
}

gboolean
ds_relay_deliver(DsRelay *self, DsTarget *target)
{
  g_mutex_lock(&self->lock);
  GQueue pieces = self->undelivered;
  gboolean closed = self->closed;
  g_queue_init(&self->undelivered);
  self->undelivered_size = 0;
  g_cond_signal(&self->delivered);
  g_mutex_unlock(&self->lock);

  for (Piece *piece; (piece = g_queue_pop_head(&pieces)); piece_free(piece))
    g_signal_emit_by_name(target, "output", STDOUT_FILENO + piece->stream, piece->bytes);
  return !closed;
}

void
ds_relay_stop(DsRelay *self)
{
  g_mutex_lock(&self->lock);
  g_cancellable_cancel(self->stop);
  g_cond_signal(&self->delivered);
  g_mutex_unlock(&self->lock);
}

void
ds_relay_free(DsRelay *self)
{
  ds_relay_stop(self);
  g_thread_join(self->thread);
  if (self->keeper)
    g_output_stream_close(g_subprocess_get_stdin_pipe(self->keeper), NULL, NULL);
  g_clear_object(&self->keeper);
  for (int stream = 0; stream < N_STREAMS; stream++) {
    close(self->pipes[stream]);
    g_string_free(self->lines[stream], TRUE);
  }
  g_queue_clear_full(&self->early, piece_free);
  g_queue_clear_full(&self->undelivered, piece_free);
  g_cond_clear(&self->delivered);
  g_mutex_clear(&self->lock);
  g_object_unref(self->stop);
  g_object_unref(self->recorder);
  g_free(self);
}
