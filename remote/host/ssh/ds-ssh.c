/* A machine over SSH: it chooses the client, and logs in again when the connection has been lost.
 */
#include "remote/host/machine/ds-transports.h"

#include "remote/host/machine/ds-handshake.h"
#include "remote/host/ssh/ds-ssh-client.h"

#define TURN_POLL_MS 20

#define DS_TYPE_SSH_SHELL (ds_ssh_shell_get_type())
G_DECLARE_FINAL_TYPE(DsSshShell, ds_ssh_shell, DS, SSH_SHELL, GObject)

struct _DsSshShell {
  GObject parent;
  DsSshConfig *config;
  GMutex lock;
  const DsSshClient *client;
  DsShell *login;
};

static void shell_init(DsShellInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsSshShell, ds_ssh_shell, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_SHELL, shell_init))

static void
log_in(DsSshShell *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) cause = NULL;

  g_clear_object(&self->login);
  self->login = self->client->log_in(self->config, cancellable, &cause);
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)) {
    g_clear_error(&cause);
    self->login = ds_ssh_system_client.log_in(self->config, cancellable, &cause);
    if (self->login)
      self->client = &ds_ssh_system_client;
  }
  if (cause)
    g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s: ", self->config->address->text);
}

static DsShell *
get_login(DsShell *shell, GCancellable *cancellable, GError **error)
{
  DsSshShell *self = DS_SSH_SHELL(shell);

  /* Another thread may hold the lock for as long as the user takes to answer. */
  while (!g_mutex_trylock(&self->lock))
    if (!ds_pause(TURN_POLL_MS, cancellable, error))
      return NULL;
  if (!self->login || !self->client->is_alive(self->login))
    log_in(self, cancellable, error);
  DsShell *login = self->login ? g_object_ref(self->login) : NULL;
  g_mutex_unlock(&self->lock);
  return login;
}

static GSocketConnection *
open_command(DsShell *self, const char *command, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsShell) login = get_login(self, cancellable, error);
  return login ? DS_SHELL_GET_IFACE(login)->open_command(login, command, cancellable, error) : NULL;
}

static GSocketConnection *
open_port(DsShell *self, const char *host, int port, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsShell) login = get_login(self, cancellable, error);
  return login ? DS_SHELL_GET_IFACE(login)->open_port(login, host, port, cancellable, error) : NULL;
}

static gboolean
upload(DsShell *self, GBytes *contents, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsShell) login = get_login(self, cancellable, error);
  return login && DS_SHELL_GET_IFACE(login)->upload(login, contents, path, cancellable, error);
}

static void
shell_init(DsShellInterface *iface)
{
  iface->open_command = open_command;
  iface->open_port = open_port;
  iface->upload = upload;
}

static void
ds_ssh_shell_finalize(GObject *object)
{
  DsSshShell *self = DS_SSH_SHELL(object);

  g_clear_object(&self->login);
  ds_ssh_config_unref(self->config);
  g_mutex_clear(&self->lock);
  G_OBJECT_CLASS(ds_ssh_shell_parent_class)->finalize(object);
}

static void
ds_ssh_shell_class_init(DsSshShellClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_ssh_shell_finalize;
}

static void
ds_ssh_shell_init(DsSshShell *self)
{
  g_mutex_init(&self->lock);
  self->client = &ds_ssh_library_client;
}

DsMachine *
ds_ssh_connect(const DsAddress *address, const DsConnectOptions *options, GCancellable *cancellable,
               GError **error)
{
  DsSshConfig *config = ds_ssh_config_read(address, options, cancellable, error);
  if (!config)
    return NULL;

  g_autoptr(DsSshShell) self = g_object_new(DS_TYPE_SSH_SHELL, NULL);
  self->config = config;
  log_in(self, cancellable, error);
  return self->login ? ds_shell_machine_new(DS_SHELL(self), address, options) : NULL;
}
