/* A machine whose agents are reached directly, with a token that the user set at both ends. */
#include "config.h"

#include "remote/host/machine/ds-transports.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/machine/ds-ports.h"
#include "remote/host/machine/ds-tcp.h"

#define CONNECT_TIMEOUT 5

#define DS_TYPE_TCP_MACHINE (ds_tcp_machine_get_type())
G_DECLARE_FINAL_TYPE(DsTcpMachine, ds_tcp_machine, DS, TCP_MACHINE, DsMachine)

struct _DsTcpMachine {
  DsMachine parent;
  DsPorts ports;
  GStrv addresses; /* numeric, so that a scan looks the name up once */
};

G_DEFINE_FINAL_TYPE(DsTcpMachine, ds_tcp_machine, DS_TYPE_MACHINE)

static GSocketConnection *
open_port(DsMachine *machine, int port, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) cause = NULL;

  for (GStrv address = DS_TCP_MACHINE(machine)->addresses; *address; address++) {
    g_autoptr(GError) failure = NULL;
    GSocketConnection *stream = ds_tcp_open(*address, port, CONNECT_TIMEOUT, cancellable, &failure);
    if (stream)
      return stream;
    /* A refusal tells more than that the host's other addresses have no route. */
    if (!g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)) {
      g_clear_error(&cause);
      cause = g_steal_pointer(&failure);
    }
  }
  g_propagate_error(error, g_steal_pointer(&cause));
  return NULL;
}

static GPtrArray *
list_programs(DsMachine *self, GCancellable *cancellable, GError **error)
{
  return ds_ports_list(&DS_TCP_MACHINE(self)->ports, cancellable, error);
}

static DsTarget *
attach(DsMachine *self, int pid, const DsTargetPlan *plan, DsRecorder *recorder, GError **error)
{
  return ds_ports_attach(&DS_TCP_MACHINE(self)->ports, pid, plan, recorder);
}

static void
ds_tcp_machine_finalize(GObject *object)
{
  g_strfreev(DS_TCP_MACHINE(object)->addresses);
  G_OBJECT_CLASS(ds_tcp_machine_parent_class)->finalize(object);
}

static void
ds_tcp_machine_class_init(DsTcpMachineClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_tcp_machine_finalize;
  DS_MACHINE_CLASS(class)->list_programs = list_programs;
  DS_MACHINE_CLASS(class)->attach = attach;
}

static void
ds_tcp_machine_init(DsTcpMachine *self)
{
}

static GStrv
resolve(const char *host, GCancellable *cancellable, GError **error)
{
  g_autoptr(GStrvBuilder) addresses = g_strv_builder_new();
  g_autoptr(GResolver) resolver = g_resolver_get_default();

  if (strchr(host, ':')) {
    g_strv_builder_add(addresses, host);
    return g_strv_builder_end(addresses);
  }
  GList *found = g_resolver_lookup_by_name(resolver, host, cancellable, error);
  if (!found)
    return NULL;
  for (GList *item = found; item; item = item->next) {
    g_autofree char *text = g_inet_address_to_string(item->data);
    g_strv_builder_add(addresses, text);
  }
  g_resolver_free_addresses(found);
  return g_strv_builder_end(addresses);
}

DsMachine *
ds_tcp_connect(const DsAddress *address, const DsConnectOptions *options, GCancellable *cancellable,
               GError **error)
{
  DsConnectOptions own = *options;

  if (!own.token || !*own.token)
    own.token = g_getenv(DS_ENV_TOKEN);
  if (!own.token || !*own.token || strlen(own.token) >= DS_WIRE_TOKEN_SIZE) {
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                _("%s needs the token, of at most %d bytes, that its programs were given in %s"),
                address->text, DS_WIRE_TOKEN_SIZE - 1, DS_ENV_TOKEN);
    return NULL;
  }
  GStrv addresses = resolve(address->host, cancellable, error);
  if (!addresses)
    return NULL;

  DsTcpMachine *self = ds_machine_new(DS_TYPE_TCP_MACHINE, address, &own);
  self->addresses = addresses;
  self->ports = (DsPorts){
      .machine = DS_MACHINE(self),
      .open = open_port,
      .token = ds_machine_get_options(DS_MACHINE(self))->token,
      .first = address->port ? address->port : DS_WIRE_FIRST_PORT,
      .last = address->port ? address->port : DS_WIRE_LAST_PORT,
  };
  return DS_MACHINE(self);
}
