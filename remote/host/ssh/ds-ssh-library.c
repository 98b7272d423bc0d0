/* A login through libssh2. One thread owns the session, and does what others ask of it in turn. */
#include "config.h"

#include "remote/host/ssh/ds-ssh-client.h"

#include <glib/gi18n-lib.h>
#include <libssh2_sftp.h>
#include <sys/eventfd.h>

#include "remote/host/machine/ds-tcp.h"
#include "remote/host/ssh/ds-ssh-pump.h"

#define CANCEL_POLL (20 * G_TIME_SPAN_MILLISECOND)
#define SFTP_VERSION_REPLY 2

#define DS_TYPE_LIBRARY_SSH (ds_library_ssh_get_type())
G_DECLARE_FINAL_TYPE(DsLibrarySsh, ds_library_ssh, DS, LIBRARY_SSH, GObject)

struct _DsLibrarySsh {
  GObject parent;
  GThread *thread;
  GCancellable *stop;
  int wake, timeout;
  DsSshSession *session; /* these two are the thread's own */
  DsSshPump *pump;

  GMutex lock;
  GCond done;
  GQueue jobs;
  GError *lost;
};

typedef struct _Job Job;

struct _Job {
  gboolean (*run)(DsLibrarySsh *self, Job *job);
  char *text; /* a command, a subsystem, a host or a path */
  int port;
  gboolean subsystem;
  int fd; /* for the channel; -1 once that has it */
  GBytes *contents;
  gboolean finished, succeeded;
  int abandoned; /* atomic */
};

static void shell_init(DsShellInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsLibrarySsh, ds_library_ssh, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_SHELL, shell_init))

static void
job_clear(gpointer data)
{
  Job *job = data;

  if (job->fd >= 0)
    close(job->fd);
  g_free(job->text);
  g_clear_pointer(&job->contents, g_bytes_unref);
}

static gboolean
again(DsLibrarySsh *self, gssize result)
{
  return ds_ssh_pump_again(self->pump, result);
}

static gboolean
bridge(DsLibrarySsh *self, Job *job, LIBSSH2_CHANNEL *channel, gboolean usable)
{
  if (channel)
    ds_ssh_pump_add(self->pump, channel, usable ? g_steal_fd(&job->fd) : -1);
  return channel && usable;
}

static gboolean
run_command(DsLibrarySsh *self, Job *job)
{
  LIBSSH2_CHANNEL *channel = ds_ssh_pump_open_session(self->pump);
  const char *kind = job->subsystem ? "subsystem" : "exec";
  int result;

  if (!channel)
    return FALSE;
  libssh2_channel_handle_extended_data2(channel, LIBSSH2_CHANNEL_EXTENDED_DATA_IGNORE);
  do
    result = libssh2_channel_process_startup(channel, kind, (unsigned)strlen(kind), job->text,
                                             (unsigned)strlen(job->text));
  while (again(self, result));
  return bridge(self, job, channel, result == 0);
}

static gboolean
run_forward(DsLibrarySsh *self, Job *job)
{
  LIBSSH2_CHANNEL *channel;

  do
    channel = libssh2_channel_direct_tcpip(self->session->ssh, job->text, job->port);
  while (again(self, ds_ssh_session_result(self->session, channel)));
  return bridge(self, job, channel, TRUE);
}

static gboolean
write_file(DsLibrarySsh *self, Job *job, LIBSSH2_SFTP_HANDLE *file)
{
  gsize size, done = 0;
  const char *data = g_bytes_get_data(job->contents, &size);
  gint64 moved = g_get_monotonic_time();

  while (done < size && !g_atomic_int_get(&job->abandoned)) {
    gssize written = libssh2_sftp_write(file, data + done, size - done);
    if (written > 0) {
      done += (gsize)written;
      moved = g_get_monotonic_time();
    } else if (!again(self, written ? written : LIBSSH2_ERROR_EAGAIN) ||
               g_get_monotonic_time() - moved > self->timeout * G_TIME_SPAN_SECOND) {
      break;
    }
  }
  return done == size;
}

/* libssh2 waits for ever for a file server that has ended, so each step has a deadline. */
static gboolean
again_until(DsLibrarySsh *self, gssize result, gint64 began)
{
  return again(self, result) && g_get_monotonic_time() - began < self->timeout * G_TIME_SPAN_SECOND;
}

static gboolean
run_upload(DsLibrarySsh *self, Job *job)
{
  gint64 began = g_get_monotonic_time();
  LIBSSH2_SFTP *sftp;
  LIBSSH2_SFTP_HANDLE *file;

  do
    sftp = libssh2_sftp_init(self->session->ssh);
  while (again_until(self, ds_ssh_session_result(self->session, sftp), began));
  if (!sftp)
    return FALSE;
  do
    file = libssh2_sftp_open_ex(sftp, job->text, (unsigned)strlen(job->text),
                                LIBSSH2_FXF_WRITE | LIBSSH2_FXF_CREAT | LIBSSH2_FXF_TRUNC, 0600,
                                LIBSSH2_SFTP_OPENFILE);
  while (again_until(self, ds_ssh_session_result(self->session, file), began));

  gboolean written = file && write_file(self, job, file);
  began = g_get_monotonic_time();
  while (file && again_until(self, libssh2_sftp_close_handle(file), began))
    continue;
  while (again_until(self, libssh2_sftp_shutdown(sftp), began))
    continue;
  return written;
}

static Job *
take_job(DsLibrarySsh *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  return g_queue_pop_head(&self->jobs);
}

static void
finish_job(DsLibrarySsh *self, Job *job, gboolean succeeded)
{
  g_mutex_lock(&self->lock);
  if (self->session->error && !self->lost)
    self->lost = g_error_copy(self->session->error);
  if (job) {
    job->finished = TRUE;
    job->succeeded = succeeded;
    g_atomic_rc_box_release_full(job, job_clear);
  }
  g_cond_broadcast(&self->done);
  g_mutex_unlock(&self->lock);
}

static gpointer
serve(gpointer data)
{
  DsLibrarySsh *self = data;

  self->pump = ds_ssh_pump_new(self->session, self->wake);
  do {
    for (Job *job; (job = take_job(self));)
      finish_job(self, job, !g_atomic_int_get(&job->abandoned) && job->run(self, job));
  } while (ds_ssh_pump_turn(self->pump));

  finish_job(self, NULL, FALSE);
  for (Job *job; (job = take_job(self));)
    finish_job(self, job, FALSE);
  g_clear_pointer(&self->pump, ds_ssh_pump_free);
  g_clear_pointer(&self->session, ds_ssh_session_free);
  return NULL;
}

static gboolean
perform(DsLibrarySsh *self, Job wanted, GCancellable *cancellable, GError **error)
{
  Job *job = g_atomic_rc_box_dup(sizeof wanted, &wanted);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (!self->lost) {
    g_queue_push_tail(&self->jobs, g_atomic_rc_box_acquire(job));
    eventfd_write(self->wake, 1);
  }
  while (!job->finished && !self->lost && !g_cancellable_is_cancelled(cancellable))
    g_cond_wait_until(&self->done, &self->lock, g_get_monotonic_time() + CANCEL_POLL);

  gboolean succeeded = job->succeeded;
  g_atomic_int_set(&job->abandoned, TRUE);
  g_atomic_rc_box_release_full(job, job_clear);
  if (succeeded || g_cancellable_set_error_if_cancelled(cancellable, error))
    return succeeded;
  if (self->lost)
    g_propagate_error(error, g_error_copy(self->lost));
  else
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED,
                        _("The SSH server refused the request"));
  return FALSE;
}

static GSocketConnection *
open_stream(DsShell *self, Job job, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) stream = ds_socket_pair(&job.fd, error);
  if (!stream)
    return NULL;
  job.text = g_strdup(text);
  return perform(DS_LIBRARY_SSH(self), job, cancellable, error) ? g_steal_pointer(&stream) : NULL;
}

static GSocketConnection *
open_command(DsShell *self, const char *command, GCancellable *cancellable, GError **error)
{
  return open_stream(self, (Job){.run = run_command}, command, cancellable, error);
}

static GSocketConnection *
open_port(DsShell *self, const char *host, int port, GCancellable *cancellable, GError **error)
{
  return open_stream(self, (Job){.run = run_forward, .port = port}, host, cancellable, error);
}

/* Sends the first packet of the protocol, to learn at once what libssh2 would only wait for: that
 * the file server is missing, or that a start-up file talks over it. */
static gboolean
has_sftp(DsShell *self, GCancellable *cancellable)
{
  static const guint8 init[] = {0, 0, 0, 5, 1, 0, 0, 0, 3};
  g_autoptr(GSocketConnection) stream =
      open_stream(self, (Job){.run = run_command, .subsystem = TRUE}, "sftp", cancellable, NULL);
  guint8 reply[5] = {0};

  if (!stream)
    return FALSE;
  g_socket_set_timeout(g_socket_connection_get_socket(stream),
                       (guint)DS_LIBRARY_SSH(self)->timeout);
  return g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(stream)), init,
                                   sizeof init, NULL, cancellable, NULL) &&
         g_input_stream_read_all(g_io_stream_get_input_stream(G_IO_STREAM(stream)), reply,
                                 sizeof reply, NULL, cancellable, NULL) &&
         reply[0] == 0 && reply[4] == SFTP_VERSION_REPLY;
}

static gboolean
upload(DsShell *self, GBytes *contents, const char *path, GCancellable *cancellable, GError **error)
{
  if (!has_sftp(self, cancellable)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "The server has no SFTP");
    return FALSE;
  }
  return perform(
      DS_LIBRARY_SSH(self),
      (Job){.run = run_upload, .text = g_strdup(path), .fd = -1, .contents = g_bytes_ref(contents)},
      cancellable, error);
}

static void
shell_init(DsShellInterface *iface)
{
  iface->open_command = open_command;
  iface->open_port = open_port;
  iface->upload = upload;
}

static void
ds_library_ssh_finalize(GObject *object)
{
  DsLibrarySsh *self = DS_LIBRARY_SSH(object);

  g_cancellable_cancel(self->stop);
  g_thread_join(self->thread);
  g_object_unref(self->stop);
  close(self->wake);
  g_clear_error(&self->lost);
  g_cond_clear(&self->done);
  g_mutex_clear(&self->lock);
  G_OBJECT_CLASS(ds_library_ssh_parent_class)->finalize(object);
}

static void
ds_library_ssh_class_init(DsLibrarySshClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_library_ssh_finalize;
}

static void
ds_library_ssh_init(DsLibrarySsh *self)
{
  self->stop = g_cancellable_new();
  self->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  g_mutex_init(&self->lock);
  g_cond_init(&self->done);
}

static gboolean
is_alive(DsShell *shell)
{
  DsLibrarySsh *self = DS_LIBRARY_SSH(shell);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  return !self->lost;
}

static DsShell *
log_in(DsSshConfig *config, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsSshSession) session = ds_ssh_session_open(config, cancellable, error);
  if (!session || !ds_ssh_session_log_in(session, error))
    return NULL;

  DsLibrarySsh *self = g_object_new(DS_TYPE_LIBRARY_SSH, NULL);
  session->cancellable = self->stop;
  self->timeout = config->timeout;
  self->session = g_steal_pointer(&session);
  self->thread = g_thread_new("ds-ssh", serve, self);
  return DS_SHELL(self);
}

const DsSshClient ds_ssh_library_client = {log_in, is_alive};
