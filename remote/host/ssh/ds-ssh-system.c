/* A login through the system's `ssh`: one control master, and a client of it for each stream. */
#include "remote/host/ssh/ds-ssh-client.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#include "remote/host/ds-processes.h"
#include "remote/host/machine/ds-tcp.h"
#include "remote/host/ssh/ds-ssh-process.h"

#define DS_TYPE_SYSTEM_SSH (ds_system_ssh_get_type())
G_DECLARE_FINAL_TYPE(DsSystemSsh, ds_system_ssh, DS, SYSTEM_SSH, GObject)

struct _DsSystemSsh {
  GObject parent;
  DsSshConfig *config;
  DsSshProcess *master; /* it never starts if the user has a master of their own */
  char *socket;         /* NULL in that case */
};

static void shell_init(DsShellInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsSystemSsh, ds_system_ssh, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_SHELL, shell_init))

/* Should the master have gone, the proxy command keeps a client from logging in by itself. */
static void
add_client_options(const DsSystemSsh *self, GStrvBuilder *argv)
{
  g_autofree char *path = self->socket ? g_strconcat("-oControlPath=", self->socket, NULL) : NULL;

  g_strv_builder_add_many(argv, "-oControlMaster=no", "-oProxyCommand=false", "-oBatchMode=yes",
                          path, NULL);
}

static GSocketConnection *
open_stream(DsSystemSsh *self, const char *option, const char *command, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  int other;

  ds_ssh_process_add_program(self->master, builder);
  add_client_options(self, builder);
  g_strv_builder_add(builder, option);
  ds_ssh_add_host(self->config->address, builder);
  g_strv_builder_add_many(builder, command, NULL);
  g_auto(GStrv) argv = g_strv_builder_end(builder);

  g_autoptr(GSocketConnection) stream = ds_socket_pair(&other, error);
  if (!stream)
    return NULL;
  g_subprocess_launcher_take_stdin_fd(launcher, fcntl(other, F_DUPFD_CLOEXEC, 3));
  g_subprocess_launcher_take_stdout_fd(launcher, other);
  g_subprocess_launcher_set_child_setup(launcher, ds_process_begin_session, NULL, NULL);
  g_autoptr(GSubprocess) client =
      g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error);
  return client ? g_steal_pointer(&stream) : NULL;
}

static GSocketConnection *
open_command(DsShell *self, const char *command, GCancellable *cancellable, GError **error)
{
  return open_stream(DS_SYSTEM_SSH(self), "-oClearAllForwardings=yes", command, error);
}

static GSocketConnection *
open_port(DsShell *self, const char *host, int port, GCancellable *cancellable, GError **error)
{
  g_autofree char *option = g_strdup_printf("-W[%s]:%d", host, port);
  return open_stream(DS_SYSTEM_SSH(self), option, NULL, error);
}

static gboolean
upload(DsShell *shell, GBytes *contents, const char *path, GCancellable *cancellable,
       GError **error)
{
  DsSystemSsh *self = DS_SYSTEM_SSH(shell);
  const char *folder = ds_ssh_process_get_folder(self->master);
  g_autofree char *source = g_strdup_printf("%s/%08x", folder, g_random_int());
  g_autofree char *script = g_strconcat(source, ".sftp", NULL);
  g_autofree char *quoted = g_shell_quote(path);
  g_autofree char *commands = g_strdup_printf("put %s %s\n", source, quoted);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  /* The socket alone says where this goes. */
  if (!self->socket) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        "The master is the user's own");
    return FALSE;
  }
  g_strv_builder_add_many(builder, "sftp", "-F", "/dev/null", "-b", script, NULL);
  add_client_options(self, builder);
  g_strv_builder_add(builder, "localhost");
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *output =
      g_file_set_contents_full(source, g_bytes_get_data(contents, NULL),
                               (gssize)g_bytes_get_size(contents), G_FILE_SET_CONTENTS_NONE, 0600,
                               error) &&
              g_file_set_contents_full(script, commands, -1, G_FILE_SET_CONTENTS_NONE, 0600, error)
          ? ds_ssh_run_tool((const char *const *)argv, 0, cancellable, error)
          : NULL;
  (void)g_unlink(source);
  (void)g_unlink(script);
  return output != NULL;
}

static void
shell_init(DsShellInterface *iface)
{
  iface->open_command = open_command;
  iface->open_port = open_port;
  iface->upload = upload;
}

static void
ds_system_ssh_finalize(GObject *object)
{
  DsSystemSsh *self = DS_SYSTEM_SSH(object);

  if (self->socket)
    (void)g_unlink(self->socket);
  g_clear_pointer(&self->master, ds_ssh_process_free);
  ds_ssh_config_unref(self->config);
  g_free(self->socket);
  G_OBJECT_CLASS(ds_system_ssh_parent_class)->finalize(object);
}

static void
ds_system_ssh_class_init(DsSystemSshClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_system_ssh_finalize;
}

static void
ds_system_ssh_init(DsSystemSsh *self)
{
}

static gboolean
has_own_master(const DsSshConfig *config)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  if (!ds_ssh_config_get(config, "controlpath"))
    return FALSE;
  ds_ssh_config_add_program(config, builder);
  g_strv_builder_add(builder, "-Ocheck");
  ds_ssh_add_host(config->address, builder);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *output = ds_ssh_run_tool((const char *const *)argv, 0, NULL, NULL);
  return output != NULL;
}

/* The master makes its socket once it has logged in, and removes it as it ends. */
static gboolean
has_socket(gpointer self)
{
  return g_file_test(DS_SYSTEM_SSH(self)->socket, G_FILE_TEST_EXISTS);
}

static gboolean
is_alive(DsShell *shell)
{
  DsSystemSsh *self = DS_SYSTEM_SSH(shell);
  return self->socket ? has_socket(self) && ds_ssh_process_is_running(self->master)
                      : has_own_master(self->config);
}

static DsShell *
log_in(DsSshConfig *config, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsSystemSsh) self = g_object_new(DS_TYPE_SYSTEM_SSH, NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *keepalive = g_strdup_printf(
      "-oServerAliveInterval=%d", MAX(config->timeout / DS_SSH_KEEPALIVES_PER_TIMEOUT, 1));

  self->config = ds_ssh_config_ref(config);
  self->master = ds_ssh_process_new(config, error);
  if (!self->master)
    return NULL;
  if (has_own_master(config))
    return DS_SHELL(g_steal_pointer(&self));

  self->socket = g_build_filename(ds_ssh_process_get_folder(self->master), "master", NULL);
  ds_ssh_process_add_program(self->master, builder);
  g_strv_builder_add_many(builder, "-N", "-oControlMaster=yes", "-S", self->socket,
                          "-oClearAllForwardings=yes", keepalive, "-oServerAliveCountMax=2", NULL);
  ds_ssh_add_host(config->address, builder);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  return ds_ssh_process_start(self->master, (const char *const *)argv, -1, error) &&
                 ds_ssh_process_await(self->master, has_socket, self, cancellable, error)
             ? DS_SHELL(g_steal_pointer(&self))
             : NULL;
}

const DsSshClient ds_ssh_system_client = {log_in, is_alive};
