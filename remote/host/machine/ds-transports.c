#include "remote/host/machine/ds-transports.h"

static DsConnect *const transports[] = {
    [DS_TRANSPORT_LOCAL] = ds_local_connect,
    [DS_TRANSPORT_TCP] = ds_tcp_connect,
    [DS_TRANSPORT_SSH] = ds_ssh_connect,
    [DS_TRANSPORT_ADB] = ds_adb_connect,
};

DsMachine *
ds_machine_connect(const DsAddress *address, const DsConnectOptions *options,
                   GCancellable *cancellable, GError **error)
{
  DsConnectOptions filled = options ? *options : (DsConnectOptions){0};

  filled.timeout = filled.timeout > 0 ? filled.timeout : DS_DEFAULT_TIMEOUT;
  filled.reconnect = filled.reconnect ? filled.reconnect : DS_DEFAULT_RECONNECT;
  return transports[address->transport](address, &filled, cancellable, error);
}
