/* The way to a machine by each transport, for ds_machine_connect(). */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* `options` is never NULL, and has its defaults filled in. */
typedef DsMachine *DsConnect(const DsAddress *address, const DsConnectOptions *options,
                             GCancellable *cancellable, GError **error);

DsConnect ds_local_connect;
DsConnect ds_tcp_connect;
DsConnect ds_ssh_connect;
DsConnect ds_adb_connect;

G_END_DECLS
