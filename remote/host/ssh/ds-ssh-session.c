#include "config.h"

#include "remote/host/ssh/ds-ssh-session.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/socket.h>

#include "model/ds-error.h"
#include "remote/host/machine/ds-tcp.h"
#include "remote/host/ssh/ds-ssh-hosts.h"

#define WAIT_MS 250
#define MAX_EMPTY_READS 1000
#define MIN_KEEPALIVE 2 /* libssh2's */

/* Settings that only `ssh` honours. */
static const char *const foreign_keywords[] = {
    "bindaddress",
    "bindinterface",
    "certificatefile",
    "checkhostip",
    "compression",
    "controlpath",
    "hostbasedauthentication",
    "knownhostscommand",
    "nohostauthenticationforlocalhost",
    "pkcs11provider",
    "preferredauthentications",
    "proxycommand",
    "revokedhostkeys",
    "setenv",
    "verifyhostkeydns",
};

static const struct {
  int method;
  const char *keyword;
} algorithms[] = {
    {LIBSSH2_METHOD_KEX, "kexalgorithms"}, {LIBSSH2_METHOD_CRYPT_CS, "ciphers"},
    {LIBSSH2_METHOD_CRYPT_SC, "ciphers"},  {LIBSSH2_METHOD_MAC_CS, "macs"},
    {LIBSSH2_METHOD_MAC_SC, "macs"},
};

static void
note_closed(DsSshSession *self)
{
  if (!self->error)
    g_set_error_literal(&self->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                        _("The connection was closed"));
}

/* That the server has hung up is left to the reading, which first takes what it had sent. */
static void
flush(DsSshSession *self)
{
  if (self->outgoing->len == 0 || self->error)
    return;
  gssize sent =
      send(self->fd, self->outgoing->data, self->outgoing->len, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0)
    g_byte_array_remove_range(self->outgoing, 0, (guint)sent);
  else if (errno != EAGAIN && errno != EINTR)
    g_byte_array_set_size(self->outgoing, 0);
}

static ssize_t
as_result(ssize_t size)
{
  return size < 0 ? -errno : size;
}

/* libssh2 talks to ssh-agent through these two as well. */
static ssize_t
on_send(libssh2_socket_t fd, const void *data, size_t size, int flags, void **abstract)
{
  DsSshSession *self = *abstract;

  if (fd != self->fd)
    return as_result(send(fd, data, size, flags | MSG_NOSIGNAL));
  if (self->error)
    return -EPIPE;
  g_byte_array_append(self->outgoing, data, (guint)size);
  flush(self);
  return (ssize_t)size;
}

static ssize_t
on_receive(libssh2_socket_t fd, void *data, size_t size, int flags, void **abstract)
{
  DsSshSession *self = *abstract;

  if (fd != self->fd)
    return as_result(recv(fd, data, size, flags));
  /* On some paths libssh2 spins until the server answers. */
  if (self->empty_reads > MAX_EMPTY_READS)
    ds_ssh_session_wait(self, NULL, TRUE);
  if (self->error)
    return -ECONNRESET;

  ssize_t received = recv(fd, data, size, MSG_DONTWAIT);
  if (received < 0 && (errno == EAGAIN || errno == EINTR)) {
    self->empty_reads++;
    return -EAGAIN;
  }
  if (received <= 0) {
    note_closed(self);
    return -ECONNRESET;
  }
  self->stirred = TRUE;
  self->silence = 0;
  self->empty_reads = 0;
  return received;
}

gboolean
ds_ssh_session_wait(DsSshSession *self, GArray *others, gboolean block)
{
  g_autoptr(GArray) polled =
      others ? g_array_ref(others) : g_array_new(FALSE, FALSE, sizeof(GPollFD));
  GPollFD own[2] = {{self->fd, G_IO_IN | (self->outgoing->len ? G_IO_OUT : 0), 0}, {-1, 0, 0}};

  if (self->error)
    return FALSE;
  gboolean watched = g_cancellable_make_pollfd(self->cancellable, &own[1]);
  g_array_append_vals(polled, own, G_N_ELEMENTS(own));
  gint64 before = g_get_monotonic_time();
  g_poll((GPollFD *)polled->data, polled->len, block ? WAIT_MS : 0);
  if (watched)
    g_cancellable_release_fd(self->cancellable);

  /* Only waiting counts: not the user's typing, nor time for which this process was stopped. */
  gint64 waited = g_get_monotonic_time() - before;
  self->silence += MIN(waited, WAIT_MS * G_TIME_SPAN_MILLISECOND);
  self->empty_reads = 0;
  flush(self);
  if (!g_cancellable_set_error_if_cancelled(self->cancellable, &self->error) &&
      self->silence > self->patience)
    g_set_error_literal(&self->error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                        _("The server did not answer"));
  return !self->error;
}

gboolean
ds_ssh_session_again(DsSshSession *self, gssize result)
{
  gboolean block = !self->stirred;

  self->stirred = FALSE;
  return result == LIBSSH2_ERROR_EAGAIN && ds_ssh_session_wait(self, NULL, block);
}

int
ds_ssh_session_result(DsSshSession *self, const void *pointer)
{
  return pointer ? 0 : libssh2_session_last_errno(self->ssh);
}

static gboolean
leave_to_ssh(GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "libssh2 cannot log in here");
  return FALSE;
}

gboolean
ds_ssh_session_give_up(DsSshSession *self, GError **error)
{
  if (!self->error || g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED))
    return leave_to_ssh(error);
  g_propagate_error(error, g_error_copy(self->error));
  return FALSE;
}

void
ds_ssh_session_free(DsSshSession *self)
{
  if (self->ssh) {
    libssh2_session_disconnect(self->ssh, "");
    note_closed(self);
    libssh2_session_free(self->ssh);
  }
  g_clear_object(&self->connection);
  g_clear_pointer(&self->jump, ds_ssh_process_free);
  g_byte_array_unref(self->outgoing);
  g_clear_error(&self->error);
  ds_ssh_config_unref(self->config);
  g_free(self);
}

static gboolean
has_greeting(gpointer connection)
{
  char byte;
  return recv(g_socket_get_fd(g_socket_connection_get_socket(connection)), &byte, 1,
              MSG_PEEK | MSG_DONTWAIT) > 0;
}

static gboolean
jump(DsSshSession *self, const char *hops, GError **error)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const char *comma = strrchr(hops, ',');
  g_autofree char *earlier = comma ? g_strndup(hops, (gsize)(comma - hops)) : NULL;
  g_autofree char *last = g_strconcat("ssh://", comma ? comma + 1 : hops, NULL);
  g_autofree char *goal = g_strdup_printf("[%s]:%d", self->config->host, self->config->port);
  int other;

  /* Taken apart here, since `ssh` refuses many a name, and any IPv6 address, in a URI. */
  g_autoptr(DsAddress) address = ds_address_parse(last, NULL);
  if (!address)
    return leave_to_ssh(error);
  self->jump = ds_ssh_process_new(self->config, error);
  self->connection = self->jump ? ds_socket_pair(&other, error) : NULL;
  if (!self->connection)
    return FALSE;
  ds_ssh_process_add_program(self->jump, builder);
  if (earlier)
    g_strv_builder_add_many(builder, "-J", earlier, NULL);
  g_strv_builder_add_many(builder, "-oControlMaster=no", "-W", goal, NULL);
  ds_ssh_add_host(address, builder);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  if (ds_ssh_process_start(self->jump, (const char *const *)argv, other, error) &&
      ds_ssh_process_await(self->jump, has_greeting, self->connection, self->cancellable, error))
    return TRUE;
  g_prefix_error(error, _("Through %s: "), hops);
  return FALSE;
}

static gboolean
is_plain(const DsSshConfig *config)
{
  for (gsize i = 0; i < G_N_ELEMENTS(foreign_keywords); i++)
    if (ds_ssh_config_is_on(config, foreign_keywords[i]))
      return FALSE;
  return !g_hash_table_contains(config->values, "identityagent") &&
         g_strcmp0(ds_ssh_config_get(config, "addressfamily"), "any") == 0;
}

/* libssh2 1.10 would strike out the names that it does not know with an overlapping memcpy(). */
static gboolean
prefer(DsSshSession *self, int method, const char *allowed)
{
  g_auto(GStrv) names = g_strsplit(allowed ? allowed : "", ",", -1);
  g_autoptr(GString) list = g_string_new(NULL);
  const char **supported = NULL;
  int count = libssh2_session_supported_algs(self->ssh, method, &supported);

  for (GStrv name = names; *name; name++)
    for (int i = 0; i < count; i++)
      if (g_str_equal(*name, supported[i]))
        g_string_append_printf(list, "%s%s", list->len ? "," : "", *name);
  if (count > 0)
    libssh2_free(self->ssh, (void *)supported);
  return list->len > 0 && libssh2_session_method_pref(self->ssh, method, list->str) == 0;
}

/* Only what the user's configuration allows, which leaves out libssh2's obsolete algorithms. */
static gboolean
choose_algorithms(DsSshSession *self, const DsKnownHost *known)
{
  g_autofree char *key_types = ds_known_host_list_types(known);

  for (gsize i = 0; i < G_N_ELEMENTS(algorithms); i++)
    if (!prefer(self, algorithms[i].method, ds_ssh_config_get(self->config, algorithms[i].keyword)))
      return FALSE;
  return prefer(self, LIBSSH2_METHOD_HOSTKEY, key_types);
}

static gpointer
start_library(gpointer unused)
{
  return GINT_TO_POINTER(libssh2_init(0));
}

static gboolean
make_session(DsSshSession *self)
{
  static GOnce once = G_ONCE_INIT;
  int keepalive = MAX(self->config->timeout / DS_SSH_KEEPALIVES_PER_TIMEOUT, MIN_KEEPALIVE);

  self->ssh =
      g_once(&once, start_library, NULL) ? NULL : libssh2_session_init_ex(NULL, NULL, NULL, self);
  if (!self->ssh)
    return FALSE;
  libssh2_session_set_blocking(self->ssh, FALSE);
  /* Its replacement needs libssh2 1.11.1. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  libssh2_session_callback_set(self->ssh, LIBSSH2_CALLBACK_SEND, (void *)on_send);
  libssh2_session_callback_set(self->ssh, LIBSSH2_CALLBACK_RECV, (void *)on_receive);
  G_GNUC_END_IGNORE_DEPRECATIONS
  libssh2_keepalive_config(self->ssh, TRUE, (unsigned)keepalive);
  self->patience = MAX(self->config->timeout, 2 * keepalive) * G_TIME_SPAN_SECOND;
  return TRUE;
}

static gboolean
reach(DsSshSession *self, GError **error)
{
  const DsSshConfig *config = self->config;
  const char *hops = ds_ssh_config_get(config, "proxyjump");
  size_t size;
  int result;

  if (!is_plain(config) || !make_session(self))
    return leave_to_ssh(error);
  g_autoptr(DsKnownHost) known = ds_known_host_look_up(config, self->cancellable, error);
  if (!known)
    return FALSE;
  if (!choose_algorithms(self, known))
    return leave_to_ssh(error);

  if (!hops)
    self->connection =
        ds_tcp_open(config->host, config->port, config->timeout, self->cancellable, error);
  if (hops ? !jump(self, hops, error) : !self->connection)
    return FALSE;
  self->fd = g_socket_get_fd(g_socket_connection_get_socket(self->connection));
  do
    result = libssh2_session_handshake(self->ssh, self->fd);
  while (ds_ssh_session_again(self, result));

  const char *key = result == 0 ? libssh2_session_hostkey(self->ssh, &size, NULL) : NULL;
  if (!key)
    return ds_ssh_session_give_up(self, error);
  return ds_known_host_check(known, (const guint8 *)key, size, self->cancellable, error);
}

DsSshSession *
ds_ssh_session_open(DsSshConfig *config, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsSshSession) self = g_new(DsSshSession, 1);

  *self = (DsSshSession){.config = ds_ssh_config_ref(config),
                         .cancellable = cancellable,
                         .fd = -1,
                         .outgoing = g_byte_array_new()};
  if (reach(self, error))
    return g_steal_pointer(&self);
  note_closed(self);
  return NULL;
}
